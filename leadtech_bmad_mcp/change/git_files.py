"""Turns the files of git's diff into `FileChange`s, with their content."""

import os
import stat

from msgspec import Struct

from leadtech_bmad_mcp.change.filters import checked_out, real_content
from leadtech_bmad_mcp.change.git_diff import FileDiff
from leadtech_bmad_mcp.change.headers import FileHeader
from leadtech_bmad_mcp.change.kinds import Kind, is_readable
from leadtech_bmad_mcp.change.languages import language_of
from leadtech_bmad_mcp.change.model import Change, FileChange, Gap, compare_texts
from leadtech_bmad_mcp.change.snapshots import CHANGE_LIMIT, WorkTree, has_old_mac_lines, source_text
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.repository import Repository
from leadtech_bmad_mcp.project.text import decode, refuse_over

_DATA_LANGUAGES = ("json", "yaml", "xml", "sql")
# One byte more than the limit shows that a file is past it.
_MOST_READ = CHANGE_LIMIT + 1


def is_data(path: str, kind: Kind) -> bool:
    """Whether a file holds no program: a table, a dump, a fixture, or anything that is neither source nor test."""
    language = language_of(path)
    return kind not in ("source", "test") or language in _DATA_LANGUAGES or (kind == "test" and language is None)


def is_binary(data: bytes) -> bool:
    """Whether git's own test takes this content for binary."""
    return b"\0" in data[:8000]


class _Entry(Struct, frozen=True):
    repository: Repository
    header: FileHeader
    """Its paths are git's own."""
    path: str
    """From the project's root."""
    kind: Kind

    def without_content(self) -> FileChange:
        kind = self.kind if self.kind in ("artefact", "tooling") else "opaque"
        return FileChange(self.path, self.header.status, kind)


