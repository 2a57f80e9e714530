"""A stub is a note where the story asks for it, or where nothing calls it."""

import pytest

from leadtech_bmad_mcp.gates.patch import validate_patch
from leadtech_bmad_mcp.gates.selection import Selection
from leadtech_bmad_mcp.gates.stories import load_story
from leadtech_bmad_mcp.project.project import Project

SHELF = """class Shelf {
  size() { return 1; }
  label() { return "a"; }
  findByColour() {
    throw new Error("Not implemented");
  }
}
"""
GROWN = {f"src/part{number}.ts": f"export const part = {number};\n" for number in range(100)}


def level(repo, task=None):
    project = Project(repo.root)
    story = task and load_story(project, text=f"# Shelves\n\nStatus: review\n\n## Tasks\n\n- [x] {task}\n")
    report = validate_patch(project, Selection(), story=story)
    levels = {"flag": report.red_flags, "note": report.notes}
    return [name for name, findings in levels.items() for finding in findings if finding.rule == "common.stub"]


@pytest.mark.parametrize(
    ("base", "start", "task", "expected"),
    [
        (GROWN, "export ", None, "note"),
        ({**GROWN, "src/port.ts": "export interface Port { findByColour(): void }\n"}, "export ", None, "note"),
        ({**GROWN, "src/page.ts": "shelf.findByColour();\n"}, "export ", None, "flag"),
        (GROWN, "@Controller()\nexport ", None, "flag"),
        (GROWN, "export ", "Write `findByColour`", "flag"),
        ({"README.md": "# Shop\n"}, "export ", None, "flag"),
    ],
)
def test_a_spare_stub_in_a_grown_project_is_a_note(repo, base, start, task, expected):
    repo.commit(base)
    repo.write({"src/shelf.ts": start + SHELF})
    assert level(repo, task) == [expected]


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ("Create `src/shelf.ts` with a stub for the search", "note"),
        ("Return mock data until the database is there", "note"),
        ("Use mock data in the tests", "flag"),
        ("Replace the stub in `src/shelf.ts`", "flag"),
        ("Create `src/shelf.ts` and remove the placeholder", "flag"),
        ("Create a stub in `src/till.ts`", "flag"),
    ],
)
def test_a_stub_that_the_story_asks_for_is_a_note(repo, task, expected):
    repo.commit({"README.md": "# Shop\n"})
    repo.write({"src/shelf.ts": SHELF})
    assert level(repo, task) == [expected]
