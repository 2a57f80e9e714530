"""A query that lacks the tenant or the soft-delete filter which the project's other queries on its table have."""

from collections.abc import Iterator

from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.schemas.filters import FilteredQuery, read_filtered_queries
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words

_ENDINGS = (".ts", ".tsx", ".js", ".py")
_FEWEST_THAT_SHOW_A_HABIT = 3
_SHARE_OF_A_HABIT = 0.8
_FEWEST_THAT_SHOW_A_LAW = 5


def unscoped_queries(patch: Patch, words: Words) -> Iterator[Hit]:
    mapped = patch.mapped
    if mapped is None:
        return
    for file in patch.change.files:
        if file.role != "product" or not file.path.endswith(_ENDINGS) or file.status == "deleted":
            continue
        reported = set()
        for query in _new_queries(mapped, file):
            line = mapped.after.line(file.path, query.line)
            if query.table in reported or words.regex("unscoped_places").search(f"{file.path} {query.function} {line}"):
                continue
            detail = _missing_tenant(mapped.after, query, words) or _missing_deletion(mapped.after, query, words)
            if detail:
                reported.add(query.table)
                yield Hit(file.path, query.line, detail, line, f"{query.function} {query.table}")


def _new_queries(mapped: MappedChange, file: FileChange) -> list[FilteredQuery]:
    queries = mapped.after.facts(read_filtered_queries, file.path) or []
    queries = [query for query in queries if not query.is_open and file.touches(query.line, query.last_line)]
    earlier = mapped.before.facts(read_filtered_queries, mapped.path_before(file.path)) if queries else None
    known = {(query.table, query.action, query.words) for query in earlier or ()}
    return [query for query in queries if (query.table, query.action, query.words) not in known]


def _missing_tenant(codebase: Codebase, query: FilteredQuery, words: Words) -> str | None:
    """Return the evidence, if the query's function knows its tenant and does not use it."""
    columns = set(words["tenant_columns"])
    # Row-level security gives Supabase's queries their tenant.
    if query.is_supabase or query.follows_a_row or query.words & columns or not query.function_words & columns:
        return None
    others = _other_queries(codebase, query, columns)
    # A function that has made sure of the row is safe. It breaks only a rule that has no exception.
    is_checked = not query.checked_words.isdisjoint(columns)
    is_law = len(others) >= _FEWEST_THAT_SHOW_A_LAW and all(other.words & columns for other in others)
    if is_checked and not (is_law and query.action != "read" and query.takes_any_filter):
        return None
    return _evidence(query, others, columns)


def _missing_deletion(codebase: Codebase, query: FilteredQuery, words: Words) -> str | None:
    """Return the evidence, if the query may give a deleted row to a function that never thinks of that."""
    columns = set(words["deletion_columns"])
    if query.action != "read" or query.follows_a_row or query.function_words & columns:
        return None
    if not query.words.isdisjoint(words["unique_columns"]):
        return None
    reads = [other for other in _other_queries(codebase, query, columns) if other.action == "read"]
    return _evidence(query, reads, columns)


def _evidence(query: FilteredQuery, others: list[FilteredQuery], columns: set[str]) -> str | None:
    scoped = [other for other in others if other.words & columns]
    if len(scoped) < max(_FEWEST_THAT_SHOW_A_HABIT, _SHARE_OF_A_HABIT * len(others)):
        return None
    column = min(scoped[0].words & columns)
    return f"{len(scoped)} of the {len(others)} other queries on `{query.table}` filter by `{column}`"


def _other_queries(codebase: Codebase, query: FilteredQuery, columns: set[str]) -> list[FilteredQuery]:
    """Return the product's other queries on the table, or none if no file names it with one of the columns."""
    spellings = columns | {column.replace("_", "") for column in columns}
    if not codebase.files_with(*(f"{query.table} {spelling}" for spelling in sorted(spellings))):
        return []
    paths = [path for path in codebase.files_with(query.table) if path.endswith(_ENDINGS)]
    paths = [path for path in paths if codebase.role(path) == "product"]
    others = []
    for queries in codebase.facts_by_path(read_filtered_queries, paths).values():
        others += [other for other in queries or () if other.table == query.table and other is not query]
    return [other for other in others if not other.is_open]
