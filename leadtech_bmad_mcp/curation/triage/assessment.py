"""A recommendation for each pending lesson. It only reads."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from leadtech_bmad_mcp.curation.inbox.merging import INBOX_NAME
from leadtech_bmad_mcp.curation.lesson import Lesson
from leadtech_bmad_mcp.curation.results import Decision, Relation, Store
from leadtech_bmad_mcp.curation.triage.comparison import likeness, relation_by, relation_to, wording
from leadtech_bmad_mcp.curation.triage.scope import why_local, why_vague
from leadtech_bmad_mcp.curation.triage.targets import is_risk, knowledge_target, suggest_target
from leadtech_bmad_mcp.curation.wording import holds_secret
from leadtech_bmad_mcp.knowledge.conflicts import holds_conflict_marker
from leadtech_bmad_mcp.knowledge.entry import Entry
from leadtech_bmad_mcp.knowledge.index import Found, Index, query_of
from leadtech_bmad_mcp.knowledge.library import open_library
from leadtech_bmad_mcp.knowledge.relevance import evidence_of
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.stack import TECHNOLOGIES, named_in, project_stack, with_implied
from leadtech_bmad_mcp.project.text import fold

_COMPARED = 4
_RULES_READ = 12
# Each lesson is looked up among all the others, so the cost of one look must not grow with the inbox.
_INBOX_ROWS = 60
_LEAST_LIKENESS = 0.22
# From this likeness on, a lesson is filed beside its neighbour, so that the team's own topics win.
_SAME_TOPIC = 0.3
_RULE_EVIDENCE = 1.4
_LABELS: dict[Store, str] = {"knowledge": "", "rule": "the rule ", "memory": "", "inbox": "the pending entry "}


class Neighbour(Struct, frozen=True):
    """An entry that is near a lesson."""

    entry: Entry
    store: Store
    likeness: float
    relation: Relation

    @property
    def name(self) -> str:
        return f"{_LABELS[self.store]}`{self.entry.id}`"


class Assessment(Struct, frozen=True):
    lesson: Lesson
    decision: Decision
    reasons: list[str]
    target_file: str
    """Where it goes if the decision is followed."""
    new_entry_file: str
    """Where it goes if it is accepted."""
    neighbours: list[Neighbour]
    """The one that decided first, then the closest."""
    absent_technologies: frozenset[str]

    @property
    def closest_lesson(self) -> Entry | None:
        """What it would be merged into."""
        closest = _first_in(self.neighbours, "knowledge")
        return closest.entry if closest else None


class _Recommendation(Struct, frozen=True):
    decision: Decision
    reason: str
    because_of: Neighbour | None = None


class Assessor:
    """Judges lessons against the base, the rules, the project's memory and the pending inbox, as they stand now."""

    def __init__(self, project: Project, pending: list[Lesson]) -> None:
        self.project = project
        self.library = open_library(project)
        self.pending = {lesson.id: lesson for lesson in pending}
        placed = [lesson for lesson in pending if lesson.placed]
        self._inbox = Index([_as_entry(lesson) for lesson in placed])
        self._first_copies: dict[tuple[str, str, str], Lesson] = {}
        for lesson in placed:
            self._first_copies.setdefault(_copy_key(lesson, ""), lesson)
            self._first_copies.setdefault(_copy_key(lesson, lesson.project), lesson)

    def assess(self, lesson: Lesson) -> Assessment:
        local = why_local(lesson)
        absent = self._absent_technologies(lesson)
        rules = self._nearest_rules(lesson.text, absent)
        neighbours = [
            *self._library_neighbours(lesson, bool(local)),
            *self._inbox_neighbours(lesson, bool(local)),
            *_rule_neighbours(lesson, self._near_its_advice(lesson, rules, absent)),
        ]
        neighbours.sort(key=lambda neighbour: -neighbour.likeness)
        advised = _recommendation(lesson, neighbours, local)
        asked = knowledge_target(lesson.target)
        target = new_entry_file = asked or suggest_target(lesson, _topic_mate(neighbours), rules)
        if advised.decision == "project_memory":
            target = self.project.relative(self.project.memory_path)
        elif advised.decision != "review" and advised.because_of and advised.because_of.store == "knowledge":
            target = advised.because_of.entry.source
        neighbours.sort(key=lambda neighbour: neighbour is not advised.because_of)
        reasons = [advised.reason]
        rule = _first_in(neighbours, "rule")
        if rule and advised.decision in ("integrate", "merge", "review") and rule is not advised.because_of:
            reasons.append(f"The rule `{rule.entry.id}` is on the same subject: {rule.entry.title}.")
        if advised.decision == "integrate" and not lesson.why:
            reasons.append("It gives no reason.")
        if advised.decision == "integrate" and lesson.target and not asked:
            reasons.append("Its own target is no topic of the knowledge base, so another is suggested.")
        return Assessment(lesson, advised.decision, reasons, target, new_entry_file, neighbours, absent)

    def _absent_technologies(self, lesson: Lesson) -> frozenset[str]:
        """Return the technologies that neither the project has nor the lesson names."""
        return self._not_in_project - with_implied(named_in(lesson.text))

    @cached_property
    def _not_in_project(self) -> frozenset[str]:
        stack = project_stack(self.project.root)
        if stack:
            return frozenset(TECHNOLOGIES) - stack
        # Without a manifest, only a technology that is a whole domain, such as n8n, is taken to be absent.
        return frozenset(TECHNOLOGIES).intersection(entry.domain for entry in self.library.index.entries)

    def _nearest_rules(self, text: str, absent: frozenset[str]) -> list[Found]:
        nearest = self.library.index.nearest(text, _RULES_READ, "rule")
        return [found for found in nearest if can_apply(found.entry.stack, absent)][:_COMPARED]

    def _near_its_advice(self, lesson: Lesson, rules: list[Found], absent: frozenset[str]) -> list[Found]:
        """Return the rules without those that only the lesson's reason brings up, since a reason tells of much else."""
        near = {found.entry.id for found in self._nearest_rules(lesson.advice, absent)}
        return [found for found in rules if found.entry.id in near]

    def _library_neighbours(self, lesson: Lesson, is_local: bool) -> list[Neighbour]:
        stores: list[Store] = ["knowledge"]
        # What one project remembers may still be new to the team.
        if is_local and is_from(lesson, self.project.name):
            stores.append("memory")
        neighbours = []
        for store in stores:
            for found in self.library.index.nearest(lesson.advice, _COMPARED, store):
                neighbour = _neighbour(lesson, found.entry, store)
                if neighbour.likeness >= _LEAST_LIKENESS or neighbour.relation == "repeats":
                    neighbours.append(neighbour)
        return neighbours

    def _inbox_neighbours(self, lesson: Lesson, is_local: bool) -> list[Neighbour]:
        # Two projects may each need the same line in their own memory.
        key = _copy_key(lesson, lesson.project if is_local else "")
        first_copy = self._first_copies.get(key, lesson)
        if first_copy.id != lesson.id:
            return [Neighbour(_as_entry(first_copy), "inbox", 1.0, "repeats")]
        neighbours = []
        for found in self._inbox.nearest(lesson.advice, _COMPARED, rows=_INBOX_ROWS):
            other = self.pending[found.entry.id]
            is_later_copy = _copy_key(other, "") == _copy_key(lesson, "")
            alike = likeness(lesson, found.entry)
            if other.id != lesson.id and not is_later_copy and alike >= _LEAST_LIKENESS:
                neighbours.append(Neighbour(found.entry, "inbox", alike, relation_by(alike)))
        return neighbours


