"""The facts about models, migrations and queries, in the same shape for every tool."""

import re
from typing import Literal

from msgspec import Struct

Orm = Literal["prisma", "drizzle", "typeorm", "sqlalchemy", "django"]


class Field(Struct, frozen=True):
    name: str
    """As the code calls it."""
    line: int
    column: str = ""
    """As a migration calls it. It is empty for a relation, a method or anything else that is not stored."""
    definition: str = ""
    """The part of its declaration that the database holds, such as its type and whether it may be null."""
    related: str = ""
    """The model that a Prisma relation leads to."""


class Model(Struct, frozen=True):
    """A declaration that describes a table, or a class from which one may inherit."""

    name: str
    line: int
    orm: Orm | None
    """None for a class that does not show by itself whether it is a model."""
    table: str = ""
    """Empty where it has no table of its own, or the name is computed. Django's migrations use the model's name."""
    fields: tuple[Field, ...] = ()
    bases: tuple[str, ...] = ()
    has_unknown_fields: bool = False
    other_names: tuple[str, ...] = ()
    """What a query may name besides the fields, such as a compound key."""
    reverse_names: tuple[str, ...] = ()
    """The attributes that its relations give to other models."""
    may_be_redeclared: bool = False
    dialect: str = ""
    """The kind of database that it is for, where the declaration says."""


class EnumValue(Struct, frozen=True):
    """One value of an enum of Prisma or Drizzle, as the code and as the database call it."""

    enum: str
    name: str
    stored_enum: str
    stored_name: str
    line: int


class SchemaStep(Struct, frozen=True):
    """One thing that a migration does to a table or, where `column` is set, to one of its columns."""

    action: Literal["create", "drop", "rename", "open"]
    """`open` says that the table has columns which cannot be listed, as a view has."""
    table: str
    line: int
    column: str = ""
    new_name: str = ""
    is_conditional: bool = False
    """It may do nothing, as with `IF NOT EXISTS` or inside a block of code."""
    is_repeatable: bool = False
    """It is an `ADD COLUMN IF NOT EXISTS` or a `DROP COLUMN IF EXISTS`, which has one result however often it runs."""


class Parent(Struct, frozen=True):
    """A migration that must run first."""

    id: str
    line: int
    app: str = ""


class Migration(Struct, frozen=True):
    steps: tuple[SchemaStep, ...] = ()
    has_unknown_steps: bool = False
    """It may also make any table or column whose name it holds."""
    tool: Literal["alembic", "django", "other"] = "other"
    id: str = ""
    """Empty where the file's name is its id."""
    line: int = 1
    parents: tuple[Parent, ...] = ()
    has_unknown_parents: bool = False
    replaces: tuple[str, ...] = ()
    """The migrations that were squashed into it."""
    is_labelled_branch: bool = False


class QueriedName(Struct, frozen=True):
    """A table, or one of its columns, that a query names."""

    through: Literal["sql", "supabase", "embedding", "prisma", "drizzle", "model", "constructor", "function"]
    """With `prisma` and `drizzle`, `table` is a property of the client, with `model` and `constructor` a name in the
    query's file, and with `function` a function of the database. With `embedding`, `column` is what Supabase is to
    join to the table."""
    table: str
    line: int
    column: str = ""
    relations: tuple[str, ...] = ()
    """The relations that lead from the table to the one that has the column."""
    is_included: bool = False
    """It stands where only a relation can."""
    value: str = ""
    """A fixed text that the column is set to, or compared with."""


WriteAction = Literal["insert", "update", "delete", "call"]


class Write(Struct, frozen=True):
    """A statement that changes rows, or an awaited call of a function that may."""

    action: WriteAction
    target: str
    """The table, the model or the function."""
    line: int
    text: str
    client: str = ""
    """The variable that it is sent through."""
    results: frozenset[str] = frozenset()
    """The variables that hold the written row."""
    inputs: frozenset[str] = frozenset()
    """The variables that its values come from."""
    branches: tuple[int, ...] = ()
    """The position of each branch that it stands in and that may exclude what follows, the outermost first."""
    conditions: tuple[str, ...] = ()
    """The test of each `if` whose first arm it stands in."""
    is_recovery: bool = False
    """It runs after something has failed."""
    is_in_transaction: bool = False
    may_fail: bool = False
    """The code logs its failure and goes on."""


class WritingFunction(Struct, frozen=True):
    name: str
    parameters: frozenset[str]
    writes: tuple[Write, ...]


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()
