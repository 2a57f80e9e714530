"""What the hook keeps between events: one file for each session, in the git folder of each work tree.

These files decide what is judged, so they are not in the cache.
"""

import json
import os
import time
from pathlib import Path

from msgspec import Struct, convert, to_builtins

from leadtech_bmad_mcp.project.cache import digest
from leadtech_bmad_mcp.project.repository import Repository
from leadtech_bmad_mcp.wiring.turns.controls import Controls
from leadtech_bmad_mcp.wiring.turns.moments import Moment

_HOUR = 60 * 60
_ABANDONED_AFTER = 12 * _HOUR
# git prunes unreferenced objects after two weeks, and with them the record's snapshot.
_DELETED_AFTER = 14 * 24 * _HOUR


class Record(Struct, frozen=True):
    start: Moment
    """The last state that passed, was handed to the human, or was the human's own."""
    controls: Controls | None = None
    """The policy, overrides and lessons at that state, if the hook saw them."""
    turn: str = ""
    is_open: bool = True
    """Whether the agent may have written since `start`."""
    is_workplace: bool = False
    """Whether the session works in this work tree, and does not merely watch it."""
    has_ended: bool = False
    """Whether the client has closed the session."""
    holds: dict[str, str] = {}
    """The states that the agent was sent back from in this turn, each with the event's `delivery`."""
    saved_at: float = 0

    @property
    def is_abandoned(self) -> bool:
        """Whether it holds work that no Stop of its own session will judge."""
        return self.is_open and (self.has_ended or time.time() - self.saved_at > _ABANDONED_AFTER)


def record_path(repository: Repository, session: str) -> Path:
    return repository.git_folder / "leadtech-turns" / f"{digest([session])[:32]}.json"


def load_record(path: Path) -> Record | None:
    """The record in a file, or None if the file is missing, damaged or of another version."""
    try:
        return convert(json.loads(path.read_bytes()), Record)
    except (OSError, ValueError):
        return None


def save_record(path: Path, record: Record) -> None:
    path.parent.mkdir(exist_ok=True)
    fields = to_builtins(record) | {"saved_at": time.time()}
    # Two copies of one event can be answered at the same time, so each writes a draft of its own.
    draft = path.with_suffix(f".{os.getpid()}")
    draft.write_text(json.dumps(fields), encoding="ascii")
    draft.replace(path)


def records_beside(path: Path) -> dict[Path, Record]:
    """The records of the other sessions in the same work tree. Those that are too old to use are deleted."""
    records = {}
    for other in path.parent.glob("*.json"):
        record = load_record(other)
        if record is None or time.time() - record.saved_at > _DELETED_AFTER:
            other.unlink(missing_ok=True)
        elif other != path:
            records[other] = record
    return records
