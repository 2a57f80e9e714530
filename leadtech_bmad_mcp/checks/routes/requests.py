"""A request to a path or a method that the project's server lacks."""

import functools
import re
from collections.abc import Iterator

from leadtech_bmad_mcp.change.languages import COMPONENT_ENDINGS
from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.checks.routes.changes import is_route_file, product_scripts
from leadtech_bmad_mcp.checks.routes.parameters import ignored_parameters
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.packages import Packages
from leadtech_bmad_mcp.codebase.routes.clients import Address, Clients, Request
from leadtech_bmad_mcp.codebase.routes.model import Route
from leadtech_bmad_mcp.codebase.routes.sites import Sites
from leadtech_bmad_mcp.codebase.routes.urls import (
    REST,
    is_near,
    literals_of,
    may_lead_into,
    may_match,
    names_in,
    segments_of,
    url_of,
)
from leadtech_bmad_mcp.codebase.routes.view import Routes
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.rulebook.hit import Hit

_PYTHON_PORT = "8000"
# As in `/api/v1`.
_PREFIX_SEGMENTS = 2
_PROXY_FILE = re.compile(r"nginx|caddyfile|traefik|ingress|netlify\.toml|serverless\.ya?ml")


def missing_routes(
    mapped: MappedChange, clients: list[str], shared: list[str], servers: list[FileChange]
) -> Iterator[Hit]:
    """`clients` may have new requests, `shared` paths that their importers use, and `servers` may have lost routes."""
    gone = _gone_routes(mapped, servers)
    callers = mapped.after.files_with(*(literals_of(route.url)[-1] for route in gone))
    for path in shared:
        callers += [link.path for link in mapped.after.view(Imports).importers(path)]
    paths = product_scripts(mapped.after, [*clients, *callers])
    hits = list(new_faults(mapped, paths, functools.partial(_missing_in, gone)))
    yield from hits
    yield from _odd_prefixes(mapped, hits)


def _odd_prefixes(mapped: MappedChange, unanswered: list[Hit]) -> Iterator[Hit]:
    """Where the client has the prefix of the server's other routes, the new line that gives another is at fault."""
    routes = mapped.after.view(Routes)
    reported = set()
    for hit in unanswered:
        method, _, url = hit.text.partition(" ")
        route = None if "?" in url else _nearest_route(routes, method, url)
        file = mapped.change.by_path.get(route.path) if route else None
        if route is None or file is None or route.path in reported:
            continue
        prefix = url_of(*segments_of(url)[:_PREFIX_SEGMENTS])
        others = [other for other in routes.of_servers if other.app == route.app and other.path != route.path]
        usual = [other for other in others if other.url.startswith(f"{prefix}/")]
        if route.url.startswith(f"{prefix}/") or len(usual) * 2 <= len(others):
            continue
        own_prefix = url_of(*segments_of(route.url)[:_PREFIX_SEGMENTS])
        written = re.search(rf"""["'`]/?{re.escape(own_prefix[1:])}\b""", file.after)
        line = file.after.count("\n", 0, written.start()) + 1 if written else 0
        if line and file.touches(line, line):
            reported.add(route.path)
            evidence = f"`{hit.path}` and {len(usual)} of the {len(others)} other routes use `{prefix}`"
            detail = f"these routes are under `{own_prefix}`, while {evidence}"
            yield Hit(route.path, line, detail, mapped.after.line(route.path, line), own_prefix, certain=False)


def _gone_routes(mapped: MappedChange, files: list[FileChange]) -> list[Route]:
    before = _served(mapped.before, [file.old_path or file.path for file in files], files)
    after = _served(mapped.after, [file.path for file in files], files)
    return [route for key, route in before.items() if key not in after and literals_of(route.url)]


def _served(codebase: Codebase, paths: list[str], files: list[FileChange]) -> dict[tuple[str, str], Route]:
    """The routes of these files. A file of a server may hold the prefix of any other."""
    routes = codebase.view(Routes)
    found = [route for path in paths for route in routes.in_file(path)]
    if not all(map(is_route_file, files)):
        found += routes.of_servers
    return {(route.method, route.url): route for route in found if route.is_mounted is not False}


