"""What other files of the project say about a session. They are read only when its own file shows no expiry."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.change.kinds import Classifier
from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.change.snapshots import source_text
from leadtech_bmad_mcp.rulebook.checks.sessions.expiry import sets_expiry
from leadtech_bmad_mcp.rulebook.checks.sessions.payload import payload_of
from leadtech_bmad_mcp.rulebook.checks.sessions.purpose import entity_words
from leadtech_bmad_mcp.rulebook.checks.sessions.sites import Site, find_sites
from leadtech_bmad_mcp.rulebook.source import Source
from leadtech_bmad_mcp.rulebook.statements import closing

_MOST_FILES = 400


def models_of(source: Source, entity: str) -> list[str]:
    """The code of each model or table of this name."""
    name = entity_words(entity)
    return [
        payload_of(other, site).text
        for other in _related(source, r"\.prisma$|\.sql$|schema|model|entit|session|token|table|\bdb\b", name[-1])
        for site in find_sites(other, only="model")
        if entity_words(site.entity) == name
    ]


def module_sets_token_expiry(source: Source, site: Site) -> bool:
    """NestJS's JwtService takes its defaults from `signOptions`, in a module or a configuration file."""
    if "jwtService" not in source.text[site.start : site.opening]:
        return False
    for other in _related(source, r"module|config|jwt", "signoptions"):
        text = other.view("code-and-strings")
        for options in re.finditer(r"signOptions\s*[:,]\s*(\{)?", text):
            if not options[1] or sets_expiry(text[options.start(1) : closing(other.view("code"), options.start(1))]):
                return True
    return False


def _related(source: Source, path_pattern: str, word: str) -> Iterator[Source]:
    """This file, and the source files with such a path that hold the word."""
    yield source
    named = (path for path in source.project.paths if path != source.path and re.search(path_pattern, path.lower()))
    paths = [path for path in named if Classifier().kind(path) == "source"]
    # Where there are too many, those that are named for sessions or schemas are the likeliest.
    paths = sorted(paths, key=lambda path: not re.search(r"(?i)session|schema|auth", path))[:_MOST_FILES]
    for path, data in zip(paths, source.project.read_many(paths), strict=True):
        if data and word.encode() in data.lower():
            text = source_text(data)
            yield Source(text, FileChange(path, "modified", "source", text), source.project)
