"""Runs the file detectors over a change. One pass over each file picks the few that could match."""

import contextlib
import functools
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property

from msgspec import Struct

from leadtech_bmad_mcp.change.kinds import CODE_KINDS, Kind
from leadtech_bmad_mcp.change.model import Change, FileChange, Gap
from leadtech_bmad_mcp.change.syntax import UnparsableError
from leadtech_bmad_mcp.project.parallel import can_fork, on_another_core, parallel_map
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.regexes import RegexSet
from leadtech_bmad_mcp.rulebook.detector import Detector
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.likeness import essence
from leadtech_bmad_mcp.rulebook.matchers import find_hits
from leadtech_bmad_mcp.rulebook.novelty import new_hits, unknown_hits
from leadtech_bmad_mcp.rulebook.source import Sides, Source

Detectors = tuple[Detector, ...]
# Characters of code from which starting workers pays.
_WORTH_FORKING, _WORTH_SPAWNING = 600_000, 5_000_000
_WORTH_A_SECOND_PROCESS = 5_000


class Scan(Struct, frozen=True):
    hits: list[tuple[str, Hit]]
    """Each with its rule's id."""
    gaps: list[Gap]


def start_scan(detectors: Detectors, change: Change) -> contextlib.AbstractContextManager[Callable[[], Scan]]:
    """Start to scan the files, beside the checks on the whole patch where that pays. It gives a way to the result."""
    scan = functools.partial(scan_files, detectors, change)
    has_patch_checks = any(detector.match.changed for detector in detectors)
    if has_patch_checks and _code_size(change.files) > _WORTH_A_SECOND_PROCESS:
        return on_another_core(scan)
    return contextlib.nullcontext(scan)


def _code_size(files: list[FileChange]) -> int:
    return sum(len(file.after) for file in files if file.kind in ("source", "test"))


def scan_files(detectors: Detectors, change: Change) -> Scan:
    files = [file for file in change.files if file.kind != "opaque" and (file.hunks or file.status == "added")]
    scan_one = functools.partial(_scan_file, detectors, change)
    is_large = _code_size(files) > (_WORTH_FORKING if can_fork() else _WORTH_SPAWNING)
    batch = 1 + len(files) // 64
    results = parallel_map(scan_one, files, batch) if is_large else map(scan_one, files)

    found: dict[int, list[Hit]] = defaultdict(list)
    gaps = []
    for file, (hits, limit) in zip(files, results, strict=True):
        for index, hit in hits:
            found[index].append(hit)
        if limit:
            advice = "split it, or list it under `paths.ignore` in .leadtech/config.yaml if it is not source"
            gaps.append(Gap(file.path, f"{limit}, so syntax rules did not read it; {advice}", file.after))
    moves = _Moves(change, files)
    reported = []
    for index, its_hits in found.items():
        detector = detectors[index]
        for hit in moves.leave_out(detector, its_hits):
            role = change.by_path[hit.path].role if hit.path in change.by_path else None
            reported.append(detector.reported(_placed(change, hit), role))
    return Scan(reported, gaps)


def _gained(detector: Detector, sides: Sides) -> list[Hit]:
    file = sides.file
    hits = new_hits(detector.match, file, find_hits(detector, sides.after), lambda: find_hits(detector, sides.before))
    if hits and file.merged is not None:
        return unknown_hits(hits, find_hits(detector, Source(file.merged, file, sides.change.after)))
    return hits


def _lost(detector: Detector, sides: Sides) -> list[Hit]:
    hits = find_hits(detector, sides.before)
    return new_hits(detector.match, sides.file.reverse, hits, lambda: find_hits(detector, sides.after))


def _hits(detector: Detector, sides: Sides) -> list[Hit]:
    if detector.match.compare and detector.check:
        return list(detector.check.run(sides.before, sides.after))
    return _lost(detector, sides) if detector.reads_removed else _gained(detector, sides)


