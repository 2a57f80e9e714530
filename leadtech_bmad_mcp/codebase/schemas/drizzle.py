"""Drizzle's tables, and the queries that name their columns."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from leadtech_bmad_mcp.change.syntax import nodes_of
from leadtech_bmad_mcp.codebase.nodes import field_text, line_of, named_children, unwrapped
from leadtech_bmad_mcp.codebase.schemas.calls import (
    Invocation,
    call_at,
    calls_in,
    entries_of,
    fixed_string,
    items_of,
    keys_of,
)
from leadtech_bmad_mcp.codebase.schemas.model import EnumValue, Field, Model, QueriedName
from leadtech_bmad_mcp.project.records import replace

_TAKING_COLUMNS = (
    "eq|ne|gte?|lte?|isN(?:otN)?ull|(?:in|notIn)Array|(?:not)?(?:[iI]?like|Like|[bB]etween)|asc|desc|"
    "count|countDistinct|sum|avg|min|max|orderBy|groupBy|select|selectDistinct|returning"
)
# What every table has besides its columns.
_TABLE_MEMBERS = ("_", "$inferSelect", "$inferInsert", "getSQL", "enableRLS")


def models_in(tree: SgNode) -> list[Model]:
    models = []
    for call in calls_in(tree, "typescript", r"(?:pg|mysql|sqlite|singlestore|create)Table|table|withRLS"):
        declarator = call.chain[-1].node.parent()
        columns = _columns_object(call)
        if declarator is None or declarator.kind() != "variable_declarator" or columns is None:
            continue
        # A table creator changes the name, and a schema object may stand for tables that another system makes.
        has_plain_name = call.name.endswith("Table") and call.name != "createTable"
        table = call.string(0) if has_plain_name else ""
        model = _shared_columns(declarator, columns)
        dialect = call.name.removesuffix("Table")
        models.append(replace(model, orm="drizzle", table=table, other_names=_TABLE_MEMBERS, dialect=dialect))
    for statement in named_children(tree):
        declaration = statement.field("declaration") or statement
        for named in [declaration, *named_children(declaration)]:
            value = _value_given_by(named)
            values = entries_of(value).values()
            if value and values and all(map(call_at, values)):
                models.append(_shared_columns(named, value))
    return models


def enum_values_in(tree: SgNode) -> Iterator[EnumValue]:
    for call in calls_in(tree, "typescript", "pgEnum"):
        enum = call.string(0)
        for item in items_of(call.argument(1)):
            value = fixed_string(item)
            if enum and value:
                yield EnumValue(enum, value, enum, value, line_of(item))


def _value_given_by(declaration: SgNode) -> SgNode | None:
    """Return the value of a constant, or what a function returns if it does nothing else."""
    if declaration.kind() not in ("variable_declarator", "function_declaration"):
        return None
    value = unwrapped(declaration.field("value")) or declaration
    value = unwrapped(value.field("body")) or value
    if value.kind() != "statement_block":
        return value
    statements = named_children(value)
    if len(statements) != 1 or statements[0].kind() != "return_statement":
        return None
    return unwrapped(next(iter(named_children(statements[0])), None))


def _shared_columns(declarator: SgNode, columns: SgNode) -> Model:
    """Return an object of columns as a model. The objects that are spread into it are its bases."""
    fields = tuple(_field(name, value) for name, value in entries_of(columns).items())
    entries = named_children(columns)
    spread = [entry.text() for entry in entries if entry.kind() == "spread_element"]
    bases = tuple(text.removeprefix("...").removesuffix("()") for text in spread)
    has_computed_keys = len(fields) + len(bases) < len(entries)
    return Model(field_text(declarator, "name"), line_of(declarator), None, "", fields, bases, has_computed_keys)


def _columns_object(call: Invocation) -> SgNode | None:
    columns = unwrapped(call.argument(1))
    if columns is not None and columns.kind() == "arrow_function":
        columns = unwrapped(columns.field("body"))
    if columns is None or columns.kind() != "object" or not call.string(0):
        return None
    return columns


def _field(name: str, value: SgNode) -> Field:
    last = call_at(value)
    # A column that is built elsewhere has a name that is not seen here.
    if last is None or (last.first.receiver is not None and len(last.first.receiver_text) > 2):
        return Field(name, line_of(value))
    builder = last.first
    constraints = sorted(call.name for call in builder.chain if call.name in ("notNull", "unique", "array"))
    return Field(name, line_of(value), builder.string(0) or name, " ".join([builder.name, *constraints]))


def uses_in(tree: SgNode) -> Iterator[QueriedName]:
    uses = list(_columns_given(tree)) + list(_columns_written(tree))
    local_names = _local_names(tree) if uses else set()
    for use in uses:
        if use.table.partition(".")[0] not in local_names:
            yield use
    for call in calls_in(tree, "typescript", "findMany|findFirst"):
        table = re.search(r"(?:^|\.)(?:db|database|tx|trx)\.query\.(\w+)$", call.receiver_text)
        if table:
            yield from _relational_uses(call, table[1])


def _relational_uses(call: Invocation, table: str) -> Iterator[QueriedName]:
    """Yield what `db.query.TABLE` names: the table, its `columns`, and those that a callback reads from the row."""
    yield QueriedName("drizzle", table, call.line)
    options = entries_of(call.argument(0))
    for column, line in keys_of(options.get("columns")):
        yield QueriedName("drizzle", table, line, column)
    for callback in (options.get("where"), options.get("orderBy")):
        if callback is None or callback.kind() != "arrow_function":
            continue
        row = re.match(r"\(?\s*(\w*)", callback.text())
        for member in nodes_of(callback, "member_expression"):
            if row and field_text(member, "object") == row[1]:
                yield QueriedName("drizzle", table, line_of(member), field_text(member, "property"))


def _columns_given(tree: SgNode) -> Iterator[QueriedName]:
    for call in calls_in(tree, "typescript", _TAKING_COLUMNS):
        for argument in call.arguments:
            for value in [argument, *entries_of(argument).values()]:
                if value.kind() == "member_expression":
                    yield QueriedName(
                        "model", field_text(value, "object"), line_of(value), field_text(value, "property")
                    )


def _columns_written(tree: SgNode) -> Iterator[QueriedName]:
    for call in calls_in(tree, "typescript", "values|set"):
        statement = call_at(call.receiver)
        if statement is not None and statement.name in ("insert", "update") and statement.arguments:
            for key, line in keys_of(call.argument(0)):
                yield QueriedName("model", statement.arguments[0].text(), line, key)


def _local_names(tree: SgNode) -> set[str]:
    """Return the names of the parameters and the inner variables, any of which may hide a table's name."""
    bound = nodes_of(tree, "formal_parameters")
    for node in nodes_of(tree, "arrow_function", "for_in_statement", "variable_declarator"):
        target = node.field("parameter") or node.field("left") or node.field("name")
        is_at_top = node.kind() == "variable_declarator" and not _is_inside(node, "statement_block")
        if target is not None and not is_at_top:
            bound.append(target)
    names = set()
    for target in bound:
        for name in nodes_of(target, "identifier", "shorthand_property_identifier_pattern"):
            if not _is_inside(name, "type_annotation"):
                names.add(name.text())
    return names


def _is_inside(node: SgNode, kind: str) -> bool:
    return any(ancestor.kind() == kind for ancestor in node.ancestors())
