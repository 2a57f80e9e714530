import codecs

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from leadtech_bmad_mcp.project.text import decode
from leadtech_bmad_mcp.story.reader import read_story
from leadtech_bmad_mcp.story.record import with_record
from tests.story.samples import GUIDANCE, LEAD_TECH, RECORD, SPEC, STORIES, V6

LINES = sorted({line for text in (*STORIES.values(), GUIDANCE, RECORD) for line in text.split("\n")})
TRAPS = [
    *["", "", "```", "```md", "---", "===", "<!--", "-->", "Plain words", "  indented", "- [ ] A task"],
    *["## Gates de validation", "###### Gates de validation", "**Gates de validation**", "## Dev Agent Record"],
    *["### Leadtech MCP Gates", "## Leadtech checklist (builder)", "#### Notes", "- None.", RECORD, GUIDANCE],
]
SAVED_AS = [
    (b"", "utf_8"),
    (codecs.BOM_UTF8, "utf_8"),
    (codecs.BOM_UTF16_LE, "utf_16_le"),
    (codecs.BOM_UTF16_BE, "utf_16_be"),
    (b"", "cp1252"),
]


def recorded(text):
    return with_record(text.encode(), "story.md", RECORD, "block").decode()


def read(data):
    return read_story(decode(data, "story.md").text)


def written(story):
    return [line for line in story.text.split("\n") if line.strip()]


def test_a_new_section_and_a_line_in_the_dev_agent_record():
    expected = V6.replace("Record\n", "Record\n\n- Leadtech gate: block\n") + f"\n## Leadtech MCP Gates\n\n{RECORD}"
    assert recorded(V6) == expected


def test_a_spec_gets_the_section_alone_and_once():
    assert recorded(recorded(SPEC)) == f"{SPEC}\n## Leadtech MCP Gates\n\n{RECORD}{RECORD}"


def test_the_section_goes_under_the_gates():
    assert recorded(f"{GUIDANCE}\n---\n\n## Notes\n") == (
        f"{GUIDANCE}\n### Leadtech MCP Gates\n\n{RECORD}\n---\n\n## Notes\n"
    )


def test_a_record_follows_the_earlier_ones():
    assert f"- Decision: go\n{RECORD}\n## Dev Agent Record" in recorded(LEAD_TECH)


@pytest.mark.parametrize("end", ["", "\n"])
def test_the_last_line_is_kept_whole(end):
    assert recorded(f"Plan{end}") == f"Plan\n\n## Leadtech MCP Gates\n\n{RECORD}"


@pytest.mark.parametrize("text", ["## QA Results\n---", "```\n- Tool: validate_plan", "<!--\n## Dev Agent Record\n```"])
def test_odd_endings_leave_the_plan_as_it_was(text):
    assert read_story(recorded(text)).plan.split() == read_story(text).plan.split()


@seed(3)
@settings(max_examples=300, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(LINES) | st.sampled_from(TRAPS), max_size=25),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(SAVED_AS),
)
def test_recording_only_inserts_and_the_story_reads_the_same(lines, line_end, saved_as):
    bom, encoding = saved_as
    before = bom + "\n".join(lines).replace("\n", line_end).encode(encoding, "replace")
    after = with_record(before, "story.md", RECORD, "block")
    remaining = iter(after)
    assert all(byte in remaining for byte in before)
    assert written(read(after)) == written(read(before))
    assert len(read(after).records) == len(read(before).records) + 1
