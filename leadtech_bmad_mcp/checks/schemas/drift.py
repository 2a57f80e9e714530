"""A change to a model that no migration makes."""

import posixpath
from collections.abc import Iterator

from msgspec import Struct

from leadtech_bmad_mcp.change.roles import is_archived
from leadtech_bmad_mcp.checks.reach.stories import Stories
from leadtech_bmad_mcp.checks.schemas.changed import changed_migrations, changed_model_files
from leadtech_bmad_mcp.checks.schemas.conditions import deploys_migrations, pushes_schema
from leadtech_bmad_mcp.codebase.codebase import Codebase, folders_above
from leadtech_bmad_mcp.codebase.schemas.catalogue import ModelCatalogue, PlacedModel
from leadtech_bmad_mcp.codebase.schemas.history import History, TableState
from leadtech_bmad_mcp.codebase.schemas.migration_files import JOURNAL, is_migration
from leadtech_bmad_mcp.codebase.schemas.model import Field, Model, Orm, snake_case
from leadtech_bmad_mcp.codebase.schemas.models import read_enum_values
from leadtech_bmad_mcp.codebase.schemas.tables import Tables
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch

_NAMED_IN_A_MESSAGE = 6
# These tools write the migrations from the models, so the two never differ on purpose.
_GENERATING: tuple[Orm, ...] = ("prisma", "drizzle", "django")


class _Drift(Struct, frozen=True):
    verb: str
    """What a migration should do: creates, adds, drops or alters."""
    name: str
    line: int


def new_drift(patch: Patch, mapped: MappedChange) -> Iterator[Hit]:
    """Yield one hit for the changed models of a file. The new tables of all files are one hit."""
    new_tables: list[_Drift] = []
    first_path = ""
    for path, drifts in _drifts_by_file(mapped):
        if _are_new_tables(drifts):
            new_tables += drifts
            first_path = first_path or path
        else:
            yield _hit(patch, mapped, path, drifts)
    if new_tables:
        yield _hit(patch, mapped, first_path, new_tables)


def _drifts_by_file(mapped: MappedChange) -> Iterator[tuple[str, list[_Drift]]]:
    paths = sorted({file.path for file in changed_model_files(mapped.change)} | _losing_migrations(mapped))
    before = mapped.before.view(ModelCatalogue)
    old_paths = [mapped.path_before(path) for path in paths]
    old_models = [before.with_inherited(placed) for placed in before.in_files(old_paths)]
    old_by_table = {placed.model.table: placed for placed in old_models}
    catalogue = mapped.after.view(ModelCatalogue)
    has_new_migrations = bool(changed_migrations(mapped.change))
    for path in paths:
        # `drizzle-kit pull` writes the database's own state beside the migrations.
        if posixpath.join(posixpath.dirname(path), JOURNAL) in mapped.after.paths:
            continue
        # The migrations that were put aside with these models are not read.
        if is_archived(path) and mapped.path_before(path) != path:
            continue
        models = [catalogue.with_inherited(placed) for placed in catalogue.in_files([path]) if placed.model.table]
        # Two files may describe one table, each for its own database.
        own_by_table = {old.model.table: old for old in old_models if old.path == mapped.path_before(path)}
        drifts = []
        for placed in models:
            old = own_by_table.get(placed.model.table) or old_by_table.get(placed.model.table)
            if has_new_migrations or old is None or _stored(old.model) != _stored(placed.model):
                drifts += _new_in_model(mapped, placed, old)
        if drifts and not _is_migrated(mapped.after, models):
            continue
        if not path.endswith(".py"):
            drifts += _unmade_enum_values(mapped, path)
        if drifts:
            yield path, drifts


def _losing_migrations(mapped: MappedChange) -> set[str]:
    """Return the files whose models have a table that a deleted or an edited migration was about."""
    paths = [file.path for file in changed_migrations(mapped.change) if file.status in ("deleted", "modified")]
    migrations = mapped.before.view(History).migrations(paths).values()
    tables = {step.table for migration in migrations for step in migration.steps}
    return {placed.path for table in tables for placed in mapped.after.view(ModelCatalogue).with_table(table)}


def _stored(model: Model) -> dict[str, str]:
    return {field.column: field.definition for field in model.fields if field.column}


def _new_in_model(mapped: MappedChange, placed: PlacedModel, old: PlacedModel | None) -> list[_Drift]:
    drifts = list(_unmade(mapped.after, placed))
    if old is None:
        return drifts
    if drifts:
        known = {drift.name for drift in _unmade(mapped.before, old)}
        was_never_created = drifts[0].verb == "creates" and drifts[0].name in known
        drifts = [drift for drift in drifts if drift.name not in known]
        if was_never_created:
            drifts = [_addition(placed.model, field) for field in _new_columns(placed.model, old.model)]
    if placed.model.orm in _GENERATING:
        drifts += _undropped(mapped.after, placed, old.model)
        if not changed_migrations(mapped.change):
            drifts += _unaltered(mapped.after, placed, old.model)
    return drifts


