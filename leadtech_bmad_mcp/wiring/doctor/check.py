"""One line of the doctor's answer."""

from typing import Literal

from msgspec import Struct

RUN_INIT = "Run `leadtech init`."
PATIENCE_SECONDS = 60
NO_ANSWER = f"no answer in {PATIENCE_SECONDS} seconds."


class Check(Struct, frozen=True):
    status: Literal["ok", "warn", "fail"]
    """`fail`: a gate that should run does not."""
    detail: str
    fix: str | None = None
    subject: str = ""
