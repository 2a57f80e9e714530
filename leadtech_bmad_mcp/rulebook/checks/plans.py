"""Gaps in a plan that show before any code is written."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.project.text import fold, shorten
from leadtech_bmad_mcp.rulebook.checks.claims import first_few
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Plan
from leadtech_bmad_mcp.story import vocabulary
from leadtech_bmad_mcp.story.markdown import list_item

_PLANNING = ("top", "notes", "intent", "criteria", "tasks", "guidance", "gate-records", "checklist")
_MOST_HITS = 5
_LONG_CRITERION = 8


def uncovered_criteria(plan: Plan) -> Iterator[Hit]:
    story = plan.story
    tasks = [task for task in story.tasks if not task.follow_up]
    cited = {name for task in tasks for name in task.criteria}
    outer = [task for task in tasks if task.depth == 0]
    # A task may cite `AC 5.3.2` as `AC 2`, and `AC 2` by its part `2a` or `2.1`.
    names = {name: criterion for criterion in story.criteria for name in (criterion.id.split(".")[-1], criterion.id)}
    covered = [names.get(name) or names.get(re.split(r"[.a-z]", name)[0]) for name in cited]
    if not cited or not all(covered) or 2 * sum(bool(task.criteria) for task in outer) < len(outer):
        return  # These tasks do not go by the ids of the criteria.
    covered_ids = {criterion.id for criterion in covered if criterion}
    task_words = set(_words(" ".join(line for _, role, line in story.prose if role == "tasks")))
    for criterion in story.criteria:
        if criterion.id in covered_ids or says(vocabulary.NO_TASK_NEEDED, criterion.text):
            continue
        # Where the tasks use most of a long criterion's words, only the citation is missing.
        words = set(_words(criterion.text))
        if len(words) < _LONG_CRITERION or 2 * len(words & task_words) <= len(words):
            yield line_hit(plan, criterion.line, f'AC {criterion.id}, "{shorten(criterion.text, 80)}"')


def _words(text: str) -> list[str]:
    return [word[:6] for word in re.findall(r"\w{4,}", fold(text)) if word not in ("given", "when", "then")]


def placeholders(plan: Plan) -> Iterator[Hit]:
    field = [rf"^\W*{vocabulary.any_of(vocabulary.BOOKKEEPING_FIELDS)}\b"]
    lines = [
        (number, found)
        for number, role, line in plan.story.prose
        if role in _PLANNING
        and (found := says(vocabulary.PLACEHOLDERS, re.sub(r'`[^`]*+`|"[^"]*+"', "_", line)))
        and not says(field, line)
    ]
    for number, found in lines[:_MOST_HITS]:
        yield line_hit(plan, number, found)


def open_questions(plan: Plan) -> Iterator[Hit]:
    entries: list[tuple[int, list[str]]] = []
    for number, role, line in plan.story.prose:
        if role != "questions":
            continue
        item = list_item(line)
        if item is None or item.indent < 2:
            entries.append((number, [item.text if item and not (item.box or "").strip() else line]))
        elif entries:
            entries[-1][1].append(line)
    if unanswered := [(number, lines[0]) for number, lines in entries if _is_unanswered(lines)]:
        yield line_hit(plan, unanswered[0][0], first_few([f'"{shorten(text, 80)}"' for _, text in unanswered], 2))


def _is_unanswered(lines: list[str]) -> bool:
    _, mark, after = lines[0].rpartition("?")
    asks = (mark and len(after.split()) < 4) or says(vocabulary.UNDECIDED, lines[0])
    return bool(asks) and not lines[0].startswith("#") and not says(vocabulary.ANSWERS, " ".join(lines))


def says(patterns: list[str], text: str) -> str | None:
    """The words by which `text` matches one of the vocabulary's patterns."""
    found = re.search(vocabulary.any_of(patterns), fold(text))
    return found[0].strip(" :([-*") or found[0] if found else None


def line_hit(plan: Plan, line: int, detail: str = "") -> Hit:
    return Hit(plan.story.path, line, detail, plan.story.lines[line - 1])


def untested(plan: Plan) -> Iterator[Hit]:
    """Of a plan that speaks of no test. A story with no tasks yet has not planned anything."""
    story = plan.story
    if story.tasks:
        yield line_hit(plan, story.tasks[0].line)
    elif not story.is_story:
        yield Hit(story.path)
