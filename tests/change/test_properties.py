import tempfile
from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.gate import SESSION, gate, numbered, places
from tests.harness import Repo

SEEDED = settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
STATEMENTS = [
    "eval(a);",
    "eval(b);",
    "f(\n  eval(c),\n);",
    "// eval(d)",
    "g();",
    "",
    "let x = y as any;",
    "++ n;",
    SESSION.strip(),
]
texts = st.lists(st.sampled_from(STATEMENTS), max_size=8).map("\n".join)
trees = st.dictionaries(st.sampled_from(["a.ts", "b c.ts", "lib/é.ts"]), texts, min_size=1)


def findings(report):
    return report.verdict, [
        (f.rule, f.path, f.line, f.fingerprint) for f in (*report.blocking_issues, *report.red_flags)
    ]


@settings(SEEDED, max_examples=40)
@given(before=trees, after=trees, context=st.sampled_from(["-U0", "-U3"]))
def test_index_commit_and_diff_text_give_the_same_findings(before, after, context):
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(Path(folder))
        repo.commit(before)
        repo.stage(dict.fromkeys(before) | after)
        by_index = findings(gate(repo, staged=True))
        assert findings(gate(repo)) == by_index
        assert findings(gate(repo, diff=repo.git("diff", "--cached", context))) == by_index
        assert findings(gate(repo, commit=repo.commit({}))) == by_index


DAMAGE = [
    lambda line: [],
    lambda line: [line, line],
    lambda line: [line[1:]],
    lambda line: ["  " + line],
    lambda line: ["...", line],
    lambda line: ["", line],
    lambda line: ["```", line],
    lambda line: [line if line.startswith(" ") else line[: len(line) // 2]],
]


def test_a_damaged_diff_never_passes_with_a_fault_unread(repo):
    repo.commit({"a.ts": numbered(20), "b.ts": numbered(4)})
    repo.stage(
        {
            "a.ts": "one();\n" + numbered(20) + "eval(x);\n",
            "b.ts": numbered(2) + "eval(y);\n" + numbered(2, 3),
            "c.ts": "eval(z);\n",
        }
    )
    lines = repo.git("diff", "--cached").split("\n")
    repo.git("reset", "-q", "--hard")

    @settings(SEEDED, max_examples=400)
    @given(st.lists(st.tuples(st.integers(0, len(lines) - 1), st.sampled_from(DAMAGE)), min_size=1, max_size=3))
    def check(damages):
        damaged = [[line] for line in lines]
        for index, damage in damages:
            damaged[index] = damage(lines[index])
        diff = "\n".join(line for group in damaged for line in group)
        report = gate(repo, diff=diff)
        assert report.verdict == "incomplete" or len(places(report)) >= len(
            {line for line in diff.split("\n") if line.startswith("+eval(") and ");" in line}
        )

    check()
