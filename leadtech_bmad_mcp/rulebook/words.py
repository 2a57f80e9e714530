"""The word lists that a rule gives to its named checks."""

import re

from msgspec import Struct

from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.regexes import any_of, compiled, folded_regex
from leadtech_bmad_mcp.project.text import fold


class Words(Struct, frozen=True):
    """A rule's lists by name. Each entry is an RE2 regex, and most are plain words."""

    lists: dict[str, list[str]] = {}

    def __getitem__(self, name: str) -> list[str]:
        if name not in self.lists:
            raise LeadtechError(f"A check reads the list `{name}`, which is not among its rule's `words`.")
        return self.lists[name]

    def pattern(self, name: str) -> str:
        """Returns the list as one group, to be put in a larger regex. An empty list matches nothing."""
        return any_of(self[name])

    def regex(self, name: str) -> re.Pattern[str]:
        """Returns the list compiled. Use `search` to find an entry in a text, and `fullmatch` to test one word."""
        return compiled(self.pattern(name))

    def holds(self, name: str, prose: str) -> bool:
        """Tells whether the prose holds an entry of the list, whatever its case and accents."""
        return folded_regex(self.pattern(name)).search(fold(prose)) is not None
