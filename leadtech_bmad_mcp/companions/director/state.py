"""`.director-mode-state.json`."""

import contextlib
import threading
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Literal

from msgspec import Struct, field
from pydantic import Field

from leadtech_bmad_mcp.companions.director.reports import TestKey
from leadtech_bmad_mcp.companions.results import Record
from leadtech_bmad_mcp.companions.snapshot import Snapshot
from leadtech_bmad_mcp.companions.statefile import StateFile, Stored, now

Phase = Literal["RED", "GREEN", "REFACTOR"]
CycleStep = Literal["red", "green", "refactor", "gate", "decide"]


class Failure(Record):
    test: str
    message: str


class TddStatus(Record):
    phase: Phase
    test_count: int
    passing_tests: int
    failing_tests: int
    skipped_tests: int
    last_run: datetime
    command: str
    problem: str | None
    """Why the suite is not green although no test fails."""
    failures: list[Failure]
    """The first few."""


class Baseline(Stored):
    """What later work is held against."""

    code: Snapshot
    passing: list[TestKey]
    support: dict[str, str] | None = None
    product: str | None = None
    """These two are as in `Sides`."""
    written_ahead: list[TestKey] = Field(default_factory=list)
    """Tests that failed when the cycle began, and can be its first red."""
    broken: list[TestKey] = Field(default_factory=list)
    """The other tests that failed then."""


class Attempt(Record):
    iteration: int
    step: CycleStep
    advanced: bool
    evidence: list[str]
    at: datetime = Field(default_factory=now)


class Cycle(Record):
    number: int
    goal: str
    spec_path: str | None
    max_iterations: int
    status: Literal["running", "finished", "limit-reached", "abandoned"] = "running"
    iteration: int = 1
    step: CycleStep = "red"
    reason: str | None = None
    """Why the agent went back to red. Until it leaves red, it may change earlier tests."""
    unwritten_tests: int = 0
    """Generated tests that are not filled in."""
    started_at: datetime = Field(default_factory=now)
    attempts: list[Attempt] = Field(default_factory=list)


class Metrics(Record):
    test_runs: int = 0
    green_runs: int = 0
    test_seconds: float = 0
    refactors_accepted: int = 0
    refactors_refused: int = 0
    cycles_started: int = 0
    cycles_finished: int = 0
    iterations_completed: int = 0


class State(Stored):
    tdd: TddStatus | None = None
    metrics: Metrics = Field(default_factory=Metrics)
    cycles: list[Cycle] = Field(default_factory=list)
    failing: list[TestKey] = Field(default_factory=list)
    """What failed in the latest red run since the baseline was taken."""
    baseline: Baseline | None = None
    cycle_start: Snapshot | None = None
    iteration_start: Baseline | None = None
    cycle_baseline: Baseline | None = None
    """The project when the cycle last advanced."""

    @property
    def cycle(self) -> Cycle | None:
        return self.cycles[-1] if self.cycles else None


class Store(Struct):
    """A server that may not write keeps its state in memory, starting from the file."""

    may_write: bool
    _unsaved: dict[Path, State] = {}
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def read(self, root: Path) -> State:
        return self._unsaved.get(root) or _file(root).read() or State()

    @contextlib.contextmanager
    def editing(self, root: Path) -> Iterator[State]:
        if self.may_write:
            with _file(root).editing(State()) as state:
                yield state
        else:
            with self._lock:
                state = self.read(root).model_copy(deep=True)
                yield state
                self._unsaved[root] = state


def _file(root: Path) -> StateFile[State]:
    return StateFile(root, ".director-mode-state.json", State)
