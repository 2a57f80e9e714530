"""An entry while its lines are being collected."""

import re
import textwrap

from msgspec import Struct

from leadtech_bmad_mcp.curation.inbox.dates import DATE, iso_date
from leadtech_bmad_mcp.curation.inbox.lines import SEPARATOR, Line, unescape
from leadtech_bmad_mcp.curation.lesson import Lesson
from leadtech_bmad_mcp.knowledge.vocabulary import vocabulary

_UNLABELLED = "note"
_ONE_LINE_FIELDS = ("target", "project", "date", "title")
_LABELS = vocabulary().firm_labels
_INLINE_LABEL = re.compile(
    "|".join(
        rf"(?P<{name}>(?:\*\*)?\b(?:{'|'.join(labels)})(?:\*\*)? ?:(?:\*\*)?)" for name, labels in _LABELS.items()
    ),
    re.I,
)
_PROJECT = re.compile(rf"\[([^]]{{1,60}})\]{SEPARATOR}?|(\S{{1,60}}?(?: \S{{1,30}}?)??)(?:{SEPARATOR}|(?= \()|$)")


class Draft(Struct):
    first: Line
    group: Line | None = None
    """The dated header that it stands under, with other entries."""
    header: Line | None = None
    has_marker: bool = False
    labels: dict[str, str] = {}
    values: dict[str, list[str]] = {}
    current: str = _UNLABELLED
    lines: list[Line] = []
    """Those that are not blank."""
    proposal_heading: int = 0
    """The level of the heading that the proposal starts with, if it is a piece of a document."""

    @property
    def is_labelled(self) -> bool:
        return self.has_marker or bool(self.labels)

    @property
    def has_body(self) -> bool:
        return self.is_labelled or bool(self.values)

    @property
    def awaits_value(self) -> bool:
        return self.current != _UNLABELLED and self.current not in self.values

    @property
    def is_stray(self) -> bool:
        return not (self.is_labelled or self.header or self.group or self.first.level or self.first.is_bullet)

    def add(self, line: Line) -> None:
        is_first = not self.lines
        if line.kind == "marker":
            self.has_marker = True
        elif line.kind == "field" and self.takes(line):
            self.labels[line.field] = line.label
            self.current = line.field
            if line.value:
                self._add_text(line.value)
        elif line.kind == "dated" and not (self.header or self.group or self.has_body):
            self.header = line
        elif is_first and line.kind == "bullet":
            self._add_text(line.value)
        elif not (is_first and line.kind == "heading"):
            if self.awaits_value and self.current == "proposal":
                self.proposal_heading = line.level
            blanks = line.number - self.lines[-1].number - 1 if self.current in self.values else 0
            self._add_text("\n" * blanks + unescape(line.text))
        self.lines.append(line)

    def takes(self, line: Line) -> bool:
        """Whether a labelled line opens one of this entry's fields, rather than being part of its text."""
        if line.field in self.labels:
            return False
        return line.is_firm or not (self.current == "proposal" and (self.has_marker or self.proposal_heading))

    def _add_text(self, text: str) -> None:
        self.values.setdefault(self.current, []).append(text)
        if self.current in _ONE_LINE_FIELDS:
            self.current = _UNLABELLED

    def lesson(self) -> Lesson:
        values = {name: _joined(lines, self.first.is_bullet) for name, lines in self.values.items()}
        header = self.header or self.group
        project = title = ""
        if header:
            project, title = _project_and_title(header, self.has_marker)
        if self.first.is_bullet and " " in project and not (title or self.has_body):
            project, title = "", project  # `- 2027-01-04: Pin images` names no project.
        if values.get("project", project) != project:
            title = f"{project} {title}".strip()
        note = values.get(_UNLABELLED, "")
        if self.first.kind == "heading":
            title = " — ".join(filter(None, (self.first.value.strip("#* "), title)))
        elif header and not header.level and not self.is_labelled:
            title, note = "", f"{title}\n{note}".strip()
        if not self.is_labelled:
            note, values = _inline_fields(note)
        why, proposal = values.get("why", ""), values.get("proposal", "")
        written_date = header.date if header else values.get("date", "")[:60]
        date = re.search(DATE, written_date, re.I)
        numbers = list(range(self.first.number, self.lines[-1].number + 1))
        if self.group:
            numbers.insert(0, self.group.number)
        return Lesson(
            date=iso_date(date[0]) if date else None,
            project=values.get("project", project).strip("*` "),
            title=" — ".join(filter(None, (title, values.get("title")))),
            target=values.get("target", "").strip("-*`\"' "),
            why="\n\n".join(filter(None, (note if proposal else "", why))),
            proposal=proposal or note,
            placed=not self.is_stray,
            lines=tuple(numbers),
        )


def _joined(lines: list[str], under_bullet: bool) -> str:
    first, *others = (line.rstrip() for line in "\n".join(lines).split("\n"))
    if under_bullet and not first[:1].isspace():
        return (f"{first}\n" + textwrap.dedent("\n".join(others))).strip()
    return textwrap.dedent("\n".join([first, *others])).strip()


def _project_and_title(header: Line, has_marker: bool) -> tuple[str, str]:
    rest = re.sub(rf"^(?:{SEPARATOR}|[-,/:]+)", "", header.value).strip()
    rest = rest.replace("**", "")
    if has_marker and not re.search(rf"{SEPARATOR}| \(", rest):
        return rest.strip("[]"), ""
    found = _PROJECT.match(rest)
    if not found or _INLINE_LABEL.match(rest):
        return "", rest
    return found[1] or found[2], rest[found.end() :].strip()


def _inline_fields(note: str) -> tuple[str, dict[str, str]]:
    """`Why: this. Proposal: that.` on one line."""
    found = list(_INLINE_LABEL.finditer(note))
    names = [str(label.lastgroup) for label in found]
    if not found or len(set(names)) < len(names) or names == ["target"] or "```" in note:
        return note, {}
    ends = [*(label.start() for label in found[1:]), len(note)]
    values = {
        name: note[label.end() : end].strip(" \n—–|") for name, label, end in zip(names, found, ends, strict=True)
    }
    return note[: found[0].start()].strip(" \n—–|"), values
