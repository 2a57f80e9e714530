"""The functions, classes and columns that a task promises, against the names in the code."""

import re
from functools import cached_property

from msgspec import Struct

from leadtech_bmad_mcp.change.masks import masks_of
from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.claims.task_text import first_list, lead_of
from leadtech_bmad_mcp.checks.claims.work import is_source_or_test, speaks_of, ticked_tasks
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.project.text import fold, words_of
from leadtech_bmad_mcp.rulebook.subjects import Claim
from leadtech_bmad_mcp.rulebook.words import Words
from leadtech_bmad_mcp.story.model import Task

_QUOTED = r"`<?(?:\w+\.(?=\w+\())?(?P<quoted>[A-Za-z_]\w{3,})(?:(?P<arguments>\()[^`]*| ?/?>| [:=A-Z][^`]*|: [^`]*)?`"
# Without backticks, only its spelling or its brackets tell a name from a word.
_BARE = r"(?<![\w`./@-])(?P<bare>[A-Za-z][a-z]+[A-Z_]\w+|[a-z]{4,}(?=\(\)))(?![./-]?\w)(?P<brackets>\((?:[^()]*\))?)?"
SYMBOL = re.compile(f"{_QUOTED}|{_BARE}")
_NAME = re.compile(r"[A-Za-z_]\w+")
_TO_DO = re.compile(r"\b(?:TODO|FIXME)\b.*")
_LINES_TO_HIDE_IN = 30


def name_in(symbol: re.Match[str]) -> str:
    return symbol["quoted"] or symbol["bare"]


def promised_names(task: Task, words: Words) -> list[str]:
    """Return the names of the code that a task says to create."""
    # The map does not read documents.
    if any(path.endswith(".md") for path in task.files):
        return []
    listed = first_list(SYMBOL, task.text)
    if not listed:
        return []
    lead = lead_of(task, listed[0].start())
    if not words.holds("creating", lead) or words.holds("links", lead):
        return []
    neighbours = lead.split()[-1:] + task.text[listed[-1].end() :].split()[:1]
    return [name_in(symbol) for symbol in listed if _is_code(symbol, neighbours, words)]


def _is_code(symbol: re.Match[str], neighbours: list[str], words: Words) -> bool:
    name = name_in(symbol)
    # A name in capitals is mostly a setting.
    if name.isupper():
        return False
    if symbol["arguments"] or symbol["brackets"]:
        return True
    parts = words_of(name)
    # A bare WebSocket is a technology, while OrderService and "the OrderList component" are code.
    if symbol["bare"] and name[0].isupper():
        return words.holds("kinds", " ".join([parts[-1], *neighbours]))
    return len(parts) > 1


class Names(Struct, frozen=True, dict=True):
    """The names in a project after a story's work."""

    claim: Claim
    codebase: Codebase
    words: Words

    def has(self, name: str) -> bool:
        """Tell whether code or a file's name has it, in any of the cases that a language may give it."""
        parts = words_of(name)
        joined = "".join(parts)
        changed = self.claim.work.change.by_path
        for path in self.codebase.files_with(name, joined, "_".join(parts), f"{joined}async"):
            if path not in changed or not _is_only_in_comments(name, changed[path]):
                return True
        # The map does not index every kind of file.
        for file in changed.values():
            if file.kind not in ("artefact", "docs") and name in file.after and not _is_only_in_comments(name, file):
                return True
        return joined in self._path_letters

    def has_stand_in(self, name: str) -> bool:
        """Tell whether the work may hold the thing under a similar name, or inline in a file that has all its words."""
        wanted = set(words_of(name)).difference(self.words["filler"])
        if any(len(wanted & other) > 1 for other in self._words_of_unpromised_names):
            return True
        long_files = [code for code in self._added_code if code.count("\n") >= _LINES_TO_HIDE_IN]
        return any(speaks_of(code, wanted) for code in long_files)

    @cached_property
    def _path_letters(self) -> str:
        own_paths = "\n".join(path for path in self.codebase.paths if not path.endswith(".md"))
        return re.sub(r"[-_.]", "", fold(own_paths))

    @cached_property
    def _added_code(self) -> list[str]:
        files = [file for file in self.claim.work.change.files if is_source_or_test(file.kind)]
        return [_TO_DO.sub("", file.added_text) for file in files]

    @cached_property
    def _words_of_unpromised_names(self) -> list[set[str]]:
        """The words of each added name, apart from the names that tasks promise, which stand in for no other."""
        names = set(_NAME.findall("\n".join(self._added_code)))
        for task in ticked_tasks(self.claim.story):
            names.difference_update(promised_names(task, self.words))
        return [set(words_of(name)) for name in names]


def _is_only_in_comments(name: str, file: FileChange) -> bool:
    if name not in file.after:
        return False
    code = masks_of(file.after, file.language, file.partial).view("code-and-strings")
    return name not in _TO_DO.sub("", code)
