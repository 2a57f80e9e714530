"""Where a piece of advice holds: the files and the places that it names, and those that it leaves out."""

import functools
from collections.abc import Set

from msgspec import Struct

from leadtech_bmad_mcp.change.kinds import own_kind
from leadtech_bmad_mcp.change.languages import COMPONENT_ENDINGS, PATHS_REMEMBERED
from leadtech_bmad_mcp.knowledge.quotes import Quote
from leadtech_bmad_mcp.knowledge.terms import terms


class Scope(Struct, frozen=True):
    paths: list[str] = []
    """The folders and modules that its ban is for: "never in `page.tsx`"."""
    sorts: set[str] = set()
    """The sorts of file that its ban is for: "never in a component"."""
    other_places: set[str] = set()
    """The terms of a place that may be no file at all: "never in billing", "never in a loop"."""
    enclosing: list[Quote] = []
    """The code inside which its ban holds: "never inside `useEffect`"."""
    homes: list[str] = []
    """The folders and modules that it excepts, or sends other code to. What it bans is at home there."""

    def includes(self, path: str) -> bool:
        """Tell whether a file is among the paths or the sorts that it names, if it names any."""
        if self.paths:
            return _is_in_any(path, self.paths)
        return not self.sorts or not self.sorts.isdisjoint(terms_of_path(path))

    def excepts(self, path: str) -> bool:
        return _is_in_any(path, [home for home in self.homes if home not in self.paths])

    def is_named_by(self, words: Set[str]) -> bool:
        """Tell whether the terms of some code show its other place, if it has one. One of several may be missing."""
        return not self.other_places or len(self.other_places & words) >= max(len(self.other_places) - 1, 1)


@functools.lru_cache(maxsize=PATHS_REMEMBERED)
def terms_of_path(path: str) -> frozenset[str]:
    found = set(terms(path))
    if path.endswith(COMPONENT_ENDINGS):
        found.update(terms("component"))
    if own_kind(path) == "test":
        found.update(terms("test"))
    return frozenset(found)


def _is_in_any(path: str, modules: list[str]) -> bool:
    """Tell whether a file is one of these modules, or is in a folder of that name."""
    own = "/" + path.rpartition(".")[0] + "/"
    return any(f"/{module}/" in own or own.endswith(f".{module}/") for module in modules)
