"""Finds the tool that manages each repository's hooks."""

import os
import re
from pathlib import Path

from leadtech_bmad_mcp.change.kinds import Classifier
from leadtech_bmad_mcp.project.git import ask_git, git, top_of
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.repository import Repository, folders_below
from leadtech_bmad_mcp.project.text import read_bytes
from leadtech_bmad_mcp.wiring.commit_check.model import CommitCheck, Manager

_PRE_COMMIT_CONFIG = ".pre-commit-config.yaml"
# In the order in which lefthook looks for them.
_LEFTHOOK_CONFIGS = tuple(
    f"{stem}.{suffix}"
    for suffix in ("yml", "yaml", "json", "jsonc", "toml")
    for stem in ("lefthook", ".lefthook", ".config/lefthook")
)
# A `prepare` script such as `cd .. && husky web/.husky`. husky takes the folder from the repository's top.
_HUSKY_SETUP = re.compile(rb'"(?:prepare|postinstall)": *"[^"]*\bhusky(?: install)? ((?!install\b)[\w.][\w./-]*)')
_SEARCH_DEPTH = 3


def find_commit_checks(project: Project) -> list[CommitCheck]:
    """Returns the checks of each repository of the project, but for those that hold other people's code."""
    checks = []
    for repository in project.repositories:
        if Classifier().holds_own_code(repository.prefix):
            check = _commit_check(repository)
            checks += [*_stand_in(check), check]
    return checks


def is_manager_config(path: str) -> bool:
    return f"/{path}".endswith(tuple(f"/{name}" for name in (_PRE_COMMIT_CONFIG, *_LEFTHOOK_CONFIGS)))


def _commit_check(repository: Repository) -> CommitCheck:
    top = repository.top
    hook = top / git(top, "rev-parse", "--git-path", "hooks") / "pre-commit"

    def check(manager: Manager, file: Path, is_active: bool) -> CommitCheck:
        return CommitCheck(repository, manager, _from_root(repository, file), _from_root(repository, hook), is_active)

    is_executable = os.access(hook, os.X_OK)
    script = read_bytes(hook) if hook.is_file() else b""
    lefthook_config = _first_file(top, _LEFTHOOK_CONFIGS)
    pre_commit_config = _first_file(top, (_PRE_COMMIT_CONFIG,))
    husky_folder = _husky_folder_around(hook)

    # The manager that git already calls comes first.
    if husky_folder:
        return check("husky", husky_folder / "pre-commit", is_executable)
    if lefthook_config and b"lefthook" in script:
        return check("lefthook", lefthook_config, is_executable)
    if pre_commit_config and b"hook-impl" in script:
        return check("pre-commit", pre_commit_config, is_executable)
    if ask_git(top, "config", "--local", "core.hooksPath") is not None:
        return check("git", hook, is_executable)

    husky_folder = _committed_husky_folder(top)
    if husky_folder:
        return check("husky", husky_folder / "pre-commit", False)
    if lefthook_config:
        return check("lefthook", lefthook_config, False)
    if pre_commit_config:
        return check("pre-commit", pre_commit_config, False)
    return check("git", hook, is_executable)


def _stand_in(check: CommitCheck) -> list[CommitCheck]:
    """Below the top, husky often fails to set itself up, and nobody notices. Until it does, git's own hook checks."""
    repository = check.repository
    hook = (repository.root / check.git_hook).resolve()
    husky_folder = (repository.root / check.path).resolve().parent
    is_waiting = check.manager == "husky" and hook.is_relative_to(repository.common_folder)
    if not is_waiting or husky_folder.parent == repository.top:
        return []
    return [replace(check, manager="git", path=check.git_hook, is_active=os.access(hook, os.X_OK))]


def _husky_folder_around(hook: Path) -> Path | None:
    """husky 9 points git at `_`, which it writes anew at each install. Before 9, git ran the team's script itself."""
    folder = hook.parent
    if folder.name == "_":
        return folder.parent
    if folder.name == ".husky" or (folder / "_/husky.sh").is_file():
        return folder
    return None


def _committed_husky_folder(top: Path) -> Path | None:
    """Returns the folder that husky will use once the packages are installed."""
    below = sorted(map(Path, folders_below(top, _SEARCH_DEPTH)))
    for folder in (top, *below):
        if top_of(folder) != top:
            continue
        manifest = folder / "package.json"
        setup = _HUSKY_SETUP.search(read_bytes(manifest)) if manifest.is_file() else None
        if setup:
            return top / os.fsdecode(setup[1])
        if (folder / ".husky").is_dir():
            return folder / ".husky"
    return None


def _first_file(top: Path, names: tuple[str, ...]) -> Path | None:
    for name in names:
        if (top / name).is_file():
            return top / name
    return None


def _from_root(repository: Repository, file: Path) -> str:
    return Path(os.path.relpath(file, repository.root)).as_posix()
