"""The project's code at one moment, small enough for the state file, without writing anything into git."""

import base64
import difflib
import json
import os
import zlib
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct
from pydantic import Field

from leadtech_bmad_mcp.change.kinds import Classifier, Kind
from leadtech_bmad_mcp.change.snapshots import Revision, WorkTree, source_text
from leadtech_bmad_mcp.companions.statefile import Stored
from leadtech_bmad_mcp.project.cache import digest
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.git import ask_git
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.text import MB, refuse_over

CODE: tuple[Kind, ...] = ("source", "test")

_PACKED_LIMIT = 8 * MB


class Snapshot(Stored):
    digest: str
    commit: str | None = Field(pattern="^[0-9a-f]+$")
    packed: str
    """The files that differ from the commit, compressed. Null for one that is deleted."""

    @property
    def uncommitted(self) -> dict[str, str | None]:
        try:
            return dict(json.loads(zlib.decompress(base64.b64decode(self.packed))))
        except (ValueError, TypeError, zlib.error) as error:
            raise _unreadable(error) from error


class Code(Struct, frozen=True, dict=True):
    """The source and test files as they are now. Each is read once."""

    project: Project
    _by_commit: dict[str, dict[str, str]] = {}

    @cached_property
    def classifier(self) -> Classifier:
        return Classifier.of(self.project, self.project.config)

    @cached_property
    def paths(self) -> list[str]:
        """Of every file, code or not."""
        return WorkTree(self.project).paths if self.project.is_repository else sorted(self._walk())

    @cached_property
    def texts(self) -> dict[str, str]:
        return self._read(WorkTree(self.project), self.paths)

    @cached_property
    def digest(self) -> str:
        return digest(part for entry in self.texts.items() for part in entry)[:16]

    def snapshot(self) -> Snapshot:
        root = self.project.root
        commit = ask_git(root, "rev-parse", "--verify", "-q", "HEAD") if self.project.is_repository else None
        committed = self._committed(commit)
        differing = {path: self.texts.get(path) for path in self._differing(committed)}
        packed = base64.b64encode(zlib.compress(json.dumps(differing).encode())).decode()
        refuse_over(len(packed), _PACKED_LIMIT, "The uncommitted code, compressed,")
        return Snapshot(digest=self.digest, commit=commit, packed=packed)

    def texts_at(self, snapshot: Snapshot) -> dict[str, str]:
        try:
            committed = self._committed(snapshot.commit)
        except LeadtechError as error:
            raise _unreadable(error) from error
        texts = {**committed, **snapshot.uncommitted}
        return {path: text for path, text in texts.items() if text is not None}

    def diff_since(self, snapshot: Snapshot) -> str:
        before = self.texts_at(snapshot)
        paths = self._differing(before)
        return "".join(line for path in paths for line in _diff(path, before.get(path), self.texts.get(path)))

    def _differing(self, others: dict[str, str]) -> list[str]:
        return sorted(path for path in {*others, *self.texts} if others.get(path) != self.texts.get(path))

    def _committed(self, commit: str | None) -> dict[str, str]:
        if commit is None:
            return {}
        if commit not in self._by_commit:
            revision = Revision(self.project, commit)
            self._by_commit[commit] = self._read(revision, revision.paths)
        return self._by_commit[commit]

    def _read(self, tree: WorkTree | Revision, paths: list[str]) -> dict[str, str]:
        code = [path for path in paths if self.classifier.kind(path) in CODE]
        return {path: source_text(data) for path, data in zip(code, tree.read_many(code), strict=True) if data}

    def _walk(self) -> Iterator[str]:
        for folder, folders, names in os.walk(self.project.root):
            prefix = f"{os.path.relpath(folder, self.project.root)}/".removeprefix("./")
            hidden = {name for name in folders if name[0] == "." or self.classifier.kind(f"{name}/x") == "opaque"}
            folders[:] = set(folders) - hidden
            yield from (prefix + name for name in names)


def _unreadable(error: Exception) -> LeadtechError:
    return LeadtechError(f"The code of the baseline cannot be read back ({error}). Start afresh.")


def _diff(path: str, before: str | None, after: str | None) -> Iterator[str]:
    old_name = f"a/{path}" if before else "/dev/null"
    new_name = f"b/{path}" if after else "/dev/null"
    return difflib.unified_diff(_ended_lines(before), _ended_lines(after), old_name, new_name)


def _ended_lines(text: str | None) -> list[str]:
    if not text:
        return []
    return [f"{line}\n" for line in text.removesuffix("\n").split("\n")]
