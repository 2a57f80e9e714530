"""A Supabase Edge Function that acts on a request with the service role, and does not check who sent it.

The platform's own check of the token is no guard, since the anonymous key in every browser passes it.
"""

import functools
import posixpath
import re
from collections.abc import Iterator

from leadtech_bmad_mcp.change.languages import language_of
from leadtech_bmad_mcp.change.masks import masks_of
from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.checks.routes.changes import is_edge_function
from leadtech_bmad_mcp.checks.routes.public import is_meant_to_be_open, is_open_by_nature
from leadtech_bmad_mcp.codebase.codebase import Codebase, joined
from leadtech_bmad_mcp.codebase.routes.guards import is_guard_name
from leadtech_bmad_mcp.codebase.routes.model import ANY_METHOD, Route, Step
from leadtech_bmad_mcp.codebase.routes.values import OTHER
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words

_SERVES = re.compile(r"\bserve\(")
_READS_REQUEST = re.compile(r"\b_?req(?:uest)?\.(?:json|formData)\(|\bsearchParams\b")
_REFUSES_OR_ASKS_FOR_SECRET = re.compile(
    r"(?i)\b40[13]\b|unauthori[sz]ed|forbidden|headers\.get\(.(?:authorization|[\w-]*(?:key|secret|token|signature))"
    r"|\.eq\(.\w*(?:code|token|secret)\b|(?:password|token|secret)\b[^{}]*\}[^=;\n]*= \(?await req"
    # An Auth hook checks a signature, or only answers with the claims that it was sent.
    r"|\bnew Webhook\(|\bclaims\b"
)
_CALLEE = re.compile(r"([\w.]+)\(")
_LOCAL_IMPORT = re.compile(r"""\bfrom ["'](\.[^"']+)""")


def unguarded_edge_functions(patch: Patch, mapped: MappedChange, paths: list[str], words: Words) -> Iterator[Hit]:
    yield from new_faults(mapped, paths, functools.partial(_unguarded_in, patch, words))


def _unguarded_in(patch: Patch, words: Words, codebase: Codebase, path: str) -> Iterator[Fault]:
    code = _code(codebase, path)
    start = _SERVES.search(code)
    if start is None or not _READS_REQUEST.search(code):
        return
    if "SERVICE_ROLE" not in _code_with_imports(codebase, path) or _may_check_caller(codebase, path):
        return
    folder, name = posixpath.split(posixpath.dirname(path))
    route = Route(ANY_METHOD, f"/{name}", path, 1, code.count("\n") + 1, "hono", Step(OTHER, path, "own"))
    if is_open_by_nature(route, words) or is_meant_to_be_open(patch, codebase, route, words):
        return
    siblings = [other for other in codebase.paths if other.startswith(folder) and is_edge_function(other)]
    guarded = [other for other in siblings if _calls_guard(_code(codebase, other))]
    if guarded:
        verb = "checks" if len(guarded) == 1 else "check"
        evidence = f"{len(guarded)} of the {len(siblings)} functions in `{folder}/` {verb} the caller"
        line = code.count("\n", 0, start.start()) + 1
        yield Fault(name, line, f"{evidence}; `{name}` does not, and it has the service role", certain=False)


def _may_check_caller(codebase: Codebase, path: str) -> bool:
    if _calls_guard(_code(codebase, path)):
        return True
    return _REFUSES_OR_ASKS_FOR_SECRET.search(_code_with_imports(codebase, path)) is not None


def _calls_guard(code: str) -> bool:
    return any(map(is_guard_name, _CALLEE.findall(code)))


def _code_with_imports(codebase: Codebase, path: str) -> str:
    """Deno's imports name a file in full, so nothing needs resolving."""
    code = _code(codebase, path)
    folder = posixpath.dirname(path)
    imported = [joined(folder, name) for name in _LOCAL_IMPORT.findall(code)]
    return "\n".join([code, *(_code(codebase, other) for other in imported if other in codebase.paths)])


def _code(codebase: Codebase, path: str) -> str:
    return masks_of(codebase.text(path) or "", language_of(path)).view("code-and-strings")
