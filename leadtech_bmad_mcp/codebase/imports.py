"""The imports between a project's files, and where each imported name comes from."""

import posixpath
from collections.abc import Iterator
from typing import Literal, Protocol

from msgspec import Struct

from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.modules.model import WHOLE_MODULE, Binding, Import, Module
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of, read_module
from leadtech_bmad_mcp.codebase.resolution.target import UNKNOWN, Target
from leadtech_bmad_mcp.project.records import replace

_INDEX_NAMES = ("index", "__init__")


class Origin(Struct, frozen=True):
    """Where a name is defined."""

    kind: Literal["file", "package", "missing", "unknown"]
    place: str = ""
    """The path of the file, or the name of the package."""
    name: str = ""
    """What it is called there. It is WHOLE_MODULE if the name stands for the module itself."""


class Link(Struct, frozen=True):
    """One import, with the file that holds it and where it leads."""

    path: str
    statement: Import
    target: Target


_UNKNOWN_ORIGIN = Origin("unknown")
_MISSING_ORIGIN = Origin("missing")


class _Resolver(Protocol):
    def resolve(self, path: str, specifier: str) -> Target: ...

    def other_names(self, path: str) -> list[str]:
        """The imports that lead to this file although they do not hold its name."""


class Imports:
    """Get it with `codebase.view(Imports)`."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._targets: dict[tuple[str, str | None, str], Target] = {}
        self._links: dict[str, list[Link]] = {}
        self._possible_importers: dict[tuple[str, str | None], list[str]] = {}

    def module(self, path: str) -> Module | None:
        """None if the file is no module, or does not parse."""
        return self._codebase.facts(read_module, path) if ecosystem_of(path) else None

    def resolve(self, path: str, specifier: str) -> Target:
        """Where this import leads when it stands in the file at `path`."""
        key = (posixpath.dirname(path), ecosystem_of(path), specifier)
        if key not in self._targets:
            resolver = self._resolver(path)
            self._targets[key] = resolver.resolve(path, specifier) if resolver else UNKNOWN
        return self._targets[key]

    def links(self, path: str) -> list[Link]:
        """The imports of a file. Python's `from shop import cart` gives a link to the module `cart` too."""
        if path not in self._links:
            module = self.module(path)
            links = []
            for statement in module.imports if module else ():
                links.append(Link(path, statement, self.resolve(path, statement.specifier)))
                for binding in statement.bindings:
                    submodule = self._submodule(path, statement, binding)
                    if submodule is not None:
                        links.append(Link(path, _as_whole_module(statement, binding), submodule))
            self._links[path] = links
        return self._links[path]

    def possible_importers(self, path: str, name: str | None = None) -> list[str]:
        """The files that hold the words which an import of this file needs, the nearest first.

        With `name`, only those that hold it too. Some may not parse, so that what they import is unknown.
        """
        if (path, name) not in self._possible_importers:
            self._possible_importers[path, name] = self._search_importers(path, name)
        return self._possible_importers[path, name]

    def _search_importers(self, path: str, name: str | None) -> list[str]:
        folder, _, file_name = path.rpartition("/")
        stem = file_name.partition(".")[0]
        resolver = self._resolver(path)
        phrases = [stem or file_name, *(resolver.other_names(path) if resolver else ())]
        if stem in _INDEX_NAMES:
            phrases.append(posixpath.basename(folder))
        candidates = set(self._codebase.files_with(*(f"{phrase} {name or ''}" for phrase in phrases)))
        if stem in _INDEX_NAMES:
            # A file below the folder needs no word to import it: `..` is enough.
            holders = self._codebase.files_with(name) if name else self._codebase.paths
            prefix = posixpath.join(folder, "")
            candidates.update(other for other in holders if other.startswith(prefix))
        ecosystem = ecosystem_of(path)
        modules = [other for other in candidates if other != path and ecosystem_of(other) == ecosystem]
        return sorted(modules, key=lambda other: (-len(posixpath.commonprefix([other, path])), other))

    def importers(self, path: str, name: str | None = None) -> Iterator[Link]:
        """The imports that lead to this file. Files are read one by one, so stop as soon as you know enough."""
        for importer in self.possible_importers(path, name):
            for link in self.links(importer):
                if link.target.file == path:
                    yield link

    def origin_of(self, path: str, local_name: str) -> Origin:
        """Where a name that this file uses is defined: here, or wherever its import leads."""
        return self._origin_of(path, local_name, set())

    def origin_of_binding(self, link: Link, binding: Binding) -> Origin:
        """Where an imported name is defined, behind any barrel files."""
        return self._origin_of_binding(link, binding, set())

    def exported(self, path: str, name: str) -> Origin:
        """Where the name that this file exports is defined. It is `missing` only if the file surely lacks it."""
        return self._exported(path, name, set())

    def exported_names(self, path: str) -> set[str]:
        """The names that a file is seen to export, through its barrel files too. It may export more."""
        names: set[str] = set()
        files = [path]
        for file in files:
            module = self.module(file)
            if module is None:
                continue
            names.update(module.exports, module.common_js_exports or ())
            for statement in module.imports:
                aliases = {binding.alias for binding in statement.bindings if statement.is_export}
                names |= aliases
                passed_on = self.resolve(file, statement.specifier).file if WHOLE_MODULE in aliases else None
                if passed_on is not None and passed_on not in files:
                    files.append(passed_on)
        return names - {WHOLE_MODULE}

    def _origin_of(self, path: str, local_name: str, seen: set[tuple[str, str]]) -> Origin:
        module = self.module(path)
        if module is None:
            return _UNKNOWN_ORIGIN
        if local_name == "default" or any(declared.name == local_name for declared in module.declarations):
            return Origin("file", path, local_name)
        for statement in module.imports:
            for binding in statement.bindings:
                if binding.alias == local_name:
                    return self._origin_of_binding(self._link(path, statement), binding, seen)
        return _UNKNOWN_ORIGIN

    def _origin_of_binding(self, link: Link, binding: Binding, seen: set[tuple[str, str]]) -> Origin:
        submodule = self._submodule(link.path, link.statement, binding)
        target = link.target
        if target.kind in ("package", "builtin"):
            return Origin("package", target.name, binding.name)
        if target.file is not None and binding.name == WHOLE_MODULE:
            return Origin("file", target.file, WHOLE_MODULE)
        origin = self._exported(target.file, binding.name, seen) if target.file else _UNKNOWN_ORIGIN
        if submodule is not None and origin.kind != "file":
            return Origin("file", submodule.name, WHOLE_MODULE)
        return origin

    def _exported(self, path: str, name: str, seen: set[tuple[str, str]]) -> Origin:
        # Barrel files may export each other's names in a ring.
        if (path, name) in seen:
            return _MISSING_ORIGIN
        seen.add((path, name))
        module = self.module(path)
        if module is None:
            return _UNKNOWN_ORIGIN
        if name in module.exports:
            return _unless_missing(self._origin_of(path, module.exports[name], seen))
        stars = []
        for statement in module.imports:
            for binding in statement.bindings if statement.is_export else ():
                if binding.alias == name or binding.alias.startswith(f"{name}."):
                    return _unless_missing(self._origin_of_binding(self._link(path, statement), binding, seen))
                if binding.alias == WHOLE_MODULE and name != "default":
                    stars.append(statement)
        is_open = _may_export_unseen(module, name) or self._has_other_declarations(path)
        for statement in self._likeliest_first(path, stars, name):
            file = self.resolve(path, statement.specifier).file
            origin = self._exported(file, name, seen) if file else _UNKNOWN_ORIGIN
            if origin.kind in ("file", "package"):
                return origin
            is_open |= origin.kind == "unknown"
        return _UNKNOWN_ORIGIN if is_open else _MISSING_ORIGIN

    def _likeliest_first(self, path: str, stars: list[Import], name: str) -> list[Import]:
        """A barrel may pass on hundreds of files, of which few hold the name."""
        if len(stars) < 4:
            return stars
        holders = set(self._codebase.files_with(name))
        return sorted(stars, key=lambda statement: self.resolve(path, statement.specifier).file not in holders)

    def _has_other_declarations(self, path: str) -> bool:
        """Tell whether the file may be stale, only declares types, or has its types declared in a file beside it."""
        if self._codebase.role(path) in ("generated", "vendored") or path.endswith((".d.ts", ".pyi")):
            return True
        return path.endswith(".js") and path.removesuffix(".js") + ".d.ts" in self._codebase.paths

    def _link(self, path: str, statement: Import) -> Link:
        return Link(path, statement, self.resolve(path, statement.specifier))

    def _submodule(self, path: str, statement: Import, binding: Binding) -> Target | None:
        """The module that Python's `from package import name` takes, if the package has one of that name."""
        if ecosystem_of(path) != "python" or binding.name == WHOLE_MODULE:
            return None
        package = self.resolve(path, statement.specifier)
        if package.kind != "unknown" and not package.name.endswith("__init__.py"):
            return None
        separator = "" if statement.specifier.endswith(".") else "."
        target = self.resolve(path, f"{statement.specifier}{separator}{binding.name}")
        return target if target.file else None

    def _resolver(self, path: str) -> _Resolver | None:
        """Each language's resolver is imported when a file of that language is first met."""
        ecosystem = ecosystem_of(path)
        if ecosystem == "npm":
            from leadtech_bmad_mcp.codebase.resolution.javascript import JavaScriptResolver

            return self._codebase.view(JavaScriptResolver)
        if ecosystem == "python":
            from leadtech_bmad_mcp.codebase.resolution.python import PythonResolver

            return self._codebase.view(PythonResolver)
        if ecosystem == "dart":
            from leadtech_bmad_mcp.codebase.resolution.dart import DartResolver

            return self._codebase.view(DartResolver)
        return None


def _may_export_unseen(module: Module, name: str) -> bool:
    if module.common_js_exports is None:
        return module.has_unknown_exports
    return name == "default" or name in module.common_js_exports


def _unless_missing(origin: Origin) -> Origin:
    """A file that passes on a name does export it. If the name is missing further on, the fault is that file's."""
    return _UNKNOWN_ORIGIN if origin.kind == "missing" else origin


def _as_whole_module(statement: Import, binding: Binding) -> Import:
    whole = Binding(WHOLE_MODULE, binding.alias, binding.line)
    return replace(statement, bindings=(whole,))
