"""A planned endpoint that has no word of who may call it."""

from collections.abc import Iterator

from leadtech_bmad_mcp.codebase.routes.view import Routes
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.plan_matcher import line_hit
from leadtech_bmad_mcp.rulebook.subjects import Plan
from leadtech_bmad_mcp.rulebook.words import Words


def new_endpoint(plan: Plan, words: Words) -> Iterator[Hit]:
    """It is a note where the server's routes have settled who may call, since the patch is compared with them."""
    for number, line in enumerate(plan.folded.split("\n"), 1):
        if words.holds("endpoints", line):
            yield replace(line_hit(plan, number), note=plan.codebase.view(Routes).show_habits)
            return
