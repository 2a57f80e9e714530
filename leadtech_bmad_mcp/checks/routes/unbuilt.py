"""Tells a request that misses its route from a client that is written before its server."""

from collections.abc import Iterator

from leadtech_bmad_mcp.checks.reach.stories import Stories
from leadtech_bmad_mcp.checks.references.reporting import with_others
from leadtech_bmad_mcp.checks.routes.requests import NOTHING_SIMILAR
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch

# So many are no slips: the server is still to come, or the map does not see it.
_MANY = 3


def weighed(patch: Patch, hits: list[Hit]) -> Iterator[Hit]:
    """Yield the hits. Many that nothing on the server resembles become one, which is a note until the work is done."""
    unbuilt = [hit for hit in hits if not hit.note and hit.kind == NOTHING_SIMILAR]
    if len(unbuilt) < _MANY:
        yield from hits
        return
    yield from (hit for hit in hits if hit not in unbuilt)
    first, *others = unbuilt
    is_finished = Stories(patch).are_finished
    alone = replace(first, detail=first.detail.removesuffix(first.others), certain=False, note=not is_finished)
    yield with_others(alone, [f"`{hit.path}:{hit.line}`" for hit in others])
