"""Small questions about the nodes of a syntax tree, which every reader of facts asks."""

import re
from typing import TYPE_CHECKING, overload

if TYPE_CHECKING:
    from ast_grep_py import SgNode

AWAIT_KINDS = ("await_expression", "await")
CALL_KINDS = ("call_expression", "call")
JAVASCRIPT_CLASS_KINDS = ("class_declaration", "abstract_class_declaration", "class")
MEMBER_KINDS = ("member_expression", "attribute")
FUNCTION_VALUE_KINDS = ("arrow_function", "function_expression")
FUNCTION_KINDS = (*FUNCTION_VALUE_KINDS, "function_declaration", "method_definition", "function_definition")
WRAPPER_KINDS = ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")
"""They leave the value inside them as it is."""


def line_of(node: "SgNode") -> int:
    return node.range().start.line + 1


def last_line_of(node: "SgNode") -> int:
    return node.range().end.line + 1


def named_children(node: "SgNode | None") -> "list[SgNode]":
    """The children without punctuation, keywords and comments."""
    if node is None:
        return []
    return [child for child in node.children() if child.is_named() and child.kind() != "comment"]


@overload
def unwrapped(node: "SgNode") -> "SgNode": ...
@overload
def unwrapped(node: None) -> None: ...
def unwrapped(node: "SgNode | None") -> "SgNode | None":
    """Return the expression without the `await`, the brackets, the casts and the `satisfies` around it."""
    while node is not None and node.kind() in WRAPPER_KINDS + AWAIT_KINDS and named_children(node):
        node = named_children(node)[0]
    return node


def field_text(node: "SgNode", field: str) -> str:
    """The text of a child that the grammar names, or an empty string if the node has none."""
    child = node.field(field)
    return child.text() if child else ""


def without_quotes(text: str) -> str:
    """Return a key, a name or a specifier, which may be written with or without quotes."""
    return text.strip("\"'")


def has_keyword(node: "SgNode", keyword: str) -> bool:
    return any(child.kind() == keyword for child in node.children())


def function_around(node: "SgNode") -> "SgNode | None":
    for ancestor in node.ancestors():
        if ancestor.kind() in FUNCTION_KINDS:
            return ancestor
    return None


def functions_around(node: "SgNode") -> "list[SgNode]":
    """Return the functions that hold a node, from the nearest outwards."""
    return [ancestor for ancestor in node.ancestors() if ancestor.kind() in FUNCTION_KINDS]


def words_of_parameters(function: "SgNode") -> set[str]:
    """Return the names of a function's parameters, with the other words of their types and defaults."""
    return set(re.findall(r"\w+", field_text(function, "parameters") or field_text(function, "parameter")))


def class_name_around(node: "SgNode") -> str | None:
    """Return the name of the nearest JavaScript class that holds the node, or None if no class does."""
    for above in node.ancestors():
        if above.kind() in JAVASCRIPT_CLASS_KINDS:
            return field_text(above, "name")
    return None
