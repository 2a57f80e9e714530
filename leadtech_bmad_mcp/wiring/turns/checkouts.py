"""The work trees that an agent can have written in, each with its session's record."""

import os
import time
from pathlib import Path

from msgspec import Struct

from leadtech_bmad_mcp.change.listings import list_work_tree
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.git import is_top
from leadtech_bmad_mcp.project.project import Project, open_project
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.repository import Repository
from leadtech_bmad_mcp.wiring.turns.events import Event
from leadtech_bmad_mcp.wiring.turns.moments import Moment
from leadtech_bmad_mcp.wiring.turns.records import Record, load_record, record_path


class Checkout(Struct, frozen=True):
    """The work tree of one repository, as one event finds it."""

    project: Project
    """The project whose policy judges it."""
    repository: Repository
    record_path: Path
    record: Record | None
    is_current: bool
    """Whether it belongs to the project that the agent is in at this event."""
    is_watched: bool
    """Whether the session has a record in its project. It is then new if it has no record itself."""

    @property
    def is_workplace(self) -> bool:
        return self.is_current or bool(self.record and self.record.is_workplace)


def find_checkouts(event: Event) -> list[Checkout]:
    """The repositories and linked worktrees of the projects that the agent is in, or started in."""
    current = [open_project(folder) for folder in event.folders]
    projects = dict.fromkeys([*_home_project(event), *current])
    if not any(project.repositories for project in projects):
        raise LeadtechError(f"{current[0].root} is not in a git repository, so the turn's change cannot be read.")
    current_tops = {repository.top for project in current for repository in project.repositories}
    checkouts: dict[Path, Checkout] = {}
    for project in projects:
        members = _members(project)
        records = [load_record(record_path(repository, event.session)) for _, repository in members]
        for (owner, repository), record in zip(members, records, strict=True):
            path = record_path(repository, event.session)
            is_current = owner in current or repository.top in current_tops
            checkout = Checkout(owner, repository, path, record, is_current, is_watched=any(records))
            checkouts.setdefault(repository.top, checkout)
    return list(checkouts.values())


def _home_project(event: Event) -> list[Project]:
    """The project that Claude Code started in, if this session has been there. Its `cwd` follows the agent away."""
    folder = os.environ.get("CLAUDE_PROJECT_DIR")
    if not folder:
        return []
    project = open_project(Path(folder))
    if any(record_path(repository, event.session).exists() for repository in project.repositories):
        return [project]
    return []


def _members(project: Project) -> list[tuple[Project, Repository]]:
    members = []
    for owner in [project, *map(open_project, project.worktrees)]:
        whole = _with_deep_repositories(owner)
        members += [(whole, repository) for repository in whole.repositories]
    return members


def _with_deep_repositories(project: Project) -> Project:
    """The project with the repositories that only git's own listing shows, at any depth."""
    deep = []
    for repository in project.repositories:
        try:
            listing = list_work_tree(repository)
        except LeadtechError:
            # Its snapshot fails too, and reports why.
            continue
        for path in [*listing.gitlinks, *(path for path in listing.untracked if path.endswith("/"))]:
            nested = Repository(repository.top / path, project.root)
            is_separate = is_top(nested.top) and not nested.is_linked_worktree
            if is_separate and project.root in nested.top.parents and nested not in project.repositories:
                deep.append(nested)
    return replace(project, deep_repositories=tuple(deep))


def unseen_start(checkout: Checkout, checkouts: list[Checkout]) -> Moment:
    """What stands in for the start of a work tree that the session meets in mid-turn."""
    starts = [other.record.start for other in checkouts if other.record]
    tips = sorted({tip for start in starts for tip in start.tips})
    if checkout.is_watched:
        # It was made during the turn, so every commit made in it is the turn's, whatever its date.
        return Moment(None, tips, 0)
    # With no start anywhere, no commit is known to be the turn's.
    return Moment(None, tips, min((start.time for start in starts), default=time.time() + 1))
