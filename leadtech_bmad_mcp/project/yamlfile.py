"""YAML with line numbers and without its traps. Scalars stay text, so `off` and `1.10` mean what they say."""

import difflib
import functools
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

import yaml
from msgspec import Struct

from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.text import decode

if TYPE_CHECKING:
    from pydantic import TypeAdapter

T = TypeVar("T")
Place = tuple[str | int, ...]
"""The keys and list positions that lead to a value."""

MAX_DEPTH = 64
MAX_ALIASED_VALUES = 100_000
# `null` is also a name in the grammars that ast-grep matches.
_LITERAL_KEYS = {"kind", "pattern", "regex"}
_PLAIN_FAULTS = {"missing": "is missing", "dict_type": "needs `key: value` lines"}
_CAUSES = {"\t": "indent with spaces, not tabs", "\xa0": "it has a no-break space", "```": "remove the code fence"}


class YamlFile(Struct):
    name: str
    data: Any = None
    """Dictionaries, lists, strings and None. None too if the file is not YAML."""
    lines: dict[Place, int] = {}
    problems: list[str] = []

    def line(self, place: Place) -> int:
        while place and place not in self.lines:
            place = place[:-1]
        return self.lines.get(place, 1)

    def report(self, place: Place, problem: str) -> None:
        self.problems.append(f"{self.name}:{self.line(place)}: {problem}")

    def typed(self, kind: type[T], value: Any, place: Place = ()) -> T | None:
        """Returns `value` as the `Strict` record `kind`, or None. Every fault is added to `problems`."""
        from pydantic import ValidationError

        while True:
            try:
                result: T = _adapter(kind).validate_python(value)  # type: ignore[arg-type]
                return result
            except ValidationError as invalid:
                # Mend what can be mended and go on, so that one fault does not hide the next.
                mended = [self._mend(kind, value, place, dict(error)) for error in invalid.errors()]
                if not any(mended):
                    return None

    def _mend(self, kind: type, value: Any, place: Place, error: dict[str, Any]) -> bool:
        """Reports or repairs one of pydantic's errors. Returns whether `value` changed, and so is worth another try."""
        if not error["loc"]:
            self.report(place, "expected `key: value` lines here")
            return False
        *path, key = error["loc"]
        parent = value
        for step in path:
            parent = parent[step]
        if error["type"] == "extra_forbidden":
            known = _keys(_adapter(kind).json_schema())
            self.report((*place, *path, key), f"unknown key `{key}`{suggestion(key, known)}")
            parent.pop(key, None)
            return True
        # A key with no value counts as left out.
        if error["type"] != "missing" and error["input"] is None and isinstance(parent, dict):
            parent.pop(key, None)
            return True
        # One value stands for a list of one.
        if error["type"] == "list_type":
            parent[key] = [error["input"]]
            return True
        names = ["", *(step for step in error["loc"] if isinstance(step, str))]
        fault = _PLAIN_FAULTS.get(error["type"], f"is wrong: {error['msg'].lower()}")
        self.report((*place, *path, key), f"`{names[-1]}` {fault}")
        return False


def suggestion(name: str, known: Iterable[str]) -> str:
    """Returns "; did you mean ...?" with the closest known name, or nothing if none is close."""
    close = difflib.get_close_matches(name, list(known), 1)
    if not close or close[0] == name:
        return ""
    return f"; did you mean `{close[0]}`?"


def parse_yaml(content: bytes | str, name: object) -> YamlFile:
    """Returns the parsed file. Bad content does not raise: it is listed in `problems`."""
    file = YamlFile(str(name))
    try:
        text = decode(content, name).text if isinstance(content, bytes) else content
        file.data = _Builder(file, yaml.parse(text, Loader=yaml.CSafeLoader)).document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        # The parser may notice a fault only on the line after it.
        nearby = "".join(text.split("\n")[max(line - 2, 0) : line])
        problem = f"{error.problem} {error.context or ''}".rstrip()
        file.problems.append(f"{name}:{line}: not valid YAML: {problem}{_hint(str(error.problem), nearby)}")
    except (yaml.YAMLError, UnicodeError) as error:
        file.problems.append(f"{name}:1: not valid YAML: {str(error).splitlines()[0]}")
    except LeadtechError as error:
        file.problems.append(str(error))
    return file


