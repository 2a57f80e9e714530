"""Runs the rules over a repository's history, to see what they would have said."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Literal

from msgspec import Struct, field

from leadtech_bmad_mcp.change.revisions import head_commit
from leadtech_bmad_mcp.gates.patch import validate_patch
from leadtech_bmad_mcp.gates.policy import Policy, load_policy
from leadtech_bmad_mcp.gates.report import Finding, Verdict
from leadtech_bmad_mcp.gates.selection import Selection
from leadtech_bmad_mcp.pilot.following import follow_findings
from leadtech_bmad_mcp.pilot.outcomes import Outcome, Tally, tally_of
from leadtech_bmad_mcp.pilot.timeline import Commit, Timeline, list_commits, read_timeline
from leadtech_bmad_mcp.project.config import Level
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.parallel import parallel_map
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.records import replace

DEFAULT_LIMIT = 500
_SAMPLES = 10


class ReplayedCommit(Struct, frozen=True):
    commit: str
    date: str
    subject: str
    verdict: Verdict | Literal["error"]
    blocking_issues: list[Finding] = []
    red_flags: list[Finding] = []
    error: str | None = None
    notes: list[Finding] = []
    overridden: list[Finding] = []
    outcomes: dict[str, Outcome] = {}
    """What became of each blocking issue, red flag and overridden finding, by its fingerprint."""

    @property
    def hits(self) -> list[Finding]:
        return [*self.blocking_issues, *self.red_flags]


class Sample(Struct, frozen=True):
    commit: str
    path: str | None
    line: int | None
    message: str
    excerpt: str
    fingerprint: str
    outcome: Outcome | None
    """None for a note, which asks for no fix."""


class RuleRecord(Struct, frozen=True):
    rule: str
    level: Level
    hits: int
    commits: int
    """Those with at least one hit."""
    share: float
    """Of the commits that were read, the part that the rule would stop if it blocked."""
    blocked: int
    """Commits that it blocked at its level here."""
    samples: list[Sample]
    notes: int = 0
    """They are no part of `hits`."""
    outcomes: Tally = field(default_factory=Tally)


class Replay(Struct, frozen=True):
    commits: list[ReplayedCommit]
    rules: list[RuleRecord]
    outcomes: Tally
    """Of all rules together."""


Progress = Callable[[Iterator[ReplayedCommit], int], Iterator[ReplayedCommit]]


def replay(
    project: Project,
    revisions: str | None = None,
    limit: int | None = None,
    only_rule: str | None = None,
    progress: Progress = lambda commits, total: commits,
) -> Replay:
    """The newest commits first. Merges are left out: their commits are judged one by one."""
    policy = load_policy(project)
    if only_rule:
        policy = _only(policy, only_rule)
    commits = _commits(project, revisions, DEFAULT_LIMIT if limit is None and not revisions else limit)
    timeline = read_timeline(project.require_repository(), revisions or "HEAD", commits)
    judge = functools.partial(_judge, project, policy, timeline)
    judged = list(progress(parallel_map(judge, commits, batch=4), len(commits)))
    outcomes = [outcome for commit in judged for outcome in commit.outcomes.values()]
    return Replay(judged, _rule_records(policy, judged), tally_of(outcomes))


def _only(policy: Policy, rule_id: str) -> Policy:
    """Trying a rule runs it even where it is switched off."""
    rule = policy.rulebook.rule(rule_id)
    if not rule.match or rule.judges_plan:
        raise LeadtechError(f"`{rule_id}` does not judge changes, so there is nothing to replay.")
    levels: dict[str, Level] = {name: level for name, level in policy.config.settings.rules.items() if level != "off"}
    config = replace(policy.config, settings=replace(policy.config.settings, rules=levels))
    return Policy(config, replace(policy.rulebook, detectors=policy.rulebook.detectors_of(rule_id)), on_trial=True)


def _commits(project: Project, revisions: str | None, limit: int | None) -> list[Commit]:
    repository = project.require_repository()
    if limit is not None and limit < 1:
        raise LeadtechError("The limit must be at least 1.")
    if not revisions and not head_commit(repository):
        return []
    return list_commits(repository, revisions or "HEAD", "--no-merges", f"--max-count={limit or -1}")


def _judge(project: Project, policy: Policy, timeline: Timeline, commit: Commit) -> ReplayedCommit:
    known = (commit.id, commit.date, commit.subject)
    try:
        report = validate_patch(project, Selection(commit=commit.id), policy=policy)
    except LeadtechError as error:
        return ReplayedCommit(*known, "error", error=str(error))
    outcomes = follow_findings(project, policy, timeline, commit, [*report.blocking_issues, *report.red_flags])
    for finding in report.overridden:
        outcomes[finding.fingerprint] = Outcome("overridden")
    return ReplayedCommit(
        *known,
        report.verdict,
        report.blocking_issues,
        report.red_flags,
        notes=report.notes,
        overridden=report.overridden,
        outcomes=outcomes,
    )


class _RuleFindings(Struct, frozen=True):
    """What one rule found in the replay."""

    hits: list[Sample] = []
    notes: list[Sample] = []
    outcomes: list[Outcome] = []
    blocked_commits: set[str] = set()


def _rule_records(policy: Policy, commits: list[ReplayedCommit]) -> list[RuleRecord]:
    found: dict[str, _RuleFindings] = defaultdict(_RuleFindings)
    for detector in policy.detectors:
        if not detector.match.plan:
            found[detector.rule] = _RuleFindings()
    for commit in commits:
        for finding in commit.hits:
            found[finding.rule].hits.append(_sample(commit, finding))
        for finding in commit.notes:
            found[finding.rule].notes.append(_sample(commit, finding))
        for finding in (*commit.hits, *commit.overridden):
            found[finding.rule].outcomes.append(commit.outcomes[finding.fingerprint])
        for finding in commit.blocking_issues:
            found[finding.rule].blocked_commits.add(commit.commit)
    commits_read = sum(commit.error is None for commit in commits)
    records = [_rule_record(policy, rule, findings, commits_read) for rule, findings in found.items()]
    return sorted(records, key=lambda record: (-record.commits, record.rule))


def _rule_record(policy: Policy, rule: str, found: _RuleFindings, commits_read: int) -> RuleRecord:
    level: Level = "flag"
    if rule in policy.rulebook.rules:
        level = policy.level(policy.rulebook.rules[rule])
    elif found.blocked_commits:
        level = "block"
    elif not found.hits:
        level = "note"
    commits = len({hit.commit for hit in found.hits})
    return RuleRecord(
        rule,
        level,
        hits=len(found.hits),
        commits=commits,
        share=round(commits / max(commits_read, 1), 4),
        blocked=len(found.blocked_commits),
        samples=_spread(found.hits or found.notes),
        notes=len(found.notes),
        outcomes=tally_of(found.outcomes),
    )


def _sample(commit: ReplayedCommit, finding: Finding) -> Sample:
    outcome = commit.outcomes.get(finding.fingerprint)
    return Sample(
        commit.commit, finding.path, finding.line, finding.message, finding.excerpt, finding.fingerprint, outcome
    )


def _spread(samples: list[Sample]) -> list[Sample]:
    """Return a few of the samples, each from another commit, spread over the history."""
    firsts: dict[str, Sample] = {}
    for sample in samples:
        firsts.setdefault(sample.commit, sample)
    stride = max(len(firsts) // _SAMPLES, 1)
    return list(firsts.values())[::stride][:_SAMPLES]
