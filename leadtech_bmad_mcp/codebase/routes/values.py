"""Expressions of JavaScript and Python in one small form, which can be cached and followed into other files."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

ValueKind = Literal[
    "text", "joined", "either", "choice", "variable", "name", "parameter", "call", "list", "object", "function",
    "class", "other",
]  # fmt: skip


class Body(Struct, frozen=True):
    """What a function or a class does."""

    line: int
    last_line: int
    calls: tuple[str, ...]
    """The dotted name of each thing that it calls."""
    refuses: bool
    """It can answer 401 or 403, or send the caller to sign in."""
    result: "Value | None" = None
    """What its last statement returns."""
    is_refused: bool = False
    """It tests a status for 401 or 403, as the client of another service does."""


class Value(Struct, frozen=True):
    """An expression.

    | Kind              | `text`              | `items`                             | `fields`                   |
    |-------------------|---------------------|-------------------------------------|----------------------------|
    | text              | its content         |                                     |                            |
    | joined            |                     | the parts of a template or a sum    |                            |
    | either            |                     | a value, then its fallback          |                            |
    | choice            |                     | the two branches of a condition     |                            |
    | variable          | its name in the env |                                     |                            |
    | name, parameter   | the dotted name     |                                     |                            |
    | call              | the callee's name   | the arguments                       | the keyword arguments      |
    | list, object      |                     | the elements; what is spread in it  | the object's members       |
    | function          |                     | decorators and dependencies         | parameters, with defaults  |
    | class             |                     | decorators and bases                | the members                |
    """

    kind: ValueKind
    text: str = ""
    items: "tuple[Value, ...]" = ()
    fields: "dict[str, Value]" = {}
    body: Body | None = None

    @property
    def last_name(self) -> str:
        """The part of a dotted name after its last dot."""
        return self.text.rpartition(".")[2]

    @property
    def elements(self) -> "tuple[Value, ...]":
        """The items of a list. Any other value is its own only element."""
        return self.items if self.kind == "list" else (self,)

    def argument(self, position: int, keyword: str = "") -> "Value | None":
        if position < len(self.items):
            return self.items[position]
        return self.fields.get(keyword)


def joined(parts: Iterable[Value]) -> Value:
    """The sum of some values. It is flat, so that a long sum is not a deep one."""
    items: list[Value] = []
    for part in parts:
        items += part.items if part.kind == "joined" else [part]
    return Value("joined", items=tuple(items))


OTHER = Value("other")
EMPTY_TEXT = Value("text")
NO_VALUES = Value("list")
