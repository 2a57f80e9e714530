"""Whether a project looks after accessibility, or goes without it on every screen."""

import re

from leadtech_bmad_mcp.change.languages import COMPONENT_ENDINGS
from leadtech_bmad_mcp.rulebook.subjects import Patch, Plan
from leadtech_bmad_mcp.rulebook.words import Words

_VIEWS = (*COMPONENT_ENDINGS, ".html")
_FILES_OF_A_HABIT = 15
_RING_ON_EVERY_CONTROL = (
    r"(?m)^[ \t]*\*?:focus(?:-visible)?\s*\{[^{}]*(?:box-shadow:\s*(?!none)\S|@apply[^;{}]*\sring-[1-9])"
)


def names_controls(subject: Patch | Plan, words: Words) -> bool:
    return _is_practised(subject, words["controls"], words["control_names"])


def labels_fields(subject: Patch | Plan, words: Words) -> bool:
    return _is_practised(subject, words["fields"], words["field_labels"])


def handles_keys(subject: Patch | Plan, words: Words) -> bool:
    return _is_practised(subject, words["click_handlers"], words["key_handlers"])


def marks_focus_by_outline(subject: Patch | Plan) -> bool:
    """Tell whether no style sheet gives every focused control a shadow, which stays when its outline is removed."""
    codebase = subject.codebase
    if codebase is None:
        return True
    for path in codebase.files_ending(".css", ".scss"):
        if codebase.role(path) == "product" and re.search(_RING_ON_EVERY_CONTROL, codebase.text(path) or ""):
            return False
    return True


def _is_practised(subject: Patch | Plan, controls: list[str], remedies: list[str]) -> bool:
    """Tell whether a view of the product uses a remedy, or too few have such controls to show a habit."""
    codebase = subject.codebase
    if codebase is None:
        return True

    def views_with(phrases: list[str]) -> list[str]:
        paths = codebase.files_with(*phrases)
        return [path for path in paths if path.endswith(_VIEWS) and codebase.role(path) == "product"]

    return bool(views_with(remedies)) or len(views_with(controls)) < _FILES_OF_A_HABIT
