"""Edits to a migration that a database may already have run."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.change.revisions import branch_start
from leadtech_bmad_mcp.checks.migrations.forward import forward_text
from leadtech_bmad_mcp.checks.migrations.past import SECONDS_IN_A_DAY, SHORT_HISTORY, Past, past_of
from leadtech_bmad_mcp.codebase.schemas.migration_files import is_migration, sequence_of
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
_DROP_FOR_A_RERUN = r"(?i)\bDROP\s+(POLICY|TRIGGER)\s+IF\s+EXISTS\s+(\"[^\"]+\"|\w+)[^;]*;(?=\s*CREATE\s+\1\s+\2\s)"
_SHAPES_A_TABLE = r"(?i)\b(?:CREATE|ALTER|DROP)\s+(?:\w+\s+)?(?:TABLE|INDEX|TYPE)\s[^;]*"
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
    excuse = _excuse(old, source, past)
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
    """Return whether the edit says why the migration failed, or guards a step."""
    added, removed = source.file.added_text, source.file.removed_text
    guard = compiled(rf"(?i)\b{words.pattern('guards')}\b")
    if guard.search(added) and not guard.search(removed):
        return True
    return bool(compiled(rf"(?i)(?:#|--|//|note:).*{words.pattern('failure_notes')}").search(added))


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


def _excuse(old: Source, source: Source, past: Past | None) -> str | None:
    """Return why the edit is unlikely to leave a database with other tables than the code expects."""
    if source.language == "python" and not _changes_steps(source):
        return "it makes the same tables and columns as before"
    if source.language == "sql" and _table_statements(old) == _table_statements(source):
        return "the edit changes no table, index or type"
    added = [file.path for file in source.change.files if file.status == "added"] if source.change else []
    if sequence_of(source.path) in map(sequence_of, filter(is_migration, added)):
        return "check that the new migration beside it makes the same change"
    age = past.age() if past else None
    if age is not None and age < _UNTIL_RELEASED:
        return "it was added within two days of the latest commit"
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


def _table_statements(source: Source) -> set[str]:
    return set(map(essence, compiled(_SHAPES_A_TABLE).findall(source.view("code-and-strings"))))
