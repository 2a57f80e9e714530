"""The files that hold lessons and standards."""

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from leadtech_bmad_mcp.knowledge.entry import Origin
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import MEMORY_FILES, Project
from leadtech_bmad_mcp.project.text import MB, read_bytes

_FILE_LIMIT = 16 * MB
_INDEX_FILES = ("readme.md", "index.md")
_MARKDOWN = (".md", ".markdown")


class LibraryFile(Struct, frozen=True):
    origin: Origin
    name: str
    """From the base for knowledge, else from the project's root."""
    path: str
    may_be_link: bool = True
    """False where the listing showed that neither it nor a folder above it is one."""


def library_files(project: Project) -> list[LibraryFile]:
    memory = [project.memory_path, *(project.root / name for name in MEMORY_FILES)]
    deferred = [project.root / folder / "deferred-work.md" for folder in project.bmad.story_folders]
    standards = [project.root / path for path in project.standards_paths if project.root / path not in memory]
    return [
        *lesson_files(project),
        *_existing(project, "memory", memory),
        *_existing(project, "standard", standards),
        *_existing(project, "deferred", deferred),
    ]


def lesson_files(project: Project) -> list[LibraryFile]:
    folder = f"{project.base}/knowledge"
    is_linked = os.path.islink(folder)
    files = _markdown_under(folder, "knowledge")
    return [LibraryFile("knowledge", name, path, is_linked or is_link) for name, path, is_link in files]


def is_lesson_file(path: str) -> bool:
    """Tell whether a path from the `knowledge` folder is that of a file of lessons."""
    names = path.lower().split("/")
    return names[-1].endswith(_MARKDOWN) and not any(map(_is_skipped, names))


def _is_skipped(lower_name: str) -> bool:
    return lower_name.startswith((".", "~$")) or lower_name in _INDEX_FILES


def content_of(project: Project, file: LibraryFile) -> bytes:
    if not file.may_be_link:
        return read_bytes(Path(file.path), _FILE_LIMIT)
    real_path = Path(os.path.realpath(file.path))
    if not (real_path.is_relative_to(project.root) or real_path.is_relative_to(project.base.resolve())):
        raise LeadtechError("It is a link that leads out of the project and its base.")
    return read_bytes(real_path, _FILE_LIMIT)


def _existing(project: Project, origin: Origin, paths: list[Path]) -> list[LibraryFile]:
    """Return the files that exist, each once, since one memory file is often a link to the other."""
    found: dict[str, LibraryFile] = {}
    for path in filter(os.path.isfile, paths):
        name = os.path.relpath(path, project.root).replace(os.sep, "/")
        found.setdefault(os.path.realpath(path), LibraryFile(origin, name, str(path)))
    return list(found.values())


def _markdown_under(folder: str, name: str) -> Iterator[tuple[str, str, bool]]:
    """Yield the name and the path of each file, and whether it is a link."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError:
        yield name, folder, False  # Reading it fails too, and says why.
        return
    for entry in entries:
        lower = entry.name.lower()
        if _is_skipped(lower):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _markdown_under(entry.path, f"{name}/{entry.name}")
        elif entry.is_dir() or (lower.endswith(_MARKDOWN) and entry.is_file()):
            yield f"{name}/{entry.name}", entry.path, entry.is_symlink()
