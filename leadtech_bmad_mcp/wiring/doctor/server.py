"""Starts the server as each client would, and looks for settings that switch it off."""

import os
import re
import shutil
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
from leadtech_bmad_mcp.project.text import shorten
from leadtech_bmad_mcp.rulebook.secrets import redact
from leadtech_bmad_mcp.wiring.clients import CLAUDE, CODEX, COMMAND, SERVER_NAME, Client
from leadtech_bmad_mcp.wiring.doctor.check import NO_ANSWER, PATIENCE_SECONDS, RUN_INIT, Check
from leadtech_bmad_mcp.wiring.doctor.settings import CLAUDE_SETTINGS, content_of, setting
from leadtech_bmad_mcp.wiring.init import NOT_ON_PATH

_VARIABLE = re.compile(r"\$\{(env:)?(\w+)(?::-([^}]*))?\}")


def check_server(root: Path, client: Client) -> Iterator[Check]:
    slot = client.server_slot
    entry = content_of(root, slot)
    if entry is None:
        yield Check("fail", f"{slot.path} does not register the server.", RUN_INIT)
        return
    replace_it = f"Mend {slot}, or delete it and run `leadtech init`."
    try:
        server = _launch(root, client, entry)
    except (KeyError, TypeError, AttributeError, ValueError):
        yield Check("fail", f"{slot} needs a `command`, a list of `args` and text in `env`.", replace_it)
        return
    yield _check_answer(root, server, slot.path, replace_it, f"Mend that, or {slot}.")
    environment = server.env or {}
    if environment.get(WRITE_VARIABLE) == "1":
        yield Check("warn", "The server may write.", f"Set {WRITE_VARIABLE} to 0 in {slot.path}, unless that is meant.")
    if os.environ.get("LEADTECH") and not environment.get("LEADTECH"):
        yield Check("fail", "LEADTECH does not reach the server, so it misses the team's rules.", replace_it)
    if entry.get("enabled") is False or entry.get("disabled") is True:
        yield Check("fail", f"{slot} is switched off.", "Switch it on.")
    if client is CLAUDE:
        yield from _claude_switches(root)


def check_plugin_server(root: Path) -> Iterator[Check]:
    server = _launch(root, CLAUDE, CLAUDE.entry | {"args": ["serve", "--plugin"]})
    yield _check_answer(root, server, "the plugin", NOT_ON_PATH, "Mend that, then run `leadtech doctor` again.")


def _check_answer(root: Path, server: StdioServerParameters, place: str, if_missing: str, if_broken: str) -> Check:
    if not shutil.which(server.command) and not (root / server.command).is_file():
        fix = NOT_ON_PATH if server.command == COMMAND else if_missing
        return Check("fail", f"The server's command `{server.command}` was not found.", fix)
    problem = _probe(server)
    if problem:
        return Check("fail", f"The server does not work: {shorten(redact(problem), 600)}", if_broken)
    return Check("ok", f"The server starts from {place} and answers `validate_plan`.")


def _claude_switches(root: Path) -> Iterator[Check]:
    for path in CLAUDE_SETTINGS:
        if SERVER_NAME in str(setting(root / path, ("disabledMcpjsonServers",))):
            yield Check("fail", f"{path} switches the server off.", "Take it out of `disabledMcpjsonServers` there.")


def _launch(root: Path, client: Client, entry: dict[str, Any]) -> StdioServerParameters:
    """The SDK adds HOME, PATH and a few more, and no other variable: as little as any client passes on."""

    def value(found: re.Match[str]) -> str:
        prefix, name, default = found.groups()
        if name == "workspaceFolder":
            return str(root)
        if prefix:
            return os.environ.get(name, "")
        return os.environ.get(name, found[0] if default is None else default)

    def expanded(text: str) -> str:
        return text if client is CODEX else _VARIABLE.sub(value, text)

    # OpenCode has the command and its arguments in one list, and another name for `env`.
    words = entry["command"]
    if not isinstance(words, list):
        words = [words, *entry.get("args", [])]
    command, *arguments = map(expanded, words)
    passed_names = os.environ if client.passes_environment else entry.get("env_vars", [])
    environment = {name: os.environ[name] for name in passed_names if name in os.environ}
    for name, text in entry.get("env", entry.get("environment", {})).items():
        environment[name] = expanded(text)
    return StdioServerParameters(command=command, args=arguments, env=environment, cwd=root / entry.get("cwd", "."))


def _probe(server: StdioServerParameters) -> str | None:
    """What went wrong, if anything."""

    async def call() -> str | None:
        with anyio.fail_after(PATIENCE_SECONDS):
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
            silence = NO_ANSWER if isinstance(error, TimeoutError) else "it did not answer."
            return log.read().strip().rpartition("\n")[2] or silence
