"""Fits a checklist's items into its tokens, and says what gave way."""

from collections import Counter
from collections.abc import Iterator
from enum import IntEnum
from typing import Literal

from msgspec import Struct

from leadtech_bmad_mcp.advice.bullets import count_tokens, inline

CHECKLIST_TOKENS = 900
Topic = Literal["criterion", "flag", "route", "migration", "reminder", "faults", "follow-up", "advice"]

_HEADING_TOKENS = 12
# A criterion of more tokens than this waits until every flag and reminder has had its turn.
_LONG_QUOTE_TOKENS = CHECKLIST_TOKENS // 6
_MOST_IDS = 12
_ID_WIDTH = 12
# So many criteria get their turn for each item of another topic.
_CRITERIA_A_TURN = 20
# The gate lists flags and reminders too, so fewer of them come before the criteria's text.
_BEFORE_QUOTES: dict[Topic, int] = {"route": 4, "migration": 4, "flag": 2, "reminder": 2, "faults": 1, "follow-up": 2}
_LEFT_OUT: dict[Topic, str] = {
    "flag": "open flags",
    "route": "items on routes",
    "migration": "migrations",
    "reminder": "reminders",
    "faults": "lists of earlier faults",
    "follow-up": "follow-ups",
    "advice": "general items",
}


class Item(Struct, frozen=True):
    topic: Topic
    text: str
    short: str = ""
    """The same with file names for paths and without explanations, where that differs."""
    unquoted: str = ""
    """For a criterion: the short form without the criterion's text."""
    criterion: str = ""
    """Its id."""
    is_doubtful: bool = False
    """It is a criterion that no code seems to carry, so its text is the last to give way."""


class _Need(IntEnum):
    """What gets room, from the first to the last."""

    POINTER = 1
    QUOTE = 2
    FURTHER_POINTER = 3
    LONG_QUOTE = 4
    DETAIL = 5
    ADVICE = 6


class _Claim(Struct, frozen=True, order=True):
    """One form of an item. If it gets room, it replaces the shorter form."""

    need: _Need
    turn: float
    position: int
    text: str


def as_line(text: str) -> str:
    return f"- [ ] {text}\n"


def fitted(items: list[Item], unlisted: list[str]) -> list[str]:
    """Return the texts that fit. `unlisted` are the ids of criteria that have no item."""
    room = CHECKLIST_TOKENS - _HEADING_TOKENS
    whole = [item.text for item in items]
    if not unlisted and _cost(whole) <= room:
        return whole
    # The closing item needs room too, and its length depends on what is left out.
    reserved = 0
    while True:
        chosen = _chosen(items, room - reserved)
        closing = _what_gave_way(items, chosen, unlisted)
        if _cost(closing) <= reserved:
            return [chosen[position] for position in sorted(chosen)] + closing
        reserved = _cost(closing)


def _cost(texts: list[str]) -> int:
    return sum(count_tokens(as_line(text)) for text in texts)


def _chosen(items: list[Item], room: int) -> dict[int, str]:
    """Return the text of each item that fits, by its position."""
    chosen: dict[int, str] = {}
    costs: Counter[int] = Counter()
    is_full = False
    for claim in sorted(_claims(items)):
        if is_full and claim.need >= _Need.DETAIL:
            break
        cost = _cost([claim.text])
        if costs.total() - costs[claim.position] + cost <= room:
            chosen[claim.position] = claim.text
            costs[claim.position] = cost
        elif claim.need < _Need.DETAIL:
            is_full = True
    return chosen


def _claims(items: list[Item]) -> Iterator[_Claim]:
    seen: Counter[Topic] = Counter()
    for position, item in enumerate(items):
        turn = seen[item.topic]
        seen[item.topic] += 1
        short = item.short or item.text
        if item.topic == "criterion":
            if item.unquoted:
                yield _Claim(_Need.POINTER, 0 if item.is_doubtful else turn / _CRITERIA_A_TURN, position, item.unquoted)
            need = _Need.LONG_QUOTE if count_tokens(short) > _LONG_QUOTE_TOKENS else _Need.QUOTE
            yield _Claim(need, not item.is_doubtful, position, short)
        elif item.topic == "advice":
            yield _Claim(_Need.ADVICE, turn, position, short)
        elif turn < _BEFORE_QUOTES[item.topic]:
            yield _Claim(_Need.POINTER, turn, position, short)
        else:
            yield _Claim(_Need.FURTHER_POINTER, item.topic == "reminder", position, short)
        if item.short:
            yield _Claim(_Need.DETAIL, item.topic != "reminder", position, item.text)


def _what_gave_way(items: list[Item], chosen: dict[int, str], unlisted: list[str]) -> list[str]:
    """Return the closing item, or none if every item is there and every criterion is quoted."""
    unquoted = []
    left_out: Counter[Topic] = Counter()
    for position, item in enumerate(items):
        if item.criterion and chosen.get(position, item.unquoted) == item.unquoted:
            unquoted.append(item.criterion)
        elif position not in chosen and item.topic in _LEFT_OUT:
            left_out[item.topic] += 1
    sentences = []
    if unquoted or unlisted:
        sentences.append(f"AC {id_list(unquoted + unlisted)}: not quoted, so read and check each in the story.")
    if left_out:
        counts = ", ".join(f"{_LEFT_OUT[topic]} ({count})" for topic, count in left_out.items())
        sentences.append(f"Left out: {counts}.")
    if left_out.keys() & {"flag", "reminder"}:
        sentences.append("`validate_patch` lists flags and reminders.")
    if not sentences:
        return []
    return [" ".join([f"Cut to fit {CHECKLIST_TOKENS} tokens.", *sentences])]


def id_list(ids: list[str]) -> str:
    ids = [inline(name, _ID_WIDTH) for name in ids]
    if len(ids) <= _MOST_IDS:
        return ", ".join(ids)
    shown = _MOST_IDS // 2
    return f"{', '.join(ids[:shown])} and {len(ids) - shown} more, up to {ids[-1]}"
