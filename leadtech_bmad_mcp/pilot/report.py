"""What a lead reads to decide on phase 3: what each rule found, what the team did about it, and who was gated."""

from typing import Literal

from msgspec import Struct

from leadtech_bmad_mcp.curation.harvest import harvest_offer
from leadtech_bmad_mcp.curation.inbox.file import pending_lessons
from leadtech_bmad_mcp.gates.overrides import Override, read_overrides
from leadtech_bmad_mcp.gates.policy import load_policy
from leadtech_bmad_mcp.gates.stories import load_story
from leadtech_bmad_mcp.pilot.activity import Event, Period, periods_of
from leadtech_bmad_mcp.pilot.catches import Catch, best_catches
from leadtech_bmad_mcp.pilot.outcomes import Tally
from leadtech_bmad_mcp.pilot.replay import Progress, Replay, RuleRecord, Sample, replay
from leadtech_bmad_mcp.project.config import Level
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.secrets import redact
from leadtech_bmad_mcp.story.model import Story
from leadtech_bmad_mcp.story.sprint import story_files

Readiness = Literal["ready", "blocks already", "overridden", "seldom fixed", "too few fixes", "too few hits"]
ENOUGH_FIXES = 5
FIXED_SHARE = 0.7


class StoryGates(Struct, frozen=True):
    path: str
    status: str | None
    plan: str | None
    patch: str | None
    """The verdict of the last record of each gate; `recorded` where it gives none."""


class RuleEvidence(Struct, frozen=True):
    rule: str
    level: Level
    readiness: Readiness
    evidence: str
    hits: int
    """In the replay."""
    share: float
    recorded: int
    """Hits in the stories' gate records. Many were mended before the commit, so the replay cannot see them."""
    overrides: list[Override]
    weeks: list[Period]
    samples: list[Sample]
    outcomes: Tally
    """What became of its findings in the replay."""
    days: list[Period]


class Backlog(Struct, frozen=True):
    pending: int
    oldest: str | None


class Pilot(Struct, frozen=True):
    project: str
    phase: int
    commits: int
    blocked_commits: int
    gated: list[StoryGates]
    not_gated: list[StoryGates]
    """In review or done, with no record of the patch gate."""
    rules: list[RuleEvidence]
    weeks: list[Period]
    inbox: Backlog
    unread: list[str]
    outcomes: Tally
    fixed: list[Catch]
    """Some of the findings that the team fixed later."""
    still_there: list[Catch]
    notes: dict[str, int]
    """Their number by rule. They are no part of any other count."""
    days: list[Period]
    harvest: str | None
    """A sentence that offers `leadtech harvest`, if that would propose something."""


def pilot_report(project: Project, revisions: str | None, limit: int | None, progress: Progress) -> Pilot:
    policy = load_policy(project)
    history = replay(project, revisions, limit, progress=progress) if project.repository else Replay([], [], Tally())
    stories, unread = _read_stories(project)
    overrides = [_redacted(override) for override in read_overrides(project).values()]
    events = _events(history, stories, overrides)
    replayed = {record.rule: record for record in history.rules}
    rules = []
    for name in {event.rule for event in events if event.rule}:
        rule = policy.rulebook.rules.get(name)
        record = replayed.get(name) or RuleRecord(name, policy.level(rule) if rule else "flag", 0, 0, 0.0, 0, [])
        its_events = [event for event in events if event.rule == name]
        rules.append(_evidence(record, its_events, [override for override in overrides if override.rule == name]))
    gates = [_gates(story) for story in stories]
    lessons = pending_lessons(project)
    noted = sorted(history.rules, key=lambda record: (-record.notes, record.rule))
    commits = [Event("commits", commit.date) for commit in history.commits]
    return Pilot(
        project=project.name,
        phase=policy.phase,
        commits=len(history.commits),
        blocked_commits=sum(commit.verdict == "block" for commit in history.commits),
        gated=[story for story in gates if story.patch],
        not_gated=[story for story in gates if not story.patch and story.status in ("review", "done")],
        rules=sorted(rules, key=_rank),
        weeks=periods_of(events, "week"),
        inbox=Backlog(len(lessons), min((lesson.date for lesson in lessons if lesson.date), default=None)),
        unread=unread + [f"commit {commit.commit[:8]}: {commit.error}" for commit in history.commits if commit.error],
        outcomes=history.outcomes,
        fixed=best_catches(project, policy, history.commits, "fixed"),
        still_there=best_catches(project, policy, history.commits, "open"),
        notes={record.rule: record.notes for record in noted if record.notes},
        days=periods_of(events + commits, "day"),
        harvest=harvest_offer(project),
    )


def _events(history: Replay, stories: list[Story], overrides: list[Override]) -> list[Event]:
    events = [Event("overrides", override.when, override.rule) for override in overrides]
    for commit in history.commits:
        for hit in commit.hits:
            events.append(Event("hits", commit.date, hit.rule))
            if commit.outcomes[hit.fingerprint].state == "fixed":
                events.append(Event("fixed", commit.date, hit.rule))
    for story in stories:
        for record in story.records:
            events += [Event("recorded", record.timestamp or "", rule) for rule in record.rules]
    return events


def _evidence(record: RuleRecord, events: list[Event], overrides: list[Override]) -> RuleEvidence:
    recorded = sum(event.kind == "recorded" for event in events)
    evidence = (
        f"hits in history: {record.hits}, in {record.share:.1%} of commits; "
        f"fixed later: {record.outcomes.fixed}; still there: {record.outcomes.open}; "
        f"in gate records: {recorded}; overrides: {len(overrides)}"
    )
    return RuleEvidence(
        rule=record.rule,
        level=record.level,
        readiness=_readiness(record, overrides),
        evidence=evidence,
        hits=record.hits,
        share=record.share,
        recorded=recorded,
        overrides=overrides,
        weeks=periods_of(events, "week"),
        samples=record.samples,
        outcomes=record.outcomes,
        days=periods_of(events, "day"),
    )


def _readiness(record: RuleRecord, overrides: list[Override]) -> Readiness:
    """A rule is ready where the team has shown, by its own fixes, that it wants those faults gone."""
    outcomes = record.outcomes
    if record.level == "block":
        return "blocks already"
    if overrides or outcomes.overridden:
        return "overridden"
    if record.hits < ENOUGH_FIXES:
        return "too few hits"
    # Code that went with its file says nothing either way.
    if outcomes.fixed < FIXED_SHARE * (outcomes.total - outcomes.deleted):
        if outcomes.open >= outcomes.unknown:
            return "seldom fixed"
        return "too few fixes"
    if outcomes.fixed < ENOUGH_FIXES:
        return "too few fixes"
    return "ready"


def _rank(rule: RuleEvidence) -> tuple[bool, int, int, str]:
    return rule.readiness != "ready", -rule.outcomes.fixed, -rule.hits - rule.recorded, rule.rule


def _read_stories(project: Project) -> tuple[list[Story], list[str]]:
    stories, unread = [], []
    for path in story_files(project):
        try:
            stories.append(load_story(project, project.root / path))
        except LeadtechError as error:
            unread.append(str(error))
    return [story for story in stories if story.is_story or story.records], unread


def _gates(story: Story) -> StoryGates:
    verdicts = {record.tool: record.verdict or "recorded" for record in story.records}
    return StoryGates(story.path or "", story.status, verdicts.get("validate_plan"), verdicts.get("validate_patch"))


def _redacted(override: Override) -> Override:
    return replace(override, why=redact(override.why))
