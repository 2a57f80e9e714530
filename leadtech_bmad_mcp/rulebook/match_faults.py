"""What can be wrong with one `match`. Each fault comes with the keys that lead to it."""

import re
from collections.abc import Iterator
from typing import Any

from ast_grep_py import SgRoot

from leadtech_bmad_mcp.change.languages import LANGUAGES, PARSED_LANGUAGES
from leadtech_bmad_mcp.project.records import fields_of
from leadtech_bmad_mcp.project.regexes import regex_fault
from leadtech_bmad_mcp.project.yamlfile import Place, suggestion
from leadtech_bmad_mcp.rulebook.matchers import ast_config
from leadtech_bmad_mcp.rulebook.model import Match, PlanMatch
from leadtech_bmad_mcp.rulebook.named_check import CheckTable

KeyFault = tuple[Place, str]
"""The keys that lead to a fault, and what is wrong there."""

_MATCHERS = ("ast", "regex", "check", "compare", "imports", "plan", "changed")
_FILE_KEYS = {"languages", "kinds", "files", "exclude", "exclude_roles", "trigger"}
_EXCUSE_REGEXES = ("unless", "when_file", "unless_file", "when_package", "unless_package", "unless_reached")
_EXCUSE_KEYS = {*_EXCUSE_REGEXES, "unless_near"}
_TEXT_KEYS = {
    *_FILE_KEYS,
    *_EXCUSE_KEYS,
    "note_when",
    "flag_when",
    "note_roles",
    "note_asked",
    "note_habit",
    "note_uncalled",
    "side",
    "certain",
    "secret",
}
_KEYS_OF_ALL = {"level", "strict", "replaces"}
_KEYS_OF = {
    "ast": {*_TEXT_KEYS, "constraints", "utils"},
    "regex": {*_TEXT_KEYS, "within", "subject"},
    "check": _TEXT_KEYS,
    "compare": _FILE_KEYS,
    "imports": {"languages", "kinds", "exclude", "exclude_roles", "certain"},
    "plan": {"certain"},
    "changed": {"kinds", "exclude", "exclude_roles", "certain", "trigger"},
}
_NAMED_AS = {
    "file": "check: NAME",
    "compare": "compare: NAME",
    "patch": "changed: {check: NAME}",
    "plan": "plan: {check: NAME}",
    "condition": "applies_when: [NAME]",
}
_AST_PARTS = ("all", "any", "not", "has", "inside", "follows", "precedes", "stopBy", "ofRule", "nthChild")
_AST_KEYS = {*_AST_PARTS, "pattern", "kind", "regex", "range", "matches", "field", "position", "reverse"}


def match_faults(match: Match, checks: CheckTable) -> Iterator[KeyFault]:
    yield from _key_faults(match)
    for language in match.languages:
        if language not in LANGUAGES:
            yield ("languages",), f"unknown language `{language}`{suggestion(language, LANGUAGES)}"
    for keys, regex in _regexes(match):
        fault = regex_fault(regex)
        if fault:
            yield keys, f"bad regex: {fault}"
    for part, condition in (("plan", match.plan), ("changed", match.changed)):
        if condition and not any(fields_of(condition).values()):
            yield (part,), f"`{part}` has no condition"
    if match.imports and not (match.imports.to and all(match.imports.to)):
        yield ("imports", "to"), "`to` needs the globs or the packages that may not be imported"
    if match.unless_near and match.unless_near.lines < 0:
        yield ("unless_near", "lines"), "`lines` cannot be negative"
    yield from _context_faults(match)
    yield from _check_faults(match, checks)
    if match.plan:
        yield from _plan_faults(match.plan)
    if match.ast:
        yield from _ast_faults(match)


def _key_faults(match: Match) -> Iterator[KeyFault]:
    defaults = fields_of(Match())
    given = {key for key, value in fields_of(match).items() if value != defaults[key]}
    matchers = [key for key in _MATCHERS if key in given]
    if len(matchers) != 1 or not getattr(match, matchers[0]):
        yield (), f"a match needs exactly one of {', '.join(_MATCHERS)}"
        return
    matcher = matchers[0]
    for key in sorted(given - {matcher} - _KEYS_OF[matcher] - _KEYS_OF_ALL):
        yield (key,), f"`{key}` has no effect beside `{matcher}`"


