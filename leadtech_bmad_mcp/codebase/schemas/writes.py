"""The writes that each function makes, in order, with what links one to another."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from leadtech_bmad_mcp.change.syntax import nodes_of, span_of
from leadtech_bmad_mcp.codebase.nodes import AWAIT_KINDS, FUNCTION_KINDS, field_text, line_of, named_children
from leadtech_bmad_mcp.codebase.results.uses import statements_after
from leadtech_bmad_mcp.codebase.schemas.calls import Invocation, call_at, calls_in
from leadtech_bmad_mcp.codebase.schemas.model import Write, WriteAction, WritingFunction
from leadtech_bmad_mcp.codebase.schemas.statements import action_of, statements_in
from leadtech_bmad_mcp.project.records import replace

_FUNCTIONS = (*FUNCTION_KINDS, "method_declaration")
_BRANCHING = ("if_statement", "switch_body", "ternary_expression")
_EXITS = ("return_statement", "throw_statement", "raise_statement", "continue_statement")
_HANDLERS = ("catch_clause", "except_clause", "finally_clause")
_LOOP_METHODS = ("map", "forEach", "flatMap")
_TRANSACTION_CALL = re.compile(r"(?i)\$?(?:with|run|in|runIn)?\w*transaction(?:al)?|(?:with)?tx|begin|batch")
_OPEN_TRANSACTION = re.compile(
    r"""(?i)["'`](?:BEGIN|START TRANSACTION)\b|\.(?:begin|begin_?Transaction|startTransaction)\(|"""
    r"[.@ ]atomic\s*[(:\n]|@Transactional"
)
_BUILT = re.compile(r"= (?:new \w+|[\w.]+\.create|[A-Z]\w*)\(")
# Where a write names the variable, and how that variable is first set.
_NEW_ROWS = (
    (re.compile(r"^(\w+)\.save\("), _BUILT),
    (re.compile(r"\.save\((\w+)\)"), _BUILT),
    (
        re.compile(r"[{,]\s*(?:id: |(?=id\b))(\w+)\s*[,}]"),
        re.compile(r"(?i)= [\w.]*(?:uuid|nanoid|cuid|createId)\w*\("),
    ),
)
_LOGS_AND_GOES_ON = re.compile(r"if \(\w*[eE]rr(?:or)?\) \{(?:\s++(?://|console\.|logger\.).*+)++\s++\}")
_FAILURE = re.compile(r"(?i)\(?\s*[\w.]*err(?:or)?\b")


def functions_in(tree: SgNode, language: str | None) -> list[WritingFunction]:
    found = list(statements_in(tree, language))
    if language == "python":
        found += _commits(tree)
    else:
        # What is not awaited may be kept for a transaction.
        found = [(node, write) for node, write in found if _is_sent(node)]
    statements = {span_of(node)[1] for node, _ in found}
    found += [(node, write) for node, write in _awaited_calls(tree, language) if span_of(node)[1] not in statements]
    by_function: dict[SgNode, list[tuple[SgNode, Write]]] = {}
    for node, write in sorted(found, key=lambda pair: span_of(pair[0])[1]):
        function = _running_function(node)
        if function is not None:
            by_function.setdefault(function, []).append((node, write))
    return [_writing_function(function, writes) for function, writes in by_function.items()]


def _writing_function(function: SgNode, writes: list[tuple[SgNode, Write]]) -> WritingFunction:
    holder = function.parent() or function
    decorated = holder if holder.kind() == "decorated_definition" else function
    decorator = function.prev()
    text = decorated.text() + (decorator.text() if decorator and decorator.kind() == "decorator" else "")
    opens_transaction = bool(_OPEN_TRANSACTION.search(text))
    values = _values_of_variables(function)
    placed = [_placed(node, write, function, values) for node, write in writes]
    if opens_transaction:
        placed = [replace(write, is_in_transaction=True) for write in placed]
    name = field_text(function, "name") or field_text(holder, "name") or field_text(holder, "key")
    return WritingFunction(name, _names_in(function.field("parameters") or function.field("parameter")), tuple(placed))


def _placed(node: SgNode, write: Write, function: SgNode, values: dict[str, list[SgNode]]) -> Write:
    """Return the write with what the code around it says."""
    branches = []
    conditions = []
    results = set(write.results)
    is_recovery = False
    is_in_transaction = False
    inner = node
    is_inside = True
    for ancestor in node.ancestors():
        kind = ancestor.kind()
        is_inside &= ancestor != function
        call = call_at(ancestor) if kind == "call_expression" else None
        is_in_transaction |= call is not None and bool(_TRANSACTION_CALL.fullmatch(call.name))
        if is_inside and kind in _BRANCHING:
            if _may_exclude_what_follows(ancestor, inner):
                branches.append(span_of(inner)[0])
            if inner == ancestor.field("consequence"):
                conditions.append(field_text(ancestor, "condition"))
        if is_inside and kind in ("variable_declarator", "assignment", "assignment_expression"):
            results |= _names_in(ancestor.field("name") or ancestor.field("left"))
        is_recovery |= is_inside and kind in _HANDLERS
        inner = ancestor
    inputs = write.inputs | _names_in(node)
    text = write.text
    # A row is often built in a variable first, or changed before it is saved.
    for name in sorted(inputs):
        for value in values.get(name, ()):
            if line_of(value) < write.line:
                inputs |= _names_in(value)
                text += f"\n{value.text()}"
    action = write.action
    for name in _new_row_names(write.text, values):
        results.add(name)
        if action == "update" and write.target == name:
            action = "insert"
    return replace(
        write,
        action=action,
        text=text[:1000],
        results=frozenset(name for name in results if not _FAILURE.match(name)),
        inputs=inputs,
        branches=tuple(reversed(branches)),
        conditions=tuple(conditions),
        is_recovery=is_recovery or any(map(_FAILURE.match, conditions)),
        is_in_transaction=is_in_transaction,
        may_fail=any(_LOGS_AND_GOES_ON.fullmatch(following.text()) for following in statements_after(node, most=1)),
    )


