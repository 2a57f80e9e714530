"""A column that the change adds to Supabase's generated types, and that no migration adds."""

from collections.abc import Iterator

from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.schemas.generated_types import read_typed_columns
from leadtech_bmad_mcp.codebase.schemas.history import History
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.enumerations import in_a_sentence, in_backticks
from leadtech_bmad_mcp.rulebook.hit import Hit


def new_typed_drift(mapped: MappedChange, paths: list[str]) -> Iterator[Hit]:
    for path in paths:
        known = mapped.before.facts(read_typed_columns, mapped.path_before(path)) or {}
        lines = {}
        for (table, column), line in (mapped.after.facts(read_typed_columns, path) or {}).items():
            if column and (table, column) not in known and _is_unmade(mapped.after, table, column):
                lines[f"{table}.{column}"] = line
        if lines:
            line = min(lines.values())
            detail = f"no migration adds {in_a_sentence(in_backticks(lines))}"
            yield Hit(path, line, detail, mapped.after.line(path, line), " ".join(lines), certain=False)


def _is_unmade(codebase: Codebase, table: str, column: str) -> bool:
    """Only a table that the migrations create is held to them."""
    history = codebase.view(History)
    states = [state for state in history.states(table) if state.exists]
    if not states or any(state.has_unknown_columns or column in state.columns for state in states):
        return False
    return not history.may_make(column)
