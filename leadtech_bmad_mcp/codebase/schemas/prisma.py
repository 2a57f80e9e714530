"""Prisma's schema, and the queries of its client."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from leadtech_bmad_mcp.codebase.nodes import line_of
from leadtech_bmad_mcp.codebase.schemas.calls import calls_in, constant_value, entries_of, fixed_string, items_of
from leadtech_bmad_mcp.codebase.schemas.model import EnumValue, Field, Model, QueriedName
from leadtech_bmad_mcp.codebase.schemas.sql import Lines
from leadtech_bmad_mcp.project.jsonc import without_comments
from leadtech_bmad_mcp.project.records import replace

_BLOCK = re.compile(r"(?m)^[ \t]*(?P<sort>model|view|enum)\s+(?P<name>\w+)\s*\{(?P<body>(?:\"[^\"\n]*\"|[^{}])*+)\}")
_FIELD = re.compile(r"(?m)^[ \t]*(?P<name>\w+)[ \t]+(?P<type>\w+)(?P<marks>[\[\]?]*)(?P<attributes>.*)")
_KEY = re.compile(r"@@(?:unique|id)\(.*")
_SCALARS = ("String", "Int", "BigInt", "Float", "Decimal", "Boolean", "DateTime", "Json", "Bytes", "Unsupported")

OPERATIONS = r"find(?:Many|First|Unique)(?:OrThrow)?|(?:create|update|delete)(?:Many)?|upsert|count|aggregate|groupBy"
CLIENT = re.compile(
    r"(?:^|\.)_?(?P<client>\w*[pP]risma\w*(?:\(\))?(?:\.client)?|db|tx|trx)\s*\.(?P<model>[a-zA-Z]\w*)$"
)
_OTHER_CLIENT = re.compile(r"(?:this\.)?\w*(?:[cC]lient|Db|[dD]atabase(?:Service)?)\.(\w+)")
_FIELD_LISTS = ("where", "select", "include", "omit", "data", "create", "update", "orderBy", "cursor", "_sum", "_avg")
# Below these stand more fields of the same model.
_COMBINATIONS = ("AND", "OR", "NOT", "some", "every", "none", "is", "isNot")
_COMPARISONS = ("equals", "not", "in", "notIn")
_NESTED_WRITES = ("create", "connect")


def models_in(schema: str) -> list[Model]:
    text = without_comments(schema)
    lines = Lines(schema, 1)
    blocks = list(_BLOCK.finditer(text))
    stored_types = {*_SCALARS, *(block["name"] for block in blocks if block["sort"] == "enum")}
    # MongoDB has no migrations.
    has_tables = not re.search(r'provider\s*=\s*"mongodb"|@db\.ObjectId', text)
    models = []
    for block in blocks:
        if block["sort"] == "enum":
            continue
        fields = []
        for found in _FIELD.finditer(block["body"]):
            line = lines.at(block.start("body") + found.start())
            fields.append(_field(found, line, stored_types))
        table = _mapped_name("@@map", block["body"]) or block["name"]
        if block["sort"] == "view" or not has_tables:
            table = ""
        keys = tuple(map(_key_name, _KEY.findall(block["body"])))
        models.append(Model(block["name"], lines.at(block.start()), "prisma", table, tuple(fields), other_names=keys))
    return models


def enum_values_in(schema: str) -> Iterator[EnumValue]:
    text = without_comments(schema)
    lines = Lines(schema, 1)
    for block in _BLOCK.finditer(text):
        if block["sort"] != "enum":
            continue
        enum = _mapped_name("@@map", block["body"]) or block["name"]
        for found in re.finditer(r"(?m)^[ \t]*(\w+)(.*)", block["body"]):
            value = _mapped_name("@map", found[2]) or found[1]
            yield EnumValue(block["name"], found[1], enum, value, lines.at(block.start("body") + found.start()))


def _field(found: re.Match[str], line: int, stored_types: set[str]) -> Field:
    if found["type"] not in stored_types:
        return Field(found["name"], line, related=found["type"])
    definition = found["type"] + found["marks"]
    if "@unique" in found["attributes"]:
        definition += " @unique"
    return Field(found["name"], line, _mapped_name("@map", found["attributes"]) or found["name"], definition)


def _mapped_name(attribute: str, text: str) -> str:
    found = re.search(rf'{attribute}\(\s*(?:name:\s*)?"([^"]+)"', text)
    return found[1] if found else ""


def _key_name(attribute: str) -> str:
    """Return what the client calls a compound key: the name that it is given, or its fields joined."""
    named = re.search(r'\bname:\s*"(\w+)"', attribute)
    if named:
        return named[1]
    fields = attribute.partition("[")[2].partition("]")[0]
    return "_".join(re.findall(r"\w+", re.sub(r"\([^)]*\)", "", fields)))


def uses_in(tree: SgNode) -> Iterator[QueriedName]:
    for call in calls_in(tree, "typescript", OPERATIONS):
        receiver = CLIENT.search(call.receiver_text)
        if receiver is None:
            # Only Prisma has finders of these names directly on a model, whatever the client is called.
            other = _OTHER_CLIENT.fullmatch(call.receiver_text)
            if other and call.name.startswith("find"):
                yield from _uses_in_options(call.argument(0), QueriedName("prisma", other[1], call.line))
            continue
        model = receiver["model"]
        # Other libraries' clients are called `db` too.
        is_prisma = "prisma" in receiver["client"].lower() or call.name.startswith("find")
        if is_prisma and model not in ("client", "db", "tx"):
            yield QueriedName("prisma", model, call.line)
        yield from _uses_in_options(call.argument(0), QueriedName("prisma", model, call.line))


def _uses_in_options(options: SgNode | None, owner: QueriedName) -> Iterator[QueriedName]:
    for option, fields in entries_of(options).items():
        if option in _FIELD_LISTS:
            yield from _uses_in_fields(option, constant_value(fields), owner)


def _uses_in_fields(option: str, fields: SgNode | None, owner: QueriedName) -> Iterator[QueriedName]:
    """Yield the fields that one option names. Only the schema tells whether those below a field are a relation's."""
    for item in items_of(fields):
        for key, value in entries_of(item).items():
            if key in _COMBINATIONS:
                yield from _uses_in_fields(option, value, owner)
            # Such as `_count`.
            elif not key.startswith("_"):
                use = replace(owner, line=line_of(value), column=key, is_included=option == "include")
                yield use
                if option != "orderBy":
                    yield from (replace(use, value=text) for text in _fixed_values(value))
                yield from _uses_below(option, value, replace(owner, relations=(*owner.relations, key)))


def _fixed_values(value: SgNode) -> Iterator[str]:
    """Yield the strings that a field is given, alone or in a filter such as `{ in: [...] }`."""
    operands = [operand for operator, operand in entries_of(value).items() if operator in _COMPARISONS]
    for operand in (value, *operands):
        yield from filter(None, map(fixed_string, items_of(operand)))


def _uses_below(option: str, value: SgNode, related: QueriedName) -> Iterator[QueriedName]:
    if option in ("select", "include"):
        yield from _uses_in_options(value, related)
    elif option in ("where", "orderBy"):
        yield from _uses_in_fields(option, value, related)
    else:
        for verb in _NESTED_WRITES:
            yield from _uses_in_fields(option, entries_of(value).get(verb), related)
