"""Reads the routes of FastAPI."""

from ast_grep_py import SgNode

from leadtech_bmad_mcp.codebase.nodes import field_text, last_line_of, line_of
from leadtech_bmad_mcp.codebase.routes.model import ANY_METHOD, HTTP_METHODS, Declared, Endpoint, Mount, Router
from leadtech_bmad_mcp.codebase.routes.syntax import Values
from leadtech_bmad_mcp.codebase.routes.values import EMPTY_TEXT, NO_VALUES, OTHER, Value
from leadtech_bmad_mcp.project.records import replace

_VERBS = {method.lower(): method for method in HTTP_METHODS}


def read_routers(values: Values) -> Declared:
    declared = Declared()
    for node in values.calls:
        owner, _, verb = values.callee(node).rpartition(".")
        holder = node.parent()
        assert holder is not None
        if verb in ("FastAPI", "APIRouter") and holder.kind() == "assignment":
            call = values.of(node)
            name = _local_name(field_text(holder, "left"), node)
            prefix = call.fields.get("prefix", EMPTY_TEXT)
            declared.routers[name] = Router(
                name, "fastapi", line_of(node), prefix, _dependencies(call), verb == "FastAPI"
            )
        elif owner and holder.kind() == "decorator":
            _read_decorator(declared, _router_name(declared, owner, node), values, node)
        elif verb in ("include_router", "mount", "add_middleware", "add_api_route"):
            _read_addition(declared, _router_name(declared, owner, node), values, node)
    return declared


def _read_decorator(declared: Declared, router: str, values: Values, node: SgNode) -> None:
    verb = values.callee(node).rpartition(".")[2]
    if verb not in (*_VERBS, "api_route", "middleware"):
        return
    decorated = node.ancestors()[1]
    call = values.of(node)
    function = values.of(decorated)
    # The decorator that declares the route documents its answers, and is no step of it.
    others = tuple(item for item in function.items if item.text != call.text)
    handler = replace(function, items=others)
    if verb == "middleware":
        declared.mounts.append(Mount(router, EMPTY_TEXT, (handler,), line_of(node), "hook"))
        return
    url = call.argument(0, "path") or EMPTY_TEXT
    # `@mock.patch("shop.mailer")` has the same form.
    if url.kind == "text" and url.text and not url.text.startswith("/"):
        return
    name = field_text(decorated.field("definition") or decorated, "name")
    is_conditional = any(above.kind() == "if_statement" for above in node.ancestors())
    for method in _methods(call):
        place = (line_of(node), last_line_of(decorated))
        declared.endpoints.append(
            Endpoint(router, method, url, handler, *place, _dependencies(call), name, is_conditional)
        )


def _read_addition(declared: Declared, router: str, values: Values, node: SgNode) -> None:
    call = values.of(node)
    first = call.argument(0, "router") or OTHER
    line = line_of(node)
    if call.last_name == "include_router":
        if first.kind == "name":
            first = _included(declared, first.text, values, node)
        prefix = call.fields.get("prefix", EMPTY_TEXT)
        declared.mounts.append(Mount(router, prefix, (*_dependencies(call), first), line, "include"))
    elif call.last_name == "mount":
        declared.mounts.append(Mount(router, first, (call.argument(1, "app") or OTHER,), line, "include"))
    elif call.last_name == "add_middleware":
        declared.mounts.append(Mount(router, EMPTY_TEXT, (first, call.fields.get("dispatch", NO_VALUES)), line, "hook"))
    else:
        handler = call.argument(1, "endpoint") or OTHER
        for method in _methods(call):
            steps = _dependencies(call)
            declared.endpoints.append(
                Endpoint(router, method, first, handler, line, last_line_of(node), steps, handler.last_name)
            )


def _included(declared: Declared, name: str, values: Values, node: SgNode) -> Value:
    """Return the router of this name, or the call that the function around it got the router from."""
    router = _router_name(declared, name, node)
    function = next((above for above in node.ancestors() if above.kind() == "function_definition"), None)
    if function is not None and router not in declared.routers:
        assignments = function.find_all(kind="assignment")
        made = [each.field("right") for each in assignments if field_text(each, "left") == name]
        if len(made) == 1 and made[0] is not None and made[0].kind() == "call":
            return values.of(made[0])
    return Value("name", router)


def _methods(call: Value) -> list[str]:
    if call.last_name in _VERBS:
        return [_VERBS[call.last_name]]
    methods = [method.text.upper() for method in call.fields.get("methods", Value("text", "GET")).elements]
    return methods if set(methods) <= set(HTTP_METHODS) else [ANY_METHOD]


def _dependencies(call: Value) -> tuple[Value, ...]:
    return call.fields.get("dependencies", NO_VALUES).elements


def _router_name(declared: Declared, name: str, node: SgNode) -> str:
    local_name = _local_name(name, node)
    return local_name if local_name in declared.routers else name


def _local_name(name: str, node: SgNode) -> str:
    """A router that a function returns goes by the name of that function."""
    for above in node.ancestors():
        if above.kind() == "function_definition":
            function = field_text(above, "name")
            return function if above.text().endswith(f"return {name}") else f"{function}.{name}"
    return name
