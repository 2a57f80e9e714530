"""A new limit that nothing reads, so that nothing is limited."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.reach.changes import first_names, hit_in, spaced
from leadtech_bmad_mcp.checks.reach.stories import Stories
from leadtech_bmad_mcp.checks.reach.wiring import Wiring
from leadtech_bmad_mcp.project.regexes import compiled
from leadtech_bmad_mcp.project.text import line_number
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words

_NUMBER = r"(?: *: *[\w\[\]]+)? *= *(?:\d|timedelta\(|(?:const )?Duration\(|Decimal\()"
_CONSTANT = rf"^[ \t]*(?:\w+ )*(?:const|final|val|readonly) (?:\w+ )?(\w+){_NUMBER}"
_PYTHON_CONSTANT = rf"^(?:    )?([A-Z_][A-Z\d_]+){_NUMBER}"
# A field of a class of settings is a limit too.
_PYTHON_SETTING = rf"^    (\w+){_NUMBER}"
_LANGUAGES = ("javascript", "typescript", "tsx", "python", "dart", "java", "kotlin", "csharp")


def unread_limits(patch: Patch, words: Words) -> Iterator[Hit]:
    stories = Stories(patch)
    for file in patch.change.files:
        if file.role != "product" or file.language not in _LANGUAGES or file.status == "deleted":
            continue
        limits = _new_limits(file, words)
        if not limits or patch.mapped is None:
            continue
        wiring = Wiring(patch.mapped.after, patch.change)
        unread = [name for name in limits if wiring.unused_word(file.path, name)]
        unread = [name for name in unread if not stories.leave_for_later(words, name)]
        unread = [name for name in unread if not _may_be_read_from_outside(wiring, file, name)]
        if unread:
            noun = "limit" if len(unread) == 1 else "limits"
            detail = f"the product never reads the {noun} {first_names(unread)}"
            is_note = not stories.is_all_due or stories.will_use(words, *unread)
            yield hit_in(file, limits[unread[0]], unread[0], detail, is_note)


def _new_limits(file: FileChange, words: Words) -> dict[str, int]:
    """Return the line of each new constant that holds a number and is named as a limit is."""
    pattern = _CONSTANT
    if file.language == "python":
        pattern = _PYTHON_SETTING if "(BaseSettings)" in file.after else _PYTHON_CONSTANT
    limits = {}
    for name in compiled(pattern).findall(file.added_text):
        if words.holds("limits", spaced(name)) and not re.search(rf"\b{name}\b", file.before):
            position = re.search(rf"\b{name}{_NUMBER}", file.after)
            assert position is not None
            limits[name] = line_number(file.after, position.start())
    return limits


def _may_be_read_from_outside(wiring: Wiring, file: FileChange, name: str) -> bool:
    """A framework reads a page's `maxDuration` and Django's settings, and a library's users read what it offers."""
    if file.language == "python":
        if "(BaseSettings)" in file.after:
            return False
        is_settings = wiring.is_entry(file.path) and re.search(r"settings|conf", file.path)
        if is_settings or re.search(r"(?m)^class \w*(?:Config\b|\(.*Enum\))", file.after):
            return True
    elif re.search(rf"\bexport const {name}\b", file.after) and wiring.is_entry(file.path):
        return True
    is_private = name.startswith("_") or re.search(rf"(?m)^\s*const {name}\b", file.after)
    return not is_private and wiring.is_public(file.path)
