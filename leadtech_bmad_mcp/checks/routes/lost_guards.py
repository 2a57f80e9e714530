"""A route that the change leaves with no guard, where it had one."""

from collections.abc import Iterator

from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.routes.changes import is_route_file
from leadtech_bmad_mcp.checks.routes.page_middleware import PageMiddleware
from leadtech_bmad_mcp.checks.routes.public import is_meant_to_be_open, is_open_by_nature
from leadtech_bmad_mcp.checks.routes.siblings import as_it_was, hit_at, only_reads, titles_of
from leadtech_bmad_mcp.checks.routes.stakes import routes_at_stake
from leadtech_bmad_mcp.codebase.routes.guards import Guards, is_guard_name, names_used
from leadtech_bmad_mcp.codebase.routes.model import Route
from leadtech_bmad_mcp.codebase.routes.view import Routes
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.enumerations import in_a_sentence
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words


def routes_that_lost_a_guard(
    patch: Patch, mapped: MappedChange, files: list[FileChange], words: Words
) -> Iterator[Hit]:
    """One hit for each guard, however many routes it covered."""
    by_guard: dict[str, list[Route]] = {}
    for route in _routes_behind(mapped, files):
        lost = None if is_open_by_nature(route, words) else _lost_guard(mapped, route)
        if lost is not None and not is_meant_to_be_open(patch, mapped.after, route, words):
            by_guard.setdefault(lost, []).append(route)
    for name, bare in by_guard.items():
        hit = hit_at(mapped.after, bare[0], f"the change takes `{name}` away from {in_a_sentence(titles_of(bare))}")
        yield replace(hit, note=all(map(only_reads, bare)) and not routes_at_stake(mapped, bare, words))


def _routes_behind(mapped: MappedChange, files: list[FileChange]) -> list[Route]:
    """The routes whose guards these files may have held."""
    routes = mapped.after.view(Routes)
    paths = {file.path for file in files}
    has_server_file = any(not (is_route_file(file) or "use server" in file.before) for file in files)
    found = routes.of_servers if has_server_file else []
    paths -= {route.path for route in found}
    return found + [route for path in sorted(paths) for route in routes.in_file(path)]


def _lost_guard(mapped: MappedChange, route: Route) -> str | None:
    earlier = as_it_was(mapped, route)
    # A router that is no longer mounted has lost its routes, and not their guard.
    if earlier is None or (earlier.is_mounted and not route.is_mounted):
        return None
    guards = mapped.after.view(PageMiddleware).other_guards(route)
    # A new handler that cannot be read may have taken the guard over.
    if guards or (guards is None and route.handler.value != earlier.handler.value):
        return None
    # A step that is still there may only have moved to where the map cannot follow it.
    kept = [step.value.text for step in route.steps if mapped.after.view(Guards).readable(step) is None]
    step_names = [name for step in earlier.steps for name in names_used(step.value)]
    for guard in mapped.before.view(Routes).guards(earlier) or ():
        # Only the code of a Next.js middleware knows which paths it lets through.
        if guard.scope == "middleware" and route.framework == "next":
            continue
        # Any other call that refuses callers may have been the handler's work.
        if (is_guard_name(guard.name) or guard.name in step_names) and guard.name not in kept:
            return guard.name
    return None
