"""Tells the introduction and template at the top of an inbox from its entries.

Agents append right after it, so each block must show by its own words that it is about the inbox.
"""

import itertools
import re
from collections.abc import Iterator

from leadtech_bmad_mcp.curation.inbox.lines import Line
from leadtech_bmad_mcp.curation.triage.claims import is_negative, is_verb
from leadtech_bmad_mcp.curation.vocabulary import phrases, vocabulary
from leadtech_bmad_mcp.knowledge.terms import common_terms, terms
from leadtech_bmad_mcp.project.text import fold

_GROUP_HEADINGS = frozenset(vocabulary()["group_headings"])
_PLACEHOLDER = re.compile(r"[`*_]*(?:<[^<>]*>|\{[^{}]*\}|\[[^][]*\]|\([^()]*\)|\.\.\.|…)[`*_]*")
_PATH = re.compile(r"(?=\S*(?:/|\.md))\S+")
_TEMPLATE_LENGTH = 16
_NAME_POINTS = 2


def is_group_heading(line: Line) -> bool:
    return line.kind == "heading" and " ".join(re.findall(r"\w+", fold(line.value))) in _GROUP_HEADINGS


def is_mere_name(heading: Line) -> bool:
    """`Team notes` is, and `Never log tokens` is a lesson."""
    words = fold(heading.value).split()
    return len(words) <= 1 or (len(words) <= 3 and not (is_verb(words[0]) or is_negative(" ".join(words))))


def without_introduction(lines: list[Line]) -> list[Line]:
    """`lines` holds no blank ones."""
    top: list[Line] = []
    position = _front_matter_length(lines)
    while position < len(lines):
        line = lines[position]
        if line.kind not in ("dated", "marker") and not line.is_firm:
            top.append(line)
            position += 1
        elif length := _template_length(lines[position : position + _TEMPLATE_LENGTH]):
            position += length
        else:
            break
    return [*_entries_among(top), *lines[position:]]


def _front_matter_length(lines: list[Line]) -> int:
    if not lines or lines[0].kind != "rule":
        return 0
    keys = list(itertools.takewhile(lambda line: re.match(r"[a-z_]+:", line.text) and not line.is_firm, lines[1:]))
    return len(keys) + 2 if keys and any(line.kind == "rule" for line in lines[len(keys) + 1 :][:1]) else 0


def _template_length(lines: list[Line]) -> int:
    """How many of these lines are an entry with blanks to fill in. 0 if they start a real one."""
    last_field = next((at for at, line in enumerate(lines) if line.field == "proposal"), None)
    if last_field is None or any(line.kind == "dated" for line in lines[1:last_field]):
        return int(lines[0].kind == "dated" and lines[0].date[0].isalpha() and lines[0].date[-1].isalpha())
    length = last_field + (1 if lines[last_field].value else 2)
    if lines[0].kind == "dated" and lines[0].date[-1].isdigit():
        return 0
    names_no_project = lines[0].kind == "dated" and re.search(r"[<{\[]|proje[ct]", fold(lines[0].value))
    texts = [line.value for line in lines[: length - 1] if line.kind == "text" or line.field == "why"]
    is_blank = all(map(_PLACEHOLDER.fullmatch, [*filter(None, texts), lines[:length][-1].value]))
    return length if names_no_project or is_blank else 0


def _entries_among(top: list[Line]) -> Iterator[Line]:
    blocks = list(_blocks(top))
    last_explanation = max((at for at, block in enumerate(blocks) if _explains(block[0])), default=-1)
    start = next((at for at, block in enumerate(blocks) if block[0].kind != "code"), 0)
    explaining = announced = in_entry = has_begun = False
    for at, block in enumerate(blocks):
        first = block[0]
        if first.kind in ("heading", "rule"):
            is_title = first.level and at == start and _is_title(first, blocks[at + 1 : at + 2])
            is_part = in_entry and first.level > 1
            explaining = announced = _explains(first) and not is_part
            in_entry = first.kind == "heading" and not (is_title or explaining or is_group_heading(first))
            has_begun |= bool(is_title or explaining)
            if not (is_title or explaining):
                yield first
        elif in_entry or not (announced or _is_about_inbox(block, explaining, has_begun and at < last_explanation)):
            announced = False
            yield from block
        else:
            has_begun = True
            announced = any(_vouches_for(block, later[0], explaining) for later in blocks[at + 1 : at + 2])


