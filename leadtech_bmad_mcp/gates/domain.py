"""Which domains a story is about, from its words and the paths that it names."""

import functools
import re
from collections import Counter
from pathlib import Path

from msgspec import Struct

from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.project.word_file import read_word_file
from leadtech_bmad_mcp.rulebook.loading import Rulebook
from leadtech_bmad_mcp.story.model import Story

_ROUTE = re.compile(r"\b(?:get|post|put|patch|delete) `?/\w")
_MENTIONS_COUNTED = 4
_PATH_WEIGHT = 2
_RARE_NAME_WEIGHT = 4


class _Signs(Struct, frozen=True):
    """The content of `domains.yaml`."""

    words: dict[str, str]
    paths: dict[str, str]
    backend_hints: str
    api_call: str


def domains_of(story: Story, rulebook: Rulebook, given: str | None = None) -> list[str]:
    """Returns the domain that the call gives, else those that the story states, else those that it seems to have."""
    if given:
        return [rulebook.domain(given)]
    return stated_domains(story, rulebook) or inferred_domains(story, rulebook)


def stated_domains(story: Story, rulebook: Rulebook) -> list[str]:
    return [word for word in re.findall(r"[\w-]+", fold(story.domain or "")) if word in rulebook.domains]


def inferred_domains(story: Story, rulebook: Rulebook) -> list[str]:
    """Returns the domains that the plan's text points to, the likeliest first."""
    signs = _signs()
    text = fold(story.plan).replace("back-end", "backend").replace("front-end", "frontend")
    text = re.sub(signs.api_call, " ", text)
    counts = Counter(re.findall(r"[a-z0-9]+", text))
    scores = _word_scores(counts, rulebook)
    scores["backend"] += min(len(_ROUTE.findall(text)), _MENTIONS_COUNTED)
    for path in story.named_paths:
        domain = domain_of_path(path)
        if domain:
            scores[domain] += _PATH_WEIGHT
    best = max(scores.values())
    if best:
        return [domain for domain, score in scores.most_common() if score * 2 >= best]
    if len(counts.keys() & signs.backend_hints.split()) > 1:
        return ["backend"]
    return []


def domain_of_path(path: str) -> str | None:
    for domain, regex in _signs().paths.items():
        if re.search(regex, path.lower()):
            return domain
    return None


def _word_scores(counts: Counter[str], rulebook: Rulebook) -> Counter[str]:
    words = _signs().words
    own_domains = [domain for domain in rulebook.domains if domain not in (*words, "common")]
    domain_of = {}
    for domain, listed in words.items():
        domain_of.update(dict.fromkeys(listed.split(), domain))
    domain_of.update({domain: domain for domain in own_domains})

    scores: Counter[str] = Counter()
    for word, count in counts.items():
        found = domain_of.get(word) or domain_of.get(word.removesuffix("s"))
        if found is None:
            continue
        score = min(count, _MENTIONS_COUNTED)
        # Nobody names n8n, or a project's own domain, in passing.
        if word == "n8n" or word in own_domains:
            score *= _RARE_NAME_WEIGHT
        scores[found] += score
    return scores


@functools.cache
def _signs() -> _Signs:
    return _Signs(**read_word_file(Path(__file__).with_name("domains.yaml")))
