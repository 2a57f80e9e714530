"""What each role checks. Every line names something to look at. A part that a role has no line for is left out.

The items that point into a story's change are worded in `work_items.py`.
"""

from msgspec import Struct

from leadtech_bmad_mcp.gates.roles import AgentRole


class Wording(Struct, frozen=True):
    closing: tuple[str, ...]
    criterion: str = ""
    no_criteria: str = ""
    uncovered: str = ""
    """For the criteria that no task cites."""
    advice: str = ""
    """For a pattern, a lesson or a note. `text` names it, then says what to do."""
    fault: str = ""
    """For a rule that names a fault. `text` is its title."""
    lesson: str = ""
    """In place of `advice`, for an entry of the team's knowledge or the project's memory."""
    deferred: str = ""
    """For an item of `deferred-work.md`."""
    plan_gate: str = ""
    patch_gate: str = ""
    postponed_task: str = ""
    follow_up: str = ""
    file_list: str = ""
    no_change: str = ""
    """For a story in a repository, where no change of its own was found."""


_GATE_LESSON = "If this gate was overridden or wrong, the inbox says why: {text}"
WORDING: dict[AgentRole, Wording] = {
    "analyst": Wording(
        criterion="AC {id} names a result that a test can observe: {text}",
        no_criteria="The story has numbered acceptance criteria, each with a result that a test can observe.",
        uncovered="A task cites each of AC {ids}.",
        advice="A task or a note provides for {text}",
        fault="A criterion or a task rules out this fault: {text}",
        deferred="The story takes on this deferred item, or says that it does not: {text}",
        plan_gate="`validate_plan` on the story does not report this fault: {text}",
        closing=(
            "The story says who gains what, and what is out of scope.",
            "The sections Patterns a appliquer, Risques a eviter and Gates de validation are filled in.",
        ),
    ),
    "builder": Wording(
        criterion="AC {id} has a passing test: {text}",
        no_criteria="A passing test shows each behaviour that the story asks for.",
        uncovered="No task cites AC {ids}: the diff has the code for each all the same.",
        advice="The code follows {text}",
        fault="This fault is not in the code: {text}",
        deferred="This deferred item is mended, or no worse than before: {text}",
        plan_gate="Before coding, `validate_plan` does not report this fault: {text}",
        patch_gate="`validate_patch` does not report this fault: {text}",
        file_list="The File List names each file in `git status`, and no other.",
        closing=(
            "Each ticked task has its change in the diff, and each open one has a reason.",
            "Leadtech MCP Gates holds a `validate_plan` record and a `validate_patch` record of the final code.",
        ),
    ),
    "reviewer": Wording(
        criterion="AC {id} has code in the diff, and a test that fails without it: {text}",
        no_criteria="Each change in the diff serves something that the story asks for, and has a test.",
        uncovered="No task cites AC {ids}: the diff shows that none was forgotten.",
        advice="The diff follows {text}",
        fault="This fault is not in the diff: {text}",
        deferred="The diff does not build on this known fault: {text}",
        plan_gate="The plan's gate record has no open finding of this fault: {text}",
        patch_gate="The patch's gate record has no open finding of this fault: {text}",
        follow_up="This review follow-up is mended in the diff: {text}",
        file_list="The File List and the diff name the same files.",
        no_change="No code was found for this story. If it is committed, ask again with the `base` that it began at.",
        closing=(
            "No test in the diff is skipped, deleted or weakened.",
            "`validate_patch` on the final diff gives the recorded verdict, and each override has a name and a reason.",
        ),
    ),
    "curator": Wording(
        criterion="If AC {id} took rework, the inbox has the lesson: {text}",
        lesson="The story's record shows that this lesson held, or the inbox corrects it: {text}",
        deferred="`deferred-work.md` marks this item resolved if the story mended it: {text}",
        plan_gate=_GATE_LESSON,
        patch_gate=_GATE_LESSON,
        postponed_task="`deferred-work.md` has this postponed task: {text}",
        follow_up="If this review finding can recur, the inbox has its lesson: {text}",
        closing=(
            "`leadtech triage` shows no pending entry from this story.",
            "Lessons for this project alone are in its memory file, and the others in `knowledge/`.",
        ),
    ),
}
