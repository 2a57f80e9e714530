"""The tests of a changed file, before and after the change."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.change.syntax import UnparsableError
from leadtech_bmad_mcp.checks.testing.cases import ASSERTION, Case, cases_of
from leadtech_bmad_mcp.rulebook.likeness import essence
from leadtech_bmad_mcp.rulebook.source import Source
from leadtech_bmad_mcp.rulebook.subjects import Patch

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_TAKES_ROWS = r"\A[\w.]+\.(?:each|for)\b|@[\w.]*(?i:parametri[sz]e|parameterized)|\[(?:Theory|TestCase|DataRow)\b"
_LOOPS = ("for_statement", "for_in_statement", "enhanced_for_statement", "foreach_statement")


class Version(Struct, frozen=True, dict=True):
    """A test on one side of the change."""

    source: Source
    case: Case

    @property
    def line(self) -> int:
        return self.source.line_at(self.case.start)

    @property
    def code(self) -> str:
        """Its text without the comments."""
        return self.source.view("code-and-strings")[self.case.start : self.case.end]

    @cached_property
    def assertions(self) -> list[str]:
        """The line on which each assertion starts."""
        lines = []
        for found in re.compile(ASSERTION).finditer(self.source.view("code"), self.case.body, self.case.end):
            line = self.source.line_at(found.start())
            lines.append(self.source.lines(line, line, "code-and-strings").strip())
        return lines

    @property
    def runs_a_table(self) -> bool:
        """Whether it takes rows from its runner, stands in a loop, or loops over its own assertions."""
        if re.search(_TAKES_ROWS, self.case.text):
            return True
        outline = self.source.outline
        assertions = re.compile(ASSERTION).finditer(self.source.view("code"), self.case.body, self.case.end)
        return any(_is_loop(node) for found in assertions for node in outline.nodes_at(found.start()))

    @property
    def steps(self) -> list[str]:
        """The lines that call something and assert nothing."""
        return [essence(line) for line in self.code.split("\n") if "(" in line and not re.search(ASSERTION, line)]


class Suite(Struct, frozen=True):
    """The tests of one file, by name. Two groups can each have a test of the same name, so the names are numbered."""

    file: FileChange
    before: dict[tuple[str, int], Version]
    after: dict[tuple[str, int], Version]

    @property
    def new_tests(self) -> list[Version]:
        """The tests that run under a name which the file did not have."""
        return [test for name, test in self.after.items() if name not in self.before and test.case.runs]

    @property
    def is_regrouped(self) -> bool:
        """Whether the new tests run a table of cases, or hold as many assertions as those that are gone."""
        gone = [test for name, test in self.before.items() if name not in self.after]
        new = self.new_tests
        if any(test.runs_a_table for test in new):
            return True
        return bool(new) and _count_assertions(new) >= _count_assertions(gone)

    def edited(self) -> Iterator[tuple[Version, Version]]:
        """Yield the old and the new version of each test that changed and still runs."""
        for name, old in self.before.items():
            new = self.after.get(name)
            if new and new.case.runs and new.code != old.code:
                yield old, new


def _is_loop(node: "SgNode") -> bool:
    if node.kind() in _LOOPS:
        return True
    function = node.field("function") if node.kind() == "call_expression" else None
    return function is not None and re.search(r"\.(?:forEach\Z|each\b)", function.text()) is not None


def _count_assertions(tests: list[Version]) -> int:
    return sum(len(test.assertions) for test in tests)


def suites_that_lose(patch: Patch, lost: re.Pattern[str]) -> Iterator[Suite]:
    """Yield the test files from which the change removes a line that holds `lost`. No other file is parsed."""
    for file in patch.change.files:
        if file.kind != "test" or not lost.search(file.removed_text):
            continue
        sides = patch.sides[file.path]
        try:
            yield Suite(file, _by_name(sides.before), _by_name(sides.after))
        except UnparsableError:
            # The scan of the files reports it as unread.
            continue


def _by_name(source: Source) -> dict[tuple[str, int], Version]:
    seen: Counter[str] = Counter()
    tests = {}
    for case in cases_of(source.text, source.language):
        seen[case.name] += 1
        tests[case.name, seen[case.name]] = Version(source, case)
    return tests
