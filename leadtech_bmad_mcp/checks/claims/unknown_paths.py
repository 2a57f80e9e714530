"""Tells a path that a story made up from one that is only missing from git's listing."""

import os
import re
from collections import defaultdict
from itertools import islice
from pathlib import Path, PurePosixPath

from leadtech_bmad_mcp.change.commits import read_log
from leadtech_bmad_mcp.change.snapshots import InMemory, Revision, Snapshot, source_text
from leadtech_bmad_mcp.checks.claims.work import MOST_CHECKED, ticked_tasks
from leadtech_bmad_mcp.project.git import start_git
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.repository import Repository
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.story.locate import PathIndex

_ELSEWHERE = ("~", "..", "/tmp/", "/etc/")
# Such as `stories/2.1·2.2`, which stands for several files.
_SHORTHAND = re.compile(r"[·•|,&]|\d\.\d+$")


def made_up_paths(patch: Patch) -> set[str]:
    """The paths, as written, that the claimed stories list or have a ticked task for, and that never existed."""
    existing = PathIndex([*patch.change.after.paths, *patch.change.touched_paths])
    suspects: list[str] = []
    for claim in patch.claims:
        named = [file.path for file in claim.story.files if not file.absent]
        named += [task.target for task in ticked_tasks(claim.story) if task.target]
        missing = (path for path in named if not existing.find(path) and not _SHORTHAND.search(path))
        suspects += islice(missing, MOST_CHECKED)
    return _unknown(patch, [path for path in suspects if patch.change.classifier.kind(path) != "foreign"])


def hedge_absence(patch: Patch, hit: Hit) -> Hit:
    """Make a note of a hit which says that something is absent, if a part of the project's code was not read."""
    folder = patch.once(_unread_repository)
    if folder is None:
        return hit
    return replace(hit, note=True, detail=f"{hit.detail}, unless it is in {folder}, a repository that was not read")


def _unread_repository(patch: Patch) -> str | None:
    """Return a folder for the project's own code of which git holds a commit's id and no file."""
    after, repository = patch.change.after, patch.project.repository
    snapshot = after.below if isinstance(after, InMemory) else after
    if repository is None or snapshot is None or isinstance(snapshot, InMemory):
        return None
    for gitlink in snapshot.listing(repository).gitlinks:
        folder = f"{repository.project_path(gitlink)}/"
        is_own = patch.change.classifier.holds_own_code(folder)
        if is_own and not any(path.startswith(folder) for path in after.paths):
            return folder
    return None


def is_elsewhere(path: str) -> bool:
    """Tell whether a story's path plainly lies outside the repository, where git cannot vouch for it."""
    return path.startswith(_ELSEWHERE)


def _unknown(patch: Patch, paths: list[str]) -> set[str]:
    """Those that are not on disk, ignored by git, inside a submodule, or deleted by an earlier commit."""
    project, after = patch.project, patch.change.after
    is_on_disk = not (isinstance(after, Revision) and after.is_committed)
    unknown = set()
    by_repository: dict[Repository, dict[str, str]] = defaultdict(dict)
    for path in paths:
        relative = Path(os.path.relpath(project.root / path, project.root)).as_posix()
        if relative.startswith(("..", "~/")):
            if not is_elsewhere(path):
                unknown.add(path)
            continue
        if is_on_disk and os.path.lexists(project.root / relative):
            continue
        located = project.locate(relative)
        if located is None:
            unknown.add(path)
        elif not _is_behind_link(patch, located[0], relative):
            repository, git_path = located
            # Only with its slash does a folder match a line such as `dist/` in `.gitignore`.
            by_repository[repository][path] = f"{git_path}/" if path.endswith("/") else git_path
    for repository, git_paths in by_repository.items():
        tip = after.tip_in(repository) if isinstance(after, Revision) else "HEAD"
        explained = _ignored(repository, list(git_paths.values()))
        if not is_on_disk:
            explained |= _ignored_at_the_time(after, git_paths)
        explained |= _once_committed(repository, tip, set(git_paths.values()) - explained)
        unknown.update(path for path, git_path in git_paths.items() if git_path not in explained)
    return unknown


def _is_behind_link(patch: Patch, repository: Repository, path: str) -> bool:
    """Whether a link, or a submodule that is not checked out, stands for one of the path's folders."""
    folders = {folder.as_posix() for folder in PurePosixPath(path).parents}
    unlisted = {folder for folder in folders if not repository.prefix.startswith(f"{folder}/")}
    return not unlisted.isdisjoint(patch.change.after.paths)


def _ignored(repository: Repository, git_paths: list[str]) -> set[str]:
    options = ("--no-literal-pathspecs", "check-ignore", "--no-index", "-z", "--stdin")
    with start_git(repository.top, *options) as process:
        # It fails when it finds none.
        output, _ = process.communicate(os.fsencode("\0".join(f"./{path}" for path in git_paths)))
    return {path.removeprefix("./") for path in os.fsdecode(output).split("\0")}


def _ignored_at_the_time(commit: Snapshot, git_paths: dict[str, str]) -> set[str]:
    """Those that the commit's own top `.gitignore` names. Git asks only the one on disk, which may have changed."""
    from pathspec import GitIgnoreSpec

    lines = source_text(commit.read(".gitignore") or b"").splitlines()
    try:
        ignored = GitIgnoreSpec.from_lines(lines)
    except (ValueError, re.error):
        return set()
    return {git_path for path, git_path in git_paths.items() if ignored.match_file(path)}


def _once_committed(repository: Repository, tip: str, git_paths: set[str]) -> set[str]:
    """Those that some commit held, in any folder: a story may give paths from a package."""
    if not git_paths:
        return set()
    endings = {path: path.removeprefix(repository.package).rstrip("/") for path in git_paths}
    globs = [":(glob)**/" + re.sub(r"([\[\]?*\\])", r"\\\1", ending) for ending in endings.values()]
    held = {f"/{path}" for commit in read_log(repository, tip, *globs) for path in commit.paths}
    found = set()
    for path, ending in endings.items():
        if any(name.endswith(f"/{ending}") for name in held):
            found.add(path)
    return found