def _missing_in(gone: list[Route], codebase: Codebase, path: str) -> Iterator[Fault]:
    for request in codebase.view(Clients).requests_in(path):
        detail = _why_unanswered(codebase, path, request, gone)
        if detail:
            # A variable or a port may lead to another server where the code runs.
            is_certain = request.address.base == "page" and not _is_another_servers(codebase, request)
            yield Fault(f"{request.method} {request.address.url}", request.line, detail, is_certain)
        elif request.query:
            yield from _ignored_by_own_route(codebase, path, request)


def _is_another_servers(codebase: Codebase, request: Request) -> bool:
    """The host may pass such a request on, by a setting that is not in the repository."""
    routes = codebase.view(Routes).matching(request.address.url)
    return any(route.is_mounted and route.takes(request.method) for route in routes)


def _ignored_by_own_route(codebase: Codebase, path: str, request: Request) -> Iterator[Fault]:
    address = request.address
    routes = [route for route in codebase.view(Routes).matching(address.url) if route.takes(request.method)]
    if len(routes) == 1 and routes[0].is_mounted and _is_for_own_server(codebase, path, address):
        yield from ignored_parameters(codebase, request, routes[0])


def _why_unanswered(codebase: Codebase, path: str, request: Request, gone: list[Route]) -> str | None:
    address = request.address
    routes = codebase.view(Routes)
    site = codebase.view(Sites).site_of(path)
    pages = site.pages_for(address.url) if site and address.base == "page" else []
    if any(not page.is_handler for page in pages) and not address.url.startswith("/api/"):
        return None
    # The usual case needs no other server's files.
    beside = [route for page in pages if site and page.is_handler for route in site.routes_in(page)]
    if any(route.takes(request.method) for route in beside):
        return None
    if address.base == "unknown" and not _is_browser_code(codebase, path):
        return None
    declared = [route for route in routes.matching(address.url) if _serves(route, address)]
    is_rewritten = site is not None and address.base == "page" and site.may_serve_otherwise(address.url)
    answering = [route for route in declared if route.takes(request.method) and route.is_mounted is not False]
    if answering:
        return None if is_rewritten else _why_out_of_reach(codebase, path, request, answering)
    # A file takes precedence over a rewrite.
    if routes.is_open(address.url) or (is_rewritten and not beside):
        return None
    for route in gone:
        if route.takes(request.method) and _serves(route, address):
            return f"`{request.title}` is still called, and the change takes it away from `{route.path}`"
    if beside:
        return _described(routes, request, beside)
    if routes.is_complete and _is_for_own_server(codebase, path, address) and not _may_be_proxied(codebase, address):
        return _described(routes, request, declared)
    return None


def _why_out_of_reach(codebase: Codebase, path: str, request: Request, answering: list[Route]) -> str | None:
    """A relative request of a Next.js app stays in that app, unless something passes it on."""
    sites = codebase.view(Sites)
    site = sites.site_of(path)
    if site is None or site.framework != "next" or request.address.base != "page" or REST in request.address.url:
        return None
    if _has_proxy_file(codebase) or any(sites.site_of(route.path) or REST in route.url for route in answering):
        return None
    return f"`{request.title}` goes to the Next.js app, and no rewrite takes it to `{answering[0].path}`"


def _is_browser_code(codebase: Codebase, path: str) -> bool:
    """A server's own requests mostly go to other services."""
    site = codebase.view(Sites).site_of(path)
    page = site.page_at(path) if site else None
    if page is not None and page.is_handler:
        return False
    if path.endswith(COMPONENT_ENDINGS):
        return True
    packages = codebase.view(Packages)
    own_package = packages.above(path, "npm")[:1]
    servers = {route.path for route in codebase.view(Routes).of_servers if not route.path.endswith(".py")}
    return all(packages.above(server, "npm")[:1] != own_package for server in servers)


def _has_proxy_file(codebase: Codebase) -> bool:
    return _PROXY_FILE.search("\n".join(codebase.paths).lower()) is not None


