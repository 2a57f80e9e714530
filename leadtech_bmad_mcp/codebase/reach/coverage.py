"""Which modules the tests reach, as far as names and imports show it."""

import posixpath
import re
from functools import cached_property

from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.modules.model import Import
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.packages import Packages
from leadtech_bmad_mcp.codebase.reach.loading import is_loaded_by_convention
from leadtech_bmad_mcp.codebase.reach.users import Users
from leadtech_bmad_mcp.codebase.reach.uses import read_replaced_classes

_TEST_AFFIX = re.compile(r"^test_|(?:[._-](?:unit|integration|int|e2e))?[._-](?:test|spec)s?$")
_TEST_NAME = re.compile(r"(?:^|/)test(?:s|_[^/]*)\.py$|[._-](?:test|spec)s?\.\w+$|/__tests__/[^/]+$")
# These names say what a file is to its framework. Its folder says what it is about.
_ROLE_NAMES = ("route", "page", "layout", "index", "actions", "views", "models", "router", "service", "+server")
_DRIVERS: dict[str | None, tuple[str, ...]] = {
    "npm": ("supertest", "testClient", "app inject", "app request"),
    "python": ("TestClient", "AsyncClient", "APIClient", "client get", "client post"),
}
# These reach code in any language. The drivers above run an app in their own process.
_OUTSIDE_DRIVERS = ("playwright", "cy visit", "fetch localhost")
# What so many files depend on is taken to be reached.
_MOST_FILES = 60


