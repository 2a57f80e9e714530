"""A revert, a copy, a move or a sketch ships nothing new, so what the built-in rules flag in it asks for nothing."""

from leadtech_bmad_mcp.gates.policy import Policy
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.model import Rule
from leadtech_bmad_mcp.rulebook.moved_code import MovedCode
from leadtech_bmad_mcp.rulebook.originals import Copied, Originals
from leadtech_bmad_mcp.rulebook.subjects import Patch


def without_known_code(policy: Policy, patch: Patch, hits: list[tuple[str, Hit]]) -> list[tuple[str, Hit]]:
    """Return the hits without the red flags of a file that the repository had. Those of other old code are notes."""
    originals = {file.path: Originals(patch, file) for file in patch.change.files if not file.partial}
    moved_code = MovedCode(patch, {(rule_id, hit.path) for rule_id, hit in hits})
    kept = []
    for rule_id, hit in hits:
        if _is_in_sketch(policy, patch, rule_id, hit):
            kept.append((rule_id, replace(hit, note=True)))
            continue
        if hit.path not in originals or not _may_be_excused(policy, rule_id, hit):
            kept.append((rule_id, hit))
            continue
        detectors = policy.rulebook.detectors_of(rule_id)
        copied = None
        if _passes_over_copies(policy.rulebook.rules[rule_id]):
            copied = originals[hit.path].of(hit, detectors)
        if copied is not Copied.FILE:
            is_known = copied is Copied.PASSAGE or moved_code.carries(hit, detectors)
            kept.append((rule_id, replace(hit, note=is_known)))
    return kept


def _is_in_sketch(policy: Policy, patch: Patch, rule_id: str, hit: Hit) -> bool:
    """Tell whether a built-in rule's hit is in code that never runs. A secret leaks from there all the same."""
    if hit.path is None or not hit.line or hit.secret is not None or rule_id not in policy.rulebook.built_in:
        return False
    file = patch.change.by_path.get(hit.path)
    return file is not None and file.role == "sketch"


def _may_be_excused(policy: Policy, rule_id: str, hit: Hit) -> bool:
    """Tell whether a hit is a red flag of a built-in rule on a line of code. A secret is never excused."""
    if hit.note or hit.removed or hit.secret is not None or not hit.line:
        return False
    return rule_id in policy.rulebook.built_in and policy.level(policy.rulebook.rules[rule_id]) == "flag"


def _passes_over_copies(rule: Rule) -> bool:
    """A copy adds one more of the fault, so a rule that can block still reports it."""
    return rule.section == "red_flags" and all(match.ast or match.regex or match.check for match in rule.match)
