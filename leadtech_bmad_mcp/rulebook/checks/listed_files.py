"""The files that a story names, against those that git shows."""

import os
import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from leadtech_bmad_mcp.change.model import Change, FileChange
from leadtech_bmad_mcp.change.revisions import branch_start
from leadtech_bmad_mcp.change.snapshots import Revision
from leadtech_bmad_mcp.project.git import ask_git
from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.rulebook.checks.claims import commit_range, first_few, new_claims, story_hit
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Claim, Patch
from leadtech_bmad_mcp.story.locate import PathIndex

if TYPE_CHECKING:
    from leadtech_bmad_mcp.story.model import Story

_MOST_CHECKED = 200
_SHORT_HISTORY = 3
_FEW = 2
_STORY_IN_SUBJECT = re.compile(r"(?i)\bstory[ -]\d+[-.]\d")
_NO_PRODUCT_CODE = re.compile(r"(?:\.config|(?:^|/)\.\w+rc|test-?utils?)\.[cm]?[jt]sx?$")
# Nothing in them can be tested by itself.
_DECLARATIVE = re.compile(r"\.(?:s?css|sass|less|html|d\.ts|sql|prisma|graphql|tf)$")


def phantom(patch: Patch) -> Iterator[Hit]:
    change = patch.change
    claims = [claim for claim in patch.claims if claim.story.files]
    existing = PathIndex([*change.after.paths, *_touched(change)] if claims else [])
    for claim in claims:
        missing = (file for file in claim.story.files if not file.absent and not existing.find(file.path))
        for file in islice(missing, _MOST_CHECKED):
            if change.classifier.kind(file.path) == "foreign" or _is_accounted_for(patch, file.path):
                continue
            similar = existing.namesakes(file.path)
            hint = f" (there is {similar[0]})" if len(similar) == 1 else ""
            # Without git, only the paths of the diff and of the disk are known.
            certain = patch.project.is_repository and not hint and not file.path.endswith("/")
            yield story_hit(claim, file.line, file.path + hint, file.path, certain)


def _is_accounted_for(patch: Patch, path: str) -> bool:
    """It is on disk, ignored by git, inside a submodule, or was deleted by an earlier commit."""
    root, after = patch.project.root, patch.change.after
    relative = os.path.relpath(root / path, root)
    if relative.startswith(".."):
        return path.startswith(("~", "..", "/tmp/", "/etc/"))
    commit = after.name if isinstance(after, Revision) else ""
    if not commit and os.path.lexists(root / relative):
        return True
    if not patch.project.is_repository:
        return False
    parents = {relative[: slash.start()] for slash in re.finditer("/", relative)}
    return (
        not parents.isdisjoint(after.paths)
        or ask_git(root, "--no-literal-pathspecs", "check-ignore", "--no-index", "--", f"./{path}") is not None
        or bool(ask_git(root, "--no-literal-pathspecs", "rev-list", "-1", commit or "HEAD", "--", _any_depth(relative)))
    )


def _any_depth(path: str) -> str:
    return ":(glob)**/" + re.sub(r"([\[\]?*\\])", r"\\\1", path)


def unlisted(patch: Patch) -> Iterator[Hit]:
    reported: set[str] = set()
    for claim in new_claims(patch):
        story = claim.story
        if story.file_list_line is not None and (
            omitted := [path for path in _omitted(patch, claim) if path not in reported]
        ):
            reported.update(omitted)
            yield story_hit(claim, story.file_list_line, first_few(omitted, 5), " ".join(omitted))


def _omitted(patch: Patch, claim: Claim) -> list[str]:
    """The changed source files that are in no File List, and that no other work explains."""
    story, change = claim.story, claim.work.change
    omitted = _not_among([file.path for file in _sources(change)], story.listed_paths)
    others = _other_stories(change, story) if omitted else []
    beside = [other for other in others if other.path in patch.change.by_path]
    if len(beside) > _FEW or not all(other.files for other in beside):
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
    story, change = claim.story, claim.work.change
    if not isinstance(change.before, Revision):
        return set()
    root, span = change.before.root, commit_range(change)
    log = ask_git(root, "log", "--format=%x01%s", "--name-only", "-z", span, "--") or ""
    entries = [entry.split("\0") for entry in log.split("\x01")[1:]]
    commits = [(subject, {name.strip("\n") for name in names}) for subject, *names in entries]
    unclaimed = [paths for subject, paths in commits if not _names_another_story(subject, story)]
    everything = set().union(*(paths for _, paths in commits))
    is_short = len(commits) <= _SHORT_HISTORY and not others
    if is_short and (claim.work.baseline_known or branch_start(root, span.partition("..")[2])):
        return everything.difference(*unclaimed)
    code = {file.path for file in change.files if file.kind in ("source", "test")}
    index = PathIndex(code)
    own = {path for name in story.listed_paths or story.named_paths for path in index.find(name)}
    theirs = {other.path for other in others}
    related = (
        paths
        for paths in unclaimed
        if story.path in paths or (2 * len(own & paths) >= len(code & paths) and not theirs & paths)
    )
    return everything.difference(*related)


