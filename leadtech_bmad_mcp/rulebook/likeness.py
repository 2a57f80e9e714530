"""The measures by which two pieces of code count as the same.

Three modules use them, each to ask its own question of a hit:

- `novelty`: did this file have the hit before the change?
- `moved_code`: did the change take the hit away from other code?
- `originals`: does the hit's code stand in another file, or in an earlier version of this one?
"""

from collections.abc import Set

from leadtech_bmad_mcp.rulebook.hit import Hit

LINES_AROUND = 6
"""A passage is a match with this many lines of code on each side."""
MOST_COMPARED = 50
"""Each hit is compared with only so many others, so that the time grows with their number and no faster."""
_LAYOUT = str.maketrans("", "", " \t\r\n\"',;")


def essence(code: str) -> str:
    """Return the code without what a formatter changes."""
    return code.translate(_LAYOUT)


def is_mostly_in(part: Set[object], whole: Set[object]) -> bool:
    return 2 * len(part & whole) > len(part)


def passage_around(lines: list[str], hit: Hit) -> list[str]:
    first = (hit.line or 1) - 1
    last = max(hit.last_line, first + 1)
    # Blank lines do not count, so the search for the others reaches further.
    reach = 4 * LINES_AROUND
    above = [line for line in lines[max(first - reach, 0) : first] if line.strip()]
    below = [line for line in lines[last : last + reach] if line.strip()]
    return above[-LINES_AROUND:] + lines[first:last] + below[:LINES_AROUND]
