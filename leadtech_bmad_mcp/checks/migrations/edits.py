"""Edits to a migration that a database may already have run."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from leadtech_bmad_mcp.change.revisions import branch_start
from leadtech_bmad_mcp.change.syntax import without
from leadtech_bmad_mcp.checks.migrations.forward import forward_text
from leadtech_bmad_mcp.checks.migrations.past import SECONDS_IN_A_DAY, SHORT_HISTORY, Past, past_of
from leadtech_bmad_mcp.codebase.schemas.migration_files import JOURNAL, is_migration, sequence_of
from leadtech_bmad_mcp.codebase.schemas.migrations import read_migration
from leadtech_bmad_mcp.codebase.sides import map_change
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.likeness import essence
from leadtech_bmad_mcp.rulebook.regexes import compiled
from leadtech_bmad_mcp.rulebook.source import Source
from leadtech_bmad_mcp.rulebook.words import Words

# Where the migration has run, it gives the same schema with or without these.
_NO_EFFECT = r"(?i)\bIF\s+(?:NOT\s+)?EXISTS\b|\bOR\s+REPLACE\b|[()]"
_COLUMN = r"\b(?!public\.|auth\.)[a-z_]+\.[a-z_]+\b(?!\()"
_DROP_FOR_A_RERUN = r"(?i)\bDROP\s+(POLICY|TRIGGER)\s+IF\s+EXISTS\s+(\"[^\"]+\"|\w+)[^;]*;(?=\s*CREATE\s+\1\s+\2\s)"
# One that is indented may be part of a function.
_WRITE_OF_ROWS = r"(?i)^(?:INSERT|UPDATE|DELETE)\s[^;]*;?"
_RECENT_COMMITS = 5
_UNTIL_RELEASED = 2 * SECONDS_IN_A_DAY


def edited(source: Source, words: Words) -> Iterator[Hit]:
    file = source.file
    if source.is_before or file.status != "modified" or not file.hunks:
        return
    old = Source(file.before, file, source.project)
    old_effect = _effect(old, words)
    # `migration new` commits an empty file, to be filled in.
    if not old_effect or old_effect == _effect(source, words):
        return
    past = past_of(source, source.path)
    if _is_repair(source, words) or (past and _is_unreleased(past)):
        return
    start = source.line_starts[_first_edited_line(source, words)]
    excuse = _excuse_in_file(old, source)
    if past and not excuse:
        excuse = _excuse_in_history(source, past)
    hit = source.hit(start, start + 1, excuse or "")
    yield replace(hit, text=file.removed_text + file.added_text, note=excuse is not None)


def _effect(source: Source, words: Words) -> str:
    """Return a text that is the same for two versions of a migration that give the same schema."""
    text = forward_text(source, source.view("code-and-strings"), words)
    text = re.sub(_DROP_FOR_A_RERUN, "", text)
    return essence(compiled(_NO_EFFECT).sub("", text))


def _first_edited_line(source: Source, words: Words) -> int:
    """Return the index of the first added line that runs or, if there is none, of the first change."""
    lines = forward_text(source, source.view("code-and-strings"), words).split("\n")
    for hunk in source.file.hunks:
        for index in range(hunk.start, hunk.end):
            if lines[index].strip():
                return index
    return min(source.file.hunks[0].start, len(lines) - 1)


def _is_repair(source: Source, words: Words) -> bool:
    """Return whether the edit says why the migration failed, guards a step, or corrects a column's name."""
    added, removed = source.file.added_text, source.file.removed_text
    guard = compiled(rf"(?i)\b{words.pattern('guards')}\b")
    if guard.search(added) and not guard.search(removed):
        return True
    if compiled(rf"(?i)(?:#|--|//|note:).*{words.pattern('failure_notes')}").search(added):
        return True
    lost_columns = set(re.findall(_COLUMN, removed)) - set(re.findall(_COLUMN, source.text))
    return source.language == "sql" and bool(lost_columns) and bool(re.search(_COLUMN, added))


def _is_unreleased(past: Past) -> bool:
    """Return whether it was added on this branch or, for work on the default branch, in the last few commits."""
    start = branch_start(past.repository, past.tip)
    if start is None:
        # In a history of a few commits everything is recent, which tells nothing.
        commits = past.log("%H", "--first-parent", f"--max-count={SHORT_HISTORY}")
        if len(commits) < SHORT_HISTORY:
            return False
        start = commits[_RECENT_COMMITS]
    return past.repository.objects.blob(f"{start}:{past.git_path}") is None


def _excuse_in_file(old: Source, source: Source) -> str | None:
    """Return why the edit does not leave databases with different schemas."""
    if source.language == "python" and not _changes_steps(source):
        return "it makes the same tables and columns as before"
    if source.language != "sql":
        return None
    if _without_rows(old) == _without_rows(source):
        return "the edit changes rows, and not the schema"
    journal = source.project.read(f"{sequence_of(source.path)}/{JOURNAL}")
    if journal and PurePosixPath(source.path).stem.encode() not in journal:
        return "Drizzle's journal does not list it, so it is run by hand"
    return None


def _changes_steps(source: Source) -> bool:
    """Tell whether the edit may change which tables and columns the migration makes."""
    mapped = map_change(source.change) if source.change else None
    if mapped is None:
        return True
    sides = []
    for side in (mapped.before, mapped.after):
        migration = side.facts(read_migration, source.path)
        sides.append(migration and [replace(step, line=0) for step in migration.steps])
    return sides[0] != sides[1]


def _without_rows(source: Source) -> str:
    writes = compiled(_WRITE_OF_ROWS).finditer(source.view("code"))
    return essence(without(source.view("code-and-strings"), [write.span() for write in writes]))


def _excuse_in_history(source: Source, past: Past) -> str | None:
    """Return what the history shows that makes it unlikely that a shared database has run the migration."""
    age = past.age()
    if age is not None and age < _UNTIL_RELEASED:
        return "it was added within two days of the latest commit"
    if not past.latest_times:
        return None
    sequences = [sequence_of(path) for path in source.project.paths if is_migration(path)]
    if sequences.count(sequence_of(source.path)) == 1 and len(past.edit_times) > 1:
        return "the project keeps its whole schema in this one migration"
    return None
