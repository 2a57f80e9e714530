"""Tells which members one of the project's classes or objects has, through imports and base classes."""

import ast
import re
import warnings

from msgspec import Struct

from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.methods.model import Methods, Shape


class Owner(Struct, frozen=True):
    """A class or an object whose members are all known."""

    path: str
    name: str
    members: frozenset[str]


def read_methods(file: FileText) -> Methods | None:
    from leadtech_bmad_mcp.codebase.methods import javascript, python

    if file.language != "python":
        return javascript.methods_in(file.whole_tree())
    try:
        with warnings.catch_warnings(action="ignore"):
            return python.methods_in(ast.parse(file.text))
    except (SyntaxError, MemoryError):
        return None


class Owners:
    """Get it with `codebase.view(Owners)`."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._named: dict[tuple[str, str], Owner | None] = {}

    def shapes_in(self, path: str) -> list[Shape]:
        methods = self._codebase.facts(read_methods, path)
        return methods.shapes if methods else []

    def named(self, path: str, name: str) -> Owner | None:
        """Return what a name stands for in a file, or None if it may have members that the map does not see."""
        if (path, name) not in self._named:
            # This ends a ring of base classes.
            self._named[path, name] = None
            self._named[path, name] = self._owner(path, name)
        return self._named[path, name]

    def _owner(self, path: str, name: str) -> Owner | None:
        outer_name = re.split(r"[.(]", name)[0]
        origin = self._codebase.view(Imports).origin_of(path, outer_name)
        if origin.kind != "file" or self._codebase.role(origin.place) != "product" or origin.place.endswith(".d.ts"):
            return None
        own_name = origin.name + name.removeprefix(outer_name)
        # TypeScript merges the declarations of one name.
        shapes = [shape for shape in self.shapes_in(origin.place) if shape.name == own_name]
        if not shapes or any(shape.is_open for shape in shapes):
            return None
        members = frozenset(member for shape in shapes for member in shape.members)
        bases = [self.named(origin.place, base) for shape in shapes for base in shape.bases]
        known = [base for base in bases if base is not None]
        if len(known) < len(bases):
            return None
        # An instance is called by its class.
        if len(known) == 1 and not members:
            return known[0]
        return Owner(origin.place, own_name, members.union(*(base.members for base in known)))
