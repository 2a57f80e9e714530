"""The props that a React component requires of its callers, and never reads."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from leadtech_bmad_mcp.change.syntax import nodes_of
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.nodes import (
    FUNCTION_VALUE_KINDS,
    field_text,
    has_keyword,
    line_of,
    named_children,
)

if TYPE_CHECKING:
    from ast_grep_py import SgNode


class UnreadProp(Struct, frozen=True):
    component: str
    name: str
    line: int


def read_unread_props(file: FileText) -> list[UnreadProp]:
    """Only a component that takes its props apart in its parameter, and has a type of its own for them, is read."""
    tree = file.whole_tree()
    unread: list[UnreadProp] = []
    for function in nodes_of(tree, "function_declaration", *FUNCTION_VALUE_KINDS):
        declaration = function if function.kind() == "function_declaration" else function.parent()
        if declaration and re.match(r"[A-Z]", field_text(declaration, "name")):
            unread += _unread_by(tree, declaration, function)
    return unread


def _unread_by(tree: "SgNode", declaration: "SgNode", function: "SgNode") -> Iterator[UnreadProp]:
    parameter = next(iter(named_children(function.field("parameters"))), None)
    pattern = parameter.field("pattern") if parameter else None
    if parameter is None or pattern is None or pattern.kind() != "object_pattern" or "..." in pattern.text():
        return
    members = _members_of(tree, parameter.field("type") or declaration.field("type"))
    # A prop that is given another name counts as read, since `_id` says that it is left alone on purpose.
    uses = nodes_of(function, "identifier", "shorthand_property_identifier")
    read = {use.text() for use in uses} | {field_text(entry, "key") for entry in named_children(pattern)}
    for member in members:
        name = field_text(member, "name")
        is_required = member.kind() == "property_signature" and not has_keyword(member, "?")
        if is_required and name.isidentifier() and name not in read and name != "key":
            yield UnreadProp(field_text(declaration, "name"), name, line_of(member))


def _members_of(tree: "SgNode", annotation: "SgNode | None") -> list["SgNode"]:
    """Return the members of a type that is written in place, or that the file declares and names only here."""
    if annotation is None:
        return []
    written = named_children(annotation)[0]
    if written.kind() == "object_type":
        return named_children(written)
    named = re.fullmatch(r"(?:(?:React\.)?FC|Readonly)<(\w+)>|(\w+)", written.text())
    mentions = tree.find_all(kind="type_identifier", regex=f"^{named[1] or named[2]}$") if named else []
    if len(mentions) != 2:
        return []
    for mention in mentions:
        holder = mention.parent()
        if holder and holder.kind() in ("interface_declaration", "type_alias_declaration"):
            return named_children(holder.field("body") or holder.field("value"))
    return []