def _names_another_story(subject: str, story: "Story") -> bool:
    from leadtech_bmad_mcp.story.sprint import story_number

    own = story_number(os.path.basename(story.path or ""))
    numbers = re.findall(r"\d+[-.]\d+[a-z]?", subject.replace(".", "-"))
    return bool(own and _STORY_IN_SUBJECT.search(subject)) and own not in numbers


def _other_stories(change: Change, story: "Story") -> list["Story"]:
    """Those that were worked on in the same stretch of history."""
    from leadtech_bmad_mcp.rulebook.story_history import story_after

    files = (file for file in change.files if file.may_be_story and file.path != story.path)
    stories = (story_after(change, file) for file in files)
    return [other for other in stories if other.is_story and other.status in ("in-progress", "review", "done")]


def unchanged_target(patch: Patch) -> Iterator[Hit]:
    for claim in new_claims(patch):
        tasks = [task for task in claim.story.tasks if task.done and not task.deferred]
        targets = {task.target: task.line for task in reversed(tasks) if task.target}
        if not targets or claim.work.change.is_bookkeeping:
            continue
        change = claim.work.change
        earlier = _at_baseline(claim)
        ticked_before = {path for task in earlier.tasks if task.done for path in task.files} if earlier else set()
        changed, existing = PathIndex(_touched(change)), PathIndex(change.after.paths)
        untouched = [
            path
            for path in list(targets)[:_MOST_CHECKED]
            if change.classifier.kind(path) in ("source", "test")
            and not (path in ticked_before or changed.has_like(path) or _is_explained(claim.story, path))
        ]
        unchanged = [path for path in untouched if existing.has_like(path)]
        for path in untouched:
            if path not in unchanged and not _is_accounted_for(patch, path):
                yield story_hit(claim, targets[path], f"{path} does not exist", path)
        # Where many look unchanged, a guessed baseline more likely comes after the code.
        was_waiting = earlier and earlier.status in ("draft", "ready")
        is_plausible = (was_waiting or claim.given) and len(unchanged) <= _FEW
        if unchanged and not claim.work.baseline_known:
            just_before = PathIndex(_edited_at_baseline(change))
            unchanged = [path for path in unchanged if is_plausible and not just_before.has_like(path)]
        for path in unchanged:
            yield story_hit(claim, targets[path], f"{path} is unchanged", path)


def _edited_at_baseline(change: Change) -> list[str]:
    """The commit that a guess stops at may hold the start of the work."""
    if not isinstance(change.before, Revision) or not change.before.name:
        return []
    options = ("-r", "-z", "--no-commit-id", "--name-only", "--diff-filter=M")
    return (ask_git(change.before.root, "diff-tree", *options, change.before.name, "--") or "").split("\0")


def _at_baseline(claim: Claim) -> "Story | None":
    from leadtech_bmad_mcp.rulebook.story_history import story_before

    file = claim.work.change.by_path.get(claim.story.path or "")
    return story_before(claim.work.change, file) if file else None


def _is_explained(story: "Story", path: str) -> bool:
    """The notes written after coding speak of the file, which is how an agent says that it went another way."""
    name = fold(path.rpartition("/")[2])
    return any(role in ("record", "review", "follow-up") and name in fold(line) for _, role, line in story.prose)


def untested(patch: Patch) -> Iterator[Hit]:
    for claim in new_claims(patch):
        change = claim.work.change
        sources = [file.path for file in _sources(change) if not _DECLARATIVE.search(file.path)]
        # Rust keeps tests beside the code.
        if sources and not any(file.kind == "test" or "#[test]" in file.added_text for file in change.files):
            yield story_hit(claim, claim.story.status_line, first_few(sources, 3), " ".join(sources))


def _sources(change: Change) -> list[FileChange]:
    sources = (file for file in change.files if file.kind == "source" and file.added_text.strip())
    return [file for file in sources if not _NO_PRODUCT_CODE.search(file.path)]


def _touched(change: Change) -> list[str]:
    return [path for file in change.files for path in (file.path, file.old_path) if path]
