"""What other files of the project say about a session. They are read only when its own file shows no expiry."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from leadtech_bmad_mcp.change.kinds import Classifier
from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.change.snapshots import source_text
from leadtech_bmad_mcp.checks.sessions.code import Code
from leadtech_bmad_mcp.checks.sessions.expiry import computes_expiry, expiry_names, has_default_expiry, sets_expiry
from leadtech_bmad_mcp.checks.sessions.payload import payload_of
from leadtech_bmad_mcp.checks.sessions.sites import Site, find_models, find_tokens
from leadtech_bmad_mcp.codebase.schemas.migration_files import is_migration, is_way_back, place_in_sequence
from leadtech_bmad_mcp.codebase.schemas.migrations import forward_sql
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import words_of
from leadtech_bmad_mcp.rulebook.outline import function_name
from leadtech_bmad_mcp.rulebook.source import Source

_MOST_FILES = 400
_BASES_FOLLOWED = 2
_MODEL_PATH = r"(?i)\.prisma$|\.sql$|schema|model|entit|session|token|table|\bdb\b"
_MAKER_PATH = rf"{_MODEL_PATH}|auth|domain"
_SET_UP_PATH = r"(?i)module|config|jwt|auth|security|plugin|\b(?:app|server|main|index)\.[cm]?[jt]s$"
# Where NestJS, Fastify and Elysia take the options of every token.
_SIGNING_OPTIONS = ("signOptions", "sign", "exp")
_SIGNER_SET_UP = r"JwtModule\.register|\.register\([^,]*(?i:jwt)|\bjwt\(\{"
_STORE_PATH = r"(?i)cache|redis|store|module"
_SHARED_FIELDS_PATH = rf"{_MODEL_PATH}|base|mixin|column|store|repo"
_USE_PATH = r"(?i)session|token|auth|middleware|guard|security|cron|job|task|clean"
_AGE_TEST_REACH = 300
_LIKELIEST_PATH = r"(?i)session|schema|auth"
_CONSTRUCTORS = ("constructor", "__init__", "__post_init__")
_BASE_CLASS = re.compile(r"class\s+\w+(?:\s+extends\s+|\()(\w+)")
_REPOSITORY = re.compile(r"(?i)(?:repo|repository|store|dao)$")
_ADDED_COLUMN = r"""(?i)\balter\s+table\s+[\w".`]{0,40}?(\w+)\W+add\b([^;]{0,400})"""
_ALTERED_TABLE = r"""(?i)\balter\s+table\s+(?:if\s+exists\s+)?(?:only\s+)?(?:["`]?\w+["`]?\.)?["`]?(\w+)([^;]*)"""
_ALTERED_DEFAULT = r"""(?i)\balter\s+(?:column\s+)?["`]?(\w+)["`]?\s+(?:drop\s+default|set\s+(default\b[^,]{0,80}))"""


class StoredModel(Struct, frozen=True):
    """What all the models and tables of one name say together."""

    words: frozenset[str] = frozenset()
    has_expiry: bool = False
    has_default_expiry: bool = False


class Maker(Struct, frozen=True):
    """What the project's own class does to a new session, in its constructor and in the method that a site calls."""

    sets_expiry: bool = False
    may_set_expiry: bool = False
    """The class knows of an expiry, or leaves part of the work to a base class."""
    base: str = ""
    is_seen: bool = True


class Lookup:
    """Answers the questions of one file's sites. It reads the project once, however many of them ask."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._vocabulary = code.vocabulary
        self._models: dict[str, dict[tuple[str, ...], StoredModel]] = {}
        self._makers: dict[tuple[str, str], Maker] = {}
        self._definitions: dict[str, bool] = {}

    def maker_of(self, site: Site) -> Maker:
        """Return what the site's class and its bases do, in their constructors and in the method that it calls."""
        method = site.call.method if site.call and site.form == "row" else ""
        return self._maker(site.entity, method, _BASES_FOLLOWED)

    def _maker(self, class_name: str, method: str, bases_left: int) -> Maker:
        key = (class_name, method)
        if key not in self._makers:
            maker = self._nearest_maker(class_name, method)
            if maker.base and bases_left and not maker.sets_expiry:
                inherited = self._maker(maker.base, method, bases_left - 1)
                maker = Maker(inherited.sets_expiry, maker.may_set_expiry or inherited.may_set_expiry)
            self._makers[key] = maker
        return self._makers[key]

    def _nearest_maker(self, class_name: str, method: str) -> Maker:
        """Return what the nearest class of this name does. It may set an expiry if any class of that name may."""
        makers = {}
        for other in self._related(_MAKER_PATH, f"class {class_name.lower()}"):
            maker = _maker_in(other, class_name, method)
            if maker is not None:
                makers[other.source.path] = maker
        if not makers:
            return Maker(is_seen=False)
        nearest = max(makers, key=lambda path: len(posixpath.commonpath([path, self._code.source.path])))
        return replace(makers[nearest], may_set_expiry=any(maker.may_set_expiry for maker in makers.values()))

    def model_of(self, entity: str) -> StoredModel:
        name = self._vocabulary.entity_words(entity)
        if not name:
            return StoredModel()
        noun = name[-1]
        if noun not in self._models:
            self._models[noun] = self._read_models(noun)
        return self._models[noun].get(name, StoredModel())

    def only_migrates(self, table: str) -> bool:
        """Return whether this file is a migration for a table that the project already described with no expiry."""
        source = self._code.source
        if source.change is None or not is_migration(source.path):
            return False
        earlier = Source(source.file.before, source.file, source.change.before)
        model = Lookup(Code(earlier, self._vocabulary)).model_of(table)
        return bool(model.words) and not model.has_expiry

    def has_added_expiry(self, table: str) -> bool:
        """Return whether an ALTER TABLE adds an expiry to the table."""
        return self._vocabulary.entity_words(table) in self._added_expiries

    def defines_with_expiry(self, name: str) -> bool:
        """Return whether a class or an object of this name has an expiry."""
        if name not in self._definitions:
            texts = []
            for other in self._related(_SHARED_FIELDS_PATH, f"class {name.lower()}", f"const {name.lower()}"):
                texts += other.definitions_of(name)
            self._definitions[name] = any(sets_expiry(text, self._vocabulary) for text in texts)
        return self._definitions[name]

    def has_repository_for(self, entity: str) -> bool:
        """Return whether a name such as `sessionRepo` may stand for a class in another file of the project."""
        return bool(_REPOSITORY.search(entity)) and self._vocabulary.entity_words(entity) in self._repositories

    @cached_property
    def _repositories(self) -> set[tuple[str, ...]]:
        others = [other for other in self._related(_SHARED_FIELDS_PATH, "session", "token") if other is not self._code]
        names = [found.name for other in others for found in other.classes]
        return {self._vocabulary.entity_words(name) for name in names if _REPOSITORY.search(name)}

    def tests_age_of(self, entity: str) -> bool:
        """Return whether code compares the age of these sessions with a lifetime, so they end with no field for it."""
        name = self._vocabulary.entity_words(entity)
        return bool(name) and not self._names_at_age_tests.isdisjoint([name, name[-1:]])

    @cached_property
    def _names_at_age_tests(self) -> set[tuple[str, ...]]:
        names: set[tuple[str, ...]] = set()
        for other in self._related(_USE_PATH, "session", "token"):
            for found in self._vocabulary.words.regex("age_tests").finditer(other.text):
                test = other.text[max(found.start() - _AGE_TEST_REACH, 0) : found.end()]
                if expiry_names(test, self._vocabulary) or "interval" in test.lower():
                    names.update(map(self._vocabulary.entity_words, re.findall(r"\w+", test)))
        return names

    @cached_property
    def may_count_age(self) -> bool:
        """Whether the project names a lifetime for sessions, or its code for them works out the age of any row."""
        lifetime = self._vocabulary.words.regex("lifetime_settings")
        others = self._related(f"{_USE_PATH}|config|settings", "life", "ttl", "age", "expir", "timeout")
        if any(lifetime.search(other.text) for other in others):
            return True
        age = self._vocabulary.words.regex("age_uses")
        return any(age.search(other.text) for other in self._related(_USE_PATH, "session", "token"))

    def has_store_with(self, name: str) -> bool:
        """Return whether the code of the project's caches and key stores holds an entry of the rule's list."""
        regex = self._vocabulary.words.regex(name)
        return any(regex.search(text) for text in self._store_texts)

    @cached_property
    def _store_texts(self) -> list[str]:
        return [other.text for other in self._related(_STORE_PATH, "ttl", "expir", "timeout")]

    @cached_property
    def signs_expiring_refresh_token(self) -> bool:
        for other in self._related(_USE_PATH, "refresh"):
            for site in find_tokens(other):
                line_start = other.text.rfind("\n", 0, site.start) + 1
                statement = other.text[line_start : site.end]
                if "refresh" in statement.lower() and sets_expiry(statement, self._vocabulary):
                    return True
        return False

    @cached_property
    def shows_signer_set_up(self) -> bool:
        """Whether the options of a framework's signer are written out where it is registered."""
        for set_up in self._related(_SET_UP_PATH, "jwt"):
            if re.search(_SIGNER_SET_UP, set_up.text) and re.search(r"secret|[kK]ey\b|signOptions", set_up.bare):
                return True
        return False

    @cached_property
    def set_up_gives_token_expiry(self) -> bool:
        """Whether the options of a framework's signer hold an expiry, or are computed and so may hold one."""
        for set_up in self._related(_SET_UP_PATH, "jwt", "signoptions"):
            for key in _SIGNING_OPTIONS:
                for field in set_up.fields(key=key):
                    if field.value.kind() != "object" or sets_expiry(set_up.text_of(field.value), self._vocabulary):
                        return True
        return False

    def _read_models(self, noun: str) -> dict[tuple[str, ...], StoredModel]:
        texts: dict[tuple[str, ...], list[str]] = {}
        for other in self._related(_MODEL_PATH, noun):
            for site in find_models(other):
                name = self._vocabulary.entity_words(site.entity)
                texts.setdefault(name, []).append(payload_of(other, site).text)
        for name, columns in self._added_expiries.items():
            texts.setdefault(name, []).append(columns)
        for (name, column), default in self._altered_defaults.items():
            if default and self._vocabulary.is_expiry(column):
                texts.setdefault(name, []).append(f"{column} {default}")
        return {name: self._summary(texts[name]) for name in texts}

    @cached_property
    def _added_expiries(self) -> dict[tuple[str, ...], str]:
        """For each table, the columns of the ALTER TABLE that adds an expiry to it."""
        added = {}
        for other in self._related(r"\.sql$", "alter"):
            for table, columns in re.findall(_ADDED_COLUMN, other.text):
                if sets_expiry(columns, self._vocabulary):
                    added[self._vocabulary.entity_words(table)] = columns
        return added

    @cached_property
    def _altered_defaults(self) -> dict[tuple[tuple[str, ...], str], str]:
        """For each table and column, the DEFAULT clause that the last migration sets. It is empty if that drops it."""
        defaults = {}
        forward = [other for other in self._related(r"\.sql$", "alter") if not is_way_back(other.source.path)]
        for other in sorted(forward, key=lambda code: place_in_sequence(code.source.path)):
            # A comment opens the way back, so it is looked for before the comments are blanked.
            way_back = len(forward_sql(other.source.text))
            for table, actions in re.findall(_ALTERED_TABLE, other.text[:way_back]):
                for column, default in re.findall(_ALTERED_DEFAULT, actions):
                    defaults[self._vocabulary.entity_words(table), column] = default
        return defaults

    def _summary(self, models: list[str]) -> StoredModel:
        return StoredModel(
            words=frozenset(words_of("\n".join(models))),
            has_expiry=any(sets_expiry(model, self._vocabulary) for model in models),
            has_default_expiry=any(has_default_expiry(model, self._vocabulary) for model in models),
        )

    def _related(self, path_regex: str, *words: str) -> Iterator[Code]:
        """Yield this file, and the source files with such a path that hold one of the words."""
        yield self._code
        source = self._code.source
        classifier = Classifier()
        paths = [path for path in source.project.paths if path != source.path and re.search(path_regex, path)]
        paths = [path for path in paths if classifier.kind(path) == "source"]
        paths.sort(key=lambda path: not re.search(_LIKELIEST_PATH, path))
        paths = paths[:_MOST_FILES]
        for path, data in zip(paths, source.project.read_many(paths), strict=True):
            if data and any(word.encode() in data.lower() for word in words):
                text = source_text(data)
                other = Source(text, FileChange(path, "modified", "source", text), source.project)
                yield Code(other, self._vocabulary)


def _maker_in(code: Code, class_name: str, method: str) -> Maker | None:
    """Return what a class of this file does to a new session, or None if the file has no such class."""
    # An instance, such as `sessionStore`, is named after its class.
    classes = [found for found in code.classes if found.name.lower() == class_name.lower()]
    if not classes:
        return None
    node = classes[0].node
    heading = _BASE_CLASS.match(code.bare, classes[0].keyword_start)
    base = heading[1] if heading else ""
    bodies = []
    for function in code.source.outline.functions_in(node):
        name = function_name(function)
        if name in _CONSTRUCTORS or (method and name == method):
            bodies.append(code.text_of(function))
    if not bodies:
        return Maker(base=base)
    return Maker(
        sets_expiry=any(computes_expiry(body, code.vocabulary) for body in bodies),
        may_set_expiry=bool(expiry_names(code.text_of(node), code.vocabulary)) or "super" in "".join(bodies),
        base=base,
    )
