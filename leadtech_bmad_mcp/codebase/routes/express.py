"""Reads the routes of Express, Fastify and Hono, which all declare them by calling methods on a router."""

import re

from ast_grep_py import SgNode

from leadtech_bmad_mcp.change.syntax import span_of
from leadtech_bmad_mcp.codebase.nodes import (
    FUNCTION_KINDS,
    class_name_around,
    field_text,
    last_line_of,
    line_of,
    unwrapped,
)
from leadtech_bmad_mcp.codebase.routes.javascript_values import (
    JavaScriptValues,
    arguments_of,
    parameters_of,
)
from leadtech_bmad_mcp.codebase.routes.model import (
    ANY_METHOD,
    HTTP_METHODS,
    Declared,
    Endpoint,
    Framework,
    Mount,
    Router,
)
from leadtech_bmad_mcp.codebase.routes.urls import REST, url_of
from leadtech_bmad_mcp.codebase.routes.values import EMPTY_TEXT, NO_VALUES, OTHER, Value

_FACTORY = re.compile(r"(?:<?express>?\.)?Router|<?express>?|<?[Ff]astify>?|(?:OpenAPI)?Hono")
_OWN_FACTORY = re.compile(r"(?:factory\.)?(?:create|build|make)\w*(?:App|Router)")
_ROUTER_NAME = re.compile(r"(?i)app|server|fastify|instance|\w*router|\w*routes?")
_ROUTER_TYPE = re.compile(r"Express|Application|Router|Fastify|Hono")
_VERBS = {method.lower(): method for method in HTTP_METHODS} | {"all": ANY_METHOD}
_ROUTER_METHODS = {*_VERBS, "use", "route", "register", "addHook", "on", "openapi", "mount"}
_HOOKS = ("onRequest", "preParsing", "preValidation", "preHandler")
_BRANCHES = ("if_statement", "switch_statement", "ternary_expression")


def read_routers(values: JavaScriptValues) -> Declared:
    reader = _Reader(values)
    # The calls of a chain all start at one place, so their ends give the order in which they run.
    for call in sorted(values.calls, key=lambda node: span_of(node)[1]):
        reader.read(call)
    return reader.declared


