"""What the reader understood of a story. Lines count from 1."""

from dataclasses import dataclass, field
from typing import Literal

StoryStatus = Literal["draft", "ready", "in-progress", "review", "done"]


@dataclass(frozen=True)
class Story:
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
    named_paths: list[str] = field(default_factory=list)
    """Every file path that the plan names."""
