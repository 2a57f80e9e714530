"""Cuts a story into sections, each with the role that its title gives it."""

import re

from msgspec import Struct

from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.story import vocabulary
from leadtech_bmad_mcp.story.markdown import Outline
from leadtech_bmad_mcp.story.vocabulary import SectionRole, any_of

OURS = ("guidance", "gate-records", "checklist")
AFTER_CODING = ("record", "files", "review", "follow-up")
LABEL_LEVEL = 7
"""A bold label on a line of its own, such as `**Execution:**`, ranks below every heading."""
WORK_TO_COME = re.compile(any_of(vocabulary.WORK_TO_COME))

_ROLES = list(vocabulary.TITLES)
# Each role has one group, so the number of the group that matched gives the role.
_TITLE = re.compile("|".join(f"({any_of(words)})" for words in vocabulary.TITLES.values()))
_INHERITED_ROLES = ("criteria", "tasks", "deferred", "questions", "excluded", *AFTER_CODING)
_LABEL = re.compile(r"(?:\*\*|__)([^*_]{2,60})(?:\*\*|__)\s*+:?\s*+|([^\W\d][^:.`]{1,40}):\s*+")
_LABEL_ROLES = ("criteria", "tasks", "files", "follow-up", "questions", "excluded", *OURS)
_SUFFIX = re.compile(r" ?[(\[:：—–\u2600-\u27bf\U0001f300-\U0001faff]| -+ ")
_LONGEST_TITLE = 200


class Section(Struct, frozen=True):
    """The lines from one title to the next. Lines count from 0."""

    role: SectionRole
    name: str
    """The title, folded and without its decoration."""
    level: int
    start: int
    body_start: int
    end: int
    inherited: bool = False
    """The role is that of a section above."""


def title_name(title: str) -> str:
    """Return a title folded, and without its emphasis, numbering, emoji and suffix."""
    words = re.sub(r"[*`]", "", fold(title[:_LONGEST_TITLE]))
    words = re.sub(r"^[\W\d_]+", "", " ".join(words.split()))
    words = _SUFFIX.split(words, maxsplit=1)[0]
    return re.sub(r"[\W_]+$", "", words)


def read_sections(outline: Outline, is_spec: bool = False) -> list[Section]:
    titles = [(heading.start, heading.body_start, heading.level, heading.title) for heading in outline.headings]
    titles = sorted(titles + _labels(outline))
    ends = [start for start, *_ in titles] + [len(outline.lines)]
    sections = [Section("top", "", 0, 0, outline.body_start, ends[0])]
    above: list[Section] = []
    first_level: dict[SectionRole, int] = {}
    for (start, body_start, level, title), end in zip(titles, ends[1:], strict=True):
        while above and above[-1].level >= level:
            above.pop()
        parent: SectionRole = above[-1].role if above else "top"
        name = title_name(title)
        own = _own_role(name)
        if is_spec and name == vocabulary.SPEC_RECORD_TITLE:
            own = "record"
        if level == 1 and len(sections) == 1 and not _is_our_title(own, name):
            own = "top"  # The story's own title, whatever it says.
        elif own in ("criteria", "tasks") and above and parent != own and level > first_level.get(own, level):
            own = None  # The notes quote them again.
        role = _role(own, parent, level)
        if role == "files" and _is_work_to_come(name, above):
            role = "record"
        first_level.setdefault(role, level)
        section = Section(role, name, level, start, body_start, end, inherited=role != own)
        sections.append(section)
        above.append(section)
    return sections


def _is_work_to_come(name: str, above: list[Section]) -> bool:
    """Tell whether a section is, or lies in, one such as "Next steps". Its files are not claimed to exist."""
    names = [name, *(section.name for section in above if section.role != "top")]
    return any(map(WORK_TO_COME.match, names))


def _is_our_title(role: SectionRole | None, name: str) -> bool:
    """Tell one of our headings from the title of a story that is about Leadtech."""
    if role == "checklist":
        return "checklist" in name
    return role in OURS


def _own_role(name: str) -> SectionRole | None:
    found = _TITLE.fullmatch(name)
    if found is None or found.lastindex is None:
        return None
    return _ROLES[found.lastindex - 1]


def _role(own: SectionRole | None, parent: SectionRole, level: int) -> SectionRole:
    """Return a section's role, from the one that its title gives and that of the section above it."""
    if own and _keeps_own_role(own, parent, level):
        return own
    if own == "deferred" and parent == "criteria":
        return "excluded"
    return parent if parent in _INHERITED_ROLES else "notes"


def _keeps_own_role(own: SectionRole, parent: SectionRole, level: int) -> bool:
    if own in OURS or own == "top":
        return True
    if parent in ("review", "follow-up"):
        # A review quotes criteria, tasks and files that are not the story's own.
        return own == "follow-up" or (own in ("record", "files") and level <= 3)
    if parent in ("record", "files"):
        return own in AFTER_CODING or (own == "tasks" and level < LABEL_LEVEL)
    if own == "deferred":
        return parent == "tasks"
    is_files_of_a_task = own == "files" and parent == "tasks" and level == LABEL_LEVEL
    return not is_files_of_a_task


def _labels(outline: Outline) -> list[tuple[int, int, int, str]]:
    """Return the labels that act as titles, each with its line, the line after it, and its level."""
    labels = []
    for index, line in enumerate(outline.prose):
        label = _LABEL.fullmatch(line)
        if label is None:
            continue
        title = label[1] or label[2]
        if _own_role(title_name(title)) in _LABEL_ROLES:
            labels.append((index, index + 1, LABEL_LEVEL, title))
    return labels
