"""Checks on routes, their guards, and the calls and links that lead to them.

Each function here picks the changed files that can matter, from their text. Only then is the map imported.
"""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.change.languages import SCRIPT_LANGUAGES
from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.routes.changes import (
    code_files,
    declares_routes,
    is_edge_function,
    is_route_file,
    may_be_page,
    takes_away,
)
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.regexes import compiled
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words

_STARTS_ROUTE = (
    r"(?i)\b(?:get|post|put|patch|delete|all|route|api_route|sse|path|register|use|include_router)[(<]"
    r"|@Controller|prefix"
)
_STARTS_HANDLER = r"\bexport |\bdef |\bclass "
_GUARD_WORDS = (
    r"(?i)auth|guard|session|user|admin|role|permission|protect|login|token|jwt|requir|depends|40[13]|\.use\("
)
_PATH_TEXT = r"""(?m)(?:\}|[(,=:+?\[]\s*["'`]|^\s*["'`])/[\w$]"""
_SENDS = r"(?i)fetch|axios|api|client|http|request|sendBeacon|EventSource|\bky\b"
_LISTED_PAGE = r"""\bpath(?:=|: )["'`{]"""
_LINKS = (
    r"href|pathname|[rR]edirect|[rR]outer\.|location\.|callbackUrl|(?i:site_?url|app_?url|origin)"
    r"|(?:\burl|\blink|action_?[uU]rl): ./|\bto=|navigate\("
)
_LINK_START = r"""(?:href|\bto|\bsrc|\.push|\.replace|redirect|navigate)[=:(] ?\{?["'`]/"""
_BASE_URL = r"(?i)base_?url|api_?(?:url|base)|prefixUrl"
_REQUEST_PARTS = rf"\bmethod:|\bfetch\(|{_BASE_URL}"
_HOLDS_GUARDS = r"\breq\b.*\bres\b|REST_FRAMEWORK|_PERMISSION_CLASSES|@Module"
_NAMED_PATH = r"""(?m)^\s*(?:export const \w+ =|\w+:)(?: \(.*\) =>)? ["'`]/\w"""
_NEXT_MIDDLEWARE = re.compile(r"(?:^|/)(?:middleware|proxy)\.[jt]s$")


def unguarded(patch: Patch, words: Words) -> Iterator[Hit]:
    files = code_files(patch.change)
    yield from _unguarded_edge_functions(patch, files, words)
    growing = [file for file in files if _may_add_route(file)]
    shrinking = [file for file in files if _may_remove_guard(file)]
    if not (growing or shrinking) or patch.mapped is None:
        return
    from leadtech_bmad_mcp.checks.routes.guarding import routes_without_siblings_guard
    from leadtech_bmad_mcp.checks.routes.lost_guards import routes_that_lost_a_guard
    from leadtech_bmad_mcp.checks.routes.second_guards import routes_without_second_guard

    yield from routes_without_siblings_guard(patch, patch.mapped, growing, words)
    yield from routes_without_second_guard(patch.mapped, growing, words)
    yield from routes_that_lost_a_guard(patch, patch.mapped, shrinking, words)


def _unguarded_edge_functions(patch: Patch, files: list[FileChange], words: Words) -> Iterator[Hit]:
    paths = [file.path for file in files if is_edge_function(file.path) and file.status != "deleted"]
    if paths and patch.mapped is not None:
        from leadtech_bmad_mcp.checks.routes.edge_guards import unguarded_edge_functions

        yield from unguarded_edge_functions(patch, patch.mapped, paths, words)


def missing(patch: Patch, words: Words) -> Iterator[Hit]:
    files = code_files(patch.change)
    scripts = [file for file in files if file.language in SCRIPT_LANGUAGES and file.status != "deleted"]
    clients = [file.path for file in scripts if _may_add_request(file)]
    shared = [file.path for file in scripts if _holds(_BASE_URL, file.removed_text) or _changes_named_paths(file)]
    servers = [file for file in files if takes_away(file) and _may_remove_route(file)]
    if (clients or shared or servers) and patch.mapped is not None:
        from leadtech_bmad_mcp.checks.routes.requests import missing_routes

        hits = [
            _unless_left_for_later(patch, hit, words) for hit in missing_routes(patch.mapped, clients, shared, servers)
        ]
        if hits:
            from leadtech_bmad_mcp.checks.routes.unbuilt import weighed

            yield from weighed(patch, hits)
    yield from _missing_edge_functions(patch, files)


def _missing_edge_functions(patch: Patch, files: list[FileChange]) -> Iterator[Hit]:
    callers = [file.path for file in files if file.added_text and ".invoke" in file.after]
    gone = [file.old_path or file.path for file in patch.change.files if file.old_path or file.status == "deleted"]
    if (callers or any("supabase/functions/" in path for path in gone)) and patch.mapped is not None:
        from leadtech_bmad_mcp.checks.routes.edge_functions import missing_edge_functions

        yield from missing_edge_functions(patch.mapped, callers)


