"""JSON with the comments and trailing commas that VS Code and TypeScript allow."""

import json
import re
from typing import Any

# The closers are optional, so that an unclosed string or comment is read once.
STRING = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?')
_COMMENT = re.compile(rf"({STRING.pattern})|//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?")
_TRAILING_COMMA = re.compile(rf"({STRING.pattern})|,(?=\s*+[\]}}])")


def parse_jsonc(text: str) -> Any:
    """Return the value of JSON with comments, or raise ValueError. An empty text is an empty object."""
    plain = strict_json(text)
    return json.loads(plain) if plain.strip() else {}


def strict_json(text: str) -> str:
    """The text with spaces for its comments and trailing commas, so that every position stays as it is."""
    return _blanked(_TRAILING_COMMA, without_comments(text))


def without_comments(text: str) -> str:
    return _blanked(_COMMENT, text)


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)
