"""What a change defines that was not there before, and how a finding points at it."""

import re
from collections.abc import Sequence

from leadtech_bmad_mcp.change.model import Change, FileChange
from leadtech_bmad_mcp.codebase.codebase import Codebase, Reader
from leadtech_bmad_mcp.codebase.definitions import Definition, read_definitions
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.enumerations import in_a_sentence, in_backticks
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch

_FILES_OF_A_TINY_PROJECT = 30
# In tokens. A definition that was no larger, and grows this many times, was a stub.
_STUB = 40
_GROWTH = 4
# A change that edits fewer modules is mostly a step, whose new parts the next few commits wire in.
_EDITS_OF_A_FEATURE = 3
_BARREL = r"(?:^|/)(?:index\.[jt]s|__init__\.py)$"


def is_tiny(codebase: Codebase) -> bool:
    """Tell whether the project has so few files that even a small piece of code is a real part of it."""
    return len(codebase.paths) <= _FILES_OF_A_TINY_PROJECT


def product_modules(change: Change) -> list[FileChange]:
    """Return the changed files of the product whose imports the map reads."""
    return [file for file in change.files if file.role == "product" and ecosystem_of(file.path)]


def only_lays_parts(patch: Patch) -> bool:
    """Tell whether the change leaves a grown product's own modules alone, or nearly. A barrel file does not count."""
    if patch.mapped is None or is_tiny(patch.mapped.after):
        return False
    edited = [file for file in patch.change.files if file.status != "added" and file.kind == "source"]
    modules = [file for file in edited if file.role == "product" and not re.search(_BARREL, file.path)]
    return len(modules) < _EDITS_OF_A_FEATURE


def new_definitions(
    mapped: MappedChange, file: FileChange, reader: Reader[list[Definition]] = read_definitions
) -> list[Definition]:
    """Return the definitions that the file lacked, or had only as a stub. It has none if a side does not parse."""
    if file.status == "deleted":
        return []
    after = mapped.after.facts(reader, file.path) or []
    if file.status == "added":
        return after
    # A new name stands on a new line, so mostly the old text need not be read.
    touched = [definition for definition in after if file.touches(definition.line, definition.line)]
    before = mapped.before.facts(reader, mapped.path_before(file.path)) if touched else None
    if before is None:
        return []
    known = {(each.owner, each.within, each.name): each for each in before}
    return [each for each in touched if _is_new(each, known.get((each.owner, each.within, each.name)))]


def _is_new(definition: Definition, earlier: Definition | None) -> bool:
    if earlier is None:
        return True
    return earlier.size <= _STUB < definition.size and earlier.size * _GROWTH <= definition.size


def hit_in(file: FileChange, line: int, name: str, detail: str, is_note: bool = False) -> Hit:
    excerpt = file.after.split("\n")[line - 1]
    return Hit(file.path, line, detail, excerpt, name, note=is_note)


def first_names(names: Sequence[str]) -> str:
    return in_a_sentence(in_backticks(names))


def spaced(name: str) -> str:
    """Return the words of a name: `max Page Size` for `maxPageSize`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name)
