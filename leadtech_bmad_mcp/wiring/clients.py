"""The MCP clients that `init` knows, and what it adds to the files of each."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from leadtech_bmad_mcp.project.bundled import bundled
from leadtech_bmad_mcp.project.project import WRITE_VARIABLE
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.wiring.slots import Piece, Slot
from leadtech_bmad_mcp.wiring.turns.events import START, STOP

# Found on each teammate's PATH. A runner such as uvx would fetch whatever a registry has under the name.
COMMAND = "leadtech"
HOOK_COMMAND = f"{COMMAND} hook"
SERVER_NAME = "leadtech"
# Shell scripts echo this without quotes, so it holds nothing that a shell reads as syntax.
HOW_TO_INSTALL = "It is not on PyPI: clone leadtech-bmad-mcp, and run pipx install . or uv tool install . in the clone."

_READ_ONLY_TOOLS = ("get_guidance", "validate_plan", "validate_patch", "emit_checklist", "triage_capitalization")
_AGENTS_FILE = Slot("AGENTS.md", "passage")
_NO_WRITES = {WRITE_VARIABLE: "0"}
# Editors do not promise to start a server in the project's folder.
_EDITOR_ENTRY = {
    "type": "stdio",
    "command": COMMAND,
    "args": ["serve", "--root", "${workspaceFolder}"],
    "env": {"LEADTECH": "${env:LEADTECH}", **_NO_WRITES},
}
_HOOK = {"type": "command", "command": HOOK_COMMAND}
_HOOK_GROUP = {"hooks": [_HOOK]}
# VS Code's own limit is 30 seconds, and a hook that runs out of time does not block.
_VS_CODE_HOOK = _HOOK | {"timeout": 120}


class Client(Struct, frozen=True):
    name: str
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
    passes_environment: bool = False
    """The server inherits the client's variables, so its entry need not name them."""
    hooks_file: str = ""
    hooks: dict[str, dict[str, Any]] = {}
    """Our entry for each event. The first event is a turn's start, and the second its stop."""
    permissions: tuple[tuple[str, str], ...] = ()
    """Rules for the file that holds the hooks, each after the name of its list."""
    skills_folder: str = ".agents/skills"
    standing_instructions: Slot = _AGENTS_FILE
    """Text that it gives the model in every session."""

    @property
    def server_slot(self) -> Slot:
        return Slot(self.server_file, "key", (self.servers_key,), SERVER_NAME)

    @property
    def turn_events(self) -> list[str]:
        """The events without which the hook cannot judge a turn."""
        return list(self.hooks)[:2]

    def hook_slot(self, event: str) -> Slot:
        return Slot(self.hooks_file, "item", ("hooks", event), HOOK_COMMAND)


