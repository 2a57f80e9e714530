"""How a lesson stands to an entry that the search found close to it."""

import itertools
import re
from dataclasses import dataclass
from typing import Literal

from leadtech_bmad_mcp.curation.lesson import Lesson
from leadtech_bmad_mcp.curation.triage.claims import conflict, figures, main_part, read_claims, sentences
from leadtech_bmad_mcp.curation.triage.swaps import swapped_word
from leadtech_bmad_mcp.curation.vocabulary import phrases
from leadtech_bmad_mcp.knowledge.entry import Entry
from leadtech_bmad_mcp.knowledge.fields import read_fields, searched_text
from leadtech_bmad_mcp.knowledge.terms import common_terms, terms, weight
from leadtech_bmad_mcp.knowledge.vocabulary import vocabulary
from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.story.markdown import read_outline

Relation = Literal["repeats", "extends", "contradicts", "related"]

# Weights of terms, where a specific word is 1.
_LEAST_SHARED = 1.6
_LEAST_NEW = 2.0
# Shares of one point of the entry that the lesson has too.
_SAME_SUBJECT = 0.5
_SAME_POINT = 0.6
# Shares of the lesson that the entry has too.
_REPEATED = 0.6
_ALL_REPEATED = 0.85
# The share of the entry's subject that the lesson lacks.
_OTHER_SUBJECT = 0.3
_PART_END = re.compile(r",\s|\b(?:and|then|but|et|puis|mais)\b")


@dataclass(frozen=True)
class Comparison:
    relation: Relation
    detail: str = ""
    """The conflict, or the words that are new."""


VERBATIM = Comparison("repeats", "word for word")
_RELATED = Comparison("related")


def compare(lesson: Lesson, entry: Entry) -> Comparison:
    ours, theirs = searched_text(lesson.advice), searched_text(f"{entry.title}\n\n{entry.text}")
    said, known = set(terms(ours)), set(terms(theirs))
    shared, new = said & known, said - known
    if not said or (new and weight(shared) < _LEAST_SHARED):
        return _RELATED
    # A long entry holds many words by chance, so the lesson must meet one of its points as a whole.
    points = [set(terms(point)) for sentence in sentences(theirs) for point in {sentence, main_part(sentence)}]
    met = max((weight(point & said) / max(weight(point), 2.0) for point in points), default=0)
    repeated = weight(shared) / weight(said)
    if met < _SAME_SUBJECT and repeated < _ALL_REPEATED:
        return _RELATED
    proposal, advice = _advice_in(lesson.proposal), _advice_in(entry.text)
    if proposal.strip() and _words(proposal) == _words(advice):
        return VERBATIM
    if disagreement := conflict(read_claims(lesson.title, proposal), read_claims(entry.title, advice, entry.is_risk)):
        return Comparison("contradicts", disagreement) if max(met, repeated) >= _SAME_POINT else _RELATED
    if repeated >= _REPEATED and figures(proposal) <= figures(theirs) and not _adds_a_point(ours, theirs, new):
        if reversal := _reversal(ours, theirs, new):
            return Comparison("contradicts", f"it says `{reversal}`, and the other does not")
        if _has_other_subject(lesson, entry, advice, new):
            return _RELATED
        swap = swapped_word(proposal or lesson.title, f"{entry.title}\n{advice}", said ^ known) if new else None
        return Comparison("contradicts", swap) if swap else Comparison("repeats")
    if met < _SAME_POINT:
        return _RELATED
    fresh = dict.fromkeys(word.strip(".,;:()") for word in ours.split() if weight(new & set(terms(word))) >= 1)
    return Comparison("extends", ", ".join(list(fresh)[:6]))


def _advice_in(text: str) -> str:
    """Without code, reasons and symptoms, which tell of the fault and so seem to say the opposite."""
    fields = read_fields(read_outline(text).prose)
    kept = [part for part in fields if part.label in ("", "complement", *vocabulary().advice_labels)]
    return "\n\n".join("\n".join(part.lines) for part in kept)


def _adds_a_point(ours: str, theirs: str, new: set[str]) -> bool:
    """A rewording spreads its new words. An addition announces itself, or fills a clause or two."""
    if new and phrases("additions").search(fold(ours)) and not phrases("additions").search(fold(theirs)):
        return True
    parts = [set(terms(part)) for sentence in sentences(ours) for part in _PART_END.split(main_part(sentence))]
    spans = (*parts, *(one | other for one, other in itertools.pairwise(parts)))
    return any(weight(span & new) >= max(_LEAST_NEW, _REPEATED * weight(span)) for span in spans)


def _reversal(ours: str, theirs: str, new: set[str]) -> str | None:
    words = (word for sentence in sentences(ours) for word in phrases("reversals").findall(main_part(sentence)))
    return next((word for word in words if word not in fold(theirs) and new.issuperset(terms(word))), None)


def _has_other_subject(lesson: Lesson, entry: Entry, advice: str, new: set[str]) -> bool:
    """`Hash API keys` is not `hash refresh tokens`, however alike the rest is."""
    if not new - common_terms():
        return False
    said, advised = set(terms(lesson.text)), set(terms(advice)) - common_terms()
    titled = set(terms(entry.title)) - common_terms()
    if len(titled) > 1 and titled <= said:
        return False
    # What an entry names in both its title and its advice is what it is about.
    subject = advised & titled or advised
    return len(subject - said) >= _OTHER_SUBJECT * len(subject) > 0


def _words(text: str) -> list[str]:
    return fold(text).split()
