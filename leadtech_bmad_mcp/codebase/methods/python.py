"""The classes and instances of a Python file, and its calls on them."""

import ast
import re
from collections.abc import Iterator

from leadtech_bmad_mcp.codebase.methods.model import MethodCall, Methods, Shape, agreed

_Classes = dict[str, list[str]]
"""For each name or `self.name`, the class that each of its bindings gives it."""

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_PLAIN_TYPE = re.compile(r"(?:Optional\[|Annotated\[)?'?(\w+)'?(?: \| None'?)?(?:\]|, .*\])?")
_BASE_WITHOUT_METHODS = re.compile(r"(?:\w+\.)?(?:object|ABC|Generic|Protocol)(?:\[.*)?")
_ADDS_MEMBERS = {"__getattr__", "__getattribute__", "__dict__", "setattr"}


def methods_in(tree: ast.Module) -> Methods:
    shapes = []
    calls: list[MethodCall] = []
    at_top: _Classes = {}
    for statement in tree.body:
        if isinstance(statement, ast.ClassDef):
            shapes.append(_class_shape(statement))
            calls += _calls_in_class(statement)
        elif isinstance(statement, _FUNCTIONS):
            calls += _calls_in(statement, {})
        else:
            _add_bindings(at_top, _bindings_in(statement))
    for name, classes in at_top.items():
        shapes.append(Shape(name, bases=(agreed(classes),), is_open=not agreed(classes)))
    return Methods(shapes, calls)


def _class_shape(node: ast.ClassDef) -> Shape:
    members = set()
    words = set()
    for part in ast.walk(node):
        if isinstance(part, (*_FUNCTIONS, ast.ClassDef)):
            members.add(part.name)
        elif isinstance(part, ast.Name | ast.Attribute):
            name = part.id if isinstance(part, ast.Name) else part.attr
            words.add(name)
            if isinstance(part.ctx, ast.Store):
                members.add(name)
    bases = [base for base in map(ast.unparse, node.bases) if not _BASE_WITHOUT_METHODS.fullmatch(base)]
    is_decorated = any("dataclass" not in ast.unparse(decorator) for decorator in node.decorator_list)
    is_open = bool(node.keywords or _ADDS_MEMBERS & (members | words)) or is_decorated or "Mixin" in node.name
    return Shape(node.name, frozenset(members), tuple(base.partition("[")[0] for base in bases), is_open)


def _calls_in_class(node: ast.ClassDef) -> Iterator[MethodCall]:
    methods = [statement for statement in node.body if isinstance(statement, _FUNCTIONS)]
    fields: _Classes = {}
    for method in methods:
        _add_bindings(fields, {name: each for name, each in _bindings_in(method).items() if name.startswith("self.")})
    for method in methods:
        has_inner_class = any(isinstance(part, ast.ClassDef) for part in ast.walk(method))
        if not has_inner_class:
            yield from _calls_in(method, fields | {"self": [node.name]})


def _calls_in(function: ast.AST, of_class: _Classes) -> Iterator[MethodCall]:
    bound = _bindings_in(function) | of_class
    for call in ast.walk(function):
        if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute)):
            continue
        receiver = _dotted(call.func.value)
        owner = agreed(bound[receiver]) if receiver in bound else receiver
        # A name that the function binds is not the file's class of that name.
        if owner.isidentifier() and owner not in bound:
            yield MethodCall(owner, call.func.attr, call.func.end_lineno or call.lineno)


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
        return _dotted(value.func)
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
