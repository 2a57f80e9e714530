import subprocess
import textwrap

import pytest

from leadtech_bmad_mcp.project.errors import LeadtechError
from tests.gate import EVAL, SESSION, blockers, gate, numbered, places

NAMES = "--- a/src/a.ts\n+++ b/src/a.ts\n"
BODY = " const one = 1;\n \n+" + EVAL + " const two = 2;\n"
HUNK = "@@ -10,3 +10,4 @@\n" + BODY
DIFF = "diff --git a/src/a.ts b/src/a.ts\nindex 1111111..2222222 100644\n" + NAMES + HUNK
MAIL = f"From {'a' * 40} Mon Sep 17 00:00:00 2001\nSubject: [PATCH] Probe\n\n+ a list\n---\n a.ts | 1 +\n\n{DIFF}-- \n2.40.0\n"


@pytest.mark.parametrize(
    "diff",
    [
        DIFF,
        NAMES + HUNK,
        MAIL,
        "\ufeff" + DIFF.replace("\n", "\r\n"),
        DIFF.replace("a/src", "src").replace("b/src", "src"),
        DIFF.replace("a/src", "i/src").replace("b/src", "w/src"),
        DIFF.replace("\n \n", "\n\n"),
        DIFF.replace("-10,3 +10,4", "-10,1 +10,1"),
        DIFF.rstrip("\n"),
        DIFF.replace("\n", "\r"),
        DIFF.replace("-10,3 +10,4", "-10,3 +10,2"),
        f" src/a.ts | 1 +\n 1 file changed, 1 insertion(+)\n\n{DIFF}",
        f"Here is the change:\n\n```diff\n{DIFF}```\n\n- it adds a probe\n",
        textwrap.indent(DIFF, "    ", lambda line: True),
        NAMES.replace(".ts", ".ts\t2027-01-02 10:00:00") + HUNK,
        "diff --git a/x.png b/x.png\nindex 1..2 100644\nBinary files a/x.png and b/x.png differ\n" + DIFF,
        "diff --git a/r.sh b/r.sh\nold mode 100644\nnew mode 100755\n" + DIFF,
    ],
)
def test_forms_that_are_read_whole(repo, diff):
    report = gate(repo, diff=diff)
    assert (places(report), report.unread) == ([("src/a.ts", 12)], [])


@pytest.mark.parametrize(
    ("diff", "cause"),
    [
        (DIFF.removesuffix(" const two = 2;\n"), "fewer lines"),
        (DIFF.replace("\n \n", "\n...\n"), "fewer lines"),
        (DIFF.partition("@@")[0], "no hunk"),
        (DIFF + "... [rest truncated]\n", "left out"),
        (DIFF + "\nrun(eval(more));\n", "code with no diff signs"),
        (DIFF + DIFF, "more than once"),
        (DIFF.replace("\n", "\\n"), "escaped"),
        (NAMES + "@@\n" + BODY, "no line numbers"),
        ("+" + EVAL, "no file header"),
        (NAMES + "@@ -1 +1 @@\n  return [-parse-]{+eval+}(text);\n", "diff of words"),
        ("I changed the login.", "not a unified diff"),
        ("5a6\n> " + EVAL, "normal format"),
        ("diff --cc src/a.ts\n" + NAMES + "@@@ -1 -1 +1,2 @@@\n++" + EVAL, "combined diff"),
        ("diff --git a/a.ts b/a.ts\nindex 1..2 100644\nBinary files a/a.ts and b/a.ts differ\n", "binary"),
    ],
)
def test_a_damaged_diff_is_incomplete_and_says_why(repo, diff, cause):
    report = gate(repo, diff=diff, claimed=True)
    assert (report.verdict, set(blockers(report))) == ("incomplete", {"gate.incomplete"})
    assert cause in report.unread[0].reason
    assert "git diff" in report.unread[0].reason


@pytest.mark.parametrize("diff", [HUNK, "+" + EVAL])
def test_lines_with_no_header_belong_to_the_one_changed_file(repo, diff):
    report = gate(repo, diff=diff, changed_files=["src/a.ts"])
    assert (report.verdict, [path for path, _ in places(report)]) == ("pass", ["src/a.ts"])
    assert gate(repo, diff=diff, changed_files=["src/a.ts", "src/b.ts"]).verdict == "incomplete"


@pytest.mark.parametrize("applied", [True, False])
@pytest.mark.parametrize("header", [NAMES + "@@\n", "*** Begin Patch\n*** Update File: src/a.ts\n@@\n"])
def test_the_file_on_disk_places_a_hunk_with_no_numbers(repo, header, applied):
    repo.write({"src/a.ts": numbered(4) + f"const one = 1;\n\n{EVAL if applied else ''}const two = 2;\n"})
    report = gate(repo, diff=header + BODY)
    assert (places(report), report.unread) == ([("src/a.ts", 7)], [])


def test_the_file_on_disk_shows_what_the_hunk_cannot(repo):
    repo.write({"src/a.ts": f"/*\n{numbered(8)}const one = 1;\n\n{EVAL}const two = 2;\n*/\n"})
    assert places(gate(repo, diff=DIFF)) == []


