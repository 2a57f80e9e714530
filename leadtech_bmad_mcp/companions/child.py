"""Runs a program under a time limit. Whatever ends the call or the server ends the program and what it started."""

import contextlib
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from pathlib import Path
from typing import IO

import anyio
from msgspec import Struct

from leadtech_bmad_mcp.project.errors import LeadtechError

Listener = Callable[[str], Awaitable[None]]

_POLL_SECONDS = 0.03
_GRACE_SECONDS = 2
_HEARTBEAT_SECONDS = 10
_CHUNK_BYTES = 1 << 20
_TAIL_BYTES = 8000
_GUARD = f'read -r _; kill -TERM "-$0" && sleep {_GRACE_SECONDS} && kill -KILL "-$0"'


class Ended(Struct, frozen=True):
    code: int | None
    """None if the time limit ended it."""
    output: str
    errors: str
    """The end of each stream."""


class Child(Struct, frozen=True):
    command: list[str]
    folder: Path
    environment: Mapping[str, str]
    stdin: str = ""

    async def run(self, seconds: float, progress: Listener, on_line: Listener | None = None) -> Ended:
        # Files, not pipes: a pipe stays open for as long as any grandchild holds it.
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            given.write(self.stdin.encode(errors="replace"))
            given.seek(0)
            process = self._start(given, output, errors)
            code = None
            with _guarded(process):
                try:
                    with anyio.move_on_after(seconds):
                        code = await _follow(process, output, progress, on_line)
                finally:
                    with anyio.CancelScope(shield=True):
                        await anyio.to_thread.run_sync(_end_group, process)
            return Ended(code, _tail(output), _tail(errors))

    def _start(self, given: IO[bytes], output: IO[bytes], errors: IO[bytes]) -> subprocess.Popen[bytes]:
        try:
            return subprocess.Popen(
                self.command,
                cwd=self.folder,
                env=self.environment,
                stdin=given,
                stdout=output,
                stderr=errors,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise LeadtechError(f"Cannot start {self.command[0]}: {error}.") from error


@contextlib.contextmanager
def _guarded(process: subprocess.Popen[bytes]) -> Iterator[None]:
    """A server that a signal ends runs no `finally`. Its end closes the guard's input, and the guard ends the group."""
    command, quiet = ["/bin/sh", "-c", _GUARD, str(process.pid)], subprocess.DEVNULL
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True) as guard:
        try:
            yield
        finally:
            guard.kill()


async def _follow(
    process: subprocess.Popen[bytes], output: IO[bytes], progress: Listener, on_line: Listener | None
) -> int:
    started, beats = time.monotonic(), 0
    offset, pending = 0, b""
    while True:
        code = process.poll()
        while on_line and (chunk := os.pread(output.fileno(), _CHUNK_BYTES, offset)):
            offset += len(chunk)
            *lines, pending = (pending + chunk).split(b"\n")
            for line in lines:
                await on_line(line.decode(errors="replace"))
            await anyio.lowlevel.checkpoint()
        if code is not None:
            if on_line and pending:
                await on_line(pending.decode(errors="replace"))
            return code
        if time.monotonic() - started > (beats + 1) * _HEARTBEAT_SECONDS:
            beats += 1
            await progress(f"Still running after {beats * _HEARTBEAT_SECONDS} s")
        await anyio.sleep(_POLL_SECONDS)


def _end_group(process: subprocess.Popen[bytes]) -> None:
    # First the chance to end what it started in groups of their own. macOS calls a group of zombies forbidden.
    for signal_number in (signal.SIGTERM, signal.SIGKILL):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal_number)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_GRACE_SECONDS)


def _tail(stream: IO[bytes]) -> str:
    stream.seek(max(0, os.fstat(stream.fileno()).st_size - _TAIL_BYTES))
    return stream.read(_TAIL_BYTES).decode(errors="replace").strip()
