"""Keeps the runner's state where git does not see it change, since `build` halts on a tree that is not clean."""

import contextlib
from collections.abc import Iterator

from msgspec import Struct

from leadtech_bmad_mcp.companions.statefile import StateFile
from leadtech_bmad_mcp.companions.workflow.state import State
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.git import ask_git
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.writer import append, locked

STATE_PATH = "_bmad/state.json"

_EXCLUDE_LINE = f"**/{STATE_PATH}".encode()
_NOT_INITIALISED = f"This project has no {STATE_PATH} yet. Call bmad_init_project."


class Store(Struct, frozen=True):
    """An untracked state file is excluded from git on this machine.

    A team may track the file instead. Builds are then recorded in a copy in git's own folder,
    and the next workflow of another kind brings the file up to date.
    """

    project: Project

    def find(self) -> State | None:
        return self._current_file().read()

    def read(self) -> State:
        state = self.find()
        if state is None:
            raise LeadtechError(_NOT_INITIALISED)
        return state

    @contextlib.contextmanager
    def editing(self, initial: State | None = None, for_build: bool | None = None) -> Iterator[State]:
        """Reads, lets the caller change, and writes, under one lock. Only the start of a workflow gives `for_build`."""
        with locked(self._shared_file.path):
            file = self._current_file()
            state = file.read() or initial
            if state is None:
                raise LeadtechError(_NOT_INITIALISED)
            yield state
            private = self._private_file
            if private and for_build is not None:
                file = private if for_build and self._is_tracked() else self._shared_file
            self._exclude_from_git()
            file.write(state)
            if private and file != private:
                private.path.unlink(missing_ok=True)

    @property
    def _shared_file(self) -> StateFile[State]:
        return StateFile(self.project.root, STATE_PATH, State)

    @property
    def _private_file(self) -> StateFile[State] | None:
        located = self.project.locate(STATE_PATH)
        if located is None:
            return None
        repository, git_path = located
        return StateFile(repository.git_folder.resolve(), f"leadtech-workflow/{git_path}", State)

    def _current_file(self) -> StateFile[State]:
        """Between two builds, a pull or an edit of the tracked file outdates the private copy."""
        shared, private = self._shared_file, self._private_file
        state = private.read() if private else None
        if private is None or state is None or not shared.path.exists():
            return shared
        if state.active_workflow or private.path.stat().st_mtime >= shared.path.stat().st_mtime:
            return private
        return shared

    def _is_tracked(self) -> bool:
        return bool(ask_git(self._shared_file.path.parent, "ls-files", "--", self._shared_file.path.name))

    def _exclude_from_git(self) -> None:
        located = self.project.locate(STATE_PATH)
        if located:
            append(located[0].common_folder / "info/exclude", _missing_exclude_line)


def _missing_exclude_line(before: bytes) -> bytes:
    if _EXCLUDE_LINE in before.splitlines():
        return b""
    if before and not before.endswith(b"\n"):
        return b"\n" + _EXCLUDE_LINE + b"\n"
    return _EXCLUDE_LINE + b"\n"
