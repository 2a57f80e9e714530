"""What the checks on references share: which files they read, and how their hits are weighed and joined."""

import re
from collections.abc import Callable, Iterable, Iterator

from leadtech_bmad_mcp.change.model import Change, FileChange
from leadtech_bmad_mcp.checks.between_files import FaultFinder
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.manifests import Ecosystem
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.enumerations import first_few
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch

_NOT_RUN = re.compile(
    r"(?:tests?_*/(?:.*/)?fixtures?|__(?:test)?fixtures__|testdata)/|\{\{|\.(?:template|example)\.\w+$"
)
_MOST_SUBJECTS_NAMED = 8


def code_paths(change: Change, *ecosystems: Ecosystem) -> list[str]:
    """Return the source files and the tests in these languages that the change adds or edits."""
    files = [file for file in change.files if file.kind in ("source", "test") and file.status != "deleted"]
    return [file.path for file in files if ecosystem_of(file.path) in ecosystems and is_run(file.path)]


def is_run(path: str) -> bool:
    """Tell whether a file is code of this project, and not a test's input or a generator's template."""
    return _NOT_RUN.search(path) is None


def one_block_for_each_cause(hits: Iterable[Hit]) -> Iterator[Hit]:
    """Of the hits that say the same thing of several files, only the first may block, so one override is enough."""
    by_detail: dict[str, list[Hit]] = {}
    for hit in hits:
        by_detail.setdefault(hit.detail, []).append(hit)
    for same in by_detail.values():
        first, *others = sorted(same, key=lambda hit: (hit.note, not hit.certain))
        yield first
        for hit in others:
            yield replace(hit, certain=False)


def one_for_each_file(hits: Iterable[Hit], group_of: Callable[[Hit], str] = lambda hit: "") -> Iterator[Hit]:
    """Join the hits of one file, or of one group in it. The first is kept, and names the subjects of the others."""
    groups: dict[tuple[str | None, str], list[Hit]] = {}
    for hit in hits:
        groups.setdefault((hit.path, group_of(hit)), []).append(hit)
    for same in groups.values():
        first, *others = sorted(same, key=lambda hit: (hit.note, hit.line or 0))
        subjects = [f"`{hit.text.removeprefix(group_of(hit)).lstrip()}` at line {hit.line}" for hit in others]
        yield with_others(first, subjects)


def first_word(hit: Hit) -> str:
    return hit.text.partition(" ")[0]


def with_others(hit: Hit, subjects: list[str]) -> Hit:
    """Return the hit with a message that names the other subjects which it stands for."""
    if not subjects:
        return hit
    others = f" (also {first_few(subjects, _MOST_SUBJECTS_NAMED)})"
    return replace(hit, detail=hit.detail + others, others=others)


def notes_for_tests_first(patch: Patch, hits: Iterable[Hit]) -> Iterator[Hit]:
    """A test may be committed before its code. It is at fault once code comes with it, or a story is called done."""
    has_code = any(_is_working_code(patch, file) for file in patch.change.files)
    is_tests_first = not (has_code or patch.claimed or patch.claims)
    for hit in hits:
        file = patch.change.by_path.get(hit.path or "")
        if file is None or file.kind != "test":
            yield hit
        else:
            yield replace(hit, certain=False, note=hit.note or is_tests_first)


def _is_working_code(patch: Patch, file: FileChange) -> bool:
    """Tell whether it is a file of the product, other than the types and the settings that come with a first test."""
    if file.role != "product" or patch.mapped is None:
        return False
    module = patch.mapped.after.view(Imports).module(file.path)
    return module is None or any(declared.kind not in ("type", "interface") for declared in module.declarations)


def is_type_error_expected(change: Change, hit: Hit) -> bool:
    """Tell whether the author has told TypeScript that this line refers to something which it cannot see."""
    lines = (change.read(hit.path or "") or "").split("\n")
    line = hit.line or 1
    above = lines[line - 2] if line > 1 else ""
    return "@ts-expect-error" in above or "@ts-ignore" in above


def was_wrong_elsewhere(mapped: MappedChange, hit: Hit, find: FaultFinder) -> bool:
    """Tell whether another file had the very same fault before, so that the change only repeats it."""
    for path in mapped.before.files_with(hit.text):
        if any(fault.detail == hit.detail for fault in find(mapped.before, path)):
            return True
    return False
