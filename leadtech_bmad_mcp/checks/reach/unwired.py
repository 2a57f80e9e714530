"""New code that no product code reaches.

Only the root of an unused group is reported: what the root uses has a user, and so passes.
"""

import posixpath
import re
from collections.abc import Iterator
from itertools import islice

from leadtech_bmad_mcp.change.languages import COMPONENT_LANGUAGES
from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.reach.changes import (
    first_names,
    hit_in,
    is_tiny,
    new_definitions,
    product_modules,
    spaced,
)
from leadtech_bmad_mcp.checks.reach.props import unread_props
from leadtech_bmad_mcp.checks.reach.stories import Stories
from leadtech_bmad_mcp.checks.reach.weight import has_effect, is_missed, is_router
from leadtech_bmad_mcp.checks.reach.wiring import Unused, Wiring
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.definitions import Definition, read_definitions, read_inner_definitions
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.manifests import manifest_reader
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.packages import Packages
from leadtech_bmad_mcp.codebase.reach.loading import is_test
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import printable
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words

# In tokens. Tested logic of this size is often all that its story asks for, and a later one builds on it.
_BUILDING_BLOCK = 250
# A smaller function inside another does too little to be missed.
_HANDLER = 40


def unwired_code(patch: Patch, words: Words) -> Iterator[Hit]:
    files = [file for file in product_modules(patch.change) if file.status != "deleted" and file.added_text]
    if not files or patch.mapped is None:
        return
    if not _shows_wiring(patch.mapped.after):
        return
    finder = _Finder(patch.mapped, Stories(patch), words)
    for file in files:
        hit = finder.hit_for(file) or finder.hit_for_handlers(file) or finder.hit_for_props(file)
        if hit is not None:
            yield hit


def _shows_wiring(codebase: Codebase) -> bool:
    """Tell whether there is anything to wire code into. One module with no manifest has no entry point beside it."""
    modules = (path for path in codebase.paths if ecosystem_of(path) and not is_test(codebase, path))
    return len(list(islice(modules, 2))) > 1 or any(map(manifest_reader, codebase.paths))


def _first_word(name: str) -> str:
    return spaced(name).strip().partition(" ")[0]


