"""Whether a plan builds on the contracts that a project's parts share."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.project.shared_package import find_shared_packages
from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.regexes import compiled
from leadtech_bmad_mcp.rulebook.subjects import Plan

# All of it is matched against folded text.
_THING = r"(?:contract|contrat|type|typing|schema|dto|interface|model|modele|enum)s?"
_ADJECTIVE = r"(?:(?:api|zod|typescript|ts|pydantic|validation|domain|request|response|data)[ /-]+){0,2}"
_CONTRACTS = "|".join(
    [
        rf"\b(?:shared|common)[ _-]+{_ADJECTIVE}{_THING}\b",
        r"\bshared[ -](?:package|lib|library|workspace)\b|\b(?:contracts?|types) package\b",
        rf"\b{_THING} +{_ADJECTIVE}(?:shared|partage|commun)e?s?\b",
        r"\b(?:package|paquet|librairie) +(?:partagee?|shared)\b",
        r"\bapi[ -]contracts?\b|\bcontrats? +(?:d'|de l')?api\b|\bcontracts?[ -]first\b|\bopen-?api\b",
        r"\bswagger[ .](?:json|ya?ml|spec|doc)|\w\.proto\b|\bschema\.graphql\b|\bgraphql schema\b",
        r"(?:\b(?:packages|libs)/|@[\w.-]+/)(?:[\w.]+-)?(?:shared|contracts?|types|schemas)\b",
        r"\bshared/(?:src/)?(?:type|schema|contract|dto)s?\b",
    ]
)
_CONTRACT = r"\bcontrac?ts?\b"
_AFFECT = r"(?:affect|chang|touch|alter|modif|impact|concern|involv|updat)\w*"
_UNAFFECTED = "|".join(
    [
        rf"\b(?:no|aucun|aucune|pas de|sans)\b(?: +[\w'-]+){{0,3}} +{_CONTRACT}(?: +[\w'-]+){{0,3}} +{_AFFECT}",
        rf"(?:\b(?:no|not|nor|never|without|aucun|aucune|pas d[e']|sans|ne|n')|n't)(?: *\w+)? *{_AFFECT}"
        rf"(?: +[\w'-]+){{0,4}} +{_CONTRACT}",
        rf"{_AFFECT} +no\b(?: +[\w-]+){{0,2}} +{_CONTRACT}|{_AFFECT} +aucun +{_CONTRACT}",
        rf"{_CONTRACT}[^.\n]{{0,30}}\b(?:un{_AFFECT}|(?:not|pas|non) {_AFFECT}|inchanges?|n/a|none|aucun)\b",
    ]
)
_FILLER = (
    r"(?:[ `*']+(?:the|our|any|all|existing|these|those|of|from|in|on|to|using|use|importing|reusing"
    r"|l|le|la|les|des|de|du|d|aux?|pas|utiliser|importer))*[ `*']*"
)
# Said just before the contracts are named.
_GOES_AROUND = re.compile(
    r"(?:\b(?:bypass|skip|ignor|duplicat|cop(?:y|ie)|redefin|redeclar|re-?creat|avoid|fork|contourn|dupliqu|recopi)\w*"
    r"(?: +(?:the +|les? +)?(?:\w+ +)?(?:type|dto|schema|interface|contract|enum)s?(?= +(?:from|of|de|du)\b))?"
    r"|\b(?:instead of|rather than|without|au lieu|plutot que|sans)"
    r"|(?:\bnot|n't|\bnever|\bno need to) +(?:be +)?(?:use|using|import|importing|reuse|rely|go through)"
    r"|\bn' ?(?:utilis|import)\w+ pas|\bne pas (?:utiliser|importer|reutiliser))"
    rf"{_FILLER}$"
)
_FORBIDS = re.compile(
    r"(?:\b(?:not|never|no|avoid\w*|without|instead of|rather than|pas|jamais|sans|evit\w+|au lieu|plutot)|n't)"
    r"\b[^.;:]{0,25}$"
)
_COPIED = re.compile(
    r"[`* ]*(?:will be|are|is|seront|sera|sont|est) (?:bypass|duplicat|copi|redefin|ignor|dupliqu|contourn)"
)


def unreferenced(plan: Plan) -> Iterator[Hit]:
    project = plan.project
    packages = project.config.settings.shared_contracts or find_shared_packages(project.root)
    # A plan names `packages/types` also where the monorepo is one folder down.
    names = [re.escape("/".join(fold(name).split("/")[-2:])) for name in packages]
    text = plan.folded
    mentions = [found.span() for found in compiled("|".join([*names, _CONTRACTS])).finditer(text)]
    for start, end in mentions:
        if _goes_around(text, start, end):
            # Keeping one thing out of a package that the plan otherwise uses may be a sound choice.
            is_choice = len(mentions) > 1 and re.search(r"(?:instead of|rather than)\W+(?:in\W+)?$", text[:start][-30:])
            yield plan.hit(start, "it goes around them")._replace(certain=not is_choice)
            return
    if not mentions and not compiled(_UNAFFECTED).search(text):
        yield Hit(plan.story.path, detail=f"this project keeps them in {packages[0]}" if packages else "")


def _goes_around(text: str, start: int, end: int) -> bool:
    before = text[max(start - 120, 0) : start].rpartition("\n")[2]
    said = _GOES_AROUND.search(before)
    if said is None:
        return _COPIED.match(text, end) is not None
    # "Do not duplicate the shared types" and "no change without the shared types" say the opposite.
    if _FORBIDS.search(before[: said.start()]):
        return False
    # "Copy the schema to the shared package" moves it in.
    return not (re.search(r"\b(?:to|in)\b", said[0]) and re.match(r"cop|recopi|re-?creat|redefin", said[0]))
