"""Add a lesson to this project's CLAUDE.md or AGENTS.md."""

import argparse

from leadtech_bmad_mcp.cli.options import add_format, current_project, print_json, text_or_stdin
from leadtech_bmad_mcp.curation.memory import DEFAULT_SECTION, remember
from leadtech_bmad_mcp.project.text import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--content", required=True, metavar="TEXT", help="the lesson; - reads standard input")
    parser.add_argument("--section", default=DEFAULT_SECTION, metavar="HEADING", help=f"default: {DEFAULT_SECTION}")
    parser.add_argument("--dry-run", action="store_true", help="show the lines and write nothing")
    add_format(parser)


def run(args: argparse.Namespace) -> int:
    result = remember(current_project(args), args.section, text_or_stdin(args.content), args.dry_run)
    if args.format == "json":
        print_json(result)
    else:
        state = "Already in" if result.already_there else "Added to" if result.written else "Would be added to"
        print(f"{result.preview}\n\n{state} {printable(result.path)}:{result.line}.")
    return 0
