"""One real run of a project's tests."""

import os
import shlex
import tempfile
import time
from pathlib import Path

from msgspec import Struct

from leadtech_bmad_mcp.companions.child import Child, Ended, Listener
from leadtech_bmad_mcp.companions.director.command import REPORT, command_for
from leadtech_bmad_mcp.companions.director.reports import Case, Outcome, plain, read_report
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project


class SuiteRun(Struct, frozen=True):
    command: str
    seconds: float = 0
    cases: list[Case] = []
    problem: str | None = None
    """Why the cases are not the whole story."""

    def having(self, *outcomes: Outcome) -> list[Case]:
        return [case for case in self.cases if case.outcome in outcomes]

    @property
    def failures(self) -> list[Case]:
        return self.having("failed", "unloadable")

    @property
    def is_green(self) -> bool:
        return not (self.problem or self.failures)


async def run_suite(project: Project, limit: float, progress: Listener) -> SuiteRun:
    try:
        command = command_for(project)
    except LeadtechError as error:
        return SuiteRun("", problem=str(error))
    await progress(f"Running {plain(command.line)}")
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report")
        line = command.line.replace(REPORT, shlex.quote(str(report)))
        ended = await Child(["sh", "-c", line], project.root, _environment(report)).run(limit, progress)
        cases, problem = _outcome(ended, report, project.root, limit)
    return SuiteRun(plain(command.line), round(time.monotonic() - started, 2), cases, problem)


def _environment(report: Path) -> dict[str, str]:
    """Through its variable, pytest gets our options behind any wrapper, such as `make test`."""
    options = [f"--junitxml={report}", "--continue-on-collection-errors", "-o", f"cache_dir={report.parent}/cache"]
    return {
        **os.environ,
        "PYTEST_ADDOPTS": f"{os.environ.get('PYTEST_ADDOPTS', '')} {shlex.join(options)}",
        # Bytecode is trusted by the second of its source's change, and agents edit faster than that.
        "PYTHONDONTWRITEBYTECODE": "1",
        "NO_COLOR": "1",
    }


def _outcome(ended: Ended, report: Path, root: Path, limit: float) -> tuple[list[Case], str | None]:
    if ended.code is None:
        return [], f"The tests were stopped after {limit:g} s. Look for one that hangs, or raise `timeoutSeconds`."
    said = plain(f"{ended.output[-600:]}\n{ended.errors[-600:]}").strip()
    if not report.exists():
        hint = f"If it did run, make `test_command` write JUnit XML to {REPORT}."
        return [], f"The suite could not start: it ended with {ended.code} and no report. {hint}\n{said}".strip()
    try:
        cases = read_report(report, root)
    except LeadtechError as error:
        return [], str(error)
    outcomes = {case.outcome for case in cases}
    if outcomes <= {"skipped"}:
        return cases, "Every test was skipped." if cases else "The suite has no tests."
    if ended.code and outcomes <= {"passed", "skipped"}:
        return cases, f"No test failed, but the command ended with {ended.code}.\n{said}".strip()
    return cases, None
