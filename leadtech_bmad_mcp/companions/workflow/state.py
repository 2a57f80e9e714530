"""`_bmad/state.json`. Its first six keys, and theirs, are those of the OpenClaw BMad plugin."""

from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import Field

from leadtech_bmad_mcp.companions.statefile import StateFile, Stored, now

Mode = Literal["normal", "interactive", "yolo"]


class Active(Stored):
    id: str
    agent_id: str = ""
    agent_name: str = ""
    mode: Mode = "normal"
    current_step: int = 1
    total_steps: int | None = None
    current_step_file: str = ""
    output_file: str | None = None
    started_at: datetime = Field(default_factory=now)
    step_id: str | None = None
    """`current_step` cannot tell `2` from `2b`."""
    resume_at: int | None = None
    """Where a step that was too long for one result goes on."""
    saved: list[str] = Field(default_factory=list)


class Completed(Stored):
    id: str
    agent_id: str = ""
    output_file: str | None = None
    completed_at: datetime = Field(default_factory=now)
    adopted: bool = False
    """Its output was there before the project was initialised."""


class Artefact(Stored):
    path: str
    workflow: str
    sha256: str
    saved_at: datetime = Field(default_factory=now)
    earlier_versions: list[str] = Field(default_factory=list)


class State(Stored):
    project_name: str
    project_path: str
    created_at: datetime
    current_phase: str
    active_workflow: Active | None
    completed_workflows: list[Completed]
    artifacts: list[Artefact] = Field(default_factory=list)

    def artefact_paths(self) -> list[str]:
        """The latest first."""
        paths = [*(each.output_file for each in self.completed_workflows), *(each.path for each in self.artifacts)]
        return list(dict.fromkeys(filter(None, reversed(paths))))


def state_file(root: Path) -> StateFile[State]:
    return StateFile(root, "_bmad/state.json", State)
