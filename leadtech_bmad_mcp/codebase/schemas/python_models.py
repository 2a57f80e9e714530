"""The models of SQLAlchemy, SQLModel and Django, with the classes from which they may inherit."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from leadtech_bmad_mcp.codebase.nodes import field_text, line_of, named_children
from leadtech_bmad_mcp.codebase.schemas.calls import Invocation, assignments_in, call_at, calls_in, fixed_string
from leadtech_bmad_mcp.codebase.schemas.model import Field, Model, Orm, snake_case

# The classes of the libraries themselves, which give a model no columns.
_ROOT_CLASS = re.compile(
    r"(?:\w+\.)*(?:DeclarativeBase|MappedAsDataclass|AsyncAttrs|SQLModel)|(?:db|models)\.Model|object"
)
_DJANGO_RELATIONS = ("ForeignKey", "OneToOneField", "ManyToManyField")
_DJANGO_OPTIONS = ("null", "unique", "max_length", "max_digits", "decimal_places", "db_index")
_COLUMNS = ("Column", "mapped_column")
_PLAIN_STATEMENTS = (
    "expression_statement",
    "function_definition",
    "decorated_definition",
    "class_definition",
    "pass_statement",
)


def models_in(tree: SgNode, text: str) -> list[Model]:
    models = []
    for name, value in assignments_in(tree).items():
        call = call_at(value)
        if call is not None and call.name == "declarative_base" and "cls" not in call.keywords:
            models.append(Model(name, call.line, None))
        elif call is not None and call.name == "Table" and "sqlalchemy" in text:
            models.append(_core_table(name, call))
    for statement in named_children(tree):
        definition = statement.field("definition") or statement
        if definition.kind() == "class_definition":
            models.append(_model(definition, text))
    return models


def _core_table(name: str, call: Invocation) -> Model:
    columns = [column for column in map(call_at, call.arguments) if column and column.name == "Column"]
    fields = tuple(Field(column.string(0), column.line, column.string(0)) for column in columns)
    table = "" if call.keywords.keys() & {"schema", "autoload_with"} else call.string(0)
    is_extension = "extend_existing" in call.keywords
    return Model(name, call.line, "sqlalchemy", table, fields, has_unknown_fields=True, may_be_redeclared=is_extension)


def _model(definition: SgNode, file_text: str) -> Model:
    name = field_text(definition, "name")
    body = definition.field("body")
    heritage = named_children(definition.field("superclasses"))
    bases = [base.text() for base in heritage if base.kind() != "keyword_argument"]
    is_sqlmodel = any(base.text().replace(" ", "") == "table=True" for base in heritage)
    values = assignments_in(body)
    calls = [call for call in map(call_at, values.values()) if call is not None]
    orm: Orm | None = None
    table = ""
    if is_sqlmodel or "__tablename__" in values or any(call.name in _COLUMNS for call in calls):
        orm = "sqlalchemy"
        table = _sqlalchemy_table(name, values, is_sqlmodel, bases)
    elif "django" in file_text and _is_django_model(bases, values):
        orm = "django"
        table = _django_table(name, body)
    are_annotations_columns = is_sqlmodel or (orm is None and "sqlmodel" in file_text)
    fields = tuple(_members(body, orm, are_annotations_columns))
    is_dynamic = any(field.name in ("__getattr__", "__table__") for field in fields) or _is_patched(name, file_text)
    has_logic = any(statement.kind() not in _PLAIN_STATEMENTS for statement in named_children(body))
    return Model(
        name,
        line_of(definition),
        orm,
        table,
        fields,
        tuple(base for base in bases if not _ROOT_CLASS.fullmatch(base)),
        has_unknown_fields=is_dynamic or has_logic,
        other_names=tuple(_other_django_names(values)) if orm == "django" else (),
        reverse_names=tuple(_reverse_names(name, definition)),
        may_be_redeclared="extend_existing" in definition.text(),
    )


def _is_django_model(bases: list[str], values: dict[str, SgNode]) -> bool:
    """Tell whether a class is a model by its base, or by its fields. An expression's `output_field` is no column."""
    calls = [call_at(value) for name, value in values.items() if name != "output_field"]
    has_fields = any(call and call.receiver_text == "models" and _is_django_field(call) for call in calls)
    return "models.Model" in bases or (bool(bases) and has_fields)


