"""The parts of a task's text that say what it promises."""

import re

from leadtech_bmad_mcp.checks.claims.numbering import without_label
from leadtech_bmad_mcp.story.model import Task

_CODE = re.compile(r"`[^`]*`")
_JOINER = re.compile(r"`?(?:,|,? and| et) `?")
_PLACE = re.compile(r"(?i)(?:(?:in|dans) \W?)?[\w@./()\[\]$+-]+\.\w+`?(?:[,:]| [:—–]| --?) ")


def lead_of(task: Task, position: int) -> str:
    """Return what a task says before a position, without its label, or a place such as "In `cart.ts`, "."""
    lead = without_label(task.text[:position])
    place = _PLACE.match(lead)
    return lead[place.end() :] if place else lead


def prose_of(task: Task) -> str:
    """Return a task's text with its code emptied, so that `optional()` is not read as a word."""
    return _CODE.sub("``", task.text)


def first_list(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    """Return the first match, and those that are joined to it by no more than a comma or "and"."""
    listed: list[re.Match[str]] = []
    for found in pattern.finditer(text):
        if listed and not _JOINER.fullmatch(text, listed[-1].end(), found.start()):
            break
        listed.append(found)
    return listed
