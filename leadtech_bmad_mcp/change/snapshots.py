"""The project's files at one moment: on disk, in the index, in a commit, or in memory.

A snapshot spans all of the project's repositories, and its paths are from the project's root.
"""

import os
from abc import abstractmethod
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from leadtech_bmad_mcp.change.filters import filters_of
from leadtech_bmad_mcp.change.listings import Listing, list_index, list_tree, list_work_tree
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.repository import Repository
from leadtech_bmad_mcp.project.text import MB, read_bytes, unix_lines

CHANGE_LIMIT = 64 * MB
INDEX = ""
"""The name of the index, where a revision is expected."""


class _Files(Struct, frozen=True, dict=True):
    @abstractmethod
    def read(self, path: str) -> bytes | None:
        """The content of a file, or None if there is none."""

    def read_many(self, paths: Iterable[str]) -> Iterator[bytes | None]:
        """The contents in the order of the paths, each read when it is asked for."""
        return map(self.read, paths)


class _GitFiles(_Files, frozen=True):
    project: Project

    @abstractmethod
    def _list(self, repository: Repository) -> Listing: ...

    @property
    def root(self) -> Path:
        return self.project.root

    @cached_property
    def _listings(self) -> dict[Repository, Listing]:
        return {}

    def listing(self, repository: Repository) -> Listing:
        """One repository's files. git is asked once."""
        if repository not in self._listings:
            self._listings[repository] = self._list(repository)
        return self._listings[repository]

    @cached_property
    def blob_ids(self) -> Mapping[str, str | None]:
        """git's id of each plain file, or None where the content differs from what git has stored."""
        blob_ids = {}
        for repository, listing in self._readable_listings():
            filtered = self._filtered_paths(repository, listing)
            for path, blob_id in listing.blob_ids.items():
                blob_ids[repository.project_path(path)] = None if path in filtered else blob_id
        return blob_ids

    def _filtered_paths(self, repository: Repository, listing: Listing) -> Container[str]:
        """The files that this snapshot shows in another form than git stores."""
        return ()

    @cached_property
    def paths(self) -> list[str]:
        """The plain files, the links and the submodules, sorted."""
        paths: set[str] = set()
        for repository, listing in self._readable_listings():
            paths.update(map(repository.project_path, [*listing.blob_ids, *listing.links, *listing.gitlinks]))
        return sorted(paths)

    def _readable_listings(self) -> Iterator[tuple[Repository, Listing]]:
        """Yield each repository with its listing.

        One that git refuses is left out, and a change reports it as unread.
        """
        for repository in self.project.repositories:
            try:
                yield repository, self.listing(repository)
            except LeadtechError:
                if not repository.is_nested:
                    raise


class WorkTree(_GitFiles, frozen=True):
    def _list(self, repository: Repository) -> Listing:
        return list_work_tree(repository)

    def _filtered_paths(self, repository: Repository, listing: Listing) -> Container[str]:
        return filters_of(repository, listing.blob_ids)

    def tip_in(self, repository: Repository) -> str:
        """The newest commit of the history that leads to these files."""
        return "HEAD"

    def read(self, path: str) -> bytes | None:
        """None unless it is a plain file of the project: a path in a diff or a story can point anywhere."""
        try:
            real = Path(os.path.realpath(self.root / path))
            if not real.is_file():
                return self._read_left_out(path)
            tops = [repository.top for repository in self.project.repositories]
            if any(real.is_relative_to(folder) for folder in (self.root, *tops)):
                return read_bytes(real, CHANGE_LIMIT)
        except (OSError, ValueError):
            pass
        return None

    def _read_left_out(self, path: str) -> bytes | None:
        """The content of a file that a sparse checkout keeps off the disk."""
        located = self.project.locate(path)
        if located is None:
            return None
        repository, git_path = located
        if not (repository.git_folder / "info/sparse-checkout").exists():
            return None
        blob_id = self.listing(repository).blob_ids.get(git_path)
        return repository.objects.blob(blob_id) if blob_id else None


