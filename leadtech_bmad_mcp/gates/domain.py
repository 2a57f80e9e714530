"""Which domains a story is about, from its words and the paths that it names."""

import re
from collections import Counter

from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.rulebook.loading import Rulebook
from leadtech_bmad_mcp.story.model import Story

# Folded, and singular.
_WORDS = {
    "backend": "backend endpoint controller controleur nestjs prisma drizzle typeorm mongoose express fastapi "
    "sqlalchemy django spring api dto migration sql postgres postgresql database webhook redis jwt middleware "
    "resolver serveur crud rls rpc",
    "frontend": "frontend react nextjs vue expo component composant page screen ecran css tailwind jsx tsx modal "
    "modale button bouton formulaire form ui render affichage zustand navigateur browser",
    "ux": "ux wireframe maquette figma accessibility accessibilite a11y wcag usability ergonomie parcours",
    "n8n": "n8n",
    "product": "prd roadmap persona kpi mvp pricing tarification marche market stakeholder",
    "workflow": "ci pipeline docker dockerfile deployment deploiement deploy lint eslint monorepo scaffold terraform "
    "readme documentation runbook",
}
_DOMAIN_OF = {word: domain for domain, words in _WORDS.items() for word in words.split()}
_PATHS = {
    "n8n": r"n8n",
    "workflow": r"^\.github/|dockerfile|docker-compose|\.tf$|\.sh$",
    "frontend": r"\.(?:tsx|jsx|vue|svelte|s?css|html)$|(?:^|/)(?:frontend|components|hooks|stores)/",
    "backend": r"\.(?:py|java|cs|go|php|rb|sql|prisma)$|\.(?:controller|module|guard|dto)\.ts$"
    r"|(?:^|/)(?:api|backend|server|functions|db|migrations)/",
}
# Each is common in other domains too, so it takes two.
_BACKEND_HINTS = "service route repository table schema query handler queue cron login session cookie"
_ROUTE = re.compile(r"\b(?:get|post|put|patch|delete) `?/\w")
# A client calls an API that is already there.
_CALLED = re.compile(
    r"\b(?:call\w*|fetch\w*|consum\w+|appel\w*|from|depuis) (?:the |l'|le )?(?:existing )?"
    r"(?:api\b|endpoint\b|`?(?:get|post|put|patch|delete) `?/\S*|`?/api/\S*)"
)
_MENTIONS_COUNTED = 4


def domains_of(story: Story, rulebook: Rulebook, given: str | None = None) -> list[str]:
    """The one that the call or the story states; else those that it seems to be about, the likeliest first."""
    if given:
        return [rulebook.domain(given)]
    stated = [word for word in re.findall(r"[\w-]+", fold(story.domain or "")) if word in rulebook.domains]
    return stated or _inferred(story, rulebook)


def _inferred(story: Story, rulebook: Rulebook) -> list[str]:
    own_domains = {domain: domain for domain in rulebook.domains if domain not in (*_WORDS, "common")}
    domain_of = _DOMAIN_OF | own_domains
    scores: Counter[str] = Counter()
    text = fold(story.plan).replace("back-end", "backend").replace("front-end", "frontend")
    text = _CALLED.sub(" ", text)
    counts = Counter(re.findall(r"[a-z0-9]+", text))
    for word, count in counts.items():
        if domain := domain_of.get(word) or domain_of.get(word.removesuffix("s")):
            # Nobody names n8n, or a project's own domain, in passing.
            scores[domain] += min(count, _MENTIONS_COUNTED) * (4 if word in ("n8n", *own_domains) else 1)
    scores["backend"] += min(len(_ROUTE.findall(text)), _MENTIONS_COUNTED)
    for path in story.named_paths:
        if domain := next((name for name, pattern in _PATHS.items() if re.search(pattern, path.lower())), None):
            scores[domain] += 2
    best = max(scores.values())
    if not best:
        return ["backend"] if len(counts.keys() & _BACKEND_HINTS.split()) > 1 else []
    return [domain for domain, score in scores.most_common() if score * 2 >= best]
