"""A hook, an event handler or a browser's global in a file that Next.js renders on the server."""

import functools
import re
from collections.abc import Iterator

from leadtech_bmad_mcp.checks.between_files import Fault, new_faults, new_links
from leadtech_bmad_mcp.codebase.browser_uses import BrowserUse, read_browser_uses
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.packages import Packages
from leadtech_bmad_mcp.codebase.rendering import Rendering
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.words import Words


def browser_uses_on_server(mapped: MappedChange, paths: list[str], words: Words) -> Iterator[Hit]:
    rendering = mapped.after.view(Rendering)
    unmarked = [path for path in paths if not rendering.says(path, "use client")]
    suspects = set(unmarked)
    for path in unmarked:
        for link in new_links(mapped, path):
            suspects.update(rendering.files_behind(link))
    yield from new_faults(mapped, suspects, functools.partial(_first_fault, words))


def _first_fault(words: Words, codebase: Codebase, path: str) -> Iterator[Fault]:
    """Yield the file's first use of the browser. One `"use client"` mends them all."""
    rendering = codebase.view(Rendering)
    if rendering.says(path, "use client") or not path.endswith((".ts", ".tsx", ".js", ".jsx")):
        return
    uses = codebase.facts(read_browser_uses, path) or []
    uses = [use for use in uses if use.kind != "hook" or _is_client_hook(words, codebase, path, use.name)]
    if any(use.kind == "no-ssr" for use in uses) and _is_before_next_15(codebase, path):
        uses = [use for use in uses if use.kind != "no-ssr"]
    entry = rendering.server_entry_of(path) if uses else None
    if entry is None:
        return
    # The compiler refuses these wherever they stand. The others fail only in code that the server really calls.
    refused = [use for use in uses if use.kind == "no-ssr" or _is_refused_hook(words, codebase, path, use)]
    if not refused and rendering.client_of(path):
        return
    use = (refused or uses)[0]
    detail = f'`{use.name}` needs "use client"'
    if entry != path:
        detail += f", and `{entry}` loads this file on the server"
    yield Fault("use client", use.line, detail)


def _is_before_next_15(codebase: Codebase, path: str) -> bool:
    manifests = [codebase.text(package.path) or "" for package in codebase.view(Packages).above(path, "npm")]
    return any(re.search(r'"next":\s*"\D*1[34]\b', manifest) for manifest in manifests)


def _is_refused_hook(words: Words, codebase: Codebase, path: str, use: BrowserUse) -> bool:
    origin = codebase.view(Imports).origin_of(path, use.name)
    if origin.kind != "package":
        return False
    return words.regex("react_hooks").fullmatch(f"{origin.place} {origin.name}") is not None


def _is_client_hook(words: Words, codebase: Codebase, path: str, name: str) -> bool:
    if name.startswith("React."):
        return words.regex("react_hooks").fullmatch(name.replace("React.", "react ")) is not None
    origin = codebase.view(Imports).origin_of(path, name)
    if origin.kind == "file":
        return codebase.view(Rendering).says(origin.place, "use client")
    taken = f"{origin.place} {origin.name}"
    return any(words.regex(hooks).fullmatch(taken) for hooks in ("react_hooks", "library_hooks"))
