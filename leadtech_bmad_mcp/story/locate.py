"""Matches a path as a story writes it with the paths of a project."""

import fnmatch
import re
from collections.abc import Iterable

from leadtech_bmad_mcp.project.text import fold

# Stories leave parts out: `src/.../page.tsx`, `<timestamp>_add_orders.sql`, `00XXX_orders.sql`.
_OPEN_PART = re.compile(
    r"\*++/?|\.{3}/?|…/?|<[^<>]*+>|\{[^{}]*+\}|\[(?:timestamp|date|n+|x+)\]|x{3,}+|n{3,}+|y{4}[mdhs]*+"
)


class PathIndex:
    """A written path may start at a package or at its author's home folder, and may be a folder or a glob."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_name: dict[str, list[tuple[str, str]]] = {}
        for path in paths:
            folded = f"/{fold(path)}"
            self._by_name.setdefault(folded.rpartition("/")[2], []).append((path, folded))

    def find(self, written: str) -> list[str]:
        """The paths that it can mean."""
        wanted = "/" + re.sub(r"^(?:\.{0,2}/|@/|~/)++", "", fold(written))
        # A longer path than the project's own starts outside it. Only its folders can show that.
        absolute = written.startswith(("/", "~")) or written[1:3] == ":/"
        return [
            path
            for path, folded in self._by_name.get(wanted.rpartition("/")[2], [])
            if folded.endswith((wanted, f".{wanted[1:]}" if "/" in wanted[1:] else wanted))
            or (wanted.endswith(folded) and (absolute or folded.count("/") > 2))
        ] or self._under(wanted, absolute)

    def namesakes(self, written: str) -> list[str]:
        """The paths with its file name, in any folder."""
        return [path for path, _ in self._by_name.get(fold(written).rpartition("/")[2], [])]

    def has_like(self, written: str) -> bool:
        return bool(self.find(written) or self.namesakes(written))

    def _under(self, wanted: str, absolute: bool) -> list[str]:
        entries = (entry for group in self._by_name.values() for entry in group)
        parts = _OPEN_PART.split(wanted)
        if len(parts) > 1:
            glob = "*" + "*".join(re.sub(r"([\[?])", r"[\1]", part) for part in parts).removesuffix("/") + "*"
            return [path for path, folded in entries if fnmatch.fnmatchcase(folded, glob)]
        folder = ("/" + "/".join(wanted.strip("/").split("/")[-2:]) if absolute else wanted.rstrip("/")) + "/"
        return [path for path, folded in entries if folder in folded]
