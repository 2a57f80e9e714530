"""Tells which members one of the project's classes or objects has, through imports and base classes."""

import ast
import re
import warnings

from msgspec import Struct

from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.methods.model import Methods, Shape


class Home(Struct, frozen=True):
    """The file that defines a class, an object or a module, and its name there."""

    path: str
    name: str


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

    def home_of(self, path: str, name: str) -> Home | None:
        """Return where the project defines what a file calls by a name such as `api.orders` or `Cart()`."""
        outer_name = re.split(r"[.(]", name)[0]
        origin = self._codebase.view(Imports).origin_of(path, outer_name)
        if origin.kind != "file":
            return None
        return Home(origin.place, origin.name + name.removeprefix(outer_name))

    def shapes_in(self, path: str) -> list[Shape]:
        methods = self._codebase.facts(read_methods, path)
        return methods.shapes if methods else []

    def shapes_of(self, home: Home) -> list[Shape]:
        """Return each declaration of a class or an object. TypeScript merges those of one name."""
        return [shape for shape in self.shapes_in(home.path) if shape.name == home.name]

    def named(self, path: str, name: str) -> Owner | None:
        """Return what a name stands for in a file, or None if it may have members that the map does not see."""
        if (path, name) not in self._named:
            # This ends a ring of base classes.
            self._named[path, name] = None
            self._named[path, name] = self._owner(path, name)
        return self._named[path, name]

    def _owner(self, path: str, name: str) -> Owner | None:
        home = self.home_of(path, name)
        if home is None or self._codebase.role(home.path) != "product" or home.path.endswith(".d.ts"):
            return None
        shapes = self.shapes_of(home)
        if not shapes or any(shape.is_open for shape in shapes):
            return None
        members = frozenset(member for shape in shapes for member in shape.members)
        bases = [self.named(home.path, base) for shape in shapes for base in shape.bases]
        known = [base for base in bases if base is not None]
        if len(known) < len(bases):
            return None
        # An instance is called by its class.
        if len(known) == 1 and not members:
            return known[0]
        return Owner(home.path, home.name, members.union(*(base.members for base in known)))
