"""Runs the `plan` matches. They read folded text, which has no case and no accents."""

from collections.abc import Iterable, Iterator, Sequence

from leadtech_bmad_mcp.project.regexes import any_of, folded_regex
from leadtech_bmad_mcp.project.text import fold, line_number
from leadtech_bmad_mcp.rulebook.detector import Detector
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.model import Each, Part, PlanMatch
from leadtech_bmad_mcp.rulebook.subjects import Plan

# What an author writes under the sidecar's own headings is a note like any other.
_NOTE_ROLES = ("guidance", "gate-records", "checklist")
_MARKUP = " :([-*"


def plan_hits(detector: Detector, wanted: PlanMatch, plan: Plan) -> Iterable[Hit]:
    if wanted.lacks and getattr(plan.story, wanted.lacks):
        return []
    text = _folded_parts(plan, wanted.parts)
    starts = []
    for regex in wanted.when:
        found = folded_regex(regex).search(text)
        if found is None:
            return []
        starts.append(found.start())
    if any(folded_regex(regex).search(text) for regex in wanted.unless):
        return []
    if detector.check:
        return detector.check.run(plan)
    if wanted.each:
        return _each_hits(wanted.each, plan)
    if starts:
        return [line_hit(plan, line_number(text, starts[0]))]
    return [Hit(plan.story.path)]


def line_hit(plan: Plan, line: int, detail: str = "") -> Hit:
    return Hit(plan.story.path, line, detail, plan.story.lines[line - 1])


def lines_of(plan: Plan, parts: Sequence[Part]) -> Iterator[tuple[int, str]]:
    """Yields the number and the text of each line of prose in these parts. Code and comments are left out."""
    for number, role, line in plan.story.prose:
        if role in parts or (role in _NOTE_ROLES and "notes" in parts):
            yield number, line


def _folded_parts(plan: Plan, parts: list[Part]) -> str:
    """Returns the whole plan or, if parts are named, the plan with every other line blank."""
    if not parts:
        return plan.folded
    prose_lines = {number for number, _, _ in plan.story.prose}
    wanted_lines = dict(lines_of(plan, parts))
    # A code block belongs to the part of the prose above it.
    is_wanted = "top" in parts
    lines = []
    for number, line in enumerate(plan.folded.split("\n"), 1):
        if number in prose_lines:
            is_wanted = number in wanted_lines
        lines.append(line if is_wanted else "")
    return "\n".join(lines)


def _each_hits(each: Each, plan: Plan) -> Iterator[Hit]:
    if each.of == "criterion":
        items = [(criterion.line, criterion.text, criterion.id) for criterion in plan.story.criteria]
    else:
        items = [(number, line, "") for number, line in lines_of(plan, each.parts)]
    holds = folded_regex(any_of(each.holds))
    for number, text, criterion_id in items:
        stated = fold(text)
        if each.ignore:
            stated = folded_regex(each.ignore).sub("_", stated)
        found = holds.search(stated)
        if found is None or folded_regex(any_of(each.unless)).search(fold(text)):
            continue
        words = found.groupdict().get("words") or found[0]
        words = words.strip(_MARKUP) or words
        yield line_hit(plan, number, each.detail.replace("{id}", criterion_id).replace("{words}", words))
