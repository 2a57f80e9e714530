"""One side of a changed file, as matchers read it. Each view of it is made once, when first asked for."""

import bisect
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

from leadtech_bmad_mcp.change.languages import COMPONENT_LANGUAGES
from leadtech_bmad_mcp.change.model import PARSE_LIMIT, Change, FileChange
from leadtech_bmad_mcp.change.snapshots import Snapshot
from leadtech_bmad_mcp.project.text import MB
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.masks import Masks, scripts_only
from leadtech_bmad_mcp.rulebook.model import Within

if TYPE_CHECKING:
    from ast_grep_py import SgNode

NESTING_LIMIT = 200
_EXCERPT_REACH = 1000
_BRACKETS = bytes.maketrans(b"[{]}", b"(())")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"()[]{}"))


class UnparsableError(Exception):
    """The file is past a limit for parsing. The message says which."""


@dataclass
class Source:
    text: str
    file: FileChange
    project: Snapshot
    """Every other file, on the same side of the change."""
    is_before: bool = False

    @property
    def path(self) -> str:
        return self.file.path

    @property
    def language(self) -> str | None:
        return self.file.language

    @property
    def grammar(self) -> str | None:
        """The language of `tree`."""
        return "typescript" if self.language in COMPONENT_LANGUAGES else self.language

    def view(self, keep: Within) -> str:
        """The text with comments, strings or code blanked. Positions stay as they are."""
        return self._masks.view(keep)

    @cached_property
    def _masks(self) -> Masks:
        return Masks(self.text, self.language)

    @cached_property
    def tree(self) -> "SgNode":
        """Only for a language that ast-grep has. Raises UnparsableError."""
        data = self.text.encode()
        if len(data) > PARSE_LIMIT:
            raise UnparsableError(f"is over {PARSE_LIMIT // MB} MB")
        if _nested_too_deep(data):
            raise UnparsableError(f"is nested more than {NESTING_LIMIT} levels deep")
        return self.parse(scripts_only(self.text) if self.language in COMPONENT_LANGUAGES else self.text)

    @cached_property
    def broken_lines(self) -> set[int]:
        """The lines that the parser could not place in the tree."""
        spans = [node.range() for node in self.tree.find_all(kind="ERROR")]
        return {line + 1 for span in spans for line in range(span.start.line, span.end.line + 1)}

    def parse(self, code: str) -> "SgNode":
        from ast_grep_py import SgRoot

        assert self.grammar
        return SgRoot(code, self.grammar).root()

    @cached_property
    def line_starts(self) -> list[int]:
        """The position of each line, and one past the end."""
        return [0, *accumulate([len(line) + 1 for line in self.text.split("\n")])]

    def line_at(self, position: int) -> int:
        return bisect.bisect_right(self.line_starts, position)

    def lines(self, first: int, last: int, keep: Within = "anywhere") -> str:
        """These lines (from 1), as far as the file has them."""
        starts = self.line_starts
        return self.view(keep)[starts[max(first, 1) - 1] : starts[min(last, len(starts) - 1)] - 1]

    def hit(self, start: int, end: int, detail: str = "", certain: bool = True) -> Hit:
        """A hit on the characters `start:end`."""
        line, last_line = self.line_at(start), self.line_at(max(start, end - 1))
        line_start, line_end = self.line_starts[line - 1], self.line_starts[line] - 1
        shown_from = line_start if start - line_start < 160 else start
        excerpt = self.text[shown_from : min(line_end, shown_from + _EXCERPT_REACH)]
        return Hit(self.path, line, detail, excerpt, self.text[start:end], certain, last_line, removed=self.is_before)

    def node_hit(self, node: "SgNode", detail: str = "", certain: bool = True) -> Hit:
        span = node.range()
        return self.hit(span.start.index, span.end.index, detail, certain)


class Sides:
    """A file before and after the change."""

    def __init__(self, change: Change, file: FileChange) -> None:
        self.change = change
        self.file = file

    @cached_property
    def after(self) -> Source:
        return Source(self.file.after, self.file, self.change.after)

    @cached_property
    def before(self) -> Source:
        return Source(self.file.before, self.file, self.change.before, is_before=True)


def _nested_too_deep(data: bytes) -> bool:
    """Relational rules take time quadratic in depth. Each pass takes off the innermost brackets."""
    brackets = data.translate(_BRACKETS, _NOT_BRACKETS)
    for _ in range(NESTING_LIMIT):
        if b"()" not in brackets:
            return brackets.count(b"(") > 10 * NESTING_LIMIT
        brackets = brackets.replace(b"()", b"")
    return True
