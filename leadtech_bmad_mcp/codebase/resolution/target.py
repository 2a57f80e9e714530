"""Where an import leads."""

from typing import Literal

from msgspec import Struct


class Target(Struct, frozen=True):
    kind: Literal["file", "package", "builtin", "missing", "unknown"]
    """`missing` is said only where every place that a tool could look in is known. Otherwise it is `unknown`."""
    name: str = ""
    """The path of a file, the name under which a package is imported, or the path that is missing."""

    @property
    def file(self) -> str | None:
        return self.name if self.kind == "file" else None


UNKNOWN = Target("unknown")
