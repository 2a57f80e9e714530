"""Calls and literals, read in the same way from JavaScript, TypeScript, Python and Dart."""

import functools
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from leadtech_bmad_mcp.change.syntax import nodes_of
from leadtech_bmad_mcp.codebase.nodes import (
    CALL_KINDS,
    MEMBER_KINDS,
    field_text,
    has_keyword,
    line_of,
    named_children,
    unwrapped,
)

if TYPE_CHECKING:
    from ast_grep_py import SgNode

COMPUTED = "¤"
"""Stands in a string for a part that the program works out."""
_NAME = re.compile(r"[\w$]+")
_STRINGS = ("string", "template_string", "string_literal")
_QUOTED = re.compile(r"""(?s)[a-zA-Z]*("{3}|'{3}|["'`])(.*)\1""")


class Invocation(Struct, frozen=True):
    node: "SgNode"
    name: str
    """The last name before the brackets: `where` in `db.select().where(...)`."""
    line: int
    receiver: "SgNode | None"
    arguments: "list[SgNode]"
    keywords: "dict[str, SgNode]"

    def argument(self, position: int, keyword: str = "") -> "SgNode | None":
        if position < len(self.arguments):
            return self.arguments[position]
        return self.keywords.get(keyword)

    def string(self, position: int, keyword: str = "") -> str:
        """Return an argument that is a fixed string, or else an empty string."""
        return fixed_string(self.argument(position, keyword))

    def keyword_text(self, keyword: str) -> str:
        return self.keywords[keyword].text() if keyword in self.keywords else ""

    @property
    def receiver_text(self) -> str:
        """The receiver without casts and line breaks: `prisma.plot` for `(prisma as any)?.plot`."""
        names = []
        node = unwrapped(self.receiver)
        while node is not None and node.kind() == "member_expression":
            names.append(field_text(node, "property"))
            node = unwrapped(node.field("object"))
        if node is not None:
            names.append(node.text())
        return ".".join(reversed(names))

    @property
    def chain(self) -> "list[Invocation]":
        """This call, then each method that is called on the result of the one before."""
        calls = [self]
        while True:
            member = calls[-1].node.parent()
            following = call_at(member.parent()) if member and member.kind() in MEMBER_KINDS else None
            if following is None:
                return calls
            calls.append(following)

    @property
    def first(self) -> "Invocation":
        """The call with which its chain starts."""
        call = self
        while True:
            earlier = call_at(call.receiver)
            if earlier is None:
                return call
            call = earlier


def call_at(node: "SgNode | None") -> Invocation | None:
    node = unwrapped(node)
    if node is None or node.kind() not in CALL_KINDS:
        return None
    callee = unwrapped(node.field("function"))
    if callee is None:
        return None
    name = callee
    receiver = None
    if callee.kind() in MEMBER_KINDS:
        name = named_children(callee)[-1]
        receiver = callee.field("object")
    listed = node.field("arguments")
    # A tagged template is a call with the template as its argument.
    given = [listed] if listed and listed.kind() == "template_string" else named_children(listed)
    arguments = []
    keywords = {}
    for argument in given:
        value = argument.field("value")
        if argument.kind() == "keyword_argument" and value is not None:
            keywords[field_text(argument, "name")] = value
        else:
            arguments.append(argument)
    return Invocation(node, name.text(), line_of(name), receiver, arguments, keywords)


def calls_in(root: "SgNode", language: str | None, names: str = r"\w+") -> Iterator[Invocation]:
    """Yield the calls below a node whose name the regex `names` matches, in the order of the text."""
    kind = "call" if language == "python" else "call_expression"
    callee = {"field": "function", "regex": rf"(?:^|[.\s])(?:{names})$"}
    for node in root.find_all({"rule": {"kind": kind, "has": callee}}):  # type: ignore[call-overload]
        call = call_at(node)
        if call is not None:
            yield call


def string_of(node: "SgNode | None") -> str | None:
    """Return a string literal's text, line for line and with COMPUTED for each part that is put into it."""
    node = unwrapped(node)
    if node is None:
        return None
    if node.kind() == "concatenated_string":
        return "\n".join(string_of(part) or "" for part in named_children(node))
    if node.kind() not in _STRINGS:
        return None
    text = node.text()
    for part in named_children(node):
        if part.kind() in ("template_substitution", "interpolation"):
            text = text.replace(part.text(), COMPUTED + "\n" * part.text().count("\n"), 1)
    quoted = _QUOTED.fullmatch(text)
    if quoted is None:
        return None
    content = re.sub(r"\\[nt]", " ", quoted[2]).replace("\\", "")
    return re.sub(r"\$[{\w]", COMPUTED, content) if node.kind() == "string_literal" else content