def _states(codebase: Codebase, placed: PlacedModel) -> list[TableState]:
    """Return the model's table from each sequence of migrations that has it."""
    history = codebase.view(History)
    table = placed.model.table.lower()
    if placed.model.orm == "django":
        states = [history.state(sequence, table) for sequence in _django_sequences(codebase, placed.path)]
    else:
        states = history.states(table)
        if "." in table and any(state.exists for state in states):
            states += history.states(table.rpartition(".")[2])
        elif not any(state.creation for state in states):
            # A setting that the model does not show may put the table in another schema.
            for name in history.qualified_names(table):
                states += [state for state in history.states(name) if state.creation]
    return [state for state in states if state.exists]


def _django_sequences(codebase: Codebase, path: str) -> list[str]:
    """Return the folder of migrations of the app that holds a file, if it has one."""
    folders = [posixpath.join(folder, "migrations") for folder in folders_above(path)]
    return [folder for folder in folders if folder in codebase.folders][:1]


def _spellings(field: Field, model: Model) -> set[str]:
    """Return what the column may be called. Drizzle and TypeORM have a setting that turns every name to snake case."""
    if model.orm in ("drizzle", "typeorm") and field.column.startswith(field.name):
        return {field.column.lower(), snake_case(field.column)}
    return {field.column.lower()}


def _unmade(codebase: Codebase, placed: PlacedModel) -> Iterator[_Drift]:
    model = placed.model
    states = _states(codebase, placed)
    if not states:
        # A migration may give the table's schema by a constant, or by the search path.
        schema, _, name = model.table.rpartition(".")
        is_named = bool(schema) and any(map(is_migration, codebase.files_with(name)))
        if not is_named and not _may_be_made(codebase, model):
            yield _Drift("creates", model.name if model.orm == "django" else model.table, model.line)
        return
    if any(state.has_unknown_columns for state in states):
        return
    columns = set().union(*(state.columns for state in states))
    for field in model.fields:
        spellings = _spellings(field, model)
        is_missing = field.column and columns.isdisjoint(spellings)
        if is_missing and not any(_may_be_made(codebase, model, name) for name in spellings):
            yield _addition(model, field)


def _may_be_made(codebase: Codebase, model: Model, column: str = "") -> bool:
    """Tell whether a migration that is not wholly understood, or other SQL that is run, may make it."""
    history = codebase.view(History)
    tables = codebase.view(Tables)
    table = model.table.lower()
    if history.may_make(column or table) or tables.is_made_by_program(table, column):
        return True
    # Migrations in SQL that no tool wrote from the models are run by hand, in whichever folder they lie.
    are_sql = any(paths[0].endswith(".sql") for paths in history.sequences.values())
    return are_sql and model.orm not in _GENERATING and tables.is_made_by_sql_file(table, column)


def _addition(model: Model, field: Field) -> _Drift:
    return _Drift("adds", f"{model.table}.{field.column}", field.line)


def _new_columns(model: Model, old: Model) -> list[Field]:
    old_columns = _stored(old)
    return [field for field in model.fields if field.column and field.column not in old_columns]


def _unmade_enum_values(mapped: MappedChange, path: str) -> Iterator[_Drift]:
    """Yield the new values of the enums which a migration has made into types."""
    earlier = mapped.before.facts(read_enum_values, mapped.path_before(path)) or ()
    known = {(value.stored_enum, value.stored_name) for value in earlier}
    for value in mapped.after.facts(read_enum_values, path) or ():
        enum, name = value.stored_enum, value.stored_name
        if (enum, name) in known or not any(map(is_migration, mapped.after.files_with(f"CREATE TYPE ENUM {enum}"))):
            continue
        if not any(map(is_migration, mapped.after.files_with(f"{enum} {name}"))):
            yield _Drift("adds", f"{enum}.{name}", value.line)


def _undropped(codebase: Codebase, placed: PlacedModel, old: Model) -> Iterator[_Drift]:
    model = placed.model
    kept = {name for field in model.fields for name in (*_spellings(field, model), field.name.lower())}
    for field in old.fields:
        spellings = _spellings(field, old)
        is_gone = field.column and kept.isdisjoint(spellings) and not model.has_unknown_fields
        if is_gone and any(state.columns & spellings for state in _states(codebase, placed)):
            yield _Drift("drops", f"{model.table}.{field.column}", model.line)


