"""The gate in a package, a workspace, a submodule and a linked worktree."""

import json
import os
import subprocess

import pytest

from tests.gate import EVAL, SESSION, gate, places
from tests.gates.stories import STORY, TOTAL, begin, story
from tests.harness import LEADTECH, Repo, leadtech, serve


def blocked(folder, *arguments, **options):
    done = leadtech(folder, "check", "--format", "json", *arguments, **options)
    assert done.stdout, done.stderr
    return [(found["rule"].partition(".")[2], found["path"]) for found in json.loads(done.stdout)["blocking_issues"]]


def install_hook(repo, command="check --staged"):
    repo.write({".git/hooks/pre-commit": f"#!/bin/sh\nexec {LEADTECH} {command}\n"})
    (repo.root / ".git/hooks/pre-commit").chmod(0o755)


def can_commit(folder, *options):
    return subprocess.run(["git", "commit", "-qm", "work", *options], cwd=folder, capture_output=True).returncode == 0


@pytest.fixture
def package(repo):
    repo.commit({"app/.leadtech/config.yaml": "phase: 2\n", "blog/.leadtech/config.yaml": "", "app/src/a.ts": TOTAL})
    return repo.root / "app"


@pytest.fixture
def workspace(tmp_path):
    """The repositories `api` and `docs` below a root that is none."""
    (tmp_path / "_bmad").mkdir()
    api, docs = Repo(tmp_path / "api"), Repo(tmp_path / "docs")
    api.commit({"src/a.ts": TOTAL})
    begin(docs, "stories/1.2.basket.md")
    return api, docs


