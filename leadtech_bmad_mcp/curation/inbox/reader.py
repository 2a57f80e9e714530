"""The text of an inbox as lessons, in whatever form agents appended them."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from leadtech_bmad_mcp.curation.inbox.draft import Draft
from leadtech_bmad_mcp.curation.inbox.introduction import is_group_heading, is_mere_name, without_introduction
from leadtech_bmad_mcp.curation.inbox.lines import SEPARATOR, Line, read_lines
from leadtech_bmad_mcp.curation.lesson import Lesson
from leadtech_bmad_mcp.curation.vocabulary import phrases
from leadtech_bmad_mcp.knowledge.terms import common_terms, terms
from leadtech_bmad_mcp.project.text import fold

_END = Line(-1, "", "blank")


def parse_inbox(text: str) -> list[Lesson]:
    lines = without_introduction([line for line in read_lines(text) if line.kind != "blank"])
    copies: Counter[str] = Counter()
    lessons = []
    for draft in _drafts(lines):
        lesson = draft.lesson()
        content_id = lesson.content_id
        copies[content_id] += 1
        lessons.append(replace(lesson, id=content_id + (f"-{copies[content_id]}" if copies[content_id] > 1 else "")))
    return lessons


def _drafts(lines: list[Line]) -> Iterator[Draft]:
    draft: Draft | None = None
    group: Line | None = None
    enclosed = _above_a_rule(lines)
    for line, following in itertools.pairwise([*lines, _END]):
        if draft and _continues(draft, line, following) and (line.number in enclosed or not _digresses(draft, line)):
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
        draft = None if is_layout else Draft(line, group)
        if draft:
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


def _digresses(draft: Draft, line: Line) -> bool:
    """Whether a paragraph or a bullet after a one-paragraph proposal is on another subject, and so someone else's."""
    last, proposal = draft.lines[-1], draft.values.get("proposal", [])
    if line.kind not in ("text", "bullet") or line.is_indented or line.number == last.number + 1:
        return False
    if draft.current != "proposal" or not proposal or draft.proposal_heading or last.kind not in ("text", "field"):
        return False
    has_paragraphs = any(part.startswith("\n") for part in reversed(proposal))
    if has_paragraphs or last.announces or line.announces:
        return False
    is_fragment = line.is_bullet and not (line.value[:1].isupper() and line.value.endswith("."))
    subject = set(terms(line.value)) - common_terms()
    if is_fragment or not subject or phrases("connectives").match(fold(line.value)):
        return False
    return subject.isdisjoint(terms(" ".join(earlier.value for earlier in draft.lines)))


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
