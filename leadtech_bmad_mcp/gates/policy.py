"""What follows from each rule in a project: nothing, a note, a red flag or a block."""

import functools

from msgspec import Struct

from leadtech_bmad_mcp.checks.table import CHECKS
from leadtech_bmad_mcp.project.config import Config, Level
from leadtech_bmad_mcp.project.errors import LeadtechError, raise_all
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.rulebook.loading import Rulebook, load_rulebook
from leadtech_bmad_mcp.rulebook.model import Rule
from leadtech_bmad_mcp.rulebook.scan import Detectors

RETIRED_RULES: frozenset[str] = frozenset()
"""The ids of released rules that have gone. A configuration may still name them, to no effect."""


class Policy(Struct, frozen=True, dict=True):
    config: Config
    rulebook: Rulebook
    on_trial: bool = False
    """One rule is being tried, so no other policy may take its place."""

    @property
    def phase(self) -> int:
        return self.config.settings.phase

    def level(self, rule: Rule) -> Level:
        """Returns the level of the rule's ordinary findings, in a project to which it applies."""
        default: Level = rule.level or "flag"
        if rule.section == "blocking_rules" and rule.phase <= self.phase:
            default = "block"
        return self._within_phase(self.config.settings.rules.get(rule.id, default))

    def note_level(self, rule: Rule) -> Level:
        """Returns the level of the findings that the rule makes notes."""
        settings = self.config.settings
        level = settings.rules.get(rule.id, "note")
        if level == "off":
            return level
        return self._within_phase(settings.notes.get(rule.id, level))

    def _within_phase(self, level: Level) -> Level:
        if level == "block" and self.phase == 1:
            return "flag"
        return level

    @functools.cached_property
    def detectors(self) -> Detectors:
        settings = self.config.settings
        detectors = []
        for detector in self.rulebook.detectors:
            if settings.rules.get(detector.rule) == "off":
                continue
            if not detector.match.strict or detector.rule in settings.strict:
                detectors.append(detector)
        return tuple(detectors)

    @functools.cached_property
    def blocking_detectors(self) -> Detectors:
        rules = self.rulebook.rules
        return tuple(detector for detector in self.detectors if self.level(rules[detector.rule]) == "block")


def load_policy(project: Project) -> Policy:
    try:
        config = project.config
    except LeadtechError as error:
        raise LeadtechError("\n".join([str(error), *_rule_faults(project)])) from error
    policy = Policy(config, load_rulebook(project, CHECKS))
    # With `--rules`, the configuration rightly names rules that are not loaded.
    if not project.rules_only:
        raise_all(
            f"{place}: {policy.rulebook.unknown_rule(rule_id)}"
            for rule_id, place in policy.config.rule_places.items()
            if rule_id not in policy.rulebook.rules and rule_id not in RETIRED_RULES
        )
    return policy


def _rule_faults(project: Project) -> list[str]:
    """Return the faults of the rules that show without the configuration, to be reported beside its faults."""
    try:
        load_rulebook(project, CHECKS, base=project.base_for(Config()))
    except LeadtechError as error:
        return [str(error)]
    return []
