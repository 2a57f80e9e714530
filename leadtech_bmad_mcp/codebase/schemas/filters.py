"""The queries of a file, each with its table and the words of its filter."""

import functools
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.nodes import FUNCTION_KINDS, field_text, last_line_of, unwrapped
from leadtech_bmad_mcp.codebase.schemas.calls import COMPUTED, Invocation, calls_in, entries_of, string_of
from leadtech_bmad_mcp.codebase.schemas.model import snake_case
from leadtech_bmad_mcp.codebase.schemas.sql import TABLE, blanked_sql, plain_sql_name
from leadtech_bmad_mcp.project.records import replace

if TYPE_CHECKING:
    from ast_grep_py import SgNode

Action = Literal["read", "update", "delete"]

_FINDERS = r"find(?:Many|First|Unique)\w*|count|aggregate|groupBy|(?:update|delete)(?:Many)?"
_BUILDERS = "from|table|update|delete|query|select"
_CLIENT_AND_MODEL = re.compile(r"(?i)[\w.]*(?:prisma|db|tx)(?:\.query)?\.(\w+)")
_SQL_RUNNERS = r"\$?(?:query|execute)(?:Raw\w*)?|fetch(?:row|val|_?all|_?one)?|prepare|sql|text"
_SQL_QUERY = re.compile(rf"(?i)\s*(?:UPDATE|(?:SELECT|DELETE)\b(?:(?!EXTRACT)[^;])*?\bFROM)\s+(?P<table>{TABLE})")
_NOT_FILTERS = ("select", "set", "values", "returning", "order", "orderBy", "order_by", "update", "groupBy")
_FILTERS = ("where", "filter")
_BUILT_ELSEWHERE = re.compile(r"(?i)\.\.\.|^\*|[(,] ?\*|condition|where|filter|clause")
_KEY_OF_A_ROW = re.compile(r"\b(\w+)\.(?:id|\w+(?:Id|_id))\b")
_KEY_IN_A_VARIABLE = re.compile(r"\b(\w+) = (\w++)[\w.\[\]?]*\.id\b")
_VARIABLE = re.compile(r"\b(\w++)\]? (?=(?:=|of|in) )|\((\w++)\) =>")
_REQUEST_OR_USER = re.compile(r"(?i)param|input|body|dto|data|parsed|valid|req|args|session|user|actor")
_CHECK = re.compile(r"(?i).*[!=]=.*|(?:where|filter|verify|assert|ensure|require|check)\w*[:(][^;]{0,300}")


class FilteredQuery(Struct, frozen=True):
    table: str
    """As the code calls it."""
    action: Action
    line: int
    last_line: int
    words: frozenset[str]
    """The names in its filter, in snake case."""
    is_open: bool
    """Its filter is, or may be, completed elsewhere."""
    follows_a_row: bool
    """It filters by a field of another row, which the code has fetched already."""
    function: str
    """The name of the outermost function around it, if that has one."""
    function_words: frozenset[str]
    checked_words: frozenset[str]
    """The names that the function compares, or filters by, or passes to a check of access."""
    wrapper_words: frozenset[str]
    """The names that are given to the calls whose callback runs it, as in `withTenant(tenantId, () => ...)`."""
    is_supabase: bool
    takes_any_filter: bool
    """False for Prisma's `update` and `delete`, which are given the key of one row."""


def read_filtered_queries(file: FileText) -> list[FilteredQuery]:
    tree = file.whole_tree()
    queries = list(_built_queries(tree, file.language))
    queries += _sql_queries(tree, file.language)
    if file.language != "python":
        queries += _finder_queries(tree, file.language)
        queries += _repository_queries(tree, file.language)
    return sorted(queries, key=lambda query: query.line)


def _finder_queries(tree: "SgNode", language: str | None) -> Iterator[FilteredQuery]:
    """Yield Prisma's queries, and Drizzle's relational ones."""
    for call in calls_in(tree, language, _FINDERS):
        model = _CLIENT_AND_MODEL.fullmatch(call.receiver_text)
        if model is None:
            continue
        options = call.argument(0)
        where = entries_of(options).get("where")
        if where is None:
            yield _query(call, model[1], call.name, "", is_open=options is not None and _is_built_elsewhere(options))
        else:
            yield _query(call, model[1], call.name, where.text(), is_open=_is_built_elsewhere(where))


def _repository_queries(tree: "SgNode", language: str | None) -> Iterator[FilteredQuery]:
    """Yield the finders of TypeORM's repositories that are given a filter."""
    from leadtech_bmad_mcp.codebase.schemas import typeorm

    for call in calls_in(tree, language, typeorm.FINDERS):
        repository = typeorm.REPOSITORY_NAME.search(call.receiver_text)
        where = typeorm.conditions_of(call)
        if repository and where:
            is_open = not entries_of(where) or "..." in where.text()
            yield _query(call, repository[0], call.name, where.text(), is_open)


