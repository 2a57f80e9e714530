"""One line of the doctor's answer."""

from dataclasses import dataclass
from typing import Literal

RUN_INIT = "Run `leadtech init`."
PATIENCE_SECONDS = 60
NO_ANSWER = f"no answer in {PATIENCE_SECONDS} seconds."


@dataclass(frozen=True)
class Check:
    status: Literal["ok", "warn", "fail"]
    """`fail`: a gate that should run does not."""
    detail: str
    fix: str | None = None
    subject: str = ""
