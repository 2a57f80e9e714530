"""The kinds of code that weigh less, or more, when nothing uses them."""

from leadtech_bmad_mcp.codebase.definitions import Definition
from leadtech_bmad_mcp.project.text import printable
from leadtech_bmad_mcp.rulebook.words import Words


def is_in_kit(words: Words, path: str) -> bool:
    return words.regex("kits").search(printable(path)) is not None


def is_router(words: Words, definition: Definition) -> bool:
    return words.regex("routers").search(definition.heading) is not None
