"""Calls to git, pinned against the user's settings."""

import os
import subprocess
from pathlib import Path
from typing import IO

from leadtech_bmad_mcp.project.errors import LeadtechError

# With safecrlf, git warns once a file, which could fill the pipe of its errors.
_PINNED = ("--no-optional-locks", "--literal-pathspecs", "-c", "core.quotePath=false", "-c", "core.safecrlf=false")
# git sets these for its hooks. They describe one repository, and would mislead git in any other.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX")


def refusal(messages: bytes) -> LeadtechError:
    """The error for a call that git refused, with git's own reason."""
    return LeadtechError(f"git failed: {messages.decode(errors='replace').strip()}")


def is_top(folder: str | Path) -> bool:
    """Whether this is the top folder of a work tree. An empty `.git` folder makes none."""
    return os.path.isfile(f"{folder}/.git") or os.path.isdir(f"{folder}/.git/objects")


def top_of(folder: Path) -> Path | None:
    """The top folder of the work tree that holds `folder`, or None outside every repository."""
    if not os.path.isdir(folder):
        return None
    for candidate in (folder, *folder.parents):
        if is_top(candidate):
            return candidate
    return None


def git_folder_of(top: Path) -> Path:
    """The folder that holds a work tree's HEAD and index. In a submodule or a linked worktree, `.git` names it."""
    entry = top / ".git"
    if not entry.is_file():
        return entry.resolve()
    named = os.fsdecode(entry.read_bytes()).removeprefix("gitdir:").strip()
    return (top / named).resolve()


def is_running_hook(top: Path) -> bool:
    """Whether git's variables in the environment are meant for this work tree, as they are in its hooks."""
    if not any(name in os.environ for name in _HOOK_VARIABLES):
        return False
    named_folders = (os.environ.get("GIT_DIR", ""), os.path.dirname(os.environ.get("GIT_INDEX_FILE", "")))
    for folder in named_folders:
        if os.path.isabs(folder) and os.path.exists(f"{folder}/HEAD"):
            return Path(folder).resolve() == git_folder_of(top)
    return top == top_of(Path.cwd())


def start_git(
    root: Path, *arguments: str, index: Path | None = None, errors: IO[bytes] | None = None
) -> subprocess.Popen[bytes]:
    """Start git without waiting, so that several calls run side by side.

    `index` stands in for the user's index. `errors` is a file that takes git's messages in place of a pipe.
    """
    environment = _environment(root)
    if index:
        environment["GIT_INDEX_FILE"] = str(index)
    command = ["git", *_PINNED, *arguments]
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(command, cwd=root, env=environment, stdin=pipe, stdout=pipe, stderr=errors or pipe)
    except FileNotFoundError as error:
        raise LeadtechError("git was not found. Install it, or pass the change as a diff.") from error
    except (OSError, ValueError) as error:
        raise LeadtechError(f"git cannot be called with these arguments: {error}.") from error


def _environment(root: Path) -> dict[str, str]:
    environment = dict(os.environ)
    # It would win over `-U0` on the command line.
    environment.pop("GIT_DIFF_OPTS", None)
    top = top_of(root)
    if top and not is_running_hook(top):
        for name in _HOOK_VARIABLES:
            environment.pop(name, None)
    elif top and top != root and "GIT_DIR" in environment:
        # With GIT_DIR alone, git takes the folder that it runs in for the top of the work tree.
        environment["GIT_DIR"] = str(top / environment["GIT_DIR"])
        environment["GIT_WORK_TREE"] = str(top)
    return environment


def output_of(process: subprocess.Popen[bytes], stdin: bytes | None = None) -> bytes:
    output, errors = process.communicate(stdin)
    if process.returncode:
        raise refusal(errors)
    return output


def output_up_to(process: subprocess.Popen[bytes], limit: int) -> bytes:
    """Return what git prints, and stop git once that is more than `limit` bytes."""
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
