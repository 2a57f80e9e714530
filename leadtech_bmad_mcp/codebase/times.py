"""Which Python times carry a zone: the two sides of each comparison, and the columns of models."""

import re
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from leadtech_bmad_mcp.change.syntax import nodes_of, span_of
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.nodes import field_text, line_of, named_children

if TYPE_CHECKING:
    from ast_grep_py import SgNode

Zone = Literal["naive", "aware"]

_NAIVE_CALL = re.compile(
    r"(\w+\.)?(datetime|dt)\.(utcnow\(\)|now\(\)|today\(\)|utcfromtimestamp\([^()]*\)|fromtimestamp\([^(),]*\))"
    r"|.*\.replace\(tzinfo=None\)|(\w+\.)?datetime(\([\d, ]+\)|\.strptime\([^()]*, .(%[^z]|[-/:. T])+Z?.\))"
)
_AWARE_CALL = re.compile(
    r"(\w+\.)?(datetime|dt)\.(now\(|fromtimestamp\([^()]*, ?)(tz=)?[\w.]*(utc|UTC|ZoneInfo\([^()]*\))\)"
    r"|timezone\.now\(\)|.*\.astimezone\([^()]*\)|.*[(, ]tzinfo=[\w.]*(utc|UTC)\)"
    r"|.*\.fromisoformat\(.*\+00:00.\)\)"
)


class Time(Struct, frozen=True):
    text: str
    zone: Zone | None
    column: str = ""
    """For an attribute of an object, its name. A model may tell its zone."""


class TimeComparison(Struct, frozen=True):
    """Two times that are ordered or subtracted, of which at least one has a known zone."""

    left: Time
    right: Time
    line: int


def read_comparisons(file: FileText) -> list[TimeComparison]:
    comparisons = []
    for node in nodes_of(file.whole_tree(), "comparison_operator", "binary_operator"):
        parts = node.children()
        if len(parts) != 3 or parts[1].kind() not in ("<", "<=", ">", ">=", "-"):
            continue
        left, right = _time(parts[0]), _time(parts[2])
        if left.zone or right.zone:
            comparisons.append(TimeComparison(left, right, line_of(node)))
    return comparisons


def read_time_columns(file: FileText) -> dict[str, set[Zone | None]]:
    """Return the zones that the file's models give to each attribute. None is for one that does not say."""
    columns: dict[str, set[Zone | None]] = {}
    for field in file.whole_tree().find_all(kind="assignment", regex=r"^\w+(: [^=]+)? = [\w.]*([cC]olumn|Field)\("):
        zone: Zone | None = None
        if "timezone=True" in field.text():
            zone = "aware"
        elif re.search(r"\bDateTime(\(\)|\(timezone=False\))?\s*[,)]", field.text()):
            zone = "naive"
        columns.setdefault(field_text(field, "left"), set()).add(zone)
    return columns


def read_dataclass_fields(file: FileText) -> set[str]:
    fields = set()
    for definition in file.whole_tree().find_all(kind="decorated_definition", regex=r"^@(dataclasses\.)?dataclass\b"):
        for field in definition.find_all(kind="assignment"):
            fields.add(field_text(field, "left"))
    return fields


def _time(node: "SgNode") -> Time:
    # A class's attribute, as in `Order.paid_at`, builds SQL and compares nothing in Python.
    attribute = re.fullmatch(r"(?:self\.)?[a-z_]\w*\.(\w+)", node.text())
    return Time(node.text(), _zone(node), attribute[1] if attribute else "")


def _zone(node: "SgNode") -> Zone | None:
    parts = named_children(node)
    if node.kind() == "parenthesized_expression":
        return _zone(parts[0])
    if node.kind() == "binary_operator" and "timedelta(" in parts[-1].text():
        return _zone(parts[0])
    if node.kind() == "identifier" or re.fullmatch(r"self\.\w+", node.text()):
        value = _only_value(node)
        return _zone(value) if value else None
    if node.kind() == "call" and _NAIVE_CALL.fullmatch(node.text()):
        return "naive"
    if node.kind() == "call" and _AWARE_CALL.fullmatch(node.text()):
        return "aware"
    return None


def _only_value(name: "SgNode") -> "SgNode | None":
    """Return the value of a variable or a field that is set just once, further up."""
    scope = _scope_of(name)
    if scope is None or name.text() in re.findall(r"\w+", field_text(scope, "parameters")):
        return None
    assignments = scope.find_all(kind="assignment", has={"field": "left", "regex": f"^{re.escape(name.text())}$"})
    if len(assignments) != 1 or span_of(assignments[0])[1] > span_of(name)[0]:
        return None
    return assignments[0].field("right")


def _scope_of(name: "SgNode") -> "SgNode | None":
    """Return the code that sets this name: the class of a field, the file of a constant, or else the function."""
    kind = "function_definition"
    if name.kind() == "attribute":
        kind = "class_definition"
    elif name.text().isupper():
        kind = "module"
    for ancestor in name.ancestors():
        if ancestor.kind() == kind:
            return ancestor
    return None
