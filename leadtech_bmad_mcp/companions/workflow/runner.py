"""What each tool of the workflow toolset does. Every change of state happens under the file's lock."""

import os
from functools import cached_property
from pathlib import Path, PurePosixPath

from msgspec import Struct

from leadtech_bmad_mcp.companions.gate import gate_objections
from leadtech_bmad_mcp.companions.snapshot import Code, Snapshot
from leadtech_bmad_mcp.companions.workflow.artefacts import Artefacts, with_managed_block
from leadtech_bmad_mcp.companions.workflow.assignment import checked_text, find_story
from leadtech_bmad_mcp.companions.workflow.catalogue import Workflow, read_workflows
from leadtech_bmad_mcp.companions.workflow.method import Method
from leadtech_bmad_mcp.companions.workflow.prompt import specialist_for, task_prompt
from leadtech_bmad_mcp.companions.workflow.run import Run, StepText
from leadtech_bmad_mcp.companions.workflow.state import Active, Completed, Mode, State, timestamp
from leadtech_bmad_mcp.companions.workflow.store import Store
from leadtech_bmad_mcp.companions.workflow.views import (
    Cancelled,
    Finished,
    Listing,
    Saved,
    Started,
    StateView,
    done_ids,
    listing_of,
    view_of,
)
from leadtech_bmad_mcp.gates.stories import load_story
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.git import ask_git
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.sizing import ROOM, json_size, leading_items
from leadtech_bmad_mcp.project.text import shorten
from leadtech_bmad_mcp.story.model import Story

_LIST_ROOM = 6000


