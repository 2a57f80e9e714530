"""A new cycle of imports that run as their modules load."""

import contextlib
import functools
import re
from collections.abc import Callable, Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from leadtech_bmad_mcp.checks.references.reporting import code_paths
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.import_graph import ImportGraph
from leadtech_bmad_mcp.codebase.imports import Imports, Link
from leadtech_bmad_mcp.codebase.modules.model import WHOLE_MODULE, Module
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch

_ENTRY_POINT = re.compile(r"(?:^|/)(?:app|index|main|server)\.\w+$")


def new_cycles(patch: Patch) -> Iterator[Hit]:
    # In Dart a cycle of libraries is ordinary, and does no harm.
    paths = [path for path in code_paths(patch.change, "npm", "python") if patch.change.by_path[path].kind == "source"]
    manifests = [file.path for file in patch.change.files if file.path.rpartition("/")[2] == "package.json"]
    if not (paths or manifests) or patch.mapped is None:
        return
    links = [link for path in paths for link in _new_links(patch.mapped, path)]
    yield from _between_files(patch.mapped, links)
    yield from _between_packages(patch.mapped, links, manifests)


def _new_links(mapped: MappedChange, path: str) -> list[Link]:
    links = mapped.after.view(ImportGraph).loaded_by(path)
    if not links:
        return []
    earlier = mapped.before.view(ImportGraph).loaded_by(mapped.path_before(path))
    known = {link.target.name for link in earlier}
    return [link for link in links if mapped.path_before(link.target.name) not in known]


def _between_files(mapped: MappedChange, links: list[Link]) -> Iterator[Hit]:
    graph = mapped.after.view(ImportGraph)
    newly_imported = {link.target.name for link in links}
    # A new file is in a cycle only if the change also imports it.
    added = {file.path for file in mapped.change.files if file.status == "added"}
    unreached = added - newly_imported
    links = [link for link in links if link.path not in unreached]
    # A new file must be imported. The import to give up is the one that leads back to old code.
    links.sort(key=lambda link: link.target.name in added)
    # This search is cheap. Only in what it leaves is each import checked for whether it really runs.
    tangled = _possibly_in_cycles([link.target.name for link in links], graph.files_loaded_by)

    @functools.cache
    def files_run_by(path: str) -> list[str]:
        return [file for file in graph.files_run_by(path) if file in tangled]

    reported: set[str] = set()
    for link in links:
        if link.path in reported or not tangled.issuperset([link.path, link.target.name]) or not graph.runs(link):
            continue
        way = _shortest_way(link.target.name, link.path, files_run_by)
        if way and reported.isdisjoint(way) and not _is_from_ui_kit(way):
            reported.update(way)
            hit = _hit(mapped.after, link.path, link.statement.line, [link.path, *way])
            yield replace(hit, note=_is_harmless(mapped, link, way))


def _is_harmless(mapped: MappedChange, link: Link, way: list[str]) -> bool:
    """Tell whether the cycle joins an old one, or is of a usual kind and leaves no needed name undefined."""
    steps = [link, *_steps_along(mapped.after.view(ImportGraph), way)]
    if ecosystem_of(link.path) == "python":
        is_usual = _loads_in_order(mapped.after, steps)
    else:
        has_barrel = any(step.statement.is_export for step in steps)
        is_usual = has_barrel and not _needs_undefined_name(mapped.after, steps, way)
    return is_usual or _was_tangled(mapped.before, way)


def _was_tangled(before: Codebase, way: list[str]) -> bool:
    old_files = [path for path in way if path in before.paths]
    tangled = _possibly_in_cycles(old_files, before.view(ImportGraph).files_run_by)
    return not tangled.isdisjoint(way)


def _needs_undefined_name(codebase: Codebase, steps: list[Link], way: list[str]) -> bool:
    graph = codebase.view(ImportGraph)
    # A module is still unfinished for its importer only if the program enters the cycle there.
    entries = [path for path in way if _may_be_entered_at(codebase, path, way)] or way
    return any(step.target.name in entries and graph.is_used_at_load(step) for step in steps)


def _may_be_entered_at(codebase: Codebase, path: str, way: list[str]) -> bool:
    if _ENTRY_POINT.search(path):
        return True
    importers = (link.path for link in codebase.view(Imports).importers(path))
    return any(other not in way and codebase.role(other) == "product" for other in importers)


