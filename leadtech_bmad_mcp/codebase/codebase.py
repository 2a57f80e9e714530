"""The project's files at one moment, and the facts about them.

Nothing is parsed in advance. A question first asks for the files that hold some words, and then for their facts.
"""

import functools
import hashlib
import posixpath
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from typing import Any, TypeVar, cast

from leadtech_bmad_mcp.change.kinds import Classifier
from leadtech_bmad_mcp.change.languages import PATHS_REMEMBERED, language_of
from leadtech_bmad_mcp.change.model import PARSE_LIMIT
from leadtech_bmad_mcp.change.roles import Role, derived_role
from leadtech_bmad_mcp.change.snapshots import Snapshot, source_text
from leadtech_bmad_mcp.change.syntax import UnparsableError
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.store import Store
from leadtech_bmad_mcp.project.progress import report_progress

T = TypeVar("T")
Reader = Callable[[FileText], T | None]

# The files that can name code: programs, pages, styles, schemas, and the configuration that starts or registers them.
_SEARCHED_ENDINGS = tuple(
    re.findall(
        r"\S+",
        ".ts .tsx .js .jsx .mts .cts .mjs .cjs .vue .svelte .astro .mdx .py .pyi .dart .java .kt .cs .go .php .rb .rs "
        ".sql .prisma .graphql .gql .html .css .scss .json .jsonc .yaml .yml .toml .ini .cfg .properties .tf .sh "
        "Dockerfile Makefile Procfile",
    )
)
_NOT_THE_PROJECTS: Set[Role] = {"artefact", "tooling", "vendored", "stray", "copy", "opaque"}
_LOCK_FILES = ("-lock.json", "-lock.yaml", "-shrinkwrap.json")
# As the store's tokenizer splits a text.
_WORD = re.compile(r"[\w$]+")
_FILES_AT_ONCE = 200


