"""Asks a file's tree about the code at a position: its brackets, its statement, its function."""

import bisect
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from leadtech_bmad_mcp.change.syntax import Span, grammar_of, nodes_of, span_of, tree_of

if TYPE_CHECKING:
    from ast_grep_py import SgNode


@dataclass(frozen=True)
class _Kinds:
    """The kinds of node that define a function, and those that give a name a value, in one grammar."""

    functions: str = ""
    assignments: str = ""


_SCRIPT = "function_declaration generator_function_declaration function_expression arrow_function method_definition"
_SCRIPT_ASSIGNMENTS = "variable_declarator assignment_expression"
_KINDS = {
    "csharp": _Kinds("method_declaration local_function_statement", "variable_declarator assignment_expression"),
    "dart": _Kinds("function_declaration local_function_declaration"),
    "go": _Kinds("function_declaration method_declaration", "short_var_declaration assignment_statement var_spec"),
    "java": _Kinds("method_declaration", "variable_declarator assignment_expression"),
    "javascript": _Kinds(_SCRIPT, f"{_SCRIPT_ASSIGNMENTS} field_definition"),
    "kotlin": _Kinds("function_declaration", "property_declaration assignment"),
    "php": _Kinds("function_definition method_declaration", "assignment_expression"),
    "python": _Kinds("function_definition", "assignment"),
    "ruby": _Kinds("method singleton_method", "assignment"),
    "rust": _Kinds("function_item", "let_declaration assignment_expression"),
    "tsx": _Kinds(_SCRIPT, f"{_SCRIPT_ASSIGNMENTS} public_field_definition"),
    "typescript": _Kinds(_SCRIPT, f"{_SCRIPT_ASSIGNMENTS} public_field_definition"),
}
# In any grammar, the children of these are statements.
_BLOCK = re.compile(
    r"ERROR|\w*(?:block|_body|_case)|statements|(?:statement|declaration)_list|(?:body|compound)_statement"
)
_CLOSER_OF = {"(": ")", "[": "]", "{": "}"}
_TARGET = re.compile(r"(?:\w+ )*?(\$?\w[\w.]*|\w+\[[^\]\n]*\])\s*(?::[^=]*)?=")
_LONGEST_TARGET = 300


@dataclass(frozen=True)
class Assignment:
    target: str
    """What is assigned to, as it is written: `row`, `row.token` or `row["token"]`."""
    start: int
    value: int
    """The position after the equals sign."""
    end: int


