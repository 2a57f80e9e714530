"""A prop that every caller must pass, and that the component never reads."""

from collections.abc import Iterator

from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.checks.references.reporting import one_for_each_file
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.reach.loading import is_loaded_by_convention
from leadtech_bmad_mcp.codebase.reach.props import read_unread_props
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.rulebook.hit import Hit


def unread_props(mapped: MappedChange, file: FileChange) -> Hit | None:
    """Return one hit for the props that the change leaves unread in a file."""
    if file.language != "tsx":
        return None
    return next(one_for_each_file(new_faults(mapped, [file.path], _unread_in)), None)


def _unread_in(codebase: Codebase, path: str) -> Iterator[Fault]:
    props = codebase.facts(read_unread_props, path)
    # A framework decides which props its pages get.
    if not props or is_loaded_by_convention(codebase, path):
        return
    for prop in props:
        detail = f"`{prop.component}` requires the prop `{prop.name}`, and never reads it"
        yield Fault(prop.name, prop.line, detail, note=True)
