"""The operations, the id and the parents of an Alembic revision or a Django migration."""

from collections.abc import Iterator

from ast_grep_py import SgNode

from leadtech_bmad_mcp.codebase.nodes import field_text, line_of, named_children
from leadtech_bmad_mcp.codebase.schemas.calls import (
    Invocation,
    assignments_in,
    call_at,
    calls_in,
    fixed_string,
    items_of,
)
from leadtech_bmad_mcp.codebase.schemas.migrations import as_placed, runs_forward
from leadtech_bmad_mcp.codebase.schemas.model import Migration, Parent, SchemaStep
from leadtech_bmad_mcp.project.records import replace

_ALEMBIC_OPERATIONS = "(?:create|drop|rename)_table|(?:add|drop|alter)_column"
_DJANGO_OPERATIONS = "(?:Create|Delete|Rename)Model|(?:Add|Remove|Rename)Field"


def read_operations(tree: SgNode) -> Migration:
    settings = assignments_in(tree)
    if "revision" in settings:
        return _with_steps(_alembic_revision(settings), tree)
    for definition in tree.find_all(kind="class_definition"):
        if field_text(definition, "name") == "Migration":
            return _with_steps(_django_migration(definition), tree)
    return Migration()


def _alembic_revision(settings: dict[str, SgNode]) -> Migration:
    named = [node for node in items_of(settings.get("down_revision")) if node.kind() != "none"]
    parents = tuple(Parent(fixed_string(node), line_of(node)) for node in named)
    revision = fixed_string(settings["revision"])
    return Migration(
        tool="alembic",
        id=revision,
        line=line_of(settings["revision"]),
        parents=parents,
        has_unknown_parents=not revision or not all(parent.id for parent in parents),
        is_labelled_branch=any(map(fixed_string, items_of(settings.get("branch_labels")))),
    )


def _django_migration(definition: SgNode) -> Migration:
    settings = assignments_in(definition.field("body"))
    listed = settings.get("dependencies")
    return Migration(
        tool="django",
        line=line_of(definition),
        parents=tuple(_named_migrations(listed)),
        has_unknown_parents="run_before" in settings or (listed is not None and listed.kind() not in ("list", "tuple")),
        replaces=tuple(squashed.id for squashed in _named_migrations(settings.get("replaces"))),
    )


def _named_migrations(listed: SgNode | None) -> Iterator[Parent]:
    for item in items_of(listed):
        names = [fixed_string(name) for name in items_of(item)]
        if len(names) == 2 and all(names):
            yield Parent(names[1], line_of(item), app=names[0])


def _with_steps(migration: Migration, tree: SgNode) -> Migration:
    is_alembic = migration.tool == "alembic"
    steps = []
    has_unknown_steps = False
    for call in calls_in(tree, "python", _ALEMBIC_OPERATIONS if is_alembic else _DJANGO_OPERATIONS):
        if not runs_forward(call.node):
            continue
        for step in _alembic_steps(call) if is_alembic else _django_steps(call):
            if step is None or not step.table:
                has_unknown_steps = True
            else:
                steps.append(as_placed(step, call.node))
    # A table can also be made from a `Table` or a model, or by an operation of the project's own.
    has_unknown_steps |= any(calls_in(tree, "python", "create_all|Table|AlterOrderWithRespectTo"))
    return replace(migration, steps=tuple(steps), has_unknown_steps=has_unknown_steps)


def _alembic_steps(call: Invocation) -> Iterator[SchemaStep | None]:
    """None stands for a step with a computed name."""
    batch = _batch_around(call)
    table = _qualified(batch or call, (batch or call).string(0, "table_name") or call.string(0, "old_table_name"))
    position = 0 if batch else 1
    if call.name == "create_table":
        yield SchemaStep("create", table, call.line, is_conditional="if_not_exists" in call.keywords)
        for argument in call.arguments[1:]:
            yield from _created_column(table, argument)
    elif call.name == "drop_table":
        yield SchemaStep("drop", table, call.line)
    elif call.name == "rename_table":
        yield SchemaStep("rename", table, call.line, new_name=_qualified(call, call.string(1, "new_table_name")))
    elif call.name == "add_column":
        added = list(_created_column(table, call.argument(position, "column")))
        yield from added if all(step.column for step in added) else [None]
    elif call.name == "drop_column":
        yield _column_step(SchemaStep("drop", table, call.line, call.string(position, "column_name")))
    elif "new_column_name" in call.keywords:
        new_name = fixed_string(call.keywords["new_column_name"])
        yield _column_step(SchemaStep("rename", table, call.line, call.string(position, "column_name"), new_name))


def _batch_around(call: Invocation) -> Invocation | None:
    """Return the `batch_alter_table(...)` of the `with` statement whose variable this operation is called on."""
    for ancestor in call.node.ancestors():
        if ancestor.kind() == "with_statement" and call.receiver_text != "op":
            for batch in calls_in(named_children(ancestor)[0], "python", "batch_alter_table"):
                return batch
    return None


def _qualified(call: Invocation, table: str) -> str:
    schema = fixed_string(call.keywords.get("schema"))
    if table and schema not in ("", "public"):
        return f"{schema}.{table}".lower()
    return table.lower()


def _created_column(table: str, argument: SgNode | None) -> Iterator[SchemaStep]:
    column = call_at(argument)
    if column is not None and column.name == "Column" and column.string(0, "name"):
        yield SchemaStep("create", table, column.line, column.string(0, "name").lower())
    elif column is None or not column.name.endswith(("Constraint", "Index")):
        yield SchemaStep("open", table, line_of(argument) if argument else 1)


def _column_step(step: SchemaStep) -> SchemaStep | None:
    if not step.column:
        return None
    return replace(step, column=step.column.lower(), new_name=step.new_name.lower())


def _django_steps(call: Invocation) -> Iterator[SchemaStep | None]:
    model = call.string(0, "model_name" if call.name.endswith("Field") else "name").lower()
    if call.name == "CreateModel":
        yield SchemaStep("create", model, call.line)
        for field in items_of(call.argument(1, "fields")):
            name = "".join(map(fixed_string, items_of(field)[:1]))
            yield _column_step(SchemaStep("create", model, line_of(field), name)) or SchemaStep(
                "open", model, call.line
            )
    elif call.name == "DeleteModel":
        yield SchemaStep("drop", model, call.line)
    elif call.name == "RenameModel":
        yield SchemaStep(
            "rename", call.string(0, "old_name").lower(), call.line, new_name=call.string(1, "new_name").lower()
        )
    elif call.name == "RenameField":
        yield _column_step(
            SchemaStep("rename", model, call.line, call.string(1, "old_name"), call.string(2, "new_name"))
        )
    else:
        yield _column_step(
            SchemaStep("create" if call.name == "AddField" else "drop", model, call.line, call.string(1, "name"))
        )
