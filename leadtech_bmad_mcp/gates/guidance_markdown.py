"""Guidance as the three sections of a story."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from leadtech_bmad_mcp.gates.bullets import count_tokens, inline, signed
from leadtech_bmad_mcp.knowledge.entry import Entry
from leadtech_bmad_mcp.knowledge.fields import ADVICE_WIDTH
from leadtech_bmad_mcp.project.text import shorten

HEADINGS = ("Patterns a appliquer", "Risques a eviter", "Gates de validation")
FEWEST_TOKENS = 50
_TITLE_WIDTH = 100
_BULLET_WIDTH = 190


@dataclass(frozen=True)
class Advice:
    id: str
    title: str
    advice: str
    source: str
    line: int

    @property
    def statement(self) -> str:
        """The title and the advice as one line. A note's title is only how its advice begins."""
        title, advice = inline(self.title, _TITLE_WIDTH), inline(self.advice, _BULLET_WIDTH)
        if not advice or self.advice.startswith(self.title.removesuffix("…")):
            return advice or title
        return f"{title.rstrip('.:')}: {advice}"


def advice_from(entry: Entry) -> Advice:
    return Advice(entry.id, shorten(entry.title, 2 * _TITLE_WIDTH), shorten(entry.advice, ADVICE_WIDTH), entry.source, entry.line)


def render(patterns: Sequence[Advice], risks: Sequence[Advice], gates: Sequence[Advice], max_tokens: int) -> str:
    """Each section takes its next best line in turn, for as long as lines fit."""
    advised = {item.id for item in (*patterns, *risks)}
    offers = [
        [signed(item.statement, item.id) for item in patterns],
        [signed(item.statement, item.id) for item in risks],
        [signed(inline(item.title, _TITLE_WIDTH) if item.id in advised else item.statement, item.id) for item in gates],
    ]
    taken: list[list[str]] = [[], [], []]
    for section, position in _turns(offers):
        if len(taken[section]) == position:
            taken[section].append(offers[section][position])
            if count_tokens(_sections(taken)) > max_tokens:
                taken[section].pop()
    return _sections(taken)


def _turns(offers: list[list[str]]) -> Iterator[tuple[int, int]]:
    for position in range(max(map(len, offers))):
        yield from ((section, position) for section, lines in enumerate(offers) if position < len(lines))


def _sections(taken: list[list[str]]) -> str:
    return "\n".join(
        f"## {heading}\n\n" + "".join(f"- {line}\n" for line in lines or ["None."])
        for heading, lines in zip(HEADINGS, taken, strict=True)
    )
