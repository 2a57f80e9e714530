"""Reads from a workflow's own files where it writes its document."""

import re
from pathlib import Path

from msgspec import Struct

from leadtech_bmad_mcp.companions.names import inside, words_of
from leadtech_bmad_mcp.companions.workflow.catalogue import Workflow
from leadtech_bmad_mcp.companions.workflow.placeholders import Placeholders
from leadtech_bmad_mcp.companions.workflow.steps import Route
from leadtech_bmad_mcp.project.text import read_text

AT_THE_ROOT = "repo root"
"""What BMAD's table gives as the location of `AGENTS.md`."""

_DOCUMENT = r"""[^\s'"`*<>]{1,200}\.(?:md|yaml)\b"""
_ASSIGNED = re.compile(rf"""^[- `]*+(?:outputFile|(?:default_)?output_file)`? ?[:=] ['"`]?({_DOCUMENT})""", re.M)
_BARE_NAME = re.compile(r"(?:`|\{doc_workspace\}/)(\w[\w-]*+\.md)\b")
_SHORTEST_ABBREVIATION = 5


class Declared(Struct, frozen=True):
    """Paths are absolute, and keep a `{placeholder}` for each part that differs from run to run."""

    documents: tuple[str, ...] = ()
    """Any one of them is the workflow's output. The first is the usual one."""
    run_folder: str | None = None
    """The folder that a 6.12 skill makes for each run, which also holds its log and its side files."""


def read_declared(root: Path, workflow: Workflow, route: Route, placeholders: Placeholders) -> Declared:
    if workflow.output_location == AT_THE_ROOT:
        names = re.findall(_DOCUMENT, workflow.outputs)
        return Declared(tuple(str(root / name) for name in names))
    text = placeholders.fill(_own_text(root, workflow, route))
    run_folder = _run_folder(placeholders)
    if run_folder:
        name = _name_in_run_folder(text, workflow, placeholders)
        return Declared((f"{run_folder}/{name}",) if name else (), run_folder)
    assigned = [placeholders.fill("{default_output_file}"), *_ASSIGNED.findall(text)]
    assigned = [path for path in assigned if path.startswith(f"{root}/")]
    if assigned:
        return Declared((assigned[0],))
    mentioned = []
    for folder in placeholders.output_folders:
        mentioned += re.findall(re.escape(f"{folder}/") + _DOCUMENT, text)
    return Declared(tuple(_best_named(mentioned, workflow)))


def _own_text(root: Path, workflow: Workflow, route: Route) -> str:
    files = [step.file for step in (route.overview, *route.steps.values()) if step]
    if workflow.skill:
        files += sorted(workflow.skill.folder.glob("references/*.md"))
    return "\n".join(read_text(inside(root, file)) for file in dict.fromkeys(files))


def _run_folder(placeholders: Placeholders) -> str | None:
    """A skill's customization gives it in two keys, such as `prd_output_path` and `run_folder_pattern`."""
    values = placeholders.values
    name = values.get("workflow.run_folder_pattern") or values.get("workflow.output_folder_name")
    parents = [value for key, value in values.items() if re.fullmatch(r"workflow\.\w*output_(?:path|dir)", key)]
    if not (name and parents):
        return None
    return str(Path(placeholders.fill(f"{parents[0]}/{name}")))


def _name_in_run_folder(text: str, workflow: Workflow, placeholders: Placeholders) -> str | None:
    """Returns the first file that the steps name after the output: `brief.md` for "product brief"."""
    configured = placeholders.values.get("workflow.spec_filename")
    if configured:
        return configured
    for name in _BARE_NAME.findall(text):
        shares_a_word = not set(words_of(Path(name).stem)).isdisjoint(workflow.output_words)
        if shares_a_word and not any(workflow.entry.parent.rglob(name)):
            return str(name)
    return None


def _best_named(paths: list[str], workflow: Workflow) -> list[str]:
    """Returns the paths that share most words with the output's name in BMAD's table. The others are its inputs."""
    shared = {path: _shared_words(path, workflow) for path in paths}
    most = max(shared.values(), default=0)
    # One word of three, such as `prd` of "prd validation report", names another document.
    if most == 0 or most < len(workflow.output_words) - 1:
        return []
    return [path for path, count in shared.items() if count == most]


def _shared_words(path: str, workflow: Workflow) -> int:
    """`retro` counts for "retrospective"."""
    own = words_of(Path(path).stem)
    abbreviations = tuple(word for word in own if len(word) >= _SHORTEST_ABBREVIATION)
    return sum(word in own or word.startswith(abbreviations) for word in workflow.output_words)
