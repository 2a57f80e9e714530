"""The foreign keys that a file of SQL declares, or that Supabase's generated types list."""

import re
from collections.abc import Iterator

from msgspec import Struct

from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.schemas.sql import NAME, TABLE, TABLE_DEFINITION, blanked_sql, plain_sql_name

_KEY = re.compile(
    rf"(?i)(?:\bFOREIGN\s+KEY\s*\(\s*(?P<listed>{NAME})[^()]*\)\s*"
    rf"|(?:[(,]|\bADD\s+(?:COLUMN\s+)?(?:IF\s+NOT\s+EXISTS\s+)?)\s*+(?!ADD\b|CONSTRAINT\b|FOREIGN\b)"
    rf"(?P<defined>{NAME})\s(?:[^(),]|\([^()]*\)){{0,300}}?)\bREFERENCES\s+(?P<target>{TABLE})"
)
_TYPED_TABLE = re.compile(r"\b(\w+)\W+Row\W*\{")
_TYPED_KEY = re.compile(r"""columns: \[\s*["'](\w+)[^}]*?referencedRelation: ["'](\w+)""")


class ForeignKey(Struct, frozen=True):
    table: str
    column: str
    """The first, if it has several."""
    target: str


def read_foreign_keys(file: FileText) -> list[ForeignKey]:
    if file.language == "sql":
        return list(_declared(blanked_sql(file.text)))
    _, *parts = _TYPED_TABLE.split(file.text)
    keys = []
    for table, types in zip(parts[::2], parts[1::2], strict=True):
        for column, target in _TYPED_KEY.findall(types):
            keys.append(ForeignKey(table.lower(), column.lower(), target.lower()))
    return keys


def _declared(code: str) -> Iterator[ForeignKey]:
    for definition in TABLE_DEFINITION.finditer(code):
        table = plain_sql_name(definition["table"])
        for key in _KEY.finditer(code, *definition.span("body")):
            column = plain_sql_name(key["listed"] or key["defined"])
            yield ForeignKey(table, column, plain_sql_name(key["target"]))
