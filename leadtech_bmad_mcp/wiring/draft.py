"""Changes to a project's files, held in memory until all of them are known and agreed to."""

import contextlib
import difflib
import io
import os
from pathlib import Path
from typing import Literal

from msgspec import Struct

from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.text import decode, read_bytes
from leadtech_bmad_mcp.project.writer import rewrite
from leadtech_bmad_mcp.wiring.preview import preview


class FileEdit(Struct, frozen=True):
    path: str
    action: Literal["create", "update", "delete"]
    purpose: str
    diff: str


class _File(Struct):
    before: bytes | None
    after: bytes | None
    purposes: list[str] = []
    executable: bool = False


class Draft:
    def __init__(self, project: Project) -> None:
        self.root = project.root
        # A package's git hook is above its root, and a linked worktree's is in the main checkout.
        self._bounds = [project.root]
        for repository in project.repositories:
            self._bounds += [repository.top, repository.common_folder]
        self.notes: list[str] = []
        self.emptied_folders: list[str] = []
        """To remove at the end, if nothing is left in them."""
        # By real path, since CLAUDE.md or a skills folder is often a link to its twin.
        self._files: dict[Path, _File] = {}

    def is_inside(self, path: str) -> bool:
        """Tells whether the path stays in the project or its repositories, links followed."""
        target = (self.root / path).resolve()
        return any(target.is_relative_to(bound) for bound in self._bounds)

    def reaches(self, path: str) -> bool:
        """Like `is_inside`, and leaves a note where the answer is no."""
        inside = self.is_inside(path)
        if not inside:
            self.notes.append(f"{path} leads outside the project, so it was left alone.")
        return inside

    def data(self, path: str) -> bytes | None:
        return self._file(path).after

    def text(self, path: str) -> str | None:
        """With `\\n` line ends, the last one included."""
        data = self.data(path)
        if data is None:
            return None
        text = decode(data, path).text
        if text and not text.endswith("\n"):
            text += "\n"
        return text

    def set_data(self, path: str, data: bytes | None, purpose: str, executable: bool = False) -> None:
        file = self._file(path)
        if data != file.after:
            file.after = data
            file.purposes.append(purpose)
            file.executable |= executable

    def set_text(self, path: str, text: str | None, purpose: str, executable: bool = False) -> None:
        """The lines that stay keep their bytes. New ones take the file's encoding and line ends."""
        data = None if text is None else _spliced(self.data(path) or b"", text, path)
        self.set_data(path, data, purpose, executable)

    def edits(self) -> list[FileEdit]:
        return [self._edit(target, file) for target, file in self._changed()]

    def apply(self) -> None:
        changed = self._changed()
        # The receipt is the first file: written first and deleted last, it covers a run that fails halfway.
        written = [(target, file) for target, file in changed if file.after is not None]
        deleted = [(target, file) for target, file in reversed(changed) if file.after is None]
        for target, file in written + deleted:
            try:
                _write(target, file)
            except OSError as error:
                raise LeadtechError(f"Cannot write {target}: {error.strerror}.") from error
        for folder in sorted(filter(self.reaches, self.emptied_folders), reverse=True):
            with contextlib.suppress(OSError):
                (self.root / folder).rmdir()

    def _file(self, path: str) -> _File:
        target = (self.root / path).resolve()
        if target not in self._files:
            data = read_bytes(target) if target.exists() else None
            self._files[target] = _File(data, data)
        return self._files[target]

    def _changed(self) -> list[tuple[Path, _File]]:
        return [(target, file) for target, file in self._files.items() if file.before != file.after]

    def _edit(self, target: Path, file: _File) -> FileEdit:
        path = Path(os.path.relpath(target, self.root)).as_posix()
        purpose = ", ".join(dict.fromkeys(filter(None, file.purposes)))
        diff = preview(path, file.before, file.after)
        if file.before is None:
            return FileEdit(path, "create", purpose, diff)
        if file.after is None:
            return FileEdit(path, "delete", purpose, diff)
        return FileEdit(path, "update", purpose, diff)


def _write(target: Path, file: _File) -> None:
    def replacement(current: bytes) -> bytes:
        if current != (file.before or b""):
            raise LeadtechError(f"{target} changed in the meantime. Run the command again.")
        return file.after or b""

    rewrite(target, replacement)
    if file.after is None:
        target.unlink()
    elif file.executable:
        target.chmod(target.stat().st_mode | 0o111)


def _spliced(data: bytes, text: str, name: str) -> bytes:
    old = decode(data, name).text
    if old and not old.endswith("\n"):
        text = text.removesuffix("\n")
    new = _lines(text)
    steps = difflib.SequenceMatcher(None, _lines(old), new).get_opcodes()
    for action, start, end, new_start, new_end in reversed(steps):
        if action != "equal":
            data = decode(data, name).replace_lines(start, end, "".join(new[new_start:new_end]))
    return data


def _lines(text: str) -> list[str]:
    return io.StringIO(text, newline="\n").readlines()
