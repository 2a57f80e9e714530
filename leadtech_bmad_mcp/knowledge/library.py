"""Rules, knowledge, standards, project memory and deferred work in one index, kept in step with their files."""

import functools
import os
import threading
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from msgspec import Struct

from leadtech_bmad_mcp.checks.table import CHECKS
from leadtech_bmad_mcp.knowledge.conflicts import refuse_conflict
from leadtech_bmad_mcp.knowledge.entry import Entry
from leadtech_bmad_mcp.knowledge.index import Document, Index, document_of
from leadtech_bmad_mcp.knowledge.lessons import read_lessons
from leadtech_bmad_mcp.knowledge.notes import read_deferred, read_memory
from leadtech_bmad_mcp.knowledge.sources import LibraryFile, content_of, library_files
from leadtech_bmad_mcp.knowledge.standards import read_standards
from leadtech_bmad_mcp.project.cache import cached, digest
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import decode
from leadtech_bmad_mcp.project.unread import Unread
from leadtech_bmad_mcp.rulebook.loading import load_rulebook
from leadtech_bmad_mcp.rulebook.model import Rule
from leadtech_bmad_mcp.rulebook.secrets import redact

_READERS = {"knowledge": read_lessons, "memory": read_memory, "deferred": read_deferred, "standard": read_standards}


class Library(Struct, frozen=True):
    index: Index
    unread: list[Unread] = []
    """Files that could not be read. The others are still searched."""


class _Parsed(Struct, frozen=True):
    entries: list[Entry]
    documents: list[Document]
    unread: list[Unread]


_Contents = dict[LibraryFile, bytes]
# Threads that find the same edit wait for one of them to index it.
_lock = threading.Lock()


def open_library(project: Project) -> Library:
    """The library as its files stand now. Open it once for many searches."""
    rulebook = load_rulebook(project, CHECKS)
    # Files are parsed and cached a folder at a time, so an edit costs little and the cache holds few entries.
    folders: defaultdict[tuple[str, str], _Contents] = defaultdict(dict)
    unread = []
    for file in library_files(project):
        try:
            folders[file.origin, os.path.dirname(file.name)][file] = content_of(project, file)
        except LeadtechError as error:
            unread.append(Unread(file.name, str(error)))
    by_version = {_version_of(contents): contents for contents in folders.values() if contents}
    with _lock:
        build = functools.partial(_build, rulebook.rules.values(), by_version)
        library = cached("library", [rulebook.version, *by_version], build)
    return replace(library, unread=library.unread + unread)


def _version_of(contents: _Contents) -> str:
    parts: list[str | bytes] = []
    for file, data in contents.items():
        parts += [file.origin, file.name, data]
    return digest(parts)


def _build(rules: Iterable[Rule], by_version: dict[str, _Contents]) -> Library:
    entries = [_rule_entry(rule) for rule in rules]
    documents = [document_of(entry) for entry in entries]
    unread = []
    for version, contents in by_version.items():
        parsed = cached("knowledge", [version], functools.partial(_parse, contents))
        entries += parsed.entries
        documents += parsed.documents
        unread += parsed.unread
    return Library(Index(list(_with_unique_ids(entries)), documents), unread)


def _parse(contents: _Contents) -> _Parsed:
    entries: list[Entry] = []
    unread = []
    for file, data in contents.items():
        try:
            entries += _entries_of(file, data)
        except LeadtechError as error:
            unread.append(Unread(file.name, str(error)))
    return _Parsed(entries, [document_of(entry) for entry in entries], unread)


def _entries_of(file: LibraryFile, data: bytes) -> list[Entry]:
    text = decode(data, file.name).text
    refuse_conflict(text)
    return _READERS[file.origin](redact(text), file.name)


def _rule_entry(rule: Rule) -> Entry:
    return Entry(
        id=rule.id,
        title=redact(rule.title),
        text=f"{rule.why}\n\n{rule.fix}",
        advice=" ".join(redact(rule.fix).split()),
        origin="rule",
        is_risk=rule.section != "patterns",
        domain=rule.domain,
        source=rule.source,
        line=rule.line,
        last_line=rule.line,
        keywords=tuple(rule.keywords),
        stack=tuple(name.lower() for name in rule.stack),
    )


def _with_unique_ids(entries: list[Entry]) -> Iterator[Entry]:
    seen: Counter[str] = Counter()
    for entry in entries:
        seen[entry.id] += 1
        yield entry if seen[entry.id] == 1 else replace(entry, id=f"{entry.id}_{seen[entry.id]}")
