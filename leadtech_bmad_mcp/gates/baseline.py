"""Where a story's work began, in each of the project's repositories."""

import re

from msgspec import Struct

from leadtech_bmad_mcp.change.revisions import (
    branch_starts,
    commit_time,
    find_commit,
    last_commit_before,
    parent_of,
    unknown_revision,
)
from leadtech_bmad_mcp.change.snapshots import Revision, WorkTree
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.repository import Repository
from leadtech_bmad_mcp.rulebook.story_history import StoryHistory
from leadtech_bmad_mcp.story.model import Story


class Baseline(Struct, frozen=True):
    revision: Revision
    known: bool
    """False for a guess."""
    branch_start: Revision | None
    """For a guess: where the current branches left the default branch, if any did."""


class _Start(Struct, frozen=True):
    """What a story tells of its start, in one repository."""

    repository: Repository
    commit: str
    """The last commit before the work."""
    marker: str
    """The commit whose time is the start, by which it is found in the other repositories."""
    known: bool


class Baselines:
    """The histories and baselines of one call's stories. Each is looked up once."""

    def __init__(self, end: WorkTree | Revision) -> None:
        self._end = end
        self._project = end.project
        self._histories: dict[str, StoryHistory | None] = {}
        self._baselines: dict[tuple[str | None, str | None], Baseline | None] = {}

    def history(self, story: Story) -> StoryHistory | None:
        """The story's committed versions, or None if it is in no repository."""
        if story.path is None:
            return None
        if story.path not in self._histories:
            located = self._project.locate(story.path)
            self._histories[story.path] = located and StoryHistory(*located, self._end.tip_in(located[0]))
        return self._histories[story.path]

    def baseline(self, story: Story) -> Baseline | None:
        """Where the story's work began: its `baseline_commit`, else its move to in-progress, else a guess."""
        key = (story.path, story.baseline_commit)
        if key not in self._baselines:
            self._baselines[key] = self._find(story)
        return self._baselines[key]

    def require_stated_commit(self, story: Story) -> None:
        """Raise if the story names a `baseline_commit` that no repository has."""
        stated = _stated_commit(story)
        if stated and self._stated_start(story) is None:
            error = unknown_revision(self._project.repositories[0], stated)
            raise LeadtechError(f"The story's baseline_commit is missing. {error} Or give a base.")

    def _find(self, story: Story) -> Baseline | None:
        start = self._stated_start(story) or self._start_in_history(story)
        if start and start.known:
            return Baseline(self._revision_at(start, {}), True, None)
        starts = branch_starts(self._end)
        on_branches = Revision.of(self._project, starts) if starts else None
        if start:
            return Baseline(self._revision_at(start, starts), False, on_branches)
        return Baseline(on_branches, False, on_branches) if on_branches else None

    def _stated_start(self, story: Story) -> _Start | None:
        stated = _stated_commit(story)
        if stated is None:
            return None
        for repository in self._project.repositories:
            commit = find_commit(repository, stated)
            if commit:
                return _Start(repository, commit, commit, known=True)
        return None

    def _start_in_history(self, story: Story) -> _Start | None:
        history = self.history(story)
        if history is None:
            return None
        started = waiting = None
        known = False
        for commit, version in history.versions():
            if version.status in ("draft", "ready"):
                waiting = commit
                break
            started = commit
            known = known or version.status == "in-progress"
        if waiting and not known:
            return _Start(history.repository, waiting, waiting, known=False)
        if started is None:
            return None
        # A first commit brings in the whole project, which is no story's work.
        before = parent_of(history.repository, started) or started
        return _Start(history.repository, before, started, known)

    def _revision_at(self, start: _Start, preferred: dict[Repository, str]) -> Revision:
        """The start in every repository. A submodule's is on record; any other's is found by time."""
        commits = {start.repository: start.commit} | preferred
        for repository in self._project.repositories:
            if repository in commits or self._project.is_submodule(repository):
                continue
            seconds = commit_time(start.repository, start.marker)
            commit = last_commit_before(repository, self._end.tip_in(repository), seconds)
            if commit:
                commits[repository] = commit
        return Revision.of(self._project, commits)


def _stated_commit(story: Story) -> str | None:
    """Return the story's `baseline_commit` if it is a commit's id.

    BMAD writes `NO_VCS` where there is no repository.
    """
    stated = story.baseline_commit
    return stated if stated and re.fullmatch(r"[0-9a-fA-F]{4,64}", stated) else None
