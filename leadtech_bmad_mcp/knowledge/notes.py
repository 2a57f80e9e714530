"""The project's memory and BMAD's `deferred-work.md` as entries, one for each list item or paragraph."""

import re
from collections.abc import Iterator

from msgspec import Struct

from leadtech_bmad_mcp.knowledge.entry import Entry, Origin
from leadtech_bmad_mcp.knowledge.fields import advice_of, plain, read_fields, slug
from leadtech_bmad_mcp.knowledge.terms import UNSPACED_PAIR
from leadtech_bmad_mcp.knowledge.vocabulary import vocabulary
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import fold, shorten
from leadtech_bmad_mcp.story.markdown import Heading, Outline, indent_of, is_rule, item_text, list_item, read_outline
from leadtech_bmad_mcp.story.paths import named_paths

_TITLE_WIDTH = 90
_FEWEST_WORDS = 3
_WORDS_OF_A_LABEL = 7
_SETTLED = r"(?:FIXED|RESOLVED|RESOLU|RÉSOLU|CORRIG[EÉ]|RETIRED|PROMOTED|DONE|CLOSED|OBSOLETE|WONTFIX)E?\b"
_IS_SETTLED = re.compile(
    rf"^\W{{0,8}}(?:summary: )?(?:~~|✅|\[[xX]\])|(?:^|[\[(*—]\s?){_SETTLED}|status: (?i:{_SETTLED})", re.MULTILINE
)
_MARKER = re.compile(r"^(?:`?\[[A-Z][\w-]{0,20}\]`?|[A-Z]{1,3}-?\d{1,3} ?[:—])\s*+")
_FOLDER_LABEL = re.compile(r"`?[\w./-]{1,100}/`? ?[-—–:] ")
# What `leadtech init` adds tells agents to call us, and is no lesson.
_OUR_STEPS = re.compile(r"<!-- leadtech:begin -->.{0,4000}?<!-- leadtech:end -->", re.DOTALL)
_END_OF_TITLE = re.compile(r" [—–] |\. |; | \[")


class _Block(Struct, frozen=True):
    headings: list[str]
    """The titles above it, the nearest last."""
    lines: range

    @property
    def heading(self) -> str:
        return "".join(self.headings[-1:])


def read_memory(text: str, source: str) -> list[Entry]:
    """The notes of a memory file, without the short lines that only name the project's folders, commands and people."""
    outline = _outline_without_our_steps(text)
    warnings, orders = vocabulary().warnings, vocabulary().orders
    notes = []
    for block in _blocks(outline):
        note = _note(outline, block, "memory", source)
        if note is None:
            continue
        if _is_label(note.advice) and not _has_any(f"{block.heading} {note.advice}", warnings + orders):
            continue
        is_risk = _has_any(f"{block.heading} {note.title}", warnings)
        notes.append(replace(note, tags=(block.heading,), is_risk=is_risk))
    return notes


def read_deferred(text: str, source: str) -> list[Entry]:
    """The items of a `deferred-work.md` that are still open."""
    outline = read_outline(text)
    notes = []
    for block in _blocks(outline):
        if not list_item(outline.prose[block.lines.start]):
            continue
        note = _note(outline, block, "deferred", source)
        if note and not _IS_SETTLED.search(f"{block.heading}\n{note.text}"):
            notes.append(replace(note, is_risk=True, heading=block.heading))
    return notes


def read_notes(text: str, source: str, origin: Origin) -> list[tuple[list[str], Entry]]:
    """Return each list item and paragraph, with the titles above it."""
    outline = _outline_without_our_steps(text)
    notes = []
    for block in _blocks(outline):
        for part in _parts(outline, block):
            note = _note(outline, part, origin, source)
            if note:
                notes.append((part.headings, note))
    return notes


def _parts(outline: Outline, block: _Block) -> list[_Block]:
    """Return the items under an item that only names them, such as `- Errors:`. Any other block stays whole."""
    start, end = block.lines.start, block.lines.stop
    first = plain(item_text(outline.prose[start]))
    is_title = first.endswith(":") or outline.prose[start].rstrip().endswith("**")
    if not is_title or _count_words(first) >= _FEWEST_WORDS or _has_any(first, vocabulary().warnings):
        return [block]
    return [_Block([*block.headings, first], lines) for lines in _paragraphs(outline.prose, start + 1, end)]


def _outline_without_our_steps(text: str) -> Outline:
    return read_outline(_OUR_STEPS.sub(lambda found: "\n" * found[0].count("\n"), text, count=1))


def _is_label(text: str) -> bool:
    return _count_words(text) <= _WORDS_OF_A_LABEL or _FOLDER_LABEL.match(text) is not None


def _has_any(text: str, words: list[str]) -> bool:
    return re.search(rf"\b(?:{'|'.join(words)})s?\b", fold(text)) is not None


def _count_words(text: str) -> int:
    spaced = UNSPACED_PAIR.sub(" word ", text)
    return sum(any(map(str.isalpha, word)) for word in spaced.split())


def _note(outline: Outline, block: _Block, origin: Origin, source: str) -> Entry | None:
    prose = outline.prose[block.lines.start : block.lines.stop]
    advice = _MARKER.sub("", advice_of(read_fields(prose)))
    is_lead_in = len(prose) == 1 and advice.endswith(":") and not list_item(prose[0])
    if is_lead_in or _count_words(advice) < _FEWEST_WORDS:
        return None
    title = shorten(_END_OF_TITLE.split(advice, maxsplit=1)[0], _TITLE_WIDTH)
    text = outline.text(block.lines.start, block.lines.stop)
    return Entry(
        id=f"{origin}#{slug(title)}",
        title=title,
        text=text,
        advice=advice,
        origin=origin,
        source=source,
        line=block.lines.start + 1,
        last_line=block.lines.stop,
        paths=tuple(path for path in named_paths(text) if not path.endswith(".md")),
    )


def _blocks(outline: Outline) -> Iterator[_Block]:
    first = outline.headings[0].start if outline.headings else len(outline.lines)
    yield from (_Block([], lines) for lines in _paragraphs(outline.prose, 0, first))
    above: list[Heading] = []
    for heading in outline.headings:
        above = [*(outer for outer in above if 1 < outer.level < heading.level), heading]
        titles = [plain(outer.title) for outer in above]
        for lines in _paragraphs(outline.prose, heading.body_start, heading.body_end):
            yield _Block(titles, lines)


def _paragraphs(prose: list[str], start: int, end: int) -> Iterator[range]:
    """The lines of each paragraph and list item. An item takes what is indented under it."""
    current = None
    for number in range(start, end):
        line = prose[number]
        if not line.strip() or is_rule(line) or line.startswith("|"):
            continue
        if current:
            is_inside = indent_of(line) > indent_of(prose[current.start]) + 1
            runs_on = number == current.stop and not list_item(line)
            if is_inside or runs_on:
                current = range(current.start, number + 1)
                continue
            yield current
        current = range(number, number + 1)
    if current:
        yield current
