"""A Supabase Edge Function that acts on a request with the service role, and does not check who sent it.

The platform's own check of the token is no guard, since the anonymous key in every browser passes it.
"""

import functools
import posixpath
from collections.abc import Iterator

from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.checks.routes.changes import is_edge_function
from leadtech_bmad_mcp.checks.routes.public import is_meant_to_be_open, is_open_by_nature
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.routes.edge_functions import EdgeCode, read_edge_code
from leadtech_bmad_mcp.codebase.routes.model import ANY_METHOD, Route, Step
from leadtech_bmad_mcp.codebase.routes.values import OTHER
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words


def unguarded_edge_functions(patch: Patch, mapped: MappedChange, paths: list[str], words: Words) -> Iterator[Hit]:
    yield from new_faults(mapped, paths, functools.partial(_unguarded_in, patch, words))


def _unguarded_in(patch: Patch, words: Words, codebase: Codebase, path: str) -> Iterator[Fault]:
    code = codebase.facts(read_edge_code, path)
    if code is None or code.serve_line is None or not _trusts_any_caller(codebase, path, code):
        return
    folder, name = posixpath.split(posixpath.dirname(path))
    last_line = (codebase.text(path) or "").count("\n") + 1
    route = Route(ANY_METHOD, f"/{name}", path, 1, last_line, "hono", Step(OTHER, path, "own"))
    if is_open_by_nature(route, words) or is_meant_to_be_open(patch, codebase, route, words):
        return
    siblings = [other for other in codebase.paths if other.startswith(folder) and is_edge_function(other)]
    sibling_code = codebase.facts_by_path(read_edge_code, siblings).values()
    guarded = [other for other in sibling_code if other and other.calls_guard]
    if guarded:
        verb = "checks" if len(guarded) == 1 else "check"
        evidence = f"{len(guarded)} of the {len(siblings)} functions in `{folder}/` {verb} the caller"
        yield Fault(name, code.serve_line, f"{evidence}; `{name}` does not, and it has the service role", certain=False)


def _trusts_any_caller(codebase: Codebase, path: str, code: EdgeCode) -> bool:
    """Tell whether the function or a file that it imports has the service role, and none of them refuses anyone."""
    if code.calls_guard or code.may_refuse:
        return False
    imported = [link.target.file for link in codebase.view(Imports).links(path) if link.target.file]
    has_service_role = code.has_service_role
    for other in codebase.facts_by_path(read_edge_code, imported).values():
        if other is None or other.may_refuse:
            return False
        has_service_role |= other.has_service_role
    return has_service_role
