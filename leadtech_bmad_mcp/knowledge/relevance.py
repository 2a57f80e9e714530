"""Which entries matter for a story, and how much."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from leadtech_bmad_mcp.knowledge.entry import Entry
from leadtech_bmad_mcp.knowledge.index import HEADLINE, Hit, Index
from leadtech_bmad_mcp.knowledge.subject import Subject
from leadtech_bmad_mcp.knowledge.terms import common_terms, terms

# A rare word of an entry's title, on which the story dwells, is evidence of 1. The closeness of the texts scales it.
_BAR_FOR_A_SENTENCE = 0.36
_BAR_FOR_TEN_PAGES = 0.58
_SHARE_OF_BEST = 0.35
_WORTH_OF_NEXT_TERM = 0.8
_SAME_FILE = 0.75
_MOST_ENTRIES_FOR_A_FILE = 40


@dataclass(frozen=True)
class Ranked:
    entry: Entry
    score: float


def rank(index: Index, subject: Subject, fit: Callable[[Entry], float]) -> list[Ranked]:
    """The entries that matter, the best first. `fit` scales an entry's evidence, and 0 rules it out."""
    by_file = _file_evidence(index, subject.paths)
    query = {term: count**0.6 for term, count in subject.mentions.items()}
    bar = _BAR_FOR_A_SENTENCE + subject.breadth * (_BAR_FOR_TEN_PAGES - _BAR_FOR_A_SENTENCE)
    ranked = []
    for hit in index.search(query, lambda entry: fit(entry) > 0, also=by_file):
        by_words = _word_evidence(index, subject, hit) * math.sqrt(hit.score + 0.05)
        score = fit(hit.entry) * (by_words + by_file.get(hit.entry.id, 0))
        if score >= bar:
            ranked.append(Ranked(hit.entry, score))
    ranked.sort(key=lambda item: -item.score)
    # Each origin is measured against its own best: a note that quotes the story must not push the rules out.
    best = {item.entry.origin: item.score for item in reversed(ranked)}
    return [it for it in ranked if it.score >= _SHARE_OF_BEST * best[it.entry.origin] or it.entry.id in by_file]


def _word_evidence(index: Index, subject: Subject, hit: Hit) -> float:
    """Each further term counts for less, or a long entry would match any long story."""
    parts = [
        subject.salience[term] * min(math.sqrt(weight / HEADLINE), 1.2) * _specificity(index, term)
        for term, weight in hit.weights.items()
    ]
    return sum(part * _WORTH_OF_NEXT_TERM**place for place, part in enumerate(sorted(parts, reverse=True)))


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
            evidence[entry.id] = max(evidence.get(entry.id, 0), _SAME_FILE / len(same) ** 0.3)
    return evidence


def _is_same_file(one: str, other: str) -> bool:
    """Either may be written from a package or as a bare name, but `index.ts` alone names no file."""
    shorter, longer = sorted((one, other), key=len)
    is_telling = "/" in shorter or not common_terms().issuperset(terms(shorter.rpartition(".")[0]))
    return is_telling and f"/{longer}".endswith(f"/{shorter}")
