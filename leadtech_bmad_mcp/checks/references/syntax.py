"""A Python module or a JSON file that the change leaves with a syntax error."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.checks.references.reporting import code_paths, is_run
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.syntax_errors import read_json_error, read_jsonc_error, read_python_error
from leadtech_bmad_mcp.codebase.translations import is_locale_file
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch

# A template's field, a notebook's command, a pointer to a large file, and a conflict, which has a rule of its own.
_OTHER_SYNTAX = re.compile(r"\{\{|\{%|<%|\$\{|^\s*[%!]|^version https:|^<{7}")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


def broken_files(patch: Patch) -> Iterator[Hit]:
    paths = code_paths(patch.change, "python") + [file.path for file in patch.change.files if _must_be_json(file)]
    if paths and patch.mapped:
        yield from new_faults(patch.mapped, paths, _error_in)


def _must_be_json(file: FileChange) -> bool:
    """A new `.json` file may be in any format, such as one value to a line. A test's may be broken on purpose."""
    if file.language != "json" or file.role != "config" or not is_run(file.path):
        return False
    return file.status != "added" or _is_strict(file.path)


def _is_strict(path: str) -> bool:
    """Tell whether the file's readers refuse comments and trailing commas."""
    return path.rpartition("/")[2] == "package.json" or is_locale_file(path)


def _error_in(codebase: Codebase, path: str) -> Iterator[Fault]:
    if path.endswith((".py", ".pyi")):
        error = codebase.facts(read_python_error, path)
    else:
        error = codebase.facts(read_json_error if _is_strict(path) else read_jsonc_error, path)
    if error and not _OTHER_SYNTAX.search(_STRING.sub("", codebase.line(path, error.line))):
        yield Fault("syntax", error.line, error.reason)
