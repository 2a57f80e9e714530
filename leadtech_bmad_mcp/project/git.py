"""Calls to git, pinned against the user's settings."""

import os
import subprocess
from pathlib import Path

from leadtech_bmad_mcp.project.errors import LeadtechError

# With safecrlf, git warns once a file, which could fill the pipe of its errors.
_PINNED = ("--no-optional-locks", "--literal-pathspecs", "-c", "core.quotePath=false", "-c", "core.safecrlf=false")


def start_git(root: Path, *arguments: str) -> subprocess.Popen[bytes]:
    """Start git without waiting, so that several calls run side by side."""
    # GIT_DIFF_OPTS would win over `-U0` on the command line.
    environment = os.environ | {"GIT_DIFF_OPTS": "-u0"} if "GIT_DIFF_OPTS" in os.environ else None
    pipe = subprocess.PIPE
    try:
        command = ["git", *_PINNED, *arguments]
        return subprocess.Popen(command, cwd=root, env=environment, stdin=pipe, stdout=pipe, stderr=pipe)
    except FileNotFoundError as error:
        raise LeadtechError("git was not found. Install it, or pass the change as a diff.") from error


def output_of(process: subprocess.Popen[bytes], stdin: bytes | None = None) -> bytes:
    output, errors = process.communicate(stdin)
    if process.returncode:
        raise LeadtechError(f"git failed: {errors.decode(errors='replace').strip()}")
    return output


def git(root: Path, *arguments: str) -> str:
    """What git prints, without the last line end. A failure is a LeadtechError."""
    return os.fsdecode(output_of(start_git(root, *arguments))).removesuffix("\n")


def ask_git(root: Path, *arguments: str) -> str | None:
    """Like `git`, for a question to which failure is an answer."""
    with start_git(root, *arguments) as process:
        output, _ = process.communicate()
    return None if process.returncode else os.fsdecode(output).removesuffix("\n")
