"""What the rest of the project says about a session. It is read only when the site itself shows no expiry."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import islice

from leadtech_bmad_mcp.change.kinds import Classifier
from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.change.snapshots import source_text
from leadtech_bmad_mcp.checks.sessions.code import Code
from leadtech_bmad_mcp.checks.sessions.expiry import is_expiry, sets_expiry
from leadtech_bmad_mcp.checks.sessions.payload import payload_of
from leadtech_bmad_mcp.checks.sessions.purpose import entity_words, singular_words
from leadtech_bmad_mcp.checks.sessions.sites import Form, Site, find_sites
from leadtech_bmad_mcp.codebase.schemas.migration_files import is_migration
from leadtech_bmad_mcp.rulebook.regexes import compiled
from leadtech_bmad_mcp.rulebook.source import Source

_STORED: tuple[Form, ...] = ("row", "object", "insert", "model")
# What a class or an object takes fields from: its bases, or what it spreads.
_INHERITED = re.compile(r"\Aclass \w+(?: extends |\()([\w., ]+)|\.\.\.(\w+)")
_VARIABLE = re.compile(r"(\w+) = ")
_BASES_FOLLOWED = 2
_MOST_DEFINITIONS = 10
_AGE_TEST_REACH = 300


class Lookup:
    """Answers the questions of one file's sites. Each is answered once, however many of them ask."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self.models_named = cache(self._read_models)
        self._gives_expiry = cache(self._definition_gives_expiry)
        self._has_lifetime = cache(self._search)

    def models_of(self, site: Site) -> str:
        """Return the fields of the models and tables that a site writes to."""
        if site.form not in ("row", "object", "insert"):
            return ""
        return self.models_named(site.entity)

    def inherits_expiry(self, site: Site) -> bool:
        """Return whether the class or object that a site calls, or that a model extends, has an expiry."""
        if site.form == "model":
            names = _inherited_names(self._code.bare[site.start : site.end])
            return any(self._gives_expiry(name, _BASES_FOLLOWED) for name in names)
        return site.form in ("row", "object") and self._gives_expiry(site.entity, _BASES_FOLLOWED)

    def finds_lifetime(self, site: Site, fields: str) -> bool:
        """Return whether any statement of the project names both this kind of session and a lifetime."""
        if site.form == "signer":
            return self._has_lifetime(self._code.words.pattern("signer_set_ups"))
        name = site.entity.lower()
        subjects = ["refresh"] if "refresh" in name else ["session"]
        # The name of the store or the table counts too, as a cache may give every entry a lifetime.
        subjects += re.findall(r"cache|(?:auth|access)_?token", name)
        # A cookie, or a row with no credential of its own, is only as good as the token that goes with it.
        holds_credential = "token" in name or self._code.lists("credentials", singular_words(fields))
        if site.form == "cookie" or (site.form in _STORED and not holds_credential):
            subjects.append("jwt")
        return any(self._has_lifetime(f"(?i){subject}") for subject in subjects)

    @cached_property
    def shows_signer_set_up(self) -> bool:
        """Whether the options of a framework's signer are written out where it is registered."""
        blocks = self._blocks(self._code.words.pattern("signer_set_ups"))
        return any(re.search(r"secret|[kK]ey\b|signOptions", other.block_at(start)) for other, start in blocks)

    def _search(self, subject: str) -> bool:
        words = self._code.words
        for other in self._files_with(subject):
            # What a write, a model or a cookie sets holds for that one alone.
            sites = find_sites(other, (*_STORED, "key", "cookie"))
            starts = sorted(site.start for site in sites if re.search(subject, other.text[site.start : site.end]))
            for found in compiled(rf"^.*?{subject}").finditer(other.text):
                if words.regex("age_tests").search(other.text[found.start() : found.end() + _AGE_TEST_REACH]):
                    return True
                block = other.block_at(found.start())
                holds_site = bisect_left(starts, found.start()) < bisect_left(starts, found.start() + len(block))
                if holds_site or self._is_unused(other, block):
                    continue
                if sets_expiry(block, other) or words.regex("lifetimes").search(block):
                    return True
        return False

    def _is_unused(self, other: Code, block: str) -> bool:
        """Return whether a statement beside the site only works out an expiry, which the site does not take."""
        variable = _VARIABLE.search(block.partition("\n")[0])
        return other is self._code and variable is not None and is_expiry(variable[1], other)

    def _read_models(self, entity: str) -> str:
        name = entity_words(self._code, entity)
        if not name:
            return ""
        models = []
        for other in self._files_with(f"(?i){name[-1]}", self._code.words.pattern("model_paths")):
            for site in find_sites(other, ("model",)):
                if entity_words(other, site.entity) == name:
                    models.append(f"\n{payload_of(other, site).text}")
        return "".join(models[:_MOST_DEFINITIONS])

    def _definition_gives_expiry(self, name: str, bases_left: int) -> bool:
        # An instance, such as `sessionStore`, is named after its class.
        for other, start in islice(self._blocks(rf"\bclass (?i:{name})\b|\b{name} = \{{"), _MOST_DEFINITIONS):
            definition = other.block_at(start)
            is_model = any(site.start == start for site in find_sites(other, ("model",)))
            if not is_model and sets_expiry(definition, other):
                return True
            if bases_left and any(self._gives_expiry(base, bases_left - 1) for base in _inherited_names(definition)):
                return True
        return False

    def _blocks(self, regex: str) -> Iterator[tuple[Code, int]]:
        for other in self._files_with(regex):
            for found in compiled(regex).finditer(other.text):
                yield other, found.start()

    def _files_with(self, regex: str, path_regex: str = "") -> Iterator[Code]:
        """Yield the source files in whose code the regex is found, starting with this one."""
        if compiled(regex).search(self._code.text):
            yield self._code
        project = self._code.source.project
        paths = [path for path in self._source_paths if re.search(path_regex, path)]
        for path, data in zip(paths, project.read_many(paths), strict=True):
            text = source_text(data or b"")
            if compiled(regex).search(text):
                other = Code(Source(text, FileChange(path, "modified", "source", text), project), self._code.words)
                if compiled(regex).search(other.text):
                    yield other

    @cached_property
    def _source_paths(self) -> list[str]:
        source, classifier = self._code.source, Classifier()
        return [path for path in source.project.paths if path != source.path and classifier.kind(path) == "source"]


def only_migrates(code: Code, site: Site) -> bool:
    """Return whether the site is a migration for a table that the project already described with no expiry."""
    source = code.source
    if site.form != "model" or source.change is None or not is_migration(source.path):
        return False
    earlier = Code(Source(source.file.before, source.file, source.change.before), code.words)
    models = Lookup(earlier).models_named(site.entity)
    return bool(models) and not sets_expiry(models, code)


def _inherited_names(definition: str) -> list[str]:
    return re.findall(r"\w+", " ".join(bases or spread for bases, spread in _INHERITED.findall(definition)))
