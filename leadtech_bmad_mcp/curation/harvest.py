"""Turns what reviews found into proposals for the inbox: one for each subject, the most recurrent first."""

import contextlib
import datetime
import re
from collections import defaultdict

from msgspec import Struct

from leadtech_bmad_mcp.curation.archive import archive_folder, is_decided
from leadtech_bmad_mcp.curation.inbox.file import append_whole, inbox_bytes, inbox_path, inbox_text
from leadtech_bmad_mcp.curation.inbox.writer import as_entry
from leadtech_bmad_mcp.curation.lesson import Lesson
from leadtech_bmad_mcp.curation.propose import entry_after, header_name
from leadtech_bmad_mcp.curation.triage.assessment import Assessor
from leadtech_bmad_mcp.knowledge.faults import HARVEST_MARK, fault_kinds, harvest_marks
from leadtech_bmad_mcp.knowledge.precedent import Precedent
from leadtech_bmad_mcp.knowledge.precedents import read_precedents
from leadtech_bmad_mcp.knowledge.quotes import quote_of_code
from leadtech_bmad_mcp.knowledge.recurrence import Recurrence, recurrences, story_of, without_restatements
from leadtech_bmad_mcp.project.cache import digest
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import fold, printable, read_text, shorten
from leadtech_bmad_mcp.project.unread import Unread
from leadtech_bmad_mcp.project.writer import locked
from leadtech_bmad_mcp.story.reviews.model import FindingState, Severity

# A curator decides on these in one sitting.
_MOST_LESSONS = 25
# A fault that was found once is proposed only while the list is shorter than this.
_FEW_LESSONS = 10
_QUOTED_FINDINGS = 5
_QUOTE_WIDTH = 160
_MOST_NAMES = 3


class HarvestedFinding(Struct, frozen=True):
    path: str
    line: int
    severity: Severity | None
    text: str
    state: FindingState | None
    files: tuple[str, ...]


class LessonSource(Struct, frozen=True):
    path: str
    line: int


class HarvestedLesson(Struct, frozen=True):
    proposal: str
    why: str
    sources: list[LessonSource]
    stories: int
    already_there: bool
    """It is pending or was decided on, and is not added again."""


class Harvest(Struct, frozen=True):
    findings: list[HarvestedFinding]
    lessons: list[HarvestedLesson]
    unread: list[Unread]
    written: int = 0
    """How many lessons were added to the inbox."""

    @property
    def new_lessons(self) -> list[HarvestedLesson]:
        return [lesson for lesson in self.lessons if not lesson.already_there]


def harvest(project: Project, dry_run: bool) -> Harvest:
    precedents = read_precedents(project)
    subjects = _worth_proposing(recurrences(precedents.found))
    writes = bool(subjects) and not dry_run
    with locked(inbox_path(project)) if writes else contextlib.nullcontext():
        marks = _known_marks(project)
        lessons = [_harvested(project, subject, marks) for subject in subjects]
        result = Harvest(_findings(precedents.found), lessons, precedents.unread)
        if not (writes and result.new_lessons):
            return result
        _append(project, result.new_lessons)
    return replace(result, written=len(result.new_lessons))


def harvest_offer(project: Project) -> str | None:
    """Return a sentence that offers `leadtech harvest`, or None if it would add no fault that has come back."""
    recurrent = [lesson for lesson in harvest(project, dry_run=True).new_lessons if lesson.stories > 1]
    if not recurrent:
        return None
    faults = "1 fault" if len(recurrent) == 1 else f"{len(recurrent)} faults"
    return f"Reviews found {faults} in more than one story. Run `leadtech harvest` to propose a lesson for each."


def _findings(precedents: list[Precedent]) -> list[HarvestedFinding]:
    findings = []
    for precedent in without_restatements(precedents):
        found = precedent.finding
        if found and found.state != "dismissed":
            path = precedent.entry.source
            findings.append(HarvestedFinding(path, found.line, found.severity, found.text, found.state, found.files))
    return findings


def _worth_proposing(subjects: list[Recurrence]) -> list[Recurrence]:
    """Return the subjects that came back. A single finding holds beyond its story only if it is of a known kind."""
    recurrent = [subject for subject in subjects if subject.stories > 1 and _teaches(subject)]
    single = [subject for subject in subjects if subject.stories == 1 and subject.findings[0].title_names_kind]
    return recurrent[:_MOST_LESSONS] + single[: max(_FEW_LESSONS - len(recurrent), 0)]


