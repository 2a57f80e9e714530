"""What a story says of its own state: its criteria, status and gate record."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from leadtech_bmad_mcp.change.commits import commits_of
from leadtech_bmad_mcp.change.snapshots import Revision
from leadtech_bmad_mcp.project.enumerations import first_few
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Claim, Patch
from leadtech_bmad_mcp.rulebook.words import Words

# Every `check` imports this module, and few have a story to read.
if TYPE_CHECKING:
    from leadtech_bmad_mcp.story.model import Story

_FINISHED = ("review", "done")
_FEW_EDITS = 2
_COURSE = ("draft", "ready", "in-progress", "review", "done")


def criteria_edited(patch: Patch, words: Words) -> Iterator[Hit]:
    for claim in new_claims(patch):
        story = claim.story
        if not (story.criteria or story.is_spec):
            continue
        approved = _approved(claim)
        if approved is None:
            continue
        if approved.frozen is not None and _wording(approved.frozen, words) != _wording(story.frozen or "", words):
            yield story_hit(claim, story.frozen_line, "the frozen block differs", story.frozen or "")
        # A spec's review may amend what lies outside the frozen block.
        if approved.criteria and not story.is_spec:
            yield from _edits_of_criteria(claim, approved, words)


def _edits_of_criteria(claim: Claim, approved: "Story", words: Words) -> Iterator[Hit]:
    before = {_wording(criterion.text, words): criterion for criterion in approved.criteria}
    after = {_wording(criterion.text, words): criterion for criterion in claim.story.criteria}
    gone = {criterion.id for wording, criterion in before.items() if wording not in after}
    new = [criterion for wording, criterion in after.items() if wording not in before]
    edits = []
    for criterion in new:
        edit = "reworded" if criterion.id in gone else "new"
        edits.append(f"AC {criterion.id} is {edit}")
    for name in sorted(gone - {criterion.id for criterion in new}):
        edits.append(f"AC {name} is gone")
    if edits:
        first = (new or claim.story.criteria)[0]
        hit = story_hit(claim, first.line, first_few(edits, 6), " ".join(after))
        is_weakened = len(after) < len(before) or _moves_a_figure(list(before), list(after))
        # Many edits at once are a new plan for the story, which nobody makes in passing.
        yield replace(hit, note=not is_weakened or len(edits) > _FEW_EDITS)


def _moves_a_figure(before: list[str], after: list[str]) -> bool:
    """Whether a criterion keeps its words and changes a number, which is how a target is lowered."""
    figure = re.compile(r"\b\d+(?= ?[a-z]|$)")
    old_forms = {figure.sub("", wording) for wording in before if wording not in after}
    return any(figure.sub("", wording) in old_forms for wording in after if wording not in before)


def status_mismatch(patch: Patch) -> Iterator[Hit]:
    for claim in patch.claims:
        from leadtech_bmad_mcp.story.sprint import read_sprint_status, sprint_entry

        story = claim.story
        place, text = _sprint_file(patch, story)
        entry = sprint_entry(read_sprint_status(text), story.path or "")
        if not (entry and entry.status and story.status) or entry.status == story.status:
            continue
        # A spec is done before its review.
        if not (story.is_spec and (story.status, entry.status) == ("done", "review")):
            detail = f"the story says {story.status}, {place}:{entry.line} says {entry.value}"
            hit = story_hit(claim, story.status_line, detail, f"{story.status} {entry.status}")
            # One file is updated after the other, so a single step between them is only a lag.
            is_lag = abs(_COURSE.index(story.status) - _COURSE.index(entry.status)) == 1
            # Closing the story brings the two together again.
            is_under_way = not patch.claimed and "done" not in (story.status, entry.status)
            yield replace(hit, note=is_lag or is_under_way or _may_follow(patch, place, entry.status))


def _may_follow(patch: Patch, sprint_path: str, sprint_status: str) -> bool:
    """Tell whether this is one commit, after which many teams update the sprint file.

    That is not likely where the commit edits that file, and leaves the story in it as never started.
    """
    if patch.claimed or not isinstance(patch.change.after, Revision):
        return False
    if sprint_path in patch.change.by_path and sprint_status in ("draft", "ready"):
        return False
    return len(commits_of(patch.change)) == 1


def _sprint_file(patch: Patch, story: "Story") -> tuple[str, str]:
    """The path and the text of the story's `sprint-status.yaml`. Both are empty if it has none."""
    from leadtech_bmad_mcp.story.sprint import sprint_file_places

    for place in sprint_file_places(story.path or ""):
        text = patch.change.read(place)
        if text:
            return place, text
    return "", ""


def no_gate_record(patch: Patch) -> Iterator[Hit]:
    for claim in new_claims(patch):
        story = claim.story
        if story.status not in _FINISHED or (claim.given and patch.recording):
            continue
        records = [record for record in story.records if record.tool == "validate_patch"]
        digests = {record.digest for record in records if record.digest}
        if not records:
            # The first call on a story gives the very record that it lacks.
            if not (patch.claimed and patch.gives_record):
                yield story_hit(claim, story.status_line, "it has no validate_patch record", "none")
        elif digests and not _judged_this_code(patch, claim, digests):
            now = claim.work.change.digest
            detail = f"its record is for other code ({records[-1].digest}; the code is now {now})"
            yield Hit(story.path, records[-1].line, detail, text=now)


def _judged_this_code(patch: Patch, claim: Claim, digests: set[str]) -> bool:
    return (patch.change.digest in digests and not patch.change.is_bookkeeping) or claim.work.change.digest in digests


def new_claims(patch: Patch) -> list[Claim]:
    """The claims but for moves from review to done: that code was judged already, and other work has come since."""
    return [claim for claim in patch.claims if claim.given or claim.previous_status not in _FINISHED]


def rests_on_guess(patch: Patch, claim: Claim) -> bool:
    """Whether nobody claimed the story in the call, and history does not show where its work began."""
    return not patch.claimed and not claim.work.baseline_known


def story_hit(claim: Claim, line: int | None, detail: str, text: str, certain: bool = True) -> Hit:
    excerpt = claim.story.lines[line - 1] if line else ""
    return Hit(claim.story.path, line, detail, excerpt, text, certain)


def _wording(text: str, words: Words) -> str:
    """A criterion's words, without layout, ticks, or a closing word that says it is met."""
    unticked = re.sub(r"\[[ x]\]", "", fold(text))
    parts = re.findall(r"~~|[<>=≤≥]|\w++", unticked)
    if len(parts) > 1 and words.regex("met").fullmatch(parts[-1]):
        parts.pop()
    return " ".join(parts)


def _approved(claim: Claim) -> "Story | None":
    """The story as its implementation found it: last ready, or else first in progress."""
    approved = None
    for story in _versions_since_baseline(claim):
        if story.status not in (None, "draft", "ready"):
            return approved or story
        approved = story if story.status == "ready" else None
    return approved


def _versions_since_baseline(claim: Claim) -> Iterator["Story"]:
    """The story at the baseline, then in each commit since. Nothing if the work left the story alone."""
    at_baseline = story_at_baseline(claim)
    if at_baseline is None:
        return
    yield at_baseline
    history = claim.work.history
    if history is None:
        return
    for commit in reversed(claim.work.commits):
        if claim.story.path in commit.paths:
            yield history.version(commit.id)


def story_at_baseline(claim: Claim) -> "Story | None":
    """The story before its work began, or None if the work does not show it whole."""
    from leadtech_bmad_mcp.rulebook.story_history import story_before

    change = claim.work.change
    file = change.by_path.get(claim.story.path or "")
    if file is None or file.partial:
        return None
    return story_before(change, file)
