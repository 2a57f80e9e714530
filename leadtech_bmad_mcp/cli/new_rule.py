"""`leadtech rules new`."""

import argparse
import os
from pathlib import Path

from leadtech_bmad_mcp.cli.options import current_project, print_json, text_or_stdin
from leadtech_bmad_mcp.cli.replay_view import render_replay
from leadtech_bmad_mcp.cli.terminal import count
from leadtech_bmad_mcp.project.records import fields_of
from leadtech_bmad_mcp.project.text import printable, read_text


def configure_new(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--lesson",
        required=True,
        metavar="LESSON",
        help="the id of a lesson or a standard, its title, or the lesson in a sentence",
    )
    snippet = "code, or a file that holds it; repeatable"
    parser.add_argument("--bad", action="append", default=[], metavar="CODE", help=f"what to flag: {snippet}")
    parser.add_argument("--good", action="append", default=[], metavar="CODE", help=f"what to pass: {snippet}")
    matcher = parser.add_mutually_exclusive_group(required=True)
    matcher.add_argument("--pattern", help="an ast-grep pattern, such as '$DB.query($$$ARGS)'")
    matcher.add_argument("--regex", help="an RE2 regex")
    matcher.add_argument(
        "--imports", action="append", default=[], metavar="M", help="a package or a glob not to import; repeatable"
    )
    parser.add_argument("--files", action="append", default=[], metavar="GLOB", help="only these files; repeatable")
    parser.add_argument("--exclude", action="append", default=[], metavar="GLOB", help="not these files; repeatable")
    parser.add_argument(
        "--language", action="append", metavar="L", help="repeatable; default for a pattern: TypeScript and JavaScript"
    )
    parser.add_argument("--id", help="default: from the lesson's domain and title")
    parser.set_defaults(action=_new)


def _new(args: argparse.Namespace) -> int:
    # The other actions of `rules` need none of curation.
    from leadtech_bmad_mcp.curation.lesson_rule import RuleRequest, new_rule, unmatched_globs
    from leadtech_bmad_mcp.pilot.replay import replay

    bad, good = ([_snippet(argument) for argument in given] for given in (args.bad, args.good))
    request = RuleRequest(
        args.lesson, bad, good, args.pattern, args.regex, args.language, args.id, args.imports, args.files, args.exclude
    )
    project = current_project(args)
    rule = new_rule(project, request)
    history = replay(project, only_rule=rule.id) if project.repository else None
    if args.format == "json":
        print_json(fields_of(rule) | {"replay": history})
        return 0
    print(f"Wrote {rule.id} to {printable(rule.path)}. Its {count(rule.examples, 'example')} hold.\n")
    print(render_replay(history, samples=10) if history else "There is no git history to replay it on.")
    if history:
        for glob in unmatched_globs(project, args.files):
            print(f"No file of this project matches `{printable(glob)}`. If that is a slip, mend it in the rule.")
    print(f"\nIt is a red flag. To make it block, add `{rule.id}: block` under `rules` in .leadtech/config.yaml.")
    return 0


def _snippet(argument: str) -> str:
    return read_text(Path(argument)) if os.path.isfile(argument) else text_or_stdin(argument)
