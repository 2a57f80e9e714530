"""Takes apart the expressions that build a string, in JavaScript, TypeScript and Python."""

from typing import TYPE_CHECKING

from leadtech_bmad_mcp.codebase.nodes import CALL_KINDS, named_children

if TYPE_CHECKING:
    from ast_grep_py import SgNode

STRINGS = ("string", "template_string")
OPERATIONS = ("binary_expression", "binary_operator")
_GROUPS = ("parenthesized_expression", "concatenated_string")
_TEXTS = ("string_fragment", "string_content", "escape_sequence")


def operator_of(node: "SgNode") -> str:
    """Return the operator of a binary operation, or an empty string for any other node."""
    operator = node.field("operator")
    if operator is None or node.kind() not in OPERATIONS:
        return ""
    return operator.text()


def callee_of(node: "SgNode") -> str:
    """Return the end of what a call calls, or an empty string for any other node."""
    function = node.field("function")
    if function is None or node.kind() not in CALL_KINDS:
        return ""
    return function.text()[-80:]


def builds_string(node: "SgNode") -> bool:
    return node.kind() in STRINGS + _GROUPS or operator_of(node) in ("+", "%") or callee_of(node).endswith(".format")


def whole_expression(string: "SgNode") -> "SgNode":
    """Return the largest expression that joins or formats this string."""
    node = string
    for parent in string.ancestors():
        is_format_method = parent.kind() == "attribute" and parent.text().endswith(".format")
        if not is_format_method and not builds_string(parent):
            break
        node = parent
    return node


def text_and_values(expression: "SgNode") -> tuple[str, list["SgNode"]]:
    """Return the text that an expression gives, with `?` for each value joined into it, and all its values."""
    text = [""]
    values: list[SgNode] = []
    pending = [expression]
    while pending:
        node = pending.pop()
        kind, operator = node.kind(), operator_of(node)
        if kind in STRINGS + _GROUPS or operator == "+":
            pending += reversed(named_children(node))
        elif kind in _TEXTS:
            text.append(node.text().replace("\\n", "\n").replace("\\\n", ""))
        elif operator == "%":
            template, filling = named_children(node)[:2]
            pending.append(template)
            values += _inside(filling, "tuple")
        elif callee_of(node).endswith(".format"):
            method, arguments = named_children(node)[:2]
            pending.append(named_children(method)[0])
            values += [part.field("value") or part for part in named_children(arguments)]
        elif kind not in ("string_start", "string_end"):
            # After a dollar sign, it is the number of a parameter.
            if not text[-1].endswith("$"):
                values += _inside(node, "template_substitution", "interpolation")[:1]
            text.append("?")
    return "".join(text), values


def _inside(node: "SgNode", *wrappers: str) -> list["SgNode"]:
    """Return the parts of a node of one of these kinds, or else the node itself."""
    if node.kind() in wrappers:
        return named_children(node)
    return [node]
