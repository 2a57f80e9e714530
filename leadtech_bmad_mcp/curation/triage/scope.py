"""Whether a lesson can be used, and by whom."""

import re
from pathlib import PurePosixPath

from leadtech_bmad_mcp.curation.lesson import Lesson
from leadtech_bmad_mcp.knowledge.faults import fault_kinds, kind_of
from leadtech_bmad_mcp.knowledge.terms import common_terms, terms, terms_of_list
from leadtech_bmad_mcp.knowledge.vocabulary import phrases, vocabulary
from leadtech_bmad_mcp.project.project import MEMORY_FILES
from leadtech_bmad_mcp.project.text import fold, shorten
from leadtech_bmad_mcp.story.markdown import read_outline

_CODE = re.compile(r"`[^`]+`|\b[a-z]+[A-Z]\w|\w_\w|\w\(\)|[=!]==?")
_OWN_PATH = re.compile(
    r"(?<![\w/.@-])(?:(?:\./)?(?:apps|packages|services|libs|src/[\w-]+|scripts|infra|tools)/|\./|src/(?=[\w-]+\.))"
    r"[\w./@\[\]-]{2,200}"
)
_ANY_PATH = re.compile(r"(?<![\w/.@-])[\w.-]{1,60}/[\w./-]{0,200}(?:\.\w+|/)|\bmake [a-z]+-[a-z]+|`(?:make|just) \w")
_OWN_PEOPLE = re.compile(
    r"\b(?:[Aa]sk|[Pp]ing|[Dd]emander à|[Vv]oir avec|[Pp]révenir|(?:[Tt]he|[Ll]e) (?:customer|client)) [A-Z][a-z]+\b"
)
# Scripts without spaces have no words to count.
_UNSPACED = re.compile(r"[\u3040-\u9fff]{6}")
_OWN_HOST = re.compile(
    r"\b(?:port\b[^.]{0,30}?|localhost:)\b\d{4,5}\b|\b[a-z]{2,20}-\d{2}\b|\w\.(?:internal|local|lan)\b"
    r"|\b(?:staging|preprod|recette)[.-]\w+"
)
_OWN_PLAN = re.compile(r"\b(?:epic|story|sprint) \d")
_SHORT_REPORT = 12
_ENOUGH = 2


def why_vague(lesson: Lesson, is_local: bool) -> str | None:
    if not lesson.advice:
        return "It is empty."
    if phrases("progress").search(fold(lesson.advice)) and len(lesson.advice.split()) <= _SHORT_REPORT:
        return "It reports progress, and teaches nothing."
    said = set(terms(lesson.advice))
    plain = said - terms_of_list(vocabulary().vague)
    # Plain words can make a precise instruction. It takes more beside a vague one, and fewer for a project's fact.
    enough = 6
    if is_local:
        enough = 3
    elif plain == said:
        enough = 4
    # A ban names the thing to look for, so one word that not every story has is enough.
    enough_rare = 1 if phrases("bans").match(fold(lesson.advice)) else 2
    is_precise = len(plain - common_terms()) >= enough_rare or len(plain) >= enough
    if not (is_precise or _CODE.search(lesson.advice) or _UNSPACED.search(lesson.advice) or _names_a_fault(lesson)):
        return "It is too vague to act on: it names nothing to do or to look for."
    return None


def _names_a_fault(lesson: Lesson) -> bool:
    """Tell whether it is about one precise kind of fault, which a built-in rule finds."""
    kind = fault_kinds().get(kind_of(lesson.advice) or "")
    return kind is not None and kind.is_narrow and bool(kind.rules)


def why_local(lesson: Lesson) -> str | None:
    """Why it is for one project only."""
    if PurePosixPath(lesson.target).name in MEMORY_FILES:
        return f"It asks for {PurePosixPath(lesson.target).name}."
    advice, why = fold(" ".join(read_outline(lesson.advice).prose)), fold(lesson.why)
    if phrases("any_project").search(f"{advice} {why}"):
        return None
    advice = phrases("examples").split(advice, 1)[0]
    found: dict[str, int] = {}
    for points, sign in _signs(lesson, advice, why):
        if sign:
            found.setdefault(shorten(sign[0], 50), points)
    if sum(found.values()) < _ENOUGH:
        return None
    quoted = ", ".join(f"`{words}`" for words in found)
    return f"It is about one project: {quoted}."


def _signs(lesson: Lesson, advice: str, why: str) -> list[tuple[int, re.Match[str] | None]]:
    """What ties a lesson to its project, each with its points."""
    name = rf"{re.escape(fold(lesson.project))}(?![\w-])" if lesson.project else "(?!)"
    return [
        (2, phrases("this_project").search(advice)),
        (2 if phrases("only_for").search(why) else 1, phrases("this_project").search(why)),
        (2, re.search(rf"\b(?:in|for|on|dans|pour|sur|chez|projet|project) `?{name}|\b{name}'s", advice)),
        (2 if _is_proper_name(lesson.project) else 1, re.search(rf"(?<![\w-]){name}", advice)),
        (2, _OWN_PATH.search(advice)),
        (2, _OWN_PEOPLE.search(lesson.advice)),
        (2, phrases("our_habits").search(advice)),
        (1, _OWN_HOST.search(advice)),
        (1, phrases("ours").search(advice)),
        (1, _ANY_PATH.search(advice)),
        (1, _OWN_PLAN.search(advice)),
        (1, phrases("whereabouts").search(advice)),
        (1, phrases("surroundings").search(advice)),
    ]


def _is_proper_name(project: str) -> bool:
    """`shop` is also a word; `shop-api` is not."""
    return bool(re.search(r"[-_\d]", project))
