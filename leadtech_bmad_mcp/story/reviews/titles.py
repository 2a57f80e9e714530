"""What the title of a section or of a list says of the blocks under it."""

import re
from typing import Literal

from msgspec import Struct

from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.story.paths import named_paths
from leadtech_bmad_mcp.story.reviews import marks, words
from leadtech_bmad_mcp.story.reviews.blocks import Block
from leadtech_bmad_mcp.story.reviews.findings import (
    Group,
    is_phrase,
)
from leadtech_bmad_mcp.story.sections import title_name
from leadtech_bmad_mcp.story.vocabulary import any_of

Zone = Literal["story", "retrospective", "review", "findings", "other"]
"""Where a block stands: outside any review, in a review, in a list of findings, or in a review's praise and proof."""
_REVIEW_TITLE = re.compile(any_of(words.REVIEW_TITLES))
_REVIEW_TASK = re.compile(any_of(words.REVIEW_TASKS))
_FINDING_TITLE = re.compile(any_of(words.FINDING_TITLES))
_SETBACK_TITLE = re.compile(any_of(words.SETBACK_TITLES))
_OTHER_TITLE = re.compile(any_of(words.OTHER_TITLES))
_ALL_PASSED = re.compile(any_of(words.ALL_PASSED))
_TASK_NUMBER = re.compile(r"(?i)^\W*+(?:task|tâche) ?\d++\W++")
_NEUTRAL_TITLE = re.compile(any_of(words.NEUTRAL_TITLES))
_DETAIL_NAME = re.compile(any_of(words.DETAIL_NAMES))
OUTCOME_NAME = re.compile(any_of(words.OUTCOME_NAMES))
NUMBERED = re.compile(r"\W*+(?:[^\W\d]{1,10}[ -]?#?)?\d{1,3}[a-z]?\**+(?:[.):\]：、](?!\d)| [—–(\[-])")
_LONGEST_GROUP_TITLE = 5


class Place(Struct, frozen=True):
    zone: Zone
    group: Group


def is_review_title(block: Block) -> bool:
    if block.kind == "item" and block.box is not None:
        return bool(re.match(r"\W*+review follow", fold(block.text)))
    return _REVIEW_TITLE.fullmatch(title_name(block.text)) is not None


def is_review_task(block: Block) -> bool:
    """Tell whether a block is a task such as "Task 4: Code review fixes", whose subtasks are findings."""
    number = _TASK_NUMBER.match(block.text)
    return number is not None and _REVIEW_TASK.fullmatch(title_name(block.text[number.end() :])) is not None


def continues_review(block: Block) -> bool:
    """Tell whether a heading is part of the review above it, although it has the same level."""
    name = title_name(block.text)
    is_known = _FINDING_TITLE.search(name) or OUTCOME_NAME.fullmatch(name) or marks.named_severity(name)
    return block.kind == "heading" and bool(is_known) and name not in ("status", "statut")


def place_in_retrospective(block: Block, place: Place) -> Place:
    name = title_name(block.text)
    if block.kind != "item" and _SETBACK_TITLE.search(name) and not _OTHER_TITLE.search(name):
        return replace(place, zone="findings")
    return place


def place_under(block: Block, place: Place) -> Place:
    """Return the place of the blocks under one that is no finding."""
    title = block.text[:100]
    name = title_name(title)
    if _OTHER_TITLE.search(name) or (place.zone == "other" and block.kind == "item"):
        return Place("other", Group())
    if heads_passed_checks(block):
        return Place("other", Group())
    if _NEUTRAL_TITLE.fullmatch(name):
        return Place("review", Group())
    if not is_group_title(block) and not is_review_title(block):
        return place
    group = Group(marks.named_severity(name) or place.group.severity, marks.named_state(title) or place.group.state)
    if announces_findings(block):
        return Place("findings", group)
    if is_review_title(block) and _is_bare_list(block):
        return Place("findings", group)
    if is_review_title(block) and place.zone != "findings":
        return Place("review", Group())
    return replace(place, group=group)


def heads_passed_checks(block: Block) -> bool:
    return block.kind == "heading" and _ALL_PASSED.search(fold(block.text[:100])) is not None


def _is_bare_list(review: Block) -> bool:
    """Tell whether a review has no parts, only a list whose items are numbered or name their files."""
    items = [child for child in review.children if child.kind == "item"]
    if not items or any(child.kind == "heading" for child in review.children):
        return False
    return all(item.is_numbered or named_paths(item.text) for item in items)


def is_group_title(block: Block) -> bool:
    """Tell whether a block is short enough to name a list, and says nothing more."""
    if block.box is not None or not block.children or (block.kind != "heading" and has_fields(block)):
        return False
    if block.is_numbered or NUMBERED.match(block.text) or marks.marked_severity(block.text):
        # "1. Security issues" and "HIGH: must fix" head a list. "H1: Test coverage gap" is a finding.
        own_words = marks.own_words(block.text)
        if has_fields(block):
            return not own_words
        return len(own_words) < 2 or title_name(block.text).endswith(("issues", "findings", "gaps", "concerns"))
    text = re.sub(r"\([^()]*+\)", "", block.text)
    if block.kind == "heading":
        text = title_name(text)
    return len(re.findall(r"[^\W\d]{2,}", text)) <= _LONGEST_GROUP_TITLE and "`" not in text


def announces_findings(block: Block) -> bool:
    name = title_name(block.text)
    if _FINDING_TITLE.search(name):
        return not re.search(r"\bcoverage\b", name)
    if block.kind == "heading" and re.search(r"[(（]\d{1,2}[)）]\W*+$", block.text):
        return True
    is_severity_alone = marks.named_severity(name) and len(name.split()) <= 2
    return bool(is_severity_alone) and (marks.marked_severity(name) is not None or block.text.startswith(("🔴", "🟡")))


def is_section_title(heading: Block) -> bool:
    """Tell "Validation" and "Round 2 review" from "H1: Validation is skipped", which starts with the same word."""
    if marks.marked_severity(heading.text) or is_numbered_finding(heading):
        return False
    return is_review_title(heading) or _OTHER_TITLE.search(title_name(heading.text)) is not None


def is_numbered_finding(block: Block) -> bool:
    is_numbered = NUMBERED.match(block.text) is not None and is_phrase(marks.without_marks(block.text))
    return is_numbered and sum(map(is_field, block.children)) > 1


def has_fields(block: Block) -> bool:
    return any(map(is_field, block.children[:3]))


def is_field(block: Block) -> bool:
    """Tell whether a block is one of a finding's own fields, such as `File:` or `Fix:`."""
    return block.box is None and _DETAIL_NAME.fullmatch(marks.split_field(block.text)[0]) is not None
