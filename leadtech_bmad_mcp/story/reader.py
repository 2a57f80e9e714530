"""Reads a story in any of BMAD's formats. Text that is no story reads as one with nothing in it."""

import re
from dataclasses import replace

from leadtech_bmad_mcp.story import vocabulary
from leadtech_bmad_mcp.story.criteria import read_criteria
from leadtech_bmad_mcp.story.fields import parse_status, read_field
from leadtech_bmad_mcp.story.file_list import read_file_list
from leadtech_bmad_mcp.story.markdown import Outline, is_rule, list_item
from leadtech_bmad_mcp.story.model import Story
from leadtech_bmad_mcp.story.ours import our_lines, outline_without_records
from leadtech_bmad_mcp.story.paths import named_paths
from leadtech_bmad_mcp.story.sections import AFTER_CODING, OURS, Section, read_sections
from leadtech_bmad_mcp.story.tasks import read_tasks
from leadtech_bmad_mcp.story.vocabulary import Role

_FROZEN = re.compile(r"<frozen-after-approval[^>\n]{0,200}>(.*?)(?:</frozen-after-approval>|\Z)", re.DOTALL)


def read_story(text: str, path: str | None = None) -> Story:
    outline, records = outline_without_records(text)
    is_spec = "route" in outline.front_matter or any(line.startswith("<frozen-after") for line in outline.prose)
    sections = read_sections(outline, is_spec)
    outline = _without(outline, set(our_lines(outline, sections, records)))
    roles = [section.role for section in sections for _ in range(section.start, section.end)]
    prose = [(index + 1, roles[index], line) for index, line in enumerate(outline.prose) if line.strip()]
    text = "\n".join(outline.lines)
    plan = "\n".join(
        line if role not in AFTER_CODING or is_rule(line) else ""
        for role, line in zip(roles, outline.lines, strict=True)
    )

    status, status_line = read_field(outline, prose, vocabulary.STATUS_KEYS)
    domain = re.search(r"[a-z][\w-]*+", read_field(outline, prose, vocabulary.DOMAIN_KEYS)[0].lower())
    baseline = re.match(r"[0-9a-f]{7,64}\b", read_field(outline, prose, vocabulary.BASELINE_KEYS)[0].lower())
    criteria = read_criteria(_body(outline.prose, sections, "criteria")) or read_criteria(
        _body(outline.lines, sections, "criteria")
    )
    file_lists = [section for section in sections if section.role == "files"]
    file_lines = _body(outline.lines, sections, "files")
    files = read_file_list(file_lines)
    frozen = _FROZEN.search(text) if is_spec else None
    return Story(
        path=path,
        text=text,
        plan=plan,
        title=outline.value("title") or next((head.title for head in outline.headings if head.level == 1), ""),
        domain=domain[0] if domain else None,
        status=parse_status(status),
        status_line=status_line,
        baseline_commit=baseline[0] if baseline else None,
        named_paths=list(dict.fromkeys(path for line in plan.split("\n") for path in named_paths(line))),
        criteria=criteria,
        tasks=read_tasks(_task_lines(prose, sections), [criterion.id for criterion in criteria]),
        files=files,
        listed_paths=[file.path for file in files] + [path for _, line in file_lines for path in named_paths(line)],
        file_list_line=file_lists[0].start + 1 if file_lists else None,
        frozen=frozen[1].strip() if frozen else None,
        frozen_line=text.count("\n", 0, frozen.start()) + 1 if frozen else None,
        is_spec=is_spec,
        records=list(records.values()),
        prose=prose,
    )


def _without(outline: Outline, indexes: set[int]) -> Outline:
    if not indexes:
        return outline
    lines, prose = (
        ["" if index in indexes else line for index, line in enumerate(part)] for part in (outline.lines, outline.prose)
    )
    return replace(outline, lines=lines, prose=prose, headings=[h for h in outline.headings if h.start not in indexes])


def _body(lines: list[str], sections: list[Section], role: Role) -> list[tuple[int, str]]:
    """The numbered lines of the sections with this role, the titles of their subsections included."""
    return [
        (index + 1, lines[index])
        for section in sections
        if section.role == role
        for index in range(section.start if section.inherited else section.body_start, section.end)
        if lines[index].strip()
    ]


def _task_lines(prose: list[tuple[int, Role, str]], sections: list[Section]) -> list[tuple[int, Role, str]]:
    """The sections of tasks; without any, the steps of a plan; without any, the checkboxes under no heading."""
    if any(role in ("tasks", "deferred") and (list_item(line) or line[:3] == "###") for _, role, line in prose):
        return [entry for entry in prose if entry[1] in ("tasks", "deferred", "follow-up")]
    planned: set[int] = set()
    level = None
    for section in sections:
        if level is None or section.level <= level:
            level = section.level if re.fullmatch(vocabulary.any_of(vocabulary.PLAN_TITLES), section.name) else None
        if level is not None and section.role not in AFTER_CODING:
            planned.update(range(section.start + 1, section.end + 1))
    return [entry for entry in prose if entry[0] in planned] or [
        (number, role, line)
        for number, role, line in prose
        if role in ("top", *OURS) and (item := list_item(line)) and item.box is not None
    ]
