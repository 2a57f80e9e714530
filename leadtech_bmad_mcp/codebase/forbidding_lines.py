"""The lines of a document that may forbid something."""

import re

from msgspec import Struct

from leadtech_bmad_mcp.codebase.file_text import FileText

_NEGATION = r"(?i)\b(?:never|not|no|avoid|jamais|pas|interdi\w+|[ée]viter|nunca|n[aã]o|не)\b|n['’]t|❌"
_CODE_NAME = r"`(?:(?:throw )?new )?([\w@$~./-]+?)(?:\.[A-Z]|/|\([^`]*\))?`"
_REACH = 90


class ForbiddingLine(Struct, frozen=True):
    number: int
    text: str
    negated: tuple[str, ...]
    """The words that follow each negation. Only a reading of the sentence tells whether it forbids them."""
    names: frozenset[str]
    """The names in backticks among those words."""


def read_forbidding_lines(file: FileText) -> list[ForbiddingLine]:
    lines = []
    for number, text in enumerate(file.text.split("\n"), 1):
        negated = tuple(text[found.start() : found.end() + _REACH] for found in re.finditer(_NEGATION, text))
        if negated:
            names = frozenset(re.findall(_CODE_NAME, "\n".join(negated)))
            lines.append(ForbiddingLine(number, text, negated, names))
    return lines
