"""Show what the reader understood of each story."""

import argparse
from collections.abc import Iterator
from typing import Any

from leadtech_bmad_mcp.cli.options import add_format, print_json, read_input
from leadtech_bmad_mcp.project.text import decode, printable, shorten
from leadtech_bmad_mcp.rulebook.secrets import redact
from leadtech_bmad_mcp.story.model import Story, Task
from leadtech_bmad_mcp.story.reader import read_story

_WIDTH = 100


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a story, or - for standard input")
    add_format(parser)


def run(args: argparse.Namespace) -> int:
    stories = [read_story(decode(read_input(name), name).text, name) for name in args.files]
    if args.format == "json":
        print_json([_as_json(story) for story in stories])
    else:
        print("\n\n".join("\n".join(map(printable, _as_lines(story))) for story in stories))
    return 0


def _as_json(story: Story) -> dict[str, Any]:
    return {
        "path": story.path,
        "title": story.title and redact(story.title),
        "status": story.status,
        "domain": story.domain,
        "acceptance_criteria": [redact(criterion.text) for criterion in story.criteria],
        "tasks": [{"text": redact(task.text), "done": task.done} for task in story.tasks],
        "files": [redact(file.path) for file in story.files],
        "baseline_commit": story.baseline_commit,
        "gate_records": story.records,
    }


def _as_lines(story: Story) -> Iterator[str]:
    yield f"{story.path}: {redact(story.title)}" if story.title else str(story.path)
    yield f"  Status: {story.status or 'none found'}"
    if story.domain:
        yield f"  Domain: {story.domain}"
    if story.baseline_commit:
        yield f"  Baseline: {story.baseline_commit}"
    yield f"  Acceptance criteria: {len(story.criteria)}"
    yield from (f"    {criterion.id}. {shorten(redact(criterion.text), _WIDTH)}" for criterion in story.criteria)
    yield f"  Tasks: {len(story.tasks)}, {sum(task.is_open for task in story.tasks)} open"
    yield from map(_task_line, story.tasks)
    yield f"  File List: {'none found' if story.file_list_line is None else len(story.files)}"
    yield from (f"    {redact(file.path)}" for file in story.files)
    yield f"  Gate records: {len(story.records)}"
    for record in story.records:
        yield "    " + " ".join(filter(None, (record.tool, record.verdict, record.timestamp, record.digest)))


def _task_line(task: Task) -> str:
    box = ("[x]" if task.done else "[ ]") if task.checkbox else "-"
    note = "" if task.done else " (review follow-up)" if task.follow_up else " (deferred)" if task.deferred else ""
    return f"    {'  ' * task.depth}{box} {shorten(redact(task.text), _WIDTH)}{note}"
