"""Runs the detectors that look at a whole patch or at a plan."""

from collections.abc import Callable, Iterable

from leadtech_bmad_mcp.change.model import Change, FileChange
from leadtech_bmad_mcp.change.roles import Role
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.regexes import compiled
from leadtech_bmad_mcp.rulebook.detector import Detector
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.model import ChangedMatch
from leadtech_bmad_mcp.rulebook.plan_matcher import plan_hits
from leadtech_bmad_mcp.rulebook.scan import Detectors, Scan, scan_files
from leadtech_bmad_mcp.rulebook.subjects import Patch, Plan


def judge_patch(detectors: Detectors, patch: Patch, started: Callable[[], Scan] | None = None) -> Scan:
    """Return what all the detectors find. `started` waits for a scan of the files that is already under way."""
    on_patch = []
    for detector in detectors:
        for hit in _patch_hits(detector, patch):
            role = None if hit.path is None else _role_of(patch.change, hit.path)
            if role is None or detector.takes_role(role):
                on_patch.append(detector.reported(hit, role))
    scan = started() if started else scan_files(detectors, patch.change)
    in_files = [(rule, _weighed(patch, hit)) for rule, hit in scan.hits if not _is_excused_elsewhere(patch, hit)]
    return Scan(in_files + on_patch, scan.gaps)


def judge_plan(detectors: Detectors, plan: Plan) -> list[tuple[str, Hit]]:
    hits = []
    for detector in detectors:
        if detector.match.plan:
            hits += [detector.reported(hit) for hit in plan_hits(detector, detector.match.plan, plan)]
    return hits


def _is_excused_elsewhere(patch: Patch, hit: Hit) -> bool:
    if not hit.unless_reached or patch.mapped is None:
        return False
    from leadtech_bmad_mcp.rulebook.reached import is_excused

    return is_excused(patch.mapped, hit, hit.unless_reached)


def _weighed(patch: Patch, hit: Hit) -> Hit:
    """Return the hit as a note if the story asks for it, it follows a habit, or nothing calls its function."""
    if hit.note or not (hit.note_asked or hit.note_habit or hit.note_uncalled):
        return hit
    from leadtech_bmad_mcp.rulebook.stand_ins import is_asked_for, is_habit, is_uncalled

    if hit.note_habit and is_habit(patch, hit, hit.note_habit):
        return replace(hit, note=True)
    if hit.note_asked and is_asked_for(patch, hit, hit.note_asked):
        return replace(hit, note=True)
    return replace(hit, note=hit.note_uncalled and is_uncalled(patch, hit))


def _role_of(change: Change, path: str) -> Role:
    if path in change.by_path:
        return change.by_path[path].role
    return change.classifier.role(path)


def _patch_hits(detector: Detector, patch: Patch) -> Iterable[Hit]:
    if detector.match.changed:
        return _changed_hits(detector, detector.match.changed, patch)
    if detector.match.imports:
        from leadtech_bmad_mcp.rulebook.imports_matcher import import_hits

        return import_hits(detector, detector.match.imports, patch)
    return []


def _edited_code(patch: Patch) -> str:
    """Return the lines that the change adds to its source files or removes from them."""
    files = [file for file in patch.change.files if file.kind == "source" and file.status != "deleted"]
    return "\n".join(file.added_text + "\n" + file.removed_text for file in files)


def _changed_hits(detector: Detector, wanted: ChangedMatch, patch: Patch) -> Iterable[Hit]:
    if wanted.story and not patch.claims:
        return []
    files = patch.change.files
    named = [file for file in files if _is_named(detector, wanted, file)]
    if wanted.any and not named:
        return []
    if any(detector.names("none", file.path) for file in files):
        return []
    if wanted.only and not (files and all(detector.names("only", file.path) for file in files)):
        return []
    if detector.check and detector.check.needs_code and patch.change.only_writes_documents:
        return []
    if not all(compiled(trigger).search(patch.once(_edited_code)) for trigger in detector.match.trigger):
        return []
    if detector.check:
        return detector.check.run(patch)
    if named:
        return [Hit(file.path, text=file.after) for file in named]
    if files:
        return [Hit(text=patch.change.digest)]
    return []


def _is_named(detector: Detector, wanted: ChangedMatch, file: FileChange) -> bool:
    """Tells whether `any` names the file, and no other key leaves it out."""
    if not detector.names("any", file.path) or detector.names("exclude", file.path):
        return False
    if wanted.status and file.status not in wanted.status:
        return False
    return file.kind in detector.kinds and detector.takes_role(file.role)
