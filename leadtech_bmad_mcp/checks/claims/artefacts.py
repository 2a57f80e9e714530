"""An implementation that is claimed and is not there."""

from collections.abc import Iterator

from leadtech_bmad_mcp.change.commits import read_log
from leadtech_bmad_mcp.change.model import Change
from leadtech_bmad_mcp.change.revisions import find_commit
from leadtech_bmad_mcp.change.snapshots import Revision
from leadtech_bmad_mcp.checks.claims.elsewhere import has_code_in_other_repository, worktrees_with_work
from leadtech_bmad_mcp.checks.claims.no_code import is_approved_without_code
from leadtech_bmad_mcp.checks.claims.numbering import names_story
from leadtech_bmad_mcp.checks.claims.state import story_at_baseline
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Claim, Patch
from leadtech_bmad_mcp.rulebook.words import Words

_APPROVED = "; the story was approved as documents or verification only"


def nothing_implemented(patch: Patch, words: Words) -> Iterator[Hit]:
    if not _is_empty_of_work(patch.change):
        return
    if patch.claimed:
        yield from _claimed_by_call(patch, words)
    else:
        yield from _claimed_by_status(patch, words)


def _claimed_by_call(patch: Patch, words: Words) -> Iterator[Hit]:
    given = [claim for claim in patch.claims if claim.given]
    claims = given or patch.claims
    if not all(_is_empty_of_work(claim.work.change) for claim in claims):
        return
    path = given[0].story.path if given else None
    needs_no_code = bool(claims) and all(is_approved_without_code(claim, words) for claim in claims)
    detail = "only BMAD artefacts changed" if patch.change.files else "the change is empty"
    detail += _APPROVED if needs_no_code else _where_else(patch)
    is_expected = needs_no_code and all(_is_verification(claim, words) for claim in claims)
    text = path or _subject_without_story(patch)
    yield Hit(path, detail=detail, text=text, certain=not needs_no_code, note=is_expected)


def _claimed_by_status(patch: Patch, words: Words) -> Iterator[Hit]:
    for claim in patch.claims:
        if not (_enters_review(claim) and _is_empty_of_work(claim.work.change)):
            continue
        path, known = claim.story.path, claim.work.baseline_known
        since = "it started" if known else "it seems to have started"
        needs_no_code = is_approved_without_code(claim, words)
        detail = f"the story moves to review, and only BMAD artefacts changed since {since}"
        detail += _APPROVED if needs_no_code else _where_else(patch)
        # Repositories are committed one after the other, and the story's may come first.
        certain = known and not needs_no_code and not has_code_in_other_repository(patch.change)
        is_expected = (needs_no_code or not known) and _is_verification(claim, words)
        # A story that is written down only now may describe work that was committed before it.
        may_be_earlier = not known and (claim.previous_status is None or _lists_existing_code(claim))
        note = is_expected or may_be_earlier or _lists_work_elsewhere(claim) or _baseline_is_the_work(claim)
        yield Hit(path, claim.story.status_line, detail, text=path or "", certain=certain, note=note)


def _is_verification(claim: Claim, words: Words) -> bool:
    """Its title says so. The report that such a story delivers is in the story itself."""
    return words.holds("verification_titles", claim.story.title)


def _lists_existing_code(claim: Claim) -> bool:
    """Whether the File List names source that is there, which may have been written before the baseline."""
    from leadtech_bmad_mcp.story.locate import PathIndex

    existing = PathIndex(claim.work.change.after.paths)
    classifier = claim.work.change.classifier
    return any(classifier.kind(path) == "source" and existing.find(path) for path in claim.story.listed_paths)


def _baseline_is_the_work(claim: Claim) -> bool:
    """Whether the baseline is a commit of code that names the story. Agents also note the baseline after coding."""
    change, history = claim.work.change, claim.work.history
    earlier = story_at_baseline(claim)
    if earlier is None or earlier.status != "ready" or history is None or not isinstance(change.before, Revision):
        return False
    for commit in read_log(history.repository, f"{change.before.tip_in(history.repository)}^!"):
        if names_story(commit.subject, claim.story.path):
            return any(change.classifier.kind(path) == "source" for path in commit.paths)
    return False


def _lists_work_elsewhere(claim: Claim) -> bool:
    """Whether the File List names files outside the repository, and no code inside it."""
    from leadtech_bmad_mcp.checks.claims.unknown_paths import is_elsewhere

    paths = claim.story.listed_paths
    inside = [path for path in paths if not is_elsewhere(path)]
    classifier = claim.work.change.classifier
    return len(inside) < len(paths) and all(classifier.kind(path) != "source" for path in inside)


def _enters_review(claim: Claim) -> bool:
    """Moving on from review to done is bookkeeping."""
    return claim.story.status == "review" and claim.previous_status not in ("review", "done")


def _is_empty_of_work(change: Change) -> bool:
    """What was not read may be the work."""
    return change.is_bookkeeping and not change.gaps


def _subject_without_story(patch: Patch) -> str:
    """What an override binds to, so that it does not hold for every later claim."""
    stories = sorted(file.path for file in patch.change.files if file.may_be_story)
    if stories:
        return " ".join(stories)
    if not patch.project.repositories:
        return ""
    return find_commit(patch.project.repositories[0], "HEAD") or ""


def _where_else(patch: Patch) -> str:
    """The end of the message: the linked worktrees in which the code may be."""
    folders = [patch.project.relative(folder) for folder in worktrees_with_work(patch.change)]
    if not folders:
        return ""
    return (
        f", but the linked worktree {', '.join(folders)} has changes. "
        "If you work there, give the story's absolute path in it, or that folder as project_path"
    )
