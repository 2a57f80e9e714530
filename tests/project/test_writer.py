import subprocess
import sys
import tempfile

import pytest

from leadtech_bmad_mcp.project.writer import locked, rewrite

COUNTING = """
import pathlib, sys
from concurrent.futures import ThreadPoolExecutor
from leadtech_bmad_mcp.project.writer import rewrite

def count(_):
    rewrite(pathlib.Path(sys.argv[1]), lambda before: before + b"x")

with ThreadPoolExecutor(3) as pool:
    list(pool.map(count, range(60)))
"""


@pytest.fixture
def locks(tmp_path, monkeypatch):
    folder = tmp_path / "locks"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def test_the_lock_file_stays_until_the_outermost_lock_ends(tmp_path, locks):
    file = tmp_path / "notes.md"
    with locked(file):
        rewrite(file, lambda _: b"new")
        assert len(list(locks.iterdir())) == 1
    assert list(locks.iterdir()) == []


def test_a_failed_edit_leaves_no_lock_file(tmp_path, locks):
    with pytest.raises(ZeroDivisionError):
        rewrite(tmp_path / "notes.md", lambda _: 1 / 0)
    assert list(locks.iterdir()) == []


def test_writers_in_several_processes_and_threads_lose_no_edit(tmp_path, locks):
    file = tmp_path / "count"
    writers = [subprocess.Popen([sys.executable, "-c", COUNTING, file]) for _ in range(4)]
    assert [writer.wait() for writer in writers] == [0] * 4
    assert file.read_bytes() == b"x" * 240
    assert list(locks.iterdir()) == []
