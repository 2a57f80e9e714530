"""Starts the server and the hook as each client would, and looks for settings that switch them off."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import anyio
from mcp import Client as McpClient
from mcp import StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.shared.exceptions import MCPError

from leadtech_bmad_mcp.project.project import WRITE_VARIABLE
from leadtech_bmad_mcp.project.text import read_text, shorten
from leadtech_bmad_mcp.wiring.clients import CLIENTS, HOOK_COMMAND, SERVER_NAME, Client
from leadtech_bmad_mcp.wiring.doctor.check import RUN_INIT, Check
from leadtech_bmad_mcp.wiring.formats import Place
from leadtech_bmad_mcp.wiring.hook import START, STOP
from leadtech_bmad_mcp.wiring.init import NOT_ON_PATH
from leadtech_bmad_mcp.wiring.slots import read_data, read_slot

_SECONDS = 60
_VARIABLE = re.compile(r"\$\{(env:)?(\w+)(?::-([^}]*))?\}")
_CLAUDE_SETTINGS = (".claude/settings.json", ".claude/settings.local.json")
_CODEX_EVENTS = {START: "user_prompt_submit", STOP: "stop"}


def check_server(root: Path, client: Client) -> Iterator[Check]:
    slot = client.server_slot
    entry = read_slot(slot, _text(root / slot.path))
    if entry is None:
        yield Check("fail", f"{slot.path} does not register the server.", RUN_INIT)
        return
    replace_it = f"Mend {slot}, or delete it and run `leadtech init`."
    try:
        server = _launch(root, client, entry)
    except (KeyError, TypeError, AttributeError, ValueError):
        yield Check("fail", f"{slot} needs a `command`, a list of `args` and text in `env`.", replace_it)
        return
    if not shutil.which(server.command) and not (root / server.command).is_file():
        fix = NOT_ON_PATH if server.command == client.entry["command"] else replace_it
        yield Check("fail", f"The server's command `{server.command}` was not found.", fix)
    elif problem := _probe(server):
        yield Check("fail", f"The server does not work: {shorten(problem, 600)}", f"Mend that, or {slot}.")
    else:
        yield Check("ok", f"The server starts from {slot.path} and answers `validate_plan`.")
    environment = server.env or {}
    if environment.get(WRITE_VARIABLE) == "1":
        yield Check("warn", "The server may write.", f"Set {WRITE_VARIABLE} to 0 in {slot.path}, unless that is meant.")
    if os.environ.get("LEADTECH") and not environment.get("LEADTECH"):
        yield Check("fail", "LEADTECH does not reach the server, so it misses the team's rules.", replace_it)
    if entry.get("enabled") is False or entry.get("disabled") is True:
        yield Check("fail", f"{slot} is switched off.", "Switch it on.")
    for path in _CLAUDE_SETTINGS if client is CLIENTS["claude"] else ():
        if SERVER_NAME in str(_setting(root / path, ("disabledMcpjsonServers",))):
            yield Check("fail", f"{path} switches the server off.", "Take it out of `disabledMcpjsonServers` there.")


def check_hooks(root: Path, client: Client) -> Iterator[Check]:
    groups = {slot.place[-1]: read_slot(slot, _text(root / slot.path)) for slot in client.hook_slots}
    if not groups:
        return
    commands = {event: _hook_command(group) for event, group in groups.items()}
    if missing := [event for event, command in commands.items() if not command]:
        yield Check("fail", f"{client.hooks_file} does not run `{HOOK_COMMAND}` on {' and '.join(missing)}.", RUN_INIT)
        return
    problem = next(filter(None, (_hook_problem(root, event, command) for event, command in commands.items())), None)
    if problem:
        fix = f"Mend that, or the command in {client.hooks_file}." if shutil.which("leadtech") else NOT_ON_PATH
        yield Check("fail", f"The hook does not work: {shorten(problem, 600)}", fix)
    else:
        yield Check("ok", f"The hook in {client.hooks_file} notes a turn's start and answers its stop.")
    yield from _codex_trust(root, client) if client is CLIENTS["codex"] else _claude_switches(root)


def _launch(root: Path, client: Client, entry: dict[str, Any]) -> StdioServerParameters:
    """The SDK adds HOME, PATH and a few more, and no other variable: as little as any client passes on."""

    def value(found: re.Match[str]) -> str:
        prefix, name, default = found.groups()
        if name == "workspaceFolder":
            return str(root)
        return os.environ.get(name, "" if prefix else found[0] if default is None else default)

    def expanded(text: str) -> str:
        return text if client is CLIENTS["codex"] else _VARIABLE.sub(value, text)

    passed = {name: os.environ[name] for name in entry.get("env_vars", []) if name in os.environ}
    return StdioServerParameters(
        command=expanded(entry["command"]),
        args=[expanded(word) for word in entry.get("args", [])],
        env=passed | {name: expanded(text) for name, text in entry.get("env", {}).items()},
        cwd=root / entry.get("cwd", "."),
    )


def _probe(server: StdioServerParameters) -> str | None:
    """What went wrong, if anything."""

    async def call() -> str | None:
        with anyio.fail_after(_SECONDS):
            async with McpClient(stdio_client(server, log), mode="legacy") as session:
                result = await session.call_tool("validate_plan", {"plan_text": "Fix a typo.", "strict": False})
        if result.is_error or "verdict" not in (result.structured_content or {}):
            return " ".join(getattr(block, "text", "") for block in result.content) or "its answer is no report."
        return None

    with tempfile.TemporaryFile("w+", errors="replace") as log:
        try:
            return anyio.run(call)
        except (ExceptionGroup, MCPError, OSError) as error:
            log.seek(0)
            silence = f"no answer in {_SECONDS} seconds." if isinstance(error, TimeoutError) else "it did not answer."
            return log.read().strip().rpartition("\n")[2] or silence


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
            timeout=_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return f"no answer in {_SECONDS} seconds."
    output = (done.stdout + done.stderr if done.returncode else done.stdout).decode(errors="replace").strip()
    return output or (f"exit code {done.returncode}." if done.returncode else None)


def _claude_switches(root: Path) -> Iterator[Check]:
    home = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    # The strongest layer that says anything decides.
    for path in (*reversed(_CLAUDE_SETTINGS), str(home / "settings.json")):
        if (is_off := _setting(root / path, ("disableAllHooks",))) is not None:
            if is_off:
                yield Check("fail", f"{path} switches all hooks off.", "Take `disableAllHooks` out of it.")
            return


def _codex_trust(root: Path, client: Client) -> Iterator[Check]:
    """Codex keeps the user's decisions in its own configuration, by each hook's file, event and position."""
    config = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex") / "config.toml"
    for path in (root / client.server_file, config):
        if _setting(path, ("features", "hooks")) is False:
            yield Check("fail", f"{path} switches all hooks off.", "Take `hooks = false` out of its [features].")
    states = []
    for slot in client.hook_slots:
        position = [bool(_hook_command(group)) for group in _setting(root / slot.path, slot.place)].index(True)
        key = f"{root / slot.path}:{_CODEX_EVENTS[slot.place[-1]]}:{position}:0"
        states.append({name: _setting(config, ("hooks", "state", key, name)) for name in ("enabled", "trusted_hash")})
    if any(state["enabled"] is False for state in states):
        yield Check("fail", f"{config} switches the hook off.", "Switch it on in Codex, under /hooks.")
    elif not all(state["trusted_hash"] for state in states):
        yield Check("warn", "You have not trusted the hooks yet.", f"In Codex, {client.first_use}.")


def _setting(path: Path, place: Place) -> Any:
    return read_data(str(path), _text(path), place)


def _text(path: Path) -> str | None:
    return read_text(path) if path.exists() else None
