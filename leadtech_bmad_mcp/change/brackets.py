"""Counts brackets in text that has no tree: SQL, a Prisma schema, or code that the parser gave up on."""

import re

from leadtech_bmad_mcp.change.syntax import Span

REACH = 50_000
"""Nothing longer is followed, which keeps a file with many unclosed brackets linear."""
CLOSER_OF = {"(": ")", "[": "]", "{": "}"}
_BRACKET = re.compile(r"[(){}]")
_BRACKET_OR_COMMA = re.compile(r"[(){},]")


def closing(text: str, opening: int) -> int | None:
    """Return the position after the bracket that closes the one at `opening`, or None if none does."""
    depth = 0
    for bracket in _BRACKET.finditer(text, opening, opening + REACH):
        if bracket[0] in "({":
            depth += 1
        else:
            depth -= 1
        if depth == 0:
            return bracket.end()
    return None


def missing_closers(text: str) -> str:
    """Return the brackets that would close those which the text leaves open."""
    closers = []
    for bracket in re.findall(r"[(){}\[\]]", text):
        if bracket in CLOSER_OF:
            closers.append(CLOSER_OF[bracket])
        elif closers:
            closers.pop()
    return "".join(reversed(closers))


def split_list(text: str, start: int, end: int) -> list[Span]:
    """Return the items of the list in `text[start:end]`, without the space around them. Brackets keep their commas."""
    commas = []
    depth = 0
    for sign in _BRACKET_OR_COMMA.finditer(text, start, end):
        if sign[0] in "({":
            depth += 1
        elif sign[0] in ")}":
            depth -= 1
        elif depth <= 0:
            commas.append(sign.start())
    items = []
    for item_end in [*commas, end]:
        item = text[start:item_end]
        if item.strip():
            items.append((item_end - len(item.lstrip()), start + len(item.rstrip())))
        start = item_end + 1
    return items
