"""Chooses the few precedents that concern changed code most."""

from collections import Counter, defaultdict
from pathlib import PurePosixPath

from msgspec import Struct

from leadtech_bmad_mcp.knowledge.changed_code import ChangedCode
from leadtech_bmad_mcp.knowledge.evidence import Cue, Strength, best_cues
from leadtech_bmad_mcp.knowledge.faults import FaultKind, fault_kinds
from leadtech_bmad_mcp.knowledge.precedent import Precedent
from leadtech_bmad_mcp.knowledge.recurrence import story_of
from leadtech_bmad_mcp.knowledge.relevance import FEW_ENTRIES
from leadtech_bmad_mcp.knowledge.terms import terms_of_list

_SAME_SUBJECT = 0.5
_WORTH_OF_AN_UNSEEN_KIND = 0.75
_WORTH_OF_A_KIND_WITH_ROOM = 3
_WORTH_OF_A_LIKELY_KIND = 5


class Match(Struct, frozen=True):
    precedent: Precedent
    code: ChangedCode
    cue: Cue
    stories: int
    """In how many stories reviews found its kind of fault."""


def best_matches(precedents: list[Precedent], files: list[ChangedCode], limit: int) -> list[Match]:
    """Return the precedents that concern these files most, one for each subject."""
    origins = Counter(precedent.entry.origin for precedent in precedents)
    stories = {kind: _stories(findings) for kind, findings in _findings_by_kind(precedents).items()}
    matches = []
    for precedent in precedents:
        is_one_of_few = origins[precedent.entry.origin] <= FEW_ENTRIES
        for code, cue in best_cues(precedent, files, is_one_of_few):
            matches.append(Match(precedent, code, cue, stories.get(precedent.kind or "", 0)))
    chosen: list[Match] = []
    for match in sorted(matches, key=_rank, reverse=True):
        if len(chosen) < limit and not any(_repeats(match, other) for other in chosen):
            chosen.append(match)
    return chosen


def _rank(match: Match) -> tuple[bool, int, bool, int, float]:
    """Accepted lessons come first, then the strongest cues. Of one kind, the precedent most like the code is shown."""
    precedent = match.precedent
    kind = fault_kinds().get(precedent.kind or "")
    fitting = precedent.terms & match.code.terms
    if kind:
        fitting |= precedent.terms & terms_of_list(f"{kind.name} {kind.lesson}")
    likeness = len(fitting) / (len(precedent.terms) + 2)
    is_curated = precedent.entry.origin == "knowledge" and match.cue.strength > Strength.FAINT
    return is_curated, match.cue.strength, precedent.finding is None, match.stories, likeness


def _repeats(match: Match, chosen: Match) -> bool:
    one, other = match.precedent, chosen.precedent
    if one is other:
        return True
    if match.cue.strength == Strength.CHOSEN:
        return False
    if match.cue.line and match.code is chosen.code and match.cue.line == chosen.cue.line:
        return True
    if one.kind and one.kind == other.kind:
        return True
    if one.statement.banned and set(one.statement.banned) <= set(other.statement.banned):
        return True
    return len(one.terms & other.terms) > _SAME_SUBJECT * len(one.terms | other.terms)


def faults_with_room(precedents: list[Precedent], files: list[ChangedCode]) -> list[FaultKind]:
    """Return the kinds of fault that reviews found and that these files can have, the likeliest first.

    A kind that the code does not show must have been found in two stories, and in code like this.
    """
    weights: dict[str, float] = {}
    for kind_id, found in _findings_by_kind(precedents).items():
        kind = fault_kinds()[kind_id]
        stories = _stories(found)
        if any(code.line_of_fault(kind) for code in files):
            weights[kind_id] = stories * _WORTH_OF_A_LIKELY_KIND
        elif any(code.line_of_room(kind) for code in files):
            weights[kind_id] = stories * _WORTH_OF_A_KIND_WITH_ROOM
        elif stories > 1 and not (kind.code or kind.comments or kind.room):
            weights[kind_id] = stories
        elif stories > 1 and _was_found_in_such_files(kind, found, files):
            weights[kind_id] = stories * _WORTH_OF_AN_UNSEEN_KIND
    return [fault_kinds()[kind_id] for kind_id in sorted(weights, key=lambda kind_id: -weights[kind_id])]


def _findings_by_kind(precedents: list[Precedent]) -> dict[str, list[Precedent]]:
    findings: defaultdict[str, list[Precedent]] = defaultdict(list)
    for precedent in precedents:
        if precedent.kind and precedent.finding and precedent.title_names_kind:
            findings[precedent.kind].append(precedent)
    return findings


def _stories(findings: list[Precedent]) -> int:
    return len({story_of(finding.entry.source) for finding in findings})


def _was_found_in_such_files(kind: FaultKind, findings: list[Precedent], files: list[ChangedCode]) -> bool:
    """Tell whether a file that can have the fault is of a type, such as `.tsx`, in which reviews found it."""
    types = {PurePosixPath(path).suffix for finding in findings for path in finding.entry.paths[:1]}
    return any(PurePosixPath(code.file.path).suffix in types and code.is_a_place_for(kind) for code in files)
