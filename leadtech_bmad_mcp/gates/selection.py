"""From what a call asks for to the change that it means."""

import posixpath
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from leadtech_bmad_mcp.change.from_git import read_git
from leadtech_bmad_mcp.change.kinds import Classifier
from leadtech_bmad_mcp.change.model import Change, FileChange, Gap
from leadtech_bmad_mcp.change.revisions import (
    branch_starts,
    empty_tree,
    find_commit,
    merge_base,
    parent_of,
    require_commit,
    unknown_revision,
)
from leadtech_bmad_mcp.change.snapshots import INDEX, Revision, WorkTree
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.git import is_running_hook
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.repository import Repository

if TYPE_CHECKING:
    from leadtech_bmad_mcp.gates.baseline import Baselines
    from leadtech_bmad_mcp.story.model import Story


class Selection(Struct, frozen=True):
    """With nothing set: the work tree, untracked files included."""

    diff: str | None = None
    changed_files: list[str] = []
    staged: bool = False
    base: str | None = None
    commit: str | None = None
    trees: tuple[str, str] | None = None
    """From one git tree or commit to another, both known to exist. Submodules are not followed."""
    claimed: bool = False
    """The caller says that the change implements something, as naming a story does too."""
    repository: Path | None = None
    """The top of the repository that holds `trees`. By default the one that the call was made in."""
    other_ends: dict[Repository, str] = {}
    """With `trees`, the commit of each other repository's files, among which a story's code may be."""

    @property
    def is_work_tree(self) -> bool:
        return self.diff is None and not (self.staged or self.commit or self.trees)


