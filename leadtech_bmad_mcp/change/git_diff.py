"""Asks git which files of one repository changed. Plumbing ignores the user's diff settings, and writes no index."""

import os
import re
from collections.abc import Sequence

from msgspec import Struct

from leadtech_bmad_mcp.change.headers import FileHeader, added_file
from leadtech_bmad_mcp.change.kinds import BINARY_SUFFIXES
from leadtech_bmad_mcp.change.languages import suffix_of
from leadtech_bmad_mcp.change.model import Hunk, Status
from leadtech_bmad_mcp.change.snapshots import CHANGE_LIMIT, INDEX, source_lines
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.git import git, output_up_to, start_git
from leadtech_bmad_mcp.project.repository import Repository
from leadtech_bmad_mcp.project.text import MB, refuse_over

# A submodule's own edits are read in the submodule.
_COMPARISON = ("-M", "-l1000", "--ignore-submodules=dirty")
_PATCH = ("-p", "-U0", "--full-index", "--no-ext-diff", "--no-textconv")
_SMALL_PATCH = 8 * MB
# git calls a file above such a size binary, and prints none of its lines. The second is for a patch past the limit.
_LARGE_FILE, _MODEST_FILE = "16m", "32k"
_STATUSES: dict[str, Status] = {"A": "added", "D": "deleted"}
_HUNK_HEADER = re.compile(rb"\n@@ -\d+(?:,(?P<removed>\d+))? \+(?P<start>\d+)(?:,(?P<added>\d+))? @@[^\n]*")
_UNMERGED = re.compile(rb"(?m)^\* Unmerged path (.*)\n")


class FileDiff(Struct, frozen=True):
    header: FileHeader
    patch: bytes = b""

    def hunks(self) -> list[Hunk]:
        hunks = []
        headers = list(_HUNK_HEADER.finditer(self.patch))
        ends = [header.start() for header in headers[1:]] + [len(self.patch)]
        for header, end in zip(headers, ends, strict=False):
            added_count = int(header["added"] or 1)
            removed_count = int(header["removed"] or 1)
            # A hunk that adds nothing names the line above it.
            start = int(header["start"]) - 1 if added_count else int(header["start"])
            lines = self.patch[header.end() + 1 : end].split(b"\n", removed_count)[:removed_count]
            removed = [part for line in lines for part in source_lines(line[1:])]
            hunks.append(Hunk(start, start + added_count, removed))
        return hunks


class RepositoryDiff(Struct, frozen=True):
    """Paths are git's own, from the top of the repository."""

    files: dict[str, FileDiff] = {}
    unmerged: list[str] = []

    def add_untracked(self, path: str) -> None:
        deleted = self.files.get(path)
        if deleted is None:
            self.files[path] = FileDiff(FileHeader(path, "added"))
        else:
            # After `git rm --cached` it is deleted too. The two texts are compared, as for a binary file.
            self.files[path] = FileDiff(FileHeader(path, "modified", blobs=deleted.header.blobs, binary=True))


def diff_tracked(repository: Repository, before: str, after: str | None, paths: Sequence[str] = ()) -> RepositoryDiff:
    """From the commit or tree `before` to another one, to `INDEX`, or to the work tree if `after` is None.

    With `paths`, only those files are compared.
    """
    command: tuple[str, ...]
    if after is None:
        command = ("diff-index", before, *_COMPARISON)
    elif after == INDEX:
        command = ("diff-index", "--cached", before, *_COMPARISON)
    else:
        command = ("diff-tree", "-r", before, after, *_COMPARISON)
    try:
        patch = _patch(repository, command, paths, _LARGE_FILE, _SMALL_PATCH)
    except LeadtechError:
        if paths:
            raise
        return _diff_without_media(repository, command)
    if len(patch) <= _SMALL_PATCH:
        return _parsed(patch)
    return _large_diff(repository, command, paths)


def _large_diff(repository: Repository, command: tuple[str, ...], paths: Sequence[str]) -> RepositoryDiff:
    """A large change is mostly new files. They need no patch, which is worth a second call."""
    all_but_added = (*command, "--diff-filter=a")
    patch = _patch(repository, all_but_added, paths, _LARGE_FILE, CHANGE_LIMIT)
    if len(patch) > CHANGE_LIMIT:
        patch = _patch(repository, all_but_added, paths, _MODEST_FILE, CHANGE_LIMIT)
    refuse_over(len(patch), CHANGE_LIMIT, "The change")
    diff = _parsed(patch)
    fields = git(repository.top, *command, "--raw", "-z", "--diff-filter=A", "--", *paths).split("\0")
    for details, path in zip(fields[::2], fields[1::2], strict=False):
        diff.files[path] = FileDiff(added_file(path, details))
    return diff


def _diff_without_media(repository: Repository, command: tuple[str, ...]) -> RepositoryDiff:
    """A partial clone can lack an image or an archive. The gate reads none, so git need not open them."""
    command = ("--no-literal-pathspecs", *command)
    excluded = [f":(exclude,icase)*.{suffix}" for suffix in sorted(BINARY_SUFFIXES)]
    patch = _patch(repository, command, excluded, _LARGE_FILE, CHANGE_LIMIT)
    refuse_over(len(patch), CHANGE_LIMIT, "The change")
    diff = _parsed(patch)
    fields = git(repository.top, *command, "--no-renames", "--name-status", "-z", "--").split("\0")
    for letter, path in zip(fields[::2], fields[1::2], strict=False):
        if suffix_of(path) in BINARY_SUFFIXES:
            diff.files[path] = FileDiff(FileHeader(path, _STATUSES.get(letter, "modified")))
    return diff


def _patch(
    repository: Repository, command: tuple[str, ...], paths: Sequence[str], largest_file: str, limit: int
) -> bytes:
    process = start_git(repository.top, "-c", f"core.bigFileThreshold={largest_file}", *command, *_PATCH, "--", *paths)
    return output_up_to(process, limit)


def _parsed(patch: bytes) -> RepositoryDiff:
    diff = RepositoryDiff()
    if b"* Unmerged path " in patch:
        diff.unmerged.extend(map(os.fsdecode, _UNMERGED.findall(patch)))
        patch = _UNMERGED.sub(b"", patch)
    # Every line of content has a sign in front, so only a header can start like this.
    for section in (b"\n" + patch).split(b"\ndiff --git ")[1:]:
        header = FileHeader()
        header_lines = b"diff --git " + section.partition(b"\n--- ")[0]
        for line in os.fsdecode(header_lines).split("\n"):
            header.read(line)
        # A file that became a link, or the reverse, is deleted and then added: the second counts.
        diff.files[header.path] = FileDiff(header, section)
    return diff
