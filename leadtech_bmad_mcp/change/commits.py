"""The commits that a change spans."""

from msgspec import Struct

from leadtech_bmad_mcp.change.model import Change
from leadtech_bmad_mcp.change.revisions import find_commit
from leadtech_bmad_mcp.change.snapshots import InMemory, Revision
from leadtech_bmad_mcp.project.git import ask_git
from leadtech_bmad_mcp.project.repository import Repository


class Commit(Struct, frozen=True):
    id: str
    subject: str
    paths: frozenset[str]
    """The files that it changed, from the project's root."""


def commits_of(change: Change) -> list[Commit]:
    """The commits of each repository in turn, the newest first. A change that git did not give has none."""
    before, after = change.before, change.after
    if not isinstance(before, Revision) or isinstance(after, InMemory):
        return []
    commits = []
    for repository in before.project.repositories:
        start, tip = before.name_in(repository), after.tip_in(repository)
        if start != tip and start != find_commit(repository, tip):
            commits += read_log(repository, f"{start}..{tip}")
    return commits


def paths_changed_in(repository: Repository, first: str, last: str) -> list[str]:
    """The files that the commits from `first` to `last` changed. What `first` adds is left out: it may be a project."""
    options = (
        "--no-show-signature",
        "--no-renames",
        "--format=%x01%H",
        "--name-status",
        "-z",
        last,
        f"{first}^!",
        "--",
    )
    entries = (ask_git(repository.top, "log", *options) or "").split("\x01")[1:]
    paths = []
    for entry in entries:
        _, *fields = entry.split("\0")
        for status, git_path in zip(fields[::2], fields[1::2], strict=False):
            if status.strip() == "M" or entry is not entries[-1]:
                paths.append(repository.project_path(git_path))
    return paths


def read_log(repository: Repository, revisions: str, *pathspecs: str) -> list[Commit]:
    options = ("--no-show-signature", "--format=%x01%H %s", "--name-only", "-z", revisions, "--", *pathspecs)
    log = ask_git(repository.top, "--no-literal-pathspecs", "log", *options) or ""
    commits = []
    for entry in log.split("\x01")[1:]:
        title, *names = entry.split("\0")
        commit, _, subject = title.partition(" ")
        git_paths = filter(None, (name.strip("\n") for name in names))
        commits.append(Commit(commit, subject, frozenset(map(repository.project_path, git_paths))))
    return commits
