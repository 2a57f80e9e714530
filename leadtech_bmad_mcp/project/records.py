"""What can be done with a record of either sort.

A record is a msgspec `Struct`, because defining dataclasses took a quarter of a `check`. One that pydantic validates
or describes to an MCP client is a dataclass, since pydantic cannot read a `Struct`.
"""

import dataclasses
from typing import Any, TypeVar, cast

from msgspec import Struct, structs

Record = TypeVar("Record")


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
