"""Gathers a project's standards, lessons and review findings, as they stand in the work tree or in a revision.

What is read from a file is kept under the id of its content, so a call parses only the files that changed.
"""

import os
import re
from pathlib import Path
from typing import Literal

from msgspec import Struct

from leadtech_bmad_mcp.change.kinds import Classifier
from leadtech_bmad_mcp.change.snapshots import InMemory, Snapshot, WorkTree
from leadtech_bmad_mcp.codebase.codebase import blob_id_of
from leadtech_bmad_mcp.codebase.sides import store_of
from leadtech_bmad_mcp.knowledge.conflicts import refuse_conflict
from leadtech_bmad_mcp.knowledge.lessons import read_lessons
from leadtech_bmad_mcp.knowledge.precedent import (
    Precedent,
    precedent_of_entry,
    precedent_of_finding,
    precedents_of_standards,
)
from leadtech_bmad_mcp.knowledge.sources import LibraryFile, content_of, is_lesson_file, lesson_files
from leadtech_bmad_mcp.knowledge.standards import read_standards
from leadtech_bmad_mcp.project.cache import digest
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.progress import report_progress
from leadtech_bmad_mcp.project.project import MEMORY_FILES, Project
from leadtech_bmad_mcp.project.text import DOCUMENT_LIMIT, decode, refuse_over
from leadtech_bmad_mcp.project.unread import Unread
from leadtech_bmad_mcp.rulebook.secrets import redact
from leadtech_bmad_mcp.story.reviews.model import Review

Form = Literal["standards", "lessons", "story", "retrospective", "gate"]

_RETROSPECTIVE = re.compile(r"(?i)r[eé]tro(?:specti\w+)?(?![a-z])")
_REVIEWED = re.compile(r"(?i)(?:reviews?|stories)(?![a-z])")
_NOT_THE_PROJECTS = re.compile(r"(?:^|/)(?:\.|_bmad|node_modules/|vendor/)")
_GATE = re.compile(r"(?:^|/)gates/[^/]+\.ya?ml$")
# Reviews of plans say nothing of code, and the list of deferred work repeats what the stories say.
_NO_CODE_REVIEW = re.compile(
    r"(?:^|/)(?:planning-artifacts|test-artifacts|prd|architecture)/|(?:deferred-work|validation-report)[^/]*$"
)
_FILES_AT_ONCE = 100


class Precedents(Struct, frozen=True):
    found: list[Precedent] = []
    unread: list[Unread] = []


class _File(Struct, frozen=True):
    form: Form
    name: str
    """As an entry's source gives it."""
    path: str
    """From the project's root, or whole for a file of a base outside the project."""
    blob_id: str | None = None
    """None for a file that has to be read to be known."""


def read_precedents(project: Project, snapshot: Snapshot | None = None) -> Precedents:
    """Return all that the project knows in a snapshot of its files. By default that is the work tree."""
    reader = _Reader(project, snapshot or WorkTree(project))
    return _gathered(reader, reader.project_files() + reader.lesson_files())


def read_findings(files: WorkTree) -> list[Precedent]:
    """Return only what the project's reviews found, which spares reading the team's lessons."""
    reader = _Reader(files.project, files)
    return _gathered(reader, [file for file in reader.project_files() if file.form != "standards"]).found


def _gathered(reader: "_Reader", files: list[_File]) -> Precedents:
    gathered = Precedents()
    for start in range(0, len(files), _FILES_AT_ONCE):
        for part in reader.read(files[start : start + _FILES_AT_ONCE]):
            gathered.found.extend(part.found)
            gathered.unread.extend(part.unread)
        report_progress("Reading the project's reviews", min(start + _FILES_AT_ONCE, len(files)), len(files))
    return gathered


