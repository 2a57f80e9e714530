"""Tells from the code around a value whether the program can do without it. It reads JavaScript and Python."""

import re

from ast_grep_py import SgNode

from leadtech_bmad_mcp.codebase.environment.model import Need, strongest
from leadtech_bmad_mcp.codebase.nodes import field_text, named_children

_WRAPPERS = {
    "parenthesized_expression",
    "as_expression",
    "satisfies_expression",
    "await_expression",
    "named_expression",
}
_CONVERSIONS = {"Number", "parseInt", "parseFloat", "Number.parseInt"}
_ASSIGNMENTS = ("variable_declarator", "assignment")
_ALTERNATIVES = {"||", "??", "or"}
_CHOICE = re.compile(r"""(?i)\(?[\w.]*(?:provider|driver|backend|mode) ===? ["'][\w-]+["']\)?""")
# A function that turns a text into a setting has an answer for a missing one.
_INTERPRETS = re.compile(r"(?i)bool|parse\w|flag")
_IS_MISSING = r"(?:(?<![!=])===?| is) (?:None|undefined)$"
# Code that logs an error and gives up has failed as surely as code that throws.
_STOPS = re.compile(r"(?s)\b(?:throw|raise|exit|50[03])\b|\A(?=.*\b(?:console|log|logger)\.error\().*\breturn\b")


def need_of(value: SgNode) -> Need:
    """Where the value is put in a variable, that variable's uses decide."""
    value = _outermost(value)
    if any(map(_is_for_one_choice, value.ancestors())):
        return "optional"
    holder = value.parent()
    if holder is None or holder.kind() not in _ASSIGNMENTS:
        return _need_at(value)
    name = holder.field("name") or holder.field("left")
    if name is None or name == value:
        return "optional"
    return need_of_variable(name)


def need_of_variable(name: SgNode) -> Need:
    scopes = ("statement_block", "program", "function_definition", "module")
    scope = next(node for node in name.ancestors() if node.kind() in scopes)
    uses = [node for node in scope.find_all(kind="identifier", regex=f"^{re.escape(name.text())}$") if node != name]
    return strongest([_need_at(_outermost(use)) for use in uses])


def _is_for_one_choice(node: SgNode) -> bool:
    """Tell whether this branch serves one of several providers or modes, which a set-up need not choose."""
    if node.kind() == "switch_case":
        return "prod" not in field_text(node, "value")
    choice = _CHOICE.fullmatch(field_text(node, "condition"))
    return choice is not None and "prod" not in choice[0]


def _outermost(value: SgNode) -> SgNode:
    """Return the value with the brackets, casts and conversions to a number around it."""
    for parent in value.ancestors():
        call = parent.parent()
        is_converted = parent.kind() == "arguments" and call and field_text(call, "function") in _CONVERSIONS
        is_conversion = value.kind() == "arguments"
        if not (parent.kind() in _WRAPPERS or is_converted or is_conversion):
            break
        value = parent
    return value


def _need_at(value: SgNode) -> Need:
    parent = value.parent() or value
    kind = parent.kind()
    operator = field_text(parent, "operator")
    if kind in ("non_null_expression", "template_substitution", "interpolation"):
        return "assumed"
    if kind in ("pair", "keyword_argument", "public_field_definition"):
        return _need_of_field(parent, field_text(parent, "key") or field_text(parent, "name"))
    if kind == "assignment_expression" and field_text(parent, "left").startswith("this."):
        return _need_of_field(parent, field_text(parent, "left").rpartition(".")[2])
    is_cast_as_optional = value.kind() == "as_expression" and value.text().endswith("| undefined")
    if is_cast_as_optional or _is_one_candidate(parent):
        return "optional"
    if operator in _ALTERNATIVES:
        return _need_despite_default(parent, field_text(parent, "right"))
    is_absent = operator == "!" or kind == "not_operator" or re.search(_IS_MISSING, parent.text())
    if is_absent and kind in ("unary_expression", "not_operator", "binary_expression", "comparison_operator"):
        return "demanded" if _stops_if(parent) else "optional"
    if kind == "assert_statement":
        return "demanded"
    if operator == "+":
        return "assumed"
    is_tested = operator or kind in ("comparison_operator", "conditional_expression") or "?." in _joint(parent)
    if is_tested or value in (parent.field("condition"), parent.field("left")):
        return "optional"
    if kind in ("arguments", "argument_list") and len(named_children(parent)) == 1:
        return "optional" if _INTERPRETS.search(field_text(parent.ancestors()[0], "function")) else "argument"
    return "passed on"


def _need_despite_default(value: SgNode, default: str) -> Need:
    """Return the need of a value with a default. If the default is empty, a later test of its variable counts."""
    need = need_with_default(default)
    holder = value.parent()
    if need == "blank" and holder is not None and holder.kind() in _ASSIGNMENTS:
        return strongest([need, need_of(value)])
    return need


def need_with_default(default: str) -> Need:
    """Return the need of a variable whose default is this code."""
    if default in ("''", '""'):
        return "blank"
    return "stand-in" if default.startswith(("'", '"')) else "optional"


def _joint(node: SgNode) -> list[str]:
    return [child.text() for child in node.children()[1:2]]


def _need_of_field(entry: SgNode, field: str) -> Need:
    """Where the value is put in a field of the file's own, that field's type and its uses decide."""
    name = re.escape(field)
    root = entry.ancestors()[-1]
    if re.search(rf"\b{name}(?:\?:|: *(?:Optional\[|\w+ *\| *(?:None|undefined)))", root.text()):
        return "optional"
    reads = root.find_all(kind="member_expression", regex=rf"\.{name}$") if root.kind() == "program" else []
    holders = [_outermost(read).parent() for read in reads]
    if any(holder and _copes_without(holder) for holder in holders):
        return "optional"
    return "passed on"


def _copes_without(holder: SgNode) -> bool:
    """Tell whether the code around a field's value has a fallback, or tests for it and goes on."""
    operator = field_text(holder, "operator")
    if operator == "!":
        return not _stops_if(holder)
    is_condition = holder.kind() == "if_statement" or operator == "&&"
    return is_condition or operator in _ALTERNATIVES or _is_one_candidate(holder)


def _is_one_candidate(holder: SgNode) -> bool:
    """Tell whether the value is among others that stand in for it: `[a, b].find(f)`, or `first(a, b) || c`."""
    around = holder.parent()
    if around is None:
        return False
    if holder.kind() == "array":
        return field_text(around, "property") in ("filter", "find")
    choice = around.parent()
    if holder.kind() not in ("arguments", "argument_list") or choice is None:
        return False
    return field_text(choice, "operator") in _ALTERNATIVES and choice.field("left") == around


def _stops_if(test: SgNode) -> bool:
    """Tell whether this test alone leads to an error. With `&&`, something else must be missing too."""
    for ancestor in test.ancestors():
        if ancestor.kind() == "if_statement":
            return _STOPS.search(field_text(ancestor, "consequence")) is not None
        if ancestor.kind() not in _WRAPPERS and field_text(ancestor, "operator") not in _ALTERNATIVES:
            return False
    return False
