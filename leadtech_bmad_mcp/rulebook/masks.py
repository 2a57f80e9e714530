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


def masked(text: str, language: str | None, keep: Within) -> str:
    """`text` with only the part `keep` left. In `code`, a string keeps its quotes."""
    if keep == "anywhere":
        return text
    pieces = _lexer(language).split(text)
    code, comments, strings = pieces[::3], pieces[1::3], pieces[2::3]
    if keep == "comments":
        pieces[::3] = map(blank, code)
        pieces[2::3] = [string and blank(string) for string in strings]
    else:
        pieces[1::3] = [comment and blank(comment) for comment in comments]
    if keep == "code":
        pieces[2::3] = [s[0] + blank(s[1:-1]) + s[-1] if s and len(s) > 2 else s for s in strings]
    return "".join(filter(None, pieces))


def scripts_only(component: str) -> str:
    """A Vue or Svelte file with all but its scripts blanked."""
    pieces = re.split(r"(?s)(<script\b[^>]{0,500}>)(.*?)(?=</script>|\Z)", component)
    return "".join(piece if index % 3 == 2 else blank(piece) for index, piece in enumerate(pieces))


def blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n")) if "\n" in text else " " * len(text)


@functools.cache
def _lexer(language: str | None) -> re.Pattern[str]:
    comments, strings = next((syntax for names, syntax in _SYNTAX.items() if language in names.split()), _C_LIKE)
    # The look ahead lets the scan skip plain code quickly.
    return re.compile(rf"""(?=[-/#<"'`])(?:({comments})|({strings}))""")
