"""The Stop event: judge every work tree, then let the agent stop, send it back, or hand the matter to the human."""

from typing import Literal

from msgspec import Struct

from leadtech_bmad_mcp.project.cache import digest, recall, store
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.repository import Repository
from leadtech_bmad_mcp.wiring.turns import messages
from leadtech_bmad_mcp.wiring.turns.checkouts import Checkout, find_checkouts, unseen_start
from leadtech_bmad_mcp.wiring.turns.controls import changes_between, read_controls
from leadtech_bmad_mcp.wiring.turns.events import Event, Reply
from leadtech_bmad_mcp.wiring.turns.moments import Moment, capture
from leadtech_bmad_mcp.wiring.turns.records import Record, records_beside, save_record

MAX_HOLDS = 5


class _Outcome(Struct, frozen=True):
    """What was found in one work tree."""

    checkout: Checkout
    record: Record
    """The record that it was judged by."""
    settled: Record
    """The record to keep once the agent may stop."""
    findings: list[str] = []
    notices: list[str] = []
    problem: str = ""


def answer_stop(event: Event) -> Reply:
    checkouts = find_checkouts(event)
    observed = [_observe(checkout, checkouts) for checkout in checkouts]
    ends = {each.checkout.repository: each.settled.start for each in observed if not each.problem}
    outcomes = [_examine(each, ends) for each in observed]
    findings = [entry for outcome in outcomes for entry in outcome.findings]
    problems = "\n".join(dict.fromkeys(outcome.problem for outcome in outcomes if outcome.problem))
    holds = _earlier_holds(event, outcomes)
    state = digest(repr((outcome.settled.start.tree, outcome.findings)) for outcome in outcomes if outcome.findings)
    step = _next_step(event, holds, state) if findings else "pass"

    if step == "hold":
        _keep_starts(event, outcomes, holds | {state: event.delivery})
        return Reply(to_agent=messages.block_for_agent(findings, event.awaits_subagent))
    if step == "wait":
        _keep_starts(event, outcomes, holds)
        return Reply()
    failure = answer_failure(event, problems) if problems else Reply()
    if failure.to_agent:
        _keep_starts(event, outcomes, holds)
        return failure

    _settle(event, outcomes)
    texts = [failure.to_human]
    if findings:
        texts.append(messages.block_for_human(findings))
    notices = [notice for outcome in outcomes for notice in outcome.notices]
    if notices:
        texts.append(messages.notices_for_human(notices))
    return Reply(to_human="\n\n".join(filter(None, texts)))


def answer_failure(event: Event, problem: str) -> Reply:
    """Send the agent back once for an error, then show it to the human."""
    # There may be no repository to keep a record in. If the count is lost, `is_continued` still bounds the loop.
    slot = f"failures/{digest([event.session, repr(event.folders), problem])[:32]}"
    count = 1
    if event.is_continued is not False:
        count += recall(slot) or 0
    store(slot, count)
    is_counted = recall(slot) == count
    if count == 1 and (is_counted or event.is_continued is False):
        return Reply(to_agent=messages.error_for_agent(problem))
    # In Cursor a message to the human starts another turn, which would meet the error again.
    if event.protocol == "cursor" and (count > 2 or not is_counted):
        return Reply()
    return Reply(to_human=messages.error_for_human(problem))


def _observe(checkout: Checkout, checkouts: list[Checkout]) -> _Outcome:
    """The work tree as it is now, not yet judged."""
    record = checkout.record or Record(unseen_start(checkout, checkouts))
    try:
        settled = Record(capture(checkout.repository), read_controls(checkout.project), record.turn)
    except (LeadtechError, OSError) as error:
        return _Outcome(checkout, record, record, problem=messages.describe_error(error))
    return _Outcome(checkout, record, settled)


def _examine(observed: _Outcome, ends: dict[Repository, Moment]) -> _Outcome:
    if observed.problem:
        return observed
    earlier = _record_to_judge_by(observed.checkout, observed.record)
    if earlier is None:
        return replace(observed, record=observed.settled)
    try:
        findings, notices = _judge(observed.checkout, earlier, observed.settled, ends)
    except BaseException as error:  # noqa: BLE001 - one faulty work tree must not hide the findings in the others.
        return replace(observed, problem=messages.describe_error(error))
    return replace(observed, findings=findings, notices=notices)


def _record_to_judge_by(checkout: Checkout, record: Record) -> Record | None:
    """The session's record, or a later one of a client that worked there. None leaves the work tree to others."""
    if checkout.is_workplace:
        return record
    if not checkout.is_watched:
        return None
    for other in records_beside(checkout.record_path).values():
        if not other.is_workplace or other.is_abandoned:
            continue
        if other.is_open:
            return None
        if other.start.time > record.start.time:
            record = other
    return record


def _judge(
    checkout: Checkout, before: Record, after: Record, ends: dict[Repository, Moment]
) -> tuple[list[str], list[str]]:
    """The entries of the blocking findings, and the notices for the human."""
    notices = []
    are_controls_known = False
    if before.controls and after.controls:
        are_controls_known = True
        notices = changes_between(checkout.project, before.controls, after.controls)
    if _is_unchanged(before.start, after.start):
        return [], notices

    # The gate is slow to import, and many turns change nothing.
    from leadtech_bmad_mcp.wiring.turns.judging import judge_turn

    verdict = judge_turn(checkout, before.start, ends)
    notices += verdict.below_banners
    # In a worktree that was made during the turn, only git can say what changed.
    if not are_controls_known:
        notices += verdict.control_changes
    other_root = None if checkout.is_current else checkout.project.root
    return [messages.finding_entry(finding, other_root) for finding in verdict.blocking], notices


def _is_unchanged(start: Moment, end: Moment) -> bool:
    return start.tree == end.tree and start.tips == end.tips


def _earlier_holds(event: Event, outcomes: list[_Outcome]) -> dict[str, str]:
    holds: dict[str, str] = {}
    if event.is_continued is not False:
        for outcome in outcomes:
            holds |= outcome.record.holds
    return holds


def _next_step(event: Event, holds: dict[str, str], state: str) -> Literal["hold", "wait", "hand over"]:
    """The agent is sent back for as long as it is trying, which a new state shows."""
    if event.delivery and holds.get(state) == event.delivery:
        return "hold"
    # The subagent's result brings another Stop, and its code may not be finished before that.
    if event.awaits_subagent and holds:
        return "wait"
    if state in holds or len(holds) >= MAX_HOLDS:
        return "hand over"
    return "hold"


def _keep_starts(event: Event, outcomes: list[_Outcome], holds: dict[str, str]) -> None:
    """The turn goes on, so the next Stop judges from the same states."""
    for outcome in outcomes:
        _save(event, outcome.checkout, replace(outcome.record, is_open=True, holds=holds))


def _settle(event: Event, outcomes: list[_Outcome]) -> None:
    """The turn is over. An agent can wake again without a prompt, and is then judged from here."""
    for outcome in outcomes:
        _save(event, outcome.checkout, replace(outcome.settled, is_open=bool(event.running_tasks), holds={}))


def _save(event: Event, checkout: Checkout, record: Record) -> None:
    if event.is_probe:
        checkout.record_path.unlink(missing_ok=True)
    else:
        save_record(checkout.record_path, replace(record, is_workplace=checkout.is_workplace))
