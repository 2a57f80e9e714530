"""BMAD's installed skills, and the three TOML layers that customize each (BMAD 6.4 and later)."""

import functools
import tomllib
from pathlib import Path
from typing import Any

from msgspec import Struct

from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.text import decode, read_bytes

CUSTOM_FOLDER = "_bmad/custom"
# The installer writes one copy for each tool, in that tool's own dot-folder.
_USUAL_FOLDERS = (".claude/skills", ".agents/skills")
_IDENTITY_KEYS = ("code", "id")

Table = dict[str, Any]


class Skill(Struct, frozen=True):
    root: Path
    """The project's root."""
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def manifest(self) -> Path:
        return self.folder / "SKILL.md"

    @property
    def defaults_file(self) -> Path:
        return self.folder / "customize.toml"

    @property
    def team_file(self) -> Path:
        return self.root / CUSTOM_FOLDER / f"{self.name}.toml"

    @property
    def user_file(self) -> Path:
        return self.root / CUSTOM_FOLDER / f"{self.name}.user.toml"

    @property
    def layer_files(self) -> list[Path]:
        """The files of its customization that exist, weakest first. A skill without defaults has none."""
        if not self.defaults_file.is_file():
            return []
        files = (self.defaults_file, self.team_file, self.user_file)
        return [file for file in files if file.exists()]

    @property
    def is_agent(self) -> bool:
        if self.defaults_file.is_file():
            return "agent" in read_layer(self.defaults_file)
        return self.name.startswith("bmad-agent-")

    def customization(self) -> Table:
        """What BMAD's `resolve_customization.py` prints: a table under `agent` or `workflow`."""
        return functools.reduce(merge_layer, map(read_layer, self.layer_files), {})


def installed_skills(root: Path) -> dict[str, Skill]:
    """Every skill in the project by name, BMAD's or not. Of several copies, the first tool's is taken."""
    folders = dict.fromkeys([*(root / name for name in _USUAL_FOLDERS), *sorted(root.glob(".*/skills"))])
    skills: dict[str, Skill] = {}
    for folder in folders:
        for manifest in sorted(folder.glob("*/SKILL.md")):
            skills.setdefault(manifest.parent.name, Skill(root, manifest.parent))
    return skills


def read_layer(path: Path) -> Table:
    """Return one file of a customization. It must be plain UTF-8, since BMAD itself stops at any other."""
    data = read_bytes(path)
    saved = decode(data, path)
    if saved.bom or saved.encoding != "utf_8":
        raise LeadtechError(f"{path}: BMAD reads only UTF-8 without a byte order mark. Save the file so.")
    try:
        return tomllib.loads(saved.raw)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise LeadtechError(f"{path}: not valid TOML: {error}") from error


def as_table(value: object) -> Table:
    """Returns the value if it is a table, and else an empty one. A user's file may hold anything there."""
    return value if isinstance(value, dict) else {}


def merge_layer(lower: Any, upper: Any) -> Any:
    """Return a value with a stronger layer laid over it.

    Tables merge and lists append. Anything else is replaced, as is a listed table with the same identity.
    """
    if isinstance(lower, dict) and isinstance(upper, dict):
        return lower | {key: merge_layer(lower.get(key), value) for key, value in upper.items()}
    if not (isinstance(lower, list) and isinstance(upper, list)):
        return upper
    key = _identity_key(lower + upper)
    if key is None:
        return lower + upper
    # BMAD leaves a lower layer's own duplicates in place, and replaces the last of them.
    merged = list(lower)
    places = {item[key]: place for place, item in enumerate(lower)}
    for item in upper:
        if item[key] in places:
            merged[places[item[key]]] = item
        else:
            places[item[key]] = len(merged)
            merged.append(item)
    return merged


def _identity_key(items: list[Any]) -> str | None:
    """Returns the key that tells the tables of a list apart, if every item has one."""
    for key in _IDENTITY_KEYS:
        if not all(key in as_table(item) for item in items):
            continue
        for item in items:
            if not (isinstance(item[key], str) and item[key]):
                raise LeadtechError(
                    f"`{key} = {item[key]!r}` in a skill's customization: BMAD needs a non-empty string there."
                )
        return key
    return None
