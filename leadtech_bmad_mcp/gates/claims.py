"""The stories that a change claims to implement."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from leadtech_bmad_mcp.change.from_git import read_git
from leadtech_bmad_mcp.change.model import Change, FileChange
from leadtech_bmad_mcp.change.snapshots import InMemory, Revision
from leadtech_bmad_mcp.gates.baseline import find_baseline
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.text import DOCUMENT_LIMIT
from leadtech_bmad_mcp.rulebook.story_history import story_after, story_before
from leadtech_bmad_mcp.rulebook.subjects import Claim, Work
from leadtech_bmad_mcp.story.model import Story


def find_claims(root: Path, change: Change, given: Story | None, base_given: bool) -> list[Claim]:
    finder = _WorkFinder(root, change, base_given)
    claims = []
    if given:
        file = change.by_path.get(given.path or "")
        previous = story_before(change, file).status if file else given.status
        claims.append(Claim(given, functools.partial(finder.work, given, True), True, previous))
    for file in _story_files(change, given):
        story = story_after(change, file)
        if story.status in ("review", "done") and story.is_story:
            previous = story_before(change, file).status
            if previous != story.status:
                claims.append(Claim(story, functools.partial(finder.work, story, False), False, previous))
    return claims


def _story_files(change: Change, given: Story | None) -> Iterator[FileChange]:
    for file in change.files:
        is_whole = not file.partial and file.status != "deleted" and len(file.after) <= DOCUMENT_LIMIT
        if file.may_be_story and is_whole and not (given and given.path == file.path):
            yield file


@dataclass
class _WorkFinder:
    root: Path
    change: Change
    base_given: bool

    def __post_init__(self) -> None:
        # Stories that are closed together often share a baseline.
        self.since = functools.cache(self._since)

    def work(self, story: Story, is_given: bool) -> Work:
        after = self.change.after
        if (self.base_given and is_given) or isinstance(after, InMemory):
            return Work(self.change, self.base_given and is_given)
        judged_commit = after.name if isinstance(after, Revision) else ""
        try:
            baseline = find_baseline(self.root, story, judged_commit or "HEAD")
            # A pull request's base is a better guess than ours, but the story may have started before it.
            if baseline and baseline.commit != judged_commit and (baseline.known or not self.base_given):
                return Work(self.since(baseline.commit), baseline.known)
        except LeadtechError:
            pass  # A shallow clone, or work past the size limit: the change itself is the best guess.
        return Work(self.change, False)

    def _since(self, commit: str) -> Change:
        change = self.change
        assert not isinstance(change.after, InMemory)
        is_same = isinstance(change.before, Revision) and change.before.name == commit
        return change if is_same else read_git(commit, change.after, change.classifier)
