"""Reads where a Python module, a script or a JSON file stops parsing."""

import ast
import json
import re
import warnings

from msgspec import Struct

from leadtech_bmad_mcp.change.syntax import tree_of
from leadtech_bmad_mcp.codebase.file_text import FileText, has_errors, unclosed_block
from leadtech_bmad_mcp.project.jsonc import strict_json

_LONGEST_HEADER = 500
_PYTHON_2 = re.compile(r"#!.*python2")
_OTHER_ENCODING = re.compile(r"(?i)(?:.*\n)?[ \t]*#.*coding[:=][ \t]*+(?!utf-?8)")


class ParseError(Struct, frozen=True):
    line: int
    reason: str


def read_python_error(file: FileText) -> ParseError | None:
    """Strings with fields are not judged, nor is a file that is written for another reader than ours."""
    if _python_error(file.text) is None or _PYTHON_2.match(file.text):
        return None
    # The text was decoded as UTF-8, which has put this mark in place of some of its letters.
    if "\ufffd" in file.text and _OTHER_ENCODING.match(file.text[:_LONGEST_HEADER]):
        return None
    # Newer versions allow more in a string with fields, and the grammar knows where such a string ends.
    tree = tree_of(file.text, "python")
    strings = tree.find_all(kind="string", regex="^(?i:r?[ft])")
    edits = [string.replace('"""' + "\n" * string.text().count("\n") + '"""') for string in strings]
    # The tree starts at the first token.
    text = "\n" * tree.range().start.line + tree.commit_edits(edits)
    return _python_error(text)


def _python_error(text: str) -> ParseError | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except SyntaxError as error:
        return ParseError(min(error.lineno or 1, text.count("\n") + 1), error.msg)
    except MemoryError:
        pass  # The parser's stack is full, which says nothing of the syntax.
    return None


def read_script_error(file: FileText) -> ParseError | None:
    """Only a block that is left open counts. The grammar's other errors may be valid code that it does not know."""
    tree = tree_of(file.text, file.language)
    block = unclosed_block(tree)
    if block is None or has_errors(tree):
        return None
    return ParseError(block.range().start.line + 1, "the block that opens here is still open at the end of the file")


def read_json_error(file: FileText) -> ParseError | None:
    return _json_error(file.text)


def read_jsonc_error(file: FileText) -> ParseError | None:
    """Comments and trailing commas are allowed, and so is one value to a line."""
    if _json_error(file.text) is None or not any(map(_json_error, file.text.split("\n"))):
        return None
    return _json_error(strict_json(file.text))


def _json_error(text: str) -> ParseError | None:
    try:
        # An empty file only holds a place. Python refuses to convert a very long number.
        json.loads(text.rstrip() or "{}", parse_int=str)
    except json.JSONDecodeError as error:
        return ParseError(error.lineno, error.msg.removesuffix(" at"))
    return None
