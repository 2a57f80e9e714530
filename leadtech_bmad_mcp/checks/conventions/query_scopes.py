"""A query that lacks the tenant or the soft-delete filter which the project's other queries on its table have."""

import re
from collections import Counter
from collections.abc import Iterator

from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.schemas.catalogue import ModelCatalogue
from leadtech_bmad_mcp.codebase.schemas.filters import FilteredQuery, read_filtered_queries
from leadtech_bmad_mcp.codebase.schemas.model import snake_case
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words

_ENDINGS = (".ts", ".tsx", ".js", ".py")
_KEY = re.compile(r"(?:^|_)(?:uu)?ids?$")
_LINES_OF_A_LEAD_IN = 8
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
            if query.table in reported:
                continue
            detail = _removed_scope(mapped, file, query, words)
            if not detail and not _is_unscoped_on_purpose(mapped.after, file.path, query, words):
                detail = _missing_tenant(mapped.after, query, words) or _missing_deletion(mapped.after, query, words)
            if detail:
                reported.add(query.table)
                excerpt = mapped.after.line(file.path, query.line)
                yield Hit(file.path, query.line, detail, excerpt, f"{query.function} {query.table}")


def _is_unscoped_on_purpose(codebase: Codebase, path: str, query: FilteredQuery, words: Words) -> bool:
    """Tell whether the query's file, function or line, or a comment just above it, says that it sees every row."""
    first = max(0, query.line - _LINES_OF_A_LEAD_IN) + 1
    lines = [codebase.line(path, number) for number in range(first, query.line + 1)]
    if words.regex("unscoped_places").search(f"{path} {query.function} {lines[-1]}"):
        return True
    comments = [line for line in lines if line.lstrip().startswith(("//", "#", "*"))]
    return words.holds("unscoped_comments", " ".join(comments))


def _new_queries(mapped: MappedChange, file: FileChange) -> list[FilteredQuery]:
    current = mapped.after.facts(read_filtered_queries, file.path) or []
    queries = [query for query in current if not query.is_open and file.touches(query.line, query.last_line)]
    if not queries:
        return []
    earlier = mapped.before.facts(read_filtered_queries, mapped.path_before(file.path)) or []
    # A query that only moves is not new. One that becomes like another that stays is.
    gained = Counter(map(_shape, current)) - Counter(map(_shape, earlier))
    return [query for query in queries if _shape(query) in gained]


def _shape(query: FilteredQuery) -> tuple[str, str, frozenset[str]]:
    return query.table, query.action, query.words


def _removed_scope(mapped: MappedChange, file: FileChange, query: FilteredQuery, words: Words) -> str | None:
    """Return the evidence, if the change takes the tenant or the owner out of a filter, and puts it nowhere else."""
    columns = {*words["tenant_columns"], *words["owner_columns"]}
    if query.words & columns or query.wrapper_words & columns:
        return None
    lost = _earlier_words(mapped, file, query) & columns
    if not lost or _mentions(file.added_text, columns) >= _mentions(file.removed_text, columns):
        return None
    column = min(lost)
    detail = f"the change removes the filter by `{column}` from this query on `{query.table}`"
    if column in words["tenant_columns"] and not query.function_words.isdisjoint(words["tenant_columns"]):
        return detail
    # The function may have made sure of the row's owner instead.
    if column in query.checked_words and any(_KEY.search(word) for word in query.words):
        return None
    # Where most of the other queries do without it too, the rows may be meant to be shared.
    others = _other_queries(mapped.after, query, {column})
    scoped = [other for other in others if column in other.words]
    if not scoped or len(scoped) < len(others) / 2:
        return None
    return f"{detail}; {len(scoped)} of the {len(others)} others have it"


def _earlier_words(mapped: MappedChange, file: FileChange, query: FilteredQuery) -> frozenset[str]:
    """Return the words that the query's filter had before the change, if the change only took some away."""
    line, _ = file.old_line(query.line)
    for old in mapped.before.facts(read_filtered_queries, mapped.path_before(file.path)) or ():
        is_namesake = (old.function, old.table, old.action) == (query.function, query.table, query.action)
        if is_namesake and old.line - 1 <= line <= old.last_line and old.words > query.words:
            return old.words
    return frozenset()


def _mentions(code: str, columns: set[str]) -> int:
    return sum(word in columns for word in re.findall(r"\w+", snake_case(code)))


def _missing_tenant(codebase: Codebase, query: FilteredQuery, words: Words) -> str | None:
    """Return the evidence, if the query's function knows its tenant and does not use it."""
    columns = set(words["tenant_columns"])
    # Row-level security gives Supabase's queries their tenant.
    if query.is_supabase or query.follows_a_row or not query.function_words & columns:
        return None
    if query.words & columns or query.wrapper_words & columns:
        return None
    others = _other_queries(codebase, query, columns)
    # A function that has made sure of the row is safe. It breaks only a rule that has no exception.
    names_a_row = any(_KEY.search(word) for word in query.words)
    is_checked = names_a_row and not query.checked_words.isdisjoint(columns)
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
    evidence = _evidence(query, reads, columns)
    if evidence and not _lacks_columns(codebase, query.table, columns):
        return evidence
    return None


def _lacks_columns(codebase: Codebase, table: str, columns: set[str]) -> bool:
    """Tell whether a Prisma model has none of the columns, so that a filter which names one is about a relation."""
    for placed in codebase.view(ModelCatalogue).prisma_models:
        if placed.model.name.lower() == table.lower():
            return columns.isdisjoint(snake_case(field.name) for field in placed.model.fields)
    return False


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
