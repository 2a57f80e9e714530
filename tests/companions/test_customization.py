import json
import subprocess
import sys

import pytest

from leadtech_bmad_mcp.project.customization import installed_skills, merge_layer
from leadtech_bmad_mcp.project.errors import LeadtechError
from tests.programs import install_bmad

SKILL = ".claude/skills/bmad-agent-dev"
TEAM, USER = "_bmad/custom/bmad-agent-dev.toml", "_bmad/custom/bmad-agent-dev.user.toml"
OVERRIDES = {
    TEAM: '[agent]\nrole = "team"\nprinciples = ["b"]\nmenu = [{code = "BD", prompt = "x"}, {code = "N", skill = "n"}]',
    USER: '[agent]\nrole = "user"\nprinciples = ["c"]\n',
}
DEFAULTS = {
    f"{SKILL}/SKILL.md": "# Dev\n",
    f"{SKILL}/customize.toml": '[agent]\nrole = "stock"\nprinciples = ["a"]\nmenu = [{code = "BD", skill = "build"}]',
}


def test_layers_replace_append_and_merge_by_identity(repo):
    repo.write(DEFAULTS | OVERRIDES)
    assert installed_skills(repo.root)["bmad-agent-dev"].customization()["agent"] == {
        "role": "user",
        "principles": ["a", "b", "c"],
        "menu": [{"code": "BD", "prompt": "x"}, {"code": "N", "skill": "n"}],
    }


def test_tables_append_when_one_lacks_an_identity():
    assert merge_layer([{"id": "a"}], [{"id": "a"}, {"name": "b"}]) == [{"id": "a"}, {"id": "a"}, {"name": "b"}]


def test_a_skill_installed_for_two_tools_is_listed_once(repo):
    repo.write(DEFAULTS | {".agents/skills/bmad-agent-dev/SKILL.md": "", ".cursor/skills/other/SKILL.md": ""})
    skills = installed_skills(repo.root)
    assert {name: skill.folder.parts[-3] for name, skill in skills.items()} == {
        "bmad-agent-dev": ".claude",
        "other": ".cursor",
    }
    assert skills["other"].customization() == {}


@pytest.mark.parametrize(
    ("layer", "cause"),
    [("\ufeff[agent]\n", "byte order mark"), ("[agent", "not valid TOML"), ("agent.menu = [{code = 1}]", "string")],
)
def test_a_layer_that_stops_bmad_is_an_error(repo, layer, cause):
    repo.write(DEFAULTS | {TEAM: layer})
    with pytest.raises(LeadtechError, match=cause):
        installed_skills(repo.root)["bmad-agent-dev"].customization()


@pytest.mark.programs
def test_every_installed_skill_resolves_as_with_bmads_own_script(repo):
    install_bmad("6.12", repo.root)
    repo.write(OVERRIDES)
    skills = [skill for skill in installed_skills(repo.root).values() if skill.layer_files]
    assert len(skills) > 20
    for skill in skills:
        command = [sys.executable, "_bmad/scripts/resolve_customization.py", "--skill", skill.folder]
        assert skill.customization() == json.loads(subprocess.check_output(command, cwd=repo.root))
