"""A new function, class, type or table that the project already has, exactly or nearly."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.reach.changes import first_names, hit_in, new_definitions, product_modules
from leadtech_bmad_mcp.checks.reach.likeness import (
    SMALLEST,
    SMALLEST_NAMESAKE,
    is_bound_to_its_place,
    is_near_copy,
    is_one_step,
    is_plain_markup,
    is_spreading,
    may_have_near_copies,
    needs_same_name,
    weight_by_size,
)
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.definitions import (
    Definition,
    read_definitions,
    read_fingerprints,
    read_inner_definitions,
)
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.packages import Packages
from leadtech_bmad_mcp.codebase.reach.loading import is_loaded_by_convention
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.text import printable
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words

_MOST_NAMESAKES = 40
_TABLE = r"= (?:[\[{]|new (?:Set|Map)\b|frozenset\()"
_ROUTE = r"@\w+\.(?:get|post|put|patch|delete|route)\("
# What is deployed by itself offers nothing to others, even where one manifest serves them all.
_APPLICATION = r"(?:apps/[^/]+|frontend|backend|client)/"


class _PlacedDefinition(Struct, frozen=True):
    path: str
    definition: Definition


class _Copy(Struct, frozen=True):
    place: _PlacedDefinition
    original: _PlacedDefinition
    weight: float
    """Copies that weigh 1 together are a flag."""
    other_files: int
    """How many files have it, besides the original's."""

    @property
    def is_exact(self) -> bool:
        return self.place.definition.fingerprint == self.original.definition.fingerprint


def copied_code(patch: Patch, words: Words) -> Iterator[Hit]:
    files = [file for file in product_modules(patch.change) if not _stands_alone(file.path, words)]
    mapped = patch.mapped if files else None
    if mapped is None:
        return
    new = []
    for file in files:
        for definition in new_definitions(mapped, file) + new_definitions(mapped, file, read_inner_definitions):
            if _is_worth_sharing(definition, words):
                new.append(_PlacedDefinition(file.path, definition))
    copies = list(_copies(mapped.after, new, words))
    gained = _gained(mapped, files) if copies else set()
    by_files: dict[tuple[str, str], list[_Copy]] = {}
    for copy in copies:
        definition = copy.place.definition
        if definition.fingerprint in gained and (copy.is_exact or definition.name in gained):
            by_files.setdefault((copy.place.path, copy.original.path), []).append(copy)
    for (path, _), from_one_file in by_files.items():
        yield _hit(patch.change.by_path[path], from_one_file)


def _stands_alone(path: str, words: Words) -> bool:
    return words.regex("stand_alone_files").search(printable(path)) is not None


def _is_worth_sharing(definition: Definition, words: Words) -> bool:
    if words.regex("required_names").fullmatch(definition.name):
        return False
    # Each user of a class may declare the part of it that it needs.
    if re.search(r"\bProtocol[\[)]", definition.heading):
        return False
    if definition.kind == "value" and not definition.has_code:
        return definition.size >= SMALLEST_NAMESAKE and re.search(_TABLE, definition.heading) is not None
    is_plain_function = definition.kind == "function" and not definition.within and not is_plain_markup(definition)
    return definition.size >= (SMALLEST_NAMESAKE if is_plain_function or not definition.has_code else SMALLEST)


def _copies(codebase: Codebase, new: list[_PlacedDefinition], words: Words) -> Iterator[_Copy]:
    """Yield one copy for each piece of code, however often the change repeats it."""
    places = _places_by_key(codebase, new, words)
    # Of two that are both new, the first is taken for the original.
    still_to_come = set(new)
    reported = set()
    for place in new:
        definition = place.definition
        if definition.fingerprint in reported:
            continue
        twins = [other for other in places.get(definition.fingerprint, ()) if other not in still_to_come]
        namesakes = places.get(definition.name, [])[:_MOST_NAMESAKES]
        namesakes = [other for other in namesakes if other not in still_to_come]
        still_to_come.discard(place)
        originals = [other for other in twins if _is_same(codebase, place, other)]
        if not originals and definition.name not in reported:
            originals = [other for other in namesakes if _is_nearly_same(place, other)]
        if originals:
            reported.update([definition.fingerprint, definition.name])
            usable = [other for other in originals if _can_import(codebase, place.path, other.path)]
            usable.sort(key=lambda other: not _is_exported(codebase, other))
            original = (usable or originals)[0]
            other_files = {other.path for other in originals} - {original.path, place.path}
            yield _Copy(place, original, _weight(codebase, place, usable), len(other_files))


