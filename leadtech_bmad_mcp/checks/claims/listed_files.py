"""The files that a story lists, against those that git shows."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from leadtech_bmad_mcp.change.model import Change
from leadtech_bmad_mcp.checks.claims.state import new_claims, rests_on_guess, story_hit
from leadtech_bmad_mcp.checks.claims.unknown_paths import hedge_absence, made_up_paths
from leadtech_bmad_mcp.checks.claims.work import MIGRATION, MOST_CHECKED, is_source_or_test, may_predate_baseline
from leadtech_bmad_mcp.project.enumerations import first_few
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Claim, Patch
from leadtech_bmad_mcp.rulebook.words import Words
from leadtech_bmad_mcp.story.locate import PathIndex

if TYPE_CHECKING:
    from leadtech_bmad_mcp.story.model import ListedFile, Story


def phantom(patch: Patch, words: Words) -> Iterator[Hit]:
    claims = [claim for claim in patch.claims if claim.story.files]
    if not claims:
        return
    existing = PathIndex(patch.change.after.paths)
    made_up = patch.once(made_up_paths)
    for claim in claims:
        missing = [file for file in claim.story.files if not file.absent and file.path in made_up]
        folders = [file for file in missing if file.path.endswith("/")]
        if folders:
            # Git does not track an empty folder, so the story may well have made them.
            paths = [folder.path for folder in folders]
            hit = story_hit(claim, folders[0].line, first_few(paths, 3), " ".join(paths), certain=False)
            yield hedge_absence(patch, replace(hit, note=True))
        for file in missing:
            if file.path.endswith("/"):
                continue
            similar = existing.namesakes(file.path)
            hint = f" (there is {similar[0]})" if len(similar) == 1 else ""
            # Without git, only the paths of the diff and of the disk are known.
            certain = bool(patch.project.repositories)
            hit = story_hit(claim, file.line, file.path + hint, file.path, certain)
            yield hedge_absence(patch, replace(hit, note=bool(hint) or _is_slip(claim, file, words)))


def _is_slip(claim: Claim, file: "ListedFile", words: Words) -> bool:
    """Tell whether a wrong entry hides no missing work: it claims none, or the work is there under another name."""
    change = claim.work.change
    if file.path.endswith((".gitkeep", ".keep")) or change.classifier.kind(file.path) in ("artefact", "docs"):
        return True
    if _claims_no_change(claim.story, file, words):
        return True
    # Tools name migrations, so a story only guesses the name.
    if MIGRATION.search(file.path):
        return any(MIGRATION.search(changed.path) for changed in change.files)
    if _has_moved(file.path, claim):
        return True
    stem = file.path.rpartition("/")[2].rpartition(".")[0]
    declaration = re.compile(rf"\b(?:class|interface|record|enum|type|function|def) {re.escape(stem)}\b")
    return bool(stem) and any(
        declaration.search(changed.after) for changed in change.files if is_source_or_test(changed.kind)
    )


def _has_moved(path: str, claim: Claim) -> bool:
    """Tell whether the work has an unlisted file of this name, in a folder of this name, somewhere else."""
    # A Next.js route group, such as `(shop)`, often becomes a plain folder.
    ending = "/" + "/".join(part.strip("()") for part in path.split("/")[-2:])
    unlisted = set(claim.work.change.by_path).difference(claim.story.listed_paths)
    return any(re.sub("[()]", "", other).endswith(ending) for other in unlisted)


def _claims_no_change(story: "Story", file: "ListedFile", words: Words) -> bool:
    return words.holds("no_change", _remarks_on(story, file))


def _remarks_on(story: "Story", file: "ListedFile") -> str:
    """Return what the entry says besides its path, and the label of its group."""
    remarks = story.lines[file.line - 1].replace(file.path, " ")
    entry_lines = {listed.line for listed in story.files}
    for number in range(file.line - 1, story.file_list_line or 0, -1):
        line = story.lines[number - 1]
        is_label = line.startswith(("#", "**")) or line.rstrip("* ").endswith(":")
        if is_label and number not in entry_lines:
            remarks += f"\n{line}"
            break
    return remarks


def unchanged(patch: Patch, words: Words) -> Iterator[Hit]:
    for claim in new_claims(patch):
        story = claim.story
        if not story.files or claim.work.change.is_bookkeeping or claim.work.change.gaps:
            continue
        change = claim.work.change
        changed = PathIndex(change.touched_paths)
        code = [file for file in story.files[:MOST_CHECKED] if is_source_or_test(change.classifier.kind(file.path))]
        untouched = [file for file in code if not changed.find(file.path)]
        # Where most of the list is untouched, the work began before its baseline.
        if not untouched or 2 * len(untouched) > len(code):
            continue
        entries = _entries_of_existing(story, untouched, change, words)
        earlier = may_predate_baseline(claim, list(entries))
        paths = [path for path in entries if path not in earlier]
        if paths:
            first = entries[paths[0]]
            hit = story_hit(claim, first.line, first_few(paths, 5), " ".join(paths), claim.work.baseline_known)
            claims_an_edit = any(words.holds("edits", _remarks_on(story, entries[path])) for path in paths)
            yield replace(hit, note=rests_on_guess(patch, claim) and not claims_an_edit)


def _entries_of_existing(
    story: "Story", files: list["ListedFile"], change: Change, words: Words
) -> dict[str, "ListedFile"]:
    """Return each entry that claims a change to one file of the project, by that file's path."""
    existing = PathIndex(change.after.paths)
    entries = {}
    for file in files:
        found = existing.find(file.path)
        if len(found) != 1 or file.absent or _claims_no_change(story, file, words):
            continue
        # A file that the list calls new, and that is there, was written before the baseline.
        if not words.holds("new_file", _remarks_on(story, file)):
            entries[found[0]] = file
    return entries
