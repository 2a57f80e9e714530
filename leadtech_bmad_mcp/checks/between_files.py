"""What the checks on the map share: a fault counts only if the change brought it about."""

from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.imports import Imports, Link
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit


class Fault(Struct, frozen=True):
    """Something that is wrong in one file, on one side of a change."""

    subject: str
    """The import, name, route or column that is wrong. It tells the fault from the file's others, at any line."""
    line: int
    detail: str
    """It names the subject and gives the evidence."""
    certain: bool = True
    note: bool = False
    kind: str = ""
    """See `Hit.kind`."""


FaultFinder = Callable[[Codebase, str], Iterable[Fault]]


def new_faults(mapped: MappedChange, paths: Iterable[str], find: FaultFinder) -> Iterator[Hit]:
    """Yield a hit for each fault that one of these files has after the change and did not have before."""
    for path in sorted(set(paths)):
        faults = list(find(mapped.after, path)) if path in mapped.after.paths else []
        if not faults:
            continue
        path_before = mapped.path_before(path)
        known = set()
        if path_before in mapped.before.paths:
            known = {fault.subject for fault in find(mapped.before, path_before)}
        lines = (mapped.after.text(path) or "").split("\n")
        for fault in faults:
            if fault.subject not in known:
                known.add(fault.subject)
                excerpt = lines[fault.line - 1]
                hit = Hit(path, fault.line, fault.detail, excerpt, fault.subject)
                yield replace(hit, certain=fault.certain, note=fault.note, kind=fault.kind)


def new_links(mapped: MappedChange, path: str) -> list[Link]:
    """Return the imports that the change adds to a file or edits, without those for types and a test's mocks."""
    file = mapped.change.by_path[path]
    links = []
    for link in mapped.after.view(Imports).links(path):
        statement = link.statement
        first_line = min([statement.line, *(binding.line for binding in statement.bindings)])
        if statement.timing in ("load", "lazy") and file.touches(first_line, statement.line):
            links.append(link)
    return links
