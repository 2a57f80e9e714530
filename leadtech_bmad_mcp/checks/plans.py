"""Gaps in a plan that show in its structure, before any code is written."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from leadtech_bmad_mcp.project.enumerations import first_few
from leadtech_bmad_mcp.project.text import fold, shorten
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.plan_matcher import line_hit, lines_of
from leadtech_bmad_mcp.rulebook.subjects import Plan
from leadtech_bmad_mcp.rulebook.words import Words
from leadtech_bmad_mcp.story.markdown import list_item
from leadtech_bmad_mcp.story.model import Criterion, Story

_WORDS_IN_A_SHORT_CRITERION = 12
_FEW_WORDS = 2
_ITEMS_IN_A_SHORT_LIST = 6
_WORDS_IN_AN_ANSWER = 4


def untested(plan: Plan) -> Iterator[Hit]:
    """Places the finding on a plan that speaks of no test. A story with no tasks yet has not planned anything."""
    story = plan.story
    if story.tasks:
        yield line_hit(plan, story.tasks[0].line)
    elif not story.is_story:
        yield Hit(story.path)


def uncovered_criteria(plan: Plan, words: Words) -> Iterator[Hit]:
    story = plan.story
    uncited = _uncited_criteria(story)
    if not uncited:
        return
    wish_lines = dict(lines_of(plan, ["top", "intent", "criteria"]))
    other_lines = [line for number, line in enumerate(story.plan.split("\n"), 1) if number not in wish_lines]
    planned = _stems(" ".join(other_lines))
    tasked = _stems(" ".join(task.text for task in story.tasks))
    uses: Counter[str] = Counter()
    for criterion in story.criteria:
        uses.update(_stems(criterion.text))
    for criterion in uncited:
        own = {stem for stem in _stems(criterion.text) if uses[stem] == 1}
        if not _is_planned(criterion, own, planned, tasked) and _needs_a_task(criterion, words):
            yield line_hit(plan, criterion.line, f'AC {criterion.id}, "{shorten(criterion.text, 80)}"')


def _uncited_criteria(story: Story) -> list[Criterion]:
    """Returns the criteria that no task cites, or none if this story's tasks do not go by the criteria's ids."""
    tasks = [task for task in story.tasks if not task.follow_up]
    citations = {citation for task in tasks for citation in task.criteria}
    meant = [_cited_id(citation, story.criteria) for citation in citations]
    cited = set(filter(None, meant))
    if not cited or meant.count(None) > 1:
        return []
    top_tasks = [task for task in tasks if task.depth == 0]
    most_tasks_cite = 2 * sum(bool(task.criteria) for task in top_tasks) >= len(top_tasks)
    few_tasks_cite_most = len(top_tasks) <= _ITEMS_IN_A_SHORT_LIST and 2 * len(cited) >= len(story.criteria)
    if not most_tasks_cite and not few_tasks_cite_most:
        return []
    uncited = [criterion for criterion in story.criteria if criterion.id not in cited]
    # A long list with several left out mixes requirements with standing rules, which its author never cites.
    if len(story.criteria) > _ITEMS_IN_A_SHORT_LIST and len(uncited) > 2:
        return []
    return uncited


def _cited_id(citation: str, criteria: list[Criterion]) -> str | None:
    """Returns the id that a task means. It may cite `AC 5.3.2` as `AC 2`, and `AC 2` by its part `2a` or `2.1`."""
    whole = re.split(r"[.a-z]", citation)[0]
    for name in (citation, whole):
        for criterion in reversed(criteria):
            if name in (criterion.id, criterion.id.rpartition(".")[2]):
                return criterion.id
    return None


def _is_planned(criterion: Criterion, own: set[str], planned: set[str], tasked: set[str]) -> bool:
    """Tells whether the plan uses the stems that set this criterion apart, so that only the citation is missing."""
    if len(own) <= _FEW_WORDS:
        return len(own & tasked) > len(own) / 2
    if _is_short(criterion):
        return len(own & planned) > len(own) / 2
    return len(own & planned) > len(own) / 3


def _needs_a_task(criterion: Criterion, words: Words) -> bool:
    if words.holds("needs_no_task", criterion.text):
        return False
    if words.holds("preconditions", criterion.text) and not words.holds("outcomes", criterion.text):
        return False
    return _is_short(criterion) or not words.holds("stays_as_is", criterion.text)


def _is_short(criterion: Criterion) -> bool:
    return len(criterion.text.split()) <= _WORDS_IN_A_SHORT_CRITERION


def _stems(text: str) -> set[str]:
    """Returns the start of each longer word, so that the forms of a word count as one."""
    return {word[:5] for word in re.findall(r"[^\W_]{4,}", fold(text))}


class _Question(Struct, frozen=True):
    line: int
    text: str
    replies: list[str]
    """The items that are indented below it, and the lines below it that are labelled as a reply."""


def open_questions(plan: Plan, words: Words) -> Iterator[Hit]:
    unanswered = [question for question in _questions(plan, words) if _is_unanswered(question, words)]
    if unanswered:
        quotes = [f'"{shorten(question.text, 80)}"' for question in unanswered]
        yield line_hit(plan, unanswered[0].line, first_few(quotes, 2))


def _questions(plan: Plan, words: Words) -> list[_Question]:
    """Returns the entries of the questions' section, and the lines elsewhere that are labelled as a question."""
    section = dict(lines_of(plan, ["questions"]))
    questions: list[_Question] = []
    for number, line in lines_of(plan, ["top", "notes", "intent", "criteria", "tasks", "questions"]):
        if number not in section and not words.holds("labels", line):
            continue
        item = list_item(line)
        is_reply = (item and item.indent >= 2) or words.holds("replies", line)
        if number in section and is_reply and questions:
            questions[-1].replies.append(line)
        elif item and not (item.box or "").strip():
            questions.append(_Question(number, item.text, []))
        else:
            # A ticked box stays in the text, where it reads as an answer.
            questions.append(_Question(number, line, []))
    return questions


def _is_unanswered(question: _Question, words: Words) -> bool:
    if question.text.startswith("#") or any(words.holds("replies", reply) for reply in question.replies):
        return False
    if words.holds("answers", " ".join([question.text, *question.replies])):
        return False
    _, mark, rest = question.text.rpartition("?")
    if mark and len(rest.split()) < _WORDS_IN_AN_ANSWER:
        return True
    return words.holds("undecided", question.text)