def _unaltered(codebase: Codebase, placed: PlacedModel, old: Model) -> Iterator[_Drift]:
    definitions = _stored(old)
    for field in placed.model.fields:
        is_altered = definitions.get(field.column, field.definition) != field.definition
        if is_altered and _states(codebase, placed):
            yield _Drift("alters", f"{placed.model.table}.{field.column}", field.line)


def _is_migrated(codebase: Codebase, models: list[PlacedModel]) -> bool:
    """Tell whether the project's migrations are for these models, and not only for another database."""
    history = codebase.view(History)
    first = models[0]
    if first.model.orm == "django":
        # This setting keeps an app's migrations elsewhere.
        return bool(_django_sequences(codebase, first.path)) or not codebase.files_with("MIGRATION_MODULES")
    if not history.sequences:
        return not _has_unread_migrations(codebase, models)
    if any(_states(codebase, placed) for placed in models):
        return True
    for sequence, paths in history.sequences.items():
        is_for_tool = {
            "prisma": paths[0].endswith("/migration.sql"),
            "drizzle": f"{sequence}/{JOURNAL}" in codebase.paths or "drizzle" in sequence,
            "typeorm": paths[0].endswith((".ts", ".js")),
            "sqlalchemy": sequence.endswith("versions"),
        }
        if is_for_tool[first.model.orm or "sqlalchemy"]:
            return True
    return False


def _has_unread_migrations(codebase: Codebase, models: list[PlacedModel]) -> bool:
    """Tell whether code that its path calls a migration names one of these tables, as a hand-made runner does."""
    holders = codebase.files_with(*(placed.model.table for placed in models))
    return any("migrat" in path.lower() and codebase.role(path) in ("product", "script") for path in holders)


def _migrates_tables(codebase: Codebase) -> bool:
    """Tell whether any migration makes a table or a column. Those of policies or functions alone do not."""
    history = codebase.view(History)
    for paths in history.sequences.values():
        for path in paths:
            if any(step.action == "create" for step in history.migrations([path])[path].steps):
                return True
    return False


def _creates_tables_at_start(codebase: Codebase) -> bool:
    """Tell whether SQLAlchemy makes the tables from the models, and no migration makes any."""
    callers = codebase.files_with("metadata create_all")
    is_called = any(codebase.role(path) != "test" and not is_archived(path) for path in callers)
    return is_called and not _migrates_tables(codebase)


def _hit(patch: Patch, mapped: MappedChange, path: str, drifts: list[_Drift]) -> Hit:
    names_by_verb: dict[str, list[str]] = {}
    for drift in drifts[:_NAMED_IN_A_MESSAGE]:
        names_by_verb.setdefault(drift.verb, []).append(f"`{drift.name}`")
    detail = "no migration " + " or ".join(f"{verb} {', '.join(names)}" for verb, names in names_by_verb.items())
    if len(drifts) > _NAMED_IN_A_MESSAGE:
        detail += f" (and {len(drifts) - _NAMED_IN_A_MESSAGE} more)"
    line = drifts[0].line
    excerpt = mapped.after.line(path, line)
    is_note = _has_no_use_for_migrations(mapped, path, drifts) or _may_follow_later(patch, mapped, drifts)
    return Hit(path, line, detail, excerpt, " ".join(drift.name for drift in drifts), note=is_note)


def _are_new_tables(drifts: list[_Drift]) -> bool:
    return all(drift.verb == "creates" for drift in drifts)


def _has_no_use_for_migrations(mapped: MappedChange, path: str, drifts: list[_Drift]) -> bool:
    """A project that has had models and never migrated a table pushes its schema, or keeps it elsewhere."""
    if path.endswith(".py") and _are_new_tables(drifts) and _creates_tables_at_start(mapped.after):
        return True
    if not path.endswith(".py") and pushes_schema(mapped.after, path):
        return True
    had_models = mapped.before.view(ModelCatalogue).has_whole_schema or mapped.before.files_with(
        "typeorm Entity Column"
    )
    return bool(had_models) and not _migrates_tables(mapped.before)


def _may_follow_later(patch: Patch, mapped: MappedChange, drifts: list[_Drift]) -> bool:
    """Tell whether the tables are new in unfinished work: a story in progress, or a schema that no database has yet."""
    if not _are_new_tables(drifts) or changed_migrations(mapped.change):
        return False
    stories = Stories(patch)
    if stories.are_finished:
        return False
    has_database = _migrates_tables(mapped.before) or deploys_migrations(mapped.after)
    return stories.are_in_progress or not has_database
