"""A recommendation for each pending lesson. It only reads."""

from dataclasses import dataclass
from typing import cast

from leadtech_bmad_mcp.curation.inbox.file import INBOX_NAME
from leadtech_bmad_mcp.curation.lesson import Lesson
from leadtech_bmad_mcp.curation.results import Decision, Place, Relation
from leadtech_bmad_mcp.curation.triage.comparison import VERBATIM, Comparison, compare
from leadtech_bmad_mcp.curation.triage.scope import why_local, why_vague
from leadtech_bmad_mcp.curation.triage.targets import is_risk, knowledge_target, suggest_target
from leadtech_bmad_mcp.curation.wording import holds_secret
from leadtech_bmad_mcp.knowledge.entry import Entry
from leadtech_bmad_mcp.knowledge.index import Hit, Index, weigh_text
from leadtech_bmad_mcp.knowledge.library import open_library
from leadtech_bmad_mcp.knowledge.terms import terms
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.text import fold

_LEAST_SCORE = 0.15
_FAR_WEAKER = 0.6
_WORTH_A_LOOK = 0.4
# Among hundreds of rules or pending entries, some share a few words with any lesson.
_LEAST_COMPARED_SCORE = {"inbox": 0.3, "rule": 0.35}
_WHY_WEIGHT = 0.4
_SCORED = 20
_COMPARED = 5
_COMPARED_IN_INBOX = 3


@dataclass(frozen=True)
class Match:
    entry: Entry
    place: Place
    score: float
    comparison: Comparison


@dataclass(frozen=True)
class Assessment:
    lesson: Lesson
    decision: Decision
    reasons: list[str]
    target_file: str
    """Where it goes if the decision is followed."""
    new_entry_file: str
    """Where it goes if it is accepted."""
    matches: list[Match]
    """The one that decided first, then the closest."""

    @property
    def closest_lesson(self) -> Entry | None:
        """What it would be merged into."""
        return next((match.entry for match in self.matches if match.place == "knowledge"), None)


