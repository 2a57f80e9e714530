"""A Python time without a zone that is compared with one that has a zone."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.schemas.migration_files import is_migration
from leadtech_bmad_mcp.codebase.times import Time, Zone, read_comparisons, read_dataclass_fields, read_time_columns
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.source import Source
from leadtech_bmad_mcp.rulebook.subjects import Patch


def within_file(source: Source) -> Iterator[Hit]:
    if source.broken_lines:
        return
    for comparison in read_comparisons(FileText(source.text, source.language)):
        left, right = comparison.left, comparison.right
        if left.zone and right.zone and left.zone != right.zone:
            start, end = source.line_starts[comparison.line - 1 : comparison.line + 1]
            yield source.hit(start, end - 1, f"`{left.text}` is {left.zone} and `{right.text}` is {right.zone}")


def against_columns(patch: Patch) -> Iterator[Hit]:
    paths = []
    for file in patch.change.files:
        if file.kind == "source" and file.language == "python" and "now(" in file.after:
            paths.append(file.path)
    if paths and patch.mapped:
        yield from new_faults(patch.mapped, paths, _column_faults)


def _column_faults(codebase: Codebase, path: str) -> Iterator[Fault]:
    for comparison in codebase.facts(read_comparisons, path) or ():
        for known, stored in ((comparison.left, comparison.right), (comparison.right, comparison.left)):
            if not known.zone or not stored.column:
                continue
            # The object may be one of the file's own records, which no column describes.
            if stored.column in (codebase.facts(read_dataclass_fields, path) or ()):
                continue
            zone, model_path = _column_zone(codebase, stored)
            if zone and zone != known.zone:
                detail = f"`{known.text}` is {known.zone}, and `{model_path}` makes `{stored.column}` {zone}"
                yield Fault(f"{stored.text} {known.text}", comparison.line, detail)


def _column_zone(codebase: Codebase, time: Time) -> tuple[Zone | None, str]:
    """Return the zone on which all the models with this attribute agree, and the path of one of them."""
    candidates = codebase.files_with(f"{time.column} DateTime")
    paths = [path for path in candidates if path.endswith(".py") and codebase.role(path) == "product"]
    models: dict[Zone | None, str] = {}
    for path, columns in codebase.facts_by_path(read_time_columns, paths).items():
        for zone in (columns or {}).get(time.column, ()):
            models.setdefault(zone, path)
    if len(models) != 1 or ("naive" in models and _is_stored_with_zone(codebase, time.column)):
        return None, ""
    return models.popitem()


def _is_stored_with_zone(codebase: Codebase, column: str) -> bool:
    """The driver goes by the column's real type, so a migration outranks the model."""
    aware = re.compile(rf"(?i)\b{column}\b.*(?:timestamptz|with time zone|timezone=True)")
    paths = [path for path in codebase.files_with(column) if path.endswith(".sql") or is_migration(path)]
    return any(aware.search(codebase.text(path) or "") for path in paths)
