"""From text to search terms: the same term whatever the case, accents, number or language of a word."""

import functools
import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from leadtech_bmad_mcp.knowledge.vocabulary import vocabulary
from leadtech_bmad_mcp.project.text import fold

_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")
_CAMEL_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_LONGEST_WORD = 40
_COMMON_WEIGHT = 0.3
# Endings of both languages in one list, so that `validé`, `validation` and `validated` meet.
_ENDING = re.compile(
    r"(?:(?<=....)(?:at(?:ion|ing|ed|e)|ement|(?<=is)er)|(?<=.....)ion|(?<=...)(?:ing|(?<!e)ed|ee|e))$"
)


@dataclass(frozen=True)
class _Lexicon:
    stop: frozenset[str]
    unsplit: frozenset[str]
    words: dict[str, str] = field(default_factory=dict)
    """The term of each synonym as it is written. It wins over the stem: `carte` is a card, `cart` is not."""
    stems: dict[str, str] = field(default_factory=dict)
    phrases: dict[str, list[tuple[list[str], str]]] = field(default_factory=dict)
    """By their first stem, the longest first."""


def terms(text: str) -> list[str]:
    """The terms of a text in their order, without stop words."""
    lexicon = _lexicon()
    words = [word for typed in _WORD.findall(text) if len(typed) <= _LONGEST_WORD for word in _read_word(typed)]
    found = []
    resume = 0
    for position, (stem, term) in enumerate(words):
        if position < resume:
            continue
        for phrase, meaning in lexicon.phrases.get(stem, ()):
            if phrase == [stem for stem, _ in words[position : position + len(phrase)]]:
                term, resume = meaning, position + len(phrase)
                break
        if term:
            found.append(term)
    return found


def pairs(sequence: list[str]) -> list[str]:
    """Neighbours as one term. Order is dropped: French says `expiration de session` for `session expiry`."""
    return [f"{a} {b}" if a < b else f"{b} {a}" for a, b in itertools.pairwise(sequence) if a != b]


@functools.cache
def common_terms() -> frozenset[str]:
    return frozenset(term for word in vocabulary().common.split() for term in terms(word))


@functools.cache
def ambiguous_terms() -> frozenset[str]:
    return frozenset(term for word in vocabulary().ambiguous.split() for term in terms(word))


def weight(found: Iterable[str]) -> float:
    """How much these terms say, where a specific one is 1."""
    common = common_terms()
    return sum(_COMMON_WEIGHT if term in common else 1 for term in sorted(found))


@functools.lru_cache(maxsize=50_000)
def _read_word(typed: str) -> tuple[tuple[str, str], ...]:
    """The stem and the term (empty for a stop word) of a word, then of each part of an identifier."""
    lexicon = _lexicon()
    parts = _CAMEL_PART.findall(typed) if typed.isascii() and typed.lower() not in lexicon.unsplit else []
    words = [fold(typed), *(part.lower() for part in parts if len(parts) > 1 and len(part) > 2)]
    return tuple((_stem(word), _term(word, lexicon)) for word in words)


def _term(word: str, lexicon: _Lexicon) -> str:
    # Three digits can be an HTTP status; other numbers count criteria and tasks.
    if len(word) < 2 or word in lexicon.stop or (word.isdigit() and not (len(word) == 3 and "200" <= word < "600")):
        return ""
    stem = _stem(word)
    return lexicon.words.get(word) or lexicon.words.get(word.removesuffix("s")) or lexicon.stems.get(stem, stem)


def _stem(word: str) -> str:
    if len(word) > 3 and word.endswith(("s", "aux", "eux")) and not word.endswith("ss"):
        word = word[:-1]
    word = _ENDING.sub("", word.replace("iz", "is"), count=1)
    if len(word) > 3 and word.endswith("y"):
        return word[:-1] + "i"
    # `logged` meets `log`, and `statuses` meets `status`.
    return word[:-1] if len(word) > 3 and (word[-1] == word[-2] or word.endswith(("us", "ias"))) else word


@functools.cache
def _lexicon() -> _Lexicon:
    lexicon = _Lexicon(frozenset(vocabulary().stop.split()), frozenset(vocabulary().unsplit.split()))
    lines = [[_WORD.findall(fold(spelling)) for spelling in line.split(",")] for line in vocabulary().synonyms]
    for spellings in lines:
        term = _stem(spellings[0][0])
        lexicon.stems[term] = term
        for first, *others in spellings:
            if others:
                lexicon.phrases.setdefault(_stem(first), []).append(([*map(_stem, (first, *others))], term))
            else:
                lexicon.words[first] = term
                lexicon.stems.setdefault(_stem(first), term)
    for candidates in lexicon.phrases.values():
        candidates.sort(key=lambda candidate: -len(candidate[0]))
    return lexicon
