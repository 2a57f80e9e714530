"""A client component that reads the browser's window or storage in a render that also runs on the server."""

from collections.abc import Iterator
from typing import Any

from leadtech_bmad_mcp.codebase.rendering import Rendering
from leadtech_bmad_mcp.codebase.sides import map_change
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.source import Source

# What stands inside these may run later, or only in the browser.
_SHELTERS = ("arrow_function", "function_declaration", "function_expression", "try_statement", "ternary_expression")
_FIRST_STATE = {"kind": "arrow_function", "inside": {"kind": "arguments", "inside": {"regex": r"^useState\b"}}}
_VARIABLE_OF_A_COMPONENT = {
    "kind": "lexical_declaration",
    "inside": {"inside": {"kind": "function_declaration", "has": {"field": "name", "regex": "^[A-Z]"}}},
    # After an early return, the component may be known to be in the browser.
    "not": {"follows": {"kind": "if_statement", "stopBy": "end"}},
}
_READ_IN_RENDER: dict[str, Any] = {
    "kind": "member_expression",
    "has": {"field": "object", "regex": "^(window|localStorage|sessionStorage)$"},
    "inside": {
        "stopBy": {"any": [{"kind": kind} for kind in _SHELTERS]},
        "any": [_FIRST_STATE, _VARIABLE_OF_A_COMPONENT],
    },
}


def read_in_render(source: Source) -> Iterator[Hit]:
    reads = source.tree.find_all(**_READ_IN_RENDER)
    mapped = map_change(source.change) if reads and source.change else None
    if mapped and mapped.after.view(Rendering).is_kept_off_the_server(source.path):
        return
    yield from map(source.node_hit, reads)
