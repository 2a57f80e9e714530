"""What the project's migrations leave of a table when they run in order."""

import graphlib
import posixpath
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

from msgspec import Struct

from leadtech_bmad_mcp.change.roles import is_archived
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.schemas.migration_files import is_migration, place_in_sequence, sequence_of
from leadtech_bmad_mcp.codebase.schemas.migrations import read_migration
from leadtech_bmad_mcp.codebase.schemas.model import Migration, SchemaStep

_UNREAD = Migration(has_unknown_steps=True, has_unknown_parents=True)


class PlacedStep(Struct, frozen=True):
    path: str
    step: SchemaStep
    gives_name: bool = False
    """It renames another table to this one."""


class TableState(Struct):
    """One table as a sequence of migrations builds it up."""

    exists: bool = False
    has_unknown_columns: bool = False
    has_renamed_parts: bool = False
    columns: set[str] = set()
    creation: PlacedStep | None = None
    """None for a table that is altered although no migration creates it."""
    removals: dict[str, PlacedStep] = {}
    """What dropped or renamed each column that is gone. The empty name stands for the table."""
    repeated_creations: list[PlacedStep] = []
    additions: dict[str, PlacedStep] = {}
    """What first added each column that is surely there."""
    repeated_additions: list[tuple[PlacedStep, PlacedStep]] = []
    """Each step that must fail because its column is there, after the step that added the column."""
    skipped_columns: dict[str, PlacedStep] = {}
    """The columns that stand only in a `CREATE TABLE IF NOT EXISTS` which found the table there."""


class History:
    """Get it with `codebase.view(History)`. Names of tables and columns are in lower case."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._states: dict[tuple[str, str], TableState] = {}
        self._orders: dict[str, list[str]] = {}
        self._holders: dict[str, set[str]] = {}

    @cached_property
    def sequences(self) -> Mapping[str, list[str]]:
        """The paths of the migrations in each folder that has some."""
        sequences: dict[str, list[str]] = {}
        for path in self._codebase.paths:
            if is_migration(path) and self._codebase.role(path) in ("product", "script"):
                sequences.setdefault(sequence_of(path), []).append(path)
        return {folder: sorted(paths, key=place_in_sequence) for folder, paths in sorted(sequences.items())}

    def migrations(self, paths: Iterable[str]) -> dict[str, Migration]:
        """Return the facts of each file. One that cannot be read may do anything."""
        facts = self._codebase.facts_by_path(read_migration, paths)
        return {path: migration or _UNREAD for path, migration in facts.items()}

    def state(self, sequence: str, table: str) -> TableState:
        if (sequence, table) not in self._states:
            self._states[sequence, table] = self._replay(self._in_order(sequence), table)
        return self._states[sequence, table]

    def states(self, table: str) -> list[TableState]:
        """Return the table as each sequence leaves it. Django's are left out, since they name models and not tables."""
        return [self.state(sequence, table) for sequence in self.sequences if not self.is_django(sequence)]

    def qualified_names(self, table: str) -> list[str]:
        """Return the names, such as `sales.orders`, under which migrations have this table in another schema."""
        migrations = self.migrations(filter(is_migration, self._holding(table)))
        names = {step.new_name or step.table for migration in migrations.values() for step in migration.steps}
        return sorted(name for name in names if name.endswith(f".{table}"))

    def is_django(self, sequence: str) -> bool:
        return any(
            path.endswith(".py") and posixpath.basename(sequence) == "migrations" for path in self.sequences[sequence]
        )

    def may_make(self, name: str) -> bool:
        """Tell whether a migration that is not wholly understood holds this name."""
        holders = filter(is_migration, self._holding(name))
        return any(migration.has_unknown_steps for migration in self.migrations(holders).values())

    def is_complete(self, sequence: str, is_declared: Callable[[str], bool] = lambda table: False) -> bool:
        """Tell whether each table that a sequence alters is created by it or the archives, or is declared elsewhere."""
        created: set[str] = set()
        altered = set()
        archived = filter(is_archived, self._codebase.files_ending(".sql"))
        for migration in self.migrations([*archived, *self.sequences[sequence]]).values():
            for step in migration.steps:
                if not step.column:
                    created.update((step.table, step.new_name))
                elif "." not in step.table:
                    altered.add(step.table)
        return bool(created) and all(map(is_declared, altered - created))

    def _holding(self, name: str) -> set[str]:
        if name not in self._holders:
            self._holders[name] = set(self._codebase.files_with(name))
        return self._holders[name]

    def _in_order(self, sequence: str) -> list[str]:
        paths = self.sequences.get(sequence, [])
        # Only Alembic's names do not show the order.
        if posixpath.basename(sequence) != "versions":
            return paths
        if sequence not in self._orders:
            self._orders[sequence] = _parents_first(self.migrations(paths))
        return self._orders[sequence]

    def _replay(self, paths: Sequence[str], table: str) -> TableState:
        """Go back from the last step to find those that concern the table under any of its names, then take them."""
        steps = []
        name = table
        # One request for the facts is much quicker than one for each file.
        self.migrations(self._holding(table).intersection(paths))
        for path in reversed(paths):
            if path not in self._holding(name):
                continue
            for step in reversed(self.migrations([path])[path].steps):
                if step.table == name:
                    steps.append(PlacedStep(path, step))
                elif step.new_name == name and not step.column:
                    steps.append(PlacedStep(path, step, gives_name=True))
                    if not step.is_conditional:
                        name = step.table
        state = TableState()
        for placed in reversed(steps):
            _take_step(state, placed)
        return state


