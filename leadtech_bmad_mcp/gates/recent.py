"""Lately reported blocks, so that `leadtech override` can show a human what a fingerprint stands for."""

from typing import Any

from leadtech_bmad_mcp.gates.report import Finding, Report
from leadtech_bmad_mcp.project.cache import code_version, recall, store

_KEPT = 500


def remember_findings(report: Report) -> None:
    if report.blocking_issues:
        known = _recent()
        if not known.keys() >= (blocks := {found.fingerprint: vars(found) for found in report.blocking_issues}).keys():
            store(_slot(), dict(list((known | blocks).items())[-_KEPT:]))


def recent_finding(fingerprint: str) -> Finding | None:
    fields = _recent().get(fingerprint)
    return Finding(**fields) if fields else None


def _recent() -> dict[str, Any]:
    return recall(_slot()) or {}


def _slot() -> str:
    return f"blocks/{code_version()[:32]}"