class Codebase:
    def __init__(self, snapshot: Snapshot, texts: Mapping[str, str | None], classifier: Classifier, store: Store):
        """`texts` are files that stand in for those of the snapshot. None is a file that is not there."""
        self._snapshot = snapshot
        self._texts = texts
        self._classifier = classifier
        self._store = store
        self._roles: dict[str, Role] = {}
        self._lines: dict[str, list[str]] = {}
        self._facts: dict[tuple[Reader[Any], str], Any] = {}
        self._views: dict[Callable[[Codebase], Any], Any] = {}
        self._found: dict[tuple[str, ...], list[str]] = {}
        self._searched: tuple[sqlite3.Connection, dict[str, list[str]]] | None = None

    @cached_property
    def paths(self) -> Set[str]:
        """Every file, link and submodule, whatever its role."""
        return {*self._snapshot.paths, *self._texts} - self._absent

    @cached_property
    def folders(self) -> Mapping[str, list[str]]:
        """Every folder, with the names of the files directly in it. The root is the empty string."""
        folders: dict[str, list[str]] = {}
        for path in self.paths:
            folder, _, name = path.rpartition("/")
            folders.setdefault(folder, []).append(name)
        for folder in list(folders):
            folders[folder].sort()
            for above in folders_above(folder):
                folders.setdefault(above, [])
        return folders

    def role(self, path: str) -> Role:
        if path not in self._roles:
            role = self._classifier.role(path)
            if role == "product" and not self._classifier.is_configured(path):
                role = derived_role(path, lambda other: other in self.paths) or role
            self._roles[path] = role
        return self._roles[path]

    def is_own(self, path: str) -> bool:
        """Whether a file is the project's, and not BMAD's, an agent's, a dependency's or a stray one."""
        return self.role(path) not in _NOT_THE_PROJECTS

    def files_ending(self, *endings: str) -> list[str]:
        """The project's own files whose path ends in one of these, sorted."""
        return sorted(path for path in self.paths if path.endswith(endings) and self.is_own(path))

    def files_with(self, *phrases: str) -> list[str]:
        """The project's own files that hold all the words of one of the phrases, in any case and order, sorted.

        A word is a run of letters, digits, `_` and `$`, so `findUser` does not hold `user`. It may stand in a comment.
        """
        choices = [words for words in map(_WORD.findall, dict.fromkeys(phrases)) if words]
        if not choices:
            return []
        if phrases not in self._found:
            paths = self._store.surviving(lambda: self._search(choices))
            self._found[phrases] = sorted(filter(self.is_own, paths))
        return list(self._found[phrases])

    def text(self, path: str) -> str | None:
        """A file's content, or None if it is not there. It is read each time, so prefer `facts`."""
        if path in self._texts:
            return self._texts[path]
        data = self._snapshot.read(path) if path in self._ids else None
        return None if data is None else source_text(data)

    def line(self, path: str, number: int) -> str:
        """Return one line of a file, counted from 1, as the excerpt of a finding."""
        if path not in self._lines:
            self._lines[path] = (self.text(path) or "").split("\n")
        return self._lines[path][number - 1]

    def facts(self, reader: Reader[T], path: str) -> T | None:
        """What the reader finds in a file. None means unknown: the file is not there, or does not parse."""
        if (reader, path) not in self._facts:
            self._load_facts(reader, [path])
        return cast("T | None", self._facts[reader, path])

    def facts_by_path(self, reader: Reader[T], paths: Iterable[str]) -> dict[str, T | None]:
        """Like `facts`, and quicker for many files."""
        wanted = list(paths)
        missing = [path for path in wanted if (reader, path) not in self._facts]
        for batch in _batches(missing, "Reading the project's code"):
            self._load_facts(reader, batch)
        return {path: self._facts[reader, path] for path in wanted}

    def view(self, build: Callable[["Codebase"], T]) -> T:
        """What a class or a function makes of this codebase, such as its imports or its routes. It is made once."""
        if build not in self._views:
            self._views[build] = build(self)
        return cast(T, self._views[build])

    @cached_property
    def _ids(self) -> dict[str, str | None]:
        """The id of each plain file's content. It is None until the file is read, where git has not stored it."""
        ids = {**self._snapshot.blob_ids, **dict.fromkeys(self._texts)}
        for path in self._absent:
            del ids[path]
        return ids

    @cached_property
    def _absent(self) -> set[str]:
        return {path for path, text in self._texts.items() if text is None}

    def _id(self, path: str) -> str:
        return self._ids[path] or self._read(path)[0]

    def _read(self, path: str) -> tuple[str, str]:
        """Return the id and the text of a file."""
        blob = self._ids[path]
        text = self._texts.get(path)
        if text is None:
            data = self._snapshot.read(path) or b""
            text = source_text(data)
            # A filter, or an edit since the listing, makes the content differ from what git's id stands for.
            if blob and blob != blob_id_of(data, blob):
                blob = blob_id_of(text.encode(), blob)
        if not blob:
            blob = blob_id_of(text.encode(), None)
        self._ids[path] = blob
        return blob, text

    def _search(self, choices: list[list[str]]) -> list[str]:
        if self._searched is None or self._searched[0] is not self._store.database:
            self._searched = (self._store.database, self._index_words())
        paths_by_id = self._searched[1]
        return [path for blob in self._store.blobs_with(choices) for path in paths_by_id.get(blob, ())]

    def _index_words(self) -> dict[str, list[str]]:
        """Give the store the words of the files that it does not know yet. Return the paths of each id."""
        paths = [path for path in self._ids if path.endswith(_SEARCHED_ENDINGS) and not path.endswith(_LOCK_FILES)]
        paths = [path for path in paths if self._ids[path] or self.is_own(path)]
        unknown = self._store.without_words(map(self._id, paths))
        wanted = [path for path in paths if self._ids[path] in unknown and self.is_own(path)]
        for batch in _batches(wanted, "Indexing the project's code"):
            self._store.add_words(map(self._searchable, batch))
        paths_by_id: dict[str, list[str]] = {}
        for path in paths:
            paths_by_id.setdefault(self._id(path), []).append(path)
        return paths_by_id

    def _searchable(self, path: str) -> tuple[str, str]:
        blob, text = self._read(path)
        # Without its NULs, UTF-16 has the same words.
        return blob, text.replace("\0", "") if len(text) <= PARSE_LIMIT else ""

    def _load_facts(self, reader: Reader[Any], paths: Sequence[str]) -> None:
        keys = {path: _facts_key(self._id(path), path) for path in paths if path in self._ids}
        known = self._store.surviving(lambda: self._store.facts(reader, keys.values()))
        found = {}
        for path, key in keys.items():
            if key not in known and key not in found:
                blob, text = self._read(path)
                keys[path] = _facts_key(blob, path)
                found[keys[path]] = _facts_in(reader, FileText(text, language_of(path)))
        if found:
            self._store.surviving(lambda: self._store.add_facts(reader, found))
        known |= found
        for path in paths:
            self._facts[reader, path] = known.get(keys.get(path, ""))


def _facts_in(reader: Reader[T], file: FileText) -> T | None:
    if len(file.text) > PARSE_LIMIT or "\0" in file.text:
        return None
    try:
        return reader(file)
    except (UnparsableError, RecursionError):
        return None


def _facts_key(blob: str, path: str) -> str:
    return f"{blob} {language_of(path)}"


def blob_id_of(data: bytes, like: str | None) -> str:
    """The id that git gives this content, in a repository whose ids are as long as `like`."""
    algorithm = "sha256" if like and len(like) == 64 else "sha1"
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def _batches(paths: list[str], work: str) -> Iterator[list[str]]:
    """Each batch is stored before the next is read, so an interrupted first run keeps what it has done."""
    for start in range(0, len(paths), _FILES_AT_ONCE):
        yield paths[start : start + _FILES_AT_ONCE]
        report_progress(work, min(start + _FILES_AT_ONCE, len(paths)), len(paths))


@functools.lru_cache(maxsize=4096)
def folders_above(path: str) -> tuple[str, ...]:
    """The file's folder, then each folder above it, down to the root, which is the empty string."""
    folders = []
    while path:
        path = path.rpartition("/")[0]
        folders.append(path)
    return tuple(folders)


@functools.lru_cache(maxsize=PATHS_REMEMBERED)
def joined(folder: str, relative: str) -> str:
    """A path from the project's root, with `.` and `..` worked out. The root itself is the empty string."""
    path = posixpath.normpath(posixpath.join(folder, relative))
    return "" if path == "." else path
