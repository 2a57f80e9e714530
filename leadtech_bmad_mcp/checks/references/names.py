"""A name that code uses and never imports or declares."""

import functools
import re
from collections.abc import Iterator

from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.checks.references.reporting import (
    code_paths,
    is_type_error_expected,
    notes_for_tests_first,
    one_for_each_file,
)
from leadtech_bmad_mcp.codebase.codebase import Codebase, folders_above
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.modules.model import Module
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.names.javascript import FreeName, read_free_names
from leadtech_bmad_mcp.codebase.names.python import read_undefined_names
from leadtech_bmad_mcp.codebase.packages import Packages
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words

# A name that more files hold is looked for only in the first of them.
_MOST_FILES_ASKED = 40


def undefined_names(patch: Patch, words: Words) -> Iterator[Hit]:
    paths = [path for path in code_paths(patch.change, "npm", "python") if not path.endswith((".d.ts", ".pyi"))]
    if not paths or patch.mapped is None:
        return
    find = functools.partial(_undefined_in, patch.mapped, words)
    hits = [hit for hit in new_faults(patch.mapped, paths, find) if not is_type_error_expected(patch.change, hit)]
    # A lost import line leaves many names undefined.
    for hit in one_for_each_file(hits):
        if patch.change.by_path[hit.path or ""].status == "added":
            yield from notes_for_tests_first(patch, [hit])
        else:
            yield hit


def _undefined_in(mapped: MappedChange, words: Words, codebase: Codebase, path: str) -> Iterator[Fault]:
    if ecosystem_of(path) == "python":
        return _undefined_in_python(words, codebase, path)
    return _undefined_in_javascript(mapped, words, codebase, path)


def _undefined_in_python(words: Words, codebase: Codebase, path: str) -> Iterator[Fault]:
    for name, line in (codebase.facts(read_undefined_names, path) or {}).items():
        if words.regex("python_globals").fullmatch(name):
            continue
        detail = f"`{name}` is used, and is not imported or defined there"
        for link in codebase.view(Imports).links(path):
            if link.statement.timing == "types" and any(each.alias == name for each in link.statement.bindings):
                detail = f"`{name}` is used at run time, and is imported only under `TYPE_CHECKING`"
        yield Fault(name, line, detail)


def _undefined_in_javascript(mapped: MappedChange, words: Words, codebase: Codebase, path: str) -> Iterator[Fault]:
    free = codebase.facts(read_free_names, path) or []
    unknown = [name for name in free if not _is_global(mapped, words, path, name)]
    if not unknown or _has_names_from_outside(words, codebase, path):
        return
    for name in unknown:
        if codebase.role(path) == "test" and words.regex("test_globals").fullmatch(name.name):
            continue
        fault = _fault_of(mapped, codebase, path, name)
        if fault and not _is_made_global(codebase, name.name) and not _is_ambient_type(codebase, name):
            yield fault


def _is_global(mapped: MappedChange, words: Words, path: str, free: FreeName) -> bool:
    if free.use == "rendered":
        return False
    if words.regex("unrelated_globals").fullmatch(free.name):
        earlier = mapped.before.view(Imports).module(mapped.path_before(path))
        return earlier is None or _import_of(earlier, free) is None
    return words.regex("javascript_globals").fullmatch(free.name) is not None


def _has_names_from_outside(words: Words, codebase: Codebase, path: str) -> bool:
    """Tell whether the file is a plain script, which shares its names with others, or a tool imports for it."""
    module = codebase.view(Imports).module(path)
    if module is None:
        return True
    if not (module.imports or module.exports or module.has_unknown_exports):
        return True
    names = [name.partition(".config.")[0] for folder in folders_above(path) for name in _configs_in(codebase, folder)]
    for package in codebase.view(Packages).above(path, "npm"):
        if package.manifest is None:
            return True
        names += package.manifest.dependencies
    return any(map(words.regex("auto_importers").fullmatch, names))


