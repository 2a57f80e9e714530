"""Whether code that nothing uses is a missing feature or a real leftover, and not just a spare helper."""

from leadtech_bmad_mcp.checks.reach.changes import spaced
from leadtech_bmad_mcp.codebase.definitions import Definition
from leadtech_bmad_mcp.rulebook.words import Words

# The least that is missed, in tokens: of what protects or tells users, of a whole file, and of a part of a file in use.
_EFFECT = 40
_FILE = 100
_PART = 250


def is_missed(words: Words, definitions: list[Definition], is_whole_file: bool) -> bool:
    for definition in definitions:
        if is_router(words, definition):
            return True
        if definition.size >= (_EFFECT if has_effect(words, definition) else _PART):
            return True
    return is_whole_file and sum(definition.size for definition in definitions) >= _FILE


def is_router(words: Words, definition: Definition) -> bool:
    return words.regex("routers").search(definition.heading) is not None


def has_effect(words: Words, definition: Definition) -> bool:
    return words.holds("effects", spaced(definition.name))
