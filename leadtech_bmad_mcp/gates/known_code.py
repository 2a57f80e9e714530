"""A revert or a copy decides nothing new, so what the built-in rules flag in it asks for nothing."""

from leadtech_bmad_mcp.gates.policy import Policy
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.originals import Copied, Originals
from leadtech_bmad_mcp.rulebook.subjects import Patch


def without_known_code(policy: Policy, patch: Patch, hits: list[tuple[str, Hit]]) -> list[tuple[str, Hit]]:
    """Return the hits without the red flags of a file that the repository had. Those of a known passage are notes."""
    originals = {file.path: Originals(patch, file) for file in patch.change.files if not file.partial}
    kept = []
    for rule_id, hit in hits:
        copied = None
        if hit.path in originals and _may_be_excused(policy, rule_id, hit):
            copied = originals[hit.path].of(hit, policy.rulebook.detectors_of(rule_id))
        if copied is None:
            kept.append((rule_id, hit))
        elif copied is Copied.PASSAGE:
            kept.append((rule_id, replace(hit, note=True)))
    return kept


def _may_be_excused(policy: Policy, rule_id: str, hit: Hit) -> bool:
    """Tell whether a hit may be dropped in copied code.

    A blocker, a secret and a finding of a team's own rule never are.
    """
    if hit.note or hit.removed or hit.secret is not None or not hit.line:
        return False
    rule = policy.rulebook.rules[rule_id]
    if rule_id not in policy.rulebook.built_in or rule.section != "red_flags" or policy.level(rule) != "flag":
        return False
    return all(match.ast or match.regex or match.check for match in rule.match)
