"""Adds a gate record to a story."""

import re

from leadtech_bmad_mcp.project.text import decode
from leadtech_bmad_mcp.story.markdown import Outline, list_item, split_lines
from leadtech_bmad_mcp.story.ours import SUMMARY_PREFIX, outline_without_records
from leadtech_bmad_mcp.story.sections import LABEL_LEVEL, Section, read_sections
from leadtech_bmad_mcp.story.vocabulary import AGENT_RECORD_TITLE

RECORDS_TITLE = "Leadtech MCP Gates"


def with_record(data: bytes, name: str, record: str, summary: str) -> bytes:
    """The file with `record` under `Leadtech MCP Gates` and `summary` in its Dev Agent Record. Other bytes stay."""
    saved = decode(data, name)
    data = saved.replace_lines(*_insertion(saved.text, *_record_place(saved.text, record.strip("\n"))))
    saved = decode(data, name)
    place = _summary_place(saved.text)
    if place is None:
        return data
    return saved.replace_lines(*_insertion(saved.text, place, f"{SUMMARY_PREFIX} {' '.join(summary.split())}"))


def _record_place(text: str, record: str) -> tuple[int, str]:
    outline, records = outline_without_records(text)
    sections = read_sections(outline)
    for section in reversed(sections):
        if section.role == "gate-records":
            ends = [place.stop for place in records if section.start < place.start < section.end]
            return ends[-1] if ends else _end_of(text, outline, section), record
    for position, section in enumerate(sections):
        if section.role == "guidance" and section.name.startswith("gate") and section.level < LABEL_LEVEL - 1:
            following = (later for later in sections[position + 1 :] if later.level <= section.level)
            end = next((later.start for later in following), len(outline.lines))
            last = next(earlier for earlier in reversed(sections) if earlier.start < end)
            return _end_of(text, outline, last), f"{'#' * (section.level + 1)} {RECORDS_TITLE}\n\n{record}"
    return _end_of(text, outline, sections[-1]), f"## {RECORDS_TITLE}\n\n{record}"


def _summary_place(text: str) -> int | None:
    outline, _ = outline_without_records(text)
    sections = (section for section in read_sections(outline) if re.fullmatch(AGENT_RECORD_TITLE, section.name))
    return next((_end_of(text, outline, section) for section in sections), None)


def _end_of(text: str, outline: Outline, section: Section) -> int:
    """After the last line of a section, earlier records and summaries included."""
    written = Outline(split_lines(text), outline.prose)
    return written.after_content(section.body_start, section.end)


def _insertion(text: str, place: int, block: str) -> tuple[int, int, str]:
    """`block`, set apart from its neighbours by blank lines unless it continues a list."""
    lines = split_lines(text)
    previous = lines[place - 1] if place else ""
    continues_list = list_item(previous) and list_item(block.partition("\n")[0])
    before = "\n" if previous.strip() and not continues_list else ""
    after = "\n" if place < len(lines) and lines[place].strip() else ""
    return place, place, f"{before}{block}\n{after}"
