"""Edits to a migration that a database may already have run."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.change.revisions import branch_start
from leadtech_bmad_mcp.change.syntax import nodes_of, span_of, without
from leadtech_bmad_mcp.checks.migrations.forward import forward_text
from leadtech_bmad_mcp.checks.migrations.past import SECONDS_IN_A_DAY, SHORT_HISTORY, Past, past_of
from leadtech_bmad_mcp.codebase.schemas.migration_files import is_migration, sequence_of
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.regexes import compiled
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.likeness import essence
from leadtech_bmad_mcp.rulebook.source import Source
from leadtech_bmad_mcp.rulebook.words import Words

# Where the migration has run, it gives the same schema with or without these.
_NO_EFFECT = r"(?i)\bIF\s+(?:NOT\s+)?EXISTS\b|\bOR\s+REPLACE\b|[()]"
_DROP_FOR_A_RERUN = r"(?i)\bDROP\s+(POLICY|TRIGGER)\s+IF\s+EXISTS\s+(\"[^\"]+\"|\w+)[^;]*;(?=\s*CREATE\s+\1\s+\2\s)"
# The body of a routine holds statements of its own, so all that follows its head counts.
_SHAPES_THE_SCHEMA = (
    r"(?is)\b(?:CREATE|ALTER|DROP)\s+(?:\w+\s+){0,3}?"
    r"(?:(?:TABLE|INDEX|TYPE|POLICY)\s[^;]*|(?:FUNCTION|PROCEDURE|TRIGGER)\s.*)|\b(?:GRANT|REVOKE)\s[^;]*"
)
# The start of a statement or of a call, as far as the name of the object that it works on.
_HEAD = (
    r"(?i)(?:\b(?:(?:CREATE|ALTER|DROP)\s+(?:\w+\s+){0,3}?(?:TABLE|INDEX|TYPE|VIEW|POLICY|FUNCTION|PROCEDURE|TRIGGER)"
    r"|(?:GRANT|REVOKE)\s[\w\s,()]*?\bON(?:\s+(?:TABLE|FUNCTION))?|INSERT\s+INTO)"
    r"""\s+(?:(?:IF|NOT|EXISTS|ONLY|CONCURRENTLY|ON)\s+)*(?:["`]?\w+["`]?\.)?(?P<name>"[^"]+"|`?\w+)"""
    r"""|\.\w+(?:table|column|index|model|field)\(\s*(?:\w+\s*=\s*)?["'](?P<argument>\w+))"""
)
_ORDERING = re.compile(r"(?:(?:down_)?revision|branch_labels|depends_on|dependencies)\s*[:=]")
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
    excuse = _excuse(old, source, past, words)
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


def _excuse(old: Source, source: Source, past: Past | None, words: Words) -> str | None:
    """Return why the edit is unlikely to leave a database with another schema than the code expects."""
    if source.language == "python" and _python_steps(old, words) == _python_steps(source, words):
        return "the edit changes only imports or the order of migrations"
    if source.language == "sql" and _schema_statements(old) == _schema_statements(source):
        return "the edit changes no table, index, type, policy, grant, function or trigger"
    if _is_carried_by_new_migration(old, source, words):
        return "check that the new migration beside it makes the same change"
    age = past.age() if past else None
    if age is not None and age < _UNTIL_RELEASED:
        return "it was added within two days of the latest commit"
    return None


def _python_steps(source: Source, words: Words) -> str:
    """Return what a migration runs, without its imports and the lines that place it among the others."""
    nodes = nodes_of(source.tree, "import_statement", "import_from_statement", "future_import_statement")
    nodes += [node for node in nodes_of(source.tree, "assignment") if _ORDERING.match(node.text())]
    text = forward_text(source, source.view("code-and-strings"), words)
    return essence(without(text, sorted(map(span_of, nodes))))


def _schema_statements(source: Source) -> set[str]:
    return set(map(essence, compiled(_SHAPES_THE_SCHEMA).findall(source.view("code-and-strings"))))


def _is_carried_by_new_migration(old: Source, source: Source, words: Words) -> bool:
    """Tell whether the migrations that the change adds work on every object that the edit touches."""
    named: set[str] = set()
    for file in source.change.files if source.change else ():
        if file.status == "added" and is_migration(file.path) and sequence_of(file.path) == sequence_of(source.path):
            named.update(name for name, _ in _parts(Source(file.after, file, source.project), words) if name)
    if not named:
        return False
    touched = {name for name, _ in _parts(old, words) ^ _parts(source, words)}
    return bool(touched) and touched <= named


def _parts(source: Source, words: Words) -> set[tuple[str, str]]:
    """Cut a migration where it turns to an object, and pair each part with that name. The first part has none."""
    text = forward_text(source, source.view("code-and-strings"), words)
    parts = set()
    name, start = "", 0
    for head in compiled(_HEAD).finditer(text):
        parts.add((name, essence(text[start : head.start()])))
        name = (head["name"] or head["argument"]).strip('"`').lower()
        start = head.start()
    return parts | {(name, essence(text[start:]))}
