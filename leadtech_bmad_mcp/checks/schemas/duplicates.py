"""A table or a column that two migrations create, or a table that two models declare."""

import posixpath
from collections.abc import Iterator

from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.checks.schemas.changed import changed_migrations, changed_model_files
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.schemas.catalogue import ModelCatalogue, PlacedModel
from leadtech_bmad_mcp.codebase.schemas.history import History, PlacedStep
from leadtech_bmad_mcp.codebase.schemas.migration_files import sequence_of
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.rulebook.hit import Hit

# MySQL's `ADD KEY` and `ADD INDEX` read like a column of that name.
_INDEX_WORDS = ("key", "index")


def new_duplicates(mapped: MappedChange) -> Iterator[Hit]:
    """Yield one hit for each table, although the change may hold both of its places."""
    migrations = [file.path for file in changed_migrations(mapped.change)]
    created = new_faults(mapped, migrations, _created_again)
    added = new_faults(mapped, migrations, _added_again)
    declared = new_faults(mapped, [file.path for file in changed_model_files(mapped.change)], _declared_again)
    reported = set()
    for hit in reversed([*added, *created, *declared]):
        if hit.text not in reported:
            reported.add(hit.text)
            yield hit


def _created_again(codebase: Codebase, path: str) -> Iterator[Fault]:
    """Yield the first table that the migration creates again. A copy of a whole schema is one fault."""
    history = codebase.view(History)
    for step in history.migrations([path])[path].steps:
        if step.action != "create" or step.column:
            continue
        state = history.state(sequence_of(path), step.table)
        if state.creation is None or not state.repeated_creations:
            continue
        own = PlacedStep(path, step)
        if own in state.repeated_creations:
            later, other = own, state.creation
        elif own == state.creation and state.repeated_creations[0].path != path:
            later = other = state.repeated_creations[0]
        else:
            continue
        detail = f"the table `{step.table}` is also created in `{other.path}:{other.step.line}`"
        skipped = [f"`{name}`" for name, placed in state.skipped_columns.items() if placed == later]
        if skipped:
            detail += f"; `IF NOT EXISTS` skips the second, so it never gets {', '.join(skipped)}"
        if skipped or not later.step.is_conditional:
            yield Fault(f"table {step.table}", step.line, detail, certain=False)
            return


def _added_again(codebase: Codebase, path: str) -> Iterator[Fault]:
    """Yield the first column that the migration adds although an earlier one did."""
    # Supabase and Prisma stop at the error. A project's own runner may pass over it.
    if "supabase" not in path.split("/") and not path.endswith("/migration.sql"):
        return
    history = codebase.view(History)
    steps = history.migrations([path])[path].steps
    for table in dict.fromkeys(step.table for step in steps if step.action == "create" and step.column):
        for first, again in history.state(sequence_of(path), table).repeated_additions:
            if again.path != path or first.path == path or again.step.column in _INDEX_WORDS:
                continue
            # A migration that is not wholly understood may drop the column in between.
            if not history.may_make(again.step.column):
                name = f"{table}.{again.step.column}"
                detail = f"the column `{name}` is already added in `{first.path}:{first.step.line}`"
                yield Fault(f"column {name}", again.step.line, detail, certain=False)
                return


def _declared_again(codebase: Codebase, path: str) -> Iterator[Fault]:
    catalogue = codebase.view(ModelCatalogue)
    folder = posixpath.dirname(path)
    models = [placed for placed in catalogue.in_files([path]) if placed.model.table and placed.model.orm != "django"]
    if not models:
        return
    ending = posixpath.splitext(path)[1]
    holders = codebase.files_with(*(name for placed in models for name in (placed.model.table, placed.model.name)))
    beside = [other for other in holders if other.endswith(ending) and posixpath.dirname(other) == folder]
    neighbours = list(catalogue.in_files(other for other in beside if codebase.role(other) == "product"))
    for placed in models:
        for other in neighbours:
            if _is_second_declaration(codebase, placed, other):
                detail = f"the table `{placed.model.table}` is also declared in `{other.path}:{other.model.line}`"
                yield Fault(f"table {placed.model.table}", placed.model.line, detail, certain=False)


def _is_second_declaration(codebase: Codebase, placed: PlacedModel, other: PlacedModel) -> bool:
    model = placed.model
    if (model.table, model.orm, model.dialect) != (other.model.table, other.model.orm, other.model.dialect):
        return False
    if model.may_be_redeclared or other.model.may_be_redeclared:
        return False
    if placed.path == other.path:
        # A name that a module declares twice is found as such.
        return other.model.line < model.line and (model.name != other.model.name or model.orm == "prisma")
    # Files beside each other may be the same schema for two kinds of database: `schema.ts` and `schema.sqlite.ts`.
    names = [
        {each.model.table for each in codebase.view(ModelCatalogue).in_files([one.path])} for one in (placed, other)
    ]
    is_variant = posixpath.basename(placed.path).partition(".")[0] == posixpath.basename(other.path).partition(".")[0]
    return not is_variant and not (len(names[0]) > 1 and names[0] == names[1])
