"""What a tool may reach, and whether it may write."""

import os
from pathlib import Path

from leadtech_bmad_mcp.gates.stories import load_story
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.git import ask_git
from leadtech_bmad_mcp.project.project import WRITE_VARIABLE, Project, open_project, real_path
from leadtech_bmad_mcp.story.model import Story


def writes_allowed() -> bool:
    return os.environ.get(WRITE_VARIABLE) == "1"


def require_writes(otherwise: str = "") -> None:
    """`otherwise` tells the agent what it can do with writes disabled."""
    if not writes_allowed():
        raise LeadtechError(f"Writes are disabled: the server runs without {WRITE_VARIABLE}=1. {otherwise}".strip())


class ServedRoots:
    def __init__(self, roots: list[Path], rules_only: Path | None = None) -> None:
        self.paths = [root.resolve() for root in roots] or [open_project(Path.cwd()).root]
        self.rules_only = rules_only
        if missing := [root for root in self.paths if not root.is_dir()]:
            raise LeadtechError(f"--root {missing[0]} is not a folder.")

    def project(self, project_path: str | None = None) -> Project:
        """The project at `project_path`, by default the first root."""
        path = real_path(self.paths[0] / (project_path or "."))
        served = self._root_of(path)
        if served is None:
            raise self._outside(project_path)
        if not path.is_dir():
            raise LeadtechError(f"{project_path} is not a folder. Give the project's root.")
        around = open_project(path).root
        return Project(around if around.is_relative_to(served) else served, self.rules_only)

    def confine(self, project: Project, path: str | Path) -> Path:
        """`path`, taken from the project's root and with links followed, if a tool may reach it."""
        resolved = real_path(project.root / path)
        if self._root_of(resolved) is None and not resolved.is_relative_to(project.base):
            raise self._outside(path)
        return resolved

    def story(self, project: Project, path: str | None, text: str | None = None) -> Story:
        """The story that a call names or carries."""
        return load_story(project, self.confine(project, path) if path else None, text)

    def _root_of(self, path: Path) -> Path | None:
        if root := next((root for root in self.paths if path.is_relative_to(root)), None):
            return root
        return next(
            (tree for root in self.paths for tree in _linked_worktrees(root) if path.is_relative_to(tree)), None
        )

    def _outside(self, path: object) -> LeadtechError:
        served = ", ".join(map(str, self.paths))
        return LeadtechError(f"{path} is outside the served roots ({served}). Start the server with --root for it.")


def _linked_worktrees(root: Path) -> list[Path]:
    listing = ask_git(root, "worktree", "list", "--porcelain") if (root / ".git").exists() else None
    lines = (listing or "").split("\n")
    return [Path(line.removeprefix("worktree ")).resolve() for line in lines if line.startswith("worktree ")]
