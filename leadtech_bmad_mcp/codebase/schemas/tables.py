"""The tables of the database, from all that describes them: migrations, other SQL, models and generated types."""

import re
from functools import cached_property

from msgspec import Struct

from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.packages import Packages
from leadtech_bmad_mcp.codebase.schemas.catalogue import ModelCatalogue
from leadtech_bmad_mcp.codebase.schemas.generated_types import read_typed_columns
from leadtech_bmad_mcp.codebase.schemas.history import History
from leadtech_bmad_mcp.codebase.schemas.migration_files import is_migration, is_way_back
from leadtech_bmad_mcp.codebase.schemas.migrations import read_migration
from leadtech_bmad_mcp.codebase.schemas.model import snake_case

_IN_DOCUMENTS = re.compile(r"(?i)(?:^|[/._-])(?:docs?|documentation|specs?)/")


class _Described(Struct, frozen=True):
    """What one source says of a table."""

    columns: set[str]
    is_whole: bool
    path: str = ""


class Tables:
    """Get it with `codebase.view(Tables)`. Names are in lower case. What any source has is taken to exist."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._history = codebase.view(History)
        self._migrated: dict[str, list[_Described]] = {}
        self._declared: dict[str, list[_Described]] = {}

    def surely_lacks(self, table: str) -> bool:
        if self._in_migrations(table) or self._history.may_make(table):
            return False
        if self.removal(table, ""):
            return not self._in_models(table)
        if self._in_declarations(table) or self._is_in_generated_types(table):
            return False
        return self._is_complete and not self._is_in_chosen_schema(table)

    def surely_lacks_column(self, table: str, column: str) -> bool:
        migrated = self._in_migrations(table)
        if any(column in source.columns or not source.is_whole for source in migrated):
            return False
        if self._history.may_make(column) or self._is_function(column):
            return False
        if migrated and self.removal(table, column):
            return True
        declared = self._in_declarations(table)
        if any(column in source.columns for source in declared) or self._is_in_generated_types(table, column):
            return False
        return bool(migrated) or (any(source.is_whole for source in declared) and not self._history.may_make(table))

    def surely_lacks_function(self, name: str) -> bool:
        if self._codebase.files_with(f"Functions Args Returns {name}"):
            return False
        if any(path.endswith(".sql") or is_migration(path) for path in self._codebase.files_with(name)):
            return False
        return any(map(is_migration, self._codebase.files_with("create function"))) and self._is_complete

    def surely_lacks_relation(self, table: str, embedded: str) -> bool:
        """Tell whether no foreign key joins a table to what a selection embeds: another table, or its own column."""
        from leadtech_bmad_mcp.codebase.schemas.foreign_keys import read_foreign_keys

        is_column = embedded in self.columns(table)
        if not self._is_made_in_sql(table) or not (is_column or self._is_made_in_sql(embedded)):
            return False
        if self._history.may_make(table) or self._is_function(embedded):
            return False
        paths = self._codebase.files_with(f"references {table}", f"references {embedded}", "referencedRelation")
        keys = [key for keys in self._codebase.facts_by_path(read_foreign_keys, paths).values() for key in keys or ()]
        # The API does not reach into another schema, such as `auth`.
        if any((key.table, key.column) == (table, embedded) and "." not in key.target for key in keys):
            return False
        # A third table that refers to both joins them too.
        reaching_table = {table} | {key.table for key in keys if key.target == table}
        reaching_embedded = {embedded} | {key.table for key in keys if key.target == embedded}
        return reaching_table.isdisjoint(reaching_embedded)

    def _is_made_in_sql(self, table: str) -> bool:
        """Tell whether migrations in SQL show all of a table, under the names that it and its columns still have."""
        for state in self._history.states(table):
            if state.creation and not state.has_unknown_columns and not state.has_renamed_parts:
                return state.creation.path.endswith(".sql")
        return False

    def is_in_own_database(self, path: str, table: str, column: str) -> bool:
        """Tell whether the file's package sets up this table and column itself, and only another's removes it."""
        removal = self.removal(table, column)
        if removal is None:
            return False
        packages = self._codebase.view(Packages)

        def package_of(file: str) -> list[str]:
            return [package.folder for package in packages.above(file, ecosystem_of(path) or "npm")[:1]]

        sources = [source for source in self._in_other_sql(table) if not column or column in source.columns]
        own = package_of(path)
        return package_of(removal) != own and any(package_of(source.path) == own for source in sources)

    def is_made_by_program(self, table: str, column: str = "") -> bool:
        """Tell whether the product's own code runs SQL that makes the table or the column, as it may when it starts."""
        paths = [source.path for source in self._in_other_sql(table) if column in source.columns]
        # A loose program among the migrations is run by hand, if at all.
        programs = [path for path in paths if ecosystem_of(path) and "migrations" not in path.split("/")]
        return any(self._codebase.role(path) == "product" for path in programs)

    def is_made_by_sql_file(self, table: str, column: str = "") -> bool:
        """Tell whether a file of SQL outside the migrations makes the table or the column."""
        paths = [source.path for source in self._in_other_sql(table) if column in source.columns]
        return any(path.endswith(".sql") and self._is_applied(path) for path in paths)

    def columns(self, table: str) -> set[str]:
        sources = self._in_migrations(table) or self._in_declarations(table)
        return {column for source in sources for column in source.columns}

    def removal(self, table: str, column: str) -> str | None:
        """Return the migration that dropped or renamed the column or, for an empty name, the table."""
        for state in self._history.states(table):
            if column in state.removals:
                return state.removals[column].path
        return None

    def _in_migrations(self, table: str) -> list[_Described]:
        if table not in self._migrated:
            states = [state for state in self._history.states(table) if state.exists]
            is_created = any(state.creation for state in states)
            self._migrated[table] = []
            for state in states:
                # One folder of migrations may only add to a table that another creates.
                only_adds = is_created and state.creation is None and not state.has_renamed_parts
                self._migrated[table].append(_Described(state.columns, only_adds or not state.has_unknown_columns))
        return self._migrated[table]

    def _in_declarations(self, table: str) -> list[_Described]:
        if table not in self._declared:
            self._declared[table] = self._in_models(table) + self._in_other_sql(table)
        return self._declared[table]

    def _in_models(self, table: str) -> list[_Described]:
        catalogue = self._codebase.view(ModelCatalogue)
        described = []
        for placed in catalogue.with_table(table):
            model = catalogue.with_inherited(placed).model
            names = [field.column or field.name for field in model.fields]
            columns = {spelling for name in names for spelling in (name.lower(), snake_case(name))}
            # The other tools' models may map only some of a table's columns.
            described.append(_Described(columns, model.orm in ("prisma", "drizzle") and not model.has_unknown_fields))
        return described

    def _has_whole_model(self, table: str) -> bool:
        return any(source.is_whole for source in self._in_models(table))

    def _in_other_sql(self, table: str) -> list[_Described]:
        """Return what the schema files, and the programs that set up a database, say of the table."""
        phrases = [f"{verb} {table}" for verb in ("create table", "alter table", "create view")]
        paths = [path for path in self._codebase.files_with(*phrases) if self._is_other_source(path)]
        described = []
        for path, migration in self._codebase.facts_by_path(read_migration, paths).items():
            steps = [step for step in migration.steps if table in (step.table, step.new_name)] if migration else []
            is_created = any(step.action == "create" and not step.column for step in steps)
            is_open = any(step.action in ("open", "rename") for step in steps)
            if steps:
                columns = {name for step in steps for name in (step.column, step.new_name)}
                described.append(_Described(columns, is_created and not is_open and self._is_applied(path), path))
        return described

    def _is_other_source(self, path: str) -> bool:
        return not is_migration(path) and self._codebase.role(path) != "test"

    def _is_applied(self, path: str) -> bool:
        """Tell whether a file of SQL may set up the database. Any other only shows what may exist."""
        if is_way_back(path) or _IN_DOCUMENTS.search(path):
            return False
        return self._codebase.role(path) not in ("archived", "test")

    def _is_in_chosen_schema(self, table: str) -> bool:
        """Tell whether the table is in another schema, which the project gives to a client or puts on a search path."""
        for name in self._history.qualified_names(table):
            schema = name.partition(".")[0]
            choice = re.compile(rf"(?i)(?:schema\w*\s*[(:=]\s*[\"'`]|search_path\b.*\b){re.escape(schema)}\b")
            paths = self._codebase.files_with(f"schema {schema}", f"search_path {schema}")
            if any(choice.search(self._codebase.text(path) or "") for path in paths):
                return True
        return False

    def _is_function(self, name: str) -> bool:
        """Tell whether the database has a function of this name. One that takes a row can be selected like a column."""
        paths = [path for path in self._codebase.files_with(f"create function {name}") if path.endswith(".sql")]
        definition = re.compile(rf'(?i)\bFUNCTION\s+(?:\S+\.)?"?{re.escape(name)}"?\s*\(')
        return any(definition.search(self._codebase.text(path) or "") for path in paths)

    def _is_in_generated_types(self, table: str, column: str = "") -> bool:
        """Tell whether the types that Supabase generates from the live database have the table and the column."""
        for path in self._codebase.files_with(f"Tables Row Insert {table} {column}"):
            if (table, column) in (self._codebase.facts(read_typed_columns, path) or {}):
                return True
        return False

    @cached_property
    def _is_complete(self) -> bool:
        """Whether the project describes its whole database, so that a table which it does not describe is not there."""
        sequences = self._history.sequences
        # Django names its tables, and those of its libraries, by itself.
        if any(map(self._history.is_django, sequences)):
            return False
        if sequences:
            return any(self._history.is_complete(sequence, self._has_whole_model) for sequence in sequences)
        has_schema_file = any(map(self._is_applied, self._codebase.files_ending("schema.sql")))
        return has_schema_file or self._codebase.view(ModelCatalogue).has_whole_schema
