"""List, show, test or write rules."""

import argparse
from typing import Any

from leadtech_bmad_mcp.checks.table import CHECKS
from leadtech_bmad_mcp.cli.new_rule import configure_new
from leadtech_bmad_mcp.cli.options import add_format, add_rules, current_project, print_json
from leadtech_bmad_mcp.cli.terminal import count, paint
from leadtech_bmad_mcp.gates.policy import Policy, load_policy
from leadtech_bmad_mcp.project.records import fields_of
from leadtech_bmad_mcp.project.text import printable
from leadtech_bmad_mcp.rulebook.examples import failing_examples
from leadtech_bmad_mcp.rulebook.loading import load_rulebook
from leadtech_bmad_mcp.rulebook.model import Rule
from leadtech_bmad_mcp.rulebook.reference import describe_rule, rule_reference

_LEVEL_STYLES = {"block": "red", "flag": "yellow", "note": "cyan", "advice": "blue", "off": "dim"}


def configure(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    listing = actions.add_parser("list", help="every rule, with its level here")
    listing.add_argument("--domain", metavar="D", help="only this domain")
    listing.set_defaults(action=_list)
    show = actions.add_parser("show", help="one rule, with its examples")
    show.add_argument("id", metavar="ID")
    show.set_defaults(action=_show)
    test = actions.add_parser("test", help="run the rules' examples")
    test.add_argument("ids", nargs="*", metavar="ID", help="default: every rule")
    test.set_defaults(action=_test)
    new = actions.add_parser("new", help="turn a lesson into a red flag, and replay it")
    configure_new(new)
    for action in (listing, show, test, new):
        add_rules(action)
        add_format(action, *(["markdown"] if action is listing else []))


def run(args: argparse.Namespace) -> int:
    return int(args.action(args))


def _list(args: argparse.Namespace) -> int:
    policy = load_policy(current_project(args))
    domain = args.domain and policy.rulebook.domain(args.domain)
    rules = [rule for _, rule in sorted(policy.rulebook.rules.items()) if domain in (None, rule.domain)]
    if args.format == "json":
        print_json([_summary(policy, rule) for rule in rules])
    elif args.format == "markdown":
        print(rule_reference(rules), end="")
    else:
        width = max((len(rule.id) for rule in rules), default=0)
        for rule in rules:
            level = _level(policy, rule)
            print(f"{paint(f'{level:6}', _LEVEL_STYLES[level])}  {rule.id:{width}}  {printable(rule.title)}")
    return 0


def _show(args: argparse.Namespace) -> int:
    policy = load_policy(current_project(args))
    rule = policy.rulebook.rule(args.id)
    if args.format == "json":
        print_json(fields_of(rule) | _summary(policy, rule))
    else:
        text = f"{describe_rule(rule)}\nLevel here: {_level(policy, rule)}. Defined at {rule.source}:{rule.line}."
        print("\n".join(map(printable, text.split("\n"))))
    return 0


def _test(args: argparse.Namespace) -> int:
    rulebook = load_rulebook(current_project(args), CHECKS, refuse_dead=False)
    rules = [rule for rule in map(rulebook.rule, args.ids or rulebook.rules) if rule.match]
    failures = [failure for rule in rules for failure in failing_examples(rule, rulebook.detectors_of(rule.id))]
    examples = sum(len(rule.examples.all) for rule in rules)
    if args.format == "json":
        print_json({"rules": len(rules), "examples": examples, "failures": failures})
    else:
        for failure in failures:
            print(printable(f"{failure.source}:{failure.line}: {failure.rule}: {failure.problem}: {failure.example}"))
        print(f"{count(len(rules), 'rule')}, {count(examples, 'example')}, {len(failures)} failed")
    return 1 if failures else 0


def _level(policy: Policy, rule: Rule) -> str:
    level = policy.level(rule)
    return level if rule.match or level == "off" else "advice"


def _summary(policy: Policy, rule: Rule) -> dict[str, Any]:
    keys = ("id", "title", "domain", "section", "source", "line")
    return {key: getattr(rule, key) for key in keys} | {"level": _level(policy, rule)}
