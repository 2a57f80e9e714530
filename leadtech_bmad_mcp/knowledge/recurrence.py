"""Groups review findings by their subject, to show which faults come back."""

import functools
import math
import re
from collections import Counter, defaultdict

from msgspec import Struct

from leadtech_bmad_mcp.knowledge.faults import fault_kinds
from leadtech_bmad_mcp.knowledge.precedent import Precedent
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.story.reviews.model import FindingState

_STORY_NUMBER = re.compile(r"(?i)(?:[a-z]+[-_. ]){0,3}(\d{1,3})[-._](\d{1,3}[a-z]?(?:\.\d{1,2}[a-z]?)?)(?![\da-z])")
_ALIKE = 0.55
_FEWEST_SHARED_TERMS = 2
# A finding is compared with a bounded number of others, so that the work grows no faster than the reviews.
_RAREST_TERMS = 5
_LATEST_HOLDERS = 12
_FINDINGS_OF_A_REVIEW = 30
_SEVERITIES = ("critical", "high", "medium", None, "low")


class Recurrence(Struct, frozen=True):
    """The findings on one subject."""

    kind: str | None
    """The id of their kind of fault, or None for a subject of the project's own."""
    findings: list[Precedent]
    """The most typical first."""

    @property
    def stories(self) -> int:
        return len({story_of(finding.entry.source) for finding in self.findings})

    @property
    def lesson(self) -> str:
        """What to do about it, in a sentence or two."""
        if self.kind:
            return fault_kinds()[self.kind].lesson
        return f"Avoid this: {self.findings[0].entry.title}."


@functools.lru_cache(maxsize=4096)
def story_of(path: str) -> str:
    """Return one name for a story and the files of its reviews: `3.6` for `3-6-login.md` and `gates/3.6-login.yml`."""
    name = path.rpartition("/")[2]
    number = _STORY_NUMBER.match(name)
    if number:
        return f"{number[1]}.{number[2].lower()}"
    return re.sub(r"(?i)(?:[-._](?:code-)?review)?\.\w+$", "", path)


def without_story(precedents: list[Precedent], story_path: str | None) -> list[Precedent]:
    """Return the precedents other than the findings on one story, wherever they are written."""
    if story_path is None:
        return precedents
    story = story_of(story_path)
    citation = re.compile(r"(?i)\bstor(?:y|ies)[ -]" + re.escape(story).replace(r"\.", "[.-]") + r"\b")
    sources = {precedent.entry.source for precedent in precedents}
    own_files = {path for path in sources if story_of(path) == story}

    def is_own(precedent: Precedent) -> bool:
        source = precedent.entry.source
        return source in own_files or ("retro" in source and citation.search(precedent.entry.advice) is not None)

    return [precedent for precedent in precedents if not (precedent.finding and is_own(precedent))]


def without_restatements(precedents: list[Precedent]) -> list[Precedent]:
    """Return the findings, each once. An action item that restates a finding above it only gives that its state."""
    kept: list[Precedent] = []
    stateless: defaultdict[str, list[int]] = defaultdict(list)
    for precedent in precedents:
        if precedent.finding is None:
            continue
        above = stateless[precedent.entry.source]
        state = precedent.finding.state
        restated = [position for position in above[-_FINDINGS_OF_A_REVIEW:] if _is_alike(kept[position], precedent)]
        if state is None:
            above.append(len(kept))
        elif restated:
            above.remove(restated[0])
            kept[restated[0]] = _with_state(kept[restated[0]], state)
            continue
        kept.append(precedent)
    return kept


def _is_alike(one: Precedent, other: Precedent) -> bool:
    shared = len(one.terms & other.terms)
    return shared >= _FEWEST_SHARED_TERMS and shared > _ALIKE * min(len(one.terms), len(other.terms))


def _with_state(precedent: Precedent, state: FindingState) -> Precedent:
    return replace(precedent, finding=precedent.finding and replace(precedent.finding, state=state))


def recurrences(precedents: list[Precedent]) -> list[Recurrence]:
    """Return the findings by subject, the most recurrent first. Dismissed findings are in none."""
    findings = [each for each in precedents if each.finding and each.finding.state != "dismissed"]
    # A kind's word in a finding's details is most often said in passing.
    findings = [each if each.title_names_kind else replace(each, kind=None) for each in findings]
    findings.sort(key=lambda finding: finding.kind is None)
    neighbours = _Neighbours(findings)
    subjects: list[str | int] = []
    groups: defaultdict[str | int, list[Precedent]] = defaultdict(list)
    for position, finding in enumerate(findings):
        subject: str | int = finding.kind or position
        nearest = None if finding.kind else neighbours.nearest(finding)
        if nearest is not None:
            subject = subjects[nearest]
        subjects.append(subject)
        groups[subject].append(finding)
        neighbours.add(position)
    found = [Recurrence(members[0].kind, _typical_first(members)) for members in groups.values()]
    return sorted(found, key=_rank)


def _rank(recurrence: Recurrence) -> tuple[int, bool, int, int]:
    severities = [_SEVERITIES.index(each.finding.severity) for each in recurrence.findings if each.finding]
    return -recurrence.stories, recurrence.kind is None, -len(recurrence.findings), min(severities)


def _typical_first(findings: list[Precedent]) -> list[Precedent]:
    """Order findings by whether their title says the fault, then by how many of the others use their words."""
    holders = Counter(term for finding in findings for term in finding.terms)

    def typicality(finding: Precedent) -> tuple[bool, float]:
        return finding.title_names_kind, sum(holders[term] - 1 for term in finding.terms) / (len(finding.terms) + 3)

    return sorted(findings, key=typicality, reverse=True)


class _Neighbours:
    """Finds, among the findings added so far, the one whose words are most like another's."""

    def __init__(self, findings: list[Precedent]) -> None:
        self._findings = findings
        counts = Counter(term for finding in findings for term in finding.terms)
        self._worth = {term: math.log((len(findings) + 100) / count) for term, count in counts.items()}
        self._sizes = [self._weight(finding.terms) for finding in findings]
        self._holders: defaultdict[str, list[int]] = defaultdict(list)

    def add(self, position: int) -> None:
        for term in self._findings[position].terms:
            self._holders[term].append(position)

    def nearest(self, finding: Precedent) -> int | None:
        known = [term for term in finding.terms if term in self._holders]
        rarest = sorted(known, key=lambda term: (-self._worth[term], term))[:_RAREST_TERMS]
        candidates = {position for term in rarest for position in self._holders[term][-_LATEST_HOLDERS:]}
        size = self._weight(finding.terms)
        nearest, best = None, _ALIKE
        for position in sorted(candidates):
            shared = finding.terms & self._findings[position].terms
            # Two findings that only name the same code need not say the same of it.
            if len(shared) < _FEWEST_SHARED_TERMS or shared <= finding.name_terms:
                continue
            likeness = self._weight(shared) / math.sqrt(size * self._sizes[position])
            if likeness > best:
                nearest, best = position, likeness
        return nearest

    def _weight(self, terms: frozenset[str]) -> float:
        return math.fsum(self._worth[term] for term in terms)
