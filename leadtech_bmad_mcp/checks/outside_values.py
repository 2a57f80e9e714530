"""A value of the request that chooses an address or a file, followed through the variables of its function."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from leadtech_bmad_mcp.change.syntax import nodes_of
from leadtech_bmad_mcp.checks.built_sql.expressions import (
    builds_string,
    callee_of,
    operator_of,
    text_and_values,
)
from leadtech_bmad_mcp.codebase.modules.javascript import bound_names
from leadtech_bmad_mcp.codebase.nodes import (
    AWAIT_KINDS,
    CALL_KINDS,
    MEMBER_KINDS,
    WRAPPER_KINDS,
    field_text,
    function_around,
    functions_around,
    named_children,
    words_of_parameters,
)
from leadtech_bmad_mcp.project.regexes import compiled
from leadtech_bmad_mcp.project.text import shorten
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.source import Source
from leadtech_bmad_mcp.rulebook.words import Words

if TYPE_CHECKING:
    from ast_grep_py import SgNode

# Any other call may check or clean what it is given.
_PASSING_CALL = re.compile(r"String|str|decodeURIComponent|unquote|URL|Path|(?:os\.)?(?:path\.)?(?:join|resolve)")
_PASSING_METHODS = (".toString", ".trim", ".strip")
_MOST_STEPS = 100

_Assignments = dict[str, list["SgNode"]]


def unchecked(source: Source, words: Words) -> Iterator[Hit]:
    """Yield each redirect, request or use of a file whose target comes from outside and is never tested."""
    is_python = source.language == "python"
    sink_kinds = ("call",) if is_python else ("call_expression", "assignment_expression")
    variables = _Variables(is_python)
    for sink in nodes_of(source.tree, *sink_kinds):
        target = callee_of(sink) or field_text(sink, "left")
        is_address = words.regex("address_sinks").search(target) is not None
        if not is_address and not words.regex("path_sinks").search(target):
            continue
        values = _arguments(sink) if sink.kind() in CALL_KINDS else named_children(sink)[1:]
        trail = _Flow(variables, words, is_address).first_trail(values[:1])
        if trail and not _is_tested(trail, _scopes_around(sink)[-1], words):
            yield source.node_hit(sink, f"`{shorten(trail[-1], 60)}` reaches it unchecked")


def _scopes_around(node: "SgNode") -> list["SgNode"]:
    """Return the functions around a node, from the nearest outwards, or the file if there are none."""
    return functions_around(node) or node.ancestors()[-1:]


class _Variables:
    """The assignments of each function of one file, read when they are first asked for."""

    def __init__(self, is_python: bool) -> None:
        self._kinds = ("assignment",) if is_python else ("variable_declarator", "assignment_expression")
        self._by_scope: dict[SgNode, _Assignments] = {}

    def assignments_in(self, scope: "SgNode") -> _Assignments:
        if scope not in self._by_scope:
            self._by_scope[scope] = self._read(scope)
        return self._by_scope[scope]

    def _read(self, scope: "SgNode") -> _Assignments:
        assignments = defaultdict(list)
        for node in nodes_of(scope, *self._kinds):
            # What an inner function declares is another variable.
            if node.kind() != "assignment_expression" and function_around(node) not in (scope, None):
                continue
            target = named_children(node)[0]
            if target.kind() in ("identifier", "object_pattern"):
                for name in bound_names(target):
                    assignments[name].append(node)
        return assignments


def _arguments(call: "SgNode") -> list["SgNode"]:
    """Return the values that a call is given, but for a status code."""
    values = []
    for argument in named_children(named_children(call)[-1]):
        if argument.kind() == "keyword_argument":
            values.append(named_children(argument)[-1])
        elif argument.kind() != "number":
            values.append(argument)
    return values


def _is_tested(trail: list[str], scope: "SgNode", words: Words) -> bool:
    """Tell whether the code compares an expression of the trail, or gives it to a function that checks it."""
    value = "|".join(re.escape(text) for text in trail)
    test = words.pattern("tests")
    given = rf"{test}\w*\([^()]*\b(?:{value})\b"
    asked = rf"""\b(?:{value})(?:\??\.\w+)?(?:\??\.{test}| (?:not )?in | [!=]==? ["'`]/)"""
    return compiled(f"{given}|{asked}").search(scope.text()) is not None


class _Flow(Struct):
    """Follows the value that one sink is given back to the request.

    A trail lists the expressions that the value passed through. It is empty if the value does not come from outside.
    """

    variables: _Variables
    words: Words
    is_address: bool
    steps: int = 0

    def first_trail(self, nodes: list["SgNode"]) -> list[str]:
        for node in nodes:
            trail = self._trail(node)
            if trail:
                return trail
        return []

    def _trail(self, node: "SgNode") -> list[str]:
        self.steps += 1
        if self.steps > _MOST_STEPS:
            return []
        if self._is_outside(node.text()):
            return [node.text()]
        trail = self._earlier_trail(node)
        # A piece of a parsed path or address, such as its suffix, leads nowhere.
        is_parsed = any(step.startswith(("Path(", "new URL(")) for step in trail[:-1])
        if not trail or (node.kind() in MEMBER_KINDS and is_parsed):
            return []
        return [node.text(), *trail]

    def _earlier_trail(self, node: "SgNode") -> list[str]:
        if node.kind() == "identifier":
            return self._trail_of_variable(node)
        return self.first_trail(self._inputs(node))

    def _is_outside(self, text: str) -> bool:
        return self.words.regex("outside_values").fullmatch(text) is not None

    def _trail_of_variable(self, identifier: "SgNode") -> list[str]:
        name = identifier.text()
        for scope in _scopes_around(identifier):
            assignments = self.variables.assignments_in(scope).get(name)
            if assignments:
                return self._trail_of_assignments(name, assignments)
            if name in words_of_parameters(scope):
                return [name] if self._is_filled_from_request(name, scope) else []
        return []

    def _trail_of_assignments(self, name: str, assignments: list["SgNode"]) -> list[str]:
        assignment, *others = assignments
        value = assignment.field("value") or assignment.field("right")
        # A second assignment may well put a safe value in its place.
        if value is None or others:
            return []
        holder = value.text().removeprefix("await ").partition(" as ")[0]
        member = f"{holder}.{name}"
        if named_children(assignment)[0].kind() == "object_pattern" and self._is_outside(member):
            return [member]
        return self._trail(value)

    def _is_filled_from_request(self, name: str, function: "SgNode") -> bool:
        """Tell whether a decorator or a type asks the framework to fill this parameter from the request."""
        holder = function.parent() or function
        decorators = "".join(part.text() for part in named_children(holder) if part.kind() == "decorator")
        for parameter in named_children(function.field("parameters")):
            declaration = parameter.text()
            if re.match(rf"(?:@\w+\(.*\)\s*)?{re.escape(name)}\??:", declaration):
                return self.words.regex("outside_parameters").search(f"{decorators}\n{declaration}") is not None
        return False

    def _inputs(self, node: "SgNode") -> list["SgNode"]:
        """Return the expressions that can decide where this one leads."""
        kind, parts = node.kind(), named_children(node)
        if kind in (*AWAIT_KINDS, *WRAPPER_KINDS, *MEMBER_KINDS):
            return parts[:1]
        if kind == "boolean_operator" or operator_of(node) in ("??", "||", "/"):
            return parts
        if kind == "ternary_expression":
            return parts[1:]
        if builds_string(node):
            return self._deciding_values(node)
        callee = callee_of(node) or field_text(node, "constructor")
        if callee.endswith(_PASSING_METHODS):
            return named_children(parts[0])[:1]
        if _PASSING_CALL.fullmatch(callee):
            return _arguments(node)[:1] if self.is_address else _arguments(node)
        return []

    def _deciding_values(self, string: "SgNode") -> list["SgNode"]:
        """Return the values of a built string that can choose its target. In an address, only the first ones can."""
        text, values = text_and_values(string)
        if not self.is_address:
            return values
        # In that text a question mark stands for a value, so one that starts a query would be misread.
        if re.search(r"""[}"'`]\?""", string.text()):
            return []
        # The second value can still change the host: `https://shop.test` + `@evil.test` is another site.
        if text.startswith("??"):
            return values[:2]
        return values[:1] if text.startswith("?") else []
