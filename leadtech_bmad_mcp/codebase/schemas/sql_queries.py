"""The tables and columns that SQL in a program's strings names. A column is given only where its table is plain."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from leadtech_bmad_mcp.change.brackets import split_list
from leadtech_bmad_mcp.codebase.nodes import field_text, line_of
from leadtech_bmad_mcp.codebase.schemas.calls import COMPUTED, call_at, string_literals_in, string_of
from leadtech_bmad_mcp.codebase.schemas.model import QueriedName
from leadtech_bmad_mcp.codebase.schemas.sql import NAME, TABLE, Lines, blanked_sql, plain_sql_name, unquoted
from leadtech_bmad_mcp.project.text import word_set

QUERY = (
    rf"(?:SELECT\s[\s\S]*?\bFROM|INSERT\s+(?:OR\s+\w+\s+)?INTO|UPDATE\s+{TABLE}(?:\s+\w+)?\s+SET|"
    r"DELETE\s+FROM|WITH\s+(?:RECURSIVE\s+)?\w+\s+AS)\s"
)
_RUNNER = re.compile(r"(?i)\$?(?:query|exec|sql|prepare|raw|fetch(?:row|val|_?all|_?one)|text$|run$|all$|get$)")
_PARTS_OF_A_TEXT = ("binary_expression", "binary_operator", "concatenated_string", "parenthesized_expression")
_HOLDERS = ("variable_declarator", "assignment", "assignment_expression", "initialized_variable_definition")
_KEYWORDS = word_set(
    "where set on using join inner left right full cross natural outer group order limit offset having union except "
    "intersect values select returning for window lateral only default as and or not null true false case when then "
    "else end distinct all fetch of skip nowait interval current_date current_time current_timestamp current_user "
    "localtime localtimestamp sysdate rowid oid ctid xmin xmax"
)
_SOURCE = re.compile(
    rf"(?i)\b(?P<keyword>FROM|JOIN|INTO|UPDATE)\s+(?P<table>{TABLE})(?P<after>[.({COMPUTED}{{%]?)"
    rf"(?=\s+(?:AS\s+)?(?P<alias>{NAME})|)"
)
# Here FROM and UPDATE are not followed by a table.
_OTHER_MEANINGS = re.compile(
    r"(?i)\b(?:EXTRACT|SUBSTRING|TRIM|OVERLAY)\s*\([^;]{0,200}?\bFROM\b|\bDISTINCT\s+FROM\b|\b(?:FOR|DO|KEY)\s+UPDATE\b"
)
_DERIVED = re.compile(rf"(?i)({NAME})\s*(?:\([^()]*\))?\s+AS\s+(?:(?:NOT\s+)?MATERIALIZED\s+)?\(")
# A value is joined in where the next of a query's WITH clauses would stand.
_COMPUTED_DERIVED = re.compile(rf"(?is)\s*WITH\s.*?\)\s*(?:,\s*{COMPUTED}|{COMPUTED}[\s{COMPUTED}]*SELECT\b)")
_COMPARED = re.compile(
    rf"(?i)(?:\b(?:WHERE|AND|OR|SET)\s|,)[\s(]*({NAME})\s*(?:=(?!>)|[<>!]|\s(?:IS|IN|I?LIKE|BETWEEN)\b)"
)
_ORDERED = re.compile(rf"(?i)\b(?:ORDER|GROUP)\s+BY\s+({NAME})(?!\s*[(.{COMPUTED}{{])")


def uses_in(tree: SgNode, language: str | None) -> Iterator[QueriedName]:
    for node in string_literals_in(tree, language, r"(?i)\b(?:from|into|set)\s"):
        sql = blanked_sql(string_of(node) or "")
        is_run = _is_run(node)
        # Other text may be an example, an exercise or a prompt.
        if not is_run and not _is_held_as_query(node):
            continue
        # In lower case it may be a sentence, unless it is run.
        flags = re.IGNORECASE if is_run else re.NOFLAG
        parent = node.parent()
        is_fragment = parent is not None and field_text(parent, "operator") in ("+", "%")
        if re.match(rf"\s*{QUERY}", sql, flags):
            uses = uses_in_query(sql, Lines(sql, line_of(node)))
            yield from (use for use in uses if not (is_fragment and use.column) and COMPUTED not in use.column)


def _is_run(string: SgNode) -> bool:
    for ancestor in string.ancestors()[:2]:
        call = call_at(ancestor)
        if call is not None and _RUNNER.match(call.name):
            return True
    return False


def _is_held_as_query(string: SgNode) -> bool:
    """Tell whether the string is the value of a variable, or part of a longer text that is held or run."""
    for ancestor in string.ancestors():
        # A driver may take the query in an object, as in `pool.query({ text, values })`.
        if ancestor.kind() == "pair" and field_text(ancestor, "key") in ("text", "sql"):
            return _is_run(ancestor.ancestors()[0])
        if ancestor.kind() not in _PARTS_OF_A_TEXT:
            return ancestor.kind() in _HOLDERS or _is_run(string)
        string = ancestor
    return False


def uses_in_query(sql: str, lines: Lines, may_be_correlated: bool = False) -> Iterator[QueriedName]:
    sql = _OTHER_MEANINGS.sub(lambda found: re.sub(r"(?i)FROM|UPDATE", lambda word: "_" * len(word[0]), found[0]), sql)
    derived = set(map(plain_sql_name, _DERIVED.findall(sql)))
    may_be_derived = _COMPUTED_DERIVED.match(sql)
    tables_by_alias: dict[str, set[str]] = {}
    sources = list(_SOURCE.finditer(sql))
    for source in sources:
        table = plain_sql_name(source["table"])
        is_insert = source["keyword"].upper() == "INTO"
        is_function_or_computed = source["after"] and not (is_insert and source["after"] == "(")
        if is_function_or_computed or COMPUTED in table or table in derived or table in _KEYWORDS or "." in table:
            table = ""
        elif not may_be_derived:
            yield QueriedName("sql", table, lines.at(source.start("table")))
        alias = plain_sql_name(source["alias"] or "")
        tables_by_alias.setdefault(table if not alias or alias in _KEYWORDS else alias, set()).add(table)
        if table and is_insert:
            for name in _inserted(sql, source.end("table")):
                yield QueriedName("sql", table, lines.at(name.start()), unquoted(name[0]))
    for found in re.finditer(rf"(?<![\w.])({NAME})\.({NAME})(?![({COMPUTED}{{])", sql):
        alias = plain_sql_name(found[1])
        tables = tables_by_alias.get(alias, set())
        if len(tables) == 1 and all(tables) and not re.search(rf"(?i)\)\s*(?:AS\s+)?{re.escape(alias)}\b", sql):
            yield QueriedName("sql", min(tables), lines.at(found.start()), unquoted(found[2]))
    only_table = plain_sql_name(sources[0]["table"]) if len(sources) == 1 else ""
    if may_be_correlated:
        return
    if {only_table} in tables_by_alias.values() and only_table and _has_one_source(sql, sources[0]):
        for position, column in _bare_columns(sql):
            yield QueriedName("sql", only_table, lines.at(position), column)


def _inserted(sql: str, position: int) -> Iterator[re.Match[str]]:
    listed = re.compile(rf"\s*\(\s*({NAME}(?:\s*,\s*{NAME})*)\s*\)").match(sql, position)
    if listed:
        yield from re.compile(NAME).finditer(sql, *listed.span(1))


def _has_one_source(sql: str, source: re.Match[str]) -> bool:
    """Tell whether nothing but this table can be meant by a column's bare name."""
    rest = re.split(r"(?i)\b(?:WHERE|SET|ORDER|GROUP|LIMIT)\b", sql[source.end() :], maxsplit=1)[0]
    clauses = re.findall(r"(?i)\b(?:FROM|JOIN|USING|INTO|UPDATE)\b", sql)
    return len(clauses) == 1 and not re.search(rf"[,({{{COMPUTED}]", rest)


def _bare_columns(sql: str) -> Iterator[tuple[int, str]]:
    found = [(match.start(1), match[1]) for pattern in (_COMPARED, _ORDERED) for match in pattern.finditer(sql)]
    # An alias follows AS, or stands after an expression in the list of a SELECT.
    aliases = set(map(plain_sql_name, re.findall(rf"(?i)\bAS\s+({NAME})", sql)))
    selected = re.match(r"(?is)\s*SELECT\s+(?:DISTINCT\s+)?(.*?)\bFROM\b", sql)
    for start, end in split_list(sql, *selected.span(1)) if selected else ():
        plain = re.fullmatch(rf"(?i)({NAME})(?:\s+AS\s+{NAME})?", sql[start:end])
        if plain:
            found.append((start, plain[1]))
        else:
            aliases.add(plain_sql_name(sql[start:end].split()[-1]))
    for position, name in found:
        if plain_sql_name(name) not in aliases and plain_sql_name(name) not in _KEYWORDS:
            yield position, unquoted(name)
