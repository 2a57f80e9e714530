"""From hits to a report, by the policy and the human overrides."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct

from leadtech_bmad_mcp.change.model import Gap
from leadtech_bmad_mcp.change.snapshots import Revision, source_text
from leadtech_bmad_mcp.gates.credentials import one_for_each_credential
from leadtech_bmad_mcp.gates.grading import Grader
from leadtech_bmad_mcp.gates.loosening import Ruling
from leadtech_bmad_mcp.gates.overrides import OVERRIDES_PATH, PLACEHOLDER_REASON, read_overrides
from leadtech_bmad_mcp.gates.record import gate_record
from leadtech_bmad_mcp.gates.report import Finding, Report, Verdict
from leadtech_bmad_mcp.gates.summary import by_rule
from leadtech_bmad_mcp.gates.text_only import TEXT_ONLY, text_only_hits
from leadtech_bmad_mcp.project.cache import digest
from leadtech_bmad_mcp.project.config import LEVELS, Level
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import printable, shorten
from leadtech_bmad_mcp.project.unread import Unread
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.secrets import HIDDEN, hide_strings, redact
from leadtech_bmad_mcp.rulebook.subjects import Patch, Plan

INCOMPLETE = "gate.incomplete"
LOOSENED = "gate.policy-loosened"
UNCOMMITTED = "gate.override-uncommitted"


class OwnFinding(Struct, frozen=True):
    """Something that the gate itself reports, and that no configuration can switch off."""

    level: Level
    title: str
    fix: str


OWN_FINDINGS = {
    INCOMPLETE: OwnFinding(
        "block", "Part of the change was not read", "Do what the message says, then run the gate again."
    ),
    LOOSENED: OwnFinding(
        "flag", "The gate's policy is loosened", "Undo it, or have a human commit it as a change of its own."
    ),
    UNCOMMITTED: OwnFinding(
        "flag", "An override is not committed", "Commit it with the change, so that a reviewer sees it."
    ),
    TEXT_ONLY: OwnFinding(
        "note",
        "Only text rules read these languages",
        "Review that code as if there were no gate, or add rules for it.",
    ),
}


class Judgement(Struct, frozen=True):
    tool: str
    ruling: Ruling
    hits: list[tuple[str, Hit]]
    digest: str
    """Of what was judged."""
    strict: bool = True
    decision: str | None = None
    story: str | None = None
    gaps: list[Gap] = []


def conclude(subject: Patch | Plan, judgement: Judgement) -> Report:
    policy = judgement.ruling.policy
    overrides = read_overrides(subject.project)
    by_level: dict[Level, list[Finding]] = {level: [] for level in LEVELS}
    overridden = []
    for finding, level in one_for_each_credential(_findings(subject, judgement), overrides):
        override = overrides.get(finding.fingerprint)
        if override and level != "off":
            overridden.append(replace(finding, override=printable(shorten(redact(override.summary), 400))))
        else:
            by_level[level].append(finding)
    blocking = by_level["block"]
    flags = by_level["flag"] + _unseen_overrides(subject.project, judgement, overridden)

    enforced = judgement.strict and policy.phase > 1
    report = Report(
        verdict=_verdict(blocking, enforced),
        red_flags=blocking + flags,
        must_do=_must_do(blocking + flags),
        overridden=overridden,
        unread=[Unread(_shown(gap.path), gap.reason) for gap in judgement.gaps],
        notes=by_level["note"],
    )
    if enforced:
        issues = [replace(finding, override=_override_command(finding, judgement.story)) for finding in blocking]
        report = replace(report, blocking_issues=issues, red_flags=flags)
    mode = "strict" if judgement.strict else "advisory"
    tool = f"{judgement.tool} ({mode}, phase {policy.phase})"
    return replace(report, gate_record=gate_record(report, tool, judgement.digest, judgement.decision))


def _verdict(blocking: list[Finding], enforced: bool) -> Verdict:
    rules = {finding.rule for finding in blocking}
    if enforced and rules - {INCOMPLETE}:
        return "block"
    if INCOMPLETE in rules:
        return "incomplete"
    return "pass"


def _unseen_overrides(project: Project, judgement: Judgement, overridden: list[Finding]) -> list[Finding]:
    """Return the findings whose override is neither committed nor in the change, so that no reviewer would see it."""
    if not overridden or not project.is_repository or any(hit.path == OVERRIDES_PATH for _, hit in judgement.hits):
        return []
    committed = source_text(Revision(project, "HEAD").read(OVERRIDES_PATH) or b"")
    unseen = [finding.fingerprint for finding in overridden if finding.fingerprint not in committed]
    if not unseen:
        return []
    own = OWN_FINDINGS[UNCOMMITTED]
    return [Finding(UNCOMMITTED, own.title, own.fix, OVERRIDES_PATH, None, "", digest(unseen)[:12])]


def _findings(subject: Patch | Plan, judgement: Judgement) -> Iterator[tuple[Finding, Level, Hit]]:
    """Yields each finding with its level, and the hit that it comes from."""
    policy = judgement.ruling.policy
    grader = Grader(policy, subject)
    hits = _all_hits(subject, judgement)
    secrets = _secrets_by_line(hits)
    repeats: Counter[str] = Counter()
    for rule_id, hit in _distinct(hits):
        rule = policy.rulebook.rules.get(rule_id)
        described = rule or OWN_FINDINGS[rule_id]
        level = grader.level(rule, hit) if rule else OWN_FINDINGS[rule_id].level
        message = described.title
        if hit.detail:
            message += f": {shorten(redact(hit.detail), 400)}"
        unmet = grader.unmet_condition(rule) if rule and level == "note" else None
        if unmet:
            message += f" (only a note, since {unmet})"
        # No line number is part of it, so an override survives moved lines.
        content = digest([rule_id, hit.path or "", " ".join(hit.text.split())])
        repeats[content] += 1
        finding = Finding(
            rule=rule_id,
            message=printable(message),
            fix=" ".join(described.fix.split()),
            path=_shown(hit.path),
            line=hit.line,
            excerpt=_excerpt(hit.excerpt, secrets.get((hit.path, hit.line))),
            fingerprint=digest([content, str(hit.repeat + repeats[content])])[:12],
        )
        yield finding, level, hit


def _all_hits(subject: Patch | Plan, judgement: Judgement) -> list[tuple[str, Hit]]:
    """Returns the rules' hits in the order of the files, between the gate's own."""
    hits = []
    if judgement.ruling.notice:
        hits.append((LOOSENED, judgement.ruling.notice))
    hits += sorted(_without_outranked_notes(judgement.hits), key=_reading_order)
    for gap in judgement.gaps:
        hits.append((INCOMPLETE, Hit(gap.path, detail=gap.reason, text=gap.content)))
    if isinstance(subject, Patch):
        hits += text_only_hits(judgement.ruling.policy, subject.change)
    return hits


def _reading_order(found: tuple[str, Hit]) -> tuple[str, int, bool, bool]:
    _, hit = found
    return hit.path or "", hit.line or 0, hit.note, not hit.certain


def _without_outranked_notes(hits: list[tuple[str, Hit]]) -> list[tuple[str, Hit]]:
    """Leaves out a rule's note on a line that the same rule flags."""
    flagged = {(rule, hit.path, hit.line) for rule, hit in hits if hit.line and not hit.note}
    return [(rule, hit) for rule, hit in hits if not hit.note or (rule, hit.path, hit.line) not in flagged]


