"""A method or another member that the project's own class, type, enum or object lacks."""

import re
from collections.abc import Iterator
from functools import partial

from leadtech_bmad_mcp.change.languages import language_of
from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.checks.references.reporting import is_run, is_type_error_expected, one_for_each_file
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.methods.model import MemberUse
from leadtech_bmad_mcp.codebase.methods.view import Owner, Owners, read_methods
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch

_OF_EVERY_OBJECT = re.compile(r"_\w+_|to(?:Locale)?String|valueOf|hasOwnProperty|constructor|prototype|bind|call|apply")


def missing_methods(patch: Patch) -> Iterator[Hit]:
    files = [file for file in patch.change.files if file.role == "product" and _is_read(file.path)]
    files = [file for file in files if file.status != "deleted"]
    if not files or patch.mapped is None:
        return
    mapped = patch.mapped
    members_by_path = {file.path: set(re.findall(r"[\w$]+", file.added_text)) for file in files}
    for file in files:
        for member, phrase in _removed_members(mapped, file):
            for path in mapped.after.files_with(phrase):
                if mapped.after.role(path) == "product" and _is_read(path):
                    members_by_path.setdefault(path, set()).add(member)
    hits: list[Hit] = []
    for path, members in members_by_path.items():
        if members:
            hits += new_faults(mapped, [path], partial(_missing_in, members))
    yield from one_for_each_file(hit for hit in hits if not is_type_error_expected(patch.change, hit))


def _is_read(path: str) -> bool:
    return ecosystem_of(path) in ("npm", "python") and is_run(path)


def _removed_members(mapped: MappedChange, file: FileChange) -> Iterator[tuple[str, str]]:
    """Yield each member that the change takes away, with the words that a file holds if it uses the member."""
    if not file.removed_text:
        return
    before = mapped.before.view(Owners).shapes_in(mapped.path_before(file.path))
    after = mapped.after.view(Owners).shapes_in(file.path)
    kept = {(shape.name, member) for shape in after for member in shape.members}
    names = {shape.name for shape in after if not shape.is_open}
    methods = set(re.findall(r"([\w$]+)\s*(?:[:=]\s*(?:async\s*)?)?[(<]", file.removed_text))
    for shape in before:
        for member in shape.members:
            if (shape.name, member) in kept:
                continue
            if member in methods:
                yield member, member
            elif shape.name in names:
                # Many files hold the name of a field.
                yield member, f"{shape.name} {member}"


def _missing_in(members: set[str], codebase: Codebase, path: str) -> Iterator[Fault]:
    facts = codebase.facts(read_methods, path)
    for use in facts.uses if facts else ():
        if use.member not in members or _OF_EVERY_OBJECT.fullmatch(use.member):
            continue
        owner = codebase.view(Owners).named(path, use.owner)
        if owner is None or use.member in owner.members or _may_have_it(codebase, path, owner, use):
            continue
        if _is_namesake_of_global(codebase, path, owner):
            continue
        name = use.owner if owner.name.startswith("default") else owner.name
        detail = f"`{name}` in `{owner.path}` has no {'method' if use.is_call else 'member'} `{use.member}`"
        yield Fault(f"{name}.{use.member}", use.line, detail, certain=False)


def _is_namesake_of_global(codebase: Codebase, path: str, owner: Owner) -> bool:
    """A type is no value, so `new FormData()` beside an interface of that name is the runtime's."""
    module = codebase.view(Imports).module(owner.path)
    kinds = {declared.kind for declared in module.declarations if declared.name == owner.name} if module else set()
    if not kinds or not kinds <= {"type", "interface"}:
        return False
    name = re.escape(owner.name)
    return re.search(rf"\bnew {name}\b|\b{name}\.\w", codebase.text(path) or "") is not None


def _may_have_it(codebase: Codebase, path: str, owner: Owner, use: MemberUse) -> bool:
    """Tell whether the code tests for the member, adds it from outside, or has a wider type with it."""
    word = re.escape(use.member)
    tests = rf"""["']{word}["'](?:\)| in )"""
    # TypeScript refuses even a test for a member that is not declared, and in Python it raises.
    if use.is_call or language_of(path) == "javascript":
        tests += rf"|\.{word}\s*(?:\)|&&|\|\||\?|[!=]==)"
    if re.search(tests, codebase.text(path) or ""):
        return True
    name = re.escape(owner.name)
    widened = rf"\.{word}\s*=[^=]|\bdeclare module\b|\b{name}(?: & |\[.*\] = )|(?: & |assign\(|implements ){name}\b"
    for other in {path, *codebase.files_with(f"{owner.name} {use.member}")}:
        if codebase.role(other) != "product" or not _is_read(other):
            continue
        if re.search(widened, codebase.text(other) or ""):
            return True
        shapes = codebase.view(Owners).shapes_in(other)
        if any(owner.name in shape.bases and use.member in shape.members for shape in shapes):
            return True
    return False
