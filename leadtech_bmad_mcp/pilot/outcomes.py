"""What became of a finding, and how many of a rule's findings ended each way."""

import statistics
from collections import Counter
from typing import Literal

from msgspec import Struct

State = Literal["fixed", "open", "overridden", "deleted", "unknown"]
"""`open` is still there. `deleted` went with its file, which is no fix. `unknown` cannot be told from the history."""


class Outcome(Struct, frozen=True):
    state: State
    commit: str | None = None
    """The commit that fixed it, or that deleted its file."""
    subject: str | None = None
    days: float | None = None
    """From the finding's commit to that one."""


class Tally(Struct, frozen=True):
    fixed: int = 0
    open: int = 0
    overridden: int = 0
    deleted: int = 0
    unknown: int = 0
    median_days: float | None = None
    """From a finding to its fix."""

    @property
    def total(self) -> int:
        return self.fixed + self.open + self.overridden + self.deleted + self.unknown


def tally_of(outcomes: list[Outcome]) -> Tally:
    counts = Counter(outcome.state for outcome in outcomes)
    days = [outcome.days or 0.0 for outcome in outcomes if outcome.state == "fixed"]
    median = None
    if days:
        median = round(statistics.median(days), 2)
    return Tally(counts["fixed"], counts["open"], counts["overridden"], counts["deleted"], counts["unknown"], median)