def fixed_string(node: "SgNode | None") -> str:
    """Return the text of a string in which nothing is computed, or else an empty string."""
    text = string_of(node) or ""
    return "" if COMPUTED in text else text


def entries_of(node: "SgNode | None") -> "dict[str, SgNode]":
    """Return the values of an object or a dictionary by their fixed keys. `{ total }` has its key as its value."""
    node = unwrapped(node)
    if node is None or node.kind() not in ("object", "dictionary", "set_or_map_literal"):
        return {}
    entries = {}
    for entry in named_children(node):
        key = entry.field("key")
        value = entry.field("value")
        if entry.kind() == "shorthand_property_identifier":
            entries[entry.text()] = entry
        elif key is not None and value is not None:
            name = key.text() if key.kind() == "property_identifier" else fixed_string(key)
            entries[name] = value
    entries.pop("", None)
    return entries


def items_of(node: "SgNode | None") -> "list[SgNode]":
    """Return the items of a list or a tuple. Anything else is its own only item."""
    node = unwrapped(node)
    if node is None:
        return []
    if node.kind() in ("array", "list", "tuple", "list_literal"):
        return named_children(node)
    return [node]


def constant_value(node: "SgNode | None") -> "SgNode | None":
    """Return what a JavaScript constant was set to, or the row that its `map` builds. Any other node stays as it is."""
    node = unwrapped(node)
    if node is not None and node.kind() in ("identifier", "shorthand_property_identifier"):
        node = unwrapped(_declared_value(node)) or node
    call = call_at(node)
    if call is not None and call.name == "map" and call.arguments:
        return unwrapped(call.arguments[0].field("body"))
    return node


def _declared_value(name: "SgNode") -> "SgNode | None":
    """Return the value of the nearest `const` of this name, unless something else may hide it or take keys from it."""
    for scope in name.ancestors():
        bound = " ".join(field_text(scope, part) for part in ("parameters", "parameter", "left"))
        if name.text() in _NAME.findall(bound):
            return None
        if scope.kind() not in ("statement_block", "program"):
            continue
        variables = _variables_of(scope)
        if name.text() in variables:
            return variables[name.text()]
    return None


@functools.lru_cache(maxsize=16)
def _variables_of(block: "SgNode") -> "dict[str, SgNode | None]":
    """Return each name that a block declares, with its value if it is a constant that keeps all its keys."""
    losing_keys = set(re.findall(rf"\bdelete \(?({_NAME.pattern})", block.text()))
    variables: dict[str, SgNode | None] = {}
    for statement in named_children(block):
        declaration = statement.field("declaration") or statement
        for declarator in named_children(declaration):
            if declarator.kind() != "variable_declarator":
                continue
            target = field_text(declarator, "name")
            names = _NAME.findall(target)
            variables.update(dict.fromkeys(names))
            if names == [target] and has_keyword(declaration, "const") and target not in losing_keys:
                variables[target] = declarator.field("value")
    return variables


def keys_of(node: "SgNode | None") -> Iterator[tuple[str, int]]:
    """Yield each key of an object, or of the objects of a list, with its line."""
    for item in items_of(node):
        for key, value in entries_of(item).items():
            yield key, line_of(value)


def string_literals_in(root: "SgNode", language: str | None, regex: str) -> "Iterator[SgNode]":
    """Yield the whole string literals in which the regex is found. A docstring is none."""
    kinds = {"python": ("string", "concatenated_string"), "dart": ("string_literal",)}
    for node in nodes_of(root, *kinds.get(language or "", ("string", "template_string"))):
        parent = node.parent()
        is_whole = parent is not None and parent.kind() not in ("concatenated_string", "expression_statement")
        if is_whole and re.search(regex, node.text()):
            yield node


def assignments_in(block: "SgNode | None") -> "dict[str, SgNode]":
    """Return the values that the statements of a Python module or class give to names."""
    values = {}
    for statement in named_children(block):
        for assignment in named_children(statement):
            value = assignment.field("right")
            if assignment.kind() == "assignment" and value is not None:
                values[field_text(assignment, "left")] = value
    return values
