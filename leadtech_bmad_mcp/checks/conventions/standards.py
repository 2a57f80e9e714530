"""What a line of the project's standards forbids: a call or an import by its name, or a well-known practice.

A line is read as a sentence only if the change spells out what it names, so most changes load nothing more.
"""

from collections.abc import Iterator
from itertools import accumulate

from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.codebase.forbidding_lines import ForbiddingLine, read_forbidding_lines
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.project import MEMORY_FILES
from leadtech_bmad_mcp.project.regexes import compiled
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words

# A call, or the end of what is imported.
_USES = ("{}(", "'{}'", '"{}"', "/{}", "import {}", "from {}")
_HABIT = "note: "


def forbidden_uses(patch: Patch, words: Words) -> Iterator[Hit]:
    files = [file for file in patch.change.files if file.role == "product" and file.added_text]
    if not files or patch.mapped is None:
        return
    reported = set()
    for folder, paths in _standards_by_folder(patch, patch.mapped, files).items():
        added = "".join(file.added_text for file in files if file.path.startswith(folder))
        lines = []
        for path, found in patch.mapped.after.facts_by_path(read_forbidding_lines, paths).items():
            lines += [(path, line) for line in found or ()]
        for hit in _breaches(patch, patch.mapped, folder, lines, added, words):
            if (hit.path, hit.text) not in reported:
                reported.add((hit.path, hit.text))
                yield hit


def _standards_by_folder(patch: Patch, mapped: MappedChange, files: list[FileChange]) -> dict[str, list[str]]:
    """Return the files of standards in the root, and the agents' files in each folder above these files."""
    candidates = {"": [*patch.project.standards_paths, *MEMORY_FILES]}
    for file in files:
        for folder in accumulate(f"{name}/" for name in file.path.split("/")[:-1]):
            candidates[folder] = [folder + name for name in MEMORY_FILES]
    standards: dict[str, list[str]] = {}
    for folder, paths in candidates.items():
        for path in paths:
            if path in mapped.after.paths:
                standards.setdefault(folder, []).append(path)
    return standards


def _breaches(
    patch: Patch, mapped: MappedChange, folder: str, lines: list[tuple[str, ForbiddingLine]], added: str, words: Words
) -> Iterator[Hit]:
    """Yield the breaches of these lines in the folder for which they hold. `added` is the folder's new code."""
    naming = [(path, line) for path, line in lines if any(_is_used(name, added) for name in line.names)]
    practices = list(_banned_practices(lines, added, words))
    if naming or practices:
        from leadtech_bmad_mcp.checks.conventions import breaches

        yield from breaches.of_named_bans(patch, mapped, folder, naming)
        for path, line, code, is_habit in practices:
            yield from breaches.of_practice(patch, folder, path, line, code, is_habit)


def _banned_practices(
    lines: list[tuple[str, ForbiddingLine]], added: str, words: Words
) -> Iterator[tuple[str, ForbiddingLine, str, bool]]:
    """Yield the first line that bans each practice in the added code, its code's regex, and whether it is a habit."""
    for practice in words["practices"] if lines else ():
        wording, _, code = practice.removeprefix(_HABIT).partition(" => ")
        if not compiled(code).search(added):
            continue
        ban = compiled(rf"(?i)^{words.pattern('firm_openings')} {wording}")
        for path, line in lines:
            if any(ban.search(negated.replace("*", "")) for negated in line.negated):
                yield path, line, code, practice.startswith(_HABIT)
                break


def _is_used(name: str, code: str) -> bool:
    """Tell whether the code may call, read or import this name."""
    if "." in name and "/" not in name:
        return name in code
    last = name.rpartition("/")[2].partition(".")[0]
    return bool(last) and last in code and any(use.format(last) in code for use in _USES)
