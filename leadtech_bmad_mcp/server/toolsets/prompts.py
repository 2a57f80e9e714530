from leadtech_bmad_mcp.server.sidecar import Sidecar


def register(server: Sidecar) -> None:
    pass