def _teaches(subject: Recurrence) -> bool:
    """Tell a fault that came back from a wish or a remark that reviews repeat, and that nobody had to act on."""
    if subject.kind:
        return subject.findings[0].title_names_kind
    findings = [each.finding for each in subject.findings if each.finding]
    asked_for = [each for each in findings if not each.is_wish and each.state != "deferred"]
    return sum(bool(each.severity or each.state or each.files) for each in asked_for) > 1


def _harvested(project: Project, subject: Recurrence, known_marks: set[str]) -> HarvestedLesson:
    sources = [LessonSource(finding.entry.source, finding.entry.line) for finding in subject.findings]
    lesson = HarvestedLesson(_proposal(subject), _why(subject), sources, subject.stories, already_there=False)
    marks = {subject.kind, *map(_fingerprint, subject.findings)}
    # A curator who edits an entry may take its mark out, but the entry keeps its id.
    is_known = not known_marks.isdisjoint(marks) or is_decided(project, _as_lesson(project, lesson).content_id)
    return replace(lesson, already_there=is_known)


def _proposal(subject: Recurrence) -> str:
    """Return the lesson. Where the fault is to use a name, it gives those that came up in several stories."""
    if not (subject.kind and fault_kinds()[subject.kind].is_in_a_name):
        return printable(subject.lesson)
    stories: defaultdict[str, set[str]] = defaultdict(set)
    for finding in subject.findings:
        for span in re.findall(r"`[^`]{3,40}`", finding.entry.title):
            quote = quote_of_code(span.strip("`"))
            if quote and not quote.is_everyday and span not in subject.lesson:
                stories[span].add(story_of(finding.entry.source))
    spans = sorted((span for span in stories if len(stories[span]) > 1), key=lambda span: -len(stories[span]))
    if not spans:
        return printable(subject.lesson)
    return printable(f"{subject.lesson} Watch for {', '.join(spans[:_MOST_NAMES])}.")


def _why(subject: Recurrence) -> str:
    """Return the count, one finding of each of the first stories, and the marks by which a later run knows it."""
    by_story: dict[str, Precedent] = {}
    for finding in subject.findings:
        by_story.setdefault(story_of(finding.entry.source), finding)
    quoted = list(by_story.values())[:_QUOTED_FINDINGS]
    lines = [f"Reviews found this in {subject.stories} stories:" if subject.stories > 1 else "A review found this:"]
    for entry in (finding.entry for finding in quoted):
        lines.append(printable(f"- {shorten(entry.title, _QUOTE_WIDTH)} ({entry.source}:{entry.line})"))
    if subject.stories > len(quoted):
        lines.append(f"- and {subject.stories - len(quoted)} more")
    marks = [subject.kind] if subject.kind else list(dict.fromkeys(map(_fingerprint, quoted)))
    return "\n".join([*lines, "", f"{HARVEST_MARK} {' '.join(marks)}"])


def _fingerprint(finding: Precedent) -> str:
    """Return a name for a finding that holds when its line moves or its box is ticked."""
    return digest([fold(finding.entry.title)])[:6]


def _known_marks(project: Project) -> set[str]:
    """Return the marks of the harvested entries that are in the inbox, or were decided on."""
    texts = [inbox_text(inbox_bytes(inbox_path(project)))]
    texts += map(read_text, archive_folder(project).glob("*.md"))
    return {mark for text in texts for mark in harvest_marks(text)}


def _as_lesson(project: Project, harvested: HarvestedLesson) -> Lesson:
    today = datetime.date.today().isoformat()
    return Lesson(date=today, project=header_name(project.name), why=harvested.why, proposal=harvested.proposal)


def _append(project: Project, harvested: list[HarvestedLesson]) -> None:
    """Add the lessons to the inbox in one write."""
    assessor = Assessor(project, [])
    lessons = [_as_lesson(project, each) for each in harvested]
    # The quoted findings name the project's files, which would make any lesson look like one for this project alone.
    lessons = [replace(each, target=assessor.assess(replace(each, why="")).new_entry_file) for each in lessons]
    path = inbox_path(project)
    first, _ = entry_after(inbox_text(inbox_bytes(path)), lessons[0])
    append_whole(path, first + "".join(map(as_entry, lessons[1:])))
