"""The places where code stores a session, defines its table, or hands out a token or a cookie.

They are the calls, fields and classes of the syntax tree. Only SQL and Prisma, which have no grammar, are searched as
text. Overrides are bound to a site's text, so where each form starts and ends must stay as it is.
"""

from collections.abc import Iterator
from typing import Literal

from ast_grep_py import SgNode
from msgspec import Struct

from leadtech_bmad_mcp.change import brackets
from leadtech_bmad_mcp.change.syntax import span_of
from leadtech_bmad_mcp.checks.sessions.code import Code
from leadtech_bmad_mcp.checks.sessions.constructs import Call
from leadtech_bmad_mcp.codebase.nodes import field_text
from leadtech_bmad_mcp.project.regexes import compiled

Form = Literal["row", "object", "sql", "key", "model", "token", "cookie"]

_TABLE = r"""(?:["`\[]?\w+["`\]]?\.)?\\?["`\[]?(\w+)\\?["`\]]?"""
_INSERT = rf"(?i)\binsert\s+(?:or\s+\w+\s+)?into\s+{_TABLE}"
_CREATE_TABLE = rf"(?i)\bcreate\s+table(?:\s+if\s+not\s+exists)?\s+{_TABLE}\s*\("
_PRISMA_MODEL = r"\bmodel\s+(\w+)\s*\{"
_UNCLOSED_REACH = 2000


class Site(Struct, frozen=True):
    form: Form
    entity: str
    """The table, model, key or cookie, as it is spelt."""
    start: int
    opening: int
    """Where what is stored starts."""
    end: int
    stored: SgNode | None = None
    """The arguments or the object that hold its fields."""
    call: Call | None = None


def find_sites(code: Code) -> Iterator[Site]:
    yield from find_models(code)
    yield from _sql_inserts(code)
    yield from _rows_of_relations(code)
    yield from find_tokens(code)
    cookies = {call.node: start for call, start in code.calls_listed("cookie_setters")}
    repositories = _repositories(code)
    for call in code.calls.values():
        site = _row(code, call, repositories) or _object(code, call) or _key(code, call)
        if call.node in cookies:
            yield _call_site("cookie", call.first_string, call, cookies[call.node])
        elif site:
            yield site


def find_models(code: Code) -> Iterator[Site]:
    """Yield the declarations of the tables and models that hold sessions."""
    yield from _tables_in_text(code, _CREATE_TABLE)
    if code.source.language == "prisma":
        yield from _tables_in_text(code, _PRISMA_MODEL)
    yield from _stored_classes(code)
    yield from _mongoose_schemas(code)
    for call, start in code.calls_listed("table_makers"):
        if code.vocabulary.names_a_session(call.first_string):
            yield _call_site("model", call.first_string, call, start)


def find_tokens(code: Code) -> Iterator[Site]:
    """Yield the calls that sign a token. Those to the project's own wrapper are left out: it is judged itself."""
    for call, start in code.calls_listed("token_signers"):
        module = code.module_of(call.names[-2])
        if not module or code.vocabulary.lists("signing_libraries", module):
            yield _call_site("token", "", call, start, _end_of_chain(code, call))
    for call in code.calls.values():
        if call.callee == "sign" and code.vocabulary.lists("signing_libraries", code.module_of("sign")):
            yield _call_site("token", "", call, call.callee_start)


def _call_site(form: Form, entity: str, call: Call, start: int, end: int = 0) -> Site:
    opening, closing = span_of(call.argument_list)
    return Site(form, entity, start, opening, max(closing, end), call.argument_list, call)


def _row(code: Code, call: Call, repositories: dict[str, str]) -> Site | None:
    vocabulary = code.vocabulary
    # These stand between a table and its method, as in `Session.objects.create` and `sessions.insert().values`.
    places = [index for index, name in enumerate(call.names) if name != "objects"]
    if call.names[-2:] == ["insert", "values"]:
        places.pop()
    if len(places) < 2:
        return None
    owner, method = call.names[places[-2]], call.names[places[-1]]
    if method == "values" and vocabulary.names_a_session(owner):
        # Drizzle, Kysely, SQLAlchemy Core and TypeORM's query builder: `insert(schema.sessions).values(...)`.
        for index in places[-4:-2]:
            if call.names[index] in ("insert", "insertInto", "into"):
                return _call_site("row", owner, call, call.start_of_name(index))
    if not vocabulary.lists("store_methods", method):
        return None
    if vocabulary.names_a_session(owner):
        return _call_site("row", owner, call, call.start_of_name(places[-2]))
    entity = repositories.get(owner, "")
    if owner in ("manager", "em"):
        entity = call.argument_text(0)
    if vocabulary.lists("session_classes", entity):
        return _call_site("row", entity, call, call.start_of_name(places[-2]))
    return None