def _scan_file(detectors: Detectors, change: Change, file: FileChange) -> tuple[list[tuple[int, Hit]], str]:
    """Return the hits, each with its detector's index, and the limit that kept the file from being parsed."""
    sides = Sides(change, file)
    hits, limit = [], ""
    for index in _triggered(detectors, file):
        try:
            hits += [(index, hit) for hit in _hits(detectors[index], sides)]
        except UnparsableError as error:
            limit = str(error)
    # Large data and documents are common, and the lexer reads them well enough.
    if file.kind in ("source", "test"):
        limit = limit or sides.after.limit
    return hits, limit


def _triggered(detectors: Detectors, file: FileChange) -> Iterator[int]:
    for reads_removed, text in ((False, file.after), (True, file.removed_text)):
        if text:
            indexes, first_triggers = _candidates(detectors, file.language, file.kind, reads_removed)
            present = first_triggers.found_in(text)
            for index in indexes:
                detector = detectors[index]
                if detector.triggers and detector.triggers[0] not in present:
                    continue
                if detector.takes_role(file.role) and detector.takes_file(file.path, text):
                    yield index


@functools.lru_cache(maxsize=512)
def _candidates(detectors: Detectors, language: str | None, kind: Kind, removed: bool) -> tuple[list[int], RegexSet]:
    indexes = [
        index
        for index, detector in enumerate(detectors)
        if detector.reads_files and detector.reads_removed == removed and detector.takes(language, kind)
    ]
    # The time to start a Set grows steeply with its regexes, so each detector's further triggers are tried apart.
    first_triggers: list[str] = []
    for index in indexes:
        first_triggers += detectors[index].triggers[:1]
    return indexes, _regex_set(tuple(dict.fromkeys(first_triggers)))


@functools.lru_cache(maxsize=512)
def _regex_set(patterns: tuple[str, ...]) -> RegexSet:
    return RegexSet(list(patterns))


class _Moves(Struct, dict=True):
    """Finds code that left one file and came into another."""

    change: Change
    files: list[FileChange]

    def leave_out(self, detector: Detector, hits: list[Hit]) -> list[Hit]:
        """Return the hits but for those whose match left another file or, for a removal, came into one."""
        if detector.match.compare:
            return hits
        if detector.reads_removed:
            paths_by_line, find_counterparts = self._added_lines, _gained
        else:
            paths_by_line, find_counterparts = self._removed_lines, _lost
        paths: set[str] = set()
        for hit in hits:
            paths |= paths_by_line.get(essence(hit.excerpt), set()) - {hit.path}
        counterparts = []
        for path in sorted(paths):
            file = self.change.by_path[path]
            if detector.takes(file.language, file.kind):
                with contextlib.suppress(UnparsableError):
                    counterparts += find_counterparts(detector, Sides(self.change, file))
        return unknown_hits(hits, counterparts)

    @cached_property
    def _removed_lines(self) -> dict[str, set[str]]:
        return _by_line({file.path: file.removed_text for file in judged_files(self.files)})

    @cached_property
    def _added_lines(self) -> dict[str, set[str]]:
        return _by_line({file.path: file.added_text for file in judged_files(self.files)})


def judged_files(files: list[FileChange]) -> list[FileChange]:
    """Return the files whose code the rules judge in full. Only code that comes from one of them counts as moved."""
    return [file for file in files if file.kind in CODE_KINDS and file.role != "sketch"]


def _by_line(texts: dict[str, str]) -> dict[str, set[str]]:
    paths = defaultdict(set)
    for path, text in texts.items():
        for line in filter(None, text.split("\n")):
            paths[essence(line)].add(path)
    return paths


def _placed(change: Change, hit: Hit) -> Hit:
    """Return the hit with a line that a reader can open in the file as it is now."""
    file = change.by_path.get(hit.path or "")
    if file is None or hit.line is None:
        return hit
    if file.status == "deleted" or not file.numbered:
        return replace(hit, line=None)
    if hit.removed:
        line, _ = file.reverse.old_line(hit.line)
        return replace(hit, line=line)
    return hit
