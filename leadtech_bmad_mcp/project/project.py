"""A project as one call sees it. Open it anew for each call, so that edits show."""

import os
import posixpath
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from leadtech_bmad_mcp.project.bmad import BmadLayout, read_layout
from leadtech_bmad_mcp.project.config import CONFIG_PATH, Config, parse_config
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.git import top_of
from leadtech_bmad_mcp.project.repository import Repository, find_repositories, submodules_of
from leadtech_bmad_mcp.project.root import find_policy_root, find_root, roots_in_other_worktrees
from leadtech_bmad_mcp.project.sparse import read_even_if_left_out

WRITE_VARIABLE = "LEADTECH_MCP_ALLOW_WRITE"
MEMORY_FILES = ("CLAUDE.md", "AGENTS.md")
_CONTEXT_NAMES = ("project-context.md", "project_context.md")


@dataclass(frozen=True)
class Project:
    root: Path
    rules_only: Path | None = None
    """A folder whose rule files stand in for all three layers."""
    start: Path | None = field(default=None, compare=False)
    """The folder that the call was made in, where that is known."""
    deep_repositories: tuple[Repository, ...] = field(default=(), compare=False)
    """Repositories that git has reported, and that lie deeper than the search for them goes."""

    @property
    def name(self) -> str:
        return self.root.name

    @cached_property
    def is_repository(self) -> bool:
        """Whether git can be called in the root. A workspace is no repository, though it has `repositories`."""
        return top_of(self.root) is not None

    @cached_property
    def repositories(self) -> list[Repository]:
        """The repository that holds the root, then the submodules and other repositories below it, outer ones first."""
        return [*find_repositories(self.root), *self.deep_repositories]

    @cached_property
    def repository(self) -> Repository | None:
        """The repository that a revision's name refers to: the one that the call was made in, else the only one."""
        tops = {repository.top: repository for repository in self.repositories}
        for top in (top_of(self.start or self.root), top_of(self.root)):
            if top in tops:
                return tops[top]
        if len(self.repositories) == 1:
            return self.repositories[0]
        return None

    def require_repository(self) -> Repository:
        """`repository`, or an error that says where to run a command on one repository's history."""
        if self.repository:
            return self.repository
        if not self.repositories:
            raise LeadtechError(f"{self.root} is not in a git repository, so it has no history.")
        names = ", ".join(repository.prefix for repository in self.repositories)
        raise LeadtechError(f"{self.root} holds several repositories. Run this in the one that you mean: {names}")

    def is_submodule(self, repository: Repository) -> bool:
        return any(repository.top in submodules_of(outer.top) for outer in self.repositories)

    def from_root(self, path: str) -> str:
        """A path from the project's root. git, and an agent that works at git's top, give paths from that top."""
        repository = self.repository
        if repository is None or not repository.prefix or os.path.isabs(path) or os.path.lexists(self.root / path):
            return path
        is_in_package = bool(repository.package) and path.startswith(repository.package)
        if is_in_package or os.path.lexists(repository.top / path):
            return repository.project_path(path)
        return path

    def locate(self, path: str) -> tuple[Repository, str] | None:
        """The innermost repository that holds a path from the root, and git's name for the path there."""
        for repository in reversed(self.repositories):
            git_path = repository.git_path(path)
            if git_path is not None:
                return repository, git_path
        return None

    @cached_property
    def worktrees(self) -> list[Path]:
        """The project's root in each other work tree of its repositories. Each is a project of its own."""
        return [root for repository in self.repositories for root in roots_in_other_worktrees(repository)]

    @cached_property
    def policy_root(self) -> Path:
        """The folder whose `.leadtech/` applies: the root, unless this is a linked worktree that has none."""
        return find_policy_root(self.root)

    @cached_property
    def config(self) -> Config:
        path = self.policy_root / CONFIG_PATH
        if not os.path.lexists(path) and path.with_suffix(".yml").exists():
            raise LeadtechError(f"{path.with_suffix('.yml')} is not read. Rename it to {path.name}.")
        return parse_config(read_even_if_left_out(path), CONFIG_PATH)

    @cached_property
    def bmad(self) -> BmadLayout:
        return read_layout(self.root)

    @cached_property
    def base(self) -> Path:
        """`$LEADTECH`: the team's rules, knowledge and inbox."""
        return self.base_for(self.config)

    def base_for(self, config: Config) -> Path:
        variable = os.environ.get("LEADTECH")
        named = variable or config.settings.leadtech
        if not named:
            return self.policy_root / ".leadtech"
        base = self.policy_root / os.path.expanduser(os.path.expandvars(named))
        if not base.is_dir():
            origin = "LEADTECH" if variable else f"`leadtech` in {CONFIG_PATH}"
            raise LeadtechError(f"{origin} names {named}, which is not a folder. Clone the team's base, or mend it.")
        return base.resolve()

    @cached_property
    def memory_path(self) -> Path:
        """The file that holds the project's memory. It need not exist."""
        if self.config.settings.memory_file:
            return self.root / self.config.settings.memory_file
        for name in MEMORY_FILES:
            if (self.root / name).exists():
                return self.root / name
        return self.root / MEMORY_FILES[0]

    @cached_property
    def standards_paths(self) -> list[str]:
        """The paths at which BMAD keeps a project's standards. The files need not exist."""
        folders = [self.bmad.folder("output_folder") or "_bmad-output", "_bmad-output", "docs", ""]
        contexts = []
        for folder in folders:
            contexts += [posixpath.normpath(posixpath.join(folder, name)) for name in _CONTEXT_NAMES]
        return list(dict.fromkeys([*contexts, *self.bmad.always_loaded]))

    def relative(self, path: Path) -> str:
        """A path as reports show it: from the root if it is in the project or its repository, else whole."""
        resolved = path.resolve()
        if resolved.is_relative_to(top_of(self.root) or self.root):
            return Path(os.path.relpath(resolved, self.root)).as_posix()
        return resolved.as_posix()


def real_path(path: Path) -> Path:
    """A path that a call gave, with its links followed."""
    try:
        return path.resolve()
    except (OSError, ValueError, RuntimeError) as error:
        raise LeadtechError(f"{str(path)!r} is not a usable path: {error}.") from error


def open_project(start: Path, rules_only: Path | None = None) -> Project:
    """The project that the folder `start` belongs to."""
    start = start.resolve()
    return Project(find_root(start), rules_only, start)


def project_of_story(project: Project, story: Path) -> Project:
    """The project that judges a story: a linked worktree or a package that holds it, else the one that was asked."""
    folder = real_path(story).parent
    around = open_project(folder).root
    top = top_of(folder)
    is_in_worktree = any(top in repository.other_worktrees for repository in project.repositories)
    # The main checkout may hold a story that git ignores, for work that is done in a worktree.
    if top and is_in_worktree and Repository(top, around).is_linked_worktree:
        return Project(around, project.rules_only)
    if project.root in around.parents:
        return Project(around, project.rules_only)
    return project
