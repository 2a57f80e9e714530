"""A library's call that returns its failure, where nothing reads it."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from leadtech_bmad_mcp.change.languages import COMPONENT_ENDINGS
from leadtech_bmad_mcp.codebase.modules.javascript import bound_names
from leadtech_bmad_mcp.codebase.nodes import field_text, function_around, named_children
from leadtech_bmad_mcp.codebase.results.uses import ResultUse, may_fail_unheard, statements_after, use_of
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.source import Source
from leadtech_bmad_mcp.rulebook.words import Words

if TYPE_CHECKING:
    from ast_grep_py import SgNode

# With this many reads in a file that leave the error out, that is the file's style.
_HABIT = 3
_STATEMENTS_READ = 4


def unread_results(source: Source, words: Words) -> Iterator[Hit]:
    reads = []
    flagged_functions = set()
    for call in _last_calls(source):
        chain = _with_its_start(call, _chain(call))
        if words.regex("raising").search(chain):
            continue
        is_write = words.regex("writes").search(chain) is not None
        if not is_write and not words.regex("reads").search(chain):
            continue
        use = use_of(call)
        if not _leaves_failure_unread(use, words) or _is_never_sent(source, chain, use):
            continue
        hit = source.node_hit(call, f"`{_shown(chain)}` returns its failure, and nothing reads it")
        # A call whose whole result is dropped is made for its effect.
        if not is_write and not use.is_dropped:
            reads.append(replace(hit, certain=False, note=not _passes_for_answer(source, call, chain, words)))
            continue
        function = function_around(call)
        is_minor = may_fail_unheard(call) or words.regex("best_effort").search(chain) is not None
        is_note = is_minor or _is_noticed(call, words) or function in flagged_functions
        yield replace(hit, note=is_note)
        if not is_note:
            flagged_functions.add(function)
    for hit in reads:
        yield replace(hit, note=hit.note or len(reads) >= _HABIT)


def _passes_for_answer(source: Source, call: "SgNode", chain: str, words: Words) -> bool:
    """Tell whether a module hands the data on as it is. To a query for one row, a missing row is an error too."""
    if source.path.endswith(COMPONENT_ENDINGS) or chain.endswith((".single()", ".maybeSingle()")):
        return False
    return words.regex("answers").match(_next_statement(call)) is not None


def _last_calls(source: Source) -> "list[SgNode]":
    """Return the calls that end a chain, and whose result is awaited, kept or dropped."""
    if source.language == "python":
        kind, holders = "call", ["await", "expression_statement", "assignment"]
    else:
        kind, holders = "call_expression", ["await_expression", "expression_statement", "variable_declarator"]
    calls = source.tree.find_all(kind=kind, inside={"any": [{"kind": holder} for holder in holders]})
    if source.language == "python":
        return calls
    # A query that is built in steps is sent by awaiting its variable.
    return calls + source.tree.find_all(kind="identifier", inside={"kind": "await_expression"})


def _with_its_start(call: "SgNode", chain: str) -> str:
    """Put the first step of a query in place of the variable that its function keeps it in."""
    name, dot, rest = chain.partition(".")
    if "query" not in name.lower() or call.kind() == "call":
        return chain
    function = function_around(call)
    for declarator in function.find_all(kind="variable_declarator") if function else ():
        value = declarator.field("value")
        if value is not None and field_text(declarator, "name") == name:
            return _chain(value) + dot + rest
    return chain


def _chain(call: "SgNode") -> str:
    """Return a call on one line, as `db.from('orders').update().eq('id')`.

    Of the arguments, a first string and the names of Python's keywords are kept.
    """
    links = []
    node: SgNode | None = call
    while node is not None:
        if node.kind() in ("call_expression", "call"):
            links.append(f"({_telling_arguments(node)})")
            node = node.field("function")
        elif node.kind() in ("member_expression", "attribute"):
            links.append("." + (field_text(node, "property") or field_text(node, "attribute")))
            node = node.field("object")
        else:
            links.append(re.sub(r"\s+", " ", node.text()[:60]))
            node = None
    return "".join(reversed(links))


def _telling_arguments(call: "SgNode") -> str:
    kept = []
    for index, argument in enumerate(named_children(call.field("arguments"))):
        if index == 0 and re.fullmatch(r"""(["'])[\w.*-]+\1""", argument.text()):
            kept.append(f"'{argument.text()[1:-1]}'")
        elif argument.kind() == "keyword_argument":
            kept.append(field_text(argument, "name") + "=")
        elif argument.kind() == "dictionary_splat":
            kept.append("**")
    return ", ".join(kept)


def _shown(chain: str) -> str:
    """Return the first two calls of a chain, which name the table and what is done to it."""
    calls = re.findall(r"[^()]*\([^()]*\)", re.sub(r"(, )?\w+=", "", chain))
    return "".join(calls[:2])


def _leaves_failure_unread(use: ResultUse, words: Words) -> bool:
    if use.is_passed_on or use.is_tested:
        return False
    return not any(words.regex("failure_fields").fullmatch(field) for field in use.fields)


def _is_never_sent(source: Source, chain: str, use: ResultUse) -> bool:
    """A query that is not awaited is still being built, or is the business of `backend.unawaited-query`."""
    return source.language != "python" and not use.is_awaited and not re.search(r"(Sync|\.safeParse)\([^()]*\)$", chain)


def _is_noticed(call: "SgNode", words: Words) -> bool:
    """Tell whether the code after a write would show that it failed, and tells of no success."""
    following = "\n".join(statement.text() for statement in statements_after(call, most=_STATEMENTS_READ))
    if words.regex("noticed").match(_next_statement(call)) is None:
        return False
    return following.startswith("if") or not words.regex("success_reports").search(following)


def _next_statement(call: "SgNode") -> str:
    """Return the statement after the call's own, with RESULT for each name that its result is kept in."""
    following = statements_after(call, most=1)
    if not following:
        return ""
    statement = following[0].text()
    declarators = [ancestor for ancestor in call.ancestors() if ancestor.kind() == "variable_declarator"]
    if not declarators:
        return statement
    for name in bound_names(declarators[0].field("name")):
        statement = re.sub(rf"(?<![\w$.]){re.escape(name)}(?![\w$])", "RESULT", statement)
    return statement
