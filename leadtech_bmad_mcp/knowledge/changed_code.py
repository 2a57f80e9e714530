"""What a change added to one file, in the forms that precedents are compared with."""

import functools
import re
from functools import cached_property

from msgspec import Struct

from leadtech_bmad_mcp.change.languages import language_of
from leadtech_bmad_mcp.change.masks import Within, masks_of
from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.change.syntax import TEXTS_REMEMBERED
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.knowledge.faults import FaultKind
from leadtech_bmad_mcp.knowledge.precedent import language_family
from leadtech_bmad_mcp.knowledge.quotes import IDENTIFIER, Quote
from leadtech_bmad_mcp.knowledge.scope import Scope, terms_of_path
from leadtech_bmad_mcp.knowledge.terms import terms, terms_of_list
from leadtech_bmad_mcp.knowledge.vocabulary import vocabulary
from leadtech_bmad_mcp.rulebook.source import Source

# The start of a long file or line tells enough, and bounds the work of every regex.
_LONGEST_LINE = 240
_MOST_LINES = 1500
_PATTERNS_FOR_A_TEXT = 32
_LINES_AROUND = 8
_FILES_OF_A_HABIT = 6
_MOST_FILES_SEARCHED = 40
_IMPORTED = re.compile(
    r"""(?m)(?:\bfrom|\bimport|\brequire\()\s?["']@?([\w-]++)|^\s*+(?:from|import) (?!type )(\w++)(?! from|,)"""
    r"|\bimport \{? ?([a-z]++)(?= ?\}? from)"
)
_IN_A_BROWSER = r"""["']use client["']|\buse(?:State|Effect|Callback|Query|Mutation)\b|from ["'](?:vue|svelte)["']"""


