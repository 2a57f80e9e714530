"""What a file of SQL asks of the schema: the names in its statements and functions, and the tables that it protects."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.change.brackets import closing, split_list
from leadtech_bmad_mcp.change.syntax import blank
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.schemas.model import QueriedName
from leadtech_bmad_mcp.codebase.schemas.sql import (
    NAME,
    TABLE,
    Lines,
    blanked_sql,
    plain_sql_name,
    unquoted,
)
from leadtech_bmad_mcp.codebase.schemas.sql_queries import QUERY, uses_in_query

# Such a file first asks what exists, or means the tables of another schema.
_ADAPTS = re.compile(
    r"(?i)information_schema|to_regclass|pg_tables|undefined_(?:table|column)|search_path\s*(?:=|TO)\s*+(?!public|'|pg_)"
)
_NO_QUERY = re.compile(r"(?i)\s*(?:GRANT|REVOKE|COMMENT|ALTER\s+DEFAULT)\b")
_QUERY_START = re.compile(rf"(?i)(?<!FOR )\b{QUERY}")
_QUERY_END = re.compile(r"(?i)\bLOOP\b|\$\w*\$")
_INTO_VARIABLES = re.compile(
    r"(?i)\b(?P<insert>INSERT\s+(?:OR\s+\w+\s+)?)?INTO\s+(?:STRICT\s+)?[\w.]+(?:\s*,\s*[\w.]+)*"
)
_DECLARATIONS = re.compile(
    r"(?i)\b(?:FUNCTION|PROCEDURE)\b[^;$]*|\bDECLARE\b[^$]*?\bBEGIN\b|\bFOR(?:EACH)?\s+\w+\s+IN\b"
)
_ON_TABLE = re.compile(
    rf"(?i)(?:\bCREATE\s+(?:UNIQUE\s+)?(?:INDEX|POLICY|TRIGGER)\s(?:\"[^\"]*\"|[^;\"])*?\bON|\bREFERENCES)\s+(?:ONLY\s+)?"
    rf"(?P<table>{TABLE})(?:\s+USING\s+\w+(?=\s*\())?(?:\s*\((?P<columns>[^()]*)\))?"
)


def uses_in(sql: str) -> Iterator[QueriedName]:
    code = blanked_sql(sql)
    if _ADAPTS.search(sql):
        return
    lines = Lines(code, 1)
    yield from _attachments(code, lines)
    variables = set(re.findall(r"\w+", " ".join(_DECLARATIONS.findall(code)).lower()))
    for statement in re.finditer(r"[^;]+", code):
        start = None if _NO_QUERY.match(statement[0]) else _QUERY_START.search(statement[0])
        if start is None:
            continue
        query = _query_at(statement[0][start.start() :])
        # Inside a policy, a bare name may be a column of the policy's table.
        is_in_policy = re.search(r"(?i)\bPOLICY\b", statement[0]) is not None
        query_lines = Lines(query, lines.at(statement.start() + start.start()))
        for use in uses_in_query(query, query_lines, may_be_correlated=is_in_policy):
            if (use.column or use.table).lower() not in variables:
                yield use


def _query_at(text: str) -> str:
    """Return the query with which a text starts, without the variables that it fills."""
    end = closing(f"({text}", 0)
    query = _QUERY_END.split(text[: end - 2] if end else text, maxsplit=1)[0]
    return _INTO_VARIABLES.sub(lambda found: found[0] if found["insert"] else blank(found[0]), query)


def _attachments(code: str, lines: Lines) -> Iterator[QueriedName]:
    """Yield the tables and columns that an index, a policy, a trigger or a foreign key is put on."""
    for found in _ON_TABLE.finditer(code):
        table = plain_sql_name(found["table"])
        if "." in table or table in ("on", "table"):
            continue
        yield QueriedName("sql", table, lines.at(found.start("table")))
        for start, end in split_list(code, *found.span("columns")) if found["columns"] else ():
            column = re.match(NAME, code[start:end])
            if column:
                yield QueriedName("sql", table, lines.at(start), unquoted(column[0]))


def read_protected_tables(file: FileText) -> list[str | None]:
    """Return the tables on which a file enables row-level security. None stands for tables whose names it computes."""
    names = re.findall(
        rf"(?i)(?:\bTABLE\s+(?:IF\s+EXISTS\s+)?(?:ONLY\s+)?({TABLE})\s+)?ENABLE\s+ROW\s+LEVEL",
        re.sub(r"--[^\r\n]*", "", file.text),
    )
    return [plain_sql_name(name) if name else None for name in names]
