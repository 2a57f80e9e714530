"""Reads a file's functions, classes, types and values, each with a fingerprint that its copies share."""

import hashlib
import re
import zlib
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from leadtech_bmad_mcp.change.masks import masks_of
from leadtech_bmad_mcp.change.syntax import nodes_of, span_of, without
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.nodes import FUNCTION_VALUE_KINDS, field_text, line_of, named_children, unwrapped
from leadtech_bmad_mcp.project.records import replace

if TYPE_CHECKING:
    from ast_grep_py import SgNode

DefinitionKind = Literal["function", "method", "class", "type", "value"]

_KINDS: dict[str, DefinitionKind] = {
    "function_declaration": "function",
    "generator_function_declaration": "function",
    "function_definition": "function",
    "method_definition": "method",
    "method_declaration": "method",
    "class_declaration": "class",
    "abstract_class_declaration": "class",
    "class_definition": "class",
    "interface_declaration": "type",
    "type_alias_declaration": "type",
    "enum_declaration": "type",
    "variable_declarator": "value",
    "assignment": "value",
}
_WRAPPERS = {
    "export_statement",
    "lexical_declaration",
    "variable_declaration",
    "decorated_definition",
    "expression_statement",
    "class_member",
}
_TOKEN = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[\w$]+|\S"""
_DECISION = r"\b(?:if|elif|for|while|case|catch|except)\b|&&|\|\||\s\?\s|\.(?:filter|reduce|sort|find)\("
_WORDS_KEPT = 8


class Definition(Struct, frozen=True):
    name: str
    kind: DefinitionKind
    line: int
    heading: str
    """Its decorators and what follows them on its first line."""
    size: int
    """In tokens, without comments and without a function's types."""
    decisions: int
    """How many branches and loops it has."""
    has_code: bool
    """It is a function or holds one, as a class with methods or a store does."""
    fingerprint: str
    """It depends on neither layout, comments, quotes, its own name nor the names of its parameters and variables."""
    names: frozenset[str]
    """The names that it takes from outside."""
    pairs: frozenset[int]
    """A hash of each pair of tokens that follow each other, with all local names alike."""
    owner: str = ""
    """The class of a method."""
    within: str = ""
    """The function in whose body it stands."""

    def likeness_to(self, other: "Definition") -> float:
        """Return the share of their pairs of tokens that the two have in common, from 0 to 1."""
        return 2 * len(self.pairs & other.pairs) / (len(self.pairs) + len(other.pairs) or 1)

    def overlap_with(self, other: "Definition") -> float:
        """Return the share of the smaller one's pairs of tokens that the larger one has too, from 0 to 1."""
        return len(self.pairs & other.pairs) / (min(len(self.pairs), len(other.pairs)) or 1)

    @property
    def rare_words(self) -> str:
        """Words that every copy of it holds."""
        return " ".join(sorted(self.names, key=lambda name: (-len(name), name))[:_WORDS_KEPT])


def read_definitions(file: FileText) -> list[Definition]:
    """Return what the top of a JavaScript, TypeScript, Python or Dart file defines, and the methods of its classes."""
    tree = file.whole_tree()
    reader = _Reader(file, tree)
    definitions = []
    for node in _defining_nodes(tree):
        definition = reader.definition(node, "")
        definitions.append(definition)
        if definition.kind == "class":
            members = _defining_nodes(node.field("body") or node.children()[-1])
            methods = [member for member in members if _KINDS[member.kind()] in ("function", "method")]
            definitions += [reader.definition(method, definition.name) for method in methods]
    return [definition for definition in definitions if re.fullmatch(r"[\w$#]+", definition.name)]


def read_inner_definitions(file: FileText) -> list[Definition]:
    """Return the functions that a file's functions define in their own bodies."""
    if file.language in ("python", "dart"):
        return []
    tree = file.whole_tree()
    reader = _Reader(file, tree)
    definitions = []
    for outer in _defining_nodes(tree):
        for node in _inner_nodes(outer):
            definitions.append(replace(reader.definition(node, ""), within=_name_of(outer)))
    return [definition for definition in definitions if re.fullmatch(r"[\w$]+", definition.name)]


def read_fingerprints(file: FileText) -> frozenset[str]:
    """Return only the fingerprints and names of a file's definitions, which are cheap to load for many files."""
    definitions = [*read_definitions(file), *read_inner_definitions(file)]
    return frozenset(key for each in definitions for key in (each.fingerprint, each.name))


def _inner_nodes(outer: "SgNode") -> Iterator["SgNode"]:
    body = (outer.field("value") or outer).field("body")
    if body is None or body.kind() != "statement_block":
        return
    blocks = [body, *(child.field("body") for child in body.children() if child.kind() == "try_statement")]
    for node in chain.from_iterable(_defining_nodes(block) for block in blocks if block):
        value = unwrapped(node.field("value")) or node
        is_callback = field_text(value, "function").endswith("useCallback")
        if is_callback or value.kind() in (*FUNCTION_VALUE_KINDS, "function_declaration"):
            yield node


def _defining_nodes(parent: "SgNode") -> Iterator["SgNode"]:
    for node in named_children(parent):
        if node.kind() in _WRAPPERS:
            yield from _defining_nodes(node)
        elif node.kind() in _KINDS:
            yield node


