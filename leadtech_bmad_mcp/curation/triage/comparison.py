"""How a lesson stands to an entry that the search found close to it.

A duplicate is thrown away, so it takes proof. A close lesson with a word of its own only resembles the entry.
"""

import itertools
import re
from dataclasses import dataclass

from leadtech_bmad_mcp.curation.lesson import Lesson
from leadtech_bmad_mcp.curation.results import Relation
from leadtech_bmad_mcp.curation.triage.claims import conflict, figures, is_statement, main_part, read_claims, sentences
from leadtech_bmad_mcp.curation.triage.coverage import asks_for_the_fault, meanings, own_words
from leadtech_bmad_mcp.curation.vocabulary import phrases
from leadtech_bmad_mcp.knowledge.entry import Entry
from leadtech_bmad_mcp.knowledge.fields import read_fields, searched_text
from leadtech_bmad_mcp.knowledge.terms import terms, weight
from leadtech_bmad_mcp.knowledge.vocabulary import vocabulary
from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.story.markdown import read_outline

# Weights of terms, where a specific word is 1.
_LEAST_SHARED = 1.6
_LEAST_NEW = 2.0
# Shares of one point of the entry that the lesson has too.
_SAME_SUBJECT = 0.5
_SAME_POINT = 0.6
_RESTATED = 0.7
# Shares of the lesson that the entry has too.
_REPEATED = 0.6
_ALL_REPEATED = 0.85
_WORDS_SHOWN = 6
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
    own = own_words(ours, " . ".join((theirs, entry.domain, *entry.tags)), advice)
    if proposal.strip() and _words(proposal) == _words(advice) and not own:
        return VERBATIM
    claims = read_claims(lesson.title, proposal)
    if disagreement := conflict(claims, read_claims(entry.title, advice, entry.is_risk)):
        return Comparison("contradicts", disagreement) if max(met, repeated) >= _SAME_POINT else _RELATED
    own += sorted(figures(proposal) - figures(theirs) - set(own))
    detail = ", ".join(own[:_WORDS_SHOWN])
    # Words picked from all over an entry can make a claim that it never made.
    if not own and _restates(ours, f"{entry.title}.\n{advice}"):
        orders = ". ".join(sentence for sentence in sentences(advice) if not is_statement(fold(sentence)))
        if not asks_for_the_fault(claims, read_claims(entry.title, orders or advice, entry.is_risk), theirs):
            return Comparison("repeats")
    if not own or (repeated >= _REPEATED and not _adds_a_point(ours, theirs, new)):
        return Comparison("resembles", detail)
    return Comparison("extends", detail) if met >= _SAME_POINT else _RELATED


def _restates(ours: str, advice: str) -> bool:
    said = meanings(ours)
    points = (meanings(point) for sentence in sentences(advice) for point in (sentence, main_part(sentence)))
    return any(weight(point & said) >= _RESTATED * max(weight(point), _LEAST_NEW) for point in points)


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


def _words(text: str) -> list[str]:
    return fold(text).split()