def _weight(codebase: Codebase, place: _PlacedDefinition, originals: list[_PlacedDefinition]) -> float:
    definition = place.definition
    # A method or an inner function belongs to the code around it, and a type of a few fields is quickly restated.
    if definition.owner or definition.within or (definition.kind == "type" and definition.size < SMALLEST):
        return 0
    if re.match(_ROUTE, definition.heading):
        originals = [other for other in originals if other.definition.name == definition.name]
    if not originals:
        return 0
    weight = weight_by_size(definition, [other.definition for other in originals])
    # Two public names for short code mostly belong to a family, in which each has its own meaning.
    if _is_exported(codebase, place):
        originals = [other for other in originals if _is_namesake(place, other) or not _is_exported(codebase, other)]
    is_offered = any(_could_be_imported(codebase, place, other) for other in originals)
    if is_offered or is_spreading(definition, [other.definition for other in originals]):
        return max(weight, 1)
    return weight


def _is_namesake(one: _PlacedDefinition, other: _PlacedDefinition) -> bool:
    return one.definition.name == other.definition.name


def _could_be_imported(codebase: Codebase, copy: _PlacedDefinition, original: _PlacedDefinition) -> bool:
    """Tell whether an import would have done instead of the copy, with no other change."""
    definition = copy.definition
    if original.path == copy.path or not _is_exported(codebase, original):
        return False
    if is_loaded_by_convention(codebase, original.path):
        return False
    if definition.fingerprint != original.definition.fingerprint:
        return definition.kind in ("function", "type") and not is_plain_markup(definition)
    return _is_namesake(copy, original) or not is_one_step(definition)


def _is_exported(codebase: Codebase, place: _PlacedDefinition) -> bool:
    module = codebase.view(Imports).module(place.path)
    definition = place.definition
    name = definition.owner if definition.heading.startswith("static ") else definition.name
    if module is None or definition.owner not in ("", name) or name.startswith("_"):
        return False
    is_component = place.path.endswith((".vue", ".svelte"))
    return name in module.exports.values() or (module.has_unknown_exports and not is_component)


def _places_by_key(
    codebase: Codebase, new: list[_PlacedDefinition], words: Words
) -> dict[str, list[_PlacedDefinition]]:
    """Return the definitions that have the fingerprint or the name of a new one, under each of the two."""
    phrases = []
    keys = set()
    for place in new:
        definition = place.definition
        # The words of a type are common, and its copy has its name.
        name = definition.name if needs_same_name(definition) else ""
        phrases.append(f"{name} {definition.rare_words}")
        keys.add(definition.fingerprint)
        if may_have_near_copies(definition):
            phrases.append(definition.name)
            keys.add(definition.name)
    paths = codebase.files_with(*phrases)
    wanted = [path for path in paths if ecosystem_of(path) and codebase.role(path) == "product"]
    wanted = [path for path in wanted if not _stands_alone(path, words)]
    places: dict[str, list[_PlacedDefinition]] = {}
    for path, held in codebase.facts_by_path(read_fingerprints, wanted).items():
        if keys.isdisjoint(held or ()):
            continue
        for definition in _definitions_in(codebase, path):
            for key in keys & {definition.fingerprint, definition.name}:
                places.setdefault(key, []).append(_PlacedDefinition(path, definition))
    return places


