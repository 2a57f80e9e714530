"""Frozen dataclasses that are quick to define, for the modules that every `check` imports.

`dataclass(frozen=True)` compiles six methods for each class, which was a fifth of a cold check. Here only `__init__`
is compiled, and the type checker keeps the fields frozen.
"""

from dataclasses import dataclass, field, fields
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    # Without a docstring, `dataclass` would work one out from the signature.
    members = {"__eq__": _equals, "__hash__": _hash, "__repr__": _show, "__doc__": cls.__doc__ or cls.__name__}
    for name, member in members.items():
        setattr(cls, name, member)
    return dataclass(eq=False, repr=False)(cls)


def _contents(self: Any) -> tuple[Any, ...]:
    return tuple(getattr(self, each.name) for each in fields(self))


def _equals(self: object, other: object) -> bool:
    return type(self) is type(other) and _contents(self) == _contents(other)


def _hash(self: object) -> int:
    return hash(_contents(self))


def _show(self: Any) -> str:
    shown = ", ".join(f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__name__}({shown})"