class _Reader:
    def __init__(self, values: JavaScriptValues) -> None:
        self.declared = Declared()
        self._values = values
        text = values.tree.text()
        self._framework: Framework = "express"
        if re.search(r"(?i)\bfastify|\breply\b", text):
            self._framework = "fastify"
        elif re.search(r"Hono\b", text):
            self._framework = "hono"

    def read(self, call: SgNode) -> None:
        function = call.field("function")
        verb = field_text(function, "property") if function else ""
        owner = function.field("object") if function else None
        arguments = arguments_of(call)
        if _FACTORY.fullmatch(self._values.callee(call)):
            self._router_of(call)
        elif owner is not None and verb in _ROUTER_METHODS and arguments:
            router = self._router_of(owner)
            if router:
                self._read_method(router, verb, call, owner)
        elif arguments and arguments[0].kind() == "identifier" and _ROUTER_NAME.fullmatch(arguments[0].text()):
            router = self._router_of(arguments[0])
            if router:
                receiver = Value("name", self._values.callee(call))
                self.declared.mounts.append(Mount(router, EMPTY_TEXT, (receiver,), line_of(call), "pass"))

    def _read_method(self, router: str, verb: str, call: SgNode, owner: SgNode) -> None:
        nodes = arguments_of(call)
        given = [self._values.of(node) for node in nodes]
        line = last_line_of(owner) if owner.kind() == "identifier" else line_of(call.field("arguments") or call)
        if verb in _VERBS:
            self._read_verb(router, _VERBS[verb], given, call, owner)
        elif verb == "on" and len(given) > 2:
            for method in given[0].elements:
                self._add_endpoint(router, method.text.upper(), given[1], given[2:], call)
        elif verb == "route" and given[0].kind == "object":
            self._read_options(router, given[0], call)
        elif verb == "openapi":
            self._add_endpoint(router, ANY_METHOD, OTHER, [OTHER], call)
        elif verb == "addHook" and given[0].text in _HOOKS:
            self.declared.mounts.append(Mount(router, EMPTY_TEXT, tuple(given[1:]), line, "hook"))
        elif verb == "register":
            options = given[-1].fields if given[-1].kind == "object" else {}
            prefix = options.get("prefix") or options.get("options", OTHER).fields.get("prefix", EMPTY_TEXT)
            self.declared.mounts.append(Mount(router, prefix, (self._part(nodes[0]),), line, "include"))
        elif verb in ("route", "mount") and len(given) == 2:
            self.declared.mounts.append(Mount(router, given[0], (self._part(nodes[1]),), line, "include"))
        elif verb == "use":
            has_prefix = len(given) > 1 and _may_be_path(given[0])
            parts = tuple(map(self._part, nodes[1:] if has_prefix else nodes))
            for prefix in given[0].elements if has_prefix else [EMPTY_TEXT]:
                self.declared.mounts.append(Mount(router, prefix, parts, line, "use"))

    def _read_verb(self, router: str, method: str, given: list[Value], call: SgNode, owner: SgNode) -> None:
        chained = self._chained_route(owner)
        if chained is not None:
            self._add_endpoint(router, method, chained[0], [*chained[1:], *given], call)
        elif len(given) > 1 and (router in self.declared.routers or given[-1].kind in ("function", "name", "call")):
            self._add_endpoint(router, method, given[0], given[1:], call)

    def _chained_route(self, owner: SgNode) -> list[Value] | None:
        """For `router.route(path).all(step).get(...)`, the path and then the steps."""
        steps: list[Value] = []
        link: SgNode | None = owner
        while link is not None and link.kind() == "call_expression":
            verb = self._values.callee(link).rpartition(".")[2]
            arguments = arguments_of(link)
            if verb == "route" and len(arguments) == 1:
                return [self._values.of(arguments[0]), *steps]
            if verb == "all":
                steps += map(self._values.of, arguments)
            link = _owner_of(link)
        return None

    def _read_options(self, router: str, options: Value, call: SgNode) -> None:
        url = options.fields.get("url") or options.fields.get("path", OTHER)
        for method in options.fields.get("method", OTHER).elements:
            self._add_endpoint(router, method.text.upper(), url, [options], call)

    def _add_endpoint(self, router: str, method: str, url: Value, given: list[Value], call: SgNode) -> None:
        handler = given[-1].fields.get("handler", OTHER) if given[-1].kind == "object" else given[-1]
        steps = [value for value in given[:-1] if value.kind != "object"]
        is_conditional = any(above.kind() in _BRANCHES for above in call.ancestors())
        for options in given:
            if options.kind == "object":
                steps += [*options.items, *(options.fields.get(key, NO_VALUES) for key in (*_HOOKS, "config"))]
                is_conditional |= "constraints" in options.fields
        method = method if method in HTTP_METHODS else ANY_METHOD
        name = handler.last_name if handler.kind == "name" else ""
        place = (line_of(call.field("arguments") or call), last_line_of(call))
        for path in url.elements:
            # A last resort for every path answers 404, or with the app's own page.
            if path.kind == "text" and url_of(path.text) == url_of(REST) and not _passes_on(handler):
                continue
            endpoint = Endpoint(router, method, path, handler, *place, tuple(steps), name, is_conditional)
            self.declared.endpoints.append(endpoint)

    def _part(self, node: SgNode) -> Value:
        """An argument of `use` or `register`. A router of this file goes by the name that it has here."""
        name = _function_name(node) if node.kind() in FUNCTION_KINDS else self._router_of(node)
        if name in self.declared.routers:
            return Value("name", name)
        return self._values.of(node)

    def _router_of(self, node: SgNode) -> str | None:
        """The name of the router that an expression gives. It is declared when it is first met."""
        node = unwrapped(node)
        if node.kind() in self._values.call_kinds:
            return self._router_of_call(node)
        if node.kind() == "member_expression" and re.fullmatch(r"this\.(?:app|router|server)", node.text()):
            return self._declare(f"{class_name_around(node) or ''}.{field_text(node, 'property')}", node)
        if node.kind() != "identifier":
            return None
        declaration = self._values.declaration_of(node)
        if declaration is None:
            return node.text() if _ROUTER_NAME.fullmatch(node.text()) else None
        if declaration.kind() in FUNCTION_KINDS:
            parameter = parameters_of(declaration).get(node.text())
            if parameter and _is_given_a_router(declaration, node.text(), parameter):
                return self._declare(_function_name(declaration), declaration)
            return None
        value = declaration.field("value")
        if value is None or span_of(value)[1] > span_of(node)[0]:
            return None
        router = self._router_of(value)
        if router is None and _OWN_FACTORY.fullmatch(self._values.callee(unwrapped(value))):
            return self._declare(_holder_name(value), declaration)
        return router

    def _router_of_call(self, call: SgNode) -> str | None:
        callee = self._values.callee(call)
        if _FACTORY.fullmatch(callee):
            return self._declare(_holder_name(call), call, is_app=not callee.endswith(("Router", "Hono")))
        owner = _owner_of(call)
        router = self._router_of(owner) if owner else None
        if router in self.declared.routers and callee.endswith(".basePath") and arguments_of(call):
            known = self.declared.routers[router]
            prefix = self._values.of(arguments_of(call)[0])
            self.declared.routers[router] = Router(router, known.framework, known.line, prefix)
        return router

    def _declare(self, name: str, node: SgNode, is_app: bool = False) -> str:
        self.declared.routers.setdefault(name, Router(name, self._framework, line_of(node), is_app=is_app))
        return name


