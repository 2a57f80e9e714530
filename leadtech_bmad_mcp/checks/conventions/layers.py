"""Shared code that imports from a page or from an application."""

from collections.abc import Iterator

from leadtech_bmad_mcp.checks.between_files import new_links
from leadtech_bmad_mcp.codebase.import_graph import ImportGraph
from leadtech_bmad_mcp.codebase.imports import Link
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words


def upward_imports(patch: Patch, words: Words) -> Iterator[Hit]:
    mapped = patch.mapped
    if mapped is None:
        return
    for file in patch.change.files:
        if file.role != "product" or file.status == "deleted":
            continue
        for link in new_links(mapped, file.path):
            if _points_up(link, words) and _is_new_at_run_time(mapped, link):
                line = link.statement.line
                target = link.target.name
                yield Hit(file.path, line, f"it imports `{target}`", mapped.after.line(file.path, line), target)
                break


def _points_up(link: Link, words: Words) -> bool:
    target = link.target.file or ""
    if link.path.startswith(("packages/", "libs/")) and target.startswith("apps/"):
        return True
    is_shared = words.regex("shared_files").search(link.path) and not words.regex("page_folders").search(link.path)
    if not is_shared or not words.regex("page_files").search(target):
        return False
    # A shell or a router shows the page itself, which is its job.
    names = [binding.name for binding in link.statement.bindings if binding.name != "default"]
    return any(name[0].islower() or name.isupper() for name in names)


def _is_new_at_run_time(mapped: MappedChange, link: Link) -> bool:
    earlier = mapped.before.view(ImportGraph).loaded_by(mapped.path_before(link.path))
    is_known = any(other.target.name == mapped.path_before(link.target.name) for other in earlier)
    return not is_known and mapped.after.view(ImportGraph).runs(link)
