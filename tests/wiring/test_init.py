import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.wiring import bmad_steps
from leadtech_bmad_mcp.wiring.steps import Step, playbook
from tests.harness import leadtech, serve
from tests.wiring.projects import BUILD, FAULT, MENDED, RULES, SKILLS, commits, files_of, init, read, remove

CONFIG = ".leadtech/config.yaml"
HOOK = ".git/hooks/pre-commit"
SERVER_FILES = (".mcp.json", ".codex/config.toml", ".cursor/mcp.json", ".vscode/mcp.json")
ALL_SERVER_FILES = (*SERVER_FILES, ".gemini/settings.json", "opencode.json")


def test_dry_run_shows_a_diff_and_without_consent_nothing_is_written(repo):
    before = files_of(repo)
    shown = repo.run("init", "--dry-run", "--yes")
    assert "+++ b/.mcp.json" in shown.stdout
    assert "Clients  Claude Code" in shown.stdout
    refused = repo.run("init")
    assert (refused.returncode, "--yes" in refused.stderr) == (2, True)
    assert files_of(repo) == before


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, [".mcp.json"]),
        ({"AGENTS.md": "# Notes\n"}, [".mcp.json"]),
        ({".codex/config.toml": ""}, [".codex/config.toml"]),
        ({"GEMINI.md": "# Notes\n", ".opencode/notes.md": ""}, [".gemini/settings.json", "opencode.json"]),
        ({"CLAUDE.md": "# Notes\n", ".vscode/settings.json": "{}"}, [".mcp.json", ".vscode/mcp.json"]),
        (
            {".bmad-core/core-config.yaml": "a: b\n", ".bmad-core/install-manifest.yaml": "ides_setup: [cursor]\n"},
            [".cursor/mcp.json"],
        ),
    ],
)
def test_it_wires_the_clients_in_use_and_no_more_on_a_second_run(repo, files, expected):
    repo.write(files)
    init(repo)
    assert [path for path in ALL_SERVER_FILES if (repo.root / path).exists()] == expected
    assert init(repo).edits() == []


def test_a_clone_without_the_files_that_git_ignores_gets_them_and_changes_nothing_shared(repo):
    init(repo, "cursor")
    repo.commit({".gitignore": ".cursor/\n"})
    shutil.rmtree(repo.root / ".cursor")
    repo.write({HOOK: None})
    assert [edit.path for edit in init(repo).edits()] == [".cursor/mcp.json", ".cursor/hooks.json", HOOK]


def test_shared_files_hold_nothing_of_this_machine_and_keep_writes_off(repo, monkeypatch, tmp_path):
    monkeypatch.setenv("LEADTECH", str(tmp_path))
    repo.write(SKILLS | {".husky/pre-commit": "npm test\n"})
    for edit in init(repo, "codex", "cursor", "vscode").edits():
        assert str(tmp_path) not in edit.diff
        assert sys.prefix not in edit.diff
    for path in SERVER_FILES:
        (servers,) = (tomllib.loads if path.endswith("toml") else json.loads)(read(repo, path)).values()
        entry = servers["leadtech"]
        assert (entry["command"], entry["env"]["LEADTECH_MCP_ALLOW_WRITE"]) == ("leadtech", "0")
        assert "LEADTECH" in entry.get("env_vars", entry["env"])


def test_it_writes_through_no_link_that_leaves_the_project(repo, tmp_path):
    (outside := tmp_path / "dotfiles").mkdir()
    (repo.root / ".claude").symlink_to(outside)
    repo.git("config", "core.hooksPath", str(outside))
    notes = init(repo).notes
    assert list(outside.iterdir()) == []
    assert ".claude/settings.json leads outside the project, so it was left alone." in notes


def test_it_works_without_git(tmp_path):
    result = json.loads(leadtech(tmp_path, "init", "--yes", "--format", "json").stdout)
    assert any("no git repository" in note for note in result["notes"])
    assert (tmp_path / ".mcp.json").exists()
    assert "hooks" not in json.loads((tmp_path / ".claude/settings.json").read_text())


def test_the_first_configuration_sets_no_rule_and_is_then_the_teams(repo):
    repo.write({"packages/shared/package.json": '{"name": "@shop/shared"}'})
    init(repo)
    assert yaml.safe_load(read(repo, CONFIG)) == {"phase": 2}
    repo.write({CONFIG: "phase: 3\n"})
    assert init(repo).edits() == []
    remove(repo)
    assert read(repo, CONFIG) == "phase: 3\n"


def test_a_skill_without_review_layers_gets_the_review_as_a_fact(repo):
    repo.write(SKILLS)
    init(repo)
    review = tomllib.loads(read(repo, "_bmad/custom/bmad-code-review.toml"))["workflow"]
    assert list(review) == ["persistent_facts"]
    assert "`emit_checklist`" in review["persistent_facts"][0]
    assert [layer["id"] for layer in tomllib.loads(read(repo, BUILD))["workflow"]["review_layers"]] == ["leadtech"]


def test_a_new_wording_replaces_the_old_one(repo, monkeypatch):
    repo.write(SKILLS)
    init(repo)
    newer = replace(playbook(), steps=playbook().steps | {"plan": Step("before coding", "Think twice.")})
    monkeypatch.setattr(bmad_steps, "playbook", lambda: newer)
    assert {edit.path for edit in init(repo).edits()} == {BUILD, ".leadtech/steps.md", ".leadtech/init-receipt.json"}
    assert read(repo, BUILD).count("Leadtech step 2") == read(repo, BUILD).count("Think twice.") == 1


