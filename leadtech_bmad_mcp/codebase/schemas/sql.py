"""What a text of SQL does to tables and columns. Names are in lower case, and those of `public` have no schema."""

import bisect
import re
from collections.abc import Iterator

from leadtech_bmad_mcp.change.brackets import closing, split_list
from leadtech_bmad_mcp.change.syntax import blank
from leadtech_bmad_mcp.codebase.schemas.calls import COMPUTED
from leadtech_bmad_mcp.codebase.schemas.model import Migration, SchemaStep
from leadtech_bmad_mcp.project.records import replace

NAME = r"""(?:"[^"\n]{1,200}"|`[^`\n]{1,200}`|\[\w+\]|[^\W\d][\w$]*+)"""
TABLE = rf"{NAME}(?:\.{NAME})*+"
TABLE_DEFINITION = re.compile(
    rf"(?i)\b(?:CREATE|ALTER)\s+TABLE\s+(?:IF\s+(?:NOT\s+)?EXISTS\s+)?(?:ONLY\s+)?(?P<table>{TABLE})(?P<body>[^;]*)"
)
# MySQL also starts a comment with `#`, and writes `'rider\'s'`. Elsewhere `#` is an operator, and `'\'` a whole string.
_COMMENT_OR_STRING = re.compile(
    r"(?sm)--[^\r\n]*|(?:^|(?<=[;,]))[ \t]*+#[# ][^\r\n]*|/\*.*?(?:\*/|\Z)|(?P<name>\"[^\"\n]{1,200}\")"
    r"|(?P<string>'[^']*+(?:(?<=\\)'(?=[a-z])[^']*+)*+(?P<closing>')?)"
)
_BLOCK = re.compile(r"(?s)(\$(?:[a-zA-Z_]\w*)?\$).*?(?:\1|\Z)")
_IF_EXISTS = r"(?P<guard>IF\s+(?:NOT\s+)?EXISTS\s+)?"
_STATEMENT = re.compile(
    r"(?i)\b(?P<verb>CREATE|ALTER|DROP|RENAME)\s+(?:OR\s+REPLACE\s+)?"
    r"(?P<sort>(?:(?:GLOBAL|LOCAL|TEMP|TEMPORARY|UNLOGGED|VIRTUAL|FOREIGN|MATERIALIZED|RECURSIVE)\s+)*)"
    rf"(?P<object>TABLE|VIEW)\s+{_IF_EXISTS}(?:ONLY\s+)?(?P<table>{TABLE})?"
)
_CONSTRAINT = re.compile(
    r"(?i)(?:CONSTRAINT|PRIMARY\s+KEY|FOREIGN\s+KEY|UNIQUE|CHECK|EXCLUDE|FULLTEXT|SPATIAL|PARTITION)\b"
)
_COLUMN_ACTION = re.compile(rf"(?i)(?P<verb>ADD|DROP)\s+(?:COLUMN\s+)?{_IF_EXISTS}(?P<column>{NAME})")
_COLUMN_RENAME = re.compile(rf"(?i)(?:RENAME|CHANGE)\s+(?:COLUMN\s+)?(?P<column>{NAME})\s+(?:TO\s+)?(?P<new>{NAME})")
_TABLE_RENAME = re.compile(rf"(?i)(?:RENAME\s+)?(?:TO|AS)\s+(?P<new>{TABLE})")
_COMPUTED_STATEMENT = re.compile(
    rf"(?i)(?:CREATE|ALTER)\s+(?:TABLE|VIEW)\s[^;]{{0,300}}?(?:%[Is]|\|\||{COMPUTED}|\{{\w*\}})|\bIMPORT\s+FOREIGN\b"
)


def blanked_sql(sql: str) -> str:
    """Return the SQL with its comments and the insides of its strings blanked."""
    return _COMMENT_OR_STRING.sub(_blanked, sql)


def _blanked(found: re.Match[str]) -> str:
    if found["name"]:
        return found[0]
    if found["string"]:
        return "'" + blank(found[0][1:])
    return blank(found[0])


def unquoted(name: str) -> str:
    return re.sub(r'["`\[\]]', "", name)


def plain_sql_name(name: str) -> str:
    return unquoted(name).lower().removeprefix("public.").removeprefix("dbo.")


class Lines:
    """Gives the line of a position in a text."""

    def __init__(self, text: str, first_line: int) -> None:
        self._ends = [end.start() for end in re.finditer("\n", text)]
        self._first_line = first_line

    def at(self, position: int) -> int:
        return self._first_line + bisect.bisect_left(self._ends, position)


