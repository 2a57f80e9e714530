"""What a story is about: its terms, each by how much the story dwells on it."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from leadtech_bmad_mcp.knowledge.index import Weights
from leadtech_bmad_mcp.knowledge.terms import pairs, terms
from leadtech_bmad_mcp.story.model import Story

# What is out of scope, or was written after coding, says nothing of the work to do.
_EMPHASIS = {"intent": 2.0, "criteria": 1.5, "tasks": 1.0, "top": 1.0, "questions": 1.0, "notes": 0.5}
_TITLE_EMPHASIS = 5.0
# In a story of this many terms, one mention makes a term half as salient as it can be.
_TERMS_PER_MENTION = 200
_MOST_PASSAGES = 24


@dataclass(frozen=True)
class Subject:
    mentions: Weights
    salience: Weights
    """From 0 to 1. One mention is enough in a sentence, and means little in ten pages."""
    paths: Weights
    """1 for a file that a task works on; less for one that a long story only refers to."""
    breadth: float
    """From 0 for a sentence towards 1 for ten pages, which have a few words in common with any entry."""
    passages: list[Weights]
    """The terms of its criteria and main tasks, one by one. Each can raise a subject that the rest never mentions."""


def subject_of(story: Story) -> Subject:
    lines: defaultdict[float, list[str]] = defaultdict(list, {_TITLE_EMPHASIS: [story.title]})
    for _, role, line in story.prose:
        if role in _EMPHASIS:
            lines[_EMPHASIS[role]].append(line)
    if not story.prose:
        lines[1.0].append(story.plan)
    mentions: defaultdict[str, float] = defaultdict(float)
    size = 0.0
    for emphasis, group in lines.items():
        sequences = [terms(line) for line in group]
        size += emphasis * sum(map(len, sequences))
        for term, count in Counter(term for words in sequences for term in (*words, *pairs(words))).items():
            mentions[term] += emphasis * count
    half = size / _TERMS_PER_MENTION
    salience = {term: count**2 / (count**2 + half**2) for term, count in mentions.items()}
    breadth = half / (half + 1)
    worked_on = [path for task in story.tasks for path in task.files]
    paths = dict.fromkeys(story.named_paths, 1 - 0.75 * breadth) | dict.fromkeys(worked_on, 1.0)
    return Subject(dict(mentions), salience, paths, breadth, _passages(story))


def _passages(story: Story) -> list[Weights]:
    tasks = [task.text for task in story.tasks if not (task.depth or task.deferred or task.follow_up)]
    texts = [*(criterion.text for criterion in story.criteria), *tasks][:_MOST_PASSAGES]
    return [dict.fromkeys([*words, *pairs(words)], 1.0) for words in map(terms, texts)]