class Assessor:
    """Judges lessons against the base, the rules, the project's memory and the pending inbox, as they stand now."""

    def __init__(self, project: Project, pending: list[Lesson]) -> None:
        self.project = project
        self.library = open_library(project)
        self.pending = {lesson.id: lesson for lesson in pending}
        self.inbox = Index([_as_entry(lesson) for lesson in pending])

    def assess(self, lesson: Lesson) -> Assessment:
        local = why_local(lesson)
        query = dict.fromkeys(terms(lesson.why), _WHY_WEIGHT) | weigh_text(terms(lesson.advice))
        # What one project remembers may still be new to the team.
        origins = ("knowledge", "rule", "memory" if local and is_from(lesson, self.project.name) else "")
        hits = self.library.index.search(query, lambda entry: entry.origin in origins, candidates=_SCORED)[:_COMPARED]
        others = self.inbox.search(query, lambda entry: entry.id != lesson.id, candidates=_SCORED)[:_COMPARED_IN_INBOX]
        matches = [
            *(_match(lesson, hit, hit.entry.origin) for hit in hits if hit.score >= _LEAST_SCORE),
            *(_match(lesson, hit, "inbox") for hit in others if hit.score >= _LEAST_SCORE),
        ]
        matches.sort(key=lambda match: -match.score)
        decision, reason, decisive = self._decide(lesson, matches, local)
        asked = knowledge_target(lesson.target)
        target = new_entry_file = asked or suggest_target(lesson, hits)
        if decision == "project_memory":
            target = self.project.relative(self.project.memory_path)
        elif decision in ("merge", "duplicate") and decisive and decisive.place == "knowledge":
            target = decisive.entry.source
        reasons = [reason, *(_remarks(lesson, asked, matches) if decision == "integrate" else ())]
        matches.sort(key=lambda match: match is not decisive)
        return Assessment(lesson, decision, reasons, target, new_entry_file, matches)

    def _decide(self, lesson: Lesson, matches: list[Match], local: str | None) -> tuple[Decision, str, Match | None]:
        if holds_secret(f"{lesson.project}\n{lesson.target}\n{lesson.text}"):
            return "review", "It holds a secret. Revoke the secret, and edit it out before you accept.", None
        if not lesson.placed:
            return "review", "This text belongs to no entry.", None
        if lesson.why and not (lesson.proposal or lesson.title):
            return "review", "It says why, but proposes nothing.", None
        if vague := why_vague(lesson, bool(local)):
            return "reject", vague, None
        repeated = next((match for match in _that(matches, "repeats") if self._stands_for(match, lesson, local)), None)
        extended = next((match for match in _that(matches, "extends") if match.place == "knowledge"), None)
        agreed = repeated if repeated and repeated.place != "inbox" else extended
        # A copy of what the base says brings no new conflict into it.
        for match in [] if agreed and agreed.comparison == VERBATIM else _that(matches, "contradicts"):
            # A lesson that agrees with the base is not in doubt for a pending entry, or for a far weaker match.
            if not (agreed and (match.place == "inbox" or match.score < agreed.score * _FAR_WEAKER)):
                return "review", f"It may contradict {_named(match)}: {match.comparison.detail}.", match
        if repeated:
            return "duplicate", f"It repeats {_named(repeated)}.", repeated
        if local:
            return "project_memory", local, None
        for match in _that(matches, "resembles"):
            if match.place != "rule" and self._stands_for(match, lesson, local):
                own = match.comparison.detail and f" Its own words: {match.comparison.detail}."
                return "review", f"It rewords {_named(match)}, or changes it.{own}", match
        if extended:
            return "merge", f"It adds to {_named(extended)}: {extended.comparison.detail}.", extended
        return "integrate", f"A new {'risk' if is_risk(lesson) else 'pattern'}, of use to other projects.", None

    def _stands_for(self, match: Match, lesson: Lesson, local: str | None) -> bool:
        if match.place != "inbox":
            # A rule has the words of a project's habit, and never the habit itself.
            return not (local and match.place == "rule")
        other = self.pending[match.entry.id]
        is_earlier = not lesson.lines or other.lines[-1] < lesson.lines[-1]
        return is_earlier and other.placed and (not local or other.project == lesson.project)


def is_from(lesson: Lesson, project_name: str) -> bool:
    return not lesson.project or fold(lesson.project) == fold(project_name)


def _as_entry(lesson: Lesson) -> Entry:
    text = "\n\n".join(filter(None, (lesson.proposal, lesson.why and f"Why: {lesson.why}")))
    return Entry(lesson.id, lesson.title, text, lesson.proposal, source=INBOX_NAME, line=lesson.line)


def _match(lesson: Lesson, hit: Hit, place: str) -> Match:
    is_faint = hit.score < _LEAST_COMPARED_SCORE.get(place, 0) and lesson.proposal != hit.entry.advice
    comparison = Comparison("related") if is_faint else compare(lesson, hit.entry)
    return Match(hit.entry, cast(Place, place), hit.score, comparison)


def _that(matches: list[Match], relation: Relation) -> list[Match]:
    """Those of the base before those of the inbox."""
    found = [match for match in matches if match.comparison.relation == relation]
    return sorted(found, key=lambda match: (match.place == "inbox", match.place == "rule"))


def _named(match: Match) -> str:
    kinds = {"knowledge": "", "rule": "the rule ", "memory": "", "inbox": "the pending entry "}
    return f"{kinds[match.place]}`{match.entry.id}`"


def _remarks(lesson: Lesson, asked: str | None, matches: list[Match]) -> list[str]:
    remarks = [f"It goes further than {_named(match)}." for match in _that(matches, "extends")[:1]]
    if not remarks and matches and matches[0].score >= _WORTH_A_LOOK:
        remarks.append(f"Compare it with {_named(matches[0])}, which has many of its words.")
    if not lesson.why:
        remarks.append("It gives no reason.")
    if lesson.target and not asked:
        remarks.append("Its own target is no topic of the knowledge base, so another is suggested.")
    return remarks
