"""A new table of a Supabase project that lacks the row-level security which its other tables have."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.codebase.schemas.history import History
from leadtech_bmad_mcp.codebase.schemas.migration_files import sequence_of
from leadtech_bmad_mcp.codebase.schemas.sql_files import read_protected_tables
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.rulebook.hit import Hit


def new_unprotected_tables(mapped: MappedChange, paths: list[str]) -> Iterator[Hit]:
    codebase = mapped.after
    enabling = [path for path in codebase.files_with("enable row level security") if path.endswith(".sql")]
    protected = {
        name for names in codebase.facts_by_path(read_protected_tables, enabling).values() for name in names or ()
    }
    if not protected or None in protected:
        return
    history = codebase.view(History)
    for path, migration in history.migrations(paths).items():
        for step in migration.steps:
            if step.action != "create" or step.column or "." in step.table or step.table in protected:
                continue
            state = history.state(sequence_of(path), step.table)
            # Views and temporary tables are among those whose columns are not known.
            is_new_table = state.exists and not state.has_unknown_columns and not state.repeated_creations
            if is_new_table and not _is_revoked(step.table, codebase.text(path) or ""):
                detail = f"no migration enables it on `{step.table}`, as they do on `{min(filter(None, protected))}`"
                yield Hit(path, step.line, detail, codebase.line(path, step.line), step.table, certain=False)


def _is_revoked(table: str, sql: str) -> bool:
    """Tell whether the migration takes the table away from the public key's role."""
    return re.search(rf"(?i)\bREVOKE\s+ALL\b[^;]*\b{re.escape(table)}\b[^;]*\banon\b", sql) is not None
