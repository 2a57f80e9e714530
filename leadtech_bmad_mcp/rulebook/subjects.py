"""What the rules on a whole patch, or on a plan, get to look at."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from leadtech_bmad_mcp.change.model import Change
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.story.model import Story, StoryStatus


@dataclass(frozen=True)
class Claim:
    """A story that says it is implemented: it was given with the call, or the change moves it to review or done."""

    story: Story
    work: Change
    """The story's whole work, from its baseline to the end of the change."""
    baseline_known: bool
    """False where the baseline is a guess. What rests on a guess must not block."""
    given: bool = False
    previous_status: StoryStatus | None = None
    """Before the change that is being judged."""
    at_baseline: Story | None = None


@dataclass(frozen=True)
class Patch:
    project: Project
    change: Change
    claims: list[Claim] = field(default_factory=list)
    claimed: bool = False
    """The caller says that this is an implementation."""
    branch_work: Callable[[], Change | None] = lambda: None
    """All that the branch holds, where the caller left the base open."""


@dataclass(frozen=True)
class Plan:
    project: Project
    story: Story

    @cached_property
    def folded(self) -> str:
        """The plan in lower case and without accents, line for line."""
        return fold(self.story.plan)

    def hit(self, position: int, detail: str = "") -> Hit:
        """A hit on the line of this position in `folded`."""
        line = self.folded.count("\n", 0, position)
        return Hit(self.story.path, line + 1, detail, self.story.plan.split("\n", line + 1)[line])
