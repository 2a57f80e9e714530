"""Follows each story, criterion or requirement of a spec to its tasks, their files, and the tests that ran."""

import posixpath
import re
from collections import defaultdict
from typing import Literal

from msgspec import Struct

from leadtech_bmad_mcp.companions.director.evidence import Evidence
from leadtech_bmad_mcp.companions.director.reports import Case
from leadtech_bmad_mcp.companions.director.spec import Requirement, Spec, SpecKind, SpecTask
from leadtech_bmad_mcp.companions.results import Record
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.sizing import ROOM, leading_items
from leadtech_bmad_mcp.project.text import shorten

Status = Literal["no-task", "no-file", "not-done", "no-test", "not-passing", "covered"]

_SHOWN = 6
_MOST_ITEMS = 1000
_TEST_AFFIX = re.compile(r"^tests?[_.-]|[_.-](?:test|spec|e2e)s?$|Tests?$")
# Such a name says nothing without its folder.
_COMMON_STEMS = ("index", "route", "page", "layout", "main", "mod", "__init__")
# `AC2`, `test_ac2_1_adds`, `US1-2` or `FR-001`.
_ID = re.compile(r"(?<![a-z0-9])(ac|us|ec|n?fr)[ _-]?(\d++[a-z]?(?:[._-]\d++)*+)(?![a-z0-9])", re.IGNORECASE)


class Trace(Record):
    id: str
    text: str
    status: Status
    inferred: bool
    """The spec does not tie tasks or files to this item, so those of the whole spec stand in."""
    tasks: list[str]
    open_tasks: int
    files: list[str]
    missing_files: list[str]
    tests: list[str]
    """The files of its tests."""
    passing_tests: int


class Coverage(Record):
    spec_path: str
    kind: SpecKind
    total: int
    covered: int
    problem: str | None
    """Why the tests did not run."""
    items: list[Trace]
    """Gaps first. Each list in an item shows its first few."""
    omitted: int


def require_traceable(spec: Spec) -> None:
    if max(len(spec.goals), len(spec.requirements), len(spec.tasks)) > _MOST_ITEMS:
        raise LeadtechError(f"{spec.path} is over the limit of {_MOST_ITEMS} criteria or tasks. Split it.")


def trace_spec(spec: Spec, evidence: Evidence) -> Coverage:
    tracer = _Tracer(spec, evidence)
    traces = [tracer.trace(goal) for goal in [*spec.goals, *spec.requirements]]
    traces.sort(key=lambda trace: trace.status == "covered")
    shown = leading_items(traces, ROOM - 2500)
    return Coverage(
        spec_path=spec.path,
        kind=spec.kind,
        total=len(traces),
        covered=sum(trace.status == "covered" for trace in traces),
        problem=evidence.run.problem,
        items=shown,
        omitted=len(traces) - len(shown),
    )


class _Result(Struct, frozen=True):
    """One test of the run."""

    path: str
    case: Case
    ids: set[str]
    """The ids of a spec that its name cites."""


