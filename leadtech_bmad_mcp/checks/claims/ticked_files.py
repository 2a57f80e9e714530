"""Ticked tasks that say to create or change a file, against the files that the work changed."""

import posixpath
from collections.abc import Iterator

from leadtech_bmad_mcp.checks.claims.state import new_claims, rests_on_guess, story_at_baseline, story_hit
from leadtech_bmad_mcp.checks.claims.unknown_paths import hedge_absence, made_up_paths
from leadtech_bmad_mcp.checks.claims.work import (
    is_source_or_test,
    may_predate_baseline,
    notes_on,
    speaks_of,
    ticked_tasks,
)
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import words_of
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Claim, Patch
from leadtech_bmad_mcp.rulebook.words import Words
from leadtech_bmad_mcp.story.locate import PathIndex


def unchanged_target(patch: Patch, words: Words) -> Iterator[Hit]:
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
                yield hedge_absence(patch, replace(hit, note=_has_stand_in(claim, path, tasks[path].text, words)))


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


def _has_stand_in(claim: Claim, path: str, task_text: str, words: Words) -> bool:
    """Tell whether the code of a file that was never written may be in another. A plan only guesses where it will go.

    Such a file has all the words of the missing one's name, or is new and is named after what the task describes.
    """
    change = claim.work.change
    kind = change.classifier.kind(path)
    wanted = _words_of_name(path, words)
    described = set(words_of(task_text.replace(path, "")))
    for file in change.files:
        if file.kind != kind:
            continue
        if speaks_of(f"{file.path} {file.added_text}", wanted):
            return True
        if file.status == "added" and _words_of_name(file.path, words) <= described:
            return True
    return False


def _words_of_name(path: str, words: Words) -> set[str]:
    """Return the words that tell a file from others. One with a name that its framework sets goes by its folder."""
    folder, name = posixpath.split(path)
    telling = set(words_of(posixpath.splitext(name)[0])).difference(words["fixed_names"])
    return telling or set(words_of(posixpath.basename(folder)))
