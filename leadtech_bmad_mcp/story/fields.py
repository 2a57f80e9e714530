"""Reads a story's status, domain and baseline, however the field is spelt."""

import re

from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.story import vocabulary
from leadtech_bmad_mcp.story.markdown import Outline
from leadtech_bmad_mcp.story.vocabulary import Role, StoryStatus, any_of

_STATUSES = list(vocabulary.STATUSES)
_WORDS = [*vocabulary.STATUSES.values(), vocabulary.NO_STATUS]
_STATUS = re.compile("|".join(rf"(?P<s{n}>\b{any_of(words)}\b)" for n, words in enumerate(_WORDS)))
_HEAD_LINES = 40
_LONGEST_FIELD = 200


def parse_status(value: str) -> StoryStatus | None:
    words = " ".join(re.sub(r"~~[^~]*+~~|[-_*]", " ", fold(value[:_LONGEST_FIELD])).split())
    found = _STATUS.search(words)
    position = int(found.lastgroup[1:]) if found and found.lastgroup else len(_STATUSES)
    return _STATUSES[position] if position < len(_STATUSES) else None


def read_field(outline: Outline, prose: list[tuple[int, Role, str]], keys: list[str]) -> tuple[str, int | None]:
    """The value and its line: from the front matter, else from the head of the story or a section of that name."""
    key = any_of(keys)
    for name in outline.front_matter:
        if re.fullmatch(key, name) and (value := outline.value(name)):
            return value, next(
                n for n, line in enumerate(outline.lines, 1) if line.lower().lstrip("'\"").startswith(name)
            )
    pattern = re.compile(rf"(?:^[\W_\d]*+|[|·•] [*_]*+){key}[*_`]*+\s*+(?:[:：|]|$)[\s*_`]*+(.*)")
    for position, (number, role, line) in enumerate(prose):
        in_head = position < _HEAD_LINES and role in ("top", "notes", "intent")
        if not (in_head or role == "status") or not (field := pattern.search(fold(line[:_LONGEST_FIELD]))):
            continue
        following = prose[position + 1] if position + 1 < len(prose) else (number, role, "")
        if line.startswith("|") and following[2].startswith("|") and "--" in following[2] and line.count("|") > 3:
            continue  # The title of a column.
        if field[1].strip():
            return field[1], number
        if not following[2].startswith("#"):
            return following[2], following[0]
    return "", None
