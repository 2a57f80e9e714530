"""Decides where a project's root is. Every command, tool and hook gets its answer from here."""

import os
from pathlib import Path

from leadtech_bmad_mcp.project.git import top_of
from leadtech_bmad_mcp.project.repository import Repository, find_repositories, folders_below

_OUR_MARKERS = (".leadtech",)
_BMAD_MARKERS = ("_bmad", ".bmad-core", ".bmad/bmm", "bmad/bmm/config.yaml")
_PACKAGE_DEPTH = 2
_SAMPLE_FOLDERS = frozenset({"test", "tests", "fixtures", "example", "examples", "samples", "templates", "vendor"})


def is_project_root(folder: Path) -> bool:
    """Whether BMAD or `.leadtech/` is in this folder."""
    return _holds(folder, (*_OUR_MARKERS, *_BMAD_MARKERS))


def find_root(start: Path) -> Path:
    """The root of the project that the folder `start` belongs to."""
    top = top_of(start)
    folders = [start, *start.parents]
    if top is None:
        return _marked_folder(_below_home(folders)) or start
    inside = folders[: folders.index(top) + 1]
    return _marked_folder(inside) or _workspace_above(top) or _only_package(top) or top


def _marked_folder(folders: list[Path]) -> Path | None:
    """Return the first folder with `.leadtech/`, else the first with BMAD.

    A policy holds for every BMAD that is installed below it.
    """
    for markers in (_OUR_MARKERS, _BMAD_MARKERS):
        for folder in folders:
            if _holds(folder, markers):
                return folder
    return None


def _workspace_above(top: Path) -> Path | None:
    """The nearest root above a repository, if the repository is a part of that project."""
    for folder in _below_home(list(top.parents)):
        if is_project_root(folder):
            is_member = any(repository.top == top for repository in find_repositories(folder))
            return folder if is_member else None
    return None


def find_policy_root(root: Path) -> Path:
    """Return the folder whose `.leadtech/` applies to the project at `root`.

    A linked worktree that has none takes its main checkout's, which may be in a workspace or be ignored by git.
    """
    top = top_of(root)
    if top is None or _holds(root, _OUR_MARKERS):
        return root
    repository = Repository(top, root)
    if not repository.is_linked_worktree or repository.common_folder.name != ".git":
        return root
    main_top = repository.common_folder.parent
    for folder in (main_top / repository.package, find_root(main_top)):
        if _holds(folder, _OUR_MARKERS):
            return folder
    return root


def _only_package(top: Path) -> Path | None:
    """The repository's project, if it has exactly one. git starts its hooks at the top, wherever the project is."""
    packages = []
    for folder in map(Path, folders_below(top, _PACKAGE_DEPTH)):
        is_sample = not _SAMPLE_FOLDERS.isdisjoint(folder.parts[len(top.parts) :])
        if not is_sample and is_project_root(folder) and top_of(folder) == top:
            packages.append(folder)
    if len(packages) == 1:
        return packages[0]
    return None


def roots_in_other_worktrees(repository: Repository) -> list[Path]:
    """The folder that matches the project's root in each of the repository's other work trees."""
    roots = [top / repository.package for top in repository.other_worktrees]
    return [root for root in roots if root.is_dir()]


def _below_home(folders: list[Path]) -> list[Path]:
    """Return the folders without the home folder and those above it.

    A team's base or a stray BMAD there must not make one project of everything in it.
    """
    home = Path(os.path.realpath(os.path.expanduser("~")))
    return [folder for folder in folders if not home.is_relative_to(folder)]


def _holds(folder: Path, markers: tuple[str, ...]) -> bool:
    return any(os.path.exists(f"{folder}/{marker}") for marker in markers)
