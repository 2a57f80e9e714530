"""The attributes of models that SQLAlchemy's and Django's queries name."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from leadtech_bmad_mcp.codebase.nodes import field_text, line_of
from leadtech_bmad_mcp.codebase.schemas.calls import Invocation, call_at, calls_in, fixed_string
from leadtech_bmad_mcp.codebase.schemas.model import QueriedName

_CLASS = re.compile(r"(?:[a-z_]\w*\.)?[A-Z]\w*")
_TAKING_ATTRIBUTES = "select|query|where|filter|order_by|group_by|having|join|outerjoin|options|with_entities"
_DJANGO_LOOKUPS = ("filter", "exclude", "get", "get_or_create", "update_or_create", "update", "create")
_DJANGO_FIELD_LISTS = ("order_by", "values", "values_list", "only", "defer", "select_related")
_DJANGO_KEEPING_FIELDS = ("all", "distinct", "using", "prefetch_related", "select_for_update")
_ONE_ROW = ("scalar_one", "scalar_one_or_none", "one", "one_or_none", "first")
_KEEPING_THE_MODEL = (*_ONE_ROW, "where", "filter", "filter_by", "order_by", "limit", "options", "scalars")
# What the libraries give to every model.
_INHERITED = re.compile(
    r"_\w*|metadata|registry|query|query_class|awaitable_attrs|model_\w+|sqlmodel_update|dict|json|copy"
)


def uses_in(tree: SgNode) -> Iterator[QueriedName]:
    uses = [*_attributes_in_queries(tree), *_keywords_in_queries(tree), *_attributes_of_rows(tree), *_new_rows(tree)]
    for use in uses:
        if use.column and _CLASS.fullmatch(use.table) and not _INHERITED.fullmatch(use.column):
            yield use


def _attributes_in_queries(tree: SgNode) -> Iterator[QueriedName]:
    for call in calls_in(tree, "python", _TAKING_ATTRIBUTES):
        for argument in call.arguments:
            for attribute in argument.find_all(kind="attribute"):
                name = field_text(attribute, "attribute")
                if name != "objects":
                    yield QueriedName("model", field_text(attribute, "object"), line_of(attribute), name)


def _keywords_in_queries(tree: SgNode) -> Iterator[QueriedName]:
    for call in calls_in(tree, "python"):
        if call.receiver_text.endswith(".objects"):
            yield from _django_chain(call.receiver_text.removesuffix(".objects"), call.chain)
        elif call.name in ("get_object_or_404", "get_list_or_404") and call.arguments:
            yield from _django_keywords(call.arguments[0].text(), call)
        elif call.name in ("filter_by", "values"):
            model = _queried_model(call.receiver, {})
            yield from (QueriedName("model", model, line_of(value), name) for name, value in call.keywords.items())


def _new_rows(tree: SgNode) -> Iterator[QueriedName]:
    """Yield the keywords with which a row is built, where it is then added to a session or saved."""
    stored = set()
    for call in calls_in(tree, "python", "add|save"):
        row = call.argument(0) if call.name == "add" else call.receiver
        if row is not None:
            stored.add(row.text())
    for call in calls_in(tree, "python", r"[A-Z]\w*") if stored else ():
        holder = call.node.parent() or call.node
        if call.node.text() in stored or field_text(holder, "left") in stored:
            model = field_text(call.node, "function")
            for name, value in call.keywords.items():
                yield QueriedName("constructor", model, line_of(value), name)


def _django_chain(model: str, chain: list[Invocation]) -> Iterator[QueriedName]:
    for call in chain:
        # Each method has a twin for async code.
        if call.name in _DJANGO_LOOKUPS or call.name.removeprefix("a") in _DJANGO_LOOKUPS:
            yield from _django_keywords(model, call)
        elif call.name in _DJANGO_FIELD_LISTS and not call.keywords.keys() - {"flat", "named"}:
            for argument in call.arguments:
                path = fixed_string(argument).lstrip("-")
                if path.isidentifier():
                    yield QueriedName("model", model, line_of(argument), path.partition("__")[0])
        elif call.name not in _DJANGO_KEEPING_FIELDS:
            # It may add names, as `annotate` does.
            return


def _django_keywords(model: str, call: Invocation) -> Iterator[QueriedName]:
    for lookup in [call, *calls_in(call.node.field("arguments") or call.node, "python", "Q")]:
        for name, value in lookup.keywords.items():
            is_in_subquery = lookup is not call and call.node.text().count(".objects") > 1
            if name not in ("defaults", "create_defaults") and not is_in_subquery:
                yield QueriedName("model", model, line_of(value), name.partition("__")[0])


def _attributes_of_rows(tree: SgNode) -> Iterator[QueriedName]:
    """Yield what is read from a variable that holds one row of an SQLAlchemy query."""
    for function in tree.find_all(kind="function_definition", regex=r"\b(select|query)\("):
        assigned: dict[str, list[SgNode | None]] = {}
        for assignment in function.find_all(
            any=[{"kind": "assignment"}, {"kind": "for_statement"}, {"kind": "for_in_clause"}]
        ):
            value = assignment.field("right") if assignment.kind() == "assignment" else None
            assigned.setdefault(field_text(assignment, "left"), []).append(value)
        values = {name: given[0] for name, given in assigned.items() if len(given) == 1}
        for attribute in function.find_all(kind="attribute"):
            variable = field_text(attribute, "object")
            name = field_text(attribute, "attribute")
            fetch = call_at(values.get(variable))
            # A result row has the model under the model's name.
            is_read = name.islower() and f"{variable}.{name}" not in assigned
            if fetch is not None and fetch.name in _ONE_ROW and is_read:
                yield QueriedName("model", _queried_model(fetch.node, dict(values)), line_of(attribute), name)


def _queried_model(node: SgNode | None, values: dict[str, SgNode | None]) -> str:
    """Return the one model that a query is about, following the variables in `values`, or else an empty string."""
    if node is None:
        return ""
    if node.text() in values:
        return _queried_model(values.pop(node.text()), values)
    call = call_at(node)
    if call is None:
        return node.text().removesuffix(".query") if node.text().endswith(".query") else ""
    if call.name in ("select", "query", "update", "insert") and len(call.arguments) == 1:
        return call.arguments[0].text()
    if call.name in ("execute", "exec", "scalars") and call.arguments:
        return _queried_model(call.arguments[0], values)
    return _queried_model(call.receiver, values) if call.name in _KEEPING_THE_MODEL else ""
