"""The `leadtech` command. Only the module of the command that runs is imported."""

import argparse
import atexit
import gc
import importlib
import io
import sys
from collections.abc import Sequence

from leadtech_bmad_mcp.cli.guarded_stream import GuardedStream
from leadtech_bmad_mcp.cli.progress import ProgressLines
from leadtech_bmad_mcp.project import progress
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.text import printable
from leadtech_bmad_mcp.rulebook.secrets import redact

WRONG_CALL = 2
COMMAND_GROUPS = {
    "for developers, their agents and CI": {
        "guide": "show what matters for a story",
        "plan": "gate a plan before coding",
        "check": "gate a change",
        "checklist": "make a role's checklist for a story",
        "propose": "add a lesson to the inbox",
        "remember": "add a lesson to the project's memory",
        "story": "show what the reader understood of each story",
    },
    "for the tech lead": {
        "init": "wire the gate into BMAD, the agents and git",
        "doctor": "prove that the wiring works",
        "override": "let one block or red flag through, as a human",
        "rules": "list, show, test or write rules",
        "replay": "run the rules over the repository's history",
        "report": "show how the pilot is going",
    },
    "for the curator of lessons": {
        "harvest": "propose lessons from what the project's reviews found",
        "triage": "decide on the lessons in the inbox",
    },
    "started by an agent's client": {
        "serve": "run the MCP server on standard input and output",
        "hook": "answer an agent's Stop hook",
    },
}
COMMANDS = [name for group in COMMAND_GROUPS.values() for name in group]


def main(argv: Sequence[str] | None = None) -> int:
    # Most objects live to the end, so looking for cycles often, or once more at exit, only costs time.
    gc.set_threshold(300_000)
    atexit.register(gc.freeze)
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.stdout = GuardedStream(sys.stdout)
    sys.stderr = GuardedStream(sys.stderr)
    progress.listener.set(ProgressLines())
    name = words[0] if words and words[0] in COMMANDS else _explain_commands(words)
    command = importlib.import_module(f"leadtech_bmad_mcp.cli.commands.{name}")
    parser = argparse.ArgumentParser(prog=f"leadtech {name}", description=command.__doc__)
    command.configure(parser)
    try:
        return int(command.run(parser.parse_args(words[1:])))
    except LeadtechError as error:
        for line in redact(str(error)).split("\n"):
            print(printable(line if line.startswith(" ") else f"error: {line}"), file=sys.stderr)
        return WRONG_CALL
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        sys.stdout = io.StringIO()  # The flush at exit would fail again.
        return 141


def serve() -> int:
    return main(["serve", *sys.argv[1:]])


def _explain_commands(words: list[str]) -> str:
    """Answer `--help`, `--version` or an unknown command."""
    from importlib.metadata import version

    parser = argparse.ArgumentParser(
        prog="leadtech",
        usage="%(prog)s [-h] [--version] COMMAND ...",
        description=_overview(),
        epilog="Run `leadtech COMMAND --help` for a command's options. In a new project, start with `leadtech init`.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=version("leadtech-bmad-mcp"))
    parser.add_argument("command", metavar="COMMAND", choices=COMMANDS, help=argparse.SUPPRESS)
    return str(parser.parse_args(words or ["--help"]).command)


def _overview() -> str:
    lines = ["A tech lead's judgement for BMAD coding agents."]
    for users, commands in COMMAND_GROUPS.items():
        lines += ["", f"commands {users}:"]
        lines += [f"  {name:<11} {summary}" for name, summary in commands.items()]
    return "\n".join(lines)
