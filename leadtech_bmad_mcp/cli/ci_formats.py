"""A report for CI: SARIF, GitHub annotations, and Markdown for a pull request."""

import json
import re
from collections.abc import Callable
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from leadtech_bmad_mcp.cli.terminal import tally
from leadtech_bmad_mcp.gates.report import Finding, Report, grouped
from leadtech_bmad_mcp.project.text import printable

# GitHub refuses a comment of more than 65,536 characters.
_MARKDOWN_GROUPS = 25


def render_sarif(report: Report) -> str:
    levels = (("error", report.blocking_issues), ("warning", report.red_flags), ("note", report.overridden))
    findings = [(level, finding) for level, group in levels for finding in group]
    fixes = {finding.rule: finding.fix for _, finding in findings}
    driver = {
        "name": "leadtech",
        "version": version("leadtech-bmad-mcp"),
        "rules": [{"id": rule, "help": {"text": fix}} for rule, fix in fixes.items()],
    }
    run = {
        "tool": {"driver": driver},
        "results": [_sarif_result(level, finding) for level, finding in findings],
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
    if level == "note":
        result["suppressions"] = [{"kind": "external", "justification": finding.override}]
    return result


def render_github(report: Report) -> str:
    levels = (("error", report.blocking_issues), ("warning", report.red_flags), ("notice", report.overridden))
    lines = [_annotation(level, finding) for level, findings in levels for finding in findings]
    return "\n".join([*lines, f"{report.verdict.upper()}: {tally(report)}"])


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
        "Red flags": report.red_flags,
        "Overridden": report.overridden,
    }
    for heading, findings in sections.items():
        if groups := grouped(findings):
            items = [_markdown_item(group) for group in groups[:_MARKDOWN_GROUPS]]
            left_out = sum(map(len, groups[_MARKDOWN_GROUPS:]))
            parts += [f"### {heading}", "\n".join([*items, *([f"- and {left_out} more"] if left_out else [])])]
    return "\n\n".join(parts)


def _markdown_item(group: list[Finding]) -> str:
    first = group[0]
    place = f" at {_code(first.place)}" if first.path else ""
    repeats = f" and {len(group) - 1} more in this file" if len(group) > 1 else ""
    lines = [f"- **{_text(first.message)}** ({_code(first.rule)}){place}{repeats}"]
    lines += [_code(first.excerpt)] if first.excerpt else []
    lines += [f"Fix: {_text(first.fix)}"]
    lines += [f"Override: {_code(first.override)}"] if first.override else []
    return "\n  - ".join(lines)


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
