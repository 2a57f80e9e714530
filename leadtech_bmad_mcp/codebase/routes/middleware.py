"""Which URLs a Next.js middleware runs for, and which of them it guards."""

import re
from typing import TYPE_CHECKING

from msgspec import Struct

from leadtech_bmad_mcp.change.syntax import nodes_of
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.nodes import field_text
from leadtech_bmad_mcp.codebase.routes.named_values import values_of
from leadtech_bmad_mcp.codebase.routes.path_tests import SIGN_IN_PAGE, read_path_tests
from leadtech_bmad_mcp.codebase.routes.urls import REST, may_match, url_of
from leadtech_bmad_mcp.codebase.routes.values import OTHER, Value
from leadtech_bmad_mcp.project.regexes import compiled

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_LISTS_EXCEPTIONS = re.compile(r"(?i)public|(?:allow|white)_?list|!\s*[\w.]*(?:startsWith|includes|some)\(|pathname !=")
_PASSES = r"\{?\s*return(?: (?:NextResponse\.)?next\(\))?;?\s*\}?"
_TESTS_API = r"""(?:\A\(|\|\|)\s*[\w.]+\.startsWith\(["']/api/?["']\)\s*(?:\|\||\)\z)"""


class Middleware(Struct, frozen=True):
    matchers: tuple[Value, ...]
    only_below: tuple[str, ...]
    """The paths that its code picks out. It is empty if the code guards everything, or all but a list."""
    skips_api: bool
    """Whether it lets all of `/api` pass. A narrower exception is open on purpose, and so counts as covered."""

    def covers(self, url: str) -> bool:
        if self.skips_api and url.startswith("/api/"):
            return False
        if self.only_below and not any(may_match(url_of(start, REST), url) for start in self.only_below):
            return False
        return self.runs_for(url)

    def runs_for(self, url: str) -> bool:
        return any(_matches(matcher.fields.get("source", matcher), url) for matcher in self.matchers)


def read_middleware(file: FileText) -> Middleware:
    values = values_of(file)
    matcher = values.definitions().get("config", OTHER).fields.get("matcher", OTHER)
    code = file.text.partition("export const config")[0]
    passes = [node for node in nodes_of(values.tree, "if_statement") if _lets_paths_pass(node)]
    if passes:
        picked = [test.start for test in read_path_tests(file) if test.is_guarded is not False]
    else:
        paths = [node.text()[1:-1] for node in nodes_of(values.tree, "string") if node.text() in code]
        picked = [path.partition("(")[0] for path in paths if re.match(r"/\w", path) and not SIGN_IN_PAGE.search(path)]
    picks_paths = re.search(r"(?i)protected|private|startsWith", code) and not _LISTS_EXCEPTIONS.search(code)
    only_below = tuple(picked) if picks_paths and "/_next" not in code else ()
    return Middleware(matcher.elements, only_below, any(map(_skips_api, passes)))


def _lets_paths_pass(statement: "SgNode") -> bool:
    only_returns = compiled(_PASSES).fullmatch(field_text(statement, "consequence"))
    return only_returns is not None and "startsWith" in field_text(statement, "condition")


def _skips_api(statement: "SgNode") -> bool:
    """Tell whether it lets `/api` pass before a wrapper or an earlier step can check the caller."""
    holders = [node.kind() for node in statement.ancestors()]
    if holders[:3] != ["statement_block", "function_declaration", "export_statement"]:
        return False
    earlier = [node for node in statement.prev_all() if node.is_named() and not _lets_paths_pass(node)]
    if any(node.kind() != "comment" and "(" in node.text() for node in earlier):
        return False
    return compiled(_TESTS_API).search(field_text(statement, "condition")) is not None


def _matches(matcher: Value, url: str) -> bool:
    """Whether a middleware runs for a URL. One with no matcher, or a computed one, is taken to."""
    if matcher.kind != "text":
        return True
    if "(" not in matcher.text:
        return may_match(url_of(matcher.text), url)
    # The usual form lists the starts that it leaves out: `/((?!api|_next).*)`.
    excluded = re.match(r"/\(\(\?!(.*)", matcher.text)
    if excluded:
        starts = [start for start in re.split(r"\||\)\.\*", excluded[1]) if re.fullmatch(r"[\w/-]+", start)]
        return not url[1:].startswith(tuple(starts))
    choices = re.fullmatch(r"([\w/-]*)\(([\w|/-]+)\).*", matcher.text)
    if choices:
        return url.startswith(tuple(choices[1] + choice for choice in choices[2].split("|")))
    return may_match(url_of(matcher.text.partition("(")[0], REST), url)
