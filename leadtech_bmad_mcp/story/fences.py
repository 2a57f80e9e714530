"""Finds where fenced code ends, for every reader of Markdown.

By CommonMark a fence that is left open hides the rest of the file, and a quoted document ends at its own first fence.
People and agents write both, so here the first ends at the next heading and the second holds its inner fences.
"""

import re

from msgspec import Struct

_MARK = re.compile(r"([ \t]*+)(?:[-*+] ++)?(`{3,}+(?=[^`]*+$)|~{3,}+)(.*)")
_SECTION_HEADING = re.compile(r"#{2,6} \S")
# Bounds the number of different marks, and so the searches that can run to the end of a file.
_LONGEST_MARK = 8


class FenceMark(Struct, frozen=True):
    """A line that opens or closes fenced code."""

    indent: int
    mark: str
    language: str


def fence_mark(line: str) -> FenceMark | None:
    if "```" not in line and "~~~" not in line:
        return None
    found = _MARK.match(line)
    if found is None:
        return None
    return FenceMark(len(found[1]), found[2][:_LONGEST_MARK], found[3].strip().lower())


class FenceScanner:
    """Answers for the fences of one text, which must be asked about from the top down."""

    def __init__(self, lines: list[str], nests: bool = True) -> None:
        """With `nests`, quoted Markdown and a fence that is indented further may hold fences of their own."""
        self._lines = lines
        self._nests = nests
        self._never_closed: set[tuple[str, bool]] = set()

    def end(self, start: int) -> int:
        """Return the index after the fence that opens at `start`. One that is left open ends at the next heading."""
        stop, is_closed = self.search(start)
        if not is_closed:
            for index in range(start + 1, stop):
                if _SECTION_HEADING.match(self._lines[index]):
                    return index
        return stop

    def search(self, start: int) -> tuple[int, bool]:
        """Return the index after the closing mark and True, or else where the search had to stop and False."""
        opening = fence_mark(self._lines[start])
        assert opening
        quotes_markdown = opening.language in ("md", "markdown")
        if (opening.mark, quotes_markdown) in self._never_closed:
            return len(self._lines), False
        depth = 0
        for index in range(start + 1, len(self._lines)):
            other = fence_mark(self._lines[index])
            if other is None or not other.mark.startswith(opening.mark):
                continue
            if not other.language:
                if depth == 0:
                    return index + 1, True
                depth -= 1
            elif self._nests and (quotes_markdown or other.indent > opening.indent):
                depth += 1
            else:
                return index, False  # Another block opens here.
        self._never_closed.add((opening.mark, quotes_markdown))
        return len(self._lines), False
