"""The Claude Code plugin: where it is at work, and the real client with it installed."""

import json
import re
import shutil
import subprocess
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

from leadtech_bmad_mcp.wiring.clients import CLAUDE
from leadtech_bmad_mcp.wiring.plugin import PLUGIN_ID
from tests.harness import leadtech, serve
from tests.mock_claude import MockClaude, use
from tests.programs import claude
from tests.wiring.projects import FAULT, MENDED, RULES, SKILLS, init
from tests.wiring.turns.test_real_claude import PROMPT, Session, write

ROOT = Path(__file__).parents[2]
(MANIFEST,) = json.loads((ROOT / ".claude-plugin/marketplace.json").read_text())["plugins"]


def test_the_manifest_has_this_version_and_what_init_wires():
    assert MANIFEST["version"] == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert MANIFEST["mcpServers"]["leadtech"]["env"] == CLAUDE.entry["env"]
    assert {ROOT / "skills" / path for path in MANIFEST["skills"]} == set((ROOT / "skills").iterdir())
    # Exit code 2, which an older command gives for an unknown option, would block every prompt.
    hooks = json.dumps(MANIFEST["hooks"]).replace(" --plugin || exit 1", "")
    assert json.loads(hooks) == {event: [group] for event, group in CLAUDE.hooks.items()}


async def parts_at_work(folder):
    env = {"CLAUDE_PROJECT_DIR": str(folder)}
    async with serve(folder, "--plugin", env=env) as client:
        has_tools = bool((await client.list_tools()).tools)
    # A hook that is at work refuses to pass an event that it cannot read.
    done = leadtech(folder, "hook", "--plugin", stdin="not JSON", env=env)
    assert (done.returncode, done.stderr) == (0, "")
    return {"server": has_tools, "hook": bool(done.stdout)}


@pytest.mark.anyio
async def test_it_does_nothing_in_a_folder_without_git_or_bmad(tmp_path):
    assert await parts_at_work(tmp_path) == {"server": False, "hook": False}


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("files", "start", "expected"),
    [
        ({}, ".", {"server": False, "hook": False}),
        ({"src/a.ts": MENDED}, "src", {"server": False, "hook": True}),
        ({".mcp.json": None}, ".", {"server": True, "hook": False}),
        ({".claude/settings.json": "{"}, ".", {"server": False, "hook": True}),
    ],
)
async def test_it_supplies_only_what_the_client_does_not_load_from_the_project(repo, files, start, expected):
    repo.write(SKILLS)
    init(repo, "claude")
    repo.write(files)
    assert await parts_at_work(repo.root / start) == expected


ENABLED = json.dumps({"enabledPlugins": {PLUGIN_ID: True}})


@pytest.fixture
def claude_home(tmp_path, monkeypatch):
    """The settings of a user who installed the plugin."""
    home = tmp_path / "claude"
    (home / "plugins").mkdir(parents=True)
    (home / "settings.json").write_text(ENABLED)
    (home / "plugins/installed_plugins.json").write_text(json.dumps({"plugins": {PLUGIN_ID: [{"scope": "user"}]}}))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home))
    return home


def test_the_doctor_tries_the_plugin_and_asks_for_no_init(repo, claude_home):
    repo.commit(SKILLS | {".vscode/settings.json": "{}"})
    done = repo.run("doctor")
    assert "The server starts from the plugin" in done.stdout
    assert "The hook in the plugin notes" in done.stdout
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "0 failures, 0 warnings.")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, "does not register the server"),
        (SKILLS | {".claude/settings.local.json": ENABLED.replace("true", "false")}, "does not register the server"),
        (SKILLS | {".claude/settings.json": '{"disableAllHooks": true}'}, "switches all hooks off"),
        (SKILLS | {".claude/settings.json": "{"}, ".claude/settings.json"),
    ],
)
def test_the_doctor_fails_where_the_plugin_is_not_at_work(repo, claude_home, files, expected):
    repo.commit(files)
    done = repo.run("doctor")
    assert (done.returncode, expected in done.stdout) == (1, True)


