"""Where each version of BMAD takes the five steps."""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from leadtech_bmad_mcp.project.customization import CUSTOM_FOLDER, Skill, as_table, installed_skills, read_layer
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.text import read_bytes
from leadtech_bmad_mcp.project.yamlfile import parse_yaml
from leadtech_bmad_mcp.wiring.slots import Piece, Slot
from leadtech_bmad_mcp.wiring.steps import STEPS_PATH, playbook, wrapped

V4_CONFIG = ".bmad-core/core-config.yaml"
LAYER_ID = "leadtech"
_SETTINGS_FOLDERS = ("_bmad/_config", "_bmad/_cfg", ".bmad/_cfg", "bmad/_cfg")


class Bmad(Struct, frozen=True):
    version: str | None
    """None without BMAD."""
    settings_folder: str
    tools: list[str]
    """The clients that it was installed for."""
    skills: list[Skill]
    """Those that take a step and can be customized: 6.4 and later."""
    agent_files: dict[str, str]
    """The customization file of each agent that takes a step: 6.0."""
    is_v4: bool
    lacks_skills: bool
    """It is 6.4 or later, but this clone has none of its skills: teams often keep them out of git."""

    @property
    def needs_reminder(self) -> bool:
        """Before 6.4, a workflow that is started without its agent reads no customization."""
        return self.version is not None and not self.skills and not self.lacks_skills

    @property
    def rebuild_advice(self) -> str:
        if re.fullmatch(r"6\.\d+\.\d+", self.version or ""):
            return f"Run `npx bmad-method@{self.version} install --directory . --action compile-agents --yes`."
        return "Run the installer of your version of BMAD, and choose to compile the agents."


def find_bmad(project: Project) -> Bmad:
    root = project.root
    generation = project.bmad.generation
    book = playbook()
    settings = next((folder for folder in _SETTINGS_FOLDERS if (root / folder).is_dir()), _SETTINGS_FOLDERS[0])
    is_v4 = generation == "v4"
    version, tools = _manifest(root / (".bmad-core/install-manifest.yaml" if is_v4 else f"{settings}/manifest.yaml"))
    skills = [
        skill
        for name, skill in installed_skills(root).items()
        if name in book.skills | book.spec_skills and skill.defaults_file.is_file()
    ]
    files = {name: f"{settings}/agents/bmm-{name}.customize.yaml" for name in book.agents}
    agent_files = {name: path for name, path in files.items() if generation == "v6-yaml" and (root / path).is_file()}
    if version is None and is_v4:
        version = "4"
    elif version is None and (generation or skills):
        version = "6"
    lacks_skills = generation == "v6-toml" and not skills
    return Bmad(version, settings, tools, skills, agent_files, is_v4, lacks_skills)


def bmad_pieces(bmad: Bmad) -> Iterator[Piece]:
    book = playbook()
    yield Piece(Slot(STEPS_PATH, "file"), f"# Leadtech steps\n\n{book.sections(list(book.steps))}", "the five steps")
    for skill in bmad.skills:
        yield from skill_pieces(skill)
    for agent, path in bmad.agent_files.items():
        for name in book.agents[agent]:
            yield Piece(
                Slot(path, "item", ("critical_actions",), book.label(name)), book.instruction(name), _purpose(name)
            )
    if bmad.is_v4:
        yield Piece(Slot(V4_CONFIG, "item", ("devLoadAlwaysFiles",), STEPS_PATH), STEPS_PATH, "the steps, for dev")


def skill_pieces(skill: Skill) -> Iterator[Piece]:
    """Only under keys that the skill's defaults have: BMAD accepts any other, and does nothing with it."""
    book, path = playbook(), f"{CUSTOM_FOLDER}/{skill.team_file.name}"
    table = "agent" if skill.is_agent else "workflow"
    keys = as_table(read_layer(skill.defaults_file).get(table))
    layer_keys = [key for key in keys if holds_review_layers(key)]
    names = (book.skills | book.spec_skills)[skill.name]
    texts = {name: wrapped(book.instruction(name, skill.name in book.spec_skills)) for name in names}
    for name in names:
        is_layer = name == "review" and layer_keys
        # `on_complete` would run after the commit, and replace the team's own.
        if "persistent_facts" in keys and not is_layer:
            yield Piece(Slot(path, "item", (table, "persistent_facts"), book.label(name)), texts[name], _purpose(name))
    if "review" in names:
        layer = {"id": LAYER_ID, "name": "Leadtech", "instruction": texts["review"]}
        for key in layer_keys:
            yield Piece(Slot(path, "item", (table, key), f"'id': '{LAYER_ID}'"), layer, _purpose("review"))


def holds_review_layers(key: str) -> bool:
    """BMAD 6.12 has `review_layers` and `oneshot_review_layers`. After it come `quick_lenses` and `thorough_lenses`."""
    return key.endswith(("review_layers", "_lenses"))


def _purpose(name: str) -> str:
    return playbook().steps[name].title


def _manifest(path: Path) -> tuple[str | None, list[str]]:
    """The version and the tools. They only inform, so a manifest that cannot be read is no error."""
    data = parse_yaml(read_bytes(path), path).data if path.is_file() else None
    if not isinstance(data, dict):
        return None, []
    installation = data.get("installation")
    version = as_table(installation or data).get("version")
    if not isinstance(version, str):
        version = None
    tools = data.get("ides") or data.get("ides_setup")
    if not isinstance(tools, list):
        tools = []
    return version, tools
