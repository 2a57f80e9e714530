"""New code that no product code reaches.

Only the root of an unused group is reported: what the root uses has a user, and so passes.
"""

import posixpath
import re
from collections.abc import Iterator
from itertools import islice, takewhile

from leadtech_bmad_mcp.change.languages import COMPONENT_LANGUAGES
from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.reach.changes import first_names, hit_in, is_tiny, new_definitions, product_modules
from leadtech_bmad_mcp.checks.reach.props import unread_props
from leadtech_bmad_mcp.checks.reach.stories import Stories
from leadtech_bmad_mcp.checks.reach.weight import is_component, is_in_kit, is_protection, is_router
from leadtech_bmad_mcp.checks.reach.wiring import Unused, Wiring
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.definitions import Definition, read_definitions, read_inner_definitions
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.manifests import manifest_reader
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.packages import Packages
from leadtech_bmad_mcp.codebase.reach.loading import is_test
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words

# A file of which this share is new was a stub.
_MOSTLY_NEW = 0.8


def unwired_code(patch: Patch, words: Words) -> Iterator[Hit]:
    files = [file for file in product_modules(patch.change) if file.status != "deleted" and file.added_text]
    if not files or patch.mapped is None:
        return
    if not _shows_wiring(patch.mapped.after):
        return
    finder = _Finder(patch, patch.mapped, words)
    for file in files:
        hit = finder.hit_for(file) or finder.hit_for_handlers(file) or finder.hit_for_props(file)
        if hit is not None:
            yield hit


def _shows_wiring(codebase: Codebase) -> bool:
    """Tell whether there is anything to wire code into. One module with no manifest has no entry point beside it."""
    modules = (path for path in codebase.paths if ecosystem_of(path) and not is_test(codebase, path))
    return len(list(islice(modules, 2))) > 1 or any(map(manifest_reader, codebase.paths))


def _size_of(definitions: list[Definition]) -> int:
    return sum(definition.size for definition in definitions if not definition.owner)


def _wraps(definition: Definition, functions: set[str]) -> bool:
    return definition.kind == "value" and not functions.isdisjoint(definition.names)


def _comment_above(file: FileChange, line: int) -> str:
    """Return the comment that ends just before this line, as one line of prose."""
    above = reversed(file.after.split("\n")[: line - 1])
    comment = list(takewhile(lambda text: text.lstrip().startswith(("/", "*", "#")), above))
    return " ".join(text.strip("/*# \t\r") for text in reversed(comment))


class _Finder:
    def __init__(self, patch: Patch, mapped: MappedChange, words: Words) -> None:
        self._patch = patch
        self._mapped = mapped
        self._stories = Stories(patch)
        self._words = words
        self._wiring = Wiring(mapped.after, mapped.change)

    def hit_for(self, file: FileChange) -> Hit | None:
        """One hit stands for all that is new and unused in a file."""
        definitions = new_definitions(self._mapped, file)
        if not definitions and not (file.status == "added" and file.language in COMPONENT_LANGUAGES):
            return None
        if self._wiring.is_entry(file.path) or self._words.regex("programs").search(file.after):
            return None
        unused = self._wiring.unused_file(file.path) if self._is_new_file(file, definitions) else None
        if unused is not None:
            return self._hit_for_file(file, self._all_definitions(file), unused)
        return self._hit_for_names(file, definitions)

    def hit_for_handlers(self, file: FileChange) -> Hit | None:
        """Find the functions that a component or another function defines in its body, and never uses."""
        inner = new_definitions(self._mapped, file, read_inner_definitions)
        functions = [each for each in inner if each.has_code and not each.name.startswith("_")]
        unused = [each for each in functions if self._wiring.users.count(file.path, each.name) == 1]
        unused = [each for each in unused if not self._was_moved(file, each)]
        if not unused or self._stories.leave_for_later(self._words, unused[0].name):
            return None
        first = unused[0]
        names = first_names([each.name for each in unused if each.within == first.within])
        detail = f"`{first.within}` defines {names}, which nothing calls or hands on"
        return hit_in(file, first.line, first.name, detail, is_note=True)

    def hit_for_props(self, file: FileChange) -> Hit | None:
        hit = unread_props(self._mapped, file)
        if hit is None or self._stories.leave_for_later(self._words, hit.text):
            return None
        return hit

    def _is_new_file(self, file: FileChange, definitions: list[Definition]) -> bool:
        if file.status == "added":
            return True
        return _size_of(definitions) >= _MOSTLY_NEW * _size_of(self._all_definitions(file))

    def _all_definitions(self, file: FileChange) -> list[Definition]:
        return self._mapped.after.facts(read_definitions, file.path) or []

    def _was_moved(self, file: FileChange, definition: Definition) -> bool:
        """Tell whether the change took the function from another file, which did not use it either."""
        others = [other for other in self._mapped.change.files if other is not file]
        return any(other.removed_text.count(definition.name) == 1 for other in others)

    def _hit_for_file(self, file: FileChange, definitions: list[Definition], unused: Unused) -> Hit | None:
        file_name = posixpath.basename(file.path)
        is_template = file.language in COMPONENT_LANGUAGES
        offered = [] if is_template else self._offered_code(file, definitions)
        names = [file_name.rpartition(".")[0]] if is_template else [definition.name for definition in offered]
        telling_names = [file_name, *(name for name in names if name != "router")]
        if not names or self._stories.leave_for_later(self._words, *telling_names):
            return None
        detail = f"{self._users_of(file, unused)} `{file_name}`, which defines {first_names(names)}"
        matters = self._stories.is_all_due or any(is_router(self._words, each) for each in offered)
        is_note = not matters or self._is_for_later(file, offered, telling_names)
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
        # A value may wrap one of the file's functions, as `memo(Card)` and `plugin(routes)` do.
        functions = {definition.name for definition in definitions if definition.kind == "function"}
        offered = [each for each in offered if each.has_code or is_router(self._words, each) or _wraps(each, functions)]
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
        missed = [each for each in roots if self._is_missed(file, each)]
        first, *others = sorted(roots, key=lambda each: (each not in missed, -each.size))
        detail = f"`{first.name}` {found[first].evidence}"
        if others:
            detail += f"; no product code uses {first_names([definition.name for definition in others])} either"
        is_note = not missed or self._is_for_later(file, [first], [first.name])
        return hit_in(file, first.line, first.name, detail, is_note)

    def _is_missed(self, file: FileChange, definition: Definition) -> bool:
        """In a grown project, most unused parts of a file that is in use are spares, and lose no feature."""
        if is_router(self._words, definition) or is_tiny(self._mapped.after):
            return True
        is_due = is_component(file.path, definition) or is_protection(self._words, definition)
        return is_due and self._stories.are_finished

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
        headings = [each.heading for each in self._all_definitions(file) if each.name == class_name]
        return any(re.search(r"\b(?:extends|implements|with)\b|class \w+\(", heading) for heading in headings)

    def _is_for_later(self, file: FileChange, definitions: list[Definition], names: list[str]) -> bool:
        """A kit of parts, and the first code of a new package, are written before what uses them."""
        packages = self._mapped.after.view(Packages).above(file.path, ecosystem_of(file.path) or "npm")
        if packages and packages[0].path not in self._mapped.before.paths:
            return True
        if is_in_kit(self._words, file.path) or self._stories.will_use(self._words, *names):
            return True
        if self._stories.put_off_wiring(self._words, names[0]):
            return True
        return bool(definitions) and self._words.holds("promised", _comment_above(file, definitions[0].line))