def _context_faults(match: Match) -> Iterator[KeyFault]:
    if match.flag_when and not (match.level or match.note_when):
        yield ("flag_when",), "`flag_when` has no effect without `level: note` or `note_when`"
    for key in ("note_when", "flag_when"):
        for index, context in enumerate(getattr(match, key)):
            fault = regex_fault(context.regex)
            if fault:
                yield (key, index, "regex"), f"bad regex: {fault}"
            if context.lines < 0:
                yield (key, index, "lines"), "`lines` cannot be negative"


def _plan_faults(plan: PlanMatch) -> Iterator[KeyFault]:
    if plan.parts and not (plan.when or plan.unless):
        yield ("plan", "parts"), "`parts` has no effect without `when` or `unless`"
    if plan.each is None:
        return
    if plan.check:
        yield ("plan", "each"), "`each` has no effect beside `check`"
    if plan.each.of == "line" and not plan.each.parts:
        yield ("plan", "each"), "`each` needs the `parts` whose lines it reads, or `of: criterion`"
    if plan.each.of == "criterion" and plan.each.parts:
        yield ("plan", "each", "parts"), "`parts` has no effect beside `of: criterion`"


def _check_faults(match: Match, checks: CheckTable) -> Iterator[KeyFault]:
    if match.named_check is None:
        return
    name, kind = match.named_check
    if name not in checks:
        yield (), f"there is no check named `{name}`"
    elif checks[name].kind != kind:
        yield (), f"the check `{name}` is for another kind of match; name it as `{_NAMED_AS[checks[name].kind]}`"


def _ast_faults(match: Match) -> Iterator[KeyFault]:
    if not match.languages:
        yield ("ast",), "`ast` needs `languages`"
    # ast-grep passes over a misspelt key below the top level.
    parts: list[tuple[Place, Any]] = [(("ast",), match.ast)]
    parts += [(("utils", name), rule) for name, rule in match.utils.items()]
    parts += [(("constraints", name), rule) for name, rule in match.constraints.items()]
    unknown = [fault for place, part in parts for fault in _unknown_ast_keys(place, part)]
    yield from unknown
    for language in match.languages:
        if language in LANGUAGES - PARSED_LANGUAGES:
            yield ("languages",), f"ast-grep cannot parse {language}; use `regex` (for scripts, name `typescript`)"
        elif language in PARSED_LANGUAGES and not unknown:
            try:
                SgRoot("", language).root().find(ast_config(match))
            except Exception as error:  # noqa: BLE001 - the library raises this very class
                reason = str(error).partition("Stack backtrace")[0].strip().split("\n")[-1]
                yield ("ast",), f"bad pattern for {language}: {re.sub(r'^ *[0-9]+: ', '', reason)}"


def _unknown_ast_keys(place: Place, rule: Any) -> Iterator[KeyFault]:
    if isinstance(rule, list):
        for index, part in enumerate(rule):
            yield from _unknown_ast_keys((*place, index), part)
    if not isinstance(rule, dict):
        return
    for key, part in rule.items():
        if key not in _AST_KEYS:
            yield (*place, key), f"unknown key `{key}` in an ast-grep rule"
        elif key in _AST_PARTS:
            yield from _unknown_ast_keys((*place, key), part)


def _regexes(match: Match) -> Iterator[tuple[Place, str]]:
    for key in ("regex", "subject", *_EXCUSE_REGEXES, "note_asked", "note_habit"):
        regex = getattr(match, key)
        if regex:
            yield (key,), regex
    yield from _listed_regexes(("trigger",), match.trigger)
    if match.unless_near:
        yield ("unless_near", "regex"), match.unless_near.regex
    if match.plan:
        yield from _listed_regexes(("plan", "when"), match.plan.when)
        yield from _listed_regexes(("plan", "unless"), match.plan.unless)
    if match.plan and match.plan.each:
        each = match.plan.each
        yield from _listed_regexes(("plan", "each", "holds"), each.holds)
        yield from _listed_regexes(("plan", "each", "unless"), each.unless)
        yield ("plan", "each", "ignore"), each.ignore or ""


def _listed_regexes(place: Place, regexes: list[str]) -> Iterator[tuple[Place, str]]:
    for index, regex in enumerate(regexes):
        yield (*place, index), regex
