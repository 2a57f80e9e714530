"""The lines of a document that may forbid something by its name in backticks."""

import re
from dataclasses import dataclass

from leadtech_bmad_mcp.codebase.file_text import FileText

_NEGATION_BEFORE_CODE = (
    r"(?i)(?:never|not\b|n['’]t|\bno\b|avoid|jamais|\bpas\b|interdi|viter|nunca|n[aã]o\b|не|❌)[^`]{0,50}`"
)
_CODE_NAME = r"`(?:new )?([\w@$~./-]+?)(?:\.[A-Z]|/|\([^`]*\))?`"
_REACH = 120


@dataclass(frozen=True)
class ForbiddingLine:
    number: int
    text: str
    names: frozenset[str]
    """Those that follow a negation. Only a reading of the sentence tells whether it forbids them."""


def read_forbidding_lines(file: FileText) -> list[ForbiddingLine]:
    lines = []
    for number, text in enumerate(file.text.split("\n"), 1):
        names = set()
        for negation in re.finditer(_NEGATION_BEFORE_CODE, text):
            names.update(re.findall(_CODE_NAME, text[negation.start() : negation.end() + _REACH]))
        if names:
            lines.append(ForbiddingLine(number, text, frozenset(names)))
    return lines
