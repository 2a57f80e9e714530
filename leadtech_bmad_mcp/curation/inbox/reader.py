"""The text of an inbox as lessons, in whatever form agents appended them."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Set

from leadtech_bmad_mcp.curation.inbox.draft import Draft
from leadtech_bmad_mcp.curation.inbox.introduction import is_group_heading, is_mere_name, without_introduction
from leadtech_bmad_mcp.curation.inbox.lines import SEPARATOR, Line, read_lines
from leadtech_bmad_mcp.curation.lesson import Lesson
from leadtech_bmad_mcp.knowledge.conflicts import sides_of
from leadtech_bmad_mcp.knowledge.vocabulary import phrases
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import fold

_END = Line(-1, "", "blank")
# A note of more lines than this is not looked for among the decided ones, so that reading stays linear.
_LONGEST_NOTE = 60


def parse_inbox(text: str, decided: Set[str] = frozenset()) -> list[Lesson]:
    """The lessons of an inbox. Those whose ids are `decided` keep the bounds that they were decided with."""
    lines = read_lines(text)
    quoted = {line.number for line in lines if line.kind == "code"}
    first_side, *other_sides = sides_of([line.text for line in lines], quoted)
    if len(first_side) == len(lines):
        return _with_ids(_lessons(lines, decided))
    lessons = _lessons_of_side(lines, first_side, decided)
    known = {lesson.content_id for lesson in lessons}
    for side in other_sides:
        lessons += [lesson for lesson in _lessons_of_side(lines, side, decided) if lesson.content_id not in known]
    return _with_ids(lessons)


def _with_ids(lessons: Iterable[Lesson]) -> list[Lesson]:
    """Each lesson with its id. Copies are told apart by their order."""
    copies: Counter[str] = Counter()
    named = []
    for lesson in lessons:
        name = lesson.content_id
        copies[name] += 1
        if copies[name] > 1:
            name = f"{name}-{copies[name]}"
        named.append(replace(lesson, id=name))
    return named


def _lessons_of_side(lines: list[Line], side: list[int], decided: Set[str]) -> list[Lesson]:
    """The lessons of one side of a merge conflict, with the numbers that their lines have in the whole file."""
    own_lines = read_lines("\n".join(lines[number].text for number in side))
    lessons = _lessons(own_lines, decided)
    return [replace(lesson, lines=tuple(side[number] for number in lesson.lines)) for lesson in lessons]


def _lessons(lines: list[Line], decided: Set[str]) -> list[Lesson]:
    written = without_introduction([line for line in lines if line.kind != "blank"])
    return [draft.lesson() for draft in _drafts(written, decided)]


def _drafts(lines: list[Line], decided: Set[str]) -> Iterator[Draft]:
    draft: Draft | None = None
    group: Line | None = None
    enclosed = _above_a_rule(lines)
    for position, (line, following) in enumerate(itertools.pairwise([*lines, _END])):
        if draft and _continues(draft, line, following):
            may_be_note = bool(decided) and line.number not in enclosed and _may_be_appended(draft, line)
            if not (may_be_note and _parts_a_decision(draft, lines[position : position + _LONGEST_NOTE], decided)):
                draft.add(line)
                continue
        is_layout = line.kind == "rule" or is_group_heading(line)
        can_join = line.kind == "bullet" or (line.kind == "heading" and not is_layout)
        if draft and _only_dates(draft) and can_join and not 0 < line.level <= draft.first.level:
            group = draft.header
        elif draft and not _only_groups(draft, line):
            yield draft
        if not can_join or (group and 0 < line.level <= group.level):
            group = None
        draft = None
        if not is_layout:
            draft = Draft(line, group)
            draft.add(line)
    if draft:
        yield draft


def _above_a_rule(lines: list[Line]) -> set[int]:
    """The lines that a rule closes before the next entry starts. Their writer has said where the entry ends."""
    numbers = set()
    is_closed = False
    for line in reversed(lines):
        is_closed = line.kind == "rule" or (is_closed and line.kind in ("text", "bullet", "code"))
        if is_closed:
            numbers.add(line.number)
    return numbers


def _may_be_appended(draft: Draft, line: Line) -> bool:
    """Whether a line could as well start someone else's note as go on with an entry."""
    if line.is_indented or draft.awaits_value or not draft.has_body or len(draft.lines) > _LONGEST_NOTE:
        return False
    if line.kind == "field":
        return not draft.is_labelled
    is_spaced = line.number > draft.lines[-1].number + 1
    return line.kind == "bullet" or (is_spaced and line.kind in ("text", "heading"))


