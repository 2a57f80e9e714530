"""The files that use a file or one of its names, behind any barrel files."""

import functools
import posixpath
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec import Struct

from leadtech_bmad_mcp.change.languages import PATHS_REMEMBERED
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.imports import Imports, Link
from leadtech_bmad_mcp.codebase.modules.model import WHOLE_MODULE, Binding
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.reach.loading import is_in_private_library, is_loaded_by_convention, is_package_entry
from leadtech_bmad_mcp.codebase.reach.uses import read_bare_names, read_uses

# Where the imports of a file that does not parse may lead.
_ANYWHERE = "*"


class _Offer(Struct, frozen=True):
    """A file that offers what is looked for: the one that defines it, or a barrel that passes it on."""

    path: str
    name: str | None
    """What it is called there. None stands for all that the file exports."""


class Users:
    """Finds users one by one, so stop as soon as you know enough. A file that may be a user is taken for one."""

    def __init__(self, codebase: Codebase, likely: Sequence[str] = ()) -> None:
        """`likely` files are read first, which mostly spares the search."""
        self._codebase = codebase
        self._imports = codebase.view(Imports)
        self._likely = {path: rank for rank, path in enumerate(dict.fromkeys(likely))}

    def of_file(self, path: str) -> Iterator[str]:
        """Yield the files that use anything of this one. A barrel is among them only if it is a package's entry."""
        return self._users(_Offer(path, None), set())

    def of_name(self, path: str, name: str) -> Iterator[str]:
        """Yield the other files that use a name which this one exports."""
        return self._users(_Offer(path, name), set())

    def barrels_of(self, path: str) -> list[str]:
        """Return the file, and the files that pass on something of it, directly or not."""
        files = [path]
        for file in files:
            for link in self._imports.importers(file):
                is_barrel = ecosystem_of(file) != "python" or link.path.endswith("__init__.py")
                if link.statement.is_export and is_barrel and link.path not in files:
                    files.append(link.path)
        return files

    def count(self, path: str, name: str) -> int:
        """Return how often a name stands in a file's code. Of a file that cannot be read, it is taken to be twice."""
        uses = self._codebase.facts(read_uses, path)
        return 2 if uses is None else uses.get(name, 0)

    def _users(self, offer: _Offer, seen: set[_Offer]) -> Iterator[str]:
        if offer in seen:
            return
        seen.add(offer)
        for importer in self._candidates(offer):
            if self._imports.module(importer) is None and self._may_name(importer, offer.name):
                yield importer
            for link in self._imports.links(importer):
                if link.statement.timing != "mock" and _may_lead_to(link, offer.path):
                    yield from self._users_through(link, offer, seen)

    def _may_name(self, path: str, name: str | None) -> bool:
        return name is None or name == "default" or path in self._codebase.files_with(name)

    def _candidates(self, offer: _Offer) -> Iterator[str]:
        leads = (offer.path, _module_name(offer.path), _ANYWHERE)
        likely = {path for lead in leads for path in self._likely_by_lead.get(lead, ())}
        yield from sorted(likely - {offer.path}, key=self._likely.__getitem__)
        done: set[str] = set()
        # A file that takes the whole module, or passes it on, need not hold the name.
        for name in dict.fromkeys([None if offer.name == "default" else offer.name, None]):
            found = [path for path in self._imports.possible_importers(offer.path, name) if path not in done]
            done.update(found)
            yield from (path for path in found if path == offer.path or path not in self._likely)

    @cached_property
    def _likely_by_lead(self) -> dict[str, list[str]]:
        """The likely files, under each file or name that their imports may lead to. A large change has thousands."""
        by_lead: dict[str, list[str]] = {}
        for path in self._likely:
            leads = {_ANYWHERE} if self._imports.module(path) is None else set()
            for link in self._imports.links(path):
                specifier = link.statement.specifier
                if link.target.file:
                    leads.add(link.target.file)
                else:
                    leads.update([_python_name(specifier), *_script_names(specifier)])
            for lead in leads:
                by_lead.setdefault(lead, []).append(path)
        return by_lead

    def _users_through(self, link: Link, offer: _Offer, seen: set[_Offer]) -> Iterator[str]:
        if not link.statement.bindings and offer.name is None:
            yield link.path
        for binding in link.statement.bindings:
            if offer.name is not None and binding.name not in (offer.name, WHOLE_MODULE):
                continue
            if self._is_used(link, binding, offer):
                yield link.path
            if link.statement.is_export or self._is_exported_again(link.path, binding):
                yield from self._users_behind(link.path, binding, offer, seen)

    def _is_used(self, link: Link, binding: Binding, offer: _Offer) -> bool:
        is_python = ecosystem_of(link.path) == "python"
        if link.statement.is_export and not is_python:
            return False
        if binding.name != WHOLE_MODULE:
            return self.count(link.path, binding.alias) > 0
        if offer.name is None or offer.name == "default":
            return True
        if is_python:
            module_name = binding.alias.rpartition(".")[2]
            is_module_used = module_name == WHOLE_MODULE or self.count(link.path, module_name) > 0
            # A package that is imported only for its effect registers what it lists, as one of models does.
            if not is_module_used:
                return offer.path.endswith("__init__.py")
            return self.count(link.path, offer.name) > 0
        return self.count(link.path, offer.name) > 0 or self._is_handed_on(link, binding, offer)

    def _is_handed_on(self, link: Link, binding: Binding, offer: _Offer) -> bool:
        """Tell whether a script that takes a whole module may use members of it that it does not name."""
        if not binding.alias:
            is_barrel = posixpath.basename(offer.path).startswith("index.")
            return not (is_barrel and link.statement.timing == "lazy")
        if binding.alias == WHOLE_MODULE:
            return True
        bare_names = self._codebase.facts(read_bare_names, link.path)
        return bare_names is None or binding.alias in bare_names

    def _is_exported_again(self, path: str, binding: Binding) -> bool:
        module = self._imports.module(path)
        return module is not None and binding.alias in module.exports.values()

    def _users_behind(self, barrel: str, binding: Binding, offer: _Offer, seen: set[_Offer]) -> Iterator[str]:
        ecosystem = ecosystem_of(barrel)
        if ecosystem == "python" and not barrel.endswith("__init__.py") and self.count(barrel, binding.alias):
            return
        if is_package_entry(self._codebase, barrel):
            yield barrel
        is_loaded = ecosystem != "python" and is_loaded_by_convention(self._codebase, barrel)
        if is_loaded and not is_in_private_library(self._codebase, barrel):
            yield barrel
        for name in self._names_passed_on(barrel, binding, offer):
            yield from self._users(_Offer(barrel, name), seen)

    def _names_passed_on(self, barrel: str, binding: Binding, offer: _Offer) -> list[str | None]:
        if binding.alias != WHOLE_MODULE:
            module = self._imports.module(barrel)
            exports = module.exports if module else {}
            return [binding.alias, *(name for name, local in exports.items() if local == binding.alias)]
        if offer.name is not None or ecosystem_of(barrel) == "dart":
            return [offer.name]
        return [*sorted(self._imports.exported_names(offer.path))]


def _may_lead_to(link: Link, path: str) -> bool:
    """An import that the map cannot follow, such as one with a bundler's alias, may lead to any file of its name."""
    if link.target.kind in ("file", "builtin", "missing"):
        return link.target.file == path
    name = _module_name(path)
    specifier = link.statement.specifier
    if path.endswith(".py"):
        return link.target.kind != "package" and _python_name(specifier) == name
    return name in _script_names(specifier)


@functools.lru_cache(maxsize=PATHS_REMEMBERED)
def _module_name(path: str) -> str:
    module = posixpath.splitext(path)[0].removesuffix("/index").removesuffix("/__init__")
    return posixpath.basename(module)


def _python_name(specifier: str) -> str:
    return specifier.rpartition(".")[2]


@functools.lru_cache(maxsize=PATHS_REMEMBERED)
def _script_names(specifier: str) -> tuple[str, str]:
    """Return the last part of a script's import, with and without what may be a suffix."""
    last_part = posixpath.basename(specifier.partition("?")[0].removesuffix("/index"))
    return last_part, posixpath.splitext(last_part)[0]
