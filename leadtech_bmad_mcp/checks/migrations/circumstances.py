"""What the rest of the project shows about a step that drops, renames or tightens something."""

from functools import cached_property
from typing import Literal

from msgspec import Struct

from leadtech_bmad_mcp.checks.migrations.past import SECONDS_IN_A_DAY, past_of
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.schemas.catalogue import ModelCatalogue
from leadtech_bmad_mcp.codebase.schemas.history import History
from leadtech_bmad_mcp.codebase.schemas.migration_files import is_migration, sequence_of
from leadtech_bmad_mcp.codebase.schemas.model import snake_case
from leadtech_bmad_mcp.codebase.schemas.queries import read_queried_names
from leadtech_bmad_mcp.codebase.schemas.tables import Tables
from leadtech_bmad_mcp.codebase.sides import MappedChange, map_change
from leadtech_bmad_mcp.rulebook.source import Source

RiskAction = Literal["drop", "empty", "rename", "retype", "require"]

# A table that is younger than this is still being designed.
_SPRINT = 14 * SECONDS_IN_A_DAY
_YOUNG = "the table was created within two weeks of the latest commit"


class Risk(Struct, frozen=True):
    """A step that may harm rows or running code. Names are in lower case, and empty where they were not seen."""

    action: RiskAction
    table: str = ""
    column: str = ""


class Circumstances:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._ages: dict[str, int | None] = {}

    def excuse(self, risk: Risk) -> str | None:
        """Return why the step needs no second thought, or None if it does."""
        mapped = self._mapped
        if mapped is None or not risk.table:
            return None
        if self._is_new_table(mapped, risk.table):
            return "the same change creates the table"
        if _follows_models(mapped, risk):
            return "it only catches up with the models"
        if self.remaining_use(risk) or not self._has_history:
            return None
        if risk.action == "rename":
            return "no model or query has the old name"
        if risk.action == "retype":
            return "check that the table's rows fit the new type"
        if risk.action == "drop":
            return self._excuse_for_drop(mapped, risk)
        if risk.action == "require" and self._is_young_table(mapped, risk.table):
            return _YOUNG
        return None

    def remaining_use(self, risk: Risk) -> str | None:
        """Return which file still uses what a step drops or renames."""
        if self._mapped is None or not risk.table or risk.action not in ("drop", "rename"):
            return None
        user = _file_that_uses(self._mapped.after, risk)
        if user:
            return f"`{user}` still uses `{risk.column or risk.table}`"
        return None

    @cached_property
    def _mapped(self) -> MappedChange | None:
        change = self._source.change
        return map_change(change) if change else None

    def _is_new_table(self, mapped: MappedChange, table: str) -> bool:
        sequence = sequence_of(self._source.path)
        if mapped.before.view(History).state(sequence, table).exists:
            return False
        added = [file.path for file in mapped.change.files if file.status == "added" and file.path != self._source.path]
        earlier = [path for path in added if is_migration(path) and sequence_of(path) == sequence]
        # A project that arrives with its history may create its tables in a file beside the migrations.
        if not mapped.before.view(History).sequences:
            earlier += [path for path in added if path.endswith("schema.sql")]
        steps = [
            step for migration in mapped.after.view(History).migrations(earlier).values() for step in migration.steps
        ]
        created = [step.table for step in steps if step.action == "create" and not step.column]
        return any(name.rpartition(".")[2] == table for name in created)

    @cached_property
    def _has_history(self) -> bool:
        """Whether git shows how the code came to be. Without that, what uses the database may lie elsewhere."""
        past = past_of(self._source, self._source.path)
        return past is not None and bool(past.latest_times)

    def _excuse_for_drop(self, mapped: MappedChange, risk: Risk) -> str | None:
        if not _uses_are_seen(mapped, sequence_of(self._source.path), risk):
            return None
        if not self._adds_successor(mapped, risk):
            return "no model or query uses it any more"
        if self._is_young_table(mapped, risk.table):
            return _YOUNG
        return None

    def _is_young_table(self, mapped: MappedChange, table: str) -> bool:
        creation = mapped.before.view(History).state(sequence_of(self._source.path), table).creation
        if creation is None:
            return False
        if creation.path not in self._ages:
            past = past_of(self._source, creation.path)
            self._ages[creation.path] = past.age() if past else None
        age = self._ages[creation.path]
        return age is not None and age < _SPRINT

    def _adds_successor(self, mapped: MappedChange, risk: Risk) -> bool:
        """Tell whether the drop may be half of a rename, which a tool writes as one drop and one addition."""
        path = self._source.path
        steps = mapped.after.view(History).migrations([path])[path].steps
        if risk.column:
            actions = [step.action for step in steps if step.table == risk.table]
        else:
            actions = [step.action for step in steps if not step.column]
        return actions.count("create") == actions.count("drop")


def _follows_models(mapped: MappedChange, risk: Risk) -> bool:
    """Tell whether the models were as the step leaves the table before the change, and still are."""
    sides = [side.view(ModelCatalogue) for side in (mapped.before, mapped.after)]
    before, after = (_columns_in_models(catalogue, risk.table) for catalogue in sides)
    if before != after:
        return False
    if not risk.column:
        was_made = any(state.exists for state in mapped.before.view(History).states(risk.table))
        return risk.action == "drop" and was_made and not before and bool(sides[0].prisma_models)
    if not before:
        return False
    if risk.action in ("drop", "rename"):
        return risk.column not in before
    return risk.column in before


def _columns_in_models(catalogue: ModelCatalogue, table: str) -> dict[str, str]:
    """Return the definition of each column, from the models out of which a tool writes migrations."""
    columns: dict[str, str] = {}
    for placed in catalogue.with_table(table):
        if placed.model.orm in ("prisma", "drizzle") and not placed.model.has_unknown_fields:
            for field in placed.model.fields:
                name = field.column or field.name
                columns |= dict.fromkeys((name.lower(), snake_case(name)), field.definition)
    return columns


def _uses_are_seen(mapped: MappedChange, sequence: str, risk: Risk) -> bool:
    """Tell whether the map reads the code that works on the table, or no code names what a migration once made."""
    if _file_that_uses(mapped.before, Risk(risk.action, risk.table)):
        return True
    paths = mapped.after.files_with(f"{risk.table} {risk.column}")
    is_named = any(mapped.after.role(path) == "product" and not is_migration(path) for path in paths)
    return not is_named and mapped.before.view(History).state(sequence, risk.table).exists


def _file_that_uses(codebase: Codebase, risk: Risk) -> str | None:
    """Return a file whose model or query has the table or the column that a step takes away."""
    for placed in codebase.view(ModelCatalogue).with_table(risk.table):
        if not risk.column or risk.column in (field.column.lower() for field in placed.model.fields):
            return placed.path
    for path in codebase.files_with(f"{risk.table} {risk.column}"):
        if codebase.role(path) != "product" or is_migration(path):
            continue
        if codebase.view(Tables).is_in_own_database(path, risk.table, risk.column):
            continue
        for use in codebase.facts(read_queried_names, path) or ():
            if (use.table.lower(), use.column.lower()) != (risk.table, risk.column):
                continue
            # A file may import another model under this name.
            model = codebase.view(ModelCatalogue).named(path, use.table) if use.through == "model" else None
            if model is None or model.model.name == use.table:
                return path
    return None
