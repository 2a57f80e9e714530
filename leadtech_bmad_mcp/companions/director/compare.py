"""Tells whether the tests of an earlier moment are still there as they were.

A file may grow by new tests, and by imports and helpers under new names. Anything else is a change:
nothing here judges whether a change makes a test weaker.
"""

import posixpath
import re
from collections import Counter
from pathlib import PurePosixPath

from msgspec import Struct

from leadtech_bmad_mcp.change.kinds import is_code
from leadtech_bmad_mcp.change.languages import language_of
from leadtech_bmad_mcp.change.syntax import UnparsableError
from leadtech_bmad_mcp.checks.testing.cases import cases_of
from leadtech_bmad_mcp.companions.director.parts import Part, parts_of
from leadtech_bmad_mcp.companions.director.scaffolds import UNWRITTEN
from leadtech_bmad_mcp.companions.director.sides import Sides, is_runner_setting
from leadtech_bmad_mcp.companions.director.source import keeps_every_line, lost_names, moved_names

_WORD = re.compile(r"[^\W\d]\w*+")
# The names that pytest and unittest call or read by themselves.
_HOOK_NAME = re.compile(r"pytest_\w+|pytestmark|collect_ignore\w*|(?:async)?(?i:set_?up|tear_?down)\w*|__\w+__|run")
# Vitest and Jest lift a module mock to the top of its file, wherever it is written.
_REACHES_OTHER_TESTS = re.compile(r"\bautouse\b|\b(?:vi|jest)\s*+\.\s*+(?:mock|unmock|hoisted)\b")
_LOADED_BY_NAME = ("conftest.py", "__init__.py")


class Difference(Struct, frozen=True):
    path: str
    what: str

    def __str__(self) -> str:
        return f"{self.path}: {self.what}"


def changed_tests(before: Sides, after: Sides, follow_renames: bool = False) -> list[Difference]:
    """Returns how the earlier tests, or what they rest on, have changed. What was only added is left out."""
    comparison = _Comparison(before, after, set(), {})
    if follow_renames:
        comparison = _Comparison(before, after, _renamed_words(before, after), moved_names(before, after))
    found = _changed_support(before, after)
    for path in sorted({*before.tests, *after.tests}):
        if before.tests.get(path) != after.tests.get(path):
            found += [Difference(path, what) for what in dict.fromkeys(comparison.changes_in(path))]
    return found


def has_new_test(path: str, before: Sides, after: Sides) -> bool:
    """Tells whether a file holds a written test that it did not hold before."""
    old, new = before.tests.get(path, ""), after.tests.get(path, "")
    try:
        earlier = {case.text for case in cases_of(old, language_of(path))}
        current = [case.text for case in cases_of(new, language_of(path))]
    except UnparsableError:
        return old != new
    if not current:
        return old != new
    return any(text not in earlier and UNWRITTEN not in text for text in current)


