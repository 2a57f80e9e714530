"""The MCP clients that `init` knows, and what it adds to the files of each."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from leadtech_bmad_mcp.project.bundled import bundled
from leadtech_bmad_mcp.project.project import WRITE_VARIABLE
from leadtech_bmad_mcp.wiring.hook import START, STOP
from leadtech_bmad_mcp.wiring.slots import Piece, Slot

# Found on each teammate's PATH. A runner such as uvx would fetch whatever a registry has under the name.
COMMAND = "leadtech"
HOOK_COMMAND = f"{COMMAND} hook"
SERVER_NAME = "leadtech"

_AGENTS_FILE = Slot("AGENTS.md", "passage")
_NO_WRITES = {WRITE_VARIABLE: "0"}
# Editors do not promise to start a server in the project's folder.
_EDITOR_ENTRY = {
    "type": "stdio",
    "command": COMMAND,
    "args": ["serve", "--root", "${workspaceFolder}"],
    "env": {"LEADTECH": "${env:LEADTECH}", **_NO_WRITES},
}


@dataclass(frozen=True)
class Client:
    title: str
    signs: tuple[str, ...]
    """Paths that show that a project uses it."""
    bmad_name: str
    """As BMAD's installer lists it."""
    server_file: str
    servers_key: str
    entry: dict[str, Any]
    first_use: str
    """What the user has to allow, which is theirs to decide."""
    hooks_file: str | None = None
    skills_folder: str = ".agents/skills"
    standing_instructions: Slot = _AGENTS_FILE
    """Text that it gives the model in every session."""

    @property
    def server_slot(self) -> Slot:
        return Slot(self.server_file, "key", (self.servers_key,), SERVER_NAME)

    @property
    def hook_slots(self) -> list[Slot]:
        path = self.hooks_file
        return [Slot(path, "item", ("hooks", event), HOOK_COMMAND) for event in (START, STOP)] if path else []


CLIENTS = {
    "claude": Client(
        "Claude Code",
        (".claude", "CLAUDE.md", ".mcp.json"),
        "claude-code",
        ".mcp.json",
        "mcpServers",
        # Without the default, an unset variable would arrive as the text `${LEADTECH}`.
        {"type": "stdio", "command": COMMAND, "args": ["serve"], "env": {"LEADTECH": "${LEADTECH:-}", **_NO_WRITES}},
        "restart it, and approve the `leadtech` server",
        ".claude/settings.json",
        ".claude/skills",
        Slot(".claude/rules/leadtech.md", "file"),
    ),
    "codex": Client(
        "Codex",
        (".codex",),
        "codex",
        ".codex/config.toml",
        "mcp_servers",
        # Codex waits one second for a server that is not required, then starts the turn without its tools.
        {"command": COMMAND, "args": ["serve"], "required": True, "env_vars": ["LEADTECH"], "env": _NO_WRITES},
        "trust the project, then the two hooks under /hooks. Until then it skips them without a word",
        ".codex/hooks.json",
    ),
    "cursor": Client(
        "Cursor",
        (".cursor", ".cursorrules"),
        "cursor",
        ".cursor/mcp.json",
        "mcpServers",
        _EDITOR_ENTRY,
        "switch the `leadtech` server on in its MCP settings",
    ),
    "vscode": Client(
        "VS Code",
        (".vscode", ".github/copilot-instructions.md"),
        "github-copilot",
        ".vscode/mcp.json",
        "servers",
        _EDITOR_ENTRY,
        "trust the `leadtech` server when it first starts",
    ),
}


def clients_in_use(root: Path, bmad_tools: list[str], asked: list[str], wired: set[str]) -> list[Client]:
    """`wired`: the files that an earlier run changed. This clone lacks those that git ignores."""
    asked = [*asked, *(name for name, client in CLIENTS.items() if client.server_file in wired)]
    # Many clients read AGENTS.md, and `init` may write it, so it counts only on the first run.
    asked += ["codex"] if not wired and (root / "AGENTS.md").exists() else []
    found = [
        client
        for name, client in CLIENTS.items()
        if name in asked or client.bmad_name in bmad_tools or any((root / sign).exists() for sign in client.signs)
    ]
    return found or [CLIENTS["claude"]]


def client_pieces(client: Client, with_hooks: bool) -> Iterator[Piece]:
    yield Piece(client.server_slot, client.entry, f"the server, for {client.title}")
    for slot in client.hook_slots if with_hooks else ():
        yield Piece(
            slot, {"hooks": [{"type": "command", "command": HOOK_COMMAND}]}, f"the Stop hook, for {client.title}"
        )
    skills = bundled("skills")
    for file in sorted(skills.glob("*/**/*.md")):
        slot = Slot(f"{client.skills_folder}/{file.relative_to(skills).as_posix()}", "file")
        yield Piece(slot, file.read_text(encoding="utf-8"), "a skill")
