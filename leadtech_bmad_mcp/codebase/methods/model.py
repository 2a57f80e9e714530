"""The facts about methods, in the same shape for every language."""

from msgspec import Struct


class Shape(Struct, frozen=True):
    """A class, a type, an enum, an object or an instance at the top of a file."""

    name: str
    """`api.orders` is an object inside another, and `useCart()` is what a function returns."""
    members: frozenset[str] = frozenset()
    bases: tuple[str, ...] = ()
    """What it has the members of, as its file calls them. An instance has its class here."""
    is_open: bool = False
    """It may have members that its code does not list."""


class MemberUse(Struct, frozen=True):
    owner: str
    """The class or the object, as the using file names it."""
    member: str
    line: int
    is_call: bool


class Methods(Struct, frozen=True):
    shapes: list[Shape]
    uses: list[MemberUse]


def agreed(classes: list[str]) -> str:
    """Return the class that all bindings of a name give it. It is empty if they differ, or if one is unknown."""
    names = {name.removesuffix("()") for name in classes}
    return classes[0] if len(names) == 1 else ""