def test_steps_leave_a_skill_that_is_gone_but_not_a_clone_without_skills(repo):
    repo.write(SKILLS)
    init(repo)
    shutil.rmtree(repo.root / ".claude/skills/bmad-build")
    init(repo)
    assert not (repo.root / BUILD).exists()
    shutil.rmtree(repo.root / ".claude/skills")
    assert any("installer" in note for note in init(repo).notes)
    assert (repo.root / "_bmad/custom/bmad-agent-dev.toml").exists()


def test_an_older_bmad_gets_a_passage_in_agents_md(repo):
    repo.write({".bmad-core/core-config.yaml": "slashPrefix: BMad\n", "AGENTS.md": "# Notes\n"})
    init(repo, "codex")
    assert ".leadtech/steps.md" in read(repo, "AGENTS.md")
    repo.write({"AGENTS.md": read(repo, "AGENTS.md") + "Later.\n"})
    remove(repo)
    assert read(repo, "AGENTS.md") == "# Notes\nLater.\n"


@pytest.mark.parametrize(
    ("path", "script"),
    [
        (HOOK, "#!/usr/bin/env bash\nset -eu\nexec touch ran"),
        (HOOK, f"#!{sys.executable}\nopen('ran', 'w')\n"),
        (".githooks/pre-commit", "#!/bin/sh\ntouch ran\nexit 0\n"),
        (".husky/pre-commit", '#!/usr/bin/env sh\n. "$(dirname -- "$0")/_/husky.sh"\n\ntouch ran\n'),
    ],
    ids=["shell", "python", "hooks-path", "husky"],
)
def test_the_commit_check_runs_beside_an_existing_hook(repo, path, script):
    repo.commit(RULES | {".husky/_/husky.sh": "true\n"} if "husky" in path else RULES)
    repo.write({path: script})
    (repo.root / path).chmod(0o755)
    if path != HOOK:
        repo.git("config", "core.hooksPath", os.path.dirname(path))
    init(repo)
    assert init(repo).edits() == []
    assert not commits(repo, {"pay.ts": FAULT})
    assert commits(repo, {"pay.ts": MENDED})
    assert (repo.root / "ran").exists()
    remove(repo)
    assert read(repo, path) == script
    assert commits(repo, {"pay.ts": FAULT})


def test_gits_own_hook_finds_the_command_from_an_editor_with_a_short_path(repo, monkeypatch):
    init(repo)
    monkeypatch.setenv("PATH", os.path.dirname(shutil.which("git")))
    assert commits(repo, RULES)
    assert not commits(repo, {"pay.ts": FAULT})


def test_the_real_pre_commit_runs_the_check(repo, monkeypatch, tmp_path):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    repo.write(RULES | {".pre-commit-config.yaml": "repos: []\n"})
    assert any("pre-commit install" in step for step in repo.json("init", "--yes")["next_steps"])
    subprocess.run(["pre-commit", "install"], cwd=repo.root, check=True, capture_output=True)
    assert commits(repo, {})
    assert not commits(repo, {"pay.ts": FAULT})
    assert [check["status"] for check in repo.json("doctor")["checks"] if check["subject"] == "git"] == ["ok"]


def test_a_hook_that_was_switched_off_stays_off(repo):
    repo.write({HOOK: "#!/bin/sh\nexit 1\n"})
    assert any("not executable" in note for note in init(repo).notes)
    assert files_of(repo)[HOOK] == (b"#!/bin/sh\nexit 1\n", False)


def test_the_installed_skills_are_valid(repo):
    init(repo)
    folders = sorted((repo.root / ".claude/skills").iterdir())
    assert {"capitalisation-triage", "leadtech-gates"} <= {folder.name for folder in folders}
    for folder in folders:
        subprocess.run([Path(sys.executable).with_name("agentskills"), "validate", folder], check=True)


@pytest.mark.anyio
async def test_the_prompts_give_each_role_its_steps_and_name_only_tools_that_exist(repo):
    async with serve(repo.root) as client:
        tools = {tool.name for tool in (await client.list_tools()).tools}
        named = {}
        for prompt in (await client.list_prompts()).prompts:
            text = (await client.get_prompt(prompt.name, {"story_path": "docs/1.md"})).messages[0].content.text
            assert "docs/1.md" in text
            named[prompt.name] = {tool for tool in tools if f"`{tool}`" in text}
    learning = {"propose_capitalization", "route_to_project_memory"}
    assert named == {
        "analyst": {"get_guidance"} | learning,
        "builder": {"validate_plan", "validate_patch"} | learning,
        "reviewer": {"emit_checklist", "validate_patch"} | learning,
    }


@pytest.mark.parametrize("hooks", ["null", '{"Stop": null}'])
def test_a_null_is_an_empty_place(repo, hooks):
    repo.write({".mcp.json": '{"mcpServers": null}', ".claude/settings.json": f'{{"hooks": {hooks}, "model": null}}'})
    init(repo)
    assert list(json.loads(read(repo, ".mcp.json"))["mcpServers"]) == ["leadtech"]
    settings = json.loads(read(repo, ".claude/settings.json"))
    assert (settings["hooks"]["Stop"][0]["hooks"][0]["command"], settings["model"]) == ("leadtech hook", None)
