"""A call or an import that a line of the project's standards forbids by name."""

from collections.abc import Iterator

from leadtech_bmad_mcp.codebase.forbidding_lines import read_forbidding_lines
from leadtech_bmad_mcp.project.project import MEMORY_FILES
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch

# A call, or the end of what is imported.
_USES = ("{}(", "'{}'", '"{}"', "/{}", "import {}", "from {}")


def forbidden_uses(patch: Patch) -> Iterator[Hit]:
    """Only a line whose name the change spells out is read as a sentence, so most changes load nothing more."""
    added = "".join(file.added_text for file in patch.change.files if file.role == "product")
    if not added or patch.mapped is None:
        return
    codebase = patch.mapped.after
    paths = [path for path in [*patch.project.standards_paths, *MEMORY_FILES] if path in codebase.paths]
    lines = []
    for path, found in codebase.facts_by_path(read_forbidding_lines, paths).items():
        lines += [(path, line) for line in found or () if any(_is_used(name, added) for name in line.names)]
    if lines:
        from leadtech_bmad_mcp.checks.conventions.breaches import breaches

        yield from breaches(patch, patch.mapped, lines)


def _is_used(name: str, code: str) -> bool:
    """Tell whether the code may call, read or import this name."""
    if "." in name and "/" not in name:
        return name in code
    last = name.rpartition("/")[2].partition(".")[0]
    return bool(last) and last in code and any(use.format(last) in code for use in _USES)
