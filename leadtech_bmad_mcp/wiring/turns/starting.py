"""The events that only move or keep the state from which the next Stop judges."""

from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.wiring.turns.checkouts import Checkout, find_checkouts, unseen_start
from leadtech_bmad_mcp.wiring.turns.controls import read_controls
from leadtech_bmad_mcp.wiring.turns.events import Event
from leadtech_bmad_mcp.wiring.turns.moments import capture
from leadtech_bmad_mcp.wiring.turns.records import Record, records_beside, save_record


def note_prompt(event: Event) -> None:
    """Take the present state for the human's own, unless the agent may have written since it was last judged."""
    checkouts = find_checkouts(event)
    if any(_continues(event, checkout.record) for checkout in checkouts):
        for checkout in checkouts:
            _keep_open(event, checkout, checkouts)
        return
    # If a snapshot fails, an earlier turn's start must not stand in for this one's.
    for checkout in checkouts:
        checkout.record_path.unlink(missing_ok=True)
    for checkout in checkouts:
        record = _take_over_abandoned(event, checkout)
        if record is None:
            record = Record(capture(checkout.repository), read_controls(checkout.project))
        record = replace(record, turn=event.turn, is_workplace=checkout.is_current, has_ended=False, holds={})
        save_record(checkout.record_path, record)


def note_workplace(event: Event) -> None:
    """Tell other sessions that this one works where the event came from, such as in a worktree that it just made."""
    checkouts = find_checkouts(event)
    for checkout in checkouts:
        if checkout.is_current and checkout.is_watched:
            record = checkout.record or Record(unseen_start(checkout, checkouts))
            save_record(checkout.record_path, replace(record, is_workplace=True))


def note_session_end(event: Event) -> None:
    """Leave the work of an interrupted turn to the next session."""
    for checkout in find_checkouts(event):
        record = checkout.record
        if record is None or not record.is_open:
            continue
        if capture(checkout.repository).tree == record.start.tree:
            checkout.record_path.unlink(missing_ok=True)
        else:
            save_record(checkout.record_path, replace(record, has_ended=True))


def _continues(event: Event, record: Record | None) -> bool:
    """Whether the prompt came in mid-turn, after an interrupted turn, or while a background task ran."""
    if record is None or event.is_probe:
        return False
    is_same_turn = bool(event.turn) and event.turn == record.turn
    return record.is_open or is_same_turn or event.is_notification


def _keep_open(event: Event, checkout: Checkout, checkouts: list[Checkout]) -> None:
    record = checkout.record or Record(unseen_start(checkout, checkouts))
    record = replace(record, turn=event.turn, is_open=True, is_workplace=checkout.is_workplace, has_ended=False)
    save_record(checkout.record_path, record)


def _take_over_abandoned(event: Event, checkout: Checkout) -> Record | None:
    """Remove the records of the sessions that ended here in mid-turn, and return the one that started first."""
    if event.is_probe or not checkout.is_current:
        return None
    abandoned = []
    for path, record in records_beside(checkout.record_path).items():
        if record.is_abandoned and record.is_workplace:
            abandoned.append(record)
            path.unlink(missing_ok=True)
    return min(abandoned, key=lambda record: record.start.time, default=None)
