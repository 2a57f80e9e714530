import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from leadtech_bmad_mcp.curation.memory import remember
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project
from tests.curation.entries import MISLEADING_LINES, SECRET, snapshot

BLOCK = "<!-- bmad:context -->\n<!-- Managed. -->\n\n## Pitfalls\n\n- Generated.\n\n<!-- /bmad:context -->\n"
V4_BLOCK = "<!-- BEGIN: BMAD-AGENTS -->\n## Pitfalls\n<!-- END: BMAD-AGENTS -->\n"


@pytest.fixture
def root(tmp_path):
    (tmp_path / "shop").mkdir()
    return tmp_path.resolve() / "shop"


def add(root, content="Seed first.", section="Pitfalls", dry_run=False):
    return remember(Project(root), section, content, dry_run)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "## Pitfalls\n\n- Seed first.\n"),
        ("# Shop", "# Shop\n\n## Pitfalls\n\n- Seed first.\n"),
        ("## Pitfalls\n\n- Old.\n\n---\n\n## Next\n", "## Pitfalls\n\n- Old.\n- Seed first.\n\n---\n\n## Next\n"),
        ("### 2. ⚠️ PITFALLS\nText.\n#### Sub\n", "### 2. ⚠️ PITFALLS\nText.\n\n- Seed first.\n\n#### Sub\n"),
        ("## Pitfalls\n- Seed first. Then test.\n", "## Pitfalls\n- Seed first. Then test.\n- Seed first.\n"),
        ("```\n## Pitfalls\n```\n", "```\n## Pitfalls\n```\n\n## Pitfalls\n\n- Seed first.\n"),
        ("# Shop\n\n```sh\nmake\n", "# Shop\n\n## Pitfalls\n\n- Seed first.\n\n```sh\nmake\n"),
        (BLOCK, f"{BLOCK}\n## Pitfalls\n\n- Seed first.\n"),
        (V4_BLOCK, f"{V4_BLOCK}\n## Pitfalls\n\n- Seed first.\n"),
        (f"## Pitfalls\n\n- Old.\n\n{BLOCK}", f"## Pitfalls\n\n- Old.\n- Seed first.\n\n{BLOCK}"),
        (
            "<!-- bmad:context -->\n## Pitfalls\n",
            "## Pitfalls\n\n- Seed first.\n\n<!-- bmad:context -->\n## Pitfalls\n",
        ),
    ],
)
def test_where_it_goes(root, before, after):
    (root / "CLAUDE.md").write_text(before)
    dry = add(root, dry_run=True)
    assert (root / "CLAUDE.md").read_text() == before
    assert add(root).written
    assert (root / "CLAUDE.md").read_text() == after
    assert "\n".join(after.split("\n")[dry.line - 1 :]).startswith(dry.preview)
    again = add(root)
    assert (again.written, again.already_there, (root / "CLAUDE.md").read_text()) == (False, True, after)


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
@pytest.mark.parametrize(("name", "real"), [("CLAUDE.md", "AGENTS.md"), ("AGENTS.md", "CLAUDE.md")])
def test_a_link_between_the_two_files_stays_a_link(root, link, name, real):
    (root / real).write_text("# Shop\n")
    getattr(root / name, link)(root / real)
    add(root)
    assert (root / name).samefile(root / real) and (root / name).is_symlink() == (link == "symlink_to")
    assert (root / name).read_text().count("Seed first.") == 1


def test_a_file_that_only_imports_the_other_is_left_alone(root):
    (root / "CLAUDE.md").write_text("@AGENTS.md\n")
    (root / "AGENTS.md").write_text("# Shop\n")
    assert add(root).path == str(root / "AGENTS.md")
    assert (root / "CLAUDE.md").read_text() == "@AGENTS.md\n"


@pytest.mark.parametrize("target", ["../CLAUDE.md", "README.md", ".leadtech/knowledge/AGENTS.md", "CLAUDE.md"])
def test_a_link_to_any_other_file_is_refused(root, target):
    (root / ".leadtech").mkdir()
    (root / ".leadtech/config.yaml").write_text("memory_file: CLAUDE.md\n")
    (root / "CLAUDE.md").symlink_to(target)
    before = snapshot(root.parent)
    with pytest.raises(LeadtechError, match="not a memory file"):
        add(root)
    assert snapshot(root.parent) == before


@pytest.mark.parametrize("configured", ["../notes.md", "src/app.ts", ".leadtech/95_a_capitaliser.md"])
def test_the_configuration_cannot_point_at_another_kind_of_file(root, configured):
    (root / ".leadtech").mkdir()
    (root / ".leadtech/config.yaml").write_text(f"memory_file: {configured}\n")
    with pytest.raises(LeadtechError, match="not a memory file"):
        add(root)


def test_a_secret_is_refused(root):
    with pytest.raises(LeadtechError, match="holds a secret"):
        add(root, f"The token is {SECRET}")


def test_content_starts_no_section_and_no_block(root):
    add(root, "Seed first.\n## Other\n<!-- bmad:context -->\n```sh\n# comment\n```\n```")
    assert (root / "CLAUDE.md").read_text() == (
        "## Pitfalls\n\n- Seed first.\n  **Other**\n  &lt;!-- bmad:context -->\n  ```sh\n  # comment\n  ```\n  \\```\n"
    )


FILE_LINES = ["", "# Shop", "## Pitfalls", "## Écueils", "- Déjà là.", "text  ", "\t", "---", "```", BLOCK.strip()]


@settings(max_examples=250, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    lines=st.lists(st.sampled_from(FILE_LINES), max_size=10),
    content=st.lists(st.sampled_from([*MISLEADING_LINES, "é → ü"]), max_size=4),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n"]),
)
def test_every_other_byte_stays(root, lines, content, encoding, line_end):
    path, lesson = root / "CLAUDE.md", "\n".join(["Seed first.", *content])
    path.write_bytes(before := "\n".join(["Café", *lines]).replace("\n", line_end).encode(encoding))
    add(root, lesson)
    after = path.read_bytes()
    cut = next((at for at, (old, new) in enumerate(zip(before, after, strict=False)) if old != new), len(before))
    assert after.endswith(before[cut:]) and len(after) > len(before)
    text = after.decode(encoding).replace("\r\n", "\n")
    assert "Seed first." in text and text.count(BLOCK.strip()) == lines.count(BLOCK.strip())
    assert not add(root, lesson).written
