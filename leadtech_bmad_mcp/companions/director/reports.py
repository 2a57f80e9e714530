"""Reads a test runner's report: JUnit XML, or the JSON of Vitest and Jest."""

import re
from pathlib import Path
from typing import Literal
from xml.etree import ElementTree

from pydantic import ValidationError

from leadtech_bmad_mcp.companions.results import Record
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.text import MB, read_text, shorten
from leadtech_bmad_mcp.rulebook.secrets import redact

Outcome = Literal["passed", "failed", "skipped", "unloadable"]
"""`unloadable` is a whole file whose tests never ran, as when it imports what is not written yet."""
TestKey = tuple[str, str]
"""A test's file and name. An unloadable file has no name."""

_LIMIT = 64 * MB
_COLOUR = re.compile(r"\x1b\[[0-9;]*+m")
_JSON_OUTCOMES: dict[str, Outcome] = {"passed": "passed", "failed": "failed"}


class Case(Record):
    file: str
    name: str
    outcome: Outcome
    message: str = ""

    @property
    def key(self) -> TestKey:
        return self.file, self.name

    @property
    def id(self) -> str:
        return id_of(self.key)


class _JsonTest(Record):
    full_name: str
    status: str
    failure_messages: list[str] | None = None


class _JsonFile(Record):
    name: str
    status: str
    message: str | None = None
    assertion_results: list[_JsonTest]


class _JsonReport(Record):
    test_results: list[_JsonFile]


def read_report(path: Path, root: Path) -> list[Case]:
    text = read_text(path, _LIMIT).strip()
    try:
        if text.startswith("<"):
            return [_from_junit(element) for element in ElementTree.fromstring(text).iter("testcase")]
        return [case for file in _JsonReport.model_validate_json(text).test_results for case in _from_json(file, root)]
    except (ElementTree.ParseError, ValidationError) as error:
        raise LeadtechError("The report is neither JUnit XML nor the JSON of Vitest or Jest.") from error


def id_of(key: TestKey) -> str:
    return shorten("::".join(filter(None, key)), 300)


def plain(output: str) -> str:
    """A program's output as it may be shown and stored."""
    return redact(_COLOUR.sub("", output))


def _from_junit(element: ElementTree.Element) -> Case:
    file, name = element.get("classname", ""), element.get("name", "")
    fault = next((child for child in element if child.tag in ("failure", "error")), None)
    if fault is None:
        return Case(file=file, name=name, outcome="passed" if element.find("skipped") is None else "skipped")
    message, details = fault.get("message", ""), fault.text or ""
    # pytest reports a file that it could not collect as a case, with the cause last. Vitest names it after itself.
    if message == "collection failure":
        return Case(file=name, name="", outcome="unloadable", message=_brief(details.strip().rpartition("\n")[2]))
    if file == name:
        return Case(file=file, name="", outcome="unloadable", message=_brief(message or details))
    return Case(file=file, name=name, outcome="failed", message=_brief(message or details))


def _from_json(report: _JsonFile, root: Path) -> list[Case]:
    file = report.name.removeprefix(f"{root}/")
    cases = [
        Case(
            file=file,
            name=test.full_name.strip(),
            outcome=_JSON_OUTCOMES.get(test.status, "skipped"),
            message=_brief("".join(test.failure_messages or ()).partition("\n    at ")[0]),
        )
        for test in report.assertion_results
    ]
    if report.status == "failed" and not any(case.outcome == "failed" for case in cases):
        message = report.message or ""
        # Jest puts a page of advice ahead of a syntax error.
        cause = message[max(0, message.find("SyntaxError")) :]
        cases.append(Case(file=file, name="", outcome="unloadable", message=_brief(cause)))
    return cases


def _brief(message: str) -> str:
    return shorten(plain(message[:2000]), 240)
