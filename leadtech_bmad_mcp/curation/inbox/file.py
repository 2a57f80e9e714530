"""The inbox on disk. Agents append to it without our lock, so only `purge` ever replaces it."""

import contextlib
import datetime
import os
import re
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct

from leadtech_bmad_mcp.curation.archive import archive_folder, decided_ids
from leadtech_bmad_mcp.curation.inbox.lines import END_MARK, read_lines
from leadtech_bmad_mcp.curation.inbox.merging import INBOX_NAME, prepare_merges
from leadtech_bmad_mcp.curation.inbox.reader import parse_inbox
from leadtech_bmad_mcp.curation.lesson import Lesson
from leadtech_bmad_mcp.knowledge.conflicts import holds_conflict_marker
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.text import MB, SAVED_LINE, WINDOWS_LETTERS, SavedText, decode, read_bytes, refuse_over
from leadtech_bmad_mcp.project.writer import append, locked, rewrite

INBOX_LIMIT = 4 * MB

_FILLER = re.compile(f"|---|{END_MARK}")
_MARKS = {0xFEFF: None}
_LATE_WRITER_SECONDS = 0.25


class Purge(Struct, frozen=True):
    removed: int
    copy: str | None
    """The inbox as it was."""


def inbox_path(project: Project) -> Path:
    return project.base / INBOX_NAME


def inbox_bytes(path: Path) -> bytes:
    return read_bytes(path, INBOX_LIMIT) if path.exists() else b""


def pending_lessons(project: Project) -> list[Lesson]:
    """The entries that no curator has decided on."""
    decided = decided_ids(project)
    lessons = parse_inbox(inbox_text(inbox_bytes(inbox_path(project))), decided)
    return [lesson for lesson in lessons if lesson.id not in decided]


def inbox_text(data: bytes) -> str:
    # Each PowerShell `>>` can add a byte order mark of its own.
    return saved_inbox(data).text.replace("\udcff\udcfe", "").translate(WINDOWS_LETTERS | _MARKS)


def saved_inbox(data: bytes) -> SavedText:
    """Many programs append here, and one may be cut off inside a letter: its bytes must not garble the others'."""
    refuse_over(len(data), INBOX_LIMIT, INBOX_NAME)
    is_utf_16 = b"\0" in data[:32]
    return decode(data, INBOX_NAME) if is_utf_16 else SavedText(data.decode(errors="surrogateescape"))


def append_whole(file: Path, entry: str) -> bool:
    """A disk that fills up in mid-write leaves no half of an entry."""
    with locked(file) as path:
        before = inbox_bytes(path)
        data = saved_inbox(before).encode(entry)
        try:
            is_written = append(path, lambda _: data)
        except LeadtechError:
            # Not if an agent has appended meanwhile: its text would go too.
            if path.exists() and data.startswith(path.read_bytes()[len(before) :]):
                os.truncate(path, len(before))
            raise
        prepare_merges(path.parent)
        return is_written


def purge(project: Project) -> Purge:
    """Take decided entries out of the inbox, and keep a copy of it."""
    with locked(inbox_path(project)) as path:
        before = inbox_bytes(path)
        kept, removed = _without_decided(before, decided_ids(project))
        if not removed:
            return Purge(0, None)
        copy = archive_folder(project) / f"inbox-{datetime.datetime.now():%Y%m%d-%H%M%S-%f}.md"
        with _kept_as(copy, path) as read_old_file:
            rewrite(path, lambda _: kept)
            time.sleep(_LATE_WRITER_SECONDS)
            append(path, lambda _: read_old_file()[len(before) :])
        return Purge(removed, str(copy))


@contextlib.contextmanager
def _kept_as(copy: Path, path: Path) -> Iterator[Callable[[], bytes]]:
    """Keep a file that is about to be replaced, and read it later with what agents have still appended to it."""
    try:
        # A link has those late entries on disk, should we be killed.
        copy.hardlink_to(path)
    except OSError:
        rewrite(copy, lambda _: path.read_bytes())
        with path.open("rb") as old_file:
            yield old_file.read
    else:
        yield copy.read_bytes


def _without_decided(data: bytes, decided: set[str]) -> tuple[bytes, int]:
    """The inbox without its decided lessons, and how many those are."""
    text = inbox_text(data)
    lessons = parse_inbox(text, decided)
    # Copies of a lesson are told apart by their order, so they leave together.
    waiting = {lesson.content_id for lesson in lessons if lesson.id not in decided}
    staying = [lesson for lesson in lessons if lesson.content_id in waiting]
    if len(staying) == len(lessons):
        return data, 0
    if holds_conflict_marker("\n".join(line.text for line in read_lines(text) if line.kind != "code")):
        raise LeadtechError(f"{INBOX_NAME} has a merge conflict. Resolve it before you purge.")
    numbers = {number for lesson in lessons for number in lesson.lines}
    numbers -= {number for lesson in staying for number in lesson.lines}
    # Entries that become neighbours can read as one, and then need a rule between them.
    for filler in ("", "\n---\n\n"):
        kept = _without_lines(saved_inbox(data), numbers, filler)
        if [lesson.id for lesson in parse_inbox(inbox_text(kept), decided)] == [lesson.id for lesson in staying]:
            return kept, len(lessons) - len(staying)
    raise LeadtechError("The pending entries would read differently without the decided ones. Decide on them first.")


def _without_lines(saved: SavedText, numbers: set[int], filler: str) -> bytes:
    kept = [saved.bom]
    in_gap = False
    for number, line in enumerate(SAVED_LINE.findall(saved.raw)):
        if number in numbers or (in_gap and _FILLER.fullmatch(line.strip())):
            kept.append(b"" if in_gap else saved.encode(filler))
            in_gap = True
        else:
            kept.append(line.encode(saved.encoding, "surrogateescape"))
            in_gap = False
    return b"".join(kept)
