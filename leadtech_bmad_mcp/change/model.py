"""A change, wherever it was read from."""

import bisect
from functools import cached_property
from typing import Literal

from msgspec import Struct

from leadtech_bmad_mcp.change.kinds import CODE_KINDS, Classifier, Kind, is_bookkeeping, looks_generated
from leadtech_bmad_mcp.change.languages import language_of, script_language
from leadtech_bmad_mcp.change.roles import Role, role_of
from leadtech_bmad_mcp.change.snapshots import Snapshot, source_text
from leadtech_bmad_mcp.project.cache import digest
from leadtech_bmad_mcp.project.text import MB

Status = Literal["added", "modified", "renamed", "deleted"]
PARSE_LIMIT = 2 * MB


class Hunk(Struct, frozen=True):
    """A run of changed lines. Positions count from 0, in the file after the change."""

    start: int
    end: int
    removed: list[str]


class Gap(Struct, frozen=True):
    """Input that could not be accounted for."""

    path: str | None
    reason: str
    content: str = ""
    """What an override of it binds to."""


class FileChange(Struct, dict=True):
    path: str
    status: Status
    kind: Kind
    after: str = ""
    hunks: list[Hunk] = []
    """Empty for an added file, all of which is new."""
    old_path: str | None = None
    """Where it was renamed from."""
    partial: bool = False
    """Only a diff's hunks are known; the lines between them are blank."""
    numbered: bool = True
    """False where a diff gave no line numbers."""
    merged: str | None = None
    """The file on the other side of a merge in progress. What it holds is not new either."""
    seems_generated: bool = False
    """It is `foreign` by what it holds, not by its path."""
    proven_role: Role | None = None
    """The role that evidence gave it, against its name."""

    def __post_init__(self) -> None:
        # Shell scripts with no suffix are mostly git hooks and build tools' wrappers.
        if self.kind == "config" and script_language(self.path, self.after) not in (None, "bash"):
            self.kind = "source"
        # Past the limit the file stays source, so that it is reported as unread and not passed.
        if self.kind == "source" and len(self.after) <= PARSE_LIMIT and looks_generated(self.path, self.after):
            # A banner that the change itself adds does not hide the file.
            self.seems_generated = self.status == "added" or looks_generated(self.path, self.before)
            self.kind = "foreign" if self.seems_generated else "source"

    @property
    def role(self) -> Role:
        return self.proven_role or role_of(self.path, self.kind)

    @cached_property
    def language(self) -> str | None:
        return language_of(self.path) or script_language(self.path, self.after or self.before)

    @property
    def may_be_story(self) -> bool:
        return self.kind == "artefact" and self.path.lower().endswith(".md")

    @cached_property
    def before(self) -> str:
        if self.status == "added":
            return ""
        lines = self.after.split("\n")
        old = []
        position = 0
        for hunk in self.hunks:
            old += lines[position : hunk.start] + hunk.removed
            position = hunk.end
        return "\n".join(old + lines[position:])

    @cached_property
    def removed_text(self) -> str:
        return "".join(f"{line}\n" for hunk in self.hunks for line in hunk.removed)

    @property
    def added_text(self) -> str:
        return self.after if self.status == "added" else self.reverse.removed_text

    @cached_property
    def reverse(self) -> "FileChange":
        """The change that undoes this one."""
        lines = self.after.split("\n")
        hunks = []
        shift = 0
        for hunk in self.hunks:
            start = hunk.start + shift
            hunks.append(Hunk(start, start + len(hunk.removed), lines[hunk.start : hunk.end]))
            shift += len(hunk.removed) - (hunk.end - hunk.start)
        status: Status = "added" if self.status == "deleted" else "modified"
        return FileChange(self.path, status, self.kind, self.before, hunks, partial=self.partial)

    def mark_as_new(self) -> None:
        """Count every line as added, though the file was only moved."""
        self.status = "added"
        self.hunks = []
        for derived in ("before", "removed_text", "reverse"):
            self.__dict__.pop(derived, None)

    def touches(self, first: int, last: int) -> bool:
        """Whether one of these lines (from 1) was added, or lines were removed among or beside them."""
        index = bisect.bisect_left(self.hunks, first - 1, key=lambda hunk: hunk.end)
        for hunk in self.hunks[index : index + 2]:
            only_removes = hunk.start == hunk.end
            if only_removes and hunk.start <= last:
                return True
            if hunk.start < last and hunk.end >= first:
                return True
        return self.status == "added"

    def old_line(self, line: int) -> tuple[int, bool]:
        """Where a line was before the change, and whether it is unchanged. A new line gives its hunk's place."""
        index = bisect.bisect_left(self.hunks, line, key=lambda hunk: hunk.start) - 1
        if index < 0:
            return line, self.status != "added"
        hunk, undone = self.hunks[index], self.reverse.hunks[index]
        if line <= hunk.end:
            return undone.start + 1, False
        return line - hunk.end + undone.end, True


class Change(Struct, dict=True):
    files: list[FileChange]
    before: Snapshot
    after: Snapshot
    classifier: Classifier
    gaps: list[Gap] = []
    large_data: list[str] = []
    """The paths of data files that are too large to hold. Their entries in `files` have no content."""

    @cached_property
    def by_path(self) -> dict[str, FileChange]:
        return {file.path: file for file in self.files}

    @property
    def touched_paths(self) -> list[str]:
        """The paths of the changed files, with those that they were renamed from."""
        return [path for file in self.files for path in (file.path, file.old_path) if path]

    def read(self, path: str) -> str | None:
        """Any file of the project, as the change leaves it."""
        file = self.by_path.get(path)
        if file and not file.partial:
            return None if file.status == "deleted" else file.after
        data = self.after.read(path)
        return None if data is None else source_text(data)

    @property
    def is_bookkeeping(self) -> bool:
        """Whether nothing changed but stray files, and BMAD's and the agents' own."""
        return all(is_bookkeeping(file.path, file.kind) for file in self.files)

    @cached_property
    def only_writes_documents(self) -> bool:
        """Whether it only adds or edits Markdown and the sprint's status, as many commits of a BMAD project do."""
        for file in self.files:
            is_document = file.kind in ("docs", "artefact") and file.path.endswith((".md", "sprint-status.yaml"))
            if not is_document or file.status not in ("added", "modified") or file.old_path:
                return False
        return True

    @cached_property
    def digest(self) -> str:
        """A hash of the code as the change leaves it. It leaves out stories, so pasting a record keeps it."""
        files = [file for file in self.files if file.kind in CODE_KINDS]
        # Only the path may decide what counts, or a record would go stale when a manifest appears beside the file.
        code = sorted((file.path, file.after) for file in files if self.classifier.kind(file.path) != "foreign")
        parts = []
        for path, text in code:
            parts += [path, text.rstrip("\n")]
        return digest(parts)[:12]


def compare_texts(path: str, kind: Kind, before: str | None, after: str | None) -> FileChange:
    """The change of a file for which git gave no hunks. None is a file that is not there."""
    import difflib

    if before is None:
        return FileChange(path, "added", kind, after or "")
    old, new = before.split("\n"), (after or "").split("\n")
    # difflib is quadratic. One hunk finds the same faults, since matches that were there before are dropped.
    if len(old) * len(new) > 1_000_000:
        hunks = [Hunk(0, len(new), old)]
    else:
        steps = difflib.SequenceMatcher(None, old, new).get_opcodes()
        hunks = [Hunk(start, end, old[first:last]) for step, first, last, start, end in steps if step != "equal"]
    return FileChange(path, "deleted" if after is None else "modified", kind, after or "", hunks)
