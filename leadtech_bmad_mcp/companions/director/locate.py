"""From the path that a call gives, or none, to a spec."""

import json
import os
from pathlib import Path

from leadtech_bmad_mcp.companions.director.bmad_story import spec_of
from leadtech_bmad_mcp.companions.director.spec import Spec
from leadtech_bmad_mcp.companions.director.speckit import is_feature, read_feature
from leadtech_bmad_mcp.companions.names import inside
from leadtech_bmad_mcp.gates.stories import load_story
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.text import read_text
from leadtech_bmad_mcp.story.sprint import story_files

_FEATURE_FILES = ("spec.md", "plan.md", "tasks.md")


def open_spec(project: Project, name: str | None) -> Spec:
    path = inside(project.root, project.root / (name or _active_feature(project.root) or _only_candidate(project)))
    if os.path.isdir(path) or (path.name in _FEATURE_FILES and os.path.exists(path.with_name("spec.md"))):
        return read_feature(project, _existing(project, (path if path.is_dir() else path.parent) / "spec.md"))
    if is_feature(read_text(_existing(project, path))):
        return read_feature(project, path)
    return spec_of(load_story(project, path), project.relative(path))


def _existing(project: Project, path: Path) -> Path:
    if not os.path.isfile(path):
        raise LeadtechError(f"There is no {project.relative(path)}. Give a feature's folder or a story as `specPath`.")
    return path


def _active_feature(root: Path) -> str | None:
    pointer = root / ".specify/feature.json"
    if (named := os.environ.get("SPECIFY_FEATURE_DIRECTORY")) or not pointer.is_file():
        return named
    try:
        return str(json.loads(read_text(pointer))["feature_directory"])
    except (ValueError, KeyError, TypeError) as error:
        raise LeadtechError(f"{pointer} does not give a `feature_directory`. Pass `specPath`.") from error


def _only_candidate(project: Project) -> str:
    """The one feature, else the one story that is being worked on, else the one that is next. Never a guess."""
    candidates = [project.relative(path) for path in sorted(project.root.glob("specs/*/spec.md"))]
    if not candidates:
        stories = [
            story for path in story_files(project) if (story := load_story(project, project.root / path)).is_story
        ]
        by_status = (
            [story.path or "" for story in stories if story.status in statuses]
            for statuses in (("in-progress",), ("review",), ("ready", "draft", None))
        )
        candidates = next(filter(None, by_status), [])
    if len(candidates) != 1:
        found = f"It could be: {', '.join(candidates[-10:])}." if candidates else "No feature or open story was found."
        raise LeadtechError(f"Say which spec with `specPath`. {found}")
    return candidates[0]
