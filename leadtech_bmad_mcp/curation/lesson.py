"""One entry of the inbox."""

from collections.abc import Iterable

from msgspec import Struct

from leadtech_bmad_mcp.project.cache import digest
from leadtech_bmad_mcp.project.text import fold

_ID_LENGTH = 10
_SHORTEST_ID = 4


class Lesson(Struct, frozen=True):
    id: str = ""
    """From the content, so that it outlives moves and purges. Copies in one inbox get `-2`, `-3`."""
    date: str | None = None
    """ISO. None if the entry gives none, or one like 01/02/2027 that reads two ways."""
    project: str = ""
    title: str = ""
    target: str = ""
    why: str = ""
    proposal: str = ""
    placed: bool = True
    """False for text that belongs to no entry."""
    lines: tuple[int, ...] = ()
    """Its lines in the inbox, from 0. Entries under one dated header share that line."""

    @property
    def line(self) -> int:
        return self.lines[0] + 1

    @property
    def advice(self) -> str:
        """What the lesson says to do."""
        return "\n".join(filter(None, (self.title, self.proposal))) or self.why

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (self.title, self.why, self.proposal)))

    @property
    def content_id(self) -> str:
        parts = (self.project, self.title, self.why, self.proposal)
        return digest(" ".join(fold(part).split()) for part in parts)[:_ID_LENGTH]


def with_id(lessons: Iterable[Lesson], name: str) -> list[Lesson]:
    """The lesson of this id, else those whose id starts so."""
    found = [lesson for lesson in lessons if len(name) >= _SHORTEST_ID and lesson.id.startswith(name)]
    return [lesson for lesson in found if lesson.id == name] or found
