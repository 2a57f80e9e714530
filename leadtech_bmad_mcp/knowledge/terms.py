"""From text to search terms: the same term whatever the case, accents, number or language of a word."""

import functools
import re
from collections.abc import Iterable

import snowballstemmer  # type: ignore[import-untyped]
from msgspec import Struct

from leadtech_bmad_mcp.knowledge.vocabulary import vocabulary
from leadtech_bmad_mcp.project.cache import cached
from leadtech_bmad_mcp.project.text import NAME_PART, fold

_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")
UNSPACED_PAIR = re.compile(r"[\u3040-\u9fff]{2}")
"""Chinese and Japanese put no spaces between words, so two signs stand for one."""
_CYRILLIC = re.compile("[а-я]")
_HTTP_STATUS = re.compile(r"[2-5]\d\d")
# Snowball's English knows only the spelling with a z.
_ISE_ENDING = re.compile(r"(?<=...)is(?=(?:e[dsr]?|ing|ations?)$)")
_LONGEST_WORD = 40
_COMMON_WEIGHT = 0.3


class _Word(Struct, frozen=True):
    stem: str
    term: str
    """Empty for a word that is never searched."""


class _Glossary(Struct, frozen=True):
    """Each synonym of the vocabulary, with the term that stands for it."""

    words: dict[str, str] = {}
    """As they are written. They win over the stems: `carte` is a card, and `cart` is not."""
    stems: dict[str, str] = {}
    phrases: dict[str, dict[tuple[str, ...], str]] = {}
    """The stems of each phrase, filed under the first one."""


def terms(text: str) -> list[str]:
    """The terms of a text in their order, without stop words."""
    words: list[_Word] = []
    for typed in _WORD.findall(text):
        if len(typed) <= _LONGEST_WORD:
            words += _words_in(typed)
    found = []
    position = 0
    while position < len(words):
        term, length = _term_at(words, position)
        if term:
            found.append(term)
        position += length
    return found


@functools.cache
def common_terms() -> frozenset[str]:
    return cached("common-terms", [], lambda: terms_of_list(vocabulary().common))


@functools.cache
def terms_of_list(words: str) -> frozenset[str]:
    """The terms of a list of the vocabulary, whose neighbouring words make no phrase."""
    return frozenset(term for word in words.split() for term in terms(word))


def weight(found: Iterable[str]) -> float:
    """How much these terms say, where a specific one says 1."""
    said = set(found)
    return len(said - common_terms()) + _COMMON_WEIGHT * len(said & common_terms())


def _term_at(words: list[_Word], position: int) -> tuple[str, int]:
    """The term of the longest phrase that starts at a word, or else of that word, and how many words it takes."""
    word = words[position]
    term, length = word.term, 1
    for stems, meaning in _glossary().phrases.get(word.stem, {}).items():
        written = tuple(later.stem for later in words[position : position + len(stems)])
        if written == stems and len(stems) > length:
            term, length = meaning, len(stems)
    return term, length


@functools.lru_cache(maxsize=50_000)
def _words_in(typed: str) -> list[_Word]:
    """A word as typed, followed by its parts if it is an identifier such as `refreshToken`."""
    words = [fold(typed)]
    if UNSPACED_PAIR.search(typed):
        pairs = [typed[start : start + 2] for start in range(len(typed))]
        words = [*filter(UNSPACED_PAIR.match, pairs), *re.findall("[a-z]+", words[0])]
    parts = NAME_PART.findall(typed)
    if len(parts) > 1 and typed.isascii() and typed.lower() not in vocabulary().unsplit.split():
        words += [part.lower() for part in parts if len(part) > 2]
    return [_Word(_stem(word), _term(word)) for word in words]


def _term(word: str) -> str:
    if len(word) < 2 or word in _stop_words():
        return ""
    # Other numbers count criteria and tasks.
    if word.isdigit() and not _HTTP_STATUS.fullmatch(word):
        return ""
    glossary = _glossary()
    for spelling in (word, word.removesuffix("s"), word.removesuffix("x")):
        if spelling in glossary.words:
            return glossary.words[spelling]
    return glossary.stems.get(_stem(word), _stem(word))


@functools.lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    # A stemmer holds the word that it is working on, so threads cannot share one.
    stemmer = snowballstemmer.stemmer("russian" if _CYRILLIC.match(word) else "english")
    return str(stemmer.stemWord(_ISE_ENDING.sub("iz", word)))


@functools.cache
def _stop_words() -> frozenset[str]:
    return frozenset(vocabulary().stop.split())


@functools.cache
def _glossary() -> _Glossary:
    return cached("glossary", [], _read_glossary)


def _read_glossary() -> _Glossary:
    glossary = _Glossary()
    for line in vocabulary().synonyms:
        spellings = [_WORD.findall(fold(spelling)) for spelling in line.split(",")]
        term = spellings[0][0]
        glossary.stems[_stem(term)] = term
        for words in spellings:
            stems = tuple(map(_stem, words))
            if len(words) > 1:
                glossary.phrases.setdefault(stems[0], {})[stems] = term
            else:
                glossary.words[words[0]] = term
                glossary.stems.setdefault(stems[0], term)
    return glossary
