"""The names that a JavaScript or TypeScript file uses as values or types, and whether it declares them."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from leadtech_bmad_mcp.change.syntax import Span, nodes_of, span_of
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.nodes import field_text, line_of

if TYPE_CHECKING:
    from ast_grep_py import SgNode

Use = Literal["called", "rendered", "read", "used as a type"]

# For each kind of node that declares names, the field that holds them. None is the whole node.
_DECLARING: dict[str, str | None] = {
    "arrow_function": "parameter",
    "assignment_expression": "left",
    "catch_clause": "parameter",
    "class": "name",
    "class_declaration": "name",
    "for_in_statement": "left",
    "formal_parameters": None,
    "function_declaration": "name",
    "function_expression": "name",
    "generator_function": "name",
    "generator_function_declaration": "name",
    "import_statement": None,
    "variable_declarator": "name",
}
_DECLARING_IN_TYPESCRIPT = _DECLARING | {
    "abstract_class_declaration": "name",
    "enum_assignment": "name",
    "enum_declaration": "name",
    "function_signature": "name",
    "import_alias": None,
    "internal_module": "name",
    "module": "name",
}
_NOT_VALUES = {
    # The words after a bare `&` in JSX text.
    "ERROR",
    "asserts",
    "export_specifier",
    "export_statement",
    "import_specifier",
    "index_signature",
    "jsx_closing_element",
    "jsx_namespace_name",
    "namespace_export",
    "nested_identifier",
    "nested_type_identifier",
    "optional_parameter",
    "required_parameter",
    "rest_pattern",
    "type_predicate",
    "type_query",
}
_NOT_TYPES = ("nested_type_identifier", "ERROR")
_FUNCTIONS = ("arrow_function", "function_declaration", "function_expression", "method_definition")
_AMBIENT_BLOCKS = ("ambient_declaration", "internal_module", "module")
# A linter's comment declares a global, and `typeof` asks whether there is one.
_EXPECTED_GLOBALS = re.compile(r"/\*\s*globals?\s([^*]*)|\btypeof\s+([\w$]+)\s*[!=]=")


class FreeName(Struct, frozen=True):
    """A name that is used where no declaration of the file reaches."""

    name: str
    line: int
    use: Use
    declared_at: int | None
    """The line of a `const` or `let` of that name in another block, if there is one."""


def read_free_names(file: FileText) -> list[FreeName]:
    """Only `const` and `let` are held to their block. Any other declaration counts for the whole file."""
    tree = file.whole_tree()
    # The parser makes up an empty name where it stumbles.
    everywhere = {"undefined", "arguments", ""}
    for found in _EXPECTED_GLOBALS.finditer(file.text):
        everywhere.update(re.findall(r"[\w$]+", found[1] or found[2]))
    in_blocks: dict[str, list[tuple[Span, SgNode]]] = {}
    for name, node in _declarations(tree, file.language):
        block = _block_of(node)
        if block is None:
            everywhere.add(name)
        else:
            in_blocks.setdefault(name, []).append((span_of(block), node))
    free: dict[str, FreeName] = {}
    for node in nodes_of(tree, "identifier", "shorthand_property_identifier"):
        name = node.text()
        if name in everywhere or name in free:
            continue
        blocks = in_blocks.get(name, [])
        position = span_of(node)[0]
        if any(start <= position < end for (start, end), _ in blocks):
            continue
        use = _use_of(node)
        if use is not None:
            declared_at = line_of(blocks[0][1]) if blocks else None
            free[name] = FreeName(name, line_of(node), use, declared_at)
    if file.language != "javascript":
        for node in _free_types(tree, {*everywhere, *in_blocks}):
            free.setdefault(node.text(), FreeName(node.text(), line_of(node), "used as a type", None))
    return list(free.values())


def _free_types(tree: "SgNode", declared_values: set[str]) -> list["SgNode"]:
    """A type that is declared anywhere in the file counts for all of it."""
    types = [node for node in nodes_of(tree, "type_identifier") if _parent_of(node).kind() not in _NOT_TYPES]
    declared = declared_values | {node.text() for node in types if _declares_type(node)}
    return [node for node in types if node.text() not in declared]


def _declares_type(name: "SgNode") -> bool:
    parent = _parent_of(name)
    return parent.kind() == "infer_type" or (parent.kind() != "generic_type" and parent.field("name") == name)


def read_names_needed_at_run_time(file: FileText) -> frozenset[str]:
    """Return the names that are used as values. The compiler drops an import that gives none of them.

    A name that is only given as `() => Order` is left out, since that is how an ORM or an injector is told to wait.
    So is a table in a callback of Drizzle's `relations` or `references`.
    """
    values = [node for node in _values_used(file) if not _is_deferred(node)]
    if "drizzle-orm" in file.text:
        values = [node for node in values if not any(map(_is_relation_callback, node.ancestors()))]
    return frozenset(node.text() for node in values)


def _is_relation_callback(node: "SgNode") -> bool:
    if node.kind() != "arrow_function":
        return False
    return field_text(node.ancestors()[1], "function").endswith(("relations", ".references"))


def read_names_needed_at_load(file: FileText) -> frozenset[str]:
    """Return the names that are used as values outside any function, and so while the module loads."""
    names = set()
    for node in _values_used(file):
        if not any(above.kind() in _FUNCTIONS for above in node.ancestors()):
            names.add(node.text())
    return frozenset(names)


def _values_used(file: FileText) -> Iterator["SgNode"]:
    """Yield each name that is exported or used as a value, outside the imports."""
    for statement in file.whole_tree().children():
        if statement.kind() == "import_statement":
            continue
        for node in nodes_of(statement, "identifier", "shorthand_property_identifier"):
            if _use_of(node) or _parent_of(node).kind() in ("export_specifier", "export_statement"):
                yield node


def _declarations(tree: "SgNode", language: str | None) -> Iterator[tuple[str, "SgNode"]]:
    from leadtech_bmad_mcp.codebase.modules.javascript import bound_names

    fields = _DECLARING if language == "javascript" else _DECLARING_IN_TYPESCRIPT
    for node in nodes_of(tree, *fields):
        field = fields[node.kind()]
        pattern = node.field(field) if field else node
        if pattern is None or pattern.kind() in ("member_expression", "subscript_expression"):
            continue
        if pattern.kind() in ("type_identifier", "property_identifier"):
            yield pattern.text(), node
        for name in bound_names(pattern):
            yield name, node


def _block_of(declaration: "SgNode") -> "SgNode | None":
    statement = _parent_of(declaration)
    if declaration.kind() != "variable_declarator" or statement.kind() != "lexical_declaration":
        return None
    block = _parent_of(statement)
    if block.kind() != "statement_block" or _parent_of(block).kind() in _AMBIENT_BLOCKS:
        return None
    return block


def _use_of(name: "SgNode") -> Use | None:
    """Return None for a name that is no value, such as a part of a type or an HTML tag."""
    parent = _parent_of(name)
    kind = parent.kind()
    # The grammar takes the words after a bare `&` in JSX text for names.
    if kind in _NOT_VALUES or any(above.kind() == "ERROR" for above in name.ancestors()):
        return None
    if kind in ("jsx_opening_element", "jsx_self_closing_element"):
        return "rendered" if name.text()[0].isupper() else None
    if kind == "call_expression":
        return "called"
    if kind == "member_expression" and any(above.kind() == "type_query" for above in name.ancestors()):
        return None
    return "read"


def _is_deferred(name: "SgNode") -> bool:
    body = name
    if _parent_of(name).kind() == "member_expression":
        body = _parent_of(name)
    function = _parent_of(body)
    return function.kind() == "arrow_function" and field_text(function, "body") == body.text()


def _parent_of(node: "SgNode") -> "SgNode":
    return node.parent() or node
