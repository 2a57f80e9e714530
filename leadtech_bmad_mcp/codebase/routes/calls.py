"""Reads the calls of a file that may send a request, and the expressions that lead to a page."""

import re

from msgspec import Struct

from leadtech_bmad_mcp.change.syntax import nodes_of
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.nodes import FUNCTION_KINDS, field_text, line_of, named_children
from leadtech_bmad_mcp.codebase.routes.values import Value

_MAY_BE_URL = re.compile(r"""(?i)^["'`][\w-]*/|["'`}]/|url|uri|path|endpoint|route|resource|input|api""")
_LINK_KEYS = ("href", "pathname", "redirectTo", "callbackUrl", "emailRedirectTo")
# These lead to a page in a notification or a menu's entry, which has a title. Elsewhere they may be a request's.
_TITLED_LINK_KEYS = ("url", "link", "actionUrl", "action_url")
# Beside a host, the path is another site's. A menu's entry that is switched off leads nowhere.
_LEADS_TO_NO_OWN_PAGE = re.compile(r"\bhost(?:name)?\b|(?i:disabled|soon): true")
_NAVIGATES = re.compile(
    r"(?:\w*[rR]outer|Router)\.(?:push|replace|navigate|prefetch)|(?:(?:Next)?Response\.|res\.)?redirect"
    r"|permanentRedirect|(?:window\.)?location\.(?:assign|replace)"
)
_STARTS_WITH_ORIGIN = re.compile(r"(?i)`\$\{[^}]*(?:site_?url|app_?url|origin)[^}]*\}/")


class UrlUse(Struct, frozen=True):
    value: Value
    line: int


def read_url_calls(file: FileText) -> list[UrlUse]:
    """The calls that are given something like a URL."""
    from leadtech_bmad_mcp.codebase.routes.javascript_values import JavaScriptValues, arguments_of

    values = JavaScriptValues(file.whole_tree())
    calls = []
    for call in values.calls:
        arguments = [node for node in arguments_of(call)[:2] if node.kind() not in FUNCTION_KINDS]
        if any(_MAY_BE_URL.search(node.text()[:200]) for node in arguments):
            calls.append(UrlUse(values.of(call), line_of(arguments[0])))
    return calls


def read_links(file: FileText) -> list[UrlUse]:
    """The targets of links, redirects and navigations."""
    from leadtech_bmad_mcp.codebase.routes.javascript_values import JavaScriptValues, arguments_of

    values = JavaScriptValues(file.whole_tree())
    kinds = ["pair", "assignment_expression", "template_string"]
    if file.language in ("tsx", "javascript"):
        kinds.append("jsx_attribute")
    # A URL whose path is set may be any service's, unless it is a copy of the request's own.
    assigned = ("location.href", ".pathname" if "nextUrl" in file.text else "location.pathname")
    targets = []
    for node in nodes_of(values.tree, *kinds):
        kind = node.kind()
        if kind == "jsx_attribute" and node.text().startswith("href="):
            targets.append(named_children(node)[-1])
        elif kind == "pair" and field_text(node, "key") in _LINK_KEYS:
            if not _LEADS_TO_NO_OWN_PAGE.search((node.parent() or node).text()):
                targets.append(node.field("value") or node)
        elif kind == "pair" and field_text(node, "key") in _TITLED_LINK_KEYS:
            if any(field_text(other, "key") == "title" for other in named_children(node.parent())):
                targets.append(node.field("value") or node)
        elif kind == "assignment_expression" and field_text(node, "left").endswith(assigned):
            targets.append(node.field("right") or node)
        elif kind == "template_string" and _STARTS_WITH_ORIGIN.match(node.text()):
            targets.append(node)
    for call in values.calls:
        if _NAVIGATES.fullmatch(values.callee(call)):
            targets += arguments_of(call)[:1]
    return [UrlUse(values.of(target), line_of(target)) for target in targets]
