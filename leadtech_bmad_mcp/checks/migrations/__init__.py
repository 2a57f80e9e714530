"""Migrations that destroy data, or that break on the rows and the code that are already there."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.change.brackets import closing, split_list
from leadtech_bmad_mcp.change.syntax import blank, grammar_of, span_of
from leadtech_bmad_mcp.checks.migrations.circumstances import Circumstances, Risk, RiskAction
from leadtech_bmad_mcp.checks.migrations.forward import forward_text
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.regexes import compiled
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.source import Source
from leadtech_bmad_mcp.rulebook.words import Words

_SQL_FUNCTION = r"(?is)\bCREATE\s+(?:OR\s+REPLACE\s+)?(?:FUNCTION|PROCEDURE)\b[^;$]*(?:\$\$.*?\$\$|\$\w+\$.*?\$\w+\$)"
_QUOTE = r"""(?:\\?["'`]|[\[\]])?"""
_TABLE = rf"(?:IF\s+(?:NOT\s+)?EXISTS\s+)?(?:ONLY\s+)?(?:{_QUOTE}\w+{_QUOTE}\.)?{_QUOTE}(?P<table>[\w{{}}$]+){_QUOTE}"
_FIRST_ARGUMENT = rf"\(\s*(?:\w+\s*[=:]\s*)?{_QUOTE}(?P<table>\w*)"
_SECOND_ARGUMENT = re.compile(r"""["'`]\s*,\s*(?:\w+\s*[=:]\s*)?["'`](\w+)""")
_CREATED = (rf"(?i)\bCREATE\s+(?:\w+\s+)?TABLE\s+{_TABLE}", rf"\b(?:create_table|[cC]reateTable){_FIRST_ARGUMENT}")
_DROPS = (
    rf"(?i)\bDROP\s+(?:TABLE|SCHEMA|DATABASE)\s+{_TABLE}",
    rf"(?i)(?:^|[;\"'`]|\b(?:THEN|BEGIN))[ \t]*TRUNCATE\s+(?:TABLE\s+)?{_TABLE}",
    rf"(?i)\bDELETE\s+FROM\s+{_TABLE}\s*(?:;|[\"'`]\s*\)|\z)",
)
# In any grammar, the nodes that are a string or that join strings.
_STRING = r"\w*string\w*|\w*heredoc\w*|nowdoc\w*|binary\w*"

_HARMS: dict[RiskAction, str] = {
    "rename": "code that has the old name fails from then on",
    "retype": "a new type rewrites the table, and can fail on its rows",
    "require": "a required column without a default fails on existing rows",
}


class _Migration:
    """What a migration runs going forward. The SQL functions that it defines are not run."""

    def __init__(self, source: Source, words: Words) -> None:
        self.source = source
        view = source.view("code" if source.language == "sql" else "code-and-strings")
        self.text = compiled(_SQL_FUNCTION).sub(lambda found: blank(found[0]), forward_text(source, view, words))
        self._circumstances = Circumstances(source)
        self._created: dict[str, int] = {}
        for pattern in _CREATED:
            for found in compiled(pattern).finditer(self.text):
                if found["table"]:
                    self._created.setdefault(found["table"].lower(), found.start())

    def on_old_tables(self, pattern: str) -> Iterator[re.Match[str]]:
        """Yield the matches, but for those whose group `table` names a table that the migration has just created."""
        for found in compiled(pattern).finditer(self.text):
            table = found.groupdict().get("table") or ""
            if self._created.get(table.lower(), len(self.text)) >= found.start():
                yield found

    def alterations(self) -> Iterator[tuple[str, int, int]]:
        """Yield the table and the span of each action of each ALTER TABLE on a table that has rows."""
        covered = 0
        for head in self.on_old_tables(rf"(?i)\bALTER\s+TABLE\s+{_TABLE}"):
            if head.start() >= covered:
                covered = self._statement_end(head.start())
                for start, end in split_list(self.text, head.end(), covered):
                    yield head["table"].lower(), start, end

    def has_added(self, column: str, position: int) -> bool:
        """Tell whether the migration itself adds a column of this name before this position."""
        name = re.escape(column)
        added = (
            rf"(?i)(?:\bADD\s+(?:COLUMN\s+)?(?:IF\s+NOT\s+EXISTS\s+)?|add_column\([^()]*Column\(\s*){_QUOTE}{name}\b"
        )
        return bool(column) and bool(compiled(added).search(self.text[:position]))

    def hit(self, start: int, end: int, risk: Risk) -> Hit:
        """Return a hit whose text is its whole lines. It is a note where the step is seen to be harmless."""
        if risk.action == "drop" and self._has_copied(risk.column or risk.table, start):
            excuse: str | None = "the migration copies the data first"
        else:
            excuse = self._circumstances.excuse(risk, start)
        detail = excuse or self._circumstances.remaining_use(risk) or _HARMS.get(risk.action, "")
        hit = self.source.hit(start, end, detail)
        return replace(hit, text=self.source.lines(hit.line or 1, hit.last_line), note=excuse is not None)

    def _has_copied(self, name: str, position: int) -> bool:
        """Tell whether an earlier statement writes what it reads from this column or table."""
        copied = rf"(?i)\b(?:UPDATE\s[^;]*?\bSET\s[^;=]*=|INSERT\s+INTO\s[^;]*?\bSELECT\s)[^;]*?\b{re.escape(name)}\b"
        for found in compiled(copied).finditer(self.text[:position]) if name else ():
            if found.end() <= self._statement_end(found.start()) + 1:
                return True
        return False

    def _statement_end(self, start: int) -> int:
        """Return where an SQL statement ends: at its semicolon or, in a program, with the string that holds it."""
        end = len(self.text)
        if grammar_of(self.source.language):
            for node in self.source.outline.nodes_at(start):
                if not re.fullmatch(_STRING, node.kind()):
                    break
                end = span_of(node)[1] - 1
        semicolon = self.text.find(";", start, end)
        return end if semicolon < 0 else semicolon


def destructive(source: Source, words: Words) -> Iterator[Hit]:
    migration = _Migration(source, words)
    # SQLite changes a table by copying it, dropping it and giving the copy its name.
    spared = {found["table"].lower() for found in compiled(rf"(?i)\bRENAME\s+TO\s+{_TABLE}").finditer(migration.text)}
    # ClickHouse drops a view as a table. The rows of such a view are in the table that follows TO.
    views = compiled(rf"(?i)\bCREATE\s+MATERIALIZED\s+VIEW\s+{_TABLE}\s+TO\s").finditer(migration.text)
    spared.update(found["table"].lower() for found in views)
    # `TRUNCATE ON` is a privilege.
    spared.add("on")
    for pattern in (*_DROPS, rf"\b{words.pattern('drop_calls')}{_FIRST_ARGUMENT}"):
        for found in migration.on_old_tables(pattern):
            if found["table"].lower() in spared:
                continue
            start = found.end() - len(found[0].lstrip("; \t"))
            risk = _risk_of_call("drop", found, migration.text)
            # Emptying a table does not follow from the models.
            if re.match(r"(?i)\W*(?:THEN|BEGIN)?\s*(?:TRUNCATE|DELETE\s)", found[0]):
                risk = Risk("empty", risk.table)
            yield migration.hit(start, found.end(), risk)
    for table, start, end in migration.alterations():
        dropped = re.match(
            rf"(?i)DROP\s+(?:COLUMN\s+)?(?:IF\s+EXISTS\s+)?{_QUOTE}([\w{{}}$]+)", migration.text[start:end]
        )
        first_word = "".join(migration.text[start:end].lower().split()[1:2])
        if dropped and not words.regex("not_columns").fullmatch(first_word):
            yield migration.hit(start, end, Risk("drop", table, dropped[1].lower()))


def breaking(source: Source, words: Words) -> Iterator[Hit]:
    migration = _Migration(source, words)
    for table, start, end in migration.alterations():
        action = " ".join(re.sub(r'["`\\]', "", migration.text[start:end]).lower().split())
        risk = _risk_of_action(table, action, words)
        if risk and (risk.action == "require" or not migration.has_added(risk.column, start)):
            yield migration.hit(start, end, risk)
    if source.language != "sql":
        yield from _breaking_calls(migration, words)


def _breaking_calls(migration: _Migration, words: Words) -> Iterator[Hit]:
    for found in migration.on_old_tables(rf"\b{words.pattern('rename_calls')}{_FIRST_ARGUMENT}"):
        risk = _risk_of_call("rename", found, migration.text)
        # After a table, the second argument is its new name.
        if not re.match(r"\w+(?:Column|Field)\b", found[0]):
            risk = Risk("rename", risk.table)
        yield migration.hit(*found.span(), risk)
    for found in migration.on_old_tables(r"\bnew_column_name\s*=|\btype_\s*=\s*(?:\w+\.)*(?P<type>\w+)"):
        call = compiled(rf"alter_column{_FIRST_ARGUMENT}").match(
            migration.text, max(0, migration.text.rfind("alter_column", 0, found.start()))
        )
        action: RiskAction = "retype" if found["type"] else "rename"
        risk = _risk_of_call(action, call, migration.text) if call else Risk(action)
        is_widening = found["type"] and compiled(f"{words.pattern('text_types')}$").search(found["type"].lower())
        if not is_widening and not migration.has_added(risk.column, found.start()):
            yield migration.hit(*found.span(), risk)
    for found in migration.on_old_tables(rf"\badd_column{_FIRST_ARGUMENT}"):
        end = closing(migration.source.view("code"), migration.text.index("(", found.start())) or found.end()
        text = migration.text[found.start() : end]
        if "nullable=False" in text and "server_default" not in text:
            yield migration.hit(found.start(), end, Risk("require", found["table"].lower()))


def _risk_of_call(action: RiskAction, call: re.Match[str], text: str) -> Risk:
    """Return the risk of a call that is matched as far as its table. Its column may follow."""
    column = _SECOND_ARGUMENT.match(text, call.end())
    batches = compiled(rf"\bbatch_alter_table{_FIRST_ARGUMENT}").findall(text[: call.start()])
    # In one of Alembic's batches, a call names only the column.
    if batches and not column and re.match(r"\w+_column\b", call[0]):
        return Risk(action, batches[-1].lower(), call["table"].lower())
    return Risk(action, call["table"].lower(), column[1].lower() if column else "")


def _risk_of_action(table: str, action: str, words: Words) -> Risk | None:
    """Return what an action of ALTER TABLE, given in lower case and without quotes, may break."""
    renamed = re.match(r"rename (?!constraint|index|key)(?:to |as |(?:column )?(\S+) (?:to )?)?\S", action)
    if renamed:
        return Risk("rename", table, renamed[1] or "")
    retyped = re.match(r"alter (?:column )?(\S+) (?:set data )?type (\w+)", action)
    if retyped and not words.regex("text_types").fullmatch(retyped[2]):
        return Risk("retype", table, retyped[1])
    added = re.match(r"add (?:column )?(?:if not exists )?(\S+) ", action)
    if not added or words.regex("not_columns").fullmatch(action.split()[1]):
        return None
    is_filled = re.search(r"\b(?:default|generated|\w*serial|auto_increment)\b", action)
    if re.search(r"(?<!is) not null", action) and not is_filled:
        return Risk("require", table, added[1])
    return None
