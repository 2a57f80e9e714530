"""What a piece of advice is for and against, to tell a contradiction from a rewording."""

import functools
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from http import HTTPStatus

from leadtech_bmad_mcp.curation.vocabulary import any_of, phrases, vocabulary
from leadtech_bmad_mcp.knowledge.terms import terms, weight
from leadtech_bmad_mcp.project.text import fold

_SENTENCE_END = re.compile(r"[.!?;](?=\s|$)|\n\s*(?=\n|[-*+#]|\d+[.)])|\s?:\s")
_CLAUSE_END = re.compile(
    r",\s|\s[—–]\s|[()]|\b(?:but|mais)\b(?! (?:not|never|pas|jamais)\b)|\b(?:and|et) (?=skip|ignor|omit|avoid|evit)"
)
_NUMBER = re.compile(r"(?<![\w.#/-])(?<![Ss]tory )(?<![Ee]pic )\d+(?:[.,]\d+)?")
_VERB_ENDING = re.compile(r"^[a-z]{3,}(?:i[sz]e|ify|i[sf]i?er|ionner|ez|[^d]ate)$")
# Without the round ones, which are as often a size or a delay.
_STATUSES = {str(status.value) for status in HTTPStatus if status.value % 100}
_READ_LENGTH = 4000
_SAME_CLAIM = 0.6


@dataclass(frozen=True)
class Clause:
    terms: frozenset[str]
    is_against: bool
    is_guess: bool = False


@dataclass(frozen=True)
class Claims:
    clauses: list[Clause]
    faults: list[Clause]
    """What its descriptions deny or warn of."""
    instructions: str
    """The folded text without its descriptions and explanations."""


def sentences(text: str) -> list[str]:
    found = (sentence.strip(" \n-*#>") for sentence in _SENTENCE_END.split(text[:_READ_LENGTH]))
    return list(dict.fromkeys(filter(None, found)))


def main_part(sentence: str) -> str:
    """Folded, without its explanation, and without the `NOT` of SQL."""
    return phrases("purposes").split(fold(re.sub(r"\bNOT (?=NULL|EXISTS|IN\b)", "", sentence)), 1)[0]


def read_claims(title: str, text: str, is_risk: bool = False) -> Claims:
    stated = [main_part(sentence) for sentence in sentences(text)]
    instructions = [sentence for sentence in stated if _instructs(sentence)] or stated
    asked = [clause for sentence in instructions for clause in _clauses(sentence)]
    # The title of a risk mostly names the fault, though it may name the remedy.
    asked += [Clause(clause.terms, clause.is_against or is_risk, is_risk) for clause in _clauses(fold(title))]
    described = (clause for sentence in stated if sentence not in instructions for clause in _clauses(sentence))
    faults = [clause for clause in described if clause.is_against]
    return Claims(asked, faults, " . ".join(instructions if is_risk else [fold(title), *instructions]))


def conflict(new: Claims, known: Claims) -> str | None:
    """How two pieces of advice on one subject disagree."""
    if any(_is_opposed(clause, known.clauses + known.faults) for clause in new.clauses):
        return "one forbids what the other asks for"
    for one, other in _opposites():
        for ours, theirs in ((one, other), (other, one)):
            said, known_word = _said_alone(new, ours, theirs), _said_alone(known, theirs, ours)
            if said and known_word:
                return f"it says `{said}` where the other says `{known_word}`"
    orders = itertools.product(_orders(new), _orders(known))
    if any(first & known_second and second & known_first for (first, second), (known_first, known_second) in orders):
        return "it gives the opposite order"
    return _other_figure(figures(new.instructions), figures(known.instructions))


def figures(text: str) -> set[str]:
    spelt = vocabulary()["numbers"]
    return {*_NUMBER.findall(text), *(spelt[word] for word in phrases("numbers").findall(fold(text)))}


def is_negative(clause: str) -> bool:
    """Whether a folded clause forbids, denies or warns. A `not` in its condition does none of these."""
    main = phrases("conditions").split(phrases("neutral").sub(" ", clause), 1)[0]
    return bool(phrases("negations").search(main) or phrases("harms").search(main))


def is_verb(word: str) -> bool:
    """Whether a folded word can open an instruction."""
    return word in _verbs() or _VERB_ENDING.search(word) is not None


