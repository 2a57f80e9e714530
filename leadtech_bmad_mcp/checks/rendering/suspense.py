"""A page that Next.js prerenders, and that calls `useSearchParams` outside every Suspense boundary."""

import functools
import posixpath
import re
from collections.abc import Iterator

from leadtech_bmad_mcp.change.languages import language_of
from leadtech_bmad_mcp.change.masks import masks_of
from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.codebase.codebase import Codebase, folders_above
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.rendering import Rendering
from leadtech_bmad_mcp.codebase.search_params import SearchParamsCall, read_search_params_calls
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.words import Words

_HOOK = "useSearchParams"
_STATIC_PAGE = re.compile(r"[^\[]*/page\.[jt]sx?")


def pages_without_boundary(mapped: MappedChange, paths: list[str], words: Words) -> Iterator[Hit]:
    suspects = set(paths)
    for path in paths:
        if _HOOK in mapped.change.by_path[path].added_text:
            suspects.update(link.path for link in mapped.after.view(Imports).importers(path))
    pages = filter(_STATIC_PAGE.fullmatch, suspects)
    yield from new_faults(mapped, pages, functools.partial(_unsuspended_calls, words))


def _unsuspended_calls(words: Words, codebase: Codebase, page: str) -> Iterator[Fault]:
    rendering = codebase.view(Rendering)
    if _is_listed_in(words, "excuses", codebase, page) or not rendering.is_entry(page):
        return
    if _is_excused_above(words, codebase, page):
        return
    calls = _calls_in(codebase, page)
    if calls:
        yield Fault(_HOOK, calls[0].line, f"the page calls `{_HOOK}`")
    # A client page may show a component only after a click.
    elif not rendering.says(page, "use client"):
        yield from _calls_of_components(words, codebase, page)


def _calls_of_components(words: Words, codebase: Codebase, page: str) -> Iterator[Fault]:
    for link in codebase.view(Imports).links(page):
        imported = {binding.name for binding in link.statement.bindings}
        for path in codebase.view(Rendering).files_behind(link):
            calls = _calls_in(codebase, path)
            is_rendered = any(not call.lone_export or call.lone_export in imported for call in calls)
            if is_rendered and not _is_listed_in(words, "excuses", codebase, path):
                yield Fault(_HOOK, link.statement.line, f"`{path}` calls `{_HOOK}`")


def _calls_in(codebase: Codebase, path: str) -> list[SearchParamsCall]:
    if _HOOK not in (codebase.text(path) or ""):
        return []
    return codebase.facts(read_search_params_calls, path) or []


def _is_excused_above(words: Words, codebase: Codebase, page: str) -> bool:
    for folder in folders_above(page):
        for name in codebase.folders[folder]:
            if name.startswith("loading."):
                return True
            if not name.startswith(("layout.", "template.", "next.config.")):
                continue
            path = posixpath.join(folder, name)
            if _is_listed_in(words, "excuses", codebase, path) or _is_listed_in(words, "gates", codebase, path):
                return True
    return False


def _is_listed_in(words: Words, name: str, codebase: Codebase, path: str) -> bool:
    """Tell whether the file holds an entry of the rule's list outside its comments."""
    regex = words.regex(name)
    text = codebase.text(path) or ""
    # This first search spares most files a parse.
    if not regex.search(text):
        return False
    return regex.search(masks_of(text, language_of(path)).view("code-and-strings")) is not None