CLAUDE = Client(
    name="claude",
    title="Claude Code",
    signs=(".claude", "CLAUDE.md", ".mcp.json"),
    bmad_name="claude-code",
    server_file=".mcp.json",
    servers_key="mcpServers",
    # Without the default, an unset variable would arrive as the text `${LEADTECH}`.
    entry={"type": "stdio", "command": COMMAND, "args": ["serve"], "env": {"LEADTECH": "${LEADTECH:-}", **_NO_WRITES}},
    first_use="restart it in the project's root, and approve the `leadtech` server",
    hooks_file=".claude/settings.json",
    hooks={
        START: _HOOK_GROUP,
        STOP: _HOOK_GROUP,
        "SessionEnd": _HOOK_GROUP,
        "SubagentStart": _HOOK_GROUP,
        "PostToolUse": {"matcher": "EnterWorktree", **_HOOK_GROUP},
    },
    permissions=(
        *(("allow", f"mcp__{SERVER_NAME}__{tool}") for tool in _READ_ONLY_TOOLS),
        ("ask", f"Bash({COMMAND} override *)"),
        ("ask", f"Bash({COMMAND} triage *--apply*)"),
    ),
    skills_folder=".claude/skills",
    standing_instructions=Slot(".claude/rules/leadtech.md", "file"),
)
CODEX = Client(
    name="codex",
    title="Codex",
    signs=(".codex",),
    bmad_name="codex",
    server_file=".codex/config.toml",
    servers_key="mcp_servers",
    # Codex waits one second for a server that is not required, then starts the turn without its tools.
    entry={"command": COMMAND, "args": ["serve"], "required": True, "env_vars": ["LEADTECH"], "env": _NO_WRITES},
    first_use="trust the project, then the two hooks under /hooks. Until then it skips them without a word",
    hooks_file=".codex/hooks.json",
    hooks={START: _HOOK_GROUP, STOP: _HOOK_GROUP},
)
CURSOR = Client(
    name="cursor",
    title="Cursor",
    signs=(".cursor", ".cursorrules"),
    bmad_name="cursor",
    server_file=".cursor/mcp.json",
    servers_key="mcpServers",
    entry=_EDITOR_ENTRY,
    first_use="switch the `leadtech` server on in its MCP settings",
    hooks_file=".cursor/hooks.json",
    # The hook bounds its own repeats. Cursor's limit would count them over a whole conversation.
    hooks={"beforeSubmitPrompt": {"command": HOOK_COMMAND}, "stop": {"command": HOOK_COMMAND, "loop_limit": None}},
)
VS_CODE = Client(
    name="vscode",
    title="VS Code",
    signs=(".vscode", ".github/copilot-instructions.md"),
    bmad_name="github-copilot",
    server_file=".vscode/mcp.json",
    servers_key="servers",
    entry=_EDITOR_ENTRY,
    first_use="trust the `leadtech` server when it first starts",
    hooks_file=".github/hooks/leadtech.json",
    hooks={START: _VS_CODE_HOOK, STOP: _VS_CODE_HOOK},
)
GEMINI = Client(
    name="gemini",
    title="Gemini CLI",
    signs=(".gemini", "GEMINI.md"),
    bmad_name="gemini",
    server_file=".gemini/settings.json",
    servers_key="mcpServers",
    entry={"command": COMMAND, "args": ["serve"], "env": _NO_WRITES},
    first_use="trust the folder, or it starts no server there",
    passes_environment=True,
    standing_instructions=Slot("GEMINI.md", "passage"),
)
OPENCODE = Client(
    name="opencode",
    title="OpenCode",
    signs=(".opencode", "opencode.json", "opencode.jsonc"),
    bmad_name="opencode",
    server_file="opencode.json",
    servers_key="mcp",
    entry={"type": "local", "command": [COMMAND, "serve"], "environment": _NO_WRITES},
    first_use="restart it",
    passes_environment=True,
)
CLIENTS = {client.name: client for client in (CLAUDE, CODEX, CURSOR, VS_CODE, GEMINI, OPENCODE)}


def clients_in_use(root: Path, bmad_tools: list[str], asked: list[str], wired_paths: set[str]) -> list[Client]:
    """`wired_paths` are the files that an earlier run changed. This clone lacks those that git ignores."""
    found = []
    for client in CLIENTS.values():
        is_named = client.name in asked or client.bmad_name in bmad_tools or client.server_file in wired_paths
        if is_named or any((root / sign).exists() for sign in client.signs):
            found.append(_with_its_own_file(root, client))
    return found


def is_obstructed(root: Path, client: Client) -> bool:
    """Tells whether a file stands where the client's folder belongs. Codex's sandbox can leave an empty `.codex`."""
    return (root / client.server_file).parent.is_file()


def blank_file(path: str) -> str:
    """Returns what a client's file holds before anything is added to it."""
    if path == CURSOR.hooks_file:
        return '{\n  "version": 1\n}\n'
    return ""


def client_pieces(client: Client, with_hooks: bool) -> Iterator[Piece]:
    yield Piece(client.server_slot, client.entry, f"the server, for {client.title}")
    if with_hooks:
        for event, entry in client.hooks.items():
            yield Piece(client.hook_slot(event), entry, f"the Stop hook, for {client.title}")
    for decision, rule in client.permissions:
        yield Piece(Slot(client.hooks_file, "item", ("permissions", decision), rule), rule, "permissions")
    skills = bundled("skills")
    for file in sorted(skills.glob("*/**/*.md")):
        slot = Slot(f"{client.skills_folder}/{file.relative_to(skills).as_posix()}", "file")
        yield Piece(slot, file.read_text(encoding="utf-8"), "a skill")


def _with_its_own_file(root: Path, client: Client) -> Client:
    if client is OPENCODE and (root / "opencode.jsonc").exists():
        return replace(client, server_file="opencode.jsonc")
    return client
