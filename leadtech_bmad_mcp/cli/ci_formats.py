"""A report for CI: SARIF, GitHub annotations, and Markdown for a pull request."""

import json
import re
from collections.abc import Callable
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from leadtech_bmad_mcp.cli.terminal import tally
from leadtech_bmad_mcp.gates.report import Finding, Reminder, Report
from leadtech_bmad_mcp.gates.summary import by_rule, by_rule_and_file, counted, once_for_each_cause, with_repeats
from leadtech_bmad_mcp.project.cache import digest
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import printable, shorten

# GitHub refuses a comment of more than 65,536 characters.
_MARKDOWN_GROUPS = 25
_MARKDOWN_MESSAGE = 500
_REMINDER_FIX = "Check the changed code against it."


def with_git_paths(project: Project, report: Report) -> Report:
    """The report with paths from the top of the repository, which is where a CI service looks for the files."""
    repository = project.repository
    if repository is None or not repository.prefix:
        return report

    def moved(findings: list[Finding]) -> list[Finding]:
        return [replace(each, path=each.path and (repository.git_path(each.path) or each.path)) for each in findings]

    return replace(
        report,
        blocking_issues=moved(report.blocking_issues),
        red_flags=moved(report.red_flags),
        overridden=moved(report.overridden),
        notes=moved(report.notes),
        reminders=[replace(each, path=repository.git_path(each.path) or each.path) for each in report.reminders],
    )


def _as_finding(reminder: Reminder) -> Finding:
    """Return a reminder in the form of a finding on its whole file, which is all that a CI service can show."""
    message = f"{' — '.join(reminder.lines).rstrip('.')} ({reminder.source})"
    return Finding(
        "reminder", message, _REMINDER_FIX, reminder.path, None, "", digest([reminder.id, reminder.path])[:12]
    )


def render_sarif(report: Report) -> str:
    reminders = [_as_finding(reminder) for reminder in report.reminders]
    results = [_sarif_result("error", finding) for finding in report.blocking_issues]
    results += [_sarif_result("warning", finding) for finding in report.red_flags]
    results += [_sarif_result("note", finding) for finding in (*report.overridden, *report.notes, *reminders)]
    findings = (*report.blocking_issues, *report.red_flags, *report.overridden, *report.notes, *reminders)
    fixes = {finding.rule: finding.fix for finding in findings}
    driver = {
        "name": "leadtech",
        "version": version("leadtech-bmad-mcp"),
        "rules": [{"id": rule, "help": {"text": fix}} for rule, fix in fixes.items()],
    }
    run = {
        "tool": {"driver": driver},
        "results": results,
        "properties": {"verdict": report.verdict},
    }
    schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _sarif_result(level: str, finding: Finding) -> dict[str, Any]:
    # Code scanning refuses a result with no location, so one on the whole change points at the root.
    place: dict[str, Any] = {"artifactLocation": {"uri": quote(finding.path or ".")}}
    if finding.line:
        place["region"] = {"startLine": finding.line}
    result = {
        "ruleId": finding.rule,
        "level": level,
        # In a SARIF message, square brackets make a link.
        "message": {"text": re.sub(r"[\[\]]", r"\\\g<0>", f"{finding.message}. {finding.fix}")},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"leadtech/v1": finding.fingerprint},
    }
    if level == "note" and finding.override:
        result["suppressions"] = [{"kind": "external", "justification": finding.override}]
    return result


def render_github(report: Report) -> str:
    """Notes get no annotation: GitHub shows only a few, and those are for what needs an answer."""
    lines = [_annotation("error", finding) for finding in report.blocking_issues]
    lines += [_annotation("warning", finding) for finding in report.red_flags]
    lines += [_annotation("notice", finding) for finding in report.overridden]
    lines += [_annotation("notice", _as_finding(reminder)) for reminder in report.reminders]
    lines.append(f"{report.verdict.upper()}: {tally(report)}")
    return "\n".join(lines)


def _annotation(level: str, finding: Finding) -> str:
    def escape(text: str, special: str) -> str:
        return re.sub(f"[%{special}]", lambda found: f"%{ord(found[0]):02X}", printable(text))

    values = {"file": finding.path, "line": finding.line, "title": finding.rule}
    properties = ",".join(f"{key}={escape(str(value), ':,')}" for key, value in values.items() if value)
    lines = filter(None, [finding.message, finding.fix, finding.override])
    return f"::{level} {properties}::" + "%0A".join(escape(line, "") for line in lines)


def render_markdown(report: Report) -> str:
    parts = [f"## Leadtech gate: {report.verdict}", tally(report).capitalize() + "."]
    sections = {
        "Blocking issues": report.blocking_issues,
        "Red flags": once_for_each_cause(report.red_flags),
        "Overridden": report.overridden,
    }
    for heading, findings in sections.items():
        if findings:
            parts += [f"### {heading}", _markdown_list(findings)]
    if report.reminders:
        parts += ["### Reminders", "\n".join(map(_markdown_reminder, report.reminders))]
    if report.notes:
        items = [_markdown_headline(counted(notes)) for notes in by_rule(report.notes)]
        parts += ["### Notes", "\n".join(items)]
    return "\n\n".join(parts)


def _markdown_list(findings: list[Finding]) -> str:
    groups = by_rule_and_file(findings)
    items = [_markdown_item(with_repeats(group)) for group in groups[:_MARKDOWN_GROUPS]]
    left_out = sum(len(group) for group in groups[_MARKDOWN_GROUPS:])
    if left_out:
        items.append(f"- and {left_out} more")
    return "\n".join(items)


def _markdown_item(finding: Finding) -> str:
    lines = [_markdown_headline(finding)]
    if finding.excerpt:
        lines.append(_code(finding.excerpt))
    lines.append(f"Fix: {_text(finding.fix)}")
    if finding.override:
        lines.append(f"Override: {_code(finding.override)}")
    return "\n  - ".join(lines)


def _markdown_reminder(reminder: Reminder) -> str:
    return f"- {_code(reminder.path)}: {_text(' — '.join(reminder.lines))} ({_code(reminder.source)})"


def _markdown_headline(finding: Finding) -> str:
    headline = f"- **{_text(shorten(finding.message, _MARKDOWN_MESSAGE))}** ({_code(finding.rule)})"
    if finding.path:
        return f"{headline} at {_code(finding.place)}"
    return headline


def _text(text: str) -> str:
    """No markup, and no mention that would notify someone."""
    return re.sub(r"[\\`*_\[\]<>|~&#]", r"\\\g<0>", printable(text)).replace("@", "@\u200b")


def _code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{printable(text)}{padding}{fence}"


RENDERERS: dict[str, Callable[[Report], str]] = {
    "sarif": render_sarif,
    "github": render_github,
    "markdown": render_markdown,
}
