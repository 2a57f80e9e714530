"""Which entries matter for a story, and how much."""

import functools
import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain

from leadtech_bmad_mcp.knowledge.entry import Entry
from leadtech_bmad_mcp.knowledge.index import HEADLINE, Hit, Index, Weights
from leadtech_bmad_mcp.knowledge.subject import Subject
from leadtech_bmad_mcp.knowledge.terms import ambiguous_terms, common_terms, pairs, terms
from leadtech_bmad_mcp.knowledge.vocabulary import vocabulary

# A rare word of an entry's title, on which the story dwells, is evidence of 1. The closeness of the texts scales it.
_BAR_FOR_A_SENTENCE = 0.38
_BAR_FOR_TEN_PAGES = 0.55
_SHARE_OF_BEST = 0.35
_ONE_WORD_SHARE_OF_BEST = 0.45
_WORTH_OF_NEXT = 0.8
_HEAVIEST_TERM = 1.2
_COMMON_TERM = 0.4
_ONE_PASSAGE = 0.6
"""What a match with one criterion or task is worth, beside one with the whole story."""
_LESSON_IN_A_PASSAGE = 0.7
"""The same for a lesson of the team, which no gate will bring up later."""
_AMONG_FEW_LESSONS = 0.4
"""Added to that in a small base, where a match is seldom chance. Half of it is left at `_FEW_LESSONS`."""
_FEW_LESSONS = 50
_ENTRIES_FOR_A_PASSAGE = 3
_RULE_IN_TEN_PAGES = 0.15
"""Added to the bar: rules are worded for any project, so a long story has the words of many."""
_SAME_FILE = 0.8
_MOST_ENTRIES_FOR_A_FILE = 20


@dataclass(frozen=True)
class Ranked:
    entry: Entry
    score: float


def rank(index: Index, subject: Subject, fit: Callable[[Entry], float]) -> list[Ranked]:
    """The entries that matter, the best first. `fit` scales an entry's score, and 0 rules it out."""

    def accept(entry: Entry) -> bool:
        return fit(entry) > 0

    by_file = _file_evidence(index, subject.paths)
    by_passage = _passage_evidence(index, subject, accept)
    query = {term: count**0.6 for term, count in subject.mentions.items()}
    # However large the base, its entries do not keep a rule from being considered.
    hits = index.search(query, accept, also=[*by_file, *by_passage, *index.rule_ids])
    by_story = _word_evidence(index, hits, subject.salience, subject.breadth)
    bar = _BAR_FOR_A_SENTENCE + subject.breadth * (_BAR_FOR_TEN_PAGES - _BAR_FOR_A_SENTENCE)
    ranked = []
    for entry in (hit.entry for hit in hits):
        score = fit(entry) * (max(by_story[entry.id], by_passage.get(entry.id, 0)) + by_file.get(entry.id, 0))
        if score >= bar + (entry.origin == "rule") * subject.breadth * _RULE_IN_TEN_PAGES:
            ranked.append(Ranked(entry, score))
    ranked = list(_without_chance(sorted(ranked, key=lambda item: -item.score), hits))
    # Each origin is measured against its own best: a note that quotes the story must not push the rules out.
    best = {item.entry.origin: item.score for item in reversed(ranked)}
    return _varied(
        [it for it in ranked if it.score >= _SHARE_OF_BEST * best[it.entry.origin] or it.entry.id in by_file]
    )


