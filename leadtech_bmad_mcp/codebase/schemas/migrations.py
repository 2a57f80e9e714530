"""The reader of what a file does to the schema, be it a migration or code that sets up a database."""

import json
import re
from typing import TYPE_CHECKING

from msgspec import Struct

from leadtech_bmad_mcp.change.languages import PROGRAM_LANGUAGES
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.nodes import field_text, line_of
from leadtech_bmad_mcp.codebase.schemas.model import Migration, SchemaStep
from leadtech_bmad_mcp.project.records import replace

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_WAY_BACK_COMMENT = re.compile(r"(?im)^--[-+= \t]*(?:migrate:|migrate |goose )?down(?: migration)?[-= \t]*$")
_WAY_BACK_NAME = re.compile(r"down|(?:downgrade|reverse|backward)\w*")
_ABOUT_TABLES = r"(?i)\b(create|alter|drop|rename)\s+(\w+\s+){0,3}(table|view)\b"
_BUILDER_CALL = re.compile(r"\b(?:(?:create|alter|rename)Table|(?:add|rename|change)Columns?|schema\s*\.table)\w*\(")


class JournalEntry(Struct, frozen=True):
    """One migration as Drizzle's journal lists it."""

    tag: str
    index: int
    time: int
    line: int


def read_migration(file: FileText) -> Migration | None:
    # With every file's facts in the cache, a call needs neither of these.
    from leadtech_bmad_mcp.codebase.schemas import python_migrations, sql

    if file.language == "sql":
        return sql.read_sql(forward_sql(file.text))
    if file.language not in PROGRAM_LANGUAGES:
        return None
    tree = file.whole_tree()
    migration = Migration(has_unknown_steps=bool(_BUILDER_CALL.search(file.text)))
    if file.language == "python":
        migration = python_migrations.read_operations(tree)
    steps = list(migration.steps)
    is_partial = migration.has_unknown_steps
    for written in _written_sql(tree, file.language):
        steps += written.steps
        is_partial |= written.has_unknown_steps
    steps.sort(key=lambda step: step.line)
    return replace(migration, steps=tuple(steps), has_unknown_steps=is_partial)


def forward_sql(text: str) -> str:
    way_back = _WAY_BACK_COMMENT.search(text)
    return text[: way_back.start()] if way_back else text


def read_journal(file: FileText) -> list[JournalEntry] | None:
    try:
        listed = [
            (str(entry["tag"]), int(entry["idx"]), int(entry["when"])) for entry in json.loads(file.text)["entries"]
        ]
    except (ValueError, LookupError, TypeError, OverflowError):
        return None
    lines = {}
    for number, line in enumerate(file.text.split("\n"), 1):
        for tag in re.findall(r'"tag"\s*:\s*"([^"]*)"', line):
            lines[tag] = number
    return [JournalEntry(tag, index, time, lines.get(tag, 1)) for tag, index, time in listed]


def runs_forward(node: "SgNode") -> bool:
    """Tell whether code is outside the functions and arguments that undo a migration."""
    for ancestor in node.ancestors():
        name = field_text(ancestor, "name") or field_text(ancestor, "key") or field_text(ancestor, "left")
        if _WAY_BACK_NAME.fullmatch(name.rpartition(".")[2]):
            return False
    return True


def as_placed(step: SchemaStep, node: "SgNode") -> SchemaStep:
    """Return the step, made conditional if the code that takes it is."""
    if any(ancestor.kind() in ("if_statement", "try_statement") for ancestor in node.ancestors()):
        return replace(step, is_conditional=True)
    return step


def _written_sql(tree: "SgNode", language: str | None) -> list[Migration]:
    """Return what each string of SQL in a program does."""
    from leadtech_bmad_mcp.codebase.schemas import calls, sql

    found = []
    for node in calls.string_literals_in(tree, language, _ABOUT_TABLES):
        if runs_forward(node) and not _is_sql_way_back(node):
            written = sql.read_sql(calls.string_of(node) or "", line_of(node))
            found.append(replace(written, steps=tuple(as_placed(step, node) for step in written.steps)))
    return found


def _is_sql_way_back(node: "SgNode") -> bool:
    """Tell whether a string is the second argument of Django's `RunSQL`."""
    from leadtech_bmad_mcp.codebase.schemas.calls import call_at

    arguments = node.parent()
    call = call_at(arguments.parent()) if arguments else None
    return call is not None and call.name == "RunSQL" and call.argument(1) == node
