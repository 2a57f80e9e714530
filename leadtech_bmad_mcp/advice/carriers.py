"""The changed code and tests that seem to carry each acceptance criterion. It compares words, and proves nothing."""

import math
import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from leadtech_bmad_mcp.change.masks import Masks
from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.codebase.routes.model import Route
from leadtech_bmad_mcp.codebase.routes.urls import may_match, url_of
from leadtech_bmad_mcp.knowledge.relevance import is_same_file
from leadtech_bmad_mcp.knowledge.terms import common_terms, terms
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.story.model import Criterion, Story
from leadtech_bmad_mcp.story.paths import named_paths

_PASSAGE_LINES = 30
_LINE_WIDTH = 300
# Past these, the work would grow with a huge change and tell no more.
_MOST_FILES = 150
_MOST_PASSAGES_OF_A_FILE = 40
MOST_CRITERIA = 60
_CITATION = re.compile(r"\b(?:AC|CA)[ #_-]{0,2}(\d+(?:\.\d+){0,3})\b")
_REQUEST = re.compile(r"\b(GET|POST|PUT|PATCH|DELETE)[` ]{1,3}(/[\w/:{}\[\]-]*+)")
_UNDONE = re.compile(r"\b(?:TODO|FIXME)\b")

# A file's evidence is the share of the criterion's words that one passage of it holds, and these on top.
_ENOUGH = 0.33
_NAMED_BY_THE_CRITERION = 0.3
_NAMED_BY_ITS_TASK = 0.17
_CITES_THE_CRITERION = 0.2
_WORDS_IN_THE_PATH = 0.4
_COMMON_WORTH = 0.4
_COMMENT_WORTH = 0.7
# A word that so many criteria have, and no file, belongs to their formula, as in "when the request is handled".
_FORMULA_USES = 3
# No code repeats every word of a long criterion.
_LENGTH_ALLOWANCE = 0.8
# Documents and settings speak of much that they do not do.
_KIND_WORTH = {"source": 1.0, "test": 1.0, "config": 0.8, "docs": 0.6}
_ENOUGH_FOR_ANOTHER = 0.22
_NEARLY_AS_GOOD = 0.85
_MOST_CODE = 3
_MOST_TESTS = 1


class Spot(Struct, frozen=True):
    path: str
    line: int | None


class Carriers(Struct, frozen=True):
    code: list[Spot]
    tests: list[Spot]
    of_its_tasks: list[Spot]
    """The changed code that its tasks name. It is all there is to go by where the code is in other words."""

    def first_of_each(self) -> "Carriers":
        return Carriers(self.code[:1], self.tests[:1], self.of_its_tasks[:1])


class _Passage(Struct, frozen=True):
    """Some added lines that follow each other."""

    lines: dict[int, set[str]]
    """The terms of each line's code, by its number."""
    terms: set[str]
    remarks: set[str]
    """The terms that only its comments have."""
    cited: set[str]
    """The ids of the criteria that it cites, as in `AC3`."""


class _File(Struct, frozen=True):
    change: FileChange
    path_terms: set[str]
    passages: list[_Passage]


class _Candidate(Struct, frozen=True):
    spot: Spot
    evidence: float
    terms: set[str]
    """Those of its path and of its best passage."""


def carriers_of(story: Story, changed: list[FileChange], routes: list[Route]) -> list[Carriers]:
    """Return the carriers of each of the story's first criteria, in their order. `routes` are those of the files."""
    changed = sorted(changed, key=lambda file: -_KIND_WORTH[file.kind])[:_MOST_FILES]
    files = [_File(file, set(terms(file.path)), list(_passages(file))) for file in changed]
    criteria = story.criteria[:MOST_CRITERIA]
    wordings = [set(terms(criterion.text)) for criterion in criteria]
    in_criteria = Counter(term for wording in wordings for term in wording)
    in_files: Counter[str] = Counter()
    for file in files:
        in_files.update(file.path_terms.union(*(passage.terms for passage in file.passages)))
    found = []
    for criterion, wording in zip(criteria, wordings, strict=True):
        worths = {term: _worth(term, in_criteria[term], in_files[term] / len(files)) for term in wording}
        carriers = _Search(story, criterion, worths).carriers(files)
        handlers = _handlers(criterion, routes)
        others = [spot for spot in carriers.code if all(spot.path != handler.path for handler in handlers)]
        found.append(replace(carriers, code=(handlers + others)[:_MOST_CODE]))
    return found


def _handlers(criterion: Criterion, routes: list[Route]) -> list[Spot]:
    """Return the routes that a criterion names, as in `GET /api/orders/:id`."""
    spots = []
    for method, url in _REQUEST.findall(criterion.text):
        named = [route for route in routes if route.takes(method) and may_match(route.url, url_of(url))]
        spots += [Spot(route.path, route.line) for route in named[:1]]
    return list(dict.fromkeys(spots))


