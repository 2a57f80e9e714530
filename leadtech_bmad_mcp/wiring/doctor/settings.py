"""What a file on disk holds in one place. A file that is not there holds nothing."""

import os
from pathlib import Path
from typing import Any

from leadtech_bmad_mcp.project.text import read_text
from leadtech_bmad_mcp.wiring.formats import KeyPath
from leadtech_bmad_mcp.wiring.slots import Slot, read_data, read_slot

CLAUDE_SETTINGS = (".claude/settings.json", ".claude/settings.local.json")


def content_of(root: Path, slot: Slot) -> Any:
    return read_slot(slot, _text(root / slot.path))


def setting(path: Path, place: KeyPath) -> Any:
    return read_data(str(path), _text(path), place)


def claude_home() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def claude_setting(root: Path, place: KeyPath) -> tuple[str, Any]:
    """Return the strongest of Claude Code's settings files that sets this, and its value."""
    for path in (*reversed(CLAUDE_SETTINGS), str(claude_home() / "settings.json")):
        value = setting(root / path, place)
        if value is not None:
            return path, value
    return "", None


def _text(path: Path) -> str | None:
    return read_text(path) if path.exists() else None
