"""A lesson's text, as the command line gives it."""

from leadtech_bmad_mcp.cli.options import read_input
from leadtech_bmad_mcp.project.text import decode


def text_or_stdin(argument: str) -> str:
    return decode(read_input("-"), "Standard input").text if argument == "-" else argument
