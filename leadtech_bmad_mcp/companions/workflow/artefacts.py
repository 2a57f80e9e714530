"""Saves a workflow's documents, keeps their earlier versions, and indexes them in the state."""

import hashlib
import itertools
from dataclasses import dataclass
from pathlib import Path

from leadtech_bmad_mcp.companions.names import inside
from leadtech_bmad_mcp.companions.workflow.state import Artefact, State
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.text import DOCUMENT_LIMIT, SavedText, decode, read_bytes, refuse_over, unix_lines
from leadtech_bmad_mcp.project.writer import rewrite

VERSIONS = ".versions"


@dataclass(frozen=True)
class Artefacts:
    project: Project
    state: State
    workflow_id: str

    def save(self, target: Path, base: Path, content: str, append: bool) -> tuple[bool, str | None]:
        """Whether the file changed, and where under `base` its earlier version now is."""
        if not content.strip():
            raise LeadtechError("`content` is empty. Pass the document's text.")
        before = read_bytes(target) if target.exists() else b""
        after = _revised(before, target, unix_lines(content), append)
        refuse_over(len(after), DOCUMENT_LIMIT, "The artefact")
        earlier = None
        if before and after != before and not append:
            earlier = self._keep_version(base / VERSIONS / target.relative_to(base), before)
        changed = rewrite(target, lambda _: after)
        self.index(target, earlier)
        return changed, earlier

    def index(self, file: Path, earlier: str | None = None) -> None:
        path, entries = self.project.relative(file), self.state.artifacts
        known = [version for each in entries if each.path == path for version in each.earlier_versions]
        versions = list(dict.fromkeys(filter(None, [*known, earlier])))
        entry = Artefact(path=path, workflow=self.workflow_id, sha256=sha256_of(file), earlier_versions=versions)
        self.state.artifacts = [*(each for each in entries if each.path != path), entry]

    def _keep_version(self, name: Path, data: bytes) -> str:
        """Under the first free number, unless a version has these bytes already."""
        numbered = (name.with_stem(f"{name.stem}.v{number}") for number in itertools.count(1))
        confined = (inside(self.project.root, each) for each in numbered)
        path = next(each for each in confined if not each.exists() or read_bytes(each) == data)
        rewrite(path, lambda _: data)
        return self.project.relative(path)


def sha256_of(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _revised(before: bytes, target: Path, new: str, append: bool) -> bytes:
    """`before` itself where it holds the text already."""
    saved = decode(before, target) if before else SavedText("")
    old = saved.text
    if not (append and old):
        return before if new.strip() == old.strip() else new.encode()
    if f"\n{new.strip()}\n" in f"\n{old}\n":
        return before
    return before + saved.encode(("\n" if old.endswith("\n") else "\n\n") + new)
