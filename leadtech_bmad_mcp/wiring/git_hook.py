"""The check before each commit: in pre-commit's configuration, in husky's script, or in git's own hook."""

import os
import re
import shlex
import sysconfig
from pathlib import Path

from leadtech_bmad_mcp.project.git import ask_git, git
from leadtech_bmad_mcp.project.text import read_bytes
from leadtech_bmad_mcp.wiring.clients import COMMAND
from leadtech_bmad_mcp.wiring.draft import Draft
from leadtech_bmad_mcp.wiring.slots import Piece, Slot

CHECK = f"{COMMAND} check --staged"
PRE_COMMIT_CONFIG = ".pre-commit-config.yaml"
HUSKY_SCRIPT = ".husky/pre-commit"
ACTIVATION = {
    PRE_COMMIT_CONFIG: "Run `pre-commit install`, so that git runs the check.",
    HUSKY_SCRIPT: "Install the project's packages, or run `npx husky`, so that git runs the check.",
}

_PURPOSE = "the check before each commit"
_SIGNATURE = "# added by leadtech init"
_NEW_SCRIPT = "#!/bin/sh\n# Created by leadtech init.\n"
_SET_ASIDE = ".before-leadtech"
_RUN_SET_ASIDE = f'exec "$0{_SET_ASIDE}" "$@" {_SIGNATURE}\n'
_CALL = re.compile(rb"leadtech check|id: leadtech\b")
_SHELL = re.compile(rb"#![^\n]{0,200}\b(?:ba|da|k|z)?sh\b")
# Old husky starts the script again from this line, so a check above it would run twice.
_PREAMBLE = re.compile(r"(?:#!.*\n)?(?:\s*+\. .*husky\.sh.*\n)?")


def active_hook(root: Path) -> str:
    """The file that git runs."""
    return f"{git(root, 'rev-parse', '--git-path', 'hooks')}/pre-commit"


def is_active(root: Path, manager: str | None) -> bool:
    """Whether git runs a hook, and it is the manager's. A fresh clone has the manager's file and not its hook."""
    hook = root / active_hook(root)
    if not os.access(hook, os.X_OK):
        return False
    if manager == PRE_COMMIT_CONFIG:
        return b"hook-impl" in read_bytes(hook)
    return manager is None or ".husky" in hook.parts


def runs_check(data: bytes) -> bool:
    """For a script or pre-commit's configuration, whoever added the check."""
    return any(_CALL.search(line) for line in data.split(b"\n") if not line.lstrip().startswith(b"#"))


def manager_of(root: Path) -> str | None:
    """The file from which husky or pre-commit runs the project's checks."""
    hooks_path = ask_git(root, "config", "core.hooksPath")
    if (root / ".husky").is_dir() and (hooks_path is None or ".husky" in hooks_path):
        return HUSKY_SCRIPT
    return PRE_COMMIT_CONFIG if hooks_path is None and (root / PRE_COMMIT_CONFIG).is_file() else None


def pre_commit_piece() -> Piece:
    hook = {"id": "leadtech", "name": "leadtech", "entry": CHECK, "language": "system"}
    # Without the stage it would also run for each other kind of hook that is installed.
    hook_options = {"pass_filenames": False, "always_run": True, "stages": ["pre-commit"]}
    # Red flags do not fail the hook, and would otherwise never be shown.
    hook_options["verbose"] = True
    slot = Slot(PRE_COMMIT_CONFIG, "item", ("repos",), "'id': 'leadtech'")
    return Piece(slot, {"repo": "local", "hooks": [hook | hook_options]}, _PURPOSE)


def add_to_script(draft: Draft, path: str) -> None:
    """Scripts are marked, not listed in the receipt: git's own are not shared between clones."""
    file = draft.root / path
    if not draft.reaches(path):
        draft.notes.append(f"Add `{CHECK}` to that hook yourself.")
        return
    data = draft.data(path)
    if data and runs_check(data):
        return
    if data and path != HUSKY_SCRIPT and not os.access(file, os.X_OK):
        draft.notes.append(f"{path} is switched off (not executable). Delete it or switch it on, then run init again.")
    elif not data:
        draft.set_text(path, _NEW_SCRIPT + _check_line(file), _PURPOSE, executable=True)
    elif _SHELL.match(data) or not (data.startswith(b"#!") or b"\0" in data):
        text = draft.text(path) or ""
        preamble = _PREAMBLE.match(text)
        # First, since many hooks end in `exec` or `exit`.
        at = preamble.end() if preamble else 0
        draft.set_text(path, text[:at] + _check_line(file) + text[at:], _PURPOSE)
    elif file.is_symlink() or draft.data(path + _SET_ASIDE) is not None:
        draft.notes.append(f"{path} is not a shell script. Make it run `{CHECK}`.")
    else:
        draft.set_data(path + _SET_ASIDE, data, "your own hook, which runs after the check", executable=True)
        draft.set_data(path, (_NEW_SCRIPT + _check_line(file) + _RUN_SET_ASIDE).encode(), _PURPOSE)


def remove_from_scripts(draft: Draft) -> None:
    hook = active_hook(draft.root)
    # `pre-commit install` moves the hook that it finds to `.legacy`.
    for path in (hook, f"{hook}.legacy", ".git/hooks/pre-commit", HUSKY_SCRIPT):
        inside = (draft.root / path).resolve().is_relative_to(draft.root) and (draft.root / path).is_file()
        if not inside or _SIGNATURE.encode() not in (draft.data(path) or b""):
            continue
        text = draft.text(path) or ""
        rest = "".join(line for line in text.splitlines(keepends=True) if not line.rstrip().endswith(_SIGNATURE))
        if _RUN_SET_ASIDE not in text:
            draft.set_text(path, None if rest == _NEW_SCRIPT else rest, "")
        elif rest == _NEW_SCRIPT and draft.reaches(path + _SET_ASIDE):
            draft.set_data(path, draft.data(path + _SET_ASIDE), "")
            draft.set_data(path + _SET_ASIDE, None, "")
        else:
            draft.set_text(path, rest + _RUN_SET_ASIDE, "")


def _check_line(script: Path) -> str:
    """A hook inside .git stays on this machine, so it can tell an editor with a short PATH where the command is."""
    is_private = ".git" in script.resolve().parts
    path = f'PATH="$PATH":{shlex.quote(sysconfig.get_path("scripts"))} ' if is_private else ""
    return f"{path}{CHECK} || exit $? {_SIGNATURE}\n"
