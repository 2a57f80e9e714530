"""Reads a change from git, across all of the project's repositories."""

import contextlib
import functools
from collections.abc import Sequence
from pathlib import Path

from leadtech_bmad_mcp.change.evidence import settle_roles
from leadtech_bmad_mcp.change.filters import filters_of
from leadtech_bmad_mcp.change.git_diff import RepositoryDiff, diff_tracked
from leadtech_bmad_mcp.change.git_files import FileReader
from leadtech_bmad_mcp.change.kinds import Classifier
from leadtech_bmad_mcp.change.model import Change, FileChange, Gap
from leadtech_bmad_mcp.change.revisions import (
    commit_time,
    empty_tree,
    find_commit,
    head_commit,
    last_commit_before,
    merge_in_progress,
)
from leadtech_bmad_mcp.change.snapshots import INDEX, Revision, WorkTree, source_text
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.git import is_top
from leadtech_bmad_mcp.project.parallel import prepared_meanwhile
from leadtech_bmad_mcp.project.repository import Repository
from leadtech_bmad_mcp.project.root import is_project_root

_OR_IGNORE = "or add it to `paths.ignore`"


def read_git(
    before: Revision, after: WorkTree | Revision, classifier: Classifier, only: Repository | None = None
) -> Change:
    """The change from a revision to the work tree, the index or another revision. `only` keeps it to one repository."""
    change = Change([], before, after, classifier)
    reader = _ChangeReader(change, before, after, follows_submodules=only is None)
    for repository in [only] if only else after.project.repositories:
        if only or repository == after.project.repository or not repository.is_nested:
            reader.add(repository, before.name_in(repository))
        else:
            reader.add_nested(repository)
    change.files.sort(key=lambda file: file.path)
    settle_roles(change)
    return change


def read_git_files(
    before: Revision, after: Revision, classifier: Classifier, repository: Repository, git_paths: Sequence[str]
) -> Change:
    """The change of some files of one repository, from one revision to another."""
    change = Change([], before, after, classifier)
    if git_paths:
        reader = _ChangeReader(change, before, after, follows_submodules=False)
        reader.add(repository, before.name_in(repository), git_paths)
        settle_roles(change)
    return change


