"""One workflow, ready to run in one project."""

from pathlib import Path

from msgspec import Struct

from leadtech_bmad_mcp.companions.results import Record
from leadtech_bmad_mcp.companions.workflow.catalogue import Workflow
from leadtech_bmad_mcp.companions.workflow.declared import read_declared
from leadtech_bmad_mcp.companions.workflow.outputs import Outputs
from leadtech_bmad_mcp.companions.workflow.placeholders import Placeholders
from leadtech_bmad_mcp.companions.workflow.state import Active
from leadtech_bmad_mcp.companions.workflow.steps import Route, Step, read_route
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.sizing import ROOM, json_size, leading_text

_INSTRUCTION_ROOM = 500
_HEED = "First act on the user's feedback, and revise what it concerns."
_FINISH = "Save any output with bmad_save_artifact, and call bmad_complete_workflow."


class StepText(Record):
    workflow: str
    step: str | None = None
    title: str = ""
    content: str = ""
    continues: bool = False
    """The step is longer than one result, and the next call gives more of it."""
    next_step: str | None = None
    branches: tuple[str, ...] = ()
    done: bool = False
    """Nothing is left to load."""
    pause: bool = False
    feedback: str | None = None
    """What the user said, which the specialist takes into account before this step."""
    instruction: str = ""


class Run(Struct, frozen=True):
    workflow: Workflow
    route: Route
    outputs: Outputs

    @classmethod
    def of(cls, project: Project, project_name: str, workflow: Workflow) -> "Run":
        placeholders = Placeholders(project, project_name, workflow)
        route = read_route(project.root, workflow, placeholders)
        # A document may be from another day, or from before the project was renamed.
        declared = read_declared(project.root, workflow, route, placeholders.leaving_open("date", "project_name"))
        return cls(workflow, route, Outputs(project, workflow, placeholders, declared))

    def current(self, active: Active) -> Step:
        """The OpenClaw plugin records no id, only a file and a number."""
        steps = self.route.steps.values()
        file = Path(active.current_step_file).name
        numbered = sorted(
            (step for step in steps if step.number == active.current_step), key=lambda step: step.file.name != file
        )
        return self.route.steps.get(active.step_id or "") or next(iter(numbered), self.route.first)

    def load(self, active: Active, name: str | None, feedback: str | None) -> StepText:
        """Returns the named step, else the rest of the current one, else the next."""
        current = self.current(active)
        if name is None and active.resume_at is not None:
            active.feedback = feedback or active.feedback
            return self.move_to(active, current, active.resume_at)
        if name is None and current.next is None:
            active.feedback = feedback or active.feedback
            instruction = f"{_HEED} {_FINISH}" if feedback else _FINISH
            return StepText(workflow=self.workflow.id, done=True, feedback=feedback, instruction=instruction)
        step = self.route.named(name or current.next or "")
        if step is self.route.overview:
            active.feedback = feedback or active.feedback
            return self._overview(step, current, feedback)
        active.feedback = feedback
        return self.move_to(active, step)

    def _overview(self, overview: Step, current: Step, feedback: str | None) -> StepText:
        shown = StepText(workflow=self.workflow.id, step=overview.id, feedback=feedback)
        shown.content = leading_text(overview.text, ROOM - json_size(shown) - _INSTRUCTION_ROOM)
        shown.instruction = f"Follow these rules, then carry on with step {current.id}."
        if shown.content != overview.text:
            shown.instruction = f"Read the rest in {overview.file}. {shown.instruction}"
        return shown

    def move_to(self, active: Active, step: Step, offset: int = 0, room: int = ROOM) -> StepText:
        """Returns as much of a step as fits in `room`, and records in `active` how far that is."""
        shown = StepText(
            workflow=self.workflow.id,
            step=step.id,
            title=step.title,
            next_step=step.next,
            branches=step.branches,
            feedback=active.feedback,
        )
        shown.content = leading_text(step.text[offset:], room - json_size(shown) - _INSTRUCTION_ROOM)
        end = offset + len(shown.content)
        shown.continues = end < len(step.text)
        shown.done = not shown.continues and step.next is None
        shown.pause = not shown.continues and active.mode != "yolo"
        shown.instruction = _instruction(shown)
        active.step_id = step.id
        active.current_step = step.number
        active.current_step_file = str(step.file)
        active.resume_at = end if shown.continues else None
        return shown


def _instruction(shown: StepText) -> str:
    if shown.continues:
        return "This step goes on. Call bmad_load_step for the rest before you act on it."
    parts = ["Carry out this step."]
    if shown.feedback:
        parts.insert(0, _HEED)
    if shown.pause:
        parts.append("Then show the user the result, and wait for their answer.")
    parts.append(_FINISH if shown.done else f"Then call bmad_load_step for step {shown.next_step}.")
    if shown.branches:
        parts.append(f"If the step sends you elsewhere, pass that as `step`: {', '.join(shown.branches)}.")
    return " ".join(parts)
