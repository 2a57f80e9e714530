"""A page that Next.js prerenders, and that calls `useSearchParams` outside every Suspense boundary."""

import posixpath
import re
from collections.abc import Iterator

from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.codebase.codebase import Codebase, folders_above
from leadtech_bmad_mcp.codebase.imports import Imports, Link
from leadtech_bmad_mcp.codebase.rendering import Rendering
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.rulebook.hit import Hit

_STATIC_PAGE = re.compile(r"[^\[]*/page\.[jt]sx?")
# A boundary, or a sign that the page is rendered for each request.
_EXCUSES = re.compile(r"Suspense|export const (?:dynamic|revalidate)\b|export default async|next/headers|\bssr: false")
# A layout may hold its children back until it knows the user, and so never prerender them.
_HOLDS_BACK = re.compile(r"""["']use client|<\w*(?:Guard|Gate|Protected|Require)""")
_DECLARED = re.compile(r"(?m)^(?:export )?(?:default )?(?:function|const) (\w+)")
_CALLS_HOOK = re.compile(r"(?m)^  const \w+ = useSearchParams\(\)")


def pages_without_boundary(mapped: MappedChange, paths: list[str]) -> Iterator[Hit]:
    suspects = set(paths)
    for path in paths:
        if "useSearchParams" in mapped.change.by_path[path].added_text:
            suspects.update(link.path for link in mapped.after.view(Imports).importers(path))
    yield from new_faults(mapped, filter(_STATIC_PAGE.fullmatch, suspects), _unsuspended_call)


def _unsuspended_call(codebase: Codebase, path: str) -> Iterator[Fault]:
    text = codebase.text(path) or ""
    if _EXCUSES.search(text) or not codebase.view(Rendering).is_entry(path) or _is_excused_above(codebase, path):
        return
    call = _CALLS_HOOK.search(text)
    if call:
        yield Fault("useSearchParams", text.count("\n", 0, call.start()) + 1, "the page calls `useSearchParams`")
    # A client page may show a component only after a click.
    elif not codebase.view(Rendering).says(path, "use client"):
        yield from _unsuspended_components(codebase, path)


def _unsuspended_components(codebase: Codebase, path: str) -> Iterator[Fault]:
    rendering = codebase.view(Rendering)
    for link in codebase.view(Imports).links(path):
        for file in rendering.files_behind(link):
            text = codebase.text(file) or ""
            call = _CALLS_HOOK.search(text)
            if call and not _EXCUSES.search(text) and not _is_in_other_export(text, call.start(), link):
                yield Fault("useSearchParams", link.statement.line, f"`{file}` calls `useSearchParams`")


def _is_in_other_export(text: str, position: int, link: Link) -> bool:
    """Tell whether the position is in a component that this import does not take and its file does not show."""
    names = _DECLARED.findall(text, 0, position)
    if not names or f"export function {names[-1]}(" not in text or f"<{names[-1]}" in text:
        return False
    return all(binding.name not in (names[-1], "default") for binding in link.statement.bindings)


def _is_excused_above(codebase: Codebase, path: str) -> bool:
    for folder in folders_above(path):
        for name in codebase.folders[folder]:
            if name.startswith("loading."):
                return True
            if name.startswith(("layout.", "template.", "next.config.")):
                text = codebase.text(posixpath.join(folder, name)) or ""
                if _EXCUSES.search(text) or _HOLDS_BACK.search(text):
                    return True
    return False
