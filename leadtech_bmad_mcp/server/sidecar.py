"""The MCP server that every toolset registers with."""

import re
from importlib.metadata import version
from pathlib import Path
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError, UnexpectedToolError
from mcp.types import ToolAnnotations
from msgspec import Struct

from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.sizing import RESULT_LIMIT
from leadtech_bmad_mcp.rulebook.secrets import hide_keys, redact
from leadtech_bmad_mcp.server.access import ServedRoots

READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, idempotent_hint=True, open_world_hint=False)


class ServerOptions(Struct, frozen=True):
    roots: list[Path] = []
    rules_only: Path | None = None
    allow_wide_sandbox: bool = False


class Sidecar(MCPServer[Any]):
    """A tool raises LeadtechError for a wrong call; its message reaches the client."""

    def __init__(self, options: ServerOptions, instructions: str | None = None) -> None:
        release = version("leadtech-bmad-mcp")
        super().__init__("leadtech", version=release, instructions=instructions, log_level="WARNING")
        self.options = options
        self.roots = ServedRoots(options.roots, options.rules_only)

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        # The SDK drops unknown arguments, and a gate would then judge something other than what was meant.
        schema = self._tool_input_schema(name)
        if schema and (unknown := sorted(arguments.keys() - schema["properties"].keys())):
            raise ToolError(f"{name} has no parameter `{unknown[0]}`. It takes: {', '.join(schema['properties'])}.")
        try:
            result = await super().call_tool(name, arguments, context)
        except UnexpectedToolError as error:
            if isinstance(error.__cause__, LeadtechError):
                raise ToolError(redact(str(error.__cause__))[: RESULT_LIMIT - 200]) from None
            raise
        except ToolError as error:
            # pydantic quotes the start and the end of a wrong value, where no key can be recognised.
            message = re.sub(r" \[type=.*", "", str(error))
            raise ToolError(redact(message)) from None
        return result.model_validate(_without_keys(result.model_dump(by_alias=True)))


def _without_keys(data: Any) -> Any:
    """Returns a result's data with providers' tokens and private keys hidden in every text."""
    if isinstance(data, str):
        return hide_keys(data)
    if isinstance(data, list):
        return [_without_keys(item) for item in data]
    if isinstance(data, dict):
        return {key: _without_keys(item) for key, item in data.items()}
    return data
