"""Says each thing in a report once, and cuts a report to the size of a tool's result."""

from collections import Counter
from typing import Any, TypeVar

from leadtech_bmad_mcp.gates.report import Finding, Reminder, Report
from leadtech_bmad_mcp.project.enumerations import first_few
from leadtech_bmad_mcp.project.records import fields_of, replace
from leadtech_bmad_mcp.project.sizing import json_size
from leadtech_bmad_mcp.project.text import shorten
from leadtech_bmad_mcp.project.unread import Unread

Entry = TypeVar("Entry", Finding, Reminder, Unread)

_LISTS_BY_SEVERITY = ("blocking_issues", "unread", "overridden", "red_flags", "reminders", "notes")
_REPEATS_NAMED = 12
_FILES_NAMED = 3
_DETAIL_WIDTH = 120
# So many entries never fit, and need not be measured.
_TOO_MANY_ENTRIES = 100
_LONGEST_FIELD = 600
_MUST_DO_LINES = 10
_MUST_DO_WIDTH = 240
_MARGIN = 100


def by_rule(findings: list[Finding]) -> list[list[Finding]]:
    groups: dict[str, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(finding.rule, []).append(finding)
    return list(groups.values())


def by_rule_and_file(findings: list[Finding]) -> list[list[Finding]]:
    groups: dict[tuple[str, str | None], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.rule, finding.path), []).append(finding)
    return list(groups.values())


def once_for_each_cause(flags: list[Finding]) -> list[Finding]:
    """Returns the red flags, with those that say the same of one named thing in other files joined to the first."""
    causes: dict[tuple[str, str], list[Finding]] = {}
    for flag in flags:
        names_a_thing = "`" in flag.message.partition(": ")[2]
        cause = flag.message if names_a_thing else f"{flag.path} {flag.message}"
        causes.setdefault((flag.rule, cause), []).append(flag)
    joined: dict[Finding, Finding | None] = {}
    for first, *others in causes.values():
        elsewhere = [other for other in others if other.path != first.path]
        if elsewhere:
            places = first_few([f"`{other.place}`" for other in elsewhere], _FILES_NAMED)
            joined[first] = replace(first, message=f"{first.message} (also in {places})")
            joined.update(dict.fromkeys(elsewhere))
    shown = [joined.get(flag, flag) for flag in flags]
    return [flag for flag in shown if flag is not None]


def with_repeats(group: list[Finding]) -> Finding:
    """Returns the first finding of one rule in one file, with the others named in its message."""
    first, *repeats = group
    if not repeats:
        return first
    remarks = [how_many_more(repeats)]
    # Each detail names another thing, such as a package or a criterion.
    others = dict.fromkeys(repeat.message for repeat in repeats if repeat.message != first.message)
    for message in list(others)[:_REPEATS_NAMED]:
        remarks.append(shorten(message.partition(": ")[2] or message, _DETAIL_WIDTH))
    return replace(first, message=f"{first.message} ({'; '.join(remarks)})")


def how_many_more(repeats: list[Finding]) -> str:
    """Returns words such as "and 2 more, on lines 4, 9"."""
    numbers = [str(finding.line) for finding in repeats[:_REPEATS_NAMED] if finding.line]
    if not numbers:
        return f"and {len(repeats)} more"
    if len(repeats) == 1:
        return f"and 1 more, on line {numbers[0]}"
    if len(repeats) > _REPEATS_NAMED:
        numbers.append("…")
    return f"and {len(repeats)} more, on lines {', '.join(numbers)}"


def counted(notes: list[Finding]) -> Finding:
    """Returns the first note of one rule, with the number of them all in its message."""
    first = notes[0]
    if len(notes) == 1:
        return first
    return replace(first, message=f"{first.message} (and {len(notes) - 1} more)")


def for_a_tool(report: Report, limit: int) -> Report:
    """Returns the report as a tool gives it. Blocking issues are not grouped, since each has its own override."""
    flags = [with_repeats(group) for group in by_rule_and_file(once_for_each_cause(report.red_flags))]
    notes = [replace(counted(group), fix="", excerpt="") for group in by_rule(report.notes)]
    return _fitted(replace(report, red_flags=flags, notes=notes), limit)


def _fitted(report: Report, limit: int) -> Report:
    """Returns the report in at most `limit` characters of JSON. What does not fit is counted in `omitted`."""
    queue = _most_needed_first(report)
    if len(queue) < _TOO_MANY_ENTRIES and json_size(report, escaped=True) < limit:
        return report
    kept: dict[str, Any] = {name: [] for name in _LISTS_BY_SEVERITY}
    must_do = [shorten(line, _MUST_DO_WIDTH) for line in report.must_do[:_MUST_DO_LINES]]
    frame = replace(report, must_do=must_do, **kept)
    room = limit - json_size(frame, escaped=True) - _MARGIN
    omitted = len(queue)
    for name, whole in queue:
        entry = _with_short_fields(whole)
        room -= json_size({name: [entry]}, escaped=True)
        if room < 0 and any(kept.values()):
            break
        kept[name].append(entry)
        omitted -= 1
    return replace(frame, omitted=omitted, **kept)


def _most_needed_first(report: Report) -> list[tuple[str, Any]]:
    """Returns each entry with its list's name. One of each list comes first, so that no list wrongly looks empty."""
    firsts = []
    others = []
    for name in _LISTS_BY_SEVERITY:
        entries = getattr(report, name)
        if name not in ("unread", "reminders"):
            entries = _variety_first(entries)
        firsts += [(name, entry) for entry in entries[:1]]
        others += [(name, entry) for entry in entries[1:]]
    return firsts + others


def _variety_first(findings: list[Finding]) -> list[Finding]:
    """Returns the first finding of each rule, then the second of each, and so on."""
    seen: Counter[str] = Counter()
    turns = []
    for finding in findings:
        seen[finding.rule] += 1
        turns.append((seen[finding.rule], finding))
    turns.sort(key=lambda turn: turn[0])
    return [finding for _, finding in turns]


def _with_short_fields(entry: Entry) -> Entry:
    """Cuts the fields that can be of any length, such as a path or a rule's text."""
    short: dict[str, Any] = {}
    for key, value in fields_of(entry).items():
        if isinstance(value, str) and len(value) > _LONGEST_FIELD:
            short[key] = shorten(value, _LONGEST_FIELD)
    return replace(entry, **short)
