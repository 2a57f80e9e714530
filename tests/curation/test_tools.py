import json

import pytest
from mcp import Client

from leadtech_bmad_mcp.server.sidecar import ServerOptions, Sidecar
from leadtech_bmad_mcp.server.toolsets.learning import register
from tests.curation.entries import append_entry, snapshot

pytestmark = pytest.mark.anyio

LESSON = {"why": "Exports ran out of memory.", "proposal": "Stream CSV exports in batches."}
MEMORY = {"section": "Setup", "content": "Seed first."}
WRITERS = [("propose_capitalization", LESSON), ("route_to_project_memory", MEMORY)]


def connect(project, *other_roots):
    server = Sidecar(ServerOptions([project.root, *other_roots], project.rules_only))
    register(server)
    return Client(server, mode="legacy")


@pytest.fixture
def writes(monkeypatch):
    monkeypatch.setenv("LEADTECH_MCP_ALLOW_WRITE", "1")


@pytest.mark.parametrize(("tool", "arguments"), WRITERS)
@pytest.mark.parametrize("value", [None, "", "0"])
async def test_nothing_is_written_unless_allowed(project, tmp_path, monkeypatch, tool, arguments, value):
    if value is not None:
        monkeypatch.setenv("LEADTECH_MCP_ALLOW_WRITE", value)
    before = snapshot(tmp_path)
    async with connect(project) as client:
        dry = await client.call_tool(tool, arguments)
        refused = await client.call_tool(tool, arguments | {"dry_run": False})
    assert dry.structured_content["written"] is False
    assert refused.is_error and "LEADTECH_MCP_ALLOW_WRITE" in refused.content[0].text
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(("tool", "arguments"), WRITERS)
async def test_each_writer_changes_its_own_file_alone(project, tmp_path, writes, tool, arguments):
    before = snapshot(tmp_path)
    async with connect(project) as client:
        await client.call_tool(tool, arguments)
        assert snapshot(tmp_path) == before
        result = await client.call_tool(tool, arguments | {"dry_run": False})
    assert [str(path) for path, _ in snapshot(tmp_path).items() - before.items()] == [result.structured_content["path"]]


async def test_no_argument_or_link_leads_a_write_elsewhere(project, base, inbox, tmp_path, writes):
    (tmp_path / "blog").mkdir()
    inbox.symlink_to(base / "knowledge/backend/risques/auth.md")
    calls = [
        ("propose_capitalization", LESSON),
        ("propose_capitalization", LESSON | {"project_path": "../blog"}),
        ("route_to_project_memory", MEMORY | {"project_name": "blog"}),
        ("route_to_project_memory", MEMORY | {"project_name": "../blog"}),
        ("route_to_project_memory", MEMORY | {"project_path": "../blog"}),
    ]
    before = snapshot(tmp_path)
    async with connect(project) as client:
        results = [await client.call_tool(tool, arguments | {"dry_run": False}) for tool, arguments in calls]
    assert [result.is_error for result in results] == [True] * len(calls)
    assert snapshot(tmp_path) == before


async def test_another_served_root_is_reached_by_name(project, tmp_path, writes):
    (tmp_path / "blog").mkdir()
    async with connect(project, tmp_path / "blog") as client:
        await client.call_tool("route_to_project_memory", MEMORY | {"project_name": "blog", "dry_run": False})
    assert "Seed first." in (tmp_path / "blog/CLAUDE.md").read_text()


async def test_results_fit_and_the_resource_has_the_whole_inbox(project, inbox):
    for number in range(40):
        append_entry(inbox, f"Stream CSV exports in batches of {number}. " + "Détail. " * 100 + f"end{number}.")
    longest = {"why": "é " * 990, "proposal": "Stream CSV exports.\n" + "---\n" * 1190}
    async with connect(project) as client:
        page = await client.call_tool("triage_capitalization", {"max_entries": 40})
        proposed = await client.call_tool("propose_capitalization", longest)
        resource = await client.read_resource("leadtech://inbox")
    assert page.structured_content["next_offset"] == len(page.structured_content["entries"]) > 5
    for result in (page, proposed):
        assert len(result.content[0].text) < 12_000 and json.loads(result.content[0].text)
    assert "end39." in resource.contents[0].text
