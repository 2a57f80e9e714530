"""Runs the Stop hook as each client would, and looks for settings that switch it off."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from leadtech_bmad_mcp.project.text import shorten
from leadtech_bmad_mcp.wiring.clients import CLIENTS, COMMAND, HOOK_COMMAND, Client
from leadtech_bmad_mcp.wiring.doctor.check import NO_ANSWER, PATIENCE_SECONDS, RUN_INIT, Check
from leadtech_bmad_mcp.wiring.doctor.settings import CLAUDE_SETTINGS, content_of, setting
from leadtech_bmad_mcp.wiring.hook import START, STOP
from leadtech_bmad_mcp.wiring.init import NOT_ON_PATH

_CODEX_EVENTS = {START: "user_prompt_submit", STOP: "stop"}


def check_hooks(root: Path, client: Client) -> Iterator[Check]:
    groups = {slot.place[-1]: content_of(root, slot) for slot in client.hook_slots}
    if not groups:
        return
    commands = {event: _hook_command(group) for event, group in groups.items()}
    if missing := [event for event, command in commands.items() if not command]:
        yield Check("fail", f"{client.hooks_file} does not run `{HOOK_COMMAND}` on {' and '.join(missing)}.", RUN_INIT)
        return
    problem = next(filter(None, (_hook_problem(root, event, command) for event, command in commands.items())), None)
    if problem:
        fix = f"Mend that, or the command in {client.hooks_file}." if shutil.which(COMMAND) else NOT_ON_PATH
        yield Check("fail", f"The hook does not work: {shorten(problem, 600)}", fix)
    else:
        yield Check("ok", f"The hook in {client.hooks_file} notes a turn's start and answers its stop.")
    yield from _codex_trust(root, client) if client is CLIENTS["codex"] else _claude_switches(root)


def _hook_command(group: Any) -> str:
    hooks = group.get("hooks") if isinstance(group, dict) else None
    commands = [str(hook.get("command")) for hook in hooks if isinstance(hook, dict)] if isinstance(hooks, list) else []
    return next((command for command in commands if HOOK_COMMAND in command), "")


def _hook_problem(root: Path, event: str, command: str) -> str | None:
    """The two events make a turn that changes nothing, to which a working hook says nothing."""
    fields = {"hook_event_name": event, "session_id": "doctor", "cwd": str(root), "stop_hook_active": False}
    try:
        done = subprocess.run(
            command,
            shell=True,
            cwd=root,
            env=os.environ | {"CLAUDE_PROJECT_DIR": str(root)},
            input=json.dumps(fields).encode(),
            capture_output=True,
            timeout=PATIENCE_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return NO_ANSWER
    output = (done.stdout + done.stderr if done.returncode else done.stdout).decode(errors="replace").strip()
    return output or (f"exit code {done.returncode}." if done.returncode else None)


def _claude_switches(root: Path) -> Iterator[Check]:
    home = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    # The strongest layer that says anything decides.
    for path in (*reversed(CLAUDE_SETTINGS), str(home / "settings.json")):
        if (is_off := setting(root / path, ("disableAllHooks",))) is not None:
            if is_off:
                yield Check("fail", f"{path} switches all hooks off.", "Take `disableAllHooks` out of it.")
            return


def _codex_trust(root: Path, client: Client) -> Iterator[Check]:
    """Codex keeps the user's decisions in its own configuration, by each hook's file, event and position."""
    config = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex") / "config.toml"
    for path in (root / client.server_file, config):
        if setting(path, ("features", "hooks")) is False:
            yield Check("fail", f"{path} switches all hooks off.", "Take `hooks = false` out of its [features].")
    states = []
    for slot in client.hook_slots:
        position = [bool(_hook_command(group)) for group in setting(root / slot.path, slot.place)].index(True)
        key = f"{root / slot.path}:{_CODEX_EVENTS[slot.place[-1]]}:{position}:0"
        states.append({name: setting(config, ("hooks", "state", key, name)) for name in ("enabled", "trusted_hash")})
    if any(state["enabled"] is False for state in states):
        yield Check("fail", f"{config} switches the hook off.", "Switch it on in Codex, under /hooks.")
    elif not all(state["trusted_hash"] for state in states):
        yield Check("warn", "You have not trusted the hooks yet.", f"In Codex, {client.first_use}.")
