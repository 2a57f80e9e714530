"""Runs the Stop hook as each client would, and looks for settings that switch it off."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from leadtech_bmad_mcp.project.customization import as_table
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.text import shorten
from leadtech_bmad_mcp.rulebook.secrets import redact
from leadtech_bmad_mcp.wiring.clients import CLAUDE, CODEX, COMMAND, CURSOR, HOOK_COMMAND, Client
from leadtech_bmad_mcp.wiring.doctor.check import NO_ANSWER, PATIENCE_SECONDS, RUN_INIT, Check
from leadtech_bmad_mcp.wiring.doctor.settings import claude_setting, content_of, setting
from leadtech_bmad_mcp.wiring.init import NOT_ON_PATH
from leadtech_bmad_mcp.wiring.turns.events import PROBE_SESSION, START, STOP

_CODEX_EVENTS = {START: "user_prompt_submit", STOP: "stop"}


def check_hooks(root: Path, client: Client) -> Iterator[Check]:
    if not client.hooks:
        return
    commands = {event: _hook_command(content_of(root, client.hook_slot(event))) for event in client.hooks}
    missing = [event for event, command in commands.items() if not command]
    lack = f"{client.hooks_file} does not run `{HOOK_COMMAND}` on {' and '.join(missing)}."
    if any(event in missing for event in client.turn_events):
        yield Check("fail", lack, RUN_INIT)
        return
    if missing:
        yield Check("warn", lack, RUN_INIT)
    yield _check_turn(root, client, commands, client.hooks_file)
    if client is CODEX:
        yield from _codex_trust(root, client)
    if client is CLAUDE:
        yield from _claude_switches(root)


def check_plugin_hook(root: Path) -> Iterator[Check]:
    commands = dict.fromkeys(CLAUDE.turn_events, f"{HOOK_COMMAND} --plugin")
    yield _check_turn(root, CLAUDE, commands, "the plugin")
    yield from _claude_switches(root)


def check_start_folder(project: Project, client: Client) -> Iterator[Check]:
    """Claude Code finds `.mcp.json` in a folder above the one that it starts in, and its settings only in that one."""
    start = project.start
    if client is not CLAUDE or start is None or start == project.root:
        return
    if content_of(start, client.hook_slot(STOP)) is None:
        detail = f"Started in this folder, it does not load the project's {client.hooks_file}, so no Stop hook runs."
        yield Check("warn", detail, f"Start it in {project.root}.")


def _check_turn(root: Path, client: Client, commands: dict[str, str], place: str) -> Check:
    for event in client.turn_events:
        problem = _hook_problem(root, _event_fields(root, client, event), commands[event])
        if problem:
            fix = f"Mend that, or the command in {place}." if shutil.which(COMMAND) else NOT_ON_PATH
            return Check("fail", f"The hook does not work: {shorten(redact(problem), 600)}", fix)
    return Check("ok", f"The hook in {place} notes a turn's start and answers its stop.")


def _hook_command(entry: Any) -> str:
    """Returns our command from an entry of an event's list, which is one hook or a group of them."""
    table = as_table(entry)
    hooks = table.get("hooks")
    for hook in hooks if isinstance(hooks, list) else [table]:
        command = str(as_table(hook).get("command"))
        if HOOK_COMMAND in command:
            return command
    return ""


def _event_fields(root: Path, client: Client, event: str) -> dict[str, Any]:
    if client is CURSOR:
        return {
            "hook_event_name": event,
            "conversation_id": PROBE_SESSION,
            "workspace_roots": [str(root)],
            "status": "completed",
        }
    return {"hook_event_name": event, "session_id": PROBE_SESSION, "cwd": str(root), "stop_hook_active": False}


def _hook_problem(root: Path, fields: dict[str, Any], command: str) -> str | None:
    """The two events make a turn that changes nothing, to which a working hook says nothing."""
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
    if done.returncode == 0:
        return done.stdout.decode(errors="replace").strip() or None
    return (done.stdout + done.stderr).decode(errors="replace").strip() or f"exit code {done.returncode}."


def _claude_switches(root: Path) -> Iterator[Check]:
    path, is_off = claude_setting(root, ("disableAllHooks",))
    if is_off:
        yield Check("fail", f"{path} switches all hooks off.", "Take `disableAllHooks` out of it.")


def _codex_trust(root: Path, client: Client) -> Iterator[Check]:
    """Codex keeps the user's decisions in its own configuration, by each hook's file, event and position."""
    config = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex") / "config.toml"
    for path in (root / client.server_file, config):
        if setting(path, ("features", "hooks")) is False:
            yield Check("fail", f"{path} switches all hooks off.", "Take `hooks = false` out of its [features].")
    states = []
    for event in client.turn_events:
        slot = client.hook_slot(event)
        position = [bool(_hook_command(group)) for group in setting(root / slot.path, slot.place)].index(True)
        key = f"{root / slot.path}:{_CODEX_EVENTS[event]}:{position}:0"
        states.append({name: setting(config, ("hooks", "state", key, name)) for name in ("enabled", "trusted_hash")})
    if any(state["enabled"] is False for state in states):
        yield Check("fail", f"{config} switches the hook off.", "Switch it on in Codex, under /hooks.")
    elif not all(state["trusted_hash"] for state in states):
        yield Check("warn", "You have not trusted the hooks yet.", f"In Codex, {client.first_use}.")
