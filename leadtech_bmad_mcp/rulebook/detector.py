"""One `match` of a rule, ready to run."""

import functools
import importlib.util
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, cast

from leadtech_bmad_mcp.change.kinds import Kind
from leadtech_bmad_mcp.change.languages import COMPONENT_LANGUAGES
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.model import Match
from leadtech_bmad_mcp.rulebook.regexes import compiled


@dataclass(frozen=True, eq=False)
class Detector:
    rule: str
    match: Match
    kinds: tuple[Kind, ...]
    triggers: tuple[str, ...]
    """Regexes that must all occur in a file, or in its removed lines, for the match to be tried."""
    globs: dict[str, str]
    """The regex of each list of globs in the match, by its key."""

    @property
    def reads_files(self) -> bool:
        return not (self.match.plan or self.match.changed)

    @property
    def reads_removed(self) -> bool:
        return self.match.side == "removed" or self.match.compare is not None

    def takes(self, language: str | None, kind: Kind) -> bool:
        languages = self.match.languages
        in_script = language in COMPONENT_LANGUAGES and self.match.ast is not None and "typescript" in languages
        return kind in self.kinds and (not languages or language in languages or in_script)

    def takes_file(self, path: str, text: str) -> bool:
        """For a text that holds the first trigger."""
        is_named = ("files" not in self.globs or self.names("files", path)) and not self.names("exclude", path)
        return is_named and all(compiled(trigger).search(text) for trigger in self.triggers[1:])

    def names(self, key: str, path: str) -> bool:
        return (
            key in self.globs and compiled(self.globs[key]).search(path.encode(errors="replace").decode()) is not None
        )


@functools.cache
def named_check(name: str) -> Callable[..., Iterable[Hit]]:
    """The function `module.function` of the checks package. Raises LookupError."""
    if re.fullmatch(r"[a-z]\w*\.[a-z]\w*", name):
        module_name, function_name = f"leadtech_bmad_mcp.rulebook.checks.{name}".rsplit(".", 1)
        if importlib.util.find_spec(module_name):
            function: Any = getattr(importlib.import_module(module_name), function_name, None)
            if getattr(function, "__module__", None) == module_name:
                return cast(Callable[..., Iterable[Hit]], function)
    raise LookupError(f"there is no check named `{name}`")
