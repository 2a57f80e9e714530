"""A call of a Supabase Edge Function that the project does not have."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.change.languages import language_of
from leadtech_bmad_mcp.change.masks import masks_of
from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.text import line_number
from leadtech_bmad_mcp.rulebook.hit import Hit

_FOLDER = re.compile(r"(?:^|/)supabase/functions/([a-zA-Z][\w-]*)$")
_INVOKED = re.compile(r"""\bfunctions\s*\.invoke(?:<[^()]*>)?\(\s*["'`]([\w-]+)["'`/?]""")


def missing_edge_functions(mapped: MappedChange, callers: list[str]) -> Iterator[Hit]:
    before = mapped.before.view(_function_names)
    after = mapped.after.view(_function_names)
    # A project with none keeps them elsewhere.
    if not (before or after):
        return
    users = mapped.after.files_with(*(f"invoke {name}" for name in before - after))
    users = [path for path in users if mapped.after.role(path) == "product"]
    yield from new_faults(mapped, [*callers, *users], _missing_in)


def _function_names(codebase: Codebase) -> set[str]:
    return {name for folder in codebase.folders for name in _FOLDER.findall(folder)}


def _missing_in(codebase: Codebase, path: str) -> Iterator[Fault]:
    code = masks_of(codebase.text(path) or "", language_of(path)).view("code-and-strings")
    for call in _INVOKED.finditer(code):
        name = call[1]
        # The settings may give a function any folder.
        is_configured = any(other.endswith("config.toml") for other in codebase.files_with(f"entrypoint {name}"))
        if name not in codebase.view(_function_names) and not is_configured:
            line = line_number(code, call.start(1))
            yield Fault(name, line, f"`{name}` is invoked, and `supabase/functions/` does not have it", certain=False)
