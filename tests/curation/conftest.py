from pathlib import Path

import pytest
import yaml

from leadtech_bmad_mcp.project.project import Project

LABELLED = Path(__file__).parent / "labelled"
RULES = """\
domain: backend
patterns:
  - id: backend.health-probe
    title: Expose a readiness probe
    why: The orchestrator sends traffic to a pod that is still starting.
    fix: Serve a readiness probe that checks the database connection.
"""


@pytest.fixture
def base(tmp_path, monkeypatch):
    """A team's base with a few dozen lessons."""
    folder = tmp_path.resolve() / "team"
    for name, text in yaml.safe_load((LABELLED / "knowledge.yaml").read_bytes()).items():
        path = folder / "knowledge" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    monkeypatch.setenv("LEADTECH", str(folder))
    return folder


@pytest.fixture
def inbox(base):
    return base / "95_a_capitaliser.md"


@pytest.fixture
def project(tmp_path, base):
    """With one rule of its own, so that a new built-in rule changes no expectation."""
    root = tmp_path.resolve() / "shop"
    root.mkdir(exist_ok=True)
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules" / "backend.yaml").write_text(RULES)
    return Project(root, tmp_path / "rules")
