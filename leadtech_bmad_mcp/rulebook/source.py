"""One side of a changed file, as matchers read it. Each view of it is made once, when first asked for."""

import bisect
from functools import cached_property
from itertools import accumulate
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from msgspec import Struct

from leadtech_bmad_mcp.change.masks import Masks, Within, masks_of
from leadtech_bmad_mcp.change.model import Change, FileChange
from leadtech_bmad_mcp.change.snapshots import Snapshot, source_text
from leadtech_bmad_mcp.change.syntax import span_of, tree_of
from leadtech_bmad_mcp.project.regexes import compiled
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.outline import CodeOutline

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_EXCERPT_REACH = 1000


class Source(Struct, dict=True):
    text: str
    file: FileChange
    project: Snapshot
    """Every other file, on the same side of the change."""
    is_before: bool = False
    change: Change | None = None
    """The whole change, where this text is the file as that change leaves it."""
    _masks: Masks | None = None

    @property
    def path(self) -> str:
        return self.file.path

    @property
    def language(self) -> str | None:
        return self.file.language

    @property
    def limit(self) -> str:
        """The limit for parsing that a view of this text ran into, if one did."""
        return self._masks.limit if self._masks else ""

    def view(self, keep: Within) -> str:
        """Return the text with comments, strings or code blanked. Positions stay as they are."""
        if keep == "anywhere":
            return self.text
        if self._masks is None:
            self._masks = masks_of(self.text, self.language, self.file.partial)
        return self._masks.view(keep)

    @cached_property
    def _answers(self) -> dict[tuple[str, Within], bool]:
        return {}

    def holds(self, regex: str, keep: Within) -> bool:
        """Return whether the regex is found in this view. The text is searched once, however many hits ask."""
        if (regex, keep) not in self._answers:
            self._answers[regex, keep] = compiled(regex).search(self.view(keep)) is not None
        return self._answers[regex, keep]

    @cached_property
    def package_json(self) -> str:
        """The text of the nearest package.json above the file. It is empty if there is none."""
        for folder in PurePosixPath(self.path).parents:
            data = self.project.read(str(folder / "package.json"))
            if data is not None:
                return source_text(data)
        return ""

    @cached_property
    def tree(self) -> "SgNode":
        """Only for a language that has a grammar. Raises UnparsableError."""
        return tree_of(self.text, self.language)

    @cached_property
    def outline(self) -> CodeOutline:
        """Only for a language that has a grammar. Raises UnparsableError."""
        return CodeOutline(self.text, self.language)

    @cached_property
    def broken_lines(self) -> set[int]:
        """The lines that the parser could not place in the tree."""
        spans = [node.range() for node in self.tree.find_all(kind="ERROR")]
        return {line + 1 for span in spans for line in range(span.start.line, span.end.line + 1)}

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
        return self.hit(*span_of(node), detail, certain)


class Sides:
    """A file before and after the change."""

    def __init__(self, change: Change, file: FileChange) -> None:
        self.change = change
        self.file = file

    @cached_property
    def after(self) -> Source:
        return Source(self.file.after, self.file, self.change.after, change=self.change)

    @cached_property
    def before(self) -> Source:
        return Source(self.file.before, self.file, self.change.before, is_before=True)
