"""Whether code that nothing uses is a missing feature or a real leftover, and not just a spare helper."""

from leadtech_bmad_mcp.change.languages import COMPONENT_ENDINGS
from leadtech_bmad_mcp.checks.reach.changes import spaced
from leadtech_bmad_mcp.codebase.definitions import Definition
from leadtech_bmad_mcp.project.text import printable
from leadtech_bmad_mcp.rulebook.words import Words

# The sizes, in tokens, from which unused code is worth a flag.
_EFFECT = 40
"""For code that protects or informs users."""
_ACTION = 70
"""For a function of a finished story that is no helper."""
_LARGE = 250
_WHOLE_FILE = 100
_FUNCTIONS_OF_A_TOOLBOX = 3


def is_missed(words: Words, definition: Definition, is_story_finished: bool) -> bool:
    """Tell whether a new part of a file that is in use needs a user already."""
    if is_router(words, definition):
        return True
    if has_effect(words, definition):
        return definition.size >= _EFFECT
    return is_story_finished and definition.size >= _ACTION and not is_helper(words, definition)


def is_large(definition: Definition) -> bool:
    return definition.size >= _LARGE


def is_component(path: str, definition: Definition) -> bool:
    return path.endswith(COMPONENT_ENDINGS) and definition.name[0].isupper()


def is_missed_file(words: Words, definitions: list[Definition]) -> bool:
    if any(is_router(words, each) or (has_effect(words, each) and each.size >= _EFFECT) for each in definitions):
        return True
    return sum(definition.size for definition in definitions) >= _WHOLE_FILE


def is_toolbox(words: Words, offered: list[Definition]) -> bool:
    """Tell whether a file offers a set of plain functions. Such a file is often written before what uses it."""
    are_plain = all(each.name[0].islower() and not has_effect(words, each) for each in offered)
    return are_plain and len(offered) >= _FUNCTIONS_OF_A_TOOLBOX


def is_in_kit(words: Words, path: str) -> bool:
    return words.regex("kits").search(printable(path)) is not None


def is_router(words: Words, definition: Definition) -> bool:
    return words.regex("routers").search(definition.heading) is not None


def is_mounted(words: Words, definition: Definition) -> bool:
    """Tell whether it is of a kind that does nothing until it is mounted or registered."""
    if is_router(words, definition) or "@Injectable" in definition.heading:
        return True
    return words.holds("mounted", spaced(definition.name)) and not is_helper(words, definition)


def has_effect(words: Words, definition: Definition) -> bool:
    return is_mounted(words, definition) or words.holds("effects", spaced(definition.name))


def is_helper(words: Words, definition: Definition) -> bool:
    return words.holds("helpers", spaced(definition.name))
