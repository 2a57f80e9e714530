"""Finds a project's agents, and gives each a short id."""

import itertools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from leadtech_bmad_mcp.companions.agents.manifest import Agent, AgentFile, read_agent
from leadtech_bmad_mcp.companions.names import inside, slug
from leadtech_bmad_mcp.project.customization import Skill, installed_skills
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import open_project
from leadtech_bmad_mcp.project.records import replace

_BMAD_FOLDERS = ("_bmad", ".bmad-core")
_MANIFEST_ENDINGS = (".agent.xml", ".agent.yaml", ".agent.yml", ".agent.md")
# `commands` holds the installer's copies and launchers for each IDE.
_SKIPPED_FOLDERS = {".git", ".venv", "venv", "node_modules", "__pycache__", "_bmad-output", "commands"}


class Shelf(Struct, frozen=True):
    """A folder to search, and the project that its agents work in."""

    folder: Path
    project: Path

    @property
    def installation(self) -> Path:
        """The folder that BMAD was installed into. 6.12 keeps its agents there, beside `_bmad` and not in it."""
        return _above_bmad_folder(self.folder)


class Registry(Struct):
    agents: dict[str, Agent] = {}
    problems: dict[str, str] = {}
    """By the path of each manifest that could not be read."""

    def current(self, name: str) -> Agent:
        """An agent as its files are now, by id, tool name, file name or first name."""
        wanted = slug(name)
        agent = self.agents.get(wanted) or next(
            (each for each in self.agents.values() if wanted in _aliases(each)), None
        )
        if agent is None:
            broken = "".join(f" Not read: {problem}" for problem in itertools.islice(self.problems.values(), 5))
            raise LeadtechError(f"There is no agent `{name}`. Known: {', '.join(self.agents) or 'none'}.{broken}")
        fresh = read_agent(agent.source)
        if fresh is None:
            raise LeadtechError(f"{agent.source.shown} no longer defines an agent.")
        return replace(fresh, id=agent.id)

    def add(self, agent: Agent) -> None:
        """A second agent of one name takes its module's name too, then a number."""
        module = next((part for part in reversed(agent.source.path.parent.parts) if part != "agents"), "")
        numbered = (f"{agent.id}-{number}" for number in itertools.count(2))
        choices = itertools.chain([agent.id, slug(f"{module}-{agent.id}")], numbered)
        free = next(choice for choice in choices if choice not in self.agents)
        self.agents[free] = replace(agent, id=free)


def tool_name(agent: Agent) -> str:
    return f"agent-{agent.id}"


def shelves_for(served: list[Path], named_by_operator: bool, bmad_root: str | None) -> list[Shelf]:
    """BMAD_ROOT adds to `--root`, and replaces the default root. Each may name a project or its `_bmad` folder."""
    shelves = [Shelf(root, _above_bmad_folder(root)) for root in served]
    if not bmad_root:
        return shelves
    folder = Path(bmad_root).expanduser().resolve()
    if not folder.is_dir():
        raise LeadtechError(f"BMAD_ROOT names {bmad_root}, which is not a folder.")
    if named_by_operator:
        return [*shelves, Shelf(folder, shelves[0].project)]
    return [Shelf(folder, _project_around(folder))]


def _above_bmad_folder(folder: Path) -> Path:
    """The parent of BMAD's own folder. Any other folder is returned as it is."""
    if folder.name in _BMAD_FOLDERS:
        return folder.parent
    return folder


def _project_around(folder: Path) -> Path:
    """BMAD's `{project-root}` is where it was installed, which can be below the root of the repository."""
    installation = _above_bmad_folder(folder)
    if any((installation / name).is_dir() for name in _BMAD_FOLDERS):
        return installation
    return open_project(folder).root


def find_agents(shelves: Iterable[Shelf]) -> Registry:
    registry = Registry()
    seen = set()
    for shelf in shelves:
        for source in _sources(shelf):
            try:
                real = inside(shelf.installation, source.path)
                if real in seen or (source.skill and not source.skill.is_agent):
                    continue
                seen.add(real)
                agent = read_agent(source)
                if agent:
                    registry.add(agent)
            except LeadtechError as error:
                registry.problems[source.shown] = str(error)
    return registry


def _aliases(agent: Agent) -> set[str]:
    return {slug(name) for name in (tool_name(agent), agent.source.stem, agent.name)}


def _sources(shelf: Shelf) -> Iterator[AgentFile]:
    skills = installed_skills(shelf.installation)
    for skill in skills.values():
        yield AgentFile(skill.manifest, shelf.project, replace(skill, root=shelf.project))
    for name, folders, files in os.walk(shelf.folder):
        folder = Path(name)
        if "SKILL.md" in files:
            # What a skill keeps under `agents/` are prompts for its own helpers.
            folders.clear()
            if folder.name not in skills:
                yield AgentFile(folder / "SKILL.md", shelf.project, Skill(shelf.project, folder))
            continue
        kept = (each for each in folders if each not in _SKIPPED_FOLDERS and not (folder / each / ".git").exists())
        folders[:] = sorted(kept, key=lambda each: ("bmad" not in each, "core" not in each, each))
        among_agents = folder == shelf.folder or "agents" in folder.relative_to(shelf.folder.parent).parts
        for file in sorted(files):
            if file.lower().endswith((*_MANIFEST_ENDINGS, ".md") if among_agents else _MANIFEST_ENDINGS):
                yield AgentFile(folder / file, shelf.project)
