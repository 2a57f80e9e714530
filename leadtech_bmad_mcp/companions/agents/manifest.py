"""Reads one agent from a manifest in any of BMAD's formats."""

import re
from pathlib import Path
from typing import Any, Literal
from xml.etree import ElementTree

import tomlkit
from msgspec import Struct

from leadtech_bmad_mcp.companions.names import slug
from leadtech_bmad_mcp.project.customization import Skill, as_table
from leadtech_bmad_mcp.project.errors import LeadtechError, raise_all
from leadtech_bmad_mcp.project.text import read_text
from leadtech_bmad_mcp.project.yamlfile import parse_yaml
from leadtech_bmad_mcp.story.markdown import Outline, read_outline

ManifestFormat = Literal["markdown", "xml", "yaml", "skill"]
Fields = dict[str, Any]

_PERSONA_KEYS = ("role", "identity", "communication_style", "style", "focus", "principles", "core_principles")
_NAMING_KEYS = ("id", "name", "title", "description")
_XML_START = re.compile(r"^[ \t]*<agent[\s>]", re.MULTILINE)
_YAML_START = re.compile(r"^agent:", re.MULTILINE)
_FLAT_START = re.compile(r"(?:id|name): ")
_UNCLOSED = re.compile(r"""[\w-]++: ++(?:\[[^\]]*+|\{[^}]*+|"[^"]*+|'[^']*+)""")
# BMAD's compiler leaves `R&D` as it was typed.
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)")


class AgentFile(Struct, frozen=True):
    path: Path
    project: Path
    """What `{project-root}` stands for."""
    skill: Skill | None = None

    @property
    def stem(self) -> str:
        return self.skill.name if self.skill else self.path.stem.removesuffix(".agent")

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def is_filed_as_agent(self) -> bool:
        return self.path.parent.name == "agents" or self.path.name.endswith(".agent.md")

    @property
    def shown(self) -> str:
        if self.path.is_relative_to(self.project):
            return self.path.relative_to(self.project).as_posix()
        return self.path.as_posix()


class Agent(Struct, frozen=True):
    id: str
    source: AgentFile
    format: ManifestFormat
    raw: str
    body: str
    """Without front matter. For a skill, with its customization resolved."""
    front_matter: Fields
    metadata: Fields
    """What the definition says of the agent: name, title, icon and so on."""
    persona: Fields

    @property
    def name(self) -> str:
        return str(self.metadata.get("name") or self.front_matter.get("name") or self.id)

    @property
    def description(self) -> str:
        own = ". ".join(str(self.metadata[key]) for key in ("title", "whenToUse") if self.metadata.get(key))
        return str(self.front_matter.get("description") or self.metadata.get("description") or own or self.name)

    @property
    def skills(self) -> list[str]:
        """Those that a 6.12 agent's menu offers."""
        menu = self.metadata.get("menu")
        return [str(as_table(item).get("skill")) for item in menu] if isinstance(menu, list) else []

    def instructions(self) -> str:
        places = {"{project-root}": self.source.project, "{skill-root}": self.source.path.parent}
        text = self.body.replace("{skill-name}", self.source.stem)
        for placeholder, path in places.items():
            text = text.replace(placeholder, str(path))
        return text


class _Profile(Struct, frozen=True):
    """What a definition says of its agent, in whichever format."""

    metadata: Fields
    persona: Fields


def read_agent(source: AgentFile) -> Agent | None:
    """Return the file's agent, or None for Markdown that defines none. A broken definition is a LeadtechError."""
    raw = read_text(source.path)
    outline = read_outline(raw)
    body = outline.text(outline.body_start, len(outline.lines))
    front_matter = _front_matter(outline, source)
    kind: ManifestFormat = "markdown"
    profile: _Profile | None
    if source.skill:
        kind = "skill"
        table = _agent_table(source.skill, source)
        metadata = {key: value for key, value in table.items() if key not in _PERSONA_KEYS}
        profile = _Profile(metadata, persona=table)
        body += _resolved_block(table)
    elif source.suffix == ".xml":
        kind = "xml"
        profile = _from_xml(raw, source)
    else:
        profile = _embedded(outline, body, source)
    if profile is None and source.suffix != ".md":
        kind = "yaml"
        body = raw
        profile = _from_yaml(raw, source)
    if profile is None:
        if not _is_plain_agent(front_matter, body, source):
            return None
        profile = _from_fields(front_matter)
    persona = {key: profile.persona[key] for key in _PERSONA_KEYS if profile.persona.get(key)}
    agent_id = _id_of(source, profile.metadata.get("id") or front_matter.get("id"))
    return Agent(agent_id, source, kind, raw, body, front_matter, profile.metadata, persona)


def _agent_table(skill: Skill, source: AgentFile) -> Fields:
    table = skill.customization().get("agent", {})
    if not isinstance(table, dict):
        raise LeadtechError(f"{source.shown}: `agent` in its customization must be a table.")
    return table


