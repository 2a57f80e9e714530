"""Gaps in a plan that show before any code is written."""

import functools
import re
from collections import Counter
from collections.abc import Iterator

from leadtech_bmad_mcp.project.text import fold, shorten
from leadtech_bmad_mcp.rulebook.checks.claims import first_few
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Plan
from leadtech_bmad_mcp.story import vocabulary
from leadtech_bmad_mcp.story.markdown import list_item

_PLANNING = ("top", "notes", "intent", "criteria", "tasks", "guidance", "gate-records", "checklist")
_MOST_HITS = 5
_SHORT_CRITERION = 25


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
    wish_lines = {number for number, role, _ in story.prose if role in ("top", "intent", "criteria")}
    planned = _words(" ".join(line for n, line in enumerate(story.plan.split("\n"), 1) if n not in wish_lines))
    uses = Counter(word for criterion in story.criteria for word in _words(criterion.text))
    for criterion in story.criteria:
        if criterion.id in covered_ids or _needs_no_task(criterion.text):
            continue
        # Where the tasks and notes use most of the words that set it apart, only the citation is missing.
        own = {word for word in _words(criterion.text) if uses[word] == 1}
        if 2 * len(own & planned) <= len(own):
            yield line_hit(plan, criterion.line, f'AC {criterion.id}, "{shorten(criterion.text, 80)}"')


def _needs_no_task(text: str) -> bool:
    is_long = len(text.split()) > _SHORT_CRITERION
    return bool(says(vocabulary.NO_TASK_NEEDED, text) or (is_long and says(vocabulary.STAYS_AS_IS, text)))


def _words(text: str) -> set[str]:
    """Cut short, so that a word's forms are one."""
    return {word[:5] for word in re.findall(r"[^\W_]{4,}", fold(text))}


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
    found = _any_of(*patterns).search(fold(text))
    return found[0].strip(" :([-*") or found[0] if found else None


@functools.cache
def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(vocabulary.any_of(list(patterns)))


def line_hit(plan: Plan, line: int, detail: str = "") -> Hit:
    return Hit(plan.story.path, line, detail, plan.story.lines[line - 1])


def untested(plan: Plan) -> Iterator[Hit]:
    """Of a plan that speaks of no test. A story with no tasks yet has not planned anything."""
    story = plan.story
    if story.tasks:
        yield line_hit(plan, story.tasks[0].line)
    elif not story.is_story:
        yield Hit(story.path)
