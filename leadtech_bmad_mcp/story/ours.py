"""Finds what the sidecar wrote into a story, so that its own advice never opens its own gate."""

import re
import unicodedata
from collections.abc import Iterator

from leadtech_bmad_mcp.story.markdown import Outline, indent_of, is_rule, list_item, read_outline, split_lines
from leadtech_bmad_mcp.story.model import GateRecord
from leadtech_bmad_mcp.story.sections import Section

SUMMARY_PREFIX = "- Leadtech gate:"

_FIELD = re.compile(
    r"[\s>]*+(?:[-*+]\s++)?[*`]*+(tool|timestamp|digest|must\\?_do|red\\?_flags|blocking\\?_issues|d[eé]cision)"
    r"[*`]*+\s*+:[*`\s]*+(.*)",
    re.IGNORECASE,
)
_TOOL = re.compile(r"validate\\?_(?:plan|patch)|get_guidance|emit_checklist")
_VERDICT = re.compile(r"\b(pass|block|incomplete)\W*+$")
_RULE_COUNT = re.compile(r"(?<![\w.-])([a-z]\w*+\.[\w-]++)(?:`? x(\d{1,3})\b|`|(?=,|$))")
_SUMMARY = re.compile(r"\s*+[-*+]\s++\**+leadtech gate\**+\s?:", re.IGNORECASE)
_SIGNATURE = re.compile(r"\(`[^`]++`\)\.?$|^None\.$")


def outline_without_records(text: str) -> tuple[Outline, dict[range, GateRecord]]:
    """The outline of a story with its gate records blanked, and those records by their lines."""
    lines = split_lines(unicodedata.normalize("NFC", text).replace("\xa0", " "))
    records = dict(_records(lines))
    for place in records:
        lines[place.start : place.stop] = [""] * len(place)
    return read_outline(
        "\n".join("" if "eadtech" in line and _SUMMARY.match(line) else line for line in lines)
    ), records


def our_lines(outline: Outline, sections: list[Section], records: dict[range, GateRecord]) -> Iterator[int]:
    """The lines of our sections, without what a user added after our text."""
    record_starts = {place.start for place in records}
    unsigned_level = None
    for section in sections:
        if unsigned_level is not None and section.level <= unsigned_level:
            unsigned_level = None
        body = range(section.body_start, section.end)
        if section.role == "guidance":
            signed = [item for item in _first_list(outline, body) if _is_signed(outline, item)]
            unsigned_level = None if signed else section.level
        elif section.role == "checklist":
            signed = _checklist_items(outline, body)
        elif section.role == "gate-records":
            signed = [range(index, index) for index in body if index in record_starts]
        elif section.role == "notes" and unsigned_level is not None:
            signed = []
        else:
            continue
        # Where nothing bears our mark, an agent put the advice in its own words: the whole section is ours.
        opening = range(section.start, signed[0].start if signed else section.end)
        yield from (index for part in (opening, *signed) for index in part if not is_rule(outline.lines[index]))
    for fence in outline.fences:
        inside = [outline.lines[index].strip() for index in fence[1:]]
        if not "".join(inside).strip("`~") and not record_starts.isdisjoint(fence):
            yield from fence  # It held a record and nothing else.


def _records(lines: list[str]) -> Iterator[tuple[range, GateRecord]]:
    end = 0
    for start, line in enumerate(lines):
        if start < end or "_" not in line or not (first := _FIELD.match(line)):
            continue
        if first[1].lower() != "tool" or not (tool := _TOOL.search(first[2])):
            continue
        fields, end = _fields(lines, start + 1)
        verdict = _VERDICT.search(first[2])
        details = (fields.get("timestamp"), fields.get("digest"), fields.get("decision"))
        counts = _RULE_COUNT.findall(f"{fields.get('red_flags', '')}, {fields.get('blocking_issues', '')}"[:5000])
        rules = tuple(rule for rule, count in counts for _ in range(int(count or 1)))
        record = GateRecord(tool[0].replace("\\", ""), start + 1, verdict and verdict[1], *details, rules)
        yield range(start, end), record


def _fields(lines: list[str], end: int) -> tuple[dict[str, str], int]:
    """The fields that follow a record's first line, nested or flat, and where they end."""
    fields: dict[str, str] = {}
    indent = None
    while end < len(lines):
        line = lines[end]
        field = _FIELD.match(line)
        key = field[1].lower().replace("é", "e") if field else ""
        if field and key != "tool" and key not in fields:
            fields[key], indent = field[2].strip("`* "), indent_of(line)
        elif field or indent is None or not line.strip() or indent_of(line) <= indent:
            break
        end += 1
    return fields, end


def _first_list(outline: Outline, body: range) -> list[range]:
    """The lines of each item of the first list, the lines that it wraps onto included."""
    items: list[range] = []
    for index in body:
        line = outline.prose[index]
        if not line.strip():
            continue
        if list_item(line):
            items.append(range(index, index + 1))
        elif items and line[0] in " \t" and items[-1].stop == index:
            items[-1] = range(items[-1].start, index + 1)
        elif items:
            break
    return items


def _is_signed(outline: Outline, item: range) -> bool:
    last = outline.prose[item[-1]].strip().lstrip("-*+ ")
    return _SIGNATURE.search(last) is not None


def _checklist_items(outline: Outline, body: range) -> list[range]:
    """Its first run of items: a blank line sets a user's own tasks apart."""
    items = _first_list(outline, body)
    gap = next((n for n in range(1, len(items)) if items[n].start > items[n - 1].stop), len(items))
    return items[:gap]
