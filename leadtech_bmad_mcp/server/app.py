"""Puts a server together from the toolsets that were asked for."""

import importlib

from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.server.sidecar import ServerOptions, Sidecar

TOOLSETS = {
    "gates": ("guidance", "gates", "learning", "prompts"),
    "agents": ("agents",),
    "workflow": ("workflow",),
    "director": ("director",),
}


def build_server(toolsets: list[str], options: ServerOptions) -> Sidecar:
    if unknown := [name for name in toolsets if name not in TOOLSETS]:
        raise LeadtechError(f"There is no toolset `{unknown[0]}`. Choose from {', '.join(TOOLSETS)}.")
    server = Sidecar(options)
    for toolset in dict.fromkeys(toolsets):
        for module in TOOLSETS[toolset]:
            importlib.import_module(f"leadtech_bmad_mcp.server.toolsets.{module}").register(server)
    return server
