"""Which entries matter for a story, and how much."""

import functools
from collections import Counter
from collections.abc import Callable

from leadtech_bmad_mcp.knowledge.entry import Entry
from leadtech_bmad_mcp.knowledge.index import Found, Index, Query, headline_of
from leadtech_bmad_mcp.knowledge.subject import Subject
from leadtech_bmad_mcp.knowledge.terms import common_terms, terms, terms_of_list
from leadtech_bmad_mcp.knowledge.vocabulary import vocabulary

FEW_ENTRIES = 12
"""Among no more entries of one origin than this, few fit a story or a change by chance."""

# Evidence is a score divided by its threshold, so an entry matters from 1 up. The threshold grows with the text,
# since a longer one shares more words with any entry by chance.
_THRESHOLD = 0.57
_THRESHOLD_GROWTH = 0.6
# A rule has a few lines, and so fewer words to share by chance.
_THRESHOLD_GROWTH_FOR_A_RULE = 0.5
_AMBIGUOUS_WORTH = 0.5
# Among many lessons, a single shared word is often chance. So a lesson's best word counts less, against a
# threshold that starts lower and grows faster.
_THRESHOLD_FOR_A_LESSON = 0.31
_THRESHOLD_GROWTH_FOR_A_LESSON = 0.72
_WORTH_OF_THE_BEST_WORD = 0.5
_WORTH_OF_A_SHARED_SUBJECT = 0.8
# A word that both only mention is most often one of the stack, which all of a team's stories and notes share.
_WORTH_IN_PASSING = 0.3
# Each passage is one more chance of a match by accident.
_PASSAGE_GROWTH = 0.25
_PASSAGE_GROWTH_FOR_A_LESSON = 0.35
_FEWEST_TERMS_OF_A_PASSAGE = 2
_FILE_WORTH = 1.6
_MOST_ENTRIES_FOR_A_FILE = 20
_WORTH_OF_NEXT_ENTRY = 0.8


def rank(index: Index, subject: Subject, fit: Callable[[Entry], float]) -> list[Entry]:
    """The entries that matter, the best first. `fit` scales an entry's evidence, and 0 rules it out."""
    evidence = word_evidence(index, subject.whole, subject.aim)
    for passage in subject.passages:
        for entry_id, strength in word_evidence(index, passage, subject.aim, _FEWEST_TERMS_OF_A_PASSAGE).items():
            growth = (
                _PASSAGE_GROWTH_FOR_A_LESSON if _is_one_of_many_lessons(index, index[entry_id]) else _PASSAGE_GROWTH
            )
            evidence[entry_id] = max(evidence.get(entry_id, 0), strength / len(subject.passages) ** growth)
    for entry_id, strength in file_evidence(index, subject.paths).items():
        evidence[entry_id] = evidence.get(entry_id, 0) + strength
    scores = {entry_id: fit(index[entry_id]) * strength for entry_id, strength in evidence.items()}
    return _varied(index, {entry_id: score for entry_id, score in scores.items() if score >= 1})


def word_evidence(index: Index, query: Query, aim: frozenset[str], fewest_terms: int = 1) -> dict[str, float]:
    """The evidence for each entry that shares at least `fewest_terms` specific terms with a query, by its id."""
    size = _size_of(query)
    evidence = {}
    for found in index.search(query):
        if len(found.shares.keys() - common_terms()) < fewest_terms:
            continue
        if _is_one_of_many_lessons(index, found.entry):
            evidence[found.entry.id] = _lesson_evidence(found, size, aim)
        else:
            evidence[found.entry.id] = _evidence(found, size)
    return evidence


def _is_one_of_many_lessons(index: Index, entry: Entry) -> bool:
    return entry.origin == "knowledge" and index.count("knowledge") > FEW_ENTRIES


def evidence_of(found: Found, query: Query) -> float:
    """The evidence for an entry that a query found."""
    return _evidence(found, _size_of(query))


def _size_of(query: Query) -> float:
    return sum(weight for term, weight in query.items() if term not in common_terms())


def _evidence(found: Found, size: float) -> float:
    growth = _THRESHOLD_GROWTH_FOR_A_RULE if found.entry.origin == "rule" else _THRESHOLD_GROWTH
    return float(sum(_shares(found).values()) / (_THRESHOLD * (1 + size) ** growth))


def _lesson_evidence(found: Found, size: float, aim: frozenset[str]) -> float:
    """A word counts in full where the story or the lesson is about it, and little where both only mention it."""
    shares = _shares(found)
    headline = _terms_of(headline_of(found.entry))
    if aim:
        for term in shares.keys() - aim - headline:
            shares[term] *= _WORTH_IN_PASSING
    best = max(shares, key=shares.__getitem__)
    is_a_subject = best in aim & headline or _is_first_keyword(best, found.entry)
    shares[best] *= _WORTH_OF_A_SHARED_SUBJECT if is_a_subject else _WORTH_OF_THE_BEST_WORD
    return float(sum(shares.values()) / (_THRESHOLD_FOR_A_LESSON * (1 + size) ** _THRESHOLD_GROWTH_FOR_A_LESSON))


@functools.lru_cache(maxsize=4096)
def _terms_of(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def _shares(found: Found) -> dict[str, float]:
    """A word of several meanings counts in full only as an entry's first keyword."""
    shares = dict(found.shares)
    for term in shares.keys() & terms_of_list(vocabulary().ambiguous):
        if not _is_first_keyword(term, found.entry):
            shares[term] *= _AMBIGUOUS_WORTH
    return shares


def _is_first_keyword(term: str, entry: Entry) -> bool:
    return any(terms(keyword) == [term] for keyword in entry.keywords[:1])


def _varied(index: Index, scores: dict[str, float]) -> list[Entry]:
    """The entries by score, each lowered by the better ones of its origin, so that five rules bury no lesson."""
    seen: Counter[str] = Counter()
    lowered = {}
    for entry_id in sorted(scores, key=lambda name: (-scores[name], name)):
        origin = index[entry_id].origin
        lowered[entry_id] = scores[entry_id] * _WORTH_OF_NEXT_ENTRY ** seen[origin]
        seen[origin] += 1
    return [index[entry_id] for entry_id in sorted(lowered, key=lambda name: -lowered[name])]


def file_evidence(index: Index, paths: dict[str, float]) -> dict[str, float]:
    """The evidence for each entry that names one of these files, by its id."""
    evidence: dict[str, float] = {}
    for path, weight in paths.items():
        entry_ids = []
        for named_path, naming in index.naming(path.rpartition("/")[2]).items():
            if is_same_file(path, named_path):
                entry_ids += naming
        for entry_id in entry_ids[-_MOST_ENTRIES_FOR_A_FILE:]:
            # A file tells less about an entry where many entries name it, or where the entry names many files.
            strength = weight * _FILE_WORTH / (len(entry_ids) * len(index[entry_id].paths)) ** 0.3
            evidence[entry_id] = max(evidence.get(entry_id, 0), strength)
    return evidence


def is_same_file(one: str, other: str) -> bool:
    """Whether two paths name one file. Either may start at a package, or be a bare name."""
    shorter, longer = sorted((one, other), key=len)
    return f"/{longer}".endswith(f"/{shorter}") and ("/" in shorter or _is_telling(shorter))


def _is_telling(file_name: str) -> bool:
    """Whether a bare name is enough to know a file by. `page.tsx`, `index.ts` and `.env` are not."""
    stem = file_name.partition(".")[0]
    return stem not in vocabulary().file_names and not common_terms().issuperset(terms(stem))
