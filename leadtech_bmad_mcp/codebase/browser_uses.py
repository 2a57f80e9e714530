"""What a React file does that works only in a client component."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.nodes import (
    FUNCTION_VALUE_KINDS,
    field_text,
    function_around,
    line_of,
    named_children,
)

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_CALLED_ONLY_IN_A_CLIENT = r"^(React\.)?(use[A-Z]\w*|createContext)$"
_BROWSER_GLOBALS = r"^(window|document|localStorage|sessionStorage)$"
_ASKS_FOR_THE_BROWSER = re.compile(r"\btypeof (?:window|document|localStorage|sessionStorage)\b")
# A handler that calls one of its component's own may be rendered only when a client component passes that in.
_MAY_BE_SERVERS = re.compile(r"use server|\bon[A-Z]\w*(?:\?\.)?\(")


class BrowserUse(Struct, frozen=True):
    kind: Literal["hook", "handler", "global", "no-ssr"]
    name: str
    line: int


def read_browser_uses(file: FileText) -> list[BrowserUse]:
    tree = file.whole_tree()
    uses = [*_hooks(tree), *_components_without_ssr(tree)]
    if file.language != "typescript":
        uses += _handlers(tree, file.text)
    if not _ASKS_FOR_THE_BROWSER.search(file.text):
        uses += _globals(tree)
    return sorted(uses, key=lambda use: use.line)


def _hooks(tree: "SgNode") -> Iterator[BrowserUse]:
    for call in tree.find_all(kind="call_expression", has={"field": "function", "regex": _CALLED_ONLY_IN_A_CLIENT}):
        yield BrowserUse("hook", field_text(call, "function"), line_of(call))


def _components_without_ssr(tree: "SgNode") -> Iterator[BrowserUse]:
    for option in tree.find_all(kind="pair", regex=r"^ssr: *false$"):
        yield BrowserUse("no-ssr", "ssr: false", line_of(option))


def _handlers(tree: "SgNode", text: str) -> Iterator[BrowserUse]:
    for attribute in tree.find_all(kind="jsx_attribute", regex=r"^on[A-Z]\w*=\{"):
        name, braces = named_children(attribute)
        for value in named_children(braces):
            if _is_function_of_this_file(value, text) and not _MAY_BE_SERVERS.search(value.text()):
                yield BrowserUse("handler", name.text(), line_of(attribute))


def _is_function_of_this_file(value: "SgNode", text: str) -> bool:
    if value.kind() != "identifier" or "use server" in text:
        return value.kind() in FUNCTION_VALUE_KINDS
    name = re.escape(value.text())
    return re.search(rf"\bfunction {name}\(|\bconst {name} = (?:async )?\([^()]*\) =>", text) is not None


def _globals(tree: "SgNode") -> Iterator[BrowserUse]:
    """Yield the browser's globals that are read as the module loads or as a component renders."""
    for member in tree.find_all(kind="member_expression", has={"field": "object", "regex": _BROWSER_GLOBALS}):
        name = field_text(member, "object")
        function = function_around(member)
        if (function is None or _is_component(function)) and not _is_declared(tree, name):
            yield BrowserUse("global", name, line_of(member))


def _is_component(function: "SgNode") -> bool:
    name = field_text(function, "name") or field_text(function.parent() or function, "name")
    return name[:1].isupper()


def _is_declared(tree: "SgNode", name: str) -> bool:
    """Tell whether the file has a variable of its own by this name, as `document` often is."""
    places = [node.parent() or node for node in tree.find_all(regex=f"^{name}$")]
    return any(place.kind() != "member_expression" for place in places)
