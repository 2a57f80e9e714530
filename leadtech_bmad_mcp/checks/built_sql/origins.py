"""Follows a value back through the assignments of the functions around it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from leadtech_bmad_mcp.change.syntax import nodes_of
from leadtech_bmad_mcp.checks.built_sql.expressions import (
    OPERATIONS,
    builds_string,
    callee_of,
    operator_of,
    text_and_values,
)
from leadtech_bmad_mcp.checks.built_sql.shapes import is_statement
from leadtech_bmad_mcp.codebase.nodes import functions_around, named_children, words_of_parameters
from leadtech_bmad_mcp.project.regexes import compiled
from leadtech_bmad_mcp.rulebook.words import Words

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_NAMES = ("identifier", "member_expression", "attribute")
_LITERALS = ("number", "integer", "float", "true", "false", "none", "null")
_LISTS = ("array", "list", "tuple", "set", "object", "dictionary")
_GIVE_THEIR_FIRST_PART = (
    "subscript_expression",
    "subscript",
    "as_expression",
    "generator_expression",
    "list_comprehension",
)
_PYTHON_ASSIGNMENTS = ("assignment", "augmented_assignment", "for_statement", "for_in_clause", "call")
_SCRIPT_ASSIGNMENTS = (
    "variable_declarator",
    "assignment_expression",
    "augmented_assignment_expression",
    "for_in_statement",
    "call_expression",
)
_MOST_STEPS = 8


class _Scope(Struct, frozen=True):
    assigned: dict[str, list["SgNode"]]
    parameters: set[str]
    listed: set[str]
    """Expressions that it looks for in a list of allowed values."""


class Origins:
    def __init__(self, language: str | None, words: Words) -> None:
        self._assignment_kinds = _PYTHON_ASSIGNMENTS if language == "python" else _SCRIPT_ASSIGNMENTS
        self._words = words
        self._scopes: dict[SgNode, _Scope] = {}
        self._known: dict[tuple[int, str], bool] = {}

    def is_own(self, node: "SgNode", steps: int = 0) -> bool:
        """Return whether the code itself wrote all the text that this expression can give."""
        name = node.text() if node.kind() in _NAMES else callee_of(node)
        if node.kind() in _LITERALS or (name and self._is_own_name(name, node)):
            return True
        if steps > _MOST_STEPS:
            return False
        if node.kind() == "identifier":
            return self._is_own_variable(node, steps)
        inputs = self._inputs(node)
        return inputs is not None and all(self.is_own(part, steps + 1) for part in inputs)

    def _is_own_name(self, name: str, node: "SgNode") -> bool:
        if name.endswith(".length") or name in next(self._scopes_around(node)).listed:
            return True
        return bool(self._words.regex("own_names").search(name)) and not self._words.regex("outside_names").search(name)

    def _is_own_variable(self, node: "SgNode", steps: int) -> bool:
        name = node.text()
        for scope in self._scopes_around(node):
            if name in scope.parameters:
                return False
            if name not in scope.assigned:
                continue
            key = (id(scope), name)
            if key not in self._known:
                # `query = query + x` depends on x alone.
                self._known[key] = True
                self._known[key] = all(self.is_own(value, steps + 1) for value in scope.assigned[name])
            return self._known[key]
        return False

    def _scopes_around(self, node: "SgNode") -> Iterator[_Scope]:
        """Yield the scopes from the nearest function out to the file."""
        root = node.ancestors()[-1]
        for holder in [*functions_around(node), root]:
            if holder not in self._scopes:
                self._scopes[holder] = self._read_scope(holder)
            yield self._scopes[holder]

    def _read_scope(self, holder: "SgNode") -> _Scope:
        assigned = defaultdict(list)
        for node in nodes_of(holder, *self._assignment_kinds):
            target = node.field("name") or node.field("left")
            value = node.field("value") or node.field("right")
            receiver, _, method = callee_of(node).rpartition(".")
            if target and value:
                assigned[target.text()].append(value)
            elif method in ("push", "append"):
                assigned[receiver] += named_children(named_children(node)[-1])
        return _Scope(assigned, words_of_parameters(holder), self._listed_in(holder.text()))

    def _listed_in(self, code: str) -> set[str]:
        allowed = self._words.pattern("allow_lists")
        in_script = rf"""(?:{allowed}|["']\])\.(?:includes|has)\((?P<value>[\w.]+)\)"""
        in_python = rf"""\bif \(?(?P<value>[\w.]+) (?:not )?in (?:{allowed}|[\[({{]["'])"""
        listed: set[str] = set()
        for pattern in (in_script, in_python):
            listed.update(found["value"] for found in compiled(pattern).finditer(code))
        return listed

    def _inputs(self, node: "SgNode") -> list["SgNode"] | None:
        """Return the expressions whose text can end up in this one, or None where that cannot be told."""
        kind, parts, operator = node.kind(), named_children(node), operator_of(node)
        if builds_string(node):
            text, values = text_and_values(node)
            # A piece of SQL is judged where it is written.
            return [] if is_statement(text) else values
        if operator in ("-", "/") or self._words.regex("safe_calls").search(callee_of(node)):
            return []
        if operator == "*" or kind in _GIVE_THEIR_FIRST_PART:
            return parts[:1]
        if kind in (*OPERATIONS, "boolean_operator"):
            return parts
        if kind == "ternary_expression":
            return parts[1:]
        if kind == "conditional_expression":
            return parts[::2]
        if kind == "arrow_function":
            return parts[-1:]
        if kind in _LISTS:
            return [part.field("value") or part for part in parts]
        return _method_inputs(node)


def _method_inputs(node: "SgNode") -> list["SgNode"] | None:
    callee = callee_of(node)
    if not callee.endswith((".join", ".map", ".get")):
        return None
    parts = named_children(node)
    receiver = named_children(parts[0])[:1]
    arguments = [parts[-1]] if parts[-1].kind() == "generator_expression" else named_children(parts[-1])
    if callee.endswith(".map"):
        return arguments
    if callee.endswith(".get"):
        return receiver + arguments[1:]
    return receiver + arguments
