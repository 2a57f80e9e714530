"""A new module with logic that no test reaches, where its siblings have tests."""

import posixpath
import re
from collections.abc import Iterator

from msgspec import Struct

from leadtech_bmad_mcp.change.languages import COMPONENT_ENDINGS, COMPONENT_LANGUAGES
from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.reach.changes import hit_in, is_tiny, product_modules
from leadtech_bmad_mcp.checks.reach.stories import Stories
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.definitions import Definition, read_definitions
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.packages import Packages
from leadtech_bmad_mcp.codebase.reach.coverage import Coverage
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch

_TESTED_SHARE = 0.6
# A module with this many branches needs a test even where only this share of its siblings have one.
_INTRICATE = 20
_SHARE_FOR_INTRICATE = 0.4
# Where so many siblings have a test, and nearly all do, the team wants one for each.
_FIRM_COUNT = 10
_FIRM_SHARE = 0.9
# Fewer tested siblings may be chance.
_CLEAR_COUNT = 4
# So many are enough once the story is finished, if no sibling lacks a test.
_CLEAR_COUNT_OF_ALL = 3
# Up to this many siblings are read. Of more, only the names count.
_FEW_SIBLINGS = 12
# In tokens. Code of this size has logic even without a branch.
_LARGE = 80
# With fewer branches a module mostly passes calls on, and a component that keeps nothing mostly shows things.
_MODULE_DECISIONS = 6
_FEW_DECISIONS = 4
# The part of a file's name that says what kind of module it is.
_KIND = r"\.\w+\.\w+$|^(?:route|actions|service|views|router)\.\w+$"
_ASSEMBLY = r"(?:^|/)(?:(?:config|migrations)/|(?:index|__init__|main|cli|config|settings|logging)\.[^/]+$)"
_SAVING = r"(?:on|handle)(?:Submit|Save)|[mM]utat(?:e|ion)|useActionState|useTransition|^Provider$"


class _Siblings(Struct, frozen=True):
    label: str
    count: int
    tested: int

    @property
    def have_a_firm_habit(self) -> bool:
        return self.tested >= max(_FIRM_COUNT, _FIRM_SHARE * self.count)


def untested_modules(patch: Patch) -> Iterator[Hit]:
    files = [
        file for file in product_modules(patch.change) if file.status == "added" and not _only_assembles(file.path)
    ]
    if not files or patch.mapped is None:
        return
    codebase = patch.mapped.after
    coverage = Coverage(codebase)
    stories = Stories(patch)
    for file in files:
        if not coverage.test_count or coverage.has_own_test(file.path):
            continue
        label, alike = _files_like(codebase, file.path)
        # The names of files cost nothing to read, and mostly show already that there is no habit to keep.
        if len(alike) > _FEW_SIBLINGS and not any(map(coverage.has_own_test, alike)):
            continue
        logic = _logic_in(codebase, file.path)
        if not logic or coverage.is_imported_by_a_test(file.path):
            continue
        siblings = _siblings(codebase, coverage, file.path, label, alike)
        if not _are_tested(codebase, siblings, file.path, logic):
            continue
        # A test of its user cannot run an injected class without importing it.
        is_injected = "@Injectable" in logic[0].heading
        is_reached = coverage.is_driven(file.path) if is_injected else coverage.may_be_reached(file.path)
        if is_reached and not _wants_its_own_test(coverage, file.path, siblings):
            continue
        are_all_tested = siblings.count == siblings.tested
        fewest = _CLEAR_COUNT_OF_ALL if are_all_tested and stories.are_finished else _CLEAR_COUNT
        if siblings.tested < fewest and not is_tiny(codebase):
            is_note = True
        elif are_all_tested and not is_reached:
            is_note = stories.are_in_progress or not _does_something(file.path, logic)
        else:
            is_note = not _needs_a_test(file.path, logic, siblings) or stories.are_midway
        yield _hit(file, logic, siblings, "imports" if is_reached else "reaches", is_note)


def _only_assembles(path: str) -> bool:
    """Tell whether a file puts other code together or configures it, which nobody tests by itself."""
    return re.search(_ASSEMBLY, path) is not None


def _logic_in(codebase: Codebase, path: str) -> list[Definition]:
    """Return the file's functions and classes, the largest first, or nothing if there is too little to test."""
    definitions = codebase.facts(read_definitions, path) or []
    code = [definition for definition in definitions if definition.has_code and not definition.owner]
    if not any(definition.decisions for definition in code) and sum(definition.size for definition in code) < _LARGE:
        return []
    return sorted(code, key=lambda definition: -definition.size)


