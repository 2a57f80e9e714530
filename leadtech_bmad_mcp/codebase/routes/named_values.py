"""Follows a name to what it stands for, through imports, aliases and members, and works out the text of a path."""

import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from msgspec import Struct

from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.imports import Imports, Link
from leadtech_bmad_mcp.codebase.modules.model import WHOLE_MODULE, Import
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.routes.urls import HOLE, REST
from leadtech_bmad_mcp.codebase.routes.values import OTHER, Value

if TYPE_CHECKING:
    from leadtech_bmad_mcp.codebase.routes.syntax import Values

ENV_MARK = re.compile(r"\{\$(\w+)\}")
"""How `text_of` writes an environment variable."""
ORIGIN = re.compile(r"https?://[^/]*")

_NAME_PART = re.compile(r"<[^>]*>|[^.]+")
_SEVERAL_SEGMENTS = re.compile(r"(?i)(?:path|pathname|url|uri|endpoint|route|prefix|suffix|base|href|join)$")
_DEEPEST = 8
_LONGEST_TEXT = 500


class NamedValue(Struct, frozen=True):
    path: str
    name: str
    """Dotted for a member, and WHOLE_MODULE for a module."""
    value: Value


def values_of(file: FileText) -> "Values":
    if file.language == "python":
        from leadtech_bmad_mcp.codebase.routes.python_values import PythonValues

        return PythonValues(file.whole_tree())
    from leadtech_bmad_mcp.codebase.routes.javascript_values import JavaScriptValues

    return JavaScriptValues(file.whole_tree())


def read_named_values(file: FileText) -> dict[str, Value]:
    return values_of(file).definitions()


