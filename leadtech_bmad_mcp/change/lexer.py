"""Finds comments and strings with regexes, in text that no grammar reads."""

import functools
import re
from collections.abc import Iterator

from leadtech_bmad_mcp.change.syntax import Span
from leadtech_bmad_mcp.project.text import HTML_COMMENT

_BLOCK = r"/\*(?s:.*?)(?:\*/|\Z)"
# After a colon, the slashes are those of a URL.
_SLASHES = rf"(?<!\w:)//[^\n]*|{_BLOCK}"
_HASH = r"(?<![^\s])#[^\n]*"
_MARKUP = HTML_COMMENT.pattern
_DOUBLE = r'"(?:[^"\\\n]|\\[\s\S])*+"?'
_SINGLE = r"'(?:[^'\\\n]|\\[\s\S])*+'?"
# After a letter, it is an apostrophe in a sentence.
_QUOTED = rf"{_DOUBLE}|(?<!\w){_SINGLE}"
_TRIPLE = r'"""(?s:.*?)(?:"""|\Z)'

# The regex of a comment, then that of a string.
_SYNTAX = {
    "vue svelte": (rf"{_MARKUP}|{_SLASHES}", _QUOTED),
    "html xml markdown": (_MARKUP, "(?!)"),
    "bash yaml toml dockerfile dotenv ini powershell graphql python ruby": (_HASH, _QUOTED),
    "sql": (rf"--[^\r\n]*|{_BLOCK}", _SINGLE),
}
_C_LIKE = (_SLASHES, rf"{_TRIPLE}|{_QUOTED}")


def lex(text: str, language: str | None, start: int, end: int) -> Iterator[tuple[bool, Span]]:
    """Yield each comment and the inside of each string in `text[start:end]`, with whether it is a comment."""
    for found in _lexer(language).finditer(text, start, end):
        if found["comment"]:
            yield True, found.span()
        elif len(found[0]) > 2:
            yield False, (found.start() + 1, found.end() - 1)


@functools.cache
def _lexer(language: str | None) -> re.Pattern[str]:
    comment, string = _C_LIKE
    for names, syntax in _SYNTAX.items():
        if language in names.split():
            comment, string = syntax
    # The look ahead lets the scan skip plain code quickly.
    return re.compile(rf"""(?=[-/#<"'])(?:(?P<comment>{comment})|{string})""")
