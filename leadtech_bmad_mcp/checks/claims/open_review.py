"""A story that becomes done while its review still asks for changes."""

from collections.abc import Iterator

from leadtech_bmad_mcp.change.commits import read_log
from leadtech_bmad_mcp.change.snapshots import Revision
from leadtech_bmad_mcp.checks.claims.state import story_hit
from leadtech_bmad_mcp.checks.claims.work import changed_sources
from leadtech_bmad_mcp.project.enumerations import first_few
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import shorten
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Claim, Patch
from leadtech_bmad_mcp.rulebook.words import Words
from leadtech_bmad_mcp.story.locate import PathIndex

_FILES_OF_A_BRANCH = 5


def open_findings(patch: Patch, words: Words) -> Iterator[Hit]:
    for claim in patch.claims:
        if claim.story.status != "done":
            continue
        hit = _serious_findings(claim)
        if hit:
            yield replace(hit, note=_is_squashed(patch, claim) or _was_reworked(patch, claim))
            continue
        hit = _changes_requested(claim)
        if hit is None:
            continue
        verdict = claim.story.lines[(hit.line or 1) - 1 :]
        if not words.holds("changes_made", verdict[0]):
            yield replace(hit, note=words.holds("no_second_review", "\n".join(verdict)))


def _is_squashed(patch: Patch, claim: Claim) -> bool:
    """Tell whether the story, its review and its code arrive at once, so the code may answer boxes that lack a tick."""
    if patch.claimed or claim.previous_status is not None:
        return False
    return len(changed_sources(patch.change)) >= _FILES_OF_A_BRANCH


def _was_reworked(patch: Patch, claim: Claim) -> bool:
    """Tell whether an earlier commit changed the story's code during its review. Such a fix often ticks no box."""
    history = claim.work.history
    before = patch.change.before
    if history is None or not isinstance(before, Revision):
        return False
    in_review = [commit for commit, story in history.versions() if story.status == "review"]
    if not in_review:
        return False
    commits = read_log(history.repository, f"{in_review[-1]}..{before.tip_in(history.repository)}")
    changed = PathIndex(path for commit in commits for path in commit.paths)
    code = [path for path in claim.story.listed_paths if patch.change.classifier.kind(path) == "source"]
    return any(map(changed.find, code))


def _serious_findings(claim: Claim) -> Hit | None:
    findings = claim.story.review.findings
    # A review lists a finding twice, as an action item and as a follow-up task, and often only one gets its tick.
    seen = {finding.title for finding in findings if finding.state not in ("open", None)}
    serious = []
    for finding in findings:
        if finding.state == "open" and finding.severity in ("critical", "high") and finding.title not in seen:
            seen.add(finding.title)
            serious.append(finding)
    if not serious:
        return None
    names = [f'{finding.severity}, "{shorten(finding.title, 80)}"' for finding in serious]
    return story_hit(claim, serious[0].line, first_few(names, 3), " ".join(finding.title for finding in serious))


def _changes_requested(claim: Claim) -> Hit | None:
    """An outcome is seldom rewritten once its findings are settled, so it counts only while none is."""
    review = claim.story.review
    if review.outcome not in ("changes-requested", "blocked"):
        return None
    if any(finding.state == "fixed" for finding in review.findings):
        return None
    states = {finding.state for finding in review.findings}
    if states and states <= {"deferred", "dismissed"}:
        return None
    detail = "its last review requests changes, and nothing records that they were made"
    return story_hit(claim, review.outcome_line, detail, review.outcome)
