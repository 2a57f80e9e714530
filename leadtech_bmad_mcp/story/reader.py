"""Reads a story in any of BMAD's formats. Text that is no story reads as one with nothing in it."""

from leadtech_bmad_mcp.story.model import Story


def read_story(text: str, path: str | None = None) -> Story:
    return Story(path, text, text)
