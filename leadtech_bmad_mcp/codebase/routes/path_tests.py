"""What the code of a Next.js middleware does with the paths that it names."""

import re
from typing import TYPE_CHECKING

from msgspec import Struct

from leadtech_bmad_mcp.change.syntax import nodes_of
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.nodes import field_text
from leadtech_bmad_mcp.codebase.routes.named_values import values_of
from leadtech_bmad_mcp.codebase.routes.urls import REST, may_match, url_of
from leadtech_bmad_mcp.project.regexes import compiled

if TYPE_CHECKING:
    from ast_grep_py import SgNode

SIGN_IN_PAGE = re.compile(r"(?i)log-?in|sign-?(?:in|up)|register|auth|forbidden")
_HOLDERS = ("if_statement", "variable_declarator", "statement_block", "new_expression")
_GUARDED_LIST = re.compile(r"(?i)(?<!un)protected|private")
_OPEN_LIST = re.compile(r"(?i)public|unprotected|(?:allow|white)_?list")
_REFUSES = re.compile(r"\b40[13]\b|\b(?:redirect|protect|require[A-Z]\w*)\(")
_ONLY_RETURNS = r"\{?\s*return\b[\w .]*(?:\(\))?;?\s*\}?"
_TESTS_PATH = r"(?i:path\w*)(?:\.startsWith| [!=]=)|\(\w*\.?(?:nextUrl\.)?pathname\)|\bis\w*(?:Page|Route|Path)"
_IMPORTS_PATHS = r"(?i)\bimport [^;'\"]*(?:routes|paths|is_?public|is_?protected)"


class PathTest(Struct, frozen=True):
    start: str
    is_guarded: bool | None
    """Whether the code guards the paths with this start or lets them pass. None if that cannot be told."""


_UNREAD = PathTest("/", None)


def surely_guard(tests: list[PathTest], url: str) -> bool:
    """Tell whether the code picks the URL out to guard it, or guards everything but some other paths."""
    own = [test for test in tests if may_match(url_of(test.start, REST), url)]
    if own:
        return all(test.is_guarded for test in own)
    return all(test.is_guarded is False for test in tests)


def read_path_tests(file: FileText) -> list[PathTest]:
    tests = []
    for node in nodes_of(values_of(file).tree, "string"):
        start = node.text()[1:-1].partition("(")[0]
        holder = next((one for one in node.ancestors() if one.kind() in _HOLDERS), None)
        if holder is None or not re.match(r"/\w", start) or field_text(holder, "name") == "config":
            continue
        if holder.kind() in ("if_statement", "variable_declarator"):
            tests.append(PathTest(start, False if SIGN_IN_PAGE.search(start) else _is_guarded(node, holder)))
    if compiled(_IMPORTS_PATHS).search(file.text) or (not tests and compiled(_TESTS_PATH).search(file.text)):
        tests.append(_UNREAD)
    return tests


def _is_guarded(path: "SgNode", holder: "SgNode") -> bool | None:
    if holder.kind() == "variable_declarator":
        name = field_text(holder, "name")
        if _OPEN_LIST.search(name):
            return False
        return True if _GUARDED_LIST.search(name) else None
    before, found, _ = field_text(holder, "condition").partition(path.text())
    if not found:
        return False
    is_negated = "!" in re.split(r"&&|\|\|", before)[-1]
    branch = field_text(holder, "consequence")
    if _REFUSES.search(branch):
        return not is_negated
    return is_negated if compiled(_ONLY_RETURNS).fullmatch(branch) else None
