"""Makes a finding of a block that is one, with its title, severity, state and files."""

import re

from msgspec import Struct

from leadtech_bmad_mcp.project.text import fold, shorten
from leadtech_bmad_mcp.story.paths import named_paths
from leadtech_bmad_mcp.story.reviews import marks, words
from leadtech_bmad_mcp.story.reviews.blocks import Block
from leadtech_bmad_mcp.story.reviews.model import FindingState, ReviewFinding, Severity
from leadtech_bmad_mcp.story.vocabulary import any_of

_FINDING_COLUMN = re.compile(any_of(words.FINDING_COLUMNS))
_WISH = re.compile(any_of(words.WISHES))
_PLACE = re.compile(r"\s\[(?:[^\[\]]|\[[^\[\]]*+\])*?\.[a-z]{1,6}\b(?:[^\[\]]|\[[^\[\]]*+\])*+\](?!\()")
_TITLE_END = re.compile(r" [—–→] | -- |(?<=[^\W\d]{2}|.[`)])\. (?=[A-ZА-Я`])|。")
_SHORTEST_TITLE = 25
_LONGEST_TITLE = 200
LONGEST_TEXT = 900


class Group(Struct, frozen=True):
    """What the titles above a finding say of it."""

    severity: Severity | None = None
    state: FindingState | None = None


def finding_of(block: Block, details: list[Block], group: Group) -> ReviewFinding:
    """Return the finding that a heading, a label, an item or a paragraph states, with the blocks that describe it."""
    said = marks.without_marks(block.text)
    lines = [said, *(detail.text for detail in details)]
    whole = " ".join(lines)
    return ReviewFinding(
        line=block.line,
        title=title_of(_statement(said, details)),
        text=_one_line(whole),
        severity=marks.marked_severity(block.text) or _stated_severity(details) or group.severity,
        state=_state(block, details, group),
        files=_files(f"{block.text} {whole}"),
        is_wish=is_wish(said),
    )


def finding_of_row(row: Block, group: Group) -> ReviewFinding:
    subject = subject_cell(row)
    others = [cell for cell in row.parts if cell != subject]
    said = marks.without_marks(subject)
    details = [cell for cell in others if len(cell) > _SHORTEST_TITLE]
    states = [marks.marked_state(cell) for cell in others]
    state = next(filter(None, states), group.state)
    if state is None and any(cell.startswith("✅") for cell in others):
        state = "fixed"
    text = _one_line(" — ".join([said, *details]))
    return ReviewFinding(row.line, title_of(said), text, row_severity(row) or group.severity, state, _files(row.text))


def row_severity(row: Block) -> Severity | None:
    for cell in row.parts:
        severity = marks.marked_severity(cell) or words.SEVERITY_LETTERS.get(cell.strip("*"))
        if severity:
            return severity
    return None


def has_finding_column(row: Block) -> bool:
    return any(_FINDING_COLUMN.search(fold(column)) for column in row.columns)


def subject_cell(row: Block) -> str:
    """Return the cell that says what was found: that of the findings' column, or else the first that is a phrase."""
    phrases = [cell for cell in row.parts if is_phrase(marks.without_marks(cell))]
    for column, cell in zip(row.columns, row.parts, strict=False):
        if cell in phrases and _FINDING_COLUMN.search(fold(column)):
            return cell
    return next(iter(phrases), "")


def is_wish(statement: str) -> bool:
    return _WISH.match(fold(statement[:_LONGEST_TITLE])) is not None


def has_place(text: str) -> bool:
    """Tell whether a line ends with BMAD's `[path:line]`, and is not ticked off as proof."""
    return text.endswith("]") and "✅" not in text and _PLACE.search(text[-_LONGEST_TITLE:]) is not None


def is_phrase(text: str) -> bool:
    """Tell whether a text says something, as a count, a path or a single word does not."""
    spoken = [word for word in text.split() if re.search(r"[^\W\d]{2}", word)]
    return len(spoken) > 1 or re.search(r"[\u3040-\u9fff]{4}", text) is not None


def _statement(said: str, details: list[Block]) -> str:
    """Return what a finding says. Where its own line only names a file, that is its first detail."""
    value = marks.split_field(said)[1]
    if details and named_paths(value) and not is_phrase(re.sub(r"\(.*\)", "", value)):
        return f"{marks.split_field(details[0].text)[1]} — {value}"
    return said


def title_of(statement: str) -> str:
    """Return the first clause of a finding."""
    text = _PLACE.sub(" — ", statement)
    bold, closing, _ = text.partition("**")
    if closing and text.count("**") % 2 and len(bold) >= _SHORTEST_TITLE:
        text = bold
    end = _TITLE_END.search(text, _SHORTEST_TITLE)
    if end:
        text = text[: end.start()]
    return shorten(text.replace("**", ""), _LONGEST_TITLE).strip(" :.—")


def _one_line(text: str) -> str:
    return shorten(text.replace("**", ""), LONGEST_TEXT)


def _stated_severity(details: list[Block]) -> Severity | None:
    for detail in details:
        name, value = marks.split_field(detail.text)
        if re.fullmatch(any_of(words.SEVERITY_NAMES), name):
            return marks.named_severity(value)
    return None


def _state(block: Block, details: list[Block], group: Group) -> FindingState | None:
    """Return the state. A mark that sets the finding aside outranks its box, since BMAD ticks what it defers."""
    marked = marks.marked_state(block.text)
    for detail in details:
        marked = marked or marks.marked_state(detail.text[:60])
    for state in (marked, group.state):
        if state in ("dismissed", "deferred"):
            return state
    if (block.box or "").strip() or block.text.startswith(("~~", "✅")):
        return "fixed"
    if block.box is not None:
        return marked or "open"
    return marked or group.state


def _files(text: str) -> tuple[str, ...]:
    """Return the paths in a finding, starting with those in BMAD's `[path:line]`."""
    places = " ".join(place.strip()[1:-1] for place in _PLACE.findall(text))
    return tuple(path.removeprefix("[") for path in named_paths(f"{places} {_PLACE.sub(' ', text)}"))
