"""Routes as one file declares them, and as the project serves them."""

from typing import Literal

from msgspec import Struct

from leadtech_bmad_mcp.codebase.routes.values import EMPTY_TEXT, Value

HTTP_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
ANY_METHOD = "ANY"
ACTION = "ACTION"
"""The method of a server action, which has no URL."""

Framework = Literal["next", "expo", "nestjs", "express", "fastify", "hono", "fastapi", "django"]
Scope = Literal["own", "router", "middleware", "global"]


class Router(Struct, frozen=True):
    """What routes are added to: an app, a router, a plugin, a controller, or a list of URL patterns."""

    name: str
    framework: Framework
    line: int
    prefix: Value = EMPTY_TEXT
    steps: tuple[Value, ...] = ()
    is_app: bool = False


class Endpoint(Struct, frozen=True):
    """A route, without what the routers above it add."""

    router: str
    method: str
    url: Value
    handler: Value
    line: int
    last_line: int
    steps: tuple[Value, ...] = ()
    name: str = ""
    is_conditional: bool = False
    """It is declared in a branch, or only for some versions or hosts."""


class Mount(Struct, frozen=True):
    """Something that is added to a router. Only the other files tell whether it is a router or a middleware."""

    router: str
    prefix: Value
    parts: tuple[Value, ...]
    line: int
    kind: Literal["use", "include", "hook", "pass"] = "use"
    """`use` takes both, and its order matters. `include` takes a router and `hook` a middleware.

    `pass` hands the router to a function, which may add routes to it.
    """


class Declared(Struct, frozen=True):
    """The facts about one file of a server."""

    routers: dict[str, Router] = {}
    endpoints: list[Endpoint] = []
    mounts: list[Mount] = []


class Step(Struct, frozen=True):
    """Something that runs for a request: a middleware, a decorator, a dependency or the handler."""

    value: Value
    path: str
    """Of the file that names it."""
    scope: Scope


class Route(Struct, frozen=True):
    method: str
    url: str
    """In the form of `urls.py`, such as `/api/orders/{id}`. It is empty for a server action."""
    path: str
    line: int
    last_line: int
    framework: Framework
    handler: Step
    steps: tuple[Step, ...] = ()
    """What runs before the handler."""
    name: str = ""
    """Of the handler, where it has one."""
    app: str = ""
    """Tells apart the servers of one project."""
    is_mounted: bool | None = True
    """None if the map cannot tell."""
    is_conditional: bool = False

    @property
    def title(self) -> str:
        """How a message names it."""
        if self.method == ACTION:
            return self.name
        url = self.url.removeprefix("/{*}") or "/"
        return url if self.method == ANY_METHOD else f"{self.method} {url}"

    def takes(self, method: str) -> bool:
        if ANY_METHOD in (method, self.method) or method == "OPTIONS":
            return True
        return self.method == method or (self.method, method) == ("GET", "HEAD")


class Guard(Struct, frozen=True):
    """A step that checks who the caller is, or what they may do."""

    name: str
    """Empty where the handler itself refuses the caller."""
    scope: Scope
