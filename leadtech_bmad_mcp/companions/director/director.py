"""What the director's tools do: run the tests first, then judge and record under the state's lock."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import anyio
from msgspec import Struct

from leadtech_bmad_mcp.companions.child import Listener
from leadtech_bmad_mcp.companions.director import cycle, tdd
from leadtech_bmad_mcp.companions.director.coverage import Coverage, require_traceable, trace_spec
from leadtech_bmad_mcp.companions.director.evidence import Evidence
from leadtech_bmad_mcp.companions.director.locate import open_spec
from leadtech_bmad_mcp.companions.director.sides import Divider
from leadtech_bmad_mcp.companions.director.state import State, Store, TddStatus
from leadtech_bmad_mcp.companions.director.suite import run_suite
from leadtech_bmad_mcp.companions.snapshot import Code
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project

T = TypeVar("T")


class Director(Struct, frozen=True):
    project: Project
    store: Store

    @property
    def state(self) -> State:
        return self.store.read(self.project.root)

    async def check(self, reset_baseline: bool, limit: float, progress: Listener) -> TddStatus:
        return await self._after_tests(partial(tdd.record_run, reset_baseline=reset_baseline), limit, progress)

    async def suggest(self, limit: float, progress: Listener) -> tdd.Suggestion:
        return await self._after_tests(tdd.suggest, limit, progress)

    async def validate_refactor(self, limit: float, progress: Listener) -> tdd.RefactorVerdict:
        return await self._after_tests(tdd.judge_refactor, limit, progress)

    async def coverage(self, spec_path: str | None, limit: float, progress: Listener) -> Coverage:
        spec = open_spec(self.project, spec_path)
        require_traceable(spec)
        evidence = await self._run_tests(limit, progress)
        return await anyio.to_thread.run_sync(trace_spec, spec, evidence)

    async def start_cycle(
        self, goal: str, spec_path: str | None, max_iterations: int, restart: bool, limit: float, progress: Listener
    ) -> cycle.CycleStatus:
        spec = open_spec(self.project, spec_path).path if spec_path else None
        if not restart:
            cycle.require_no_cycle(self.state)

        def begin(state: State, evidence: Evidence) -> cycle.CycleStatus:
            if not restart:
                cycle.require_no_cycle(state)
            cycle.begin(state, evidence, goal, spec, max_iterations)
            return cycle.status_of(state)

        return await self._after_tests(begin, limit, progress)

    async def run_cycle_step(
        self, decision: cycle.Decision | None, reason: str, limit: float, progress: Listener
    ) -> cycle.CycleStatus:
        before = cycle.running(self.state)
        if (decision == "red") != bool(reason.strip()):
            raise LeadtechError('To go back to red, pass both `decision: "red"` and a `reason`. The history keeps it.')
        if decision == "red":
            return await anyio.to_thread.run_sync(self._go_back_to_red, reason)
        if before.step == "decide":
            return await anyio.to_thread.run_sync(self._decide, decision)
        if decision:
            raise LeadtechError(f"`{decision}` is for the step `decide`, and the cycle is at `{before.step}`.")

        def attempt(state: State, evidence: Evidence) -> cycle.CycleStatus:
            if state.cycle != before:
                raise LeadtechError("Another call moved the cycle while the tests ran. Call get_cycle_status.")
            cycle.attempt(state, evidence)
            return cycle.status_of(state)

        return await self._after_tests(attempt, limit, progress)

    def _go_back_to_red(self, reason: str) -> cycle.CycleStatus:
        with self.store.editing(self.project.root) as state:
            cycle.go_back_to_red(state, reason)
            return cycle.status_of(state)

    def _decide(self, decision: cycle.Decision | None) -> cycle.CycleStatus:
        with self.store.editing(self.project.root) as state:
            current = cycle.running(state)
            if current.step == "decide":
                tasks = open_spec(self.project, current.spec_path).tasks if current.spec_path else []
                cycle.decide(state, Divider(Code(self.project)), decision, sum(not task.done for task in tasks))
            return cycle.status_of(state)

    async def _run_tests(self, limit: float, progress: Listener) -> Evidence:
        divider = Divider(Code(self.project))
        # Read before the run, so that an edit made meanwhile is not taken as tested.
        await anyio.to_thread.run_sync(lambda: divider.now)
        return Evidence(await run_suite(self.project, limit, progress), divider)

    async def _after_tests(self, judge: Callable[[State, Evidence], T], limit: float, progress: Listener) -> T:
        # A corrupt state is refused before the tests take their time.
        await anyio.to_thread.run_sync(lambda: self.state)
        evidence = await self._run_tests(limit, progress)

        def record() -> T:
            with self.store.editing(self.project.root) as state:
                return judge(state, evidence)

        return await anyio.to_thread.run_sync(record)
