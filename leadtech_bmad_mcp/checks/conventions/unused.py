"""An import or a constant that the change leaves unused, in a project whose own tools refuse that."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from leadtech_bmad_mcp.change.languages import language_of
from leadtech_bmad_mcp.change.masks import masks_of
from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.checks.references.reporting import code_paths, one_for_each_file
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.linters import linter_refusing_unused_imports
from leadtech_bmad_mcp.codebase.resolution.tsconfig import TsConfigs
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import line_number
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch

_WORD = re.compile(r"[\w$]+")
_CONSTANT = re.compile(r"\n[ \t]*const ([A-Za-z]\w*) = ")
_EXCUSED = re.compile(r"noqa|no-unused|eslint-disable \*|@ts-(?:nocheck|ignore|expect-error)")
# JSX uses the first two without naming them.
_USED_UNSEEN = ("React", "h", "annotations")
_RUNNERS = (".yml", ".yaml", ".sh", "Makefile", "package.json", "tox.ini", "noxfile.py")
_TASK_FILES = ("pyproject.toml", "justfile", "Justfile", "pre-commit")
_NEIGHBOURS_READ = 20


def unused_names(patch: Patch) -> Iterator[Hit]:
    paths = [path for path in code_paths(patch.change, "npm", "python") if patch.change.by_path[path].role == "product"]
    if not paths or patch.mapped is None:
        return
    for path in filter(_is_checked, paths):
        config = _config_that_refuses(patch.mapped.after, path)
        if config is None:
            continue
        for hit in one_for_each_file(new_faults(patch.mapped, [path], _unused_in)):
            detail = f"{hit.detail}, which `{config}` makes an error"
            is_idle = path.endswith(".py") and not patch.mapped.after.view(_runs_python_linter)
            yield replace(hit, detail=detail, note=is_idle or _is_tolerated(patch.mapped.after, path, config))


def _runs_python_linter(codebase: Codebase) -> bool:
    """Tell whether a pipeline, a hook or a task runs the linter. Ruff refuses unused names without being asked to."""
    if any(path.endswith(_RUNNERS) for path in codebase.files_with("ruff", "flake8")):
        return True
    return any("ruff check" in (codebase.text(path) or "") for path in codebase.files_ending(*_TASK_FILES))


def _is_tolerated(codebase: Codebase, path: str, config: str) -> bool:
    """Tell whether other files near this one have unused names too, which shows that nobody runs the tool."""
    inside = posixpath.join(posixpath.dirname(config), "")
    others = [other for other in codebase.files_ending(posixpath.splitext(path)[1]) if other.startswith(inside)]
    others = [other for other in others if other != path and codebase.role(other) == "product"]
    others.sort(key=lambda other: -len(posixpath.commonprefix([other, path])))
    neighbours = filter(_is_checked, others[:_NEIGHBOURS_READ])
    offenders = [other for other in neighbours if any(_unused_in(codebase, other))]
    return len(offenders) > 1


def _is_checked(path: str) -> bool:
    """Tell whether the file must use its own imports. A template may use them, and an `__init__.py` passes them on."""
    return not path.endswith((".vue", ".svelte", ".d.ts", "__init__.py"))


def _unused_in(codebase: Codebase, path: str) -> Iterator[Fault]:
    """A name is unused if the file holds it once. One that a comment or a string repeats is passed over."""
    module = codebase.view(Imports).module(path)
    text = codebase.text(path) or ""
    if module is None or _EXCUSED.search(text):
        return
    counts = Counter(_WORD.findall(text))
    is_python = path.endswith(".py")
    for statement in module.imports:
        is_passed_on = statement.is_export and not is_python
        if is_passed_on or statement.is_optional or statement.timing in ("lazy", "mock"):
            continue
        in_specifier = [] if is_python else _WORD.findall(statement.specifier)
        for binding in statement.bindings:
            name = binding.alias
            if counts[name] - in_specifier.count(name) == 1 and name not in _USED_UNSEEN and name[0] != "_":
                yield Fault(name, binding.line, f"`{name}` is imported and never used")
    if path.endswith((".ts", ".tsx")):
        yield from _unread_constants(path, text, counts)


def _unread_constants(path: str, text: str, counts: Counter[str]) -> Iterator[Fault]:
    for found in _CONSTANT.finditer(text):
        name = found[1]
        if counts[name] > 1:
            continue
        code = masks_of(text, language_of(path)).view("code")
        if code.startswith(name, found.start(1)):
            yield Fault(name, line_number(text, found.end()), f"`{name}` is never read")


def _config_that_refuses(codebase: Codebase, path: str) -> str | None:
    """Return the file in which the project makes an unused name an error of its compiler or its linter."""
    compiler = codebase.view(TsConfigs).refusing_unused_names(path) if path.endswith((".ts", ".tsx")) else None
    return compiler or linter_refusing_unused_imports(codebase, path)