def test_content_that_looks_like_a_header_stays_content(repo):
    diff = f"{NAMES}@@ -1,1 +1,2 @@\n--- counter;\n+++ counter;\n+{EVAL}"
    assert places(gate(repo, diff=diff)) == [("src/a.ts", 2)]


def test_a_listed_file_that_the_diff_lacks_comes_from_git_or_is_unread(repo):
    repo.write({"src/auth.ts": SESSION})
    report = gate(repo, diff=DIFF, changed_files=["src/a.ts", "./src/auth.ts", "src/gone.ts", "README.md"])
    assert blockers(report) == ["backend.session-expiry", "gate.incomplete"]
    assert [entry.path for entry in report.unread] == ["src/gone.ts"]


def test_paths_outside_the_project_are_not_read(repo, tmp_path):
    (tmp_path / "a.ts").write_text(f"/*\n{numbered(8)}const one = 1;\n\n{EVAL}const two = 2;\n*/\n")
    assert places(gate(repo, diff=DIFF.replace("src/", "../"))) == [("../a.ts", 12)]
    with pytest.raises(LeadtechError, match="outside the project"):
        gate(repo, diff=DIFF, changed_files=["../a.ts"])


RENAME = "diff --git a/x.md b/y.md\nsimilarity index 100%\nrename from x.md\nrename to y.md\n"
NEW = "@@ -0,0 +1 @@\n+" + EVAL


@pytest.mark.parametrize(
    "diff",
    [
        "--- /dev/null\n+++ b/src/n.ts (new file)\n" + NEW,
        "--- /dev/null\n+++ src/n.ts    2027-01-02 10:00:00\n" + NEW,
        "*** Add File: `src/n.ts`\n+" + EVAL,
        "*** Add File: {root}/src/n.ts\n+" + EVAL,
        "*** Update File: src/old.ts\n*** Move to: src/n.ts\n" + NEW,
        "diff --git a/src/n.ts b/src/n.ts \n--- /dev/null\n+++ b/src/n.ts\n" + NEW,
        RENAME + "--- /dev/null\n+++ b/src/n.ts\n" + NEW,
        "Binary files a/l.png and b/l.png differ\n--- /dev/null\n+++ b/src/n.ts\n" + NEW,
        "diff --git a/l.png b/l.png\nindex 1..2\nGIT binary patch\nliteral 3\nKcmZQ\n\n--- /dev/null\n+++ b/src/n.ts\n"
        + NEW,
        f"--- /dev/null\n+++ b/src/n.ts\n{NEW}{RENAME}-- \n2.40.0\n",
        f"I changed login(user)\n```\n--- /dev/null\n+++ b/src/n.ts\n{NEW}```\n- set b = 3\n",
    ],
)
def test_headers_as_agents_and_other_tools_write_them(repo, diff):
    report = gate(repo, diff=diff.replace("{root}", str(repo.root)))
    assert (places(report), report.unread) == ([("src/n.ts", 1)], [])


@pytest.mark.parametrize("text", ["def f(x):\n    return eval(x)\n", "- added login\n- added session\n"])
def test_source_or_prose_is_no_diff_even_for_one_file(repo, text):
    assert gate(repo, diff=text, changed_files=["src/n.py"]).verdict == "incomplete"


@pytest.mark.parametrize("opening", ["/**", "const text = `"])
def test_a_hunk_does_not_hide_the_next(repo, opening):
    diff = f"{NAMES}@@ -1,1 +1,2 @@\n+f();\n {opening}\n@@ -40,0 +42 @@\n+{SESSION}"
    assert blockers(gate(repo, diff=diff)) == ["backend.session-expiry"]


def test_a_trimmed_diff_is_whole_where_the_file_confirms_it(repo):
    repo.commit({"a.ts": "f();\n\n"})
    repo.write({"a.ts": EVAL + "f();\n\n"})
    diff = repo.git("diff").strip()
    assert gate(repo, diff=diff).verdict == "pass"
    repo.write({"a.ts": EVAL + "f();\nhidden();\n"})
    assert gate(repo, diff=diff).verdict == "incomplete"


def test_naming_a_file_that_did_not_change_is_no_work(repo):
    assert blockers(gate(repo, changed_files=["notes.md", ""], claimed=True)) == ["workflow.artefacts-only"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_coloured_diff_is_read(repo, line_end):
    repo.commit({"a.ts": numbered(2).replace("\n", line_end)})
    repo.write({"a.ts": (numbered(2) + EVAL).replace("\n", line_end)})
    diff = repo.git("diff", "--color=always")
    assert "\x1b[" in diff
    report = gate(repo, diff=diff)
    assert (places(report), report.unread) == ([("a.ts", 3)], [])


def test_a_diff_of_a_file_whose_lines_end_in_carriage_returns(repo):
    head = "// Probe\n" + numbered(3)
    repo.commit({"a.ts": head.replace("\n", "\r").encode()})
    saved = (head + EVAL).replace("\n", "\r").encode()
    repo.stage({"a.ts": saved, "b.ts": saved})
    diff = subprocess.check_output(["git", "diff", "--cached"], cwd=repo.root).decode()
    assert places(gate(repo, diff=diff)) == [("a.ts", 5), ("b.ts", 5)]
