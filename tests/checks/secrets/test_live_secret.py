"""Every key is made at run time, so that the repository holds none."""

import base64
import json
import random
import string
import textwrap

import pytest

from tests.gate import blockers, gate, places
from tests.harness import serve

LIVE, OTHER = "common.live-secret", "common.secret"
CONFIG = ".leadtech/config.yaml"


def letters(count, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(count).choices(alphabet, k=count))


def private_key(size, label="PRIVATE KEY"):
    body = base64.b64encode(random.Random(size).randbytes(size)).decode()
    return "\n".join([f"-----BEGIN {label}-----", *textwrap.wrap(body, 64), f"-----END {label}-----", ""])


def notebook(text):
    return json.dumps({"cells": [{"cell_type": "code", "source": text.splitlines(keepends=True)}]}, indent=1)


KEY = "sk_live_" + letters(32)
AWS_ID = "AKIA" + letters(16, string.ascii_uppercase + "234567")
RSA = private_key(1190, "RSA PRIVATE KEY")


@pytest.mark.parametrize(
    "path",
    [
        "src/main/java/com/example/Pay.java",
        "apps/mail-template/send.ts",
        ".env",
        "docs/deploy.md",
        "_bmad-output/implementation-artifacts/1-2-example-page.md",
        ".claude/settings.local.json",
        "logs/server.log",
        "dist/app.min.js",
        "data/export.csv",
        "ignored/dump.sql",
    ],
)
def test_a_live_key_blocks_once_in_any_text(repo, path):
    repo.commit({CONFIG: "paths: {ignore: [ignored/]}\n"})
    repo.write({path: f'STRIPE_SECRET_KEY="{KEY}"\n'})
    report = gate(repo)
    assert blockers(report) == [LIVE]
    assert [finding.rule for finding in report.red_flags if "secret" in finding.rule or "env" in finding.rule] == []
    assert KEY not in repr(report)


FORMS = {
    "deploy.pem": RSA,
    "ed25519.key": private_key(48),
    "id_ed25519": private_key(300, "OPENSSH PRIVATE KEY"),
    "windows.pem": RSA.replace("\n", "\r\n"),
    "account.json": json.dumps({"private_key": RSA}),
    "commented.py": textwrap.indent(RSA, "# "),
    "lines.ipynb": notebook(f'pem = """{RSA}"""'),
    "escaped.ipynb": notebook(f"pem = {json.dumps(RSA)}"),
    "token.ipynb": notebook(f'client = Client("sk-ant-api03-{letters(90)}")'),
    "after-a-line-end.json": json.dumps({"output": f"key:\n{KEY}"}),
    "coloured.log": f"\x1b[32m{KEY}\x1b[0m\n",
    "notify.py": f'slack = Client("xoxb-{letters(12, string.digits)}-{letters(13, string.digits)}-{letters(24)}")',
    "credentials": f"aws_access_key_id = {AWS_ID}\n",
}


@pytest.mark.parametrize("path", FORMS)
def test_a_key_blocks_in_each_form_that_files_give_it(repo, path):
    repo.write({path: FORMS[path]})
    assert blockers(gate(repo)) == [LIVE]


DOUBTFUL = {
    "tests/pay.test.ts": KEY,
    "tests/keys/server.pem": RSA,
    "vendor/tls/testdata/server.pem": RSA,
    ".env.example": f"STRIPE_KEY={KEY}",
    "examples/pay.ts": KEY,
    "test-mode.ts": "sk_test_" + letters(32),
    "typed.ts": "sk_live_" + "thisisnotonethatstripewouldaccept",
    "counted.ts": "ghp_" + "1234567890" + letters(26),
    "encrypted.pem": private_key(1190, "ENCRYPTED PRIVATE KEY"),
    "cut-short.md": "\n".join([*RSA.split("\n")[:2], "...", RSA.split("\n")[-2]]),
    "link.md": f"https://files.acme.io/a.png?X-Amz-Credential={AWS_ID}%2F2031",
}


@pytest.mark.parametrize("path", DOUBTFUL)
def test_anything_less_certain_is_only_flagged(repo, path):
    repo.write({path: DOUBTFUL[path] + "\n"})
    report = gate(repo)
    assert blockers(report) == []
    assert places(report, OTHER) == [(path, 1)]


def test_the_key_of_a_local_supabase_is_no_secret(repo):
    repo.write({"docs/local.md": f"sb_secret_N7UND0{letters(25)}\n", "docs/hosted.md": f"sb_secret_{letters(31)}\n"})
    report = gate(repo)
    assert [finding.path for finding in report.blocking_issues] == ["docs/hosted.md"]
    assert places(report, OTHER) == []


@pytest.mark.parametrize(
    ("config", "blocking", "flagged"),
    [
        ("phase: 1", [], [LIVE]),
        ("phase: 3", [LIVE], []),
        (f"rules: {{{OTHER}: off}}", [LIVE], []),
        (f"rules: {{{LIVE}: off}}", [], [OTHER]),
        (f"rules: {{{LIVE}: flag, {OTHER}: block}}", [OTHER], []),
    ],
)
def test_the_stricter_of_the_two_rules_reports_it(repo, config, blocking, flagged):
    repo.commit({CONFIG: config + "\n"})
    repo.write({"docs/deploy.md": KEY + "\n"})
    report = gate(repo)
    assert (blockers(report), [finding.rule for finding in report.red_flags]) == (blocking, flagged)


def test_an_override_of_the_older_rule_still_lets_that_key_through_and_no_other(repo):
    repo.commit({CONFIG: f"phase: 3\nrules: {{{LIVE}: off}}\n"})
    repo.write({"docs/deploy.md": KEY + "\n"})
    entry = {"fingerprint": gate(repo).blocking_issues[0].fingerprint, "rule": OTHER}
    entry |= {"who": "Test", "when": "2031-01-01", "why": "It is revoked."}
    repo.commit({"docs/deploy.md": None, CONFIG: None, ".leadtech/overrides.yaml": json.dumps({"overrides": [entry]})})
    repo.write({"docs/deploy.md": f"{KEY}\nsk_live_{letters(33)}\n"})
    report = gate(repo)
    assert [(finding.rule, finding.line) for finding in report.overridden] == [(OTHER, 1)]
    assert [(finding.rule, finding.line) for finding in report.blocking_issues] == [(LIVE, 2)]


@pytest.mark.parametrize(
    "arguments",
    [("check",), ("check", "--format", "json"), ("check", "--base", KEY), ("check", f"--{KEY}"), ("plan", KEY)],
    ids=range(5),
)
def test_no_command_prints_a_key(repo, arguments):
    repo.write({f"src/{KEY}.ts": "eval(formula);\n"})
    done = repo.run(*arguments)
    assert "[hidden]" in done.stdout + done.stderr
    assert KEY not in done.stdout + done.stderr


@pytest.mark.anyio
async def test_no_tool_returns_a_key(repo):
    repo.write({f"src/{KEY}.ts": "eval(formula);\n"})
    async with serve(repo.root) as client:
        for arguments in ({}, {"base": KEY}, {"strict": KEY}):
            answer = (await client.call_tool("validate_patch", arguments)).model_dump_json()
            assert "[hidden]" in answer or "valid boolean" in answer
            assert KEY[-12:] not in answer
