"""Asks a file's tree about the code at a position: its statement and its function."""

import bisect
import re
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from leadtech_bmad_mcp.change.brackets import CLOSER_OF
from leadtech_bmad_mcp.change.syntax import grammar_of, nodes_of, span_of, tree_of

if TYPE_CHECKING:
    from ast_grep_py import SgNode


_SCRIPT = "function_declaration generator_function_declaration function_expression arrow_function method_definition"
_FUNCTION_KINDS = {
    "csharp": "method_declaration local_function_statement",
    "dart": "function_declaration local_function_declaration",
    "go": "function_declaration method_declaration",
    "java": "method_declaration",
    "javascript": _SCRIPT,
    "kotlin": "function_declaration",
    "php": "function_definition method_declaration",
    "python": "function_definition",
    "ruby": "method singleton_method",
    "rust": "function_item",
    "tsx": _SCRIPT,
    "typescript": _SCRIPT,
}
# In any grammar, the children of these are statements.
_BLOCK = re.compile(
    r"ERROR|\w*(?:block|_body|_case)|statements|(?:statement|declaration)_list|(?:body|compound)_statement"
)


class CodeOutline:
    """Only for a language that has a grammar. Making one raises UnparsableError for a file past the limits."""

    def __init__(self, text: str, language: str | None) -> None:
        self._text = text
        self._root = tree_of(text, language)
        self._function_kinds = _FUNCTION_KINDS.get(grammar_of(language) or "", "").split()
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

    def expression_end(self, position: int) -> int:
        """Return where the statement at this position ends or, inside brackets, the items on the same line."""
        for node, parent in pairwise(self.nodes_at(position)):
            if parent == self._root or _BLOCK.fullmatch(parent.kind()):
                return span_of(node)[1] - node.text().endswith(";")
            starts, children = self._children[parent]
            if starts[0] < position and children[0].kind() in CLOSER_OF and len(children) > 2:
                return self._end_of_run(self._children_from(parent, position, most=50))
        return position

    def function_at(self, position: int) -> "SgNode | None":
        """Return the innermost function that has a name and holds this position."""
        for node in self.nodes_at(position):
            if node.kind() in self._function_kinds and function_name(node):
                return node
        return None

    @cached_property
    def functions(self) -> dict[str, "SgNode"]:
        """The first function of each name."""
        functions: dict[str, SgNode] = {}
        for node in self.functions_in(self._root):
            functions.setdefault(function_name(node), node)
        functions.pop("", None)
        return functions

    def functions_in(self, node: "SgNode") -> list["SgNode"]:
        if not self._function_kinds:
            return []
        return nodes_of(node, *self._function_kinds)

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

    def _end_of_run(self, items: list["SgNode"]) -> int:
        """Return the end of the first item and of those that share its line. A string or an object goes on from it."""
        end = span_of(items[0])[1]
        for item in items[1:]:
            start, item_end = span_of(item)
            is_apart = "\n" in self._text[end:start] and not self._text.startswith(("{", '"', "'", "`"), start)
            if is_apart or item.kind() in CLOSER_OF.values():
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
