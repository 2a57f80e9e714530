"""Joins the routers of Express, Fastify, Hono and FastAPI into apps, which gives each route its URL and its steps."""

import re
from collections.abc import Iterator

from msgspec import Struct

from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.modules.model import WHOLE_MODULE
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.routes.model import Declared, Mount, Route, Router, Scope, Step
from leadtech_bmad_mcp.codebase.routes.named_values import ENV_MARK, NamedValue, NamedValues, values_of
from leadtech_bmad_mcp.codebase.routes.urls import HOLE, REST, covers, url_of
from leadtech_bmad_mcp.codebase.routes.values import Value
from leadtech_bmad_mcp.project.records import replace

_FASTIFY_WORDS = ("fastify", "FastifyInstance", "FastifyPluginAsync", "FastifyPluginCallback")
_SERVER_WORDS = {
    "npm": ("express", "app req res", "router req res", "hono", *_FASTIFY_WORDS),
    "python": ("FastAPI app", "APIRouter", "include_router", "router import"),
}
_LOADS_ROUTES = re.compile(r"(?i)autoload|proxy|rout(?:er|es?)\b")
_ONLY_PASSES_ON = re.compile(
    r"(?i)limit|cors|json|pars|logger|helmet|valid|cache|static|middleware$|error|found|auth(?!or|.*handler)"
)
_MOST_PLACES = 16

Key = tuple[str, str]
"""A router's file, and its name there."""


def read_routers(file: FileText) -> Declared:
    from leadtech_bmad_mcp.codebase.routes import express, fastapi
    from leadtech_bmad_mcp.codebase.routes.javascript_values import JavaScriptValues

    values = values_of(file)
    if isinstance(values, JavaScriptValues):
        return express.read_routers(values)
    return fastapi.read_routers(values)


def declared_url(codebase: Codebase, value: Value, path: str) -> str:
    """The text of a route's path or prefix. A part that cannot be worked out may be any number of segments."""
    return ENV_MARK.sub("", codebase.view(NamedValues).text_of(value, path)).replace(HOLE, REST)


class _Addition(Struct, frozen=True):
    """A router or a middleware, as it is added to a router."""

    parent: Key
    prefix: str
    steps: tuple[Step, ...]
    path: str
    mount: Mount


class _Mounting(Struct, frozen=True):
    """Where a router's routes are served."""

    prefix: str
    steps: tuple[tuple[str, Step], ...]
    """Each step comes after the URLs that it runs for."""
    app: str
    is_mounted: bool | None


