"""Ticked tasks that say to create or change a file, against the files that the work changed."""

import posixpath
from collections.abc import Iterator

from leadtech_bmad_mcp.checks.claims.state import new_claims, rests_on_guess, story_at_baseline, story_hit
from leadtech_bmad_mcp.checks.claims.unknown_paths import hedge_absence, made_up_paths
from leadtech_bmad_mcp.checks.claims.work import is_source_or_test, may_predate_baseline, notes_on, ticked_tasks
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Claim, Patch
from leadtech_bmad_mcp.story.locate import PathIndex


def unchanged_target(patch: Patch) -> Iterator[Hit]:
    for claim in new_claims(patch):
        tasks = {task.target: task for task in reversed(ticked_tasks(claim.story)) if task.target}
        if not tasks or claim.work.change.is_bookkeeping:
            continue
        untouched = _untouched(claim, list(tasks))
        if not untouched:
            continue
        existing = PathIndex(claim.work.change.after.paths)
        unchanged = [path for path in untouched if existing.has_like(path)]
        earlier = may_predate_baseline(claim, unchanged)
        for path in untouched:
            if path in unchanged and path not in earlier:
                hit = story_hit(claim, tasks[path].line, f"{path} is unchanged", path)
                yield replace(hit, note=rests_on_guess(patch, claim) or _changes_an_unplanned_file(claim, path))
            elif path not in unchanged and path in patch.once(made_up_paths):
                hit = story_hit(claim, tasks[path].line, f"{path} does not exist", path)
                # A plan only guesses where new code will go.
                yield hedge_absence(patch, replace(hit, note=True))


def _untouched(claim: Claim, targets: list[str]) -> list[str]:
    """Return the code files among the targets that the work did not change, and that nothing in the story excuses."""
    change = claim.work.change
    earlier = story_at_baseline(claim)
    ticked_before = {path for task in earlier.tasks if task.done for path in task.files} if earlier else set()
    changed = PathIndex(change.touched_paths)
    untouched = []
    for path in targets:
        # A `.gitkeep` or a `.keep` only stands for its folder.
        is_code = is_source_or_test(change.classifier.kind(path)) and not path.endswith("keep")
        if not is_code or changed.has_like(path):
            continue
        if path not in ticked_before and not notes_on(claim.story, posixpath.basename(path)):
            untouched.append(path)
    return untouched


def _changes_an_unplanned_file(claim: Claim, path: str) -> bool:
    """Tell whether the work changes an old file of the same kind that no task names, and that may take its place."""
    change = claim.work.change
    kind = change.classifier.kind(path)
    files = [file.path for file in change.files if file.kind == kind and file.status != "added"]
    index = PathIndex(files)
    planned = {found for task in claim.story.tasks for name in task.files for found in index.find(name)}
    return not planned.issuperset(files)
