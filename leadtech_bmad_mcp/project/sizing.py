"""Measures a tool's result, and cuts its parts so that it fits."""

import bisect
import json
from collections.abc import Iterable
from typing import Any, TypeVar

from leadtech_bmad_mcp.project.records import fields_of

T = TypeVar("T")

RESULT_LIMIT = 12_000
"""The most characters in a result. Codex cuts one at about 13,000."""
ROOM = RESULT_LIMIT - 500
"""What a result's own JSON may take. The rest is for what the protocol wraps around it."""
_SHORTEST_TEXT = 200


def json_size(value: object, escaped: bool = False) -> int:
    """Returns the number of characters that the value takes in the text block of a result.

    With `escaped`, it counts as a client does that writes each character outside ASCII as an escape.
    """
    return len(json.dumps(value, indent=2, ensure_ascii=escaped, default=_fields))


def _fields(record: Any) -> Any:
    if hasattr(record, "model_dump"):
        return record.model_dump(mode="json")
    return fields_of(record)


def leading_text(text: str, room: int) -> str:
    """Returns as much of the text as takes `room` characters in JSON. It ends with a whole line where it can."""
    room = max(room, _SHORTEST_TEXT)
    ends = range(1, min(len(text), room) + 1)
    length = bisect.bisect_right(ends, room, key=lambda end: json_size(text[:end]))
    line_end = text.rfind("\n", length // 2, length) + 1
    if line_end and length < len(text):
        return text[:line_end]
    return text[:length]


def leading_items(items: Iterable[T], room: int, at_least: int = 0) -> list[T]:
    """Returns the first items that fit in `room`, as a list one level inside a result. It takes no more of them."""
    kept: list[T] = []
    for item in items:
        room -= json_size([[item]])
        if room < 0 and len(kept) >= at_least:
            break
        kept.append(item)
    return kept
