"""Options, input and output that several commands share."""

import argparse
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from leadtech_bmad_mcp.gates.stories import load_story
from leadtech_bmad_mcp.project.project import Project, open_project, project_of_story
from leadtech_bmad_mcp.project.records import fields_of
from leadtech_bmad_mcp.project.text import DOCUMENT_LIMIT, decode, read_bytes, refuse_over

if TYPE_CHECKING:
    from leadtech_bmad_mcp.story.model import Story


def add_format(parser: argparse.ArgumentParser, *others: str) -> None:
    parser.add_argument("--format", choices=["text", "json", *others], default="text", help="default: text")


def add_rules(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rules", type=Path, default=argparse.SUPPRESS, metavar="DIR", help="use only the rule files under DIR"
    )


def current_project(args: argparse.Namespace, story: str | Path | None = None) -> Project:
    """The project around the working directory, or the linked worktree or package that holds `story`."""
    project = open_project(Path.cwd(), getattr(args, "rules", None))
    if story is None or story == "-":
        return project
    return project_of_story(project, Path(story))


def read_input(name: str, limit: int = DOCUMENT_LIMIT) -> bytes:
    """A file, or standard input for `-`."""
    if name != "-":
        return read_bytes(Path(name), limit)
    data = sys.stdin.buffer.read(limit + 1)
    refuse_over(len(data), limit, "Standard input")
    return data


def text_or_stdin(argument: str) -> str:
    return decode(read_input("-"), "Standard input").text if argument == "-" else argument


def story_argument(project: Project, name: str) -> "Story":
    if name == "-":
        return load_story(project, text=decode(read_input(name), "Standard input").text)
    return load_story(project, Path(name))


def print_json(result: Any) -> None:
    """Print records as the MCP tools return them."""
    print(json.dumps(result, indent=2, default=fields_of))