class _Reader:
    def __init__(self, project: Project, snapshot: Snapshot) -> None:
        self._project = project
        self._snapshot = snapshot
        self._store = store_of(project)
        ground = snapshot.below if isinstance(snapshot, InMemory) else snapshot
        self._is_on_disk = isinstance(ground, WorkTree)

    def project_files(self) -> list[_File]:
        """Return the files of standards, then those that can hold reviews."""
        blob_ids = self._snapshot.blob_ids
        standards = [*self._project.standards_paths, *MEMORY_FILES, self._project.relative(self._project.memory_path)]
        folders = tuple(f"{folder}/" for folder in self._project.bmad.artefact_folders)
        classifier = Classifier(folders)
        paths = {path for path in blob_ids if path.endswith((".md", ".yml", ".yaml"))}
        if self._is_on_disk:
            # Many teams have git ignore these.
            paths.update(path for path in standards if (self._project.root / path).is_file())
            paths.update(_files_under(self._project.root, folders))
        files = []
        for path in sorted(paths):
            form = "standards" if path in standards else _form_of(path, classifier)
            if form:
                files.append(_File(form, path, path, blob_ids.get(path)))
        return sorted(files, key=lambda file: file.form != "standards")

    def lesson_files(self) -> list[_File]:
        """Return the team's lessons. A base outside the project has no version but the one on disk."""
        root, base = self._project.root, self._project.base
        is_versioned = base.is_relative_to(root) and not (base / ".git").exists()
        if self._is_on_disk or not is_versioned:
            return [_File("lessons", file.name, file.path) for file in lesson_files(self._project)]
        folder = f"{(base / 'knowledge').relative_to(root).as_posix()}/"
        files = []
        for path, blob_id in sorted(self._snapshot.blob_ids.items()):
            if path.startswith(folder) and is_lesson_file(path.removeprefix(folder)):
                files.append(_File("lessons", f"knowledge/{path.removeprefix(folder)}", path, blob_id))
        return files

    def read(self, files: list[_File]) -> list[Precedents]:
        store = self._store
        stored_keys = [_key(file, file.blob_id) for file in files if file.blob_id]
        known = store.surviving(lambda: store.facts(_parse, stored_keys))
        return [known.get(_key(file, file.blob_id or "")) or self._read_content(file) for file in files]

    def _read_content(self, file: _File) -> Precedents:
        """Read a file whose id git did not give, or that was never parsed."""
        try:
            data = self._content(file)
        except LeadtechError as error:
            return Precedents(unread=[Unread(file.name, str(error))])
        store = self._store
        key = _key(file, blob_id_of(data, file.blob_id))
        part: Precedents | None = store.surviving(lambda: store.facts(_parse, [key])).get(key)
        if part is None:
            part = _parse(file, data)
            store.surviving(lambda: store.add_facts(_parse, {key: part}))
        return part

    def _content(self, file: _File) -> bytes:
        if os.path.isabs(file.path):
            return content_of(self._project, LibraryFile("knowledge", file.name, file.path))
        data = self._snapshot.read(file.path) or b""
        refuse_over(len(data), DOCUMENT_LIMIT, file.name)
        return data


def _key(file: _File, blob_id: str) -> str:
    return digest([blob_id, file.form, file.name])


def _files_under(root: Path, folders: tuple[str, ...]) -> set[str]:
    paths: set[str] = set()
    outermost = [folder for folder in folders if not folder[:-1].startswith(folders)]
    for folder in outermost:
        for place, _, names in os.walk(root / folder):
            above = os.path.relpath(place, root).replace(os.sep, "/")
            paths.update(f"{above}/{name}" for name in names)
    return paths


def _form_of(path: str, classifier: Classifier) -> Form | None:
    """Return what a file of the project is read as, or None if it holds nothing to remind anyone of."""
    name = path.rpartition("/")[2]
    if name in MEMORY_FILES and not _NOT_THE_PROJECTS.search(path):
        return "standards"
    is_artefact = classifier.is_artefact(path)
    if not (is_artefact or path.startswith("docs/")) or _NO_CODE_REVIEW.search(path):
        return None
    if _GATE.search(path):
        return "gate"
    if not name.endswith(".md"):
        return None
    if _RETROSPECTIVE.search(name):
        return "retrospective"
    if is_artefact or _REVIEWED.search(path):
        return "story"
    return None


def _parse(file: _File, data: bytes) -> Precedents:
    try:
        return Precedents(_precedents_in(file, redact(decode(data, file.name).text)))
    except LeadtechError as error:
        return Precedents(unread=[Unread(file.name, str(error))])


def _precedents_in(file: _File, text: str) -> list[Precedent]:
    if file.form == "lessons":
        refuse_conflict(text)
        return [precedent_of_entry(entry) for entry in read_lessons(text, file.name)]
    if file.form == "standards":
        refuse_conflict(text)
        return precedents_of_standards(read_standards(text, file.name))
    return [precedent_of_finding(finding, file.name) for finding in _review_in(file, text).findings]


def _review_in(file: _File, text: str) -> Review:
    # The readers are slow to import, and a warm call parses nothing.
    from leadtech_bmad_mcp.story.reviews.qa_gate import read_qa_gate
    from leadtech_bmad_mcp.story.reviews.reader import read_retrospective, read_review

    if file.form == "gate":
        return read_qa_gate(text.encode(), file.name)
    if file.form == "retrospective":
        return read_retrospective(text)
    return read_review(text)
