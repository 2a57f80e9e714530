"""The kinds of code that weigh less, or more, when nothing uses them."""

import re

from leadtech_bmad_mcp.change.languages import COMPONENT_ENDINGS
from leadtech_bmad_mcp.checks.reach.changes import spaced
from leadtech_bmad_mcp.codebase.definitions import Definition
from leadtech_bmad_mcp.project.text import printable
from leadtech_bmad_mcp.rulebook.words import Words


def is_in_kit(words: Words, path: str) -> bool:
    return words.regex("kits").search(printable(path)) is not None


def is_router(words: Words, definition: Definition) -> bool:
    return words.regex("routers").search(definition.heading) is not None


def is_component(path: str, definition: Definition) -> bool:
    is_named_as_one = re.match(r"[A-Z]+[a-z]", definition.name) is not None
    return is_named_as_one and definition.kind != "class" and path.endswith(COMPONENT_ENDINGS)


def is_protection(words: Words, definition: Definition) -> bool:
    return words.holds("protections", spaced(definition.name))
