"""Reads tasks and subtasks, with what each cites and names."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.story import vocabulary
from leadtech_bmad_mcp.story.criteria import cited_ids
from leadtech_bmad_mcp.story.markdown import list_item
from leadtech_bmad_mcp.story.model import Task
from leadtech_bmad_mcp.story.paths import named_paths
from leadtech_bmad_mcp.story.vocabulary import Role

_DEFERRED = re.compile(vocabulary.any_of(vocabulary.DEFERRED))
_FOLLOW_UP = re.compile(vocabulary.any_of(vocabulary.FOLLOW_UP))
_EDIT = re.compile(vocabulary.any_of(vocabulary.EDIT_LEADS))
_NO_EDIT = re.compile(vocabulary.any_of(vocabulary.NO_EDIT))
_NUMBERING = re.compile(r"(?:\W++|\[\w++\]|(?:sub-?)?(?:task|tache)\b|t?\d[\w.]*+(?![\w/-]))*+")
_TITLE = re.compile(r"(#++)\s*+|\*\*(?=(?:Task|T[aâ]che|Phase|Step|[EÉ]tape|T)\s?\d)")
_STEP_TITLE = re.compile(r"\W*+(?:task|tache|step|etape|t)?\s?\d")
_DONE = ("x", "X", "✓", "✔", "✔️", "✅")


@dataclass
class _Entry:
    """A list item or a title that groups some."""

    rank: int
    """Its indent; below zero for a title."""
    line: int
    role: Role
    box: str | None
    parts: list[str]


def read_tasks(lines: list[tuple[int, Role, str]], criterion_ids: list[str]) -> list[Task]:
    """The checkboxes; where there are none, the titled steps or else the items of the list."""
    entries = _entries(lines)
    own = [entry for entry in entries if entry.role != "follow-up"]
    has_boxes = any(entry.box is not None for entry in own)
    has_steps = any(_is_step(entry) for entry in own)
    outer = min((entry.rank for entry in own if entry.rank >= 0), default=0)
    tasks = []
    above: list[tuple[int, Task, bool]] = []
    for entry in entries:
        while above and above[-1][0] >= entry.rank:
            above.pop()
        is_task = entry.box is not None or (
            not has_boxes and entry.role != "follow-up" and (_is_step(entry) if has_steps else entry.rank == outer)
        )
        task = _task(entry, [(parent, counts) for _, parent, counts in above], criterion_ids)
        above.append((entry.rank, task, is_task))
        if is_task and task.text:
            tasks.append(task)
    return _with_notes(tasks, entries)


def _with_notes(tasks: list[Task], entries: list[_Entry]) -> list[Task]:
    """An open task is deferred too where a note under it says so, or where all its open subtasks are."""
    notes = {
        entry.line
        for entry, note in pairwise(entries)
        if note.box is None and note.rank > entry.rank >= 0 and _DEFERRED.search(fold(note.parts[0][:60]))
    }
    below: list[Task] = []
    marked = []
    for task in reversed(tasks):
        unticked = []
        while below and below[-1].depth > task.depth:
            unticked += [child] if not (child := below.pop()).done else []
        if task.is_open and (task.line in notes or (unticked and all(child.deferred for child in unticked))):
            task = replace(task, deferred=True)
        below.append(task)
        marked.append(task)
    return marked[::-1]


def _target(text: str, path: str) -> str | None:
    """`Create src/a.ts` and `src/a.ts -- add a field` have one. `Do as src/a.ts does` has none."""
    before, found, after = fold(text).partition(fold(path))
    numbering = _NUMBERING.match(before)
    lead = re.sub(r"[\W_]+", " ", re.sub(r"`[^`]++`", "name", before[numbering.end() if numbering else 0 :])).strip()
    return path if found and len(lead) < 100 and _EDIT.fullmatch(lead) and not _NO_EDIT.search(after) else None


def _is_step(entry: _Entry) -> bool:
    return entry.rank < 0 and _STEP_TITLE.match(fold(entry.parts[0])) is not None


def _entries(lines: list[tuple[int, Role, str]]) -> list[_Entry]:
    entries: list[_Entry] = []
    previous = 0
    for number, role, line in lines:
        if item := list_item(line):
            entries.append(_Entry(item.indent, number, role, item.box, [item.text]))
        elif title := _TITLE.match(line):
            text = line[title.end() :]
            boxed = list_item(f"- {text}")
            box, text = (boxed.box, boxed.text) if boxed else (None, text)
            entries.append(_Entry(len(title[1] or "#" * 7) - 8, number, role, box, [text]))
        elif entries and number == previous + 1 and line[0] in " \t":
            entries[-1].parts.append(line.strip())
        else:
            continue
        previous = number
    return entries


def _task(entry: _Entry, above: list[tuple[Task, bool]], criterion_ids: list[str]) -> Task:
    written = " ".join(entry.parts).strip()
    words = re.sub(r"`[^`]*+`", "``", fold(written))
    parent, parent_counts = above[-1] if above else (Task("", False, 0), True)
    box = (entry.box or "").strip()
    cited = cited_ids(written, criterion_ids) if "ac" in words or "ca" in words or "crit" in words else []
    files = named_paths(written)
    set_aside = entry.role == "deferred" or (box and box not in _DONE) or written.startswith("~~")
    return Task(
        text=written.replace("**", "") if written.count("**") % 2 == 0 or entry.rank < 0 else written,
        done=box in _DONE,
        line=entry.line,
        depth=sum(counts for _, counts in above),
        checkbox=entry.box is not None,
        criteria=cited if parent_counts or not parent.criteria else list(dict.fromkeys(parent.criteria + cited)),
        files=files,
        target=_target(written, files[0]) if files else None,
        deferred=bool(set_aside or parent.deferred or _DEFERRED.search(words)),
        follow_up=bool(entry.role == "follow-up" or parent.follow_up or _FOLLOW_UP.search(words)),
    )
