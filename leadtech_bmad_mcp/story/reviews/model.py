"""What the reader understood of a review. Lines count from 1."""

from typing import Literal

from msgspec import Struct

Severity = Literal["critical", "high", "medium", "low"]
FindingState = Literal["open", "fixed", "deferred", "dismissed"]
Outcome = Literal["approved", "changes-requested", "blocked"]


class ReviewFinding(Struct, frozen=True):
    line: int
    title: str
    """What it says first, without its markers and its place."""
    text: str
    """The title and its details, on one line."""
    severity: Severity | None = None
    state: FindingState | None = None
    """None where the review does not say, as in a list with no boxes to tick."""
    files: tuple[str, ...] = ()
    """As written: a path may be relative to a package, or be a file's name alone."""
    is_wish: bool = False
    """It suggests an improvement, and names no fault."""


class Review(Struct, frozen=True):
    """All the rounds of review in one file."""

    findings: tuple[ReviewFinding, ...] = ()
    outcome: Outcome | None = None
    """The last one that the file states."""
    outcome_line: int | None = None
