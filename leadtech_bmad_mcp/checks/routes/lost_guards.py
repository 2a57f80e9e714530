"""A route that the change leaves without a guard that it had."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.routes.changes import is_route_file
from leadtech_bmad_mcp.checks.routes.page_middleware import PageMiddleware
from leadtech_bmad_mcp.checks.routes.public import is_meant_to_be_open, is_open_by_nature
from leadtech_bmad_mcp.checks.routes.siblings import as_it_was, hit_at, own_code, titles_of
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.routes.guards import Guards, is_guard_name, names_used, waits_for_decorator
from leadtech_bmad_mcp.codebase.routes.model import Guard, Route
from leadtech_bmad_mcp.codebase.routes.path_tests import read_path_tests, surely_guard
from leadtech_bmad_mcp.codebase.routes.sites import Sites
from leadtech_bmad_mcp.codebase.routes.view import Routes
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.enumerations import in_a_sentence
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words

_TELLS_READS_APART = re.compile(r"""(?i:method)\s*[!=]==?\s*["']GET|(?:includes|has)\([\w.]*\bmethod\b""")


def routes_that_lost_a_guard(
    patch: Patch, mapped: MappedChange, files: list[FileChange], words: Words
) -> Iterator[Hit]:
    """One hit for each guard, however many routes it covered."""
    by_guard: dict[str, list[Route]] = {}
    for route in _routes_behind(mapped, files):
        lost = None if is_open_by_nature(route, words) else _lost_guard(mapped, route, words)
        if lost is not None and not is_meant_to_be_open(patch, mapped.after, route, words):
            by_guard.setdefault(lost, []).append(route)
    for name, bare in by_guard.items():
        guard = f"`{name}`" if name else "the check of the caller"
        yield hit_at(mapped.after, bare[0], f"the change takes {guard} away from {in_a_sentence(titles_of(bare))}")


def _routes_behind(mapped: MappedChange, files: list[FileChange]) -> list[Route]:
    """The routes whose guards these files may have held."""
    routes = mapped.after.view(Routes)
    paths = {file.path for file in files}
    found = []
    for file in files:
        site = mapped.before.view(Sites).site_of(file.old_path or file.path)
        if site is not None and (file.old_path or file.path) in site.middleware_files:
            paths.update(page.path for page in site.pages if page.is_handler)
        elif not (is_route_file(file) or "use server" in file.before):
            found = routes.of_servers
    paths -= {route.path for route in found}
    return found + [route for path in sorted(paths & mapped.after.paths) for route in routes.in_file(path)]


def _lost_guard(mapped: MappedChange, route: Route, words: Words) -> str | None:
    earlier = as_it_was(mapped, route)
    # A router that is no longer mounted has lost its routes, and not their guard.
    if earlier is None or (earlier.is_mounted and not route.is_mounted):
        return None
    guards = mapped.after.view(Routes).guards(route)
    # A new handler that cannot be read may have taken the guard over.
    if guards is None and route.handler.value != earlier.handler.value:
        return None
    guards = guards or []
    earlier_guards = mapped.before.view(Routes).guards(earlier) or []
    if earlier.framework == "next" and _may_pass_middleware(mapped.before, earlier):
        earlier_guards = [guard for guard in earlier_guards if guard.scope != "middleware" or guard in guards]
    # A middleware and a handler may both call `auth`.
    kept = [guard.name for guard in guards if guard.scope != "middleware" or guard not in earlier_guards]
    # A step that is still there may only have moved to where the map cannot follow it.
    named_steps = [step for step in route.steps if step.scope != "middleware" and step.value.kind == "name"]
    kept += [step.value.text for step in named_steps if mapped.after.view(Guards).readable(step) is None]
    gone = [guard for guard in earlier_guards if guard not in guards and guard.name not in kept]
    # Any other call that refuses callers may have been the handler's work. An empty name is the handler's own refusal.
    lost = [guard.name for guard in gone if not guard.name or _is_step_or_named(earlier, guard)]
    if not lost:
        return None
    # A new guard may replace the lost one. A call that the handler made before only came to light.
    new_names = {guard.name for guard in guards} - {guard.name for guard in earlier_guards}
    if not new_names <= set(_called_by_handler(mapped.before, earlier)):
        return None
    named = [name for name in lost if is_guard_name(name)]
    if not guards or _is_left_to_page_middleware(mapped, earlier, guards):
        return (named or lost)[0]
    left = _named_guards(mapped.after, route, guards)
    if not left and _is_more_than_tidying(guards, earlier_guards, named):
        return named[0]
    if words.regex("callers_own").search(route.url or route.name):
        return None
    # With a guard left, only the loss of the last check of a role counts. The handler may have taken it over.
    roles = words.regex("roles")
    left = [guard for guard in left if guard.scope != "global" and not waits_for_decorator(guard.name)]
    reads_role = words.regex("role_reads").search(own_code(mapped.after, route))
    if reads_role or any(roles.search(guard.name) for guard in left):
        return None
    return next(filter(roles.search, named), None)


def _may_pass_middleware(codebase: Codebase, route: Route) -> bool:
    """Tell whether the code of a Next.js middleware may let the route's path or method through unchecked."""
    steps = [step for step in route.steps if step.scope == "middleware"]
    paths = {step.path for step in steps}
    if route.method == "GET" and any(_TELLS_READS_APART.search(codebase.text(path) or "") for path in paths):
        return True
    reached = {definition.path for definition in codebase.view(Guards).reached_from(steps)}
    paths.update(path for path in reached if "pathname" in (codebase.text(path) or ""))
    tests = [test for path in paths for test in codebase.facts(read_path_tests, path) or ()]
    return not surely_guard(tests, route.url)


def _is_step_or_named(route: Route, guard: Guard) -> bool:
    """Tell whether a guard runs before the handler, or has the name of one."""
    if guard.scope != "own" or guard.name == "middleware" or is_guard_name(guard.name):
        return True
    return any(guard.name in names_used(step.value) for step in route.steps if step.scope == "own")


def _called_by_handler(codebase: Codebase, route: Route) -> Iterator[str]:
    handler = codebase.view(Guards).readable(route.handler) or route.handler
    return names_used(handler.value)


def _named_guards(codebase: Codebase, route: Route, guards: list[Guard]) -> list[Guard]:
    """Return the guards that surely check the caller. A refusal deep in the handler may have any other reason."""
    steps = [step for step in route.steps if step.scope == "own"]
    named = [guard for guard in guards if _is_step_or_named(route, guard)]
    for reached in codebase.view(Guards).reached_from([route.handler, *steps]):
        is_python = reached.path.endswith(".py")
        named += [Guard(name, "own") for name in names_used(reached.value) if is_guard_name(name, is_python)]
    return named


def _is_more_than_tidying(guards: list[Guard], earlier_guards: list[Guard], lost: list[str]) -> bool:
    """Tell whether a lost guard is missed.

    A handler that refuses callers itself may need no guard that it called. It does need one that ran before it.
    """
    if Guard("", "own") in guards:
        return any(guard.name in lost and guard.scope != "own" for guard in earlier_guards)
    return bool(lost)


def _is_left_to_page_middleware(mapped: MappedChange, earlier: Route, guards: list[Guard]) -> bool:
    if any(guard.scope != "middleware" for guard in guards):
        return False
    return guards[0] not in (mapped.before.view(PageMiddleware).other_guards(earlier) or ())
