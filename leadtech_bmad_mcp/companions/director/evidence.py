"""One run of the tests and the code that it ran on, held against a baseline."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from leadtech_bmad_mcp.companions.director.compare import changed_tests
from leadtech_bmad_mcp.companions.director.reports import Case, TestKey, id_of
from leadtech_bmad_mcp.companions.director.scaffolds import UNWRITTEN
from leadtech_bmad_mcp.companions.director.sides import Divider, Sides
from leadtech_bmad_mcp.companions.director.state import Baseline
from leadtech_bmad_mcp.companions.director.suite import SuiteRun
from leadtech_bmad_mcp.companions.snapshot import Code

_PLACEHOLDER_FAILURE = re.compile(rf"[\w.-]+ {UNWRITTEN}")


class Evidence(Struct, frozen=True, dict=True):
    run: SuiteRun
    divider: Divider
    """It read the project before the run."""

    @property
    def code(self) -> Code:
        return self.divider.code

    @property
    def sides(self) -> Sides:
        return self.divider.now

    def sides_at(self, baseline: Baseline) -> Sides:
        tests, source = self.divider.divide(self.code.texts_at(baseline.code))
        return Sides(tests, source, baseline.support, baseline.product)

    @cached_property
    def unwritten(self) -> list[Case]:
        """The generated tests that nobody has filled in. They neither make a cycle red nor keep it from green."""
        return [case for case in self.run.having("failed") if self._is_unwritten(case)]

    @cached_property
    def failures(self) -> list[Case]:
        """The failures of tests that are written."""
        return [case for case in self.run.failures if not self._is_unwritten(case)]

    @property
    def is_green(self) -> bool:
        return not (self.run.problem or self.failures)

    def reasons_not_green(self) -> list[str]:
        if self.run.problem:
            return [self.run.problem]
        return [f"Fails: {case.id}: {case.message}" for case in self.failures]

    def path_of(self, file: str) -> str | None:
        """Returns the path of a file as a report names it. pytest writes `tests.test_cart.TestSum`."""
        if file in self.code.texts:
            return file
        names = file.split(".")
        while names:
            path = self._python_modules.get(".".join(names))
            if path:
                return path
            names.pop()
        return None

    def baseline(self, also: Iterable[TestKey] = ()) -> Baseline:
        """`also` are tests that do not pass yet, and must."""
        passing = Counter(case.key for case in self.run.having("passed")) | Counter(also)
        return Baseline(
            code=self.code.snapshot(),
            passing=list(passing.elements()),
            support=self.sides.support,
            product=self.sides.product,
        )

    def lost(self, expected: list[TestKey]) -> list[TestKey]:
        """Returns the expected tests that did not run. One that moved to another file under its name still did."""
        ran = Counter(case.key for case in [*self.run.having("passed"), *self.failures] if case.name)
        unexpected = ran - Counter(expected)
        spare_names = Counter(name for _, name in unexpected.elements())
        lost: list[TestKey] = []
        for file, name in (Counter(expected) - ran).elements():
            if not name:
                # The file did not load then, so its tests had no names. It must now bring one.
                if self.path_of(file) not in {self.path_of(other) for other, _ in unexpected}:
                    lost.append((file, name))
            elif spare_names[name]:
                spare_names[name] -= 1
            else:
                lost.append((file, name))
        return lost

    def not_passing(self, baseline: Baseline) -> list[str]:
        """Returns nothing if the suite is green and holds every test of the baseline."""
        if not self.is_green:
            return self.reasons_not_green()
        return [f"Removed or skipped: {id_of(key)}" for key in self.lost(baseline.passing)]

    def not_a_refactoring(self, baseline: Baseline) -> list[str]:
        """Returns nothing if the baseline's tests pass, and have changed only to follow a rename in the code."""
        changes = changed_tests(self.sides_at(baseline), self.sides, follow_renames=True)
        return [*self.not_passing(baseline), *(f"Changed: {change}" for change in changes)]

    def changed_by_the_run(self) -> list[str]:
        """A runner that writes a missing snapshot, or code that rewrites its test, would pass its own judgement."""
        paths = self.sides.differing_tests(Divider(Code(self.code.project)).now)
        advice = "Call again. If the tests write it on every run, have git ignore it."
        return [f"{path} changed while the tests ran. {advice}" for path in paths]

    def _is_unwritten(self, case: Case) -> bool:
        failure = _PLACEHOLDER_FAILURE.search(case.message)
        if failure is None or case.outcome != "failed":
            return False
        return failure[0] in self.sides.tests.get(self.path_of(case.file) or "", "")

    @cached_property
    def _python_modules(self) -> dict[str, str]:
        """Each Python file by its dotted name, from the root and from every folder where pytest may have started."""
        modules: dict[str, str] = {}
        paths = [path for path in self.code.texts if path.endswith(".py")]
        for path in sorted(paths, key=lambda path: (path not in self.sides.tests, path.count("/"))):
            names = path.removesuffix(".py").split("/")
            for start in range(len(names)):
                modules.setdefault(".".join(names[start:]), path)
        return modules
