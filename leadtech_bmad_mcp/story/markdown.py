"""The outline of a Markdown file: front matter, headings and fenced code. Lines count from 0."""

import re

from msgspec import Struct

from leadtech_bmad_mcp.project.text import unix_lines
from leadtech_bmad_mcp.story.front_matter import FrontMatter, read_front_matter

_ITEM = re.compile(
    r"([ \t]*+)(?:[-*+•](?:\s++|(?=\[))|(\d{1,4})[.)]\s++)(?:\[([^\]\w]{0,2}|[xX]| [xX]|[xX] )\](?!\()\s*+)?"
)
_RULE = re.compile(r" {0,3}(?:(?:-\s*+){3,}+|(?:\*\s*+){3,}+|(?:_\s*+){3,}+)")


class Heading(Struct, frozen=True):
    level: int
    title: str
    start: int
    """The heading's own line."""
    body_start: int
    body_end: int
    """Where the next heading of any level starts."""
    end: int
    """Where its last subsection ends."""


class Item(Struct, frozen=True):
    """The first line of a list item."""

    indent: int
    number: str | None
    box: str | None
    """What stands between the brackets of a checkbox."""
    text: str


class Outline(Struct, frozen=True):
    lines: list[str]
    prose: list[str]
    """`lines` with front matter, fenced code and comment blocks blanked."""
    front_matter: FrontMatter = {}
    """Its top-level keys, in lower case."""
    body_start: int = 0
    """The first line after the front matter."""
    headings: list[Heading] = []
    fences: list[range] = []

    def text(self, start: int, end: int) -> str:
        return "\n".join(self.lines[start:end]).strip("\n")

    def value(self, key: str) -> str | None:
        """Return a front matter value as one text."""
        value = self.front_matter.get(key)
        if isinstance(value, list):
            value = ", ".join(value)
        return value or None

    def after_content(self, start: int, end: int) -> int:
        """Return where to add to these lines: before the blank lines and the rule that close them."""
        while end > start and (not self.lines[end - 1].strip() or is_rule(self.prose[end - 1])):
            end -= 1
        return end


def split_lines(text: str) -> list[str]:
    return unix_lines(text.removeprefix("\ufeff")).split("\n")


def read_outline(text: str) -> Outline:
    # markdown-it is slow to import, and some callers only split lines or read list items.
    from leadtech_bmad_mcp.story.blocks import parse_blocks

    lines = split_lines(text)
    front_matter, body_start = read_front_matter(lines)
    prose = [""] * body_start + lines[body_start:]
    fences = []
    titles = []
    tokens = parse_blocks(prose)
    for position, token in enumerate(tokens):
        block = range(*token.map or [0])
        if token.type in ("fence", "html_block"):
            prose[block.start : block.stop] = [""] * len(block)
        if token.type == "fence":
            fences.append(block)
        if token.type == "heading_open":
            title = tokens[position + 1].content
            if title and (len(block) == 1 or _is_underlined_title(prose, block)):
                titles.append((int(token.tag[1]), title, block))
    return Outline(lines, prose, front_matter, body_start, _headings(titles, len(lines)), fences)


def list_item(line: str) -> Item | None:
    found = _ITEM.match(line)
    if not found or is_rule(line):
        return None
    return Item(len(found[1].expandtabs(4)), found[2], found[3], line[found.end() :].rstrip())


def item_text(line: str) -> str:
    """Return a line without its indent, and without its bullet or number if it starts a list item."""
    item = list_item(line)
    return item.text if item else line.strip()


def indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))


def is_rule(line: str) -> bool:
    return _RULE.fullmatch(line) is not None


def table_cells(line: str) -> list[str]:
    """Return the cells of a table row. Any other line has none, and nor has the row of dashes."""
    row = line.strip()
    if not row.startswith("|") or not row.strip("|-: "):
        return []
    return [cell.strip() for cell in row.strip("|").split("|")]


def _headings(titles: list[tuple[int, str, range]], line_count: int) -> list[Heading]:
    """Return a heading, with the ends of its section, for each level, title and place."""
    headings = []
    # For each level, where the next heading of that level or a higher one starts.
    next_start = [line_count] * 7
    for level, title, block in reversed(titles):
        headings.append(Heading(level, title, block.start, block.stop, next_start[6], next_start[level]))
        next_start[level:] = [block.start] * (7 - level)
    return headings[::-1]


def _is_underlined_title(prose: list[str], block: range) -> bool:
    """Tell a title from a sentence, a field or a list under which someone put `---` as a separator."""
    line = prose[block.start].rstrip()
    underline = prose[block.start + 1]
    if len(block) > 2 or not line[:1].isalpha() or not underline.startswith(("===", "---")):
        return False
    if block.start > 0 and prose[block.start - 1].strip():
        return False
    return underline.startswith("=") or (len(line) < 60 and ":" not in line and not line.endswith("."))