def _parents_first(migrations: Mapping[str, Migration]) -> list[str]:
    paths_by_id = {migration.id: path for path, migration in migrations.items()}
    sorter: graphlib.TopologicalSorter[str] = graphlib.TopologicalSorter()
    for path, migration in migrations.items():
        sorter.add(path, *(paths_by_id[parent.id] for parent in migration.parents if parent.id in paths_by_id))
    try:
        return list(sorter.static_order())
    except graphlib.CycleError:
        return list(migrations)


def _take_step(state: TableState, placed: PlacedStep) -> None:
    step = placed.step
    state.has_renamed_parts |= bool(step.new_name)
    _record_addition(state, placed)
    if placed.gives_name:
        # The other table may have been made outside the migrations.
        state.has_unknown_columns |= step.is_conditional or not state.exists
        state.exists = True
    elif step.action == "open":
        state.has_unknown_columns = True
    elif step.column:
        _take_column_step(state, placed)
    elif step.action == "create" and state.exists and state.creation:
        state.repeated_creations.append(placed)
    elif step.action == "create":
        state.exists = True
        state.creation = placed
    elif step.is_conditional:
        # The table may be gone, so that a later creation may be the first.
        state.creation = None
    else:
        state.exists = state.has_unknown_columns = False
        state.creation = None
        state.columns = set()
        state.skipped_columns = {}
        state.removals = {"": placed}


def _record_addition(state: TableState, placed: PlacedStep) -> None:
    step = placed.step
    if not step.column:
        # A table that is made again, dropped or renamed may have lost any column.
        state.additions.clear()
    elif step.action != "create":
        state.additions.pop(step.column, None)
    elif step.column not in state.additions:
        state.additions[step.column] = placed
    elif not step.is_conditional and not step.is_repeatable:
        state.repeated_additions.append((state.additions[step.column], placed))


def _take_column_step(state: TableState, placed: PlacedStep) -> None:
    step = placed.step
    if not state.exists:
        state.exists = state.has_unknown_columns = True
    if step.action == "create":
        state.skipped_columns.pop(step.column, None)
        repeated = state.repeated_creations[-1:]
        if step.is_conditional and step.column not in state.columns and repeated and repeated[0].path == placed.path:
            state.skipped_columns[step.column] = repeated[0]
        state.columns.add(step.column)
        return
    if not step.is_conditional:
        state.columns.discard(step.column)
        state.removals[step.column] = placed
    if step.new_name:
        state.columns.add(step.new_name)