class CodeOutline:
    """Only for a language that has a grammar. Making one raises UnparsableError for a file past the limits."""

    def __init__(self, text: str, language: str | None) -> None:
        self._text = text
        self._root = tree_of(text, language)
        self._kinds = _KINDS.get(grammar_of(language) or "", _Kinds())
        # Each node's children are listed once, so that thousands of questions on one file stay cheap.
        self._children: dict[SgNode, tuple[list[int], list[SgNode]]] = {}

    def nodes_at(self, position: int) -> list["SgNode"]:
        """Return the nodes that hold this position, from the innermost out to the root."""
        nodes = [self._root]
        while True:
            rest = self._children_from(nodes[-1], position, most=1)
            if not rest or span_of(rest[0])[1] <= position:
                return nodes[::-1]
            nodes.append(rest[0])

    def closing(self, opening: int) -> int | None:
        """Return the position after the bracket that closes the one at `opening`, or None if none does."""
        inside = self._bracketed(opening)
        if not inside:
            return None
        return span_of(inside[-1])[1]

    def items(self, opening: int) -> list[Span]:
        """Return the arguments, elements or fields in the brackets that open at this position."""
        return [span_of(node) for node in self._bracketed(opening) if node.is_named() and "comment" not in node.kind()]

    def expression_end(self, position: int) -> int:
        """Return where the statement at this position ends or, inside brackets, the items on the same line."""
        for node, parent in pairwise(self.nodes_at(position)):
            if parent == self._root or _BLOCK.fullmatch(parent.kind()):
                return span_of(node)[1] - node.text().endswith(";")
            starts, children = self._children[parent]
            if starts[0] < position and children[0].kind() in _CLOSER_OF and len(children) > 2:
                return self._end_of_run(self._children_from(parent, position, most=50))
        return position

    def function_at(self, position: int) -> "SgNode | None":
        """Return the innermost function that has a name and holds this position."""
        kinds = self._kinds.functions.split()
        for node in self.nodes_at(position):
            if node.kind() in kinds and function_name(node):
                return node
        return None

    @cached_property
    def functions(self) -> dict[str, "SgNode"]:
        """The first function of each name."""
        functions: dict[str, SgNode] = {}
        for node in self._nodes(self._kinds.functions):
            functions.setdefault(function_name(node), node)
        functions.pop("", None)
        return functions

    @cached_property
    def assignments(self) -> dict[str, list[Assignment]]:
        """By target, in the order of the text."""
        assignments = defaultdict(list)
        for node in self._nodes(self._kinds.assignments):
            assignment = self._assignment(node)
            if assignment:
                assignments[assignment.target].append(assignment)
        return dict(assignments)

    def assignment_at(self, position: int) -> Assignment | None:
        """Return the innermost assignment that holds this position."""
        kinds = self._kinds.assignments.split()
        for node in self.nodes_at(position):
            if node.kind() in kinds:
                return self._assignment(node)
        return None

    def _assignment(self, node: "SgNode") -> Assignment | None:
        """Return None for a declaration with no value, and for one that takes a value apart."""
        start, end = span_of(node)
        found = _TARGET.match(self._text, start, min(end, start + _LONGEST_TARGET))
        if found is None:
            return None
        return Assignment(found[1], start, found.end(), end)

    def _nodes(self, kinds: str) -> list["SgNode"]:
        if not kinds:
            return []
        return nodes_of(self._root, *kinds.split())

    def _children_from(self, node: "SgNode", position: int, most: int | None = None) -> list["SgNode"]:
        """Return the node's children from the last one that starts at or before this position."""
        if node not in self._children:
            children = node.children()
            self._children[node] = [span_of(child)[0] for child in children], children
        starts, children = self._children[node]
        index = bisect.bisect_right(starts, position) - 1
        if index < 0:
            return []
        return children[index : index + (most or len(children))]

    def _bracketed(self, opening: int) -> list["SgNode"]:
        """Return the nodes from the bracket at `opening` to the one that closes it. Empty if none does."""
        nodes = self.nodes_at(opening)
        closer = _CLOSER_OF.get(nodes[0].kind())
        if closer is None or nodes[1].kind() == "ERROR":
            return []
        siblings = self._children_from(nodes[1], opening)
        for index, node in enumerate(siblings):
            # A bracket that the parser had to make up has no text.
            if node.kind() == closer and node.text():
                return siblings[: index + 1]
        return []

    def _end_of_run(self, items: list["SgNode"]) -> int:
        """Return the end of the first item and of those that share its line. A string or an object goes on from it."""
        end = span_of(items[0])[1]
        for item in items[1:]:
            start, item_end = span_of(item)
            is_apart = "\n" in self._text[end:start] and not self._text.startswith(("{", '"', "'", "`"), start)
            if is_apart or item.kind() in _CLOSER_OF.values():
                break
            end = item_end
        return end


def function_name(function: "SgNode") -> str:
    """Return a function's own name, or that of the variable that holds it. It is empty if there is neither."""
    # In Dart, the name is a part of the signature.
    signature = function.child(0)
    if signature and signature.kind() == "function_signature":
        function = signature
    name = function.field("name")
    holder = function.parent()
    if name is None and holder and holder.kind() in ("variable_declarator", "public_field_definition"):
        name = holder.field("name")
    return name.text() if name else ""