class _Tracer:
    def __init__(self, spec: Spec, evidence: Evidence) -> None:
        self.spec = spec
        self.root = evidence.code.project.root
        self.tests = evidence.sides.tests
        self.by_name: defaultdict[str, list[str]] = defaultdict(list)
        for path in evidence.code.paths:
            self.by_name[posixpath.basename(path)].append(path)
        self.tests_by_subject: defaultdict[str, list[str]] = defaultdict(list)
        for path in self.tests:
            self.tests_by_subject[_subject(path)].append(path)
        self.results: defaultdict[str, list[_Result]] = defaultdict(list)
        for case in evidence.run.cases:
            file = evidence.path_of(case.file)
            if file:
                self.results[file].append(_Result(file, case, _ids_in(case.name)))
        self.ids_by_file = {path: _ids_in(text) for path, text in self.tests.items() if spec.name in text}
        """For the test files that mention the spec, the ids anywhere in their text."""
        self.unwritten = {case.key for case in evidence.unwritten}

    def trace(self, goal: Requirement) -> Trace:
        tasks, is_cited = self._tasks_of(goal)
        named = [path for task in tasks for path in task.files]
        # Work that nobody has done, or whose own files are missing, must not pass on the strength of the rest.
        borrows = bool(self.spec.listed_files) and not named and any(task.built for task in tasks)
        if borrows:
            named = self.spec.listed_files
        located = {path: self._locate(path) for path in named}
        present = list(dict.fromkeys(filter(None, located.values())))
        missing = [path for path, found in located.items() if not found]
        sources = [path for path in present if path not in self.tests]
        results = self._results_for(goal, present, is_cited)
        has_files = bool(sources or (present and not missing))
        return Trace(
            id=goal.id,
            text=shorten(goal.text, 100),
            status=self._status(tasks, has_files, results),
            inferred=borrows or not is_cited,
            tasks=[task.label for task in tasks[:_SHOWN]],
            open_tasks=sum(not task.built for task in tasks),
            files=sources[:_SHOWN],
            missing_files=missing[:_SHOWN],
            tests=list(dict.fromkeys(result.path for result in results))[:_SHOWN],
            passing_tests=sum(result.case.outcome == "passed" for result in results),
        )

    def _tasks_of(self, goal: Requirement) -> tuple[list[SpecTask], bool]:
        """Returns the goal's tasks, and whether they cite it. Where nothing is expected to, all tasks stand in."""
        citing = [task for task in self.spec.tasks if goal.id in task.serves]
        is_expected = self.spec.kind == "spec-kit" or any(task.serves for task in self.spec.tasks)
        if citing or (is_expected and goal.cited_by_tasks):
            return citing, True
        return self.spec.tasks, False

    def _results_for(self, goal: Requirement, files: list[str], is_cited: bool) -> list[_Result]:
        """Returns the tests whose name cites the goal. Without one, returns the other tests of the goal's files."""
        wanted = _ids_in(goal.id, with_parents=False)
        mentioning = [path for path, ids in self.ids_by_file.items() if wanted & ids]
        related = [path for path in files if path in self.tests]
        for path in files:
            related += self.tests_by_subject.get(_subject(path), [])
        results = [result for path in dict.fromkeys([*mentioning, *related]) for result in self.results[path]]
        citing = [result for result in results if wanted & result.ids]
        if citing:
            return citing
        if goal in self.spec.requirements and not is_cited:
            # Nothing ties this requirement to the files, so only a test file that names it can stand for it.
            return [result for result in results if wanted & _ids_in(self.tests.get(result.path, ""))]
        if goal in self.spec.requirements:
            return results
        return [result for result in results if not result.ids or _cites_only_requirements(result.ids)]

    def _status(self, tasks: list[SpecTask], has_files: bool, results: list[_Result]) -> Status:
        if not tasks:
            return "no-task"
        if not has_files:
            return "no-file"
        if not all(task.built for task in tasks):
            return "not-done"
        if all(result.case.key in self.unwritten for result in results):
            return "no-test"
        # A skipped test is a gap if it is this item's own. Beside passing tests of the same file, it is not.
        outcomes = {each.case.outcome for each in results if each.ids or each.case.outcome != "skipped"}
        return "covered" if outcomes == {"passed"} else "not-passing"

    def _locate(self, named: str) -> str | None:
        """A story may give a path from inside a package, or a bare name."""
        path = posixpath.normpath(named).removeprefix(f"{self.root}/")
        same_name = self.by_name.get(posixpath.basename(path), [])
        if path in same_name:
            return path
        return next((each for each in same_name if each.endswith(f"/{path}")), None)


def _ids_in(text: str, with_parents: bool = True) -> set[str]:
    """Returns the ids in one spelling. A scenario such as `US1-2` also cites its story, `US1`."""
    ids: set[str] = set()
    for prefix, numbers in _ID.findall(text.lower()):
        parts = [part.lstrip("0") for part in re.split(r"[._-]", numbers)]
        shortest = 1 if with_parents else len(parts)
        ids.update(prefix + ".".join(parts[:length]) for length in range(shortest, len(parts) + 1))
    return ids


def _cites_only_requirements(ids: set[str]) -> bool:
    return all(each.startswith(("fr", "nfr")) for each in ids)


def _subject(path: str) -> str:
    """Returns the same for a file and its test: `cart` for `cart.ts`, `cart.test.ts` and `test_cart.py`."""
    *folders, name = path.split("/")
    stem = _TEST_AFFIX.sub("", posixpath.splitext(name)[0])
    if stem in _COMMON_STEMS:
        parents = [folder for folder in folders if folder != "__tests__"]
        stem = "".join([*parents[-1:], stem])
    return re.sub(r"[\W_]", "", stem.lower())