def _distinct(hits: list[tuple[str, Hit]]) -> Iterable[tuple[str, Hit]]:
    """Return one hit for each rule on a line, and one for each credential, whichever rules it breaks."""
    credentials = {(hit.path, hit.line): hit.secret for _, hit in hits if hit.secret and hit.secret == hit.text}
    firsts: dict[tuple[object, ...], tuple[str, Hit]] = {}
    for rule_id, hit in hits:
        credential = credentials.get((hit.path, hit.line))
        repeats_credential = credential and hit.secret not in (None, hit.text) and credential in hit.text
        if not repeats_credential:
            firsts.setdefault((rule_id, hit.path, hit.line, hit.detail, hit.line or hit.text), (rule_id, hit))
    return firsts.values()


def _secrets_by_line(hits: list[tuple[str, Hit]]) -> dict[tuple[str | None, int | None], list[str]]:
    secrets: dict[tuple[str | None, int | None], list[str]] = {}
    for _, hit in hits:
        if hit.secret is not None:
            for line in (hit.line, *range(hit.line or 0, hit.last_line + 1)):
                secrets.setdefault((hit.path, line), []).append(hit.secret)
    return secrets


def _excerpt(line: str, secrets: list[str] | None) -> str:
    if secrets is not None:
        for secret in filter(None, secrets):
            line = line.replace(secret, HIDDEN)
        line = hide_strings(line)
    return printable(shorten(redact(line), 200))


def _override_command(finding: Finding, story: str | None) -> str:
    words = ["leadtech", "override", finding.fingerprint, "--rule", finding.rule]
    if story:
        words += ["--story", story]
    return f'{printable(shlex.join(words))} --reason "{PLACEHOLDER_REASON}"'


def _must_do(findings: list[Finding]) -> list[str]:
    """Returns one line for each rule."""
    lines = []
    for first, *others in by_rule(findings):
        advice = first.message if first.rule == INCOMPLETE else first.fix
        if not first.place:
            lines.append(advice)
        elif others:
            lines.append(f"{advice} ({printable(first.place)} and {len(others)} more)")
        else:
            lines.append(f"{advice} ({printable(first.place)})")
    return lines


def _shown(path: str | None) -> str | None:
    """The path with each byte that is not UTF-8 escaped, since JSON cannot carry it."""
    return path and path.encode(errors="backslashreplace").decode()
