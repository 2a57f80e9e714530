"""What the engine knows of a named check: the key of `match` that may name it, and where its function is."""

import pkgutil
from collections.abc import Iterable, Mapping
from typing import Literal

from msgspec import Struct, field

from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.words import Words

CheckKind = Literal["file", "compare", "patch", "plan", "condition"]
"""What the function is given: one `Source`, the `Source` before and the one after, a `Patch`, or a `Plan`.

A `condition` is named in `applies_when`. It is given the `Patch` or the `Plan`, and answers yes or no.
"""


class NamedCheck(Struct, frozen=True):
    kind: CheckKind
    function: str
    """`module:function`. The module is imported when a change first needs it, which keeps a cold start short."""
    lists: tuple[str, ...] = ()
    """The names of the word lists that it reads. If there are any, the function's last argument is `Words`."""
    words: Words = field(default_factory=Words)
    """Those lists. Loading fills them in, for each rule that names the check."""
    if_unmet: str = ""
    """For a condition: what a note says of a project that does not meet it."""
    needs_code: bool = False
    """For a `patch` check: a change that only writes documents cannot concern it."""

    def run(self, *subjects: object) -> Iterable[Hit]:
        if self.lists:
            subjects = (*subjects, self.words)
        try:
            function = pkgutil.resolve_name(self.function)
        except (ImportError, AttributeError, ValueError) as error:
            raise LeadtechError(f"checks/table.py names `{self.function}`, which cannot be loaded: {error}.") from error
        hits: Iterable[Hit] = function(*subjects)
        return hits

    def holds(self, subject: object) -> bool:
        """Returns the answer of a condition."""
        return bool(self.run(subject))


CheckTable = Mapping[str, NamedCheck]
