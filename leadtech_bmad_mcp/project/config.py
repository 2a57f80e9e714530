"""`.leadtech/config.yaml`."""

from typing import Literal

from msgspec import Struct, field

from leadtech_bmad_mcp.project.cache import cached
from leadtech_bmad_mcp.project.errors import raise_all
from leadtech_bmad_mcp.project.globs import glob_regex
from leadtech_bmad_mcp.project.records import Strict, fields_of

CONFIG_PATH = ".leadtech/config.yaml"
PHASES = (1, 2, 3)
Level = Literal["off", "note", "flag", "block"]
LEVELS: tuple[Level, ...] = ("off", "note", "flag", "block")
"""From the weakest to the strongest."""


class Paths(Strict, frozen=True):
    """Globs that correct what the gate takes a file for."""

    source: list[str] = []
    tests: list[str] = []
    artefacts: list[str] = []
    ignore: list[str] = []


class Settings(Strict, frozen=True):
    """The keys of the file."""

    phase: int = 2
    rules: dict[str, Level] = {}
    notes: dict[str, Level] = {}
    """For each rule, the level of only those findings that it makes notes."""
    strict: list[str] = []
    """The rules whose strict form runs too."""
    paths: Paths = field(default_factory=Paths)
    shared_contracts: list[str] = []
    memory_file: str | None = None
    test_command: str | None = None
    leadtech: str | None = None


class Config(Struct, frozen=True):
    settings: Settings = Settings()
    path_regexes: dict[str, str] = {}
    """For each key of `paths` that has globs."""
    rule_places: dict[str, str] = {}
    """`file:line` of each rule id that the file names."""


def parse_config(data: bytes | None, name: str) -> Config:
    if not data:
        return Config()
    return cached("config", [name, data], lambda: _validate(data, name))


def _validate(data: bytes, name: str) -> Config:
    from leadtech_bmad_mcp.project.yamlfile import parse_yaml

    file = parse_yaml(data, name)
    settings = file.typed(Settings, file.data or {}) or Settings()
    if isinstance(file.data, dict) and file.data.get("phase", "2") not in map(str, PHASES):
        file.report(("phase",), "`phase` must be 1, 2 or 3")
    regexes = {}
    for key, globs in fields_of(settings.paths).items():
        try:
            if globs:
                regexes[key] = glob_regex(globs)
        except ValueError as error:
            file.report(("paths", key), str(error))
    raise_all(file.problems)
    lines = {}
    for index, rule in enumerate(settings.strict):
        lines[rule] = file.line(("strict", index))
    for rule in settings.notes:
        lines[rule] = file.line(("notes", rule))
    for rule in settings.rules:
        lines[rule] = file.line(("rules", rule))
    return Config(settings, regexes, {rule: f"{name}:{line}" for rule, line in lines.items()})
