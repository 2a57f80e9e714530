"""The workflows of the installed BMAD, from the tables in its `_bmad/_config/`."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from leadtech_bmad_mcp.companions.names import slug, words_of
from leadtech_bmad_mcp.project.customization import Skill, installed_skills
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import read_text

ANYTIME = "anytime"

_HELP = "_bmad/_config/bmad-help.csv"
# Of each group, a table needs one column. Without it, a prerequisite or an output would go unnoticed.
_HELP_COLUMNS = ("skill|command", "phase", "required", "preceded-by|after|sequence", "output-location", "outputs")
_MANIFEST_COLUMNS = ("name", "path")
_MANIFESTS = ("_bmad/_config/workflow-manifest.csv", "_bmad/_config/skill-manifest.csv")

_CODE_WRITERS = ("build", "build-auto", "dev-story", "dev-auto", "quick-dev")

Row = dict[str, str]


class Workflow(Struct, frozen=True):
    id: str
    command: str
    """BMAD's own name for it. One command can be several workflows, each with its `action`."""
    name: str
    description: str
    entry: Path
    skill: Skill | None = None
    module: str = ""
    phase: str = ANYTIME
    sequence: int | None = None
    required: bool = False
    preceded_by: tuple[str, ...] = ()
    agent: str = ""
    action: str = ""
    output_location: str = ""
    outputs: str = ""

    @property
    def needs_output(self) -> bool:
        return bool(self.outputs and self.output_location) and "(optional)" not in self.outputs

    @property
    def writes_code(self) -> bool:
        return self.id in _CODE_WRITERS

    @property
    def output_words(self) -> list[str]:
        """The words for the first thing that it produces: `epics` for "epics and stories"."""
        return words_of(re.split(r" and | \+ |/|\.", self.outputs)[0])

    def answers_to(self, name: str) -> bool:
        return slug(name) in (self.id, slug(self.command), slug(self.name))


def read_workflows(root: Path) -> list[Workflow]:
    """In the order of BMAD's help table, then those that only a manifest lists."""
    if not (root / _HELP).is_file():
        raise LeadtechError(f"{root} has no {_HELP}. Install BMAD 6 there: `npx bmad-method install`.")
    skills = installed_skills(root)
    workflows = _from_help_table(root, skills)
    listed = {workflow.entry for workflow in workflows.values()}
    for workflow in _from_manifests(root, skills):
        if workflow.entry not in listed:
            workflows.setdefault(workflow.id, workflow)
    if not workflows:
        raise LeadtechError(f"{_HELP} names no workflow that is installed. Run BMAD's installer again.")
    return list(workflows.values())


def _from_help_table(root: Path, skills: dict[str, Skill]) -> dict[str, Workflow]:
    """A command's plain row takes its name. A row for one of its actions is named after its title."""
    workflows: dict[str, Workflow] = {}
    plain_first = sorted(_rows(root / _HELP, _HELP_COLUMNS), key=lambda row: bool(row.get("action")))
    for row in plain_first:
        workflow = _from_row(row, root, skills)
        if workflow is None:
            continue
        twin = workflows.get(workflow.id)
        if twin and twin.module == workflow.module:
            workflow = replace(workflow, id=slug(workflow.name))
        workflows.setdefault(workflow.id, workflow)
    return workflows


def _from_manifests(root: Path, skills: dict[str, Skill]) -> Iterator[Workflow]:
    for name in _MANIFESTS:
        if not (root / name).is_file():
            continue
        for row in _rows(root / name, _MANIFEST_COLUMNS):
            column = "skill" if "canonicalId" in row else "command"
            workflow = _from_row({**row, column: row["name"], "workflow-file": row["path"]}, root, skills)
            if workflow and not (workflow.skill and workflow.skill.is_agent):
                yield workflow


def _rows(path: Path, needed: tuple[str, ...]) -> list[Row]:
    reader = csv.DictReader(io.StringIO(read_text(path)), restval="")
    try:
        rows = [{key: value.strip() for key, value in row.items() if key} for row in reader]
    except csv.Error as error:
        raise LeadtechError(f"{path}:{reader.line_num}: not valid CSV: {error}. Run BMAD's installer again.") from error
    columns = set(reader.fieldnames or ())
    for group in needed:
        choices = group.split("|")
        if columns.isdisjoint(choices):
            raise LeadtechError(f"{path} has no column `{'` or `'.join(choices)}`. Run BMAD's installer again.")
    return rows


def _from_row(row: Row, root: Path, skills: dict[str, Skill]) -> Workflow | None:
    """None for a row that is no installed workflow, such as an item of an agent's menu."""
    command = row.get("skill") or row.get("command", "")
    skill = skills.get(command) if "skill" in row else None
    entry = skill.manifest if skill else root / row.get("workflow-file", "")
    if not command or not entry.is_file():
        return None
    module, sequence = row.get("module", ""), row.get("sequence", "")
    return Workflow(
        id=slug(command.replace("_", "-").removeprefix("bmad-").removeprefix(f"{module}-")),
        command=command,
        name=row.get("display-name") or row.get("name") or command,
        description=row.get("description", ""),
        entry=entry,
        skill=skill,
        module=module,
        phase=row.get("phase", "").lower() or ANYTIME,
        sequence=int(sequence) if sequence.isdecimal() else None,
        required=row.get("required", "").lower() == "true",
        preceded_by=tuple(re.findall(r"(?<![:\w-])[\w-]+", row.get("preceded-by") or row.get("after", ""))),
        agent=row.get("agent-name", ""),
        action=row.get("action") or row.get("options", ""),
        output_location=row.get("output-location", "").split("|")[0],
        outputs=row.get("outputs", ""),
    )
