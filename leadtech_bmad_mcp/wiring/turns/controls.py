"""What only a human should change: the policy, the overrides and the lessons.

They are read from the disk, since they may be ignored by git, or in a workspace or a team's base that it does not see.
"""

import os
from pathlib import Path

from msgspec import Struct

from leadtech_bmad_mcp.gates.loosening import loosenings
from leadtech_bmad_mcp.gates.overrides import read_overrides
from leadtech_bmad_mcp.gates.policy_files import policy_files_on_disk, policy_of
from leadtech_bmad_mcp.project.config import CONFIG_PATH
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project

LESSONS_CHANGED = "The lessons that guide agents changed"


class Controls(Struct, frozen=True):
    policy_files: dict[str, str]
    """The content of the configuration and of each rule file, one character for each byte."""
    overrides: dict[str, str]
    """A description of each override, by fingerprint."""
    lessons: dict[str, str]
    """The time and size of each file of the knowledge and of the curator's decisions, by its path in the base."""


def read_controls(project: Project) -> Controls | None:
    """The project's controls as they are now, or None if one of their files is faulty."""
    try:
        files = policy_files_on_disk(project)
        overrides = read_overrides(project)
    except LeadtechError:
        return None
    descriptions = {}
    for fingerprint, override in overrides.items():
        descriptions[fingerprint] = f"[{override.rule}] {override.path or fingerprint}, by {override.summary}"
    texts = {name: data.decode("latin-1") for name, data in files.items()}
    return Controls(texts, descriptions, _lesson_stamps(project.base))


def _lesson_stamps(base: Path) -> dict[str, str]:
    stamps = {}
    for folder in ("knowledge", "archive"):
        for path in (base / folder).rglob("*.md"):
            status = os.lstat(path)
            stamps[path.relative_to(base).as_posix()] = f"{status.st_mtime_ns} {status.st_size}"
    return stamps


def changes_between(project: Project, before: Controls, after: Controls) -> list[str]:
    """A sentence for each change that a human must have decided on. A stricter policy needs none."""
    changes = _policy_changes(project, before, after)
    for fingerprint, description in after.overrides.items():
        if fingerprint not in before.overrides:
            changes.append(f"An override was added: {description}")
    for name in sorted(before.lessons.keys() | after.lessons.keys()):
        if before.lessons.get(name) == after.lessons.get(name):
            continue
        shown = project.relative(project.base / name)
        if name.startswith("knowledge/"):
            changes.append(f"{LESSONS_CHANGED}: {shown}")
        elif name in after.lessons:
            changes.append(f"A proposed lesson was decided on: {shown}")
    return changes


def _policy_changes(project: Project, before: Controls, after: Controls) -> list[str]:
    if before.policy_files == after.policy_files:
        return []
    changes = []
    if CONFIG_PATH in after.policy_files and CONFIG_PATH not in before.policy_files:
        changes.append(f"A first configuration was written: {CONFIG_PATH}")
    old = policy_of(project, _as_bytes(before.policy_files))
    new = policy_of(project, _as_bytes(after.policy_files))
    if old is None or new is None:
        return [*changes, "The policy changed, from or to one that has a fault. `leadtech doctor` says more."]
    for step in loosenings(old, new):
        changes.append(f"The policy was loosened: {step.text} ({step.path})")
    return changes


def _as_bytes(texts: dict[str, str]) -> dict[str, bytes]:
    return {name: text.encode("latin-1") for name, text in texts.items()}
