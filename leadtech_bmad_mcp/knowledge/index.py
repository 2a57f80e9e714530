"""Entries of any origin in an SQLite FTS5 table, searched with BM25. It knows nothing of stories or changes."""

import heapq
import math
import sqlite3
import threading
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct

from leadtech_bmad_mcp.knowledge.entry import Entry, Origin
from leadtech_bmad_mcp.knowledge.fields import searched_text
from leadtech_bmad_mcp.knowledge.terms import common_terms, terms

Query = dict[str, float]
"""Terms, each with a weight from 0 to 1."""

# The text is split into terms before it is stored, so SQLite only has to split at spaces.
_SCHEMA = """
CREATE VIRTUAL TABLE entries USING fts5(headline, body, content='', tokenize=ascii);
CREATE TABLE origins(position INTEGER PRIMARY KEY, origin TEXT);
CREATE VIRTUAL TABLE frequencies USING fts5vocab(entries, row);
"""
_INSERT = "INSERT INTO entries(rowid, headline, body) VALUES (?, ?, ?)"
_SELECT = """
SELECT position, -bm25(entries, :headline, 1) FROM entries CROSS JOIN origins ON position = entries.rowid
WHERE entries MATCH :term AND (:origin IS NULL OR origin = :origin) ORDER BY entries.rowid LIMIT :limit
"""
_HEADLINE_WEIGHT = 4
_TELLING_TERMS = 40
_COMMON_WORTH = 0.4
# A long note says what it is about at its start.
_BODY_TERMS = 1000
# Without them, the main subject of a small base would look like a word of no interest.
_IMAGINED_ENTRIES = 1500


class Document(Struct, frozen=True):
    """An entry's terms as the table takes them, parted by spaces."""

    headline: str
    body: str


class Found(Struct, frozen=True):
    entry: Entry
    shares: dict[str, float]
    """What each term of the query adds. One mention of a term that no other entry has adds about 1."""

    @property
    def score(self) -> float:
        return sum(self.shares.values())


def headline_of(entry: Entry) -> str:
    """Return an entry's title and keywords, which say what it is about."""
    return " . ".join((entry.title, *entry.keywords))


def document_of(entry: Entry) -> Document:
    """Return the terms by which an entry is found."""
    headline = terms(headline_of(entry))
    body = terms(" . ".join(entry.tags)) + terms(searched_text(entry.text))[:_BODY_TERMS]
    return Document(" ".join(dict.fromkeys(headline)), " ".join(body))


def query_of(text: str) -> Query:
    """The terms of a text, each counted once."""
    return dict.fromkeys(terms(text), 1.0)


