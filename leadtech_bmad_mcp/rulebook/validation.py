"""From one rule file to its rules, with every fault reported at its line."""

import re
from collections.abc import Iterator
from typing import Any, get_args

from leadtech_bmad_mcp.change.kinds import Classifier, Kind
from leadtech_bmad_mcp.change.languages import LANGUAGES, language_of
from leadtech_bmad_mcp.project.config import PHASES
from leadtech_bmad_mcp.project.globs import glob_regex
from leadtech_bmad_mcp.project.records import Strict, fields_of, replace
from leadtech_bmad_mcp.project.regexes import regex_fault
from leadtech_bmad_mcp.project.yamlfile import Place, YamlFile, parse_yaml
from leadtech_bmad_mcp.rulebook.detector import Detector
from leadtech_bmad_mcp.rulebook.inheritance import BuiltInRules, current_matches, inherited_words
from leadtech_bmad_mcp.rulebook.match_faults import KeyFault, match_faults
from leadtech_bmad_mcp.rulebook.model import Match, Rule, RuleEntry, Section
from leadtech_bmad_mcp.rulebook.named_check import CheckTable, NamedCheck
from leadtech_bmad_mcp.rulebook.triggers import derive_triggers
from leadtech_bmad_mcp.rulebook.words import Words

_ALIASES = {"c#": "csharp", "c++": "cpp", "golang": "go", "shell": "bash", "terraform": "hcl"}


class _RuleFile(Strict, frozen=True):
    domain: str
    patterns: list[Any] = []
    red_flags: list[Any] = []
    blocking_rules: list[Any] = []


def read_rule_file(
    data: bytes, name: str, checks: CheckTable, built_in: BuiltInRules
) -> tuple[list[tuple[Rule, list[Detector]]], list[str]]:
    """Returns the file's rules with their detectors, and its problems."""
    file = parse_yaml(data, name)
    if file.data is None:
        return [], file.problems or [f"{name}:1: the file is empty"]
    content = file.typed(_RuleFile, file.data)
    if not isinstance(file.data, dict):
        return [], file.problems
    domain = content.domain.lower() if content else ""
    rules = []
    for section in get_args(Section):
        for index, value in enumerate(file.data.get(section) or ()):
            place = (section, index)
            _expand_text_examples(value)
            entry = file.typed(RuleEntry, value, place)
            if entry:
                rule = Rule(**fields_of(entry), domain=domain, section=section, source=name, line=file.line(place))
                rules.append(_checked(file, place, rule, checks, built_in))
    return rules, file.problems


def _expand_text_examples(entry: Any) -> None:
    """Turns each example that is only text into `{code: text}`."""
    if not isinstance(entry, dict) or not isinstance(entry.get("examples"), dict):
        return
    for key, items in entry["examples"].items():
        listed = items or []
        if not isinstance(listed, list):
            listed = [listed]
        entry["examples"][key] = [{"code": item} if isinstance(item, str) else item for item in listed]


def _checked(
    file: YamlFile, place: Place, rule: Rule, checks: CheckTable, built_in: BuiltInRules
) -> tuple[Rule, list[Detector]]:
    """Returns the rule as it runs, with a detector for each sound match. Its faults are reported on the file."""
    numbered = []
    for index, match in enumerate(rule.match):
        numbered += [(index, _normalised(current)) for current in current_matches(match, checks, built_in)]
    rule = replace(rule, match=[match for _, match in numbered])

    word_faults = list(_word_faults(rule, checks))
    faults: list[KeyFault] = [((key,), problem) for key, problem in _rule_faults(rule, checks)]
    faults += [(("words", *keys), problem) for keys, problem in word_faults]
    detectors = []
    for index, match in numbered:
        # A single match need not be in a list.
        at: Place = ("match", index) if (*place, "match", index) in file.lines else ("match",)
        own_faults = list(match_faults(match, checks))
        check = None
        if match.named_check and not own_faults:
            check = _with_words(match.named_check[0], rule, checks, built_in)
            missing = [name for name in check.lists if name not in check.words.lists]
            own_faults += [((), f"its check needs the list `{name}` under `words`") for name in missing]
            rule = replace(rule, words=check.words.lists)
        globs = _glob_regexes(match, own_faults)
        faults += [((*at, *keys), problem) for keys, problem in own_faults]
        if not own_faults and not word_faults:
            detectors.append(Detector(rule.id, match, _kinds(match), _triggers(match), globs, check))
    for name in rule.applies_when:
        if name in checks:
            rule = replace(rule, words=_with_words(name, rule, checks, built_in).words.lists)
    for keys, problem in faults:
        file.report((*place, *keys), f"{rule.id}: {problem}")
    return rule, detectors


def _glob_regexes(match: Match, faults: list[KeyFault]) -> dict[str, str]:
    """Returns the regex of each list of globs in the match, and adds a fault for each list that has none."""
    regexes = {}
    for key, globs in _glob_lists(match).items():
        try:
            regexes[key] = glob_regex(globs)
        except ValueError as error:
            faults.append(((key,), str(error)))
    return regexes


