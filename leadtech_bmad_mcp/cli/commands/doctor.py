"""Prove the wiring: start the server and the hook as each client would, and resolve BMAD's overrides."""

import argparse

from leadtech_bmad_mcp.cli.options import add_format, current_project, print_json
from leadtech_bmad_mcp.cli.terminal import count, paint
from leadtech_bmad_mcp.project.text import printable
from leadtech_bmad_mcp.wiring.doctor.diagnosis import Diagnosis, diagnose

_COLOURS = {"ok": "green", "warn": "yellow", "fail": "red"}


def configure(parser: argparse.ArgumentParser) -> None:
    add_format(parser)


def run(args: argparse.Namespace) -> int:
    diagnosis = diagnose(current_project(args))
    if args.format == "json":
        print_json(diagnosis)
    else:
        _show(diagnosis)
    return 0 if diagnosis.healthy else 1


def _show(diagnosis: Diagnosis) -> None:
    width = max(len(check.subject) for check in diagnosis.checks)
    for check in diagnosis.checks:
        lines = [*map(printable, check.detail.split("\n"))]
        lines += [f"{paint('fix:', 'cyan')} {printable(check.fix)}"] if check.fix else []
        label = f"{paint(f'{check.status:4}', _COLOURS[check.status])}  {check.subject:{width}}  "
        print(label + f"\n{'':{width + 8}}".join(lines))
    statuses = [check.status for check in diagnosis.checks]
    print(f"\n{count(statuses.count('fail'), 'failure')}, {count(statuses.count('warn'), 'warning')}.")
