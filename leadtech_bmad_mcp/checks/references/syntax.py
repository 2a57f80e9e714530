"""A Python module, a script or a JSON file that the change leaves with a syntax error."""

from collections.abc import Iterator

from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.checks.references.reporting import code_paths, is_run
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.syntax_errors import (
    read_json_error,
    read_jsonc_error,
    read_python_error,
    read_script_error,
)
from leadtech_bmad_mcp.codebase.translations import is_locale_file
from leadtech_bmad_mcp.project.jsonc import STRING
from leadtech_bmad_mcp.project.regexes import compiled
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch

# A template's field, a notebook's command, a pointer to a large file, and a conflict, which has a rule of its own.
_OTHER_SYNTAX = r"\{\{|\{%|<%|\$[{A-Za-z_]|^\s*[%!]|^version https:|^<{7}"
# Such a field ends the JSON string that holds it.
_FIELD_WITH_QUOTES = r'\{\{[^{}]*"[^{}]*\}\}|<%[^%]*"[^%]*%>'
_NOTEBOOK = r"^# (?:%%|In\[|Databricks notebook source)"
_ASSIGNED_COMMAND = r"= *[!%]\w"
# Type parameters, `type` and `lazy` statements, a bare list of exceptions, and unpacking in a comprehension.
_NEWER_PYTHON = (
    r"\b(?:def|class) +[\pL\w]+ *\[|(?:^|:)\s*(?:type +[\pL\w]+ *[\[=]|lazy +(?:import|from)\b)|^\s*except\b.*,"
    r"|(?:^|[\[({])\s*\*.*\bfor\b|^\s*\*"
)


def broken_files(patch: Patch) -> Iterator[Hit]:
    paths = code_paths(patch.change, "python", "npm")
    paths += [file.path for file in patch.change.files if _must_be_json(file)]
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
    if ecosystem_of(path) == "npm":
        error = codebase.facts(read_script_error, path)
    elif ecosystem_of(path) == "python":
        error = codebase.facts(read_python_error, path)
    else:
        error = codebase.facts(read_json_error if _is_strict(path) else read_jsonc_error, path)
    if error and not _is_other_syntax(codebase, path, error.line):
        yield Fault("syntax", error.line, error.reason)


def _is_other_syntax(codebase: Codebase, path: str, number: int) -> bool:
    """Tell whether the line is meant for a template engine, a notebook or a newer Python than ours."""
    if ecosystem_of(path) == "npm":
        return False
    line = codebase.line(path, number)
    code = STRING.sub('""', line)
    if compiled(_OTHER_SYNTAX).search(code):
        return True
    if ecosystem_of(path) != "python":
        return not is_locale_file(path) and bool(compiled(_FIELD_WITH_QUOTES).search(line))
    if compiled(_ASSIGNED_COMMAND).search(code):
        return bool(compiled(_NOTEBOOK).search(codebase.text(path) or ""))
    return bool(compiled(_NEWER_PYTHON).search(code))
