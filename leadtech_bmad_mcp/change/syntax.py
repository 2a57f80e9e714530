"""Parses a file's text. Whoever asks for the tree of the same text shares one parse."""

import functools
import re
from typing import TYPE_CHECKING

from leadtech_bmad_mcp.change.languages import COMPONENT_LANGUAGES, PARSED_LANGUAGES
from leadtech_bmad_mcp.change.model import PARSE_LIMIT
from leadtech_bmad_mcp.project.text import MB

if TYPE_CHECKING:
    from ast_grep_py import SgNode

NESTING_LIMIT = 200
TEXTS_REMEMBERED = 128
_BRACKETS = bytes.maketrans(b"[{]}", b"(())")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"()[]{}"))
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_SCRIPT_BLOCK = r"(?s)<script\b[^>]{0,500}>(.*?)(?=</script>|\Z)"

Span = tuple[int, int]
"""The position of a first character, and the position after the last."""


class UnparsableError(Exception):
    """The file is past a limit for parsing. The message says which."""


def grammar_of(language: str | None) -> str | None:
    """Return the ast-grep language that reads this language, or None if there is none."""
    if language in COMPONENT_LANGUAGES:
        return "typescript"
    if language in PARSED_LANGUAGES:
        return language
    return None


@functools.lru_cache(maxsize=TEXTS_REMEMBERED)
def tree_of(text: str, language: str | None) -> "SgNode":
    """Return the root of a file's tree, or raise UnparsableError. The language must have a grammar.

    The tree of a Vue or Svelte file holds its scripts, at their own positions.
    """
    data = text.encode()
    if len(data) > PARSE_LIMIT:
        raise UnparsableError(f"is over {PARSE_LIMIT // MB} MB")
    if _is_nested_too_deep(data):
        raise UnparsableError(f"is nested more than {NESTING_LIMIT} levels deep")
    if language in COMPONENT_LANGUAGES:
        text = only(text, script_spans(text))
    return parse_snippet(text, language)


def parse_snippet(code: str, language: str | None) -> "SgNode":
    """Return the tree of a few lines, with no limit checked and nothing remembered."""
    from ast_grep_py import SgRoot

    grammar = grammar_of(language)
    if not grammar:
        raise UnparsableError("is in a language that has no parser")
    return SgRoot(code, grammar).root()


def nodes_of(root: "SgNode", *kinds: str) -> list["SgNode"]:
    """Return the nodes of these kinds, `root` included, in the order of the text."""
    return root.find_all(any=[{"kind": kind} for kind in kinds])


def span_of(node: "SgNode") -> Span:
    # `range()` also counts columns, which takes quadratic time over the nodes of one very long line.
    edit = node.replace("")
    return edit.start_pos, edit.end_pos


def script_spans(component: str) -> list[Span]:
    """Return where the code of each `<script>` block of a Vue or Svelte file is."""
    return [block.span(1) for block in re.finditer(_SCRIPT_BLOCK, component)]


def blank(text: str) -> str:
    """Return a space for each character but the line ends."""
    return text.encode("ascii", "replace").translate(_BLANKS).decode()


def without(text: str, spans: list[Span]) -> str:
    """Return the text with these spans blanked."""
    return _spliced(text, blank(text), spans)


def only(text: str, spans: list[Span]) -> str:
    """Return the text with all but these spans blanked."""
    return _spliced(blank(text), text, spans)


def _spliced(outside: str, inside: str, spans: list[Span]) -> str:
    pieces: list[str] = []
    position = 0
    for start, end in sorted(spans):
        if end > position:
            start = max(start, position)
            pieces += outside[position:start], inside[start:end]
            position = end
    return "".join(pieces) + outside[position:]


def _is_nested_too_deep(data: bytes) -> bool:
    """Relational rules take time quadratic in depth. Each pass takes off the innermost brackets."""
    brackets = data.translate(_BRACKETS, _NOT_BRACKETS)
    for _ in range(NESTING_LIMIT):
        if b"()" not in brackets:
            return brackets.count(b"(") > 10 * NESTING_LIMIT
        brackets = brackets.replace(b"()", b"")
    return True