class Revision(_GitFiles, frozen=True):
    name: str
    """A commit, a tree or `INDEX`, in `project.repository`."""
    names: Mapping[Repository, str] = {}
    """The same for any repository. See `name_in` for those that are not given."""

    @classmethod
    def of(cls, project: Project, names: Mapping[Repository, str]) -> "Revision":
        """The revision that has these names, and HEAD's files in the other repositories."""
        name = names.get(project.repository, "HEAD") if project.repository else "HEAD"
        return cls(project, name, names)

    def tip_in(self, repository: Repository) -> str:
        """The newest commit of the history that leads to these files."""
        name = self.name_in(repository)
        return "HEAD" if name == INDEX else name

    def name_in(self, repository: Repository) -> str:
        """What this revision is in one repository: a submodule is at its recorded commit, any other at its HEAD."""
        if repository in self.names:
            return self.names[repository]
        if repository == self.project.repository:
            return self.name
        return self.recorded_commit(repository) or "HEAD"

    @property
    def is_committed(self) -> bool:
        """Whether this is a commit, and not the index."""
        return INDEX not in (self.name, *self.names.values())

    def is_same_as(self, other: "Revision") -> bool:
        """Whether both name the same commit in every repository."""
        return all(self._id_in(each) == other._id_in(each) for each in {*self.names, *other.names})

    def _id_in(self, repository: Repository) -> str:
        name = self.name_in(repository)
        found = repository.objects.read(name) if name == "HEAD" else None
        return found.id if found else name

    def recorded_commit(self, repository: Repository) -> str | None:
        """The commit that the repository around a submodule records for it. None for any other repository."""
        for outer in reversed(self.project.repositories):
            if outer.top in repository.top.parents:
                return self.listing(outer).gitlinks.get(repository.top.relative_to(outer.top).as_posix())
        return None

    def _list(self, repository: Repository) -> Listing:
        name = self.name_in(repository)
        if name == INDEX:
            return list_index(repository)
        # A new repository has no HEAD, and a submodule may lack the commit that is recorded for it.
        if repository.objects.read(f"{name}^{{tree}}") is None:
            return Listing()
        return list_tree(repository, name)

    def read(self, path: str) -> bytes | None:
        located = self.project.locate(path)
        if located is None:
            # A workspace's own files are in no repository, so they have no version but the one on disk.
            return WorkTree(self.project).read(path)
        repository, git_path = located
        name = self.name_in(repository)
        if name != INDEX and "\n" not in git_path and repository not in self._listings:
            return repository.objects.blob(f"{name}:{git_path}")
        listing = self.listing(repository)
        blob_id = listing.blob_ids.get(git_path) or listing.links.get(git_path)
        return repository.objects.blob(blob_id) if blob_id else None


class InMemory(_Files, frozen=True):
    """Files laid over another snapshot, or over nothing. None is a deleted file."""

    files: Mapping[str, str | None]
    below: "Snapshot | None" = None

    def read(self, path: str) -> bytes | None:
        if path not in self.files:
            return self.below.read(path) if self.below else None
        text = self.files[path]
        return None if text is None else text.encode()

    @cached_property
    def blob_ids(self) -> Mapping[str, str | None]:
        """git's id of each plain file, or None where the content differs from what git has stored."""
        blob_ids = dict(self.below.blob_ids) if self.below else {}
        for path, text in self.files.items():
            if text is None:
                blob_ids.pop(path, None)
            else:
                blob_ids[path] = None
        return blob_ids

    @cached_property
    def paths(self) -> list[str]:
        known = {*self.files, *(self.below.paths if self.below else ())}
        return sorted(path for path in known if self.files.get(path, "") is not None)


Snapshot = WorkTree | Revision | InMemory


def has_old_mac_lines(data: bytes) -> bool:
    """Tell whether most lines of a file end in a carriage return alone. git takes such lines for one."""
    return b"\r" in data and data.count(b"\r") > 2 * data.count(b"\n")


def source_text(data: bytes) -> str:
    """Code as the matchers read it. Only `\\n` ends a line, as in git, unless most lines end in `\\r` alone."""
    text = data.decode(errors="replace").removeprefix("\ufeff")
    if has_old_mac_lines(data):
        return unix_lines(text)
    return text.replace("\r\n", "\n") if "\r" in text else text


def source_lines(git_line: bytes) -> list[str]:
    """Return the lines that one line of a diff holds. It may hold a whole file whose lines end in `\\r`."""
    return source_text(git_line + b"\n")[:-1].split("\n")
