"""The patch gate, applied to what a turn changed in one work tree."""

from msgspec import Struct

from leadtech_bmad_mcp.change.kinds import Classifier, looks_generated
from leadtech_bmad_mcp.change.revisions import empty_tree
from leadtech_bmad_mcp.change.snapshots import Revision, source_text
from leadtech_bmad_mcp.gates.overrides import OVERRIDES_PATH
from leadtech_bmad_mcp.gates.patch import validate_patch
from leadtech_bmad_mcp.gates.report import Finding, Report
from leadtech_bmad_mcp.gates.selection import Selection
from leadtech_bmad_mcp.gates.verdict import LOOSENED
from leadtech_bmad_mcp.project.config import Config
from leadtech_bmad_mcp.project.git import git
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.repository import Repository
from leadtech_bmad_mcp.project.text import DOCUMENT_LIMIT
from leadtech_bmad_mcp.rulebook.secrets import hide_keys
from leadtech_bmad_mcp.wiring.turns.checkouts import Checkout
from leadtech_bmad_mcp.wiring.turns.commits import as_commit, branches_left_behind, inherited_commits
from leadtech_bmad_mcp.wiring.turns.controls import LESSONS_CHANGED
from leadtech_bmad_mcp.wiring.turns.moments import Moment


class Verdict(Struct, frozen=True):
    blocking: list[Finding] = []
    below_banners: list[str] = []
    """A sentence for each finding that does not block only because its file looks generated."""
    control_changes: list[str] = []
    """A sentence for each loosening, override and lesson that git shows in the change."""


def judge_turn(checkout: Checkout, start: Moment, ends: dict[Repository, Moment]) -> Verdict:
    """Judge a work tree's files, and the branches that the turn committed to and left.

    `ends` has every work tree as it is now, since a story can be in one repository and its code in another.
    """
    end = ends[checkout.repository]
    commits = {}
    for repository in checkout.project.repositories:
        tree = ends[repository].tree if repository in ends else None
        if tree:
            commits[repository] = as_commit(repository, tree)
    verdict = Verdict()
    if end.tree != start.tree:
        verdict = _judge(checkout, start, "HEAD", commits)
    if start.tree is None or start.tips == end.tips:
        return verdict
    blocking = {finding.fingerprint: finding for finding in verdict.blocking}
    for branch, tip in branches_left_behind(checkout.repository, start).items():
        for finding in _judge(checkout, start, tip, commits | {checkout.repository: tip}).blocking:
            message = f"{finding.message} (on the branch {branch})"
            blocking.setdefault(finding.fingerprint, replace(finding, message=message))
    return replace(verdict, blocking=list(blocking.values()))


def _judge(checkout: Checkout, start: Moment, tip: str, commits: dict[Repository, str]) -> Verdict:
    """Judge the checkout's commit among `commits`, which is `tip` or stands on it."""
    repository = checkout.repository
    bases = inherited_commits(repository, start, tip)
    # git may have pruned the snapshot.
    if start.tree and repository.objects.read(start.tree):
        bases.insert(0, start.tree)
    before, *inherited = bases or [empty_tree(repository)]

    listing = git(repository.top, "diff-tree", "-r", "-z", "--name-only", before, commits[repository])
    paths = [repository.project_path(path) for path in listing.split("\0")[:-1]]
    files = Revision.of(checkout.project, commits)
    if _is_only_drafting(files, paths):
        return Verdict()

    report = _validate(checkout, before, commits)
    blocking = report.blocking_issues
    # What a pull or a checkout brought is new since the start, but not new against the commit that it came with.
    for commit in inherited:
        if blocking:
            own = {finding.fingerprint for finding in _validate(checkout, commit, commits).blocking_issues}
            blocking = [finding for finding in blocking if finding.fingerprint in own]
    return Verdict(blocking, _below_banners(report, files), _control_changes(checkout.project, report, paths))


def _validate(checkout: Checkout, before: str, commits: dict[Repository, str]) -> Report:
    repository = checkout.repository
    selection = Selection(trees=(before, commits[repository]), repository=repository.top, other_ends=commits)
    return validate_patch(checkout.project, selection)


def _is_only_drafting(files: Revision, paths: list[str]) -> bool:
    """Whether only BMAD's documents changed, and none of them holds a key or is a finished story."""
    # The configuration is left out, so that a fault in it does not stop such a turn.
    classifier = Classifier.of(files.project, Config())
    if any(classifier.kind(path) != "artefact" for path in paths):
        return False

    from leadtech_bmad_mcp.story.reader import read_story

    for path, data in zip(paths, files.read_many(paths), strict=True):
        text = source_text(data or b"")
        if len(text) > DOCUMENT_LIMIT or hide_keys(text) != text:
            return False
        if path.lower().endswith(".md") and read_story(text).status in ("review", "done"):
            return False
    return True


def _below_banners(report: Report, files: Revision) -> list[str]:
    """In a file that looks generated the gate runs only its blocking rules, and reports their hits as red flags."""
    flagged = {finding.path for finding in report.red_flags if finding.path}
    generated = {path for path in flagged if looks_generated(path, source_text(files.read(path) or b""))}
    return [
        f"{finding.place} looks generated, so this does not block: [{finding.rule}] {finding.message}"
        for finding in report.red_flags
        if finding.path in generated
    ]


def _control_changes(project: Project, report: Report, paths: list[str]) -> list[str]:
    changes = [finding.message for finding in report.red_flags if finding.rule == LOOSENED]
    knowledge = project.relative(project.base / "knowledge")
    changes += [f"{LESSONS_CHANGED}: {path}" for path in paths if path.startswith(f"{knowledge}/")]
    if OVERRIDES_PATH in paths:
        for finding in report.overridden:
            changes.append(f"An override lets through [{finding.rule}] {finding.place}, by {finding.override}")
    return changes
