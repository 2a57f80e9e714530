"""Tells which of a file's hits a later version of the file still has, though they may have moved or been edited."""

from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.likeness import essence


def survivors(hits: list[Hit], later_hits: list[Hit], file: FileChange) -> set[Hit]:
    """Return the hits for which a later hit stands: one of the same code, or else one in the same place.

    `file` is the change from the version of `hits` to that of `later_hits`.
    """
    by_code: dict[str, list[Hit]] = {}
    for hit in hits:
        by_code.setdefault(essence(hit.text), []).append(hit)
    kept = set()
    other_code = []
    # Of several hits with the same code, those whose line is unchanged are matched first.
    for later in sorted(later_hits, key=lambda hit: not file.old_line(hit.line or 1)[1]):
        same_code = by_code.get(essence(later.text))
        if same_code:
            kept.add(_take_nearest(same_code, file.old_line(later.line or 1)[0]))
        else:
            other_code.append(later)
    by_place: dict[int, list[Hit]] = {}
    for hit in hits:
        if hit not in kept:
            later_line = file.reverse.old_line(hit.line or 1)[0]
            by_place.setdefault(_place(file, later_line), []).append(hit)
    for later in other_code:
        same_place = by_place.get(_place(file, later.line or 1))
        if same_place:
            kept.add(same_place.pop(0))
    return kept


def _take_nearest(hits: list[Hit], line: int) -> Hit:
    nearest = min(hits, key=lambda hit: abs((hit.line or 1) - line))
    hits.remove(nearest)
    return nearest


def _place(file: FileChange, later_line: int) -> int:
    """Return a number that the lines of one edited passage share."""
    # A story has one hit for several lines, such as its open tasks, which stands at the first of them.
    if file.may_be_story:
        return 0
    return file.old_line(later_line)[0]
