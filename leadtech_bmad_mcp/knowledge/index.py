"""Entries as TF-IDF vectors. A search costs the same in a base of any size."""

import heapq
import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from leadtech_bmad_mcp.knowledge.entry import Entry
from leadtech_bmad_mcp.knowledge.fields import searched_text
from leadtech_bmad_mcp.knowledge.terms import common_terms, pairs, terms

Weights = dict[str, float]

HEADLINE = 3.0
"""What a term of the title or the keywords weighs, where one use in the text weighs 1."""
_TAG = 0.7
_COMMON = 0.25
# Candidates come from the heaviest entries of the query's heaviest terms. They are then scored in full.
_ENTRIES_PER_TERM = 200
_FEWEST_TERMS = 8
_LOOKED_AT_PER_CANDIDATE = 10
_CANDIDATES = 80


@dataclass(frozen=True)
class Hit:
    entry: Entry
    score: float
    """A cosine: 0 with no term in common, 1 with the same terms in the same proportions."""
    shares: dict[str, float]
    """What each term that both have adds to the score."""
    weights: Weights
    """What each of those terms weighs in the entry, before rarity and length."""


def weigh_text(sequence: list[str]) -> Weights:
    return {term: 1 + math.log(count) for term, count in Counter(sequence).items()}


def headline_terms(entry: Entry) -> Weights:
    """What an entry says it is about. A keyword of several words counts as a phrase more than word by word."""
    weights: Weights = {}
    for keyword in map(terms, entry.keywords):
        weights = dict.fromkeys(keyword, 1.0) | weights | dict.fromkeys(pairs(keyword) or keyword, HEADLINE)
    title = terms(entry.title)
    return dict.fromkeys(pairs(title), 1.0) | weights | dict.fromkeys(title, HEADLINE)


def weigh_entry(entry: Entry) -> Weights:
    weights = dict.fromkeys(terms(" . ".join(entry.tags)), _TAG) | weigh_text(terms(searched_text(entry.text)))
    for term, weight in headline_terms(entry).items():
        weights[term] = weights.get(term, 0) + weight
    return weights


def _by_file_name(entries: Sequence[Entry]) -> dict[str, dict[str, list[str]]]:
    names: dict[str, dict[str, list[str]]] = {}
    for entry in entries:
        for path in entry.paths:
            names.setdefault(path.rpartition("/")[2], {}).setdefault(path, []).append(entry.id)
    return names


class _Rows:
    """A sparse matrix in three flat arrays, which load from the cache at once."""

    def __init__(self, rows: Iterable[Iterable[tuple[int, float]]]) -> None:
        self.starts, self.columns, self.values = array("I", [0]), array("I"), array("f")
        for row in rows:
            for column, value in row:
                self.columns.append(column)
                self.values.append(value)
            self.starts.append(len(self.columns))

    def __getitem__(self, row: int) -> Iterator[tuple[int, float]]:
        cells = slice(self.starts[row], self.starts[row + 1])
        return zip(self.columns[cells], self.values[cells], strict=True)


class Index:
    """Never changes once built, so threads share it."""

    def __init__(self, entries: Sequence[Entry], weights: Sequence[Weights] | None = None) -> None:
        """`weights` spares the work of `weigh_entry` where its results were kept."""
        weights = weights or [weigh_entry(entry) for entry in entries]
        self.entries = list(entries)
        self.rule_ids = [entry.id for entry in entries if entry.origin == "rule"]
        self._positions = {entry.id: position for position, entry in enumerate(entries)}
        counts = Counter(term for vector in weights for term in vector)
        self._by_file_name = _by_file_name(entries)
        self._terms = list(counts)
        self._numbers = {term: number for number, term in enumerate(counts)}
        self._rarity = array("f", [self._rarity_of(term, count) for term, count in counts.items()])
        self._highest_rarity = self._rarity_of("", 1)
        vectors = [self._unit_vector(vector) for vector in weights]
        holders: list[list[tuple[int, float]]] = [[] for _ in counts]
        for position, vector in enumerate(vectors):
            for number, value in vector.items():
                holders[number].append((position, value))
        self._lengths = array("f", map(self._length, weights))
        self._vectors = _Rows(vector.items() for vector in vectors)
        self._holders = _Rows(heapq.nlargest(_ENTRIES_PER_TERM, row, key=lambda cell: cell[1]) for row in holders)

    def rarity(self, term: str) -> float:
        """From 1 for a term that one entry has, towards 0 for one that all have."""
        return self._rarity[self._numbers[term]] / self._highest_rarity

    def get(self, entry_id: str) -> Entry | None:
        return self.entries[self._positions[entry_id]] if entry_id in self._positions else None

    def naming(self, file_name: str) -> dict[str, list[str]]:
        """Each path to a file called so, with the ids of the entries that name it."""
        return self._by_file_name.get(file_name, {})

    def similar(self, text: str, limit: int = 5, accept: Callable[[Entry], bool] | None = None) -> list[Hit]:
        """The entries that are most like a text, the closest first."""
        return self.search(weigh_text(terms(text)), accept, candidates=max(4 * limit, 30))[:limit]

    def search(
        self,
        query: Weights,
        accept: Callable[[Entry], bool] | None = None,
        also: Iterable[str] = (),
        candidates: int = _CANDIDATES,
    ) -> list[Hit]:
        """The best entries for a query, and those whose ids are in `also`, the best first."""
        vector = self._unit_vector(query)
        rough: defaultdict[int, float] = defaultdict(float)
        for number in heapq.nlargest(_FEWEST_TERMS + candidates, vector, key=vector.__getitem__):
            weight = vector[number]
            for position, value in islice(self._holders[number], _LOOKED_AT_PER_CANDIDATE * candidates):
                rough[position] += weight * value
        ranked = sorted(rough, key=rough.__getitem__, reverse=True)
        best = islice((position for position in ranked if not accept or accept(self.entries[position])), candidates)
        hits = [self._hit(position, vector) for position in {*best, *(self._positions[name] for name in also)}]
        return sorted(hits, key=lambda hit: (-hit.score, hit.entry.id))

    def _hit(self, position: int, query: dict[int, float]) -> Hit:
        both = [(number, value) for number, value in self._vectors[position] if number in query]
        shares = {self._terms[number]: value * query[number] for number, value in both}
        length = self._lengths[position]
        weights = {self._terms[number]: value * length / self._rarity[number] for number, value in both}
        return Hit(self.entries[position], min(1.0, sum(shares.values())), shares, weights)

    def _rarity_of(self, term: str, count: int) -> float:
        is_common = common_terms().issuperset(term.split(" "))
        # The constant keeps a base of a few entries from making every word look frequent.
        return math.log(1 + (len(self.entries) + 20) / (count + 1)) * (_COMMON if is_common else 1)

    def _unit_vector(self, weights: Weights) -> dict[int, float]:
        length = self._length(weights)
        return {
            number: weight * self._rarity[number] / length
            for term, weight in weights.items()
            if (number := self._numbers.get(term)) is not None
        }

    def _length(self, weights: Weights) -> float:
        """A word that no entry has counts too: the text is also about something else."""
        return math.hypot(
            *(
                weight * (self._rarity[self._numbers[term]] if term in self._numbers else self._rarity_of(term, 1))
                for term, weight in weights.items()
                if term in self._numbers or " " not in term
            )
        )
