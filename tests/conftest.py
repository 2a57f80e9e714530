import os
import tempfile

import pytest

from tests.harness import Repo


@pytest.fixture(scope="session")
def cache_home(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="session")
def temp_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("temp")


@pytest.fixture(autouse=True)
def isolated(monkeypatch, cache_home, temp_folder):
    """No test sees the developer's own git or Claude Code settings, base, cache or temp folder."""
    for name in list(os.environ):
        if name.startswith(("LEADTECH", "GIT_")) and name != "GIT_SSL_CAINFO":
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache_home))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(temp_folder / "claude"))
    monkeypatch.setenv("TMPDIR", str(temp_folder))
    monkeypatch.setattr(tempfile, "tempdir", str(temp_folder))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


@pytest.fixture
def repo(tmp_path):
    """A repository on `main` with one commit."""
    repo = Repo(tmp_path / "shop")
    repo.commit({"README.md": "# Shop\n"})
    return repo


@pytest.fixture
def anyio_backend():
    return "asyncio"