class _Comparison(Struct, frozen=True):
    before: Sides
    after: Sides
    renamed: set[str]
    moved: dict[str, tuple[str, str]]
    """For each name that moved in the code, the file that it left and the one that it came into."""

    def changes_in(self, path: str) -> list[str]:
        is_new = path not in self.before.tests
        if is_new and self._shadows_source(path):
            return ["it is new, and can stand in for the code of that name"]
        if is_new and posixpath.basename(path) not in _LOADED_BY_NAME:
            return []
        old, new = self.before.tests.get(path, ""), self.after.tests.get(path, "")
        old_parts, new_parts = _written_parts(path, old), _written_parts(path, new)
        if old_parts is None or new_parts is None:
            return [] if _only_gained_tests(path, old, new) else ["it was changed or removed"]
        if is_new and not self._has_earlier_tests(posixpath.dirname(path)):
            # Fixtures stay in their folder, and only pytest's hooks reach beyond it.
            new_parts = [part for part in new_parts if part.label.startswith("pytest_")]
        moved = self._moved_parts(old_parts)
        still_used = _names_in([part for part in [*new_parts, *moved] if part.kind != "import"])
        found = []
        gone = self._without(old_parts, [*new_parts, *moved])
        for part in gone:
            if part.kind != "import" or still_used.intersection(part.binds):
                found.append(f"`{part.label}` was changed or removed")
        rewritten = {part.label for part in gone}
        for part in self._intruders(old_parts, new_parts, self._fixture_names(path)):
            if part.label not in rewritten:
                found.append(f"`{part.label}` is new, and can alter earlier tests")
        return found

    def _has_earlier_tests(self, folder: str) -> bool:
        return any(PurePosixPath(path).is_relative_to(folder) for path in self.before.tests)

    def _moved_parts(self, old_parts: list[Part]) -> list[Part]:
        """Returns the parts of each new file that took over some of these tests, and gives them nothing new."""
        tests = [part for part in old_parts if part.kind == "test"]
        moved = []
        for path in sorted(self.after.tests.keys() - self.before.tests.keys()):
            parts = _written_parts(path, self.after.tests[path]) or []
            if len(self._without(tests, parts)) < len(tests) and not self._intruders(old_parts, parts, set()):
                moved += parts
        return moved

    def _intruders(self, old_parts: list[Part], new_parts: list[Part], taken: set[str]) -> list[Part]:
        """Returns the added parts that earlier tests would run with, or would find under a name that they use."""
        kept = self._without(old_parts, self._without(old_parts, new_parts))
        taken = taken | {name for part in kept for name in part.binds}
        taken |= _names_in(kept) | _names_in([part for part in old_parts if part.kind == "test"])
        old_groups = {(), *((*part.groups, part.title) for part in old_parts if part.kind == "group")}
        old_titles = {(part.groups, part.title) for part in old_parts if part.title}
        found = []
        for part in self._without(new_parts, old_parts):
            if part.groups not in old_groups:
                intrudes = "autouse" not in part.text and bool(_REACHES_OTHER_TESTS.search(part.text))
            elif part.kind == "statement" or _REACHES_OTHER_TESTS.search(part.text):
                intrudes = True
            elif part.kind in ("test", "group"):
                intrudes = (part.groups, part.title) in old_titles or not taken.isdisjoint(part.binds)
            else:
                intrudes = any(name in taken or _HOOK_NAME.fullmatch(name) for name in part.binds)
            if intrudes:
                found.append(part)
        return found

    def _without(self, parts: list[Part], others: list[Part]) -> list[Part]:
        """Returns the parts that have no equal among the others."""
        unmatched = Counter(map(self._identity, others))
        left = []
        for part in parts:
            identity = self._identity(part)
            if unmatched[identity]:
                unmatched[identity] -= 1
            else:
                left.append(part)
        return left

    def _identity(self, part: Part) -> tuple[object, ...]:
        if self._imports_a_moved_name(part):
            return part.groups, part.tokens[1:]
        if not self.renamed:
            return part.groups, part.tokens
        tokens = []
        for kind, text in part.tokens:
            if kind == "module" or "identifier" in kind:
                text = _WORD.sub(lambda word: "*" if word[0] in self.renamed else word[0], text)
            tokens.append((kind, text))
        return part.groups, tuple(tokens)

    def _imports_a_moved_name(self, part: Part) -> bool:
        """Tells whether a part imports such a name from the file that it left, or from the one that it came into."""
        if part.kind != "import":
            return False
        _, module = part.tokens[0]
        # TypeScript imports `cart.ts` as `cart.js`.
        words = set(_WORD.findall(module)) - {"js"}
        files = [file for name in part.names for file in self.moved.get(name, ())]
        return any(words <= set(_WORD.findall(file)) for file in files)

    def _fixture_names(self, path: str) -> set[str]:
        """A fixture hides one of the same name in a `conftest.py` further up."""
        names: set[str] = set()
        for other, text in self.before.tests.items():
            if other != path and posixpath.basename(other) == "conftest.py":
                declarations = [part for part in _written_parts(other, text) or () if part.kind == "declaration"]
                names.update(name for part in declarations for name in part.binds)
        return names

    def _shadows_source(self, path: str) -> bool:
        """pytest puts a test's folder first on the import path, and Jest takes a package's mock unasked."""
        if "__mocks__/" in path:
            return True
        folder, name = posixpath.split(path.removesuffix("/__init__.py").removesuffix(".py"))
        if not path.endswith(".py") or f"{folder}/__init__.py" in self.before.tests:
            return False
        imports_it = re.compile(rf"^(?:from|import) {re.escape(name)}\b", re.MULTILINE)
        is_source = any(name in each.removesuffix(".py").split("/") for each in self.before.source)
        return is_source and any(map(imports_it.search, self.before.tests.values()))


def _changed_support(before: Sides, after: Sides) -> list[Difference]:
    """New data is harmless until a test reads it. A runner loads a new setting, or new ignored code, by itself."""
    if before.support is None or after.support is None:
        return []
    found = []
    for path in sorted({*before.support, *after.support}):
        if before.support.get(path) == after.support.get(path):
            continue
        if path in before.support:
            found.append(Difference(path, "it was changed or removed"))
        elif is_runner_setting(path) or is_code(path):
            found.append(Difference(path, "it is new, and can alter earlier tests"))
    return found


def _written_parts(path: str, text: str) -> list[Part] | None:
    """Returns a file's parts without the tests that wait to be written, or None if it cannot be cut into parts."""
    parts = parts_of(path, text)
    if parts is None:
        return None
    return [part for part in parts if not _is_placeholder(part)]


def _is_placeholder(part: Part) -> bool:
    if part.kind != "test":
        return False
    return part.text.startswith(("it.todo(", "test.todo(")) or any(UNWRITTEN in text for _, text in part.tokens)


def _names_in(parts: list[Part]) -> set[str]:
    return {name for part in parts for name in part.names}


def _renamed_words(before: Sides, after: Sides) -> set[str]:
    """Returns the words that left both the code and the tests, and those that came into both."""
    old_source, new_source = _words_in(before.source), _words_in(after.source)
    gone = ((old_source - new_source) | lost_names(before, after)) - _names_of_tests(after)
    come = ((new_source - old_source) | lost_names(after, before)) - _names_of_tests(before)
    return gone | come if gone and come else set()


def _words_in(texts: dict[str, str]) -> set[str]:
    return {word for path, text in texts.items() for word in _WORD.findall(f"{path} {text}")}


def _names_of_tests(sides: Sides) -> set[str]:
    """The words of the tests, without those in strings. A title may keep the name that the code gave up."""
    code = {path: re.sub(r"""(["'`]).*?\1""", "", text) for path, text in sides.tests.items()}
    return {word for text in code.values() for word in _WORD.findall(text)}


def _only_gained_tests(path: str, old: str, new: str) -> bool:
    """For the other languages: every line is still there, and every test is whole."""
    try:
        earlier = [case.text for case in cases_of(old, language_of(path))]
    except UnparsableError:
        return False
    return bool(earlier) and all(text in new for text in earlier) and keeps_every_line(old, new)
