"""The functions of a file, with the way each reports a failure, and the calls that may mishandle one."""

import re
from collections import Counter
from typing import TYPE_CHECKING

from msgspec import Struct

from leadtech_bmad_mcp.change.syntax import nodes_of
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.nodes import (
    FUNCTION_KINDS,
    JAVASCRIPT_CLASS_KINDS,
    field_text,
    function_around,
    has_keyword,
    line_of,
    named_children,
    unwrapped,
    words_of_parameters,
)
from leadtech_bmad_mcp.codebase.results.uses import ResultUse, may_fail_unheard, statements_after, use_of

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_FAILURE_FIELD = re.compile(
    r"""["']?(?:(error)["']?(?:\s*:\s*(?!\s|null|None|undefined).*)?|(success|ok)["']?\s*:\s*[Ff]alse\b.*)""", re.S
)
_SUPABASE_CALL = re.compile(
    r"supabase\w*\s*\.(?:from|rpc|auth|storage)\b(?!.*\.(?:throwOnError|then|getPublicUrl)\()", re.S
)
_STATUS_TEST = re.compile(r"\.ok\b|\.status (?:[<>]|!==? 2)")
_CLASS_KINDS = (*JAVASCRIPT_CLASS_KINDS, "class_definition")
_NEXT_STATEMENTS = 6


class Function(Struct, frozen=True):
    line: int
    is_async: bool
    failure_fields: frozenset[str]
    """The fields, such as `error`, of the object that it returns when it fails."""
    may_reject: bool
    """It throws, or it waits for something and does not catch the failure."""


class Call(Struct, frozen=True):
    receiver: str
    """What stands before the name, such as `this.orders`. It is empty for a plain function."""
    name: str
    line: int
    caller: str
    is_in_async_function: bool
    use: ResultUse
    may_fail_unheard: bool
    next_code: str
    """The start of each statement that follows it."""


def read_functions(file: FileText) -> dict[str, Function]:
    """Return the functions at the top of a file, and as `Owner.name` those of its classes and objects.

    A name that is defined twice is left out.
    """
    tree = file.whole_tree()
    definitions = []
    for node in nodes_of(tree, *_function_kinds(file.language)):
        name = _callable_name(node)
        if name:
            definitions.append((name, node))
    counts = Counter(name for name, _ in definitions)
    functions = {name: _function(node) for name, node in definitions if counts[name] == 1}
    if file.language != "python":
        for member in nodes_of(tree, "shorthand_property_identifier"):
            if member.text() in functions and not function_around(member):
                functions[f"{_object_name(member)}.{member.text()}"] = functions[member.text()]
    return functions


def read_calls(file: FileText) -> list[Call]:
    """Return the calls by name whose result is not passed on whole."""
    tree = file.whole_tree()
    kind = "call" if file.language == "python" else "call_expression"
    calls = []
    for node in tree.find_all(kind=kind, has={"field": "function", "regex": r"^((this|self)\.)?[\w$]+(\.[\w$]+)?$"}):
        use = use_of(node)
        if use.is_passed_on:
            continue
        receiver, _, name = field_text(node, "function").rpartition(".")
        caller = function_around(node)
        if caller and not receiver and name in words_of_parameters(caller):
            continue
        call = Call(
            receiver,
            name,
            line_of(node),
            caller=_name(caller) if caller else "",
            is_in_async_function=caller is not None and has_keyword(caller, "async"),
            use=use,
            may_fail_unheard=may_fail_unheard(node),
            next_code=_code_after(node) if use.is_dropped else "",
        )
        calls.append(call)
    return calls


def _code_after(call: "SgNode") -> str:
    """Return the start of the next few statements that run whatever the call gave."""
    lines = []
    for statement in statements_after(call, _NEXT_STATEMENTS):
        if statement.kind() in ("expression_statement", "return_statement"):
            lines.append(statement.text()[:120])
    return "\n".join(lines)


def _function_kinds(language: str | None) -> list[str]:
    return [kind for kind in FUNCTION_KINDS if (kind == "function_definition") == (language == "python")]


def _name(function: "SgNode") -> str:
    holder = function.parent()
    if holder and holder.kind() == "variable_declarator":
        return field_text(holder, "name")
    return field_text(function, "name")


def _callable_name(function: "SgNode") -> str:
    """Return how the rest of the file calls this function, or an empty string for an inner or a wrapped one."""
    holder = function.parent()
    if holder is None or function_around(function) or holder.kind() == "decorated_definition":
        return ""
    if holder.kind() == "pair":
        return f"{_object_name(holder)}.{field_text(holder, 'key')}"
    if holder.kind() == "object":
        return f"{_object_name(function)}.{_name(function)}"
    for ancestor in function.ancestors():
        if ancestor.kind() in _CLASS_KINDS:
            return f"{field_text(ancestor, 'name')}.{_name(function)}"
    return _name(function)


def _object_name(member: "SgNode") -> str:
    """Return the variable that holds the object of this member, or an empty string if none does."""
    return field_text(member.ancestors()[1], "name")


def _function(node: "SgNode") -> Function:
    fields: set[str] = set()
    for value in _returned_values(node):
        fields.update(_failure_fields(value, node))
    is_generator = has_keyword(node, "*") or re.search(r"\byield\b", node.text()) is not None
    is_async = has_keyword(node, "async") and not is_generator
    return Function(line_of(node), is_async, frozenset(fields), _may_reject(node))


def _may_reject(function: "SgNode") -> bool:
    for statement in named_children(function.field("body")):
        handler = statement.field("handler")
        if handler is not None:
            if "throw " in handler.text():
                return True
        elif re.search(r"\b(throw |await |return [\w.]+[(<])", statement.text()):
            return True
    return False


def _returned_values(function: "SgNode") -> "list[SgNode]":
    body = function.field("body")
    if body is not None and body.kind() not in ("statement_block", "block"):
        return [unwrapped(body)]
    values: list[SgNode] = []
    for statement in function.find_all(kind="return_statement"):
        if function_around(statement) == function:
            values += map(unwrapped, named_children(statement))
    return values


def _failure_fields(value: "SgNode", function: "SgNode") -> list[str]:
    if value.kind() in ("object", "dictionary"):
        found = [_FAILURE_FIELD.fullmatch(part.text()) for part in named_children(value)]
        return [field[1] or field[2] for field in found if field]
    if value.kind() == "call_expression" and _SUPABASE_CALL.match(value.text()):
        return ["error"]
    if _is_response(value, function) and not _STATUS_TEST.search(function.text()):
        return ["ok"]
    return []


def _is_response(value: "SgNode", function: "SgNode") -> bool:
    """Tell whether the value is what `fetch` gave."""
    if value.kind() == "identifier":
        # A wrapper that looks at one status, as for signing in again, has been given the failures too.
        sees_failures = f"{value.text()}.status" in function.text() and "Promise<Response>" in function.text()
        return sees_failures or f" {value.text()} = await fetch(" in function.text()
    return value.kind() == "call_expression" and field_text(value, "function") == "fetch"