def is_statement(sentence: str) -> bool:
    """Whether a folded sentence tells how things are, rather than what to do."""
    openings = (words[:2] for clause in _CLAUSE_END.split(sentence) if (words := re.findall(r"[\w.-]+", clause)))
    return not (any(_is_order(*words) for words in openings) or phrases("duties").search(sentence))


def _is_order(first: str, second: str = "") -> bool:
    """A word right before an article is a verb, whether or not we know it."""
    return is_verb(first) or bool(phrases("articles").fullmatch(second) and terms(first) and not first.endswith("ing"))


@functools.cache
def _verbs() -> frozenset[str]:
    return frozenset(vocabulary()["verbs"].split())


def _other_figure(ours: set[str], theirs: set[str]) -> str | None:
    """An HTTP status is no other value for a count or a delay."""
    pairs = itertools.product(sorted(ours - theirs), sorted(theirs - ours))
    alike = (pair for pair in pairs if (pair[0] in _STATUSES) == (pair[1] in _STATUSES))
    return next((f"it says {one} where the other says {other}" for one, other in alike), None)


def _instructs(sentence: str) -> bool:
    return not phrases("subjects").match(sentence) or bool(phrases("duties").search(sentence))


def _clauses(sentence: str) -> Iterator[Clause]:
    for clause in _CLAUSE_END.split(sentence):
        chosen, *rejected = phrases("alternatives").split(clause)
        head, *lacking = phrases("withouts").split(chosen)
        is_against = is_negative(chosen if phrases("harms").search(chosen) else head)
        # `Never X without Y` asks for Y.
        parts = (
            [(chosen, False)] if is_against and lacking else [(head, is_against), *((part, True) for part in lacking)]
        )
        for part, side in (*parts, *((part, True) for part in rejected)):
            if found := frozenset(terms(phrases("negations").sub(" ", part))):
                yield Clause(found, side)


def _is_opposed(clause: Clause, known: list[Clause]) -> bool:
    """Whether the known clause that is most like this one takes the other side."""

    def likeness(other: Clause) -> float:
        return weight(clause.terms & other.terms) - other.is_guess / 10

    support = max((likeness(other) for other in known if other.is_against == clause.is_against), default=0)
    rivals = (other for other in known if other.is_against != clause.is_against and likeness(other) > support)
    pairs = ((other, clause) if clause.is_against else (clause, other) for other in rivals if not other.is_guess)
    return any(_breaks(asked, banned) for asked, banned in pairs)


def _breaks(asked: Clause, banned: Clause) -> bool:
    """`Store the hash of a token` does not break `never store a token in clear text`: it misses a part of the ban."""
    shared = weight(asked.terms & banned.terms)
    is_all_banned = shared >= 2 and shared >= 0.85 * weight(asked.terms)
    is_asked_whole = len(banned.terms) > 1 and banned.terms <= asked.terms
    return is_all_banned or is_asked_whole or shared >= max(1, _SAME_CLAIM * weight(banned.terms))


@functools.cache
def _opposites() -> list[list[re.Pattern[str]]]:
    return [[any_of(side.split(", ")) for side in pair] for pair in vocabulary()["opposites"].values()]


def _said_alone(claims: Claims, word: re.Pattern[str], opposite: re.Pattern[str]) -> str | None:
    """The word, if the advice asks for it and not for its opposite."""
    if not word.search(claims.instructions):
        return None
    clauses = (clause for sentence in claims.instructions.split(" . ") for clause in _CLAUSE_END.split(sentence))
    chosen = (phrases("alternatives").split(clause)[0] for clause in clauses)
    asked = " . ".join(clause for clause in chosen if not is_negative(clause))
    found = word.search(asked)
    return found[0] if found and not opposite.search(asked) else None


def _orders(claims: Claims) -> Iterator[tuple[set[str], set[str]]]:
    """The terms that come first and those that come second, around each `before` or `after`."""
    for sentence in claims.instructions.split(" . "):
        for key in ("earlier", "later"):
            left, *right = phrases(key).split(sentence, 1)
            if right:
                # `Before Y, do X` is `do X before Y`.
                other, _, main = right[0].partition(",") if not left.strip() else (right[0], "", left)
                first, second = set(terms(main)), set(terms(other))
                is_reversed = (key == "later") != bool(phrases("negations").search(main))
                yield (second - first, first - second) if is_reversed else (first - second, second - first)