class RouterTree:
    """The routers of one language."""

    def __init__(self, codebase: Codebase, ecosystem: str) -> None:
        self._codebase = codebase
        self._definitions = codebase.view(NamedValues)
        self._files: dict[str, Declared] = {}
        self._parents: dict[Key, list[_Addition]] = {}
        self._middleware: dict[Key, list[_Addition]] = {}
        self._unknown: list[_Addition] = []
        self._places: dict[Key, list[_Mounting]] = {}
        self._possible_apps: list[Key] = []
        self.is_complete = True
        """False if a file of the server does not parse."""
        paths = [path for path in codebase.files_with(*_SERVER_WORDS[ecosystem]) if ecosystem_of(path) == ecosystem]
        self._waiting = [path for path in paths if codebase.role(path) == "product"]
        codebase.facts_by_path(read_routers, self._waiting)
        for path in self._waiting:
            self._declared(path)
        # Following a mount may bring in more files.
        for path in self._waiting:
            for mount in self._files[path].mounts:
                self._add(path, mount)

    def routes(self) -> Iterator[Route]:
        for path, declared in list(self._files.items()):
            for endpoint in declared.endpoints:
                key = self._owner(path, endpoint.router)
                router = self._router(key)
                own = tuple(Step(value, path, "own") for value in endpoint.steps)
                handler = Step(endpoint.handler, path, "own")
                for place in self._places_inside(key, path, endpoint.line):
                    url = url_of(place.prefix, declared_url(self._codebase, endpoint.url, path))
                    steps = tuple(step for urls, step in place.steps if covers(urls, url))
                    yield Route(
                        endpoint.method, url, path, endpoint.line, endpoint.last_line, router.framework, handler,
                        steps + own, endpoint.name, place.app, place.is_mounted, endpoint.is_conditional,
                    )  # fmt: skip

    def open_urls(self) -> list[str]:
        """Where something is mounted that the map cannot read."""
        places = [(addition, place) for addition in self._unknown for place in self._places_of(addition.parent)]
        return [url_of(place.prefix, addition.prefix, REST) for addition, place in places]

    def unmounted(self, path: str) -> list[Router]:
        declared = self._files.get(path, Declared())
        used = {endpoint.router for endpoint in declared.endpoints}
        routers = [router for name, router in declared.routers.items() if name in used]
        return [router for router in routers if self._is_mounted_nowhere((path, router.name))]

    def _declared(self, path: str) -> Declared:
        if path not in self._files:
            declared = self._codebase.facts(read_routers, path)
            self.is_complete &= declared is not None
            self._files[path] = declared or Declared()
            self._possible_apps += filter(self._is_app, [(path, name) for name in self._files[path].routers])
            if path not in self._waiting:
                self._waiting.append(path)
        return self._files[path]

    def _router(self, key: Key) -> Router:
        path, name = key
        unknown = Router(name, "fastapi" if path.endswith(".py") else "express", 1)
        return self._declared(path).routers.get(name, unknown)

    def _owner(self, path: str, name: str) -> Key:
        return self._key_of(path, Value("name", name)) or (path, name)

    def _key_of(self, path: str, value: Value) -> Key | None:
        """The router that an expression stands for."""
        if value.kind == "name" and value.text in self._declared(path).routers:
            return path, value.text
        found = self._definition_of(path, value)
        for _ in range(3):
            if found is None:
                break
            if found.name in self._declared(found.path).routers:
                return found.path, found.name
            if found.name == WHOLE_MODULE:
                found = self._definitions.exported(found.path, "default")
            elif found.value.kind == "call":
                # A plugin may be wrapped, as in `fp(routes)`.
                inner = found.value.items[0] if found.value.items and found.value.text == "fp" else found.value
                found = self._definition_of(found.path, inner)
            else:
                break
        return None

    def _definition_of(self, path: str, value: Value) -> NamedValue | None:
        if value.kind == "call" and value.text in ("require", "import") and value.items:
            return self._definitions.find(path, f"<{value.items[0].text}>")
        return self._definitions.find(path, value.text) if value.kind in ("name", "call") else None

    def _add(self, path: str, mount: Mount) -> None:
        parent = self._owner(path, mount.router)
        prefix = declared_url(self._codebase, mount.prefix, path)
        scope: Scope = "global" if self._router(parent).is_app and not prefix else "router"
        addition = _Addition(parent, prefix, (), path, mount)
        has_router = False
        for part in mount.parts:
            child = self._key_of(path, part) if mount.kind != "hook" else None
            if child is None:
                addition = replace(addition, steps=(*addition.steps, Step(part, path, scope)))
            elif child != parent:
                has_router = True
                self._add_router(child, addition)
        if has_router or not mount.parts:
            return
        if mount.kind in ("use", "hook"):
            self._middleware.setdefault(parent, []).append(addition)
        if self._may_serve(path, mount, prefix):
            self._unknown.append(addition)

    def _add_router(self, child: Key, addition: _Addition) -> None:
        self._parents.setdefault(child, []).append(addition)
        # The middleware of a function that is handed the router, or of a plugin with no routes, is the parent's.
        declared = self._files[child[0]]
        has_routes = any(endpoint.router == child[1] for endpoint in declared.endpoints)
        mounts = [mount for mount in declared.mounts if mount.router == child[1]]
        if addition.mount.kind == "pass" or not (has_routes or any(mount.kind == "include" for mount in mounts)):
            for mount in mounts:
                if mount.kind == "hook" or (addition.mount.kind == "pass" and self._is_middleware(child[0], mount)):
                    steps = tuple(Step(part, child[0], "global") for part in mount.parts)
                    prefix = declared_url(self._codebase, mount.prefix, child[0])
                    self._middleware.setdefault(addition.parent, []).append(
                        replace(addition, prefix=prefix, steps=steps)
                    )

    def _is_middleware(self, path: str, mount: Mount) -> bool:
        return mount.kind == "use" and not any(self._key_of(path, part) for part in mount.parts)

    def _may_serve(self, path: str, mount: Mount, prefix: str) -> bool:
        """Whether something that is not a known router may have routes all the same."""
        part = mount.parts[-1]
        if mount.kind == "hook" or part.kind == "function":
            return False
        found = self._definition_of(path, part)
        # A function that `use` is given runs for each request, whatever its name.
        if mount.kind == "use" and part.kind == "name" and found and found.value.kind == "function":
            return False
        if _LOADS_ROUTES.search(part.text):
            return True
        if mount.kind == "pass" or (found and (found.value.kind == "function" or found.value.text == "fp")):
            return False
        package = self._definitions.package_of(path, part.text)
        # Hono's own package brings middleware, such as `jwt`, and no routes.
        if package == "hono":
            return False
        is_foreign = package is not None
        if mount.kind == "include" and not is_foreign:
            return "Static" not in part.text
        if _ONLY_PASSES_ON.search(part.text):
            return False
        if url_of(prefix) not in ("/", url_of(REST)):
            return True
        # At the root, what a package or a factory gives is a middleware.
        return not is_foreign and not (found and found.value.kind == "call")

    def _places_inside(self, key: Key, path: str, line: int) -> list[_Mounting]:
        """The router's places, with the middleware that runs for what this line adds to it."""
        places = []
        for place in self._places_of(key):
            steps = list(place.steps)
            for addition in self._middleware.get(key, ()):
                if addition.mount.kind == "use" and addition.path == path and addition.mount.line > line:
                    continue
                steps += [(url_of(place.prefix, addition.prefix, REST), step) for step in addition.steps]
            places.append(replace(place, steps=tuple(steps)))
        return places

    def _places_of(self, key: Key) -> list[_Mounting]:
        if key in self._places:
            return self._places[key]
        # Routers may be mounted in a ring.
        self._places[key] = []
        router = self._router(key)
        above = []
        for addition in self._parents.get(key, ()):
            for place in self._places_inside(addition.parent, addition.path, addition.mount.line):
                steps = tuple((REST, step) for step in addition.steps)
                above.append(replace(place, prefix=f"{place.prefix}/{addition.prefix}", steps=place.steps + steps))
        if not above:
            above = [self._top_place(key)]
        prefix = declared_url(self._codebase, router.prefix, key[0])
        own = tuple((REST, Step(value, key[0], "global" if router.is_app else "router")) for value in router.steps)
        places = [replace(place, prefix=f"{place.prefix}/{prefix}", steps=place.steps + own) for place in above]
        self._places[key] = places[:_MOST_PLACES]
        return self._places[key]

    def _top_place(self, key: Key) -> _Mounting:
        app = " ".join(key)
        if self._is_app(key):
            return _Mounting("", (), app, True)
        return _Mounting(REST, (), app, False if self._is_mounted_nowhere(key) else None)

    def _is_app(self, key: Key) -> bool:
        router = self._router(key)
        if router.framework != "hono":
            return router.is_app or router.name.endswith(".app")
        # Hono has one class for apps and routers.
        is_entry = re.search(r"(?:^|/)(?:src/index|index|app|main|server|route)\.\w+$", key[0]) is not None
        return is_entry and not re.search(r"/(?:routes?|modules|features)/", key[0]) and key not in self._parents

    def _is_mounted_nowhere(self, key: Key) -> bool:
        if key in self._parents or self._is_app(key) or key[1] not in self._declared(key[0]).routers:
            return False
        has_app = any(map(self._is_app, self._possible_apps))
        is_all_known = all(map(self._is_one_package, self._unknown))
        return has_app and self.is_complete and is_all_known and not self._is_used_elsewhere(key)

    def _is_used_elsewhere(self, key: Key) -> bool:
        """Whether other code does something with the router, which may be a way to mount it that is not read here."""
        from leadtech_bmad_mcp.codebase.reach.loading import is_under_computed_import
        from leadtech_bmad_mcp.codebase.reach.users import Users

        path, name = key
        users = self._codebase.view(Users)
        module = self._codebase.view(Imports).module(path)
        is_exported_by_name = module is not None and name in module.exports
        has_other_routers = len(self._files[path].routers) > 1
        found = users.of_name(path, name) if is_exported_by_name and has_other_routers else users.of_file(path)
        is_imported = any(self._codebase.role(user) == "product" for user in found)
        return is_imported or is_under_computed_import(self._codebase, path)

    def _is_one_package(self, addition: _Addition) -> bool:
        """Whether what is mounted is a package's, and loads none of the project's routers."""
        name = addition.mount.parts[-1].text
        return self._definitions.package_of(addition.path, name) is not None and not _LOADS_ROUTES.search(name)