def _described(routes: Routes, request: Request, declared: list[Route]) -> str:
    last = literals_of(request.address.url)[-1:]
    same_end = [route for route in declared if literals_of(route.url)[-1:] == last]
    same_end = [route for route in same_end if route.url.endswith("}") == request.address.url.endswith("}")]
    for route in same_end:
        if route.takes(request.method):
            return f"no route answers `{request.title}`; `{route.path}` has `{route.title}`, but no app mounts it"
    same_path = [route for route in same_end if route.is_mounted]
    if same_path:
        methods = ", ".join(sorted({route.method for route in same_path}))
        return f"`{request.title}` is sent, but `{same_path[0].path}` takes only {methods} there"
    nearest = _nearest_route(routes, request.method, request.address.url)
    if nearest:
        return f"no route answers `{request.title}`; the server has `{nearest.title}`"
    return f"no route answers `{request.title}`"


def _serves(route: Route, address: Address) -> bool:
    """Behind a base URL of unknown length, a path must begin at one of the route's fixed segments."""
    known_part = address.url.removeprefix("/" + REST)
    if REST in route.url:
        return may_lead_into(address.url, route.url)
    if known_part == address.url or known_part.startswith("/{"):
        return may_match(route.url, address.url)
    segments = segments_of(route.url)
    starts = [0, *(position for position, segment in enumerate(segments) if not segment.startswith("{"))]
    return any(may_match("/".join(segments[start:]), known_part) for start in starts)


def _is_for_own_server(codebase: Codebase, path: str, address: Address) -> bool:
    servers = codebase.view(Routes).of_servers
    if "." in address.url.rpartition("/")[2]:
        return False
    if address.base == "unknown":
        # It shares the name of a resource or of an action with the server's routes.
        names = names_in(address.url)
        return any(name in literals_of(route.url) for route in servers for name in names[:1] + names[-1:])
    if address.base == "port":
        starters = set(codebase.files_with("listen", "uvicorn", "runserver")) & set(codebase.files_with(address.port))
        is_default = address.port == _PYTHON_PORT and any(route.path.endswith(".py") for route in servers)
        return is_default or bool(servers and starters)
    if address.base == "server":
        # A server that reads such a variable calls another one.
        return bool(servers) and not any(route.path == path for route in servers)
    site = codebase.view(Sites).site_of(path)
    if site is not None and site.framework == "next":
        return not address.url.startswith("/" + REST) or literals_of(address.url)[0] == "api"
    return bool(servers) or any(page.is_handler for other in codebase.view(Sites).all for page in other.pages)


def _may_be_proxied(codebase: Codebase, address: Address) -> bool:
    """Whether a proxy may send the request to a server outside the project, or take a prefix off its path."""
    first = segments_of(address.url)[0]
    urls = [route.url for route in codebase.view(Routes).of_servers if route.is_mounted]
    if _fits_without_prefix(address.url, urls) and _rewrites_paths(codebase):
        return True
    has_proxy_file = _has_proxy_file(codebase)
    if first == REST or not (has_proxy_file or codebase.files_with("proxy target", "proxy localhost")):
        return False
    if _fits_without_prefix(address.url, urls):
        return has_proxy_file
    # Paths that begin as the project's own do are passed on as they are.
    urls += [page.url for site in codebase.view(Sites).all for page in site.pages if page.is_handler]
    return not any(segments_of(url)[:1] == (first,) for url in urls) and not address.url.startswith("/api/")


def _fits_without_prefix(url: str, served: list[str]) -> bool:
    segments = segments_of(url.removeprefix("/" + REST))
    shorter = [url_of(*segments[start:]) for start in range(1, _PREFIX_SEGMENTS + 1) if segments[start:]]
    return any(may_match(other, rest) for other in served if REST not in other for rest in shorter)


def _rewrites_paths(codebase: Codebase) -> bool:
    """Whether a development server or a setting takes a prefix off the paths that it passes on."""
    bundlers = [path for path in codebase.files_with("proxy rewrite") if ".config." in path]
    return bool(bundlers or codebase.files_with("pathRewrite", "root_path"))


def _nearest_route(routes: Routes, method: str, url: str) -> Route | None:
    """Return a route that ends as the request does, since a wrong prefix is the usual cause."""
    literals = literals_of(url)
    segments = segments_of(url)
    last = max(position for position, segment in enumerate(segments) if segment == literals[-1])
    for route in routes.matching(url_of(REST, *segments[last:])):
        if route.takes(method) and is_near(route.url, url):
            return route
    return None
