"""JSON, with the comments and trailing commas that VS Code allows."""

import json
import re
from typing import Any

from msgspec import Struct

from leadtech_bmad_mcp.project.jsonc import parse_jsonc, strict_json, without_comments
from leadtech_bmad_mcp.wiring.formats import KeyPath

_FILLER = re.compile(r"[\s,:]*+")
_DECODER = json.JSONDecoder()


class _Member(Struct, frozen=True):
    start: int
    value_start: int
    end: int
    key: str | int


class _Container(Struct, frozen=True):
    opening: int
    closing: int
    members: list[_Member]


def parse(text: str) -> Any:
    return parse_jsonc(text)


def insert(text: str, place: KeyPath, key: str | None, value: Any) -> str:
    if not without_comments(text).strip():
        text += "{}\n"
    if text.startswith("null", at := _value_start(strict_json(text), place)):
        text = text[:at] + text[at:].replace("null", "[]" if key is None else "{}", 1)
    container = _container(text, place)
    opening, closing, members = container.opening, container.closing, container.members
    margin = _margin(text, opening)
    first_indent = re.search(r'(?m)^[ \t]+(?=")', text)
    step = first_indent[0] if first_indent else "  "
    label = "" if key is None else f"{json.dumps(key)}: "
    if members and "\n" not in text[opening : members[0].start]:
        addition = f" {label}{json.dumps(value)}"
    else:
        indent = _margin(text, members[-1].start) if members else margin + step
        addition = f"\n{label}{json.dumps(value, indent=step)}".replace("\n", f"\n{indent}")
    if not members:
        content = text[opening:closing].rstrip()
        return f"{text[:opening]}{content}{addition}\n{margin}{text[closing:]}"
    # After the last member's comment, unless the addition would then be part of that comment.
    last = members[-1].end
    comma = _comma(text, last, closing)
    end = len(text[:closing].rstrip()) if addition[0] == "\n" else last if comma is None else comma + 1
    if comma is None:
        return f"{text[:last]},{text[last:end]}{addition}{text[end:]}"
    return f"{text[:end]}{addition},{text[end:]}"


def delete(text: str, place: KeyPath, key: str | int) -> str:
    container = _container(text, place)
    opening, closing, members = container.opening, container.closing, container.members
    position = max(index for index, member in enumerate(members) if member.key == key)
    member = members[position]
    head, tail = text[: member.start].rstrip(), text[member.end :]
    comma = _comma(text, member.end, closing)
    if comma is not None:
        tail = text[member.end : comma] + text[comma + 1 :]
    elif position and (comma := _comma(text, members[position - 1].end, member.start)) is not None:
        head = head[:comma] + head[comma + 1 :]
    if len(head) == opening + 1 and not text[member.end : closing].strip():
        return head + text[closing:]
    return head + tail


def _container(text: str, place: KeyPath) -> _Container:
    plain = strict_json(text)
    return _read_container(plain, _value_start(plain, place))


def _value_start(plain: str, place: KeyPath) -> int:
    start = _skip(plain, 0)
    for key in place:
        start = {member.key: member.value_start for member in _read_container(plain, start).members}[key]
    return start


def _read_container(plain: str, opening: int) -> _Container:
    members: list[_Member] = []
    position = _skip(plain, opening + 1)
    while plain[position] not in "]}":
        key, key_end = _DECODER.raw_decode(plain, position) if plain[opening] == "{" else (len(members), position)
        value_start = _skip(plain, key_end)
        end = _DECODER.raw_decode(plain, value_start)[1]
        members.append(_Member(position, value_start, end, key))
        position = _skip(plain, end)
    return _Container(opening, position, members)


def _skip(plain: str, position: int) -> int:
    filler = _FILLER.match(plain, position)
    return filler.end() if filler else position


def _comma(text: str, start: int, end: int) -> int | None:
    """The comma that follows the member which ends at `start`."""
    gap = without_comments(text[start:end])
    return start + gap.index(",") if gap.lstrip().startswith(",") else None


def _margin(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip())]
