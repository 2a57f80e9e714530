"""Reads where a Python module or a JSON file stops parsing."""

import ast
import json
import re
import warnings

from msgspec import Struct

from leadtech_bmad_mcp.change.syntax import tree_of
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.project.jsonc import strict_json

# Type parameters, `type` and `lazy` statements, a bare list of exceptions, and unpacking in a comprehension.
_NEWER_PYTHON = re.compile(
    r"\b(?:def|class) +\w+ *\[|(?:^|:)\s*(?:type +\w+ *[\[=]|lazy +(?:import|from)\b)|^\s*except\b.*,"
    r"|(?:^|[\[({])\s*\*.*\bfor\b|^\s*\*"
)


class ParseError(Struct, frozen=True):
    line: int
    reason: str


def read_python_error(file: FileText) -> ParseError | None:
    """What a newer Python than ours may accept is no error."""
    if _python_error(file.text) is None:
        return None
    # Newer versions allow more in a string with fields, and the grammar knows where such a string ends.
    tree = tree_of(file.text, "python")
    strings = tree.find_all(kind="string", regex="^(?i:r?[ft])")
    edits = [string.replace('"""' + "\n" * string.text().count("\n") + '"""') for string in strings]
    # The tree starts at the first token.
    text = "\n" * tree.range().start.line + tree.commit_edits(edits)
    error = _python_error(text)
    if error is None or _NEWER_PYTHON.search(text.split("\n")[error.line - 1]):
        return None
    return error


def _python_error(text: str) -> ParseError | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except SyntaxError as error:
        return ParseError(min(error.lineno or 1, text.count("\n") + 1), error.msg)
    except MemoryError:
        pass  # The parser's stack is full, which says nothing of the syntax.
    return None


def read_json_error(file: FileText) -> ParseError | None:
    return _json_error(file.text)


def read_jsonc_error(file: FileText) -> ParseError | None:
    """Comments and trailing commas are allowed."""
    if _json_error(file.text) is None:
        return None
    return _json_error(strict_json(file.text))


def _json_error(text: str) -> ParseError | None:
    try:
        # An empty file only holds a place. Python refuses to convert a very long number.
        json.loads(text.rstrip() or "{}", parse_int=str)
    except json.JSONDecodeError as error:
        return ParseError(error.lineno, error.msg.removesuffix(" at"))
    return None
