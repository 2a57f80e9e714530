"""Code whose last use the change removes."""

import re
from collections.abc import Iterator

from msgspec import Struct

from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.reach.changes import first_names, hit_in, is_tiny, product_modules
from leadtech_bmad_mcp.checks.reach.stories import Stories
from leadtech_bmad_mcp.checks.reach.weight import is_in_kit, is_router
from leadtech_bmad_mcp.checks.reach.wiring import Wiring
from leadtech_bmad_mcp.codebase.definitions import Definition, read_definitions, read_inner_definitions
from leadtech_bmad_mcp.codebase.imports import Imports, Origin
from leadtech_bmad_mcp.codebase.modules.model import WHOLE_MODULE
from leadtech_bmad_mcp.codebase.reach.users import Users
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words

# In tokens. A smaller function or table that its own file stops using is left to the linter.
_LEFTOVER = 80
# From these sizes, a dead file and a dead part of a file that is in use are worth a flag.
_DEAD_FILE = 100
_DEAD_PART = 250


class _LostUse(Struct, frozen=True):
    alias: str
    """What the changed file called it."""
    path: str
    definition: Definition


def last_use_removed(patch: Patch, words: Words) -> Iterator[Hit]:
    files = [file for file in product_modules(patch.change) if file.removed_text]
    mapped = patch.mapped if files else None
    if mapped is None:
        return
    wiring = Wiring(mapped.after, patch.change)
    stories = Stories(patch)
    reported: set[tuple[str, str]] = set()
    for file in files:
        orphans = []
        for lost in _lost_uses(mapped, file):
            place = (lost.path, lost.definition.name)
            # An import that is left behind is a mistake of its own in each file.
            is_new = place not in reported or lost.alias in _import_lines(mapped, file)
            if is_new and _is_orphan(wiring, lost, words):
                reported.add(place)
                orphans.append(lost)
        orphans = [lost for lost in orphans if not stories.leave_for_later(words, lost.definition.name)]
        if orphans:
            matters = any(_matters(mapped, stories, wiring, file, lost, words) for lost in orphans)
            yield _hit(mapped, file, orphans, stories.are_in_progress or not matters)
        leftovers = [each for each in _leftovers(mapped, wiring, file) if not stories.leave_for_later(words, each.name)]
        if leftovers:
            names = first_names([each.name for each in leftovers])
            detail = f"the change removes the last use of {names}, and leaves the definition"
            yield hit_in(file, leftovers[0].line, leftovers[0].name, detail, stories.are_in_progress)


def _leftovers(mapped: MappedChange, wiring: Wiring, file: FileChange) -> Iterator[Definition]:
    """Yield the private functions and tables that their own file has stopped using."""
    removed_words = set(re.findall(r"[\w$]+", file.removed_text))
    for reader in (read_definitions, read_inner_definitions):
        for definition in mapped.after.facts(reader, file.path) or ():
            name = definition.name
            if name not in removed_words or definition.size < _LEFTOVER or not _runs_only_if_named(definition):
                continue
            if not wiring.is_private_and_unused(file.path, name):
                continue
            if Users(mapped.before).count(mapped.path_before(file.path), name) > 1:
                yield definition


def _runs_only_if_named(definition: Definition) -> bool:
    """A decorator may register a function, and the call that gives a value may have an effect."""
    if definition.kind == "value":
        return re.search(r"= [\[{]", definition.heading) is not None
    return definition.kind == "function" and not definition.heading.startswith("@")


def _matters(
    mapped: MappedChange, stories: Stories, wiring: Wiring, file: FileChange, lost: _LostUse, words: Words
) -> bool:
    """Tell whether it is more than a small helper that was dropped on purpose, or a part that is kept in stock."""
    if is_tiny(mapped.after):
        return True
    if is_in_kit(words, lost.path):
        return False
    if is_router(words, lost.definition):
        return True
    # While work goes on, a call is often switched off for a time, and its import kept.
    if lost.alias in _import_lines(mapped, file):
        return stories.are_finished
    return lost.definition.size >= (_DEAD_FILE if wiring.unused_file(lost.path) else _DEAD_PART)


def _is_orphan(wiring: Wiring, lost: _LostUse, words: Words) -> bool:
    if is_router(words, lost.definition):
        unused = wiring.unused_elsewhere(lost.path, lost.definition.name) or wiring.unused_file(lost.path)
        return unused is not None
    return lost.definition.has_code and wiring.unused_name(lost.path, lost.definition.name) is not None


def _lost_uses(mapped: MappedChange, file: FileChange) -> Iterator[_LostUse]:
    """Yield what the file used of the product's other files, and has stopped using."""
    imports = mapped.before.view(Imports)
    path_before = mapped.path_before(file.path)
    removed_words = set(re.findall(r"[\w$]+", file.removed_text))
    for link in imports.links(path_before):
        for binding in link.statement.bindings:
            alias = binding.alias
            if link.target.file is None or alias not in removed_words:
                continue
            if file.status != "deleted" and Users(mapped.after).count(file.path, alias):
                continue
            origin = imports.origin_of_binding(link, binding)
            if origin.kind != "file" or mapped.after.role(origin.place) != "product":
                continue
            if not Users(mapped.before).count(path_before, alias):
                continue
            for definition in mapped.after.facts(read_definitions, origin.place) or ():
                if not definition.owner and _is_taken(mapped, path_before, origin, definition):
                    yield _LostUse(alias, origin.place, definition)


def _is_taken(mapped: MappedChange, user: str, origin: Origin, definition: Definition) -> bool:
    if origin.name == WHOLE_MODULE:
        is_the_module = f"module.exports = {definition.name}" in (mapped.after.text(origin.place) or "")
        return is_the_module or Users(mapped.before).count(user, definition.name) > 0
    return definition.name == origin.name


def _import_lines(mapped: MappedChange, file: FileChange) -> dict[str, int]:
    links = mapped.after.view(Imports).links(file.path)
    return {binding.alias: binding.line for link in links for binding in link.statement.bindings}


def _hit(mapped: MappedChange, file: FileChange, orphans: list[_LostUse], is_note: bool) -> Hit:
    """An import that is left behind shows that the use was lost by mistake, so the hit points there."""
    import_lines = _import_lines(mapped, file)
    orphans.sort(key=lambda lost: (lost.alias not in import_lines, -lost.definition.size))
    first = orphans[0]
    name = first.definition.name
    detail = f"the change removes the last use of {first_names([lost.definition.name for lost in orphans])}"
    if first.alias in import_lines:
        return hit_in(file, import_lines[first.alias], name, f"{detail}, and leaves the import", is_note)
    line = first.definition.line
    excerpt = mapped.after.line(first.path, line)
    return Hit(first.path, line, f"{detail}, which was in `{file.path}`", excerpt, name, note=is_note)
