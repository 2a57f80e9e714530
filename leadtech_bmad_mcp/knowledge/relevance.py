"""Which entries matter for a story, and how much."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from leadtech_bmad_mcp.knowledge.entry import Entry
from leadtech_bmad_mcp.knowledge.index import HEADLINE, Hit, Index
from leadtech_bmad_mcp.knowledge.subject import Subject
from leadtech_bmad_mcp.knowledge.terms import common_terms, terms

ENOUGH = 0.75
"""The evidence that an entry needs. A rare word of its title that the story dwells on gives 1."""
_SHARE_OF_BEST = 0.4
_TERMS_COUNTED = 6
_SAME_FILE = 1.0
_MOST_ENTRIES_FOR_A_FILE = 40


@dataclass(frozen=True)
class Ranked:
    entry: Entry
    score: float


def rank(index: Index, subject: Subject, fit: Callable[[Entry], float]) -> list[Ranked]:
    """The entries that matter, the best first. `fit` scales an entry's evidence, and 0 rules it out."""
    by_file = _file_evidence(index, subject.paths)
    query = {term: count**0.6 for term, count in subject.mentions.items()}
    ranked = []
    for hit in index.search(query, lambda entry: fit(entry) > 0, also=by_file):
        evidence = fit(hit.entry) * (_word_evidence(index, subject, hit) + by_file.get(hit.entry.id, 0))
        if evidence >= ENOUGH:
            ranked.append(Ranked(hit.entry, evidence * math.sqrt(hit.score + 0.05)))
    ranked.sort(key=lambda item: -item.score)
    # Each origin is measured against its own best: a note that quotes the story must not push the rules out.
    best = {item.entry.origin: item.score for item in reversed(ranked)}
    return [it for it in ranked if it.score >= _SHARE_OF_BEST * best[it.entry.origin] or it.entry.id in by_file]


def _word_evidence(index: Index, subject: Subject, hit: Hit) -> float:
    """Only the strongest terms count, or a long entry would match any long story."""
    parts = [
        subject.salience[term] * min(math.sqrt(weight / HEADLINE), 1.2) * _specificity(index, term)
        for term, weight in hit.weights.items()
    ]
    return sum(sorted(parts)[-_TERMS_COUNTED:])


def _specificity(index: Index, term: str) -> float:
    rarity = index.rarity(term)
    return math.sqrt(rarity) * (0.4 if term in common_terms() else 1)


def _file_evidence(index: Index, paths: Iterable[str]) -> dict[str, float]:
    evidence: dict[str, float] = {}
    for path in paths:
        entries = index.naming(path.rpartition("/")[2])[-_MOST_ENTRIES_FOR_A_FILE:]
        same = [entry for entry in entries if any(_is_same_file(path, other) for other in entry.paths)]
        for entry in same:
            # A file that many entries name tells less about each of them.
            evidence[entry.id] = max(evidence.get(entry.id, 0), _SAME_FILE / len(same) ** 0.2)
    return evidence


def _is_same_file(one: str, other: str) -> bool:
    """Either may be written from a package or as a bare name, but `index.ts` alone names no file."""
    shorter, longer = sorted((one, other), key=len)
    is_telling = "/" in shorter or not common_terms().issuperset(terms(shorter.rpartition(".")[0]))
    return is_telling and f"/{longer}".endswith(f"/{shorter}")
