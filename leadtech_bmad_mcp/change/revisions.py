"""From what a user calls a revision to a commit, or to a message that says what to fetch."""

import os

from leadtech_bmad_mcp.change.snapshots import Revision, WorkTree
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.git import ask_git, git
from leadtech_bmad_mcp.project.repository import Repository

_DEEPEN = "This clone is shallow: run `git fetch --unshallow` (in GitHub Actions, check out with `fetch-depth: 0`)."
_REMOTE_DEFAULT = "refs/remotes/origin/HEAD"
_USUAL_DEFAULTS = ("refs/remotes/origin/main", "refs/remotes/origin/master", "refs/heads/main", "refs/heads/master")


def find_commit(repository: Repository, revision: str) -> str | None:
    """The id of the commit that a name means, or None."""
    found = repository.objects.read(f"{revision}^{{commit}}")
    return found.id if found else None


def require_commit(repository: Repository, revision: str) -> str:
    commit = find_commit(repository, revision)
    if commit is None:
        _refuse_if_damaged(repository)
        raise unknown_revision(repository, revision)
    return commit


def unknown_revision(repository: Repository, revision: str) -> LeadtechError:
    fetch = f"Check the name, or run `git fetch origin {revision.removeprefix('origin/')}`."
    return LeadtechError(f"This repository has no revision `{revision}`. {fetch}{_shallow_advice(repository)}")


def head_commit(repository: Repository) -> str | None:
    """HEAD's commit, or None in a repository that has no commit yet."""
    commit = find_commit(repository, "HEAD")
    if commit is None:
        _refuse_if_damaged(repository)
    return commit


def _refuse_if_damaged(repository: Repository) -> None:
    """Raise if the branch's commit is lost, which would otherwise look like a branch that is not there."""
    git(repository.top, "rev-list", "--max-count=1", "--all")


def merge_base(repository: Repository, base: str) -> str:
    base_commit = require_commit(repository, base)
    # A story's baseline is mostly one of these two, and then git need not be started to search.
    if any(find_commit(repository, name) == base_commit for name in ("HEAD", "HEAD^")):
        return base_commit
    commit = ask_git(repository.top, "merge-base", base_commit, "HEAD")
    if commit is None:
        _refuse_if_damaged(repository)
        raise LeadtechError(f"`{base}` and HEAD have no common commit here.{_shallow_advice(repository)}")
    return commit


def branch_start(repository: Repository, tip: str = "HEAD", unpushed: bool = False) -> str | None:
    """The merge base with the default branch, or None if `tip` is on that branch.

    Commits there that are not pushed yet may be any story's work, so they count only with `unpushed`.
    """
    default = _default_branch(repository)
    tip_commit = find_commit(repository, tip)
    if default is None or tip_commit is None:
        return None
    branches = [default]
    if not unpushed:
        branches.append(f"refs/heads/{default.rpartition('/')[2]}")
    commits = [find_commit(repository, branch) for branch in branches]
    if tip_commit in commits:
        return None
    # With several, git takes the merge base with a merge of them: the later of the two.
    start = ask_git(repository.top, "merge-base", tip_commit, *filter(None, commits))
    return None if start == tip_commit else start


def branch_starts(end: WorkTree | Revision, unpushed: bool = False) -> dict[Repository, str]:
    """`branch_start` in each repository that has one. A submodule follows the repository around it."""
    starts = {}
    for repository in end.project.repositories:
        if end.project.is_submodule(repository):
            continue
        start = branch_start(repository, end.tip_in(repository), unpushed)
        if start:
            starts[repository] = start
    return starts


def _default_branch(repository: Repository) -> str | None:
    # Most repositories keep a symbolic ref as a file, which saves a call to git.
    pointer = repository.common_folder / _REMOTE_DEFAULT
    named = os.fsdecode(pointer.read_bytes()).removeprefix("ref:").strip() if pointer.is_file() else None
    if named and find_commit(repository, named):
        return named
    if find_commit(repository, _REMOTE_DEFAULT):
        return ask_git(repository.top, "symbolic-ref", _REMOTE_DEFAULT) or _REMOTE_DEFAULT
    for branch in _USUAL_DEFAULTS:
        if find_commit(repository, branch):
            return branch
    return None


def parent_of(repository: Repository, commit: str) -> str | None:
    """The first parent, or None for a first commit."""
    parent = find_commit(repository, f"{commit}^")
    # A shallow clone hides the parent, and the whole project would look new.
    if parent is None and _field(repository, commit, "parent"):
        raise LeadtechError(f"The parent of {commit[:12]} is missing. {_DEEPEN}")
    return parent


def commit_time(repository: Repository, commit: str) -> int:
    """Return the time of a commit, in seconds."""
    *_, seconds, _zone = _field(repository, commit, "committer").split(" ")
    return int(seconds)


def last_commit_before(repository: Repository, tip: str, seconds: int) -> str | None:
    """Where the branch stood just before this time. Its first commit, if it is younger."""
    lines = ask_git(repository.top, "rev-list", "--first-parent", "--timestamp", tip, "--") or ""
    commit = None
    for line in lines.splitlines():
        time, commit = line.split(" ")
        if int(time) < seconds:
            break
    return commit


def _field(repository: Repository, commit: str, name: str) -> str:
    """The value of one line of a commit's header, or empty text."""
    found = repository.objects.read(commit)
    header = found.data.partition(b"\n\n")[0] if found else b""
    for line in header.decode(errors="replace").split("\n"):
        key, _, value = line.partition(" ")
        if key == name:
            return value
    return ""


def empty_tree(repository: Repository) -> str:
    return git(repository.top, "hash-object", "-t", "tree", "--stdin")


def merge_in_progress(repository: Repository) -> bool:
    return (repository.git_folder / "MERGE_HEAD").exists()


def _shallow_advice(repository: Repository) -> str:
    is_shallow = (repository.common_folder / "shallow").exists()
    return f" {_DEEPEN}" if is_shallow else ""
