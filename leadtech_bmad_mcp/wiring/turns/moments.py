"""A work tree at one moment. Snapshots add unreferenced objects to git, and leave its index and refs alone."""

import shutil
import tempfile
import time
from pathlib import Path

from msgspec import Struct

from leadtech_bmad_mcp.project.git import output_of, start_git
from leadtech_bmad_mcp.project.repository import Repository
from leadtech_bmad_mcp.project.sparse import is_sparse


class Moment(Struct, frozen=True):
    tree: str | None
    """The files, untracked ones included. None if the hook did not see the work tree at that time."""
    tips: list[str]
    """The commits that HEAD and the refs pointed at."""
    time: float


def capture(repository: Repository) -> Moment:
    now = time.time()
    with start_git(repository.top, "show-ref", "--head", "--hash") as refs:
        tree = _snapshot(repository)
        # Its exit code is not read, since it fails where there is no commit yet.
        listing, _ = refs.communicate()
    return Moment(tree, sorted(set(listing.decode().split())), now)


def _snapshot(repository: Repository) -> str:
    """Store the files as a git tree, through a copy of the index, and return the tree's id."""
    own_index = repository.git_folder / "index"
    with tempfile.TemporaryDirectory(prefix="leadtech-") as folder:
        index = Path(folder, "index")
        if own_index.exists():
            # The copy keeps the file's time, by which git tells which entries may be out of date.
            shutil.copy2(own_index, index)

        def on_copy(*arguments: str, stdin: bytes | None = None) -> bytes:
            # A split index would keep a part of our copy in the repository.
            return output_of(start_git(repository.top, "-c", "core.splitIndex=false", *arguments, index=index), stdin)

        # Tracked and untracked files go separately, since `git add -A` fails on a nested repository with no commit.
        if is_sparse(repository.top):
            on_copy("add", "--update", "--sparse")
        else:
            on_copy("add", "--update")
        untracked = on_copy("ls-files", "-z", "--others", "--exclude-standard")
        if untracked:
            on_copy("update-index", "--add", "--remove", "-z", "--stdin", stdin=untracked)
        return on_copy("write-tree").decode().strip()
