"""Finds the hits that a change only carries along, as it moves, splits or rewords the code that had them."""

import re
from functools import cached_property
from itertools import pairwise

from msgspec import Struct

from leadtech_bmad_mcp.change.model import Change, FileChange
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.conditions import judge_patch
from leadtech_bmad_mcp.rulebook.detector import Detector
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.likeness import MOST_COMPARED, essence, is_mostly_in, passage_around
from leadtech_bmad_mcp.rulebook.scan import Detectors, judged_files, scan_files
from leadtech_bmad_mcp.rulebook.subjects import Patch

_WORD = re.compile(r"\w+")
# In a shorter match, one other word makes it another fault.
_WORDS_OF_A_PASSAGE = 10


class _Place(Struct, frozen=True):
    """A hit's code, in a form that no formatter changes."""

    path: str
    words: frozenset[str]
    """The words of the match or, if that is only a name for the fault, of its line."""
    surroundings: frozenset[tuple[str, str]]
    """Each pair of words that follow each other in the lines around it."""
    match: str
    """The matched code without its layout. A fault between files, or in the edit itself, has none."""
    tag: str
    """The name of the element that the match opens, if it opens one."""


class MovedCode(Struct, frozen=True, dict=True):
    """Undoes the change to see what it took away. A hit is carried along if its like went from the same code."""

    patch: Patch
    found: set[tuple[str, str | None]]
    """The rule and the file of each hit that the change has."""
    _lost: dict[tuple[Detectors, bool], list[_Place]] = {}
    _lines: dict[tuple[str, bool], list[str]] = {}

    def carries(self, hit: Hit, detectors: Detectors) -> bool:
        file = self.patch.change.by_path.get(hit.path or "")
        if file is None or not self._removed:
            return False
        place = self._place(hit, file, is_old=False)
        own_path = file.old_path or file.path
        may_be_old_match = bool(place.match) and is_mostly_in(place.words, self._removed_words)
        if may_be_old_match:
            lost = self._lost_by(detectors, in_place=True)
            from_here = [old for old in lost if old.path == own_path and old.match]
            if _has_like(place, from_here):
                return True
        elif not is_mostly_in(place.surroundings, self._removed_pairs):
            return False
        return _has_like(place, self._lost_by(detectors, in_place=False))

    @cached_property
    def _removed(self) -> list[str]:
        """The words of the code that the change removes, in their order."""
        files = judged_files(self.patch.change.files)
        return _WORD.findall("".join(file.removed_text for file in files))

    @cached_property
    def _removed_words(self) -> frozenset[str]:
        return frozenset(self._removed)

    @cached_property
    def _removed_pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(self._removed))

    @cached_property
    def _undoing(self) -> Patch:
        change = self.patch.change
        files = [_undone(file) for file in change.files]
        return Patch(self.patch.project, Change(files, change.after, change.before, change.classifier), [])

    def _lost_by(self, detectors: Detectors, in_place: bool) -> list[_Place]:
        """Return the red flags that undoing the change brings back: in any file, or in those that are rid of them."""
        key = (detectors, in_place)
        if key in self._lost:
            return self._lost[key]
        change = self._undoing.change
        if in_place:
            scan = scan_files(tuple(each for each in detectors if not each.match.compare), change)
        else:
            scan = judge_patch(tuple(map(_regardless_of_file, detectors)), self._undoing)
        places = []
        for rule, hit in scan.hits:
            file = change.by_path.get(hit.path or "")
            if file is None or hit.note or not hit.line:
                continue
            # A file that is at fault both ways was edited, and has passed nothing on.
            if in_place or (rule, file.old_path or file.path) not in self.found:
                places.append(self._place(hit, file, is_old=True))
        self._lost[key] = places
        return places

    def _place(self, hit: Hit, file: FileChange, is_old: bool) -> _Place:
        key = (file.path, is_old)
        if key not in self._lines:
            self._lines[key] = file.after.split("\n")
        passage = "\n".join(passage_around(self._lines[key], hit))
        # The text of some hits is a name for the fault, or the edit itself.
        is_code = hit.last_line and essence(hit.text) in essence(passage)
        match = hit.text if is_code else ""
        words = frozenset(_WORD.findall(match or hit.excerpt))
        tag = re.match(r"\s*<(\w+)", match)
        surroundings = frozenset(pairwise(_WORD.findall(passage)))
        return _Place(file.path, words, surroundings, essence(match), tag[1] if tag else "")


def _undone(file: FileChange) -> FileChange:
    if file.status == "added":
        # With its lines, the scan would take what returns to its old file for a move, and leave it out.
        return FileChange(file.path, "deleted", file.kind)
    if file.old_path:
        return FileChange(file.old_path, "renamed", file.kind, file.before, file.reverse.hunks, old_path=file.path)
    return file.reverse


def _regardless_of_file(detector: Detector) -> Detector:
    """A large file is often excused by a word that has nothing to do with the code that is split from it."""
    return replace(detector, match=replace(detector.match, unless_file=None))


def _has_like(place: _Place, lost: list[_Place]) -> bool:
    alike = [old for old in lost if _has_same_words(place, old)]
    for old in alike[:MOST_COMPARED]:
        is_same_code = bool(place.match) and place.match == old.match
        if is_same_code or is_mostly_in(place.surroundings, old.surroundings):
            return True
    return False


def _has_same_words(place: _Place, old: _Place) -> bool:
    """An element, or code that moves to another file, often takes a new name for one thing, such as its handler."""
    is_moved_passage = place.match and place.path != old.path and len(place.words) >= _WORDS_OF_A_PASSAGE
    may_differ = 1 if is_moved_passage or (place.tag and place.tag == old.tag) else 0
    return min(len(place.words - old.words), len(old.words - place.words)) <= may_differ
