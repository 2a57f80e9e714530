"""Which URLs a Next.js middleware runs for, and which of them it guards."""

import re

from msgspec import Struct

from leadtech_bmad_mcp.change.syntax import nodes_of
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.routes.named_values import values_of
from leadtech_bmad_mcp.codebase.routes.urls import REST, may_match, url_of
from leadtech_bmad_mcp.codebase.routes.values import OTHER, Value

_LISTS_EXCEPTIONS = re.compile(r"(?i)public|(?:allow|white)_?list|!\s*[\w.]*(?:startsWith|includes|some)\(|pathname !=")
SIGN_IN_PAGE = re.compile(r"(?i)log-?in|sign-?(?:in|up)|register|auth|forbidden")


class Middleware(Struct, frozen=True):
    matchers: tuple[Value, ...]
    only_below: tuple[str, ...]
    """The paths that its code picks out. It is empty if the code guards everything, or all but a list."""

    def covers(self, url: str) -> bool:
        if self.only_below and not any(may_match(url_of(start, REST), url) for start in self.only_below):
            return False
        return self.runs_for(url)

    def runs_for(self, url: str) -> bool:
        return any(_matches(matcher.fields.get("source", matcher), url) for matcher in self.matchers)


def read_middleware(file: FileText) -> Middleware:
    values = values_of(file)
    matcher = values.definitions().get("config", OTHER).fields.get("matcher", OTHER)
    code = file.text.partition("export const config")[0]
    paths = [node.text()[1:-1] for node in nodes_of(values.tree, "string") if node.text() in code]
    picked = [path.partition("(")[0] for path in paths if re.match(r"/\w", path) and not SIGN_IN_PAGE.search(path)]
    picks_paths = re.search(r"(?i)protected|private|startsWith", code) and not _LISTS_EXCEPTIONS.search(code)
    return Middleware(matcher.elements, tuple(picked) if picks_paths and "/_next" not in code else ())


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
