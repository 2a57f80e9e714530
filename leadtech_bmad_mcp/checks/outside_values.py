"""A value of the request that chooses an address or a file, followed through the variables of its function."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from leadtech_bmad_mcp.change.syntax import nodes_of
from leadtech_bmad_mcp.checks.built_sql.expressions import (
    builds_string,
    callee_of,
    operator_of,
    parts_of,
    text_and_values,
)
from leadtech_bmad_mcp.codebase.modules.javascript import bound_names
from leadtech_bmad_mcp.codebase.nodes import AWAIT_KINDS, CALL_KINDS, FUNCTION_KINDS, field_text, named_children
from leadtech_bmad_mcp.project.text import shorten
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.regexes import compiled
from leadtech_bmad_mcp.rulebook.source import Source
from leadtech_bmad_mcp.rulebook.words import Words

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_MEMBERS = ("member_expression", "attribute")
_WRAPPERS = (*AWAIT_KINDS, "parenthesized_expression", "as_expression", "non_null_expression")
# Any other call may check or clean what it is given.
_PASSING_CALL = re.compile(r"String|str|decodeURIComponent|unquote|URL|Path|(?:os\.)?(?:path\.)?(?:join|resolve)")
_PASSING_METHODS = (".toString", ".trim", ".strip")
_MOST_STEPS = 100

Assignments = dict[str, list["SgNode"]]


def unchecked(source: Source, words: Words) -> Iterator[Hit]:
    is_python = source.language == "python"
    sink_kinds = ("call",) if is_python else ("call_expression", "assignment_expression")
    assignments: dict[SgNode, Assignments] = {}
    for sink in nodes_of(source.tree, *sink_kinds):
        target = callee_of(sink) or field_text(sink, "left")
        is_address = words.regex("address_sinks").search(target) is not None
        if not is_address and not words.regex("path_sinks").search(target):
            continue
        functions = [node for node in sink.ancestors() if node.kind() in FUNCTION_KINDS]
        scope = functions[-1] if functions else source.tree
        if scope not in assignments:
            assignments[scope] = _assignments_in(scope, is_python)
        values = _arguments(sink) if sink.kind() in CALL_KINDS else parts_of(sink)[1:]
        trail = _Flow(functions, assignments[scope], words, is_address).first_trail(values[:1])
        if trail and not _is_tested(trail, scope, words):
            yield source.node_hit(sink, f"`{shorten(trail[-1], 60)}` reaches it unchecked")


def _assignments_in(scope: "SgNode", is_python: bool) -> Assignments:
    kinds = ("assignment",) if is_python else ("variable_declarator", "assignment_expression")
    assignments = defaultdict(list)
    for node in nodes_of(scope, *kinds):
        target = parts_of(node)[0]
        if target.kind() in ("identifier", "object_pattern"):
            for name in bound_names(target):
                assignments[name].append(node)
    return assignments


def _arguments(call: "SgNode") -> list["SgNode"]:
    """Return the values that a call is given, but for a status code."""
    values = []
    for argument in parts_of(parts_of(call)[-1]):
        if argument.kind() == "keyword_argument":
            values.append(parts_of(argument)[-1])
        elif argument.kind() != "number":
            values.append(argument)
    return values


def _is_tested(trail: list[str], scope: "SgNode", words: Words) -> bool:
    value = "|".join(re.escape(text) for text in trail)
    test = words.pattern("tests")
    given = rf"{test}\w*\([^()]*\b(?:{value})\b"
    asked = rf"""\b(?:{value})(?:\??\.\w+)?(?:\??\.{test}| (?:not )?in | [!=]==? ["'`]/)"""
    return compiled(f"{given}|{asked}").search(scope.text()) is not None


@dataclass
class _Flow:
    """The way back from one sink. A trail holds the expressions on that way, and is empty if it ends in the code."""

    functions: list["SgNode"]
    assignments: Assignments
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
        if node.kind() == "identifier":
            trail = self._trail_of_variable(node.text())
        else:
            trail = self.first_trail(self._inputs(node))
        # A piece of a parsed path or address, such as its suffix, leads nowhere.
        is_parsed = any(step.startswith(("Path(", "new URL(")) for step in trail[:-1])
        if not trail or (node.kind() in _MEMBERS and is_parsed):
            return []
        return [node.text(), *trail]

    def _is_outside(self, text: str) -> bool:
        return self.words.regex("outside_values").fullmatch(text) is not None

    def _trail_of_variable(self, name: str) -> list[str]:
        if name not in self.assignments:
            return self._trail_of_parameter(name)
        assignment, *others = self.assignments[name]
        value = assignment.field("value") or assignment.field("right")
        # A second assignment may well put a safe value in its place.
        if value is None or others:
            return []
        holder = value.text().removeprefix("await ").partition(" as ")[0]
        member = f"{holder}.{name}"
        if parts_of(assignment)[0].kind() == "object_pattern" and self._is_outside(member):
            return [member]
        return self._trail(value)

    def _trail_of_parameter(self, name: str) -> list[str]:
        """A framework fills a parameter from the request where a decorator or a type asks for that."""
        for function in self.functions:
            holder = function.parent() or function
            decorators = "".join(part.text() for part in parts_of(holder) if part.kind() == "decorator")
            for parameter in named_children(function.field("parameters")):
                declaration = parameter.text()
                if re.match(rf"(?:@\w+\(.*\)\s*)?{re.escape(name)}\??:", declaration):
                    is_filled = self.words.regex("outside_parameters").search(f"{decorators}\n{declaration}")
                    return [name] if is_filled else []
        return []

    def _inputs(self, node: "SgNode") -> list["SgNode"]:
        """Return the expressions that can decide where this one leads."""
        kind, parts = node.kind(), parts_of(node)
        if kind in _WRAPPERS or kind in _MEMBERS:
            return parts[:1]
        if kind == "boolean_operator" or operator_of(node) in ("??", "||", "/"):
            return parts
        if kind == "ternary_expression":
            return parts[1:]
        if builds_string(node):
            return self._deciding_values(node)
        callee = callee_of(node) or field_text(node, "constructor")
        if callee.endswith(_PASSING_METHODS):
            return parts_of(parts[0])[:1]
        if _PASSING_CALL.fullmatch(callee):
            return _arguments(node)[:1] if self.is_address else _arguments(node)
        return []

    def _deciding_values(self, string: "SgNode") -> list["SgNode"]:
        """An address is open until a slash ends its host: `https://shop.test` + `@evil.test` is another site."""
        text, values = text_and_values(string)
        if not self.is_address:
            return values
        # In that text a question mark stands for a value, so one that starts a query would be misread.
        if re.search(r"""[}"'`]\?""", string.text()):
            return []
        if text.startswith("??"):
            return values[:2]
        return values[:1] if text.startswith("?") else []
