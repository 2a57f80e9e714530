"""Turns Markdown into a tree of headings, labels, list items, table rows and paragraphs."""

import re
from typing import Literal

from msgspec import Struct

from leadtech_bmad_mcp.story.markdown import Outline, indent_of, is_rule, list_item, table_cells

Kind = Literal["heading", "label", "item", "row", "paragraph"]

# A block holds the blocks that follow it and have a greater rank. A heading's rank is its level.
_GROUP_RANK = 7
_LABEL_RANK = 8
_ITEM_RANK = 10
_DEEPEST_INDENT = 24
_LONGEST_LINE = 4000
_BOLD_START = re.compile(r"[^\w*]{0,6}(?:\d{1,3}[.)] )?(?:\*\*|__)")
_ID_START = re.compile(r"(?:[A-Z]{1,8}-?\d{1,3}|\[\w{1,10}\]):? ")
_BOLD_ALONE = re.compile(r"[^\w*]{0,6}\*\*[^*]++\*\*[\s:：]*+(?:\([^()]*+\))?\W*+")
_NUMBERED = re.compile(r"\W*+(?:[^\W\d]{1,12}[ -]?#?)?\d")


class Block(Struct, frozen=True):
    kind: Kind
    line: int
    rank: int
    parts: list[str]
    """Its first line, and those that it wraps onto. For a row, its cells."""
    box: str | None = None
    is_numbered: bool = False
    columns: tuple[str, ...] = ()
    """For a row, the titles of its table."""
    children: list["Block"] = []

    @property
    def text(self) -> str:
        return " ".join(self.parts)

    def descendants(self) -> list["Block"]:
        found = []
        for child in self.children:
            found.append(child)
            found += child.descendants()
        return found


def read_blocks(outline: Outline) -> list[Block]:
    """Return the outermost blocks. Code and comments are left out."""
    root = Block("heading", 0, 0, [])
    open_blocks = [root]
    for block in _flat_blocks(outline):
        while open_blocks[-1].rank >= block.rank:
            open_blocks.pop()
        open_blocks[-1].children.append(block)
        if block.kind not in ("row", "paragraph"):
            open_blocks.append(block)
    return root.children


def _flat_blocks(outline: Outline) -> list[Block]:
    headings = {heading.start: heading for heading in outline.headings}
    blocks: list[Block] = []
    columns: tuple[str, ...] = ()
    may_wrap = False
    for index, written in enumerate(outline.prose):
        line = re.sub(r"^ {0,3}(?:> ?)++", "", written[:_LONGEST_LINE])
        is_row = line.lstrip().startswith("|")
        if not is_row:
            columns = ()
        if index in headings:
            heading = headings[index]
            blocks.append(_heading(index + 1, heading.level, heading.title[:_LONGEST_LINE]))
        elif is_row and not columns:
            columns = tuple(table_cells(line))
        elif is_row and table_cells(line):
            blocks.append(Block("row", index + 1, _rank(line), table_cells(line), columns=columns))
        elif line.strip("= \t") and not is_row and not is_rule(line):
            block = _text_block(index + 1, line)
            if block.kind == "paragraph" and may_wrap:
                blocks[-1].parts.append(line.strip())
            else:
                blocks.append(block)
            may_wrap = True
            continue
        may_wrap = False
    return blocks


def _heading(number: int, level: int, title: str) -> Block:
    item = list_item(f"- {title}")
    if item and item.box is not None:
        return Block("heading", number, level, [item.text], item.box)
    return Block("heading", number, level, [title])


def _text_block(number: int, line: str) -> Block:
    text = line.strip()
    item = list_item(line)
    if item:
        return Block("item", number, _rank(line), [item.text], item.box, item.number is not None)
    if indent_of(line) > 1:
        return Block("paragraph", number, _rank(line), [text])
    if _BOLD_ALONE.fullmatch(text) and not _NUMBERED.match(text):
        return Block("label", number, _GROUP_RANK, [text])
    if _BOLD_START.match(text) or _ID_START.match(text) or text.endswith((":", "：")):
        return Block("label", number, _LABEL_RANK, [text])
    return Block("paragraph", number, _ITEM_RANK, [text])


def _rank(line: str) -> int:
    return _ITEM_RANK + min(indent_of(line), _DEEPEST_INDENT) // 2
