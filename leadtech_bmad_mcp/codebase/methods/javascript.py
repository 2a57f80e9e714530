"""The classes, interfaces and objects of a JavaScript or TypeScript file, and the members that it uses."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from leadtech_bmad_mcp.change.syntax import nodes_of
from leadtech_bmad_mcp.codebase.methods.model import MemberUse, Methods, Shape, agreed
from leadtech_bmad_mcp.codebase.nodes import (
    FUNCTION_KINDS,
    FUNCTION_VALUE_KINDS,
    JAVASCRIPT_CLASS_KINDS,
    field_text,
    function_around,
    functions_around,
    has_keyword,
    line_of,
    named_children,
    without_quotes,
)

_PLAIN_ACCESS = r"^([\w$]+\.)?#?[\w$]+[!?]?\s*\.[\w$]+$"
_PLAIN_TYPE = re.compile(r":\s*([\w$]+)(?:<[^|&]*>)?(?:\s*\|\s*(?:null|undefined))*")
_INSTANCE = re.compile(r"([\w$]+)\.getInstance")
_ADDS_MEMBERS = re.compile(r"\bthis\[|\((?:this)\s*,|\bProxy\(")
_UNLISTED_MEMBERS = ("index_signature", "call_signature", "construct_signature", "spread_element")
_MEMBERS_OF_ERROR = ("name", "message", "stack", "cause", "captureStackTrace", "stackTraceLimit", "isError")
_CLASS_TEST = re.compile(r"\(([\w$]+) instanceof ([\w$]+)\)")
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
    return Methods(list(_shapes_in(tree)), list(_Uses(tree).all()))


def _shapes_in(tree: SgNode) -> Iterator[Shape]:
    for statement in named_children(tree):
        declaration = statement.field("declaration") or statement
        kind = declaration.kind()
        if kind in (*JAVASCRIPT_CLASS_KINDS, "interface_declaration"):
            yield _class_shape(declaration)
        elif kind == "enum_declaration":
            yield _listed_shape(field_text(declaration, "name"), named_children(declaration.field("body")))
        elif kind == "function_declaration":
            yield _result_shape(field_text(declaration, "name"), declaration)
        elif kind == "type_alias_declaration":
            yield from _value_shapes(field_text(declaration, "name"), declaration)
        elif kind == "lexical_declaration":
            for declarator in named_children(declaration):
                yield from _value_shapes(field_text(declarator, "name"), declarator)
        elif kind == "export_statement" and declaration.field("value"):
            yield from _value_shapes("default", declaration)
    # A namespace adds members to the class of its name.
    for name in re.findall(r"\bnamespace ([\w$]+)", tree.text()):
        yield Shape(name, is_open=True)


def _class_shape(node: SgNode) -> Shape:
    members = named_children(node.field("body"))
    names = {*map(_member_name, members), *map(_member_name, _constructor_parameters(node))}
    names.update(re.findall(r"\bthis\.([\w$]+)\s*=[^=]", node.text()))
    is_open = any(map(_hides_members, members)) or _ADDS_MEMBERS.search(node.text()) is not None
    bases = list(_bases_of(node))
    if "Error" in bases and node.kind() in JAVASCRIPT_CLASS_KINDS:
        bases.remove("Error")
        names.update(_MEMBERS_OF_ERROR)
    return Shape(field_text(node, "name"), frozenset(names), tuple(bases), is_open)


def _bases_of(node: SgNode) -> Iterator[str]:
    for clause in named_children(node):
        if clause.kind() == "extends_type_clause":
            yield from (base.text().partition("<")[0] for base in named_children(clause))
        elif clause.kind() == "class_heritage" and clause.text().startswith("extends"):
            yield re.split(r"<|\simplements\s", clause.text().removeprefix("extends"))[0].strip()


def _value_shapes(name: str, declaration: SgNode) -> Iterator[Shape]:
    """Yield the shape of a declared value. A declared type counts for more than the value."""
    value = None if declaration.field("type") else _without_checks(declaration.field("value"))
    members = named_children(value)
    if value is not None and value.kind() in ("object", "object_type") and members:
        yield _listed_shape(name, members)
        for member in members:
            if member.kind() == "pair" and "." not in name:
                yield from _value_shapes(f"{name}.{_member_name(member)}", member)
    elif value is not None and value.kind() in FUNCTION_VALUE_KINDS:
        yield _result_shape(name, value)
    elif _class_of(declaration):
        yield Shape(name, bases=(_class_of(declaration),))
    elif "." not in name:
        yield Shape(name, is_open=True)


def _without_checks(value: SgNode | None) -> SgNode | None:
    """Return the value without the `as const`, `satisfies` and `Object.freeze` around it, which keep its members."""
    if value is None:
        return None
    kind = value.kind()
    if kind in ("satisfies_expression", "parenthesized_expression") or has_keyword(value, "const"):
        return _without_checks(named_children(value)[0])
    if field_text(value, "function") == "Object.freeze":
        return next(iter(named_children(value.field("arguments"))), None)
    return value


def _listed_shape(name: str, members: list[SgNode]) -> Shape:
    return Shape(name, frozenset(map(_member_name, members)), is_open=any(map(_hides_members, members)))


def _result_shape(name: str, function: SgNode) -> Shape:
    """Return the function's declared type, or the keys of the objects that it returns."""
    unknown = Shape(f"{name}()", is_open=True)
    if function.field("return_type"):
        declared = _PLAIN_TYPE.fullmatch(field_text(function, "return_type"))
        return Shape(unknown.name, bases=(declared[1],)) if declared else unknown
    returns = [node for node in function.find_all(kind="return_statement") if function_around(node) == function]
    results = [_without_checks(value) for node in returns for value in named_children(node)]
    if has_keyword(function, "async") or not results or any(not each or each.kind() != "object" for each in results):
        return unknown
    return _listed_shape(unknown.name, [member for result in results for member in named_children(result)])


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
    return shared[1] if shared else field_text(value, "constructor") or _result_name(value)


