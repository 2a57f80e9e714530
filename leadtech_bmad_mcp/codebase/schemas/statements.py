"""Recognises a call that writes rows and commits them by itself, in each library's form."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from leadtech_bmad_mcp.codebase.schemas import prisma, supabase, typeorm
from leadtech_bmad_mcp.codebase.schemas.calls import Invocation, calls_in, string_of
from leadtech_bmad_mcp.codebase.schemas.model import Write, WriteAction
from leadtech_bmad_mcp.codebase.schemas.sql import TABLE, plain_sql_name

_VERBS: dict[str, WriteAction] = {
    "create": "insert",
    "insert": "insert",
    "add": "insert",
    "upsert": "update",
    "update": "update",
    "save": "update",
    "increment": "update",
    "decrement": "update",
    "delete": "delete",
    "remove": "delete",
}
_VERB = re.compile(rf"(?:bulk_)?({'|'.join(_VERBS)})(?:Many|_all)?")
_SQL_WRITE = re.compile(rf"(?i)\s*(INSERT|UPDATE|DELETE)\s+(?:INTO\s+|FROM\s+)?({TABLE})")
_DRIZZLE_CLIENT = re.compile(r"(?:^|\.)(?:db|database|tx|trx)$")


def action_of(method: str) -> WriteAction | None:
    verb = _VERB.fullmatch(method)
    return _VERBS[verb[1]] if verb else None


def statements_in(tree: SgNode, language: str | None) -> Iterator[tuple[SgNode, Write]]:
    """Yield each write with its whole expression. What surrounds it is not filled in."""
    for chain in supabase.queries_in(tree, language):
        action = action_of(chain[1].name)
        if action:
            yield _whole(chain[0], action, chain[0].string(0), client="")
    text = tree.text()
    uses_django = re.search(r"\bdjango\b|\.objects\.", text) is not None
    entities = typeorm.entities_by_repository(text) if "typeorm" in text else None
    for call in calls_in(tree, language, _VERB.pattern):
        action = action_of(call.name)
        if action and language == "python":
            yield from _django_write(call, action, uses_django)
        elif action:
            yield from _javascript_write(call, action, entities)
    # Python's drivers open a transaction by themselves.
    if language != "python":
        for call in calls_in(tree, language, "query|execute|sql|prepare"):
            statement = _SQL_WRITE.match(string_of(call.argument(0)) or "")
            if statement:
                yield _whole(
                    call, _VERBS[statement[1].lower()], plain_sql_name(statement[2]), call.receiver_text or call.name
                )


def _javascript_write(
    call: Invocation, action: WriteAction, entities: dict[str, str] | None
) -> Iterator[tuple[SgNode, Write]]:
    """Yield the call if it writes. `entities` are those of the file's repositories, or None without TypeORM."""
    model = prisma.CLIENT.search(call.receiver_text)
    repository = typeorm.REPOSITORY_NAME.search(call.receiver_text)
    if _DRIZZLE_CLIENT.search(call.receiver_text) and len(call.arguments) == 1:
        yield _whole(call, action, call.arguments[0].text().rpartition(".")[2], call.receiver_text)
    elif model:
        yield _whole(call, action, model["model"], call.receiver_text.rpartition(".")[0].strip())
    # TypeORM's `create` only makes an object.
    elif entities is not None and call.name != "create":
        entity = repository[1] if repository else entities.get(call.receiver_text.removeprefix("this."))
        if entity:
            yield _whole(call, "insert" if call.name == "save" else action, entity, call.receiver_text)


def _django_write(call: Invocation, action: WriteAction, uses_django: bool) -> Iterator[tuple[SgNode, Write]]:
    start = call.first.receiver_text
    if start.endswith(".objects"):
        yield _whole(call, action, start.removesuffix(".objects"), client="django")
    elif call.name == "save" and start.isidentifier() and uses_django:
        yield _whole(call, action, start, client="django")


def _whole(call: Invocation, action: WriteAction, target: str, client: str) -> tuple[SgNode, Write]:
    expression = call.chain[-1].node
    return expression, Write(action, target, call.line, expression.text(), client)
