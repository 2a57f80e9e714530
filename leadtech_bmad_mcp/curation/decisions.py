"""Carries out what the curator decided. The lesson is written first and archived second, so a kill loses nothing."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from leadtech_bmad_mcp.curation.archive import archive_folder, decided_ids, is_decided, record_decision
from leadtech_bmad_mcp.curation.inbox.file import pending_lessons
from leadtech_bmad_mcp.curation.lesson import Lesson, with_id
from leadtech_bmad_mcp.curation.memory import DEFAULT_SECTION, remember
from leadtech_bmad_mcp.curation.shelving import add_entry, extend_entry
from leadtech_bmad_mcp.curation.triage.assessment import Assessor, is_from
from leadtech_bmad_mcp.curation.triage.listing import quoted
from leadtech_bmad_mcp.curation.triage.targets import TARGET_FORM, knowledge_target
from leadtech_bmad_mcp.curation.wording import holds_secret
from leadtech_bmad_mcp.knowledge.conflicts import holds_conflict_marker
from leadtech_bmad_mcp.knowledge.entry import Entry
from leadtech_bmad_mcp.project.errors import LeadtechError, raise_all
from leadtech_bmad_mcp.project.project import Project, open_project
from leadtech_bmad_mcp.project.text import printable
from leadtech_bmad_mcp.project.writer import locked
from leadtech_bmad_mcp.rulebook.secrets import redact

Action = Literal["accept", "merge", "memory", "reject", "duplicate", "skip"]

# The triage's own words work too, so that its advice can be handed back as it is.
ACTIONS: dict[str, Action] = {
    "accept": "accept",
    "integrate": "accept",
    "merge": "merge",
    "memory": "memory",
    "project_memory": "memory",
    "reject": "reject",
    "duplicate": "duplicate",
    "skip": "skip",
    "review": "skip",
}


class Choice(Struct, frozen=True):
    lesson: Lesson
    action: Action
    detail: str = ""
    """The file to accept it in, the section of the memory, or the reason to reject it."""
    into: Entry | None = None
    memory_of: Project | None = None


class Outcome(Struct, frozen=True):
    id: str
    decision: Action
    path: str | None = None
    entry: str | None = None
    """Its id in the knowledge base, which guidance cites and `rules new` takes."""


def apply_orders(project: Project, orders: list[str], memory_of: Path | None = None) -> list[Outcome]:
    """Each order is `ID=DECISION` or `ID=DECISION:DETAIL`. If one is wrong, none is carried out."""
    assessor = Assessor(project, pending_lessons(project))
    choices: dict[str, Choice] = {}
    problems = []
    for order in orders:
        name, _, decision = order.partition("=")
        word, _, detail = decision.partition(":")
        try:
            if word.lower() not in ACTIONS:
                raise LeadtechError("Write ID=DECISION, with accept, merge, memory, reject, duplicate or skip.")
            lesson = _pending_lesson(assessor, name)
            if lesson.id in choices:
                raise LeadtechError("This entry is given twice.")
            choices[lesson.id] = choose(assessor, lesson, ACTIONS[word.lower()], detail, memory_of)
        except LeadtechError as error:
            problems.append(f"{order}: {error}")
    raise_all(problems)
    return [carry_out(project, choice) for choice in choices.values()]


def choose(
    assessor: Assessor, lesson: Lesson, action: Action, detail: str = "", memory_of: Path | None = None
) -> Choice:
    """Check a decision and fill in its defaults. Nothing is written."""
    if action in ("reject", "duplicate", "skip"):
        return Choice(lesson, action, detail)
    if holds_secret(f"{lesson.project}\n{lesson.text}"):
        raise LeadtechError("It holds a secret. Edit it out in `leadtech triage`, or reject the entry.")
    if holds_conflict_marker(lesson.text):
        raise LeadtechError("It holds a conflict marker of git. Edit it out in `leadtech triage`, or reject the entry.")
    if not lesson.advice:
        raise LeadtechError("It is empty. Edit it in `leadtech triage`, or reject it.")
    if action == "memory":
        return Choice(lesson, action, detail or DEFAULT_SECTION, memory_of=_owner(assessor.project, lesson, memory_of))
    assessment = assessor.assess(lesson)
    if action == "accept":
        target = knowledge_target(detail or assessment.new_entry_file)
        if not target:
            raise LeadtechError(f"{detail} is not of the form {TARGET_FORM}.")
        return Choice(lesson, action, target)
    into = assessor.library.index.get(detail) if detail else assessment.closest_lesson
    if not into or into.origin != "knowledge":
        missing = f"The knowledge base has no entry `{detail}`" if detail else "No entry of the knowledge base is close"
        raise LeadtechError(f"{missing}. Accept the lesson, or name the entry to merge it into.")
    return Choice(lesson, action, into=into)


def carry_out(project: Project, choice: Choice) -> Outcome:
    lesson = choice.lesson
    if choice.action == "skip":
        return Outcome(lesson.id, choice.action)
    with locked(archive_folder(project)):
        if is_decided(project, lesson.id):
            raise LeadtechError(f"{lesson.id} has been decided on meanwhile.")
        path = entry = None
        if choice.action == "accept":
            path, entry = str(project.base / choice.detail), add_entry(project, lesson, choice.detail)
        elif choice.into:
            path, entry = str(project.base / choice.into.source), extend_entry(project, lesson, choice.into)
        elif choice.memory_of:
            path = remember(choice.memory_of, choice.detail, lesson.advice, dry_run=False).path
        facts = {
            "Decision": choice.action,
            "Reason": None if path else printable(redact(choice.detail)),
            "Written to": entry or (path and Path(path).name),
            "Project": printable(redact(lesson.project)),
            "Proposed on": lesson.date,
        }
        record_decision(project, lesson.id, facts, quoted(lesson))
    return Outcome(lesson.id, choice.action, path, entry)


def _pending_lesson(assessor: Assessor, name: str) -> Lesson:
    if name in assessor.pending:
        return assessor.pending[name]
    found = with_id(assessor.pending.values(), name)
    if len(found) == 1:
        return found[0]
    if name in decided_ids(assessor.project):
        raise LeadtechError(
            f"It was decided on already. Delete {archive_folder(assessor.project)}/{name}.md to reopen it."
        )
    raise LeadtechError(f"{len(found) or 'No'} pending entries have this id. `leadtech triage --list` shows them.")


def _owner(project: Project, lesson: Lesson, folder: Path | None) -> Project:
    if folder is None and not is_from(lesson, project.name):
        raise LeadtechError(
            f"It comes from {lesson.project}, not {project.name}. Give its folder with --memory-of DIR."
        )
    if folder and not folder.is_dir():
        raise LeadtechError(f"{folder} is not a folder.")
    return open_project(folder) if folder else project
