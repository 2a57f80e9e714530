"""The command line that starts Codex: what the operator set, and the little that a tool call may set."""

import json
import os
import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from msgspec import Struct

from leadtech_bmad_mcp.companions.child import Child
from leadtech_bmad_mcp.project.errors import LeadtechError

Sandbox = Literal["read-only", "workspace-write", "danger-full-access"]
ApprovalPolicy = Literal["never", "on-request"]
Setting = str | bool | int

# A list of what is allowed: many of Codex's other keys name a program, a host, a file or a permission.
CONFIG_KEYS = (
    "model",
    "model_auto_compact_token_limit",
    "model_context_window",
    "model_reasoning_effort",
    "model_reasoning_summary",
    "model_verbosity",
    "personality",
    "project_doc_max_bytes",
    "service_tier",
    "tool_output_token_limit",
)
_WIDENING_FLAGS = ("--dangerously-bypass-approvals-and-sandbox", "--yolo", "--full-auto", "--approve-for-me")
_HOW_TO_WIDEN = "needs a server started with --allow-wide-sandbox and LEADTECH_MCP_ALLOW_WRITE=1"


class TurnOptions(Struct, frozen=True):
    model: str | None = None
    sandbox: Sandbox = "read-only"
    approval_policy: ApprovalPolicy = "never"
    config: Mapping[str, Setting] = {}

    def flags(self, instructions: str, wide_allowed: bool) -> list[str]:
        if self.sandbox != "read-only" and not wide_allowed:
            raise LeadtechError(f"The sandbox `{self.sandbox}` {_HOW_TO_WIDEN}.")
        refused = [key for key in self.config if key not in CONFIG_KEYS]
        if refused:
            raise LeadtechError(f"`config` cannot set `{refused[0]}`. It takes: {', '.join(CONFIG_KEYS)}.")
        settings = {**self.config, "approval_policy": self.approval_policy, "developer_instructions": instructions}
        if not wide_allowed:
            # An automatic reviewer could approve a command outside the sandbox. With a human one, `exec` declines.
            settings["approvals_reviewer"] = "user"
        flags = ["--skip-git-repo-check", "-s", self.sandbox, *([f"--model={self.model}"] if self.model else [])]
        for key, value in settings.items():
            # A JSON scalar is a TOML scalar.
            flags += ["-c", f"{key}={json.dumps(value, ensure_ascii=False)}"]
        return flags


class Launcher(Struct, frozen=True):
    command: list[str]
    folder: Path
    environment: dict[str, str]

    @classmethod
    def from_environment(cls, variables: Mapping[str, str], project: Path, wide_allowed: bool) -> "Launcher":
        environment = {**variables, **_extra_variables(variables), "PROJECT_ROOT": str(project)}
        name = variables.get("CODEX_COMMAND") or "codex"
        program = shutil.which(name, path=environment.get("PATH"))
        if program is None:
            raise LeadtechError(
                f"Codex was not found (`{name}`). Install it with `npm install -g @openai/codex` and run "
                "`codex login`, or set CODEX_COMMAND to its path."
            )
        folder = project / variables.get("CODEX_MCP_CWD", "")
        if not folder.is_dir():
            raise LeadtechError(f"CODEX_MCP_CWD names {folder}, which is not a folder.")
        return cls([os.path.abspath(program), *_leading_arguments(variables, wide_allowed)], folder, environment)

    def child(self, arguments: list[str], stdin: str = "") -> Child:
        return Child([*self.command, *arguments], self.folder, self.environment, stdin)


def _leading_arguments(variables: Mapping[str, str], wide_allowed: bool) -> list[str]:
    try:
        arguments = shlex.split(variables.get("CODEX_MCP_ARGS", ""))
    except ValueError as error:
        raise LeadtechError(f"CODEX_MCP_ARGS is not quoted as a shell would: {error}.") from error
    if not wide_allowed and (widening := [flag for flag in arguments if flag in _WIDENING_FLAGS]):
        raise LeadtechError(f"`{widening[0]}` in CODEX_MCP_ARGS {_HOW_TO_WIDEN}.")
    return arguments


def _extra_variables(variables: Mapping[str, str]) -> dict[str, str]:
    try:
        extra = json.loads(variables.get("CODEX_MCP_ENV") or "{}")
    except ValueError:
        extra = None
    if not isinstance(extra, dict):
        raise LeadtechError('CODEX_MCP_ENV must be a JSON object, such as {"CODEX_HOME": "/srv/codex"}.')
    return {name: value if isinstance(value, str) else json.dumps(value) for name, value in extra.items()}
