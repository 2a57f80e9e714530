"""The curator's review of the inbox, one lesson at a time. Each decision is saved at once."""

import os
import shlex
import subprocess
import tempfile
from pathlib import Path

from rich.console import Console
from rich.text import Text

from leadtech_bmad_mcp.cli.review_offers import review_offers
from leadtech_bmad_mcp.cli.review_view import agrees, ask, show_assessment, show_outcome, show_problem, show_stale
from leadtech_bmad_mcp.curation.decisions import ACTIONS, Action, Choice, carry_out, choose
from leadtech_bmad_mcp.curation.inbox.file import pending_lessons
from leadtech_bmad_mcp.curation.inbox.writer import as_entry, from_entry
from leadtech_bmad_mcp.curation.lesson import Lesson
from leadtech_bmad_mcp.curation.memory import DEFAULT_SECTION
from leadtech_bmad_mcp.curation.triage.assessment import Assessment, Assessor, is_from
from leadtech_bmad_mcp.curation.triage.listing import of_project
from leadtech_bmad_mcp.curation.triage.standing import Standing
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.git import git
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import read_text

_KEYS = {
    "a": "accept",
    "m": "merge",
    "e": "edit",
    "p": "project memory",
    "r": "reject",
    "s": "skip",
    "q": "quit",
}


def review(console: Console, project: Project, project_filter: str | None, memory_of: Path | None) -> None:
    lessons = of_project(pending_lessons(project), project_filter)
    # Opened first, so that an offer which is declined for a lesson does not come again once the lesson is accepted.
    earlier = Standing(Assessor(project, []), [])
    try:
        for number, lesson in enumerate(lessons, 1):
            # An offer that was taken has changed the configuration, which a project reads once.
            _review_one(console, replace(project), lesson, f"{number}/{len(lessons)}", memory_of)
        show_stale(console, earlier.stale_lessons())
        offers = earlier.offers()
        if offers and agrees(console, f"Ready rules for standards and earlier lessons: {len(offers)}. See them?"):
            review_offers(console, project, offers)
    except (EOFError, KeyboardInterrupt):
        console.print()
    pending = {lesson.id for lesson in pending_lessons(project)}
    decided = sum(lesson.id not in pending for lesson in lessons)
    hint = " `leadtech triage --purge` clears the decided ones from the inbox." if decided else ""
    console.print(f"\n{decided} decided, {len(pending)} pending.{hint}")


def _review_one(console: Console, project: Project, lesson: Lesson, position: str, memory_of: Path | None) -> None:
    # Opened for each lesson, so that it is compared with what has just been accepted.
    assessor = Assessor(project, pending_lessons(project))
    assessment = assessor.assess(lesson)
    standing = Standing(assessor, [lesson])
    show_assessment(console, assessment, position, standing.gone_from(lesson))
    while True:
        try:
            answer = _ask_action(console, ACTIONS[assessment.decision])
            if answer is None:
                assessment = assessor.assess(
                    _edited(project, replace(assessment.lesson, target=assessment.new_entry_file))
                )
                show_assessment(console, assessment, f"{position} (edited)", standing.gone_from(assessment.lesson))
                continue
            outcome = carry_out(project, _ask_details(console, assessor, assessment, answer, memory_of))
        except LeadtechError as error:
            show_problem(console, str(error))
        else:
            show_outcome(console, outcome)
            if outcome.decision not in ("skip", "reject"):
                review_offers(console, project, standing.offers_for(assessment))
            return


def _ask_action(console: Console, advised: Action) -> Action | None:
    """None asks for the editor."""
    console.print(Text("  ").join(Text.assemble((f"[{key}]", "bold"), name[1:]) for key, name in _KEYS.items()))
    answer = ask(console, "Decision", advised).lower()
    word = _KEYS.get(answer, answer).replace(" ", "_")
    if word == "quit":
        raise EOFError
    if word != "edit" and word not in ACTIONS:
        raise LeadtechError(f"Type one of {', '.join(_KEYS)}, or Enter for {advised}.")
    return ACTIONS.get(word)


def _ask_details(
    console: Console, assessor: Assessor, assessment: Assessment, action: Action, memory_of: Path | None
) -> Choice:
    lesson, detail = assessment.lesson, ""
    if action == "accept":
        detail = ask(console, "File", assessment.new_entry_file)
    elif action == "merge":
        detail = ask(console, "Into", assessment.closest_lesson.id if assessment.closest_lesson else "")
    elif action == "memory":
        if not (memory_of or is_from(lesson, assessor.project.name)):
            folder = ask(console, f"Folder of {lesson.project}", "")
            memory_of = Path(os.path.expanduser(folder)) if folder else None
        detail = ask(console, "Section", DEFAULT_SECTION)
    return choose(assessor, lesson, action, detail, memory_of)


def _edited(project: Project, lesson: Lesson) -> Lesson:
    """The lesson after a pass through the editor that git would use."""
    editor = git(project.root, "var", "GIT_EDITOR")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "lesson.md"
        path.write_text(as_entry(lesson), encoding="utf-8")
        try:
            subprocess.run([*shlex.split(editor), str(path)], check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise LeadtechError(f"The editor `{editor}` failed, so the lesson is unchanged. Set EDITOR.") from error
        return from_entry(read_text(path), lesson)
