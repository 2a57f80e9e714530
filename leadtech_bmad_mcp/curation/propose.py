"""Adds one lesson to the inbox."""

import contextlib
import datetime
import re
from pathlib import PureWindowsPath

from leadtech_bmad_mcp.curation.archive import is_decided
from leadtech_bmad_mcp.curation.inbox.file import append_whole, inbox_bytes, inbox_path, inbox_text, pending_lessons
from leadtech_bmad_mcp.curation.inbox.lines import SEPARATOR
from leadtech_bmad_mcp.curation.inbox.merging import INBOX_NAME
from leadtech_bmad_mcp.curation.inbox.reader import parse_inbox
from leadtech_bmad_mcp.curation.inbox.writer import as_entry
from leadtech_bmad_mcp.curation.lesson import Lesson
from leadtech_bmad_mcp.curation.results import Proposed
from leadtech_bmad_mcp.curation.triage.assessment import Assessor
from leadtech_bmad_mcp.curation.triage.listing import similar_to
from leadtech_bmad_mcp.curation.triage.targets import TARGET_FORM, knowledge_target
from leadtech_bmad_mcp.curation.wording import checked_text
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.writer import locked

_WHY_LIMIT = 2000
_NAME_LIMIT = 200


def propose(
    project: Project, why: str, proposal: str, target_file: str | None, project_name: str | None, dry_run: bool
) -> Proposed:
    lesson = Lesson(
        date=datetime.date.today().isoformat(),
        project=header_name((project_name or "").strip() or project.name),
        target=_target(target_file) if target_file and target_file.strip() else "",
        why=checked_text("why", why, _WHY_LIMIT),
        proposal=checked_text("proposal", proposal),
    )
    pending = pending_lessons(project)
    assessment = Assessor(project, pending).assess(lesson)
    lesson = replace(lesson, target=lesson.target or assessment.target_file)
    is_known = is_decided(project, lesson.content_id) or any(other.id == lesson.content_id for other in pending)
    path = inbox_path(project)
    with contextlib.nullcontext() if dry_run else locked(path):
        # Another process may have added the same lesson since the inbox was read.
        entry, is_first = entry_after(inbox_text(inbox_bytes(path)), lesson)
        is_new = is_first and not is_known
        written = is_new and not dry_run and append_whole(path, entry)
    return Proposed(
        written=written,
        path=str(path),
        entry=entry,
        id=lesson.content_id,
        target_file=lesson.target,
        already_there=not is_new,
        advice=assessment.reasons[0] if is_new else "The inbox has had this lesson already. Do not add it again.",
        similar=similar_to(assessment),
    )


def entry_after(inbox: str, lesson: Lesson) -> tuple[str, bool]:
    """What to append to the inbox, after a blank line, and whether it is the first of its content there."""
    gap = ""
    while inbox and not (inbox + gap).endswith("\n\n"):
        gap += "\n"
    entry = gap + as_entry(lesson)
    copies = [read for read in parse_inbox(inbox + entry) if read.content_id == lesson.content_id]
    if copies:
        return entry, len(copies) == 1
    raise LeadtechError(f"A fence or a comment left open in {INBOX_NAME} would hide this entry. Close it first.")


def header_name(name: str) -> str:
    """The name without the marks that would end it in an entry's header."""
    name = " ".join(checked_text("project_name", name, _NAME_LIMIT).split())
    name = " ".join(re.sub(rf"{SEPARATOR}|[][()*`]", " ", f" {name} ").split()).strip("-,/: ")
    if not name:
        raise LeadtechError("`project_name` must hold a name.")
    return name


def _target(written: str) -> str:
    target = checked_text("target_file", written, _NAME_LIMIT)
    path = PureWindowsPath(target)
    known = knowledge_target(target)
    if known and "\n" not in target:
        return known
    if path.anchor or ".." in path.parts or "\n" in target:
        raise LeadtechError(
            f"`target_file` must be a path in the base, such as {TARGET_FORM}. Omit it for a suggestion."
        )
    return target
