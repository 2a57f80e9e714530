"""The tables and columns that Supabase's query builder names, in any of its languages."""

import functools
import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from leadtech_bmad_mcp.change.brackets import split_list
from leadtech_bmad_mcp.codebase.nodes import field_text, line_of
from leadtech_bmad_mcp.codebase.schemas.calls import (
    Invocation,
    calls_in,
    constant_value,
    entries_of,
    fixed_string,
    items_of,
    string_of,
)
from leadtech_bmad_mcp.codebase.schemas.model import QueriedName
from leadtech_bmad_mcp.codebase.schemas.sql import Lines

_WRITES = ("insert", "upsert", "update", "delete")
_FILTER = re.compile(r"eq|neq|gte?|lte?|i?like|(?:is|in|not)(?:_|Filter)?|contains|overlaps|filter|order|textSearch")
# `alias:column->key::type`. An embedded table has brackets after it.
_SELECTED = re.compile(r"(?:\w+\s*:\s*)?(?P<column>[^\W\d]\w*)(?:->.*|::\w+)?")
_EMBEDDED = re.compile(r"(?:(\w+)\s*:\s*)?(\w+)(?:!\w+)*\s*\(")


def queries_in(tree: SgNode, language: str | None) -> Iterator[list[Invocation]]:
    """Yield each chain that starts with the name of a table in the default schema, and then reads or writes it."""
    for call in calls_in(tree, language, "from_?|table"):
        chain = call.chain
        is_elsewhere = re.search(r"(?i)storage|\bschema\(", call.receiver_text)
        is_query = len(chain) > 1 and chain[1].name in ("select", *_WRITES)
        if is_query and call.receiver and re.fullmatch(r"\w+", call.string(0)) and not is_elsewhere:
            yield chain


def uses_in(tree: SgNode, language: str | None) -> Iterator[QueriedName]:
    for start, *methods in queries_in(tree, language):
        table = start.string(0)
        yield QueriedName("supabase", table, start.line)
        # A filter may name an embedded table as if it were a column.
        embedded = {name for names in _EMBEDDED.findall(methods[-1].node.text()) for name in names}
        for method in (*methods, *_later_methods(methods[-1], language)):
            selection = constant_value(method.argument(0)) if method.name == "select" else None
            if selection is not None:
                text = string_of(selection) or ""
                embedded.update(name for names in _EMBEDDED.findall(text) for name in names)
                yield from _selected(table, text, (0, len(text)), Lines(text, line_of(selection)))
            for column, line, value in _columns_named(method):
                if re.fullmatch(r"\w+", column) and column not in embedded:
                    yield QueriedName("supabase", table, line, column, value=value)
    for call in calls_in(tree, language, "rpc"):
        if call.string(0) and re.fullmatch(r"(?i)[\w.]*(?:supabase\w*|client|admin)(?:\(\))?", call.receiver_text):
            yield QueriedName("function", call.string(0), call.line)


def _later_methods(last: Invocation, language: str | None) -> Iterator[Invocation]:
    """Yield what is called on the variable that holds a query, if nothing else is ever put in it."""
    holder = last.node.parent()
    if holder is None or holder.kind() != "variable_declarator":
        return
    name = field_text(holder, "name")
    scope = holder.ancestors()[1]
    filters = _filters_by_receiver(scope, language).get(name)
    if not filters:
        return
    assignments = re.findall(rf"(?<![\w.]){re.escape(name)}\s*(?::[^=;]+)?=(?!=)\s*(\w*)", scope.text())
    if len([value for value in assignments if value != name]) != 1:
        return
    for call in filters:
        yield from call.chain


@functools.lru_cache(maxsize=16)
def _filters_by_receiver(block: SgNode, language: str | None) -> dict[str, list[Invocation]]:
    """Return the filters that a block calls. It is searched once, however many queries it holds."""
    filters: dict[str, list[Invocation]] = {}
    for call in calls_in(block, language, _FILTER.pattern):
        filters.setdefault(call.receiver_text, []).append(call)
    return filters


def _selected(table: str, text: str, span: tuple[int, int], lines: Lines) -> Iterator[QueriedName]:
    """Yield the columns of a selection, and those of the tables that it embeds."""
    for start, end in split_list(text, *span):
        selected = _SELECTED.fullmatch(text, start, end)
        embedded = _EMBEDDED.match(text, start, end)
        if selected and selected["column"] != "count":
            yield QueriedName("supabase", table, lines.at(start), selected["column"])
        elif embedded:
            yield QueriedName("embedding", table, lines.at(start), embedded[2])
            yield from _selected(embedded[2], text, (embedded.end(), end - 1), lines)


def _columns_named(method: Invocation) -> Iterator[tuple[str, int, str]]:
    """Yield each column that a write or a filter names, with its line and its fixed value."""
    if method.name in ("insert", "upsert", "update", "match"):
        for row in items_of(constant_value(method.argument(0))):
            for column, value in entries_of(row).items():
                yield column, line_of(value), fixed_string(value)
    elif _FILTER.fullmatch(method.name):
        options = "".join(node.text() for node in method.arguments[1:]) + "".join(method.keywords)
        if not re.search(r"(?i)(?:foreign|referenced)_?table", options):
            yield method.string(0), method.line, method.string(1) if method.name == "eq" else ""
