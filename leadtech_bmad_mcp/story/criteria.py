"""Reads acceptance criteria, and the ids by which tasks cite them."""

import re
from collections.abc import Callable
from itertools import pairwise

from msgspec import Struct

from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.story import vocabulary
from leadtech_bmad_mcp.story.markdown import indent_of, is_rule, item_text, list_item, table_cells
from leadtech_bmad_mcp.story.model import Criterion

_ID = r"\d{1,3}(?:\.\d{1,3}){0,3}[a-z]?\b"
_LABEL = re.compile(rf"[\W_]*+(?:AC|CA|Crit[eè]re|Criterion)[\s#_.:-]{{0,3}}((?:[A-Z]{{1,4}}-?)?{_ID})[\s*_:.)\]—–-]*+")
_NUMBERED_TITLE = re.compile(r"(?:#++\s++\**+|\*\*)(\d{1,3})[.)]\s++")
_SCENARIO = re.compile(rf"[\W_]*+{vocabulary.any_of(vocabulary.SCENARIO_STARTS)}\b")
_SCENARIO_TITLE = re.compile(r"[\W_]*+scenario\b")
_GROUP_TITLE = re.compile(r"#.*|\*\*[^*]++\*\*:?\s*+")
_OUTCOME = re.compile(r"(?i)\b(?:then|alors)\b")
_SCENARIO_STEP = re.compile(r"[*_]*+(?:When|Then|And|Quand|Alors|Et)[*_]")
_RANGE = r"(?:-|–|—|\.\.|to|through|a)"
_CITED = rf"(?:acs?[\s:-]{{0,2}})?#?{_ID}"
_JOINT = rf"(?: ?\([^()]{{0,60}}\))?\s{{0,2}}(?:, and|[,;&/+]|and|et|{_RANGE})\s{{0,2}}"
_CITATION = re.compile(
    rf"\b(?:acs?|ca)\b[\s:*#-]{{0,4}}({vocabulary.any_of(vocabulary.ALL_CRITERIA)})\b"
    rf"|\b({vocabulary.any_of(vocabulary.ALL_CRITERIA)}) (?:les )?(?:acs?|acceptance criteria|criteres)\b"
    rf"|\b(?:acs?|ca)[\s:*-]{{0,4}}({_CITED}(?:{_JOINT}{_CITED})*+)"
)
_STEP = re.compile(rf"(?:({_RANGE})\s{{0,2}}(?:acs?[\s:-]{{0,2}})?#?|acs?[\s:-]{{0,2}})?({_ID})")


class _Start(Struct, frozen=True):
    """The first line of a criterion."""

    id: str | None
    text: str


_Style = Callable[[str], _Start | None]
"""One way to write criteria. It gives the start of a criterion for a line that is one."""


def read_criteria(lines: list[tuple[int, str]]) -> list[Criterion]:
    """Return the criteria in the section's numbered lines. The most explicit style in use marks where each starts."""
    lines = [(number, line) for number, line in lines if not is_rule(line) and not line.lstrip().startswith("```")]
    texts = [line for _, line in lines]
    for style in _styles(texts):
        starts = _starts(texts, style)
        if starts:
            return _criteria(lines, starts)
    return []


def _styles(lines: list[str]) -> list[_Style]:
    """Return the styles to try, the most explicit first."""
    explicit: _Style = _labelled
    # In a numbered list, later additions often carry a label of their own.
    first_marked = next(filter(_labelled_or_numbered, lines), "")
    if _numbered(first_marked) and any(map(_labelled, lines)):
        explicit = _labelled_or_numbered
    bullet: _Style = _bullet
    has_step_bullets = any(_OUTCOME.match(item_text(line)) for line in lines if list_item(line))
    if has_step_bullets and _given_bullet(lines[0]):
        bullet = _given_bullet
    return [explicit, _numbered_title, _numbered, _scenario_title, _scenario, bullet, _row, _subheading, _prose]