class _Reader:
    def __init__(self, file: FileText, tree: "SgNode") -> None:
        self._language = file.language
        masks = masks_of(file.text, file.language)
        self._code = masks.view("code")
        self._text = masks.view("code-and-strings")
        if file.language == "python":
            docstrings = tree.find_all(kind="string", inside={"kind": "expression_statement"})
            self._text = without(self._text, list(map(span_of, docstrings)))

    def definition(self, node: "SgNode", owner: str) -> Definition:
        kind = _kind_of(node, owner)
        name = _name_of(node)
        start, end = span_of(node)
        code = self._code[start:end]
        is_function = kind in ("function", "method")
        tokens = self._function_tokens(node) if is_function else _tokens(self._text[start:end].partition(name)[2])
        renamed = [name, *self._local_names(node)] if is_function else [name]
        tokens = _renamed(tokens, set(renamed))
        has_code = is_function or (kind != "type" and self._holds_function(node))
        return Definition(
            name,
            kind,
            line_of(node.field("name") or node),
            self._heading(node),
            size=len(tokens),
            decisions=len(re.findall(_DECISION, code)),
            has_code=has_code,
            fingerprint=hashlib.blake2b(" ".join(tokens).encode(), digest_size=8).hexdigest(),
            names=frozenset(token for token in tokens if re.fullmatch(r"[A-Za-z_$][\w$]*", token)),
            pairs=_pairs(tokens),
            owner=owner,
        )

    def _heading(self, node: "SgNode") -> str:
        decorators = [other for other in node.prev_all() if other.kind() == "decorator"]
        if node.kind() == "method_definition":
            # In a class, the decorators of all its members are siblings.
            previous = node.prev()
            decorators = [previous] if previous and previous.kind() == "decorator" else []
        start, end = span_of(node)
        named = span_of(node.field("name") or node)[0]
        line_end = self._code.find("\n", named, end)
        first_lines = self._code[start : end if line_end < 0 else line_end]
        lines = [decorator.text().partition("\n")[0] for decorator in decorators]
        return " ".join([*lines, *first_lines.split()])[:500]

    def _function_tokens(self, node: "SgNode") -> list[str]:
        """Return the names of the parameters, and the body. The ways to declare a function all give the same."""
        function = node.field("value") or node
        body = function.field("body") or function.children()[-1]
        parameters = function.field("parameters") or function.field("parameter")
        tokens = []
        for parameter in named_children(parameters):
            declared = parameter.field("pattern") or parameter.field("name") or parameter
            tokens += _tokens(declared.text().partition(":")[0] if self._language == "python" else declared.text())
            tokens += _tokens(field_text(parameter, "value"))
        start, end = span_of(body)
        return tokens + _tokens(self._text[start:end])

    def _local_names(self, function: "SgNode") -> list[str]:
        if self._language == "dart":
            holders = nodes_of(function, "formal_parameter", "initialized_variable_definition")
            return [name.text() for holder in holders for name in holder.children() if name.kind() == "identifier"]
        if self._language == "python":
            holders = nodes_of(function, "assignment", "for_statement", "for_in_clause")
            targets = [holder.field("left") for holder in holders]
            for parameters in nodes_of(function, "parameters", "lambda_parameters"):
                targets += [parameter.find(kind="identifier") for parameter in named_children(parameters)]
            return [target.text() for target in targets if target and target.text() != "self"]
        holders = nodes_of(function, "variable_declarator", "arrow_function", "for_in_statement")
        targets = [holder.field("name") or holder.field("parameter") or holder.field("left") for holder in holders]
        for parameters in nodes_of(function, "formal_parameters"):
            targets += [parameter.field("pattern") or parameter for parameter in named_children(parameters)]
        # In `{ total }` the name is a key too, so another name would give another result.
        keys = {key.text() for key in nodes_of(function, "shorthand_property_identifier")}
        return [target.text() for target in targets if target and target.text() not in keys]

    def _holds_function(self, node: "SgNode") -> bool:
        if self._language == "python":
            return node.find(kind="function_definition") is not None
        if self._language == "dart":
            return node.find(kind="function_body") is not None
        is_markup = self._language in ("tsx", "javascript") and node.find(kind="jsx_element") is not None
        # A store's actions may all be single expressions.
        has_actions = node.find(kind="arrow_function", inside={"kind": "arrow_function", "stopBy": "end"}) is not None
        return is_markup or has_actions or node.find(kind="statement_block") is not None


def _kind_of(node: "SgNode", owner: str) -> DefinitionKind:
    if owner:
        return "method"
    value = node.field("value")
    if node.kind() == "variable_declarator" and value is not None and value.kind() in FUNCTION_VALUE_KINDS:
        return "function"
    return _KINDS[node.kind()]


def _name_of(node: "SgNode") -> str:
    name = field_text(node, "name") or field_text(node, "left")
    if name:
        return name
    # Dart keeps a function's name in its signature.
    signature = node.field("signature")
    named = signature.find(kind="identifier") if signature else None
    return named.text() if named else ""


def _tokens(code: str) -> list[str]:
    """Return the tokens, without what formatters differ in: semicolons, commas and the kind of quote."""
    return [token.replace("'", '"') for token in re.findall(_TOKEN, code) if token not in ",;"]


def _pairs(tokens: list[str]) -> frozenset[int]:
    plain = ["#" if token.startswith("#") else token for token in tokens]
    return frozenset(zlib.crc32(" ".join(pair).encode(errors="replace")) for pair in pairwise(plain))


def _renamed(tokens: list[str], local_names: set[str]) -> list[str]:
    """Return the tokens with each local name numbered, in the order of first use."""
    numbers: dict[str, str] = {}
    result: list[str] = []
    for token in tokens:
        is_member = result[-1:] == ["."] and result[-2:] != [".", "."]
        if token in local_names and not is_member:
            token = numbers.setdefault(token, f"#{len(numbers)}")
        result.append(token)
    return result
