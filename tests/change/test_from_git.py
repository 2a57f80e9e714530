import os
import subprocess

import pytest

from leadtech_bmad_mcp.project.errors import LeadtechError
from tests.gate import EVAL, blockers, gate, numbered, places
from tests.harness import Repo, leadtech


def test_the_work_tree_includes_untracked_files_but_not_ignored_ones(repo):
    repo.commit({"src/a.ts": numbered(3), ".gitignore": "scratch/\n"})
    repo.write({"src/a.ts": numbered(2) + EVAL + numbered(1, 3), "src/new.ts": EVAL, "scratch/x.ts": EVAL})
    assert places(gate(repo)) == [("src/a.ts", 3), ("src/new.ts", 1)]


@pytest.mark.parametrize("staged", [True, False])
def test_a_repository_with_no_commit(tmp_path, staged):
    repo = Repo(tmp_path)
    repo.stage({"a.ts": EVAL})
    assert places(gate(repo, staged=staged)) == [("a.ts", 1)]


def test_a_partly_staged_file_is_read_from_the_index(repo):
    repo.stage({"a.ts": EVAL, "b.ts": numbered(1)})
    repo.write({"a.ts": numbered(1), "b.ts": EVAL})
    assert places(gate(repo, staged=True)) == [("a.ts", 1)]
    assert places(gate(repo)) == [("b.ts", 1)]


def test_a_base_is_taken_from_the_merge_base(repo):
    repo.commit({"old.ts": EVAL})
    repo.git("switch", "-qc", "feature")
    repo.commit({"mine.ts": "eval(mine);\n"})
    repo.git("switch", "-q", "main")
    repo.commit({"old.ts": None})
    repo.git("switch", "-q", "feature")
    assert places(gate(repo, base="main")) == [("mine.ts", 1)]
    assert places(gate(repo)) == [("mine.ts", 1)]


def test_one_commit_is_read_whatever_came_after(tmp_path):
    repo = Repo(tmp_path)
    first = repo.commit({"a.ts": EVAL})
    repo.commit({"a.ts": None})
    assert places(gate(repo, commit=first)) == [("a.ts", 1)]
    assert places(gate(repo, commit="HEAD")) == []


@pytest.mark.parametrize("staged", [True, False])
def test_code_that_was_renamed_moved_or_reformatted_is_not_new(repo, staged):
    repo.commit(
        {
            "a.ts": numbered(9) + EVAL,
            "b.ts": "eval(b);\n" + numbered(5),
            "c.ts": "eval(c, 'x');\n",
            "d.ts": "eval(d);\nf();\n",
        }
    )
    (repo.stage if staged else repo.write)(
        {
            "a.ts": None,
            "lib/a.ts": numbered(9) + EVAL + "eval(fresh);\n",
            "b.ts": numbered(5) + "if (b) {\n    eval(b);\n}\n",
            "c.ts": 'eval(\n  c,\n  "x",\n);\n',
            "d.ts": "f();\n",
            "e.ts": "eval(d);\n",
        }
    )
    assert places(gate(repo, staged=staged)) == [("lib/a.ts", 11)]


def test_a_second_copy_of_old_code_is_new(repo):
    repo.commit({"a.ts": EVAL + numbered(4)})
    repo.write({"a.ts": EVAL + numbered(4) + EVAL})
    assert places(gate(repo)) == [("a.ts", 6)]


def test_in_a_merge_only_the_resolution_is_new(repo):
    repo.commit({"a.ts": "let a = 0;\n" + numbered(8)})
    repo.git("switch", "-qc", "other")
    repo.commit({"a.ts": "let a = 1;\n" + numbered(8) + "eval(theirs);\n", "theirs.ts": EVAL})
    repo.git("switch", "-q", "main")
    repo.commit({"a.ts": "let a = 2;\n" + numbered(8)})
    repo.git("merge", "other", check=False)
    unresolved = gate(repo, staged=True)
    assert (unresolved.verdict, unresolved.unread[0].path) == ("incomplete", "a.ts")
    repo.write({"a.ts": "let a = eval(mine);\n" + numbered(8) + "eval(theirs);\n"})
    assert places(gate(repo)) == [("a.ts", 1)]
    repo.git("add", "a.ts")
    assert places(gate(repo, staged=True)) == [("a.ts", 1)]


def test_from_a_subfolder_of_a_linked_worktree(repo, tmp_path):
    repo.commit({"app/a.ts": numbered(1)})
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    (tmp_path / "linked/top.ts").write_text(EVAL)
    assert "--> top.ts:1" in leadtech(tmp_path / "linked/app", "check").stdout


