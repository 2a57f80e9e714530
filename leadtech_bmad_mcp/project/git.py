"""Calls to git, pinned against the user's settings."""

import os
import subprocess
from pathlib import Path

from leadtech_bmad_mcp.project.errors import LeadtechError

# With safecrlf, git warns once a file, which could fill the pipe of its errors.
_PINNED = ("--no-optional-locks", "--literal-pathspecs", "-c", "core.quotePath=false", "-c", "core.safecrlf=false")


def start_git(root: Path, *arguments: str, index: Path | None = None) -> subprocess.Popen[bytes]:
    """Start git without waiting, so that several calls run side by side. `index` stands in for the user's."""
    variables = {"GIT_INDEX_FILE": str(index)} if index else {}
    # It would win over `-U0` on the command line.
    variables |= {"GIT_DIFF_OPTS": "-u0"} if "GIT_DIFF_OPTS" in os.environ else {}
    environment = os.environ | variables if variables else None
    pipe = subprocess.PIPE
    try:
        command = ["git", *_PINNED, *arguments]
        return subprocess.Popen(command, cwd=root, env=environment, stdin=pipe, stdout=pipe, stderr=pipe)
    except FileNotFoundError as error:
        raise LeadtechError("git was not found. Install it, or pass the change as a diff.") from error
    except (OSError, ValueError) as error:
        raise LeadtechError(f"git cannot be called with these arguments: {error}.") from error


def output_of(process: subprocess.Popen[bytes], stdin: bytes | None = None) -> bytes:
    output, errors = process.communicate(stdin)
    if process.returncode:
        raise LeadtechError(f"git failed: {errors.decode(errors='replace').strip()}")
    return output


def output_up_to(process: subprocess.Popen[bytes], limit: int) -> bytes:
    """Stops git once it has printed more than `limit` bytes."""
    with process:
        assert process.stdout
        output = process.stdout.read(limit + 1)
        if len(output) > limit:
            process.kill()
            return output
        return output + output_of(process)


def git(root: Path, *arguments: str) -> str:
    """What git prints, without the last line end. A failure is a LeadtechError."""
    return os.fsdecode(output_of(start_git(root, *arguments))).removesuffix("\n")


def ask_git(root: Path, *arguments: str) -> str | None:
    """Like `git`, for a question to which failure is an answer."""
    with start_git(root, *arguments) as process:
        output, _ = process.communicate()
    return None if process.returncode else os.fsdecode(output).removesuffix("\n")
