"""Whether a story was approved as documents or verification only."""

from typing import TYPE_CHECKING

from leadtech_bmad_mcp.change.kinds import Classifier
from leadtech_bmad_mcp.checks.claims.numbering import without_label
from leadtech_bmad_mcp.checks.claims.state import story_at_baseline
from leadtech_bmad_mcp.rulebook.subjects import Claim
from leadtech_bmad_mcp.rulebook.words import Words

# Every `check` imports this module, and few have a story to read.
if TYPE_CHECKING:
    from leadtech_bmad_mcp.story.model import Story, Task


def is_approved_without_code(claim: Claim, words: Words) -> bool:
    """It is judged by the story as it was before the work: what an agent writes afterwards does not count."""
    story = _before_work(claim)
    if story is None:
        return False
    classifier = claim.work.change.classifier
    if any(task.target and not _is_document(task.target, classifier) for task in story.tasks):
        return False
    if words.holds("verification_titles", story.title):
        return True
    if any(words.holds("no_code", line) for line in story.plan.split("\n")):
        return True
    main_tasks = [task for task in story.tasks if task.depth == 0]
    return bool(main_tasks) and all(_needs_no_code(task, classifier, words) for task in main_tasks)


def _before_work(claim: Claim) -> "Story | None":
    """The last version that waited for its work, else the first that was in progress."""
    history = claim.work.history
    if history and history.commits:
        newest_first = (story for _, story in history.versions())
    else:
        newest_first = (story for story in [story_at_baseline(claim)] if story)
    first_in_progress = None
    for story in newest_first:
        if story.status in ("ready", "draft"):
            return story
        if story.status == "in-progress":
            first_in_progress = story
    return first_in_progress


def _needs_no_code(task: "Task", classifier: Classifier, words: Words) -> bool:
    if task.target:
        return _is_document(task.target, classifier)
    return words.holds("no_code_tasks", without_label(task.text))


def _is_document(path: str, classifier: Classifier) -> bool:
    return classifier.kind(path) in ("docs", "artefact")
