"""Whether a lesson can be used, and by whom."""

import functools
import re
from pathlib import PurePosixPath

from leadtech_bmad_mcp.curation.lesson import Lesson
from leadtech_bmad_mcp.curation.vocabulary import phrases, vocabulary
from leadtech_bmad_mcp.knowledge.terms import common_terms, terms
from leadtech_bmad_mcp.project.project import MEMORY_FILES
from leadtech_bmad_mcp.project.text import fold, shorten
from leadtech_bmad_mcp.story.markdown import read_outline

_CODE = re.compile(r"`[^`]+`|\b[a-z]+[A-Z]\w|\w_\w|\w\(\)")
_OWN_PATH = re.compile(
    r"(?<![\w/.@-])(?:\./)?(?:apps|packages|services|libs|src|scripts|infra|tools)/[\w./@\[\]-]{2,200}"
)
# Scripts without spaces have no words to count.
_UNSPACED = re.compile(r"[\u3040-\u9fff]{6}")
_OWN_HOST = re.compile(r"\b(?:port |localhost:)\d{4,5}\b|\b[a-z]{2,20}-\d{2}\b|\w\.(?:internal|local|lan)\b")
_OWN_PLAN = re.compile(r"\b(?:epic|story|sprint) \d")
_SHORT_REPORT = 12
_ENOUGH = 2


def why_vague(lesson: Lesson) -> str | None:
    if not lesson.advice:
        return "It is empty."
    if phrases("progress").search(fold(lesson.advice)) and len(lesson.advice.split()) <= _SHORT_REPORT:
        return "It reports progress, and teaches nothing."
    said = set(terms(lesson.advice))
    plain = said - _vague_terms()
    # Plain words can make a precise instruction. It takes more of them beside a vague one.
    is_precise = len(plain - common_terms()) >= 2 or len(plain) >= (4 if plain == said else 6)
    if not (is_precise or _CODE.search(lesson.advice) or _UNSPACED.search(lesson.advice)):
        return "It is too vague to act on: it names nothing to do or to look for."
    return None


def why_local(lesson: Lesson) -> str | None:
    """Why it is for one project only."""
    if PurePosixPath(lesson.target).name in MEMORY_FILES:
        return f"It asks for {PurePosixPath(lesson.target).name}."
    advice, why = fold(" ".join(read_outline(lesson.advice).prose)), fold(lesson.why)
    if phrases("any_project").search(f"{advice} {why}"):
        return None
    advice = phrases("examples").split(advice, 1)[0]
    name = re.escape(fold(lesson.project))
    ours = phrases("ours").search(advice)
    signs = [
        (2, phrases("this_project").search(advice)),
        (2, phrases("only_for").search(why) and phrases("this_project").search(why)),
        (2, name and re.search(rf"\b(?:in|for|on|dans|pour|sur|chez|projet|project) `?{name}(?![\w-])", advice)),
        (2 if _is_proper_name(lesson.project) else 0, name and re.search(rf"(?<![\w-]){name}(?![\w-])", advice)),
        (2, _OWN_PATH.search(advice)),
        (1, _OWN_HOST.search(advice)),
        (1, _OWN_PLAN.search(advice)),
        (1, ours),
        (1, ours and phrases("surroundings").search(advice)),
    ]
    found = {shorten(sign[0], 50): points for points, sign in reversed(signs) if sign and points}
    if sum(found.values()) < _ENOUGH:
        return None
    return f"It is about one project: {', '.join(f'`{words}`' for words in reversed(found))}."


def _is_proper_name(project: str) -> bool:
    """`shop` is also a word; `shop-api` is not."""
    return bool(re.search(r"[-_\d]", project))


@functools.cache
def _vague_terms() -> frozenset[str]:
    return frozenset(terms(vocabulary()["vague"]))
