from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.story.sprint import read_sprint_status, sprint_entry, story_files

SPRINT = """\
project: shop: the second
development_status:
  epic-1: in-progress
  1-2-search: ready-for-dev
  "1-2-search": 'review' # twice
# a comment
  1-3-refund-an-order: done
  1-30-other: backlog
notes:
  1-4-cart: done
"""


def test_a_sprint_file_that_yaml_rejects():
    entries = read_sprint_status(SPRINT)
    assert [(entry.key, entry.status, entry.line) for entry in entries.values()][1:3] == [
        ("1-2-search", "review", 5),
        ("1-3-refund-an-order", "done", 7),
    ]
    assert sprint_entry(entries, "docs/stories/1.3.refund.md").key == "1-3-refund-an-order"
    assert sprint_entry(entries, "docs/stories/spec-1-2-search.md").key == "1-2-search"
    assert sprint_entry(entries, "docs/stories/1-4-cart.md") is None


def test_story_files(repo):
    repo.write({"docs/stories/epic-1/1.1.md": "", "docs/stories/notes.txt": "", "docs/prd.md": ""})
    assert story_files(Project(repo.root)) == ["docs/stories/epic-1/1.1.md"]
