"""Finds what one file declares twice in the same place: a name, a key, a member or an attribute."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from leadtech_bmad_mcp.change.languages import COMPONENT_LANGUAGES
from leadtech_bmad_mcp.change.syntax import nodes_of, script_spans, tree_of
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.nodes import field_text, has_keyword, line_of, named_children
from leadtech_bmad_mcp.project.jsonc import strict_json

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_SCOPES = ("program", "statement_block")
_MEMBER_LISTS = ("object", "class_body", "interface_body", "object_type", "enum_body")
_ELEMENTS = ("jsx_opening_element", "jsx_self_closing_element")
_NAME_FIELDS = {
    "pair": "key",
    "method_definition": "name",
    "public_field_definition": "name",
    "field_definition": "property",
    "property_signature": "name",
    "enum_assignment": "name",
}
# TypeScript keeps values and types apart. It merges interfaces, enums and namespaces, and `var` may be repeated.
_SPACES = {
    "function_declaration": ("value",),
    "generator_function_declaration": ("value",),
    "class_declaration": ("value", "type"),
    "abstract_class_declaration": ("value", "type"),
    "type_alias_declaration": ("type",),
}
# Any other decorator may register the function, or join it to the next of that name, as `overload` does.
_PLAIN_DECORATOR = re.compile(
    r"@(?:\w+\.)*(?:staticmethod|classmethod|property|dataclass|fixture|mark|patch|abstractmethod|\w*validator)\b"
)
# JSON has no comments, so people repeat a key such as `//` in their place.
_COMMENT_KEY = re.compile(r"(?i)\W*$|//|#|[\W_]+comment")


class Repeat(Struct, frozen=True):
    noun: str
    """What it is: a name, a key, a member or an attribute."""
    name: str
    line: int
    first_line: int
    has_same_value: bool = False


class _Entry(Struct, frozen=True):
    name: str
    node: "SgNode"
    space: str = ""
    """Entries of one name collide only if they are in the same space."""


def read_repeats(file: FileText) -> list[Repeat]:
    if file.language == "json":
        return _in_json(file.text)
    if file.language == "python":
        return list(_in_python(file.whole_tree()))
    if file.language == "dart":
        return list(_repeats("name", _declared_in_dart(file.whole_tree())))
    return list(_in_javascript(file))


def _repeats(noun: str, entries: Iterable[_Entry]) -> Iterator[Repeat]:
    first_nodes: dict[tuple[str, str], SgNode] = {}
    for entry in entries:
        first = first_nodes.setdefault((entry.name, entry.space), entry.node)
        if first != entry.node:
            yield Repeat(noun, entry.name, line_of(entry.node), line_of(first), _have_same_value(first, entry.node))


def _have_same_value(first_key: "SgNode", second_key: "SgNode") -> bool:
    values = {field_text(key.parent() or key, "value") for key in (first_key, second_key)}
    return len(values) == 1 and "" not in values


def _in_json(text: str) -> list[Repeat]:
    plain = strict_json(text)
    if not _has_repeated_key(plain):
        return []
    repeats: list[Repeat] = []
    for table in nodes_of(tree_of(plain, "json"), "object"):
        keys = [entry for entry in _members(table) if not _COMMENT_KEY.match(entry.name)]
        repeats += _repeats("key", keys)
    return repeats


def _has_repeated_key(text: str) -> bool:
    """This is far quicker than a walk over the tree, which only gives the lines."""
    answers = set()

    def look_at(pairs: list[tuple[str, Any]]) -> None:
        answers.add(len(dict(pairs)) < len(pairs))

    try:
        json.loads(text, object_pairs_hook=look_at)
    except ValueError:
        return False
    return True in answers


def _in_javascript(file: FileText) -> Iterator[Repeat]:
    # The two scripts of a component are two scopes, although they are parsed as one.
    has_two_scripts = file.language in COMPONENT_LANGUAGES and len(script_spans(file.text)) > 1
    for node in nodes_of(file.whole_tree(), *_holders_in(file.language)):
        kind = node.kind()
        if kind in _ELEMENTS:
            yield from _repeats("attribute", _attributes(node))
        elif kind in _MEMBER_LISTS:
            yield from _repeats("key" if kind == "object" else "member", _members(node))
        elif not (kind == "program" and has_two_scripts):
            yield from _repeats("name", _declared_in(node))


def _holders_in(language: str | None) -> tuple[str, ...]:
    """Return the kinds of node that hold names. ast-grep refuses a kind that the grammar lacks."""
    if language == "javascript":
        return (*_SCOPES, "object", "class_body", *_ELEMENTS)
    if language == "tsx":
        return (*_SCOPES, *_MEMBER_LISTS, *_ELEMENTS)
    return (*_SCOPES, *_MEMBER_LISTS)


def _attributes(element: "SgNode") -> Iterator[_Entry]:
    for child in element.children():
        if child.kind() == "jsx_attribute":
            yield _Entry(child.children()[0].text(), child)


def _members(holder: "SgNode") -> Iterator[_Entry]:
    for member in holder.children():
        kind = member.kind()
        if kind in ("shorthand_property_identifier", "property_identifier"):
            yield _Entry(member.text(), member)
        elif kind in _NAME_FIELDS:
            name = member.field(_NAME_FIELDS[kind])
            if name is not None and name.kind() != "computed_property_name":
                yield _Entry(_unquoted(name), name, _modifiers(member))


def _unquoted(name: "SgNode") -> str:
    return name.text()[1:-1] if name.kind() == "string" else name.text()


def _modifiers(member: "SgNode") -> str:
    """A getter, its setter and a static member may share one name."""
    if member.kind() == "pair":
        return ""
    return " ".join(
        child.kind() for child in member.children() if child.kind() in ("static", "static get", "get", "set")
    )


def _declared_in(scope: "SgNode") -> Iterator[_Entry]:
    from leadtech_bmad_mcp.codebase.modules.javascript import bound_names

    for outer in scope.children():
        statement = outer
        if outer.kind() == "export_statement":
            statement = outer.field("declaration") or outer
        kind = statement.kind()
        if kind == "import_statement":
            yield from _imported(statement)
        elif kind == "interface_declaration":
            # Two interfaces merge on purpose only if each adds members of its own.
            for member in _members(statement.field("body") or statement):
                yield _Entry(field_text(statement, "name"), statement, f"member {member.name}")
        elif kind == "lexical_declaration":
            for declarator in named_children(statement):
                for name in bound_names(declarator.field("name")):
                    yield _Entry(name, declarator, "value")
        for space in _SPACES.get(kind, ()):
            yield _Entry(field_text(statement, "name"), statement, space)


def _imported(statement: "SgNode") -> Iterator[_Entry]:
    for name in statement.find_all(kind="identifier"):
        holder = name.parent() or statement
        is_renamed = holder.kind() == "import_specifier" and field_text(holder, "alias") and name.next() is not None
        is_type = has_keyword(statement, "type") or has_keyword(holder, "type")
        if not is_renamed:
            yield _Entry(name.text(), name, "type" if is_type else "value")


def _in_python(tree: "SgNode") -> Iterator[Repeat]:
    for node in nodes_of(tree, "module", "class_definition", "dictionary"):
        if node.kind() == "dictionary":
            yield from _repeats("key", _literal_keys(node))
        elif node.kind() == "module":
            yield from _repeats("name", _defined_in(node))
        else:
            yield from _repeats("member", _defined_in(node.field("body") or node))


def _literal_keys(dictionary: "SgNode") -> Iterator[_Entry]:
    for pair in dictionary.children():
        key = pair.field("key")
        if key is not None and key.kind() == "string" and key.text()[0] in "\"'":
            yield _Entry(_unquoted(key), key)


def _defined_in(body: "SgNode") -> Iterator[_Entry]:
    """What stands under an `if` or a `try` is an alternative, and is left out."""
    for statement in body.children():
        definition = statement.field("definition") or statement
        kind = definition.kind()
        if kind == "class_definition" or (kind == "function_definition" and _is_plain(statement)):
            name = field_text(definition, "name")
            if name != "_":
                yield _Entry(name, definition)
        elif kind == "expression_statement" and body.kind() == "block":
            attribute = statement.children()[0]
            if attribute.kind() == "assignment" and attribute.field("type"):
                yield _Entry(field_text(attribute, "left"), attribute, "field")


def _is_plain(function: "SgNode") -> bool:
    decorators = [child.text() for child in function.children() if child.kind() == "decorator"]
    return all(_PLAIN_DECORATOR.match(decorator) for decorator in decorators)


def _declared_in_dart(tree: "SgNode") -> Iterator[_Entry]:
    for statement in tree.children():
        declaration = statement.children()[0] if statement.kind() == "function_declaration" else statement
        name = field_text(declaration, "name")
        if name:
            yield _Entry(name, statement)
