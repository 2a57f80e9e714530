"""One repository's files, each kind of listing from one call to git."""

import os

from msgspec import Struct

from leadtech_bmad_mcp.project.git import git
from leadtech_bmad_mcp.project.repository import Repository

_PLAIN_MODE = "100"
_GITLINK_MODE = "160000"


class Listing(Struct, frozen=True):
    """Paths are git's own, from the top of the repository."""

    blob_ids: dict[str, str | None] = {}
    """The plain files. None stands for content that git has not stored."""
    links: dict[str, str | None] = {}
    """The symbolic links."""
    gitlinks: dict[str, str] = {}
    """The commit that is recorded for each submodule."""
    untracked: list[str] = []
    """A name that ends in `/` is a repository."""

    def add(self, path: str, mode: str, object_id: str) -> None:
        if mode == _GITLINK_MODE:
            self.gitlinks[path] = object_id
        elif mode.startswith(_PLAIN_MODE):
            self.blob_ids[path] = object_id
        else:
            self.links[path] = object_id


def list_tree(repository: Repository, name: str) -> Listing:
    """The files of a commit or a tree."""
    listing = Listing()
    for entry in _entries(repository, "ls-tree", "-r", "-z", name):
        details, _, path = entry.partition("\t")
        mode, _, object_id = details.split(" ")
        listing.add(path, mode, object_id)
    return listing


def list_index(repository: Repository) -> Listing:
    listing = Listing()
    for entry in _entries(repository, "ls-files", "-z", "--stage"):
        details, _, path = entry.partition("\t")
        mode, object_id, _ = details.split(" ")
        listing.add(path, mode, object_id)
    return listing


def list_work_tree(repository: Repository) -> Listing:
    """The files on disk that git does not ignore, and those that a sparse checkout leaves out."""
    listing = Listing()
    options = ("-z", "-v", "--stage", "--modified", "--others", "--exclude-standard")
    for entry in _entries(repository, "ls-files", *options):
        tag, rest = entry[0], entry[2:]
        if tag == "?":
            listing.untracked.append(rest)
            _add_from_disk(listing, repository, rest)
            continue
        details, _, path = rest.partition("\t")
        mode, object_id, _ = details.split(" ")
        is_left_out = tag in "Ss" and not os.path.lexists(repository.top / path)
        # Only `H` says that git has compared the file. A changed file then comes a second time, as `C`.
        if tag == "H" or is_left_out or mode == _GITLINK_MODE:
            listing.add(path, mode, object_id)
        else:
            _add_from_disk(listing, repository, path)
    return listing


def _add_from_disk(listing: Listing, repository: Repository, path: str) -> None:
    listing.blob_ids.pop(path, None)
    listing.links.pop(path, None)
    full_path = f"{repository.top}/{path}"
    if os.path.islink(full_path):
        listing.links[path] = None
    elif os.path.isfile(full_path):
        listing.blob_ids[path] = None


def _entries(repository: Repository, *arguments: str) -> list[str]:
    return git(repository.top, *arguments).split("\0")[:-1]
