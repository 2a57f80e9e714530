"""Which file of the knowledge base a lesson belongs in."""

import re
from collections import defaultdict
from pathlib import PurePosixPath

from leadtech_bmad_mcp.curation.lesson import Lesson
from leadtech_bmad_mcp.knowledge.entry import Entry
from leadtech_bmad_mcp.knowledge.index import Found
from leadtech_bmad_mcp.knowledge.terms import terms, terms_of_list, weight
from leadtech_bmad_mcp.knowledge.vocabulary import phrases, vocabulary
from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.story.markdown import read_outline

TARGET_FORM = "knowledge/<domain>/<patterns or risques>/<topic>.md"

_TARGET = re.compile(r"(?:^|/)(?:knowledge/|^)([\w-]{1,40})/(patterns|risques)/(\w[\w.-]{0,80}\.md)(?![\w/])")
_FIRST_CLAUSE = re.compile(r"(?s).*?(?=[.!?;,:](?:\s|$)|\n\n|$)")
_RULE_WEIGHT = 1.0
_ADVICE_WEIGHT = 2


def knowledge_target(written: str) -> str | None:
    """A target as a path from the base, if it names a topic's file. Agents put the base's own path before it."""
    found = _TARGET.search(written.replace("\\", "/"))
    if not found or ".." in written or found[3].lower() in ("readme.md", "index.md"):
        return None
    return "knowledge/{}/{}/{}".format(*found.groups())


def is_risk(lesson: Lesson) -> bool:
    """Return whether a lesson's title or first clause holds a word of warning. It only suggests a folder."""
    outline = read_outline(lesson.proposal)
    title = lesson.title or next((heading.title for heading in outline.headings), "")
    if fold(title).startswith("pattern"):
        return False
    prose = "\n".join(line for line in outline.prose if not line.startswith("#"))
    first_clause = _FIRST_CLAUSE.findall(prose.strip())[0]
    return phrases("risks").search(fold(f"{title}\n{first_clause}")) is not None


def suggest_target(lesson: Lesson, beside: Entry | None, rules: list[Found]) -> str:
    """The topic of the entry that a lesson belongs `beside`, else the one that its words and `rules` point to."""
    bucket = "risques" if is_risk(lesson) else "patterns"
    if beside:
        target = f"knowledge/{beside.domain}/{bucket}/{PurePosixPath(beside.source).stem}.md"
        if knowledge_target(target):
            return target
    domain, _, name = _usual_topic(lesson, rules).partition("/")
    return f"knowledge/{domain}/{bucket}/{name}.md"


def _usual_topic(lesson: Lesson, rules: list[Found]) -> str:
    """A topic of the vocabulary, as `domain/name`. The nearest rules vote for their domain."""
    by_domain: defaultdict[str, float] = defaultdict(float)
    for rule in rules:
        by_domain[rule.entry.domain] += _RULE_WEIGHT * rule.score / len(rules)
    advice, why = set(terms(lesson.advice)), set(terms(lesson.why))
    votes = {"common/general": 0.0}
    for domain, points in by_domain.items():
        votes[f"{domain}/general"] = points
    for topic, words in vocabulary().topics.items():
        own_terms = terms_of_list(words)
        points = _ADVICE_WEIGHT * weight(own_terms & advice) + weight(own_terms & why)
        if points:
            votes[topic] = points + by_domain[topic.partition("/")[0]]
    return max(votes, key=votes.__getitem__)
