"""The top of an inbox that is no entry: its front matter, comments, title and template.

Agents append right after it, so any other text there is shown to the curator.
"""

import re

from leadtech_bmad_mcp.curation.inbox.lines import MARKER, Line
from leadtech_bmad_mcp.knowledge.vocabulary import phrases, vocabulary
from leadtech_bmad_mcp.project.text import fold

_PLACEHOLDER = re.compile(r"[`*_]*(?:<[^<>]*>|\{[^{}]*\}|\[[^][]*\]|\([^()]*\)|\.\.\.|…)[`*_]*")
_PROJECT_PLACEHOLDER = re.compile(r"[<{\[]|proje[ct]")
_QUOTED_FORM = re.compile(rf"{MARKER}|^\W*(?:Proposition|Proposal)\W{{0,3}}:", re.MULTILINE)
_TOOL_COMMENT = re.compile(r"\s*<!-- ?(?:markdownlint|prettier|cspell|vale|/?toc)\b", re.IGNORECASE)
_VERB_ENDING = re.compile(r"[a-z]{3,}(?:i[sz]e|ify|i[sf]i?er|ionner|ez|[^d]ate)")
_TEMPLATE_LENGTH = 16
_TITLE_WORDS = 6


def is_group_heading(line: Line) -> bool:
    return line.kind == "heading" and _name(line) in vocabulary().group_headings


def is_mere_name(heading: Line) -> bool:
    """Whether a heading only names a group. `Team notes` does, and `Never log tokens` is a lesson."""
    words = fold(heading.value).split()
    if len(words) <= 1:
        return True
    return len(words) <= 3 and not _is_verb(words[0]) and not phrases("risks").search(" ".join(words))


def without_introduction(lines: list[Line]) -> list[Line]:
    """The lines that may be entries. `lines` holds no blank ones."""
    position = _front_matter_length(lines)
    kept: list[Line] = []
    has_title = False
    while position < len(lines):
        line = lines[position]
        length = _template_length(lines, position)
        if length:
            # What stands between the title and a template was there before anyone appended.
            if has_title:
                kept.clear()
            elif kept and kept[-1].kind == "heading" and is_mere_name(kept[-1]):
                kept.pop()
            position += length
            position += _explanation_length(lines, position)
        elif line.kind in ("dated", "marker") or line.is_firm:
            break
        elif _TOOL_COMMENT.match(line.text):
            position += _block_length(lines, position)
        elif not (kept or has_title) and _is_title(line):
            has_title = True
            position += 1
        else:
            length = _block_length(lines, position) if line.kind == "code" else 1
            kept += lines[position : position + length]
            position += length
    return kept + lines[position:]


def _name(heading: Line) -> str:
    return " ".join(re.findall(r"\w+", fold(heading.value)))


def _is_verb(word: str) -> bool:
    """Tell whether a word is a verb. A heading that opens with one is a lesson, and not a title to pass over."""
    return word in vocabulary().verbs.split() or _VERB_ENDING.fullmatch(word) is not None


def _is_title(line: Line) -> bool:
    name = _name(line)
    is_short = line.level in (1, 2) and len(name.split()) <= _TITLE_WORDS and not _is_verb(name.partition(" ")[0])
    return is_short and bool(phrases("inbox_titles").search(name))


def _front_matter_length(lines: list[Line]) -> int:
    if not lines or lines[0].kind != "rule":
        return 0
    for position, line in enumerate(lines[1:], 1):
        if line.kind == "rule" and position > 1:
            return position + 1
        if line.is_firm or not re.match(r"[a-z_]+:", line.text):
            break
    return 0


def _block_length(lines: list[Line], start: int) -> int:
    """How many lines of one kind follow each other from `start` with no blank line between them."""
    end = start + 1
    while end < len(lines) and lines[end].number == lines[end - 1].number + 1 and lines[end].kind == lines[start].kind:
        end += 1
    return end - start


def _explanation_length(lines: list[Line], start: int) -> int:
    """The length of a section such as `Rules`, with its first paragraph or list, that starts after a template."""
    position = start
    if position < len(lines) and lines[position].kind == "rule":
        position += 1
    if position + 1 >= len(lines) or not lines[position].level or lines[position + 1].kind not in ("text", "bullet"):
        return 0
    if _name(lines[position]) not in vocabulary().introduction_headings:
        return 0
    return position + 1 + _block_length(lines, position + 1) - start


def _template_length(lines: list[Line], start: int) -> int:
    """The length of a quoted entry, or of one with blanks to fill in, that starts here. 0 if none does."""
    first = lines[start]
    if first.kind == "code":
        length = _block_length(lines, start)
        text = "\n".join(line.text for line in lines[start : start + length])
        is_commented_form = text.lstrip().startswith("<!--") and re.search(r"(?m)^(?:Why|Pourquoi) ?:", text)
        return length if _QUOTED_FORM.search(text) or is_commented_form else 0
    if first.kind in ("dated", "marker") or first.is_firm:
        return _blank_form_length(lines[start : start + _TEMPLATE_LENGTH])
    return 0


def _blank_form_length(lines: list[Line]) -> int:
    is_dated = lines[0].kind == "dated"
    if is_dated and lines[0].date[-1].isdigit():
        return 0
    proposal = next((at for at, line in enumerate(lines) if line.field == "proposal"), None)
    if proposal is None or any(line.kind == "dated" for line in lines[1:proposal]):
        # A header such as `YYYY-MM-DD — project` stands alone.
        return int(is_dated and lines[0].date[0].isalpha() and lines[0].date[-1].isalpha())
    form = lines[: proposal + (1 if lines[proposal].value else 2)]
    if is_dated and _PROJECT_PLACEHOLDER.search(fold(lines[0].value)):
        return len(form)
    texts = [line.value for line in form[:-1] if line.value and (line.kind == "text" or line.field == "why")]
    is_blank = all(_PLACEHOLDER.fullmatch(text) for text in [*texts, form[-1].value])
    return len(form) if is_blank else 0
