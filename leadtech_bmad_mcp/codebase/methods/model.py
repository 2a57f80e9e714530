"""The facts about methods, in the same shape for every language."""

from msgspec import Struct


class Shape(Struct, frozen=True):
    """A class, an interface, an object or an instance at the top of a file."""

    name: str
    members: frozenset[str] = frozenset()
    bases: tuple[str, ...] = ()
    """What it has the members of, as its file calls them. An instance has its class here."""
    is_open: bool = False
    """It may have members that its code does not list."""


class MethodCall(Struct, frozen=True):
    owner: str
    """The class or the object, as the calling file names it."""
    method: str
    line: int


class Methods(Struct, frozen=True):
    shapes: list[Shape]
    calls: list[MethodCall]


def agreed(classes: list[str]) -> str:
    """Return the class that all bindings of a name give it. It is empty if they differ, or if one is unknown."""
    return classes[0] if len(set(classes)) == 1 else ""
