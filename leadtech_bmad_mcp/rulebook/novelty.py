"""Tells the hits that are new to a file from those that it had, however they were re-indented or reformatted."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.likeness import MOST_COMPARED, essence, is_mostly_in
from leadtech_bmad_mcp.rulebook.model import Match

T = TypeVar("T")

_WHOLE_FILE = 10**9
_OPENING_TAG = r"<\w[^<]*>"
_TRAILING_COMMENT = r"[ \t](?://|#|--) .*"
_CLASSES = r'\sclass(?:Name)?="[^"]*"'
_CALL_OR_INTERPOLATION = r"[({$+%]"
# Two matches that share fewer lines are alike by chance.
_LINES_OF_A_LIKENESS = 3


def new_hits(match: Match, file: FileChange, hits: list[Hit], find_old: Callable[[], list[Hit]]) -> list[Hit]:
    """Return the hits that touch the change and were not there before. The old text is read only if one touches it."""
    if file.status == "added" or not hits:
        return hits
    reach = _reach(match)
    touched = [hit for hit in hits if file.touches((hit.line or 1) - reach, hit.last_line + reach)]
    if not touched:
        return []
    old = find_old()
    new = _not_among(match, old, file, hits, touched)
    if match.flag_when:
        # A note that the change turns into a red flag is new as well.
        old_flags = [hit for hit in old if not hit.note]
        flags = [hit for hit in hits if not hit.note]
        known = set(new)
        raised = _not_among(match, old_flags, file, flags, [hit for hit in touched if not hit.note])
        new += [hit for hit in raised if hit not in known]
    repeats = Counter(essence(hit.text) for hit in old)
    return [replace(hit, repeat=repeats[essence(hit.text)]) for hit in new]


def _not_among(match: Match, old: list[Hit], file: FileChange, hits: list[Hit], touched: list[Hit]) -> list[Hit]:
    """Return the touched hits for which no old hit accounts, by its place or by its code."""
    old_lines = {hit.line for hit in old}
    stayed, taken = set(), set()
    for hit in hits:
        line, is_unchanged = file.old_line(hit.line or 1)
        # A match whose first line is unchanged is the one that stood there, whatever was edited inside it.
        # Not so a secret: another value is another secret.
        if is_unchanged and line in old_lines and not hit.secret:
            stayed.add(hit)
            taken.add(line)
    candidates = [hit for hit in touched if hit not in stayed]
    unclaimed = [hit for hit in old if hit.line not in taken]
    return unknown_hits(*_without_reworked(match, file, candidates, unclaimed))


def _without_reworked(match: Match, file: FileChange, hits: list[Hit], old: list[Hit]) -> tuple[list[Hit], list[Hit]]:
    """Return the new and the old hits, but for each pair that is one match, rewrapped or restyled where it stood."""
    by_place = defaultdict(list)
    for hit in old:
        line, is_unchanged = file.reverse.old_line(hit.line or 1)
        by_place[None if is_unchanged else file.old_line(line)[0]].append(hit)
    kept = []
    for hit in hits:
        originals = by_place[file.old_line(hit.line or 1)[0]]
        if not _take_original(originals, partial(_is_reworked, match, file, hit)):
            kept.append(hit)
    return kept, [hit for originals in by_place.values() for hit in originals]


def _take_original(originals: list[T], is_alike: Callable[[T], bool]) -> bool:
    """Remove the first original that is alike, and tell whether there was one."""
    for original in originals[:MOST_COMPARED]:
        if is_alike(original):
            originals.remove(original)
            return True
    return False


def _is_reworked(match: Match, file: FileChange, new: Hit, old: Hit) -> bool:
    """Return whether the match is the old one but for its layout, its comment, its classes or a few plain lines."""
    if new.secret != old.secret:
        return False
    code, old_code = essence(new.text), essence(old.text)
    if code and code in old_code:
        return True
    if old_code and old_code in code and code in essence(file.removed_text):
        return True
    # A comment or a class can hold a second secret.
    if new.secret is not None:
        return False
    if match.within == "code" and _uncommented(new) == _uncommented(old):
        return True
    if not re.fullmatch(_OPENING_TAG, new.text):
        lines, old_lines = _worded_lines(new), _worded_lines(old)
        gains_value = any(re.search(_CALL_OR_INTERPOLATION, line) for line in lines - old_lines)
        return not gains_value and _is_mostly_shared(lines, old_lines)
    return essence(re.sub(_CLASSES, "", old.text)) == essence(re.sub(_CLASSES, "", new.text))


def _uncommented(hit: Hit) -> str:
    return essence(re.sub(_TRAILING_COMMENT, "", hit.text))


def unknown_hits(hits: list[Hit], known: list[Hit]) -> list[Hit]:
    """Return the hits that are not known. Each known hit accounts for one of the same code, or nearly."""
    if not known:
        return hits
    left = Counter(essence(hit.text) for hit in known)
    kept = []
    for hit in hits:
        code = essence(hit.text)
        if left[code]:
            left[code] -= 1
        else:
            kept.append(hit)
    gone = []
    for hit in known:
        code = essence(hit.text)
        if left[code]:
            left[code] -= 1
            gone.append(hit)
    return _without_edited(kept, gone)


def _without_edited(hits: list[Hit], gone: list[Hit]) -> list[Hit]:
    """Return the hits but for those that keep the first line, and most others, of one that is gone."""
    by_first_line = defaultdict(list)
    for hit in gone:
        by_first_line[_first_line(hit)].append(_worded_lines(hit))
    kept = []
    for hit in hits:
        originals = by_first_line[_first_line(hit)]
        if hit.secret is not None or not _take_original(originals, partial(_is_mostly_shared, _worded_lines(hit))):
            kept.append(hit)
    return kept


def _first_line(hit: Hit) -> str:
    return essence(hit.text.partition("\n")[0])


def _worded_lines(hit: Hit) -> set[str]:
    """Return the lines of the match that hold more than brackets, without their layout."""
    return {essence(line) for line in hit.text.split("\n") if any(map(str.isalnum, line))}


def _is_mostly_shared(lines: set[str], others: set[str]) -> bool:
    return len(lines & others) >= _LINES_OF_A_LIKENESS and is_mostly_in(lines, others) and is_mostly_in(others, lines)


def _reach(match: Match) -> int:
    """Return how far from a match an edit can bring it about, as when an expiry is deleted above it."""
    if match.check or match.when_file or match.unless_file:
        return _WHOLE_FILE
    reaches = [_WHOLE_FILE if context.whole_file else context.lines for context in match.flag_when]
    if match.unless_near:
        reaches.append(match.unless_near.lines)
    return max(reaches, default=0)
