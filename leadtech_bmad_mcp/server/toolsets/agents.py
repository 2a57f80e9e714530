"""The `agents` toolset: a tool for each agent of the project, and conversations with them through Codex."""

import logging
import os
from typing import Annotated, Any

from mcp.server.mcpserver import Context
from mcp.types import ToolAnnotations
from pydantic import Field

from leadtech_bmad_mcp.companions.agents.catalogue import Detail, Manifest, catalogue_of, entry_of, manifest_of
from leadtech_bmad_mcp.companions.agents.codex import Answer, Closed, Conversations
from leadtech_bmad_mcp.companions.agents.launch import CONFIG_KEYS, ApprovalPolicy, Sandbox, Setting, TurnOptions
from leadtech_bmad_mcp.companions.agents.manifest import Agent
from leadtech_bmad_mcp.companions.agents.registry import Registry, find_agents, shelves_for
from leadtech_bmad_mcp.project.text import printable
from leadtech_bmad_mcp.server.access import writes_allowed
from leadtech_bmad_mcp.server.progress import progress_of
from leadtech_bmad_mcp.server.sidecar import ADDS, READS, Sidecar

Seconds = Annotated[float, Field(gt=0, le=3600, description="Codex is stopped after this long")]
Config = Annotated[dict[str, Setting] | None, Field(description=f"Codex settings, of: {', '.join(CONFIG_KEYS)}")]


def register(server: Sidecar) -> None:
    registry = find_agents(shelves_for(server.roots.paths, bool(server.options.roots), os.environ.get("BMAD_ROOT")))
    for problem in registry.problems.values():
        logging.getLogger(__name__).warning("Agent not read: %s", printable(problem))
    for agent in registry.agents.values():
        _register_agent(server, registry, agent)
    _register_codex(server, registry)

    @server.resource("codex-registry://agents", mime_type="application/json")
    def agents() -> str:
        """Every agent found, and every manifest that could not be read."""
        return catalogue_of(registry).model_dump_json(indent=2)


def _register_agent(server: Sidecar, registry: Registry, agent: Agent) -> None:
    entry = entry_of(agent)
    usage = "Returns the agent's manifest. Follow it to act as the agent, or pass `agentId` to codex-run."

    @server.tool(entry.tool, description=f"{entry.name}: {entry.description.rstrip('.')}. {usage}", annotations=READS)
    def manifest(
        detail: Annotated[Detail, Field(description="body: the instructions; raw: the file as it is")] = "body",
        includeFrontMatter: Annotated[bool, Field(description="Add `metadata` and `frontMatter`")] = False,
        offset: Annotated[int, Field(ge=0, description="`nextOffset` of the previous result")] = 0,
    ) -> Manifest:
        return manifest_of(registry.current(agent.id), detail, includeFrontMatter, offset)


def _register_codex(server: Sidecar, registry: Registry) -> None:
    wide = server.options.allow_wide_sandbox and writes_allowed()
    conversations = Conversations(wide)
    talks = ToolAnnotations(read_only_hint=not wide, destructive_hint=wide, open_world_hint=True)

    @server.tool("codex-run", annotations=talks)
    async def run(
        context: Context[Any, Any],
        agentId: str,
        prompt: str,
        model: str | None = None,
        sandbox: Sandbox = "read-only",
        approvalPolicy: ApprovalPolicy = "never",
        config: Config = None,
        timeoutSeconds: Seconds = 600,
    ) -> Answer:
        """Hand a task to one of the project's agents, run by Codex. Keep `conversationId` for codex-reply."""
        options = TurnOptions(model, sandbox, approvalPolicy, config or {})
        agent = registry.current(agentId)
        return await conversations.start(agent, prompt, options, timeoutSeconds, progress_of(context))

    @server.tool("codex-reply", annotations=talks)
    async def reply(
        context: Context[Any, Any], conversationId: str, prompt: str, timeoutSeconds: Seconds = 600
    ) -> Answer:
        """Go on with a conversation from codex-run, with the same agent, model and sandbox."""
        return await conversations.reply(conversationId, prompt, timeoutSeconds, progress_of(context))

    @server.tool("codex-close", annotations=ADDS)
    async def close(context: Context[Any, Any], conversationId: str) -> Closed:
        """End a conversation when its task is done. Codex archives the thread."""
        return await conversations.close(conversationId, progress_of(context))
