"""Tests, linters and type checks that a pipeline no longer enforces."""

import posixpath
import re
from collections.abc import Iterator

from leadtech_bmad_mcp.change.snapshots import source_text
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.regexes import compiled
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.source import Source
from leadtech_bmad_mcp.rulebook.words import Words

_SWITCHED_OFF = r"^[ \t-]*(?:(?:continue-on-error|continueOnError|allow_failure): *true|if: *(?:\$\{\{ *)?false\b)"
_RESULT_DROPPED = r"[^|;\n]*\|\| *(?:true|exit 0|: *$|echo [^;&\n]*$)"
_LONGEST_JOB = 200


def disabled_checks(source: Source, words: Words) -> Iterator[Hit]:
    """Yield each check whose failure is ignored, by its command or by its step."""
    text = source.view("code-and-strings")
    for found in compiled(f"(?:{words.pattern('checks')}|{words.pattern('builds')}){_RESULT_DROPPED}").finditer(text):
        hit = source.hit(*found.span())
        command = hit.excerpt.partition("||")[0]
        if _runs_check(command, words) or words.regex("builds").match(hit.text):
            yield hit
    lines = text.split("\n")
    checks = {line for line in lines if _runs_check(line, words)}
    # A later step may read the outcome, and fail the job itself.
    judged_later = set(re.findall(r"steps\.([\w-]+)\.(?:outcome|outputs\.exit_?code)", text))
    for found in compiled(_SWITCHED_OFF).finditer(text):
        step = _mapping_around(lines, source.line_at(found.start()) - 1)
        ids = re.findall(r"\bid: *(\S+)", "\n".join(step))
        its_checks = checks.intersection(step)
        if its_checks and judged_later.isdisjoint(ids):
            # A step that is optional from its first day takes nothing away.
            is_new = all(line.strip() in source.file.added_text for line in its_checks)
            yield replace(source.hit(*found.span()), note=is_new)


def _mapping_around(lines: list[str], index: int) -> list[str]:
    """Return the step or the job that has the key on this line.

    It goes by indentation, since the hunks of a diff seldom parse as YAML.
    """
    depth = len(lines[index]) - len(lines[index].lstrip(" -"))

    def is_inside(number: int) -> bool:
        line = lines[number]
        return abs(number - index) < _LONGEST_JOB and (not line.strip() or line.startswith(" " * depth))

    first = index
    while first > 0 and is_inside(first):
        first -= 1
    last = index + 1
    while last < len(lines) and is_inside(last):
        last += 1
    return lines[first:last]


def dropped_checks(before: Source, after: Source, words: Words) -> Iterator[Hit]:
    """Yield each check that is commented out or, if there is none, the tests that no longer run."""
    commented = list(_commented_checks(before, after, words))
    if commented:
        yield from commented
        return
    if after.file.status != "modified" or after.file.partial or _test_runs(after, words):
        return
    if not _gains_a_command(after, words) and not _are_tests_run_elsewhere(after, words):
        yield from _test_runs(before, words)[:1]


def _commented_checks(before: Source, after: Source, words: Words) -> Iterator[Hit]:
    old_lines = before.view("code-and-strings").split("\n")
    gone = {line.strip() for line in old_lines if _runs_check(line, words)}
    gone -= {line.strip() for line in after.text.split("\n")}
    for comment in compiled(r"^[ \t]*#[# \t]*(.*)").finditer(after.text):
        if comment[1].strip() in gone:
            yield after.hit(*comment.span())


def _test_runs(source: Source, words: Words) -> list[Hit]:
    runs = []
    for found in compiled(rf"\b{words.pattern('tests')}\b").finditer(source.view("code-and-strings")):
        hit = source.hit(*found.span(), "the tests no longer run")
        if _runs_check(hit.excerpt, words) and not words.regex("test_skips").search(hit.excerpt):
            runs.append(hit)
    return runs


def _gains_a_command(source: Source, words: Words) -> bool:
    """Return whether the pipeline gains something that may run the tests, such as a script or a shared workflow."""
    for line in source.file.added_text.split("\n"):
        is_command = re.search(r"\b(?:run|uses|script):", line)
        if is_command and "echo" not in line and not words.regex("test_skips").search(line):
            return True
    return False


def _are_tests_run_elsewhere(source: Source, words: Words) -> bool:
    """Return whether another pipeline of the same folder runs tests."""
    folder = posixpath.dirname(source.path)
    if not folder:
        return False
    paths = [path for path in source.project.paths if path.startswith(f"{folder}/") and path != source.path]
    for data in source.project.read_many(paths):
        if data and _test_runs(Source(source_text(data), source.file, source.project), words):
            return True
    return False


def emptied_scripts(before: Source, after: Source, words: Words) -> Iterator[Hit]:
    """Yield each checking script of a package.json that did something and now does nothing."""
    script = compiled(rf'"(?P<name>{words.pattern("scripts")}(?::[\w:-]+)?)": *"(?P<command>[^"]*)"')
    does_nothing = words.regex("empty_commands").fullmatch
    worked = {found["name"] for found in script.finditer(before.text) if not does_nothing(found["command"])}
    for found in script.finditer(after.text):
        if found["name"] in worked and does_nothing(found["command"]):
            yield after.hit(*found.span(), f"`{found['name']}` runs nothing")


def _runs_check(line: str, words: Words) -> bool:
    return bool(words.regex("checks").search(line)) and not words.regex("not_runs").search(line)
