import pytest

from leadtech_bmad_mcp.change.languages import PARSED_LANGUAGES, sample_path
from leadtech_bmad_mcp.gates.plan import validate_plan
from leadtech_bmad_mcp.gates.policy import load_policy
from leadtech_bmad_mcp.gates.stories import load_story
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project
from tests.gate import gate, places

RULES = ".leadtech/rules/team/a.yaml"


def rule_file(match, bad="send(x)", good="queue(x)", title="Sent directly", section="red_flags"):
    return f"""\
domain: team
{section}:
  - id: team.send
    title: {title}
    why: It blocks the request.
    fix: Queue it.
    match: {match}
    examples: {{bad: [{bad}], good: [{good}]}}
"""


SEND = rule_file("{languages: [typescript], ast: {pattern: send($A)}}")


def faults(repo, files):
    repo.write(files)
    with pytest.raises(LeadtechError) as raised:
        load_policy(Project(repo.root))
    return str(raised.value).split("\n")


def test_later_layers_win_by_id(repo, tmp_path, monkeypatch):
    (tmp_path / "base/rules").mkdir(parents=True)
    (tmp_path / "base/rules/a.yml").write_text(
        rule_file("{regex: send}", title="Team").replace("team.send", "common.secret")
    )
    monkeypatch.setenv("LEADTECH", str(tmp_path / "base"))
    assert load_policy(Project(repo.root)).rulebook.rule("common.secret").title == "Team"
    repo.write({RULES: SEND.replace("team.send", "common.secret")})
    assert load_policy(Project(repo.root)).rulebook.rule("common.secret").title == "Sent directly"


def test_a_missing_base_is_an_error_and_not_fewer_rules(repo):
    for done in (repo.run("check", env={"LEADTECH": "/nowhere"}), repo.run("check", "--rules", "nowhere")):
        assert (done.returncode, done.stdout) == (2, "")
        assert "nowhere" in done.stderr


@pytest.mark.parametrize(
    ("text", "line", "fault"),
    [
        (SEND.replace("    why:", "    keyword: x\n    why:"), 5, "unknown key `keyword`; did you mean `keywords`?"),
        (SEND.replace("    fix:", "    why: again\n    fix:"), 6, "duplicate key `why`"),
        (SEND + SEND.partition("red_flags:\n")[2], 9, "duplicate id"),
        (SEND.replace("    fix: Queue it.\n", ""), 3, "`fix` is missing"),
        (SEND.replace("typescript", "typscript"), 7, "did you mean `typescript`?"),
        (SEND.replace("typescript", "sql"), 7, "cannot parse sql"),
        (SEND.replace("send($A)", "'a; b'"), 7, "bad pattern"),
        (SEND.replace("send($A)", "send($a)"), 3, "finds none of its bad examples"),
        (
            SEND.replace("{pattern: send($A)}", "{kind: call_expression, has: {kind: identifier, stopby: end}}"),
            7,
            "`stopby`",
        ),
        (SEND.partition("    examples")[0], 3, "needs `examples`"),
        (rule_file("{regex: 'send('}"), 7, "bad regex"),
        (rule_file("{regex: 'send(?!er)'}"), 7, "no lookaround"),
        (rule_file(r'{regex: "\bsend"}'), 7, "backspace"),
        (rule_file(r'{regex: "send\("}'), 7, "single quotes"),
        (rule_file("{regex: send, check: os.system}"), 7, "exactly one of"),
        (rule_file("{check: os.system}"), 7, "no check named"),
        (rule_file("{plan: {when: send}, files: [a]}"), 7, "`files` has no effect"),
        (rule_file("{regex: send, files: ['!a']}"), 7, "negated"),
        ("domain: team\nblocking_rules:\n  - {id: a, title: a, why: a, fix: a}\n", 3, "needs `match`"),
        ("- a list\n", 1, "key: value"),
        ("", 1, "empty"),
    ],
)
def test_a_fault_is_named_with_its_line(repo, text, line, fault):
    assert any(found.startswith(f"{RULES}:{line}: ") and fault in found for found in faults(repo, {RULES: text}))


def test_every_fault_is_reported_at_once(repo):
    files = {
        RULES: rule_file("{regex: '(', langs: [go]}"),
        ".leadtech/rules/b.yaml": "domain: [",
        ".leadtech/config.yaml": "phase: 4\nrules: {common.secret: maybe}\nmemory: x\n",
    }
    assert len(faults(repo, files)) == 6
    assert repo.run("check").returncode == 2


def test_a_level_for_an_unknown_rule_is_a_fault(repo):
    assert faults(repo, {".leadtech/config.yaml": "rules:\n  common.secrets: off\n"}) == [
        ".leadtech/config.yaml:2: there is no rule `common.secrets`; did you mean `common.secret`?"
    ]