class _Finder:
    def __init__(self, mapped: MappedChange, stories: Stories, words: Words) -> None:
        self._mapped = mapped
        self._stories = stories
        self._words = words
        self._wiring = Wiring(mapped.after, mapped.change)

    def hit_for(self, file: FileChange) -> Hit | None:
        """One hit stands for all that is new and unused in a file."""
        definitions = new_definitions(self._mapped, file)
        if not definitions and not (file.status == "added" and file.language in COMPONENT_LANGUAGES):
            return None
        if self._wiring.is_entry(file.path) or self._words.regex("programs").search(file.after):
            return None
        unused = self._wiring.unused_file(file.path) if file.status == "added" else None
        if unused is not None:
            return self._hit_for_file(file, definitions, unused)
        return self._hit_for_names(file, definitions)

    def hit_for_handlers(self, file: FileChange) -> Hit | None:
        """Find the functions that a component or another function defines in its body, and never uses."""
        inner = new_definitions(self._mapped, file, read_inner_definitions)
        functions = [each for each in inner if each.has_code and not each.name.startswith("_")]
        unused = [each for each in functions if self._wiring.users.count(file.path, each.name) == 1]
        if not unused or self._stories.leave_for_later(self._words, unused[0].name):
            return None
        first = unused[0]
        names = first_names([each.name for each in unused if each.within == first.within])
        matters = sum(each.size for each in unused) >= _HANDLER or is_tiny(self._mapped.after)
        detail = f"`{first.within}` defines {names}, which nothing calls or hands on"
        return hit_in(file, first.line, first.name, detail, not matters or self._stories.are_in_progress)

    def hit_for_props(self, file: FileChange) -> Hit | None:
        hit = unread_props(self._mapped, file)
        if hit is None or self._stories.leave_for_later(self._words, hit.text):
            return None
        return replace(hit, note=hit.note or self._stories.are_in_progress)

    def _hit_for_file(self, file: FileChange, definitions: list[Definition], unused: Unused) -> Hit | None:
        file_name = posixpath.basename(file.path)
        offered = self._offered_code(file, definitions)
        names = [definition.name for definition in offered]
        if file.language in COMPONENT_LANGUAGES:
            names = [file_name.rpartition(".")[0]]
            offered = []
        telling_names = [file_name, *(name for name in names if name != "router")]
        if not names or self._stories.leave_for_later(self._words, *telling_names):
            return None
        detail = f"{self._users_of(file, unused)} `{file_name}`, which defines {first_names(names)}"
        matters = not offered or self._deserve_flag(file, offered, unused)
        is_put_off = self._stories.put_off_wiring(self._words, file_name)
        is_note = not matters or is_put_off or self._is_for_later(file, offered, telling_names)
        return hit_in(file, offered[0].line if offered else 1, names[0], detail, is_note)

    def _users_of(self, file: FileChange, unused: Unused) -> str:
        """Return the words that stand before the name of an unused file."""
        codebase = self._mapped.after
        for link in codebase.view(Imports).importers(file.path):
            if not link.statement.is_export and not is_test(codebase, link.path):
                return f"`{link.path}` imports and never uses"
        return "only tests use" if unused.tests else "nothing uses"

    def _offered_code(self, file: FileChange, definitions: list[Definition]) -> list[Definition]:
        """Return the routers and the code that a file exports, the main one first."""
        module = self._mapped.after.view(Imports).module(file.path)
        if module is None:
            return []
        offered = [definition for definition in definitions if not definition.owner and definition.name[0] != "_"]
        if not module.has_unknown_exports:
            offered = [definition for definition in offered if definition.name in module.exports.values()]
        offered = [definition for definition in offered if definition.has_code or is_router(self._words, definition)]
        return sorted(offered, key=lambda definition: (not is_router(self._words, definition), -definition.size))

    def _hit_for_names(self, file: FileChange, definitions: list[Definition]) -> Hit | None:
        found: dict[Definition, Unused] = {}
        for definition in definitions:
            unused = self._unused(file, definition)
            if unused and not self._stories.leave_for_later(self._words, definition.name):
                found[definition] = unused
        owners = {definition.name for definition in found}
        roots = [definition for definition in found if definition.owner not in owners]
        if not roots:
            return None
        first, *others = sorted(roots, key=lambda each: (not is_missed(self._words, [each], False), -each.size))
        detail = f"`{first.name}` {found[first].evidence}"
        if others:
            detail += f"; no product code uses {first_names([definition.name for definition in others])} either"
        in_use = [each for each in definitions if each.has_code and each not in found]
        missed = [each for each in roots if file.status != "added" or not self._is_spare_variant(each, in_use)]
        matters = bool(missed) and self._deserve_flag(file, missed, found[first])
        is_note = not matters or self._is_for_later(file, [first], [first.name])
        return hit_in(file, first.line, first.name, detail, is_note)

    def _is_spare_variant(self, definition: Definition, in_use: list[Definition]) -> bool:
        """Tell whether it only rounds off a new file that is in use, as `publishBatch` does beside `publish`."""
        verb = _first_word(definition.name)
        if verb == "use" or is_router(self._words, definition) or is_tiny(self._mapped.after):
            return False
        return any(_first_word(other.name) == verb and other.owner == definition.owner for other in in_use)

    def _unused(self, file: FileChange, definition: Definition) -> Unused | None:
        name = definition.name
        if is_router(self._words, definition):
            is_passed_on = re.search(rf"[(\[,=:]\s*{re.escape(name)}\s*[,)\]]", file.after)
            return None if is_passed_on else self._wiring.unused_elsewhere(file.path, name)
        if not definition.has_code or self._words.regex("called_unseen").search(name):
            return None
        if "@" in self._words.regex("plain_decorators").sub("", definition.heading):
            return None
        if self._has_parent(file, definition.owner) or re.match(r"class \w+\(", definition.heading):
            return None
        if definition.owner or ecosystem_of(file.path) == "dart":
            unused = self._wiring.unused_word(file.path, name)
            return None if unused is None or self._wiring.is_public(file.path) else unused
        return self._wiring.unused_name(file.path, name)

    def _has_parent(self, file: FileChange, class_name: str) -> bool:
        """Whatever knows the parent may call the class's methods. In Python, a parent may also register it."""
        definitions = self._mapped.after.facts(read_definitions, file.path) or []
        headings = [definition.heading for definition in definitions if definition.name == class_name]
        return any(re.search(r"\b(?:extends|implements|with)\b|class \w+\(", heading) for heading in headings)

    def _deserve_flag(self, file: FileChange, definitions: list[Definition], unused: Unused) -> bool:
        """Tell whether these unused definitions are worth a flag, and not only a note."""
        if is_tiny(self._mapped.after):
            return True
        if unused.tests and self._is_prepared_logic(file, definitions):
            return self._stories.ask_to_wire(self._words, *(each.name for each in definitions))
        is_whole_file = self._wiring.unused_file(file.path) is not None
        return is_missed(self._words, definitions, is_whole_file)

    def _is_prepared_logic(self, file: FileChange, definitions: list[Definition]) -> bool:
        """Tell whether it is logic that a project may write and test ahead, and no part of a screen or a server."""
        if "use server" in file.after or file.path.endswith(("sx", ".dart")):
            return False
        if any(is_router(self._words, each) or re.match(r"use[A-Z]", each.name) for each in definitions):
            return False
        is_building_block = sum(each.size for each in definitions) >= _BUILDING_BLOCK
        return is_building_block or not any(has_effect(self._words, each) for each in definitions)

    def _is_for_later(self, file: FileChange, definitions: list[Definition], names: list[str]) -> bool:
        """A kit of parts, and the first code of a new package, are written before what uses them."""
        packages = self._mapped.after.view(Packages).above(file.path, ecosystem_of(file.path) or "npm")
        if packages and packages[0].path not in self._mapped.before.paths:
            return True
        is_in_kit = self._words.regex("kits").search(printable(file.path)) is not None
        if is_in_kit or self._stories.will_use(self._words, *names):
            return True
        # A step of a story may add a part before its user, but a router is mounted as it is written.
        has_router = any(is_router(self._words, definition) for definition in definitions)
        return not has_router and not is_tiny(self._mapped.after) and self._stories.are_midway
