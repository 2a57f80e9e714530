"""A story's versions: in earlier commits, and on either side of a change."""

import functools
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from leadtech_bmad_mcp.change.model import Change, FileChange
from leadtech_bmad_mcp.change.snapshots import Snapshot
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.git import ask_git
from leadtech_bmad_mcp.project.repository import Repository
from leadtech_bmad_mcp.project.text import DOCUMENT_LIMIT, decode
from leadtech_bmad_mcp.story.model import Story
from leadtech_bmad_mcp.story.reader import read_story

_VERSIONS_READ = 40


@functools.lru_cache(maxsize=_VERSIONS_READ)
def parse_story(text: str, path: str | None) -> Story:
    """The story in a text. One call meets the same text on disk, in the change and in history, and parses it once."""
    return read_story(text, path)


class StoryHistory(Struct, frozen=True, dict=True):
    """The committed versions of one story."""

    repository: Repository
    git_path: str
    tip: str
    """The last commit to look at."""

    @cached_property
    def commits(self) -> list[str]:
        """Those that changed the story, the newest first."""
        options = (f"--max-count={_VERSIONS_READ}", self.tip, "--", self.git_path)
        return (ask_git(self.repository.top, "rev-list", *options) or "").split()

    def version(self, commit: str) -> Story:
        data = self.repository.objects.blob(f"{commit}:{self.git_path}", DOCUMENT_LIMIT)
        return parse_story(_saved_text(data or b""), self.repository.project_path(self.git_path))

    def versions(self) -> Iterator[tuple[str, Story]]:
        """Each commit with its version of the story, the newest first."""
        for commit in self.commits:
            yield commit, self.version(commit)


def story_before(change: Change, file: FileChange) -> Story:
    return _story(file.before, change.before, file.old_path or file.path)


def story_after(change: Change, file: FileChange) -> Story:
    return _story(file.after, change.after, file.path)


def _story(text: str, snapshot: Snapshot, path: str) -> Story:
    # A change reads every file as UTF-8, which loses the accents of a story saved as Windows-1252.
    data = snapshot.read(path) if "\ufffd" in text else None
    return parse_story(_saved_text(data) if data else text, path)


def _saved_text(data: bytes) -> str:
    try:
        return decode(data, "story").text
    except LeadtechError:
        return ""  # What is not text claims nothing.
