"""The one way in which the product changes a user's file."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from leadtech_bmad_mcp.project.cache import digest
from leadtech_bmad_mcp.project.errors import LeadtechError

_LOCK_SECONDS = 60


@contextlib.contextmanager
def locked(path: Path) -> Iterator[Path]:
    """Keep our other processes and threads away from a file, and give its real path. It can be nested."""
    from filelock import FileLock

    target = path.resolve()
    # Outside the project, so that git never sees it; not in the cache, which may be unwritable.
    lock_file = Path(tempfile.gettempdir()) / f"leadtech-{digest([str(target)])[:24]}.lock"
    try:
        lock = FileLock(lock_file, timeout=_LOCK_SECONDS, mode=0o666, is_singleton=True)
        with lock:
            try:
                yield target
            finally:
                if lock.lock_counter == 1:
                    _remove_held(lock_file)
    except OSError as error:
        raise LeadtechError(
            f"Cannot write {error.filename2 or error.filename or path}: {error.strerror or error}."
        ) from error


def _remove_held(lock_file: Path) -> None:
    """Only its holder may remove a lock's file. A waiter then sees that its file is gone, and makes another."""
    # Another user's file cannot be removed. Nor can an open one on Windows, where filelock removes it on release.
    with contextlib.suppress(OSError):
        lock_file.unlink()


def rewrite(path: Path, edit: Callable[[bytes], bytes]) -> bool:
    """Replace a file by `edit` of its bytes (none if it is new), whole or not at all. True if it changed.

    A symbolic link stays a link, and the file keeps its permissions.
    """
    with locked(path) as target:
        exists = target.exists()
        before = target.read_bytes() if exists else b""
        after = edit(before)
        if after == before:
            return False
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name}.leadtech-draft")
        try:
            draft.unlink(missing_ok=True)
            _write(draft, "xb", after)
            if exists:
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
        return True


def append(path: Path, addition: Callable[[bytes], bytes]) -> bool:
    """Add `addition` of a file's bytes to its end, for a file that others append to without our lock."""
    with locked(path) as target:
        data = addition(target.read_bytes() if target.exists() else b"")
        if data:
            target.parent.mkdir(parents=True, exist_ok=True)
            _write(target, "ab", data)
        return bool(data)


def _write(path: Path, mode: str, data: bytes) -> None:
    with path.open(mode) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
