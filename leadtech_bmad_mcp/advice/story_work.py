"""The code that was written for a story, with what the gate says of it."""

from msgspec import Struct

from leadtech_bmad_mcp.change.model import Change, FileChange
from leadtech_bmad_mcp.codebase.sides import MappedChange, map_change
from leadtech_bmad_mcp.gates.patch import read_and_judge, report_on, with_reminders
from leadtech_bmad_mcp.gates.reminders import further_faults
from leadtech_bmad_mcp.gates.report import Report
from leadtech_bmad_mcp.gates.selection import Selection
from leadtech_bmad_mcp.knowledge.faults import FaultKind
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.story.model import Story

_KINDS = ("source", "test", "config", "docs")


class StoryWork(Struct, frozen=True):
    change: Change
    files: list[FileChange]
    """Those of the change that are the project's own and the story's."""
    mapped: MappedChange | None
    report: Report
    further_faults: list[FaultKind]
    """What earlier reviews found and the change can have, beyond the reminders."""


def read_work(project: Project, story: Story, base: str | None) -> StoryWork | None:
    """Return the story's work as the patch gate finds it, or None if no code was written for it."""
    judged = read_and_judge(project, Selection(base=base), story)
    patch = judged.patch
    work = patch.claims[0].work
    has_started = story.status not in ("draft", "ready")
    change = work.change if has_started else patch.change
    files = [file for file in change.files if file.kind in _KINDS and file.role != "stray"]
    if change is not patch.change and not work.baseline_known:
        files = _probably_its_own(files, story, patch.change)
    if not files:
        return None
    mapped = patch.mapped if change is patch.change else map_change(change)
    report = with_reminders(report_on(judged, strict=False), judged)
    return StoryWork(change, files, mapped, report, further_faults(patch, report.reminders))


def _probably_its_own(files: list[FileChange], story: Story, current: Change) -> list[FileChange]:
    """The commits since a guessed baseline may hold other stories' work, which a File List tells apart."""
    if not story.listed_paths:
        return files
    endings = tuple(f"/{path}" for path in story.listed_paths)
    listed = [file for file in files if file.path in current.by_path or f"/{file.path}".endswith(endings)]
    return listed or files