def _configs_in(codebase: Codebase, folder: str) -> list[str]:
    return [name for name in codebase.folders.get(folder, ()) if ".config." in name]


def _fault_of(mapped: MappedChange, codebase: Codebase, path: str, free: FreeName) -> Fault | None:
    """Return None where nothing shows that the name is not a global which we do not know."""
    name = free.name
    if free.declared_at:
        return Fault(name, free.line, f"`{name}` is used outside the block that declares it at line {free.declared_at}")
    detail = f"`{name}` is {free.use}, and is never imported or declared"
    earlier = mapped.before.view(Imports).module(mapped.path_before(path))
    if earlier and _binds(earlier, free):
        return Fault(name, free.line, f"`{name}` is still {free.use}, and the change removes its import or declaration")
    source = _source_of(codebase, path, free)
    if source:
        # Any package may declare a global type.
        return Fault(name, free.line, f"{detail}; {source}", certain=free.use != "used as a type")
    # A script tag's global has a short name, such as `gtag`. A test runner may bring any.
    is_own_function = free.use == "called" and re.match(r"[a-z]+[A-Z]", name) and codebase.role(path) != "test"
    if free.use == "rendered" or is_own_function:
        return Fault(name, free.line, detail, certain=False)
    return None


def _binds(module: Module, free: FreeName) -> bool:
    return _import_of(module, free) is not None or any(declared.name == free.name for declared in module.declarations)


def _import_of(module: Module, free: FreeName) -> str | None:
    for statement in module.imports:
        can_give_it = statement.timing != "types" or free.use == "used as a type"
        if can_give_it and any(binding.alias == free.name for binding in statement.bindings):
            return statement.specifier
    return None


def _source_of(codebase: Codebase, path: str, free: FreeName) -> str | None:
    """Return where the project's other files get this name, in words."""
    name = free.name
    holders = codebase.files_with(f"{name} import", f"{name} export", f"{name} require")
    for other in [other for other in holders if ecosystem_of(other) == "npm"][:_MOST_FILES_ASKED]:
        module = codebase.view(Imports).module(other)
        if module is None or other == path:
            continue
        if name in module.exports.values():
            return f"`{other}` exports it"
        specifier = _import_of(module, free)
        if specifier and not specifier.startswith("."):
            return f"`{other}` imports it from `{specifier}`"
    return None


def _is_made_global(codebase: Codebase, name: str) -> bool:
    """Tell whether a declaration, a bundler's configuration or an assignment may make it a global."""
    word = re.escape(name)
    makes_it = re.compile(
        rf"\b(?:window|self|global|globalThis)\b(?: as \w+\))?\.{word}\s*=[^=]|stubGlobal\(\s*.{word}\b"
        rf"|\bdeclare (?:const|let|var|function|class) {word}\b"
        rf"|declare global[\s\S]*?\b(?:const|let|var|function|class|enum|interface|type|namespace) {word}\b"
        rf"|(?:ProvidePlugin|DefinePlugin|\b(?:define|globals)['\"]?:\s*\{{|assign\((?:window|global))"
        rf"[\s\S]{{0,2000}}?\b{word}\b"
    )
    signs = ("window", "self", "global", "globalThis", "globals", "stubGlobal", "declare", "define", "webpack")
    for other in codebase.files_with(*(f"{name} {sign}" for sign in signs)):
        if makes_it.search(codebase.text(other) or ""):
            return True
    return False


def _is_ambient_type(codebase: Codebase, free: FreeName) -> bool:
    """What a file without imports and exports declares is known to every other."""
    if free.use != "used as a type":
        return False
    for other in codebase.files_with(*(f"{keyword} {free.name}" for keyword in ("interface", "type", "declare"))):
        module = codebase.view(Imports).module(other) if other.endswith(".ts") else None
        if module is None:
            is_ambient = other.endswith(".d.ts")
        else:
            is_ambient = not module.exports and not module.imports and _binds(module, free)
        if is_ambient:
            return True
    return False
