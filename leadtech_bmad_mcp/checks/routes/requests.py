"""A request to a path or a method that the project's server lacks."""

import functools
import re
from collections.abc import Iterator

from leadtech_bmad_mcp.change.languages import COMPONENT_ENDINGS
from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.checks.routes.causes import PREFIX_SEGMENTS, nearest_route, one_for_each_cause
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
    literals_of,
    may_answer,
    may_lead_into,
    may_match,
    names_in,
    segments_of,
    url_of,
)
from leadtech_bmad_mcp.codebase.routes.view import Routes
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit

NOTHING_SIMILAR = "nothing similar"
"""The kind of fault of a request that no route of the server resembles."""
_PYTHON_PORT = "8000"
_MOST_FILES_ASKED = 6
_PROXY_FILE = re.compile(r"nginx|caddyfile|traefik|ingress|netlify\.toml|serverless\.ya?ml")
_DEV_SERVER_FILE = re.compile(r"(?:vite|webpack|vue)\.config\.|setupProxy\.|proxy\.conf")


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
    yield from one_for_each_cause(mapped, hits)


def _gone_routes(mapped: MappedChange, files: list[FileChange]) -> list[Route]:
    before = _served(mapped.before, [file.old_path or file.path for file in files], files)
    after = _served(mapped.after, [file.path for file in files], files)
    gone = [route for key, route in before.items() if key not in after and literals_of(route.url)]
    # A route whose prefix was not known may be one that is still there.
    return [route for route in gone if route.is_mounted or not any(_may_be(route, kept) for kept in after.values())]


def _may_be(route: Route, other: Route) -> bool:
    return (route.path, route.method) == (other.path, other.method) and may_match(route.url, other.url)


def _served(codebase: Codebase, paths: list[str], files: list[FileChange]) -> dict[tuple[str, str], Route]:
    """The routes of these files. A file of a server may hold the prefix of any other."""
    routes = codebase.view(Routes)
    found = [route for path in paths for route in routes.in_file(path)]
    if not all(map(is_route_file, files)):
        found += routes.of_servers
    return {(route.method, route.url): route for route in found if route.is_mounted is not False}


def _missing_in(gone: list[Route], codebase: Codebase, path: str) -> Iterator[Fault]:
    for request in codebase.view(Clients).requests_in(path):
        # Nothing is known of a path such as `/api/v1${endpoint}`.
        if not names_in(request.address.url):
            continue
        fault = _unanswered(codebase, path, request, gone)
        if fault:
            # A variable or a port may lead to another server where the code runs.
            is_certain = request.address.base == "page" and not _is_another_servers(codebase, request)
            yield replace(fault, certain=is_certain)
        elif request.query:
            yield from _ignored_by_own_route(codebase, path, request)


def _fault(request: Request, detail: str, kind: str = "") -> Fault:
    return Fault(f"{request.method} {request.address.url}", request.line, detail, kind=kind)


def _is_another_servers(codebase: Codebase, request: Request) -> bool:
    """The host may pass such a request on, by a setting that is not in the repository."""
    routes = codebase.view(Routes).matching(request.address.url)
    return any(route.is_mounted and route.takes(request.method) for route in routes)


def _ignored_by_own_route(codebase: Codebase, path: str, request: Request) -> Iterator[Fault]:
    address = request.address
    routes = [route for route in codebase.view(Routes).matching(address.url) if route.takes(request.method)]
    if len(routes) == 1 and routes[0].is_mounted and _is_for_own_server(codebase, path, request):
        yield from ignored_parameters(codebase, request, routes[0])


def _unanswered(codebase: Codebase, path: str, request: Request, gone: list[Route]) -> Fault | None:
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
    declared = [route for route in routes.matching(address.url) if _serves(route, address)]
    # A route such as `/:id` of a router whose mount is not known would answer everything.
    if _misses_own_resource(routes, request):
        declared = [route for route in declared if route.is_mounted or names_in(route.url)]
    is_rewritten = site is not None and address.base == "page" and site.may_serve_otherwise(address.url)
    answering = [route for route in declared if route.takes(request.method) and route.is_mounted is not False]
    if answering:
        return None if is_rewritten else _out_of_reach(codebase, path, request, answering)
    # A file takes precedence over a rewrite.
    if routes.is_open(address.url) or (is_rewritten and not beside and not _misses_own_resource(routes, request)):
        return None
    is_for_own_server = _is_for_own_server(codebase, path, request)
    if address.base == "unknown" and not (is_for_own_server or _is_browser_code(codebase, path)):
        return None
    for route in gone:
        if route.takes(request.method) and _serves(route, address):
            detail = f"`{request.title}` is still called, and the change takes it away from `{route.path}`"
            return _fault(request, detail)
    if beside:
        return _described(routes, request, beside)
    if not is_for_own_server or _may_be_proxied(codebase, address) or _is_served_by_hand(codebase, address):
        return None
    if routes.is_complete:
        return _described(routes, request, declared)
    if _misses_own_resource(routes, request) and not _is_named_elsewhere(codebase, path, address):
        return _described(routes, request, declared)
    return None


