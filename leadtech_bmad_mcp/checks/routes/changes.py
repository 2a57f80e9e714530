"""Tells from its text alone whether a changed file can concern routes, so that most changes never open the map."""

import re
from typing import TYPE_CHECKING

from leadtech_bmad_mcp.change.languages import SCRIPT_LANGUAGES, language_of
from leadtech_bmad_mcp.change.model import Change, FileChange
from leadtech_bmad_mcp.project.regexes import compiled

if TYPE_CHECKING:
    from leadtech_bmad_mcp.codebase.codebase import Codebase


_ROUTE_FILE = re.compile(r"(?:^|/)(?:app/(?:.*/)?(?:route|[^/]*\+api)|pages/api/.*)\.[jt]sx?$")
_EDGE_FUNCTION = re.compile(r"(?:^|/)supabase/functions/[a-zA-Z][\w-]*/index\.[jt]s$")
_PAGE_FILE = re.compile(r"(?:^|/)(?:app|pages)/.*\.(?:[jt]sx?|mdx?)$")
_DECLARES_ROUTES = (
    r"(?i:(?:app|router|routes?|server|fastify|instance))\.(?:get|post|put|patch|delete|all|route|use|register)\b"
    r"|@Controller|@nestjs/core|Hono\b|Router\(|urlpatterns|include_router|@\w+\.(?:get|post|put|patch|delete)\("
    r"|\brest_framework\b|\bdjango\.(?:http|views|shortcuts|contrib\.auth)"
)


def code_files(change: Change) -> list[FileChange]:
    return [file for file in change.files if file.role == "product" and file.language in (*SCRIPT_LANGUAGES, "python")]


def product_scripts(codebase: "Codebase", paths: list[str]) -> list[str]:
    return [path for path in paths if language_of(path) in SCRIPT_LANGUAGES and codebase.role(path) == "product"]


def is_route_file(file: FileChange) -> bool:
    """Whether the file's path makes it an API route of Next.js or Expo."""
    return any(_ROUTE_FILE.search(path) for path in (file.path, file.old_path or ""))


def is_edge_function(path: str) -> bool:
    return _EDGE_FUNCTION.search(path) is not None


def may_be_page(path: str) -> bool:
    return _PAGE_FILE.search(path) is not None


def declares_routes(text: str) -> bool:
    return compiled(_DECLARES_ROUTES).search(text) is not None


def takes_away(file: FileChange) -> bool:
    return file.status == "deleted" or bool(file.old_path or file.removed_text)
