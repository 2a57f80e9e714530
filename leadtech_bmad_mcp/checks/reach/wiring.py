"""Whether product code reaches a file or a name, on one side of a change."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from leadtech_bmad_mcp.change.model import Change
from leadtech_bmad_mcp.checks.reach.changes import product_modules
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.reach import loading
from leadtech_bmad_mcp.codebase.reach.users import Users


class Unused(Struct, frozen=True):
    tests: tuple[str, ...]
    """The tests that use it all the same."""

    @property
    def evidence(self) -> str:
        """It follows the name of what is unused."""
        if self.tests:
            return f"is used only by tests, such as `{self.tests[0]}`"
        return "is used nowhere"


class Wiring:
    """Each `unused_` method returns None where the thing is used, or may be."""

    def __init__(self, codebase: Codebase, change: Change) -> None:
        self._codebase = codebase
        self._changed = [file.path for file in product_modules(change) if file.path in codebase.paths]
        self._entries: dict[str, bool] = {}
        self.users = Users(codebase, self._changed)

    def unused_file(self, path: str) -> Unused | None:
        if self.is_entry(path):
            return None
        unused = self._unless_in_product(self.users.of_file(path))
        if unused is None or loading.is_under_computed_import(self._codebase, path):
            return None
        if loading.is_named_in_a_string(self._codebase, path):
            return None
        names = self._codebase.view(Imports).exported_names(path) - {"default"}
        return None if any(self._may_be_imported_unseen(path, name) for name in names) else unused

    def unused_name(self, path: str, name: str) -> Unused | None:
        """For a name that is declared at the top of the file."""
        if self.users.count(path, name) > 1:
            return None
        return self.unused_elsewhere(path, name)

    def unused_elsewhere(self, path: str, name: str) -> Unused | None:
        """Like `unused_name`, whatever the file itself does with the name."""
        module = self._codebase.view(Imports).module(path)
        if module is None or self.is_entry(path):
            return None
        exported_as = [export for export, local in module.exports.items() if local == name]
        if name in (module.common_js_exports or ()):
            exported_as = [name]
        elif module.has_unknown_exports:
            return None
        unused = self._unless_in_product(user for export in exported_as for user in self.users.of_name(path, export))
        if unused is None or self._may_be_loaded_unseen(path, name) or self._is_named_outside_imports(name):
            return None
        return None if self._may_be_imported_unseen(path, name) else unused

    def is_private_and_unused(self, path: str, name: str) -> bool:
        """Tell whether a file neither uses nor offers a name. Even an entry point can leave such a name unused."""
        if self.users.count(path, name) != 1:
            return False
        module = self._codebase.view(Imports).module(path)
        if module is None or module.has_unknown_exports:
            return False
        is_offered = name in module.exports.values() and not name.startswith("_")
        return not is_offered and not any(self._other_holders(path, name))

    def unused_word(self, path: str, name: str) -> Unused | None:
        """For a member of a class, which no import names: any use of the word counts."""
        if self.users.count(path, name) != 1:
            return None
        if any(self.users.count(other, name) for other in self._changed if other != path):
            return None
        return self._unless_in_product(self._other_holders(path, name))

    def is_entry(self, path: str) -> bool:
        """Tell whether a framework loads the file, or its package offers it."""
        if path not in self._entries:
            is_loaded = loading.is_loaded_by_convention(self._codebase, path)
            self._entries[path] = is_loaded or loading.is_package_entry(self._codebase, path)
        return self._entries[path]

    def is_public(self, path: str) -> bool:
        """Tell whether the file's package offers something of it to others."""
        return any(loading.is_package_entry(self._codebase, file) for file in self.users.barrels_of(path))

    def _may_be_loaded_unseen(self, path: str, name: str) -> bool:
        """Tell whether a computed import, or a tool that is given the file's path, may use this name.

        If the product also imports the file, the tool counts only where another file spells the name.
        """
        if loading.is_under_computed_import(self._codebase, path):
            return True
        if not loading.is_named_in_a_string(self._codebase, path):
            return False
        is_imported = self._unless_in_product(self.users.of_file(path)) is None
        return not is_imported or self._unless_in_product(self._other_holders(path, name)) is None

    def _other_holders(self, path: str, name: str) -> Iterator[str]:
        holders = [other for other in self._codebase.files_with(name) if other != path]
        return (other for other in holders if self.users.count(other, name))

    def _is_named_outside_imports(self, name: str) -> bool:
        """A template or a setting can name a function, and so can a script that shares the page with its file."""
        holders = [other for other in self._codebase.files_with(name) if ecosystem_of(other) is None]
        return any(self._codebase.role(other) != "test" and self.users.count(other, name) for other in holders)

    def _may_be_imported_unseen(self, path: str, name: str) -> bool:
        """Tell whether a script takes this name by an import that the map cannot follow, as one into built files."""
        if ecosystem_of(path) != "npm":
            return False
        imports = self._codebase.view(Imports)
        for holder in self._codebase.files_with(f"import {name}"):
            if ecosystem_of(holder) != "npm" or loading.is_test(self._codebase, holder):
                continue
            for link in imports.links(holder):
                for binding in link.statement.bindings:
                    if binding.name == name and imports.origin_of_binding(link, binding).kind == "unknown":
                        return True
        return False

    def _unless_in_product(self, users: Iterable[str]) -> Unused | None:
        tests = []
        for user in users:
            if not loading.is_test(self._codebase, user) or self._is_stand_in(user):
                return None
            tests.append(user)
        return Unused(tuple(tests))

    def _is_stand_in(self, path: str) -> bool:
        """Tell whether it is a mock or a fixture that the product itself runs on."""
        if "mock" not in path and "fixture" not in path:
            return False
        return any(not loading.is_test(self._codebase, user) for user in self.users.of_file(path))
