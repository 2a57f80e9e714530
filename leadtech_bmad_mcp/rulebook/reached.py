"""The key `unless_reached`: a safeguard may stand in another file than the match that misses it."""

from leadtech_bmad_mcp.codebase.routes.reach import code_around
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.regexes import compiled
from leadtech_bmad_mcp.rulebook.hit import Hit


def is_excused(mapped: MappedChange, hit: Hit, regex: str) -> bool:
    """Tells whether the code that runs with a hit holds the regex, or cannot be read."""
    if hit.path is None or hit.line is None:
        return False
    pieces = code_around(mapped.after, hit.path, range(hit.line, max(hit.line, hit.last_line) + 1))
    return any(code is None or compiled(regex).search(code) for code in pieces)
