"""What a user's rule takes from the built-in rules: word lists, and the patterns that stand for retired checks."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from leadtech_bmad_mcp.project.records import fields_of, replace
from leadtech_bmad_mcp.rulebook.model import Match, Rule
from leadtech_bmad_mcp.rulebook.named_check import CheckTable

BuiltInRules = Callable[[], Iterable[Rule]]
"""It is called only for a rule that lacks something."""
Part = TypeVar("Part")


def inherited_words(check: str, built_in: BuiltInRules) -> dict[str, list[str]]:
    """Returns the lists of the first built-in rule that names this check."""
    for rule in built_in():
        if check in rule.check_names:
            return rule.words
    return {}


def current_matches(match: Match, checks: CheckTable, built_in: BuiltInRules) -> list[Match]:
    """Returns the match itself or, if it names a retired check, the built-in matches that replace that check."""
    if match.named_check is None or match.named_check[0] in checks:
        return [match]
    name = match.named_check[0]
    successors = []
    for rule in built_in():
        successors += [other for other in rule.match if other.replaces == name]
    return [_overlaid(successor, match) for successor in successors] or [match]


def _overlaid(successor: Part, copy: Any) -> Part:
    """Returns the successor with each key that the user's copy sets, apart from the name of the check."""
    defaults = fields_of(type(copy)())
    keys = {}
    for key, value in fields_of(copy).items():
        if key in ("check", "compare") or value == defaults[key]:
            continue
        inherited = getattr(successor, key)
        if key in ("plan", "changed") and inherited:
            keys[key] = _overlaid(inherited, value)
        elif key in ("when", "unless") and isinstance(value, list):
            keys[key] = list(dict.fromkeys(inherited + value))
        else:
            keys[key] = value
    return replace(successor, **keys)