class ChangeSource(Struct, frozen=True, dict=True):
    """Reads the change that a selection means. What it asks of git on the way, it asks once."""

    project: Project
    selection: Selection
    story: "Story | None" = None

    def read(self, classifier: Classifier) -> Change:
        project, selection = self.project, self.selection
        if selection.diff and (selection.staged or selection.base):
            raise LeadtechError("Give a diff, or `staged` or `base`, not both.")
        listed = list(dict.fromkeys(_inside(project, path) for path in selection.changed_files if path.strip()))
        if selection.diff is not None or (listed and not project.repositories):
            from leadtech_bmad_mcp.change.from_text import read_diff

            only_file = listed[0] if len(listed) == 1 else None
            change = read_diff(selection.diff or "", self._work_tree, classifier, only_file)
        else:
            change = self._from_git(classifier)
        self._add_listed(change, listed)
        return change

    @cached_property
    def baselines(self) -> "Baselines":
        # It imports the story reader, which is slow, and most checks have no story.
        from leadtech_bmad_mcp.gates.baseline import Baselines

        return Baselines(self._end)

    @cached_property
    def _work_tree(self) -> WorkTree:
        return WorkTree(self.project)

    @cached_property
    def _end(self) -> WorkTree | Revision:
        """The files as the change leaves them."""
        selection = self.selection
        if selection.trees:
            return Revision.of(self.project, selection.other_ends | {self._named_repository: selection.trees[1]})
        if selection.commit:
            repository = self._named_repository
            return Revision.of(self.project, {repository: require_commit(repository, selection.commit)})
        if selection.staged:
            return Revision.of(self.project, dict.fromkeys(_staged_repositories(self.project), INDEX))
        return self._work_tree

    @cached_property
    def _named_repository(self) -> Repository:
        """The repository that `trees` or `commit` is in."""
        project, selection = self.project, self.selection
        if selection.repository:
            named = Repository(selection.repository, project.root)
            return next((known for known in project.repositories if known == named), named)
        if project.repository:
            return project.repository
        holders = [each for each in project.repositories if find_commit(each, selection.commit or "HEAD")]
        return holders[0] if len(holders) == 1 else project.require_repository()

    def _from_git(self, classifier: Classifier) -> Change:
        project, selection = self.project, self.selection
        if selection.base == "" or selection.commit == "":
            raise LeadtechError("The revision is empty. Name a branch or a commit.")
        if not project.repositories:
            raise LeadtechError(f"{project.root} is not in a git repository. Run the gate in one, or give it a diff.")
        if selection.trees:
            before = Revision.of(project, {self._named_repository: selection.trees[0]})
            return read_git(before, self._end, classifier, only=self._named_repository)
        start = self._start()
        if start:
            return read_git(start, self._end, classifier)
        change = read_git(Revision(project, "HEAD"), self._end, classifier)
        # With the code committed and only the story edited since, the work that is claimed is on the branch.
        is_on_branch = not change.files or (selection.claimed and change.is_bookkeeping)
        if selection.staged or not is_on_branch:
            return change
        starts = branch_starts(self._end, unpushed=not change.files)
        return read_git(Revision.of(project, starts), self._end, classifier) if starts else change

    def _start(self) -> Revision | None:
        """Where the change begins, if the call or its story tells."""
        selection = self.selection
        if selection.commit:
            repository = self._named_repository
            parent = parent_of(repository, self._end.tip_in(repository)) or empty_tree(repository)
            return Revision.of(self.project, {repository: parent})
        if selection.base:
            return _merge_bases(self.project, selection.base)
        if selection.staged or self.story is None:
            return None
        self.baselines.require_stated_commit(self.story)
        baseline = self.baselines.baseline(self.story)
        if baseline is None:
            return None
        return baseline.revision if baseline.known else baseline.branch_start

    def _add_listed(self, change: Change, listed: list[str]) -> None:
        """Add each file that the caller says changed and that the change lacks, from git or else as unread."""
        known = {path for file in change.files for path in (file.path, file.old_path)}
        missing = set(listed) - known
        has_git = bool(self.project.repositories)
        if missing and has_git:
            missing -= self._add_from_git(change, missing, Revision(self.project, "HEAD"))
        if missing and has_git:
            starts = branch_starts(self._work_tree, unpushed=True)
            if starts:
                missing -= self._add_from_git(change, missing, Revision.of(self.project, starts))
        for path in sorted(missing):
            kind = change.classifier.kind(path)
            # With no repository to say otherwise, the caller's word is taken that it changed.
            if not has_git:
                change.files.append(FileChange(path, "modified", kind, partial=True))
            if kind in ("source", "test"):
                reason = "is in changed_files, but neither the diff nor git shows its change; send its diff, or a base"
                change.gaps.append(Gap(path, reason, change.read(path) or ""))

    def _add_from_git(self, change: Change, paths: set[str], start: Revision) -> set[str]:
        """Add those of the paths that changed between `start` and the work tree, and return them."""
        found = read_git(start, self._work_tree, change.classifier)
        change.files += [file for file in found.files if file.path in paths]
        change.gaps += [gap for gap in found.gaps if gap.path in paths]
        return paths & found.by_path.keys()


def _staged_repositories(project: Project) -> list[Repository]:
    """Return the repository that is being committed, or the nested one that the call was made in, else all."""
    for repository in project.repositories:
        if is_running_hook(repository.top):
            return [repository]
    if project.repository and project.repository.is_nested:
        return [project.repository]
    return project.repositories


def _merge_bases(project: Project, base: str) -> Revision:
    """The merge base in each repository that knows `base`. A submodule follows the repository around it."""
    commits = {}
    for repository in project.repositories:
        is_asked = repository == project.repository
        if is_asked or (not project.is_submodule(repository) and find_commit(repository, base)):
            commits[repository] = merge_base(repository, base)
    if not commits:
        raise unknown_revision(project.repositories[0], base)
    return Revision.of(project, commits)


def _inside(project: Project, path: str) -> str:
    """Return a path of `changed_files` as a path from the project's root."""
    plain = posixpath.normpath(path.strip().replace("\\", "/"))
    if "\0" in plain:
        return plain
    relative = project.relative(Path(plain)) if Path(plain).is_absolute() else project.from_root(plain)
    leaves_root = Path(relative).is_absolute() or relative.split("/")[0] == ".."
    if leaves_root and project.locate(relative) is None:
        raise LeadtechError(f"changed_files: {path} is outside the project. Give paths from its root.")
    return relative
