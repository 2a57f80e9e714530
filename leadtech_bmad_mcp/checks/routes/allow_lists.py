"""A route for callers with no session, behind a Next.js middleware that lets through only the paths on its list."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.routes.guards import Guards
from leadtech_bmad_mcp.codebase.routes.model import Route
from leadtech_bmad_mcp.codebase.routes.named_values import NamedValues
from leadtech_bmad_mcp.codebase.routes.urls import REST, covers, literals_of, url_of
from leadtech_bmad_mcp.codebase.routes.values import Value
from leadtech_bmad_mcp.codebase.routes.view import Routes
from leadtech_bmad_mcp.rulebook.hit import Hit

_PATH = re.compile(r"""["'`](/[\w/-]+)""")
_LIST_NAME = re.compile(r"(?i)public|(?:allow|white)_?list")
# As in `if (!user && !pathname.startsWith("/auth") && pathname !== "/login")`.
_EXCEPTIONS_IN_A_CONDITION = re.compile(
    r"""if \(\s*![\w.?]+(?:\s*&&\s*(?:![\w.]+\.startsWith\(["'][^"']*["']\)|[\w.]+ !==? ["'][^"']*["']))+\s*\)"""
)


def routes_shut_out(codebase: Codebase, paths: list[str]) -> Iterator[Hit]:
    routes = codebase.view(Routes)
    for path in paths:
        for route in routes.in_file(path)[:1]:
            is_behind = any(guard.scope == "middleware" for guard in routes.guards(route) or ())
            allow_list = _list_without(codebase, route) if is_behind else None
            if allow_list:
                excerpt = codebase.line(path, route.line)
                detail = f"the middleware turns `{route.url}` away without a session, since it is not in {allow_list}"
                yield Hit(path, route.line, detail, excerpt, route.url)


def _list_without(codebase: Codebase, route: Route) -> str | None:
    """Names the middleware's list of public paths, if none of its code names a start of the route's URL."""
    steps = [step for step in route.steps if step.scope == "middleware"]
    paths = {step.path for step in steps} | {found.path for found in codebase.view(Guards).reached_from(steps)}
    lists = []
    for path in sorted(paths):
        code = (codebase.text(path) or "").partition("export const config")[0]
        starts = [url_of(start, REST) for start in _PATH.findall(code)]
        if any(covers(start, route.url) for start in starts if literals_of(start)):
            return None
        if _EXCEPTIONS_IN_A_CONDITION.search(code):
            lists.append(f"the exceptions in `{path}`")
        for name, value in codebase.view(NamedValues).in_file(path).items():
            if _LIST_NAME.search(name) and value.kind in ("list", "call"):
                if not _is_spelt_out(codebase, path, value):
                    return None
                lists.append(f"`{name}` in `{path}`")
    return lists[0] if lists else None


def _is_spelt_out(codebase: Codebase, path: str, value: Value) -> bool:
    """Whether every entry of a list is a text of this file."""
    entries = value.items[0].items if value.kind == "call" and value.items else value.items
    own_names = codebase.view(NamedValues).in_file(path)
    return bool(entries) and all(entry.kind == "text" or entry.text in own_names for entry in entries)
