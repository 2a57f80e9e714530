"""Small projects, judged by one built-in rule."""

import functools
from pathlib import Path

from leadtech_bmad_mcp.checks.table import CHECKS
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.rulebook.examples import _hits
from leadtech_bmad_mcp.rulebook.loading import load_rulebook
from leadtech_bmad_mcp.rulebook.model import Example

MANY_FILES = {f"notes/{number}.txt": "A note.\n" for number in range(30)}
# A grown project, and the edits that make a change to it a whole feature and not only a step.
_SHELL = ("shell/menu.ts", "shell/help.ts", "shell/keys.ts")
GROWN = MANY_FILES | dict.fromkeys(_SHELL, "open(1);\n")
EDITS = dict.fromkeys(_SHELL, "open(2);\n")


@functools.cache
def _rulebook():
    return load_rulebook(Project(Path(__file__).parent / "no-project"), CHECKS)


def said(rule, base, files, story=None):
    """Return each finding as `level path: detail`."""
    hits = _hits(Example(base=base, files=files, story=story), _rulebook().detectors_of(rule))
    return [f"{'note' if hit.note else 'flag'} {hit.path}: {hit.detail}" for hit in hits]
