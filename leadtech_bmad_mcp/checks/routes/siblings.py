"""What the checks on guards share: a route's siblings, its earlier form, and how a finding names it."""

import posixpath
import re
from collections.abc import Iterator

from leadtech_bmad_mcp.codebase.codebase import Codebase, folders_above
from leadtech_bmad_mcp.codebase.routes.model import ACTION, ANY_METHOD, Route
from leadtech_bmad_mcp.codebase.routes.sites import Sites
from leadtech_bmad_mcp.codebase.routes.urls import literals_of, shape_of
from leadtech_bmad_mcp.codebase.routes.view import Routes
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.enumerations import in_a_sentence
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit


def own_code(codebase: Codebase, route: Route) -> str:
    lines = (codebase.text(route.path) or "").split("\n")[route.line - 1 : route.last_line]
    return "\n".join(line for line in lines if not line.lstrip().startswith("//"))


def is_new(mapped: MappedChange, route: Route) -> bool:
    """Whether the change declares the route, or first mounts its router."""
    earlier = as_it_was(mapped, route)
    return earlier is None or (earlier.is_mounted is False and route.is_mounted is True)


def as_it_was(mapped: MappedChange, route: Route) -> Route | None:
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


def titles_of(routes: list[Route]) -> list[str]:
    return list(dict.fromkeys(f"`{route.title}`" for route in routes))


def hit_at(codebase: Codebase, route: Route, detail: str) -> Hit:
    excerpt = codebase.line(route.path, route.line)
    return Hit(route.path, route.line, detail, excerpt, route.title)


def hit_for_lack(codebase: Codebase, routes: list[Route], evidence: str) -> Hit:
    """Return the hit for routes that lack what their siblings have. Only the team knows for sure that it is a fault."""
    titles = titles_of(routes)
    verb = "does" if len(titles) == 1 else "do"
    hit = hit_at(codebase, routes[0], f"{evidence}; {in_a_sentence(titles)} {verb} not")
    return replace(hit, certain=False)
