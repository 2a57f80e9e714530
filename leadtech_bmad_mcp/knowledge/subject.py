"""What a story is about: its terms, each by how much the story dwells on it."""

from collections import defaultdict

from msgspec import Struct

from leadtech_bmad_mcp.knowledge.index import Query, query_of
from leadtech_bmad_mcp.knowledge.terms import terms
from leadtech_bmad_mcp.story.model import Story

# What is out of scope, or was written after coding, says nothing of the work to do.
_EMPHASIS = {"intent": 2.0, "criteria": 1.5, "tasks": 1.0, "top": 1.0, "questions": 1.0, "notes": 0.5}
_TITLE_EMPHASIS = 5.0
# In a story of this many terms, one mention gives a term half of its greatest weight.
_TERMS_PER_MENTION = 200
_MOST_PASSAGES = 24


class Subject(Struct, frozen=True):
    whole: Query
    """One mention is enough in a sentence, and means little in ten pages."""
    aim: frozenset[str]
    """The terms of its title and of what the user wants. There are none if it is a plain text."""
    passages: list[Query]
    """Its aim, criteria and main tasks, one by one. Each can raise a subject that the rest never mentions."""
    paths: dict[str, float]
    """1 for a file that a task works on; less for one that a long story only refers to."""


def subject_of(story: Story) -> Subject:
    mentions: defaultdict[str, float] = defaultdict(float)
    size = 0.0
    for line, emphasis in _emphasised_lines(story):
        words = terms(line)
        size += emphasis * len(words)
        for term in words:
            mentions[term] += emphasis
    half = size / _TERMS_PER_MENTION
    whole = {term: count**2 / (count**2 + half**2) for term, count in mentions.items()}
    # From 0 for a sentence towards 1 for ten pages.
    breadth = half / (half + 1)
    paths = dict.fromkeys(story.named_paths, 1 - 0.75 * breadth)
    for task in story.tasks:
        paths.update(dict.fromkeys(task.files, 1.0))
    passages = _passages(story)
    aim = terms(f"{story.title} . {_intent(story)}") if passages else []
    return Subject(whole, frozenset(aim), passages, paths)


def _emphasised_lines(story: Story) -> list[tuple[str, float]]:
    lines = [(story.title, _TITLE_EMPHASIS)]
    if not story.prose:
        lines.append((story.plan, 1.0))
    for _, role, line in story.prose:
        if role in _EMPHASIS:
            lines.append((line, _EMPHASIS[role]))
    return lines


def _intent(story: Story) -> str:
    return " ".join(line for _, role, line in story.prose if role == "intent")


def _passages(story: Story) -> list[Query]:
    texts = [_intent(story)]
    texts += [criterion.text for criterion in story.criteria]
    texts += [task.text for task in story.tasks if not (task.depth or task.deferred or task.follow_up)]
    return [query_of(text) for text in texts[:_MOST_PASSAGES] if text]
