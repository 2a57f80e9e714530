"""Whom guidance is for: a domain, a stack and a kind of task. They decide how well an entry fits."""

from typing import get_args

from msgspec import Struct

from leadtech_bmad_mcp.advice.results import TaskType
from leadtech_bmad_mcp.knowledge.entry import Entry
from leadtech_bmad_mcp.project.stack import TECHNOLOGIES

TASK_TYPES: tuple[TaskType, ...] = get_args(TaskType)

_NEIGHBOURS = {"frontend": "ux", "ux": "frontend"}
_LOOKS_FOR_RISKS = ("review", "debug")
_PREFERRED = 1.1
_ASIDE = 0.75
# What a team chose to keep outranks general advice. The agent has read its memory file already, so a line of it must
# be well on the subject to be worth repeating.
_ORIGINS = {"knowledge": 1.2, "rule": 1, "standard": 1, "deferred": 0.9, "memory": 0.8}
# A gate catches the fault anyway, so the warning is worth less of the story's room.
_RED_FLAG = 0.88


class Audience(Struct, frozen=True):
    domains: list[str]
    """Empty where the story leans towards none."""
    is_stated: bool
    """False where the domain was inferred. A guess ranks other domains lower, and hides none."""
    rule_domains: frozenset[str]
    stack: frozenset[str]
    """Empty where it is unknown."""
    named: frozenset[str]
    """The technologies that the story itself names."""
    task_type: TaskType | None

    def fit(self, entry: Entry) -> float:
        """From 0, for an entry that is not for this audience, to a little over 1."""
        weight = _RED_FLAG if entry.origin == "rule" and entry.is_risk else _ORIGINS[entry.origin]
        return weight * self._domain_fit(entry) * self._stack_fit(entry) * self._task_fit(entry)

    def covers(self, domain: str) -> bool:
        """A folder of knowledge that is named after no domain is for all of them."""
        is_ours = domain in self.domains or _NEIGHBOURS.get(domain) in self.domains
        return is_ours or domain == "common" or domain not in self.rule_domains

    def _domain_fit(self, entry: Entry) -> float:
        if self.covers(entry.domain):
            return 1
        if entry.domain in TECHNOLOGIES:
            return 0  # Nobody works in n8n without naming it.
        if not self.domains:
            return 1
        # What the team learnt about testing, delivery and scope holds in every domain.
        is_general = entry.origin == "knowledge" and entry.domain in ("workflow", "product")
        return _ASIDE if is_general or not self.is_stated else 0

    def _stack_fit(self, entry: Entry) -> float:
        if self.lacks(entry.stack):
            return 0
        if entry.stack:
            return 1 if self.stack or self.named.intersection(entry.stack) else _ASIDE
        return _ASIDE**2 if self.lacks(entry.mentions) else 1

    def lacks(self, names: tuple[str, ...]) -> bool:
        """A technology that we cannot detect is never taken for missing."""
        return bool(self.stack and names) and all(
            name in TECHNOLOGIES and name not in self.stack and name not in self.named for name in names
        )

    def _task_fit(self, entry: Entry) -> float:
        if self.task_type is None:
            return 1
        stated = [name for name in entry.task_types if name in TASK_TYPES]
        if stated and self.task_type not in stated:
            return _ASIDE
        if self.task_type == "implementation":
            return 1
        return _PREFERRED if entry.is_risk == (self.task_type in _LOOKS_FOR_RISKS) else 1
