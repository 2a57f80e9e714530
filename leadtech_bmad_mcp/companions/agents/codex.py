"""Conversations with an agent, each turn one run of `codex exec --json`."""

import json
import os
from typing import Any

from msgspec import Struct

from leadtech_bmad_mcp.companions.agents.launch import Launcher, TurnOptions
from leadtech_bmad_mcp.companions.agents.manifest import Agent
from leadtech_bmad_mcp.companions.child import Ended, Listener
from leadtech_bmad_mcp.companions.results import Record
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.sizing import ROOM, leading_text
from leadtech_bmad_mcp.project.text import shorten

_ARCHIVE_SECONDS = 30
_THREAD_LOST = "Codex did not keep the conversation's thread. Start a new one with codex-run."


class Answer(Record):
    conversation_id: str
    agent_id: str
    answer: str
    omitted_characters: int
    """Of an answer too long for one result. Ask the agent for the rest."""


class Closed(Record):
    conversation_id: str
    closed: bool
    archived: bool


class _Conversation(Struct):
    agent_id: str
    launcher: Launcher
    flags: list[str]
    """Repeated on every turn: `resume` forgets the sandbox."""
    busy: bool = False


class _Turn(Struct):
    """What Codex's events have said so far."""

    progress: Listener
    thread_id: str | None = None
    answer: str = ""
    failure: str = ""
    completed: bool = False

    async def take(self, line: str) -> None:
        try:
            event: Any = json.loads(line)
        except ValueError:
            return  # A wrapper such as npx prints lines of its own.
        match event:
            case {"type": "thread.started", "thread_id": str(thread_id)}:
                self.thread_id = thread_id
                await self.progress("Codex started")
            case {"type": "item.completed", "item": {"type": "agent_message", "text": str(text)}}:
                self.answer = text
                await self.progress(shorten(text, 200))
            case {"type": "item.started", "item": {"type": str(kind)} as item}:
                await self.progress(shorten(f"{kind} {item.get('command') or item.get('tool') or ''}", 200))
            case {"type": "turn.completed"}:
                self.completed = True
            case {"type": "turn.failed", "error": {"message": str(text)}} | {"type": "error", "message": str(text)}:
                self.failure = text

    def require_success(self, ended: Ended, seconds: float) -> None:
        if ended.code is None:
            advice = "Ask for less, or raise `timeoutSeconds`."
            if self.thread_id:
                advice = f"To go on, call codex-reply with `conversationId` {self.thread_id} and a longer timeout."
            raise LeadtechError(f"Codex was stopped after {seconds:g} s. {advice}")
        if ended.code or not self.completed:
            cause = self.failure or ended.errors.split("Stack backtrace")[0][-1500:] or "it gave no answer"
            raise LeadtechError(f"Codex failed (exit {ended.code}): {shorten(cause, 1500)}")


class Conversations(Struct):
    """Those that this server started. No other id reaches Codex, which would start a new thread for it."""

    wide_allowed: bool
    _open: dict[str, _Conversation] = {}

    async def start(
        self, agent: Agent, prompt: str, options: TurnOptions, seconds: float, progress: Listener
    ) -> Answer:
        flags = options.flags(agent.instructions(), self.wide_allowed)
        launcher = Launcher.from_environment(os.environ, agent.source.project, self.wide_allowed)
        return await self._take_turn(_Conversation(agent.id, launcher, flags), None, prompt, seconds, progress)

    async def reply(self, conversation_id: str, prompt: str, seconds: float, progress: Listener) -> Answer:
        return await self._take_turn(self._idle(conversation_id), conversation_id, prompt, seconds, progress)

    async def close(self, conversation_id: str, progress: Listener) -> Closed:
        launcher = self._idle(conversation_id).launcher
        del self._open[conversation_id]
        ended = await launcher.child(["archive", conversation_id]).run(_ARCHIVE_SECONDS, progress)
        return Closed(conversation_id=conversation_id, closed=True, archived=ended.code == 0)

    def _idle(self, conversation_id: str) -> _Conversation:
        conversation = self._open.get(conversation_id)
        if conversation is None:
            raise LeadtechError(f"No conversation `{conversation_id}` is open here. Start one with codex-run.")
        if conversation.busy:
            raise LeadtechError("Codex is still answering in this conversation. Wait for that call, or cancel it.")
        return conversation

    async def _take_turn(
        self, conversation: _Conversation, thread_id: str | None, prompt: str, seconds: float, progress: Listener
    ) -> Answer:
        if not prompt.strip():
            raise LeadtechError("`prompt` is empty. Say what the agent should do.")
        resume = ["resume", thread_id] if thread_id else []
        child = conversation.launcher.child(["exec", "--json", *conversation.flags, *resume, "-"], prompt)
        turn = _Turn(progress)
        conversation.busy = True
        try:
            ended = await child.run(seconds, progress, turn.take)
        finally:
            conversation.busy = False
        if thread_id and turn.thread_id not in (None, thread_id):
            raise LeadtechError(_THREAD_LOST)
        # Before the turn is judged, so that one that ran out of time can be taken up again.
        if turn.thread_id:
            self._open[turn.thread_id] = conversation
        turn.require_success(ended, seconds)
        return _answer_of(turn, conversation)


def _answer_of(turn: _Turn, conversation: _Conversation) -> Answer:
    if turn.thread_id is None:
        raise LeadtechError(_THREAD_LOST)
    shown = leading_text(turn.answer, ROOM - 300)
    return Answer(
        conversation_id=turn.thread_id,
        agent_id=conversation.agent_id,
        answer=shown,
        omitted_characters=len(turn.answer) - len(shown),
    )