class Runner(Struct, frozen=True, dict=True):
    project: Project

    @cached_property
    def method(self) -> Method:
        return Method(read_workflows(self.project.root))

    @property
    def store(self) -> Store:
        return Store(self.project)

    def initialise(self, project_name: str | None) -> StateView:
        """A project that has a state keeps it."""
        existing = self.store.find()
        if existing:
            return view_of(existing)
        fresh = State(
            project_name=shorten(project_name or "", 200) or self.project.name,
            project_path=str(self.project.root),
            created_at=timestamp(),
            current_phase=self.method.phases[0],
            active_workflow=None,
            completed_workflows=[],
        )
        self._adopt_earlier_work(fresh)
        with self.store.editing(fresh) as state:
            return view_of(state)

    def state(self) -> StateView:
        return view_of(self.store.read())

    def listing(self) -> Listing:
        return listing_of(self.method, self.store.read())

    def start(self, name: str, mode: Mode, goal: str | None = None, story: str | None = None) -> Started:
        workflow = self.method.named(name)
        goal = checked_text(goal, "goal")
        story = find_story(self.project, story)
        with self.store.editing(for_build=workflow.writes_code) as state:
            self._require_startable(workflow, state)
            run = Run.of(self.project, state.project_name, workflow)
            agent = specialist_for(self.project, workflow)
            subject = PurePosixPath(story or "").name.removesuffix(".md").removeprefix("spec-") or goal or ""
            active = Active(
                id=workflow.id,
                agent_id=agent.id if agent else "",
                agent_name=agent.name if agent else "",
                mode="yolo" if mode == "yolo" else "normal",
                total_steps=1 + len(run.route.after(run.route.first)),
                output_file=self.project.relative(run.outputs.default_file(subject)),
                goal=goal,
                story=story,
            )
            state.active_workflow = active
            if workflow.writes_code:
                state.work_start = self._start_of_work(active)
            return _started(run, state, active, resumed=False)

    def resume(self, name: str) -> Started:
        """Returns the prompt for a specialist that replaces a lost one."""
        workflow = self.method.named(name)
        with self.store.editing() as state:
            active, run = self._running(state)
            if run.workflow.id != workflow.id:
                raise LeadtechError(f"`{active.id}` is running, so `{workflow.id}` cannot be resumed.")
            return _started(run, state, active, resumed=True)

    def load_step(self, step: str | int | None, feedback: str | None = None) -> StepText:
        feedback = checked_text(feedback, "feedback")
        with self.store.editing() as state:
            active, run = self._running(state)
            name = None if step in (None, "") else str(step)
            return run.load(active, name, feedback)

    def save(self, content: str, output_file: str | None, append: bool) -> Saved:
        if not content.strip():
            raise LeadtechError("`content` is empty. Pass the document's text.")
        with self.store.editing() as state:
            active, run = self._running(state)
            outputs = run.outputs
            target = outputs.target(output_file or active.output_file or str(outputs.default_file()), active)
            if outputs.is_root_document(target) and not append:
                content = with_managed_block(target, content)
            artefacts = Artefacts(self.project, state, run.workflow.id)
            changed, earlier = artefacts.save(target, outputs.version_path(target), content, append)
            path = self.project.relative(target)
            has_document = any(outputs.counts_when_saved(self.project.root / each) for each in active.saved)
            if not has_document and outputs.counts_when_saved(target):
                active.output_file = path
            if path not in active.saved:
                active.saved.append(path)
            return Saved(path=path, saved=changed, earlier_version=earlier)

    def complete(self) -> Finished:
        with self.store.editing() as state:
            active, run = self._running(state)
            files = run.outputs.produced(state, active)
            if run.workflow.needs_output and not files:
                raise LeadtechError(
                    f"`{active.id}` must produce: {run.workflow.outputs}, as in {active.output_file}. "
                    "Save it with bmad_save_artifact, or give up with bmad_cancel_workflow."
                )
            if run.workflow.writes_code:
                self._require_passing_gate(state, active, files)
            for file in files:
                Artefacts(self.project, state, run.workflow.id).index(file)
            paths = [self.project.relative(file) for file in files]
            record = Completed(id=run.workflow.id, agent_id=active.agent_id, output_file=next(iter(paths), ""))
            state.completed_workflows.append(record)
            state.active_workflow = None
            state.work_start = None
            state.current_phase = self.method.phase_after(state.current_phase, done_ids(self.method, state))
            offers = listing_of(self.method, state).workflows
            return Finished(
                workflow=record.id,
                current_phase=state.current_phase,
                artifacts=leading_items(paths, _LIST_ROOM),
                skipped_steps=[step.id for step in run.route.after(run.current(active))],
                next_required=[offer.id for offer in offers if offer.required and not offer.completed],
            )

    def cancel(self) -> Cancelled:
        with self.store.editing() as state:
            active = _active(state)
            state.active_workflow = None
            state.work_start = None
            return Cancelled(workflow=active.id, kept_artifacts=leading_items(active.saved, _LIST_ROOM))

    def _require_startable(self, workflow: Workflow, state: State) -> None:
        if state.active_workflow:
            raise LeadtechError(
                f"`{state.active_workflow.id}` is still running. End it with bmad_complete_workflow or "
                "bmad_cancel_workflow. If its specialist is lost, start it with `resume` to get the prompt again."
            )
        missing = self.method.missing(workflow, done_ids(self.method, state))
        if missing:
            raise LeadtechError(f"`{workflow.id}` waits for: {', '.join(missing)}. Complete those first.")

    def _start_of_work(self, active: Active) -> Snapshot:
        """A story that is taken up again began at its own baseline."""
        snapshot = Code(self.project).snapshot()
        story = self._story_of(active, [])
        baseline = story.baseline_commit if story else None
        if baseline and snapshot.commit:
            snapshot.commit = ask_git(self.project.root, "merge-base", baseline, snapshot.commit) or snapshot.commit
        return snapshot

    def _require_passing_gate(self, state: State, active: Active, produced: list[Path]) -> None:
        story = self._story_of(active, produced)
        objections = gate_objections(Code(self.project), state.work_start, claimed=True, story=story)
        if objections:
            shown = leading_items([shorten(line, 1000) for line in objections], _LIST_ROOM)
            heading = f"`{active.id}` completes only when the patch gate passes. Mend these, and call again:"
            raise LeadtechError("\n".join([heading, *shown]))

    def _story_of(self, active: Active, produced: list[Path]) -> Story | None:
        """Returns the story that the master named, or else the spec that the run wrote."""
        named = [self.project.root / active.story] if active.story else []
        for file in [*named, *produced]:
            if file.suffix == ".md" and os.path.isfile(file):
                story = load_story(self.project, file)
                if story.is_story:
                    return story
        return None

    def _adopt_earlier_work(self, state: State) -> None:
        """A team that has its PRD already need not write it again to get on."""
        for workflow in self.method.in_order():
            if not (self.method.opens_others(workflow) and workflow.needs_output):
                continue
            file = Run.of(self.project, state.project_name, workflow).outputs.existing()
            if file:
                Artefacts(self.project, state, workflow.id).index(file)
                record = Completed(id=workflow.id, output_file=self.project.relative(file), adopted=True)
                state.completed_workflows.append(record)
        state.current_phase = self.method.phase_after(state.current_phase, done_ids(self.method, state))

    def _running(self, state: State) -> tuple[Active, Run]:
        active = _active(state)
        return active, Run.of(self.project, state.project_name, self.method.named(active.id))


def _started(run: Run, state: State, active: Active, resumed: bool) -> Started:
    started = Started(workflow=active.id, resumed=resumed, prompt="", **dict(active))
    started.prompt = task_prompt(run, state, active, resumed, room=ROOM - json_size(started))
    started.continues = active.resume_at is not None
    return started


def _active(state: State) -> Active:
    if state.active_workflow is None:
        raise LeadtechError("No workflow is running. The master agent starts one with bmad_start_workflow.")
    return state.active_workflow
