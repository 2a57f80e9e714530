"""A module that needs Node.js, among those that Next.js bundles for the browser or for the Edge runtime."""

import functools
import re
from collections.abc import Iterable, Iterator

from leadtech_bmad_mcp.checks.between_files import Fault, FaultFinder, new_faults, new_links
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.import_graph import ImportGraph
from leadtech_bmad_mcp.codebase.imports import Link
from leadtech_bmad_mcp.codebase.names.javascript import read_names_needed_at_run_time
from leadtech_bmad_mcp.codebase.rendering import Rendering
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.regexes import any_of, compiled
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.words import Words


def server_modules_in_browser(mapped: MappedChange, paths: list[str], words: Words) -> Iterator[Hit]:
    rendering = mapped.after.view(Rendering)
    find = _finder_of(words["node_modules"] + words["server_modules"])
    clients = set()
    for path in paths:
        becomes_client = "use client" in mapped.change.by_path[path].added_text
        # This comes first, since the search for a file's users is the costly step.
        if not becomes_client and not _comes_to_need_a_server(find, mapped, path):
            continue
        if rendering.says(path, "use server"):
            continue
        client = rendering.client_of(path)
        if client is not None:
            clients.add(client)
    hits = new_faults(mapped, clients, functools.partial(_in_client, find))
    yield from _one_for_each_cause(hits)


def node_modules_on_edge(mapped: MappedChange, paths: list[str], words: Words) -> Iterator[Hit]:
    find = _finder_of(words["node_modules"] + words["not_on_edge"])
    edge_files = mapped.after.view(Rendering).edge_files(paths)
    yield from new_faults(mapped, edge_files, functools.partial(_on_edge, find))


def _finder_of(modules: list[str]) -> FaultFinder:
    return functools.partial(_forbidden_imports, compiled(any_of(modules)))


def _comes_to_need_a_server(find: FaultFinder, mapped: MappedChange, path: str) -> bool:
    if not new_links(mapped, path):
        return False
    return any(find(mapped.after, path)) and not any(find(mapped.before, path))


def _in_client(find: FaultFinder, codebase: Codebase, path: str) -> Iterable[Fault]:
    return find(codebase, path) if codebase.view(Rendering).says(path, "use client") else []


def _on_edge(find: FaultFinder, codebase: Codebase, path: str) -> Iterable[Fault]:
    return find(codebase, path) if path in codebase.view(Rendering).edge_files([path]) else []


def _forbidden_imports(forbidden: re.Pattern[str], codebase: Codebase, path: str) -> Iterator[Fault]:
    """Yield the file's first import that leads to a forbidden module."""
    rendering = codebase.view(Rendering)
    for way in rendering.ways_from(path):
        name = _forbidden_name(forbidden, codebase, way[-1])
        if name is None:
            continue
        detail = f"it imports `{name}`"
        if len(way) > 1:
            detail = f"`{way[0].statement.specifier}` leads to `{name}`, which `{way[-1].path}` imports"
        yield Fault(f"{name} {way[-1].path}", way[0].statement.line, detail)
        return


def _forbidden_name(forbidden: re.Pattern[str], codebase: Codebase, link: Link) -> str | None:
    """Return the module, or the one name of it, that this import may not take."""
    specifier = link.statement.specifier
    if link.target.file is None and forbidden.fullmatch(specifier.removeprefix("node:")):
        return specifier if codebase.view(ImportGraph).runs(link) else None
    for binding in link.statement.bindings:
        if forbidden.fullmatch(f"{specifier} {binding.name}"):
            values = codebase.facts(read_names_needed_at_run_time, link.path) or frozenset()
            return binding.name if binding.alias in values else None
    return None


def _one_for_each_cause(hits: Iterable[Hit]) -> Iterable[Hit]:
    by_cause: dict[str, Hit] = {}
    for hit in hits:
        by_cause.setdefault(hit.text, hit)
    return by_cause.values()
