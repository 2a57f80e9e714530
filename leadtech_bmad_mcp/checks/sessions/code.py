"""One file as the session check reads it, with the rule's words."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from leadtech_bmad_mcp.change.brackets import closing, split_list
from leadtech_bmad_mcp.change.syntax import grammar_of
from leadtech_bmad_mcp.rulebook.outline import function_name
from leadtech_bmad_mcp.rulebook.regexes import compiled
from leadtech_bmad_mcp.rulebook.source import Source
from leadtech_bmad_mcp.rulebook.words import Words

REACH = 5000
"""Nothing is followed further from a site, which keeps the work linear in a file with thousands of them."""
# A variable that is given a value, a function, or a method.
_DEFINITION = (
    r"(?:^|[^\w.]|this\.|self\.)"
    r"(?:(\w+)(?:: [^=\n,)]+(?:,[^=\n]*[\]>])?)? :?= "
    r"|(?:function|def) (\w+)|(\w+)\([^()\n]*\)(?: =>|(?::.*)? \{$))"
)


class Code(Struct, frozen=True, dict=True):
    source: Source
    words: Words

    @property
    def text(self) -> str:
        """The file with its comments blanked."""
        return self.source.view("code-and-strings")

    @property
    def bare(self) -> str:
        """The file with its comments and strings blanked."""
        return self.source.view("code")

    @property
    def has_tree(self) -> bool:
        return bool(self.text and grammar_of(self.source.language)) and not self.source.limit

    def lists(self, name: str, words: Iterable[str]) -> bool:
        """Return whether the rule's list of this name has one of the words."""
        return any(map(self.words.regex(name).fullmatch, words))

    def line_start(self, position: int) -> int:
        return self.source.line_starts[self.source.line_at(position) - 1]

    def block_end(self, position: int) -> int:
        """Return the end of the line at this position, with the lines that are indented under it or that close it."""
        line_start = self.line_start(position)
        line = self.text[line_start : line_start + REACH]
        indent = line[: len(line) - len(line.lstrip(" \t"))]
        block = re.compile(rf".*(?:\n+{indent}[ \t)\]{{}}].*|\n[ \t]+(?=\n))*")
        found = block.match(self.bare, position, position + REACH)
        return position + len(found[0].rstrip()) if found else position

    def block_at(self, position: int) -> str:
        return self.text[position : self.block_end(position)]

    def statement_at(self, position: int) -> str:
        """Return the code from this position to the end of its statement. With no whole tree, indentation tells."""
        if self.has_tree and not self.source.file.partial:
            return self.text[position : self.source.outline.expression_end(position)]
        return self.block_at(position).removesuffix(";")

    def arguments_at(self, opening: int) -> list[str]:
        """Return the arguments in the bracket at this position. An object's fields count as one."""
        if self.bare[opening] != "(":
            return [self.block_at(opening)]
        end = closing(self.bare, opening) or opening
        # Strings are filled in, so that they count as arguments and their commas do not.
        pairs = zip(self.bare[opening:end], self.text[opening:end], strict=True)
        filled = "".join(bare if bare == shown else "_" for bare, shown in pairs)
        return [self.text[opening + start : opening + stop] for start, stop in split_list(filled, 1, len(filled) - 1)]

    def function_name_at(self, position: int) -> str:
        function = self.source.outline.function_at(position) if self.has_tree else None
        return function_name(function) if function else ""

    @cached_property
    def definitions(self) -> dict[str, list[int]]:
        """The positions at which each variable and function is defined, in order."""
        positions = defaultdict(list)
        for found in compiled(_DEFINITION).finditer(self.bare):
            group = found.lastindex or 0
            positions[found[group]].append(found.start(group))
        return dict(positions)
