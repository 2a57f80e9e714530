"""Large data files, in which only a live key stops a change."""

import contextlib
from collections.abc import Iterator
from typing import IO

from leadtech_bmad_mcp.change.git_files import is_data
from leadtech_bmad_mcp.change.model import PARSE_LIMIT, Change, FileChange
from leadtech_bmad_mcp.change.snapshots import Revision, Snapshot, WorkTree, source_text
from leadtech_bmad_mcp.gates.credentials import LIVE_SECRET
from leadtech_bmad_mcp.gates.policy import Policy
from leadtech_bmad_mcp.project.git import output_of, start_git
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import MB
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.scan import Detectors, Scan, scan_files

_PIECE = MB // 2
# Enough to hold a private key, so that one which a piece's end cuts is whole in the next.
_OVERLAP = 8000


def lenient_on_data(policy: Policy, change: Change, scan: Scan) -> Scan:
    """Return the scan with its rules for large data applied.

    Live keys are added from files too large to hold, and nothing else in such data blocks.
    """
    large = {file.path for file in change.files if len(file.after) > PARSE_LIMIT and is_data(file.path, file.kind)}
    hits = []
    for rule, hit in scan.hits:
        is_spared = hit.path in large and rule != LIVE_SECRET
        hits.append((rule, replace(hit, certain=False) if is_spared else hit))
    detectors = tuple(detector for detector in policy.detectors if detector.rule == LIVE_SECRET)
    if detectors:
        for path in change.large_data:
            hits += [(LIVE_SECRET, hit) for hit in _new_keys(detectors, change, change.by_path[path])]
    return Scan(hits, [gap for gap in scan.gaps if gap.path not in large])


def _new_keys(detectors: Detectors, change: Change, file: FileChange) -> list[Hit]:
    keys = _keys(detectors, change, change.after, file.path)
    if not keys or file.status == "added":
        return list(keys.values())
    old_keys = _keys(detectors, change, change.before, file.old_path or file.path)
    return [hit for text, hit in keys.items() if text not in old_keys]


def _keys(detectors: Detectors, change: Change, snapshot: Snapshot, path: str) -> dict[str, Hit]:
    """The first hit of each key in one version of a file."""
    kind = change.classifier.kind(path)
    keys: dict[str, Hit] = {}
    with _opened(snapshot, path) as stream:
        for lines_above, text in _pieces(stream):
            piece = replace(change, files=[FileChange(path, "added", kind, text)])
            for _, hit in scan_files(detectors, piece).hits:
                keys.setdefault(hit.text, replace(hit, line=lines_above + (hit.line or 1), last_line=0))
    return keys


def _pieces(stream: IO[bytes]) -> Iterator[tuple[int, str]]:
    """The stream in overlapping pieces, each with the number of lines above it."""
    lines_above = 0
    piece = b""
    for block in iter(lambda: stream.read(_PIECE) + stream.readline(_PIECE), b""):
        lines_above += piece[:-_OVERLAP].count(b"\n")
        piece = piece[-_OVERLAP:] + block
        yield lines_above, source_text(piece)


@contextlib.contextmanager
def _opened(snapshot: Snapshot, path: str) -> Iterator[IO[bytes]]:
    if isinstance(snapshot, WorkTree):
        with (snapshot.root / path).open("rb") as file:
            yield file
        return
    assert isinstance(snapshot, Revision)
    located = snapshot.project.locate(path)
    assert located
    repository, git_path = located
    with start_git(repository.top, "cat-file", "blob", f"{snapshot.name_in(repository) or ':0'}:{git_path}") as process:
        assert process.stdout
        yield process.stdout
        output_of(process)
