"""The commits of a range, and the way from each of them to the range's end."""

import os
from collections.abc import Iterator

from msgspec import Struct

from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.git import git, output_of, start_git
from leadtech_bmad_mcp.project.repository import Repository
from leadtech_bmad_mcp.rulebook.secrets import redact


class Commit(Struct, frozen=True):
    id: str
    parents: list[str]
    seconds: int
    date: str
    subject: str


class Step(Struct, frozen=True):
    """From a commit to one of its children. Paths are from the project's root."""

    parent: str
    commit: Commit
    files: dict[str, str | None] = {}
    """Each file that changed, with its path afterwards, or None if it was deleted."""


class Timeline(Struct, frozen=True):
    next_steps: dict[str, Step]
    """By the commit that the step leaves."""
    ends: set[str]
    """The commits of the range that have no child in it."""

    def has(self, commit: str) -> bool:
        return commit in self.next_steps or commit in self.ends

    def steps_after(self, commit: str) -> list[Step]:
        """Return the steps from a commit to the end: along its branch, through the merge, and on from there."""
        steps = []
        while commit in self.next_steps:
            steps.append(self.next_steps[commit])
            commit = steps[-1].commit.id
        return steps


def list_commits(repository: Repository, revisions: str, *options: str, excluded: str | None = None) -> list[Commit]:
    """Return the commits of a range, the newest first, without those that `excluded` leads to."""
    ranges = [revisions]
    if excluded:
        ranges.append(f"^{excluded}")
    shape = ("--encoding=UTF-8", "--format=%P%x00%ct%x00%cs%x00%s")
    try:
        log = git(repository.top, "rev-list", *options, *shape, "--end-of-options", *ranges, "--")
    except LeadtechError as error:
        advice = f"git cannot list `{revisions}`. Give a range such as main..HEAD, or fetch it."
        raise LeadtechError(f"{advice} {error}") from error
    lines = log.encode(errors="replace").decode().split("\n")
    commits = []
    for header, fields in zip(lines[::2], lines[1::2], strict=False):
        parents, seconds, date, subject = fields.split("\0", 3)
        commits.append(
            Commit(header.removeprefix("commit "), parents.split(), int(seconds or 0), date, redact(subject))
        )
    return commits


def read_timeline(repository: Repository, revisions: str, replayed: list[Commit]) -> Timeline:
    """Return the history from the replayed commits to the end of their range, merges included."""
    if not replayed:
        return Timeline({}, set())
    commits = list_commits(repository, revisions, "--topo-order", excluded=f"{replayed[-1].id}^@")
    timeline = _link(commits)
    _read_files(repository, list(timeline.next_steps.values()))
    return timeline


def _link(commits: list[Commit]) -> Timeline:
    """Give each commit one child. First parents are linked first, so that a commit of the main line stays on it."""
    by_id = {commit.id: commit for commit in commits}
    timeline = Timeline({}, set())
    for commit in commits:
        if not timeline.has(commit.id):
            timeline.ends.add(commit.id)
        for first in commit.parents:
            child, parent = commit, first
            while parent in by_id and not timeline.has(parent):
                timeline.next_steps[parent] = Step(parent, child)
                child = by_id[parent]
                parent = next(iter(child.parents), "")
    return timeline


def _read_files(repository: Repository, steps: list[Step]) -> None:
    """Fill in what each step changed, with one call to git."""
    pairs = "".join(f"{step.commit.id} {step.parent}\n" for step in steps)
    options = ("--stdin", "--always", "-r", "-M", "-l1000", "--name-status", "-z")
    try:
        output = output_of(start_git(repository.top, "diff-tree", *options), pairs.encode())
    except LeadtechError:
        # Finding renames reads the files, of which git may have lost one. A move is then found by its code.
        output = output_of(start_git(repository.top, "diff-tree", *options, "--no-renames"), pairs.encode())
    fields = iter(os.fsdecode(output).split("\0")[:-1])
    remaining = iter(steps)
    files: dict[str, str | None] = {}
    for word in fields:
        # A status is a capital letter, and anything else is the id of the next step's commit.
        if word[0].isupper():
            files.update([_changed_file(repository, word, fields)])
        else:
            files = next(remaining).files


def _changed_file(repository: Repository, status: str, fields: Iterator[str]) -> tuple[str, str | None]:
    path = repository.project_path(next(fields))
    if status == "D":
        return path, None
    if status.startswith("R"):
        return path, repository.project_path(next(fields))
    return path, path
