"""A query that names a table or a column which the schema lacks."""

import functools
import re
from collections.abc import Iterable, Iterator

from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.checks.schemas.alterations import alterations_of_no_table
from leadtech_bmad_mcp.checks.schemas.changed import changed_migrations, changed_model_files
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.schemas.allowed_values import AllowedValues
from leadtech_bmad_mcp.codebase.schemas.catalogue import ModelCatalogue, PlacedModel
from leadtech_bmad_mcp.codebase.schemas.history import History
from leadtech_bmad_mcp.codebase.schemas.migration_files import is_migration
from leadtech_bmad_mcp.codebase.schemas.model import QueriedName
from leadtech_bmad_mcp.codebase.schemas.models import read_enum_values
from leadtech_bmad_mcp.codebase.schemas.queries import read_queried_names
from leadtech_bmad_mcp.codebase.schemas.tables import Tables
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.enumerations import first_few, in_backticks
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.words import Words

_NAMED_IN_A_MESSAGE = 4
_USERS_OF_A_LIVE_COLUMN = 3
_FILES_SAMPLED = 60
_FEWEST_TABLES_MADE_ELSEWHERE = 2
_SHARE_OF_TABLES_MADE_ELSEWHERE = 0.2


def new_unknown_names(mapped: MappedChange, querying: list[str], words: Words) -> Iterator[Hit]:
    """Yield one hit for each table, at the first query that has it wrong."""
    users = mapped.after.files_with(*_removed_names(mapped))
    users = [path for path in users if mapped.after.role(path) == "product" and not is_migration(path)]
    is_schema_open = functools.cache(lambda: _has_tables_made_elsewhere(mapped.before, words))
    hits_by_table: dict[tuple[str, bool], list[Hit]] = {}
    for hit in (*_new_hits(mapped, querying, users, words), *alterations_of_no_table(mapped)):
        # A name that a model lacks fails whatever the database has.
        is_established = not hit.certain and _is_established(mapped.before, hit.text, words)
        if not hit.certain and "." not in hit.text:
            was_migrated = any(state.exists for state in mapped.before.view(History).states(hit.text))
            is_established = is_established or (not was_migrated and is_schema_open())
        # A wrong value is a fault of its own.
        table = hit.text if "=" in hit.text else hit.text.partition(".")[0]
        hits_by_table.setdefault((table, is_established), []).append(replace(hit, note=is_established))
    for first, *others in hits_by_table.values():
        details = [first.detail]
        names = [hit.text.partition(".")[2] for hit in others if hit.text != first.text]
        if names:
            details.append(f"it also lacks {_some_of(names)}")
        paths = [hit.path for hit in others if hit.path and hit.path != first.path]
        if paths:
            details.append(f"see also {_some_of(paths)}")
        text = " ".join(sorted({hit.text for hit in (first, *others)}))
        yield replace(first, detail="; ".join(details), text=text)


def _new_hits(mapped: MappedChange, querying: list[str], users: list[str], words: Words) -> Iterator[Hit]:
    """Look at every query of the `users` of something removed. In the other files, look only at the changed ones."""
    for path in sorted({*querying, *users}):
        uses = mapped.after.facts(read_queried_names, path) or []
        if path not in users:
            file = mapped.change.by_path[path]
            added = file.added_text
            uses = [use for use in uses if file.touches(use.line, use.line) or use.table in added]
        names = {(use.table, use.column) for use in uses}
        yield from new_faults(mapped, [path], functools.partial(_unknown_in, words=words, names=names))


def _is_established(before: Codebase, subject: str, words: Words) -> bool:
    """Tell whether the code already used this unknown name, which the live database may then have."""
    table, _, column = subject.partition(".")
    enough = _USERS_OF_A_LIVE_COLUMN if column else 1
    users = 0
    for path in before.files_with(subject):
        if before.role(path) == "product":
            users += any(_unknown_in(before, path, words, {(table, column)}))
        if users == enough:
            return True
    return False


