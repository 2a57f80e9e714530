"""Ticked tasks that say to create or change a file, against the files that the work changed."""

import posixpath
from collections.abc import Iterator

from leadtech_bmad_mcp.checks.claims.state import new_claims, rests_on_guess, story_at_baseline, story_hit
from leadtech_bmad_mcp.checks.claims.unknown_paths import made_up_paths
from leadtech_bmad_mcp.checks.claims.work import (
    is_explained,
    is_source_or_test,
    may_predate_baseline,
    ticked_tasks,
)
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Claim, Patch
from leadtech_bmad_mcp.story.locate import PathIndex


def unchanged_target(patch: Patch) -> Iterator[Hit]:
    for claim in new_claims(patch):
        lines = {task.target: task.line for task in reversed(ticked_tasks(claim.story)) if task.target}
        if not lines or claim.work.change.is_bookkeeping:
            continue
        untouched = _untouched(claim, list(lines))
        if not untouched:
            continue
        existing = PathIndex(claim.work.change.after.paths)
        unchanged = [path for path in untouched if existing.has_like(path)]
        earlier = may_predate_baseline(claim, unchanged)
        for path in untouched:
            if path in unchanged and path not in earlier:
                hit = story_hit(claim, lines[path], f"{path} is unchanged", path)
            elif path not in unchanged and path in patch.once(made_up_paths):
                hit = story_hit(claim, lines[path], f"{path} does not exist", path)
            else:
                continue
            yield replace(
                hit, note=rests_on_guess(patch, claim) or _may_be_done_elsewhere(claim, path, path in unchanged)
            )


def _untouched(claim: Claim, targets: list[str]) -> list[str]:
    """Return the code files among the targets that the work did not change, and that nothing in the story excuses."""
    change = claim.work.change
    earlier = story_at_baseline(claim)
    ticked_before = {path for task in earlier.tasks if task.done for path in task.files} if earlier else set()
    changed = PathIndex(change.touched_paths)
    untouched = []
    for path in targets:
        if not is_source_or_test(change.classifier.kind(path)) or changed.has_like(path):
            continue
        if path not in ticked_before and not is_explained(claim.story, posixpath.basename(path)):
            untouched.append(path)
    return untouched


def _may_be_done_elsewhere(claim: Claim, path: str, exists: bool) -> bool:
    """Tell whether the work has a file of the same kind that no task names. A plan only guesses where code will go."""
    change = claim.work.change
    kind = change.classifier.kind(path)
    # A file that is there already is no guess, so only a change to another old file can take its place.
    files = [file.path for file in change.files if file.kind == kind and not (exists and file.status == "added")]
    index = PathIndex(files)
    planned = {found for task in claim.story.tasks for name in task.files for found in index.find(name)}
    return not planned.issuperset(files)
