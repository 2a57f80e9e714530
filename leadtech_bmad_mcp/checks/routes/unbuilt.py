"""Tells a request that misses its route from a client that is written before its server, or that nothing uses."""

from collections.abc import Iterator

from leadtech_bmad_mcp.checks.reach.changes import is_tiny
from leadtech_bmad_mcp.checks.reach.stories import Stories
from leadtech_bmad_mcp.checks.references.reporting import with_others
from leadtech_bmad_mcp.checks.routes.requests import NOTHING_SIMILAR
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.reach.loading import is_loaded_by_convention
from leadtech_bmad_mcp.codebase.reach.users import Users
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch

# So many are no slips: the server is still to come, or the map does not see it.
_MANY = 3


def weighed(patch: Patch, mapped: MappedChange, hits: list[Hit]) -> Iterator[Hit]:
    """Yield the hits. Many that nothing on the server resembles become one, which is a note until the work is done."""
    if is_tiny(mapped.after):
        yield from hits
        return
    unbuilt = []
    for hit in hits:
        if not hit.note and hit.kind == NOTHING_SIMILAR:
            unbuilt.append(hit)
        elif hit.path not in mapped.change.by_path and _is_in_unused_module(mapped.after, hit):
            yield replace(hit, note=True)
        else:
            yield hit
    if not unbuilt:
        return
    is_finished = Stories(patch).are_finished
    if len(unbuilt) < _MANY:
        for hit in unbuilt:
            yield replace(hit, note=not is_finished and _is_in_unused_module(mapped.after, hit))
        return
    first, *others = unbuilt
    alone = replace(first, detail=first.detail.removesuffix(first.others), certain=False, note=not is_finished)
    yield with_others(alone, [f"`{hit.path}:{hit.line}`" for hit in others])


def _is_in_unused_module(codebase: Codebase, hit: Hit) -> bool:
    assert hit.path is not None
    module = codebase.view(Imports).module(hit.path)
    if module is None or not module.exports or is_loaded_by_convention(codebase, hit.path):
        return False
    return not any(codebase.role(user) == "product" for user in codebase.view(Users).of_file(hit.path))
