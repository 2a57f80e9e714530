"""A function that runs with its owner's rights, and whose tables the caller's search path decides."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.codebase.schemas.sql_files import uses_in
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.source import Source

_FUNCTION = re.compile(
    r"(?is)\bCREATE\s+(?:OR\s+REPLACE\s+)?(?:FUNCTION|PROCEDURE)\s+(?P<name>[\w.\"]+)[^;$]*+"
    r"(?:(?P<quote>\$\w*\$)(?P<body>.*?)(?:(?P=quote)|\Z))?[^;]*"
)
_DEFINER = re.compile(r"(?i)\bSECURITY\s+DEFINER\b")
_HEADER_OF_A_DUMP = "SELECT pg_catalog.set_config('search_path', '', false);"


def without_search_path(source: Source) -> Iterator[Hit]:
    """Yield a flag for a function that names a table without its schema, and a note for any other."""
    code = source.view("code")
    altered = " ".join(re.findall(r"(?i)\bALTER\s+FUNCTION\s([^;]{0,500}?)search_path", code))
    pinned = set(re.findall(r"\w+", altered.lower()))
    # A dump shows what the database has already.
    is_dump = _HEADER_OF_A_DUMP in source.text
    for function in _FUNCTION.finditer(code):
        definer = _DEFINER.search(code, *function.span())
        name = function["name"].replace('"', "").rpartition(".")[2].lower()
        if definer is None or name in pinned or "search_path" in source.text[slice(*function.span())].lower():
            continue
        table = _unqualified_table(function[0])
        detail = f"`{name}` names `{table}` without its schema" if table else f"`{name}`"
        yield replace(source.hit(*definer.span(), detail), note=is_dump or not table)


def _unqualified_table(function: str) -> str:
    # The reader takes `public.carts` for `carts`, and leaves out the tables of any other schema.
    qualified = re.sub(r'(?i)\bpublic"?\.', lambda found: f"_{found[0]}", function)
    for use in uses_in(re.sub(r"(?i)\bPERFORM\b", "SELECT", qualified)):
        if not use.table.startswith("pg_"):
            return use.table
    return ""
