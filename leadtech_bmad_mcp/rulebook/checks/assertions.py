"""Tests that check nothing."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.rulebook.checks.cases import SCRIPTS, Case, block_end, cases_of, closing
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.source import Source

# Wide on purpose: a helper such as `verifyInvoice(...)`, or a query that throws, fails the test just as well.
_CHECK = re.compile(
    r"(?:[aA]ssert|[eE]xpect)(?!ed)|[sS]hould\w*\s*[.(]|(?:[vV]erify|[eE]nsure|(?<!\.)[cC]heck)\w*\s*[(<.]"
    r"|\.check[A-Z_]\w*\(|\b(?:validate[A-Z_]\w*|fail|raises|warns|deprecated_call|benchmark|raise_for_status)\("
    r"|\b(?:throw|raise|satisfies)\b|\bget(?:All)?By(?:Text|Role|LabelText|TestId)\([^()]*\)\s*;"
    r"|\bfind(?:All)?By(?:Text|Role|LabelText|TestId)|\bcy\.(?:contains|get)\("
    r"|\bwaitFor(?:URL|Selector|ElementToBeRemoved|Function|Request|Response|Event)?\("
    r"|\bt\.(?!Parallel|Log|Helper|Skip)\w+\(|[(,] ?t[,)]|\brequire\.[A-Z]|\bdone\(\w|\.(?:DidNot)?Receive\w*\("
)
_SKIP = re.compile(r"\b(?:[sS]kip|fixme|skipTest|markTest\w+)\(")
_ONLY_RUNS = re.compile(
    r"(?i)(?:not|n't|never|without|no)[ _]?(?:to[ _])?(?:throw|rais|crash|error|fail|panic|exception)"
    r"|no[ _-]?op\b|smoke|contextLoads|sans (?:erreur|planter)|ne (?:l[eè]ve|plante)|compiles|type[ -]?check"
)
_CALL = re.compile(r"\b(\w+)\(")
_HELPER = re.compile(r"(?m)(?:^|;)([ \t]*)(?:\w+ ){0,3}?(?:def|function|const|func|void|Task) (\w+)\b[^\n(]{0,80}\(")
_HELPER_REACH = 5000
_SELF_COMPARISON = re.compile(
    r"""(?m)expect\(([\w.]++|'[^'\n]*+'|"[^"\n]*+")\)\.to(?:Be|Equal|StrictEqual)\(\1\)"""
    r"|assert ([\w.]++) (?:==|is) \2 *(?:[,#]|$)"
)


def missing(source: Source) -> Iterator[Hit]:
    code = source.view("code")
    silent = [case for case in cases_of(source) if case.runs and not _checks(code[case.body : case.end])]
    helpers = _checking_helpers(source) if silent else set()
    for case in silent:
        body = code[case.body : case.end]
        # A test may say that running without an error is all it is for.
        is_excused = _ONLY_RUNS.search(case.name) or _SKIP.search(body) or helpers.intersection(_CALL.findall(body))
        if not is_excused and _is_whole(source, case) and not _is_defined_elsewhere(source, case, helpers):
            remarks = source.text[case.body : case.end]
            has_code = re.search(r"\w[(.]", re.sub(r"\b(?:async|function)\b", "", body))
            if not (has_code and _ONLY_RUNS.search(remarks)) and "@ts-expect-error" not in remarks:
                yield source.hit(case.start, case.end)


def _checks(code: str) -> bool:
    """The two usual forms are far quicker to find than the regex."""
    return "expect(" in code or "assert " in code or _CHECK.search(code) is not None


def _checking_helpers(source: Source) -> set[str]:
    """The functions of this file that assert."""
    code, names = source.view("code"), set()
    for found in _HELPER.finditer(code):
        rest = code[found.end() - 1 : found.end() + _HELPER_REACH]
        body = closing(rest, 0) or 0
        if source.language != "python":
            rest = rest.replace("\n" + found[1] + "{", "{", 1)
        if _checks(rest[body : block_end(rest, body, len(found[1]))]):
            names.add(found[2])
    return names


def _is_defined_elsewhere(source: Source, case: Case, helpers: set[str]) -> bool:
    """`it("works", body)` with a body that asserts or is imported, or a title alone."""
    code = source.view("code")
    arguments = code[case.body : case.end]
    if source.language not in SCRIPTS or re.search(r"=>|\bfunction\b", arguments):
        return False
    named = re.fullmatch(r", ?(\w+)\)", arguments)
    return not named or named[1] in helpers or f"function {named[1]}(" not in code


def _is_whole(source: Source, case: Case) -> bool:
    """Of a diff without its file, the lines between the hunks are unknown."""
    first, last = source.line_at(case.start), source.line_at(case.end - 1)
    file = source.file.reverse if source.is_before else source.file
    return not file.partial or any(hunk.start < first and last <= hunk.end for hunk in file.hunks)


def compares_itself(source: Source) -> Iterator[Hit]:
    """RE2 has no back reference, and a syntax rule would parse nearly every test file."""
    for found in _SELF_COMPARISON.finditer(source.text):
        is_code = source.view("code")[found.start()] != " "
        # A class that defines equality is tested against itself on purpose.
        line = source.line_at(found.start())
        if is_code and not re.search(r"(?i)reflexiv|equality|_eq\b|__eq__|itself", source.lines(line - 10, line)):
            yield source.hit(*found.span())