def _is_given_a_router(function: SgNode, name: str, parameter: SgNode) -> bool:
    """Tell by the parameter's name or type, or because the function is a plugin that is registered where it stands."""
    if _ROUTER_NAME.fullmatch(name) or _ROUTER_TYPE.search(parameter.text()):
        return True
    holder, *above = function.ancestors()
    if holder.kind() != "arguments" or name != next(iter(parameters_of(function))):
        return False
    owner = _owner_of(above[0])
    is_on_router = owner is not None and _ROUTER_NAME.fullmatch(owner.text()) is not None
    return is_on_router and field_text(above[0], "function").endswith(".register")


def _passes_on(handler: Value) -> bool:
    """Whether a handler may give the request to another server or framework."""
    return handler.body is None or any(re.search("(?i)handle|fetch|proxy", callee) for callee in handler.body.calls)


def _owner_of(call: SgNode) -> SgNode | None:
    function = call.field("function")
    return function.field("object") if function else None


def _may_be_path(value: Value) -> bool:
    if value.kind in ("name", "parameter", "other"):
        return re.search(r"(?i)prefix|path|base|url|version|^api$", value.text) is not None
    if value.kind == "call" and [item.kind for item in value.items] == ["text"]:
        return re.search(r"(?i)(?:prefix|path|url|route)$", value.text) is not None
    return all(element.kind in ("text", "joined", "either", "variable") for element in value.elements)


def _function_name(function: SgNode) -> str:
    """A function that is given a router stands for that router."""
    return field_text(function, "name") or _holder_name(function)


def _holder_name(node: SgNode) -> str:
    """The name under which the rest of the project knows this expression."""
    for above in node.ancestors():
        kind = above.kind()
        if kind == "variable_declarator":
            return _variable_name(above)
        if kind == "export_statement":
            return "default"
        if kind == "assignment_expression" and "exports" in field_text(above, "left"):
            return field_text(above, "left").rpartition(".")[2].replace("exports", "default")
        if kind in ("statement_block", "class_body") or _is_argument_of_method(above):
            break
    return f"router at line {line_of(node)}"


def _is_argument_of_method(node: SgNode) -> bool:
    call = node.parent() if node.kind() == "arguments" else None
    return call is not None and _owner_of(call) is not None


def _variable_name(declarator: SgNode) -> str:
    """A variable that its function returns goes by the name of that function."""
    name = field_text(declarator, "name")
    for above in declarator.ancestors():
        if above.kind() in FUNCTION_KINDS:
            if re.search(rf"\breturn {re.escape(name)}\b", above.text()):
                return _function_name(above)
            return f"{_function_name(above)}.{name}"
    return name
