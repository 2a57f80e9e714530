"""Ticked tasks that say to change a component, a class or a function, against the files that the work changed."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.change.model import Change
from leadtech_bmad_mcp.checks.claims.numbering import without_label
from leadtech_bmad_mcp.checks.claims.state import new_claims, story_at_baseline, story_hit
from leadtech_bmad_mcp.checks.claims.work import may_predate_baseline, notes_on, ticked_tasks
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Claim, Patch
from leadtech_bmad_mcp.rulebook.words import Words

# One plain word may be anything, so it needs two parts, as `CartLine` or `cart_line` has.
_NAME = re.compile(r"`(\w*(?:[a-z][A-Z]|[a-z]_[a-z])\w*)(?:\(\))?`")
_LINES_OF_A_USE = 10


def unchanged_name(patch: Patch, words: Words) -> Iterator[Hit]:
    for claim in new_claims(patch):
        lines = _names_to_change(claim, words)
        if not lines or patch.codebase is None:
            continue
        change = claim.work.change
        earlier = story_at_baseline(claim)
        if change.is_bookkeeping or change.gaps or (earlier and ticked_tasks(earlier)):
            continue
        written = _written_code(change)
        judged = set(change.by_path)
        for name, line in lines.items():
            if name in written or notes_on(claim.story, name):
                continue
            home = _home_of(patch.codebase, name)
            if home and home not in judged:
                judged.add(home)
                hit = story_hit(claim, line, f"`{name}` in {home} is unchanged", name)
                yield replace(hit, note=bool(may_predate_baseline(claim, [home])))


def _names_to_change(claim: Claim, words: Words) -> dict[str, int]:
    """Return the line of the first ticked task for each name. A task that names a file is judged by that file."""
    lines: dict[str, int] = {}
    for task in ticked_tasks(claim.story):
        if task.files or task.follow_up or words.holds("no_edit", task.text):
            continue
        for found in _NAME.finditer(task.text):
            if words.holds("editing", without_label(task.text[: found.start()])):
                lines.setdefault(found[1], task.line)
                break
    return lines


def _written_code(change: Change) -> str:
    """Return the source around each edit. The task may be met where the thing is used, as by passing it a prop."""
    passages = []
    for file in change.files:
        if file.kind != "source":
            continue
        lines = file.after.split("\n")
        for hunk in file.hunks:
            passages += lines[max(hunk.start - _LINES_OF_A_USE, 0) : hunk.end] + hunk.removed
    return "\n".join(passages)


def _home_of(codebase: Codebase, name: str) -> str | None:
    """Return the product file that declares the name, if there is just one."""
    homes = []
    for path in codebase.files_with(name):
        module = codebase.view(Imports).module(path) if codebase.role(path) == "product" else None
        if module and any(declaration.name == name for declaration in module.declarations):
            homes.append(path)
    return homes[0] if len(homes) == 1 else None