def _worth(term: str, criteria: int, share_of_files: float) -> float:
    """A word that many criteria or many files have is the story's subject, and tells no criterion from another."""
    if criteria >= _FORMULA_USES and not share_of_files:
        return 0
    worth = (1 - share_of_files / 2) / math.sqrt(criteria)
    if term in common_terms():
        worth *= _COMMON_WORTH
    return worth


def _passages(file: FileChange) -> Iterator[_Passage]:
    lines = file.after.split("\n")
    code_lines = Masks(file.after, file.language).view("code-and-strings").split("\n")
    added = list(range(len(lines)))
    if file.status != "added":
        added = [position for hunk in file.hunks for position in range(hunk.start, hunk.end)]
    for start in range(0, len(added), _PASSAGE_LINES)[:_MOST_PASSAGES_OF_A_FILE]:
        positions = [each for each in added[start : start + _PASSAGE_LINES] if not _UNDONE.search(lines[each])]
        by_line = {position + 1: set(terms(code_lines[position][:_LINE_WIDTH])) for position in positions}
        code_terms: set[str] = set().union(*by_line.values())
        commented = [lines[each][:_LINE_WIDTH] for each in positions if lines[each] != code_lines[each]]
        remarks = set(terms("\n".join(commented))) - code_terms
        cited = {name for position in positions for name in _CITATION.findall(lines[position])}
        if by_line:
            yield _Passage(by_line, code_terms, remarks, cited)


class _Search:
    """The search for one criterion."""

    def __init__(self, story: Story, criterion: Criterion, worths: dict[str, float]) -> None:
        self._id = criterion.id
        self._worths = worths
        total = math.fsum(worths.values())
        self._whole = max(min(total, total**_LENGTH_ALLOWANCE), _COMMON_WORTH)
        self._named = named_paths(criterion.text)
        self._named_by_tasks = [path for task in story.tasks if criterion.id in task.criteria for path in task.files]

    def carriers(self, files: list[_File]) -> Carriers:
        code = [file for file in files if file.change.kind != "test"]
        tests = [file for file in files if file.change.kind == "test"]
        named = [Spot(file.change.path, None) for file in code if self._is_named_by_a_task(file.change.path)]
        return Carriers(self._best(code, _MOST_CODE), self._best(tests, _MOST_TESTS), named[:_MOST_CODE])

    def _best(self, files: list[_File], limit: int) -> list[Spot]:
        """Return the best file, then those that hold a part of the criterion which the better ones lack."""
        candidates = sorted(map(self._candidate, files), key=lambda candidate: -candidate.evidence)
        spots: list[Spot] = []
        covered: set[str] = set()
        for candidate in candidates:
            if candidate.evidence < _ENOUGH or len(spots) == limit:
                break
            is_rival = candidate.evidence >= _NEARLY_AS_GOOD * candidates[0].evidence and len(spots) < 2
            if is_rival or self._share(candidate.terms - covered) >= _ENOUGH_FOR_ANOTHER:
                spots.append(candidate.spot)
                covered |= candidate.terms
        return spots

    def _candidate(self, file: _File) -> _Candidate:
        path = file.change.path
        evidence = _WORDS_IN_THE_PATH * self._share(file.path_terms)
        held = set(file.path_terms)
        line = None
        if file.passages:
            best = max(file.passages, key=self._passage_evidence)
            evidence += self._passage_evidence(best)
            held |= best.terms
            # A comment at the top of a file may list all the criteria, so the line is one of code.
            code = max(file.passages, key=lambda passage: self._share(passage.terms))
            line = max(code.lines, key=lambda number: self._share(code.lines[number]))
        if self._is_named_by_a_task(path):
            evidence += _NAMED_BY_ITS_TASK
        evidence *= _KIND_WORTH[file.change.kind]
        if any(f"/{path}".endswith(f"/{named}") for named in self._named):
            evidence += _NAMED_BY_THE_CRITERION
        return _Candidate(Spot(path, line), evidence, held)

    def _is_named_by_a_task(self, path: str) -> bool:
        return any(is_same_file(path, named) for named in self._named_by_tasks)

    def _passage_evidence(self, passage: _Passage) -> float:
        evidence = self._share(passage.terms) + _COMMENT_WORTH * self._share(passage.remarks)
        if self._id in passage.cited:
            evidence += _CITES_THE_CRITERION
        return evidence

    def _share(self, present: set[str]) -> float:
        return math.fsum(self._worths[term] for term in self._worths.keys() & present) / self._whole
