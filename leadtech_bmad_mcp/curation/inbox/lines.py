"""What each line of the inbox looks like, and how text is kept from looking like more than text.

The inbox is not read as Markdown: its headers and fields are plain lines, and one writer's open fence
must not hide the entries that others append.
"""

import itertools
import re
from typing import Literal

from msgspec import Struct

from leadtech_bmad_mcp.curation.inbox.dates import DATE
from leadtech_bmad_mcp.knowledge.vocabulary import vocabulary
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.story.fences import FenceScanner, fence_mark

Kind = Literal["blank", "text", "bullet", "code", "fence", "rule", "heading", "dated", "marker", "field"]

MARKER = "FILE_UPDATE_PROPOSAL"
SEPARATOR = r"(?:\s?[—–―|·]|\s-{1,3}(?=\s)|\s?:(?=\s|$))"
"""Between a date, a project and a title."""
END_MARK = r"<!-- end of \w{10} -->"
"""The last line of an entry that we wrote."""

_LONGEST_HEADER = 160
_PLAIN: tuple[Kind, ...] = ("blank", "text", "bullet")
_FIRM_LABELS = {label: name for name, labels in vocabulary().firm_labels.items() for label in labels}
_LABELS = {label: name for name, labels in vocabulary().loose_labels.items() for label in labels} | _FIRM_LABELS
_PREFIX = re.compile(r"(?P<indent>\s*)(?:(?P<hashes>#{1,6})\s+|(?P<bullet>[-*+•–—]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?)?")
_RULE = re.compile(r"-{3,}|\*{3,}|_{3,}|={3,}|" + END_MARK)
_MARKER = re.compile(r"\W{0,6}file\\?[_ -]update\\?[_ -]proposal\W{0,6}", re.I)
_LABEL = re.compile(r"([\W_]{0,6}\w[\w ]{1,24}?[*_`\s]{0,6}?)(?:[:：?]|\s[—–-]\s|(?<=\w\*\*)\s(?![\s:])|$)")
_ANY_DATE = f"{DATE}|(?-i:{'|'.join(vocabulary().placeholder_dates).upper()})(?=[]>}}*\\s]*[—–-])"
_DATE_FIRST = re.compile(rf"[\W_]{{0,6}}(?P<date>{_ANY_DATE})[])>}}*_`]{{0,4}}\s*(?P<rest>.*)", re.I)
_DATE_LAST = re.compile(rf"(?P<rest>.{{1,120}}?)(?:{SEPARATOR}\s+|\s[(\[])(?P<date>{DATE})[])*_]{{0,4}}", re.I)


class Line(Struct, frozen=True):
    number: int
    text: str
    kind: Kind
    value: str = ""
    """What follows the bullet, the hashes, the label or the date."""
    level: int = 0
    """Of a heading, which a dated line or a field can be too."""
    is_bullet: bool = False
    is_indented: bool = False
    date: str = ""
    field: str = ""
    label: str = ""
    """As written, with its bullet and emphasis."""
    is_firm: bool = False
    """The label is not one that lessons use in their own text."""

    @property
    def announces(self) -> bool:
        return self.text.rstrip("*_ ").endswith(":")


def read_lines(text: str) -> list[Line]:
    lines = [_classify(number, line) for number, line in enumerate(text.split("\n"))]
    for number in (*_fenced(lines), *_commented_introduction(lines)):
        lines[number] = Line(number, lines[number].text, "code", is_indented=lines[number].is_indented)
    return lines


def escape(text: str) -> str:
    """Put a backslash before each line that could be taken for a header, a field or the start of a fence."""
    lines = [_classify(number, line) for number, line in enumerate(text.split("\n"))]
    fenced = set(_fenced(lines))

    def could_mislead(line: Line) -> bool:
        if line.text.startswith("\\"):
            return unescape(line.text) != line.text
        return line.kind in ("dated", "marker") if line.number in fenced else line.kind not in _PLAIN

    return "\n".join("\\" * could_mislead(line) + line.text for line in lines)


