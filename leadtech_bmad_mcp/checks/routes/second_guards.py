"""A route that lacks the check of a role or a tenant, or the rate limit, that its siblings have."""

from collections import Counter
from collections.abc import Iterator

from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.routes.guarding import hit_at, is_new, only_reads, own_code, sibling_groups, titles_of
from leadtech_bmad_mcp.checks.routes.public import is_open_by_nature
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.routes.guards import Guards, is_guard_name, names_used, waits_for_decorator
from leadtech_bmad_mcp.codebase.routes.model import ACTION, Route
from leadtech_bmad_mcp.codebase.routes.reach import code_of
from leadtech_bmad_mcp.codebase.routes.urls import literals_of
from leadtech_bmad_mcp.codebase.routes.view import Routes
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.enumerations import in_a_sentence
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.regexes import compiled
from leadtech_bmad_mcp.rulebook.words import Words

_FEWEST_SIBLINGS = 3
_SHARE = 0.75
# Where so many have a check of a role, it is asked of a route that only reads, or that names its caller.
_FEWEST_FOR_HABIT = 8
_SHARE_FOR_HABIT = 0.9
_CALLERS_ID = r"(?i)user\??\.id\b|user_?id"
_TESTS_ROLE = r"(?i)\.(?:roles?|permissions|is_?(?:admin|staff|superuser))\b|owner"
_NEEDS_NO_LIMIT = r"(?i)(?:log|sign)-?out|web-?hook|cron"
_CALLERS_OWN = r"/(?:me|my|mine|self|profile|account|preferences|notifications)\b|[a-z](?:My|Own|Current)[A-Z]"
_COMPARES_ROLE = r"\.role\)?\s*(?:[!=]=|(?:not )?in\b)|includes\([\w.?]*\.role\b"


def routes_without_second_guard(mapped: MappedChange, files: list[FileChange], words: Words) -> Iterator[Hit]:
    """Yield at most one hit for each file."""
    routes = mapped.after.view(Routes)
    for file in files:
        added = [route for route in routes.in_file(file.path) if file.touches(route.line, route.line)]
        for sort in ("tenants", "roles", "limiters"):
            hit = _hit_for(mapped, added, sort, words)
            if hit is not None:
                yield hit
                break


def _hit_for(mapped: MappedChange, added: list[Route], sort: str, words: Words) -> Hit | None:
    """`sort` names the rule's list of the guards that are compared."""
    codebase = mapped.after
    lacking = [route for route in added if not _guards_of_sort(codebase, route, sort, words)]
    flagged = []
    evidence = ""
    for route in lacking:
        if not _may_need(codebase, route, sort, words):
            continue
        # Whoever gives some new routes a role has thought about the ones that are for any member.
        if sort == "roles" and lacking != added and _may_be_for_any_member(codebase, route):
            continue
        found = _evidence(codebase, route, lacking, sort, words)
        if found and is_new(mapped, route) and not _does_without(codebase, route, sort, words):
            flagged.append(route)
            evidence = evidence or found
    if not flagged:
        return None
    verb = "does" if len(titles_of(flagged)) == 1 else "do"
    hit = hit_at(codebase, flagged[0], f"{evidence}; {in_a_sentence(titles_of(flagged))} {verb} not")
    return replace(hit, certain=False)


def _may_need(codebase: Codebase, route: Route, sort: str, words: Words) -> bool:
    if sort == "limiters":
        is_write = route.method != "OPTIONS" and not only_reads(route)
        return is_write and not compiled(_NEEDS_NO_LIMIT).search(route.url or route.name)
    if is_open_by_nature(route, words) or not _signs_in(codebase, route):
        return False
    if sort == "roles":
        return not compiled(_CALLERS_OWN).search(route.url or route.name)
    return words.regex("tenant_ids").search(own_code(codebase, route)) is not None


def _does_without(codebase: Codebase, route: Route, sort: str, words: Words) -> bool:
    """Tell whether the route's own code may do the work of such a guard."""
    names_sort = words.regex(sort).search
    if sort == "tenants":
        return names_sort(own_code(codebase, route)) is not None
    handler = codebase.view(Guards).readable(route.handler)
    if handler is None:
        return True
    if sort == "limiters":
        return any(map(names_sort, code_of(codebase, [handler, *route.steps])))
    reached_code = list(code_of(codebase, [handler]))
    # The first two pieces are the names that the handler uses, and its body.
    code = "\n".join([own_code(codebase, route), *reached_code[:2]])
    if compiled(_TESTS_ROLE).search(code) or any(map(compiled(_COMPARES_ROLE).search, reached_code)):
        return True
    # A handler that refuses nobody only names a role in passing.
    bodies = [reached.value.body for reached in codebase.view(Guards).reached_from([handler])]
    return any(body and body.refuses for body in bodies) and names_sort(code) is not None


def _signs_in(codebase: Codebase, route: Route) -> bool:
    """A route that is guarded only by what it calls may have any check there."""
    guards = codebase.view(Routes).guards(route) or []
    if any(guard.scope == "router" for guard in guards):
        return True
    return bool(guards) and all(guard.scope != "own" or is_guard_name(guard.name) for guard in guards)


def _guards_of_sort(codebase: Codebase, route: Route, sort: str, words: Words) -> list[str]:
    """Return the route's guards of this sort, as a message names them."""
    is_of_sort = words.regex(sort).search
    if sort == "limiters":
        # Each route tends to have a limiter of its own name.
        steps = [codebase.view(Guards).readable(route.handler) or route.handler, *route.steps]
        names = [name for step in steps for name in names_used(step.value)]
        return ["a rate limiter"] if any(map(is_of_sort, names)) else []
    names = sorted({guard.name for guard in codebase.view(Routes).guards(route) or ()})
    return [f"`{name}`" for name in names if is_of_sort(name) and not waits_for_decorator(name)]


def _evidence(codebase: Codebase, route: Route, lacking: list[Route], sort: str, words: Words) -> str | None:
    """Return what the nearest few siblings show. Reads are compared with reads, and writes with writes."""
    fewest, share = _FEWEST_SIBLINGS, _SHARE
    if sort == "roles" and _may_be_for_any_member(codebase, route):
        fewest, share = _FEWEST_FOR_HABIT, _SHARE_FOR_HABIT
    for place, group in sibling_groups(codebase, route):
        # Behind a sign-in, other files limit their routes for reasons of their own.
        if sort == "limiters" and place != route.path and codebase.view(Routes).guards(route):
            return None
        alike = [other for other in group if other not in lacking and _is_alike(codebase, route, other, sort, words)]
        counts = Counter(name for other in alike for name in _guards_of_sort(codebase, other, sort, words))
        name, count = counts.most_common(1)[0] if counts else ("", 0)
        if len(alike) >= _FEWEST_SIBLINGS and count < len(alike) * share:
            return None
        if len(alike) >= fewest:
            return f"{count} of the {len(alike)} others like it in `{place}` have {name}"
    return None


def _is_alike(codebase: Codebase, route: Route, other: Route, sort: str, words: Words) -> bool:
    if only_reads(other) != only_reads(route):
        return False
    if sort == "limiters":
        return _may_need(codebase, other, sort, words) and codebase.view(Guards).readable(other.handler) is not None
    return not is_open_by_nature(other, words)


def _may_be_for_any_member(codebase: Codebase, route: Route) -> bool:
    """Mostly any member may call a route that reads, or change what is their own."""
    if "admin" in literals_of(route.url):
        return False
    if only_reads(route):
        return route.method != ACTION
    return compiled(_CALLERS_ID).search(own_code(codebase, route)) is not None
