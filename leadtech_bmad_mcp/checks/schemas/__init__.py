"""Faults between a project's models, its migrations and its queries.

Each check first looks at the changed text, and loads the map's schemas only if that can matter.
"""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.change.languages import PROGRAM_LANGUAGES
from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.schemas.changed import TRANSACTION_WORDS, changed_migrations, changed_model_files
from leadtech_bmad_mcp.codebase.schemas.migration_files import JOURNAL, is_migration, sequence_of
from leadtech_bmad_mcp.project.regexes import compiled
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words

_QUERIES = "|".join(
    (
        r"\.(?:from_?|table|rpc)\(\s*[\"'`]",
        r"[pP]risma|\b(?:db|tx|trx)(?:\s*\.\w| as )|\.objects\b|_or_404\(|\.query\b|session\.add\(",
        r"\b(?:eq|select|where|values|order_?[bB]y)\(",
        r"\bwhere:|\.(?:find\w*|count|exists)By(?:OrFail)?\(|createQueryBuilder\(",
        r"\b(?:SELECT|INSERT|UPDATE|DELETE)\s|[\"'`]\s*(?:select|insert into|update|delete from)\s",
    )
)
# A file can also write through the project's own layer over the database.
_DATA_LAYER = r"[rR]epo(?:sitory)?[.<]|\.(?:save|commit)\(|/db\b"
_LINES_OF_A_QUERY = 30
_WRITES = r"(?i)(?:create|insert|update|upsert|delete|remove|save|commit|crement)\w*[( ]"


def migration_graph(patch: Patch) -> Iterator[Hit]:
    sequences: set[str] = set()
    for file in changed_migrations(patch.change):
        sequences.update(map(sequence_of, (file.path, file.old_path or file.path)))
    for file in patch.change.files:
        if file.path.endswith(f"/{JOURNAL}") and file.kind == "config":
            sequences.add(file.path.removesuffix(f"/{JOURNAL}"))
    if sequences and patch.mapped:
        from leadtech_bmad_mcp.checks.schemas.graph import new_disorders

        yield from new_disorders(patch.mapped, sequences)


def without_migration(patch: Patch) -> Iterator[Hit]:
    if _changes_schema(patch) and patch.mapped:
        from leadtech_bmad_mcp.checks.schemas.drift import new_drift

        yield from new_drift(patch, patch.mapped)
    scripts = [file for file in patch.change.files if file.language == "typescript" and file.status == "modified"]
    typed = [file.path for file in scripts if "Row: {" in file.after and "Tables: {" in file.after]
    if typed and patch.mapped:
        from leadtech_bmad_mcp.checks.schemas.typed_drift import new_typed_drift

        yield from new_typed_drift(patch.mapped, typed)


def duplicate_tables(patch: Patch) -> Iterator[Hit]:
    if _changes_schema(patch) and patch.mapped:
        from leadtech_bmad_mcp.checks.schemas.duplicates import new_duplicates

        yield from new_duplicates(patch.mapped)


def unknown_columns(patch: Patch, words: Words) -> Iterator[Hit]:
    programs = filter(_is_product_program, patch.change.files)
    querying = [file.path for file in programs if compiled(_QUERIES).search(_around_additions(file))]
    querying += [file.path for file in changed_migrations(patch.change) if file.language == "sql" and file.added_text]
    if (querying or _changes_schema(patch)) and patch.mapped:
        from leadtech_bmad_mcp.checks.schemas.columns import new_unknown_names

        yield from new_unknown_names(patch.mapped, querying, words)


def unprotected_tables(patch: Patch) -> Iterator[Hit]:
    added = [file for file in changed_migrations(patch.change) if file.status == "added"]
    paths = [file.path for file in added if "supabase" in file.path.split("/") and file.language == "sql"]
    if paths and patch.mapped:
        from leadtech_bmad_mcp.checks.schemas.row_security import new_unprotected_tables

        yield from new_unprotected_tables(patch.mapped, paths)


def non_atomic_writes(patch: Patch, words: Words) -> Iterator[Hit]:
    writing = []
    for file in patch.change.files:
        if not _is_product_program(file):
            continue
        loses_transaction = re.search(TRANSACTION_WORDS, file.removed_text)
        may_split_writes = loses_transaction or compiled(_WRITES).search(file.added_text)
        if may_split_writes and (compiled(_QUERIES).search(file.after) or compiled(_DATA_LAYER).search(file.after)):
            writing.append(file.path)
    if writing and patch.mapped:
        from leadtech_bmad_mcp.checks.schemas.atomicity import new_split_writes

        yield from new_split_writes(patch.mapped, writing, words)


def _around_additions(file: FileChange) -> str:
    """Return the added lines, with as many around them as a query may span."""
    if file.status == "added":
        return file.after
    lines = file.after.split("\n")
    parts = []
    covered = 0
    for hunk in file.hunks:
        if hunk.start < hunk.end:
            parts += lines[max(covered, hunk.start - _LINES_OF_A_QUERY) : hunk.end + _LINES_OF_A_QUERY]
            covered = hunk.end + _LINES_OF_A_QUERY
    return "\n".join(parts)


def _changes_schema(patch: Patch) -> bool:
    return bool(changed_model_files(patch.change) or changed_migrations(patch.change))


def _is_product_program(file: FileChange) -> bool:
    """Tell whether the change leaves a program that runs against today's schema, which a migration does not."""
    is_running = file.role == "product" and not is_migration(file.path)
    return is_running and file.status != "deleted" and file.language in PROGRAM_LANGUAGES