def _is_served_by_hand(codebase: Codebase, address: Address) -> bool:
    """Tell whether a server with no router compares a request's path with this one."""
    comparison = re.compile(rf"""(?:== ?|case )["'`]{re.escape(address.url)}["'`]""")
    paths = product_scripts(codebase, codebase.files_with(f"pathname {names_in(address.url)[-1]}"))
    outside_sites = [path for path in paths if codebase.view(Sites).site_of(path) is None]
    return any(comparison.search(codebase.text(path) or "") for path in outside_sites)


def _misses_own_resource(routes: Routes, request: Request) -> bool:
    """Tell whether a server that was read has the request's resource, and would not answer it under any prefix."""
    url = request.address.url
    resource = names_in(url)[:1]
    own = [route for route in routes.of_servers if route.is_mounted and names_in(route.url)[:1] == resource]
    if not (resource and own):
        return False
    segments = segments_of(url)
    under_any_prefix = url_of(REST, *segments[segments.index(resource[0]) :])
    return not any(route.takes(request.method) and may_match(route.url, under_any_prefix) for route in own)


def _is_named_elsewhere(codebase: Codebase, path: str, address: Address) -> bool:
    """Tell whether a server that the map cannot read may have the path, since another file has its last name."""
    name = literals_of(address.url)[-1]
    read = {path, *(route.path for route in codebase.view(Routes).of_servers)}
    naming = [other for other in codebase.files_with(name) if not other.endswith(COMPONENT_ENDINGS)]
    naming += [other for other in codebase.paths if f"/{name}" in other]
    return any(other not in read and codebase.role(other) == "product" for other in naming)


def _out_of_reach(codebase: Codebase, path: str, request: Request, answering: list[Route]) -> Fault | None:
    """A relative request of a Next.js app stays in that app, unless something passes it on."""
    sites = codebase.view(Sites)
    site = sites.site_of(path)
    if site is None or site.framework != "next" or request.address.base != "page" or REST in request.address.url:
        return None
    if _has_proxy_file(codebase) or any(sites.site_of(route.path) or REST in route.url for route in answering):
        return None
    detail = f"`{request.title}` goes to the Next.js app, and no rewrite takes it to `{answering[0].path}`"
    return _fault(request, detail)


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


def _described(routes: Routes, request: Request, declared: list[Route]) -> Fault:
    last = literals_of(request.address.url)[-1:]
    same_end = [route for route in declared if literals_of(route.url)[-1:] == last]
    same_end = [route for route in same_end if route.url.endswith("}") == request.address.url.endswith("}")]
    for route in same_end:
        if route.takes(request.method):
            detail = f"no route answers `{request.title}`; `{route.path}` has `{route.title}`, but no app mounts it"
            return _fault(request, detail)
    same_path = [route for route in same_end if route.is_mounted]
    if same_path:
        methods = ", ".join(sorted({route.method for route in same_path}))
        return _fault(request, f"`{request.title}` is sent, but `{same_path[0].path}` takes only {methods} there")
    nearest = nearest_route(routes, request.method, request.address.url)
    if nearest:
        return _fault(request, f"no route answers `{request.title}`; the server has `{nearest.title}`")
    return _fault(request, f"no route answers `{request.title}`", NOTHING_SIMILAR)


def _serves(route: Route, address: Address) -> bool:
    """Behind a base URL of unknown length, a path must begin at one of the route's fixed segments."""
    known_part = address.url.removeprefix("/" + REST)
    if route.url.startswith("/" + REST):
        return may_lead_into(address.url, route.url) and may_answer(route.url, address.url)
    if known_part == address.url or known_part.startswith("/{"):
        return may_answer(route.url, address.url)
    segments = segments_of(route.url)
    starts = [0, *(position for position, segment in enumerate(segments) if not segment.startswith("{"))]
    # It may also begin in a computed part of the route's prefix.
    if REST in segments and literals_of(route.url.partition(REST)[2]):
        starts.append(segments.index(REST))
    return any(may_answer(url_of(*segments[start:]), known_part) for start in starts)