def dead_links(patch: Patch, words: Words) -> Iterator[Hit]:
    scripts = [file for file in code_files(patch.change) if file.language in SCRIPT_LANGUAGES]
    linking = [file.path for file in scripts if _may_add_link(file)]
    tables = [file.path for file in scripts if _changes_named_paths(file)]
    gone = [file.old_path or file.path for file in patch.change.files if file.old_path or file.status == "deleted"]
    gone_pages = [path for path in gone if may_be_page(path)]
    gone_pages += [file.old_path or file.path for file in scripts if _holds(_LISTED_PAGE, file.removed_text)]
    if (linking or tables or gone_pages) and patch.mapped is not None:
        from leadtech_bmad_mcp.checks.routes.links import links_to_no_page

        for hit in links_to_no_page(patch, patch.mapped, linking, tables, gone_pages):
            yield _unless_left_for_later(patch, hit, words)


def declared_twice(patch: Patch) -> Iterator[Hit]:
    files = code_files(patch.change)
    new_pages = [file.path for file in files if (file.status == "added" or file.old_path) and may_be_page(file.path)]
    adds_route = any(declares_routes(file.after) and _holds(_STARTS_ROUTE, file.added_text) for file in files)
    if not (new_pages or adds_route) or patch.mapped is None:
        return
    from leadtech_bmad_mcp.checks.routes.twice import pages_declared_twice, routes_declared_twice, segments_named_twice

    yield from pages_declared_twice(patch.mapped, new_pages)
    yield from segments_named_twice(patch.mapped, new_pages)
    if adds_route:
        yield from routes_declared_twice(patch.mapped)


def shadowed(patch: Patch) -> Iterator[Hit]:
    files = [file for file in code_files(patch.change) if declares_routes(file.after)]
    paths = [file.path for file in files if _holds(_STARTS_ROUTE, file.added_text)]
    if paths and patch.mapped is not None:
        from leadtech_bmad_mcp.checks.routes.twice import shadowed_routes

        yield from shadowed_routes(patch.mapped, paths)


def shut_out(patch: Patch, words: Words) -> Iterator[Hit]:
    added = [file.path for file in code_files(patch.change) if file.status == "added" and is_route_file(file)]
    paths = [path for path in added if words.regex("sessionless_paths").search(path)]
    if paths and patch.mapped is not None:
        from leadtech_bmad_mcp.checks.routes.allow_lists import routes_shut_out

        yield from routes_shut_out(patch.mapped.after, paths)


def _unless_left_for_later(patch: Patch, hit: Hit, words: Words) -> Hit:
    """A path that the story gives to a later one is a note."""
    from leadtech_bmad_mcp.checks.reach.stories import Stories

    fixed_part = re.search(r"/\w[^{]*", hit.text)
    if fixed_part and Stories(patch).leave_for_later(words, fixed_part[0].rstrip("/")):
        return replace(hit, note=True)
    return hit


def _holds(pattern: str, text: str) -> bool:
    return compiled(pattern).search(text) is not None


def _may_add_route(file: FileChange) -> bool:
    if is_route_file(file) or "use server" in file.after:
        return _holds(_STARTS_HANDLER, file.added_text)
    starts = f"{_STARTS_ROUTE}|{_STARTS_HANDLER}" if file.language == "python" else _STARTS_ROUTE
    return declares_routes(file.after) and _holds(starts, file.added_text)


def _may_remove_guard(file: FileChange) -> bool:
    if _NEXT_MIDDLEWARE.search(file.path):
        return takes_away(file)
    if not _holds(_GUARD_WORDS, file.removed_text):
        return False
    if is_route_file(file) or "use server" in file.before:
        return True
    return declares_routes(file.before) or _holds(_HOLDS_GUARDS, file.before)


def _may_add_link(file: FileChange) -> bool:
    return _holds(_LINKS, file.added_text) or (_holds(_PATH_TEXT, file.added_text) and _holds(_LINKS, file.after))


def _changes_named_paths(file: FileChange) -> bool:
    """Whether the file changes a path that other files may know by its name."""
    return _holds(_NAMED_PATH, file.removed_text) and _holds(_NAMED_PATH, file.added_text)


def _may_add_request(file: FileChange) -> bool:
    if not _holds(_SENDS, file.after):
        return False
    without_links = compiled(_LINK_START).sub("", file.added_text)
    return _holds(_PATH_TEXT, without_links) or _holds(_REQUEST_PARTS, file.added_text + file.removed_text)


def _may_remove_route(file: FileChange) -> bool:
    if is_route_file(file):
        return bool(file.old_path) or file.status == "deleted" or "export" in file.removed_text
    return declares_routes(file.before) and _holds(f"{_STARTS_ROUTE}|{_PATH_TEXT}|def ", file.removed_text)
