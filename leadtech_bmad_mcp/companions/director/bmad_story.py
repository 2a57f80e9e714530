"""Reads a BMAD story as a spec."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from leadtech_bmad_mcp.companions.director.spec import Issue, Requirement, Spec, SpecTask, error, repeated_ids, warning
from leadtech_bmad_mcp.project.text import shorten
from leadtech_bmad_mcp.story.markdown import read_outline
from leadtech_bmad_mcp.story.model import Story


def spec_of(story: Story, path: str) -> Spec:
    criteria = [Requirement(f"AC{each.id}", each.text, each.line) for each in story.criteria]
    meanings: dict[str, list[str]] = {}
    for each in story.criteria:
        # `2` stands for `2.1` and `2a` as well, and in story 5.3 for `5.3.2`.
        parts = re.split(r"\D", each.id)
        for name in {each.id, parts[-1] if len(parts) > 2 else parts[0]}:
            meanings.setdefault(name, []).append(f"AC{each.id}")
    tasks = [
        SpecTask(
            shorten(task.text, 50),
            not task.is_open,
            [goal for name in task.criteria for goal in meanings.get(name, ())],
            task.files,
        )
        for task in story.tasks
    ]
    issues = [*_structure(story, path, set(meanings)), *repeated_ids(path, [(each.id, each.line) for each in criteria])]
    prose = {path: list(enumerate(read_outline(story.plan).prose, 1))}
    listed = [file.path for file in story.files if not file.absent] or story.named_paths
    return Spec("bmad", PurePosixPath(path).stem, path, criteria, criteria, tasks, issues, prose, listed)


def _structure(story: Story, path: str, known: set[str]) -> Iterator[Issue]:
    if not story.criteria:
        yield error(path, None, "The story has no acceptance criteria.")
    if not story.tasks:
        yield error(path, None, "The story has no tasks.")
    if story.status is None:
        yield warning(path, story.status_line, "The story has no status that BMAD knows.")
    reported = set()
    for task in story.tasks:
        for name in task.criteria:
            if story.criteria and name not in known and name not in reported:
                reported.add(name)
                # A mention in passing is often of another story's criterion.
                issue = error if "(AC" in task.text else warning
                yield issue(path, task.line, f"This task cites AC{name}, which the story does not have.")
