"""Blanks comments or strings and keeps every position, for whatever reads a file as text."""

import functools
import re
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from leadtech_bmad_mcp.change import syntax
from leadtech_bmad_mcp.change.languages import COMPONENT_LANGUAGES
from leadtech_bmad_mcp.change.lexer import lex
from leadtech_bmad_mcp.change.syntax import Span, UnparsableError

if TYPE_CHECKING:
    from ast_grep_py import SgNode

Within = Literal["anywhere", "code", "code-and-strings", "comments"]


class _Kinds(Struct, frozen=True):
    """The kinds of node that are not code, in one grammar. What a string interpolates is code."""

    comments: str
    contents: str = ""
    """The text of a string, without its quotes."""
    quoted: str = ""
    """A string with its quotes, where the grammar has no node for the text alone."""
    unparsed: str = ""
    """Code that the grammar leaves whole, such as a script in a pipeline. The lexer reads it."""


_SCRIPT = _Kinds("comment html_comment", "string_fragment escape_sequence regex_pattern")
_KINDS = {
    "bash": _Kinds("comment", "string_content heredoc_body", "raw_string ansi_c_string"),
    "c": _Kinds("comment", quoted="string_literal char_literal", unparsed="preproc_arg"),
    "cpp": _Kinds("comment", "raw_string_content", "string_literal char_literal", "preproc_arg"),
    "csharp": _Kinds(
        "comment", "string_content raw_string_content", "string_literal verbatim_string_literal character_literal"
    ),
    "css": _Kinds("comment js_comment", quoted="string_value"),
    "dart": _Kinds(
        "comment",
        "template_chars_single template_chars_single_single template_chars_double template_chars_double_single",
    ),
    "elixir": _Kinds("comment", "quoted_content escape_sequence"),
    "go": _Kinds("comment", quoted="raw_string_literal interpreted_string_literal rune_literal"),
    "haskell": _Kinds("comment haddock", quoted="string char"),
    "hcl": _Kinds("comment", "template_literal"),
    "html": _Kinds("comment"),
    "java": _Kinds("line_comment block_comment", quoted="string_literal character_literal"),
    "javascript": _SCRIPT,
    "json": _Kinds("comment", quoted="string"),
    "kotlin": _Kinds("line_comment multiline_comment", "string_content", "character_literal"),
    "lua": _Kinds("comment", "string_content"),
    "nix": _Kinds("comment", "string_fragment"),
    "php": _Kinds("comment", "string_content escape_sequence nowdoc_string"),
    "python": _Kinds("comment", "string_content"),
    "ruby": _Kinds("comment", "string_content escape_sequence heredoc_content"),
    "rust": _Kinds("line_comment block_comment", "string_content escape_sequence", "char_literal"),
    "scala": _Kinds("comment block_comment", quoted="string interpolated_string character_literal"),
    "solidity": _Kinds("comment", quoted="string"),
    "swift": _Kinds("comment multiline_comment", "line_str_text multi_line_str_text", "raw_string_literal"),
    "tsx": _SCRIPT,
    "typescript": _SCRIPT,
    "yaml": _Kinds("comment", quoted="double_quote_scalar single_quote_scalar", unparsed="block_scalar"),
    "zig": _Kinds("comment", "multiline_string", "string character"),
}
# Of a file known only from a diff, the lines between the hunks are blank.
_SHOWN_LINES = r"[^\n]+(?:\n{1,3}[^\n]+)*+"


class Masks:
    """A text split into code, comments and strings.

    A `partial` text holds only the hunks of a diff. Each is read alone, so its quotes hide nothing in the next.
    """

    def __init__(self, text: str, language: str | None, partial: bool = False) -> None:
        # SQL that is pasted from a page may have no-break spaces between its words. Some databases run it.
        self._text = text.replace("\xa0", " ") if language == "sql" else text
        self._language = language
        self._comments: list[Span] = []
        self._strings: list[Span] = []
        self._views: dict[Within, str] = {"anywhere": text}
        self.limit = ""
        """The limit that kept the text from being parsed, if one did. The lexer then stands in, and can be misled."""
        self._split(partial)

    def view(self, keep: Within) -> str:
        """Return the text with only the part `keep` left. In `code`, a string keeps its quotes."""
        if keep not in self._views:
            self._views[keep] = self._masked(keep)
        return self._views[keep]

    def _masked(self, keep: Within) -> str:
        if keep == "comments":
            return syntax.only(self._text, self._comments)
        if keep == "code":
            return syntax.without(self._text, self._comments + self._strings)
        return syntax.without(self._text, self._comments)

    def _split(self, partial: bool) -> None:
        text = self._text
        pieces = []
        if partial:
            pieces = hunk_spans(text)
        # A single hunk is read with the blank lines around it, so that it shares the parse of the whole text.
        if len(pieces) < 2:
            pieces = [(0, len(text))]
        kinds = _KINDS.get(syntax.grammar_of(self._language) or "")
        for start, end in pieces:
            if kinds:
                self._parse(kinds, start, end)
            else:
                self._lex(text, start, end)

    def _parse(self, kinds: _Kinds, start: int, end: int) -> None:
        piece = self._text[start:end]
        try:
            tree = syntax.tree_of(piece, self._language)
        except UnparsableError as error:
            self.limit = str(error)
            self._lex(self._text, start, end)
            return
        # YAML's parser gives up at its first error, such as a template's braces.
        if self._language == "yaml" and tree.find(kind="ERROR"):
            self._lex(self._text, start, end)
            return
        self._read_tree(tree, kinds, start)
        if self._language in COMPONENT_LANGUAGES:
            markup = syntax.without(piece, syntax.script_spans(piece))
            self._lex(markup, 0, len(markup), offset=start)

    def _read_tree(self, tree: "SgNode", kinds: _Kinds, offset: int) -> None:
        comments = kinds.comments.split()
        contents = kinds.contents.split()
        quoted = kinds.quoted.split()
        broken_until = -1
        for node in syntax.nodes_of(tree, "ERROR", *comments, *contents, *quoted, *kinds.unparsed.split()):
            kind = node.kind()
            start, end = syntax.span_of(node)
            start += offset
            end += offset
            if kind == "ERROR":
                broken_until = max(broken_until, self._text.find("\n", end), end)
            elif kind in comments:
                self._comments.append((start, end))
            elif start <= broken_until and "\n" in self._text[start:end]:
                # After a syntax error, a stray quote could hide many lines, so they are read as code.
                continue
            elif kind in contents:
                self._strings.append((start, end))
            elif kind in quoted:
                self._strings.append((start + 1, max(start + 1, end - 1)))
            else:
                self._lex(self._text, start, end)

    def _lex(self, text: str, start: int, end: int, offset: int = 0) -> None:
        for is_comment, (first, last) in lex(text, self._language, start, end):
            spans = self._comments if is_comment else self._strings
            spans.append((offset + first, offset + last))


def hunk_spans(text: str) -> list[Span]:
    """Return the runs of lines that a diff shows, in the text of a file that is known only from that diff."""
    return [found.span() for found in re.finditer(_SHOWN_LINES, text)]


def masks_of(text: str, language: str | None, partial: bool = False) -> Masks:
    """Return the masks of a text. Whoever asks about the same text shares them."""
    return _remembered_masks(text, language, partial)


_remembered_masks = functools.lru_cache(maxsize=syntax.TEXTS_REMEMBERED)(Masks)
