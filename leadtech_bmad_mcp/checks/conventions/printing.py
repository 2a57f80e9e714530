"""A `console.log` or a `print` in a package whose other files write to a logger."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.change.languages import COMPONENT_ENDINGS
from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.packages import Packages
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.regexes import compiled
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words

_PRINTS = {"npm": "console.log", "python": "print"}
_WRITES_A_FILE = re.compile(r"\bfile=(?!sys\.)")
_FEWEST_THAT_SHOW_A_HABIT = 3
_LOGGING_FILES_FOR_ONE_THAT_PRINTS = 4


def prints_beside_a_logger(patch: Patch, words: Words) -> Iterator[Hit]:
    for file in patch.change.files:
        printer = _PRINTS.get(ecosystem_of(file.path) or "")
        if file.role != "product" or printer is None or patch.mapped is None:
            continue
        if words.regex("printing_files").search(file.path) or words.regex("programs").search(file.after):
            continue
        hit = _first_new_print(patch, file, printer)
        if hit is None:
            continue
        logging = _files_beside(patch.mapped.before, file.path, "logger info", "logger warn", "logger error")
        printing = _printing_files(patch.mapped.before, file.path, printer)
        if len(logging) >= max(_FEWEST_THAT_SHOW_A_HABIT, _LOGGING_FILES_FOR_ONE_THAT_PRINTS * len(printing)):
            detail = f"{len(logging)} files of this package use a logger, and this one calls `{printer}`"
            prints_already = file.before.count(f"{printer}(") >= _FEWEST_THAT_SHOW_A_HABIT
            yield replace(hit, detail=detail, note=prints_already)


def _printing_files(codebase: Codebase, path: str, printer: str) -> list[str]:
    call = re.compile(rf"[ \t]{printer}\(")
    return [other for other in _files_beside(codebase, path, printer) if call.search(codebase.text(other) or "")]


def _first_new_print(patch: Patch, file: FileChange, printer: str) -> Hit | None:
    call = f"{printer}("
    if file.added_text.count(call) <= file.removed_text.count(call):
        return None
    source = patch.sides[file.path].after
    for found in compiled(rf"(?m)^[ \t]+({printer})\(").finditer(source.view("code")):
        hit = source.hit(*found.span(1))
        # The rule's pattern reports what calls itself debugging.
        if "DEBUG" in hit.excerpt:
            continue
        if file.touches(hit.last_line, hit.last_line) and not _WRITES_A_FILE.search(hit.excerpt):
            return hit
    return None


def _files_beside(codebase: Codebase, path: str, *phrases: str) -> list[str]:
    """Return the product's files in the same package and language that hold one of the phrases."""
    ecosystem = ecosystem_of(path)
    assert ecosystem is not None
    inside = codebase.view(Packages).prefix_of(path, ecosystem)
    # A logger of the server is of no use to a component.
    is_component = path.endswith(COMPONENT_ENDINGS)
    paths = [other for other in codebase.files_with(*phrases) if other.startswith(inside)]
    paths = [other for other in paths if other.endswith(COMPONENT_ENDINGS) == is_component]
    return [other for other in paths if ecosystem_of(other) == ecosystem and codebase.role(other) == "product"]