class FileReader:
    """Reads the files of one change, and keeps what it holds in memory within the limit."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self._code_size = 0
        self._data_size = 0

    def read(self, repository: Repository, diff: FileDiff, filter_name: str | None) -> FileChange:
        header = diff.header
        path = repository.project_path(header.path)
        file = self._read(_Entry(repository, header, path, self._change.classifier.kind(path)), diff, filter_name)
        if header.old_path:
            file.old_path = repository.project_path(header.old_path)
        return file

    def _read(self, entry: _Entry, diff: FileDiff, filter_name: str | None) -> FileChange:
        header = entry.header
        if header.is_link or not is_readable(entry.path, entry.kind):
            return entry.without_content()
        data = self._new_content(entry)
        if data is None or not self._has_room_for(entry, data):
            return entry.without_content()
        if filter_name and not is_data(entry.path, entry.kind):
            return self._filtered(entry, data, filter_name)
        # For data behind a filter, git's hunks are those of the stored form.
        if header.binary or filter_name or is_binary(data) or has_old_mac_lines(data):
            return self._compared(entry, self._old_content(entry, filter_name), data)
        hunks = [] if header.status == "added" else diff.hunks()
        return FileChange(entry.path, header.status, entry.kind, source_text(data), hunks)

    def _new_content(self, entry: _Entry) -> bytes | None:
        """Return the content after the change, or None for what is no plain file."""
        if entry.header.status == "deleted":
            return b""
        if isinstance(self._change.after, WorkTree):
            return _from_disk(entry)
        # git names no blob for a file that was only renamed or made executable.
        if not entry.header.blobs:
            return self._change.after.read(entry.path)
        data = entry.repository.objects.blob(entry.header.blobs[1], _MOST_READ)
        if data is None:
            raise LeadtechError(f"git has lost the content of {entry.path}. Fetch the repository again.")
        return data

    def _old_content(self, entry: _Entry, filter_name: str | None) -> bytes | None:
        """Return the content before the change, or None if the file is new or its content did not change.

        Content that cannot be read is given as empty, so that the whole file is judged.
        """
        header, repository = entry.header, entry.repository
        if header.status == "added" or not header.blobs:
            return None
        # Data that git encrypts is compared as it is stored, unless the change is on disk.
        is_stored_form = is_data(entry.path, entry.kind) and not isinstance(self._change.after, WorkTree)
        if filter_name is None or is_stored_form:
            return repository.objects.blob(header.blobs[0], CHANGE_LIMIT) or b""
        try:
            data = checked_out(repository, header.old_path or header.path, header.blobs[0], filter_name, CHANGE_LIMIT)
            return real_content(repository, data, filter_name, CHANGE_LIMIT)
        except LeadtechError:
            return b""

    def _has_room_for(self, entry: _Entry, data: bytes) -> bool:
        """Tell whether the content fits in memory with the rest.

        Too much code is an error, and data that does not fit is noted, to be read piece by piece.
        """
        if not is_data(entry.path, entry.kind):
            if not is_binary(data):
                self._code_size += len(data)
            refuse_over(self._code_size, CHANGE_LIMIT, f"With {entry.path} (should git ignore it?), the change")
            return True
        if self._data_size + len(data) <= CHANGE_LIMIT:
            if not is_binary(data):
                self._data_size += len(data)
            return True
        if not is_binary(data):
            self._change.large_data.append(entry.path)
        return False

    def _filtered(self, entry: _Entry, data: bytes, filter_name: str) -> FileChange:
        """Return the change of a file's real content, where git's hunks are those of a pointer or a ciphertext."""
        header, repository = entry.header, entry.repository
        is_stored_form = not isinstance(self._change.after, WorkTree) and header.status != "deleted"
        if not header.blobs and header.status != "added":
            return entry.without_content()
        try:
            if is_stored_form and header.blobs:
                data = checked_out(repository, header.path, header.blobs[1], filter_name, _MOST_READ)
            data = real_content(repository, data, filter_name, _MOST_READ)
        except LeadtechError as cause:
            self._change.gaps.append(Gap(entry.path, f"is behind a git filter, and {cause}", source_text(data)))
            return entry.without_content()
        refuse_over(len(data), CHANGE_LIMIT, entry.path)
        return self._compared(entry, self._old_content(entry, filter_name), data)

    def _compared(self, entry: _Entry, old: bytes | None, new: bytes) -> FileChange:
        """Return the change of a file for which git gives no hunks.

        That is so for a NUL byte, UTF-16, old Mac line ends or a large file, and where `.gitattributes` says so.
        """
        status = entry.header.status
        after = _text(new)
        if after is None:
            if entry.kind == "source":
                self._change.gaps.append(Gap(entry.path, "is not text: save it as UTF-8", source_text(new)))
            return FileChange(entry.path, status, "artefact" if entry.kind == "artefact" else "opaque")
        if old is None:
            return FileChange(entry.path, status, entry.kind, after)
        file = compare_texts(entry.path, entry.kind, _text(old) or "", None if status == "deleted" else after)
        file.status = status
        return file


def _from_disk(entry: _Entry) -> bytes | None:
    """Return the content of a path that git listed, or None for a link or a folder."""
    full_path = f"{entry.repository.top}/{entry.header.path}"
    try:
        status = os.lstat(full_path)
        if not stat.S_ISREG(status.st_mode):
            return None
        with open(full_path, "rb") as file:
            return file.read(min(status.st_size, _MOST_READ))
    except FileNotFoundError:
        # A sparse checkout keeps it off the disk.
        blobs = entry.header.blobs
        return entry.repository.objects.blob(blobs[1], _MOST_READ) if blobs else None
    except OSError as error:
        raise LeadtechError(f"Cannot read {entry.path}: {error.strerror}.") from error


def _text(content: bytes) -> str | None:
    """The content as the matchers read it, or None if it is not text."""
    try:
        return source_text(decode(content, "The file").raw.replace("\0", "").encode())
    except LeadtechError:
        return None
