"""Options, input and output that several commands share."""

import argparse
import dataclasses
import json
import sys
from pathlib import Path
from typing import Any

from leadtech_bmad_mcp.project.project import Project, open_project
from leadtech_bmad_mcp.project.text import DOCUMENT_LIMIT, read_bytes, refuse_over


def add_format(parser: argparse.ArgumentParser, *others: str) -> None:
    parser.add_argument("--format", choices=["text", "json", *others], default="text", help="default: text")


def add_rules(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rules", type=Path, metavar="DIR", help="use only the rule files under DIR")


def current_project(args: argparse.Namespace) -> Project:
    return open_project(Path.cwd(), getattr(args, "rules", None))


def read_input(name: str, limit: int = DOCUMENT_LIMIT) -> bytes:
    """A file, or standard input for `-`."""
    if name != "-":
        return read_bytes(Path(name), limit)
    data = sys.stdin.buffer.read(limit + 1)
    refuse_over(len(data), limit, "Standard input")
    return data


def print_json(result: Any) -> None:
    """Print dataclasses as the MCP tools return them."""
    print(json.dumps(result, indent=2, default=dataclasses.asdict))
