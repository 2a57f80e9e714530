"""What a file reads from the modules that it imports whole, as in `views.checkout`."""

from typing import TYPE_CHECKING

from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.modules.reader import read_module
from leadtech_bmad_mcp.codebase.nodes import field_text, line_of

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_ACCESSES = ("attribute", "member_expression")
_ASSIGNMENTS = ("assignment", "assignment_expression")


def read_members(file: FileText) -> dict[str, dict[str, int]]:
    """Return, for each imported name, the first line of each member that is read from it.

    A name that is used in any other way is left out, since a parameter may hide it or code may add to it.
    """
    module = read_module(file)
    if module is None:
        return {}
    import_lines = {binding.alias: binding.line for statement in module.imports for binding in statement.bindings}
    members: dict[str, dict[str, int]] = {alias: {} for alias in import_lines}
    kinds = ["identifier"] if file.language == "python" else ["identifier", "shorthand_property_identifier_pattern"]
    for name in file.whole_tree().find_all(any=[{"kind": kind} for kind in kinds]):
        alias = name.text()
        if alias not in members or line_of(name) == import_lines[alias] or _is_in_import_path(name):
            continue
        member = _member_read_from(name)
        if member:
            members[alias].setdefault(member, line_of(name))
        else:
            del members[alias]
    return members


def _is_in_import_path(name: "SgNode") -> bool:
    """Tell whether the name is part of a Python import, as `views` is in `from .views import checkout`."""
    parent = name.parent()
    return parent is not None and parent.kind() == "dotted_name"


def _member_read_from(name: "SgNode") -> str:
    access = name.parent()
    if access is None or access.kind() not in _ACCESSES or access.field("object") != name:
        return ""
    holder = access.parent()
    if holder is not None and holder.kind() in _ASSIGNMENTS and holder.field("left") == access:
        return ""
    return field_text(access, "attribute") or field_text(access, "property")
