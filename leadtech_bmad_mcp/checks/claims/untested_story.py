"""A story that changes source and no test."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.claims.state import new_claims, rests_on_guess, story_at_baseline, story_hit
from leadtech_bmad_mcp.checks.claims.work import changed_sources, may_predate_baseline, own_files
from leadtech_bmad_mcp.project.enumerations import first_few
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import shorten
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Claim, Patch
from leadtech_bmad_mcp.rulebook.words import Words
from leadtech_bmad_mcp.story.locate import PathIndex
from leadtech_bmad_mcp.story.markdown import list_item

if TYPE_CHECKING:
    from leadtech_bmad_mcp.story.model import Story

_MODULES_FOR_EACH_TEST = 6


def untested(patch: Patch, words: Words) -> Iterator[Hit]:
    for claim in new_claims(patch):
        story = claim.story
        if words.holds("needs_no_test", story.title):
            continue
        change = claim.work.change
        # Rust keeps tests beside the code.
        if any(file.kind == "test" or "#[test]" in file.added_text for file in change.files):
            continue
        sources = [file for file in changed_sources(change) if not words.holds("declarative_files", file.path)]
        own = [file for file in own_files(claim, sources) if file.role == "product"]
        if not own:
            continue
        detail = first_few([file.path for file in own], 3)
        promise = _ticked_tests(story, words)
        if promise:
            detail += f', although "{shorten(promise, 70)}" is ticked'
        hit = story_hit(claim, story.status_line, detail, " ".join(file.path for file in sources))
        is_due = bool(promise) or (_adds_logic_unexplained(story, own, words) and _is_testing_the_custom(patch))
        yield replace(hit, note=not is_due or _may_be_tested_earlier(patch, claim))


def _may_be_tested_earlier(patch: Patch, claim: Claim) -> bool:
    """Tell whether the tests in the File List may have been written for the story before its baseline."""
    story, change = claim.story, claim.work.change
    existing = PathIndex(change.after.paths)
    named = [path for name in story.listed_paths for path in existing.find(name)]
    tests = {path for path in named if change.classifier.kind(path) == "test"}
    if not tests:
        return False
    earlier = story_at_baseline(claim)
    if earlier is not None and any(task.done for task in earlier.tasks):
        return True
    return rests_on_guess(patch, claim) and bool(may_predate_baseline(claim, sorted(tests)))


def _ticked_tests(story: "Story", words: Words) -> str | None:
    """Return the first ticked box that says that tests were written, among the tasks or in a checklist."""
    set_aside = {task.line for task in story.tasks if task.deferred or task.follow_up}
    for number, role, line in story.prose:
        item = list_item(line)
        if item is None or item.box not in ("x", "X") or role in ("review", "follow-up") or number in set_aside:
            continue
        if words.holds("test_tasks", item.text) and not words.holds("test_runs", item.text):
            return item.text
    return None


def _adds_logic_unexplained(story: "Story", files: list[FileChange], words: Words) -> bool:
    """Tell whether the story is mostly logic, adds a module of it, and gives no reason for leaving that untested."""
    logic = [file for file in files if not words.holds("views", file.path)]
    if 2 * len(logic) < len(files) or not any(file.status == "added" for file in logic):
        return False
    return not words.holds("reasons", story.text)


def _is_testing_the_custom(patch: Patch) -> bool:
    """Tell whether the project has enough tests for its size that a reviewer expects one with each new module."""
    codebase = patch.codebase
    if codebase is None:
        return True
    roles = Counter(map(codebase.role, codebase.paths))
    return (roles["test"] + 1) * _MODULES_FOR_EACH_TEST >= roles["product"]
