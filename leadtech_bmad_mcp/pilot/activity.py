"""Counts a pilot's events by day, by week and along the axis of a chart."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from leadtech_bmad_mcp.project.records import fields_of

EventKind = Literal["commits", "hits", "fixed", "recorded", "overrides"]
Unit = Literal["day", "week", "month"]
_MOST_PERIODS = 36


class Event(Struct, frozen=True):
    kind: EventKind
    date: str
    rule: str | None = None


class Period(Struct, frozen=True):
    start: str
    """Its first day. A week starts on Monday."""
    hits: int = 0
    recorded: int = 0
    overrides: int = 0
    fixed: int = 0
    """Those of its hits that were fixed later."""
    commits: int = 0


def periods_of(events: Iterable[Event], unit: Unit) -> list[Period]:
    """Return the periods in which something happened, the oldest first."""
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for event in events:
        try:
            number = _number(event.date, unit)
        except ValueError:
            continue  # An agent retyped the date. The event still counts in the totals.
        counts[number][event.kind] += 1
    return [Period(_start(number, unit), **counts[number]) for number in sorted(counts)]


class Axis(Struct, frozen=True):
    """The periods that all charts of a report share, quiet ones included."""

    unit: Unit
    numbers: range

    def periods(self, days: list[Period]) -> list[Period]:
        """Return the sum of these days for each period of the axis."""
        counts: dict[int, Counter[str]] = defaultdict(Counter)
        for day in days:
            numbers = {kind: number for kind, number in fields_of(day).items() if kind != "start"}
            counts[_number(day.start, self.unit)].update(numbers)
        return [Period(_start(number, self.unit), **counts[number]) for number in self.numbers]


def axis_of(days: list[Period]) -> Axis:
    """Return the axis with the shortest unit that shows all these days, or else their last months."""
    if not days:
        return Axis("day", range(0))
    units: tuple[Unit, ...] = ("day", "week", "month")
    for unit in units:
        numbers = range(_number(days[0].start, unit), _number(days[-1].start, unit) + 1)
        if len(numbers) <= _MOST_PERIODS:
            break
    return Axis(unit, numbers[-_MOST_PERIODS:])


def _number(text: str, unit: Unit) -> int:
    """Return the number of the period that holds a date. The calendar's first day is a Monday."""
    date = datetime.date.fromisoformat(text[:10])
    if unit == "month":
        return date.year * 12 + date.month - 1
    if unit == "week":
        return (date.toordinal() - 1) // 7
    return date.toordinal()


def _start(number: int, unit: Unit) -> str:
    if unit == "month":
        return datetime.date(number // 12, number % 12 + 1, 1).isoformat()
    if unit == "week":
        return datetime.date.fromordinal(number * 7 + 1).isoformat()
    return datetime.date.fromordinal(number).isoformat()
