"""A spec-kit feature or a BMAD story, as the director's checks see either."""

from typing import Literal

from msgspec import Struct

from leadtech_bmad_mcp.companions.results import Record

SpecKind = Literal["spec-kit", "bmad"]


class Issue(Record):
    severity: Literal["error", "warning"]
    path: str
    line: int | None
    message: str


class Requirement(Struct, frozen=True):
    """A user story (`US1`), one of its scenarios (`US1-2`), a requirement (`FR-001`), a criterion (`AC3`, `EC1`)."""

    id: str
    text: str
    line: int
    cited_by_tasks: bool = True
    """False for a kind that the method does not ask tasks to cite."""


class SpecTask(Struct, frozen=True):
    label: str
    done: bool
    """Nothing is left to do for now, which also holds for a task that was deferred."""
    built: bool
    serves: list[str]
    """Ids of `Spec.goals` and `Spec.requirements`."""
    files: list[str]


class Spec(Struct, frozen=True):
    kind: SpecKind
    name: str
    path: str
    goals: list[Requirement]
    """What tasks cite."""
    criteria: list[Requirement]
    """What a test each proves."""
    tasks: list[SpecTask]
    issues: list[Issue]
    """Faults of structure and of ids."""
    prose: dict[str, list[tuple[int, str]]]
    """The numbered lines of each document, without code and comments."""
    listed_files: list[str] = []
    requirements: list[Requirement] = []
    """spec-kit's functional requirements."""


def error(path: str, line: int | None, message: str) -> Issue:
    return Issue(severity="error", path=path, line=line, message=message)


def warning(path: str, line: int | None, message: str) -> Issue:
    return Issue(severity="warning", path=path, line=line, message=message)


def repeated_ids(path: str, ids: list[tuple[str, int]]) -> list[Issue]:
    first: dict[str, int] = {}
    return [
        error(path, line, f"{name} is defined again; line {first[name]} has it.")
        for name, line in ids
        if first.setdefault(name, line) != line
    ]
