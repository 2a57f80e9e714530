"""A new table of a Supabase project that lacks the row-level security which its other tables have."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.schemas.history import History
from leadtech_bmad_mcp.codebase.schemas.migration_files import sequence_of
from leadtech_bmad_mcp.codebase.schemas.sql_files import read_protected_tables
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.rulebook.hit import Hit

_MIGRATIONS_THAT_SHOW_A_HABIT = 3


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
                is_habit = _has_stopped_protecting(mapped.before, sequence_of(path), protected)
                excerpt = codebase.line(path, step.line)
                yield Hit(path, step.line, detail, excerpt, step.table, certain=False, note=is_habit)


def _has_stopped_protecting(codebase: Codebase, sequence: str, protected: set[str | None]) -> bool:
    """Tell whether the latest migrations that made tables protected none, as after a move to a server of its own."""
    history = codebase.view(History)
    makers = set(codebase.files_with("create table"))
    latest = [path for path in history.sequences.get(sequence, []) if path in makers][-_MIGRATIONS_THAT_SHOW_A_HABIT:]
    steps = [step for migration in history.migrations(latest).values() for step in migration.steps]
    created = {step.table for step in steps if step.action == "create" and not step.column}
    return len(latest) == _MIGRATIONS_THAT_SHOW_A_HABIT and bool(created) and created.isdisjoint(protected)


def _is_revoked(table: str, sql: str) -> bool:
    """Tell whether the migration takes the table away from the public key's role."""
    return re.search(rf"(?i)\bREVOKE\s+ALL\b[^;]*\b{re.escape(table)}\b[^;]*\banon\b", sql) is not None
