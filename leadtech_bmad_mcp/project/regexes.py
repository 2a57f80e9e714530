"""Regexes that run on RE2, whose time is linear whatever the pattern."""

import functools
import re
from collections.abc import Iterator
from typing import Any, cast

import re2

from leadtech_bmad_mcp.project.text import fold

_NEVER = r"[^\s\S]"


def _options() -> Any:
    options = re2.Options()
    options.log_errors = False
    return options


def _encodable(value: Any) -> Any:
    """A text with `?` for each byte of a file name that is not UTF-8. Every other letter keeps its place."""
    if isinstance(value, str) and not value.isascii():
        return value.encode(errors="replace").decode()
    return value


class _Regex:
    """An RE2 regex that takes any text. RE2 itself raises on one that cannot be written as UTF-8."""

    def __init__(self, pattern: str) -> None:
        self._regex = re2.compile(_encodable(pattern), _options())

    def __reduce__(self) -> tuple[type["_Regex"], tuple[str]]:
        return _Regex, (self._regex.pattern,)

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._regex, name)
        if not callable(member):
            return member
        return lambda *arguments, **options: member(*map(_encodable, arguments), **options)


@functools.lru_cache(maxsize=4096)
def compiled(pattern: str) -> re.Pattern[str]:
    """Return an RE2 regex that has the methods of `re`. Its `^` and `$` match at each line."""
    return cast(re.Pattern[str], _Regex(f"(?m){pattern}"))


@functools.lru_cache(maxsize=1024)
def folded_regex(pattern: str) -> re.Pattern[str]:
    """Returns the regex for use on folded text: it depends on neither case nor accents."""
    # ASCII keeps its case, since `\W` and `\w` differ.
    unaccented = re.sub(r"[^\x00-\x7f]+", lambda found: fold(found[0]), pattern)
    return compiled(f"(?i){unaccented}")


def any_of(patterns: list[str]) -> str:
    """Returns one group that matches what any of the patterns matches. With no pattern, it matches nothing."""
    alternatives = "|".join(f"(?:{pattern})" for pattern in patterns)
    return f"(?:{alternatives or _NEVER})"


def regex_fault(pattern: str) -> str | None:
    try:
        compiled(pattern)
    except re2.error as error:
        reason = str(error)
        if isinstance(error.args[0], bytes):
            reason = error.args[0].decode(errors="replace")
        if re.search(r"\(\?<?[=!]", pattern):
            reason += " (RE2 has no lookaround: use `unless`)"
        return reason
    return None


class RegexSet:
    """Tells which of many regexes occur in a text, in one pass."""

    # One automaton for very many regexes outgrows RE2's memory budget.
    _GROUP_SIZE = 200

    def __init__(self, patterns: list[str]) -> None:
        groups = [patterns[start : start + self._GROUP_SIZE] for start in range(0, len(patterns), self._GROUP_SIZE)]
        self._groups = [(group, self._compile(group)) for group in groups]

    def found_in(self, text: str) -> set[str]:
        return set(self._search(text.encode(errors="replace")))

    def _search(self, data: bytes) -> Iterator[str]:
        for patterns, automaton in self._groups:
            found = automaton and automaton.Match(data)
            if found:
                yield from (patterns[index - 1] for index in found if index)
            else:
                # The search failed, so any of them may occur.
                yield from patterns

    @staticmethod
    def _compile(patterns: list[str]) -> Any:
        automaton = re2.Set.SearchSet(_options())
        # Out of memory, a Set reports no match. This one always matches, so that can be told from a true miss.
        automaton.Add(r"\A")
        for pattern in patterns:
            automaton.Add(f"(?m){pattern}")
        try:
            automaton.Compile()
        except re2.error:
            return None
        return automaton
