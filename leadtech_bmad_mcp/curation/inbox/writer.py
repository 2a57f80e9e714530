"""A lesson in the form in which we write it."""

import datetime

from leadtech_bmad_mcp.curation.inbox.lines import MARKER, escape
from leadtech_bmad_mcp.curation.inbox.reader import parse_inbox
from leadtech_bmad_mcp.curation.lesson import Lesson
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.records import replace

# The rule at the end keeps a note that someone appends later out of the proposal. No two entries share the line
# below it, so a union merge cannot drop an entry's end.
_ENTRY = """\
{header}

{marker}
{title}Fichier cible : {target}

Pourquoi :
{why}

Proposition :
{proposal}

---
<!-- end of {id} -->

"""


def as_entry(lesson: Lesson) -> str:
    return _ENTRY.format(
        header=f"{lesson.date or datetime.date.today()} — {lesson.project}",
        marker=MARKER,
        title=lesson.title and f"Titre : {lesson.title}\n",
        target=lesson.target,
        why=escape(lesson.why),
        proposal=escape(lesson.proposal),
        id=lesson.content_id,
    )


def from_entry(edited: str, original: Lesson) -> Lesson:
    """The curator's version of a lesson. It keeps the id by which the inbox knows it."""
    found = parse_inbox(edited)
    if len(found) != 1:
        raise LeadtechError(f"The edited text holds {len(found)} entries, not one, so the lesson is unchanged.")
    return replace(found[0], id=original.id, date=original.date, lines=original.lines, placed=True)
