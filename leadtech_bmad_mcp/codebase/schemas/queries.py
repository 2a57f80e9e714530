"""The readers of a file's queries: the tables and columns that they name, and what they write."""

from leadtech_bmad_mcp.change.languages import PROGRAM_LANGUAGES
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.schemas.migrations import forward_sql
from leadtech_bmad_mcp.codebase.schemas.model import QueriedName, WritingFunction


def read_queried_names(file: FileText) -> list[QueriedName] | None:
    # With every file's facts in the cache, a call needs none of these.
    from leadtech_bmad_mcp.codebase.schemas import (
        drizzle,
        prisma,
        python_queries,
        sql_files,
        sql_queries,
        supabase,
        typeorm,
    )

    if file.language == "sql":
        return sorted(dict.fromkeys(sql_files.uses_in(forward_sql(file.text))), key=lambda use: use.line)
    if file.language not in PROGRAM_LANGUAGES:
        return None
    tree = file.whole_tree()
    uses = [*supabase.uses_in(tree, file.language), *sql_queries.uses_in(tree, file.language)]
    if file.language == "python":
        uses += python_queries.uses_in(tree)
    elif file.language != "dart":
        uses += prisma.uses_in(tree)
        uses += drizzle.uses_in(tree)
        uses += typeorm.uses_in(tree, file.text)
    return sorted(dict.fromkeys(uses), key=lambda use: use.line)


def read_writes(file: FileText) -> list[WritingFunction] | None:
    from leadtech_bmad_mcp.codebase.schemas import writes

    if file.language not in PROGRAM_LANGUAGES:
        return None
    return writes.functions_in(file.whole_tree(), file.language)
