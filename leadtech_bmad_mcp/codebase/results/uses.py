"""What the code around a call does with its result, in JavaScript, TypeScript and Python."""

import functools
import re
from collections import defaultdict
from typing import TYPE_CHECKING

from msgspec import Struct

from leadtech_bmad_mcp.change.syntax import nodes_of
from leadtech_bmad_mcp.codebase.nodes import AWAIT_KINDS, FUNCTION_KINDS, WRAPPER_KINDS, field_text, named_children

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_CONDITIONS = ("if_statement", "elif_clause", "while_statement", "ternary_expression")
_TELLS_SOMEONE = re.compile(r"\b(throw|return|toast|alert|res|reply|(set|show|on)[A-Z]\w*)\b")


class ResultUse(Struct, frozen=True):
    is_awaited: bool = False
    fields: frozenset[str] = frozenset()
    """The fields of the result that are read."""
    is_tested: bool = False
    """The result itself is taken for true or false."""
    is_passed_on: bool = False
    """The whole result goes somewhere else, where anything may read it."""

    @property
    def is_dropped(self) -> bool:
        return not (self.fields or self.is_tested or self.is_passed_on)


def use_of(call: "SgNode") -> ResultUse:
    value, holder = _outermost(call, WRAPPER_KINDS)
    is_awaited = holder.kind() in AWAIT_KINDS
    value, holder = _outermost(call, WRAPPER_KINDS + AWAIT_KINDS)
    if holder.kind() == "expression_statement":
        return ResultUse(is_awaited)
    if holder.kind() not in ("variable_declarator", "assignment"):
        return _use_in([value], is_awaited)
    target = holder.field("name") or holder.field("left")
    scope = _scope_of(holder)
    if target is None or scope is None:
        return ResultUse(is_awaited, is_passed_on=True)
    if target.kind() == "object_pattern":
        return _use_of_parts(target, scope, is_awaited)
    # A leading underscore says that the result is left unread on purpose.
    if target.kind() == "identifier" and not target.text().startswith("_"):
        if not is_awaited and _is_tested_at_once(target):
            return ResultUse(is_tested=True)
        return _use_in(_other_mentions(target, scope), is_awaited)
    return ResultUse(is_awaited, is_passed_on=True)


def statements_after(node: "SgNode", most: int) -> "list[SgNode]":
    """Return the first statements that follow the node's own, in the same block."""
    statement = node
    for ancestor in node.ancestors():
        if ancestor.kind() in ("statement_block", "block", "program", "module"):
            break
        statement = ancestor
    statements: list[SgNode] = []
    following = statement.next()
    while following is not None and len(statements) < most:
        if following.kind() != "comment":
            statements.append(following)
        following = following.next()
    return statements


def may_fail_unheard(node: "SgNode") -> bool:
    """Whether nobody waits for the node's outcome: it clears up after a failure, or its `try` lets every error go."""
    if _handles_failure(node) or _leads_to_throw(node):
        return True
    for ancestor in node.ancestors():
        if ancestor.kind() in FUNCTION_KINDS:
            break
        handler = ancestor.field("handler")
        if handler is not None:
            return _lets_errors_go(handler)
    return False


def _lets_errors_go(handler: "SgNode") -> bool:
    """Whether a `catch` is empty, or has a comment that explains why it tells nobody."""
    if not named_children(handler.field("body")):
        return True
    return handler.find(kind="comment") is not None and not _TELLS_SOMEONE.search(handler.text())


def _handles_failure(node: "SgNode") -> bool:
    """Whether the node runs only to clear up: in a handler, or under a test for an error."""
    for ancestor in node.ancestors():
        kind = ancestor.kind()
        if kind in FUNCTION_KINDS or kind == "else_clause":
            break
        if kind in ("catch_clause", "except_clause", "finally_clause"):
            return True
        if kind == "if_statement" and re.match(r"\(?[\w.]*(?i:err(or)?)\b", field_text(ancestor, "condition")):
            return True
    return False


def _leads_to_throw(node: "SgNode") -> bool:
    """Whether a throw comes next, at once or at the end of the blocks that the node ends."""
    for ancestor in [node, *node.ancestors()]:
        if ancestor.kind() in FUNCTION_KINDS:
            break
        following = statements_after(ancestor, most=1)
        if following and following[0].is_named():
            return following[0].kind() in ("throw_statement", "raise_statement")
    return False


def _outermost(node: "SgNode", wrappers: tuple[str, ...]) -> "tuple[SgNode, SgNode]":
    """Return the node with the wrappers that are around it, and what holds that."""
    for ancestor in node.ancestors():
        if ancestor.kind() not in wrappers:
            return node, ancestor
        node = ancestor
    return node, node


def _is_tested_at_once(name: "SgNode") -> bool:
    """Tell whether the statement after the one that sets this name asks if it is empty."""
    test = rf"if (\(!|not ){re.escape(name.text())}(\)|:| \|\|| or )"
    return any(re.match(test, statement.text()) for statement in statements_after(name, most=1))


def _scope_of(declaration: "SgNode") -> "SgNode | None":
    """Return the code that can read what is declared, or None if other files can."""
    for ancestor in declaration.ancestors():
        if ancestor.kind() in ("statement_block", "function_definition", "program"):
            return ancestor
        if ancestor.kind() == "export_statement":
            break
    return None


def _other_mentions(name: "SgNode", scope: "SgNode") -> "list[SgNode]":
    return [mention for mention in _mentions_in(scope).get(name.text(), ()) if mention != name]


@functools.lru_cache(maxsize=16)
def _mentions_in(scope: "SgNode") -> "dict[str, list[SgNode]]":
    """A block is searched once, however many results it keeps."""
    kinds = ["identifier"]
    if scope.kind() != "function_definition":
        kinds.append("shorthand_property_identifier")
    mentions = defaultdict(list)
    for node in nodes_of(scope, *kinds):
        mentions[node.text()].append(node)
    return mentions


def _use_of_parts(pattern: "SgNode", scope: "SgNode", is_awaited: bool) -> ResultUse:
    """A field that is taken out and then never mentioned is not read."""
    fields = set()
    for part in named_children(pattern):
        if part.kind() == "rest_pattern":
            return ResultUse(is_awaited, is_passed_on=True)
        key = part.field("key") or part.field("left") or part
        local = part.field("value") or key
        is_plain_name = not named_children(local) and not local.text().startswith("_")
        if not is_plain_name or _other_mentions(local, scope):
            fields.add(key.text())
    return ResultUse(is_awaited, frozenset(fields))


def _use_in(mentions: "list[SgNode]", is_awaited: bool) -> ResultUse:
    fields = set()
    is_tested = is_passed_on = False
    for mention in mentions:
        value, holder = _outermost(mention, WRAPPER_KINDS)
        if holder.kind() in ("member_expression", "attribute") and holder.field("object") == value:
            fields.add(field_text(holder, "property") or field_text(holder, "attribute"))
        elif _is_test(holder, value):
            is_tested = True
        else:
            is_passed_on = True
    return ResultUse(is_awaited, frozenset(fields), is_tested, is_passed_on)


def _is_test(holder: "SgNode", value: "SgNode") -> bool:
    if holder.kind() in _CONDITIONS:
        return holder.field("condition") == value
    if holder.kind() == "unary_expression":
        return field_text(holder, "operator") == "!"
    return holder.kind() == "not_operator"