def _with_words(name: str, rule: Rule, checks: CheckTable, built_in: BuiltInRules) -> NamedCheck:
    """Returns the check with the rule's lists, and with the built-in ones that the rule leaves out."""
    check = checks[name]
    lists = rule.words
    if not set(check.lists) <= set(lists):
        lists = inherited_words(name, built_in) | lists
    return replace(check, words=Words(lists))


def _word_faults(rule: Rule, checks: CheckTable) -> Iterator[KeyFault]:
    known: set[str] = set()
    for name in rule.check_names:
        if name in checks:
            known.update(checks[name].lists)
    for name, entries in rule.words.items():
        if name not in known:
            choices = ", ".join(f"`{other}`" for other in sorted(known)) or "none"
            yield (name,), f"no check of this rule reads a list `{name}`; they read {choices}"
        for index, entry in enumerate(entries):
            fault = regex_fault(entry)
            if fault:
                yield (name, index), f"bad regex in `{name}`: {fault}"
            elif not entry:
                yield (name, index), f"an empty entry in `{name}` would match everywhere"


def _rule_faults(rule: Rule, checks: CheckTable) -> Iterator[tuple[str, str]]:
    if not re.fullmatch(r"\w[\w./-]*", rule.id, re.ASCII):
        yield "id", "an id is letters, digits, dots and dashes, such as `backend.open-redirect`"
    if rule.phase not in PHASES:
        yield "phase", "`phase` must be 1, 2 or 3"
    if rule.section == "blocking_rules" and not rule.match:
        yield "id", "a blocking rule needs `match`"
    if rule.section == "patterns" and rule.match:
        yield "match", "a pattern has no `match`; move it to `red_flags`"
    if rule.match and not rule.examples.all:
        yield "examples", "a rule with `match` needs `examples`, with `bad` and `good` ones"
    if rule.level and (rule.section != "red_flags" or not rule.match):
        yield "level", "only a rule in `red_flags` that has a `match` can be a note"
    conditions = [name for name, check in checks.items() if check.kind == "condition"]
    for name in rule.applies_when:
        if name not in conditions:
            yield "applies_when", f"there is no condition `{name}`; choose from {', '.join(conditions)}"


def _normalised(match: Match) -> Match:
    parts = {key: _ast_scalars(getattr(match, key)) for key in ("ast", "constraints", "utils")}
    # A YAML block keeps its last line end, which the regex would then ask for.
    regex = match.regex and match.regex.removesuffix("\n")
    return replace(match, languages=[_full_name(name) for name in match.languages], regex=regex, **parts)


def _kinds(match: Match) -> tuple[Kind, ...]:
    """Returns the kinds that the match names. Else the project's own files, and others that a glob plainly asks for."""
    if match.kinds:
        return tuple(match.kinds)
    kinds: list[Kind] = ["source", "test", "config"]
    globs = match.changed.any if match.changed else match.files
    if globs or "markdown" in match.languages:
        kinds += ["docs", "artefact"]
    if match.imports:
        # A test crosses boundaries to set up its subject.
        kinds = ["source"]
        globs = match.imports.from_
    for glob in globs:
        sample = glob.replace("*", "x")
        if sample.endswith("/"):
            sample += "x"
        kinds.append(Classifier().kind(sample))
    return tuple(kinds)


def _ast_scalars(part: Any, key: str = "") -> Any:
    """Returns an ast-grep rule with the few values converted that ast-grep does not take as text."""
    if isinstance(part, dict):
        return {name: _ast_scalars(value, name) for name, value in part.items()}
    if isinstance(part, list):
        return [_ast_scalars(value) for value in part]
    if key == "reverse" and part in ("true", "false"):
        return part == "true"
    if key in ("line", "column") and str(part).isdecimal():
        return int(part)
    return part


def _full_name(language: str) -> str:
    """Returns `typescript` for `ts` and for `TypeScript`, as ast-grep does."""
    name = _ALIASES.get(language.lower(), language.lower())
    if name in LANGUAGES:
        return name
    return language_of(f"file.{name}") or name


def _glob_lists(match: Match) -> dict[str, list[str]]:
    lists = {"files": match.files, "exclude": match.exclude}
    changed = match.changed
    if changed:
        lists |= {"any": changed.any, "none": changed.none, "only": changed.only}
    if match.imports:
        lists |= {"from": match.imports.from_, "to": match.imports.to_globs}
    return {key: globs for key, globs in lists.items() if globs}


def _triggers(match: Match) -> tuple[str, ...]:
    if match.trigger:
        return tuple(match.trigger)
    if match.ast:
        derived = [trigger for trigger in derive_triggers(match.ast) if not regex_fault(trigger)]
        # PHP's keywords have no case.
        return tuple(f"(?i){trigger}" if "php" in match.languages else trigger for trigger in derived[:3])
    # Blanking can bring a match about, so only a regex on the plain text is its own trigger.
    if match.regex and match.within == "anywhere":
        return (match.regex,)
    return ()
