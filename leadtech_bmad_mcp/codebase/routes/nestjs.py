"""The routes of NestJS: controllers, and what the app and its modules add to them."""

import posixpath
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from leadtech_bmad_mcp.change.syntax import nodes_of
from leadtech_bmad_mcp.codebase.codebase import Codebase, folders_above
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.nodes import field_text, last_line_of, line_of, named_children
from leadtech_bmad_mcp.codebase.routes.model import ANY_METHOD, HTTP_METHODS, Declared, Endpoint, Route, Router, Step
from leadtech_bmad_mcp.codebase.routes.routers import declared_url
from leadtech_bmad_mcp.codebase.routes.urls import REST, covers, url_of
from leadtech_bmad_mcp.codebase.routes.values import EMPTY_TEXT, OTHER, Value

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from leadtech_bmad_mcp.codebase.routes.javascript_values import JavaScriptValues

_VERBS = {method.title(): method for method in HTTP_METHODS} | {"All": ANY_METHOD, "Sse": "GET"}
_SETTING_WORDS = (
    "NestFactory",
    "setGlobalPrefix",
    "enableVersioning",
    "useGlobalGuards",
    "APP_GUARD",
    "forRoutes",
    "RouterModule nestjs",
)


class _Settings(Struct, frozen=True):
    """What one file sets for the whole app."""

    calls: dict[str, list[Value]] = {}
    """By the name of the method, such as `setGlobalPrefix`."""
    guards: list[Value] = []
    middleware: list[tuple[Value, Value]] = []
    """Each middleware, with the call that names its routes."""


def read_controllers(file: FileText) -> Declared:
    from leadtech_bmad_mcp.codebase.routes.javascript_values import JavaScriptValues, decorators_of

    values = JavaScriptValues(file.whole_tree())
    declared = Declared()
    for node in nodes_of(values.tree, "class_declaration"):
        decorators = tuple(map(values.of, decorators_of(node)))
        controller = next((decorator for decorator in decorators if decorator.text == "Controller"), None)
        if controller is None:
            continue
        name = field_text(node, "name")
        options = controller.argument(0) or EMPTY_TEXT
        prefix = options.fields.get("path", EMPTY_TEXT) if options.kind == "object" else options
        declared.routers[name] = Router(name, "nestjs", line_of(node), prefix, decorators)
        for method in named_children(node.field("body")):
            if method.kind() == "method_definition":
                declared.endpoints.extend(_endpoints(values, name, method, bool(options.fields.keys() - {"path"})))
        # A base class may bring routes of its own.
        if any(child.text().startswith("extends") for child in named_children(node)):
            declared.endpoints.append(Endpoint(name, ANY_METHOD, OTHER, OTHER, line_of(node), line_of(node)))
    return declared


def _endpoints(
    values: "JavaScriptValues", controller: str, method: "SgNode", is_conditional: bool
) -> Iterator[Endpoint]:
    from leadtech_bmad_mcp.codebase.routes.javascript_values import decorators_of

    nodes = decorators_of(method)
    decorators = tuple(map(values.of, nodes))
    is_conditional |= any(decorator.text == "Version" for decorator in decorators)
    for node, decorator in zip(nodes, decorators, strict=True):
        if decorator.text in _VERBS:
            handler = Value("function", body=values.body(method.field("body") or method))
            for url in (decorator.argument(0) or EMPTY_TEXT).elements:
                yield Endpoint(
                    controller, _VERBS[decorator.text], url, handler, line_of(node), last_line_of(method),
                    decorators, field_text(method, "name"), is_conditional,
                )  # fmt: skip


def read_settings(file: FileText) -> _Settings:
    from leadtech_bmad_mcp.codebase.routes.javascript_values import JavaScriptValues

    values = JavaScriptValues(file.whole_tree())
    settings = _Settings()
    for node in values.calls:
        callee = values.callee(node)
        name = callee if callee in ("NestFactory.create", "RouterModule.register") else callee.rpartition(".")[2]
        if name in ("NestFactory.create", "RouterModule.register", "setGlobalPrefix", "enableVersioning"):
            settings.calls.setdefault(name, []).append(values.of(node))
        elif name == "useGlobalGuards":
            settings.guards.append(values.of(node))
        elif name == "forRoutes":
            applied = node.find(pattern="$CONSUMER.apply($$$)")
            settings.middleware.extend((step, values.of(node)) for step in values.of(applied).items)
    for pair in nodes_of(values.tree, "pair"):
        if field_text(pair, "value") == "APP_GUARD":
            provider = values.of(pair.parent()).fields
            guard = provider.get("useClass") or provider.get("useExisting") or provider.get("useFactory", OTHER)
            settings.guards.append(Value("call", "useGlobalGuards", (guard,)))
    return settings


