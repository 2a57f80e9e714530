"""Tests that check nothing."""

import functools
import re
from collections.abc import Callable, Iterator

from leadtech_bmad_mcp.change.syntax import span_of
from leadtech_bmad_mcp.checks.testing.cases import ASSERTION, Case, cases_of
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.regexes import compiled
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.source import Source
from leadtech_bmad_mcp.rulebook.words import Words

_SELF_COMPARISON = (
    r"""(?m)expect\(([\w.]++|'[^'\n]*+'|"[^"\n]*+")\)\.to(?:Be|Equal|StrictEqual)\(\1\)"""
    r"|assert ([\w.]++) (?:==|is) \2 *(?:[,#]|$)"
    r"""|[aA]ssert\.?(?:Are|strict|deep)?(?:[eE]quals?|Same)\((?:t, )?([\w.$]++|'[^'\n]*+'|"[^"\n]*+"), ?\3\)"""
    r"|expect\(([\w.]++), (?:equals\()?\4\)++;"
)
_LINES_ABOVE = 10
# The group is the function that a test expects to raise or to throw.
_REFUSAL = (
    r"(?:raises|assertRaises)\(.*:\s*(?:await )?(?:\w+\.)*(\w+)\("
    r"|expect\((?:\(\) => )?(?:\w+\.)*(\w+)\(.*\)\s*\.(?:rejects|toThrow)"
)


def missing(source: Source, words: Words) -> Iterator[Hit]:
    """Yield each test that runs and that nothing in it, or in a function that it calls, can fail."""

    # A helper that another function made has its body there.
    factories = functools.cache(lambda: dict(re.findall(r"\b(\w++) = (\w++)\(", source.view("code"))))
    refusable = functools.cache(lambda: _refusable_functions(source))

    @functools.cache
    def function_checks(name: str) -> bool | None:
        """Return whether this function of the file checks something, or None if the file has no such function."""
        functions = source.outline.functions
        function = functions.get(name) or functions.get(factories().get(name, ""))
        if function is None:
            return None
        start, end = span_of(function.field("body") or function)
        return _has_check(source.view("code")[start:end], words)

    for case in cases_of(source.text, source.language):
        body = source.view("code")[case.body : case.end]
        if not case.runs or case.expects_error or _has_check(body, words) or words.regex("skips").search(body):
            continue
        if _is_delegated(case, body, function_checks) or _only_has_to_run(source, case, words):
            continue
        if _is_whole(source, case):
            yield replace(source.hit(case.start, case.end), note=_ends_in_refusable_call(body, refusable()))


def _refusable_functions(source: Source) -> set[str]:
    return {python or script for python, script in compiled(_REFUSAL).findall(source.view("code"))}


def _ends_in_refusable_call(body: str, refusable: set[str]) -> bool:
    """Tell whether a test ends in a call that another expects to be refused, so that getting through is its check."""
    calls = re.findall(r"(?m)^[ \t]*(?:await )?(?:\w+\.)*(\w+)\(", body)
    return not refusable.isdisjoint(calls[-1:])


def _has_check(code: str, words: Words) -> bool:
    code = words.regex("not_checks").sub(" ", code)
    return words.regex("checks").search(code) is not None


def _is_delegated(case: Case, body: str, function_checks: Callable[[str], bool | None]) -> bool:
    """Return whether another function does the checking. A body that comes from another file is taken to."""
    if case.handler:
        return function_checks(case.handler) is not False
    return any(function_checks(name) for name in re.findall(r"\b(\w+)\(", body))


def _only_has_to_run(source: Source, case: Case, words: Words) -> bool:
    """Return whether the test says that running, or compiling, without an error is all that it is for."""
    text = source.text[case.body : case.end]
    if words.regex("only_runs").search(case.name) or "@ts-expect-error" in text:
        return True
    code = re.sub(r"\b(?:async|function)\b", "", source.view("code")[case.body : case.end])
    runs_code = re.search(r"\w[(.]", code)
    return bool(runs_code and words.regex("only_runs").search(text))


def _is_whole(source: Source, case: Case) -> bool:
    """Return whether all of the test is known. Of a diff without its file, the lines between the hunks are not."""
    if not source.file.partial:
        return True
    first, last = source.line_at(case.start), source.line_at(case.end - 1)
    file = source.file.reverse if source.is_before else source.file
    return any(hunk.start < first and last <= hunk.end for hunk in file.hunks)


def constant(source: Source, words: Words) -> Iterator[Hit]:
    """Yield each line that asserts a constant. It is a note in a skipped test, or where it only adds to real ones."""
    code = source.view("code")
    for found in words.regex("constants").finditer(code):
        line = source.line_at(found.end() - 1)
        hit = replace(source.hit(*found.span()), text=source.lines(line, line))
        cases = [case for case in cases_of(source.text, source.language) if case.body <= found.start() < case.end]
        is_spare = any(_asserts_more(code, case, words) for case in cases) and not _replaces_assertion(source, line)
        yield replace(hit, note=is_spare or not all(case.runs for case in cases))


def _replaces_assertion(source: Source, line: int) -> bool:
    hunks = [hunk for hunk in source.file.hunks if hunk.start < line <= hunk.end]
    return any(re.search(ASSERTION, text) for hunk in hunks for text in hunk.removed)


def _asserts_more(code: str, case: Case, words: Words) -> bool:
    rest = words.regex("constants").sub(" ", code[case.body : case.end])
    return re.search(ASSERTION, rest) is not None


def compares_itself(source: Source, words: Words) -> Iterator[Hit]:
    """Yield each assertion that compares a value with itself. A rule's regex cannot: RE2 has no back reference."""
    for found in re.finditer(_SELF_COMPARISON, source.text):
        is_code = source.view("code")[found.start()] != " "
        line = source.line_at(found.start())
        if is_code and not words.regex("about_equality").search(source.lines(line - _LINES_ABOVE, line)):
            yield source.hit(*found.span())
