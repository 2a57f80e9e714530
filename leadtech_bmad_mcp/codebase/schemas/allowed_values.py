"""The values that a column's CHECK or its enum type allows, as the migrations leave them."""

import re
from typing import Literal

from msgspec import Struct

from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.schemas.migration_files import is_migration, place_in_sequence


class ValueStep(Struct, frozen=True):
    """A statement's part that gives a column a type or a list of values, or that drops a column or a constraint."""

    action: Literal["type", "list", "drop"]
    table: str
    name: str
    """Of the column, or of what is dropped."""
    type: str = ""


def read_value_steps(file: FileText) -> list[ValueStep]:
    # With every file's facts in the cache, a call does not need the reader of SQL.
    from leadtech_bmad_mcp.codebase.schemas.sql import NAME, TABLE, TABLE_DEFINITION, blanked_sql, plain_sql_name

    parts = re.compile(
        rf"(?i)\bCHECK\s*\(\s*(?P<list>{NAME})\s+IN\s*\([\s',]*\)\s*\)"
        rf"|\b(?:DROP|RENAME)\s+(?:CONSTRAINT|COLUMN)\s+(?:IF\s+EXISTS\s+)?(?P<drop>{NAME})"
        rf"|(?:[(,]|\b(?:ADD|ALTER)\s+(?:COLUMN\s+)?(?:IF\s+NOT\s+EXISTS\s+)?)\s*+"
        rf"(?!(?:ADD|ALTER|DROP|CONSTRAINT)\b)(?P<column>{NAME})\s+(?:SET\s+DATA\s+)?(?:TYPE\s+)?"
        rf"(?!(?:SET|DROP)\b)(?P<type>{TABLE})(?!\[)"
    )
    steps = []
    for definition in TABLE_DEFINITION.finditer(blanked_sql(file.text)):
        table = plain_sql_name(definition["table"])
        for part in parts.finditer(definition["body"]):
            if part["list"]:
                steps.append(ValueStep("list", table, plain_sql_name(part["list"])))
            elif part["drop"]:
                steps.append(ValueStep("drop", table, plain_sql_name(part["drop"])))
            elif part["type"].upper() not in ("IS", "IN", "NOT"):
                steps.append(ValueStep("type", table, plain_sql_name(part["column"]), plain_sql_name(part["type"])))
    return steps


def read_enum_types(file: FileText) -> list[str]:
    from leadtech_bmad_mcp.codebase.schemas.sql import TABLE, blanked_sql, plain_sql_name

    names = re.findall(rf"(?i)\bCREATE\s+TYPE\s+({TABLE})\s+AS\s+ENUM\b", blanked_sql(file.text))
    return [plain_sql_name(name) for name in names]


class AllowedValues:
    """Get it with `codebase.view(AllowedValues)`. Names are in lower case."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase

    def refusing(self, table: str, column: str, value: str) -> str | None:
        """Return a phrase that names the CHECK or the enum which lacks the value, or None if it may be allowed."""
        check = None
        column_type = ""
        for path in self._migrations_with(f"{table} {column}", f"{table} drop constraint"):
            for step in self._codebase.facts(read_value_steps, path) or ():
                if step.table != table:
                    continue
                if step.action == "drop" and column in step.name:
                    check = None
                elif step.action == "list" and step.name == column:
                    check = path
                elif step.action == "type" and step.name == column:
                    column_type = step.type
        if check and not self._is_quoted_in(self._migrations_with(f"{table} {column} check"), value):
            return f"the CHECK in `{check}`"
        return self._refusing_enum(column_type, value) if column_type else None

    def _refusing_enum(self, name: str, value: str) -> str | None:
        for path in self._migrations_with(f"create type enum {name}"):
            if name not in (self._codebase.facts(read_enum_types, path) or ()):
                continue
            # A new type may be made under another name first. Supabase's generated types show the live values.
            holders = self._codebase.files_with(f"type {name} {value}")
            sources = [other for other in holders if other.endswith(".sql") or is_migration(other)]
            if not self._is_quoted_in(sources, value) and not self._codebase.files_with(f"Enums {name} {value}"):
                return f"the enum `{name}` of `{path}`"
        return None

    def _migrations_with(self, *phrases: str) -> list[str]:
        return sorted(filter(is_migration, self._codebase.files_with(*phrases)), key=place_in_sequence)

    def _is_quoted_in(self, paths: list[str], value: str) -> bool:
        return any(f"'{value}'" in (self._codebase.text(path) or "") for path in paths)
