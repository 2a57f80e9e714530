"""The code that a piece of prose quotes, as patterns that find it in changed code."""

import re

from msgspec import Struct

from leadtech_bmad_mcp.knowledge.vocabulary import everyday_names
from leadtech_bmad_mcp.story.paths import is_file_name

MENTION = re.compile(r"`([^`]++)`|(?<![\w./@-])([A-Za-z_$][\w$]*+(?:\.[A-Za-z_$][\w$]*+)*+(?:\(\))?)(?![\w/])")
"""A code span, or a word. Only its shape shows that a word is code: `tenantId`, `process.env`, `print()`."""
_LOOKS_LIKE_CODE = re.compile(r"[a-z][A-Z]|[A-Za-z]_[A-Za-z]|[A-Za-z]{2}\.[a-z]{2}|\(\)")
_MODULE = re.compile(r"@?[a-z][\w.-]*+(?:/[\w.-]++)++|[a-z]++(?:-[a-z0-9]++)++")
_PATH = re.compile(r"[\w@./()\[\]{}*-]++(?::[\d,~-]++)?")
IDENTIFIER = re.compile(r"[A-Za-z_$][\w$]*+")
_TOKEN = re.compile(r"[\w$]++|\S")
# What follows is an example, which real code words otherwise: `process.env.X`, `save(order)`, `style={{ ... }}`.
_PLACEHOLDER = re.compile(r"""\.\.\.|…|\*|\.[A-Z]\b|(?<=\w\()(?!['"\d(])|(?<=['"\d]\))""")
_COMMENT = re.compile(r"//|# |@ts-|eslint-disable|noqa|type: ignore|TODO|FIXME")
_LONGEST_SPAN = 80


class Quote(Struct, frozen=True):
    pattern: str
    name: str
    """The longest name in it. Code without that name cannot match."""
    size: int
    """How many names and signs it has: 1 for `tenantId`, and 4 for `Date.now(`."""
    is_a_call: bool
    is_an_assignment: bool
    """It assigns or compares. An attribute of markup, such as `role="status"`, does not count."""
    is_everyday: bool
    """Any file may hold it, as it does `error` or `useState`."""
    is_a_comment: bool
    """It stands in a comment, as `@ts-ignore` does."""
    is_only_as_a_call: bool = False
    """It counts only where the code calls it, or imports it as a package."""


def quote_of(mention: re.Match[str]) -> Quote | None:
    """Return the code that a match of `MENTION` quotes, if it quotes any."""
    span = (mention[1] or mention[2]).strip()
    if mention[2] and not _LOOKS_LIKE_CODE.search(span):
        return None
    return quote_of_code(span)


def quote_of_code(span: str) -> Quote | None:
    """Return the pattern for a piece of code, or None where it is a path or too little to know it by."""
    if is_path(span):
        return None
    code = _PLACEHOLDER.split(span[:_LONGEST_SPAN].removeprefix("await "))[0].rstrip("'\" ")
    names = IDENTIFIER.findall(code)
    if not names or len(code) < 3:
        return None
    tokens = _TOKEN.findall(code)
    pattern = r"\s*+".join("['\"`]" if token in "'\"" else re.escape(token) for token in tokens)
    if IDENTIFIER.match(code):
        pattern = rf"(?<![\w$-]){pattern}"
    if code[-1].isalnum() and f"{code}*" not in span:
        pattern += r"(?![\w$-])"
    is_everyday = len(names) == 1 and "(" not in code and names[0].replace("_", "").lower() in everyday_names()
    whole_names = names[:-1] if code.endswith("_") and len(names) > 1 else names
    return Quote(
        pattern=pattern,
        name=max(whole_names, key=len),
        size=len(tokens),
        is_a_call="(" in code,
        is_an_assignment="= " in code,
        is_everyday=is_everyday,
        is_a_comment=_COMMENT.match(code) is not None,
    )


def without_code(text: str) -> str:
    """Return the plain words of a text."""
    return MENTION.sub(lambda mention: " " if mention[1] or _LOOKS_LIKE_CODE.search(mention[0]) else mention[0], text)


def is_path(span: str) -> bool:
    """Tell whether a span names a file or a folder. `process.env` and `reply.json()` only look like files."""
    if not _PATH.fullmatch(span):
        return False
    if "/" in span:
        return is_file_name(span.partition(":")[0]) or not _MODULE.fullmatch(span)
    return is_file_name(span.partition(":")[0]) and not span.endswith((".env", "()"))
