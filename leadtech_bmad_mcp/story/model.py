"""What the reader understood of a story. Lines count from 1."""

from functools import cached_property

from msgspec import Struct

from leadtech_bmad_mcp.story.reviews.model import Review
from leadtech_bmad_mcp.story.vocabulary import SectionRole, StoryStatus

__all__ = ["Criterion", "GateRecord", "ListedFile", "ProseLine", "Story", "StoryStatus", "Task"]

ProseLine = tuple[int, SectionRole, str]
"""A line's number, the role of its section, and its text."""


class Criterion(Struct, frozen=True):
    id: str
    """As tasks cite it: `3`, `2.1`. Its position where the story does not number it."""
    text: str
    line: int


class Task(Struct, frozen=True):
    """A task or a subtask."""

    text: str
    done: bool
    line: int
    depth: int = 0
    checkbox: bool = True
    """False for a step that has no box to tick, and so is neither done nor open."""
    criteria: list[str] = []
    """The ids that it, or the heading above it, cites."""
    files: list[str] = []
    target: str | None = None
    """The file that it says to create or change."""
    deferred: bool = False
    follow_up: bool = False
    """Added by a review."""

    @property
    def is_open(self) -> bool:
        return self.checkbox and not (self.done or self.deferred or self.follow_up)


class ListedFile(Struct, frozen=True):
    path: str
    """As written, braces expanded. It may be a glob, a folder, absolute, or relative to a package."""
    line: int
    absent: bool = False
    """The list itself says that the file is deleted, moved or still to come."""


class GateRecord(Struct, frozen=True):
    tool: str
    line: int
    verdict: str | None = None
    timestamp: str | None = None
    digest: str | None = None
    decision: str | None = None
    rules: tuple[str, ...] = ()
    """The rule of each of its findings."""


class Story(Struct, frozen=True, dict=True):
    path: str | None
    """From the project's root; None for text that came without a file."""
    text: str
    """The story with what we wrote into it (guidance, checklists, gate records) blanked, line for line."""
    plan: str
    """`text` with what was written after coding (Dev Agent Record, reviews, change log) blanked too."""
    title: str = ""
    domain: str | None = None
    """Where the story states one."""
    status: StoryStatus | None = None
    baseline_commit: str | None = None
    named_paths: list[str] = []
    """Every file path that the plan names."""
    status_line: int | None = None
    criteria: list[Criterion] = []
    tasks: list[Task] = []
    files: list[ListedFile] = []
    """The File List."""
    listed_paths: list[str] = []
    """Every path in the File List, those in remarks and trees included."""
    file_list_line: int | None = None
    """None if the story has no such section."""
    frozen: str | None = None
    """The text of a 6.12 spec's `<frozen-after-approval>` block."""
    frozen_line: int | None = None
    is_spec: bool = False
    """A 6.12 spec, which has no File List and ends as `done` before its review."""
    records: list[GateRecord] = []
    prose: list[ProseLine] = []
    """Each line of `text` that is neither blank, code nor comment."""

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def review(self) -> Review:
        """What its reviews found. It is read on demand, since most calls do not need it."""
        from leadtech_bmad_mcp.story.reviews.reader import read_review

        return read_review(self.text)

    @property
    def is_story(self) -> bool:
        """Whether this is a story, and not a report, a retrospective or a loose plan."""
        if self.criteria and self.tasks:
            return True
        return self.status is not None and bool(self.criteria or self.tasks or self.is_spec)
