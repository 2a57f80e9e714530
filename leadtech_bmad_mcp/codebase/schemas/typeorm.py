"""TypeORM's entities, and the queries of its repositories."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from leadtech_bmad_mcp.change.syntax import nodes_of
from leadtech_bmad_mcp.codebase.nodes import field_text, line_of, named_children
from leadtech_bmad_mcp.codebase.schemas.calls import Invocation, call_at, calls_in, entries_of, fixed_string, keys_of
from leadtech_bmad_mcp.codebase.schemas.model import Field, Model, QueriedName, snake_case
from leadtech_bmad_mcp.project.records import replace

_REPOSITORY = re.compile(r"\b(\w+)\s*(?::\s*Repository<(\w+)>|=\s*[\w.]*getRepository\((\w+)\))")
_FETCHED_REPOSITORY = re.compile(r"\bgetRepository\((\w+)\)$")
REPOSITORY_NAME = re.compile(r"(\w+?)Repo(?:sitory)?$")
_OWN_BASE = re.compile(r"""\bBaseEntity\b[^;}]*\}\s*from\s*["']typeorm["']""")
_CLAUSES = re.compile(r"where|(?:and|or)Where|orderBy|addOrderBy|groupBy")
FINDERS = r"(?:find|findOne|findAndCount|count|exists)(?:By)?(?:OrFail)?"


def models_in(tree: SgNode, text: str) -> list[Model]:
    # Other libraries have decorators of the same names.
    if "typeorm" not in text:
        return []
    models = []
    for definition in nodes_of(tree, "class_declaration", "abstract_class_declaration"):
        decorators = _decorators(definition.parent()) | _decorators(definition)
        name = field_text(definition, "name")
        members = named_children(definition.field("body"))
        fields = tuple(_field(member) for member in members if member.kind() == "public_field_definition")
        # A query builder also takes a column by its name in the database.
        columns = tuple(spelling for field in fields for spelling in _spellings(field))
        model = Model(name, line_of(definition), None, "", fields, _bases(definition, text), other_names=columns)
        if "Entity" in decorators:
            models.append(replace(model, orm="typeorm", table=_table(decorators["Entity"], name)))
        elif any(field.column for field in fields):
            models.append(model)
    return models


def _spellings(field: Field) -> tuple[str, ...]:
    """Return what the database may call a field. A relation is stored as an id."""
    name = field.column or f"{field.name}Id"
    return name, snake_case(name)


def _bases(definition: SgNode, file_text: str) -> tuple[str, ...]:
    """Return the class that this one extends. TypeORM's own `BaseEntity` gives it no columns."""
    for heritage in named_children(definition):
        extended = re.match(r"extends\s+([^\s<]+)", heritage.text()) if heritage.kind() == "class_heritage" else None
        if extended and not (extended[1] == "BaseEntity" and _OWN_BASE.search(file_text)):
            return (extended[1],)
    return ()


def uses_in(tree: SgNode, text: str) -> Iterator[QueriedName]:
    """Yield the fields that a repository's finders and query builders name, where the file says whose it is."""
    entities = entities_by_repository(text)
    if not entities and "getRepository(" not in text:
        return
    for call in calls_in(tree, "typescript", f"{FINDERS}|createQueryBuilder"):
        fetched = _FETCHED_REPOSITORY.search(call.receiver_text)
        entity = fetched[1] if fetched else entities.get(call.receiver_text.removeprefix("this."))
        if entity is None:
            continue
        fields = _fields_in_builder(call) if call.name == "createQueryBuilder" else keys_of(conditions_of(call))
        for field, line in fields:
            yield QueriedName("model", entity, line, field)


def entities_by_repository(text: str) -> dict[str, str]:
    """Return the entity of each variable that the file declares as the repository of only one."""
    declared: dict[str, set[str]] = {}
    for repository, by_type, by_call in _REPOSITORY.findall(text):
        declared.setdefault(repository, set()).add(by_type or by_call)
    return {repository: min(entities) for repository, entities in declared.items() if len(entities) == 1}


def _fields_in_builder(builder: Invocation) -> Iterator[tuple[str, int]]:
    """Yield each name that follows the builder's alias in a condition or an order, with its line."""
    alias = builder.string(0)
    for step in builder.chain:
        if alias and _CLAUSES.fullmatch(step.name):
            for field in re.findall(rf"(?<![\w.:]){re.escape(alias)}\.(\w+)", step.string(0)):
                yield field, step.line


def conditions_of(finder: Invocation) -> SgNode | None:
    return finder.argument(0) if "By" in finder.name else entries_of(finder.argument(0)).get("where")


def _decorators(node: SgNode | None) -> dict[str, Invocation]:
    calls = [call_at(named_children(child)[0]) for child in named_children(node) if child.kind() == "decorator"]
    return {call.name: call for call in calls if call is not None}


def _options(decorator: Invocation) -> dict[str, SgNode]:
    return entries_of(decorator.arguments[-1]) if decorator.arguments else {}


def _table(entity: Invocation, class_name: str) -> str:
    options = _options(entity)
    if "synchronize" in options or "schema" in options:
        return ""
    if "name" in options:
        return fixed_string(options["name"])
    if entity.arguments and entity.arguments[0].kind() != "object":
        return entity.string(0)
    return snake_case(class_name)


def _field(member: SgNode) -> Field:
    name = field_text(member, "name")
    decorators = _decorators(member)
    column = ""
    for decorator in decorators.values():
        # `@Column(() => Address)` embeds the columns of another class.
        is_embedded = any(argument.kind() == "arrow_function" for argument in decorator.arguments)
        options = _options(decorator)
        if decorator.name.endswith("Column") and decorator.name != "VirtualColumn" and not is_embedded:
            if "name" in options:
                return Field(name, line_of(member), fixed_string(options["name"]))
            if decorator.name != "JoinColumn":
                column = name
    if "ManyToOne" in decorators and "JoinColumn" not in decorators:
        column = f"{name}Id"
    return Field(name, line_of(member), column)
