"""A name, a key or an attribute that one file declares twice."""

import functools
from collections import Counter
from collections.abc import Iterator

from leadtech_bmad_mcp.change.model import Change, FileChange
from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.checks.references.reporting import first_word, one_block_for_each_cause, one_for_each_file
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.import_graph import ImportGraph
from leadtech_bmad_mcp.codebase.imports import Imports, Link
from leadtech_bmad_mcp.codebase.modules.model import WHOLE_MODULE, Binding
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.names.repeated import Repeat, read_repeats
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch


def declared_twice(patch: Patch) -> Iterator[Hit]:
    paths = [file.path for file in patch.change.files if _is_checked(file)]
    if paths and patch.mapped:
        found = new_faults(patch.mapped, paths, functools.partial(_repeats_in, patch.change))
        hits = one_block_for_each_cause(replace(hit, text=hit.text.rpartition(" ")[0]) for hit in found)
        # A block that is pasted twice repeats many names.
        yield from one_for_each_file(hits, group_of=first_word)


def _is_checked(file: FileChange) -> bool:
    if file.language == "json":
        # A test's data may repeat a key on purpose.
        return file.kind == "config"
    return file.kind in ("source", "test") and ecosystem_of(file.path) is not None


def _repeats_in(change: Change, codebase: Codebase, path: str) -> Iterator[Fault]:
    counts: Counter[str] = Counter()
    file = change.by_path.get(path)
    # A class repeats both a value and a type.
    for repeat in dict.fromkeys(codebase.facts(read_repeats, path) or ()):
        if repeat.noun == "name" and _shares_name_with_imported_type(codebase, path, repeat):
            continue
        counts[repeat.name] += 1
        detail = f"the {repeat.noun} `{repeat.name}` is already at line {repeat.first_line}"
        if repeat.first_line == repeat.line:
            detail = f"the {repeat.noun} `{repeat.name}` is on this line twice"
        # Where the later one is old, the new key or import above it is at fault.
        line = repeat.line
        is_old = file is not None and not file.touches(line, line)
        if is_old and (repeat.noun == "key" or _imports_of(codebase, path, repeat.name)):
            detail = f"the {repeat.noun} `{repeat.name}` is also at line {line}"
            line = repeat.first_line
        # The count tells a further repeat from one that was there.
        subject = f"{repeat.noun} {repeat.name} {counts[repeat.name]}"
        yield Fault(subject, line, detail, note=_is_harmless(path, repeat))
    if file and "export *" in file.added_text:
        yield from _exported_by_two_stars(codebase, path)


def _is_harmless(path: str, repeat: Repeat) -> bool:
    """A key that is repeated with its value changes nothing. Only TypeScript refuses it."""
    is_typescript = path.endswith((".ts", ".tsx", ".mts", ".cts"))
    return repeat.noun == "key" and repeat.has_same_value and not is_typescript


def _exported_by_two_stars(codebase: Codebase, path: str) -> Iterator[Fault]:
    """A barrel offers neither of two things that its `export *` statements give under one name."""
    imports = codebase.view(Imports)
    module = imports.module(path)
    if module is None or ecosystem_of(path) != "npm":
        return
    passed_on = [(link, each.alias) for link in imports.links(path) for each in link.statement.bindings]
    passed_on = [(link, alias) for link, alias in passed_on if link.statement.is_export]
    chosen = {"default", *module.exports, *(alias for _, alias in passed_on)}
    stars = [link for link, alias in passed_on if alias == WHOLE_MODULE and link.target.file]
    sources: dict[str, Link] = {}
    for link in stars if len(stars) > 1 else ():
        for name in sorted(imports.exported_names(link.target.name) - chosen):
            first = sources.setdefault(name, link)
            if first == link:
                continue
            origins = {imports.exported(each.target.name, name) for each in (first, link)}
            if len(origins) == 2 and all(origin.kind == "file" for origin in origins):
                detail = f"`{first.statement.specifier}` and `{link.statement.specifier}` both export `{name}`"
                yield Fault(f"name {name} 1", link.statement.line, detail, certain=False)


def _shares_name_with_imported_type(codebase: Codebase, path: str, repeat: Repeat) -> bool:
    """TypeScript lets a component have the name of the type that it shows."""
    imported = _imports_of(codebase, path, repeat.name)
    if len(imported) != 1 or imported[0][1].line != repeat.first_line or imported[0][0].statement.timing == "types":
        return False
    return codebase.view(ImportGraph).is_type(*imported[0])


def _imports_of(codebase: Codebase, path: str, name: str) -> list[tuple[Link, Binding]]:
    links = codebase.view(Imports).links(path)
    return [(link, binding) for link in links for binding in link.statement.bindings if binding.alias == name]
