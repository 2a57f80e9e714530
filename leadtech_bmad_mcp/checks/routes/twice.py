"""A route or a page that is never served, since another one takes its place."""

import posixpath
import re
from collections.abc import Iterator

from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.checks.references.reporting import one_for_each_file
from leadtech_bmad_mcp.codebase.codebase import Codebase, folders_above
from leadtech_bmad_mcp.codebase.packages import Packages
from leadtech_bmad_mcp.codebase.routes.guards import Guards
from leadtech_bmad_mcp.codebase.routes.model import ANY_METHOD, Route
from leadtech_bmad_mcp.codebase.routes.sites import Site, Sites
from leadtech_bmad_mcp.codebase.routes.urls import HOLE, REST, covers, shape_of
from leadtech_bmad_mcp.codebase.routes.view import Routes
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit

_DYNAMIC_SEGMENT = re.compile(r"\[[\w-]+\]")
_NEW_ROUTER = re.compile(r"Router\(|new Hono|@Controller")
_NARROWED_PARAMETER = re.compile(r":\w+[({]|\{\w+:")


def pages_declared_twice(mapped: MappedChange, new_paths: list[str]) -> Iterator[Hit]:
    for path in new_paths:
        site = mapped.after.view(Sites).site_of(path)
        page = site.page_at(path) if site else None
        if site is None or page is None:
            continue
        twins = [other for other in site.pages if page.collides_with(other)]
        earlier = site.page_at(mapped.path_before(path)) if mapped.path_before(path) != path else None
        if twins and not (earlier and earlier.address == page.address):
            excerpt = mapped.after.line(path, 1)
            yield Hit(path, 1, f"the route `{page.url}` is also served by `{twins[0].path}`", excerpt, page.url)


def segments_named_twice(mapped: MappedChange, new_paths: list[str]) -> Iterator[Hit]:
    """Yield one hit for each new folder such as `[id]` that stands beside a `[slug]`, which Next.js refuses."""
    seen = set(mapped.before.folders)
    for path in new_paths:
        site = mapped.after.view(Sites).site_of(path)
        if site is None or site.framework != "next" or site.page_at(path) is None:
            continue
        for folder in folders_above(path):
            if folder in seen or not _DYNAMIC_SEGMENT.fullmatch(posixpath.basename(folder)):
                continue
            seen.add(folder)
            rival = _rival_segment(site, folder)
            if rival is not None:
                seen.add(rival)
                detail = f"`{posixpath.basename(folder)}` and `{rival}` give two names to one dynamic segment"
                yield Hit(path, 1, detail, mapped.after.line(path, 1), folder)


def _rival_segment(site: Site, folder: str) -> str | None:
    above, name = posixpath.split(_without_groups(folder))
    for page in site.pages:
        for other in folders_above(page.path):
            other_name = posixpath.basename(other)
            is_rival = other_name != name and _DYNAMIC_SEGMENT.fullmatch(other_name)
            if is_rival and posixpath.dirname(_without_groups(other)) == above:
                return other
    return None


def _without_groups(folder: str) -> str:
    return re.sub(r"/\([\w-]+\)(?=/)", "", folder)


def shadowed_routes(mapped: MappedChange, paths: list[str]) -> Iterator[Hit]:
    return one_for_each_file(new_faults(mapped, paths, _shadowed_in))


def _shadowed_in(codebase: Codebase, path: str) -> Iterator[Fault]:
    # A router that is mounted twice gives each of its routes twice.
    by_place = {(route.line, route.method): route for route in codebase.view(Routes).in_file(path)}
    routes = [route for route in by_place.values() if _is_tried_in_order(codebase, route)]
    for route in routes:
        for earlier in routes:
            if earlier.line < route.line and _swallows(codebase, earlier, route):
                detail = f"`{earlier.title}` at line {earlier.line} answers for `{route.title}`"
                yield Fault(route.title, route.line, detail)
                break


def _is_tried_in_order(codebase: Codebase, route: Route) -> bool:
    """Fastify prefers a fixed path to a parameter, under NestJS too."""
    if route.framework == "nestjs":
        return not codebase.view(Packages).declares(route.path, "@nestjs/platform-fastify", "npm")
    return route.framework in ("express", "hono", "fastapi")


def _swallows(codebase: Codebase, earlier: Route, route: Route) -> bool:
    if (earlier.app, earlier.method) != (route.app, route.method) or earlier.is_conditional:
        return False
    pattern = earlier.url.removeprefix("/" + REST)
    url = route.url.removeprefix("/" + REST)
    if REST in pattern + url or HOLE in pattern + url or shape_of(pattern) == shape_of(url):
        return False
    # Without a known prefix, two routers of one file cannot be told apart.
    if pattern != earlier.url and len(_NEW_ROUTER.findall(codebase.text(route.path) or "")) > 1:
        return False
    if not covers(pattern, url) or _NARROWED_PARAMETER.search(codebase.line(earlier.path, earlier.line)):
        return False
    return not _passes_on(codebase, earlier)


def routes_declared_twice(mapped: MappedChange) -> Iterator[Hit]:
    repeated = _repeated(mapped.after)
    known = _repeated(mapped.before) if repeated else {}
    for key, routes in repeated.items():
        if len(routes) <= len(known.get(key, ())) or any(_passes_on(mapped.after, route) for route in routes[:-1]):
            continue
        files = mapped.change.by_path
        new = [route for route in routes if route.path in files and files[route.path].touches(route.line, route.line)]
        route = (new or routes)[-1]
        other = next(other for other in routes if other is not route)
        excerpt = mapped.after.line(route.path, route.line)
        detail = f"the route `{route.title}` is also declared in `{other.path}:{other.line}`"
        yield Hit(route.path, route.line, detail, excerpt, route.title)


def _repeated(codebase: Codebase) -> dict[tuple[str, str, str], list[Route]]:
    places: dict[tuple[str, str, str], dict[tuple[str, int], Route]] = {}
    for route in codebase.view(Routes).of_servers:
        known_part = route.url if route.is_mounted else route.url.removeprefix("/" + REST)
        if route.is_conditional or REST in known_part or HOLE in known_part:
            continue
        # Django tries each pattern's converters in turn, and gives a view every method.
        if route.framework == "django":
            key = (route.app, ANY_METHOD, route.url)
        elif route.method != ANY_METHOD:
            key = (route.app, route.method, shape_of(route.url))
        else:
            continue
        # One function may be registered both with and without a final slash.
        place = route.handler.value.body or route
        places.setdefault(key, {})[route.path, place.line] = route
    return {key: list(routes.values()) for key, routes in places.items() if len(routes) > 1}


def _passes_on(codebase: Codebase, route: Route) -> bool:
    """Whether the route may hand the request to the next one, as Express and Hono allow."""
    if route.framework not in ("express", "hono"):
        return False
    step = route.handler
    # A wrapper such as `asyncHandler` runs the function that it is given.
    if step.value.kind == "call" and [item.kind for item in step.value.items] == ["function"]:
        step = replace(step, value=step.value.items[0])
    handler = codebase.view(Guards).readable(step)
    if handler is None or handler.value.body is None:
        return route.handler.value.kind == "call"
    lines = (codebase.text(handler.path) or "").split("\n")[handler.value.body.line - 1 : handler.value.body.last_line]
    return any(call in line for line in lines for call in ("next()", "next('route')", 'next("route")'))
