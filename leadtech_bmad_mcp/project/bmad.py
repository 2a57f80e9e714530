"""Which BMAD a project has installed, and where it keeps its artefacts."""

import os
import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from leadtech_bmad_mcp.project.cache import cached
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.text import decode, read_bytes

Generation = Literal["v4", "v6-yaml", "v6-toml"]

# Later files win, as BMAD layers them.
_CONFIG_FILES: dict[str, Generation] = {
    ".bmad-core/core-config.yaml": "v4",
    "bmad/bmm/config.yaml": "v6-yaml",
    ".bmad/bmm/config.yaml": "v6-yaml",
    "_bmad/bmm/config.yaml": "v6-yaml",
    "_bmad/config.toml": "v6-toml",
    "_bmad/config.user.toml": "v6-toml",
    "_bmad/custom/config.toml": "v6-toml",
    "_bmad/custom/config.user.toml": "v6-toml",
}
_STORY_KEYS = ("implementation_artifacts", "sprint_artifacts", "dev_story_location", "devStoryLocation")
_ARTEFACT_KEYS = (*_STORY_KEYS, "output_folder", "planning_artifacts", "test_artifacts", "qaLocation")
_USUAL_STORY_FOLDERS = ("_bmad-output/implementation-artifacts", "docs/sprint-artifacts", "docs/stories")
# Early BMAD 6 wrote into `docs` itself, which also holds the project's own documentation.
_SHARED_FOLDERS = ("", ".", "docs")


class BmadLayout(Struct, frozen=True):
    generation: Generation | None = None
    values: dict[str, str] = {}
    """Every scalar of BMAD's configuration, by its own key, as written."""
    always_loaded: tuple[str, ...] = ()
    """The Markdown files of `devLoadAlwaysFiles`, from the project's root."""

    def folder(self, key: str) -> str | None:
        """A configured folder, relative to the project's root."""
        if key not in self.values:
            return None
        value = self.values[key].replace("{output_folder}", self.values.get("output_folder", "_bmad-output"))
        return _from_root(value)

    @property
    def story_folders(self) -> tuple[str, ...]:
        """The folders that may hold stories: the configured ones, then the usual ones. They need not exist."""
        return self._folders(_STORY_KEYS, _USUAL_STORY_FOLDERS)

    @property
    def artefact_folders(self) -> tuple[str, ...]:
        return self._folders(_ARTEFACT_KEYS, ("_bmad-output", "docs/qa", *_USUAL_STORY_FOLDERS))

    def _folders(self, keys: tuple[str, ...], usual: tuple[str, ...]) -> tuple[str, ...]:
        configured = [folder for folder in map(self.folder, keys) if folder and folder not in _SHARED_FOLDERS]
        return tuple(dict.fromkeys([*configured, *usual]))


def read_layout(root: Path) -> BmadLayout:
    files = {name: read_bytes(root / name) for name in _CONFIG_FILES if os.path.isfile(f"{root}/{name}")}
    if not files:
        return BmadLayout()
    return cached("bmad", [*files, *files.values()], lambda: _parse(files))


def _parse(files: dict[str, bytes]) -> BmadLayout:
    values: dict[str, str] = {}
    always_loaded: list[str] = []
    for name, data in files.items():
        table = _table(name, data)
        values.update(_scalars(table))
        always_loaded += _always_loaded(table)
    newest = list(files)[-1]
    return BmadLayout(_CONFIG_FILES[newest], values, tuple(always_loaded))


def _always_loaded(table: Any) -> list[str]:
    listed = table.get("devLoadAlwaysFiles") if isinstance(table, dict) else None
    if not isinstance(listed, list):
        return []
    return [_from_root(path) for path in listed if isinstance(path, str) and path.endswith(".md")]


def _from_root(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/").replace("{project-root}", "").lstrip("/"))


def _table(name: str, data: bytes) -> Any:
    """The content of one of BMAD's configuration files."""
    import tomllib

    from leadtech_bmad_mcp.project.yamlfile import parse_yaml

    if not name.endswith(".toml"):
        file = parse_yaml(data, name)
        if file.data is None and file.problems:
            raise LeadtechError(file.problems[0])
        return file.data
    try:
        table = tomllib.loads(decode(data, name).text)
    except tomllib.TOMLDecodeError as error:
        raise LeadtechError(f"{name}: not valid TOML: {error}") from error
    table.pop("agents", None)
    return table


def _scalars(table: Any) -> Iterator[tuple[str, str]]:
    """Each text in a table or in the tables below it, with its own key."""
    if not isinstance(table, dict):
        return
    for key, value in table.items():
        if isinstance(value, str):
            yield key, value
        else:
            yield from _scalars(value)
