"""Tests and assertions that a change takes away while what they checked is still there."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from leadtech_bmad_mcp.change.model import Change, FileChange
from leadtech_bmad_mcp.rulebook.checks.cases import Case, assertions_of, cases_of
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.novelty import essence
from leadtech_bmad_mcp.rulebook.source import Source
from leadtech_bmad_mcp.rulebook.subjects import Patch

_SIGN_OF_TEST = re.compile(r"expect|[aA]ssert|[sS]hould|[tT]est|\bit\b|raises|require\.|\[Fact|\bt\.[EF]")
_WORD = re.compile(r"\w{3,}")
_EXACT = re.compile(
    r"expect\((.+)\)\.to(?:Be|Equal|StrictEqual|HaveLength|HaveText|MatchObject|HaveBeenCalledWith)\((?!true\)|\))"
    r"|assert (.+?) == |assertEqual\(([^,]+),"
)
_VAGUE = re.compile(
    r"expect\((.+)\)\.(?:toBeDefined|toBeTruthy|not\.toBe(?:Null|Undefined)|toHaveBeenCalled)\(\)"
    r"|assert (.+?)(?: is not None)?$|assert(?:IsNotNone|True)\((.+)\)"
)


class _Test(NamedTuple):
    source: Source
    case: Case

    @property
    def text(self) -> str:
        return self.source.view("code-and-strings")[self.case.start : self.case.end]

    @property
    def assertions(self) -> list[str]:
        """The line of each."""
        lines = map(self.source.line_at, assertions_of(self.source, self.case))
        return [self.source.lines(line, line, "code-and-strings").strip() for line in lines]


@dataclass(frozen=True)
class _Suite:
    """The tests of one file, by name."""

    file: FileChange
    before: dict[str, _Test]
    after: dict[str, _Test]

    @cached_property
    def edited(self) -> list[tuple[_Test, _Test]]:
        pairs = [(old, self.after[name]) for name, old in self.before.items() if name in self.after]
        return [(old, new) for old, new in pairs if old.text != new.text]


@dataclass
class _Reasons:
    """What else the change does that explains a loss."""

    change: Change

    def explain(self, test_code: str) -> bool:
        """It names something that the change removes from the product."""
        return not self._retired_words.isdisjoint(_WORD.findall(test_code))

    def moved(self, line: str) -> bool:
        return essence(line) in self._added_lines

    def retire_subject_of(self, test_path: str) -> bool:
        return any(file.status == "deleted" and _stem(file.path) == _stem(test_path) for file in self._product)

    @cached_property
    def _product(self) -> list[FileChange]:
        return [file for file in self.change.files if file.kind == "source"]

    @cached_property
    def _retired_words(self) -> set[str]:
        retired: set[str] = set()
        for file in self._product:
            if file.removed_text:
                retired |= set(_WORD.findall(file.removed_text)) - set(_WORD.findall(file.after))
        return {word for word in retired if not word.isdigit()}

    @cached_property
    def _added_lines(self) -> set[str]:
        tests = [file for file in self.change.files if file.kind == "test"]
        return {essence(line) for file in tests for line in file.added_text.split("\n")}


def deleted(patch: Patch) -> Iterator[Hit]:
    reasons = _Reasons(patch.change)
    for suite in _suites(patch.change):
        gone = [test for name, test in suite.before.items() if name not in suite.after]
        # As many new names as lost ones is a rewrite.
        if len(suite.before) <= len(suite.after) or reasons.retire_subject_of(suite.file.path):
            continue
        live = [test for test in gone if test.case.runs and test.assertions]
        lost = [test for test in live if not all(map(reasons.moved, test.assertions)) or not _is_moved(test, reasons)]
        if lost and not any(reasons.explain(test.text) for test in gone):
            first = lost[0].source.hit(lost[0].case.start, lost[0].case.end)
            line = None if suite.file.status == "deleted" else suite.file.reverse.old_line(first.line or 1)[0]
            more = f" and {len(lost) - 1} more" if len(lost) > 1 else ""
            names = "\n".join(test.case.name for test in lost)
            yield Hit(suite.file.path, line, f"“{lost[0].case.name}”{more}", first.excerpt, names)


def assertions_removed(patch: Patch) -> Iterator[Hit]:
    reasons = _Reasons(patch.change)
    for suite in _suites(patch.change):
        for old, new in suite.edited:
            if len(new.assertions) < len(old.assertions):
                dropped = Counter(old.assertions) - Counter(new.assertions)
                lost = [line for line in dropped if not reasons.moved(line)]
                if lost and not any(map(reasons.explain, dropped)):
                    line = new.source.line_at(new.case.start)
                    yield Hit(suite.file.path, line, f"in “{new.case.name}”", lost[0], "\n".join(lost))


def assertions_weakened(patch: Patch) -> Iterator[Hit]:
    for suite in _suites(patch.change):
        for old, new in suite.edited:
            loosened = _subjects(_EXACT, old.assertions).keys() - _subjects(_EXACT, new.assertions).keys()
            was_vague = _subjects(_VAGUE, old.assertions)
            for subject, line in _subjects(_VAGUE, new.assertions).items():
                if subject in loosened and subject not in was_vague:
                    start = new.case.start + new.text.index(line)
                    yield new.source.hit(start, start + len(line))


def _suites(change: Change) -> Iterator[_Suite]:
    for file in change.files:
        if file.kind == "test" and _SIGN_OF_TEST.search(file.removed_text):
            before = Source(file.before, file, change.before, is_before=True)
            yield _Suite(file, _by_name(before), _by_name(Source(file.after, file, change.after)))


def _by_name(source: Source) -> dict[str, _Test]:
    """Two groups can each have a test of the same name, so repeats are numbered."""
    seen: Counter[str] = Counter()
    tests = {}
    for case in cases_of(source):
        seen[case.name] += 1
        tests[f"{case.name} {seen[case.name]}"] = _Test(source, case)
    return tests


def _is_moved(test: _Test, reasons: _Reasons) -> bool:
    line = test.source.line_at(test.case.start)
    return reasons.moved(test.source.lines(line, line))


def _subjects(form: re.Pattern[str], assertions: list[str]) -> dict[str, str]:
    """What the assertions of this form are about, each with its line."""
    found = [(form.search(line[:300]), line) for line in assertions]
    return {essence(match[match.lastindex or 0]): line for match, line in found if match}


def _stem(path: str) -> str:
    return re.sub(r"^test_|_test$|Tests?$", "", path.rpartition("/")[2].partition(".")[0])