@pytest.fixture
def submodule(repo, tmp_path):
    Repo(tmp_path / "origin").commit({"a.ts": "eval(old);\n"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(tmp_path / "origin"), "libs/a/b/core")
    repo.commit({})
    return Repo(repo.root / "libs/a/b/core")


def test_a_package_judges_its_repository_but_not_another_project(repo, package):
    repo.stage({"app/src/a.ts": SESSION, "shared/b.ts": SESSION, "blog/c.ts": SESSION})
    expected = [("session-expiry", "../shared/b.ts"), ("session-expiry", "src/a.ts")]
    diff = repo.git("diff", "--cached", "app", "shared")
    assert blocked(package) == blocked(package, "--staged") == blocked(package, "--diff", "-", stdin=diff) == expected
    repo.commit({})
    assert blocked(package, "--commit", "HEAD") == blocked(package, "--base", "HEAD^") == expected


def test_ci_gets_paths_from_the_top_of_the_repository(repo, package):
    repo.write({"app/src/a.ts": SESSION})
    assert "::error file=app/src/a.ts," in leadtech(package, "check", "--format", "github").stdout


def test_a_story_picks_its_package(repo, package):
    begin(repo, f"app/{STORY}")
    repo.write({f"app/{STORY}": story("review")})
    assert blocked(repo.root, "--story", f"app/{STORY}") == [("artefacts-only", STORY)]


def test_the_commit_hook_of_a_linked_worktree_finds_the_package(repo, tmp_path):
    repo.commit({"app/.leadtech/config.yaml": "phase: 2\n", "app/a.ts": TOTAL})
    install_hook(repo)
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    (tmp_path / "linked/app/a.ts").write_text(SESSION)
    assert not can_commit(tmp_path / "linked", "-a")
    (tmp_path / "linked/app/a.ts").write_text(TOTAL * 2)
    assert can_commit(tmp_path / "linked", "-a")


@pytest.mark.parametrize("committed", [True, False])
def test_a_story_in_one_repository_claims_code_in_another(workspace, tmp_path, committed):
    api, docs = workspace
    docs.write({"stories/1.2.basket.md": story("review", ["api/src/login.ts"])})
    assert blocked(tmp_path, "--story", STORY) == [("artefacts-only", STORY)]
    (api.commit if committed else api.write)({"src/login.ts": SESSION})
    expected = [("session-expiry", "api/src/login.ts")]
    assert blocked(tmp_path, "--story", STORY) == blocked(api.root, "--story", f"../{STORY}") == expected


def test_a_hook_in_a_workspace_judges_only_the_repository_that_is_committed(workspace, tmp_path):
    api, docs = workspace
    install_hook(api)
    install_hook(docs)
    api.stage({"src/a.ts": SESSION})
    assert blocked(tmp_path, "--staged") == [("session-expiry", "api/src/a.ts")]
    docs.write({"stories/1.2.basket.md": story("review")})
    assert can_commit(docs.root, "-a")
    assert not can_commit(api.root, "-a")


def test_a_workspaces_history_is_that_of_one_repository(workspace, tmp_path):
    api, _ = workspace
    commit = api.commit({"src/a.ts": SESSION})
    assert blocked(tmp_path, "--commit", commit) == [("session-expiry", "api/src/a.ts")]
    assert api.json("replay")["commits"][0]["blocking_issues"][0]["path"] == "api/src/a.ts"
    assert "Run this in the one that you mean: api/, docs/" in leadtech(tmp_path, "replay").stderr


def test_a_submodule_is_read_at_each_step_of_its_way(repo, submodule):
    expected = [("libs/a/b/core/b.ts", 1)]
    assert places(gate(repo, commit="HEAD")) == []
    submodule.stage({"b.ts": EVAL})
    assert places(gate(repo)) == places(gate(repo, staged=True)) == expected
    submodule.commit({})
    assert places(gate(repo)) == expected
    repo.commit({})
    assert places(gate(repo)) == []
    assert places(gate(repo, commit="HEAD")) == places(gate(repo, base="HEAD^")) == expected
    repo.git("submodule", "deinit", "-q", "--all")
    assert "git submodule update" in gate(repo, commit="HEAD").unread[0].reason


def test_a_moved_link_to_a_repository_is_unread_even_if_no_gitmodules_names_it(repo):
    repo.commit({"a.ts": ""})
    for digit in "12":
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{digit * 40},shop")
        repo.git("commit", "-qm", "Move the shop")
    assert [gap.path for gap in gate(repo, commit="HEAD").unread] == ["shop"]


@pytest.mark.parametrize("folder", ["ignored", "a/b/c/d/deep"])
def test_a_nested_repository_is_read_where_git_ignores_it_and_at_any_depth(repo, folder):
    repo.commit({".gitignore": "ignored/\n"})
    Repo(repo.root / folder).write({"a.ts": EVAL})
    assert places(gate(repo)) == [(f"{folder}/a.ts", 1)]


def test_what_an_untracked_repository_committed_is_new_only_if_the_repository_is(repo, monkeypatch):
    Repo(repo.root / "fresh").commit({"a.ts": EVAL})
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2001-01-01T00:00:00Z")
    Repo(repo.root / "cloned").commit({"b.ts": "eval(theirs);\n"})
    assert places(gate(repo)) == [("fresh/a.ts", 1)]


@pytest.mark.anyio
@pytest.mark.parametrize("committed", [True, False])
async def test_a_story_picks_its_worktree_and_a_claim_elsewhere_points_there(repo, committed):
    begin(repo)
    place = ".claude/worktrees/w"
    repo.git("worktree", "add", "-q", place)
    repo.write({f"{place}/login.ts": SESSION, f"{place}/{STORY}": story("review")})
    if committed:
        repo.git("-C", place, "add", "-A")
        repo.git("-C", place, "commit", "-qm", "work")
    assert blocked(repo.root, "--story", f"{place}/{STORY}") == [("session-expiry", "login.ts")]
    async with serve(repo.root) as client:
        there = await client.call_tool("validate_patch", {"story_path": f"{place}/{STORY}"})
        here = await client.call_tool("validate_patch", {"story_path": STORY})
    assert there.structured_content["blocking_issues"][0]["path"] == "login.ts"
    assert f"the linked worktree {place} has changes" in here.structured_content["blocking_issues"][0]["message"]


@pytest.mark.anyio
async def test_a_name_that_is_not_utf8_reaches_every_output(repo):
    begin(repo)
    name = os.fsdecode(b"caf\xe9")
    repo.stage({f"{name}.ts": SESSION, f"{name}.py": bytes(range(256)), f"docs/stories/{name}.md": story("review")})
    sources = {"text": [], "sarif": ["--staged"], "markdown": ["--story", f"docs/stories/{name}.md"]}
    for form, source in sources.items():
        done = repo.run("check", "--format", form, *source)
        assert (done.returncode, done.stderr) == (1, "")
    async with serve(repo.root) as client:
        result = await client.call_tool("validate_patch", {"story_path": STORY})
    assert result.structured_content["verdict"] == "block"
    repo.commit({})
    assert repo.json("replay")["commits"][0]["verdict"] == "block"


@pytest.mark.parametrize(
    "call", ["check", "check --staged", "check --base main", "check --commit HEAD", f"check --story {STORY}", "replay"]
)
def test_gits_own_reason_for_a_refusal_reaches_the_user(repo, call):
    begin(repo)
    foreign = repo.run(*call.split(), env={"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"})
    assert (foreign.returncode, "dubious ownership" in foreign.stderr) == (2, True)
    head = repo.git("rev-parse", "HEAD").strip()
    stored = repo.root / ".git/objects" / head[:2] / head[2:]
    stored.unlink()
    lost = repo.run(*call.split())
    assert (lost.returncode, "bad object" in lost.stderr) == (2, True)
    stored.write_bytes(b"")
    damaged = repo.run(*call.split())
    assert (damaged.returncode, "is empty" in damaged.stderr) == (2, True)


@pytest.mark.parametrize("place", ["api/.claude/worktrees/one", "../elsewhere"])
def test_a_worktree_of_a_workspaces_member_has_the_workspaces_policy(tmp_path, place):
    root = tmp_path / "shop"
    api = Repo(root / "api")
    api.commit({"src/a.ts": TOTAL})
    (root / ".leadtech").mkdir()
    (root / ".leadtech/config.yaml").write_text("rules: {common.dynamic-code: block}\n")
    api.git("worktree", "add", "-q", str(root / place))
    (root / place / "src/run.ts").write_text(EVAL)
    assert blocked(root / place) == [("dynamic-code", "src/run.ts")]


def test_code_in_a_vendor_folder_at_the_root_is_flagged_unless_a_manifest_explains_it(repo):
    repo.write({"vendor/login.js": SESSION})
    report = repo.json("check")
    assert (report["verdict"], [flag["rule"] for flag in report["red_flags"]]) == ("pass", ["backend.session-expiry"])
    repo.write({"composer.json": "{}"})
    assert repo.json("check")["red_flags"] == []


def test_a_worktree_has_the_policy_that_git_ignores_in_its_main_checkout(repo):
    repo.commit({".gitignore": ".leadtech/\n", ".leadtech/config.yaml": "rules: {common.dynamic-code: block}\n"})
    repo.git("worktree", "add", "-q", ".claude/worktrees/one")
    repo.write({".claude/worktrees/one/run.ts": EVAL})
    assert blocked(repo.root / ".claude/worktrees/one") == [("dynamic-code", "run.ts")]
