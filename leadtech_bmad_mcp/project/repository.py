"""A git repository as a part of a project, and the search for a project's repositories."""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from leadtech_bmad_mcp.project.git import git_folder_of, is_top, top_of
from leadtech_bmad_mcp.project.objects import ObjectReader

_SEARCH_DEPTH = 3
_NEVER_SEARCHED = frozenset({"node_modules", "bower_components", "site-packages", "venv", "__pycache__", "_bmad"})


class Repository(Struct, frozen=True, dict=True):
    top: Path
    """The top of its work tree. git is called here, and gives paths from here."""
    root: Path
    """The project's root: the same folder, one below it, or one above it."""

    @cached_property
    def prefix(self) -> str:
        """The way from the project's root to the top: empty, `api/` for a nested repository, `../` for a package."""
        if self.top == self.root:
            return ""
        return Path(os.path.relpath(self.top, self.root)).as_posix() + "/"

    @cached_property
    def package(self) -> str:
        """The way from the top to the project's root, such as `apps/shop/`. Empty unless the root is below the top."""
        if self.top not in self.root.parents:
            return ""
        return self.root.relative_to(self.top).as_posix() + "/"

    @property
    def is_nested(self) -> bool:
        """Whether it lies below the project's root."""
        return self.root in self.top.parents

    @cached_property
    def objects(self) -> ObjectReader:
        return ObjectReader(self.top)

    @cached_property
    def git_folder(self) -> Path:
        return git_folder_of(self.top)

    @cached_property
    def common_folder(self) -> Path:
        """The git folder that all worktrees of the repository share."""
        pointer = self.git_folder / "commondir"
        if not pointer.is_file():
            return self.git_folder
        return (self.git_folder / os.fsdecode(pointer.read_bytes()).strip()).resolve()

    @property
    def is_linked_worktree(self) -> bool:
        return self.common_folder != self.git_folder

    @cached_property
    def other_worktrees(self) -> list[Path]:
        """The tops of the repository's other work trees, the main one included."""
        tops = []
        if self.common_folder.name == ".git":
            tops.append(self.common_folder.parent)
        for pointer in sorted(self.common_folder.glob("worktrees/*/gitdir")):
            entry = pointer.parent / os.fsdecode(pointer.read_bytes()).strip()
            if entry.exists():
                tops.append(entry.parent.resolve())
        return [top for top in tops if top != self.top]

    def project_path(self, git_path: str) -> str:
        """A path that git gave, from the project's root. One outside a package starts with `../`."""
        if not self.package:
            return self.prefix + git_path
        if git_path.startswith(self.package):
            return git_path.removeprefix(self.package)
        return posixpath.relpath(f"/{git_path}", f"/{self.package}")

    def git_path(self, project_path: str) -> str | None:
        """A path from the project's root as git names it, or None if it is not below the top."""
        if os.path.isabs(project_path):
            return None
        path = posixpath.normpath(self.package + project_path)
        if not self.package:
            if not path.startswith(self.prefix):
                return None
            path = path.removeprefix(self.prefix)
        if path.split("/")[0] in ("", ".", ".."):
            return None
        return path


def find_repositories(root: Path) -> list[Repository]:
    """The repository that holds `root`, then the submodules and other repositories below it, outer ones first."""
    own_top = top_of(root)
    tops = {Path(folder) for folder in folders_below(root, _SEARCH_DEPTH) if is_top(folder)}
    pending = [*tops, own_top] if own_top else [*tops]
    while pending:
        for submodule in submodules_of(pending.pop()):
            if submodule not in tops and root in submodule.parents and is_top(submodule):
                tops.add(submodule)
                pending.append(submodule)
    found = [Repository(top, root) for top in sorted(tops)]
    if own_top:
        found.insert(0, Repository(own_top, root))
    return _without_second_checkouts(found, own_top)


def _without_second_checkouts(found: list[Repository], own_top: Path | None) -> list[Repository]:
    """Leaves out a linked worktree of one of the others, with all that it holds: it is a project of its own."""
    checked_out = {each.common_folder for each in found if each.top == own_top or not each.is_linked_worktree}
    second = set()
    for each in found:
        if each.top != own_top and each.is_linked_worktree and each.common_folder in checked_out:
            second.add(each.top)
    return [each for each in found if second.isdisjoint([each.top, *each.top.parents])]


def submodules_of(top: Path) -> list[Path]:
    """The folders that `.gitmodules` names. They need not be checked out."""
    declarations = top / ".gitmodules"
    if not declarations.is_file():
        return []
    paths = re.findall(r'(?m)^\s*path\s*=\s*"?(.+?)"?\s*$', os.fsdecode(declarations.read_bytes()))
    return [(top / path).resolve() for path in paths]


def folders_below(folder: str | Path, depth: int) -> Iterator[str]:
    """The folders down to this depth, without hidden ones, links and installed dependencies."""
    try:
        with os.scandir(folder) as entries:
            children = [entry for entry in entries if entry.is_dir(follow_symlinks=False)]
    except OSError:
        return
    for child in children:
        if child.name.startswith(".") or child.name in _NEVER_SEARCHED:
            continue
        yield child.path
        if depth > 1:
            yield from folders_below(child.path, depth - 1)