def _is_django_field(call: Invocation) -> bool:
    return call.name.endswith("Field") or call.name == "ForeignKey"


def _is_patched(name: str, file_text: str) -> bool:
    """Tell whether the file gives the class attributes after its definition."""
    return bool(re.search(rf"(?m)^{re.escape(name)}\.(?:\w+ = |add_to_class)|setattr\({re.escape(name)}\b", file_text))


def _sqlalchemy_table(name: str, values: dict[str, SgNode], is_sqlmodel: bool, bases: list[str]) -> str:
    options = values["__table_args__"].text() if "__table_args__" in values else ""
    if "__abstract__" in values or "__bind_key__" in values or re.search(r"""["']info["']""", options):
        return ""
    table = fixed_string(values.get("__tablename__"))
    schema = re.search(r"""["']schema["']\s*:\s*(?:["'](\w+)["'])?""", options)
    if schema and schema[1] != "public":
        return f"{schema[1]}.{table}" if schema[1] and table else ""
    if "__tablename__" in values:
        return table
    if is_sqlmodel:
        return name.lower()
    return snake_case(name) if "db.Model" in bases else ""


def _django_table(name: str, body: SgNode | None) -> str:
    for statement in named_children(body):
        if field_text(statement, "name") == "Meta":
            options = {f"{key}={value.text()}" for key, value in assignments_in(statement.field("body")).items()}
            if options & {"abstract=True", "managed=False", "proxy=True"}:
                return ""
    return name.lower()


def _members(body: SgNode | None, orm: Orm | None, are_annotations_columns: bool) -> Iterator[Field]:
    for statement in named_children(body):
        definition = statement.field("definition") or statement
        if definition.field("name"):
            yield Field(field_text(definition, "name"), line_of(definition))
        for assignment in named_children(statement):
            if assignment.kind() == "assignment" and orm == "django":
                yield _django_field(assignment)
            elif assignment.kind() == "assignment":
                column = _sqlalchemy_column(assignment, are_annotations_columns)
                yield Field(field_text(assignment, "left"), line_of(assignment), column)


def _sqlalchemy_column(assignment: SgNode, are_annotations_columns: bool) -> str:
    name = field_text(assignment, "left")
    annotation = field_text(assignment, "type")
    call = call_at(assignment.field("right"))
    if call is not None:
        call = call_at(call.keywords.get("sa_column")) or call
    if call is not None and call.name in _COLUMNS:
        return call.string(0, "name") or name
    if annotation.startswith("Mapped[") and assignment.field("right") is None:
        return name
    is_stored = annotation and not name.startswith("_") and not annotation.startswith("ClassVar")
    if are_annotations_columns and is_stored and (call is None or call.name == "Field"):
        return name
    return ""


def _django_field(assignment: SgNode) -> Field:
    name = field_text(assignment, "left")
    call = call_at(assignment.field("right"))
    if call is None or not _is_django_field(call):
        return Field(name, line_of(assignment))
    options = [f"{key}={call.keyword_text(key)}" for key in _DJANGO_OPTIONS if key in call.keywords]
    # These are the defaults, or values that a constant stands for.
    options = [option for option in options if re.search(r"=(?:True|\d+)$", option)]
    # A library's own kind of field may store nothing.
    column = name if call.receiver_text == "models" or call.name in _DJANGO_RELATIONS else ""
    return Field(name, line_of(assignment), column, " ".join([call.name, *options]))


def _other_django_names(values: dict[str, SgNode]) -> Iterator[str]:
    yield from ("id", "pk")
    for name, value in values.items():
        call = call_at(value)
        if call is not None and call.name.endswith(("ForeignKey", "OneToOneField")):
            yield f"{name}_id"


def _reverse_names(model_name: str, definition: SgNode) -> Iterator[str]:
    for call in calls_in(definition, "python", "|".join((*_DJANGO_RELATIONS, "relationship", "GenericRelation"))):
        backref = call_at(call.keywords.get("backref"))
        if backref is not None:
            yield backref.string(0, "name")
        for keyword in ("backref", "related_name", "related_query_name"):
            yield fixed_string(call.keywords.get(keyword))
        if call.name in _DJANGO_RELATIONS:
            yield from (model_name.lower(), f"{model_name.lower()}_set")
