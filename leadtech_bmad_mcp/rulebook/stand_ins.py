"""The keys `note_asked`, `note_habit` and `note_uncalled`: what the story and the other files say about a hit."""

import posixpath
import re
from typing import TYPE_CHECKING

from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.change.syntax import UnparsableError, nodes_of, tree_of
from leadtech_bmad_mcp.codebase.nodes import field_text, last_line_of, line_of
from leadtech_bmad_mcp.project.regexes import compiled
from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from leadtech_bmad_mcp.codebase.codebase import Codebase

_SCRIPT_FUNCTIONS = ("function_declaration", "method_definition")
_FUNCTIONS = {
    "typescript": _SCRIPT_FUNCTIONS,
    "tsx": _SCRIPT_FUNCTIONS,
    "javascript": _SCRIPT_FUNCTIONS,
    "python": ("function_definition",),
}
# Frameworks call functions by names of one word, such as `POST` or `loader`, and by `on...`.
_OWN_NAME = re.compile(r"(?!on[A-Z_])[a-z]+[A-Z_]\w+")
# The start of a definition that a framework may call: decorated, exported by default, or derived from a base class.
_FRAMEWORK_DEFINITION = re.compile(r"@|export default |(?:export )?class \w+(?:\(\w|(?:<.*>)? extends )")
_YOUNG_PROJECT = 100
"""With fewer files, the callers of most functions are still to come."""
_FEW_FUNCTIONS = 2
_MOST_READ = 10
_FILES_OF_A_HABIT = 3
_MOST_READ_FOR_A_HABIT = 100


def is_habit(patch: Patch, hit: Hit, regex: str) -> bool:
    """Tell whether what the regex finds on the hit's line stood in several of the product's files before the change."""
    found = compiled(regex).search(hit.excerpt)
    if found is None or patch.mapped is None:
        return False
    before = patch.mapped.before
    paths = [path for path in before.files_with(found[0]) if before.role(path) == "product"]
    count = 0
    for path in paths[:_MOST_READ_FOR_A_HABIT]:
        count += found[0] in (before.text(path) or "")
        if count == _FILES_OF_A_HABIT:
            return True
    return False


def is_asked_for(patch: Patch, hit: Hit, regex: str) -> bool:
    """Tell whether a task of a claimed story holds the regex, where it or its main task names the hit's file.

    What the group `any_file` finds may stand on any line of the story's plan.
    """
    name = posixpath.basename(hit.path or "")
    for claim in patch.claims:
        matches = compiled(regex).finditer(fold(claim.story.plan))
        if any(found.groupdict().get("any_file") for found in matches):
            return True
        main_task = ""
        for task in claim.story.tasks:
            if task.depth == 0:
                main_task = task.text
            names_file = name in task.text or name in main_task
            if names_file and compiled(regex).search(fold(task.text.replace(name, ""))):
                return True
    return False


def is_uncalled(patch: Patch, hit: Hit) -> bool:
    """Tell whether a hit stands in a spare function of a module: nothing calls it, and no claimed story names it."""
    file = patch.change.by_path.get(hit.path or "")
    codebase = patch.codebase
    if file is None or hit.line is None or codebase is None or len(codebase.paths) < _YOUNG_PROJECT:
        return False
    functions = _functions_of(file)
    around = [function for function in functions if line_of(function) <= hit.line <= last_line_of(function)]
    if not around or len(functions) <= _FEW_FUNCTIONS or _may_be_called_by_framework(around[0]):
        return False
    name = field_text(around[0], "name")
    if any(name in claim.story.plan for claim in patch.claims):
        return False
    return not _is_used(codebase, file, name, is_method=around[0].kind() == "method_definition")


def _functions_of(file: FileChange) -> list["SgNode"]:
    if file.language not in _FUNCTIONS:
        return []
    try:
        return list(nodes_of(tree_of(file.after, file.language), *_FUNCTIONS[file.language]))
    except UnparsableError:
        return []


def _may_be_called_by_framework(function: "SgNode") -> bool:
    if not _OWN_NAME.fullmatch(field_text(function, "name")):
        return True
    *holders, _root = [function, *function.ancestors()]
    return any(_FRAMEWORK_DEFINITION.match(node.text()) for node in holders)


def _is_used(codebase: "Codebase", file: FileChange, name: str, is_method: bool) -> bool:
    """Tell whether product code uses the function. A method needs a `.name`, since its interface names it too."""
    others = [path for path in codebase.files_with(name) if path != file.path and codebase.role(path) == "product"]
    if not is_method:
        return bool(others) or len(re.findall(rf"\b{name}\b", file.after)) > 1
    if len(others) > _MOST_READ:
        return True
    texts = [file.after, *(codebase.text(path) or "" for path in others)]
    return any(re.search(rf"\.{name}\b", text) for text in texts)
