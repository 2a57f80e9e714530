"""A new migration that alters a table which nothing creates."""

from collections.abc import Iterator

from leadtech_bmad_mcp.checks.schemas.changed import changed_migrations
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.schemas.catalogue import ModelCatalogue
from leadtech_bmad_mcp.codebase.schemas.history import History
from leadtech_bmad_mcp.codebase.schemas.migration_files import is_migration, sequence_of
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.rulebook.hit import Hit


def alterations_of_no_table(mapped: MappedChange) -> Iterator[Hit]:
    history = mapped.after.view(History)
    added = [file.path for file in changed_migrations(mapped.change) if file.status == "added"]
    for path, migration in history.migrations(added).items():
        sequence = sequence_of(path)
        if sequence not in mapped.before.view(History).sequences or history.is_django(sequence):
            continue
        for step in migration.steps:
            if not step.column or step.is_conditional or "." in step.table:
                continue
            if not _may_be_created(mapped.after, step.table) and _would_be_known(mapped, sequence, step.table):
                detail = f"no migration creates the table `{step.table}`, which this one alters"
                yield Hit(path, step.line, detail, mapped.after.line(path, step.line), step.table, certain=False)


def _may_be_created(codebase: Codebase, table: str) -> bool:
    """Tell whether any SQL or program of the project makes a table of this name."""
    makers = set(codebase.files_with(f"create table {table}"))
    paths = [path for path in codebase.files_with(table) if path in makers or is_migration(path)]
    for migration in codebase.view(History).migrations(paths).values():
        made = [step.new_name or step.table for step in migration.steps if not step.column]
        if table in made or migration.has_unknown_steps:
            return True
    return False


def _would_be_known(mapped: MappedChange, sequence: str, table: str) -> bool:
    """Tell whether the earlier migrations start from nothing, or a whole schema of models lacks the table."""
    if mapped.before.view(History).is_complete(sequence):
        return True
    catalogue = mapped.after.view(ModelCatalogue)
    return catalogue.has_whole_schema and not catalogue.with_table(table)
