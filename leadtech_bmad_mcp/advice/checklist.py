"""A role's checklist, made from a story's criteria, its guidance and, once there is one, its change."""

from collections.abc import Iterator

from leadtech_bmad_mcp.advice.brief import Brief, brief_for
from leadtech_bmad_mcp.advice.bullets import inline, signed
from leadtech_bmad_mcp.advice.carriers import MOST_CRITERIA
from leadtech_bmad_mcp.advice.checklist_room import Item, as_line, fitted, id_list
from leadtech_bmad_mcp.advice.checklist_wording import WORDING, Wording
from leadtech_bmad_mcp.advice.guidance_markdown import advice_from
from leadtech_bmad_mcp.advice.results import Checklist, TaskType
from leadtech_bmad_mcp.advice.story_work import StoryWork, read_work
from leadtech_bmad_mcp.advice.work_items import WorkItems, quoted
from leadtech_bmad_mcp.gates.roles import AgentRole, role_of
from leadtech_bmad_mcp.knowledge.entry import Entry
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.text import shorten
from leadtech_bmad_mcp.project.unread import Unread
from leadtech_bmad_mcp.story.model import Story

_TASK_OF: dict[AgentRole, TaskType] = {
    "analyst": "analysis",
    "builder": "implementation",
    "reviewer": "review",
    "curator": "review",
}
_READ_THE_CHANGE = ("builder", "reviewer")
_WIDTH = 200
_MOST_OF_A_KIND = 4
_MOST_BESIDE_A_CHANGE = 2
_MOST_UNREAD = 5


def make_checklist(
    project: Project, agent_role: str, story: Story, domain: str | None = None, base: str | None = None
) -> Checklist:
    role = role_of(agent_role)
    wording = WORDING[role]
    brief = brief_for(project, story, domain, _TASK_OF[role])
    unread = []
    work = None
    reads_change = role in _READ_THE_CHANGE and bool(project.repositories or base)
    try:
        work = read_work(project, story, base) if reads_change else None
    except LeadtechError as error:
        if base:
            raise
        unread.append(Unread("The story's change", shorten(str(error), _WIDTH)))
    if work:
        items = _with_work(wording, story, brief, work)
        unread += work.report.unread
    else:
        items = _without_work(wording, story, brief)
    if reads_change and not (work or unread) and wording.no_change:
        items.append(Item("follow-up", wording.no_change))
    texts = fitted(items, [criterion.id for criterion in story.criteria[MOST_CRITERIA:]])
    markdown = f"## Leadtech checklist ({role})\n\n" + "".join(map(as_line, texts))
    return Checklist(role, brief.domains, texts, markdown, (unread + brief.unread)[:_MOST_UNREAD])


def _with_work(wording: Wording, story: Story, brief: Brief, work: StoryWork) -> list[Item]:
    """The gate has run, so nothing that it checks is an item, apart from what it found."""
    pointing = WorkItems(story, work)
    items = list(pointing.criteria())
    if not story.criteria:
        items.append(Item("criterion", wording.no_criteria))
    items += [*pointing.routes(), *pointing.migrations(), *pointing.reminders()]
    items += [*pointing.further_faults(), *pointing.flags()]
    items += _from_tasks(wording, story)
    reminded = {reminder.source for reminder in work.report.reminders}
    for entries in (brief.risks, brief.patterns):
        unsaid = [entry for entry in entries if entry.id not in brief.checked]
        unsaid = [entry for entry in unsaid if f"{entry.source}:{entry.line}" not in reminded]
        items += _from_entries(wording, unsaid, _MOST_BESIDE_A_CHANGE).values()
    return items


def _without_work(wording: Wording, story: Story, brief: Brief) -> list[Item]:
    advice = _from_entries(wording, brief.patterns, _MOST_OF_A_KIND)
    advice |= _from_entries(wording, brief.risks, _MOST_OF_A_KIND)
    gates = []
    for gate in brief.gates:
        line = wording.plan_gate if gate.judges_plan else wording.patch_gate
        if line and not gate.is_routine and gate.entry.id not in advice:
            gates.append(Item("advice", signed(line.format(text=inline(gate.entry.title, _WIDTH)), gate.entry.id)))
    items = [*_from_criteria(wording, story), *advice.values(), *gates[:_MOST_OF_A_KIND], *_from_tasks(wording, story)]
    if wording.file_list and not story.is_spec:
        items.append(Item("advice", wording.file_list))
    return items + [Item("advice", line) for line in wording.closing]


def _from_criteria(wording: Wording, story: Story) -> Iterator[Item]:
    if not story.criteria and wording.no_criteria:
        yield Item("criterion", wording.no_criteria)
    for criterion in story.criteria[:MOST_CRITERIA]:
        text = wording.criterion.format(id=criterion.id, text=quoted(criterion.text))
        yield Item("criterion", text, criterion=criterion.id)
    cited = {name for task in story.tasks for name in task.criteria}
    uncovered = [criterion.id for criterion in story.criteria if criterion.id not in cited]
    if cited and uncovered and wording.uncovered:
        yield Item("follow-up", wording.uncovered.format(ids=id_list(uncovered)))


def _from_entries(wording: Wording, entries: list[Entry], limit: int) -> dict[str, Item]:
    """Return the items of the first entries that the role looks at, by their ids."""
    items: dict[str, Item] = {}
    for entry in entries:
        text = _text_for(wording, entry)
        if text and len(items) < limit:
            items[entry.id] = Item("advice", signed(text, entry.id))
    return items


def _text_for(wording: Wording, entry: Entry) -> str:
    """The checklist's item for an entry, or nothing if the role does not look at such entries."""
    advice = advice_from(entry)
    if entry.origin == "deferred":
        return wording.deferred.format(text=advice.statement)
    if entry.origin != "rule" and wording.lesson:
        return wording.lesson.format(text=advice.statement)
    if entry.origin == "rule" and entry.is_risk:
        return wording.fault.format(text=inline(entry.title, _WIDTH))
    return wording.advice.format(text=advice.citation)


def _from_tasks(wording: Wording, story: Story) -> Iterator[Item]:
    postponed = [task for task in story.tasks if task.deferred and not task.done]
    follow_ups = [task for task in story.tasks if task.follow_up and not task.deferred]
    follow_ups.sort(key=lambda task: task.done)
    for line, tasks in ((wording.postponed_task, postponed), (wording.follow_up, follow_ups)):
        if not line:
            continue
        for task in tasks[:_MOST_OF_A_KIND]:
            text = line.format(text=inline(quoted(task.text), _WIDTH))
            yield Item("advice" if task.done else "follow-up", text)
