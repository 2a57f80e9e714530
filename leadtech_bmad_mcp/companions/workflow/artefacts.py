"""Saves a workflow's documents, keeps their earlier versions, and indexes them in the state."""

import hashlib
import itertools
import re
from pathlib import Path

from msgspec import Struct

from leadtech_bmad_mcp.companions.names import inside
from leadtech_bmad_mcp.companions.workflow.state import Artefact, State
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.text import (
    DOCUMENT_LIMIT,
    SavedText,
    decode,
    read_bytes,
    read_text,
    refuse_over,
    unix_lines,
)
from leadtech_bmad_mcp.project.writer import rewrite

VERSIONS = ".versions"

_BLOCK_START, _BLOCK_END = "<!-- bmad:context -->", "<!-- /bmad:context -->"
_MANAGED_BLOCK = re.compile(f"{_BLOCK_START}.*?{_BLOCK_END}", re.DOTALL)


class Artefacts(Struct, frozen=True):
    project: Project
    state: State
    workflow_id: str

    def save(self, target: Path, version_path: Path, content: str, append: bool) -> tuple[bool, str | None]:
        """Returns whether the file changed, and where its earlier version now is."""
        before = read_bytes(target) if target.exists() else b""
        after = _revised(before, target, unix_lines(content), append)
        refuse_over(len(after), DOCUMENT_LIMIT, "The artefact")
        earlier = None
        if before and after != before and not append:
            earlier = self._keep_version(version_path, before)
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
        """Stores the bytes under the first free number, unless a version has them already. Returns its path."""
        numbered = (name.with_stem(f"{name.stem}.v{number}") for number in itertools.count(1))
        confined = (inside(self.project.root, each) for each in numbered)
        path = next(each for each in confined if not each.exists() or read_bytes(each) == data)
        rewrite(path, lambda _: data)
        return self.project.relative(path)


def sha256_of(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def with_managed_block(file: Path, content: str) -> str:
    """Returns the text of `AGENTS.md` with `content` as BMAD's block. What the team wrote around the block stays."""
    if not file.exists():
        return content
    old = read_text(file)
    around = _MANAGED_BLOCK.split(old, maxsplit=1)
    if all(part.strip() in content for part in around):
        return content
    given = _MANAGED_BLOCK.search(content)
    block = given[0] if given else f"{_BLOCK_START}\n{content.strip()}\n{_BLOCK_END}"
    if len(around) == 1:
        return f"{old.rstrip()}\n\n{block}\n"
    return block.join(around)


def _revised(before: bytes, target: Path, new: str, append: bool) -> bytes:
    """Returns the file's new bytes, which are `before` if it holds the text already."""
    saved = decode(before, target) if before else SavedText("")
    old = saved.text
    if not (append and old):
        return before if new.strip() == old.strip() else new.encode()
    if f"\n{new.strip()}\n" in f"\n{old}\n":
        return before
    return before + saved.encode(("\n" if old.endswith("\n") else "\n\n") + new)