class Index:
    """It never changes once built. Threads can share it, and the cache can store it."""

    def __init__(self, entries: Sequence[Entry], documents: Sequence[Document] | None = None) -> None:
        """`documents` spares the work of `document_of` where its results were kept."""
        self.entries = list(entries)
        self._positions = {entry.id: position for position, entry in enumerate(entries)}
        self._origins = Counter(entry.origin for entry in entries)
        self._by_file_name = _by_file_name(entries)
        self._table = _Table(documents or map(document_of, entries), [entry.origin for entry in entries])

    def __getitem__(self, entry_id: str) -> Entry:
        return self.entries[self._positions[entry_id]]

    def get(self, entry_id: str) -> Entry | None:
        return self[entry_id] if entry_id in self._positions else None

    def count(self, origin: Origin) -> int:
        return self._origins[origin]

    def naming(self, file_name: str) -> dict[str, list[str]]:
        """Each path to a file of this name, with the ids of the entries that name the path."""
        return self._by_file_name.get(file_name, {})

    def search(self, query: Query) -> list[Found]:
        """The entries that have one of the query's most telling terms, the best first."""
        frequencies = self._table.frequencies(query)
        worths = {term: query[term] * self._worth(term, count) for term, count in frequencies.items()}
        telling = heapq.nlargest(_TELLING_TERMS, sorted(worths), key=worths.__getitem__)
        shares: defaultdict[int, dict[str, float]] = defaultdict(dict)
        for term in telling:
            for position, prominence in self._table.holders(term):
                shares[position][term] = worths[term] * prominence
        return self._ranked(shares)

    def nearest(self, text: str, limit: int, origin: str | None = None, rows: int = 400) -> list[Found]:
        """The entries that are most like a text, by its rarest terms. It reads at most `rows`, in any index."""
        frequencies = self._table.frequencies(set(terms(text)))
        shares: defaultdict[int, dict[str, float]] = defaultdict(dict)
        room = rows
        for term in sorted(frequencies, key=lambda term: (frequencies[term], term)):
            if room <= 0:
                break
            worth = self._worth(term, frequencies[term])
            holders = self._table.holders(term, origin, room)
            for position, prominence in holders:
                shares[position][term] = worth * prominence
            room -= len(holders)
        best = heapq.nlargest(limit, sorted(shares), key=lambda position: sum(shares[position].values()))
        return self._ranked({position: shares[position] for position in best})

    def _ranked(self, shares: dict[int, dict[str, float]]) -> list[Found]:
        found = [Found(self.entries[position], shares[position]) for position in shares]
        return sorted(found, key=lambda item: (-item.score, item.entry.id))

    def _worth(self, term: str, frequency: int) -> float:
        """Return how much a term tells: 1 for a specific word that one entry has, and less the more entries have it."""
        size = len(self.entries) + _IMAGINED_ENTRIES
        worth = math.log(1 + size / (frequency + 1)) / math.log(1 + size / 2)
        if term in common_terms():
            worth *= _COMMON_WORTH
        return worth


class _Table:
    """The FTS5 table, in memory. A row's id is its entry's position."""

    def __init__(self, documents: Iterable[Document], origins: list[str]) -> None:
        rows = [(position, document.headline, document.body) for position, document in enumerate(documents)]
        self._connect()
        self._size = len(rows)
        self._database.executescript(_SCHEMA)
        with self._database:
            self._database.executemany(_INSERT, rows)
            self._database.executemany("INSERT INTO origins VALUES (?, ?)", enumerate(origins))
        self._frequencies = dict(self._database.execute("SELECT term, doc FROM frequencies"))

    def frequencies(self, wanted: Iterable[str]) -> dict[str, int]:
        """How many entries have each of these terms, without the terms that none has."""
        return {term: self._frequencies[term] for term in wanted if term in self._frequencies}

    def holders(self, term: str, origin: str | None = None, limit: int = -1) -> list[tuple[int, float]]:
        """The positions of the entries that have a term, each with the term's prominence there: 1 for one mention."""
        arguments = {"term": f'"{term}"', "origin": origin, "limit": limit, "headline": _HEADLINE_WEIGHT}
        with self._lock:
            rows = self._database.execute(_SELECT, arguments).fetchall()
        # FTS5 gives next to no weight to a term that half of the rows have, which in a small base is any term. So its
        # weight is divided out, for the index to apply its own.
        frequency = self._frequencies[term]
        rarity = max(math.log((self._size - frequency + 0.5) / (frequency + 0.5)), 1e-6)
        return [(position, score / rarity) for position, score in rows]

    def _connect(self) -> None:
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._lock = threading.Lock()

    def __getstate__(self) -> tuple[Any, ...]:
        with self._lock:
            return self._size, self._frequencies, self._database.serialize()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._size, self._frequencies, data = state
        self._connect()
        self._database.deserialize(data)


def _by_file_name(entries: Sequence[Entry]) -> dict[str, dict[str, list[str]]]:
    names: dict[str, dict[str, list[str]]] = {}
    for entry in entries:
        for path in entry.paths:
            file_name = path.rpartition("/")[2]
            names.setdefault(file_name, {}).setdefault(path, []).append(entry.id)
    return names