def _parts_a_decision(draft: Draft, rest: list[Line], decided: Set[str]) -> bool:
    """Whether the entry so far, or the note that starts the `rest`, was decided on alone. Joined, it would reopen."""
    if draft.lesson().content_id in decided:
        return True
    note = Draft(rest[0])
    note.add(rest[0])
    for line, following in itertools.pairwise([*rest[1:], _END]):
        if not _continues(note, line, following):
            break
        if _may_be_appended(note, line) and note.lesson().content_id in decided:
            return True
        note.add(line)
    return note.lesson().content_id in decided


def _only_dates(draft: Draft) -> bool:
    return draft.first.kind == "dated" and not draft.first.is_bullet and not draft.has_body and not draft.lesson().text


def _only_groups(draft: Draft, line: Line) -> bool:
    """A short heading right above other entries is no entry itself."""
    is_bare = draft.first.kind == "heading" and len(draft.lines) == 1 and is_mere_name(draft.first)
    return is_bare and not draft.group and (line.level > draft.first.level or (line.kind == "dated" and line.is_bullet))


def _continues(draft: Draft, line: Line, following: Line) -> bool:
    last = draft.lines[-1]
    is_spaced = line.number > last.number + 1
    is_announced = draft.awaits_value or (last.announces and not draft.is_stray)
    if line.kind == "rule":
        return not draft.has_body and not is_spaced
    if line.kind == "marker":
        return not draft.has_marker and "proposal" not in draft.labels and not (draft.values and is_spaced)
    if line.kind == "field":
        return not _restarts(draft, line, is_spaced)
    if line.kind == "dated":
        return _date_continues(draft, line, following, is_announced)
    if line.kind == "heading":
        return _heading_continues(draft, line, following)
    if line.kind == "code" or line.is_indented or draft.awaits_value:
        return True
    if line.kind == "bullet":
        return not (draft.first.is_bullet or draft.is_stray or _only_dates(draft))
    return not (is_spaced and (draft.first.is_bullet or draft.is_stray))


def _restarts(draft: Draft, line: Line, is_spaced: bool) -> bool:
    """Whether a field opens the next entry, which then has no header."""
    if line.field not in draft.labels:
        is_apart = draft.is_stray or (draft.first.is_bullet and not draft.is_labelled and not line.is_indented)
        return is_apart and is_spaced and not draft.header
    if draft.labels[line.field] == line.label:
        return line.is_firm or line.field == next(iter(draft.labels))
    is_complete = "proposal" in draft.values and not draft.proposal_heading
    return is_complete and is_spaced and line.is_firm and not (line.is_bullet or line.is_indented)


def _opens_entry(draft: Draft, line: Line) -> bool:
    """Whether a line must belong to a later entry than this one."""
    if line.kind == "marker":
        return True
    is_over = "proposal" in draft.values or not draft.is_labelled
    return line.kind == "field" and (line.is_firm or line.field in ("date", "project")) and is_over


def _date_continues(draft: Draft, line: Line, following: Line, is_announced: bool) -> bool:
    last = draft.lines[-1]
    if not (draft.header or draft.group or draft.has_body):
        is_our_form = following.kind == "marker" and line.number > last.number + 1
        return not (line.level or line.is_bullet or is_our_form)
    if line.level or _opens_entry(draft, following):
        return False
    in_timeline = last.kind == "dated" and last is not draft.header
    if is_announced or in_timeline or line.is_indented or (draft.current == "why" and following.kind == "field"):
        return True
    if line.is_bullet and (draft.first.is_bullet or draft.is_stray):
        return False
    starts_with_date = line.text.find(line.date) < 12
    is_header = not line.value or re.match(rf"{SEPARATOR}|[-\[]", line.value) or not starts_with_date
    return not is_header or (not starts_with_date and (line.is_bullet or line.number == last.number + 1))


def _heading_continues(draft: Draft, line: Line, following: Line) -> bool:
    if following.kind == "marker" or draft.is_stray or (draft.first.is_bullet and not line.is_indented):
        return False
    if draft.awaits_value:
        return True
    if not draft.has_body:
        return bool(draft.lesson().text) and draft.first.kind == "dated" and line.level > draft.first.level > 0
    if draft.first.level:
        return line.level > draft.first.level and not (draft.is_labelled and _opens_entry(draft, following))
    if draft.proposal_heading and line.level > draft.proposal_heading:
        return True
    return bool(phrases("part_headings").match(fold(line.value))) and not _opens_entry(draft, following)
