"""What a reader of facts is given: a file's content and language, and never its path.

A reader is a function of `codebase/` that takes a `FileText` and returns facts that can be pickled. Since it sees only
the content, its facts can be cached by the content's id, for every revision and path that has it.
"""

import re
from typing import TYPE_CHECKING

from msgspec import Struct

from leadtech_bmad_mcp.change.syntax import UnparsableError, tree_of

if TYPE_CHECKING:
    from ast_grep_py import SgNode


class FileText(Struct, frozen=True):
    text: str
    language: str | None

    def whole_tree(self) -> "SgNode":
        """Return the syntax tree. If part of the file does not parse, this raises, and its facts become unknown."""
        tree = tree_of(self.text, self.language)
        if unclosed_block(tree) or has_errors(tree):
            raise UnparsableError("has a syntax error")
        return tree


def unclosed_block(node: "SgNode") -> "SgNode | None":
    """Return the block that is open at the end of a file. The parser makes up its `}`, and reports no error."""
    while children := [child for child in node.children() if child.kind() != "comment"]:
        node = children[-1]
    return node.parent() if node.kind() == "}" and not node.text() else None


def has_errors(tree: "SgNode") -> bool:
    return not all(map(_is_harmless, tree.find_all(kind="ERROR")))


def _is_harmless(error: "SgNode") -> bool:
    """Tell whether a syntax error hides no code. Such are a bare `&` in JSX, and some types with `import("a")`."""
    parent = error.parent()
    if parent is None:
        return False
    if parent.kind() in ("jsx_element", "string"):
        return re.fullmatch(r"&[^<>{}]*", error.text()) is not None
    if parent.kind() == "type_annotation":
        return re.fullmatch(r"import\([^()]+\)\.\w+", error.text()) is not None
    return error.text() == ">()" and "<typeof import(" in parent.text()