def unescape(line: str) -> str:
    return line[1:] if line.startswith("\\") and _classify(0, line.lstrip("\\")).kind not in _PLAIN else line


def _classify(number: int, text: str) -> Line:
    if not text.strip():
        return Line(number, text, "blank")
    prefix = _PREFIX.match(text)
    assert prefix
    value = text[prefix.end() :].rstrip()
    level, is_bullet = len(prefix["hashes"] or ""), bool(prefix["bullet"])
    kind: Kind = "text"
    if level:
        kind = "heading"
    elif is_bullet:
        kind = "bullet"
    line = Line(number, text, kind, value, level, is_bullet, len(prefix["indent"].expandtabs()) > 1)
    if text.startswith(("\\", ">")):
        return line
    if fence_mark(text) and not is_bullet:
        return replace(line, kind="fence")
    if _RULE.fullmatch(text.rstrip()):
        return replace(line, kind="rule")
    if _MARKER.fullmatch(value):
        return replace(line, kind="marker")
    field = _field(line)
    if field:
        return field
    dated = _DATE_FIRST.match(value)
    if not dated and len(value) < _LONGEST_HEADER:
        dated = _DATE_LAST.fullmatch(value)
    if dated:
        return replace(line, kind="dated", date=dated["date"], value=dated["rest"])
    return line


def _field(line: Line) -> Line | None:
    found = _LABEL.match(line.value)
    label = _label(found[1]) if found else ""
    if not found or label not in _LABELS:
        return None
    value = line.value[found.end() :].strip()
    if label == "date" and not re.fullmatch(rf"\W{{0,6}}{DATE}\W{{0,6}}", value, re.I):
        return None
    emphasis = found[1][: len(found[1]) - len(found[1].lstrip("*_"))]
    if not found[1].rstrip().endswith(emphasis):
        value = value.removeprefix(emphasis) if value.startswith(emphasis) else value.removesuffix(emphasis)
    written = line.text.rstrip().removesuffix(line.value) + found[1].rstrip()
    return replace(
        line, kind="field", value=value.strip(), field=_LABELS[label], label=written, is_firm=label in _FIRM_LABELS
    )


def _label(written: str) -> str:
    return " ".join(re.findall(r"[a-z]+(?:_[a-z]+)?", fold(written[:40])))


def _fenced(lines: list[Line]) -> list[int]:
    """The lines inside fences that close, their markers included."""
    entries_before = list(itertools.accumulate(line.kind in ("dated", "marker") for line in lines))
    marks = [line for line in lines if line.kind == "fence"]
    # For each entry, how many marks there are from the top of the file to its end.
    marks_through = {entries_before[mark.number]: count for count, mark in enumerate(marks, 1)}
    # Fences do not nest here, since one that was left open would then swallow the entries below it.
    scanner = FenceScanner([mark.text for mark in marks], nests=False)
    inside: list[int] = []
    position = 0
    while position < len(marks):
        start = marks[position].number
        stop, is_closed = scanner.search(position)
        position += 1
        if not is_closed:
            continue
        end = marks[stop - 1].number
        # A fence that was left open seems to close at the next entry's own fence, whose end is then left over.
        later_in_entry = marks_through[entries_before[end]] - stop
        later_in_file = len(marks) - stop
        is_left_over = later_in_entry % 2 == 1 and later_in_file % 2 == 1
        if entries_before[start] == entries_before[end] or not is_left_over:
            inside += range(start, end + 1)
            position = stop
    return inside


def _commented_introduction(lines: list[Line]) -> list[int]:
    """The lines of HTML comments above the first entry."""
    inside: list[int] = []
    start = None
    for line in lines:
        if start is None and line.text.lstrip().startswith("<!--"):
            start = line.number
        elif start is None and line.kind in ("dated", "marker", "field"):
            break
        if start is not None and "-->" in line.text:
            # With text after it, it is an entry's arrow or the end of a comment that hides nothing.
            if line.text.rstrip().endswith("-->"):
                inside += range(start, line.number + 1)
            start = None
    return inside
