"""Where a project's stories are, and what `sprint-status.yaml` says of them."""

import os
import posixpath
import re

from msgspec import Struct

from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.story.fields import parse_status
from leadtech_bmad_mcp.story.markdown import split_lines
from leadtech_bmad_mcp.story.vocabulary import StoryStatus

SPRINT_FILE = "sprint-status.yaml"

_ENTRY = re.compile(r"""\s++["']?([^\s"':#]++)["']?\s*+:\s++["']?([^"'#]++)""")
_NUMBER = re.compile(r"(?:spec-|story-)?(\d++[a-z]?(?:[-.]\d++[a-z]?(?![^-.]))++)")


class SprintEntry(Struct, frozen=True):
    key: str
    value: str
    status: StoryStatus | None
    line: int


def read_sprint_status(text: str) -> dict[str, SprintEntry]:
    """Return the entries under `development_status`. They are read by line, since agents leave invalid YAML here."""
    entries = {}
    inside = False
    for number, line in enumerate(split_lines(text), 1):
        if line[:1].isalpha():
            inside = line.startswith("development_status")
        entry = _ENTRY.match(line)
        if inside and entry:
            entries[entry[1]] = SprintEntry(entry[1], entry[2].strip(), parse_status(entry[2]), number)
    return entries


def sprint_entry(entries: dict[str, SprintEntry], story_path: str) -> SprintEntry | None:
    """Return the entry with the story's file name, or else the only one with its number."""
    name = posixpath.basename(story_path).removesuffix(".md")
    for key in (name, name.removeprefix("spec-"), name.removeprefix("story-")):
        if key in entries:
            return entries[key]
    number = story_number(name)
    same = [entry for key, entry in entries.items() if number and story_number(key) == number]
    return same[0] if len(same) == 1 else None


def story_number(name: str) -> str | None:
    number = _NUMBER.match(name)
    return number[1].replace(".", "-") if number else None


def sprint_file_places(story_path: str) -> list[str]:
    """Return where the sprint file of a story can be, nearest first."""
    folder = posixpath.dirname(story_path)
    parent = posixpath.dirname(folder)
    folders = (folder, parent, posixpath.join(parent, "implementation-artifacts"))
    return list(dict.fromkeys(posixpath.join(place, SPRINT_FILE) for place in folders))


def story_files(project: Project) -> list[str]:
    """The Markdown files in the project's story folders, from its root. `Story.is_story` tells which are stories."""
    found: set[str] = set()
    for story_folder in (*project.bmad.story_folders, "_bmad-output/stories"):
        for folder, _, names in os.walk(project.root / story_folder):
            relative = os.path.relpath(folder, project.root).replace(os.sep, "/")
            found.update(posixpath.join(relative, name) for name in names if name.endswith(".md"))
    return sorted(found)
