"""The gate before coding."""

from leadtech_bmad_mcp.gates.domain import inferred_domains, stated_domains
from leadtech_bmad_mcp.gates.loosening import rule_on_work_tree
from leadtech_bmad_mcp.gates.policy import load_policy
from leadtech_bmad_mcp.gates.report import Report
from leadtech_bmad_mcp.gates.roles import find_role
from leadtech_bmad_mcp.gates.verdict import Judgement, conclude
from leadtech_bmad_mcp.project.cache import digest
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.conditions import judge_plan
from leadtech_bmad_mcp.rulebook.loading import Rulebook
from leadtech_bmad_mcp.rulebook.subjects import Plan
from leadtech_bmad_mcp.story.model import Story

EVERY_PLAN = ("common", "workflow")
"""The domains whose plan rules always apply."""


def validate_plan(
    project: Project,
    story: Story,
    domain: str | None = None,
    role: str | None = None,
    strict: bool = True,
    decision: str | None = None,
) -> Report:
    if not story.plan.strip():
        raise LeadtechError("The plan is empty. Give its text, or the path of a story that holds it.")
    ruling = rule_on_work_tree(project, load_policy(project))
    rulebook = ruling.policy.rulebook
    sure, possible = _domains_to_judge(story, rulebook, domain)
    if find_role(role or "") == "analyst":
        possible.add("product")
    wanted = {rule.id for rule in rulebook.rules.values() if rule.domain in sure | possible}
    detectors = tuple(detector for detector in ruling.policy.detectors if detector.rule in wanted)

    plan = Plan(project, story)
    plan_digest = _digest(story)
    hits = []
    for rule_id, hit in judge_plan(detectors, plan):
        certain = hit.certain and rulebook.rules[rule_id].domain in sure
        hits.append((rule_id, replace(hit, text=f"{plan_digest} {hit.detail}", certain=certain)))
    return conclude(plan, Judgement("validate_plan", ruling, hits, plan_digest, strict, decision, story.path))


def _domains_to_judge(story: Story, rulebook: Rulebook, given: str | None) -> tuple[set[str], set[str]]:
    """Returns the domains whose rules may block this plan, and those that it only leans to, whose rules flag it.

    A domain that the caller or the story names adds to what the text calls for, and takes nothing away.
    """
    stated = stated_domains(story, rulebook)
    inferred = inferred_domains(story, rulebook)
    sure = {*EVERY_PLAN, *(stated or inferred[:1])}
    if given:
        sure.add(rulebook.domain(given))
    if stated:
        return sure, set(inferred[:1])
    return sure, set(inferred)


def _digest(story: Story) -> str:
    """Returns a digest that stays the same when a task is ticked, the status moves or the baseline is noted."""
    unticked = story.plan.replace("[x]", "[ ]").replace("[X]", "[ ]")
    words = []
    for number, line in enumerate(unticked.split("\n"), 1):
        if number != story.status_line and not line.startswith("baseline_"):
            words += line.split()
    return digest(words)[:12]
