"""One piece of advice, wherever it came from."""

from typing import Literal

from msgspec import Struct

Origin = Literal["rule", "knowledge", "memory", "deferred", "standard", "review"]


class Entry(Struct, frozen=True):
    id: str
    """A rule's id, or `backend/risques/auth#its-title`, `memory#its-words`, `deferred#its-words`."""
    title: str
    text: str
    """Without the title, as Markdown."""
    advice: str = ""
    """What to do, on one line."""
    origin: Origin = "knowledge"
    is_risk: bool = False
    domain: str = "common"
    source: str = ""
    """Its file: from `$LEADTECH` for knowledge, else as reports show it."""
    line: int = 1
    last_line: int = 1
    keywords: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    """Words that it shares with the other entries of its file or section."""
    stack: tuple[str, ...] = ()
    """It is only for a project that uses one of these."""
    mentions: tuple[str, ...] = ()
    """The technologies that its text names."""
    paths: tuple[str, ...] = ()
    """The files that it concerns."""
    task_types: tuple[str, ...] = ()
    """Where its file says which tasks it is for."""
    globs: tuple[str, ...] = ()
    """It is a reminder for each change to these files, and for no other."""
    is_always: bool = False
    """It is a reminder for every change."""
    heading: str = ""
    """For a deferred item: the heading above it, which names the review that put it off."""
