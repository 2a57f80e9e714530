"""What the rest of the project shows about a step that drops, renames or tightens something."""

import re
from functools import cached_property
from typing import Literal

from msgspec import Struct

from leadtech_bmad_mcp.checks.migrations.past import SECONDS_IN_A_DAY, SHORT_HISTORY, past_of
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.schemas.catalogue import ModelCatalogue
from leadtech_bmad_mcp.codebase.schemas.history import History
from leadtech_bmad_mcp.codebase.schemas.migration_files import is_migration, sequence_of
from leadtech_bmad_mcp.codebase.schemas.model import snake_case
from leadtech_bmad_mcp.codebase.schemas.queries import read_queried_names
from leadtech_bmad_mcp.codebase.schemas.tables import Tables
from leadtech_bmad_mcp.codebase.sides import MappedChange, map_change
from leadtech_bmad_mcp.rulebook.source import Source
from leadtech_bmad_mcp.rulebook.words import Words

RiskAction = Literal["drop", "empty", "rename", "retype", "require"]

# A table that is younger than this is still being designed.
_SPRINT = 14 * SECONDS_IN_A_DAY


class Risk(Struct, frozen=True):
    """A step that may harm rows or running code. Names are in lower case, and empty where they were not seen."""

    action: RiskAction
    table: str = ""
    column: str = ""
    new_name: str = ""


class Circumstances:
    def __init__(self, source: Source, words: Words) -> None:
        self._source = source
        self._words = words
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
        if self.remaining_use(risk):
            return None
        if risk.action == "rename" and _uses_new_name(mapped.before, risk):
            return "the code already uses the new name"
        if self._is_young_table(mapped, risk):
            return "the table was created within two weeks of the latest commit"
        if risk.action == "drop" and self._is_retired(mapped, risk):
            return "it is retired on purpose, and no code uses it any more"
        return self._excuse_in_story(risk)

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

    def _is_young_table(self, mapped: MappedChange, risk: Risk) -> bool:
        history = mapped.before.view(History)
        sequence = sequence_of(self._source.path)
        creation = history.state(sequence, risk.table).creation
        if creation is None:
            return False
        # The first migration may be the baseline of a much older database, whose data must not be put at risk.
        if risk.action in ("drop", "empty") and creation.path == history.sequences[sequence][0]:
            return False
        if creation.path not in self._ages:
            past = past_of(self._source, creation.path)
            self._ages[creation.path] = past.age() if past else None
        age = self._ages[creation.path]
        return age is not None and age < _SPRINT

    def _is_retired(self, mapped: MappedChange, risk: Risk) -> bool:
        """Tell whether the migration calls what it drops unused, or the change removes the code that used it."""
        if not self._has_history:
            return False
        if self._words.holds("retired", self._prose):
            return True
        # A tool writes a rename as a drop and an addition, and the data is then lost by mistake.
        path = self._source.path
        for step in mapped.after.view(History).migrations([path])[path].steps:
            is_successor = step.table == risk.table if risk.column else not step.column
            if step.action == "create" and is_successor:
                return False
        return _file_that_uses(mapped.before, risk) is not None

    @cached_property
    def _has_history(self) -> bool:
        past = past_of(self._source, self._source.path)
        return past is not None and len(past.latest_times) == SHORT_HISTORY

    @cached_property
    def _prose(self) -> str:
        """The migration's comments and docstrings."""
        return "\n".join([self._source.view("comments"), *re.findall(r'(?s)(?m:^) *"""(.*?)"""', self._source.text)])

    def _excuse_in_story(self, risk: Risk) -> str | None:
        for path, plan in self._current_plans.items():
            lines = [line for line in plan.split("\n") if _names(line, risk.table)]
            if lines and self._words.holds("no_data", plan):
                return f"`{path}` says that there is no data to keep"
            for line in lines if risk.action == "drop" else ():
                is_planned = self._words.holds("planned_drops", line) and not self._words.holds("refusals", line)
                if is_planned and _names(line, risk.column or risk.table):
                    return f"`{path}` asks for it"
        return None

    @cached_property
    def _current_plans(self) -> dict[str, str]:
        """The plans of the stories that the change holds, or that are not finished, by their paths."""
        from leadtech_bmad_mcp.story.reader import read_story

        assert self._mapped
        codebase = self._mapped.after
        plans = {}
        for path in sorted(codebase.paths):
            if not path.endswith(".md") or codebase.role(path) != "artefact":
                continue
            text = codebase.text(path) or ""
            is_changed = path in self._mapped.change.by_path
            # Reading a story takes far longer than these two searches.
            if "igra" in text and (is_changed or not re.search(r"(?im)^\W*status\W+done\b", text)):
                story = read_story(text, path)
                if story.is_story:
                    plans[path] = story.plan
        return plans


def _names(line: str, name: str) -> bool:
    return bool(re.search(rf"\b(?:{re.escape(name)})\b", f"{line.lower()} {snake_case(line)}"))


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
    if risk.action == "drop":
        return risk.column not in before
    if risk.action == "rename":
        return risk.column not in before and risk.new_name in before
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


def _uses_new_name(before: Codebase, risk: Risk) -> bool:
    """Tell whether the code has the new name and not the old one."""
    old_name = risk.column or risk.table
    # Another table may have a column of the old name. A new name of one word could be anything's, so it proves less.
    if "_" in risk.new_name:
        old_name = f"{risk.table} {old_name}"
    return _is_in_code(before, risk.new_name) and not _is_in_code(before, old_name)


def _is_in_code(codebase: Codebase, phrase: str) -> bool:
    return any(codebase.role(path) == "product" and not is_migration(path) for path in codebase.files_with(phrase))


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
            if (use.table.lower(), use.column.lower()) == (risk.table, risk.column):
                return path
    return None
