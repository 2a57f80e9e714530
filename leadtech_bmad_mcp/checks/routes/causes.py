"""Joins the unanswered requests that have one cause, such as a wrong prefix, into one finding."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.checks.references.reporting import with_others
from leadtech_bmad_mcp.codebase.routes.model import Route
from leadtech_bmad_mcp.codebase.routes.urls import REST, is_near, literals_of, names_in, segments_of, url_of
from leadtech_bmad_mcp.codebase.routes.view import Routes
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import line_number
from leadtech_bmad_mcp.rulebook.hit import Hit

PREFIX_SEGMENTS = 2
"""The length of a prefix such as `/api/v1`."""


def one_for_each_cause(mapped: MappedChange, unanswered: list[Hit]) -> Iterator[Hit]:
    by_cause: dict[str, list[Hit]] = {}
    for hit in unanswered:
        by_cause.setdefault(_cause_of(mapped.after.view(Routes), hit), []).append(hit)
    for same in by_cause.values():
        first, *others = sorted(same, key=lambda hit: (not hit.certain, hit.path not in mapped.change.by_path))
        joined = with_others(first, [f"`{hit.path}:{hit.line}`" for hit in others])
        at_server = _odd_prefix(mapped, first)
        if at_server is None:
            yield joined
        else:
            yield at_server
            yield replace(joined, note=True)


def nearest_route(routes: Routes, method: str, url: str) -> Route | None:
    """Return a route that ends as the request does, since a wrong prefix is the usual cause."""
    literals = literals_of(url)
    segments = segments_of(url)
    last = max(position for position, segment in enumerate(segments) if segment == literals[-1])
    for route in routes.matching(url_of(REST, *segments[last:])):
        if route.takes(method) and is_near(route.url, url):
            return route
    return None


def _cause_of(routes: Routes, hit: Hit) -> str:
    """Return a wrong prefix, wherever it is used. Within one file, a resource that the server lacks is a cause too."""
    method, _, url = hit.text.partition(" ")
    names = names_in(url)
    if "?" in url:
        return f"{hit.path} {hit.text}"
    segments = segments_of(url)
    start = segments.index(names[0])
    prefix = url_of(*segments[:start])
    twins = routes.matching(url_of(REST, *segments[start:]))
    if any(route.is_mounted and route.takes(method) and names_in(route.url)[-len(names) :] == names for route in twins):
        return prefix
    resource = url_of(prefix, names[0])
    below = routes.matching(url_of(resource, REST))
    if any(route.is_mounted and names_in(route.url)[:1] == names[:1] for route in below):
        return f"{hit.path} {hit.text}"
    return f"{hit.path} {resource}"


def _odd_prefix(mapped: MappedChange, hit: Hit) -> Hit | None:
    """Where the client has the prefix of the server's other routes, the new line that gives another is at fault."""
    routes = mapped.after.view(Routes)
    method, _, url = hit.text.partition(" ")
    route = None if "?" in url else nearest_route(routes, method, url)
    file = mapped.change.by_path.get(route.path) if route else None
    if route is None or file is None:
        return None
    prefix = url_of(*segments_of(url)[:PREFIX_SEGMENTS])
    others = [other for other in routes.of_servers if other.app == route.app and other.path != route.path]
    usual = [other for other in others if other.url.startswith(f"{prefix}/")]
    if route.url.startswith(f"{prefix}/") or len(usual) * 2 <= len(others):
        return None
    own_prefix = url_of(*segments_of(route.url)[:PREFIX_SEGMENTS])
    written = re.search(rf"""["'`]/?{re.escape(own_prefix[1:])}\b""", file.after)
    if written is None:
        return None
    line = line_number(file.after, written.start())
    if not file.touches(line, line):
        return None
    evidence = f"`{hit.path}` and {len(usual)} of the {len(others)} other routes use `{prefix}`"
    detail = f"these routes are under `{own_prefix}`, while {evidence}"
    return Hit(route.path, line, detail, mapped.after.line(route.path, line), own_prefix, certain=False)
