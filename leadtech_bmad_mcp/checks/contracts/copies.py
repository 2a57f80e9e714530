"""A type that the project's shared package already exports, declared again somewhere else."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from leadtech_bmad_mcp.change.masks import masks_of
from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words

# Most changes declare no type, and do not load the map.
if TYPE_CHECKING:
    from leadtech_bmad_mcp.codebase.codebase import Codebase

# The first line of a declaration. A regex finds it without a parse, and stored overrides are bound to its text.
_HEADING = re.compile(
    r"^(?:export )?(?:(?:interface|enum|class) (\w+)\b[^\n{]{0,200}+\{|type (\w+) =(?=\s*[{|'\"])|const (\w+) = z\.)",
    re.MULTILINE,
)
_MEMBER = re.compile(r"""\b(\w++)(?=[?!]?:|,?\n| = )|(?<=['"])([\w.-]++)(?=['"])""")
# A type that has less than this in common with the shared one may be another view of the thing, and is a note.
_SHARE_OF_A_COPY = 0.6


def in_patch(patch: Patch, words: Words) -> Iterator[Hit]:
    new_names = {file.path: _new_names(file, words) for file in patch.change.files}
    if not any(new_names.values()):
        return
    from leadtech_bmad_mcp.codebase.contracts import in_shared_package

    new_names = {path: names for path, names in new_names.items() if not in_shared_package(path)}
    all_names = {name for names in new_names.values() for name in names}
    if not all_names or patch.codebase is None:
        return
    homes = _shared_homes(patch.codebase, all_names)
    for path, names in new_names.items():
        if names.isdisjoint(homes):
            continue
        source = patch.sides[path].after
        for heading in _HEADING.finditer(source.view("code-and-strings")):
            name = _name(heading)
            # A class that implements a type has to repeat its members, and the compiler keeps them in step.
            if name not in names or name not in homes or "implements" in heading[0].split():
                continue
            members = _members(patch.codebase, path, name)
            original = _members(patch.codebase, homes[name], name)
            common = len(members & original)
            # The same name for another thing is no copy.
            if common >= max(2, len(members) / 2):
                hit = source.hit(*heading.span(), f"`{name}` is in {homes[name]}")
                differs_much = common < _SHARE_OF_A_COPY * max(len(members), len(original))
                # Validators and ORMs decorate a class, so an imported type cannot take its place.
                yield replace(hit, note=differs_much or "class" in heading[0].split())


def _new_names(file: FileChange, words: Words) -> set[str]:
    if file.kind != "source" or not file.path.endswith((".ts", ".tsx", ".vue")):
        return set()
    added = set(map(_name, _HEADING.finditer(file.added_text)))
    removed = set(map(_name, _HEADING.finditer(file.removed_text)))
    return {name for name in added - removed if not words.regex("local_names").search(name)}


def _shared_homes(codebase: "Codebase", names: set[str]) -> dict[str, str]:
    """Returns the file of each of these names that a shared package declares and exports."""
    from leadtech_bmad_mcp.codebase.contracts import in_shared_package
    from leadtech_bmad_mcp.codebase.imports import Imports

    homes = {}
    for path in codebase.files_with(*names):
        if not (path.endswith(".ts") and in_shared_package(path) and codebase.role(path) == "product"):
            continue
        module = codebase.view(Imports).module(path)
        if module:
            homes.update(dict.fromkeys(names.intersection(module.exports), path))
    return homes


def _members(codebase: "Codebase", path: str, name: str) -> set[str]:
    """Returns the fields, the constants or the literal values of a declaration."""
    from leadtech_bmad_mcp.codebase.imports import Imports

    module = codebase.view(Imports).module(path)
    if module is None:
        return set()
    lines = (codebase.text(path) or "").split("\n")
    members: set[str] = set()
    for declaration in module.declarations:
        if declaration.name == name:
            text = "\n".join(lines[declaration.line - 1 : declaration.last_line])
            body = masks_of(text, "typescript").view("code-and-strings").partition(name)[2]
            members.update(field or literal for field, literal in _MEMBER.findall(body))
    return members


def _name(heading: re.Match[str]) -> str:
    return heading[1] or heading[2] or heading[3]
