"""Whether an entry says all that a lesson says. A word counts as new unless we know that it is not."""

import functools
import re
from collections import Counter
from collections.abc import Iterable

from leadtech_bmad_mcp.curation.triage.claims import Claims
from leadtech_bmad_mcp.curation.vocabulary import phrases, vocabulary
from leadtech_bmad_mcp.knowledge.terms import common_terms, terms
from leadtech_bmad_mcp.project.text import fold

_CLAUSE_END = re.compile(r"[;:.!?()](?=\s|$)|(?=,\s)|\n|\b(?:and|then|but|et|puis|mais)\b")
_ASIDE_AFTER_COMMA = re.compile(r", (?:not|since|pas|car)\b")


def meanings(text: str) -> set[str]:
    """The terms of a text without its fillers, with one term for the words that can stand for each other."""
    return _grouped(terms(text)) - _listed("fillers")


def own_words(advice: str, known: str, known_advice: str) -> list[str]:
    """The words of the advice, as written, that `known` has in no form."""
    asides = (_aside(clause) for clause in _CLAUSE_END.split(fold(advice)))
    claimed = Counter(terms(advice)) - Counter(term for aside in asides for term in terms(aside))
    new = _grouped(claimed) - _listed("fillers") - meanings(known) - _spelt_numbers()
    if _light_verbs(known_advice) <= _light_verbs(advice):
        new -= _listed("light_verbs")
    written = [word.strip(".,;:()`") for word in advice.split() if new & meanings(word)]
    narrowing = set(phrases("qualifiers").findall(fold(advice))).difference(phrases("qualifiers").findall(fold(known)))
    return list(dict.fromkeys([*(written or sorted(new)), *sorted(narrowing)]))


def asks_for_the_fault(ours: Claims, known: Claims, known_text: str) -> bool:
    """Whether advice asks for a thing that an entry names but does not ask for, and leaves out one that it does."""
    asked, advised = (
        [_grouped(clause.terms) - _listed("fillers") for clause in claims.clauses if not clause.is_against]
        for claims in (ours, known)
    )
    said = _grouped(term for clause in ours.clauses for term in clause.terms)
    remedy = max(advised, key=lambda clause: len(clause & said), default=set())
    only_named = meanings(known_text).difference(*advised, common_terms())
    return any(clause & only_named for clause in asked) and bool(remedy - said - common_terms())


def _aside(clause: str) -> str:
    """Its reason, or the alternative that it rejects."""
    return clause if _ASIDE_AFTER_COMMA.match(clause) else "".join(phrases("asides").split(clause, 1)[1:])


def _light_verbs(text: str) -> Counter[str]:
    """Counted, since `localStorage` has the term of `store` too."""
    return Counter(verb for term in terms(text) for verb in _grouped([term]) & _listed("light_verbs"))


def _grouped(found: Iterable[str]) -> set[str]:
    return {_groups().get(term, term) for term in found}


@functools.cache
def _listed(key: str) -> frozenset[str]:
    return frozenset(_grouped(term for word in vocabulary()[key].split() for term in terms(word)))


@functools.cache
def _spelt_numbers() -> frozenset[str]:
    """They are compared as figures."""
    return frozenset(terms(" ".join(vocabulary()["numbers"])))


@functools.cache
def _groups() -> dict[str, str]:
    groups = ([term for word in line.split() for term in terms(word)] for line in vocabulary()["interchangeable"])
    return {term: group[0] for group in groups for term in group}
