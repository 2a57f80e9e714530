"""Checks a human's request to override a finding, and finds the finding so that they can see what it is."""

import getpass
import re
from collections.abc import Iterator
from pathlib import Path

from leadtech_bmad_mcp.change.revisions import find_commit
from leadtech_bmad_mcp.gates.overrides import OVERRIDES_PATH, PLACEHOLDER_REASON, Override
from leadtech_bmad_mcp.gates.patch import validate_patch
from leadtech_bmad_mcp.gates.plan import validate_plan
from leadtech_bmad_mcp.gates.policy import load_policy
from leadtech_bmad_mcp.gates.record import timestamp
from leadtech_bmad_mcp.gates.report import Finding, Report
from leadtech_bmad_mcp.gates.selection import Selection
from leadtech_bmad_mcp.gates.stories import load_story
from leadtech_bmad_mcp.gates.verdict import OWN_FINDINGS, UNCOMMITTED
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.git import ask_git
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.secrets import redact


def draft_override(
    project: Project, fingerprint: str, reason: str, rule: str | None, story: Path | None, commit: str | None = None
) -> tuple[Override, Finding | None]:
    """Return the override to be confirmed, and its finding.

    It cannot find a finding of a diff or a plan that was sent as text.
    """
    if not re.fullmatch(r"[0-9a-f]{12}", fingerprint):
        raise LeadtechError(f"`{fingerprint}` is no fingerprint. Copy the 12 characters from the finding.")
    _require_own_reason(reason)
    finding = _find_again(project, fingerprint, story, commit)
    if finding:
        rule = finding.rule
    if rule is None:
        raise LeadtechError(
            f"No finding here has the fingerprint {fingerprint}. "
            "Name its rule with `--rule`, or say where it is with `--story` or `--commit`."
        )
    if rule == UNCOMMITTED:
        raise LeadtechError(f"`{UNCOMMITTED}` cannot be overridden. Commit {OVERRIDES_PATH}.")
    if rule not in OWN_FINDINGS:
        load_policy(project).rulebook.rule(rule)
    override = Override(
        fingerprint,
        rule,
        who=ask_git(project.root, "config", "user.name") or getpass.getuser(),
        when=timestamp(),
        why=redact(reason.strip()),
        path=finding.path if finding else None,
        story=project.relative(story) if story else None,
    )
    return override, finding


def _require_own_reason(reason: str) -> None:
    words = " ".join(re.findall(r"\w+", reason.lower()))
    if not words:
        raise LeadtechError("An override needs a reason: say why this finding is acceptable.")
    # The usage and the hint under red flags say `--reason TEXT`.
    if words in (PLACEHOLDER_REASON, "text"):
        raise LeadtechError(f'"{words}" is a placeholder. Put your own reason in its place.')


def _find_again(project: Project, fingerprint: str, story: Path | None, commit: str | None) -> Finding | None:
    for report in _likely_reports(project, story, commit):
        for finding in (*report.blocking_issues, *report.red_flags, *report.overridden):
            if finding.fingerprint == fingerprint:
                return finding
    return None


def _likely_reports(project: Project, story_path: Path | None, commit: str | None) -> Iterator[Report]:
    """The reports on `commit`, the plan, the work tree, the index and the last commit, each made when asked for."""
    if commit:
        yield validate_patch(project, Selection(commit=commit))
    story = None
    if story_path:
        story = load_story(project, story_path)
        yield validate_plan(project, story)
    if not project.repositories:
        return
    selections = [Selection(), Selection(staged=True)]
    if project.repository and find_commit(project.repository, "HEAD^"):
        selections.append(Selection(commit="HEAD"))
    for selection in selections:
        yield validate_patch(project, replace(selection, claimed=True), story=story)