def _without_chance(ranked: list[Ranked], hits: list[Hit]) -> Iterator[Ranked]:
    """Among hundreds of rules, some share a word with any story. The team's own entries are few, and all stay."""
    shared = {hit.entry.id: hit.shares for hit in hits}
    best = next((item.score for item in ranked if item.entry.origin in ("rule", "knowledge")), 0)
    explained: set[str] = set()
    for item in ranked:
        entry = item.entry
        keywords = [terms(keyword) for keyword in entry.keywords]
        loose = ambiguous_terms().difference(*keywords[:1])
        words = {term for term in shared[entry.id] if " " not in term} - common_terms() - loose
        has_phrase = any(pair in shared[entry.id] for keyword in keywords for pair in pairs(keyword))
        if entry.origin != "rule" or len(words) > 1 or has_phrase:
            explained |= words
            yield item
        elif words and item.score >= _ONE_WORD_SHARE_OF_BEST * best:
            is_its_subject = not keywords or not words.isdisjoint(chain(*keywords))
            # A better entry has that word and others.
            is_echo = words <= explained and words.isdisjoint(terms(entry.title))
            if is_its_subject and not is_echo:
                yield item


def _varied(ranked: list[Ranked]) -> list[Ranked]:
    """Five rules on a subject must not bury the team's one lesson on it."""
    seen: Counter[str] = Counter()
    varied = []
    for item in ranked:
        varied.append(Ranked(item.entry, item.score * _WORTH_OF_NEXT ** seen[item.entry.origin]))
        seen[item.entry.origin] += 1
    return sorted(varied, key=lambda item: -item.score)


def _word_evidence(index: Index, hits: list[Hit], salience: Weights, breadth: float) -> dict[str, float]:
    """Each further term counts for less, or a long entry would match any long story."""
    worth = {
        term: salience[term] * math.sqrt(index.rarity(term)) * (_COMMON_TERM if term in common_terms() else 1)
        for term in {term for hit in hits for term in hit.weights}
    }
    # The longer the story, the likelier that a word of an entry's text is in it by chance, and the more titles matter.
    stress = 0.25 + 0.3 * breadth
    evidence = {}
    for hit in hits:
        parts = [
            worth[term] * min((weight / HEADLINE) ** stress, _HEAVIEST_TERM) for term, weight in hit.weights.items()
        ]
        total = sum(part * _WORTH_OF_NEXT**place for place, part in enumerate(sorted(parts, reverse=True)))
        evidence[hit.entry.id] = total * math.sqrt(hit.score + 0.05)
    return evidence


def _passage_evidence(index: Index, subject: Subject, accept: Callable[[Entry], bool]) -> dict[str, float]:
    lessons = len(index.entries) - len(index.rule_ids)
    of_a_lesson = _LESSON_IN_A_PASSAGE + _AMONG_FEW_LESSONS * _FEW_LESSONS / (_FEW_LESSONS + lessons)
    evidence: dict[str, float] = {}
    for passage in subject.passages:
        hits = index.search(passage, accept, candidates=_ENTRIES_FOR_A_PASSAGE)
        found = _word_evidence(index, hits, passage, breadth=0)
        for entry in (hit.entry for hit in hits):
            worth = of_a_lesson if entry.origin == "knowledge" else _ONE_PASSAGE
            evidence[entry.id] = max(evidence.get(entry.id, 0), worth * found[entry.id])
    return evidence


def _file_evidence(index: Index, paths: Weights) -> dict[str, float]:
    evidence: dict[str, float] = {}
    for path, weight in paths.items():
        namesakes = index.naming(path.rpartition("/")[2])
        same = [name for other, names in namesakes.items() if _is_same_file(path, other) for name in names]
        for name in same[-_MOST_ENTRIES_FOR_A_FILE:]:
            # A file that many entries name tells less about each of them.
            evidence[name] = max(evidence.get(name, 0), weight * _SAME_FILE / len(same) ** 0.3)
    return evidence


def _is_same_file(one: str, other: str) -> bool:
    """Either may be written from a package, or as a bare name."""
    shorter, longer = (one, other) if len(one) < len(other) else (other, one)
    return f"/{longer}".endswith(f"/{shorter}") and ("/" in shorter or _is_telling(shorter))


@functools.lru_cache(maxsize=4096)
def _is_telling(file_name: str) -> bool:
    """`page.tsx` or `index.ts` alone names no file."""
    stem = file_name.rpartition(".")[0] or file_name
    return stem not in vocabulary().file_names and not common_terms().issuperset(terms(stem))
