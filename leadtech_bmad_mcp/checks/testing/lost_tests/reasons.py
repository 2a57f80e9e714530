"""What else a change does that explains why a test or an assertion is gone."""

import posixpath
import re
from collections import Counter
from functools import cached_property

from msgspec import Struct

from leadtech_bmad_mcp.change.model import Change, FileChange
from leadtech_bmad_mcp.change.snapshots import source_text
from leadtech_bmad_mcp.checks.testing.cases import ASSERTION
from leadtech_bmad_mcp.rulebook.likeness import essence

_QUOTED = r"""["']([^"']*)["']"""
_WORD = r"\w[\w-]{2,}"
_TITLE = r"""\b(?:it|test|testWidgets)\(\s*(["'`])(.{1,300}?)\1|\bdef (test\w+)"""
# Shorter titles, such as "returns the total", recur in tests of different things.
_WORDS_OF_A_TITLE = 4
# To lose fewer lines is an edit, which may be the very one that made the test fail.
_LINES_OF_A_FEATURE = 5
# To edit so many test files, and hardly any product code, is to bring a suite up to date with earlier changes.
_FILES_OF_AN_OVERHAUL = 8


class Reasons(Struct, frozen=True, dict=True):
    change: Change

    def names_retired_code(self, test_code: str) -> bool:
        """Return whether the code names something that the change removes from the product."""
        return not self._retired_words.isdisjoint(re.findall(_WORD, test_code))

    def seeks_retired_text(self, assertion: str) -> bool:
        """Return whether the assertion looks for a label or a class that the product now has less often."""
        quoted = " ".join(re.findall(_QUOTED, assertion))
        words = re.findall(_WORD, quoted.lower())
        return bool(words) and all(word in self._rarer_words for word in words)

    def is_moved(self, line: str) -> bool:
        """Return whether the change adds this line to a test file. One that it comments out has a rule of its own."""
        return essence(line) in self._added_lines

    def is_retitled(self, title: str) -> bool:
        """Return whether the change adds a test whose title is this one with a few words more or less."""
        words = _words_of(title)
        for other in self._added_titles:
            shorter, longer = sorted((words, other), key=len)
            if shorter <= longer and len(shorter) >= max(_WORDS_OF_A_TITLE, len(longer) * 2 / 3):
                return True
        return False

    def has_twin(self, suite: FileChange, titles: list[str]) -> bool:
        """Return whether another file of the folder tests the same modules, under all these titles."""
        modules = _imports(suite)
        if not modules:
            return False
        folder = posixpath.dirname(suite.path)
        for path in self.change.after.paths:
            if path == suite.path or posixpath.dirname(path) != folder or self.change.classifier.kind(path) != "test":
                continue
            text = source_text(self.change.after.read(path) or b"")
            its_titles = {quoted or name for _, quoted, name in re.findall(_TITLE, text)}
            if its_titles.issuperset(titles) and _imports_in(text, folder) == modules:
                return True
        return False

    def is_reworked(self, suite: FileChange) -> bool:
        """Return whether the module that this file tests loses code too."""
        return any(file.removed_text for file in self._modules_of(suite))

    def loses_its_aspect(self, suite: FileChange) -> bool:
        """Return whether a whole file such as `test_cart_guests.py` goes while `cart.py` loses code."""
        edited = tuple(stem_of(file.path) + joint for file in self._product if file.removed_text for joint in "_-")
        return suite.status == "deleted" and stem_of(suite.path).startswith(edited)

    def may_explain(self, suite: FileChange) -> bool:
        """Return whether the tests check as much as before, are overhauled, or cover code that shrinks."""
        if self._assertions_gained >= 0 or self._is_overhaul:
            return True
        tested = {posixpath.basename(module) for module in _imports(suite)} | {stem_of(suite.path)}
        modules = [file for file in self._product if stem_of(file.path) in tested]
        lines_lost = sum(file.removed_text.count("\n") - file.added_text.count("\n") for file in modules)
        return lines_lost >= _LINES_OF_A_FEATURE

    def is_retired(self, suite: FileChange) -> bool:
        """Return whether the module that this file tests is gone, or the file is split into others."""
        if any(file.status == "deleted" for file in self._modules_of(suite)):
            return True
        if suite.status != "deleted":
            return False
        heirs = [file for file in self.change.files if file.kind == "test" and file.status == "added"]
        if any(stem_of(suite.path) in stem_of(file.path) for file in heirs):
            return True
        return any(self._is_missing(module) for module in _imports(suite))

    def _modules_of(self, suite: FileChange) -> list[FileChange]:
        return [file for file in self._product if stem_of(file.path) == stem_of(suite.path)]

    def _is_missing(self, module: str) -> bool:
        """Return whether the project has the module's folder and not the module, which an earlier change removed."""
        folder = posixpath.dirname(module)
        return f"/{folder}/" in self._paths and not re.search(rf"/{re.escape(module)}[./]", self._paths)

    @cached_property
    def _paths(self) -> str:
        return "".join(f"\n/{path}" for path in self.change.after.paths)

    @cached_property
    def _product(self) -> list[FileChange]:
        return [file for file in self.change.files if file.kind == "source"]

    @cached_property
    def _is_overhaul(self) -> bool:
        edited = [file for file in self.change.files if file.kind == "test" and file.added_text and file.removed_text]
        return len(edited) >= _FILES_OF_AN_OVERHAUL and len(self._product) <= 1

    @cached_property
    def _assertions_gained(self) -> int:
        gained = 0
        for file in self.change.files:
            if file.kind == "test":
                gained += len(re.findall(ASSERTION, file.added_text))
                gained -= len(re.findall(ASSERTION, file.removed_text))
        return gained

    @cached_property
    def _retired_words(self) -> set[str]:
        retired: set[str] = set()
        for file in self._product:
            if file.removed_text:
                retired |= set(re.findall(_WORD, file.removed_text)) - set(re.findall(_WORD, file.after))
        return {word for word in retired if not word.isdigit()}

    @cached_property
    def _rarer_words(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for file in self._product:
            counts.update(re.findall(_WORD, file.removed_text.lower()))
            counts.subtract(re.findall(_WORD, file.added_text.lower()))
        return Counter({word: count for word, count in counts.items() if count > 0})

    @cached_property
    def _added_titles(self) -> list[set[str]]:
        added = "\n".join(file.added_text for file in self.change.files if file.kind == "test")
        return [_words_of(quoted or name) for _, quoted, name in re.findall(_TITLE, added)]

    @cached_property
    def _added_lines(self) -> set[str]:
        lines: set[str] = set()
        for file in self.change.files:
            if file.kind == "test":
                lines.update(essence(line).lstrip("#/") for line in file.added_text.split("\n"))
        return lines


def _words_of(title: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", title.lower()))


def stem_of(path: str) -> str:
    """Return the name that a module and its test file share: `cart` for `test_cart.py` and for `cart.spec.ts`."""
    name = posixpath.basename(path).partition(".")[0]
    return re.sub(r"^test_|_test$|Tests?$", "", name)


def _imports(suite: FileChange) -> list[str]:
    return _imports_in(suite.before, posixpath.dirname(suite.path))


def _imports_in(text: str, folder: str) -> list[str]:
    """Return the dotted Python modules and the relative scripts that the text imports, as paths with no suffix."""
    dotted = re.findall(r"(?m)^[ \t]*(?:from|import) (\w+(?:\.\w+)+)", text)
    relative = re.findall(r"""from ["'](\.\.?/[^"'\n]+?)(?:\.js)?["']""", text)
    return [name.replace(".", "/") for name in dotted] + [posixpath.normpath(f"{folder}/{name}") for name in relative]
