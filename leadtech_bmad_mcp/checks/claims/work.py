"""What the rules on a story's claims ask about its work."""

import re

from leadtech_bmad_mcp.change.commits import Commit, read_log
from leadtech_bmad_mcp.change.kinds import Kind
from leadtech_bmad_mcp.change.model import Change, FileChange
from leadtech_bmad_mcp.change.snapshots import Revision
from leadtech_bmad_mcp.checks.claims.state import story_at_baseline
from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.rulebook.story_history import story_after
from leadtech_bmad_mcp.rulebook.subjects import Claim
from leadtech_bmad_mcp.story.locate import PathIndex
from leadtech_bmad_mcp.story.model import Story, Task

MOST_CHECKED = 200
"""Of a story's files or tasks."""
MIGRATION = re.compile(r"(?i)(?:^|/)(?:migrations?|alembic|drizzle)/")
_NO_PRODUCT_CODE = re.compile(r"(?:\.config|(?:^|/)\.\w+rc|test-?utils?)\.[cm]?[jt]sx?$")
_FEW = 2
_COMMITS_BEFORE_A_STORY = 3
_LETTERS_OF_A_STEM = 5


def is_source_or_test(kind: Kind) -> bool:
    return kind in ("source", "test")


def changed_sources(change: Change) -> list[FileChange]:
    sources = (file for file in change.files if file.kind == "source" and file.added_text.strip())
    return [file for file in sources if not _NO_PRODUCT_CODE.search(file.path)]


def own_files(claim: Claim, files: list[FileChange]) -> list[FileChange]:
    """Return those that are the story's work. Where other commits may be in it, those are the ones that it names."""
    named = claim.story.listed_paths or claim.story.named_paths
    if not (files and named) or _is_alone(claim):
        return files
    index = PathIndex(file.path for file in files)
    own = {path for name in named for path in index.find(name)}
    return [file for file in files if file.path in own]


def _is_alone(claim: Claim) -> bool:
    """Tell whether everything since the baseline can be taken for this story's work."""
    work = claim.work
    if other_stories(work.change, claim.story):
        return False
    return work.baseline_known or claim.given or len(work.commits) <= 1


def speaks_of(code: str, words: set[str]) -> bool:
    """Tell whether the code has each of these words, whatever its ending."""
    lowered = code.lower()
    return all(word[:_LETTERS_OF_A_STEM] in lowered for word in words)


def ticked_tasks(story: Story) -> list[Task]:
    return [task for task in story.tasks if task.done and not task.deferred][:MOST_CHECKED]


def notes_on(story: Story, name: str) -> list[str]:
    """Return the lines written after coding that speak of it. There an agent says that it went another way."""
    notes = [line for _, role, line in story.prose if role in ("record", "review", "follow-up")]
    return [note for note in notes if fold(name) in fold(note)]


def may_predate_baseline(claim: Claim, paths: list[str]) -> list[str]:
    """Return those of these unchanged files that the story may have changed before its baseline.

    A baseline can be a guess, and that of a story which went back to in-progress comes after its first round of work.
    """
    if not paths:
        return []
    changed_before = claim.work.changed_earlier
    if not claim.work.baseline_known:
        if len(paths) > _FEW:
            return paths
        earlier = story_at_baseline(claim)
        was_waiting = earlier is not None and earlier.status in ("draft", "ready")
        if not (was_waiting or claim.given):
            commits = _last_commits_before(claim)
            if not commits:
                return paths
            changed_before = [*changed_before, *(path for commit in commits for path in commit.paths)]
    changed = PathIndex(changed_before)
    return [path for path in paths if changed.has_like(path)]


def _last_commits_before(claim: Claim) -> list[Commit]:
    """Return the commits that may hold the first work of a story which was committed late. A short history has none."""
    history, before = claim.work.history, claim.work.change.before
    if history is None or not isinstance(before, Revision):
        return []
    tip = before.tip_in(history.repository)
    return read_log(history.repository, f"{tip}~{_COMMITS_BEFORE_A_STORY}..{tip}")


def other_stories(change: Change, story: Story) -> list[Story]:
    """Return the stories that were worked on in the same stretch of history."""
    files = (file for file in change.files if file.may_be_story and file.path != story.path)
    stories = (story_after(change, file) for file in files)
    return [other for other in stories if other.is_story and other.status in ("in-progress", "review", "done")]
