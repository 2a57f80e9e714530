"""The facts about one module, in the same shape for every language."""

from typing import Literal

from msgspec import Struct

WHOLE_MODULE = "*"
"""Stands for a name where an import takes the module itself, or everything in it."""

Timing = Literal["load", "lazy", "types", "mock"]
"""When an import happens: as its module loads, when a function runs, only for the type checker, or as a test's mock."""

DeclarationKind = Literal["function", "signature", "class", "variable", "type", "interface", "enum", "namespace"]


class Binding(Struct, frozen=True):
    """One name that an import takes."""

    name: str
    """As the other module exports it: a name, `default`, or WHOLE_MODULE."""
    alias: str
    """What this module calls it, or exports it as. It is WHOLE_MODULE if every name is taken over as it is."""
    line: int


class Import(Struct, frozen=True):
    specifier: str
    """As it is written: `./cart`, `@shop/ui`, `..models`, `package:shop/cart.dart`."""
    line: int
    bindings: tuple[Binding, ...] = ()
    timing: Timing = "load"
    is_export: bool = False
    """The names are passed on, as in `export { total } from "./cart"`."""
    is_optional: bool = False
    """It stands in a `try`, so the code expects that it may fail."""


class Declaration(Struct, frozen=True):
    """A name that is defined at the top of a module."""

    name: str
    kind: DeclarationKind
    line: int
    last_line: int


class Module(Struct, frozen=True):
    imports: list[Import] = []
    declarations: list[Declaration] = []
    exports: dict[str, str] = {}
    """For each name that it exports, the name inside the module. Those that an import passes on are in `imports`."""
    has_unknown_exports: bool = False
    """It may export more, as a CommonJS module or a Python module with `__getattr__` does."""
    computed_imports: list[str] = []
    """The fixed start of each import whose path is computed or is a glob, such as `./locales/`. It may be empty."""
    directives: list[str] = []
    """Such as `use server`."""
    common_js_exports: frozenset[str] | None = None
    """All that a CommonJS module exports, if it plainly lists them."""
