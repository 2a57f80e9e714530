"""The five steps as agents read them, and who takes which."""

import functools
import textwrap
from pathlib import Path

from leadtech_bmad_mcp.project.errors import raise_all
from leadtech_bmad_mcp.project.records import Strict
from leadtech_bmad_mcp.project.yamlfile import parse_yaml

STEPS_PATH = ".leadtech/steps.md"


class Step(Strict, frozen=True):
    title: str
    text: str
    in_story: str = ""
    in_spec: str = ""


class Playbook(Strict, frozen=True):
    """The content of `steps.yaml`."""

    steps: dict[str, Step]
    in_worktree: str
    prompts: dict[str, list[str]]
    spec_skills: dict[str, list[str]]
    skills: dict[str, list[str]]
    agents: dict[str, list[str]]
    reminder: str

    def label(self, name: str) -> str:
        """How a step starts, and is known again, wherever it is written."""
        return f"Leadtech step {list(self.steps).index(name) + 1}"

    def instruction(self, name: str, on_spec: bool = False) -> str:
        step = self.steps[name]
        particulars = step.in_spec if on_spec else step.in_story
        return f"{self.label(name)}, {step.title}. {step.text} {self.in_worktree} {particulars}".strip()

    def sections(self, names: list[str]) -> str:
        """The steps as Markdown, for a reader who may have a story or a spec."""
        blocks = []
        for name in names:
            step = self.steps[name]
            cases = {"With a story": step.in_story, "With a spec that has a `context:` list": step.in_spec}
            paragraphs = [f"{step.text} {self.in_worktree}"]
            paragraphs += [f"{case}: {text}" for case, text in cases.items() if text]
            blocks += [f"## {self.label(name)}, {step.title}", *map(wrapped, paragraphs)]
        return "\n\n".join(blocks) + "\n"


@functools.cache
def playbook() -> Playbook:
    path = Path(__file__).with_suffix(".yaml")
    file = parse_yaml(path.read_bytes(), path)
    book = file.typed(Playbook, file.data)
    raise_all(file.problems)
    assert book
    return book


def wrapped(text: str) -> str:
    return textwrap.fill(text, 110, break_long_words=False, break_on_hyphens=False)
