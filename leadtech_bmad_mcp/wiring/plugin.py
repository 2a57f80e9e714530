"""Decides where the Claude Code plugin is at work. It is loaded in every folder, also beside what `init` wired."""

import os
from pathlib import Path

from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.root import find_root, is_project_root
from leadtech_bmad_mcp.wiring.clients import CLAUDE
from leadtech_bmad_mcp.wiring.doctor.settings import CLAUDE_SETTINGS, claude_home, claude_setting, content_of, setting
from leadtech_bmad_mcp.wiring.slots import Slot
from leadtech_bmad_mcp.wiring.turns.events import STOP

PLUGIN_ID = "leadtech@leadtech-bmad-mcp"


def is_plugin_at_work(root: Path) -> bool:
    """Tells whether this user has installed the plugin, and has it switched on in a project that it serves."""
    _, is_enabled = claude_setting(root, ("enabledPlugins", PLUGIN_ID))
    if is_enabled is not True or not is_project_root(root):
        return False
    # A project's settings can ask for a plugin that a teammate has not installed.
    return bool(setting(claude_home() / "plugins/installed_plugins.json", ("plugins", PLUGIN_ID)))


def is_server_needed(start: Path | None = None) -> bool:
    """Tells whether this is a project without a server of its own. Claude Code also finds one in a folder above."""
    start = start or _start_folder()
    if not is_project_root(find_root(start)):
        return False
    return not any(_is_filled(folder, CLAUDE.server_slot) for folder in [start, *start.parents])


def is_hook_needed(start: Path | None = None) -> bool:
    """Tells whether this is a project without a Stop hook of its own. Claude Code reads only the start folder's."""
    start = start or _start_folder()
    if not is_project_root(find_root(start)):
        return False
    stop_hook = CLAUDE.hook_slot(STOP)
    return not any(_is_filled(start, replace(stop_hook, path=path)) for path in CLAUDE_SETTINGS)


def _start_folder() -> Path:
    return Path(os.environ.get("CLAUDE_PROJECT_DIR") or ".").resolve()


def _is_filled(folder: Path, slot: Slot) -> bool:
    try:
        return content_of(folder, slot) is not None
    except LeadtechError:
        # Claude Code cannot load that file either.
        return False