@pytest.mark.parametrize(
    "save",
    [lambda t: t.encode("utf-16"), lambda t: t.encode("utf-8-sig"), lambda t: t.replace("\n", "\r\n").encode("cp1252")],
)
def test_a_rule_is_read_however_it_was_saved(repo, save):
    repo.write({RULES: save(SEND.replace("Sent directly", "Envoyé")), "a.ts": "send(mail);\n"})
    assert [finding.message for finding in gate(repo).red_flags] == ["Envoyé"]


def test_an_edit_to_a_rule_shows_at_once(repo):
    repo.write({RULES: SEND, "a.ts": "post(mail);\n"})
    assert places(gate(repo), "team.send") == []
    repo.write({RULES: SEND.replace("send(", "post(")})
    assert places(gate(repo), "team.send") == [("a.ts", 1)]


def test_every_built_in_language_of_ast_grep_can_be_named(repo):
    match = f"{{languages: [{', '.join(PARSED_LANGUAGES)}], ast: {{regex: marker}}}}"
    files = {sample_path(language): "marker\n" for language in PARSED_LANGUAGES}
    repo.write({RULES: rule_file(match, bad="marker"), **files})
    assert {path for path, _ in places(gate(repo), "team.send")} == set(files)


@pytest.mark.parametrize(
    ("match", "bad", "before", "after", "expected"),
    [
        ("{regex: send, within: code}", "send", "", "// send\n'send';\nsend();\n", [3]),
        ("{regex: send, within: comments}", "// send", "", "// send\n'// send';\nsend();\n", [1]),
        ("{regex: send, unless: later}", "send", "", "send(later);\nsend(now);\n", [2]),
        ("{regex: send, exclude: ['src/*.{js,ts}']}", "send", "", "send();\n", []),
        ("{regex: send, side: removed}", "send", "a();\nsend();\nb();\n", "a();\nb();\n", [2]),
        (
            "{regex: send, unless_near: {regex: retry, lines: 2}}",
            "send",
            "retry();\na();\nsend();\n",
            "a();\nsend();\n",
            [2],
        ),
        ("{regex: send, unless_file: retry}", "send", "", "// retry\nsend();\n", [2]),
        ("{regex: send, when_file: mailer}", "mailer.send", "", "send();\n", []),
        (
            "{changed: {any: [src/], none: ['*.md'], status: modified}}",
            "{path: src/a.ts, was: a, code: b}",
            "a\n",
            "b\n",
            [None],
        ),
        ("{languages: ts, ast: {pattern: send($A)}}", "send(x)", "", "class { @ @ ) ( if {\nsend(x);\n", [2]),
    ],
)
def test_matchers(repo, match, bad, before, after, expected):
    repo.commit({RULES: rule_file(match, bad), "src/a.ts": before})
    repo.write({"src/a.ts": after})
    assert [line for _, line in places(gate(repo), "team.send")] == expected


def test_a_plan_rule_ignores_case_and_accents_and_keeps_to_its_domain(repo):
    repo.commit(
        {
            RULES: rule_file(
                "{plan: {when: 'Tâche planifiée', unless: verrou}}", "tache planifiee", section="blocking_rules"
            )
        }
    )
    project = Project(repo.root)

    def verdict(plan, domain):
        return validate_plan(project, load_story(project, text=plan), domain).verdict

    assert verdict("Une TACHE planifiée.", "team") == "block"
    assert verdict("Une tâche planifiée, sous verrou.", "team") == "pass"
    assert verdict("Une tâche planifiée.", "ux") == "pass"


def test_rules_test_names_the_example_that_fails(repo):
    repo.write({RULES: rule_file("{regex: send}", good="resend(x)")})
    done = repo.run("rules", "test", "--rules", ".leadtech/rules")
    assert done.returncode == 1
    assert "team.send: good example 1 is flagged: resend(x)" in done.stdout
    assert [rule["id"] for rule in repo.json("rules", "--rules", ".leadtech/rules", "list")] == ["team.send"]
    assert "Queue it." in repo.run("rules", "show", "team.send").stdout


@pytest.mark.parametrize(
    ("glob", "path"),
    [
        ("yarn.lock", "web/yarn.lock"),
        (".claude/", ".claude/settings.json"),
        ("app/[post-id]/**", "app/[post-id]/page.tsx"),
        ("*.[jt]s", "a.js"),
    ],
)
def test_a_glob_finds_the_file_that_it_plainly_names(repo, glob, path):
    repo.commit({RULES: rule_file(f"{{regex: send, files: ['{glob}']}}")})
    repo.write({path: "send\n", "dist/other.js": "send\n"})
    assert places(gate(repo), "team.send") == [(path, 1)]