class ChangedCode(Struct, frozen=True, dict=True):
    source: Source
    fired: dict[str, int] = {}
    """The ids of the rules that found something in the file, each with its first line."""
    codebase: Codebase | None = None
    """The project before the change, where that is known."""

    @cached_property
    def _views(self) -> dict[Within, str]:
        return {}

    @cached_property
    def _has_room(self) -> dict[str, bool]:
        return {}

    @cached_property
    def file(self) -> FileChange:
        return self.source.file

    @cached_property
    def code(self) -> str:
        """The added lines, without their comments."""
        return self._added("code-and-strings")

    @cached_property
    def names(self) -> frozenset[str]:
        return _names_in(self.code)

    @cached_property
    def packages(self) -> frozenset[str]:
        """The packages and the clients, such as `prisma`, that it imports."""
        return frozenset("".join(groups).lower() for groups in _IMPORTED.findall(self.code))

    @cached_property
    def package_terms(self) -> set[str]:
        """The terms of the packages whose name is one word. `react-hook-form` says nothing of hooks."""
        return set(terms(" . ".join(package for package in self.packages if package.isalpha())))

    @cached_property
    def path_terms(self) -> frozenset[str]:
        return terms_of_path(self.file.path)

    @cached_property
    def place_terms(self) -> frozenset[str]:
        """The terms of its name and its folder that say what sort of file it is, such as a service."""
        return terms_of_list(vocabulary().places).intersection(terms(" . ".join(self.file.path.split("/")[-2:])))

    @cached_property
    def subject_terms(self) -> set[str]:
        """The terms that say what the file is about: its name, its folder, its imports and the functions it calls."""
        called = re.findall(r"(?<![\w.])[a-z]{4,}+(?=\()", self.code)
        found = set(terms(" . ".join([*self.file.path.split("/")[-2:], *called]))) | self.package_terms
        return found - terms_of_list(vocabulary().ambiguous) - terms_of_list(vocabulary().layers)

    @cached_property
    def call_terms(self) -> frozenset[str]:
        """The terms of the methods that it calls, and of what it calls them on."""
        calls = re.findall(r"(?<![\w$])[\w$]++\.[\w$]++(?=\()", self.code)
        return _terms_of(" ".join(calls)) - terms_of_list(vocabulary().ambiguous)

    @cached_property
    def terms(self) -> frozenset[str]:
        return self.path_terms | _terms_in(self.code)

    @cached_property
    def file_name(self) -> str:
        return self.file.path.rpartition("/")[2]

    @cached_property
    def family(self) -> str:
        return language_family(self.file.path)

    @cached_property
    def is_a_tool(self) -> bool:
        """It is a seed script, a mock or a tool's settings, which no user calls."""
        is_settings = ".config." in self.file_name and "src" not in self.file.path.split("/")
        return is_settings or self.file.role in ("script", "mock")

    def has_around(self, line: int, quote: Quote) -> bool:
        return _position(self._around(line), quote.pattern) is not None

    def terms_around(self, line: int) -> frozenset[str]:
        return self.path_terms | _terms_of(self._around(line))

    def line_with_most(self, words: frozenset[str]) -> tuple[int | None, frozenset[str]]:
        """Return the added line that has most of these terms, and the terms that it has."""
        best: tuple[int | None, frozenset[str]] = None, frozenset()
        for line, found in zip(self._added_lines, self._terms_by_line, strict=True):
            if len(found & words) > len(best[1]):
                best = line + 1, found & words
        return best

    def line_of_quote(self, quote: Quote) -> int | None:
        """Return the first added line that holds the quoted code. A plain word does not count in a string."""
        if not quote.is_a_comment and quote.name not in self.names:
            return None
        if quote.is_only_as_a_call and not quote.is_a_comment and not self.uses(quote):
            return None
        return self._line_of(quote.pattern, self._added(self._view_for(quote)))

    def is_a_habit(self, quote: Quote, scope: Scope) -> bool:
        """Tell whether many files like this one, within the scope, held the quoted code before the change."""
        if self.codebase is None:
            return False
        paths = [path for path in self.codebase.files_with(quote.name) if self.codebase.role(path) == self.file.role]
        paths = [path for path in paths if language_family(path) == self.family]
        paths = [path for path in paths if scope.includes(path) and not scope.excepts(path)]
        if scope.is_named_by(self.path_terms):
            paths = [path for path in paths if scope.is_named_by(terms_of_path(path))]
        holding = 0
        for path in paths[:_MOST_FILES_SEARCHED]:
            if self._holds(self.codebase.text(path) or "", path, quote):
                holding += 1
            if holding == _FILES_OF_A_HABIT:
                return True
        return False

    def calls(self, quote: Quote) -> bool:
        """Tell whether the quote is a call, or a name that the code calls or imports as a package."""
        if quote.is_a_call or any(re.fullmatch(quote.pattern, package) for package in self.packages):
            return True
        return _position(self.code, rf"{quote.pattern}\(") is not None

    def uses(self, quote: Quote) -> bool:
        """Tell whether the code calls the quote, or one of its methods."""
        if self.calls(quote):
            return True
        return not quote.is_everyday and _position(self.code, rf"{quote.pattern}[\w.]++\(") is not None

    def has_name(self, quote: Quote) -> bool:
        """Tell whether the file has the quote's name anywhere, in camel case or in snake case."""
        return _one_spelling(quote.name) in self._all_names

    def had(self, quote: Quote) -> bool:
        return _position(self.file.before, quote.pattern) is not None

    def declares(self, quote: Quote) -> bool:
        declaration = rf"\b(?:const|let|var|function|class|interface|type|def) {re.escape(quote.name)}\b"
        return _position(self.code, declaration) is not None

    def line_of_flag(self, kind: FaultKind) -> int | None:
        if kind.is_wider_than_its_rules:
            return None
        return next((self.fired[rule] for rule in kind.rules if rule in self.fired), None)

    def line_of_room(self, kind: FaultKind) -> int | None:
        """Return the first added line that can have a fault of this kind."""
        if kind.room and self.is_a_place_for(kind):
            return self.line_of_fault(kind) or self._line_of(kind.room, self.code)
        return self.line_of_fault(kind)

    def line_of_fault(self, kind: FaultKind) -> int | None:
        """Return the first added line that is likely to have a fault of this kind."""
        if not self.is_a_place_for(kind):
            return None
        if kind.comments:
            return self._line_of(kind.comments, self._added("anywhere"))
        return self._line_of(kind.code, self.code) if kind.code else None

    def has_room_for(self, kind: FaultKind) -> bool:
        if kind.id not in self._has_room:
            self._has_room[kind.id] = (self.line_of_flag(kind) or self.line_of_room(kind)) is not None
        return self._has_room[kind.id]

    def takes_care_of(self, kind: FaultKind) -> bool:
        return bool(kind.unless) and self._file_holds(kind.unless)

    def is_a_place_for(self, kind: FaultKind) -> bool:
        if kind.files == "any":
            return True
        if self.file.kind == "test":
            return kind.files == "test"
        if self.is_a_tool:
            return False
        if kind.files == "server":
            return not self._file_holds(_IN_A_BROWSER)
        return kind.files == "product"

    def _view_for(self, quote: Quote) -> Within:
        if quote.is_a_comment:
            return "anywhere"
        if quote.size == 1 and quote.name.isalpha() and quote.name not in self.packages:
            return "code"
        return "code-and-strings"

    def _holds(self, text: str, path: str, quote: Quote) -> bool:
        """Tell whether the text of another file holds the quoted code."""
        if _position(text, quote.pattern) is None:
            return False
        view = self._view_for(quote)
        return view == "anywhere" or _position(masks_of(text, language_of(path)).view(view), quote.pattern) is not None

    @cached_property
    def _terms_by_line(self) -> list[frozenset[str]]:
        lines = self.code.split("\n")[:-1]
        return [frozenset() if line.startswith(("import ", "from ")) else _terms_of(line) for line in lines]

    @cached_property
    def _all_names(self) -> frozenset[str]:
        return frozenset(map(_one_spelling, _names_in(self.source.view("code-and-strings"))))

    @cached_property
    def _added_lines(self) -> list[int]:
        """The positions of the added lines, from 0."""
        count = self.source.text.count("\n") + 1
        if self.file.status == "added":
            return list(range(count))[:_MOST_LINES]
        return [line for hunk in self.file.hunks for line in range(hunk.start, min(hunk.end, count))][:_MOST_LINES]

    def _added(self, view: Within) -> str:
        if view not in self._views:
            lines = self.source.view(view).split("\n")
            self._views[view] = "".join(f"{lines[line][:_LONGEST_LINE].rstrip()}\n" for line in self._added_lines)
        return self._views[view]

    def _around(self, line: int) -> str:
        lines = self.source.view("code-and-strings").split("\n")
        near = lines[max(line - 1 - _LINES_AROUND, 0) : line + _LINES_AROUND]
        return "\n".join(text[:_LONGEST_LINE] for text in near)

    def _line_of(self, pattern: str, added: str) -> int | None:
        position = _position(added, pattern)
        if position is None:
            return None
        return self._added_lines[added.count("\n", 0, position)] + 1

    def _file_holds(self, pattern: str) -> bool:
        return _position(self.source.view("code-and-strings"), pattern) is not None


def _one_spelling(name: str) -> str:
    return name.replace("_", "").lower()


# A server sees most of a story's files again, unchanged, in its next call.
@functools.lru_cache(maxsize=_PATTERNS_FOR_A_TEXT * TEXTS_REMEMBERED)
def _position(text: str, pattern: str) -> int | None:
    found = re.search(pattern, text)
    return found.start() if found else None


@functools.lru_cache(maxsize=TEXTS_REMEMBERED)
def _names_in(code: str) -> frozenset[str]:
    return frozenset(IDENTIFIER.findall(code))


@functools.lru_cache(maxsize=TEXTS_REMEMBERED)
def _terms_in(code: str) -> frozenset[str]:
    return _terms_of(code)


def _terms_of(code: str) -> frozenset[str]:
    words = set(re.findall(r"[^\W_]++", code))
    return frozenset(term for word in words for term in terms(word))
