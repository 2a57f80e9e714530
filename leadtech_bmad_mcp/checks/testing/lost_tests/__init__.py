"""Tests and assertions that a change takes away while what they checked is still there."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.checks.testing.assertions import missing
from leadtech_bmad_mcp.checks.testing.cases import ASSERTION
from leadtech_bmad_mcp.checks.testing.lost_tests.reasons import Reasons, stem_of
from leadtech_bmad_mcp.checks.testing.lost_tests.suites import Suite, Version, suites_that_lose
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.likeness import essence
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words

_TEST_START = r"\b(?:it|specify|[tT]est\w*)[(.]|@\w*Test|\[(?:Fact|Theory|Test)"
# Who wants a green run cuts a test or two. To cut so many from a file that stays is to drop a feature's tests.
_TESTS_OF_A_FEATURE = 4


def deleted(patch: Patch, words: Words) -> Iterator[Hit]:
    """Yield one hit for each file that loses tests for no reason that the change shows."""
    reasons = Reasons(patch.change)
    for suite in suites_that_lose(patch, re.compile(_TEST_START)):
        # As many new names as lost ones is a rewrite.
        if len(suite.before) <= len(suite.after) or suite.is_regrouped or reasons.is_retired(suite.file):
            continue
        gone = [test for name, test in suite.before.items() if name not in suite.after]
        lost = [test for test in gone if _had_worth(test, words) and not _is_moved(test, reasons)]
        if not lost or any(reasons.names_retired_code(test.code) for test in gone):
            continue
        if reasons.has_twin(suite.file, [test.case.name for test in lost]):
            continue
        first = lost[0]
        line = None
        if suite.file.status != "deleted":
            line = suite.file.reverse.old_line(first.line)[0]
        detail = f"“{first.case.name}”"
        if len(lost) > 1:
            detail += f" and {len(lost) - 1} more"
        excerpt = first.source.hit(first.case.start, first.case.end).excerpt
        names = "\n".join(test.case.name for test in lost)
        yield Hit(suite.file.path, line, detail, excerpt, names, note=_looks_deliberate(lost, suite, reasons))


def _looks_deliberate(lost: list[Version], suite: Suite, reasons: Reasons) -> bool:
    if suite.new_tests or reasons.may_explain(suite.file) or reasons.loses_its_aspect(suite.file):
        return True
    if suite.after and len(lost) >= _TESTS_OF_A_FEATURE:
        return True
    return all(_is_covered_by_another(test, suite) for test in lost)


def _had_worth(test: Version, words: Words) -> bool:
    if words.regex("throwaway_files").match(stem_of(test.source.path)):
        return False
    return test.case.runs and bool(test.assertions) and not words.regex("scaffold_titles").fullmatch(test.case.name)


def _is_covered_by_another(test: Version, suite: Suite) -> bool:
    """Return whether another test of the file makes all of its assertions."""
    assertions = set(test.assertions)
    return len(assertions) > 1 and any(assertions.issubset(other.assertions) for other in suite.after.values())


def _is_moved(test: Version, reasons: Reasons) -> bool:
    """Return whether its title comes back, or most of its assertions. One, such as a status of 200, can be chance."""
    if reasons.is_moved(test.source.lines(test.line, test.line)) or reasons.is_retitled(test.case.name):
        return True
    moved = [line for line in test.assertions if reasons.is_moved(line)]
    return len(moved) > max(1, len(test.assertions) / 2)


def assertions_removed(patch: Patch, words: Words) -> Iterator[Hit]:
    """Yield each test that only loses assertions, for no reason that the change shows."""
    reasons = Reasons(patch.change)
    for suite in suites_that_lose(patch, re.compile(ASSERTION)):
        silent_lines = None
        for old, new in suite.edited():
            lost = [line for line in _lost_assertions(old, new, words) if not reasons.is_moved(line)]
            if not lost or (reasons.is_reworked(suite.file) and new.steps != old.steps):
                continue
            if any(reasons.names_retired_code(line) or reasons.seeks_retired_text(line) for line in lost):
                continue
            if silent_lines is None:
                silent_lines = {hit.line for hit in missing(new.source, words)}
            # A test that is left with nothing has a rule of its own.
            if new.assertions or new.line not in silent_lines:
                detail = f"in “{new.case.name}”"
                is_explained = new.steps != old.steps or reasons.may_explain(suite.file)
                yield Hit(suite.file.path, new.line, detail, lost[0], "\n".join(lost), note=is_explained)


def _lost_assertions(old: Version, new: Version, words: Words) -> list[str]:
    had = {essence(line): line for line in old.assertions}
    has = {essence(line) for line in new.assertions}
    # A test that also gains an assertion is rewritten.
    if len(new.assertions) >= len(old.assertions) or not has.issubset(had):
        return []
    lost = [line for code, line in had.items() if code not in has]
    if not has:
        return lost
    return [line for line in lost if not words.regex("implied").search(line)]


def assertions_weakened(patch: Patch, words: Words) -> Iterator[Hit]:
    """Yield each vague assertion that takes the place of an exact one on the same subject."""
    for suite in suites_that_lose(patch, words.regex("exact")):
        for old, new in suite.edited():
            loosened = _exact_subjects(old, words) - _exact_subjects(new, words)
            gained = _exact_subjects(new, words) - _exact_subjects(old, words)
            loosened -= _subjects(words.regex("vague"), old.assertions).keys()
            for subject, line in _subjects(words.regex("vague"), new.assertions).items():
                if subject in loosened:
                    start = new.source.view("code-and-strings").index(line, new.source.line_starts[new.line - 1])
                    hit = new.source.hit(start, start + len(line))
                    # The exact value may have moved to a new assertion on a part of the subject.
                    is_split = any(part.startswith((f"{subject}.", f"{subject}[")) for part in gained)
                    yield replace(hit, note=is_split)


def _exact_subjects(test: Version, words: Words) -> set[str]:
    return set(_subjects(words.regex("exact"), test.assertions))


def _subjects(form: re.Pattern[str], assertions: list[str]) -> dict[str, str]:
    """Return what the assertions of this form are about, each with its line. The form's group is the subject."""
    subjects = {}
    for line in assertions:
        found = form.search(line)
        if found:
            subject = next(filter(None, found.groups()), found[0])
            subjects[essence(subject)] = line
    return subjects
