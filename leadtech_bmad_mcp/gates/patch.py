"""The gate after coding."""

from copy import copy
from typing import TYPE_CHECKING

from msgspec import Struct

from leadtech_bmad_mcp.change.kinds import Classifier
from leadtech_bmad_mcp.change.model import Change
from leadtech_bmad_mcp.gates.data_files import lenient_on_data
from leadtech_bmad_mcp.gates.known_code import without_known_code
from leadtech_bmad_mcp.gates.loosening import Ruling, rule_on_change
from leadtech_bmad_mcp.gates.policy import Policy, load_policy
from leadtech_bmad_mcp.gates.report import Report
from leadtech_bmad_mcp.gates.selection import ChangeSource, Selection
from leadtech_bmad_mcp.gates.verdict import Judgement, conclude
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.conditions import judge_patch
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.scan import Detectors, Scan, scan_files, start_scan
from leadtech_bmad_mcp.rulebook.subjects import Claim, Patch

if TYPE_CHECKING:
    from leadtech_bmad_mcp.story.model import Story


class JudgedPatch(Struct, frozen=True):
    """A patch with what the rules found in it, before that is made a report."""

    patch: Patch
    story: "Story | None"
    ruling: Ruling
    scan: Scan


def validate_patch(
    project: Project,
    selection: Selection,
    *,
    story: "Story | None" = None,
    strict: bool = True,
    decision: str | None = None,
    recording: bool = False,
    policy: Policy | None = None,
    reminding: bool = False,
) -> Report:
    """Return the gate's report. With `reminding`, the report on a claimed implementation has reminders."""
    judged = read_and_judge(project, selection, story, recording, policy)
    report = report_on(judged, strict, decision)
    if reminding:
        return with_reminders(report, judged)
    return report


def read_and_judge(
    project: Project,
    selection: Selection,
    story: "Story | None" = None,
    recording: bool = False,
    policy: Policy | None = None,
) -> JudgedPatch:
    """Read the change that the selection means, and run the rules on it."""
    policy = policy or load_policy(project)
    if story:
        selection = replace(selection, claimed=True)
    story_name = story.path if story else None

    source = ChangeSource(project, selection, story)
    change = source.read(Classifier.of(project, policy.config, story_name))
    ruling = rule_on_change(project, policy, change, selection)
    if ruling.policy.config.path_regexes != policy.config.path_regexes:
        change = source.read(Classifier.of(project, ruling.policy.config, story_name))

    with start_scan(ruling.policy.detectors, change) as started:
        claims = _claims(source, change, ruling.policy)
        patch = Patch(project, change, claims, selection.claimed, recording)
        scan = judge_patch(ruling.policy.detectors, patch, started)
    scan = replace(scan, hits=without_known_code(ruling.policy, patch, scan.hits))
    scan.hits.extend(_generated_hits(ruling.policy, change))
    if story and selection.is_work_tree:
        scan.hits.extend(_guessed_work_hits(ruling.policy, claims[0], change, scan.hits))
    return JudgedPatch(patch, story, ruling, lenient_on_data(ruling.policy, change, scan))


def report_on(judged: JudgedPatch, strict: bool, decision: str | None = None) -> Report:
    patch, story = judged.patch, judged.story
    # A story's record is bound to all of its work, of which the change may be only the end.
    work = patch.claims[0].work.change if story and patch.claims else patch.change
    story_name = story.path if story else None
    gaps = patch.change.gaps + judged.scan.gaps
    hits = judged.scan.hits
    return conclude(
        patch, Judgement("validate_patch", judged.ruling, hits, work.digest, strict, decision, story_name, gaps)
    )


def with_reminders(report: Report, judged: JudgedPatch) -> Report:
    patch = judged.patch
    # With `--rules` and no story, the caller asks for those rules and nothing else.
    if not patch.claimed or (patch.project.rules_only and judged.story is None):
        return report

    # The knowledge is slow to import, and a plain check has no use for it.
    from leadtech_bmad_mcp.gates.reminders import reminders_for

    return replace(report, reminders=reminders_for(patch, judged.scan.hits))


def _generated_hits(policy: Policy, change: Change) -> list[tuple[str, Hit]]:
    """Anyone can write a generator's banner, so what would block below one is still a red flag."""
    files = [copy(file) for file in change.files if file.seems_generated]
    for file in files:
        file.kind = "source"
    return _as_flags(policy.blocking_detectors, replace(change, files=files)) if files else []


def _as_flags(detectors: Detectors, change: Change) -> list[tuple[str, Hit]]:
    return [(rule, replace(hit, certain=False)) for rule, hit in scan_files(detectors, change).hits]


def _guessed_work_hits(
    policy: Policy, claim: Claim, change: Change, known: list[tuple[str, Hit]]
) -> list[tuple[str, Hit]]:
    """Committed code that seems to be the story's is read too. It rests on a guess, so it never blocks."""
    work = claim.work.change
    if work is change:
        return []
    named = [file for file in work.files if file.kind == "source" and file.path.rpartition("/")[2] in claim.story.text]
    places = {(rule, hit.path, hit.line) for rule, hit in known}
    hits = _as_flags(policy.detectors, replace(work, files=named or work.files))
    return [(rule, hit) for rule, hit in hits if (rule, hit.path, hit.line) not in places]


def _claims(source: ChangeSource, change: Change, policy: Policy) -> list[Claim]:
    # The story reader is slow to import, and most commits have no use for it.
    has_use = any(detector.match.changed for detector in policy.detectors)
    if not (source.story or (has_use and any(file.may_be_story for file in change.files))):
        return []

    from leadtech_bmad_mcp.gates.claims import find_claims

    return find_claims(change, source.baselines, source.story, base_given=bool(source.selection.base))