def _hint(problem: str, line: str) -> str:
    if "escape" in problem:
        return " (put a regex in single quotes)"
    for sign, cause in _CAUSES.items():
        if sign in line:
            return f" ({cause})"
    return ""


class _Builder:
    """Builds values from parser events, since PyYAML's own composer has no bound on depth or aliases."""

    def __init__(self, file: YamlFile, events: Iterator[Any]) -> None:
        self.file = file
        self.events = events
        self.anchors: dict[str, Any] = {}
        self.aliased_values = 0

    def document(self) -> Any:
        data = None
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self.value(next(self.events), ())
                if value is None:
                    continue
                if data is not None:
                    raise self.refusal(event, "a second document starts here; keep one in each file")
                data = value
        return data

    def value(self, event: Any, place: Place) -> Any:
        if len(place) > MAX_DEPTH:
            raise self.refusal(event, f"nested deeper than the limit of {MAX_DEPTH} levels")
        self.file.lines.setdefault(place, event.start_mark.line + 1)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.refusal(event, f"`*{event.anchor}` is no known alias; put a glob in quotes")
            return self.copy(event, self.anchors[event.anchor], len(place))
        if isinstance(event, yaml.SequenceStartEvent):
            value: Any = [self.value(item, (*place, index)) for index, item in enumerate(self.children())]
        elif isinstance(event, yaml.MappingStartEvent):
            value = self.mapping(place)
        else:
            value = self.scalar(event, place)
        if event.anchor:
            self.anchors[event.anchor] = value
        return value

    def children(self) -> Iterator[Any]:
        for event in self.events:
            if isinstance(event, yaml.CollectionEndEvent):
                return
            yield event

    def mapping(self, place: Place) -> dict[str, Any]:
        result: dict[str, Any] = {}
        for key in self.children():
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarEvent):
                raise self.refusal(key, "a key must be plain text; put text that starts with `{` in quotes")
            if key.value in result:
                self.file.problems.append(f"{self.file.name}:{line}: duplicate key `{key.value}`")
            self.file.lines[(*place, key.value)] = line
            result[key.value] = self.value(next(self.events), (*place, key.value))
        if isinstance(result.get("<<"), dict):
            merged: dict[str, Any] = result.pop("<<")
            return merged | result
        return result

    def scalar(self, event: Any, place: Place) -> str | None:
        text: str = event.value
        if "\b" in text:
            self.file.report(place, r"`\b` in double quotes is a backspace; use single quotes")
        is_null = text in ("", "~") or (text == "null" and not _LITERAL_KEYS.intersection(place[-1:]))
        is_quoted = bool(event.style)
        if is_null and not is_quoted:
            return None
        return text

    def copy(self, event: Any, value: Any, depth: int) -> Any:
        self.aliased_values += 1
        if self.aliased_values > MAX_ALIASED_VALUES or depth > MAX_DEPTH:
            raise self.refusal(event, f"aliases expand past the limit of {MAX_ALIASED_VALUES:,} values")
        if isinstance(value, dict):
            return {key: self.copy(event, item, depth + 1) for key, item in value.items()}
        if isinstance(value, list):
            return [self.copy(event, item, depth + 1) for item in value]
        return value

    def refusal(self, event: Any, problem: str) -> LeadtechError:
        return LeadtechError(f"{self.file.name}:{event.start_mark.line + 1}: {problem}")


@functools.cache
def _adapter(kind: type) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(kind)


def _keys(schema: object) -> set[str]:
    """Returns the keys of every record in a JSON schema."""
    if isinstance(schema, list):
        return set().union(*map(_keys, schema))
    if isinstance(schema, dict):
        return {*schema.get("properties", ())} | _keys(list(schema.values()))
    return set()