def _loads_in_order(codebase: Codebase, steps: list[Link]) -> bool:
    """Tell whether Python finds each name. It runs a package's `__init__.py` before any module of that package."""
    packages = [step.path.removesuffix("__init__.py") for step in steps if step.path.endswith("/__init__.py")]
    for leaving in steps:
        own_package = leaving.path.removesuffix("__init__.py")
        if any(own_package.startswith(package) and own_package != package for package in packages):
            continue
        module = codebase.view(Imports).module(leaving.path) or Module()
        known = {declared.name for declared in module.declarations if declared.line < leaving.statement.line}
        for statement in module.imports:
            if statement.line < leaving.statement.line:
                known.update(binding.alias for binding in statement.bindings)
        returning = [step.statement for step in steps if step.target.name == leaving.path]
        wanted = {binding.name for statement in returning for binding in statement.bindings}
        if wanted - known - {WHOLE_MODULE}:
            return False
    return True


def _steps_along(graph: ImportGraph, way: list[str]) -> list[Link]:
    """Return the imports that run, from each file of the way to the next."""
    steps = [step for path, target in pairwise(way) for step in graph.loaded_by(path) if step.target.name == target]
    return [step for step in steps if graph.runs(step)]


def _possibly_in_cycles(starts: list[str], next_of: Callable[[str], list[str]]) -> set[str]:
    """Return the files that the starts reach, and that have a cycle both before and after them."""
    imported: dict[str, list[str]] = {}
    importers: dict[str, list[str]] = {}
    waiting = list(starts)
    for path in waiting:
        if path not in imported:
            imported[path] = next_of(path)
            waiting += imported[path]
            for file in imported[path]:
                importers.setdefault(file, []).append(path)
    return _left_unsorted(imported) & _left_unsorted(importers)


def _left_unsorted(graph: dict[str, list[str]]) -> set[str]:
    """Return what a topological sort cannot place, because it leads to a cycle."""
    sorter = TopologicalSorter(graph)
    with contextlib.suppress(CycleError):
        sorter.prepare()
    left = set(graph)
    while sorter.is_active():
        ready = sorter.get_ready()
        sorter.done(*ready)
        left.difference_update(ready)
    return left


def _is_from_ui_kit(way: list[str]) -> bool:
    """shadcn-vue writes each component to import its variants from the index that exports it."""
    return all("components/ui/" in path for path in way) and any(path.endswith(".vue") for path in way)


def _between_packages(mapped: MappedChange, links: list[Link], manifests: list[str]) -> Iterator[Hit]:
    before = mapped.before.view(ImportGraph)
    after = mapped.after.view(ImportGraph)
    seen: set[tuple[str, str]] = set()
    for path, line, needed in _workspaces_newly_asked_for(mapped, links, manifests):
        owner = after.workspace_of(path)
        if (owner, needed) in seen:
            continue
        seen.add((owner, needed))
        way = _shortest_way(needed, owner, after.needed_workspaces)
        if way and needed not in before.needed_workspaces(owner):
            seen.update(pairwise(way))
            yield _hit(mapped.after, path, line, [owner, *way], "the packages ")


def _workspaces_newly_asked_for(
    mapped: MappedChange, links: list[Link], manifests: list[str]
) -> Iterator[tuple[str, int, str]]:
    """Yield the file, the line and the name of each workspace package that another did not declare, and needs."""
    before = mapped.before.view(ImportGraph)
    after = mapped.after.view(ImportGraph)
    for link in links:
        owner = after.workspace_of(link.path)
        needed = after.workspace_of(link.target.name)
        if not owner or needed in ("", owner) or needed in before.declared_workspaces(owner):
            continue
        if mapped.after.role(link.path) == "product" and after.runs(link):
            yield link.path, link.statement.line, needed
    for path in manifests:
        owner = after.workspace_of(path)
        for name in after.declared_workspaces(owner):
            if name not in (owner, *before.declared_workspaces(owner)):
                yield path, _line_naming(mapped.after, path, name), name


def _line_naming(codebase: Codebase, path: str, name: str) -> int:
    before_it = (codebase.text(path) or "").partition(f'"{name}"')[0]
    return before_it.count("\n") + 1


def _shortest_way(start: str, goal: str, next_of: Callable[[str], Iterable[str]]) -> list[str]:
    """Return the steps from the start to the goal, with both, or an empty list if there is no way."""
    came_from = {start: start}
    waiting = [start]
    for step in waiting:
        if step == goal:
            way = [goal]
            while way[-1] != start:
                way.append(came_from[way[-1]])
            return way[::-1]
        for following in next_of(step):
            if following not in came_from:
                came_from[following] = step
                waiting.append(following)
    return []


def _hit(codebase: Codebase, path: str, line: int, cycle: list[str], opening: str = "") -> Hit:
    excerpt = codebase.line(path, line)
    steps = " → ".join(f"`{step}`" for step in cycle)
    return Hit(path, line, opening + steps, excerpt, cycle[1])
