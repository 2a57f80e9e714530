"""The hook protocols of Claude Code, Codex, VS Code and Cursor, as one `Event` and one `Reply`."""

import json
import os
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from leadtech_bmad_mcp.project.errors import LeadtechError

START = "UserPromptSubmit"
STOP = "Stop"
SESSION_END = "SessionEnd"
PROBE_SESSION = "doctor"
_CURSOR_NAMES = {"beforeSubmitPrompt": START, "stop": STOP, "sessionEnd": SESSION_END}
_FINISHED = ("completed", "failed", "killed", "stopped")

Protocol = Literal["claude", "vscode", "cursor"]
"""Codex speaks Claude Code's protocol."""


class Event(Struct, frozen=True):
    name: str = STOP
    protocol: Protocol = "claude"
    folders: tuple[Path, ...] = (Path(),)
    """Where the agent works. An editor can have several folders open."""
    session: str = ""
    turn: str = ""
    delivery: str = ""
    """Equal in the copies of one event. An editor runs the hook twice if it also loads Claude Code's settings."""
    is_continued: bool | None = None
    """Whether a Stop hook has sent the agent back in this turn. None if the client did not say."""
    is_interrupted: bool = False
    is_notification: bool = False
    """Whether the prompt is the result of a background task, and not a human's message."""
    running_tasks: tuple[str, ...] = ()
    """The type of each background task that still runs, such as `subagent` or `shell`."""

    @property
    def is_probe(self) -> bool:
        """Whether `leadtech doctor` sent it. Its turn takes over no other session's work, and leaves no record."""
        return self.session == PROBE_SESSION

    @property
    def awaits_subagent(self) -> bool:
        return "subagent" in self.running_tasks


class Reply(Struct, frozen=True):
    to_agent: str = ""
    """If there is any, the agent is sent back to work with this text."""
    to_human: str = ""


def read_event(data: bytes) -> Event:
    try:
        fields = json.loads(data)
    except ValueError as error:
        raise LeadtechError(f"The hook's input is not JSON: {error}.") from error
    if not isinstance(fields, dict):
        raise LeadtechError("The hook's input is not a JSON object.")
    if "conversation_id" in fields or fields.get("hook_event_name") in _CURSOR_NAMES:
        return _cursor_event(fields)
    is_continued = fields.get("stop_hook_active")
    return Event(
        name=_text(fields, "hook_event_name", "hookEventName") or STOP,
        protocol="vscode" if "timestamp" in fields or "hookEventName" in fields else "claude",
        folders=(Path(_text(fields, "cwd")),),
        session=_text(fields, "session_id", "sessionId"),
        turn=_text(fields, "prompt_id", "turn_id"),
        delivery=_text(fields, "timestamp"),
        is_continued=is_continued if isinstance(is_continued, bool) else None,
        is_notification=_text(fields, "prompt").lstrip().startswith("<task-notification>"),
        running_tasks=_running_tasks(fields.get("background_tasks") or []),
    )


def _cursor_event(fields: dict[str, Any]) -> Event:
    name = _text(fields, "hook_event_name")
    roots = fields.get("workspace_roots") or ["."]
    if os.name == "nt":
        # Cursor writes `/c:/shop` there.
        roots = [root.removeprefix("/") for root in roots]
    loop_count = fields.get("loop_count", 0)
    generation = _text(fields, "generation_id")
    return Event(
        name=_CURSOR_NAMES.get(name, name),
        protocol="cursor",
        folders=tuple(map(Path, roots)),
        session=_text(fields, "conversation_id"),
        delivery=f"{generation} {loop_count}",
        is_continued=loop_count > 0,
        is_interrupted=fields.get("status") in ("aborted", "error"),
    )


def _text(fields: dict[str, Any], *names: str) -> str:
    """The value of the first of these fields that has one."""
    for name in names:
        if fields.get(name):
            return str(fields[name])
    return ""


def _running_tasks(tasks: list[dict[str, Any]]) -> tuple[str, ...]:
    return tuple(_text(task, "type") for task in tasks if task.get("status") not in _FINISHED)


def render(reply: Reply, protocol: Protocol) -> dict[str, Any]:
    """The JSON object to print. An empty one lets the agent go on."""
    if protocol == "cursor":
        return _cursor_output(reply)
    output: dict[str, Any] = {}
    if reply.to_agent:
        block = {"decision": "block", "reason": reply.to_agent}
        output |= block
        if protocol == "vscode":
            output["hookSpecificOutput"] = {"hookEventName": STOP, **block}
    if reply.to_human:
        output["systemMessage"] = reply.to_human
    return output


def _cursor_output(reply: Reply) -> dict[str, Any]:
    """Cursor has one channel: a message that appears in the chat, and that the agent answers."""
    parts = []
    if reply.to_agent:
        parts.append(reply.to_agent)
    if reply.to_human:
        parts.append(f"The following is for the human. Point them to it, and do not act on it.\n\n{reply.to_human}")
    if not parts:
        return {}
    return {"followup_message": "\n\n".join(parts)}