def _new_row_names(statement: str, values: dict[str, list[SgNode]]) -> Iterator[str]:
    """Yield the variables that stand for a new row before it is written: the object that is saved, or its fresh id."""
    for holder, made in _NEW_ROWS:
        for name in holder.findall(statement)[:1]:
            if name in values and made.search(values[name][0].text()):
                yield name


def _may_exclude_what_follows(branching: SgNode, arm: SgNode) -> bool:
    """The code after a plain `if` runs too, unless its body leaves or it picks one of several cases."""
    if (
        branching.kind() != "if_statement"
        or branching.field("alternative")
        or "==" in field_text(branching, "condition")
    ):
        return True
    last = (named_children(arm) or [arm])[-1]
    return any(node.kind() in _EXITS for node in (arm, last))


def _values_of_variables(function: SgNode) -> dict[str, list[SgNode]]:
    """Return the statements that set each variable or one of its attributes, but for those that wait for a query."""
    kinds = (
        "variable_declarator",
        "assignment",
        "assignment_expression",
        "augmented_assignment",
        "augmented_assignment_expression",
    )
    values: dict[str, list[SgNode]] = {}
    for node in _nodes_of_known_kinds(function, kinds):
        target = field_text(node, "name") or field_text(node, "left")
        if "await" not in node.text():
            values.setdefault(target.partition(".")[0], []).append(node)
    return values


def _nodes_of_known_kinds(root: SgNode, kinds: tuple[str, ...]) -> Iterator[SgNode]:
    """Yield the nodes of these kinds. Unlike a search, it allows kinds that this grammar lacks."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.kind() in kinds:
            yield node
        waiting += reversed(node.children())


def _names_in(node: SgNode | None) -> frozenset[str]:
    if node is None:
        return frozenset()
    kinds = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
    return frozenset(name.text() for name in _nodes_of_known_kinds(node, kinds))


def _running_function(node: SgNode) -> SgNode | None:
    """Return the function that runs a node. The callback of a `map` is part of the function around it."""
    for ancestor in node.ancestors():
        if ancestor.kind() in _FUNCTIONS:
            arguments = ancestor.parent()
            call = call_at(arguments.parent()) if arguments and arguments.kind() == "arguments" else None
            if call is None or not (call.name in _LOOP_METHODS or _TRANSACTION_CALL.fullmatch(call.name)):
                return ancestor
    return None


def _is_sent(node: SgNode) -> bool:
    if re.match(r"await\b", node.text()) or re.search(r"\.run\([^;]*\)$|\.execute\(\)$", node.text()):
        return True
    return any(ancestor.kind() in (*AWAIT_KINDS, "return_statement") for ancestor in node.ancestors())


def _awaited_calls(tree: SgNode, language: str | None) -> Iterator[tuple[SgNode, Write]]:
    for awaited in nodes_of(tree, "await" if language == "python" else "await_expression"):
        call = call_at(awaited)
        if call is not None and call_at(call.receiver) is None:
            yield call.node, Write("call", call.name, call.line, call.node.text(), call.receiver_text)


def _commits(tree: SgNode) -> Iterator[tuple[SgNode, Write]]:
    """Yield each commit of a Python session or connection, as one write of all that its block did since the last."""
    for commit in calls_in(tree, "python", "commit"):
        statement = next((node for node in commit.node.ancestors() if node.kind() == "expression_statement"), None)
        pending = []
        for earlier in statement.prev_all() if statement else ():
            if ".commit(" in earlier.text():
                break
            if earlier.kind() != "comment":
                pending.append(earlier)
        if pending:
            yield commit.node, _committed(commit, pending[::-1])


def _committed(commit: Invocation, pending: list[SgNode]) -> Write:
    text = "\n".join(statement.text() for statement in pending)
    action: WriteAction = "update"
    target = "".join(re.findall(r"(?m)^\s*(\w+)\.\w+ [-+]?= ", text)[:1])
    added = set()
    for statement in pending:
        for call in calls_in(statement, "python", "add|add_all|delete|insert|update"):
            if call.arguments and call.receiver_text in ("", commit.receiver_text):
                action = action_of(call.name) or action
                target = re.split(r"\W", call.arguments[0].text().lstrip("["))[0]
                added.add(target)
    built = re.search(rf"\b{re.escape(target)} = ([A-Z]\w+)", text)
    written = re.search(r"\b(INSERT|UPDATE|DELETE) (?:INTO |FROM )?(\w+)", text)
    if built:
        target = built[1]
    elif written:
        action = action_of(written[1].lower()) or action
        target = written[2]
    elif action == "insert" and not target[:1].isupper() and not target.startswith("new"):
        # A row that was loaded is added to the session again.
        action = "update"
    inputs = frozenset(re.findall(r"(\w+)\.id\b", text))
    return Write(action, target, commit.line, text, commit.receiver_text, frozenset(added), inputs)