def read_sql(sql: str, first_line: int = 1) -> Migration:
    code = blanked_sql(sql)
    lines = Lines(code, first_line)
    outside_blocks = _BLOCK.sub(lambda block: blank(block[0]), code)
    statements = list(_STATEMENT.finditer(code))
    ends = [statement.start() for statement in statements[1:]] + [len(code)]
    steps = []
    for statement, end in zip(statements, ends, strict=False):
        if not statement["table"]:
            continue
        semicolon = code.find(";", statement.end(), end)
        is_in_block = outside_blocks[statement.start()] == " "
        for step in _steps_of(statement, end if semicolon < 0 else semicolon, lines):
            steps.append(replace(step, is_conditional=step.is_conditional or is_in_block))
    # A statement inside a string is run by EXECUTE.
    is_partly_quoted = re.search(r"(?i)\bEXECUTE\s+(?:format\s*\(\s*)?'\s*(?:CREATE|ALTER)\s+(?:TABLE|VIEW)", sql)
    is_computed = _COMPUTED_STATEMENT.search(code) and re.search(rf"%[Is]|{COMPUTED}|\{{|(?i:IMPORT\s)", code)
    has_open_string = any(found["string"] and not found["closing"] for found in _COMMENT_OR_STRING.finditer(sql))
    return Migration(tuple(steps), has_unknown_steps=bool(is_partly_quoted or is_computed or has_open_string))


def _steps_of(statement: re.Match[str], end: int, lines: Lines) -> Iterator[SchemaStep]:
    verb = statement["verb"].upper()
    table = plain_sql_name(statement["table"])
    line = lines.at(statement.start())
    if verb == "CREATE":
        yield from _creation(statement, table, end, lines)
    elif verb == "DROP":
        for start, stop in split_list(statement.string, statement.start("table"), end):
            name = re.match(TABLE, statement.string[start:stop])
            if name:
                yield SchemaStep("drop", plain_sql_name(name[0]), line)
    else:
        for start, stop in split_list(statement.string, statement.end(), end):
            yield from _alteration(statement.string[start:stop], table, lines.at(start))


def _creation(statement: re.Match[str], table: str, end: int, lines: Lines) -> Iterator[SchemaStep]:
    code = statement.string
    line = lines.at(statement.start())
    is_plain_table = statement["object"].upper() == "TABLE" and not statement["sort"]
    is_conditional = bool(statement["guard"]) or not is_plain_table
    yield SchemaStep("create", table, line, is_conditional=is_conditional)
    opening = re.compile(r"\s*\(").match(code, statement.end())
    rest = code[statement.end() : end]
    length = closing(rest, 0) if opening else None
    if not is_plain_table or opening is None or length is None or re.search(r"(?i)\bINHERITS\b", rest[length:]):
        yield SchemaStep("open", table, line)
        return
    for start, stop in split_list(code, opening.end(), statement.end() + length - 1):
        definition = code[start:stop]
        name = re.match(NAME, definition)
        if name is None or name[0].upper() == "LIKE":
            yield SchemaStep("open", table, line)
        elif not _CONSTRAINT.match(definition):
            yield SchemaStep("create", table, lines.at(start), plain_sql_name(name[0]), is_conditional=is_conditional)


def _alteration(action: str, table: str, line: int) -> Iterator[SchemaStep]:
    renamed = _TABLE_RENAME.match(action)
    moved = re.match(rf"(?i)SET\s+SCHEMA\s+({NAME})", action)
    renamed_column = _COLUMN_RENAME.match(action)
    changed = _COLUMN_ACTION.match(action)
    if renamed:
        schema = table.removesuffix(table.rpartition(".")[2])
        yield SchemaStep("rename", table, line, new_name=schema + plain_sql_name(renamed["new"]).rpartition(".")[2])
    elif moved:
        yield SchemaStep("rename", table, line, new_name=plain_sql_name(f"{moved[1]}.{table.rpartition('.')[2]}"))
    elif renamed_column and not _CONSTRAINT.match(action, renamed_column.start("column")):
        yield SchemaStep(
            "rename", table, line, plain_sql_name(renamed_column["column"]), plain_sql_name(renamed_column["new"])
        )
    elif changed and not _CONSTRAINT.match(action, changed.start("column")):
        column = plain_sql_name(changed["column"])
        is_added = changed["verb"].upper() == "ADD"
        yield SchemaStep("create" if is_added else "drop", table, line, column, is_repeatable=bool(changed["guard"]))
    elif re.match(r"(?i)ADD\s*(?:COLUMN\s*)?\(|INHERIT\b", action):
        yield SchemaStep("open", table, line)
