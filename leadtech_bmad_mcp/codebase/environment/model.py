"""The facts about the environment variables of one file."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

Need = Literal["demanded", "assumed", "argument", "passed on", "blank", "stand-in", "optional"]
"""What the code does about a variable that is not set.

It stops, uses it as if it were set, makes it the only argument of a call, passes it on in another way to code that may
cope, takes the empty string, takes a text that the code holds, or copes without it.
"""
_STRONGEST_FIRST: tuple[Need, ...] = ("demanded", "optional", "stand-in", "blank", "assumed", "argument", "passed on")


class Variable(Struct, frozen=True):
    name: str
    line: int
    need: Need


class EnvFacts(Struct, frozen=True):
    reads: list[Variable] = []
    schema: list[Variable] = []
    """The entries of a schema that validates the environment."""
    schema_reads: list[Variable] = []
    """What is read from an object called `env`, or Python's `settings`, which may be a schema's result."""
    has_open_schema: bool = False
    """The schema takes entries from elsewhere too."""


def strongest(needs: Iterable[Need]) -> Need:
    """One test for the value shows that the code copes without it, unless that test stops the program."""
    return min(needs, key=_STRONGEST_FIRST.index, default="passed on")
