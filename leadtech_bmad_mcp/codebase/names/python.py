"""The names that a Python module uses and never defines, as pyflakes finds them."""

import ast
import re
import warnings
from typing import Any

from leadtech_bmad_mcp.codebase.file_text import FileText

_MAKES_NAMES_AT_RUN_TIME = re.compile(r"\bglobals\(\)|(?<![\w.])exec\(|\bbuiltins\b")
_EXCUSED = re.compile(r"(?i)#\s*noqa(?:\s*$|:.*F821)|ignore\[name-defined|undefined-variable")


def read_undefined_names(file: FileText) -> dict[str, int] | None:
    """Return the first line of each name. It is unknown for syntax that is newer than the Python that runs us."""
    if _MAKES_NAMES_AT_RUN_TIME.search(file.text):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(file.text)
    except (SyntaxError, MemoryError):
        return None
    undefined = _undefined_in(tree)
    if "TYPE_CHECKING" in file.text:
        undefined += _undefined_in(_WithoutTypes().visit(tree))
    lines = re.split(r"\r|\n", file.text)
    first_lines: dict[str, int] = {}
    for line, name in sorted(undefined):
        if not _EXCUSED.search(lines[line - 1]):
            first_lines.setdefault(name, line)
    return first_lines


def _undefined_in(tree: ast.Module) -> list[tuple[int, str]]:
    from pyflakes.checker import Checker
    from pyflakes.messages import UndefinedName

    # As a package's `__init__.py`, the module has `__path__` too.
    messages = Checker(tree, "__init__.py").messages
    undefined = [(found.lineno, found.message_args[0]) for found in messages if isinstance(found, UndefinedName)]
    if not undefined:
        return []
    return list(_looked_up(tree).intersection(undefined))


class _WithoutTypes(ast.NodeTransformer):
    """Removes what may never run from a module: its annotations, and the code under `if TYPE_CHECKING`."""

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.If) and ast.unparse(node.test) in ("TYPE_CHECKING", "typing.TYPE_CHECKING"):
            node.body = []
        fields = ["annotation", "returns", "bound"]
        # The value of a `type` statement is worked out only if somebody asks for it.
        if type(node).__name__ == "TypeAlias":
            fields.append("value")
        for field in fields:
            if getattr(node, field, None):
                setattr(node, field, ast.copy_location(ast.Constant(None), node))
        return self.generic_visit(node)


def _looked_up(tree: ast.Module) -> set[tuple[int, str]]:
    """Return the line and the text of each name that must exist where it stands.

    One in quotes need not: an ORM finds `Mapped["Order"]` in its own registry. From Python 3.14, an annotation may
    also name a class that comes later.
    """
    nodes = list(ast.walk(tree))
    classes = {node.name for node in nodes if isinstance(node, ast.ClassDef)}
    names = {(node.lineno, node.id) for node in nodes if isinstance(node, ast.Name)}
    for node in nodes:
        annotation = getattr(node, "annotation", None) or getattr(node, "returns", None)
        for part in ast.walk(annotation) if annotation else ():
            if isinstance(part, ast.Name) and part.id in classes:
                names.discard((part.lineno, part.id))
    return names
