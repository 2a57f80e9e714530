"""The functions of a file, with the way each reports a failure, and the calls that may mishandle one."""

import re
from collections import Counter
from typing import TYPE_CHECKING

from msgspec import Struct

from leadtech_bmad_mcp.change.syntax import nodes_of
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.nodes import (
    FUNCTION_KINDS,
    field_text,
    function_around,
    has_keyword,
    line_of,
    named_children,
)
from leadtech_bmad_mcp.codebase.results.uses import ResultUse, handles_failure, statements_after, use_of

if TYPE_CHECKING:
    from ast_grep_py import SgNode

OWN_OBJECT = "this"
"""Stands before the name of a method, in Python too."""

_FAILURE_FIELD = re.compile(
    r"""["']?(?:(error)["']?(?:\s*:\s*(?!\s|null|None|undefined).*)?|(success|ok)["']?\s*:\s*[Ff]alse\b.*)""", re.S
)
_DECLARED_CLASS = re.compile(r"\b(\w+): ([A-Z]\w*)\s*[,;)=]")
_NEXT_STATEMENTS = 6


class Function(Struct, frozen=True):
    line: int
    is_async: bool
    failure_fields: frozenset[str]
    """The fields, such as `error`, of the object that it returns when it fails."""
    fails_with_false: bool
    """It catches an exception and returns false."""


class Call(Struct, frozen=True):
    callee: str
    """A name, or two with a dot between them. A field with a declared class is given as that class."""
    line: int
    caller: str
    is_in_async_function: bool
    use: ResultUse
    handles_failure: bool
    next_code: str
    """The start of each statement that follows it."""


def read_functions(file: FileText) -> dict[str, Function]:
    """Return the functions at the top of a file, and its methods. A name that is defined twice is left out."""
    definitions = []
    for node in nodes_of(file.whole_tree(), *_function_kinds(file.language)):
        name = _callable_name(node)
        if name:
            definitions.append((name, node))
    counts = Counter(name for name, _ in definitions)
    return {name: _function(node) for name, node in definitions if counts[name] == 1}


def read_calls(file: FileText) -> list[Call]:
    """Return the calls by name whose result is not passed on whole."""
    tree = file.whole_tree()
    kind = "call" if file.language == "python" else "call_expression"
    classes = dict(_DECLARED_CLASS.findall(file.text))
    calls = []
    for node in tree.find_all(kind=kind, has={"field": "function", "regex": r"^((this|self)\.)?[\w$]+(\.[\w$]+)?$"}):
        use = use_of(node)
        if use.is_passed_on:
            continue
        callee = _callee(field_text(node, "function"), classes)
        caller = function_around(node)
        if caller and _has_parameter(caller, callee.partition(".")[0]):
            continue
        next_code = _code_after(node) if use.is_dropped else ""
        caller_name = _name(caller) if caller else ""
        is_in_async = caller is not None and has_keyword(caller, "async")
        calls.append(Call(callee, line_of(node), caller_name, is_in_async, use, handles_failure(node), next_code))
    return calls


def _code_after(call: "SgNode") -> str:
    """Return the start of the next few statements that run whatever the call gave."""
    lines = []
    for statement in statements_after(call, _NEXT_STATEMENTS):
        if statement.kind() in ("expression_statement", "return_statement"):
            lines.append(statement.text()[:120])
    return "\n".join(lines)


def _callee(written: str, classes: dict[str, str]) -> str:
    owner, *members = written.split(".")
    if owner not in (OWN_OBJECT, "self"):
        return written
    if len(members) == 2 and members[0] in classes:
        return f"{classes[members[0]]}.{members[1]}"
    return ".".join([OWN_OBJECT, *members])


def _function_kinds(language: str | None) -> list[str]:
    return [kind for kind in FUNCTION_KINDS if (kind == "function_definition") == (language == "python")]


def _name(function: "SgNode") -> str:
    holder = function.parent()
    if holder and holder.kind() == "variable_declarator":
        return field_text(holder, "name")
    return field_text(function, "name")


def _callable_name(function: "SgNode") -> str:
    """Return how the rest of the file calls this function, or an empty string for an inner or a wrapped one."""
    name = _name(function)
    kinds = [ancestor.kind() for ancestor in function.ancestors()]
    if not name or function_around(function) or kinds[0] == "decorated_definition":
        return ""
    if "class_body" in kinds or "class_definition" in kinds:
        return f"{OWN_OBJECT}.{name}"
    if function.kind() == "method_definition":
        return ""
    return name


def _has_parameter(function: "SgNode", name: str) -> bool:
    parameters = field_text(function, "parameters") or field_text(function, "parameter")
    return name in re.findall(r"[\w$]+", parameters)


def _function(node: "SgNode") -> Function:
    fields: set[str] = set()
    fails_with_false = False
    for statement in node.find_all(kind="return_statement"):
        values = named_children(statement)
        if not values or function_around(statement) != node:
            continue
        fields.update(_failure_fields(values[0]))
        if values[0].kind() == "false" and handles_failure(statement):
            fails_with_false = True
    is_generator = has_keyword(node, "*") or re.search(r"\byield\b", node.text()) is not None
    return Function(line_of(node), has_keyword(node, "async") and not is_generator, frozenset(fields), fails_with_false)


def _failure_fields(value: "SgNode") -> list[str]:
    if value.kind() not in ("object", "dictionary"):
        return []
    found = [_FAILURE_FIELD.fullmatch(part.text()) for part in named_children(value)]
    return [field[1] or field[2] for field in found if field]