def _built_queries(tree: "SgNode", language: str | None) -> Iterator[FilteredQuery]:
    """Yield the chains of calls of Drizzle, Supabase and SQLAlchemy."""
    for call in calls_in(tree, language, _BUILDERS):
        table = _table_of(call, language)
        chain = call.chain
        names = [step.name for step in chain]
        if not table or "insert" in names or "upsert" in names:
            continue
        filters = [part for step in chain[1:] if step.name not in _NOT_FILTERS for part in _parts_of(step)]
        wheres = [argument for step in chain if step.name in _FILTERS for argument in step.arguments]
        holder = chain[-1].node.parent()
        is_assigned = holder is not None and holder.kind() in ("variable_declarator", "assignment")
        may_grow = is_assigned and names[-1] not in ("first", "all", "one_or_none")
        is_open = may_grow or any(map(_is_built_elsewhere, wheres))
        verb = next((name for name in names if name in ("update", "delete")), "")
        yield _query(call, table, verb, " ".join(filters), is_open)


def _sql_queries(tree: "SgNode", language: str | None) -> Iterator[FilteredQuery]:
    """Yield the queries that are written out in SQL where they are run, each with its first table."""
    for call in calls_in(tree, language, _SQL_RUNNERS):
        sql = blanked_sql(string_of(call.argument(0)) or "")
        query = _SQL_QUERY.match(sql)
        if query is None:
            continue
        condition = sql[query.end() :]
        # What follows an operator is a value. Anything else that is computed may be a filter.
        is_open = COMPUTED in re.sub(rf"(?i)(?:[=<>]|LIKE|LIMIT|OFFSET|IN|ANY)[\s(]*{COMPUTED}", "", condition)
        verb = sql.split()[0].lower()
        values = " ".join(argument.text() for argument in call.arguments[1:])
        found = _query(call, plain_sql_name(query["table"]), verb, condition, is_open, values)
        yield replace(found, is_supabase=False)


def _parts_of(call: Invocation) -> list[str]:
    return [*call.keywords, *(argument.text() for argument in call.arguments)]


def _table_of(call: Invocation, language: str | None) -> str:
    first = call.argument(0)
    if first is None:
        return ""
    if call.string(0):
        is_query = call.name in ("from", "table") and "storage" not in call.receiver_text
        return call.string(0) if is_query else ""
    if first.kind() != "identifier":
        return ""
    if language == "python":
        return first.text() if first.text()[0].isupper() else ""
    is_query = call.name != "query" and re.search(r"(?i)\bselect\w*\(|(?:db|tx)$", call.receiver_text) is not None
    return first.text() if is_query else ""


def _is_built_elsewhere(condition: "SgNode") -> bool:
    node = unwrapped(condition) or condition
    if node.kind() in ("identifier", "shorthand_property_identifier", "member_expression", "ternary_expression"):
        return True
    return _BUILT_ELSEWHERE.search(node.text()) is not None


class _FunctionNames(Struct, frozen=True):
    """What the queries of one function ask about its text."""

    words: frozenset[str]
    checked_words: frozenset[str]
    rows: set[str]
    """The variables that may hold a fetched row."""
    keys: set[str]
    """The variables that are set to the id of such a row."""


def _query(call: Invocation, table: str, verb: str, condition: str, is_open: bool, values: str = "") -> FilteredQuery:
    """Return the facts of one query. `values` is the code that is bound to the condition's placeholders."""
    action: Action = "read"
    if verb.startswith("update"):
        action = "update"
    elif verb.startswith("delete"):
        action = "delete"
    functions = [above for above in call.node.ancestors() if above.kind() in FUNCTION_KINDS]
    function = functions[-1] if functions else call.node
    names = _names_in(function)
    return FilteredQuery(
        table,
        action,
        call.line,
        last_line_of(call.chain[-1].node),
        _words_in(condition),
        is_open,
        follows_a_row=_follows_a_row(f"{condition} {values}", names),
        function=field_text(function, "name") or field_text(function.parent() or function, "name"),
        function_words=names.words,
        checked_words=names.checked_words,
        wrapper_words=_words_in(" ".join(map(_text_before_callback, functions))),
        is_supabase=bool(call.string(0)),
        takes_any_filter=call.name not in ("update", "delete") or len(call.chain) > 1,
    )


def _text_before_callback(function: "SgNode") -> str:
    """Return the arguments that stand before a function in the call that it is given to."""
    arguments = function.parent()
    if arguments is None or arguments.kind() != "arguments":
        return ""
    return " ".join(argument.text() for argument in function.prev_all() if argument.kind() != "string")


@functools.lru_cache(maxsize=16)
def _names_in(function: "SgNode") -> _FunctionNames:
    """Return the names in a function. It is read once, however many queries it holds."""
    code = function.text()
    variables = {assigned or parameter for assigned, parameter in _VARIABLE.findall(code)}
    rows = {name for name in variables if not _REQUEST_OR_USER.search(name)}
    keys = {key for key, row in _KEY_IN_A_VARIABLE.findall(code) if row in rows}
    checks = " ".join(_CHECK.findall(code))
    return _FunctionNames(_words_in(code), _words_in(checks), rows, keys)


def _words_in(code: str) -> frozenset[str]:
    return frozenset(map(snake_case, set(re.findall(r"\w+", code))))


def _follows_a_row(condition: str, names: _FunctionNames) -> bool:
    if not names.rows.isdisjoint(_KEY_OF_A_ROW.findall(condition)):
        return True
    return not names.keys.isdisjoint(re.findall(r"\w+", condition))
