"""An import of a file or of a name that does not exist."""

import functools
import posixpath
from collections.abc import Iterator, Sequence

from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.checks.references.reporting import (
    first_word,
    is_run,
    is_type_error_expected,
    notes_for_tests_first,
    one_block_for_each_cause,
    one_for_each_file,
)
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.imports import Imports, Link
from leadtech_bmad_mcp.codebase.modules.model import WHOLE_MODULE, Binding
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.names.javascript import read_names_needed_at_run_time
from leadtech_bmad_mcp.codebase.names.members import read_members
from leadtech_bmad_mcp.codebase.resolution.tsconfig import read_tsconfig
from leadtech_bmad_mcp.codebase.resolution.unlisted import is_ignored_by_accident
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch


def dangling_imports(patch: Patch) -> Iterator[Hit]:
    mapped = patch.mapped
    if mapped is None:
        return
    suspects = set()
    for file in patch.change.files:
        if file.kind in ("source", "test") and ecosystem_of(file.path):
            suspects.add(file.path)
            suspects.update(_users_of_what_is_gone(mapped, file))
        elif posixpath.basename(file.path).startswith(("tsconfig", "jsconfig")):
            suspects.update(_users_of_changed_aliases(mapped, file.path))
    written_by_hand = [path for path in suspects if mapped.after.role(path) != "generated" and is_run(path)]
    regenerated = {file.path for file in patch.change.files if file.role == "generated"}
    hits = new_faults(mapped, written_by_hand, functools.partial(_dangling_in, regenerated))
    unexpected = [hit for hit in hits if not is_type_error_expected(patch.change, hit)]
    causes = one_block_for_each_cause(notes_for_tests_first(patch, unexpected))
    yield from one_for_each_file(causes, group_of=first_word)


def _users_of_what_is_gone(mapped: MappedChange, file: FileChange) -> list[str]:
    """The files that may import this file or one of its names, where the change takes those away."""
    before = mapped.before.view(Imports)
    if file.status == "deleted" or file.old_path:
        return before.possible_importers(file.old_path or file.path)
    if file.status == "added" or not file.removed_text:
        return []
    gone = before.exported_names(file.path) - mapped.after.view(Imports).exported_names(file.path)
    users = mapped.after.files_with(*(gone - {"default"}))
    if "default" in gone:
        users += before.possible_importers(file.path)
    return users


def _users_of_changed_aliases(mapped: MappedChange, config_path: str) -> list[str]:
    before = mapped.before.facts(read_tsconfig, config_path)
    if before is None or before == mapped.after.facts(read_tsconfig, config_path):
        return []
    inside = posixpath.join(posixpath.dirname(config_path), "")
    return [path for path in mapped.after.files_with("import") if path.startswith(inside)]


def _dangling_in(regenerated: set[str], codebase: Codebase, path: str) -> Iterator[Fault]:
    imports = codebase.view(Imports)
    for link in imports.links(path):
        statement = link.statement
        # A mock may stand for a module that is not there.
        if statement.is_optional or statement.timing == "mock":
            continue
        if link.target.kind == "missing":
            yield _no_file(codebase, link)
        elif "?" in statement.specifier:
            continue  # A bundler makes another module of `./job?worker` or `./notes.ts?raw`.
        elif link.target.file in regenerated:
            yield from _names_not_generated(imports, link)
        elif link.target.file is not None:
            yield from _missing_names(codebase, link)
            yield from _missing_members(codebase, link)


def _no_file(codebase: Codebase, link: Link) -> Fault:
    specifier = link.statement.specifier
    line = link.statement.line
    if link.target.name == specifier and specifier.startswith("@"):
        alias = specifier[: specifier.index("/") + 1]
        return Fault(alias, line, f"`{specifier}` uses an alias that tsconfig does not define")
    state = "does not exist"
    if is_ignored_by_accident(codebase, link.target.name):
        state = "is not in the repository, and a .gitignore names `lib/`"
    is_note = _are_types_of_a_test(codebase, link.path, link.statement.bindings)
    return Fault(specifier, line, f"`{specifier}` leads to `{link.target.name}`, which {state}", note=is_note)


def _missing_names(codebase: Codebase, link: Link) -> Iterator[Fault]:
    imports = codebase.view(Imports)
    for binding in link.statement.bindings:
        if binding.name != WHOLE_MODULE and imports.origin_of_binding(link, binding).kind == "missing":
            detail = f"`{link.target.name}` does not export `{binding.name}`"
            if binding.name == "default":
                taker = f"`{binding.alias}`" if binding.alias else "the component that is loaded lazily"
                detail = f"`{link.target.name}` has no default export for {taker}"
            is_note = _are_types_of_a_test(codebase, link.path, [binding])
            yield Fault(f"{link.statement.specifier} {binding.name}", binding.line, detail, note=is_note)


def _are_types_of_a_test(codebase: Codebase, path: str, bindings: Sequence[Binding]) -> bool:
    """A test runner drops an import of types unread, and few projects check the types of their tests."""
    if not bindings or codebase.role(path) != "test" or not path.endswith((".ts", ".tsx")):
        return False
    values = codebase.facts(read_names_needed_at_run_time, path) or frozenset()
    return all(binding.alias[:1].isupper() and binding.alias not in values for binding in bindings)


def _missing_members(codebase: Codebase, link: Link) -> Iterator[Fault]:
    """Yield what the file reads from a module that it imports whole, and that the module lacks."""
    target = link.target.name
    # Any import can give a Python package one more member.
    if link.statement.timing != "load" or target == link.path or target.endswith(("__init__.py", ".dart")):
        return
    for binding in link.statement.bindings:
        if binding.name != WHOLE_MODULE or not binding.alias.isidentifier():
            continue
        # A Python package may give a module's name to something else.
        origin = codebase.view(Imports).origin_of(link.path, binding.alias)
        if link.path.endswith(".py") and origin.name != WHOLE_MODULE:
            continue
        members = codebase.facts(read_members, link.path) or {}
        for member, line in members.get(binding.alias, {}).items():
            if not member.startswith("__") and codebase.view(Imports).exported(target, member).kind == "missing":
                detail = f"`{target}` does not export `{member}`"
                yield Fault(f"{link.statement.specifier} {member}", line, detail, certain=False)


def _names_not_generated(imports: Imports, link: Link) -> Iterator[Fault]:
    """A generated file may be stale, but not in the change that generates it anew."""
    module = imports.module(link.target.name)
    if module is None or ecosystem_of(link.path) != "npm" or link.target.name.endswith(".d.ts"):
        return
    if module.has_unknown_exports or any(statement.is_export for statement in module.imports):
        return
    for binding in link.statement.bindings:
        if binding.name not in (WHOLE_MODULE, "default", *module.exports):
            detail = f"`{link.target.name}`, which this change generates, does not export `{binding.name}`"
            yield Fault(f"{link.statement.specifier} {binding.name}", binding.line, detail, certain=False)
