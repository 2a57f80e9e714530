"""A report as people read it in a terminal. Plain escape codes, since rich takes longer to import than a check."""

import os
import sys

from leadtech_bmad_mcp.gates.report import Finding, Report, grouped
from leadtech_bmad_mcp.project.text import printable

_CODES = {"bold": "1", "dim": "2", "red": "1;31", "green": "1;32", "yellow": "1;33", "blue": "1;34", "cyan": "1;36"}
_VERDICT_COLOURS = {"pass": "green", "block": "red", "incomplete": "yellow"}


def paint(text: str, style: str) -> str:
    in_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if in_colour else text


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def render_text(report: Report) -> str:
    sections = (
        ("block", "red", report.blocking_issues),
        ("flag", "yellow", report.red_flags),
        ("overridden", "dim", report.overridden),
    )
    blocks = [_group(label, style, group) for label, style, findings in sections for group in grouped(findings)]
    return "\n\n".join([*blocks, f"{paint(report.verdict.upper(), _VERDICT_COLOURS[report.verdict])}: {tally(report)}"])


def tally(report: Report) -> str:
    counts = [count(len(report.blocking_issues), "blocking issue"), count(len(report.red_flags), "red flag")]
    counts += [f"{len(report.overridden)} overridden"] if report.overridden else []
    counts += [f"{len(report.unread)} unread"] if report.unread else []
    return ", ".join(counts)


def _group(label: str, style: str, findings: list[Finding]) -> str:
    first = findings[0]
    # Each of these needs a decision of its own, so none is left out.
    shown = findings if first.override else findings[:3]
    width = max(len(str(finding.line or "")) for finding in shown)
    margin = " " * width
    lines = [f"{paint(f'{label}[{first.rule}]', style)} {paint(first.message, 'bold')}"]
    if first.path:
        lines.append(f"{margin}{paint('-->', 'blue')} {printable(first.place)}")
    for finding in shown:
        gutter = paint(f"{finding.line or '':>{width}} |", "blue")
        if finding.excerpt:
            lines.append(f"{gutter} {finding.excerpt}")
        if finding.message != first.message:
            lines.append(f"{paint(f'{margin} |', 'blue') if finding.excerpt else gutter} {finding.message}")
    if rest := findings[len(shown) :]:
        numbers = ", ".join(str(finding.line) for finding in rest[:12] if finding.line)
        where = f", on lines {numbers}{', …' if len(rest) > 12 else ''}" if numbers else ""
        lines.append(f"{margin} {paint('|', 'blue')} and {len(rest)} more{where}")
    lines.append(f"{paint('fix:', 'cyan')} {printable(first.fix)}")
    lead = "a human can override:" if label == "block" else "by"
    lines += [paint(f"{lead} {finding.override}", "dim") for finding in shown if finding.override]
    return "\n".join(lines)
