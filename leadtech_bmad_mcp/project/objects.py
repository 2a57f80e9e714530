"""Reads a repository's objects through one `git cat-file --batch` process."""

import contextlib
import os
import subprocess
import tempfile
import threading
import weakref
from pathlib import Path
from typing import IO

from msgspec import Struct

from leadtech_bmad_mcp.project.git import refusal, start_git
from leadtech_bmad_mcp.project.text import MB


class GitObject(Struct, frozen=True):
    id: str
    kind: str
    data: bytes


class ObjectReader:
    """Starts git at the first question, and ends it when the reader is closed or dropped.

    It remembers no answer, and git resolves each name anew, so it may stay open between calls. The exception is a
    name in the index (`:path`), which git reads only once: ask for those by their id.
    """

    def __init__(self, top: Path) -> None:
        self._top = top
        self._lock = threading.Lock()
        self._batch: _Batch | None = None

    def __reduce__(self) -> tuple[type["ObjectReader"], tuple[Path]]:
        """A copy that is sent to another process starts a git of its own."""
        return ObjectReader, (self._top,)

    def read(self, name: str, limit: int | None = None) -> GitObject | None:
        """The object that a name such as `HEAD:README.md` means, or None. Its data is cut after `limit` bytes."""
        if "\n" in name or "\0" in name:
            return None
        with self._lock:
            # A forked process must not share its parent's pipes.
            if self._batch is None or self._batch.owner != os.getpid():
                self._batch = _Batch(self._top)
            try:
                return self._batch.ask(name, limit)
            except BaseException:
                self._batch = None
                raise

    def blob(self, name: str, limit: int | None = None) -> bytes | None:
        """The content of a file, or None if the name means no file."""
        found = self.read(name, limit)
        if found is None or found.kind != "blob":
            return None
        return found.data

    def close(self) -> None:
        with self._lock:
            self._batch = None


class _Batch:
    """A running git. Each answer is read before the next question is written, so no pipe can fill."""

    def __init__(self, top: Path) -> None:
        self.owner = os.getpid()
        self._messages = tempfile.TemporaryFile()  # noqa: SIM115 - `_end` closes it.
        self._process = start_git(top, "cat-file", "--batch", errors=self._messages)
        weakref.finalize(self, _end, self._process, self._messages, self.owner)

    def ask(self, name: str, limit: int | None) -> GitObject | None:
        assert self._process.stdin
        assert self._process.stdout
        # If git has ended, its messages say why.
        with contextlib.suppress(BrokenPipeError):
            self._process.stdin.write(os.fsencode(name) + b"\n")
            self._process.stdin.flush()
        header = self._process.stdout.readline()
        if not header:
            raise refusal(self._new_messages())
        if not header.split()[-1].isdigit():
            # git answers "missing" for a damaged object too.
            messages = self._new_messages()
            if b"unable to unpack" in messages or b"corrupt" in messages or b"is empty" in messages:
                raise refusal(messages)
            return None
        object_id, kind, size = header.decode().split()
        return GitObject(object_id, kind, self._content(int(size), limit))

    def _content(self, size: int, limit: int | None) -> bytes:
        assert self._process.stdout
        data = self._process.stdout.read(size if limit is None else min(size, limit))
        # A line end follows the content.
        remaining = size - len(data) + 1
        while remaining:
            skipped = self._process.stdout.read(min(remaining, MB))
            if not skipped:
                raise refusal(self._new_messages())
            remaining -= len(skipped)
        return data

    def _new_messages(self) -> bytes:
        self._messages.seek(0)
        messages = self._messages.read()
        self._messages.seek(0)
        self._messages.truncate()
        return messages


def _end(process: subprocess.Popen[bytes], messages: IO[bytes], owner: int) -> None:
    if owner != os.getpid():
        return
    # Closing its input would not end it while a forked process holds the pipe too.
    with contextlib.suppress(BrokenPipeError), messages, process:
        process.kill()
