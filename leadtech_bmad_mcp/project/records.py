"""The two sorts of record, and what can be done with either.

A record is a msgspec `Struct`, which is far quicker to define than a dataclass. A tool's result is a
dataclass, since the MCP library cannot describe a `Struct` to a client.
"""

import dataclasses
from typing import TYPE_CHECKING, Any, TypeVar, cast

from msgspec import Struct, structs

if TYPE_CHECKING:
    from pydantic import GetCoreSchemaHandler
    from pydantic_core import CoreSchema

Record = TypeVar("Record")


class Strict(Struct, frozen=True):
    """A base for records that users write, in which an unknown key is a fault."""

    @classmethod
    def __get_pydantic_core_schema__(cls, source: type, handler: "GetCoreSchemaHandler") -> "CoreSchema":
        """Let pydantic validate it. pydantic reports every fault of a file, where msgspec stops at the first."""
        from pydantic_core import core_schema

        fields = {}
        for field in structs.fields(cls):
            schema = handler.generate_schema(field.type)
            fields[field.name] = core_schema.typed_dict_field(
                schema, required=field.required, validation_alias=field.encode_name
            )
        mapping = core_schema.typed_dict_schema(fields, extra_behavior="forbid")
        return core_schema.no_info_after_validator_function(lambda values: cls(**values), mapping)


def replace(record: Record, /, **changes: Any) -> Record:
    """Return a copy of the record in which these fields have new values."""
    if isinstance(record, Struct):
        return structs.replace(record, **changes)
    return cast(Record, dataclasses.replace(cast(Any, record), **changes))


def fields_of(record: Any) -> dict[str, Any]:
    """Return the record's values by the names of their fields."""
    if isinstance(record, Struct):
        return structs.asdict(record)
    return dict(vars(record))