def test_a_plugin_that_the_project_asks_for_and_the_user_lacks_wires_nothing(repo):
    repo.commit(SKILLS | {".claude/settings.json": ENABLED})
    assert "does not register the server" in repo.run("doctor").stdout


def test_the_doctor_still_checks_what_init_wired_beside_the_plugin(repo, claude_home):
    repo.write(SKILLS)
    init(repo, "claude")
    repo.write({".git/hooks/pre-commit": None})
    done = repo.run("doctor")
    assert "The server starts from .mcp.json" in done.stdout
    assert done.stdout.splitlines()[-1] == "1 failure, 0 warnings."


@pytest.fixture
def session(repo, tmp_path):
    """A session of a user who installed the plugin from a clone."""
    clone = tmp_path / "clone"
    for folder in (".claude-plugin", "skills"):
        shutil.copytree(ROOT / folder, clone / folder)
    manage_plugins(tmp_path, "marketplace", "add", clone)
    manage_plugins(tmp_path, "install", "leadtech@leadtech-bmad-mcp")
    return Session(repo, tmp_path)


def manage_plugins(folder, *arguments):
    with MockClaude(folder, {}) as model:
        command = [claude(), "plugin", *arguments]
        done = subprocess.run(
            command, cwd=folder, env=model.env, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def patch_tools(session):
    """The names under which the model was offered `validate_patch`."""
    return sorted(set(re.findall(r"mcp__\w+validate_patch", json.dumps(session.model.requests[PROMPT][0]))))


@pytest.mark.programs
def test_claude_code_finds_it_valid(tmp_path):
    assert "Validation passed" in manage_plugins(tmp_path, "validate", "--strict", ROOT)


@pytest.mark.programs
def test_the_doctor_sees_whether_claude_code_has_it_switched_on(repo, session, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude-home/.claude"))
    repo.commit(SKILLS)
    assert repo.run("doctor").returncode == 0
    manage_plugins(tmp_path, "disable", PLUGIN_ID)
    assert repo.run("doctor").returncode == 1


@pytest.mark.programs
def test_one_install_brings_the_server_the_hook_and_the_skills(repo, session, tmp_path):
    repo.commit(SKILLS | RULES)
    tool = "mcp__plugin_leadtech_leadtech__validate_patch"
    repo.write(
        {".claude/settings.local.json": json.dumps({"permissions": {"allow": ["mcp__plugin_leadtech_leadtech"]}})}
    )
    skill = use("Skill", skill="leadtech:leadtech-gates")
    session.run([skill, write(FAULT), use(tool), "Done.", write(MENDED), "Mended."])
    assert (patch_tools(session), session.stops()) == ([tool], ["block", "pass"])
    before_the_stop = json.dumps(session.model.requests[PROMPT][3]["messages"])
    assert "# Leadtech gates" in before_the_stop
    assert "backend.legacy-charge" in before_the_stop
    assert list(tmp_path.glob("claude-home/.claude/plugins/cache/*/leadtech/*/leadtech-gates/SKILL.md"))


@pytest.mark.programs
@pytest.mark.parametrize("start", [".", "src"])
def test_a_project_that_init_wired_is_judged_once_and_has_each_tool_once(repo, session, start):
    repo.write(RULES | {"src/cart.ts": MENDED})
    init(repo, "claude")
    repo.commit({})
    session.repo = SimpleNamespace(root=repo.root / start)
    session.run([write(FAULT), "Done.", write(MENDED), "Mended."])
    assert [stop for stop in session.stops() if stop != "pass"] == ["block"]
    assert patch_tools(session) == ["mcp__leadtech__validate_patch"]


@pytest.mark.programs
def test_it_is_quiet_in_a_repository_that_is_no_bmad_project(repo, session):
    before = set(repo.root.glob(".git/*"))
    session.run([write(FAULT), "Done."])
    assert (session.answers, patch_tools(session)) == ({"UserPromptSubmit": [{}], "Stop": [{}]}, [])
    assert "this project's tech lead" not in json.dumps(session.model.requests[PROMPT])
    assert not [path for path in set(repo.root.glob(".git/*")) - before if "leadtech" in path.name]
