"""Finds the reviews in Markdown, and collects their findings and their outcome."""

import re

from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.story.markdown import read_outline
from leadtech_bmad_mcp.story.reviews import marks, words
from leadtech_bmad_mcp.story.reviews.blocks import Block, read_blocks
from leadtech_bmad_mcp.story.reviews.findings import (
    Group,
    finding_of,
    finding_of_row,
    is_phrase,
)
from leadtech_bmad_mcp.story.reviews.model import Outcome, Review, ReviewFinding
from leadtech_bmad_mcp.story.reviews.recognition import (
    NOTHING,
    holds_marked_findings,
    is_finding,
    is_finding_row,
    with_details,
)
from leadtech_bmad_mcp.story.reviews.titles import (
    OUTCOME_NAME,
    Place,
    Zone,
    continues_review,
    is_review_task,
    is_review_title,
    place_in_retrospective,
    place_under,
)
from leadtech_bmad_mcp.story.sections import title_name
from leadtech_bmad_mcp.story.vocabulary import any_of

_REPORT_TITLE = re.compile(any_of(words.REPORT_TITLES))
_QUOTING_TITLE = re.compile(any_of(words.QUOTING_TITLES))


def read_review(text: str) -> Review:
    """Return what the reviews in a story or a report found, and how the last one ended."""
    return _Reader().read(text, "story")


def read_retrospective(text: str) -> Review:
    """Return what a retrospective says went wrong, and what it learnt."""
    return Review(_Reader().read(text, "retrospective").findings)


class _Reader:
    def __init__(self) -> None:
        self._findings: list[ReviewFinding] = []
        self._outcome: Outcome | None = None
        self._outcome_line: int | None = None

    def read(self, text: str, zone: Zone) -> Review:
        blocks = read_blocks(read_outline(text))
        if blocks and blocks[0].rank == 1 and blocks[0].children:
            if zone == "story" and _REPORT_TITLE.search(fold(blocks[0].text)):
                zone = "review"
            blocks = blocks[0].children + blocks[1:]
        self._read_blocks(blocks, Place(zone, Group()))
        return Review(tuple(self._findings), self._outcome, self._outcome_line)

    def _read_blocks(self, blocks: list[Block], place: Place) -> None:
        follows_review = False
        for block, details in with_details(blocks, place):
            if place.zone == "story" and follows_review and continues_review(block):
                self._read_in_review(block, details, Place("review", Group()))
            elif place.zone in ("story", "retrospective"):
                self._read_outside(block, place)
                if block.kind == "heading":
                    follows_review = is_review_title(block)
            else:
                self._read_in_review(block, details, place)

    def _read_outside(self, block: Block, place: Place) -> None:
        if block.kind != "row" and marks.has_review_tag(block.text) and not holds_marked_findings(block):
            self._add(finding_of(block, block.descendants(), place.group))
        elif not block.children or _QUOTING_TITLE.search(fold(block.text[:100])):
            return
        elif place.zone == "retrospective":
            self._read_blocks(block.children, place_in_retrospective(block, place))
        elif is_review_task(block):
            self._read_blocks(block.children, Place("findings", Group()))
        elif is_review_title(block):
            self._note_outcome(block, place)
            self._read_blocks(block.children, place_under(block, Place("review", Group())))
        else:
            self._read_blocks(block.children, place)

    def _read_in_review(self, block: Block, details: list[Block], place: Place) -> None:
        if block.kind == "row":
            if is_finding_row(block, place):
                self._add(finding_of_row(block, place.group))
        elif self._note_outcome(block, place):
            self._read_blocks(block.children, replace(place, zone="review"))
        elif is_finding(block, details, place):
            self._add(finding_of(block, details, place.group))
        else:
            self._read_blocks(block.children, place_under(block, place))

    def _add(self, finding: ReviewFinding) -> None:
        if is_phrase(finding.text) and not NOTHING.match(fold(finding.text)):
            self._findings.append(finding)

    def _note_outcome(self, block: Block, place: Place) -> bool:
        """Keep the outcome that a field or a section states, and tell whether it states one."""
        name, value = marks.split_field(block.text)
        if not value.strip("* ") or (not name and block.kind == "heading"):
            name = title_name(block.text)
            value = next((child.text for child in block.children), "")
        if not OUTCOME_NAME.fullmatch(name):
            return False
        # Among findings, a decision or a verdict is that on one of them.
        if place.zone == "findings" and name in ("decision", "verdict", "recommendation"):
            return False
        outcome = marks.named_outcome(value)
        # A plain status can be that of one check, such as the security review's.
        is_of_a_part = name in ("status", "statut", "result", "recommendation") and re.search(r"(?i)pass|fail", value)
        if outcome is None or is_of_a_part:
            return False
        self._outcome = outcome
        self._outcome_line = block.line
        return True
