"""Reads the environment variables of JavaScript and TypeScript: direct reads, and schemas."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from leadtech_bmad_mcp.change.syntax import nodes_of
from leadtech_bmad_mcp.codebase.environment.flow import need_of, need_of_variable
from leadtech_bmad_mcp.codebase.environment.model import EnvFacts, Need, Variable
from leadtech_bmad_mcp.codebase.nodes import field_text, line_of, named_children, without_quotes

_NAME = re.compile(r"[A-Z][A-Z0-9_]+")
_ENVIRONMENT = r"^(?:process|import\.meta|Bun)\.env$"
_GETTER = r"^Deno\.env\.get$|(?i:config\w*)\.get(?:OrThrow)?$|^(?:get)?[rR]equired?Env(?:Var)?$"
_IS_ABOUT_ENVIRONMENT = re.compile(
    r"process\.env|import\.meta\.env|[a-z]Env\b|(?i:\benv\w*schema)|validationSchema|Environment"
)
_VALIDATOR = re.compile(r"(?:z|v|yup|[jJ]oi|Type)\s*\.|(?:str|num|bool|port|url|host|email|json)(?:<.*>)?\(")
_HAS_DEFAULT = re.compile(r"\b(?:(?:o|O|IsO)ptional|nullish|default|prefault|preprocess|catch|when|ValidateIf)\b")


def read_environment(tree: SgNode, text: str) -> EnvFacts:
    reads = [*_direct_reads(tree), *_reads_by_call(tree)]
    if "env[" in text:
        reads += _listed_as_required(tree)
    schema: list[Variable] = []
    has_open_schema = False
    if _IS_ABOUT_ENVIRONMENT.search(text):
        for holder in nodes_of(tree, "object", "class_body"):
            entries = list(_schema_entries(holder))
            schema += entries
            has_open_schema |= bool(entries) and any(child.kind() == "spread_element" for child in holder.children())
        has_open_schema |= re.search(r"\bextends:|\.(?:merge|extend|passthrough)\(", text) is not None
    schema_reads = []
    for read in tree.find_all(kind="member_expression", has={"field": "object", "regex": "^env$"}):
        name = field_text(read, "property")
        if _NAME.fullmatch(name):
            schema_reads.append(Variable(name, line_of(read), "demanded"))
    return EnvFacts(reads, schema, schema_reads, has_open_schema)


def _direct_reads(tree: SgNode) -> Iterator[Variable]:
    for environment in tree.find_all(kind="member_expression", regex=_ENVIRONMENT):
        read = environment.parent() or environment
        name = field_text(read, "property") or field_text(read, "index")[1:-1]
        is_computed = read.kind() == "subscript_expression" and field_text(read, "index")[0] not in "\"'"
        if _NAME.fullmatch(name) and not is_computed:
            yield Variable(name, line_of(read), need_of(read))
        elif read.kind() == "variable_declarator":
            for part in named_children(read.field("name")):
                if part.kind() == "shorthand_property_identifier_pattern" and _NAME.fullmatch(part.text()):
                    yield Variable(part.text(), line_of(part), need_of_variable(part))


def _listed_as_required(tree: SgNode) -> Iterator[Variable]:
    """Yield the names of a list such as `REQUIRED_VARS`, which a loop looks up one by one."""
    for declarator in tree.find_all(kind="variable_declarator", has={"field": "name", "regex": "(?i)^required"}):
        for name in declarator.find_all(kind="string", inside={"kind": "array"}):
            if _NAME.fullmatch(name.text()[1:-1]):
                yield Variable(name.text()[1:-1], line_of(name), "demanded")


def _reads_by_call(tree: SgNode) -> Iterator[Variable]:
    for call in tree.find_all(kind="call_expression", has={"field": "function", "regex": _GETTER}):
        key, *others = named_children(call.field("arguments")) or [call]
        name = key.text()[1:-1]
        if key.kind() != "string" or not _NAME.fullmatch(name):
            continue
        need: Need = "demanded"
        if any("infer" not in other.text() for other in others):
            need = "optional"
        elif field_text(call, "function").endswith(".get"):
            need = need_of(call)
        yield Variable(name, line_of(call), need)


def _schema_entries(holder: SgNode) -> Iterator[Variable]:
    """Yield the entries of an object of validators, or the fields of a class that class-validator checks."""
    members = [member for member in holder.children() if _NAME.fullmatch(_name_of(member))]
    if not any(_is_validated(member) for member in members):
        return
    for member in members:
        value = field_text(member, "value")
        if member.kind() != "pair":
            is_required = not value and not _HAS_DEFAULT.search(member.text())
        elif value.lower().startswith(("joi", "yup")):
            is_required = ".required(" in value and not _HAS_DEFAULT.search(value)
        else:
            is_required = _is_validated(member) and not _HAS_DEFAULT.search(value)
        yield Variable(_name_of(member), line_of(member), "demanded" if is_required else "optional")


def _name_of(member: SgNode) -> str:
    return without_quotes(field_text(member, "key") or field_text(member, "name"))


def _is_validated(member: SgNode) -> bool:
    return member.text().startswith("@Is") or _VALIDATOR.match(field_text(member, "value")) is not None
