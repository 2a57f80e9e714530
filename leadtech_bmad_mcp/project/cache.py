"""A disposable store in the user's cache folder. Nothing in it, or missing from it, changes a result."""

import contextlib
import functools
import hashlib
import os
import pickle
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar, cast

import platformdirs

from leadtech_bmad_mcp.project.bundled import PACKAGE

T = TypeVar("T")
_CHECKSUM_SIZE = 32
_MEMORY_SLOTS = 64
_in_memory: dict[str, Any] = {}


def cache_folder() -> Path:
    return platformdirs.user_cache_path("leadtech", appauthor=False)


def digest(parts: Iterable[str | bytes]) -> str:
    total = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        total.update(b"%d:" % len(data))
        total.update(data)
    return total.hexdigest()


def cached(kind: str, inputs: Iterable[str | bytes], compute: Callable[[], T]) -> T:
    """The result of `compute`, which must depend on `inputs` alone. Callers must not change it."""
    name = f"{kind}/{digest([code_version(), *inputs])[:32]}"
    value = _in_memory.get(name)
    if value is None:
        value = recall(name)
        if value is None:
            value = compute()
            store(name, value)
        if len(_in_memory) >= _MEMORY_SLOTS:
            _in_memory.clear()
        _in_memory[name] = value
    return cast(T, value)


def recall(name: str) -> Any:
    """What `store` kept under this name, or None if it is gone or damaged."""
    try:
        data = (cache_folder() / name).read_bytes()
    except OSError:
        return None
    checksum, payload = data[:_CHECKSUM_SIZE], data[_CHECKSUM_SIZE:]
    return pickle.loads(payload) if checksum == _checksum(name, payload) else None


def store(name: str, value: object) -> None:
    path = cache_folder() / name
    payload = pickle.dumps(value)
    draft = path.with_name(f"{path.name}.{os.getpid()}.{threading.get_ident()}")
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        draft.write_bytes(_checksum(name, payload) + payload)
        draft.replace(path)


def _checksum(name: str, payload: bytes) -> bytes:
    return hashlib.sha256(name.encode() + payload).digest()


@functools.cache
def code_version() -> str:
    """Cached values are objects of these layers, so another version of them must not find them."""
    return digest(
        f"{entry.path}:{entry.stat().st_mtime_ns}:{entry.stat().st_size}"
        for layer in ("project", "story", "rulebook", "knowledge")
        for entry in sorted(os.scandir(PACKAGE / layer), key=lambda entry: entry.name)
        if entry.is_file()
    )