def _siblings(codebase: Codebase, coverage: Coverage, path: str, label: str, paths: list[str]) -> _Siblings:
    paths = [
        other for other in paths if other != path and codebase.role(other) == "product" and not _only_assembles(other)
    ]
    tested = [other for other in paths if coverage.is_run_by_its_own_test(other)]
    others = sorted(set(paths) - set(tested))
    if len(paths) <= _FEW_SIBLINGS:
        tested += filter(coverage.is_imported_by_a_test, others)
        others = [other for other in others if other not in tested and _logic_in(codebase, other)]
    if len(tested) + len(others) < len(paths):
        label += " with logic"
    return _Siblings(label, len(tested) + len(others), len(tested))


def _files_like(codebase: Codebase, path: str) -> tuple[str, list[str]]:
    """Return what the file's siblings are called, and their paths.

    A name such as `cart.service.ts` or `route.ts` has its siblings all over the package. Any other has them beside it,
    or, where its folder is new, in the package's other folders of that name. `Card/Card.tsx` has them in the folders
    next to its own.
    """
    folder, _, name = path.rpartition("/")
    ecosystem = ecosystem_of(path) or "npm"
    top = codebase.view(Packages).prefix_of(path, ecosystem)
    kind = re.search(_KIND, name)
    if kind:
        ending = kind[0] if kind[0].startswith(".") else f"/{kind[0]}"
        return f"`{kind[0]}` files", [other for other in codebase.files_ending(ending) if other.startswith(top)]
    noun = "components" if _is_component(path) else "modules"
    beside = _alike_in(codebase, [folder], path)
    if len(beside) > 1 or "/" not in folder:
        return f"{noun} in `{folder or '.'}/`", beside
    folder_name = posixpath.basename(folder)
    folders = [other for other in codebase.folders if other.startswith(top) and other.endswith(f"/{folder_name}")]
    if not posixpath.basename(path).startswith(f"{folder_name}."):
        return f"{noun} in `{folder_name}/` folders", _alike_in(codebase, folders, path)
    parent = posixpath.dirname(folder)
    folders = [other for other in codebase.folders if posixpath.dirname(other) == parent]
    return f"{noun} in `{parent}/*/`", _alike_in(codebase, folders, path)


def _alike_in(codebase: Codebase, folders: list[str], path: str) -> list[str]:
    paths = [posixpath.join(folder, name) for folder in folders for name in codebase.folders[folder]]
    paths = [other for other in paths if ecosystem_of(other) == ecosystem_of(path)]
    return [other for other in paths if _is_component(other) == _is_component(path)]


def _is_component(path: str) -> bool:
    return path.endswith(COMPONENT_ENDINGS)


def _are_tested(codebase: Codebase, siblings: _Siblings, path: str, logic: list[Definition]) -> bool:
    is_intricate = _decisions_in(logic) >= _INTRICATE and not _is_component(path)
    fewest = 1 if is_tiny(codebase) else 2
    share = _SHARE_FOR_INTRICATE if is_intricate else _TESTED_SHARE
    return siblings.tested >= max(fewest, share * siblings.count)


def _wants_its_own_test(coverage: Coverage, path: str, siblings: _Siblings) -> bool:
    """Tell whether the team would not be content with a test that reaches the module through other code."""
    return siblings.have_a_firm_habit and not _is_component(path) and not coverage.has_test_of_its_subject(path)


def _does_something(path: str, logic: list[Definition]) -> bool:
    """Tell whether it is more than a component that shows things."""
    if not _is_component(path):
        return True
    saves = any(re.search(_SAVING, name) for definition in logic for name in definition.names)
    return _decisions_in(logic) >= (_FEW_DECISIONS if saves else _INTRICATE)


def _needs_a_test(path: str, logic: list[Definition], siblings: _Siblings) -> bool:
    """Tell whether a module needs a test although some of its siblings lack one, or a test of its user reaches it."""
    decisions = _decisions_in(logic)
    if siblings.tested < _CLEAR_COUNT:
        return False
    if _is_component(path):
        return _does_something(path, logic)
    if not siblings.have_a_firm_habit:
        return decisions >= _INTRICATE
    # A route or a service holds a feature. Another module mostly holds helpers.
    return decisions >= (2 if re.search(_KIND, posixpath.basename(path)) else _MODULE_DECISIONS)


def _decisions_in(logic: list[Definition]) -> int:
    return sum(definition.decisions for definition in logic)


def _hit(file: FileChange, logic: list[Definition], siblings: _Siblings, verb: str, is_note: bool) -> Hit:
    file_name = posixpath.basename(file.path)
    name = logic[0].name
    subject = f"`{file_name}`" if file.language in COMPONENT_LANGUAGES else f"`{name}` in `{file_name}`"
    evidence = f"{siblings.tested} of the {siblings.count} other {siblings.label} have tests"
    if siblings.count == 1:
        evidence = f"the other one of the {siblings.label} has tests"
    return hit_in(file, logic[0].line, file_name, f"no test {verb} {subject}, while {evidence}", is_note)
