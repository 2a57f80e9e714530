"""How a lesson stands to an entry that the search found close to it."""

import re
from dataclasses import dataclass
from typing import Literal

from leadtech_bmad_mcp.curation.claims import conflict, figures, main_part, read_claims, sentences, weight
from leadtech_bmad_mcp.curation.lesson import Lesson
from leadtech_bmad_mcp.curation.vocabulary import phrases
from leadtech_bmad_mcp.knowledge.entry import Entry
from leadtech_bmad_mcp.knowledge.fields import read_fields, searched_text
from leadtech_bmad_mcp.knowledge.terms import common_terms, terms
from leadtech_bmad_mcp.knowledge.vocabulary import vocabulary
from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.story.markdown import read_outline

Relation = Literal["repeats", "extends", "contradicts", "related"]

_LEAST_SHARED = 1.6
_SAME_SUBJECT = 0.5
_SAME_POINT = 0.6
_REPEATED = 0.6
_LEAST_NEW = 2.0
_OTHER_SUBJECT = 0.3
_PART_END = re.compile(r",\s|\b(?:and|then|but|et|puis|mais)\b")


@dataclass(frozen=True)
class Comparison:
    relation: Relation
    detail: str = ""
    """The conflict, or the words that are new."""


def compare(lesson: Lesson, entry: Entry) -> Comparison:
    body = searched_text(entry.text)
    said, known = set(terms(lesson.advice)), set(terms(f"{entry.title}\n{body}"))
    shared, new = said & known, said - known
    if not said or (new and weight(shared) < _LEAST_SHARED):
        return Comparison("related")
    # A long entry holds many words by chance, so the lesson must meet one of its points as a whole.
    points = [set(terms(point)) for point in (entry.title, *sentences(body))]
    met = max((weight(point & said) / max(weight(point), 2.0) for point in points), default=0)
    repeated = weight(shared) / weight(said)
    if met < _SAME_SUBJECT and repeated < 0.85:
        return Comparison("related")
    proposal, advice = _advice_in(lesson.proposal), _advice_in(entry.text)
    if proposal.strip() and _words(proposal) == _words(advice):
        return Comparison("repeats")
    if disagreement := conflict(read_claims(lesson.title, proposal), read_claims(entry.title, advice, entry.is_risk)):
        return Comparison("contradicts", disagreement) if max(met, repeated) >= _SAME_POINT else Comparison("related")
    has_new_figure = figures(proposal) - figures(f"{entry.title} {body}")
    if repeated >= _REPEATED and not has_new_figure and not (new and _adds_a_point(lesson, entry, new)):
        return Comparison("related" if _has_other_subject(lesson, entry, advice, new) else "repeats")
    if met < _SAME_POINT:
        return Comparison("related")
    fresh = dict.fromkeys(word.strip(".,;:()") for word in lesson.advice.split() if weight(new & set(terms(word))) >= 1)
    return Comparison("extends", ", ".join(list(fresh)[:6]))


def _advice_in(text: str) -> str:
    """Without code, reasons and symptoms, which tell of the fault and so seem to say the opposite."""
    fields = read_fields(read_outline(text).prose)
    kept = [part for part in fields if part.label in ("", "complement", *vocabulary().advice_labels)]
    return "\n\n".join("\n".join(part.lines) for part in kept)


def _adds_a_point(lesson: Lesson, entry: Entry, new: set[str]) -> bool:
    """A rewording spreads its new words. An addition announces itself, or fills a clause."""
    if phrases("additions").search(fold(lesson.advice)) and not phrases("additions").search(fold(entry.text)):
        return True
    parts = (set(terms(part)) for sentence in sentences(lesson.advice) for part in _PART_END.split(main_part(sentence)))
    return any(weight(part & new) >= max(_LEAST_NEW, _REPEATED * weight(part)) for part in parts)


def _has_other_subject(lesson: Lesson, entry: Entry, advice: str, new: set[str]) -> bool:
    """`Hash API keys` is not `hash refresh tokens`, however alike the rest is."""
    if not new - common_terms():
        return False
    said, advised = set(terms(lesson.text)), set(terms(advice)) - common_terms()
    # What an entry names in both its title and its advice is what it is about.
    subject = advised.intersection(terms(entry.title)) or advised
    return len(subject - said) >= _OTHER_SUBJECT * len(subject) > 0


def _words(text: str) -> list[str]:
    return fold(text).split()