def _starts(lines: list[str], style: _Style) -> dict[int, _Start]:
    """Return the outermost starts of one style by index. Those inside the items of another list do not count."""
    starts = {}
    for index, line in enumerate(lines):
        start = style(line)
        if start:
            starts[index] = start
    if starts and style is _row:
        del starts[min(starts)]  # The titles of the columns.
    if not starts:
        return {}
    indent = min(indent_of(lines[index]) for index in starts)
    for line in lines[: min(starts)]:
        item = list_item(line)
        if item and item.indent + 1 < indent:
            return {}
        if style is _numbered and _scenario(line):
            return {}
    return {index: start for index, start in starts.items() if indent_of(lines[index]) <= indent + 1}


def _criteria(lines: list[tuple[int, str]], starts: dict[int, _Start]) -> list[Criterion]:
    criteria = []
    for position, (index, end) in enumerate(pairwise([*starts, len(lines)]), 1):
        start = starts[index]
        rest = [line for _, line in lines[index + 1 : end]]
        # A title at the end belongs to the next group of criteria.
        while rest and _GROUP_TITLE.fullmatch(rest[-1]):
            rest.pop()
        words = " ".join([start.text, *rest]).replace("**", "").split()
        criteria.append(Criterion(start.id or str(position), " ".join(words), lines[index][0]))
    return criteria


def _labelled(line: str) -> _Start | None:
    text = item_text(line)
    label = _LABEL.match(text)
    if label is None:
        return None
    return _Start(label[1].lower(), text[label.end() :].strip("| "))


def _labelled_or_numbered(line: str) -> _Start | None:
    return _labelled(line) or _numbered(line)


def _numbered_title(line: str) -> _Start | None:
    title = _NUMBERED_TITLE.match(line)
    if title is None:
        return None
    return _Start(title[1], line[title.end() :])


def _numbered(line: str) -> _Start | None:
    item = list_item(line)
    if item is None or item.number is None:
        return None
    return _Start(item.number, item.text)


def _scenario_title(line: str) -> _Start | None:
    if not _SCENARIO_TITLE.match(fold(line[:40])):
        return None
    return _Start(None, item_text(line).lstrip("# "))


def _scenario(line: str) -> _Start | None:
    if list_item(line) or not _SCENARIO.match(fold(line[:40])):
        return None
    return _Start(None, line.strip())


def _given_bullet(line: str) -> _Start | None:
    """The style of a scenario with a bullet for each step."""
    item = list_item(line)
    if item is None or not _SCENARIO.match(fold(item.text[:40])) or _OUTCOME.search(item.text):
        return None
    return _Start(None, item.text)


def _bullet(line: str) -> _Start | None:
    item = list_item(line)
    if item is None or _SCENARIO_STEP.match(item.text):
        return None
    return _Start(None, item.text)


def _row(line: str) -> _Start | None:
    cells = table_cells(line)
    if not cells:
        return None
    if cells[0].isdecimal():
        return _Start(cells[0], " ".join(cells[1:]))
    return _Start(None, " ".join(cells))


def _subheading(line: str) -> _Start | None:
    return _Start(None, line.lstrip("# ")) if line.startswith("#") else None


def _prose(line: str) -> _Start | None:
    return _Start(None, line) if line[0].isalpha() else None


def cited_ids(text: str, ids: list[str]) -> list[str]:
    """Return the criteria that `text` cites: `(AC: 1, 3)`, `AC #2-#4`, `AC5`, `AC: all`."""
    cited: list[str] = []
    for citation in _CITATION.finditer(fold(text)):
        listed = citation[3]
        if not listed:
            return ids
        without_remarks = re.sub(r"\([^()]*+\)", "", listed)
        for is_range, name in _STEP.findall(without_remarks):
            if is_range and cited:
                cited += _between(cited[-1], name)
            cited.append(name)
    return list(dict.fromkeys(cited))


def _between(first: str, last: str) -> list[str]:
    stem, dot, low = first.rpartition(".")
    high = last.rpartition(".")[2]
    if not (low.isdecimal() and high.isdecimal()):
        return []
    return [f"{stem}{dot}{number}" for number in range(int(low) + 1, min(int(high), int(low) + 100))]
