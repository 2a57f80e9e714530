"""The routes of Django and of Django REST framework."""

import re
from collections.abc import Iterator

from msgspec import Struct

from leadtech_bmad_mcp.change.syntax import nodes_of
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.modules.model import WHOLE_MODULE
from leadtech_bmad_mcp.codebase.nodes import field_text, line_of, named_children
from leadtech_bmad_mcp.codebase.routes.model import ANY_METHOD, HTTP_METHODS, Route, Router, Step
from leadtech_bmad_mcp.codebase.routes.named_values import NamedValue, NamedValues, values_of
from leadtech_bmad_mcp.codebase.routes.routers import declared_url
from leadtech_bmad_mcp.codebase.routes.urls import HOLE, REST, url_of
from leadtech_bmad_mcp.codebase.routes.values import EMPTY_TEXT, NO_VALUES, OTHER, Value
from leadtech_bmad_mcp.project.records import replace

_PLAIN_BASES = ("APIView", "View", "GenericAPIView")
_VIEW_SET_BASE = re.compile(r"(?:ReadOnly)?(?:Model|Generic)?ViewSet|\w+ModelMixin")
_ONE_METHOD = {"require_GET": "GET", "require_safe": "GET", "require_POST": "POST"}
_DEEPEST = 8


class _Entry(Struct, frozen=True):
    """One element of a list of URL patterns, or one view set of a router."""

    value: Value
    line: int


def read_url_lists(file: FileText) -> dict[str, list[_Entry]]:
    """The entries of each list and each router, by its name."""
    values = values_of(file)
    lists: dict[str, list[_Entry]] = {}
    for node in nodes_of(values.tree, "assignment", "augmented_assignment"):
        right = node.field("right")
        if right is not None and re.search(r"url|pattern", field_text(node, "left")):
            elements = named_children(right) if right.kind() == "list" else [right]
            entries = lists.setdefault(field_text(node, "left"), [])
            entries += [_Entry(values.of(element), line_of(element)) for element in elements]
    for node in values.calls:
        owner, _, verb = values.callee(node).rpartition(".")
        if verb == "register":
            lists.setdefault(f"{owner}.urls", []).append(_Entry(values.of(node), line_of(node)))
        elif verb in ("append", "extend") and owner in lists:
            lists[owner].append(_Entry(values.of(node).argument(0) or OTHER, line_of(node)))
    return lists