def _repositories(code: Code) -> dict[str, str]:
    """Return the entity of each variable that holds one of TypeORM's repositories."""
    entities = {}
    for call in code.calls.values():
        if call.method != "getRepository":
            continue
        holder = code.holder_of(call)
        if holder:
            entities[holder.target.removeprefix("this.")] = call.argument_text(0)
    if code.kinds and code.source.language == "typescript" and "Repository<" in code.text:
        for annotation in code.source.tree.find_all(kind="type_annotation", regex=r"^:\s*Repository<\w+>$"):
            declaration = annotation.parent() or annotation
            variable = field_text(declaration, "pattern") or field_text(declaration, "name")
            entities[variable] = annotation.text().partition("<")[2].removesuffix(">")
    return entities


def _rows_of_relations(code: Code) -> Iterator[Site]:
    """Yield Prisma's writes through a relation: `sessions: { create: {...} }`."""
    for write in code.fields(key="create"):
        options = write.node.parent() or write.node
        relation = options.parent() or options
        name = field_text(relation, "key")
        if write.value.kind() == "object" and code.vocabulary.names_a_session(name):
            yield Site("row", name, span_of(relation)[0], *span_of(write.value), stored=write.value)


def _object(code: Code, call: Call) -> Site | None:
    if not call.is_construction and code.source.language != "python":
        return None
    prefix = [name for name in call.names[:-1] if name != "new"]
    is_class = prefix in ([], ["model"], ["models"]) and code.vocabulary.lists("session_classes", call.method)
    is_injected_model = prefix == ["this"] and code.vocabulary.names_a_session(call.method)
    if not is_class and not is_injected_model:
        return None
    start = call.callee_start
    if call.names[0] != "new" and code.text.endswith(("return ", "return &"), 0, start):
        start = code.text.rindex("return", 0, start)
    return _call_site("object", call.method, call, start, _end_of_chain(code, call))


def _key(code: Code, call: Call) -> Site | None:
    if len(call.names) < 2 or not code.vocabulary.lists("key_setters", call.method):
        return None
    store = call.names[-2]
    if not code.vocabulary.lists("key_stores", store) or code.vocabulary.lists("query_caches", store):
        return None
    # Setting one field of a hash leaves the key's lifetime as it is.
    if call.method.lower() == "hset" and call.argument_text(1).startswith(("'", '"')):
        return None
    return _call_site("key", store, call, call.start_of_name(-2))


def _end_of_chain(code: Code, call: Call) -> int:
    """Return the end of the methods or the initializer that follow a call's arguments, if any do."""
    opening, closing = span_of(call.argument_list)
    following = code.bare[closing : closing + 40].lstrip()
    if following.startswith((".", "{")):
        return code.source.outline.expression_end(opening)
    return closing


def _mongoose_schemas(code: Code) -> Iterator[Site]:
    """Yield the schemas whose variable names a session, or which `model('Session', schema)` is given."""
    models = {call.argument_text(1): call for call in code.calls.values() if call.method == "model"}
    for call in code.calls.values():
        if call.names not in (["new", "Schema"], ["mongoose", "Schema"], ["new", "mongoose", "Schema"]):
            continue
        holder = code.holder_of(call)
        model = models.get(holder.target if holder else call.node.text())
        if holder and code.vocabulary.names_a_session(holder.target):
            yield _call_site("model", holder.target, call, span_of(holder.node)[0])
        elif model and code.vocabulary.names_a_session(model.first_string):
            start = span_of(holder.node)[0] if holder else model.start_of_name(-1)
            yield _call_site("model", model.first_string, call, start)


def _stored_classes(code: Code) -> Iterator[Site]:
    """Yield the classes that an ORM stores. Others are as often a service, a client or a message."""
    words = code.vocabulary.words
    for found in code.classes:
        if not code.vocabulary.lists("session_classes", found.name):
            continue
        start = found.keyword_start
        definition = code.bare[start : span_of(found.node)[1]].rstrip()
        if code.source.language == "python":
            is_stored = words.regex("stored_classes").search(definition)
        else:
            is_stored = words.regex("stored_decorators").search(found.decorators)
        if is_stored:
            yield Site("model", found.name, start, start, start + len(definition))


def _tables_in_text(code: Code, regex: str) -> Iterator[Site]:
    end = 0
    for found in compiled(regex).finditer(code.text):
        # Following each of many unclosed brackets to the end would take quadratic time.
        if found.start() >= end and code.vocabulary.names_a_session(found[1]):
            opening = found.end() - 1
            end = brackets.closing(code.text, opening) or min(opening + _UNCLOSED_REACH, len(code.text))
            yield Site("model", found[1], found.start(), opening, end)


def _sql_inserts(code: Code) -> Iterator[Site]:
    """Yield the INSERT statements. One in a string ends after the arguments that go with the string."""
    for found in compiled(_INSERT).finditer(code.text):
        if not code.vocabulary.names_a_session(found[1]):
            continue
        start = found.start()
        if code.kinds and code.bare[start] == " ":
            end = code.source.outline.expression_end(start)
        else:
            end = code.text.find(";", start, start + brackets.REACH) + 1
        if not end:
            end = min(start + _UNCLOSED_REACH, len(code.text))
        yield Site("sql", found[1], start, found.end(), end)
