"""What matters for a story: the patterns to follow, the risks to avoid and the rules that will judge it."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct

from leadtech_bmad_mcp.advice.audience import Audience
from leadtech_bmad_mcp.advice.results import TaskType
from leadtech_bmad_mcp.gates.domain import domains_of
from leadtech_bmad_mcp.gates.plan import EVERY_PLAN
from leadtech_bmad_mcp.gates.policy import Policy, load_policy
from leadtech_bmad_mcp.knowledge.entry import Entry
from leadtech_bmad_mcp.knowledge.index import Index
from leadtech_bmad_mcp.knowledge.library import open_library
from leadtech_bmad_mcp.knowledge.recurrence import story_of
from leadtech_bmad_mcp.knowledge.relevance import rank
from leadtech_bmad_mcp.knowledge.subject import subject_of
from leadtech_bmad_mcp.project.config import Settings
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.stack import named_in, project_stack, with_implied
from leadtech_bmad_mcp.project.unread import Unread
from leadtech_bmad_mcp.rulebook.model import Rule
from leadtech_bmad_mcp.story.model import Story

# A project's notes share its stories' words, and would crowd out the rest.
_MOST_NOTES = {"memory": 2, "standard": 3, "deferred": 3}


class Gate(Struct, frozen=True):
    entry: Entry
    blocks: bool
    judges_plan: bool
    is_due: bool
    """The story must act on it: it is about the story's subject, or it stops any plan that ignores it."""
    is_routine: bool
    """It checks every story alike, and stops none."""


class Brief(Struct, frozen=True):
    """Each list has the most relevant first."""

    domains: list[str]
    patterns: list[Entry]
    risks: list[Entry]
    gates: list[Gate]
    checked: set[str]
    """The ids of the rules that a gate checks by itself."""
    unread: list[Unread]


def brief_for(project: Project, story: Story, domain: str | None, task_type: TaskType | None) -> Brief:
    policy = load_policy(project)
    library = open_library(project)
    rules = policy.rulebook.rules
    audience = Audience(
        domains=domains_of(story, policy.rulebook, domain),
        is_stated=bool(domain) or story.domain in policy.rulebook.domains,
        rule_domains=frozenset(policy.rulebook.domains),
        stack=project_stack(project.root),
        named=with_implied(named_in(story.plan)),
        task_type=task_type,
    )

    def fit(entry: Entry) -> float:
        rule = rules.get(entry.id)
        if rule and (policy.level(rule) == "off" or _checks_the_story(rule)):
            return 0
        if entry.origin == "deferred" and _is_from_its_own_review(entry, story):
            return 0
        return audience.fit(entry)

    if story.plan.strip():
        relevant = rank(library.index, subject_of(story), fit)
    else:
        relevant = _essentials(audience, (entry for entry in library.index.entries if fit(entry)))
    relevant = list(_without_repeats(relevant))
    return Brief(
        domains=audience.domains,
        patterns=[entry for entry in relevant if not entry.is_risk],
        risks=[entry for entry in relevant if entry.is_risk],
        gates=_gates(policy, library.index, audience, relevant),
        checked={rule.id for rule in rules.values() if rule.match},
        unread=library.unread,
    )


def _is_from_its_own_review(deferred: Entry, story: Story) -> bool:
    """Tell whether an item was put off by this story's review, which names the story by its file or its number."""
    if story.path and story.path.rpartition("/")[2] in f"{deferred.heading} {deferred.text}":
        return True
    number = story_of(story.path or story.title)
    if not re.fullmatch(r"\d+\.[\w.]+", number):
        return False
    spellings = number.replace(".", "[.-]")
    return re.search(rf"(?<!\d)(?<!\d[.-]){spellings}(?![\da-z]|\.\d)", deferred.heading, re.IGNORECASE) is not None


def _checks_the_story(rule: Rule) -> bool:
    """Whether a rule is about how any story is written or recorded, so that no subject makes it more relevant."""
    conditions = [match.plan or match.changed for match in rule.match]
    return bool(conditions) and all(condition and condition.check for condition in conditions)


def _essentials(audience: Audience, entries: Iterable[Entry]) -> list[Entry]:
    """With no story to go by: the entries of the domain, the team's own first, one from each file in turn."""
    seen: Counter[str] = Counter()

    def turn(entry: Entry) -> tuple[int, bool]:
        seen[f"{entry.source}{entry.is_risk}"] += 1
        return seen[f"{entry.source}{entry.is_risk}"], entry.origin == "rule"

    domains = audience.domains or ["common"]
    curated = (entry for entry in entries if entry.domain in domains and entry.origin in ("knowledge", "rule"))
    return sorted(curated, key=turn)


def _without_repeats(entries: list[Entry]) -> Iterator[Entry]:
    """The first of the entries that say the same thing, and no more than a few notes."""
    said = set()
    origins: Counter[str] = Counter()
    for entry in entries:
        words = (entry.title.lower(), entry.advice.lower())
        if words in said:
            continue
        said.add(words)
        origins[entry.origin] += 1
        if origins[entry.origin] <= _MOST_NOTES.get(entry.origin, len(entries)):
            yield entry


def _gates(policy: Policy, index: Index, audience: Audience, relevant: list[Entry]) -> list[Gate]:
    """The rules that can stop the story, then those that flag what it touches, then those that check any story."""
    places = {entry.id: place for place, entry in enumerate(relevant)}
    # Phase 1 blocks nothing, but it is the rehearsal of the default phase.
    phase = max(policy.phase, Settings().phase)

    def can_stop(rule: Rule) -> bool:
        return policy.level(rule) == "block" or (rule.section == "blocking_rules" and rule.phase <= phase)

    def judges(rule: Rule) -> bool:
        in_domain = rule.domain in (*audience.domains, *EVERY_PLAN)
        if rule.judges_plan and not in_domain:
            return False
        is_standing = in_domain and (can_stop(rule) or _checks_the_story(rule))
        return rule.id in places or (is_standing and not audience.lacks(tuple(rule.stack)))

    def order(rule: Rule) -> tuple[float, int, bool]:
        return rule.phase if can_stop(rule) else math.inf, places.get(rule.id, len(places)), not rule.judges_plan

    rules = [rule for rule in policy.rulebook.rules.values() if rule.match and policy.level(rule) != "off"]
    return [
        Gate(
            index[rule.id],
            blocks=policy.level(rule) == "block",
            judges_plan=rule.judges_plan,
            is_due=rule.id in places or (rule.judges_plan and can_stop(rule)),
            is_routine=rule.id not in places and not can_stop(rule),
        )
        for rule in sorted(filter(judges, rules), key=order)
    ]