def _blocks(lines: list[Line]) -> Iterator[list[Line]]:
    """Paragraphs, list items, headings and fences."""
    block: list[Line] = []
    for line in lines:
        if block and not _same_block(block[-1], line):
            yield block
            block = []
        block.append(line)
    if block:
        yield block


def _same_block(previous: Line, line: Line) -> bool:
    kinds = {previous.kind, line.kind}
    if line.number > previous.number + 1 or kinds & {"heading", "rule", "code"}:
        return kinds == {"code"} and line.number == previous.number + 1
    return line.is_indented or not line.is_bullet


def _vouches_for(block: list[Line], following: Line, explaining: bool) -> bool:
    """Whether a block of the introduction vouches for the next one. `Add lessons below:` does not."""
    if following.is_bullet and _PATH.fullmatch(following.value):
        return block[-1].announces or bool(_PATH.fullmatch(block[0].value))
    if block[-1].announces:
        return following.kind == "code" or (explaining and following.is_bullet)
    return all(line.is_bullet and line.text.lstrip()[0].isdigit() for line in (block[0], following))


def _explains(line: Line) -> bool:
    """`Expected format` does, and `Format dates in UTC` does not."""
    words, found = fold(line.value), phrases("explaining_headings")
    return line.kind == "heading" and bool(found.search(words)) and not _other_terms(found.sub(" ", words))


def _is_title(heading: Line, following: list[list[Line]]) -> bool:
    if heading.level <= 2 and _speaks_of_inbox(fold(heading.value)):
        return True
    has_own_text = any(block[0].kind in ("text", "field") and not _speaks_of_inbox(_text(block)) for block in following)
    return heading.level == 1 and is_mere_name(heading) and not has_own_text


def _speaks_of_inbox(text: str) -> bool:
    """In doubt it does not: an introduction shown for review costs one key, and a lesson passed over is lost."""
    names, uses = _inbox_words(text)
    others = len(_other_terms(text))
    if not names:
        return bool(uses) and not others and len(_all_other_terms(text)) <= 1
    _, colon, announced = text.partition(": ")
    is_lead_in = colon and _other_terms(announced) and not phrases("names_of_the_inbox").search(announced)
    is_in_passing = others and names + uses == 1 and not text.startswith(("this ", "ce ", "cette "))
    return _NAME_POINTS * names + uses > others and not (is_lead_in or is_in_passing)


def _inbox_words(text: str) -> tuple[int, int]:
    """How many name the inbox, and how many say how it is used."""
    rest, names = phrases("names_of_the_inbox").subn(" ", text)
    return names, len(phrases("uses_of_the_inbox").findall(rest))


def _all_other_terms(text: str) -> set[str]:
    return set(terms(phrases("uses_of_the_inbox").sub(" ", phrases("names_of_the_inbox").sub(" ", text))))


def _other_terms(text: str) -> set[str]:
    return _all_other_terms(text) - common_terms()


def _text(block: list[Line]) -> str:
    return fold(" ".join(line.text for line in block))


def _is_about_inbox(block: list[Line], explaining: bool, is_enclosed: bool) -> bool:
    """`is_enclosed`: the introduction has begun and more of it follows, so one word about the inbox is enough."""
    first, text = block[0], _text(block)
    has_a_word = any(_inbox_words(text))
    if first.kind == "code" and text.lstrip().startswith("<!--"):
        return has_a_word or bool(phrases("tool_comments").search(text))
    if first.kind == "code":
        is_template = "<" in text or "..." in text or phrases("placeholder_dates").search(text)
        return (is_enclosed and explaining) or bool(is_template and "propos" in text)
    if is_enclosed and (explaining or (has_a_word and not first.is_bullet)):
        return True
    return first.kind != "field" and _speaks_of_inbox(text)
