"""Changed source that a story's File List omits, told from the work of other stories in the same history."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from leadtech_bmad_mcp.checks.claims.numbering import names_another_story
from leadtech_bmad_mcp.checks.claims.state import new_claims, story_hit
from leadtech_bmad_mcp.checks.claims.work import MIGRATION, changed_sources, notes_on, other_stories
from leadtech_bmad_mcp.project.enumerations import first_few
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Claim, Patch
from leadtech_bmad_mcp.rulebook.words import Words
from leadtech_bmad_mcp.story.locate import PathIndex

if TYPE_CHECKING:
    from leadtech_bmad_mcp.story.model import Story

_SHORT_HISTORY = 3
_SMALL_BATCH = 2
_MANY = 4
_SHORT_LIST = 5
# What a long list omits is mostly the small patches of a review or a formatter.
_LINES_OF_A_FEATURE = 500


def unlisted(patch: Patch, words: Words) -> Iterator[Hit]:
    reported: set[str] = set()
    for claim in new_claims(patch):
        story = claim.story
        if story.file_list_line is None:
            continue
        omitted = [path for path in _omitted(patch, claim) if path not in reported]
        if omitted:
            reported.update(omitted)
            hit = story_hit(claim, story.file_list_line, first_few(omitted, 5), _identity(patch, omitted))
            yield replace(hit, note=not _hides_work(claim, omitted, words))


def _identity(patch: Patch, omitted: list[str]) -> str:
    """The text that an override binds to. It goes by the files' names, since evidence of a role can come and go."""
    by_name = [path for path in omitted if patch.change.classifier.kind(path) == "source"]
    return " ".join(by_name or omitted)


def _hides_work(claim: Claim, omitted: list[str], words: Words) -> bool:
    """Whether a reviewer would miss real work: a feature's worth, or what a short list has no word of."""
    story, change = claim.story, claim.work.change
    if not story.listed_paths:
        return not all(notes_on(story, os.path.basename(path)) for path in omitted)
    # Where several stories were worked on at once, or the work dwarfs the list, the files may be another's.
    if other_stories(change, story) or len(omitted) > max(len(story.listed_paths), _MANY):
        return False
    files = [change.by_path[path] for path in omitted]
    product = [file for file in files if file.role == "product" and not words.holds("without_logic", file.path)]
    # Tools name migrations and write copies of them, so one in the list stands for the others.
    if any(MIGRATION.search(path) for path in story.listed_paths):
        product = [file for file in product if not MIGRATION.search(file.path)]
    if len(story.listed_paths) > _SHORT_LIST:
        lines = sum(file.added_text.count("\n") for file in files)
        return len(product) >= _MANY and lines >= _LINES_OF_A_FEATURE
    unmentioned = [file for file in product if os.path.basename(file.path) not in story.text]
    return len(product) >= _MANY or any(file.status == "added" for file in unmentioned)


def _omitted(patch: Patch, claim: Claim) -> list[str]:
    """The changed source files that are in no File List, and that no other work explains."""
    story, change = claim.story, claim.work.change
    omitted = _not_among([file.path for file in changed_sources(change)], story.listed_paths)
    others = other_stories(change, story) if omitted else []
    beside = [other for other in others if other.path in patch.change.by_path]
    if len(beside) > _SMALL_BATCH or not all(other.files for other in beside):
        return []  # Nothing tells which story of the batch they belong to.
    omitted = _not_among(omitted, [path for other in others for path in other.listed_paths])
    if others and not claim.work.baseline_known:
        omitted = [path for path in omitted if path in patch.change.by_path]
    foreign = _from_other_work(claim, others) if omitted else set()
    return [path for path in omitted if path not in foreign]


def _not_among(paths: list[str], written: list[str]) -> list[str]:
    index = PathIndex(paths)
    listed = {path for name in written for path in index.find(name)}
    return [path for path in paths if path not in listed]


def _from_other_work(claim: Claim, others: list["Story"]) -> set[str]:
    """The files that only unrelated commits changed, unless the stretch of history is short and the story's own."""
    story, work = claim.story, claim.work
    unclaimed = [commit.paths for commit in work.commits if not names_another_story(commit.subject, story.path)]
    everything = {path for commit in work.commits for path in commit.paths}
    is_short = len(work.commits) <= _SHORT_HISTORY and not others
    if is_short and (work.baseline_known or work.is_on_branch):
        return everything.difference(*unclaimed)
    code = {file.path for file in work.change.files if file.kind in ("source", "test")}
    index = PathIndex(code)
    own = {path for name in story.listed_paths or story.named_paths for path in index.find(name)}
    other_paths = {other.path for other in others}
    for paths in unclaimed:
        is_mostly_own = 2 * len(own & paths) >= len(code & paths)
        if story.path in paths or (is_mostly_own and other_paths.isdisjoint(paths)):
            everything -= paths
    return everything
