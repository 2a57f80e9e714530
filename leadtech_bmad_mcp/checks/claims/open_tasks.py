"""The boxes of a finished story that stand for work that was not done."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from leadtech_bmad_mcp.checks.claims.numbering import task_numbers, without_label
from leadtech_bmad_mcp.checks.claims.state import story_hit
from leadtech_bmad_mcp.project.enumerations import first_few
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import shorten
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Claim, Patch
from leadtech_bmad_mcp.rulebook.words import Words

if TYPE_CHECKING:
    from leadtech_bmad_mcp.story.model import Story, Task

_BOXES_OF_A_LONG_STORY = 20
_FEW_BOXES = 4


def open_tasks(patch: Patch, words: Words) -> Iterator[Hit]:
    for claim in patch.claims:
        story = claim.story
        if not any(task.is_open for task in story.tasks):
            continue
        excused = _settled_by_other_boxes(story) | _set_aside_in_record(story, words)
        unticked = [task for task in story.tasks if task.is_open and task.line not in excused]
        waiting = _lines_of_steps(story, words, "manual_steps")
        skipped = [task for task in unticked if task.line not in waiting]
        if skipped:
            yield replace(_hit(claim, skipped), note=not _is_missing_work(story, skipped, words))
        elif unticked and story.status == "done":
            yield replace(_hit(claim, unticked), note=True)


def _is_missing_work(story: "Story", skipped: list["Task"], words: Words) -> bool:
    checks = _lines_of_steps(story, words, "checking")
    if all(task.line in checks for task in skipped):
        return False
    # Whoever ticked nearly all of a long list left the rest open on purpose, and mostly for a good reason.
    if len(story.tasks) >= _BOXES_OF_A_LONG_STORY and len(skipped) <= _FEW_BOXES:
        return any(words.holds("tests", task.text) for task in skipped if task.line not in checks)
    return True


def _hit(claim: Claim, tasks: list["Task"]) -> Hit:
    names = [f'"{shorten(task.text, 70)}"' for task in tasks]
    detail = f"{len(tasks)} of {len(claim.story.tasks)}: {first_few(names, 3)}"
    every_open_text = " ".join(task.text for task in claim.story.tasks if task.is_open)
    return story_hit(claim, tasks[0].line, detail, every_open_text)


def _with_subtasks(story: "Story") -> Iterator[tuple["Task", list["Task"]]]:
    """Yield each task with those below it, at any depth."""
    tasks = story.tasks
    for position, task in enumerate(tasks):
        end = position + 1
        while end < len(tasks) and tasks[end].depth > task.depth:
            end += 1
        yield task, tasks[position + 1 : end]


def _settled_by_other_boxes(story: "Story") -> set[int]:
    """Return the lines of the tasks whose subtasks are all ticked, and of the boxes that describe a ticked task."""
    lines: set[int] = set()
    for task, subtasks in _with_subtasks(story):
        ticks = [subtask.done for subtask in subtasks]
        if ticks and all(ticks):
            lines.add(task.line)
        elif task.done and len(ticks) > 1 and not any(ticks):
            lines.update(subtask.line for subtask in subtasks)
    return lines


def _set_aside_in_record(story: "Story", words: Words) -> set[int]:
    """Return the lines of the tasks that the completion notes put off by their number."""
    numbers: set[str] = set()
    for _, role, line in story.prose:
        if role == "record" and words.holds("set_aside", line):
            numbers.update(task_numbers(line))
    lines: set[int] = set()
    for task, subtasks in _with_subtasks(story):
        if numbers.intersection(task_numbers(task.text)[:1]):
            lines.update(each.line for each in (task, *subtasks))
    return lines


def _lines_of_steps(story: "Story", words: Words, kind: str) -> set[int]:
    """Return the lines of the steps that this word list names, and of the tasks that only they keep open."""
    lines: set[int] = set()
    for task, subtasks in reversed(list(_with_subtasks(story))):
        open_lines = {subtask.line for subtask in subtasks if subtask.is_open}
        step = without_label(task.text)
        if words.holds(kind, step) and not words.holds("building", step):
            lines.update([task.line, *open_lines])
        elif open_lines and open_lines <= lines and any(subtask.done for subtask in subtasks):
            lines.add(task.line)
    return lines
