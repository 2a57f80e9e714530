"""Blanks comments or strings and keeps every position, for matchers that read text and not a tree."""

import functools
import re

from leadtech_bmad_mcp.rulebook.model import Within

_BLOCK = r"/\*(?s:.*?)(?:\*/|\Z)"
_SLASHES = rf"//[^\n]*|{_BLOCK}"
_HASH = r"(?<![^\s])#[^\n]*"
_MARKUP = r"<!--(?s:.*?)(?:-->|\Z)"
_DOUBLE = r'"(?:[^"\\\n]|\\[\s\S])*+"?'
_SINGLE = r"'(?:[^'\\\n]|\\[\s\S])*+'?"
# After a letter, it is an apostrophe in the text of a page.
_QUOTED = rf"{_DOUBLE}|(?<!\w){_SINGLE}"
_TRIPLE = r'"""(?s:.*?)(?:"""|\Z)'
_BACKTICK = r"`(?:[^`\\]|\\[\s\S])*+`?"
_REGEX_LITERAL = r"(?:(?<=[(=,:\[])|(?<=[=,:] ))/(?![/*>])(?:[^/\\\n]|\\.){1,200}+/"
_SCRIPT = (rf"(?<!\w:){_SLASHES}", rf"{_QUOTED}|{_BACKTICK}|{_REGEX_LITERAL}")

# Comments, then strings.
_SYNTAX = {
    "javascript typescript tsx": _SCRIPT,
    "vue svelte": (rf"{_MARKUP}|{_SCRIPT[0]}", _SCRIPT[1]),
    "html xml markdown": (_MARKUP, "(?!)"),
    "python": (r"#[^\n]*", rf"{_TRIPLE}|'''(?s:.*?)(?:'''|\Z)|{_DOUBLE}|{_SINGLE}"),
    "bash yaml toml dockerfile dotenv ini ruby elixir nix powershell graphql": (_HASH, _QUOTED),
    "sql lua haskell": (rf"--[^\n]*|{_BLOCK}", _SINGLE),
    "php hcl": (rf"{_SLASHES}|#(?!\[)[^\n]*", _QUOTED),
    "go": (_SLASHES, rf"{_QUOTED}|`[^`]*`?"),
    "css": (_BLOCK, _QUOTED),
    "rust": (_SLASHES, _DOUBLE),
}
_C_LIKE = (_SLASHES, rf"{_TRIPLE}|{_QUOTED}")


_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


class Masks:
    """A text split once into code, comments and strings."""

    def __init__(self, text: str, language: str | None) -> None:
        self._text = text
        self._language = language
        self._views: dict[Within, str] = {"anywhere": text}

    def view(self, keep: Within) -> str:
        """The text with only the part `keep` left. In `code`, a string keeps its quotes."""
        if keep not in self._views:
            self._views[keep] = self._masked(keep)
        return self._views[keep]

    def _masked(self, keep: Within) -> str:
        comments, insides = self._spans
        spans = sorted(comments + insides) if keep == "code" else comments
        outside, inside = self._text, blank(self._text)
        if keep == "comments":
            outside, inside = inside, outside
        pieces: list[str] = []
        position = 0
        for start, end in spans:
            pieces += outside[position:start], inside[start:end]
            position = end
        return "".join(pieces) + outside[position:]

    @functools.cached_property
    def _spans(self) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
        """Of the comments, and of the insides of the strings."""
        comments, insides = [], []
        for found in _lexer(self._language).finditer(self._text):
            start, end = found.span()
            if found.lastindex == 1:
                comments.append((start, end))
            elif end - start > 2:
                insides.append((start + 1, end - 1))
        return comments, insides


def scripts_only(component: str) -> str:
    """A Vue or Svelte file with all but its scripts blanked."""
    pieces = re.split(r"(?s)(<script\b[^>]{0,500}>)(.*?)(?=</script>|\Z)", component)
    return "".join(piece if index % 3 == 2 else blank(piece) for index, piece in enumerate(pieces))


def blank(text: str) -> str:
    """Each character that is not ASCII is encoded as one `?`, so positions hold."""
    return text.encode("ascii", "replace").translate(_BLANKS).decode()


@functools.cache
def _lexer(language: str | None) -> re.Pattern[str]:
    comments, strings = next((syntax for names, syntax in _SYNTAX.items() if language in names.split()), _C_LIKE)
    # The look ahead lets the scan skip plain code quickly.
    return re.compile(rf"""(?=[-/#<"'`])(?:({comments})|{strings})""")