def _has_tables_made_elsewhere(before: Codebase, words: Words) -> bool:
    """Tell whether the project already used many tables that it does not describe, as with a shared database."""
    paths = before.files_with("from select eq", "table select execute", "select from where")
    programs = [path for path in paths if before.role(path) == "product" and not path.endswith(".sql")]
    used: set[str] = set()
    for uses in before.facts_by_path(read_queried_names, programs[:_FILES_SAMPLED]).values():
        used.update(use.table.lower() for use in uses or () if use.through in ("sql", "supabase") and not use.column)
    tables = before.view(Tables)
    unknown = [name for name in used if not words.regex("system_tables").fullmatch(name) and tables.surely_lacks(name)]
    return len(unknown) >= max(_FEWEST_TABLES_MADE_ELSEWHERE, _SHARE_OF_TABLES_MADE_ELSEWHERE * len(used))


def _some_of(names: list[str]) -> str:
    return first_few(in_backticks(dict.fromkeys(names)), _NAMED_IN_A_MESSAGE)


def _removed_names(mapped: MappedChange) -> Iterator[str]:
    """Yield the words that a query holds if it names something that the change takes out of the schema."""
    changed = changed_migrations(mapped.change)
    after = mapped.after.view(History).migrations(file.path for file in changed)
    before = mapped.before.view(History).migrations(file.path for file in changed if file.removed_text)
    steps = [step for migration in after.values() for step in migration.steps]
    yield from (f"{step.table} {step.column}" for step in steps if step.action in ("drop", "rename"))
    made = {(step.table, step.column) for step in steps}
    for migration in before.values():
        yield from (f"{step.table} {step.column}" for step in migration.steps if (step.table, step.column) not in made)
    paths = [file.path for file in changed_model_files(mapped.change) if file.removed_text]
    kept = set(_declared_names(mapped.after, paths))
    old_paths = [mapped.path_before(path) for path in paths]
    yield from (name for name in _declared_names(mapped.before, old_paths) if name not in kept)


def _declared_names(codebase: Codebase, paths: list[str]) -> Iterator[str]:
    for path in paths:
        if path.endswith(".prisma"):
            yield from (value.name for value in codebase.facts(read_enum_values, path) or ())
    catalogue = codebase.view(ModelCatalogue)
    for placed in catalogue.in_files(paths):
        model = catalogue.with_inherited(placed).model
        if model.orm is not None:
            yield model.name
            yield from (f"{model.name} {field.name}" for field in model.fields)
            yield from (f"{model.table} {field.column}" for field in model.fields if model.table and field.column)


def _unknown_in(codebase: Codebase, path: str, words: Words, names: set[tuple[str, str]]) -> Iterator[Fault]:
    """Yield a fault for each use of one of these tables and columns that the schema lacks."""
    for use in codebase.facts(read_queried_names, path) or ():
        if (use.table, use.column) not in names:
            continue
        if use.through in ("model", "constructor"):
            yield from _unknown_attribute(codebase, codebase.view(ModelCatalogue).named(path, use.table), use)
        elif use.through == "prisma":
            yield from _unknown_to_prisma(codebase, use)
        elif use.through == "drizzle":
            yield from _unknown_to_drizzle(codebase, use)
        elif use.through == "embedding":
            if codebase.view(Tables).surely_lacks_relation(use.table.lower(), use.column.lower()):
                detail = f"no foreign key among the API's tables joins `{use.table}` to the embedded `{use.column}`"
                yield Fault(f"{use.table}.{use.column}=embedded", use.line, detail, certain=False)
        elif use.through == "function":
            if codebase.view(Tables).surely_lacks_function(use.table):
                yield Fault(use.table, use.line, f"no migration creates the function `{use.table}`", certain=False)
        elif not words.regex("system_tables").fullmatch(use.table.lower()):
            yield from _unknown_in_database(codebase, path, use)


def _hint(name: str, known: Iterable[str]) -> str:
    import difflib

    near = difflib.get_close_matches(name, sorted(known), n=1, cutoff=0.75)
    return f" (it has `{near[0]}`)" if near else ""


def _unknown_attribute(codebase: Codebase, placed: PlacedModel | None, use: QueriedName) -> Iterator[Fault]:
    if placed is None or placed.model.orm is None or placed.model.has_unknown_fields:
        return
    model = placed.model
    names = {field.name for field in model.fields}
    if use.column in names or use.column in model.other_names:
        return
    if use.through == "constructor" and "__init__" in names:
        return
    if model.orm in ("sqlalchemy", "django") and codebase.view(ModelCatalogue).may_be_given(use.column):
        return
    detail = f"`{model.name}` in `{placed.path}` has no `{use.column}`{_hint(use.column, names)}"
    yield Fault(f"{model.name}.{use.column}", use.line, detail)


