"""A call or an import that a line of the project's standards forbids by name."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.project.project import MEMORY_FILES
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.regexes import compiled
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words

_CODE_NAME = re.compile(r"`(?:new )?([\w@$~./-]+?)(?:\.[A-Z]|/|\([^`]*\))?`")
_REACH = 160


def forbidden_uses(patch: Patch, words: Words) -> Iterator[Hit]:
    """Only a line whose name the change spells out is read as a sentence, so most changes load nothing more."""
    added = "".join(file.added_text for file in patch.change.files if file.role == "product")
    if not added or patch.mapped is None:
        return
    forbidding = compiled(rf"(?i){words.pattern('forbidding')}[^`\n]{{0,50}}`.*")
    lines = []
    for path in [*patch.project.standards_paths, *MEMORY_FILES]:
        text = patch.mapped.after.text(path) if path in patch.mapped.after.paths else None
        for found in forbidding.finditer(text or ""):
            if text and any(_is_used(name, added) for name in _CODE_NAME.findall(found[0][:_REACH])):
                start = text.rfind("\n", 0, found.start()) + 1
                lines.append((path, text.count("\n", 0, start) + 1, text[start : found.end()]))
    if lines:
        from leadtech_bmad_mcp.checks.conventions.breaches import breaches

        yield from breaches(patch, patch.mapped, lines)


def _is_used(name: str, code: str) -> bool:
    """Tell whether the code may call, read or import this name."""
    if "." in name and "/" not in name:
        return name in code
    last = name.rpartition("/")[2].partition(".")[0]
    return any(
        use in code for use in (f"{last}(", f"'{last}", f'"{last}', f"/{last}", f"import {last}", f"from {last}")
    )
