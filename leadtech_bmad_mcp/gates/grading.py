"""The level of each hit: what the rule says, whether the rule applies to the project, and what the team has set."""

from msgspec import Struct

from leadtech_bmad_mcp.checks.table import CHECKS
from leadtech_bmad_mcp.gates.policy import Policy
from leadtech_bmad_mcp.project.config import Level
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.model import Rule
from leadtech_bmad_mcp.rulebook.subjects import Patch, Plan


class Grader(Struct, frozen=True):
    """Grades the hits of one call. It asks a condition only when a level depends on it, and only once."""

    policy: Policy
    subject: Patch | Plan
    _answers: dict[str, bool] = {}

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
            if name not in self._answers:
                self._answers[name] = CHECKS[name].holds(self.subject)
            if not self._answers[name]:
                return CHECKS[name].if_unmet
        return None
