"""Finds code that is new to a file and not to the repository: a copy of another file, or a return to an earlier one."""

import enum
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from leadtech_bmad_mcp.change.model import PARSE_LIMIT, Change, FileChange
from leadtech_bmad_mcp.change.snapshots import Revision, source_text
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.likeness import LINES_AROUND, essence, passage_around
from leadtech_bmad_mcp.rulebook.scan import Detectors, scan_files
from leadtech_bmad_mcp.rulebook.subjects import Patch

_MOST_ORIGINALS = 5
_COMMITS_BACK = 20


class Copied(enum.Enum):
    PASSAGE = enum.auto()
    """The same finding stood in the same lines of code."""
    FILE = enum.auto()
    """The whole file was there."""


class Originals(Struct, frozen=True, dict=True):
    """What the repository held of one changed file. Nothing is read until a hit is asked about."""

    patch: Patch
    file: FileChange

    def of(self, hit: Hit, detectors: Detectors) -> Copied | None:
        """Return how much of the code around a hit the repository already had, with the same finding in it."""
        passage = passage_around(self._lines, hit)
        for original, code in self._originals(passage):
            is_whole = code == self._code
            # A few lines that recur are an idiom and not a copy.
            is_passage = len(passage) > LINES_AROUND and _joined(passage) in code
            if (is_whole or is_passage) and self._has_finding(original, hit, detectors):
                return Copied.FILE if is_whole else Copied.PASSAGE
        return None

    @cached_property
    def _lines(self) -> list[str]:
        return self.file.after.split("\n")

    @cached_property
    def _code(self) -> str:
        return _joined(self._lines)

    def _originals(self, passage: list[str]) -> Iterator[tuple[FileChange, str]]:
        """Yield each text that the passage may come from, as an added file, and its code without the layout."""
        yield from self._earlier_versions
        mapped = self.patch.mapped
        if mapped is None:
            return
        own_path = mapped.path_before(self.file.path)
        others = [path for path in mapped.before.files_with("\n".join(passage)) if path != own_path]
        # What a sketch holds was never judged as the product's.
        others = [path for path in others if mapped.before.role(path) != "sketch"]
        for path in others[:_MOST_ORIGINALS]:
            text = mapped.before.text(path) or ""
            kind = self.patch.change.classifier.kind(path)
            yield FileChange(path, "added", kind, text), _joined(text.split("\n"))

    @cached_property
    def _earlier_versions(self) -> list[tuple[FileChange, str]]:
        """The file as the last commits had it, apart from the version that the change starts from."""
        versions = []
        for text in _texts_in_history(self.patch.change, self.file.path):
            if text != self.file.before:
                versions.append((FileChange(self.file.path, "added", self.file.kind, text), _joined(text.split("\n"))))
        return versions

    def _has_finding(self, original: FileChange, hit: Hit, detectors: Detectors) -> bool:
        """Tell whether the original has the same finding.

        The same code can be sound in another place, such as a test.
        """
        change = self.patch.change
        alone = Change([original], change.before, change.before, change.classifier)
        found = [other for _, other in scan_files(detectors, alone).hits if not other.note]
        return any(essence(other.text) == essence(hit.text) for other in found)


def _joined(lines: list[str]) -> str:
    return essence("".join(lines))


def _texts_in_history(change: Change, path: str) -> list[str]:
    """Return each content that a file had in the commits before the change. It starts no git process of its own."""
    if not isinstance(change.before, Revision):
        return []
    located = change.before.project.locate(path)
    if located is None:
        return []
    repository, git_path = located
    # A partial clone would fetch the old files from its remote.
    if any((repository.common_folder / "objects/pack").glob("*.promisor")):
        return []
    tip = change.before.tip_in(repository)
    names = [f"{tip}~{count}:{git_path}" for count in range(1, _COMMITS_BACK + 1)]
    contents = dict.fromkeys(repository.objects.blob(name, PARSE_LIMIT) for name in names)
    return [source_text(data) for data in contents if data]
