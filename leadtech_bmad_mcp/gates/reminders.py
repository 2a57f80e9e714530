"""The standards, lessons and earlier review findings that concern a claimed implementation."""

from collections import defaultdict
from collections.abc import Mapping

from leadtech_bmad_mcp.change.model import Change, FileChange
from leadtech_bmad_mcp.codebase.sides import map_change
from leadtech_bmad_mcp.gates.report import Reminder
from leadtech_bmad_mcp.knowledge.changed_code import ChangedCode
from leadtech_bmad_mcp.knowledge.faults import FaultKind, fault_kinds
from leadtech_bmad_mcp.knowledge.fields import ADVICE_WIDTH
from leadtech_bmad_mcp.knowledge.precedent import Precedent
from leadtech_bmad_mcp.knowledge.precedents import read_precedents
from leadtech_bmad_mcp.knowledge.recurrence import without_story
from leadtech_bmad_mcp.knowledge.reminding import Match, best_matches, faults_with_room
from leadtech_bmad_mcp.project.text import printable, shorten
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.source import Source
from leadtech_bmad_mcp.rulebook.subjects import Patch

MOST_REMINDERS = 5
_TITLE_WIDTH = 160
# Five reminders cannot cover more, and the work must not grow with a huge change.
_MOST_FILES = 60


def reminders_for(patch: Patch, hits: list[tuple[str, Hit]]) -> list[Reminder]:
    """Return what the project already knows of the changed code. `hits` are those of the rules."""
    changed = _changed_code(patch, _fired_rules(hits))
    if not changed:
        return []
    return [_reminder(match) for match in best_matches(_precedents_for(patch), changed, MOST_REMINDERS)]


def further_faults(patch: Patch, reminders: list[Reminder]) -> list[FaultKind]:
    """Return the kinds of fault that earlier reviews found, that the change can have, and that no reminder gives."""
    changed = _changed_code(patch, {})
    if not changed:
        return []
    said = {reminder.title for reminder in reminders}
    return [kind for kind in faults_with_room(_precedents_for(patch), changed) if kind.lesson not in said]


def _change_of(patch: Patch) -> Change:
    """Return the patch's change or, if that adds nothing, the story's work."""
    if not _files_of(patch.change) and patch.claims:
        return patch.claims[0].work.change
    return patch.change


def _changed_code(patch: Patch, fired: Mapping[str | None, dict[str, int]]) -> list[ChangedCode]:
    change = _change_of(patch)
    mapped = patch.mapped if change is patch.change else map_change(change)
    before = mapped.before if mapped else None
    return [ChangedCode(_source(patch, change, file), fired.get(file.path, {}), before) for file in _files_of(change)]


def _precedents_for(patch: Patch) -> list[Precedent]:
    """Return what the project knows, without dismissed findings and those on the story itself."""
    known = read_precedents(patch.project, _change_of(patch).after).found
    precedents = [precedent for precedent in known if not _is_dismissed(precedent)]
    for path in _own_stories(patch, precedents):
        precedents = without_story(precedents, path)
    return precedents


def _files_of(change: Change) -> list[FileChange]:
    """Return the project's own files to which lines were added, the product's code first."""
    kinds = ["source", "test", "config", "docs"]
    files = [file for file in change.files if file.kind in kinds and file.status != "deleted"]
    files = [file for file in files if file.role != "stray" and (file.hunks or file.status == "added")]
    files.sort(key=lambda file: (kinds.index(file.kind), file.role != "product"))
    return files[:_MOST_FILES]


def _source(patch: Patch, change: Change, file: FileChange) -> Source:
    """Return the file after the change, with the parse that the rules have made of it, if they did."""
    if change is patch.change:
        return patch.sides[file.path].after
    return Source(file.after, file, change.after)


def _is_dismissed(precedent: Precedent) -> bool:
    return precedent.finding is not None and precedent.finding.state == "dismissed"


def _own_stories(patch: Patch, precedents: list[Precedent]) -> list[str]:
    """Return the paths of the stories that the change implements. Where none was named, any that it edits may be."""
    given = [claim.story for claim in patch.claims if claim.given]
    if given and given[0].path:
        return [given[0].path]
    paths = [file.path for file in patch.change.files if file.may_be_story]
    # A story that came as text is known by its findings, in whichever file has them on the same lines.
    own_findings = {(finding.line, finding.title) for story in given for finding in story.review.findings}
    for entry in (precedent.entry for precedent in precedents):
        if (entry.line, entry.title) in own_findings:
            paths.append(entry.source)
    return list(dict.fromkeys(paths))


def _fired_rules(hits: list[tuple[str, Hit]]) -> defaultdict[str | None, dict[str, int]]:
    """Return, by file, the rules that found something there, each with its first line. A doubtful hit is left out."""
    fired: defaultdict[str | None, dict[str, int]] = defaultdict(dict)
    for rule_id, hit in hits:
        if not hit.note:
            fired[hit.path].setdefault(rule_id, hit.line or 1)
    return fired


def _reminder(match: Match) -> Reminder:
    entry = match.precedent.entry
    advice = entry.advice or entry.title
    title = entry.title
    if match.cue.is_of_its_kind and match.precedent.kind and match.precedent.finding:
        # The finding is about other code, so what it teaches comes first.
        title = fault_kinds()[match.precedent.kind].lesson
        lead = f"Reviews found this in {match.stories} stories, as in" if match.stories > 1 else "A review found"
        advice = f"{lead}: {advice}"
    pointer = f" (line {match.cue.line} of the changed file)" if match.cue.line else ""
    return Reminder(
        id=entry.id,
        title=printable(shorten(title, _TITLE_WIDTH)),
        advice=printable(shorten(advice, ADVICE_WIDTH - len(pointer)) + pointer),
        source=printable(f"{entry.source}:{entry.line}"),
        path=printable(match.code.file.path),
    )