class NestApps:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._controllers = codebase.facts_by_path(read_controllers, self._files_with("Controller nestjs"))
        settings = codebase.facts_by_path(read_settings, self._files_with(*_SETTING_WORDS) if self._controllers else [])
        self._settings = {path: facts for path, facts in settings.items() if facts}
        self._apps = [
            posixpath.dirname(path) for path, facts in self._settings.items() if "NestFactory.create" in facts.calls
        ]
        self.is_complete = None not in (*self._controllers.values(), *settings.values())

    def routes(self) -> Iterator[Route]:
        for path, declared in self._controllers.items():
            if declared is not None and declared.endpoints:
                yield from self._routes_in(path, declared)

    def open_urls(self) -> list[str]:
        return []

    def unmounted(self, path: str) -> list[Router]:
        """The controllers that no other file names, in a project whose modules list their controllers."""
        declared = self._controllers.get(path)
        if declared is None or not self._files_with("Module controllers"):
            return []
        unnamed = [router for name, router in declared.routers.items() if not self._files_with(f"{name} controllers")]
        return [router for router in unnamed if self._files_with(router.name) == [path]]

    def _files_with(self, *phrases: str) -> list[str]:
        paths = self._codebase.files_with(*phrases)
        return [path for path in paths if path.endswith((".ts", ".js")) and self._codebase.role(path) == "product"]

    def _app_of(self, path: str) -> str | None:
        return next((folder for folder in folders_above(path) if folder in self._apps), None)

    def _routes_in(self, path: str, declared: Declared) -> Iterator[Route]:
        app = self._app_of(path)
        # A library's controllers and guards may belong to any app.
        settings = {
            other: facts for other, facts in self._settings.items() if app is None or self._app_of(other) in (app, None)
        }
        app_prefix = self._app_prefix(settings)
        global_steps = [Step(guard, other, "global") for other, facts in settings.items() for guard in facts.guards]
        for endpoint in declared.endpoints:
            router = declared.routers[endpoint.router]
            for prefix in router.prefix.elements:
                inner_url = url_of(*(declared_url(self._codebase, part, path) for part in (prefix, endpoint.url)))
                steps = [*global_steps, *self._middleware(settings, router, inner_url)]
                steps += [Step(value, path, "router") for value in router.steps]
                steps += [Step(value, path, "own") for value in endpoint.steps]
                url = url_of(REST if self._is_excluded(settings, inner_url) else app_prefix, inner_url)
                handler = Step(endpoint.handler, path, "own")
                yield Route(
                    endpoint.method, url, path, endpoint.line, endpoint.last_line, "nestjs", handler,
                    tuple(steps), endpoint.name, app or "", is_conditional=endpoint.is_conditional,
                )  # fmt: skip

    def _app_prefix(self, settings: dict[str, _Settings]) -> str:
        prefixes = {
            declared_url(self._codebase, call.argument(0) or OTHER, path)
            for path, call in _calls(settings, "setGlobalPrefix")
        }
        if len(prefixes) > 1:
            return REST
        prefix = "".join(prefixes)
        versioning = [call.argument(0) or OTHER for _, call in _calls(settings, "enableVersioning")]
        has_versions = any(options.fields.get("type", OTHER).last_name in ("URI", "") for options in versioning)
        if _calls(settings, "RouterModule.register"):
            return url_of(prefix, REST)
        if has_versions:
            has_default = any(options.fields.get("defaultVersion", OTHER).kind == "text" for options in versioning)
            return url_of(prefix, "{version}" if has_default else REST)
        return prefix

    def _is_excluded(self, settings: dict[str, _Settings], url: str) -> bool:
        """Whether the global prefix leaves this URL out."""
        for path, call in _calls(settings, "setGlobalPrefix"):
            excluded = (call.argument(1) or OTHER).fields.get("exclude")
            if excluded and any(covers(self._named_url(entry, path), url) for entry in excluded.elements):
                return True
        return False

    def _middleware(self, settings: dict[str, _Settings], router: Router, url: str) -> Iterator[Step]:
        for path, facts in settings.items():
            for step, call in facts.middleware:
                for target in call.items:
                    if target.kind == "name" and target.text.endswith("Controller"):
                        runs = target.text == router.name
                    else:
                        runs = covers(url_of(self._named_url(target, path), REST), url)
                    if runs:
                        yield Step(step, path, "middleware")

    def _named_url(self, entry: Value, path: str) -> str:
        """Settings name a route by its path, or by an object that has one."""
        return url_of(declared_url(self._codebase, entry.fields.get("path", entry), path))


def _calls(settings: dict[str, _Settings], name: str) -> list[tuple[str, Value]]:
    return [(path, call) for path, facts in settings.items() for call in facts.calls.get(name, ())]
