"""The level of each hit: what the rule says, whether the rule applies to the project, and what the team has set."""

from msgspec import Struct

from leadtech_bmad_mcp.checks.table import CHECKS
from leadtech_bmad_mcp.gates.policy import Policy
from leadtech_bmad_mcp.project.config import Level
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.model import Rule
from leadtech_bmad_mcp.rulebook.subjects import Patch, Plan
from leadtech_bmad_mcp.rulebook.words import Words


class Grader(Struct, frozen=True):
    """Grades the hits of one call. It asks a condition only when a level depends on it, and only once."""

    policy: Policy
    subject: Patch | Plan
    _answers: dict[tuple[str, str], bool] = {}

    def level(self, rule: Rule, hit: Hit) -> Level:
        level = self.policy.level(rule)
        note_level = self.policy.note_level(rule)
        is_habit = hit.note or rule.level == "note"
        if level != note_level and (is_habit or self.unmet_condition(rule)):
            level = note_level
        if level == "block" and not hit.certain:
            return "flag"
        return level

    def unmet_condition(self, rule: Rule) -> str | None:
        """Says in words the first of the rule's conditions that the project does not meet."""
        for name in rule.applies_when:
            condition = replace(CHECKS[name], words=Words(rule.words))
            # Rules share the answer of a condition that reads no words of theirs.
            key = (name, rule.id if condition.lists else "")
            if key not in self._answers:
                self._answers[key] = condition.holds(self.subject)
            if not self._answers[key]:
                return condition.if_unmet
        return None
