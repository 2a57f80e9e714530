"""A route that lacks the guard of its siblings, or that the change leaves without its own."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.reach.changes import is_tiny
from leadtech_bmad_mcp.checks.routes.changes import is_route_file
from leadtech_bmad_mcp.checks.routes.page_middleware import PageMiddleware
from leadtech_bmad_mcp.checks.routes.public import is_meant_to_be_open, is_open_by_nature
from leadtech_bmad_mcp.codebase.codebase import Codebase, folders_above
from leadtech_bmad_mcp.codebase.routes.guards import Guards, is_guard_name, names_used, waits_for_decorator
from leadtech_bmad_mcp.codebase.routes.model import ACTION, ANY_METHOD, Guard, Route
from leadtech_bmad_mcp.codebase.routes.reach import code_of
from leadtech_bmad_mcp.codebase.routes.sites import Sites
from leadtech_bmad_mcp.codebase.routes.urls import literals_of, shape_of
from leadtech_bmad_mcp.codebase.routes.view import Routes
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.enumerations import in_a_sentence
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
        evidence = ""
        for route in bare:
            found = _evidence(mapped.after, route, bare, words) or _evidence_in_change(mapped, files, bare, words)
            if found and not is_meant_to_be_open(patch, mapped.after, route, words):
                flagged.append(route)
                evidence = evidence or found
        harmful = [route for route in flagged if not _is_harmless(mapped.after, route, words)]
        if harmful and not is_tiny(mapped.after):
            flagged = harmful
        if flagged:
            verb = "does" if len(titles_of(flagged)) == 1 else "do"
            hit = hit_at(mapped.after, flagged[0], f"{evidence}; {in_a_sentence(titles_of(flagged))} {verb} not")
            # Only the team knows for sure that the route is not meant to be open.
            yield replace(hit, certain=False, note=not harmful and not is_tiny(mapped.after))


def _is_harmless(codebase: Codebase, route: Route, words: Words) -> bool:
    return any(test(codebase, route, words) for test in (_is_inert, _reads_nothing_private, _is_left_to_policies))


def _is_inert(codebase: Codebase, route: Route, words: Words) -> bool:
    """Whether its handler only reads the request, logs and answers, as a stub does."""
    handler = codebase.view(Guards).readable(route.handler)
    if handler is None or handler.value.kind != "function" or handler.value.body is None:
        return False
    return all(map(words.regex("inert_calls").search, handler.value.body.calls))


def _reads_nothing_private(codebase: Codebase, route: Route, words: Words) -> bool:
    """Whether it is a server action that only reads, and names no private data."""
    if route.method != ACTION or not only_reads(route):
        return False
    return words.regex("private_data").search(own_code(codebase, route)) is None


def _is_left_to_policies(codebase: Codebase, route: Route, words: Words) -> bool:
    """Whether its file reaches the database as the caller, and it is not seen to have any power of its own."""
    if not words.regex("row_security").search(codebase.text(route.path) or ""):
        return False
    if not only_reads(route) and not codebase.files_with("enable row level security"):
        return False
    code = [own_code(codebase, route), *code_of(codebase, [route.handler])]
    return not any(map(words.regex("own_powers").search, code))


def _has_only_policies(codebase: Codebase, route: Route, words: Words) -> bool:
    return _is_bare(codebase, route) and _is_left_to_policies(codebase, route, words)


def own_code(codebase: Codebase, route: Route) -> str:
    lines = (codebase.text(route.path) or "").split("\n")[route.line - 1 : route.last_line]
    return "\n".join(line for line in lines if not line.lstrip().startswith("//"))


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


def is_new(mapped: MappedChange, route: Route) -> bool:
    """Whether the change declares the route, or first mounts its router."""
    earlier = _as_it_was(mapped, route)
    return earlier is None or (earlier.is_mounted is False and route.is_mounted is True)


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
    earlier = _as_it_was(mapped, route)
    # A router that is no longer mounted has lost its routes, and not their guard.
    if earlier is None or (earlier.is_mounted and not route.is_mounted):
        return None
    guards = mapped.after.view(Routes).guards(route)
    # A new handler that cannot be read may have taken the guard over.
    if guards is None and route.handler.value != earlier.handler.value:
        return None
    guards = guards or []
    earlier_guards = mapped.before.view(Routes).guards(earlier) or []
    # A middleware and a handler may both call `auth`.
    kept = [guard.name for guard in guards if guard.scope != "middleware" or guard not in earlier_guards]
    lost = [guard.name for guard in earlier_guards if guard not in guards and guard.name not in kept]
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
    # With a guard left, only the loss of the last check of a role counts.
    roles = words.regex("roles")
    left = [guard for guard in left if guard.scope != "global" and not waits_for_decorator(guard.name)]
    if any(roles.search(guard.name) for guard in left):
        return None
    return next(filter(roles.search, named), None)


def _called_by_handler(codebase: Codebase, route: Route) -> Iterator[str]:
    handler = codebase.view(Guards).readable(route.handler) or route.handler
    return names_used(handler.value)


def _named_guards(codebase: Codebase, route: Route, guards: list[Guard]) -> list[Guard]:
    """Return the guards that surely check the caller. A refusal deep in the handler may have any other reason."""
    steps = [step for step in route.steps if step.scope == "own"]
    step_names = {name for step in steps for name in names_used(step.value)} | {"middleware"}
    named = [guard for guard in guards if guard.scope != "own" or guard.name in step_names or is_guard_name(guard.name)]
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


def _as_it_was(mapped: MappedChange, route: Route) -> Route | None:
    """The same route before the change, which may have given it another prefix or moved it to another file."""
    before = mapped.before.view(Routes)
    path = mapped.path_before(route.path)
    same_method = [old for old in before.in_file(path) if old.method == route.method]
    # Several apps may mount one router, each behind its own guards.
    same_method.sort(key=lambda old: old.app != route.app)
    for old in same_method:
        if shape_of(old.url) == shape_of(route.url) and (route.url or old.name == route.name):
            return old
    file = mapped.change.by_path.get(route.path)
    line, is_unchanged = file.old_line(route.line) if file else (route.line, True)
    for old in same_method:
        if is_unchanged and old.line == line:
            return old
    if route.framework in ("next", "expo"):
        return None
    for old in before.of_servers:
        if (old.method, old.url, old.app) == (route.method, route.url, route.app):
            return old
    return None


def _evidence(codebase: Codebase, route: Route, bare: list[Route], words: Words) -> str | None:
    """What the nearest siblings show. Reads are compared with reads, since many projects guard only their writes."""
    # Several open reads beside fewer guarded ones are a design, where a single one may be a slip.
    open_reads = sum(map(only_reads, bare)) if only_reads(route) else 0
    has_own_power = not _is_left_to_policies(codebase, route, words)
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
    return sum(1 for guards in known if guards), len(known)


def only_reads(route: Route) -> bool:
    if route.method in (ACTION, ANY_METHOD):
        return re.match(r"get|list|fetch|search|load|find|check|count", route.name) is not None
    return route.method == "GET" or not {"search", "query"}.isdisjoint(literals_of(route.url))


def sibling_groups(codebase: Codebase, route: Route) -> Iterator[tuple[str, list[Route]]]:
    """The routes of the same file, and then of each folder above it."""
    routes = codebase.view(Routes)
    yield route.path, routes.in_file(route.path)
    paths = _files_of_its_kind(codebase, route)
    size = 1
    for folder in folders_above(route.path):
        inside = [path for path in paths if path.startswith(posixpath.join(folder, ""))]
        if len(inside) > size:
            size = len(inside)
            group = [other for path in inside for other in routes.in_file(path)]
            yield f"{folder}/", [other for other in group if _is_served_alike(route, other)]


def _is_served_alike(route: Route, other: Route) -> bool:
    """A route whose mount is not known may get a guard there, so it is compared only with others like it."""
    if route.is_mounted:
        return other.app == route.app
    return route.is_mounted is False or other.is_mounted is None


def _files_of_its_kind(codebase: Codebase, route: Route) -> list[str]:
    if route.method == ACTION:
        paths = [path for path in codebase.files_with("use server export") if codebase.role(path) == "product"]
        return [path for path in paths if any(codebase.view(Sites).actions_in(path))]
    site = codebase.view(Sites).site_of(route.path)
    if site is not None and route.framework == site.framework:
        return [page.path for page in site.pages if page.is_handler]
    return sorted({other.path for other in codebase.view(Routes).of_servers if other.framework == route.framework})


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


def titles_of(routes: list[Route]) -> list[str]:
    return list(dict.fromkeys(f"`{route.title}`" for route in routes))


def hit_at(codebase: Codebase, route: Route, detail: str) -> Hit:
    excerpt = codebase.line(route.path, route.line)
    return Hit(route.path, route.line, detail, excerpt, route.title)
