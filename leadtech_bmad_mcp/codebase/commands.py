"""The files and the npm scripts that a package's scripts, a Dockerfile or a GitHub workflow needs."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from leadtech_bmad_mcp.codebase.file_text import FileText

_HOLDS_COMMANDS = re.compile(r"(?:^|/)(?:package\.json|Dockerfile(?:\.\w+)?)$|^\.github/workflows/[^/]+\.ya?ml$")
_PATH = r"[\w.][\w./-]*"
_RUNNER = "(?:node|tsx|ts-node|bun|python3?|bash|sh)"
_RUN_FILE = re.compile(rf"""(?<![\w./-]){_RUNNER} (?:-[\w=.-]+ )*({_PATH}\.(?:[cm]?[jt]s|py|sh))(?![^\s";])""")
_WORKING_FOLDER = re.compile(rf"""^[\s-]*working-directory: *["']?({_PATH})["']?\s*$""")
_COPIED = re.compile(rf"^COPY (?:--ch\S+ +)*((?:{_PATH} +)+)\S+\s*$")
_RUN_SCRIPT = re.compile(r"""\b(?:npm|pnpm) run (\w[\w:.-]*)(?![^\s";])(?!.*--if-present)""")
_DOES_NOT_RUN = re.compile(r"\s*(?:#|echo |-? *name:)")
_WRITES = re.compile(r"(?:>|\b(?:curl|wget|mkdir|clone|cp|mv|tee|unzip|tar|path:)) (.*)")
# A step that enters an installed package runs that package's scripts and files, up to the next step.
_IN_ANOTHER_PACKAGE = re.compile(r"(?:\bcd|working-directory:) \S*node_modules/.*(?:\n(?! *- ).*)*")
_DEEPEST = 20


class Needed(Struct, frozen=True):
    kind: Literal["path", "script"]
    name: str
    line: int


def holds_commands(path: str) -> bool:
    return _HOLDS_COMMANDS.search(path) is not None


def read_needs(file: FileText) -> list[Needed]:
    """Return what the commands need, without the paths that they may write themselves."""
    named = re.findall(r"[\w-][\w./-]*", " ".join(_WRITES.findall(file.text)))
    written = {path.rstrip("/") for path in named}
    written_below = {ending for path in named for ending in _endings_of(path)[1:]}
    needs = []
    text = _IN_ANOTHER_PACKAGE.sub(lambda step: "\n" * step[0].count("\n"), file.text)
    for number, line in enumerate(text.split("\n"), 1):
        if _DOES_NOT_RUN.match(line):
            continue
        needs += [Needed("script", name, number) for name in _RUN_SCRIPT.findall(line)]
        for path in _paths_in(line, file.language):
            if path not in written_below and written.isdisjoint(_parts_of(path)):
                needs.append(Needed("path", path, number))
    return needs


def _endings_of(path: str) -> list[str]:
    """Return `a/b/c`, `b/c` and `c` for `a/b/c`."""
    names = path.split("/", _DEEPEST)
    return ["/".join(names[start:]) for start in range(len(names))]


def _parts_of(path: str) -> Iterator[str]:
    """Yield each run of names that follow each other in the path, such as `b` and `a/b` for `a/b/c`."""
    names = path.split("/", _DEEPEST)
    for end in range(1, len(names) + 1):
        yield from _endings_of("/".join(names[:end]))


def _paths_in(line: str, language: str | None) -> Iterator[str]:
    """Yield the paths that a line runs, works in or copies. What a Dockerfile runs is in the image, and is left out."""
    if language in ("json", "yaml"):
        yield from _RUN_FILE.findall(line)
        yield from _WORKING_FOLDER.findall(line)
    for sources in _COPIED.findall(line):
        yield from sources.split()