def _is_for_own_server(codebase: Codebase, path: str, request: Request) -> bool:
    address = request.address
    servers = codebase.view(Routes).of_servers
    if "." in address.url.rpartition("/")[2]:
        return False
    if address.base == "unknown":
        # It shares the name of a resource or of an action with the server's routes.
        names = names_in(address.url)
        shares_name = any(name in literals_of(route.url) for route in servers for name in names[:1] + names[-1:])
        return (shares_name and _is_browser_code(codebase, path)) or _is_client_of_own_routes(codebase, path, request)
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


def _is_client_of_own_routes(codebase: Codebase, path: str, request: Request) -> bool:
    """Tell whether most other requests of the same client, and at least two, fit routes of the project."""
    if not request.client:
        return False
    imports = codebase.view(Imports)
    name = request.client.partition(".")[0]
    origin = imports.origin_of(path, name)
    paths = [path]
    if origin.kind == "file" and origin.place != path:
        paths += product_scripts(codebase, imports.possible_importers(origin.place, origin.name))[:_MOST_FILES_ASKED]
    addresses: set[Address] = set()
    for user in paths:
        if user == path or imports.origin_of(user, name) == origin:
            requests = codebase.view(Clients).requests_in(user)
            addresses.update(other.address for other in requests if other.client == request.client)
    addresses.discard(request.address)
    fitting = [address for address in addresses if _fits_own_route(codebase, address)]
    return len(fitting) >= 2 and len(fitting) * 2 > len(addresses)


def _fits_own_route(codebase: Codebase, address: Address) -> bool:
    names = set(names_in(address.url))
    routes = codebase.view(Routes).matching(address.url)
    return bool(names) and any(names <= set(literals_of(route.url)) for route in routes)


def _may_be_proxied(codebase: Codebase, address: Address) -> bool:
    """Whether a proxy may send the request to a server outside the project, or take a prefix off its path."""
    first = segments_of(address.url)[0]
    urls = [route.url for route in codebase.view(Routes).of_servers if route.is_mounted]
    if _fits_without_prefix(address.url, urls) and _rewrites_paths(codebase):
        return True
    if _has_own_proxy_entry(codebase, address.url, urls):
        return True
    has_proxy_file = _has_proxy_file(codebase)
    if first == REST or not (has_proxy_file or codebase.files_with("proxy target", "proxy localhost")):
        return False
    if _fits_without_prefix(address.url, urls):
        return has_proxy_file
    # Paths that begin as the project's own do are passed on as they are.
    urls += [page.url for site in codebase.view(Sites).all for page in site.pages if page.is_handler]
    return not any(segments_of(url)[:1] == (first,) for url in urls) and not address.url.startswith("/api/")


def _has_own_proxy_entry(codebase: Codebase, url: str, served: list[str]) -> bool:
    """Tell whether a proxy's settings name the request's resource, as in `/api/search`, and the server lacks it."""
    resource = names_in(url)[0]
    if any(resource in names_in(other) for other in served):
        return False
    segments = segments_of(url.removeprefix("/" + REST))
    entry = re.compile(rf"""["'`\s^]{re.escape(url_of(*segments[: segments.index(resource) + 1]))}(?![\w-])""")
    settings = [path for path in codebase.paths if _PROXY_FILE.search(path.lower())]
    settings += [path for path in codebase.files_with(resource) if _DEV_SERVER_FILE.search(path)]
    return any(entry.search(codebase.text(path) or "") for path in settings)


def _fits_without_prefix(url: str, served: list[str]) -> bool:
    segments = segments_of(url.removeprefix("/" + REST))
    shorter = [url_of(*segments[start:]) for start in range(1, PREFIX_SEGMENTS + 1)]
    shorter = [rest for rest in shorter if literals_of(rest)]
    return any(may_answer(other, rest) for other in served if REST not in other for rest in shorter)


def _rewrites_paths(codebase: Codebase) -> bool:
    """Whether a development server or a setting takes a prefix off the paths that it passes on."""
    bundlers = [path for path in codebase.files_with("proxy rewrite") if ".config." in path]
    return bool(bundlers or codebase.files_with("pathRewrite", "root_path"))
