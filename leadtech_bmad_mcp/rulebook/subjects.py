"""What the rules on a whole patch, or on a plan, get to look at."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

from msgspec import Struct

from leadtech_bmad_mcp.change.commits import Commit, commits_of, paths_changed_in
from leadtech_bmad_mcp.change.model import Change
from leadtech_bmad_mcp.change.snapshots import Revision
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.source import Sides

if TYPE_CHECKING:
    from leadtech_bmad_mcp.codebase.codebase import Codebase
    from leadtech_bmad_mcp.codebase.sides import MappedChange
    from leadtech_bmad_mcp.rulebook.story_history import StoryHistory
    from leadtech_bmad_mcp.story.model import Story, StoryStatus

T = TypeVar("T")


class Work(Struct, frozen=True, dict=True):
    """A story's whole work, from its baseline to the end of the change."""

    change: Change
    baseline_known: bool
    """False where the baseline is a guess. What rests on a guess must not block."""
    history: "StoryHistory | None" = None
    """None for a story that is in no repository."""
    is_on_branch: bool = False
    """Whether a guessed baseline is where the current branch began."""

    @cached_property
    def commits(self) -> list[Commit]:
        """The commits since the baseline, whichever story they are for."""
        return commits_of(self.change)

    @cached_property
    def changed_earlier(self) -> list[str]:
        """The files that changed from the story's first commit up to its baseline, where its work may have begun."""
        before = self.change.before
        if not isinstance(before, Revision):
            return []
        paths = []
        for repository in before.project.repositories:
            first = last = before.name_in(repository)
            history = self.history
            if history and history.repository == repository and history.commits:
                was_written = before.read(repository.project_path(history.git_path)) is not None
                first = history.commits[-1] if was_written else last
            paths += paths_changed_in(repository, first, last)
        return paths


class Claim(Struct, frozen=True, dict=True):
    """A story that says it is implemented: it was given with the call, or the change moves it to review or done."""

    story: "Story"
    find_work: Callable[[], Work]
    given: bool = False
    previous_status: "StoryStatus | None" = None
    """Before the change that is being judged."""

    @cached_property
    def work(self) -> Work:
        """The story's whole work. Finding it calls git, so a check should first ask what the story alone can tell."""
        return self.find_work()


class Patch(Struct, frozen=True, dict=True):
    project: Project
    change: Change
    claims: list[Claim] = []
    claimed: bool = False
    """The caller says that this is an implementation."""
    recording: bool = False
    """The result is about to be written into the story that was given."""
    gives_record: bool = True
    """The result carries a gate record. A rule's example has no result."""

    @cached_property
    def _answers(self) -> dict[Callable[["Patch"], Any], Any]:
        return {}

    def once(self, question: Callable[["Patch"], T]) -> T:
        """Return what a function says of this patch. It is asked once, however many checks need the answer."""
        if question not in self._answers:
            self._answers[question] = question(self)
        return cast(T, self._answers[question])

    @cached_property
    def mapped(self) -> "MappedChange | None":
        """The map of the project before and after the change, or None where only a diff is known."""
        from leadtech_bmad_mcp.codebase.sides import map_change

        return map_change(self.change)

    @property
    def codebase(self) -> "Codebase | None":
        """The map of the project after the change."""
        return self.mapped.after if self.mapped else None

    @cached_property
    def sides(self) -> dict[str, Sides]:
        """Each changed file before and after, by its path. Checks that read the same file share its tree."""
        return {file.path: Sides(self.change, file) for file in self.change.files}


class Plan(Struct, frozen=True, dict=True):
    project: Project
    story: "Story"

    @cached_property
    def folded(self) -> str:
        """The plan in lower case and without accents, line for line."""
        return fold(self.story.plan)

    @cached_property
    def codebase(self) -> "Codebase":
        """The map of the project as it is on disk."""
        from leadtech_bmad_mcp.codebase.sides import map_work_tree

        return map_work_tree(self.project)

    def hit(self, position: int, detail: str = "") -> Hit:
        """A hit on the line of this position in `folded`."""
        line = self.folded.count("\n", 0, position)
        return Hit(self.story.path, line + 1, detail, self.story.plan.split("\n", line + 1)[line])
