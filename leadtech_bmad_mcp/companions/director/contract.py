"""What `red` and `green` need. Each compares the project with an earlier moment, and judges no test's strength."""

import re
from functools import cached_property

from msgspec import Struct

from leadtech_bmad_mcp.companions.director.compare import Difference, changed_tests, has_new_test
from leadtech_bmad_mcp.companions.director.evidence import Evidence
from leadtech_bmad_mcp.companions.director.reports import Case, TestKey, id_of
from leadtech_bmad_mcp.companions.director.sides import Sides
from leadtech_bmad_mcp.companions.director.source import changed_source, withdrawn_additions
from leadtech_bmad_mcp.companions.director.state import Baseline

WAY_BACK = 'To change a test on purpose, call run_cycle_step with `decision: "red"` and a `reason`.'

_SYNTAX_ERROR = re.compile(r"SyntaxError|IndentationError|invalid JS syntax|Transform failed|Parse failure")


def baseline_at_start(evidence: Evidence) -> Baseline:
    """Returns what a cycle begins with.

    A test that fails already can be the first red, unless it is a committed test that uncommitted code may have broken.
    """
    baseline = evidence.baseline()
    uncommitted = baseline.code.uncommitted.keys()
    source_is_committed = uncommitted.isdisjoint(evidence.sides.source)
    for case in evidence.failures:
        if source_is_committed or evidence.path_of(case.file) in uncommitted:
            baseline.written_ahead.append(case.key)
        else:
            baseline.broken.append(case.key)
    return baseline


class Red(Struct, frozen=True, dict=True):
    """Red needs a new failing test, with every earlier test unchanged and passing."""

    evidence: Evidence
    start: Baseline
    """The project when the iteration began."""
    has_reason: bool
    """The agent gave a reason to change tests. A changed test that fails then counts as new."""

    def objections(self) -> list[str]:
        run = self.evidence.run
        if run.problem:
            return [run.problem]
        unparsed = [case for case in run.having("unloadable") if _SYNTAX_ERROR.search(case.message)]
        if unparsed:
            return [f"Does not parse: {case.id}: {case.message}" for case in unparsed]
        found = [*self._broken_tests(), *self._missing_failure()]
        if self.has_reason:
            return found
        for path in self.changed_source():
            found.append(f"Code changed before its test failed: {path}. Undo that until `green`. A new stub may stay.")
        if changes := self.changes():
            found += [WAY_BACK, *changes]
        return found

    def changes(self) -> list[str]:
        """Returns what became of earlier tests."""
        expected = [key for key in [*self.start.passing, *self.start.broken] if key[1] and not self._is_hidden(key)]
        lost = [f"Removed or skipped: {id_of(key)}" for key in self.evidence.lost(expected)]
        return [*lost, *(f"Changed: {difference}" for difference in self._differences)]

    def changed_source(self) -> list[str]:
        return changed_source(self._before, self.evidence.sides)

    def needed_at_green(self) -> list[TestKey]:
        """Returns the tests that do not pass now, and must."""
        hidden = [key for key in self.start.passing if self._is_hidden(key) and not self._was_changed(key[0])]
        return [*hidden, *(case.key for case in self.evidence.failures)]

    def _broken_tests(self) -> list[str]:
        broken = [case for case in self.evidence.failures if not self._is_new(case)]
        newly = [case for case in broken if case.key not in self.start.broken]
        return [f"An earlier test fails: {case.id}: {case.message}" for case in newly]

    def _missing_failure(self) -> list[str]:
        if any(map(self._is_new, self.evidence.failures)):
            return []
        if self.evidence.failures:
            return ["No new test fails. Red needs one that does."]
        if self.evidence.unwritten:
            return [f"Only generated tests fail. Fill one in, such as {self.evidence.unwritten[0].id}."]
        if self.has_reason:
            return ["Every test passes. Take the code out until the changed test fails, and put it back at `green`."]
        return ["Every test passes. Red needs one that fails."]

    def _is_new(self, case: Case) -> bool:
        if case.key in self.start.written_ahead or self._was_changed(case.file):
            return True
        if case.name:
            return case.key not in self._earlier_tests
        path = self.evidence.path_of(case.file)
        return path is None or has_new_test(path, self._before, self.evidence.sides)

    def _was_changed(self, file: str) -> bool:
        """Tells whether a reason covers a change to this file, or to something that any test may rest on."""
        if not self.has_reason:
            return False
        changed = {difference.path for difference in self._differences}
        return self.evidence.path_of(file) in changed or not changed <= self._files_with_tests

    def _is_hidden(self, key: TestKey) -> bool:
        """A file that imports what is not written yet does not load, and so hides its earlier tests."""
        return (self.evidence.path_of(key[0]) or key[0]) in self._unloadable_files

    @cached_property
    def _unloadable_files(self) -> set[str]:
        return {self.evidence.path_of(case.file) or case.file for case in self.evidence.run.having("unloadable")}

    @cached_property
    def _earlier_tests(self) -> set[TestKey]:
        return {*self.start.passing, *self.start.broken}

    @cached_property
    def _files_with_tests(self) -> set[str | None]:
        return {self.evidence.path_of(file) for file, _ in self._earlier_tests}

    @cached_property
    def _before(self) -> Sides:
        return self.evidence.sides_at(self.start)

    @cached_property
    def _differences(self) -> list[Difference]:
        if not self._earlier_tests and not self._before.tests:
            return []
        found = changed_tests(self._before, self.evidence.sides)
        if self._earlier_tests:
            return found
        # While no test has run, the runner is still being set up.
        return [difference for difference in found if difference.path in self._before.tests]


def green_objections(evidence: Evidence, red: Baseline, start: Baseline) -> list[str]:
    """From red to green the tests do not change at all, and the code does."""
    found = evidence.not_passing(red)
    at_red = evidence.sides_at(red)
    if changed := at_red.differing_tests(evidence.sides):
        return [WAY_BACK, *(f"Changed since red: {path}" for path in changed), *found]
    if found:
        return found
    if evidence.sides.product in (red.product, start.product):
        return ["The tests pass on code that has not changed, so their failure showed nothing.", WAY_BACK]
    at_start = evidence.sides_at(start)
    if changed_source(at_start, at_red):
        # Only a reason lets that through red, and a first try at the code may then be taken back.
        return []
    advice = "was added before red and is gone again, so it may be why the test failed. Keep it until `refactor`."
    return [f"{addition} {advice}" for addition in withdrawn_additions(at_start, at_red, evidence.sides)]