def can_apply(stack: Sequence[str], absent: frozenset[str]) -> bool:
    """Return whether a rule is for any technology, or for one that is not absent."""
    return not stack or any(name.lower() not in absent for name in stack)


def is_from(lesson: Lesson, project_name: str) -> bool:
    return not lesson.project or fold(lesson.project) == fold(project_name)


def _recommendation(lesson: Lesson, neighbours: list[Neighbour], local: str | None) -> _Recommendation:
    if holds_secret(f"{lesson.project}\n{lesson.target}\n{lesson.text}"):
        return _Recommendation("review", "It holds a secret. Revoke the secret, and edit it out before you accept.")
    if holds_conflict_marker(lesson.text):
        return _Recommendation("review", "It holds a conflict marker of git. Edit it out before you accept.")
    if not lesson.placed:
        return _Recommendation("review", "This text belongs to no entry.")
    if lesson.why and not (lesson.proposal or lesson.title):
        return _Recommendation("review", "It says why, but proposes nothing.")
    vague = why_vague(lesson, bool(local))
    if vague:
        return _Recommendation("reject", vague)
    for neighbour in sorted(neighbours, key=lambda neighbour: neighbour.store == "inbox"):
        if neighbour.relation == "repeats":
            return _Recommendation("duplicate", f"It repeats {neighbour.name} word for word.", neighbour)
    if local:
        return _Recommendation("project_memory", local)
    for neighbour in neighbours:
        if neighbour.relation == "extends" and neighbour.store == "knowledge":
            return _Recommendation("merge", f"It repeats {neighbour.name}, and goes on.", neighbour)
    for neighbour in neighbours:
        if neighbour.relation != "related":
            reason = f"It is close to {neighbour.name}: it may repeat it, add to it or contradict it."
            return _Recommendation("review", reason, neighbour)
    kind = "risk" if is_risk(lesson) else "pattern"
    return _Recommendation("integrate", f"A new {kind}, of use to other projects.")


def _neighbour(lesson: Lesson, entry: Entry, store: Store) -> Neighbour:
    alike = likeness(lesson, entry)
    return Neighbour(entry, store, alike, relation_to(lesson, entry, alike))


def _rule_neighbours(lesson: Lesson, rules: list[Found]) -> list[Neighbour]:
    """The rules that a lesson is close to, or that are clearly on its subject."""
    query = query_of(lesson.text)
    neighbours = []
    for found in rules:
        neighbour = _neighbour(lesson, found.entry, "rule")
        is_on_subject = evidence_of(found, query) >= _RULE_EVIDENCE
        if is_on_subject or neighbour.relation != "related":
            neighbours.append(neighbour)
    return neighbours


def _topic_mate(neighbours: list[Neighbour]) -> Entry | None:
    """The lesson of the base that is close enough to share its topic."""
    closest = _first_in(neighbours, "knowledge")
    return closest.entry if closest and closest.likeness >= _SAME_TOPIC else None


def _first_in(neighbours: list[Neighbour], store: Store) -> Neighbour | None:
    return next((neighbour for neighbour in neighbours if neighbour.store == store), None)


def _copy_key(lesson: Lesson, project: str) -> tuple[str, str, str]:
    return fold(project), wording(lesson.title), wording(lesson.proposal or lesson.why)


def _as_entry(lesson: Lesson) -> Entry:
    paragraphs = [lesson.proposal]
    if lesson.why:
        paragraphs.append(f"Why: {lesson.why}")
    text = "\n\n".join(paragraphs).strip()
    return Entry(lesson.id, lesson.title, text, lesson.proposal, source=INBOX_NAME, line=lesson.line)
