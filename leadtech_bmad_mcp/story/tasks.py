"""Reads tasks and subtasks, with what each cites and names."""

import re
from itertools import pairwise

from msgspec import Struct

from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.story import vocabulary
from leadtech_bmad_mcp.story.criteria import cited_ids
from leadtech_bmad_mcp.story.markdown import list_item
from leadtech_bmad_mcp.story.model import ProseLine, Task
from leadtech_bmad_mcp.story.paths import named_paths
from leadtech_bmad_mcp.story.sections import LABEL_LEVEL
from leadtech_bmad_mcp.story.vocabulary import SectionRole

_DEFERRED = re.compile(vocabulary.any_of(vocabulary.DEFERRED))
_FOLLOW_UP = re.compile(vocabulary.any_of(vocabulary.FOLLOW_UP))
_EDIT = re.compile(vocabulary.any_of(vocabulary.EDIT_LEADS))
_NO_EDIT = re.compile(vocabulary.any_of(vocabulary.NO_EDIT))
_NUMBERING = re.compile(r"(?:\W++|\[\w++\]|(?:sub-?)?(?:task|tache)\b|t?\d[\w.]*+(?![\w/-]))*+")
_TITLE = re.compile(r"(#++)\s*+|\*\*(?=(?:Task|T[aâ]che|Phase|Step|[EÉ]tape|T)\s?\d)")
_STEP_TITLE = re.compile(r"\W*+(?:task|tache|step|etape|t)?\s?\d")
_DONE = ("x", "X", "✓", "✔", "✔️", "✅")


class _Entry(Struct, frozen=True):
    """A list item, or a title that groups some."""

    rank: int
    """Its indent; below zero for a title."""
    line: int
    role: SectionRole
    box: str | None
    parts: list[str]
    """Its first line, and those that it wraps onto."""


class _Parent(Struct, frozen=True):
    """An entry that holds the one being read. One that is no task still passes on what it cites and is marked with."""

    rank: int
    task: Task
    is_task: bool


_NO_PARENT = _Parent(0, Task("", False, 0), is_task=True)


def read_tasks(lines: list[ProseLine], criterion_ids: list[str]) -> list[Task]:
    """Return the checkboxes. Where there are none, return the titled steps, or else the outermost items."""
    entries = _entries(lines)
    task_lines = _task_lines(entries)
    tasks = []
    parents: list[_Parent] = []
    for entry in entries:
        while parents and parents[-1].rank >= entry.rank:
            parents.pop()
        task = _task(entry, parents, criterion_ids)
        is_task = entry.line in task_lines
        parents.append(_Parent(entry.rank, task, is_task))
        if is_task and task.text:
            tasks.append(task)
    return _with_deferrals(tasks, _lines_deferred_by_a_note(entries))


def _task_lines(entries: list[_Entry]) -> set[int]:
    """Return the lines of the entries that count as tasks."""
    boxed = {entry.line for entry in entries if entry.box is not None}
    planned = [entry for entry in entries if entry.role != "follow-up"]
    if any(entry.line in boxed for entry in planned):
        return boxed
    steps = {entry.line for entry in planned if _is_step(entry)}
    if steps:
        return boxed | steps
    outermost = min((entry.rank for entry in planned if entry.rank >= 0), default=0)
    return boxed | {entry.line for entry in planned if entry.rank == outermost}


def _lines_deferred_by_a_note(entries: list[_Entry]) -> set[int]:
    lines = set()
    for entry, following in pairwise(entries):
        is_note = following.box is None and following.rank > entry.rank >= 0
        if is_note and _DEFERRED.search(fold(following.parts[0][:60])):
            lines.add(entry.line)
    return lines


def _with_deferrals(tasks: list[Task], noted_lines: set[int]) -> list[Task]:
    """Mark an open task as deferred where a note under it says so, or where all its open subtasks are deferred."""
    below: list[Task] = []
    marked = []
    for task in reversed(tasks):
        unticked = []
        while below and below[-1].depth > task.depth:
            subtask = below.pop()
            if not subtask.done:
                unticked.append(subtask)
        all_deferred = bool(unticked) and all(subtask.deferred for subtask in unticked)
        if task.is_open and (task.line in noted_lines or all_deferred):
            task = replace(task, deferred=True)
        below.append(task)
        marked.append(task)
    return marked[::-1]


def _is_edited(text: str, path: str) -> bool:
    """Tell whether a task says to change the path, as `Create src/a.ts` does and `Do as src/a.ts does` does not."""
    before, found, after = fold(text).partition(fold(path))
    if not found:
        return False
    lead = _NUMBERING.sub("", before, count=1)
    lead = re.sub(r"`[^`]++`", "name", lead)
    lead = re.sub(r"[\W_]+", " ", lead).strip()
    return len(lead) < 100 and bool(_EDIT.fullmatch(lead)) and not _NO_EDIT.search(after)


def _is_step(entry: _Entry) -> bool:
    return entry.rank < 0 and _STEP_TITLE.match(fold(entry.parts[0])) is not None


def _entries(lines: list[ProseLine]) -> list[_Entry]:
    entries: list[_Entry] = []
    previous = 0
    for number, role, line in lines:
        entry = _entry(number, role, line)
        if entry:
            entries.append(entry)
            previous = number
        elif entries and number == previous + 1 and line[0] in " \t":
            entries[-1].parts.append(line.strip())
            previous = number
    return entries


def _entry(number: int, role: SectionRole, line: str) -> _Entry | None:
    item = list_item(line)
    if item:
        return _Entry(item.indent, number, role, item.box, [item.text])
    title = _TITLE.match(line)
    if title is None:
        return None
    level = len(title[1]) if title[1] else LABEL_LEVEL
    rank = level - LABEL_LEVEL - 1
    # A title can carry a checkbox, as an item does.
    text = line[title.end() :]
    item = list_item(f"- {text}")
    if item:
        return _Entry(rank, number, role, item.box, [item.text])
    return _Entry(rank, number, role, None, [text])


def _task(entry: _Entry, parents: list[_Parent], criterion_ids: list[str]) -> Task:
    parent = parents[-1] if parents else _NO_PARENT
    written = " ".join(entry.parts).strip()
    words = re.sub(r"`[^`]*+`", "``", fold(written))
    box = (entry.box or "").strip()

    text = written
    if written.count("**") % 2 == 0 or entry.rank < 0:
        text = written.replace("**", "")
    criteria = []
    if "ac" in words or "ca" in words or "crit" in words:
        criteria = cited_ids(written, criterion_ids)
    if not parent.is_task and parent.task.criteria:
        criteria = list(dict.fromkeys(parent.task.criteria + criteria))
    files = named_paths(written)
    target = None
    if files and _is_edited(written, files[0]):
        target = files[0]
    is_set_aside = entry.role == "deferred" or box not in ("", *_DONE) or written.startswith("~~")

    return Task(
        text=text,
        done=box in _DONE,
        line=entry.line,
        depth=sum(above.is_task for above in parents),
        checkbox=entry.box is not None,
        criteria=criteria,
        files=files,
        target=target,
        deferred=is_set_aside or parent.task.deferred or bool(_DEFERRED.search(words)),
        follow_up=entry.role == "follow-up" or parent.task.follow_up or bool(_FOLLOW_UP.search(words)),
    )
