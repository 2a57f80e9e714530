"""The classes, interfaces and objects of a JavaScript or TypeScript file, and its calls on them."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from leadtech_bmad_mcp.change.syntax import nodes_of
from leadtech_bmad_mcp.codebase.methods.model import MethodCall, Methods, Shape, agreed
from leadtech_bmad_mcp.codebase.nodes import (
    FUNCTION_KINDS,
    JAVASCRIPT_CLASS_KINDS,
    field_text,
    function_around,
    line_of,
    named_children,
    without_quotes,
)

_PLAIN_CALLEE = r"^(this\.)?#?[\w$]+[!?]?\s*\.[\w$]+$"
_PLAIN_TYPE = re.compile(r":\s*([\w$]+)(?:<[^|&]*>)?(?:\s*\|\s*(?:null|undefined))*")
_INSTANCE = re.compile(r"([\w$]+)\.getInstance")
_ADDS_MEMBERS = re.compile(r"\bthis\[|\((?:this)\s*,|\bProxy\(")
_UNLISTED_MEMBERS = ("index_signature", "call_signature", "construct_signature", "spread_element")
# Each kind of node that binds names, with the field that holds them.
_BINDERS = {
    "variable_declarator": "name",
    "function_declaration": "name",
    "class_declaration": "name",
    "for_in_statement": "left",
    "catch_clause": "parameter",
    "arrow_function": "parameter",
}


def methods_in(tree: SgNode) -> Methods:
    return Methods(list(_shapes_in(tree)), list(_Calls(tree).all()))


def _shapes_in(tree: SgNode) -> Iterator[Shape]:
    for statement in named_children(tree):
        declaration = statement.field("declaration") or statement
        kind = declaration.kind()
        if kind in (*JAVASCRIPT_CLASS_KINDS, "interface_declaration"):
            yield _class_shape(declaration)
        elif kind == "lexical_declaration":
            for declarator in named_children(declaration):
                yield _value_shape(field_text(declarator, "name"), declarator)
        elif kind == "export_statement" and declaration.field("value"):
            yield _value_shape("default", declaration)
    # A namespace adds members to the class of its name.
    for name in re.findall(r"\bnamespace ([\w$]+)", tree.text()):
        yield Shape(name, is_open=True)


def _class_shape(node: SgNode) -> Shape:
    members = named_children(node.field("body"))
    names = {*map(_member_name, members), *map(_member_name, _constructor_parameters(node))}
    names.update(re.findall(r"\bthis\.([\w$]+)\s*=[^=]", node.text()))
    is_open = any(map(_hides_members, members)) or _ADDS_MEMBERS.search(node.text()) is not None
    return Shape(field_text(node, "name"), frozenset(names), tuple(_bases_of(node)), is_open)


def _bases_of(node: SgNode) -> Iterator[str]:
    for clause in named_children(node):
        if clause.kind() == "extends_type_clause":
            yield from (base.text().partition("<")[0] for base in named_children(clause))
        elif clause.kind() == "class_heritage" and clause.text().startswith("extends"):
            yield re.split(r"<|\simplements\s", clause.text().removeprefix("extends"))[0].strip()


def _value_shape(name: str, declaration: SgNode) -> Shape:
    value = declaration.field("value")
    members = named_children(value)
    if value is not None and value.kind() == "object" and members and not declaration.field("type"):
        return Shape(name, frozenset(map(_member_name, members)), is_open=any(map(_hides_members, members)))
    class_name = _class_of(declaration)
    return Shape(name, bases=(class_name,), is_open=not class_name)


def _member_name(member: SgNode) -> str:
    for field in ("name", "key", "property", "pattern"):
        if member.field(field):
            return without_quotes(field_text(member, field))
    return member.text()


def _hides_members(member: SgNode) -> bool:
    return member.kind() in _UNLISTED_MEMBERS or _member_name(member).startswith("[")


def _constructor_parameters(node: SgNode) -> list[SgNode]:
    for member in named_children(node.field("body")):
        if field_text(member, "name") == "constructor":
            return named_children(member.field("parameters"))
    return []


def _class_of(declaration: SgNode) -> str:
    """Return the class that a variable, a field or a parameter is declared with, or is given an instance of."""
    if declaration.field("type"):
        declared = _PLAIN_TYPE.fullmatch(field_text(declaration, "type"))
        return declared[1] if declared else ""
    value = declaration.field("value")
    # A `let` may be given something else.
    if value is None or (declaration.parent() or declaration).text().startswith(("let ", "var ")):
        return ""
    shared = _INSTANCE.fullmatch(field_text(value, "function"))
    return shared[1] if shared else field_text(value, "constructor")


class _Calls:
    def __init__(self, tree: SgNode) -> None:
        self._tree = tree
        self._bound: dict[SgNode, dict[str, list[str]]] = {}

    def all(self) -> Iterator[MethodCall]:
        for call in self._tree.find_all(kind="call_expression", has={"field": "function", "regex": _PLAIN_CALLEE}):
            callee = call.field("function")
            method = callee.field("property") if callee else None
            if callee is None or method is None or any(child.text() == "?." for child in call.children()):
                continue
            owner = self._owner(call, field_text(callee, "object").rstrip("!"))
            if owner:
                yield MethodCall(owner, method.text(), line_of(method))

    def _owner(self, call: SgNode, receiver: str) -> str:
        first, _, field = receiver.partition(".")
        if first == "this":
            return _owner_in_class(_class_of_this(call), field)
        function = function_around(call)
        while function is not None:
            classes = self._names_bound_in(function).get(receiver)
            if classes:
                return agreed(classes)
            function = function_around(function)
        return receiver

    def _names_bound_in(self, function: SgNode) -> dict[str, list[str]]:
        """Return the class of each binding of each name, in the function and in those inside it."""
        if function not in self._bound:
            bound: dict[str, list[str]] = {}
            for target, class_name in _bindings_in(function):
                for name in re.findall(r"[\w$]+", target):
                    bound.setdefault(name, []).append(class_name if name == target else "")
            self._bound[function] = bound
        return self._bound[function]


def _bindings_in(function: SgNode) -> Iterator[tuple[str, str]]:
    """Yield the text of each name or pattern that is bound, with its class."""
    for parameter in named_children(function.field("parameters")):
        yield field_text(parameter, "pattern") or parameter.text(), _class_of(parameter)
    for node in nodes_of(function, *_BINDERS):
        is_own = node.kind() == "variable_declarator" and function_around(node) == function
        yield field_text(node, _BINDERS[node.kind()]), _class_of(node) if is_own else ""


def _class_of_this(call: SgNode) -> SgNode | None:
    for above in call.ancestors():
        holder = above.parent()
        if holder is not None and holder.kind() == "class_body":
            is_rebound = field_text(above, "parameters").startswith("(this")
            return None if is_rebound else holder.parent()
        if above.kind() in FUNCTION_KINDS and above.kind() != "arrow_function":
            return None
    return None


def _owner_in_class(node: SgNode | None, field: str) -> str:
    if node is None or function_around(node):
        return ""
    if not field:
        return field_text(node, "name")
    for member in (*named_children(node.field("body")), *_constructor_parameters(node)):
        if _member_name(member) == field:
            return _class_of(member)
    return ""
