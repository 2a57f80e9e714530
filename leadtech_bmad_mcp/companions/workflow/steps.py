"""A workflow's steps: its step files, else the `<step>` elements of its instructions, else its one file."""

import itertools
import re
from pathlib import Path

from msgspec import Struct

from leadtech_bmad_mcp.companions.names import inside
from leadtech_bmad_mcp.companions.workflow.catalogue import Workflow
from leadtech_bmad_mcp.companions.workflow.placeholders import Placeholders
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import read_text
from leadtech_bmad_mcp.story.markdown import read_outline

OVERVIEW = "overview"

_NUMBER = re.compile(r"(?:step-(?:[a-z]-)?)?0*(\d{1,4})([a-z]?)(?:-|\.md|$)")
_MENTION = re.compile(r"(?<![\w-])(?:[\w-]++/)?step-[\w-]++\.md")
_ELEMENT = re.compile(r'^[ \t]*+<step n="([\w.]+)"(?: [^>\n]*?\b(?:goal|title)="([^"\n]*+)")?', re.MULTILINE)


class Step(Struct, frozen=True):
    id: str
    """`2`, `2b`, `0.5`, or the name of a file without a number: `oneshot`."""
    title: str
    file: Path
    text: str
    next: str | None = None
    branches: tuple[str, ...] = ()
    """Other steps that this one may send the specialist to."""

    @property
    def number(self) -> int:
        found = re.match(r"\d+", self.id)
        return int(found[0]) if found else 0


class Route(Struct, frozen=True):
    steps: dict[str, Step]
    overview: Step | None = None
    """The ground rules, where they are in a file of their own."""

    @property
    def first(self) -> Step:
        return next(iter(self.steps.values()))

    def named(self, name: str) -> Step:
        """By id, number or file name."""
        if name == OVERVIEW and self.overview:
            return self.overview
        wanted = _step_id(name.strip().lower().rpartition("/")[2])
        lettered = (step for step in self.steps.values() if str(step.number) == wanted)
        step = self.steps.get(name) or self.steps.get(wanted) or next(lettered, None)
        if step:
            return step
        raise LeadtechError(f"This workflow has no step `{name}`. It has: {', '.join(self.steps)}.")

    def after(self, step: Step) -> list[Step]:
        """The steps that follow where no branch is taken."""
        line = {step.id: step}
        while step.next and step.next not in line:
            step = self.steps[step.next]
            line[step.id] = step
        return list(line.values())[1:]


def read_route(root: Path, workflow: Workflow, placeholders: Placeholders) -> Route:
    def read(path: Path) -> str:
        return placeholders.fill(read_text(inside(root, path)))

    entry = workflow.entry
    # Such a skill's SKILL.md only runs BMAD's renderer on `workflow.md`.
    if workflow.skill and entry.with_name("workflow.md").is_file():
        entry = entry.with_name("workflow.md")
    text = read(entry)
    overview = Step(OVERVIEW, workflow.name, entry, text)
    if entry.suffix == ".yaml":
        instructions = Path(placeholders.fill("{instructions}"))
        if not instructions.is_absolute():
            instructions = next(entry.parent.glob("instructions.*"), entry)
        return Route(_from_elements(instructions, read(instructions), workflow.name), overview)
    files = _step_files(entry.parent, text)
    if files:
        return Route(_linked([Step(_step_id(file.name), file.stem, file, read(file)) for file in files]), overview)
    return Route(_from_elements(entry, text, workflow.name))


def _step_id(name: str) -> str:
    found = _NUMBER.match(name)
    return found[1] + found[2] if found else name.removeprefix("step-").removesuffix(".md")


def _step_files(folder: Path, entry_text: str) -> list[Path]:
    """Several workflows can share a folder, so take the steps beside the first one that the entry names."""
    files = sorted(folder.rglob("step-*.md"))
    for mention in _MENTION.findall(entry_text):
        for first in files:
            if first.match(mention):
                return [file for file in files if file.parent == first.parent]
    return []


def _linked(steps: list[Step]) -> dict[str, Step]:
    """A lettered step is on the main line if `nextStepFile` leads to it, or its number has no plain step."""
    steps = sorted(steps, key=lambda step: (not step.id[:1].isdigit(), step.number, step.id))
    by_file = {step.file.name: step.id for step in steps}
    linked: dict[str, Step] = {}
    for step in steps:
        declared = by_file.get(Path(read_outline(step.text).value("nextstepfile") or "").name)
        later = (each.id for each in steps if step.id[:1].isdigit() and each.number > step.number)
        following = declared or next(later, None)
        mentioned = (by_file.get(mention.rpartition("/")[2]) for mention in _MENTION.findall(step.text))
        branches = tuple(each for each in dict.fromkeys(mentioned) if each and each not in (step.id, following))
        linked.setdefault(step.id, replace(step, next=following, branches=branches))
    return linked


def _from_elements(file: Path, text: str, title: str) -> dict[str, Step]:
    starts: dict[str, re.Match[str]] = {}
    for found in _ELEMENT.finditer(text):
        starts.setdefault(found[1], found)
    if not starts:
        return {"1": Step("1", title, file, text)}
    ids = list(starts)
    steps = {}
    # What stands before the first element belongs to the first step.
    start = 0
    for step_id, following in itertools.zip_longest(ids, ids[1:]):
        end = starts[following].start() if following else len(text)
        steps[step_id] = Step(step_id, starts[step_id][2] or title, file, text[start:end], following)
        start = end
    return steps
