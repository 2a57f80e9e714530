"""The faults that the project's reviews keep finding, and that a story gives room for."""

from collections import Counter

from msgspec import Struct

from leadtech_bmad_mcp.advice.results import RecurringFault
from leadtech_bmad_mcp.change.snapshots import WorkTree
from leadtech_bmad_mcp.gates.domain import domain_of_path
from leadtech_bmad_mcp.knowledge.faults import fault_kinds
from leadtech_bmad_mcp.knowledge.fields import ADVICE_WIDTH
from leadtech_bmad_mcp.knowledge.precedents import read_findings
from leadtech_bmad_mcp.knowledge.recurrence import Recurrence, recurrences, without_story
from leadtech_bmad_mcp.knowledge.subject import subject_of
from leadtech_bmad_mcp.project.text import printable, shorten
from leadtech_bmad_mcp.story.model import Story

_MOST_FAULTS = 3
_MOST_NAMED = 10
# In a long story, a word of less weight was only said in passing.
_DWELT_ON = 0.5
_FEWEST_SHARED_TERMS = 2
_GOOD_PART = 0.3
_DOMAINS_OF_CODE = {"backend": "backend", "frontend": "frontend", "ux": "frontend"}


class RecurringFaults(Struct, frozen=True):
    foremost: list[RecurringFault]
    further: list[str]
    """The names of the next most recurrent kinds."""


def recurring_faults(files: WorkTree, story: Story, domains: list[str]) -> RecurringFaults:
    """Return the most recurrent faults that concern a story. Its own reviews do not count."""
    # A story that came as text is known by the number in its title.
    precedents = without_story(read_findings(files), story.path or story.title)
    recurrent = [recurrence for recurrence in recurrences(precedents) if recurrence.stories > 1]
    words = {term for term, weight in subject_of(story).whole.items() if weight >= _DWELT_ON}
    # The files that its tasks name tell more than its words do.
    sides = _sides([path for task in story.tasks for path in task.files]) or _sides_of_domains(domains[:1])
    of_any_story = [each for each in recurrent if _is_of_any_story(each)]
    chosen: list[RecurringFault] = []
    further = []
    for recurrence in recurrent:
        if _is_of_any_story(recurrence):
            # The habits of any story must leave room for what is particular to this one.
            is_wanted = recurrence is of_any_story[0] and bool(story.tasks or story.criteria)
        else:
            is_wanted = _concerns(recurrence, words, sides)
        if is_wanted and len(chosen) < _MOST_FAULTS:
            chosen.append(_as_fault(recurrence))
        elif recurrence.kind and (is_wanted or (chosen and _is_of_any_story(recurrence))):
            further.append(fault_kinds()[recurrence.kind].name)
    return RecurringFaults(chosen, further[:_MOST_NAMED])


def _is_of_any_story(recurrence: Recurrence) -> bool:
    """Tell whether a fault is one of tests, or of the story's record."""
    kind = fault_kinds().get(recurrence.kind or "")
    return kind is not None and kind.files in ("story", "test")


def _concerns(recurrence: Recurrence, words: set[str], sides: set[str]) -> bool:
    """A known kind of fault concerns a story on its side of the code. Another concerns a story that has its words."""
    findings = recurrence.findings
    found_on = _sides([finding.entry.paths[0] for finding in findings if finding.entry.paths])
    if recurrence.kind and not found_on:
        found_on = _sides_of_domains([rule.partition(".")[0] for rule in fault_kinds()[recurrence.kind].rules])
    if sides and found_on and sides.isdisjoint(found_on):
        return False
    if recurrence.kind and sides and found_on:
        return True
    return any(len(finding.terms & words) >= _FEWEST_SHARED_TERMS for finding in findings)


def _sides(paths: list[str]) -> set[str]:
    """Return the sides of the code that a good part of these files are on."""
    counts = Counter(side for path in paths for side in _sides_of_domains([domain_of_path(path) or ""]))
    return {side for side, count in counts.items() if count >= _GOOD_PART * counts.total()}


def _sides_of_domains(domains: list[str]) -> set[str]:
    return {_DOMAINS_OF_CODE[domain] for domain in domains if domain in _DOMAINS_OF_CODE}


def _as_fault(recurrence: Recurrence) -> RecurringFault:
    typical = recurrence.findings[0].entry
    return RecurringFault(
        id=f"review#{recurrence.kind}" if recurrence.kind else typical.id,
        advice=printable(shorten(recurrence.lesson if recurrence.kind else typical.title, ADVICE_WIDTH)),
        stories=recurrence.stories,
        source=printable(typical.source),
        line=typical.line,
    )
