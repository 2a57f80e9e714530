"""Reads the environment variables of Python: direct reads, and pydantic's settings."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from leadtech_bmad_mcp.codebase.environment.flow import need_of, need_with_default
from leadtech_bmad_mcp.codebase.environment.model import EnvFacts, Need, Variable
from leadtech_bmad_mcp.codebase.nodes import field_text, line_of, named_children

_QUOTED_NAME = re.compile(r"""["']([A-Z][A-Z0-9_]+)["']""")
_ENVIRONMENT = r"^(?:os\.)?environ$"
_GETTER = r"^(?:(?:os\.)?(?:getenv|environ\.(?:get|setdefault))|config|env(?:\.(?:str|int|bool|list|url|db))?)$"
_PREFIX = re.compile(r"""\benv_prefix["']?\s*[=:]\s*(?:["'](\w*)["'])?""")
_ALIAS = re.compile(r"""\b(?:validation_alias|alias|env)\s*=\s*(?:["'](\w+)["'])?""")
_NOT_SETTINGS = ("_", "model_config", "model_field", "model_extra")
_ONLY_PARENT = re.compile(r"\((?:pydantic\w*\.)?BaseSettings\)")
_TAKES_ANY_NAME = re.compile(r"""["']allow["']|Extra\.allow|__getattr__""")
_FIELD_WITHOUT_DEFAULT = re.compile(r"(?:\w+\.)?Field\(\s*(?:\.\.\.|\w+\s*=|\))")
_TEXT_DEFAULT = re.compile(r"""(?:(?:\w+\.)?Field\(\s*(?:default\s*=\s*)?)?(?:SecretStr\()?(["'].)""")


def read_environment(tree: SgNode) -> EnvFacts:
    reads = [*_subscripts(tree), *_reads_by_call(tree)]
    schema: list[Variable] = []
    has_open_schema = False
    for settings in tree.find_all(kind="class_definition", has={"field": "superclasses", "regex": "BaseSettings"}):
        schema += _fields(settings)
        # Any other parent may bring fields of its own.
        has_open_schema |= not _ONLY_PARENT.fullmatch(field_text(settings, "superclasses"))
        has_open_schema |= _TAKES_ANY_NAME.search(settings.text()) is not None
    return EnvFacts(reads, schema, list(_settings_reads(tree)), has_open_schema)


def _settings_reads(tree: SgNode) -> Iterator[Variable]:
    for read in tree.find_all(kind="attribute", has={"field": "object", "regex": "^settings$"}):
        name = field_text(read, "attribute")
        ancestors = read.ancestors()
        is_method = ancestors[0].field("function") == read or name.startswith(_NOT_SETTINGS)
        tests = [above for above in ancestors if above.kind() in ("if_statement", "conditional_expression")]
        is_guarded = any("hasattr(settings" in test.text() for test in tests)
        if not is_method and not is_guarded:
            yield Variable(name, line_of(read), "demanded")


def _subscripts(tree: SgNode) -> Iterator[Variable]:
    for read in tree.find_all(kind="subscript", has={"field": "value", "regex": _ENVIRONMENT}):
        name = _QUOTED_NAME.fullmatch(field_text(read, "subscript"))
        if name is None:
            continue
        ancestors = read.ancestors()
        is_written = ancestors[0].field("left") == read or ancestors[0].kind() == "delete_statement"
        is_guarded = any(name[1] in field_text(above, "condition") for above in ancestors)
        is_caught = any(above.kind() == "try_statement" and "KeyError" in above.text() for above in ancestors)
        yield Variable(name[1], line_of(read), "optional" if is_written or is_guarded or is_caught else "demanded")


def _reads_by_call(tree: SgNode) -> Iterator[Variable]:
    for call in tree.find_all(kind="call", has={"field": "function", "regex": _GETTER}):
        key, *others = named_children(call.field("arguments")) or [call]
        name = _QUOTED_NAME.fullmatch(key.text())
        if name is None:
            continue
        defaults = [other.text() for other in others if not other.text().startswith("cast=")]
        need: Need = "demanded"
        if defaults:
            # An empty default is Python's usual way to say that a service is optional.
            has_stand_in = need_with_default(defaults[0].removeprefix("default=")) == "stand-in"
            need = "stand-in" if has_stand_in else "optional"
        elif "get" in field_text(call, "function"):
            need = need_of(call)
        elif re.search(rf"\b{name[1]}=\(", tree.text()):
            # django-environ takes defaults where it is set up, as in `Env(DEBUG=(bool, False))`.
            need = "optional"
        yield Variable(name[1], line_of(call), need)


def _fields(settings: SgNode) -> Iterator[Variable]:
    prefix = _PREFIX.search(settings.text())
    if prefix and prefix[1] is None:
        return
    for statement in named_children(settings.field("body")):
        field = statement.children()[0]
        annotation = field_text(field, "type")
        name = field_text(field, "left")
        if field.kind() != "assignment" or not annotation or name.startswith("_") or "ClassVar" in annotation:
            continue
        alias = _ALIAS.search(field.text())
        if alias and alias[1] is None:
            continue
        variable = (prefix[1] if prefix else "") + name
        if alias:
            variable = alias[1]
        yield Variable(variable.upper(), line_of(field), _need_of_field(field))


def _need_of_field(field: SgNode) -> Need:
    if _is_required(field):
        return "demanded"
    text = _TEXT_DEFAULT.match(field_text(field, "right"))
    return need_with_default(text[1]) if text else "optional"


def _is_required(field: SgNode) -> bool:
    value = field_text(field, "right")
    if re.search(r"\bdefault(?:_factory)?\s*=(?!\s*\.\.\.)", field.text()):
        return False
    return not value or _FIELD_WITHOUT_DEFAULT.match(value) is not None
