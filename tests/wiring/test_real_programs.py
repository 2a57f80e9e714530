"""`init` on real installs of BMAD, read back by BMAD's own programs, and the real Codex held by the Stop hook."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.mock_model import MockModel, call
from tests.programs import codex, install_bmad, npm_program
from tests.wiring.projects import FAULT, MENDED, RULES, files_of

pytestmark = pytest.mark.programs
TOOLS = ("get_guidance", "validate_plan", "validate_patch", "emit_checklist", "propose_capitalization")


def wired(repo, version):
    install_bmad(version, repo.root)
    repo.commit({})
    done = repo.run("init", "--yes")
    assert done.returncode == 0, done.stderr


def bmad_script(repo, script, skill, *arguments):
    command = [sys.executable, f"_bmad/scripts/{script}", "--project-root", repo.root, "--skill"]
    done = subprocess.run([*command, f".claude/skills/{skill}", *arguments], cwd=repo.root, capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.decode()


def rendered(repo, skill):
    return Path(bmad_script(repo, "render_skill.py", skill).removeprefix("read and follow ").strip()).parent


def tools_in(text):
    return [tool for tool in TOOLS if f"`{tool}`" in text]


def problems(repo):
    return [check["detail"] for check in repo.json("doctor")["checks"] if check["status"] != "ok"]


@pytest.mark.parametrize("version", ["6.12", "6.12-shims", "6.0", "4.44"])
def test_a_second_run_changes_nothing_and_remove_restores_every_byte(repo, version):
    install_bmad(version, repo.root)
    before = files_of(repo)
    assert repo.json("init", "--yes")["bmad"].startswith(version.removesuffix("-shims"))
    assert repo.json("init", "--yes")["changes"] == []
    assert repo.json("init", "--remove", "--yes")["written"]
    assert files_of(repo) == before


def test_the_renderer_of_6_12_shows_the_steps_beside_the_teams_own(repo):
    repo.write({"_bmad/custom/bmad-build.toml": '# Ours.\n[workflow]\npersistent_facts = ["Prices are in cents."]\n'})
    wired(repo, "6.12")
    for skill in ("bmad-build", "bmad-build-auto"):
        folder = rendered(repo, skill)
        workflow = (folder / "workflow.md").read_text()
        assert tools_in(workflow) == ["get_guidance", "validate_plan", "validate_patch", "propose_capitalization"]
        assert "`context:`" in workflow
        review = (folder / "step-04-review.md").read_text()
        assert "#### Leadtech (`leadtech`)" in review
        assert "#### Blind Hunter" in review
    folder = rendered(repo, "bmad-build")
    assert "Prices are in cents." in (folder / "workflow.md").read_text()
    assert "`emit_checklist`" in (folder / "step-oneshot.md").read_text()
    assert problems(repo) == []


def test_the_resolver_of_6_12_gives_each_skill_its_steps(repo):
    wired(repo, "6.12-shims")
    expected = {
        "bmad-create-story": ["get_guidance"],
        "bmad-dev-story": ["validate_plan", "validate_patch", "propose_capitalization"],
        "bmad-code-review": ["validate_patch", "emit_checklist", "propose_capitalization"],
        "bmad-retrospective": ["propose_capitalization"],
        **{f"bmad-agent-{name}": ["propose_capitalization"] for name in ("dev", "architect", "pm", "ux-designer")},
    }
    assert {skill: tools_in(bmad_script(repo, "resolve_customization.py", skill)) for skill in expected} == expected
    # This shim halts when it finds a file under its old name.
    assert not (repo.root / "_bmad/custom/bmad-quick-dev.toml").exists()


def test_6_0_compiles_the_steps_into_its_agents_with_the_command_that_init_gives(repo):
    wired(repo, "6.0")
    (fix,) = {check["fix"] for check in repo.json("doctor")["checks"] if check["status"] != "ok"}
    _, package, *arguments = fix.split("`")[1].split()
    command = [npm_program(package, "bmad-method"), *arguments]
    subprocess.run(command, cwd=repo.root, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=300)
    agents = {file.stem: tools_in(file.read_text()) for file in (repo.root / "_bmad/bmm/agents").glob("*.md")}
    assert agents["dev"] == list(TOOLS[1:])
    assert agents["sm"] == ["get_guidance", "propose_capitalization"]
    assert all("propose_capitalization" in agents[name] for name in ("qa", "architect", "pm", "ux-designer"))
    assert problems(repo) == []


def test_4_44_has_its_dev_agent_load_the_steps(repo):
    wired(repo, "4.44")
    assert "devLoadAlwaysFiles list" in (repo.root / ".bmad-core/agents/dev.md").read_text()
    *own, ours = yaml.safe_load((repo.root / ".bmad-core/core-config.yaml").read_text())["devLoadAlwaysFiles"]
    assert len(own) == 3
    assert tools_in((repo.root / ours).read_text()) == list(TOOLS)
    assert ours in (repo.root / ".claude/rules/leadtech.md").read_text()
    assert problems(repo) == []


def run_codex(repo, tmp_path, replies):
    """With nothing but the files that `init` wrote. The flag stands in for a user's approval of our own hooks."""
    repo.write(RULES)
    repo.run("init", "--yes", "--client", "codex")
    trust = f'[projects.{json.dumps(str(repo.root))}]\ntrust_level = "trusted"\n'
    command = [codex(), "exec", "--json", "-s", "read-only", "--dangerously-bypass-hook-trust", "Build the story."]
    with MockModel(tmp_path, replies, trust) as model:
        done = subprocess.run(
            command, cwd=repo.root, env=os.environ | model.env, input="", capture_output=True, text=True, timeout=180
        )
    assert done.returncode == 0, done.stdout + done.stderr
    return model


def after_writing(repo, files, reply):
    """The edit happens within the turn, as the agent's own would."""
    return lambda _: repo.write(files) or reply


def holds(request):
    return [text for item in request["input"] if "Leadtech blocks" in (text := json.dumps(item))]


def test_codex_calls_the_gate_and_is_held_until_the_fault_is_mended(repo, tmp_path):
    gate = call("validate_patch", {}, server="leadtech")
    replies = [
        after_writing(repo, {"src/pay.ts": FAULT}, gate),
        "Done.",
        after_writing(repo, {"src/pay.ts": FAULT + MENDED}, "Now it is done."),
        after_writing(repo, {"src/pay.ts": MENDED}, gate),
        "Mended.",
    ]
    model = run_codex(repo, tmp_path, replies)
    assert [len(holds(request)) for request in model.requests] == [0, 0, 1, 2, 2]
    assert "Call charge() instead." in holds(model.requests[2])[0]
    blocked, passed = map(json.dumps, model.call_outputs())
    assert "validate_patch (strict, phase 2): block" in blocked
    assert "validate_patch (strict, phase 2): pass" in passed


def test_codex_is_let_go_when_it_cannot_mend(repo, tmp_path):
    model = run_codex(repo, tmp_path, [after_writing(repo, {"src/pay.ts": FAULT}, "Done."), "I cannot mend this."])
    assert [len(holds(request)) for request in model.requests] == [0, 1]


def test_codex_is_not_held_for_what_the_human_left_in_the_work_tree(repo, tmp_path):
    repo.write({"src/human.ts": FAULT})
    model = run_codex(repo, tmp_path, [after_writing(repo, {"src/pay.ts": MENDED}, "Done.")])
    assert len(model.requests) == 1