def _unknown_to_drizzle(codebase: Codebase, use: QueriedName) -> Iterator[Fault]:
    catalogue = codebase.view(ModelCatalogue)
    models = catalogue.drizzle_models
    named = [placed for placed in models if placed.model.name == use.table]
    if len(named) == 1 and use.column:
        yield from _unknown_attribute(codebase, catalogue.with_inherited(named[0]), use)
    elif models and not named and not use.column and not catalogue.may_be_drizzle_alias(use.table):
        hint = _hint(use.table, (placed.model.name for placed in models))
        yield Fault(use.table, use.line, f"the Drizzle schema has no table `{use.table}`{hint}", certain=False)


def _unknown_to_prisma(codebase: Codebase, use: QueriedName) -> Iterator[Fault]:
    all_models = codebase.view(ModelCatalogue).prisma_models
    placed = _prisma_model(all_models, use.table)
    if all_models and placed is None and not use.column:
        hint = _hint(use.table, (other.model.name for other in all_models))
        yield Fault(use.table, use.line, f"the Prisma schema has no model for `{use.table}`{hint}")
    for relation in use.relations:
        related = [field.related for field in placed.model.fields if field.name == relation] if placed else []
        placed = _prisma_model(all_models, related[0]) if related else None
    if placed is None or not use.column:
        return
    faults = list(_unknown_attribute(codebase, placed, use))
    # An extension of the client can add computed fields.
    if faults and not codebase.files_with(f"$extends needs {use.column}"):
        yield from faults
    yield from _misused_field(codebase, placed, use)


def _prisma_model(all_models: list[PlacedModel], name: str) -> PlacedModel | None:
    """Return the model of this name, with the fields that it has in any of the project's schemas."""
    models = [placed for placed in all_models if placed.model.name.lower() == name.lower()]
    if not models:
        return None
    fields = tuple(field for placed in models for field in placed.model.fields)
    keys = tuple(key for placed in models for key in placed.model.other_names)
    return PlacedModel(models[0].path, replace(models[0].model, fields=fields, other_names=keys))


def _misused_field(codebase: Codebase, placed: PlacedModel, use: QueriedName) -> Iterator[Fault]:
    """Yield a fault for a column that is included as a relation, or is given a value that its enum lacks."""
    fields = [field for field in placed.model.fields if field.name == use.column]
    subject = f"{placed.model.name}.{use.column}"
    if len({field.definition for field in fields}) != 1:
        return
    if use.is_included and fields[0].column:
        yield Fault(f"{subject}=included", use.line, f"`{subject}` is no relation, so `include` refuses it")
    if not use.value:
        return
    enum = re.split(r"\W", fields[0].definition)[0]
    values = [value.name for value in codebase.facts(read_enum_values, placed.path) or () if value.enum == enum]
    if values and use.value not in values:
        detail = f"the enum `{enum}` in `{placed.path}` has no `{use.value}`{_hint(use.value, values)}"
        yield Fault(f"{subject}={use.value}", use.line, detail)


def _unknown_in_database(codebase: Codebase, path: str, use: QueriedName) -> Iterator[Fault]:
    tables = codebase.view(Tables)
    name = use.table.lower()
    column = use.column.lower()
    if tables.is_in_own_database(path, name, column):
        return
    # A migration may use what it, or a later one, then removes.
    if is_migration(path) and (tables.removal(name, column) or tables.removal(name, "")):
        return
    limit = codebase.view(AllowedValues).refusing(name, column, use.value) if use.value else None
    if limit:
        detail = f"{limit} does not allow `{use.value}` in `{use.table}.{use.column}`"
        yield Fault(f"{name}.{use.column}={use.value}", use.line, detail, certain=False)
    if not column and tables.surely_lacks(name):
        removal = tables.removal(name, "")
        detail = (
            f"`{removal}` removes the table `{use.table}`"
            if removal
            else f"no migration or model creates the table `{use.table}`"
        )
        yield Fault(name, use.line, detail, certain=bool(removal))
    elif column and tables.surely_lacks_column(name, column):
        removal = tables.removal(name, column)
        detail = f"the table `{use.table}` has no column `{use.column}`"
        detail += f", since `{removal}` removes it" if removal else _hint(column, tables.columns(name))
        yield Fault(f"{name}.{use.column}", use.line, detail, certain=bool(removal))
