"""A project's standards as entries: the lines that are rules about code, and none about its features or its routine."""

import re

from leadtech_bmad_mcp.knowledge.entry import Entry
from leadtech_bmad_mcp.knowledge.notes import read_notes
from leadtech_bmad_mcp.knowledge.statement import DONT_SIGNS
from leadtech_bmad_mcp.knowledge.vocabulary import phrases, vocabulary
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import fold

_CODE_SPAN = re.compile(r"`([^`]++)`")
_OPENING_WORD = re.compile(r"\W*+(\w++) \w")
_LABEL = re.compile(r"^[^:`]{1,40}[:：] ")
_AGENT_COMMAND = re.compile(r"\*[a-z]|/?bmad")
_GLOSSARY_LINE = re.compile(r"`[\w/.-]++` ?[-—–:] [^`]*+$")
_DO_SIGN = "✅"


def read_standards(text: str, source: str) -> list[Entry]:
    """Return the rules about code in a file of standards or of agents' instructions."""
    rules = []
    for headings, note in read_notes(text, source, "standard"):
        if _is_rule(note.advice, headings) and not _is_routine(note.advice, headings):
            rules.append(replace(note, is_risk=_forbids(note.advice), tags=tuple(headings[-1:])))
    return rules


def _forbids(line: str) -> bool:
    return line.startswith(DONT_SIGNS) or phrases("forbidding").search(fold(line)) is not None


def _is_rule(line: str, headings: list[str]) -> bool:
    """Tell whether a line orders or forbids, by its own words or by standing in a list of rules."""
    words = fold(_CODE_SPAN.sub("code", line))
    section = fold(" . ".join(headings[-1:]))
    if phrases("feature_headings").search(section) and not phrases("rule_headings").search(section):
        return phrases("firm_orders").search(words) is not None
    if phrases("firm_orders").search(words) or phrases("forbidding").search(words):
        return True
    if line.startswith((*DONT_SIGNS, _DO_SIGN)):
        return True
    if _opens_with_a_verb(words):
        return True
    is_among_rules = phrases("rule_headings").search(fold(" . ".join(headings))) is not None
    names_code = "`" in line and not _GLOSSARY_LINE.match(line)
    return is_among_rules and (names_code or phrases("mild_orders").search(words) is not None)


def _opens_with_a_verb(words: str) -> bool:
    opening = _OPENING_WORD.match(_LABEL.sub("", words, count=1))
    return opening is not None and opening[1] in vocabulary().verbs.split()


def _is_routine(line: str, headings: list[str]) -> bool:
    """Tell whether a line is about git, commands, stories or how the agent should behave."""
    if phrases("routine_headings").search(fold(" . ".join(headings))):
        return True
    commands = [span for span in _CODE_SPAN.findall(line) if _is_command(span)]
    return bool(commands) or phrases("routine").search(fold(_CODE_SPAN.sub("code", line))) is not None


def _is_command(span: str) -> bool:
    """Tell whether a code span is a shell command, or one of an agent such as `*code-review`."""
    return _AGENT_COMMAND.match(span) is not None or (" " in span and phrases("commands").match(span) is not None)
