"""The calls, assignments, classes and named fields of a syntax tree, in one form for every grammar."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode
from msgspec import Struct

from leadtech_bmad_mcp.change.syntax import nodes_of, span_of
from leadtech_bmad_mcp.codebase.nodes import field_text, named_children, without_quotes


class Kinds(Struct, frozen=True):
    """The kinds of node that one grammar has for each construct."""

    argument_lists: str
    assignments: str = ""
    classes: str = ""
    fields: str = ""
    merges: str = ""


_DECLARATORS = "variable_declarator assignment_expression"
_SCRIPT_FIELDS = "pair shorthand_property_identifier spread_element"
_TYPESCRIPT = Kinds(
    "arguments",
    f"{_DECLARATORS} public_field_definition",
    "class_declaration abstract_class_declaration",
    _SCRIPT_FIELDS,
)
KINDS = {
    "cpp": Kinds("argument_list"),
    "csharp": Kinds("argument_list initializer_expression", _DECLARATORS, "class_declaration"),
    "dart": Kinds("arguments"),
    "elixir": Kinds("arguments"),
    "go": Kinds("argument_list literal_value", "short_var_declaration assignment_statement var_spec"),
    "java": Kinds("argument_list", _DECLARATORS, "class_declaration"),
    "javascript": Kinds("arguments", f"{_DECLARATORS} field_definition", "class_declaration", _SCRIPT_FIELDS),
    "kotlin": Kinds("value_arguments", "property_declaration assignment", "class_declaration"),
    "lua": Kinds("arguments"),
    "php": Kinds("arguments", "assignment_expression", "class_declaration"),
    "python": Kinds(
        "argument_list", "assignment", "class_definition", "keyword_argument dictionary_splat", "augmented_assignment"
    ),
    "ruby": Kinds("argument_list", "assignment", fields="hash_splat_argument"),
    "rust": Kinds("arguments", "let_declaration assignment_expression"),
    "scala": Kinds("arguments"),
    "swift": Kinds("value_arguments"),
    "tsx": _TYPESCRIPT,
    "typescript": _TYPESCRIPT,
}
_CONSTRUCTIONS = ("new_expression", "object_creation_expression", "composite_literal")
_LONGEST_CALLEE = 2000
"""A call further down a chain is passed over, which keeps the work linear."""


class Call(Struct, frozen=True):
    """A call, or the making of an object."""

    node: SgNode
    argument_list: SgNode
    callee: str
    """What stands before the arguments."""
    callee_start: int
    names: list[str]
    """The names in the callee: `knex('sessions').insert` has `knex`, `sessions` and `insert`."""

    @property
    def method(self) -> str:
        return self.names[-1]

    @property
    def is_construction(self) -> bool:
        return self.node.kind() in _CONSTRUCTIONS

    @property
    def arguments(self) -> list[SgNode]:
        return named_children(self.argument_list)

    def argument_text(self, position: int) -> str:
        arguments = self.arguments
        if position < len(arguments):
            return arguments[position].text()
        return ""

    def keyword_values(self, *keywords: str) -> list[SgNode]:
        """Return the values that are passed under any of these keywords."""
        named = [argument for argument in self.arguments if argument.kind() == "keyword_argument"]
        return [named_children(argument)[-1] for argument in named if field_text(argument, "name") in keywords]

    @property
    def first_string(self) -> str:
        """The text of the first argument, with or without a keyword, if it is a plain string."""
        found = re.fullmatch(r"""(?:\w+\s*[:=]\s*)?["']([\w.-]+)["']""", self.argument_text(0))
        return found[1] if found else ""

    def start_of_name(self, index: int) -> int:
        names = list(re.finditer(r"\w+", self.callee))
        return self.callee_start + names[index].start()


class Assignment(Struct, frozen=True):
    node: SgNode
    target: str
    """As it is written: `row`, `row.token` or `row["token"]`."""
    value: SgNode


class Class(Struct, frozen=True):
    node: SgNode
    name: str
    keyword_start: int
    decorators: str


class Field(Struct, frozen=True):
    """An entry of an object or a keyword argument. `{ data }` has its key as its value, and a spread has no key."""

    node: SgNode
    key: str
    value: SgNode


def calls_in(root: SgNode, kinds: Kinds, text: str) -> Iterator[Call]:
    """Yield the calls under a node. `text` is the whole file with its comments blanked."""
    for argument_list in _nodes(root, kinds.argument_lists):
        node = argument_list.parent()
        if node and node.kind() == "call_suffix":
            node = node.parent()
        # A class's bases are no call, and an initializer after the arguments belongs to the same construction.
        if node is None or node.kind() == "class_definition" or node.field("arguments") not in (None, argument_list):
            continue
        end = span_of(node.field("type_arguments") or argument_list)[0]
        start = span_of(node)[0]
        if end - start > _LONGEST_CALLEE:
            continue
        callee = text[start:end].rstrip()
        names = re.findall(r"\w+", callee)
        if names:
            yield Call(node, argument_list, callee, start, names)


def assignments_in(root: SgNode, kinds: Kinds) -> Iterator[Assignment]:
    for node in _nodes(root, kinds.assignments):
        parts = node.children()
        signs = [index for index, part in enumerate(parts) if part.kind() in ("=", ":=")]
        if signs and 0 < signs[0] < len(parts) - 1:
            target = node.field("left") or node.field("name") or node.field("pattern") or parts[signs[0] - 1]
            yield Assignment(node, target.text(), parts[signs[0] + 1])


def merges_in(root: SgNode, kinds: Kinds) -> Iterator[SgNode]:
    """Yield each `record |= fields`, which adds to a variable and keeps what it held."""
    for node in _nodes(root, kinds.merges):
        if field_text(node, "operator") == "|=":
            yield node


def classes_in(root: SgNode, kinds: Kinds, text: str) -> Iterator[Class]:
    for node in _nodes(root, kinds.classes):
        keywords = [part for part in node.children() if part.kind() == "class"]
        name = keywords[0].next() if keywords else None
        if name is None:
            continue
        outer = node.parent()
        if outer is None or outer.kind() != "export_statement":
            outer = node
        keyword_start = span_of(keywords[0])[0]
        yield Class(node, name.text(), keyword_start, text[span_of(outer)[0] : keyword_start])


def fields_in(root: SgNode, kinds: Kinds) -> Iterator[Field]:
    for node in _nodes(root, kinds.fields):
        parts = named_children(node)
        if parts:
            key = field_text(node, "key") or field_text(node, "name")
            yield Field(node, without_quotes(key), parts[-1])
        else:
            yield Field(node, node.text(), node)


def _nodes(root: SgNode, kinds: str) -> list[SgNode]:
    if not kinds:
        return []
    return nodes_of(root, *kinds.split())