class Coverage:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._imports = codebase.view(Imports)
        self._users = Users(codebase)

    def has_own_test(self, path: str) -> bool:
        """Tell whether a test is named after the file."""
        return bool(self._tests_named_after(path))

    def is_run_by_its_own_test(self, path: str) -> bool:
        """A name alone shows little: the test may be for a namesake, or for a copy of the code."""
        return any(self._runs(test, path) for test in self._tests_named_after(path))

    def _tests_named_after(self, path: str) -> list[str]:
        stem = _plain(_stem_of(path))
        subject = _plain(_subject_of(path))
        tests = self._tests_by_name.get(stem, [])
        if stem in _ROLE_NAMES:
            tests = [test for test in tests if subject in _plain(test)]
            tests += self._tests_by_name.get(subject, [])
        else:
            tests = [test for test in tests if not self._is_for_a_namesake(test, path)]
        return [test for test in tests if ecosystem_of(test) == ecosystem_of(path) and self._may_test(test, path)]

    def has_test_of_its_subject(self, path: str) -> bool:
        """Tell whether a user such as `cart.routes.ts` of `cart.service.ts` has a test that does not mock the file."""
        users = [user for user in self._users.of_file(path) if _subject_of(user) == _subject_of(path)]
        tests = [test for user in users for test in self._tests_by_name.get(_plain(_stem_of(user)), ())]
        return any(not self._mocks_any(test, [path]) for test in tests)

    def may_be_reached(self, path: str) -> bool:
        """Tell whether a test uses the file, or uses code that does, without mocking it on the way."""
        chains = [[path]]
        seen = {path}
        for chain in chains:
            file = chain[-1]
            is_served = _is_assembly(file) or is_loaded_by_convention(self._codebase, file)
            if is_served and any(map(self.is_driven, chain)):
                return True
            if _is_assembly(file) and file != path:
                continue
            for user in self._users.of_file(file):
                if self._codebase.role(user) == "test":
                    if not self._mocks_any(user, chain):
                        return True
                elif user not in seen:
                    seen.add(user)
                    chains.append([*chain, user])
            if len(seen) > _MOST_FILES:
                return True
        return False

    def is_imported_by_a_test(self, path: str) -> bool:
        """Tell whether a test takes code from the file itself, and does not mock it."""
        importers = self._imports.possible_importers(path)
        return any(self._codebase.role(other) == "test" and self._runs(other, path) for other in importers)

    def _runs(self, test: str, path: str) -> bool:
        statements = [link.statement for link in self._imports.links(test) if link.target.file == path]
        return any(map(_takes_code, statements)) and not self._mocks_any(test, [path])

    @cached_property
    def test_count(self) -> int:
        return sum(map(len, self._tests_by_name.values()))

    def is_driven(self, path: str) -> bool:
        """Tell whether a test that sends requests, or drives a browser, names what the file is about."""
        if _is_assembly(path):
            return False
        subject = re.split(r"_|(?<=[a-z])(?=Rout|Controller|Page|Screen|View)", _subject_of(path).lstrip("_"))[0]
        drivers = _DRIVERS.get(ecosystem_of(path), ())
        holders = self._codebase.files_with(*(f"{subject} {driver}" for driver in drivers))
        holders = [holder for holder in holders if ecosystem_of(holder) == ecosystem_of(path)]
        holders += self._codebase.files_with(*(f"{subject} {driver}" for driver in _OUTSIDE_DRIVERS))
        return any(self._codebase.role(holder) == "test" for holder in holders)

    def _may_test(self, test: str, path: str) -> bool:
        """Tell whether the test is in the file's own package, or in one around it."""
        return path.startswith(self._codebase.view(Packages).prefix_of(test, ecosystem_of(test) or "npm"))

    def _is_for_a_namesake(self, test: str, path: str) -> bool:
        """Tell whether the test's folders point to another file of this name, as `test_api/` does to `api/`."""
        namesakes = self._paths_by_name.get(posixpath.basename(path), [])
        namesakes = [other for other in namesakes if self._codebase.role(other) == "product"]
        closeness = _shared_folder_words(test, path)
        return any(_shared_folder_words(test, other) > closeness for other in namesakes)

    def _mocks_any(self, test: str, paths: list[str]) -> bool:
        links = self._imports.links(test)
        mocked = {link.target.file for link in links if link.statement.timing == "mock"}
        actual = {link.target.file for link in links if link.statement.timing == "lazy"}
        if not (mocked - actual).isdisjoint(paths):
            return True
        replaced = self._codebase.facts(read_replaced_classes, test) or ()
        return any(self._imports.origin_of(test, name).place in paths for name in replaced)

    @cached_property
    def _paths_by_name(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for path in self._codebase.paths:
            paths.setdefault(posixpath.basename(path), []).append(path)
        return paths

    @cached_property
    def _tests_by_name(self) -> dict[str, list[str]]:
        tests: dict[str, list[str]] = {}
        for path in self._codebase.paths:
            if ("test" in path or "spec" in path) and _TEST_NAME.search(path):
                name = _TEST_AFFIX.sub("", _stem_of(path))
                tests.setdefault(_plain(name), []).append(path)
        return tests


def _takes_code(statement: Import) -> bool:
    """Tell whether an import gives a test something to run. A type or an error class does not."""
    if statement.timing == "types":
        return False
    return not statement.bindings or not all(binding.alias.endswith("Error") for binding in statement.bindings)


def _shared_folder_words(one: str, other: str) -> int:
    first, second = (set(re.split(r"[/_-]", posixpath.dirname(path))) for path in (one, other))
    return len(first & second)


def _is_assembly(path: str) -> bool:
    """Tell whether a file puts the application together. A test that starts it loads everything, and runs little."""
    return re.search(r"(?:^|/)(?:main|app|server|urls)\.(?:py|[cm]?[jt]s)$|\.module\.ts$", path) is not None


def _subject_of(path: str) -> str:
    """Return what a file is about: `orders` for `orders.controller.ts` and for `orders/[id]/route.ts`."""
    *folders, name = path.split("/")
    subject = name.partition(".")[0]
    if subject not in _ROLE_NAMES:
        return subject
    return next((folder for folder in reversed(folders) if folder[0].isalnum()), subject)


def _stem_of(path: str) -> str:
    return posixpath.basename(path).rpartition(".")[0]


def _plain(name: str) -> str:
    return re.sub(r"[._-]", "", name).lower()
