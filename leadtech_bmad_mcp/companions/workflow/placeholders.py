"""Fills in what BMAD's files leave open, as far as the installation says. The rest is the specialist's to fill."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Any

from leadtech_bmad_mcp.companions.workflow.catalogue import Workflow
from leadtech_bmad_mcp.project.customization import as_table
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.text import read_text
from leadtech_bmad_mcp.project.yamlfile import parse_yaml

FOLDER_KEYS = ("output_folder", "planning_artifacts", "implementation_artifacts")

# `{key}`, `{{key}}`, `{{.key}}`, `{{config.module.key}}`, `{workflow.key}`, and a link between a skill's files.
_PLACEHOLDER = re.compile(r"\{\{(?:(?:config[\w.]{0,80})?\.)?(\w+)\}\}|\{([\w.-]+)\}|\[\[bmad-snapshot:([\w./-]+)\]\]")
_NESTING = 3


class Placeholders:
    def __init__(self, project: Project, project_name: str, workflow: Workflow) -> None:
        self.folder = workflow.entry.parent
        self.values = {
            "project_name": project_name,
            **dict(_own_values(workflow)),
            **project.bmad.values,
            **{key: str(project.root / folder) for key in FOLDER_KEYS if (folder := project.bmad.folder(key))},
            "date": date.today().isoformat(),
            "project-root": str(project.root),
            "skill-root": str(self.folder),
            "skill-name": self.folder.name,
        }

    def fill(self, text: str) -> str:
        for _ in range(_NESTING):
            text = _PLACEHOLDER.sub(self._value, text)
        return text

    def _value(self, found: re.Match[str]) -> str:
        return str(self.folder / found[3]) if found[3] else self.values.get(found[1] or found[2], found[0])


def _own_values(workflow: Workflow) -> Iterator[tuple[str, str]]:
    if workflow.skill:
        for key, value in as_table(workflow.skill.customization().get("workflow")).items():
            yield f"workflow.{key}", _as_markdown(value)
    elif workflow.entry.suffix == ".yaml":
        settings = parse_yaml(read_text(workflow.entry), workflow.entry).data
        for key, value in as_table(settings).items():
            # The others are defaults that the instructions ask about or change.
            if isinstance(value, str) and value.startswith("{") and "/" in value:
                yield key, value


def _as_markdown(value: Any) -> str:
    if isinstance(value, dict):
        return "\n".join(f"{key}: {_as_markdown(part)}" for key, part in value.items())
    if not isinstance(value, list):
        return str(value)
    # A review layer is switched off by emptying its instruction.
    active = [item for item in value if not (isinstance(item, dict) and item.get("instruction") == "")]
    return "\n".join("- " + _as_markdown(item).replace("\n", "\n  ") for item in active) or "_None._"
