"""Reads one agent from a manifest in any of BMAD's formats."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from xml.etree import ElementTree

import tomlkit

from leadtech_bmad_mcp.project.customization import Skill
from leadtech_bmad_mcp.project.errors import LeadtechError, raise_all
from leadtech_bmad_mcp.project.text import read_text
from leadtech_bmad_mcp.project.yamlfile import parse_yaml
from leadtech_bmad_mcp.story.markdown import Outline, read_outline

ManifestFormat = Literal["markdown", "xml", "yaml", "skill"]
Fields = dict[str, Any]

_PERSONA_KEYS = ("role", "identity", "communication_style", "style", "focus", "principles", "core_principles")
_XML_START = re.compile(r"^[ \t]*<agent[\s>]", re.MULTILINE)
_YAML_START = re.compile(r"^agent:", re.MULTILINE)
# BMAD's compiler leaves `R&D` as it was typed.
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)")


@dataclass(frozen=True)
class Source:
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
    def shown(self) -> str:
        return (self.path.relative_to(self.project) if self.path.is_relative_to(self.project) else self.path).as_posix()


@dataclass(frozen=True)
class Agent:
    id: str
    source: Source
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
        return [str(_table(item).get("skill")) for item in menu] if isinstance(menu, list) else []

    def instructions(self) -> str:
        places = {"{project-root}": self.source.project, "{skill-root}": self.source.path.parent}
        text = self.body.replace("{skill-name}", self.source.stem)
        for placeholder, path in places.items():
            text = text.replace(placeholder, str(path))
        return text


def read_agent(agent_id: str, source: Source) -> Agent | None:
    """None for a Markdown file that defines no agent. A broken definition is a LeadtechError."""
    raw = read_text(source.path)
    outline = read_outline(raw)
    body = outline.text(outline.body_start, len(outline.lines))
    kind: ManifestFormat
    if source.skill:
        kind, table = "skill", source.skill.customization().get("agent", {})
        if not isinstance(table, dict):
            raise LeadtechError(f"{source.shown}: `agent` in its customization must be a table.")
        metadata, persona = {key: value for key, value in table.items() if key not in _PERSONA_KEYS}, table
        body += _resolved_block(table)
    elif source.suffix == ".xml":
        kind, (metadata, persona) = "xml", _from_xml(raw, source)
    elif definition := _embedded(outline, body, source):
        kind, (metadata, persona) = "markdown", definition
    elif source.suffix != ".md":
        kind, body, (metadata, persona) = "yaml", raw, _from_yaml(raw, source)
    elif _is_plain_agent(outline, body, source):
        kind, metadata, persona = "markdown", {}, {}
    else:
        return None
    persona = {key: persona[key] for key in _PERSONA_KEYS if persona.get(key)}
    return Agent(agent_id, source, kind, raw, body, outline.front_matter, metadata, persona)


def _resolved_block(table: Fields) -> str:
    """In a read-only sandbox the agent could not run BMAD's resolver itself."""
    heading = "## Resolved `agent` block\n\nThe team's and the user's overrides are merged in. Do not resolve it again."
    return f"\n\n{heading}\n\n````toml\n{tomlkit.dumps({'agent': table})}````" if table else ""


def _embedded(outline: Outline, body: str, source: Source) -> tuple[Fields, Fields] | None:
    """The definition inside Markdown. Some `.agent.yaml` files are really such Markdown."""
    for fence in outline.fences:
        opening, *lines = outline.lines[fence.start : fence.stop]
        code = "\n".join(lines).rstrip("`~ \n")
        for language, start, read in (("xml", _XML_START, _from_xml), ("ya?ml", _YAML_START, _from_yaml)):
            if re.search(language, opening.lower()) and start.search(code):
                # Blank lines stand in for what comes before, so that a fault is reported at its line in the file.
                return read("\n" * (fence.start + 1) + code, source)
    if source.suffix == ".md" and (bare := _XML_START.search(body)):
        return _from_xml("".join(body[bare.start() :].rpartition("</agent>")[:2]), source)
    return None


def _is_plain_agent(outline: Outline, body: str, source: Source) -> bool:
    """Front matter and prose, as Claude Code's own agents are. BMAD's launchers only point at a manifest."""
    filed_as_agent = source.path.parent.name == "agents" or source.path.name.endswith(".agent.md")
    return filed_as_agent and bool(outline.value("name") or outline.value("id")) and "<agent-activation" not in body


def _from_xml(text: str, source: Source) -> tuple[Fields, Fields]:
    try:
        root = ElementTree.fromstring(_BARE_AMPERSAND.sub("&amp;", text.lstrip() if "<?xml" in text else text))
    except ElementTree.ParseError as error:
        raise LeadtechError(f"{source.shown}: not valid XML: {error}") from error
    agent = next(root.iter("agent"), None)
    if agent is None:
        raise LeadtechError(f"{source.shown}: there is no <agent> element.")
    named = {key: found.strip() for key in ("name", "title", "description") if (found := agent.findtext(key))}
    persona = {part.tag: "".join(part.itertext()).strip() for part in agent.iterfind("persona/*")}
    return named | agent.attrib, persona


def _from_yaml(text: str, source: Source) -> tuple[Fields, Fields]:
    file = parse_yaml(text, source.shown)
    if file.data is None:
        raise_all(file.problems)
    document = _table(file.data)
    agent = _table(document.get("agent", document))
    metadata = _table(agent.get("metadata", agent))
    if not metadata.keys() & {"name", "id", "title"}:
        raise LeadtechError(f"{source.shown}: the agent has no `name`, `id` or `title`.")
    scalars = {key: value for key, value in metadata.items() if isinstance(value, str)}
    return scalars, _table(agent.get("persona") or document.get("persona"))


def _table(value: object) -> Fields:
    return value if isinstance(value, dict) else {}
