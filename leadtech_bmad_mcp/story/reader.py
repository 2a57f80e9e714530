"""Reads a story in any of BMAD's formats. Text that is no story reads as one with nothing in it."""

import re

from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import line_number
from leadtech_bmad_mcp.story import vocabulary
from leadtech_bmad_mcp.story.criteria import read_criteria
from leadtech_bmad_mcp.story.fields import parse_status, read_field
from leadtech_bmad_mcp.story.file_list import read_file_list
from leadtech_bmad_mcp.story.markdown import Outline, is_rule, list_item
from leadtech_bmad_mcp.story.model import ProseLine, Story
from leadtech_bmad_mcp.story.ours import our_lines, outline_without_records
from leadtech_bmad_mcp.story.paths import named_paths
from leadtech_bmad_mcp.story.sections import AFTER_CODING, OURS, Section, read_sections
from leadtech_bmad_mcp.story.tasks import read_tasks
from leadtech_bmad_mcp.story.vocabulary import SectionRole

_PLAN_TITLE = re.compile(vocabulary.any_of(vocabulary.PLAN_TITLES))
_FROZEN = re.compile(r"<frozen-after-approval[^>\n]{0,200}>(.*?)(?:</frozen-after-approval>|\Z)", re.DOTALL)


def read_story(text: str, path: str | None = None) -> Story:
    outline, records = outline_without_records(text)
    is_spec = "route" in outline.front_matter or any(line.startswith("<frozen-after") for line in outline.prose)
    sections = read_sections(outline, is_spec)
    outline = _without_lines(outline, set(our_lines(outline, sections, records)))
    text = "\n".join(outline.lines)
    prose = _numbered_prose(outline, sections)
    plan_lines = _plan_lines(outline, sections)

    status, status_line = read_field(outline, prose, vocabulary.STATUS_KEYS)
    domain, _ = read_field(outline, prose, vocabulary.DOMAIN_KEYS)
    baseline, _ = read_field(outline, prose, vocabulary.BASELINE_KEYS)
    criteria = read_criteria(_body(outline.prose, sections, "criteria"))
    if not criteria:
        # They may all stand in a fence, as Gherkin does.
        criteria = read_criteria(_body(outline.lines, sections, "criteria"))
    file_lines = _body(outline.lines, sections, "files")
    files = read_file_list(file_lines)
    frozen, frozen_line = _frozen_block(text) if is_spec else (None, None)
    return Story(
        path=path,
        text=text,
        plan="\n".join(plan_lines),
        title=_title(outline),
        domain=_first_match(r"[a-z][\w-]*+", domain),
        status=parse_status(status),
        status_line=status_line,
        baseline_commit=_first_match(r"^[0-9a-f]{7,64}\b", baseline),
        named_paths=list(dict.fromkeys(_paths_in(plan_lines))),
        criteria=criteria,
        tasks=read_tasks(_task_lines(prose, sections), [criterion.id for criterion in criteria]),
        files=files,
        listed_paths=[file.path for file in files] + _paths_in([line for _, line in file_lines]),
        file_list_line=next((section.start + 1 for section in sections if section.role == "files"), None),
        frozen=frozen,
        frozen_line=frozen_line,
        is_spec=is_spec,
        records=list(records.values()),
        prose=prose,
    )


def _without_lines(outline: Outline, indexes: set[int]) -> Outline:
    lines = list(outline.lines)
    prose = list(outline.prose)
    for index in indexes:
        lines[index] = prose[index] = ""
    headings = [heading for heading in outline.headings if heading.start not in indexes]
    return replace(outline, lines=lines, prose=prose, headings=headings)


def _numbered_prose(outline: Outline, sections: list[Section]) -> list[ProseLine]:
    prose = []
    for section in sections:
        for index in range(section.start, section.end):
            if outline.prose[index].strip():
                prose.append((index + 1, section.role, outline.prose[index]))
    return prose


def _plan_lines(outline: Outline, sections: list[Section]) -> list[str]:
    """Return the story's lines, with what was written after coding blanked."""
    lines = list(outline.lines)
    for section in sections:
        if section.role not in AFTER_CODING:
            continue
        for index in range(section.start, section.end):
            if not is_rule(lines[index]):
                lines[index] = ""
    return lines


def _title(outline: Outline) -> str:
    first_heading = next((heading.title for heading in outline.headings if heading.level == 1), "")
    return outline.value("title") or first_heading


def _first_match(pattern: str, value: str) -> str | None:
    found = re.search(pattern, value.lower())
    return found[0] if found else None


def _frozen_block(text: str) -> tuple[str | None, int | None]:
    """Return the text of a spec's frozen block, and its line."""
    found = _FROZEN.search(text)
    if found is None:
        return None, None
    return found[1].strip(), line_number(text, found.start())


def _paths_in(lines: list[str]) -> list[str]:
    return [path for line in lines for path in named_paths(line)]


def _body(lines: list[str], sections: list[Section], role: SectionRole) -> list[tuple[int, str]]:
    """Return the numbered lines of the sections with this role, the titles of their subsections included."""
    body = []
    for section in sections:
        if section.role == role:
            start = section.start if section.inherited else section.body_start
            body += [(index + 1, lines[index]) for index in range(start, section.end) if lines[index].strip()]
    return body


def _task_lines(prose: list[ProseLine], sections: list[Section]) -> list[ProseLine]:
    """Return the sections of tasks. Failing those, return a plan's steps, or else the checkboxes under no heading."""
    in_tasks = [line for _, role, line in prose if role in ("tasks", "deferred")]
    if any(list_item(line) or line.startswith("###") for line in in_tasks):
        return [(number, role, line) for number, role, line in prose if role in ("tasks", "deferred", "follow-up")]
    planned = _plan_step_numbers(sections)
    steps = [(number, role, line) for number, role, line in prose if number in planned]
    if steps:
        return steps
    return [(number, role, line) for number, role, line in prose if role in ("top", *OURS) and _has_checkbox(line)]


def _plan_step_numbers(sections: list[Section]) -> set[int]:
    """Return the line numbers of each section with a title such as "Implementation plan", and of its subsections."""
    numbers: set[int] = set()
    plan_level = None
    for section in sections:
        if plan_level is None or section.level <= plan_level:
            plan_level = section.level if _PLAN_TITLE.fullmatch(section.name) else None
        if plan_level is not None and section.role not in AFTER_CODING:
            numbers.update(range(section.start + 1, section.end + 1))
    return numbers


def _has_checkbox(line: str) -> bool:
    item = list_item(line)
    return item is not None and item.box is not None
