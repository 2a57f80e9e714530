"""The classes and instances of a Python file, and the members that it uses."""

import ast
import re
from collections.abc import Iterator

from leadtech_bmad_mcp.codebase.methods.model import MemberUse, Methods, Shape, agreed

_Classes = dict[str, list[str]]
"""For each name or `self.name`, the class that each of its bindings gives it."""

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_PLAIN_TYPE = re.compile(r"(?:Optional\[|Annotated\[)?'?(\w+)'?(?: \| None'?)?(?:\]|, .*\])?")
_OF_A_MODEL = (
    "model_computed_fields model_config model_construct model_copy model_dump model_dump_json model_extra model_fields "
    "model_fields_set model_json_schema model_parametrized_name model_post_init model_rebuild model_validate "
    "model_validate_json model_validate_strings construct copy dict from_orm json parse_file parse_obj parse_raw "
    "schema schema_json update_forward_refs validate Config"
)
# The base classes of libraries whose members are known. Any other may have any member.
_MEMBERS_OF_BASES: dict[str, list[str]] = {
    **{name: [] for name in ("object", "ABC", "Generic", "Protocol")},
    "str": dir(str),
    "int": dir(int),
    "Enum": ["name", "value"],
    "StrEnum": ["name", "value", *dir(str)],
    "IntEnum": ["name", "value", *dir(int)],
    "TextChoices": ["name", "value", "label", "choices", "labels", "names", "values", *dir(str)],
    "BaseModel": _OF_A_MODEL.split(),
}
_TAKES_ANY_FIELD = re.compile(r"extra\W+(?:Extra\.)?allow")
_ADDS_MEMBERS = {"__getattr__", "__getattribute__", "__dict__", "setattr"}


def methods_in(tree: ast.Module) -> Methods:
    shapes = []
    uses: list[MemberUse] = []
    at_top: _Classes = {}
    known_bases = _known_bases(tree)
    for statement in tree.body:
        if isinstance(statement, ast.ClassDef):
            shapes.append(_class_shape(statement, known_bases))
            shapes.append(Shape(f"{statement.name}()", bases=(statement.name,)))
            uses += _uses_in_class(statement)
        elif isinstance(statement, _FUNCTIONS):
            uses += _uses_in(statement, {})
            shapes += _result_shapes(statement)
        else:
            _add_bindings(at_top, _bindings_in(statement))
            uses += _uses_in(statement, {})
    for name, classes in at_top.items():
        shapes.append(Shape(name, bases=(agreed(classes),), is_open=not agreed(classes)))
    return Methods(shapes, uses)


def _known_bases(tree: ast.Module) -> dict[str, list[str]]:
    """Return the members of the libraries' base classes, under the names that this file has for them."""
    # A project may have a `BaseModel` of its own.
    known = {name: members for name, members in _MEMBERS_OF_BASES.items() if name != "BaseModel"}
    for statement in tree.body:
        if isinstance(statement, ast.ImportFrom) and statement.module in ("enum", "pydantic"):
            for alias in statement.names:
                if alias.name in _MEMBERS_OF_BASES:
                    known[alias.asname or alias.name] = _MEMBERS_OF_BASES[alias.name]
    return known


def _result_shapes(function: ast.FunctionDef | ast.AsyncFunctionDef) -> Iterator[Shape]:
    """Yield the shape of a function's declared result, unless a decorator other than a cache may change it."""
    is_plain = all("cache" in ast.unparse(decorator) for decorator in function.decorator_list)
    result = _declared_class(function.returns)
    if result and is_plain and isinstance(function, ast.FunctionDef):
        yield Shape(f"{function.name}()", bases=(result,))


