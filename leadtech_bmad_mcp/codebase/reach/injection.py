"""Reads what NestJS modules list, and what the constructors of their classes ask for."""

import re

from msgspec import Struct

from leadtech_bmad_mcp.change.syntax import nodes_of
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.nodes import field_text, line_of, named_children

_LISTS = ("imports", "providers", "controllers", "exports")
_USE_GUARDS = "^Use(?:Guards|Interceptors)$"


class Injection(Struct, frozen=True):
    consumer: str
    provider: str
    line: int


class NestModule(Struct, frozen=True):
    """The lists of all the modules in one file, those of a `forRoot` included."""

    name: str
    members: frozenset[str]
    """The classes that it makes: those that stand by themselves in `providers` or `controllers`."""
    provided: frozenset[str]
    imported: frozenset[str]
    exported: frozenset[str]
    is_global: bool
    is_open: bool
    """One of its lists is computed, and may hold anything."""


def read_injections(file: FileText) -> list[Injection]:
    """Return the parameters that NestJS must find by their class. A decorator may give another token."""
    injections = []
    for consumer in nodes_of(file.whole_tree(), "class_declaration"):
        constructor = consumer.find(kind="method_definition", has={"field": "name", "regex": "^constructor$"})
        for parameter in named_children(constructor.field("parameters") if constructor else None):
            provider = re.fullmatch(r":\s*([A-Z]\w*)", field_text(parameter, "type"))
            if provider and not parameter.text().startswith("@"):
                injections.append(Injection(field_text(consumer, "name"), provider[1], line_of(parameter)))
    return injections


def read_guards(file: FileText) -> list[Injection]:
    """Return the guards and interceptors that a class names. NestJS makes each anew, in that class's module."""
    guards = []
    for consumer in nodes_of(file.whole_tree(), "class_declaration"):
        # The decorators of an exported class stand before `export`.
        parent = consumer.parent()
        declaration = parent if parent and parent.kind() == "export_statement" else consumer
        calls = declaration.find_all(kind="call_expression", has={"field": "function", "regex": _USE_GUARDS})
        for call in calls:
            names = [each for each in named_children(call.field("arguments")) if each.kind() == "identifier"]
            guards += [Injection(field_text(consumer, "name"), name.text(), line_of(name)) for name in names]
    return guards


def read_module(file: FileText) -> NestModule | None:
    tree = file.whole_tree()
    declared = re.search(r"@Module\([\s\S]*?\bclass (\w+)", file.text)
    if declared is None:
        return None
    names: dict[str, set[str]] = {key: set() for key in _LISTS}
    members: set[str] = set()
    keys = [node.text() for node in nodes_of(tree, "shorthand_property_identifier")]
    is_open = not set(keys).isdisjoint(_LISTS) or bool(nodes_of(tree, "spread_element"))
    for pair in nodes_of(tree, "pair"):
        key = field_text(pair, "key")
        value = pair.field("value")
        if key not in names or value is None:
            continue
        is_open |= value.kind() != "array"
        names[key].update(name.text() for name in nodes_of(value, "identifier"))
        if key in ("providers", "controllers"):
            members.update(entry.text() for entry in named_children(value) if entry.kind() == "identifier")
    return NestModule(
        declared[1],
        frozenset(members),
        provided=frozenset(names["providers"]),
        imported=frozenset(names["imports"]),
        exported=frozenset(names["exports"]),
        is_global=re.search(r"@Global\(|\b(?:global|isGlobal)\b", file.text) is not None,
        is_open=is_open,
    )