class NamedValues:
    """Get it with `codebase.view(NamedValues)`."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._imports = codebase.view(Imports)
        self._texts: dict[tuple[str, str, int], str] = {}
        self._found: dict[tuple[str, str], NamedValue | None] = {}

    def in_file(self, path: str) -> Mapping[str, Value]:
        if ecosystem_of(path) not in ("npm", "python"):
            return {}
        return self._codebase.facts(read_named_values, path) or {}

    def find(self, path: str, dotted_name: str) -> NamedValue | None:
        """What a name that this file uses stands for. None if it is a package's, or cannot be followed."""
        key = (path, dotted_name)
        if key not in self._found:
            # Names may stand for each other in a ring.
            self._found[key] = None
            self._found[key] = self._find(path, dotted_name)
        return self._found[key]

    def exported(self, path: str, name: str) -> NamedValue | None:
        origin = self._imports.exported(path, name)
        if origin.kind == "file":
            return self._defined(origin.place, origin.name)
        # CommonJS exports are not known to `Imports`.
        if name in self.in_file(path):
            return self._defined(path, name)
        return self.find(path, f"default.{name}")

    def member(self, owner: NamedValue, name: str) -> NamedValue | None:
        value = owner.value
        if owner.name == WHOLE_MODULE:
            return self.exported(owner.path, name)
        if value.kind in ("object", "class") and name in value.fields:
            return self._behind_alias(NamedValue(owner.path, f"{owner.name}.{name}", value.fields[name]))
        if value.text == "axios.create" and name == "defaults" and value.items:
            return NamedValue(owner.path, f"{owner.name}.{name}", value.items[0])
        if value.kind == "call":
            return self.find(owner.path, f"{value.text}.{name}")
        if value.kind == "function" and value.body and value.body.result:
            result = self._behind_alias(NamedValue(owner.path, owner.name, value.body.result))
            return self.member(result, name) if result and result.value.kind != "function" else None
        return None

    def package_of(self, path: str, dotted_name: str) -> str | None:
        """The package that a name is imported from."""
        origin = self._imports.origin_of(path, dotted_name.partition(".")[0])
        return origin.place if origin.kind == "package" else None

    def text_of(self, value: Value, path: str, arguments: Mapping[str, Value] | None = None, depth: int = 0) -> str:
        """The text of an expression, with HOLE or REST for each part that is not known.

        `arguments` are the values of the parameters around it.
        """
        arguments = arguments or {}
        if value.kind == "text":
            return value.text
        if value.kind == "variable":
            return "{$" + value.text + "}" + REST
        if value.kind == "parameter" and arguments.get(value.text, OTHER).kind == "text":
            return arguments[value.text].text
        if value.kind in _TEXT_OF_PARTS:
            parts = [self.text_of(part, path, arguments, depth) for part in value.items]
            text = _TEXT_OF_PARTS[value.kind](parts)
            return text if len(text) <= _LONGEST_TEXT else REST
        found = self.find(path, value.text) if value.kind in ("name", "call") and depth < _DEEPEST else None
        if found and value.kind == "name" and found.value.kind != "other":
            key = (found.path, found.name, depth)
            if key not in self._texts:
                self._texts[key] = self.text_of(found.value, found.path, None, depth + 1)
            return self._texts[key]
        if found and found.value.body and found.value.body.result:
            given = [Value("text", self.text_of(item, path, arguments, depth + 1)) for item in value.items]
            bound = dict(zip(found.value.fields, given, strict=False))
            return self.text_of(found.value.body.result, found.path, bound, depth + 1)
        if value.last_name == "origin":
            return ""
        return REST if _SEVERAL_SEGMENTS.search(value.text) else HOLE

    def _find(self, path: str, dotted_name: str) -> NamedValue | None:
        parts = _NAME_PART.findall(dotted_name)
        if not parts or len(parts) > _DEEPEST or dotted_name.startswith("."):
            return None
        found = self._first_part(path, parts[0])
        for name in parts[1:]:
            found = self.member(found, name) if found else None
        return found

    def _first_part(self, path: str, name: str) -> NamedValue | None:
        if name.startswith("<"):
            return self._module(path, name[1:-1])
        if name in self.in_file(path):
            return self._defined(path, name)
        module = self._imports.module(path)
        for statement in module.imports if module else ():
            if any(binding.alias == name for binding in statement.bindings):
                return self._imported(path, statement, name)
        return None

    def _imported(self, path: str, statement: Import, name: str) -> NamedValue | None:
        binding = next(binding for binding in statement.bindings if binding.alias == name)
        target = self._imports.resolve(path, statement.specifier)
        origin = self._imports.origin_of_binding(Link(path, statement, target), binding)
        if origin.kind == "file":
            return self._defined(origin.place, origin.name)
        return self.exported(target.file, binding.name) if target.file else None

    def _module(self, path: str, specifier: str) -> NamedValue | None:
        file = self._imports.resolve(path, specifier).file
        return NamedValue(file, WHOLE_MODULE, OTHER) if file else None

    def _defined(self, path: str, name: str) -> NamedValue | None:
        if name == WHOLE_MODULE:
            return NamedValue(path, name, OTHER)
        value = self.in_file(path).get(name)
        return self._behind_alias(NamedValue(path, name, value)) if value else None

    def _behind_alias(self, definition: NamedValue) -> NamedValue | None:
        value = definition.value
        if value.kind == "name":
            return self.find(definition.path, value.text) or definition
        if value.kind == "call" and value.text in ("require", "import") and value.items:
            return self._module(definition.path, value.items[0].text)
        return definition


def _with_fallback(parts: list[str]) -> str:
    """A variable whose fallback has a path is taken to have that path. Any other may add a path of its own."""
    first, fallback = parts
    variable = ENV_MARK.match(first)
    fallback_path = ENV_MARK.sub("", ORIGIN.sub("", fallback)).rstrip("/")
    if variable and fallback_path.startswith("/"):
        return variable[0] + fallback_path
    return first


def _common_to(branches: list[str]) -> str:
    """Return the text of a condition whose branches lead to one path, and HOLE for any other."""
    paths = {branch.partition("?")[0].lstrip("/") for branch in branches}
    if len(paths) == 1:
        return min(branches, key=lambda branch: (branch.startswith("//"), -len(branch)))
    return HOLE


_TEXT_OF_PARTS: dict[str, Callable[[list[str]], str]] = {
    "joined": "".join,
    "either": _with_fallback,
    "choice": _common_to,
}
