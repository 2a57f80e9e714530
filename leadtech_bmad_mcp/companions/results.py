"""The shape and the size of what the companions return."""

import bisect
import json
from collections.abc import Sequence
from typing import TypeVar

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel
from pydantic_core import to_json

T = TypeVar("T")

ROOM = 11_500
"""Characters of JSON for one result. Clients cut at about 13,000."""


class Record(BaseModel):
    """Keys are camelCase outside Python, as existing prompts and state files have them."""

    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True)


def size(value: object) -> int:
    """As the text block of a result shows it."""
    return len(to_json(value, indent=2).decode())


def leading_text(text: str, room: int) -> str:
    """As much of `text` as takes `room` characters in JSON, ending with a whole line where it can."""
    text_room = max(room, 200)
    ends = range(1, min(len(text), text_room) + 1)
    length = bisect.bisect_right(ends, text_room, key=lambda end: len(json.dumps(text[:end], ensure_ascii=False)))
    line_end = text.rfind("\n", length // 2, length) + 1
    return text[: line_end if line_end and length < len(text) else length]


def leading_items(items: Sequence[T], room: int) -> list[T]:
    """As many of the first `items` as fit in `room`, as a list one level inside a result."""
    kept = []
    for item in items:
        room -= size([[item]])
        if room < 0:
            break
        kept.append(item)
    return kept
