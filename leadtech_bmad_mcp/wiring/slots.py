"""The places in a file that `init` fills: the whole file, a marked passage, a key, or an item of a list."""

import json
from dataclasses import dataclass
from typing import Any, Literal

from msgspec import Struct

from leadtech_bmad_mcp.project.cache import digest
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.wiring.formats import Format, KeyPath, json_text, toml_text, yaml_text

_FORMATS: dict[str, Format] = {
    "json": json_text,
    "jsonc": json_text,
    "toml": toml_text,
    "yaml": yaml_text,
    "yml": yaml_text,
}
_BEGIN, _END = "<!-- leadtech:begin -->\n", "<!-- leadtech:end -->\n"


@dataclass(frozen=True)
class Slot:
    path: str
    kind: Literal["file", "passage", "key", "item"]
    place: KeyPath = ()
    """The table or the list that holds it."""
    name: str = ""
    """The key, or the text by which our item is known among the list's."""

    def __str__(self) -> str:
        if self.kind == "key":
            return f"`{'.'.join((*self.place, self.name))}` in {self.path}"
        if self.kind == "item":
            return f"`{self.name}` in {self.path}"
        return self.path


class Piece(Struct, frozen=True):
    slot: Slot
    value: Any
    purpose: str


def fingerprint(value: Any) -> str:
    """The same after a formatter has rewrapped or reordered it."""
    return digest([json.dumps(_plain(value), sort_keys=True)])[:16]


def read_data(path: str, text: str | None, place: KeyPath = ()) -> Any:
    """What a JSON, TOML or YAML file holds at `place`, or None."""
    try:
        data = _format(path).parse(text or "")
    except (ValueError, RecursionError) as error:
        raise LeadtechError(f"{path} cannot be read: {error}. Mend it, then run the command again.") from error
    for depth, key in enumerate(place):
        data = _expect(dict, data, path, place[:depth]).get(key)
    return data


def read_slot(slot: Slot, text: str | None) -> Any:
    """What is in the slot, or None."""
    if slot.kind == "file" or text is None:
        return text
    if slot.kind == "passage":
        passage, end, _ = text.partition(_BEGIN)[2].partition(_END)
        return passage if end else None
    container, key = _locate(slot, text)
    return None if key is None else container[key]


def fill(slot: Slot, text: str, value: Any) -> tuple[str, list[KeyPath]]:
    """The text with an empty slot filled, and the tables and lists that had to be made for it."""
    if slot.kind == "file":
        return value, []
    if slot.kind == "passage":
        return "\n".join(filter(None, [text, _BEGIN + value + _END])), []
    place = slot.place
    key = slot.name if slot.kind == "key" else None
    made = []
    # The value is wrapped in each container that is missing, from the inside out.
    while place and place[-1] not in (read_data(slot.path, text, place[:-1]) or {}):
        made.append(place)
        value = [value] if key is None else {key: value}
        place, key = place[:-1], place[-1]
    expected = _edited(read_data(slot.path, text), place, key, value)
    return _checked(slot, _format(slot.path).insert(text, place, key, value), expected), made


def clear(slot: Slot, text: str) -> str:
    """The text without what is in the slot."""
    if slot.kind == "file":
        return ""
    if slot.kind == "passage":
        head, _, rest = text.partition(_BEGIN)
        return (head[:-1] if head.endswith("\n\n") else head) + rest.partition(_END)[2]
    key = _locate(slot, text)[1]
    if key is None:
        return text
    expected = _edited(read_data(slot.path, text), slot.place, key, None)
    return _checked(slot, _format(slot.path).delete(text, slot.place, key), expected)


def _locate(slot: Slot, text: str) -> tuple[Any, str | int | None]:
    """Returns the slot's table or list, and the key or the position of what fills it, if anything does."""
    container = read_data(slot.path, text, slot.place)
    if slot.kind == "key":
        if slot.name in _expect(dict, container, slot.path, slot.place):
            return container, slot.name
        return container, None
    for index, item in enumerate(_expect(list, container, slot.path, slot.place)):
        if slot.name in str(_plain(item)):
            return container, index
    return container, None


def _expect(kind: type, data: Any, path: str, place: KeyPath) -> Any:
    if data is not None and not isinstance(data, kind):
        what = f"`{'.'.join(place)}`" if place else "the file"
        raise LeadtechError(f"{path}: {what} should be {'a list' if kind is list else 'keys with values'}. Mend it.")
    return kind() if data is None else data


def _edited(data: Any, place: KeyPath, key: str | int | None, value: Any) -> Any:
    """The data as it should be after an edit. A value of None deletes."""
    if place:
        return data | {place[0]: _edited(data[place[0]], place[1:], key, value)}
    if value is None:
        del data[key]
        return data
    return [*(data or []), value] if key is None else (data or {}) | {key: value}


def _checked(slot: Slot, text: str, expected: Any) -> str:
    """A layout that the edit did not foresee must not cost the user a value."""
    try:
        is_right = _plain(_format(slot.path).parse(text)) == _plain(expected)
    except ValueError:
        is_right = False
    if not is_right:
        raise LeadtechError(f"{slot} cannot be edited safely in the file's present layout. Reformat the file.")
    return text


def _plain(value: Any) -> Any:
    """Scalars as text, which is how YAML is read here. An empty table or list counts as absent, as in TOML."""
    if isinstance(value, dict):
        table = {key: _plain(item) for key, item in value.items() if item is not None}
        return {key: item for key, item in table.items() if item not in ({}, [])}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return json.dumps(value) if isinstance(value, bool) else " ".join(str(value).split())


def _format(path: str) -> Format:
    found = _FORMATS.get(path.rpartition(".")[2])
    if found:
        return found
    raise LeadtechError(f"{path} is not a JSON, TOML or YAML file.")
