"""A route that signs its caller in, and lacks the check of a role or a tenant that its siblings have."""

from collections import Counter
from collections.abc import Iterator

from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.routes.guarding import hit_at, is_new, only_reads, own_code, sibling_groups, titles_of
from leadtech_bmad_mcp.checks.routes.public import is_open_by_nature
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.routes.guards import is_guard_name
from leadtech_bmad_mcp.codebase.routes.model import ACTION, Route
from leadtech_bmad_mcp.codebase.routes.view import Routes
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.enumerations import in_a_sentence
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.regexes import compiled
from leadtech_bmad_mcp.rulebook.words import Words

_FEWEST_SIBLINGS = 3
_SHARE = 0.75
_CALLERS_ID = r"(?i)user\??\.id\b|user_?id"


def routes_without_second_guard(mapped: MappedChange, files: list[FileChange], words: Words) -> Iterator[Hit]:
    """Yield at most one hit for each file."""
    routes = mapped.after.view(Routes)
    for file in files:
        added = [route for route in routes.in_file(file.path) if file.touches(route.line, route.line)]
        added = [route for route in added if _signs_in(routes, route) and not is_open_by_nature(route, words)]
        for_roles = [route for route in added if _may_need_role(mapped.after, route)]
        for_tenants = [route for route in added if words.regex("tenant_ids").search(own_code(mapped.after, route))]
        hit = _hit_for(mapped, for_tenants, "tenants", words) or _hit_for(mapped, for_roles, "roles", words)
        if hit is not None:
            yield hit


def _may_need_role(codebase: Codebase, route: Route) -> bool:
    """Mostly any member may call a route that reads, or change what is their own."""
    if only_reads(route):
        return route.method == ACTION
    return compiled(_CALLERS_ID).search(own_code(codebase, route)) is None


def _signs_in(routes: Routes, route: Route) -> bool:
    """A route that is guarded only by what it calls may have any check there."""
    guards = routes.guards(route) or []
    if any(guard.scope == "router" for guard in guards):
        return True
    return bool(guards) and all(guard.scope != "own" or is_guard_name(guard.name) for guard in guards)


def _hit_for(mapped: MappedChange, added: list[Route], word_list: str, words: Words) -> Hit | None:
    sort = words.pattern(word_list)
    lacking = [route for route in added if not _guards_of_sort(mapped.after.view(Routes), route, sort)]
    flagged = []
    evidence = ""
    for route in lacking:
        found = _evidence(mapped.after, route, lacking, sort, words)
        if found and is_new(mapped, route) and not compiled(sort).search(own_code(mapped.after, route)):
            flagged.append(route)
            evidence = evidence or found
    if not flagged:
        return None
    verb = "does" if len(titles_of(flagged)) == 1 else "do"
    hit = hit_at(mapped.after, flagged[0], f"{evidence}; {in_a_sentence(titles_of(flagged))} {verb} not")
    return replace(hit, certain=False)


def _guards_of_sort(routes: Routes, route: Route, sort: str) -> set[str]:
    return {guard.name for guard in routes.guards(route) or () if compiled(sort).search(guard.name)}


def _evidence(codebase: Codebase, route: Route, lacking: list[Route], sort: str, words: Words) -> str | None:
    """Return what the nearest few siblings show. Reads are compared with reads, and writes with writes."""
    routes = codebase.view(Routes)
    for place, group in sibling_groups(codebase, route):
        siblings = [other for other in group if other not in lacking and not is_open_by_nature(other, words)]
        alike = [other for other in siblings if only_reads(other) == only_reads(route)]
        if len(alike) < _FEWEST_SIBLINGS:
            continue
        counts = Counter(name for other in alike for name in sorted(_guards_of_sort(routes, other, sort)))
        for name, count in counts.most_common(1):
            if count >= len(alike) * _SHARE:
                return f"{count} of the {len(alike)} others like it in `{place}` have `{name}`"
        return None
    return None
