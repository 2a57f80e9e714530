"""Tells where a Next.js middleware guards only the pages, so that each route handler must check its caller."""

from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.routes.model import Guard, Route
from leadtech_bmad_mcp.codebase.routes.reach import code_of
from leadtech_bmad_mcp.codebase.routes.sites import Sites
from leadtech_bmad_mcp.codebase.routes.view import Routes

_FEWEST_HANDLERS = 5
_SHARE = 0.75


class PageMiddleware:
    """Get it with `codebase.view(PageMiddleware)`."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._routes = codebase.view(Routes)
        self._by_app: dict[str, bool] = {}

    def other_guards(self, route: Route) -> list[Guard] | None:
        """Return a route's guards, without a middleware that the app's handlers do not rely on."""
        guards = self._routes.guards(route)
        own = [guard for guard in guards or () if guard.scope != "middleware"]
        if route.framework != "next" or guards is None or own == guards:
            return guards
        if route.app not in self._by_app:
            self._by_app[route.app] = self._is_for_pages(route)
        return own if self._by_app[route.app] else guards

    def _is_for_pages(self, route: Route) -> bool:
        """Tell whether the middleware never answers 401, and nearly all handlers behind it check the caller again."""
        site = self._codebase.view(Sites).site_of(route.path)
        paths = [page.path for page in site.pages if page.is_handler] if site else []
        behind = []
        for path in paths:
            behind += [other for other in self._routes.in_file(path) if other.steps]
        checking = sum(map(self._checks_by_itself, behind))
        if checking < max(_FEWEST_HANDLERS, _SHARE * len(behind)):
            return False
        texts = [self._codebase.text(step.path) or "" for step in route.steps]
        return not any("401" in code for code in (*texts, *code_of(self._codebase, list(route.steps))))

    def _checks_by_itself(self, route: Route) -> bool:
        return any(guard.scope == "own" for guard in self._routes.guards(route) or ())