class _ChangeReader:
    def __init__(self, change: Change, before: Revision, after: WorkTree | Revision, follows_submodules: bool) -> None:
        self._change = change
        self._before = before
        self._after = after
        self._follows_submodules = follows_submodules
        self._files = FileReader(change)

    def add(self, repository: Repository, start: str, git_paths: Sequence[str] = ()) -> None:
        """Add what changed in one repository, or only in `git_paths`, since the commit or tree `start`."""
        end = self._after.name_in(repository) if isinstance(self._after, Revision) else None
        if start == end:
            return
        is_merging = start == "HEAD" and merge_in_progress(repository)
        with self._listing_meanwhile(repository):
            diff = _diff(repository, start, end, git_paths)
        if isinstance(self._after, WorkTree):
            self._add_untracked(repository, diff)
        for path in diff.unmerged:
            self._add_gap(repository, path, "has an unresolved merge conflict: resolve it and stage the file")
        if self._follows_submodules:
            self._report_absent_submodules(repository, diff)

        own = [each for path, each in diff.files.items() if not _is_in_other_project(repository, path)]
        filters = filters_of(repository, diff.files)
        for file_diff in own:
            git_path = file_diff.header.path
            file = self._files.read(repository, file_diff, filters.get(git_path))
            if not (is_merging and _came_with_merge(repository, git_path, file)):
                self._change.files.append(file)

    def _listing_meanwhile(self, repository: Repository) -> contextlib.AbstractContextManager[None]:
        """The untracked files take a second call to git, which need not wait for the first."""
        if isinstance(self._after, WorkTree):
            return prepared_meanwhile(functools.partial(self._after.listing, repository))
        return contextlib.nullcontext()

    def add_nested(self, repository: Repository) -> None:
        """Add a submodule or another repository below the root. If git refuses it, it is unread."""
        if not self._change.classifier.holds_own_code(repository.prefix):
            return
        try:
            start = self._start_of_nested(repository)
            if start is not None:
                self.add(repository, start)
        except LeadtechError as error:
            reason = f"is a repository that cannot be read: mend it, {_OR_IGNORE}. {error}"
            self._change.gaps.append(Gap(repository.prefix, reason))

    def _start_of_nested(self, repository: Repository) -> str | None:
        """None where the change adds or removes the whole submodule: its history was written elsewhere."""
        start = self._before.name_in(repository)
        if isinstance(self._after, WorkTree):
            if self._is_new(repository, self._after):
                return empty_tree(repository)
            return start if find_commit(repository, start) else "HEAD"
        end = self._after.name_in(repository)
        if repository in self._before.names or end == INDEX:
            return start
        # Both sides must record a commit. A side that records none is at HEAD.
        return None if "HEAD" in (start, end) else start

    def _is_new(self, repository: Repository, work_tree: WorkTree) -> bool:
        """Whether it is untracked and was begun during the change, so that what it has committed is new too."""
        located = work_tree.project.locate(repository.prefix)
        if located is None:
            return False
        outer, folder = located
        outer_start = find_commit(outer, self._before.name_in(outer))
        if outer_start is None or f"{folder}/" not in work_tree.listing(outer).untracked:
            return False
        began = commit_time(outer, outer_start)
        oldest = last_commit_before(repository, "HEAD", began)
        return oldest is not None and commit_time(repository, oldest) >= began

    def _add_untracked(self, repository: Repository, diff: RepositoryDiff) -> None:
        assert isinstance(self._after, WorkTree)
        listing = self._after.listing(repository)
        folders = list(listing.gitlinks)
        for path in listing.untracked:
            if path.endswith("/"):
                folders.append(path)
            else:
                diff.add_untracked(path)
        # git also knows of repositories that lie deeper than the project's search for them goes.
        for folder in folders:
            nested = Repository(repository.top / folder, repository.root)
            if nested not in self._after.project.repositories and _is_separate_repository(nested):
                self.add_nested(nested)

    def _report_absent_submodules(self, repository: Repository, diff: RepositoryDiff) -> None:
        for path, file_diff in diff.files.items():
            header = file_diff.header
            if not header.is_link or header.status != "modified":
                continue
            is_absent = path in self._after.listing(repository).gitlinks and not is_top(repository.top / path)
            if is_absent and self._change.classifier.holds_own_code(f"{repository.project_path(path)}/"):
                reason = f"is a submodule that is not checked out: run `git submodule update --init`, {_OR_IGNORE}"
                self._add_gap(repository, path, reason, " ".join(header.blobs or ()))

    def _add_gap(self, repository: Repository, git_path: str, reason: str, content: str = "") -> None:
        self._change.gaps.append(Gap(repository.project_path(git_path), reason, content))


def _diff(repository: Repository, start: str, end: str | None, git_paths: Sequence[str]) -> RepositoryDiff:
    try:
        return diff_tracked(repository, start, end, git_paths)
    except LeadtechError:
        # Only a repository with no commit lacks HEAD, so git is not asked for it beforehand.
        if start != "HEAD" or head_commit(repository):
            raise
        return diff_tracked(repository, empty_tree(repository), end, git_paths)


def _is_separate_repository(nested: Repository) -> bool:
    return is_top(nested.top) and not nested.is_linked_worktree


def _is_in_other_project(repository: Repository, git_path: str) -> bool:
    """Whether a file outside our package lies in a package that has a BMAD or a policy of its own."""
    if not repository.package or git_path.startswith(repository.package):
        return False
    folders = (repository.top / folder for folder in Path(git_path).parents)
    return any(folder not in repository.root.parents and is_project_root(folder) for folder in folders)


def _came_with_merge(repository: Repository, git_path: str, file: FileChange) -> bool:
    """Whether the merged branch has the same text, which was gated there. It notes that branch's text in the file."""
    data = repository.objects.blob(f"MERGE_HEAD:{git_path}")
    file.merged = None if data is None else source_text(data)
    return file.merged == file.after
