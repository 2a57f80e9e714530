"""Reads what a file of a Supabase Edge Function does with a request."""

import re

from msgspec import Struct

from leadtech_bmad_mcp.change.masks import masks_of
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.nodes import line_of
from leadtech_bmad_mcp.codebase.routes.guards import is_guard_name
from leadtech_bmad_mcp.codebase.routes.javascript_values import JavaScriptValues

_READS_REQUEST = re.compile(r"_?req(?:uest)?\.(?:json|formData)|.*\bsearchParams\.\w+")
_ASKS_FOR_SECRET = re.compile(
    r"(?i)headers\.get\(.(?:authorization|[\w-]*(?:key|secret|token|signature))"
    r"|\.eq\(.\w*(?:code|token|secret)\b|(?:password|token|secret)\b[^{}]*\}[^=;\n]*= \(?await req"
    # An Auth hook checks a signature, or only answers with the claims that it was sent.
    r"|\bnew Webhook\(|\bclaims\b"
)


class EdgeCode(Struct, frozen=True):
    """The facts about one file of an Edge Function."""

    serve_line: int | None
    """Where it starts to serve. None if it serves nothing, or reads nothing of the request."""
    has_service_role: bool
    calls_guard: bool
    may_refuse: bool
    """It can answer 401 or 403, or asks for a secret."""


def read_edge_code(file: FileText) -> EdgeCode:
    values = JavaScriptValues(file.whole_tree())
    body = values.body(values.tree)
    code = masks_of(file.text, file.language).view("code-and-strings")
    serve_line = None
    if any(map(_READS_REQUEST.fullmatch, body.calls)):
        lines = [line_of(call) for call in values.calls if values.callee(call) in ("serve", "Deno.serve")]
        serve_line = min(lines, default=None)
    return EdgeCode(
        serve_line=serve_line,
        has_service_role="SERVICE_ROLE" in code,
        calls_guard=any(map(is_guard_name, body.calls)),
        may_refuse=body.refuses or _ASKS_FOR_SECRET.search(code) is not None,
    )
