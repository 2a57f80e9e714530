"""Which file of the knowledge base a lesson belongs in."""

import functools
import re
from collections import Counter
from pathlib import PurePosixPath

from leadtech_bmad_mcp.curation.lesson import Lesson
from leadtech_bmad_mcp.curation.triage.claims import is_negative, is_statement, main_part, sentences
from leadtech_bmad_mcp.curation.vocabulary import phrases, vocabulary
from leadtech_bmad_mcp.knowledge.index import Hit
from leadtech_bmad_mcp.knowledge.terms import terms
from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.story.markdown import read_outline

TARGET_FORM = "knowledge/<domain>/<patterns or risques>/<topic>.md"

_TARGET = re.compile(r"(?:^|/)(?:knowledge/|^)([\w-]{1,40})/(patterns|risques)/(\w[\w.-]{0,80}\.md)(?![\w/])")
_CONTRAST = re.compile(r", (?=not|never|pas|jamais)")
_NEIGHBOUR_SCORE = 0.3
_ADVICE_WEIGHT = 2
_SHORTEST_FACT = 5


def knowledge_target(written: str) -> str | None:
    """A target as a path from the base, if it names a topic's file. Agents put the base's own path before it."""
    found = _TARGET.search(written.replace("\\", "/"))
    if not found or ".." in written or found[3].lower() in ("readme.md", "index.md"):
        return None
    return "knowledge/{}/{}/{}".format(*found.groups())


def is_risk(lesson: Lesson) -> bool:
    """A risk warns against something, or tells how it behaves; a pattern says what to do."""
    outline = read_outline(lesson.proposal)
    title = lesson.title or next((heading.title for heading in outline.headings), "")
    if fold(title).startswith("pattern"):
        return False
    prose = "\n".join(line for line in outline.prose if not line.startswith("#"))
    openings = (phrases("alternatives").split(main_part(text), 1)[0] for text in (title, *sentences(prose)[:1]))
    if any(is_negative(_CONTRAST.split(opening)[0]) for opening in openings):
        return True
    first = "".join(map(main_part, sentences(prose)[:1]))
    is_fact = len(first.split()) >= _SHORTEST_FACT and is_statement(first) and not phrases("benefits").search(first)
    return is_fact and not title


def suggest_target(lesson: Lesson, hits: list[Hit]) -> str:
    """Beside its closest neighbour, so that the team's own topics win over the usual ones."""
    bucket = "risques" if is_risk(lesson) else "patterns"
    neighbour = next((hit for hit in hits if hit.entry.origin == "knowledge"), None)
    if neighbour and neighbour.score >= _NEIGHBOUR_SCORE:
        place = f"knowledge/{neighbour.entry.domain}/{bucket}/{PurePosixPath(neighbour.entry.source).stem}.md"
        if knowledge_target(place):
            return place
    votes: Counter[str] = Counter()
    for text, points in ((lesson.advice, _ADVICE_WEIGHT), (lesson.why, 1)):
        said = set(terms(text))
        votes.update({topic: points * len(words & said) / len(words) ** 0.25 for topic, words in _topics().items()})
    topic, points = votes.most_common(1)[0]
    domain, _, name = (topic if points else "common/general").partition("/")
    return f"knowledge/{domain}/{bucket}/{name}.md"


@functools.cache
def _topics() -> dict[str, set[str]]:
    return {
        topic: {term for word in words.split() for term in terms(word)}
        for topic, words in vocabulary()["topics"].items()
    }