@pytest.mark.parametrize(
    "name", ["my file.ts", "résumé.ts", "plan b/a.ts", "[id]/(shop)/a.ts", 'q"uo\te.ts', "a\nb.ts"]
)
def test_user_settings_and_odd_names_change_nothing(repo, monkeypatch, name):
    repo.commit({name: numbered(6), ".gitattributes": "*.ts diff=shout\n"})
    settings = "diff.noprefix=true diff.mnemonicPrefix=true color.ui=always diff.external=false diff.context=9"
    for (
        setting
    ) in f"{settings} diff.interHunkContext=9 diff.renames=copies diff.shout.textconv=rev diff.relative=true".split():
        repo.git("config", *setting.split("="))
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u5")
    repo.stage({name: numbered(3) + EVAL + numbered(3, 4)})
    assert places(gate(repo)) == places(gate(repo, staged=True)) == [(name, 4)]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("cp1252"),
        lambda text: text.replace("é", "\0").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", "\r").encode() + b"\n",
    ],
)
@pytest.mark.parametrize("attributes", ["", "*.ts -diff\n"])
def test_source_is_read_however_it_was_saved(repo, save, attributes):
    head = numbered(3) + "// café\neval(old);\n"
    repo.commit({"a.ts": save(head), ".gitattributes": attributes})
    repo.stage({"a.ts": save(head + EVAL), "b.ts": save(numbered(3) + "// café\n" + EVAL)})
    assert places(gate(repo)) == places(gate(repo, staged=True)) == [("a.ts", 6), ("b.ts", 5)]


def test_links_are_not_followed_and_binaries_are_not_source(repo, tmp_path):
    (tmp_path / "outside.ts").write_text(EVAL)
    (repo.root / "link.ts").symlink_to(tmp_path / "outside.ts")
    repo.write({"logo.png": b"\x89PNG\0\0", "data.bin": bytes(range(256))})
    report = gate(repo)
    assert (report.verdict, report.red_flags) == ("pass", [])


def test_source_that_is_not_text_is_unread(repo):
    repo.write({"a.ts": bytes(range(256))})
    assert blockers(gate(repo)) == ["gate.incomplete"]


@pytest.mark.parametrize(
    "path",
    [
        "_bmad/x/a.js",
        ".claude/skills/a.js",
        "vendor/a.js",
        "web/dist/a.js",
        "a.min.js",
        "src/generated/a.ts",
        "apps/api/dist/a.js",
        "node_modules/a/a.js",
    ],
)
def test_what_is_not_the_projects_own_code(repo, path):
    repo.write({path: EVAL, "src/pages/vendor/a.js": EVAL})
    assert places(gate(repo)) == [("src/pages/vendor/a.js", 1)]


def test_a_missing_base_and_a_shallow_clone_say_what_to_fetch(repo, tmp_path):
    with pytest.raises(LeadtechError, match="git fetch origin release"):
        gate(repo, base="origin/release")
    repo.commit({"a.ts": EVAL})
    subprocess.run(["git", "clone", "-q", "--depth=1", repo.root.as_uri(), tmp_path / "shallow"], check=True)
    done = leadtech(tmp_path / "shallow", "check", "--commit", "HEAD")
    assert done.returncode == 2
    assert "git fetch --unshallow" in done.stderr


def test_a_revision_is_never_taken_for_an_option(repo):
    with pytest.raises(LeadtechError, match="no revision"):
        gate(repo, base="--output=stolen")
    assert sorted(os.listdir(repo.root)) == [".git", "README.md"]


def test_edits_in_a_nested_repository_are_read_whether_or_not_git_records_it(repo):
    inner = Repo(repo.root / "api")
    inner.commit({"a.ts": numbered(1)})
    inner.write({"a.ts": EVAL})
    assert places(gate(repo)) == [("api/a.ts", 1)]
    repo.commit({})
    assert places(gate(repo)) == [("api/a.ts", 1)]


@pytest.mark.parametrize(
    "path", ["apps/vendor/a.js", "backend/coverage/a.ts", "src/pods/a.ts", "src/price-min.ts", "src/caf\udce9.ts"]
)
def test_own_code_with_a_misleading_name_is_read(repo, path):
    repo.write({path: EVAL})
    assert len(places(gate(repo))) == 1


@pytest.mark.parametrize("staged", [True, False])
def test_a_change_too_large_for_one_call_to_git(repo, staged):
    repo.commit({"old.ts": numbered(20), "edited.ts": numbered(3)})
    (repo.root / "link.ts").symlink_to("edited.ts")
    repo.stage(
        {
            "notes.txt": "a note of some length\n" * 400_000,
            "old.ts": None,
            "moved.ts": numbered(20) + EVAL,
            "edited.ts": EVAL + numbered(3),
            "new.ts": EVAL,
        }
    )
    assert places(gate(repo, staged=staged)) == [("edited.ts", 1), ("moved.ts", 21), ("new.ts", 1)]


@pytest.mark.parametrize("first_line", ["#!/usr/bin/env node", "#!/usr/bin/python3.11 -u", "#!/usr/bin/env -S uv run"])
def test_a_script_with_no_suffix_is_read_in_its_language(repo, first_line):
    repo.write({"bin/run": f"{first_line}\neval(userInput)\n", "bin/NOTES": "eval(userInput)\n"})
    assert places(gate(repo)) == [("bin/run", 2)]


def test_a_commit_is_read_though_the_clone_lacks_its_image(repo):
    commit = repo.commit({"logo.PNG": b"\x89PNG\0 one", "run.ts": EVAL})
    blob = repo.git("rev-parse", "HEAD:logo.PNG").strip()
    (repo.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert places(gate(repo, commit=commit)) == [("run.ts", 1)]


def test_a_route_in_a_folder_whose_name_is_not_utf_8(repo):
    folder = os.fsdecode(b"caf\xe9")
    repo.write({f"app/api/{folder}/route.ts": f"export async function GET() {{\n{EVAL}}}\n"})
    assert ("app/api/caf\\udce9/route.ts", 2) in places(gate(repo))
