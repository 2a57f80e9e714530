"""Every route of a project, whatever its framework."""

from collections.abc import Iterable
from functools import cached_property
from typing import Protocol

from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.packages import Packages
from leadtech_bmad_mcp.codebase.routes.model import Guard, Route, Router
from leadtech_bmad_mcp.codebase.routes.sites import Sites
from leadtech_bmad_mcp.codebase.routes.urls import may_lead_into, may_match, names_in, url_of

_UNREAD_LANGUAGES = (
    ".csproj",
    "pom.xml",
    "go.mod",
    "composer.json",
    "config.ru",
    "mix.exs",
    "+server.ts",
    "+server.js",
)
_UNREAD_FRAMEWORKS = {
    "koa", "@hapi/hapi", "elysia", "nuxt", "astro", "@remix-run/react", "@react-router/dev", "@adonisjs/core",
    "@tanstack/react-start", "@vercel/node", "@strapi/strapi", "json-server", "tsoa", "routing-controllers",
    "@ts-rest/core", "flask", "litestar", "sanic", "django-ninja",
}  # fmt: skip
_FILES_THAT_SHOW_HABITS = 5
_UNREAD_CODE = ("RestController", "createServer req url pathname", "Bun serve routes")


class _Servers(Protocol):
    """What the adapter of a framework gives."""

    is_complete: bool

    def routes(self) -> Iterable[Route]: ...

    def open_urls(self) -> list[str]: ...

    def unmounted(self, path: str) -> list[Router]: ...


class Routes:
    """Get it with `codebase.view(Routes)`."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._sites = codebase.view(Sites)
        self._servers_by_ecosystem: dict[str | None, list[_Servers]] = {}
        self._by_path: dict[str, list[Route]] = {}
        self._routes_by_ecosystem: dict[str | None, list[Route]] = {}

    @cached_property
    def all(self) -> list[Route]:
        """It reads every file that has a route, so prefer `in_file` and `matching`."""
        routes = [*self.of_servers]
        for site in self._sites.all:
            routes += [route for page in site.pages if page.is_handler for route in site.routes_in(page)]
        for path in self._codebase.files_with("use server export"):
            routes += self._sites.actions_in(path)
        return routes

    @cached_property
    def files(self) -> set[str]:
        """The files that have a route."""
        return {route.path for route in self.all}

    @property
    def show_habits(self) -> bool:
        """Whether so many files have routes that the project has its own way to write one."""
        return len(self.files) >= _FILES_THAT_SHOW_HABITS

    @property
    def of_servers(self) -> list[Route]:
        """The routes that code declares, which leaves out those of Next.js and Expo."""
        return [*self._declared("npm"), *self._declared("python")]

    def in_file(self, path: str) -> list[Route]:
        if path not in self._codebase.paths:
            return []
        site = self._sites.site_of(path)
        page = site.page_at(path) if site else None
        if site and page and page.is_handler:
            return list(site.routes_in(page))
        if path not in self._by_path:
            actions = list(self._sites.actions_in(path))
            self._by_path[path] = actions or [
                route for route in self._declared(ecosystem_of(path)) if route.path == path
            ]
        return self._by_path[path]

    def matching(self, url: str) -> list[Route]:
        """The routes, of any method, that may serve a path. Its parameters may be in any framework's notation."""
        url = url_of(url)
        routes = [route for route in self.of_servers if may_match(route.url, url)]
        for site in self._sites.all:
            routes += [route for page in site.pages_for(url) if page.is_handler for route in site.routes_in(page)]
        return routes

    def is_open(self, url: str) -> bool:
        """Whether a server mounts something at this URL that the map cannot read, such as a package's router."""
        url = url_of(url)
        for server in (*self._servers("npm"), *self._servers("python")):
            fitting = [other for other in server.open_urls() if may_lead_into(url, other)]
            if any(map(names_in, fitting)) or (fitting and not self._belongs_to_another(url, server)):
                return True
        return False

    def _belongs_to_another(self, url: str, server: _Servers) -> bool:
        """Whether only other servers have routes under the URL's first name."""
        first_name = names_in(url)[:1]
        if not first_name or any(names_in(route.url)[:1] == first_name for route in server.routes()):
            return False
        urls = [route.url for route in self.of_servers]
        urls += [page.url for site in self._sites.all for page in site.pages if page.is_handler]
        return any(names_in(other)[:1] == first_name for other in urls)

    @cached_property
    def is_complete(self) -> bool:
        """False if the project has a server, or a file of one, that the map cannot read."""
        if (
            self._codebase.files_ending(*_UNREAD_LANGUAGES)
            or self._codebase.view(Packages).dependencies & _UNREAD_FRAMEWORKS
        ):
            return False
        if any(self._codebase.role(path) == "product" for path in self._codebase.files_with(*_UNREAD_CODE)):
            return False
        return all(server.is_complete for server in (*self._servers("npm"), *self._servers("python")))

    def guards(self, route: Route) -> list[Guard] | None:
        """None if the route has no guard that can be seen, and its handler cannot be read."""
        from leadtech_bmad_mcp.codebase.routes.guards import Guards

        return self._codebase.view(Guards).of(route)

    def unmounted(self, path: str) -> list[Router]:
        """The routers and controllers of a file that surely no app serves."""
        return [router for server in self._servers(ecosystem_of(path)) for router in server.unmounted(path)]

    def _declared(self, ecosystem: str | None) -> list[Route]:
        if ecosystem not in self._routes_by_ecosystem:
            routes = [route for server in self._servers(ecosystem) for route in server.routes()]
            self._routes_by_ecosystem[ecosystem] = routes
        return self._routes_by_ecosystem[ecosystem]

    def _servers(self, ecosystem: str | None) -> list[_Servers]:
        if ecosystem not in self._servers_by_ecosystem:
            self._servers_by_ecosystem[ecosystem] = self._load_servers(ecosystem)
        return self._servers_by_ecosystem[ecosystem]

    def _load_servers(self, ecosystem: str | None) -> list[_Servers]:
        """An adapter is imported only for a project that names its framework."""
        servers: list[_Servers] = []
        words = {"npm": ("express", "fastify", "hono"), "python": ("fastapi",)}.get(ecosystem or "", ())
        if ecosystem and self._codebase.files_with(*words):
            from leadtech_bmad_mcp.codebase.routes.routers import RouterTree

            servers.append(RouterTree(self._codebase, ecosystem))
        if ecosystem == "npm" and self._codebase.files_with("nestjs"):
            from leadtech_bmad_mcp.codebase.routes.nestjs import NestApps

            servers.append(NestApps(self._codebase))
        if ecosystem == "python" and self._codebase.files_with("urlpatterns"):
            from leadtech_bmad_mcp.codebase.routes.django import DjangoSites

            servers.append(DjangoSites(self._codebase))
        return servers