def _class_shape(node: ast.ClassDef, known_bases: dict[str, list[str]]) -> Shape:
    members = set()
    words = set()
    for part in ast.walk(node):
        if isinstance(part, (*_FUNCTIONS, ast.ClassDef)):
            members.add(part.name)
            words.add(part.name)
        elif isinstance(part, ast.Name | ast.Attribute):
            name = part.id if isinstance(part, ast.Name) else part.attr
            words.add(name)
            if isinstance(part.ctx, ast.Store):
                members.add(name)
    bases = []
    for base in node.bases:
        written = ast.unparse(base).partition("[")[0]
        name = re.sub(r"^(?:abc|enum|models|typing)\.", "", written)
        if name in known_bases:
            members.update(known_bases[name])
        else:
            bases.append(written)
    is_decorated = any("dataclass" not in ast.unparse(decorator) for decorator in node.decorator_list)
    is_open = bool(node.keywords or _ADDS_MEMBERS & words) or is_decorated or "Mixin" in node.name
    if "extra" in members or "model_config" in members:
        is_open |= _TAKES_ANY_FIELD.search(ast.unparse(node)) is not None
    return Shape(node.name, frozenset(members), tuple(bases), is_open)


def _uses_in_class(node: ast.ClassDef) -> Iterator[MemberUse]:
    methods = [statement for statement in node.body if isinstance(statement, _FUNCTIONS)]
    # What stands outside the methods sees the names of the class's own body.
    others = [statement for statement in node.body if not isinstance(statement, _FUNCTIONS)]
    yield from _uses_in(ast.Module(others, []), {})
    fields: _Classes = {}
    for method in methods:
        _add_bindings(fields, {name: each for name, each in _bindings_in(method).items() if name.startswith("self.")})
    for method in methods:
        has_inner_class = any(isinstance(part, ast.ClassDef) for part in ast.walk(method))
        if not has_inner_class:
            yield from _uses_in(method, fields | {"self": [node.name]})


def _uses_in(function: ast.AST, of_class: _Classes) -> Iterator[MemberUse]:
    bound = _bindings_in(function) | of_class
    nodes = list(ast.walk(function))
    callees = {node.func for node in nodes if isinstance(node, ast.Call)}
    for node in nodes:
        if not (isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load)):
            continue
        receiver = _dotted(node.value)
        owner = agreed(bound[receiver]) if receiver in bound else receiver
        name = owner.removesuffix("()")
        # A name that the function binds is not the file's class of that name.
        if name.isidentifier() and name not in bound:
            yield MemberUse(owner, node.attr, node.end_lineno or node.lineno, is_call=node in callees)


def _bindings_in(scope: ast.AST) -> _Classes:
    nodes = list(ast.walk(scope))
    bound: _Classes = {}
    for node in nodes:
        if isinstance(node, ast.arg):
            bound.setdefault(node.arg, []).append(_declared_class(node.annotation))
        elif isinstance(node, ast.alias):
            bound.setdefault(node.asname or node.name, []).append("")
        elif isinstance(node, (*_FUNCTIONS, ast.ClassDef, ast.ExceptHandler)) and node.name and node is not scope:
            bound.setdefault(node.name, []).append("")
    given: dict[ast.AST, str] = {}
    for node in nodes:
        if isinstance(node, ast.AnnAssign):
            given[node.target] = _declared_class(node.annotation)
        elif isinstance(node, ast.Assign):
            given[node.targets[0]] = _class_of(node.value, bound)
    for node in nodes:
        if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store):
            bound.setdefault(_dotted(node), []).append(given.get(node, ""))
    return bound


def _add_bindings(bound: _Classes, more: _Classes) -> None:
    for name, classes in more.items():
        bound.setdefault(name, []).extend(classes)


def _class_of(value: ast.expr, parameters: _Classes) -> str:
    if isinstance(value, ast.Call):
        return f"{_dotted(value.func)}()"
    # FastAPI's dependencies are often given a name, as in `Orders = Annotated[OrderService, Depends()]`.
    if isinstance(value, ast.Subscript) and _dotted(value.value) == "Annotated":
        return _declared_class(value)
    if isinstance(value, ast.BoolOp):
        return agreed([_class_of(choice, parameters) for choice in value.values])
    return agreed(parameters.get(_dotted(value), []))


def _declared_class(annotation: ast.expr | None) -> str:
    declared = _PLAIN_TYPE.fullmatch(ast.unparse(annotation)) if annotation else None
    return declared[1] if declared else ""


def _dotted(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else "?"
