"""Reads acceptance criteria, and the ids by which tasks cite them."""

import re

from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.story import vocabulary
from leadtech_bmad_mcp.story.markdown import indent_of, is_rule, list_item, table_cells
from leadtech_bmad_mcp.story.model import Criterion

_ID = r"\d{1,3}(?:\.\d{1,3}){0,3}[a-z]?\b"
_LABEL = re.compile(rf"[\W_]*+(?:AC|CA|Crit[eè]re|Criterion)[\s#_.:-]{{0,3}}((?:[A-Z]{{1,4}}-?)?{_ID})[\s*_:.)\]—–-]*+")
_NUMBERED_TITLE = re.compile(r"(?:#++\s++\**+|\*\*)(\d{1,3})[.)]\s++")
_SCENARIO = re.compile(rf"[\W_]*+{vocabulary.any_of(vocabulary.SCENARIO_STARTS)}\b")
_SCENARIO_TITLE = re.compile(r"[\W_]*+scenario\b")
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

Start = tuple[str | None, str]
"""A criterion's id, if it has one, and the rest of its first line."""


def read_criteria(lines: list[tuple[int, str]]) -> list[Criterion]:
    """`lines` are the section's own, with their numbers. The most explicit style in use marks where each starts."""
    lines = [(number, line) for number, line in lines if not is_rule(line) and not line.lstrip().startswith("```")]
    # In a numbered list, later additions often carry a label of their own.
    opens_numbered = next((_numbered(line) for _, line in lines if _labelled(line) or _numbered(line)), None)
    explicit = _labelled_or_numbered if opens_numbered and any(_labelled(line) for _, line in lines) else _labelled
    has_step_bullets = any(_OUTCOME.match(_text(line)) for _, line in lines if list_item(line))
    bullet = _given_bullet if has_step_bullets and _given_bullet(lines[0][1]) else _bullet
    for style in (explicit, _numbered_title, _numbered, _scenario_title, _scenario, bullet, _row, _subheading, _prose):
        starts = {index: start for index, (_, line) in enumerate(lines) if (start := style(line))}
        if style is _row:
            starts = dict(list(starts.items())[1:])
        if starts and (outer := _outermost(lines, starts, style)):
            return _cut(lines, outer)
    return []


def _outermost(lines: list[tuple[int, str]], starts: dict[int, Start], style: object) -> dict[int, Start]:
    """None if they only stand inside the items of another list."""
    indent = min(indent_of(lines[index][1]) for index in starts)
    first = next(iter(starts))
    if any((item := list_item(line)) and item.indent + 1 < indent for _, line in lines[:first]):
        return {}
    if style is _numbered and any(_scenario(line) and not list_item(line) for _, line in lines[:first]):
        return {}
    return {index: start for index, start in starts.items() if indent_of(lines[index][1]) <= indent + 1}


def _cut(lines: list[tuple[int, str]], starts: dict[int, Start]) -> list[Criterion]:
    criteria = []
    places = [*starts, len(lines)]
    for position, (index, (label, head)) in enumerate(starts.items(), 1):
        rest = [line for _, line in lines[index + 1 : places[position]]]
        # A title at the end belongs to the next group of criteria.
        while rest and re.fullmatch(r"#.*|\*\*[^*]++\*\*:?\s*+", rest[-1]):
            rest.pop()
        text = " ".join(" ".join([head, *rest]).replace("**", "").split())
        criteria.append(Criterion(label or str(position), text, lines[index][0]))
    return criteria


def _text(line: str) -> str:
    return item.text if (item := list_item(line)) else line.strip()


def _labelled(line: str) -> Start | None:
    text = _text(line)
    if label := _LABEL.match(text):
        return label[1].lower(), text[label.end() :].strip("| ")
    return None


def _labelled_or_numbered(line: str) -> Start | None:
    return _labelled(line) or _numbered(line)


def _numbered_title(line: str) -> Start | None:
    title = _NUMBERED_TITLE.match(line)
    return (title[1], line[title.end() :]) if title else None


def _numbered(line: str) -> Start | None:
    item = list_item(line)
    return (item.number, item.text) if item and item.number else None


def _scenario_title(line: str) -> Start | None:
    return (None, _text(line).lstrip("# ")) if _SCENARIO_TITLE.match(fold(line[:40])) else None


def _scenario(line: str) -> Start | None:
    return (None, _text(line)) if not list_item(line) and _SCENARIO.match(fold(line[:40])) else None


def _given_bullet(line: str) -> Start | None:
    """A scenario with a bullet for each step."""
    item = list_item(line)
    is_one_step = item and _SCENARIO.match(fold(item.text[:40])) and not _OUTCOME.search(item.text)
    return (None, item.text) if item and is_one_step else None


def _bullet(line: str) -> Start | None:
    item = list_item(line)
    return (None, item.text) if item and not _SCENARIO_STEP.match(item.text) else None


def _row(line: str) -> Start | None:
    cells = table_cells(line)
    if cells and cells[0].isdecimal():
        return cells[0], " ".join(cells[1:])
    return (None, " ".join(cells)) if cells else None


def _subheading(line: str) -> Start | None:
    return (None, line.lstrip("# ")) if line.startswith("#") else None


def _prose(line: str) -> Start | None:
    return (None, line) if line[0].isalpha() else None


def cited_ids(text: str, ids: list[str]) -> list[str]:
    """The criteria that `text` cites: `(AC: 1, 3)`, `AC #2-#4`, `AC5`, `AC: all`."""
    cited: list[str] = []
    for citation in _CITATION.finditer(fold(text)):
        if not citation[3]:
            return ids
        for is_range, name in _STEP.findall(re.sub(r"\([^()]*+\)", "", citation[3])):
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