def _id_of(source: AgentFile, declared: object) -> str:
    """Return the declared id, or the file's name where that id is missing or is a path, as in BMAD 6.0."""
    name = source.stem
    if isinstance(declared, str) and re.fullmatch(r"[\w -]+", declared):
        name = declared
    name = re.sub(r"^bmad-(?:(\w+-))?agent-", r"\1", name)
    return slug(name) or "agent"


def _front_matter(outline: Outline, source: AgentFile) -> Fields:
    """Return the front matter. Where YAML rejects it, as it does `description: Use when: ...`, it is read by line."""
    if not outline.body_start:
        return {}
    file = parse_yaml("\n".join(outline.lines[: outline.body_start - 1]), source.shown)
    if isinstance(file.data, dict):
        return file.data
    if source.is_filed_as_agent and any(map(_UNCLOSED.fullmatch, outline.lines[: outline.body_start])):
        raise_all(file.problems)
    return outline.front_matter


def _resolved_block(table: Fields) -> str:
    """Return the customization as Markdown, since in a read-only sandbox the agent cannot run BMAD's resolver."""
    if not table:
        return ""
    heading = "## Resolved `agent` block\n\nThe team's and the user's overrides are merged in. Do not resolve it again."
    return f"\n\n{heading}\n\n````toml\n{tomlkit.dumps({'agent': table})}````"


def _embedded(outline: Outline, body: str, source: AgentFile) -> _Profile | None:
    """Return the definition that is inside Markdown. Some `.agent.yaml` files are really such Markdown."""
    for fence in outline.fences:
        opening, *lines = outline.lines[fence.start : fence.stop]
        language = opening.strip("`~ \t").lower()
        code = "\n".join(lines).rstrip("`~ \n")
        # Blank lines stand in for what comes before, so that a fault is reported at its line in the file.
        placed = "\n" * (fence.start + 1) + code
        if language[:3] in ("xml", "") and _XML_START.search(code):
            return _from_xml(placed, source)
        is_flat = source.is_filed_as_agent and not outline.body_start and _FLAT_START.match(code)
        if language[:3] in ("yam", "yml", "") and (is_flat or _YAML_START.search(code)):
            return _from_yaml(placed, source)
    bare = _XML_START.search(body)
    if bare and source.suffix == ".md":
        element = body[bare.start() :]
        return _from_xml(_up_to_its_end(element), source)
    return None


def _up_to_its_end(element: str) -> str:
    """Return an `<agent>` element without the prose that follows it."""
    for closing in ("</agent>", "/>"):
        if closing in element:
            return element.rpartition(closing)[0] + closing
    return element


def _is_plain_agent(front_matter: Fields, body: str, source: AgentFile) -> bool:
    """Tell whether the file is an agent of front matter and prose, as Claude Code's own are."""
    if "<agent-activation" in body:
        return False  # One of BMAD's launchers, which only points at a manifest.
    metadata = _from_fields(front_matter).metadata
    is_named = "name" in metadata or "id" in metadata
    is_described = "description" in metadata
    if source.is_filed_as_agent:
        return is_named or is_described
    return is_named and is_described


def _from_xml(text: str, source: AgentFile) -> _Profile:
    if "<?xml" in text:
        text = text.lstrip()  # Nothing may come before the declaration.
    try:
        root = ElementTree.fromstring(_BARE_AMPERSAND.sub("&amp;", text))
    except ElementTree.ParseError as error:
        raise LeadtechError(f"{source.shown}: not valid XML: {error}") from error
    agent = next(root.iter("agent"), None)
    if agent is None:
        raise LeadtechError(f"{source.shown}: there is no <agent> element.")
    parts = [*agent.iterfind("metadata/*"), *agent]
    named = {part.tag: part.text.strip() for part in parts if part.tag in _NAMING_KEYS and part.text}
    persona = {part.tag: "".join(part.itertext()).strip() for part in agent.iterfind("persona/*")}
    return _Profile(named | agent.attrib, persona)


def _from_yaml(text: str, source: AgentFile) -> _Profile:
    file = parse_yaml(text, source.shown)
    if file.data is None:
        raise_all(file.problems)
    profile = _from_fields(as_table(file.data))
    if not profile.metadata.keys() & {"name", "id", "title"}:
        raise LeadtechError(f"{source.shown}: the agent has no `name`, `id` or `title`.")
    return profile


def _from_fields(document: Fields) -> _Profile:
    agent = as_table(document.get("agent")) or document
    metadata = agent | as_table(agent.get("metadata"))
    scalars = {key: value for key, value in metadata.items() if isinstance(value, str)}
    persona = as_table(agent.get("persona") or document.get("persona"))
    return _Profile(scalars, persona)
