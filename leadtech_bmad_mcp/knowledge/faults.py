"""The kinds of fault in `faults.yaml`: how people word each one, and the code in which it can occur."""

import functools
import re
from pathlib import Path

from msgspec import Struct

from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.project.word_file import read_word_file

HARVEST_MARK = "Harvested as:"
"""Starts the line of a harvested lesson that gives its kind of fault, or else the fingerprints of its findings."""


class FaultKind(Struct, frozen=True):
    id: str
    name: str
    says: list[str]
    lesson: str
    code: str = ""
    comments: str = ""
    room: str = ""
    unless: str = ""
    files: str = "product"
    is_narrow: bool = False
    is_in_a_name: bool = False
    rules: list[str] = []
    is_wider_than_its_rules: bool = False


@functools.cache
def fault_kinds() -> dict[str, FaultKind]:
    table = read_word_file(Path(__file__).with_name("faults.yaml"))
    return {name: FaultKind(name, **fields) for name, fields in table.items()}


def harvest_marks(text: str) -> list[str]:
    lists = re.findall(rf"{HARVEST_MARK} ([\w -]++)", text)
    return " ".join(lists).split()


def kind_of(text: str) -> str | None:
    """Return the id of the kind of fault that a text is about."""
    folded = fold(text)
    for kind in fault_kinds().values():
        if all(re.search(pattern, folded) for pattern in kind.says):
            return kind.id
    return None
