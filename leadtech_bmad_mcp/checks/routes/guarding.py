"""A new route that lacks the guard of its siblings."""

import re
from collections import Counter
from collections.abc import Iterator

from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.routes.page_middleware import PageMiddleware
from leadtech_bmad_mcp.checks.routes.public import is_meant_to_be_open, is_open_by_nature
from leadtech_bmad_mcp.checks.routes.siblings import hit_for_lack, is_new, only_reads, sibling_groups
from leadtech_bmad_mcp.checks.routes.stakes import is_left_to_policies, routes_at_stake
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.routes.guards import is_guard_name
from leadtech_bmad_mcp.codebase.routes.model import ACTION, Guard, Route
from leadtech_bmad_mcp.codebase.routes.view import Routes
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words

# Where fewer of its siblings are guarded, a project has open routes by design.
_GUARDED_SHARE = 0.75
# The same, with reads and writes counted together.
_SHARE_OF_ALL = 0.4
_THE_CHANGE = ""
_ASKS_FOR_SIGN_IN = re.compile(r"(?i)401|unauthori[sz]ed|authenticated|log.?in|sign.?in|connexion")
_MOUNTS = re.compile(r"\.(?:use|route|register|include_router)\(")


def routes_without_siblings_guard(
    patch: Patch, mapped: MappedChange, files: list[FileChange], words: Words
) -> Iterator[Hit]:
    """One hit for the new routes of a file, since one forgotten guard is their common cause."""
    for bare in _new_bare_routes(mapped, files, words).values():
        flagged = []
        odd_writes = []
        evidence = ""
        for route in bare:
            by_siblings = _evidence(mapped.after, route, bare, words)
            found = by_siblings or _evidence_in_change(mapped, files, bare, words)
            if found and not is_meant_to_be_open(patch, mapped.after, route, words):
                flagged.append(route)
                evidence = evidence or found
                # Older open routes do not excuse the only open write of a change that guards the rest.
                if not (by_siblings or only_reads(route) or is_left_to_policies(mapped.after, route, words)):
                    odd_writes.append(route)
        if flagged:
            at_stake = routes_at_stake(mapped.after, flagged, words) or odd_writes
            yield replace(hit_for_lack(mapped.after, at_stake or flagged, evidence), note=not at_stake)


def _has_only_policies(codebase: Codebase, route: Route, words: Words) -> bool:
    return _is_bare(codebase, route) and is_left_to_policies(codebase, route, words)


def _new_bare_routes(mapped: MappedChange, files: list[FileChange], words: Words) -> dict[str, list[Route]]:
    """The routes that the change adds with no guard, by their file."""
    routes = mapped.after.view(Routes)
    by_path: dict[str, list[Route]] = {}
    for file in files:
        candidates = [route for route in routes.in_file(file.path) if file.touches(route.line, route.line)]
        if "urlpatterns" in file.after or _MOUNTS.search(file.added_text):
            candidates += [route for route in routes.of_servers if is_new(mapped, route)]
        for route in candidates:
            if route in by_path.get(route.path, ()) or is_open_by_nature(route, words):
                continue
            if _is_bare(mapped.after, route) and is_new(mapped, route):
                by_path.setdefault(route.path, []).append(route)
    return by_path


def _is_bare(codebase: Codebase, route: Route) -> bool:
    # Judging the middleware reads all handlers, which a route with a guard of its own has no need of.
    if any(guard.scope == "own" for guard in codebase.view(Routes).guards(route) or ()):
        return False
    return codebase.view(PageMiddleware).other_guards(route) == []


def _evidence(codebase: Codebase, route: Route, bare: list[Route], words: Words) -> str | None:
    """What the nearest siblings show. Reads are compared with reads, since many projects guard only their writes."""
    # Several open reads beside fewer guarded ones are a design, where a single one may be a slip.
    open_reads = sum(map(only_reads, bare)) if only_reads(route) else 0
    has_own_power = not is_left_to_policies(codebase, route, words)
    for must_be_alike in (True,) if open_reads > 1 else (True, False):
        for place, group in sibling_groups(codebase, route):
            siblings = [other for other in group if other not in bare and not is_open_by_nature(other, words)]
            # What the policies guard does not show that routes with a power of their own are open by design.
            if has_own_power:
                siblings = [other for other in siblings if not _has_only_policies(codebase, other, words)]
            alike = [other for other in siblings if not must_be_alike or only_reads(other) == only_reads(route)]
            guarded, known = _count_guarded(codebase, alike)
            if guarded < known * _GUARDED_SHARE or (place == route.path and 0 < guarded < open_reads):
                return None
            if guarded >= max(open_reads, 1 if place == route.path and must_be_alike else 2):
                guarded, known = _count_guarded(codebase, siblings)
                return _counted(codebase, place, group) if guarded >= known * _SHARE_OF_ALL else None
    return None


def _evidence_in_change(mapped: MappedChange, files: list[FileChange], bare: list[Route], words: Words) -> str | None:
    """Routes that come together are siblings too, if all the others are guarded and they read or write alike."""
    routes = mapped.after.view(Routes)
    # Whoever guards some routes of a file has thought about the others.
    if any(map(routes.guards, routes.in_file(bare[0].path))):
        return None
    added = [route for file in files for route in routes.in_file(file.path) if file.touches(route.line, route.line)]
    added = [route for route in added if route.app == bare[0].app and not is_open_by_nature(route, words)]
    others = [route for route in added if route not in bare]
    if len(others) <= len(bare) or not all(map(routes.guards, others)):
        return None
    if not set(map(only_reads, bare)) <= set(map(only_reads, others)):
        return None
    return _counted(mapped.after, _THE_CHANGE, added)


def _count_guarded(codebase: Codebase, siblings: list[Route]) -> tuple[int, int]:
    """How many are guarded, and of how many that is known."""
    known = [guards for guards in map(codebase.view(PageMiddleware).other_guards, siblings) if guards is not None]
    known = [guards for guards in known if not guards or not all(map(_is_service, guards))]
    return sum(1 for guards in known if guards), len(known)


def _is_service(guard: Guard) -> bool:
    """A service may refuse for any reason. That excuses the route that calls it, and accuses no other."""
    receiver = guard.name.removeprefix("this.").partition(".")[0]
    return receiver.lower().endswith("service") and not is_guard_name(guard.name)


def _counted(codebase: Codebase, place: str, group: list[Route]) -> str | None:
    """Names the guard that most of the guarded routes share, if there is one. None if they only forbid some records."""
    guards_of = codebase.view(PageMiddleware).other_guards
    by_title = {(route.path, route.title): guards_of(route) or [] for route in group}
    guarded = [guards for guards in by_title.values() if guards]
    counts = Counter(name for guards in guarded for name in dict.fromkeys(guard.name for guard in guards))
    paths = {path for (path, _), guards in by_title.items() if guards}
    if not any(counts.keys()) and not any(_ASKS_FOR_SIGN_IN.search(codebase.text(path) or "") for path in paths):
        return None
    shared = [name for name, count in counts.most_common() if name and count * 2 > len(guarded)]
    count, verb, what = len(guarded), "check", "the caller"
    if shared:
        name = max(shared, key=is_guard_name)
        is_called = any(Guard(name, "own") in guards for guards in guarded)
        count, verb, what = counts[name], "call" if is_called else "use", f"`{name}`"
    if count == 1:
        verb += "s"
    kind = "server actions" if group[0].method == ACTION else "routes"
    where = {"/": "the project", _THE_CHANGE: "this change"}.get(place, f"`{place}`")
    return f"{count} of the {len(by_title)} {kind} in {where} {verb} {what}"