def _definitions_in(codebase: Codebase, path: str) -> list[Definition]:
    return (codebase.facts(read_definitions, path) or []) + (codebase.facts(read_inner_definitions, path) or [])


def _is_same(codebase: Codebase, copy: _PlacedDefinition, other: _PlacedDefinition) -> bool:
    """Equal text is the same code only if the names in it mean the same in both files."""
    if ecosystem_of(copy.path) != ecosystem_of(other.path) or is_bound_to_its_place(copy.definition):
        return False
    if needs_same_name(copy.definition) and copy.definition.name != other.definition.name:
        return False
    # In code this is a keyword or a key, and not the file's default export.
    names = copy.definition.names - {"default"}
    return all(_meaning(codebase, copy.path, name) == _meaning(codebase, other.path, name) for name in names)


def _is_nearly_same(copy: _PlacedDefinition, other: _PlacedDefinition) -> bool:
    if ecosystem_of(copy.path) != ecosystem_of(other.path) or not may_have_near_copies(copy.definition):
        return False
    # One name twice in one file marks variants, such as one for each database.
    if copy.path == other.path:
        return False
    return is_near_copy(copy.definition, other.definition)


def _meaning(codebase: Codebase, path: str, name: str) -> object:
    """Return what a name stands for in a file: the fingerprint of its definition, or else where it comes from."""
    origin = codebase.view(Imports).origin_of(path, name)
    if origin.kind == "file":
        for definition in codebase.facts(read_definitions, origin.place) or ():
            if definition.name == origin.name and not definition.owner:
                return definition.fingerprint
    return origin


def _gained(mapped: MappedChange, files: list[FileChange]) -> set[str]:
    """Return the fingerprints and names of which the change adds more than it takes away. The rest only moved."""
    balance: Counter[str] = Counter()
    for file in files:
        for definition in _definitions_in(mapped.after, file.path):
            balance.update([definition.fingerprint, definition.name])
        for definition in _definitions_in(mapped.before, mapped.path_before(file.path)):
            balance.subtract([definition.fingerprint, definition.name])
    return {key for key, count in balance.items() if count > 0}


def _can_import(codebase: Codebase, path: str, other: str) -> bool:
    """Tell whether the files are in one package, or the first one's package depends on the other's."""
    application = re.match(_APPLICATION, other)
    if application and not path.startswith(application[0]):
        return False
    if ("supabase/functions/" in path) != ("supabase/functions/" in other):
        return False
    packages = codebase.view(Packages)
    ecosystem = ecosystem_of(path) or "npm"
    own, theirs = packages.above(path, ecosystem)[:1], packages.above(other, ecosystem)[:1]
    if [package.folder for package in own] == [package.folder for package in theirs]:
        return True
    name = theirs[0].manifest.name if theirs and theirs[0].manifest else None
    return name is not None and packages.declares(path, name, ecosystem)


def _hit(file: FileChange, copies: list[_Copy]) -> Hit:
    """One hit stands for all that a file copies from another, and shows the copy that weighs most."""
    first, *others = sorted(copies, key=lambda copy: (-copy.weight, -copy.place.definition.size))
    definition = first.place.definition
    original = first.original
    sameness = "the same" if first.is_exact else "nearly the same"
    place = f"{original.path}:{original.definition.line}"
    detail = f"`{definition.name}`: {sameness} {_noun_for(definition)} is in `{place}`"
    if original.definition.name != definition.name:
        detail += f", as `{original.definition.name}`"
    if first.other_files > 1:
        detail += f", and in {first.other_files} other files"
    others = [
        copy for copy in others if definition.name not in (copy.place.definition.owner, copy.place.definition.within)
    ]
    if others:
        detail += f"; the file also copies {first_names([copy.place.definition.name for copy in others])}"
    return hit_in(file, definition.line, definition.name, detail, sum(copy.weight for copy in copies) < 1)


def _noun_for(definition: Definition) -> str:
    if definition.has_code:
        return "class" if definition.kind == "class" else "function"
    return "table" if definition.kind == "value" else "type"
