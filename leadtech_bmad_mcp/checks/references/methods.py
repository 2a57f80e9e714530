"""A call of a method that the project's own class or object lacks."""

import re
from collections.abc import Iterator
from functools import partial

from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.checks.references.reporting import is_run, is_type_error_expected, one_for_each_file
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.methods.view import Owner, Owners, read_methods
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch

_CALLED = re.compile(r"\.([\w$]+)[(<]")
_OF_EVERY_OBJECT = re.compile(r"__\w+__|to(?:Locale)?String|valueOf|hasOwnProperty|constructor|bind|call|apply")


def missing_methods(patch: Patch) -> Iterator[Hit]:
    files = [file for file in patch.change.files if file.role == "product" and _is_read(file.path)]
    files = [file for file in files if file.status != "deleted"]
    if not files or patch.mapped is None:
        return
    mapped = patch.mapped
    methods_by_path = {file.path: set(_CALLED.findall(file.added_text)) for file in files}
    gone = {member for file in files for member in _removed_members(mapped, file)}
    for path in mapped.after.files_with(*gone):
        if mapped.after.role(path) == "product" and _is_read(path):
            methods_by_path.setdefault(path, set()).update(gone)
    hits: list[Hit] = []
    for path, methods in methods_by_path.items():
        if methods:
            hits += new_faults(mapped, [path], partial(_missing_in, methods))
    yield from one_for_each_file(hit for hit in hits if not is_type_error_expected(patch.change, hit))


def _is_read(path: str) -> bool:
    return ecosystem_of(path) in ("npm", "python") and is_run(path)


def _removed_members(mapped: MappedChange, file: FileChange) -> set[str]:
    if "(" not in file.removed_text:
        return set()
    before = mapped.before.view(Owners).shapes_in(mapped.path_before(file.path))
    after = mapped.after.view(Owners).shapes_in(file.path)
    kept = {(shape.name, member) for shape in after for member in shape.members}
    members = {member for shape in before for member in shape.members if (shape.name, member) not in kept}
    # Fields and keys of data are not called, and many files hold their names.
    return members & set(re.findall(r"([\w$]+)\s*(?:[:=]\s*(?:async\s*)?)?[(<]", file.removed_text))


def _missing_in(methods: set[str], codebase: Codebase, path: str) -> Iterator[Fault]:
    facts = codebase.facts(read_methods, path)
    for call in facts.calls if facts else ():
        if call.method not in methods or _OF_EVERY_OBJECT.fullmatch(call.method):
            continue
        owner = codebase.view(Owners).named(path, call.owner)
        if owner is None or call.method in owner.members or _may_have_it(codebase, path, owner, call.method):
            continue
        name = call.owner if owner.name == "default" else owner.name
        detail = f"`{name}` in `{owner.path}` has no method `{call.method}`"
        yield Fault(f"{name}.{call.method}", call.line, detail, certain=False)


def _may_have_it(codebase: Codebase, path: str, owner: Owner, method: str) -> bool:
    """Tell whether the caller tests for the method, code adds it from outside, or a subclass has it."""
    word = re.escape(method)
    if re.search(rf"""["']{word}["'](?:\)| in )|\.{word}\s*(?:\)|&&|\?\s|[!=]==)""", codebase.text(path) or ""):
        return True
    for other in {path, *codebase.files_with(f"{owner.name} {method}")}:
        if codebase.role(other) != "product" or not _is_read(other):
            continue
        if re.search(rf"\.{word}\s*=[^=]|\bdeclare module\b", codebase.text(other) or ""):
            return True
        if any(
            owner.name in shape.bases and method in shape.members for shape in codebase.view(Owners).shapes_in(other)
        ):
            return True
    return False
