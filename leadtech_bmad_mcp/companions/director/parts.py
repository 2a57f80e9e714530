"""Cuts a Python or JavaScript file into parts that can be compared, whatever their layout and comments."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from leadtech_bmad_mcp.change.languages import JAVASCRIPT_LANGUAGES, language_of
from leadtech_bmad_mcp.change.syntax import UnparsableError, span_of, tree_of
from leadtech_bmad_mcp.checks.testing.cases import Case, cases_of
from leadtech_bmad_mcp.codebase.nodes import FUNCTION_KINDS, FUNCTION_VALUE_KINDS
from leadtech_bmad_mcp.project.text import shorten

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_LANGUAGES = ("python", *JAVASCRIPT_LANGUAGES)

PartKind = Literal["test", "group", "import", "declaration", "statement"]
"""A group is the head of a class or of a `describe`. A declaration gives a name, and a statement does something."""
Token = tuple[str, str]
"""A node's kind, and its text if it has no children."""

_LAYOUT = (",", ";", '"', "'", "comment", "empty_statement", "line_continuation", "string_end", "pass_statement")
_WHOLE_TEXT = ("string_content", "string_fragment", "regex_pattern")
_NAMES = ("identifier", "type_identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
_CLASSES = ("class_definition", "class_declaration")
_VARIABLES = ("lexical_declaration", "variable_declaration")
_MEMBER_FIELDS = {"attribute": "attribute", "keyword_argument": "name"}
_WRAPPED = {"decorated_definition": "definition", "export_statement": "declaration"}


@dataclass(frozen=True)
class Part:
    kind: PartKind
    groups: tuple[str, ...]
    """The classes or `describe` blocks around it."""
    tokens: tuple[Token, ...]
    binds: tuple[str, ...]
    """The names that it declares."""
    node: "SgNode" = field(compare=False)
    title: str = ""
    """Of a test or a group."""

    @property
    def text(self) -> str:
        if self.kind == "group":
            return self.title
        return self.node.text()

    @property
    def label(self) -> str:
        return shorten(self.title or ", ".join(self.binds) or self.text.partition("\n")[0], 100)

    @property
    def names(self) -> set[str]:
        """Every variable, function or type that it mentions, apart from its functions' own variables."""
        if self.kind in ("group", "import"):
            return {text for kind, text in self.tokens if kind in _NAMES}
        names = {each.text() for each in _walk(self.node) if each.kind() in _NAMES and not _is_member_name(each)}
        for body in _body_nodes(self.node):
            for statement in body.named_children():
                if statement.kind() in (*_VARIABLES, "expression_statement"):
                    names.difference_update(_declared_names(statement))
        return names


def parts_of(path: str, text: str) -> list[Part] | None:
    """Returns a file's parts in their order, or None if it cannot be cut into parts."""
    language = language_of(path)
    if language is None or language not in _LANGUAGES:
        return None
    try:
        cases = {case.start: case for case in cases_of(text, language)}
        return list(_parts_in(tree_of(text, language), (), cases))
    except UnparsableError:
        return None


def is_extension(old: Part, new: Part) -> bool:
    """Tells whether a part only gained something outside its functions' bodies, such as a parameter or an export."""
    if (old.kind, old.groups) != (new.kind, new.groups) or not set(old.binds) <= set(new.binds):
        return False
    if old.kind in ("group", "import"):
        return old.tokens == new.tokens
    return is_subsequence(_leaves(old.node), _leaves(new.node)) and _bodies(old.node) <= _bodies(new.node)


def is_subsequence(few: list[str], many: list[str]) -> bool:
    remaining = iter(many)
    return all(each in remaining for each in few)


def _leaves(node: "SgNode") -> list[str]:
    return [each.text() for each in _walk(node) if not _children(each)]


def _bodies(node: "SgNode") -> set[tuple[Token, ...]]:
    return {_tokens(body) for body in _body_nodes(node)}


def _body_nodes(node: "SgNode") -> list["SgNode"]:
    bodies = [each.field("body") for each in _walk(node) if each.kind() in FUNCTION_KINDS]
    return [body for body in bodies if body]


def _is_member_name(name: "SgNode") -> bool:
    """Python's grammar gives the name of an attribute or of a keyword argument the same kind as a variable."""
    parent = name.parent()
    if parent is None or parent.kind() not in _MEMBER_FIELDS:
        return False
    member = parent.field(_MEMBER_FIELDS[parent.kind()])
    return member is not None and span_of(member) == span_of(name)


def _parts_in(block: "SgNode", groups: tuple[str, ...], cases: dict[int, Case]) -> Iterator[Part]:
    for node in block.named_children():
        if node.kind() in _LAYOUT or _is_docstring(node):
            continue
        inner = node
        if node.kind() in _WRAPPED:
            inner = node.field(_WRAPPED[node.kind()]) or node
        case = cases.get(span_of(inner)[0])
        group = _group_of(inner)
        names = _declared_names(inner)
        if case:
            yield Part("test", groups, _tokens(node), names, node, case.name)
        elif group:
            title, body = group
            yield Part("group", groups, _tokens(node, without=body), names, node, title)
            yield from _parts_in(body, (*groups, title), cases)
        elif imports := _imports(node, groups):
            yield from imports
        else:
            yield Part("declaration" if names else "statement", groups, _tokens(node), names, node)


def _is_docstring(node: "SgNode") -> bool:
    return node.kind() == "expression_statement" and [each.kind() for each in node.named_children()] == ["string"]


def _group_of(node: "SgNode") -> "tuple[str, SgNode] | None":
    """Returns the title and the body of a class or of a `describe`."""
    name, body = node.field("name"), node.field("body")
    if node.kind() in _CLASSES and name and body:
        return name.text(), body
    if node.kind() != "expression_statement" or not node.text().startswith(("describe", "suite", "test.describe")):
        return None
    arguments = node.named_children()[0].field("arguments")
    values = arguments.named_children() if arguments else []
    body = values[-1].field("body") if values and values[-1].kind() in FUNCTION_VALUE_KINDS else None
    if body is None or body.kind() != "statement_block":
        return None
    return values[0].text().strip("\"'`"), body


def _imports(node: "SgNode", groups: tuple[str, ...]) -> list[Part]:
    """Returns one part for each name that a statement imports, so that a name can be added to the statement."""
    origin = node.field("module_name") or node.field("source")
    if node.kind() in ("import_statement", "import_from_statement"):
        items = node.field_children("name") or _script_import_items(node)
    elif node.kind() in _VARIABLES and len(node.named_children()) == 1:
        declarator = node.named_children()[0]
        origin, pattern = declarator.field("value"), declarator.field("name")
        if not (origin and pattern and origin.text().startswith("require(")):
            return []
        items = pattern.named_children() if pattern.kind() == "object_pattern" else [pattern]
    else:
        return []
    # One token, so that a module that was renamed can be told from a string that was changed.
    module = ("module", origin.text().replace("'", '"') if origin else "")
    parts = []
    for item in items:
        names = [each.text() for each in _walk(item) if each.kind() in _NAMES]
        # `import a.b` binds its first name, and every other form its last.
        bound = names[:1] if item.kind() == "dotted_name" else names[-1:]
        if bound:
            parts.append(Part("import", groups, (module, *_tokens(item)), tuple(bound), node))
    return parts


def _script_import_items(statement: "SgNode") -> list["SgNode"]:
    clause = statement.find(any=[{"kind": "import_clause"}]) if statement.field("source") else None
    items = []
    for child in clause.named_children() if clause else ():
        items += child.named_children() if child.kind() == "named_imports" else [child]
    return items


def _declared_names(node: "SgNode") -> tuple[str, ...]:
    if name := node.field("name"):
        return (name.text(),)
    targets = []
    if node.kind() in _VARIABLES:
        targets = [declarator.field("name") for declarator in node.named_children()]
    elif node.kind() == "expression_statement" and node.named_children()[0].kind() == "assignment":
        targets = [node.named_children()[0].field("left")]
    names = []
    for target in filter(None, targets):
        if target.kind() in ("attribute", "subscript"):
            return ()
        names += [each.text() for each in _walk(target) if each.kind() in _NAMES]
    return tuple(names)


def _tokens(node: "SgNode", without: "SgNode | None" = None) -> tuple[Token, ...]:
    """A node with children gives their number, so that a line that moves into a block is a change."""
    tokens = []
    for each in _walk(node, without):
        children = _children(each)
        if each.kind() == "string_start":
            tokens.append((each.kind(), each.text().rstrip("\"'")))
        elif children:
            tokens.append((each.kind(), str(len(children))))
        else:
            tokens.append((each.kind(), each.text().replace("'", '"') if each.kind() == "string" else each.text()))
    return tuple(tokens)


def _walk(node: "SgNode", without: "SgNode | None" = None) -> Iterator["SgNode"]:
    skipped = (span_of(without), without.kind()) if without else None
    pending = [node]
    while pending:
        each = pending.pop()
        if (span_of(each), each.kind()) != skipped:
            yield each
            pending += reversed(_children(each))


def _children(node: "SgNode") -> list["SgNode"]:
    if node.kind() in _WHOLE_TEXT:
        return []
    return [child for child in node.children() if child.kind() not in _LAYOUT]