def _result_name(value: SgNode | None) -> str:
    """Return `useCart()` for a call of `useCart`, and an empty string for any other value."""
    callee = field_text(value, "function") if value else ""
    return f"{callee}()" if callee.isidentifier() else ""


class _Uses:
    def __init__(self, tree: SgNode) -> None:
        self._tree = tree
        self._bound: dict[SgNode, dict[str, list[str]]] = {}

    def all(self) -> Iterator[MemberUse]:
        for access in self._tree.find_all(kind="member_expression", regex=_PLAIN_ACCESS):
            member = access.field("property")
            holder = access.parent()
            if member is None or holder is None:
                continue
            if holder.field("left") == access and "assignment" in holder.kind():
                continue
            # After a type's `typeof`, the grammar names the first member of a chain and not the last.
            if access.children()[-1] != member:
                continue
            is_call = holder.field("function") == access
            if is_call and any(child.text() == "?." for child in holder.children()):
                continue
            owner = self._owner(access, field_text(access, "object").rstrip("!"))
            # Every class has a name of its own.
            if owner and access.text() != f"{owner}.name":
                yield MemberUse(owner, member.text(), line_of(member), is_call)
        for declarator in self._tree.find_all(kind="variable_declarator", has={"field": "name", "regex": r"^\{"}):
            owner = _result_name(declarator.field("value"))
            if (
                owner
                and not declarator.field("type")
                and self._classes_of(declarator, owner.removesuffix("()")) is None
            ):
                for part in named_children(declarator.field("name")):
                    if part.kind() in ("shorthand_property_identifier_pattern", "pair_pattern"):
                        yield MemberUse(owner, _member_name(part), line_of(part), is_call=False)

    def _owner(self, access: SgNode, receiver: str) -> str:
        first, _, field = receiver.partition(".")
        if first == "this":
            return _owner_in_class(_class_of_this(access), field)
        classes = self._classes_of(access, first)
        if classes is None:
            return receiver
        owner = agreed(classes) or _class_of_caught(access, first)
        if field or self._classes_of(access, owner.removesuffix("()")):
            return ""
        return owner

    def _classes_of(self, place: SgNode, name: str) -> list[str] | None:
        """Return the classes that the nearest function which binds the name gives it, or None if none binds it."""
        for function in functions_around(place):
            classes = self._names_bound_in(function).get(name)
            if classes:
                return classes
        return None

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


def _class_of_caught(access: SgNode, name: str) -> str:
    """Return the class that the nearest `if (name instanceof Class)` around the access gives a caught error."""
    tested_class = ""
    inner = access
    for above in access.ancestors():
        if above.kind() in FUNCTION_KINDS:
            break
        if above.kind() == "catch_clause":
            return tested_class if field_text(above, "parameter") == name else ""
        if not tested_class and above.field("consequence") == inner:
            test = _CLASS_TEST.fullmatch(field_text(above, "condition"))
            if test is None or test[1] != name:
                break
            tested_class = test[2]
        inner = above
    return ""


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
