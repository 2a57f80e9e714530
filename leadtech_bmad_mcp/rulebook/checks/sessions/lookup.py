"""What other files of the project say about a session. They are read only when its own file shows no expiry."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.change.kinds import Classifier
from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.change.snapshots import source_text
from leadtech_bmad_mcp.rulebook.checks.sessions.expiry import sets_expiry
from leadtech_bmad_mcp.rulebook.checks.sessions.payload import payload_of
from leadtech_bmad_mcp.rulebook.checks.sessions.sites import Site, find_sites
from leadtech_bmad_mcp.rulebook.checks.sessions.words import entity_words
from leadtech_bmad_mcp.rulebook.source import Source
from leadtech_bmad_mcp.rulebook.statements import closing

_MOST_FILES = 400
_MODEL_PATH = re.compile(r"(?i)\.prisma$|\.sql$|schema|model|entit|session|token|table|\bdb\b")
_SQL_PATH = re.compile(r"\.sql$")
_MODULE_PATH = re.compile(r"(?i)module|config|jwt")
_LIKELIEST_PATH = re.compile(r"(?i)session|schema|auth")


def models_of(source: Source, entity: str) -> list[str]:
    """The code of each model or table of this name."""
    name = entity_words(entity)
    return [
        payload_of(other, site).text
        for other in _related(source, _MODEL_PATH, name[-1])
        for site in find_sites(other, only="model")
        if entity_words(site.entity) == name
    ]


def gains_expiry_later(source: Source, table: str) -> bool:
    """Another statement or migration adds the column."""
    altered = re.compile(rf"(?i)\balter\s+table\s+[\w\".`]{{0,40}}\b{re.escape(table)}\W+add\b([^;]{{0,400}})")
    others = _related(source, _SQL_PATH, table.lower())
    return any(sets_expiry(added) for other in others for added in altered.findall(other.view("code-and-strings")))


def module_sets_token_expiry(source: Source, site: Site) -> bool:
    """NestJS's JwtService takes its defaults from `signOptions`, in a module or a configuration file."""
    if "jwtService" not in source.text[site.start : site.opening]:
        return False
    for other in _related(source, _MODULE_PATH, "signoptions"):
        text = other.view("code-and-strings")
        for options in re.finditer(r"signOptions\s*[:,]\s*(\{)?", text):
            if not options[1] or sets_expiry(text[options.start(1) : closing(other.view("code"), options.start(1))]):
                return True
    return False


def _related(source: Source, path_pattern: re.Pattern[str], word: str) -> Iterator[Source]:
    """This file, and the source files with such a path that hold the word."""
    yield source
    named = (path for path in source.project.paths if path != source.path and path_pattern.search(path))
    paths = [path for path in named if Classifier().kind(path) == "source"]
    paths = sorted(paths, key=lambda path: not _LIKELIEST_PATH.search(path))[:_MOST_FILES]
    for path, data in zip(paths, source.project.read_many(paths), strict=True):
        if data and word.encode() in data.lower():
            text = source_text(data)
            yield Source(text, FileChange(path, "modified", "source", text), source.project)