class DjangoSites:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._definitions = codebase.view(NamedValues)
        self._files = self._files_with("urlpatterns")
        self._routes: list[Route] = []
        self._open_urls: list[str] = []
        self._reached: set[str] = set()
        self._defaults: list[Step] = []
        self._middleware: list[Step] = []
        self.is_complete = True
        if not self._files:
            return
        self._roots = self._read_settings()
        for root in self._roots:
            self._read_list(root, "urlpatterns", "", root, 0)
        # Without settings, the files that include others are read first.
        for path in (*self._files_with("urlpatterns include"), *self._files):
            lists = codebase.facts(read_url_lists, path)
            if path not in self._reached and (lists is None or "urlpatterns" in lists):
                self._read_list(path, "urlpatterns", REST, path, 0)

    def routes(self) -> list[Route]:
        return self._routes

    def open_urls(self) -> list[str]:
        return self._open_urls

    def unmounted(self, path: str) -> list[Router]:
        """The patterns of a file that no other includes."""
        is_top = any(route.app == path for route in self._routes)
        if not is_top or not self._roots or path in self._roots or not self.is_complete:
            return []
        folder = path.split("/")[-2:][0]
        if any(other != path for other in self._files_with(f"{folder} urls include") if other not in self._reached):
            return []
        entries = (self._codebase.facts(read_url_lists, path) or {}).get("urlpatterns", [])
        return [Router("urlpatterns", "django", entry.line) for entry in entries[:1]]

    def _files_with(self, *phrases: str) -> list[str]:
        paths = self._codebase.files_with(*phrases)
        return [path for path in paths if path.endswith(".py") and self._codebase.role(path) != "test"]

    def _read_settings(self) -> list[str]:
        """Notes what the settings add to every view, and returns the files of the root patterns."""
        roots = []
        for path in self._files_with("ROOT_URLCONF", "DEFAULT_PERMISSION_CLASSES", "MIDDLEWARE django"):
            settings = self._definitions.in_file(path)
            root = self._module(path, settings.get("ROOT_URLCONF", OTHER).text)
            if root and root not in roots:
                roots.append(root)
            permissions = settings.get("REST_FRAMEWORK", OTHER).fields.get("DEFAULT_PERMISSION_CLASSES", NO_VALUES)
            self._defaults += [Step(Value("name", one.last_name), path, "global") for one in permissions.elements]
            for one in settings.get("MIDDLEWARE", NO_VALUES).elements:
                if "Required" in one.last_name:
                    self._middleware.append(Step(Value("name", one.last_name), path, "global"))
        return roots

    def _module(self, path: str, dotted_name: str) -> str | None:
        found = self._codebase.view(Imports).resolve(path, dotted_name).file if dotted_name else None
        ending = "/" + dotted_name.replace(".", "/") + ".py"
        return found or next((other for other in self._files if f"/{other}".endswith(ending)), None)

    def _read_list(self, path: str, name: str, prefix: str, app: str, depth: int) -> None:
        self._reached.add(path)
        lists = self._codebase.facts(read_url_lists, path)
        self.is_complete &= lists is not None
        if lists is None or name not in lists or depth > _DEEPEST:
            self._open_urls.append(url_of(prefix, REST))
            return
        for entry in lists[name]:
            self._read_entry(path, entry, prefix, app, depth + 1)

    def _read_entry(self, path: str, entry: _Entry, prefix: str, app: str, depth: int) -> None:
        value = entry.value
        if value.kind in ("list", "joined") or value.last_name == "format_suffix_patterns":
            for item in value.items:
                if item.text != "urlpatterns":
                    self._read_entry(path, _Entry(item, entry.line), prefix, app, depth)
        elif value.kind == "call" and value.last_name == "include":
            self._read_include(path, _Entry(value.argument(0) or OTHER, entry.line), prefix, app, depth)
        elif value.kind == "call" and value.last_name in ("path", "re_path", "url", "register"):
            self._read_pattern(path, entry, prefix, app, depth)
        elif value.kind == "name":
            self._read_include(path, entry, prefix, app, depth)
        elif value.last_name not in ("static", "staticfiles_urlpatterns", "debug_toolbar_urls"):
            self._open_urls.append(url_of(prefix, REST))

    def _read_pattern(self, path: str, entry: _Entry, prefix: str, app: str, depth: int) -> None:
        call = entry.value
        written = declared_url(self._codebase, call.argument(0, "route") or EMPTY_TEXT, path)
        if call.last_name != "path":
            written = re.sub(r"\(\?P<\w+>[^()]*\)", HOLE, written.strip("^$")).replace("/?", "/")
        url = url_of(prefix, written)
        view = call.argument(1, "view") or call.fields.get("viewset", OTHER)
        if view.last_name in ("include", "urls"):
            self._read_entry(path, _Entry(view, entry.line), url, app, depth)
        else:
            self._add_view(path, _Entry(view, entry.line), url, app, call.last_name == "register")

    def _read_include(self, path: str, entry: _Entry, prefix: str, app: str, depth: int) -> None:
        target = entry.value
        # A pair gives the patterns and the name of their app.
        if target.kind == "list" and len(target.items) == 2 and target.items[1].kind == "text":
            target = target.items[0]
        module = self._module(path, target.text) if target.kind == "text" else None
        found = self._definitions.find(path, target.text.removesuffix(".urls")) if target.kind == "name" else None
        if module:
            self._read_list(module, "urlpatterns", prefix, app, depth)
        elif found and found.name == WHOLE_MODULE:
            self._read_list(found.path, "urlpatterns", prefix, app, depth)
        elif found:
            name = f"{found.name}.urls" if target.last_name == "urls" else found.name
            self._read_list(found.path, name, prefix, app, depth)
        elif target.kind == "list":
            self._read_entry(path, _Entry(target, entry.line), prefix, app, depth)
        else:
            self._open_urls.append(url_of(prefix, REST))

    def _add_view(self, path: str, entry: _Entry, url: str, app: str, is_view_set: bool) -> None:
        view = entry.value
        steps = list(self._middleware)
        while view.kind == "call" and view.last_name != "as_view" and view.items:
            steps.append(Step(Value("name", view.text), path, "own"))
            view = view.items[0]
        steps += [Step(value, path, "own") for value in view.fields.values()]
        found = self._definitions.find(path, view.text.removesuffix(".as_view"))
        if found is None or found.value.body is None:
            found = NamedValue(path, view.text, OTHER)
        # A view's own permissions take the place of the default ones, which only REST framework's views have.
        names = [*found.value.fields, *(item.last_name for item in found.value.items)]
        is_plain_function = found.value.kind == "function" and "api_view" not in names
        if found.value.body and "permission_classes" not in names and not is_plain_function:
            steps += self._defaults
        body = found.value.body
        place = (body.line, body.last_line) if body else (entry.line, entry.line)
        handler = Step(found.value, found.path, "own")
        is_mounted = None if url.startswith("/" + REST) else True
        route = Route(ANY_METHOD, url, found.path, *place, "django", handler, tuple(steps), found.name, app, is_mounted)
        endings = _view_set_urls(found.value) if is_view_set else _view_urls(found.value)
        self._routes += [replace(route, method=method, url=url_of(url, tail)) for method, tail in endings]


def _view_urls(view: Value) -> list[tuple[str, str]]:
    """The methods that a view takes, each with an empty path."""
    methods = [ANY_METHOD]
    for item in view.items:
        if item.last_name in _ONE_METHOD:
            methods = [_ONE_METHOD[item.last_name]]
        elif item.last_name in ("api_view", "require_http_methods") and item.items:
            methods = [method.text.upper() for method in item.items[0].elements]
    bases = [item.last_name for item in view.items if item.kind == "name" and not item.text.endswith("RequiredMixin")]
    if view.kind == "class" and bases and set(bases) <= set(_PLAIN_BASES):
        methods = [method for method in HTTP_METHODS if method.lower() in view.fields]
    if not methods or not set(methods) <= set(HTTP_METHODS):
        methods = [ANY_METHOD]
    return [(method, "") for method in methods]


def _view_set_urls(view: Value) -> Iterator[tuple[str, str]]:
    """A view set has a list, a detail and its own actions. One with a base of the project's may have more."""
    bases = [item.last_name for item in view.items if item.kind == "name"]
    method = "GET" if bases == ["ReadOnlyModelViewSet"] and "create" not in view.fields else ANY_METHOD
    yield method, ""
    yield method, "{pk}"
    if not bases or not all(map(_VIEW_SET_BASE.fullmatch, bases)):
        yield ANY_METHOD, REST
    for name, member in view.fields.items():
        for action in member.items:
            if action.last_name == "action":
                detail = "{pk}" if action.fields.get("detail", OTHER).text == "True" else ""
                tail = action.fields.get("url_path", Value("text", name)).text
                for verb in action.fields.get("methods", Value("text", "get")).elements:
                    yield verb.last_name.upper(), f"{detail}/{REST if '(' in tail else tail}"
