"""A JSON file in the project that holds a companion's state."""

import contextlib
import os
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Generic, TypeVar

from msgspec import Struct
from pydantic import ConfigDict, ValidationError

from leadtech_bmad_mcp.companions.names import inside
from leadtech_bmad_mcp.companions.results import Record
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.text import MB, read_text
from leadtech_bmad_mcp.project.writer import locked, rewrite

_LIMIT = 32 * MB


class Stored(Record):
    """Keys that another program put in the file are kept."""

    model_config = ConfigDict(extra="allow")


State = TypeVar("State", bound=Stored)


def now() -> datetime:
    return datetime.now(UTC)


class StateFile(Struct, Generic[State], frozen=True):
    root: Path
    name: str
    kind: type[State]

    @property
    def path(self) -> Path:
        return inside(self.root, self.root / self.name)

    def read(self) -> State | None:
        if not os.path.lexists(self.path):
            return None
        try:
            return self.kind.model_validate_json(read_text(self.path, _LIMIT))
        except ValidationError as invalid:
            first = invalid.errors()[0]
            cause = ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))
            raise LeadtechError(
                f"{self.name} is corrupt ({cause}). It was left as it is: mend it, restore it, or move it away."
            ) from invalid

    def write(self, state: State) -> None:
        rewrite(self.path, lambda _: state.model_dump_json(indent=2).encode() + b"\n")

    @contextlib.contextmanager
    def editing(self, initial: State) -> Iterator[State]:
        """Reads, lets the caller change, and writes, under one lock. With no file, it starts from `initial`."""
        with locked(self.path):
            state = self.read() or initial
            yield state
            self.write(state)
