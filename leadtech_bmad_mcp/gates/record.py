"""The few lines that trace a gate's result in a story."""

import time
from collections import Counter
from pathlib import Path

from leadtech_bmad_mcp.gates.report import Finding, Report
from leadtech_bmad_mcp.project.text import printable, shorten
from leadtech_bmad_mcp.rulebook.secrets import redact


def timestamp() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def gate_record(report: Report, tool: str, digest: str, decision: str | None) -> str:
    decisions = [redact(decision)] if decision else []
    decisions += [f"`{finding.rule}` overridden by {finding.override}" for finding in report.overridden]
    fields = {
        "Timestamp": timestamp(),
        "Digest": digest,
        "must_do": _first_few(report.must_do, 140) or "none",
        "red_flags": _rule_counts(report.red_flags),
        "blocking_issues": _rule_counts(report.blocking_issues),
        "Decision": _first_few(decisions, 400) or "pending",
    }
    return f"- Tool: {tool}: {report.verdict}\n" + "".join(f"  - {name}: {text}\n" for name, text in fields.items())


def write_record(story: Path, report: Report) -> None:
    from leadtech_bmad_mcp.project.writer import rewrite
    from leadtech_bmad_mcp.story.record import with_record

    outcome = report.gate_record.partition("\n")[0].removeprefix("- Tool: ")
    rewrite(story, lambda data: with_record(data, str(story), report.gate_record, f"{outcome}, {timestamp()}"))


def _first_few(lines: list[str], width: int) -> str:
    # `<` would open a tag or a comment in the story.
    shown = [printable(shorten(line, width)).replace("<", "&lt;") for line in lines[:3]]
    return "; ".join(shown) + (f"; and {len(lines) - 3} more" if len(lines) > 3 else "")


def _rule_counts(findings: list[Finding]) -> str:
    counts = list(Counter(finding.rule for finding in findings).items())
    shown = [f"`{rule}`" + (f" x{count}" if count > 1 else "") for rule, count in counts[:30]]
    return ", ".join(shown) + (f", and {len(counts) - 30} more" if len(counts) > 30 else "") or "none"
