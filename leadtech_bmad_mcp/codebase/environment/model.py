"""The facts about the environment variables of one file."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

Need = Literal["demanded", "assumed", "blank", "optional"]
"""The code stops without it, uses it as if it were set, falls back to the empty string, or copes without it."""
_STRONGEST_FIRST: tuple[Need, ...] = ("demanded", "optional", "blank", "assumed")


@dataclass(frozen=True)
class Variable:
    name: str
    line: int
    need: Need
    field_name: str = ""
    """The field of a class of settings that takes its value."""


@dataclass(frozen=True)
class EnvFacts:
    reads: list[Variable] = field(default_factory=list)
    schema: list[Variable] = field(default_factory=list)
    """The entries of a schema that validates the environment."""
    schema_reads: list[Variable] = field(default_factory=list)
    """What is read from an object called `env`, or Python's `settings`, which may be a schema's result."""
    has_open_schema: bool = False
    """The schema takes entries from elsewhere too."""


def strongest(needs: Iterable[Need]) -> Need:
    """One test for the value shows that the code copes without it, unless that test stops the program."""
    return min(needs, key=_STRONGEST_FIRST.index, default="assumed")
