"""What the readers of JavaScript and Python values share."""

import bisect
import re
from functools import cached_property

from ast_grep_py import SgNode

from leadtech_bmad_mcp.change.syntax import nodes_of, span_of
from leadtech_bmad_mcp.codebase.nodes import last_line_of, line_of
from leadtech_bmad_mcp.codebase.routes.values import Body, Value

_REFUSAL = re.compile(
    r"\b40[13]\b|HTTP_40[13]|(?i:unauthori[sz]ed|unauthenticated|forbidden|not.?authenticated|PermissionDenied)"
    r"|(?i:redirect).{0,60}(?i:log.?in|sign.?in|connexion)"
)
_TESTS_FOR_REFUSAL = re.compile(r"(?:[=!]= ?|case |status\w* in [(\[{])40[13]\b|\b40[13]\]\.includes")


class Values:
    """Turns the expressions of one file into values. Each language has a subclass."""

    call_kinds: tuple[str, ...]

    def __init__(self, tree: SgNode) -> None:
        self.tree = tree

    def of(self, node: SgNode | None) -> Value:
        raise NotImplementedError

    def callee(self, call: SgNode) -> str:
        """The dotted name of what a call calls, without the arguments of the calls in between."""
        raise NotImplementedError

    def definitions(self) -> dict[str, Value]:
        """What each name at the top of the file stands for."""
        raise NotImplementedError

    @cached_property
    def calls(self) -> list[SgNode]:
        return nodes_of(self.tree, *self.call_kinds)

    def body(self, node: SgNode, result: Value | None = None) -> Body:
        start, end = span_of(node)
        first = bisect.bisect_left(self._call_starts, start)
        last = bisect.bisect_left(self._call_starts, end)
        callees = dict.fromkeys(filter(None, map(self.callee, self.calls[first:last])))
        refuses = bisect.bisect_left(self._refusals, start) < bisect.bisect_left(self._refusals, end)
        is_refused = refuses and _TESTS_FOR_REFUSAL.search(node.text()) is not None
        return Body(line_of(node), last_line_of(node), tuple(callees), refuses, result, is_refused)

    @cached_property
    def _call_starts(self) -> list[int]:
        return [span_of(call)[0] for call in self.calls]

    @cached_property
    def _refusals(self) -> list[int]:
        """Where the code speaks of refusing a caller, outside comments and docstrings."""
        offset = span_of(self.tree)[0]
        positions = [offset + found.start() for found in _REFUSAL.finditer(self.tree.text())]
        if not positions:
            return []
        docstring = {"kind": "string", "inside": {"kind": "expression_statement"}}
        prose = [span_of(node) for node in self.tree.find_all(any=[{"kind": "comment"}, docstring])]  # type: ignore[list-item]
        edges = [edge for span in prose for edge in span]
        return [position for position in positions if bisect.bisect_right(edges, position) % 2 == 0]
