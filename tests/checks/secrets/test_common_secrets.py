"""Tokens are put together from pieces, so that no scanner takes this file for a leak."""

import base64
import json

import pytest
import yaml

from leadtech_bmad_mcp.checks.secrets import search
from leadtech_bmad_mcp.gates.patch import validate_patch
from leadtech_bmad_mcp.gates.selection import Selection
from leadtech_bmad_mcp.project.bundled import bundled
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.rulebook.secrets import HIDDEN, hide_strings, redact
from leadtech_bmad_mcp.rulebook.words import Words

RANDOM = "q7Rv2LmZ8xKp4TnW" + "9cYb3HdF6sJe5GuA" + "1wNi"
HEADER, FOOTER = (f"-----{edge} RSA PRIVATE " + "KEY-----" for edge in ("BEGIN", "END"))
KEY_LINES = [RANDOM + RANDOM[::-1], RANDOM[::-1] + RANDOM, "Zk4Qp=="]
WORDS = Words(yaml.safe_load((bundled("rules") / "common/secrets.yaml").read_bytes())["blocking_rules"][0]["words"])


def find_secrets(text):
    return search.find_secrets(text, WORDS)


def jwt(**claims):
    parts = [json.dumps(part).encode() for part in ({"alg": "HS256"}, claims)]
    return ".".join([*(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts), RANDOM])


TOKENS = [
    "AKIA" + RANDOM[:16].upper(),
    *(prefix + RANDOM for prefix in ("ghp_", "glpat-", "sk_live_", "whsec_", "sk-proj-", "gsk_", "npm_", "shpat_")),
    "xoxb-" + "4" + RANDOM,
    "re_" + RANDOM[:8] + "_" + RANDOM[8:32],
    "583920174" + ":AA" + RANDOM,
    jwt(role="service_role", iss="supabase"),
]


@pytest.mark.parametrize("token", TOKENS, ids=range(len(TOKENS)))
@pytest.mark.parametrize("line", ["use {} here", "BOT_TOKEN={}", 'clé = {{"apiKey": "{}"}}'])
def test_a_providers_token_is_certain_and_is_redacted(token, line):
    text = line.format(token)
    assert [(secret.value, secret.certain) for secret in find_secrets(text)] == [(token, True)]
    assert redact(text) == line.format(HIDDEN)


@pytest.mark.parametrize(
    "line",
    [
        "SECRET_KEY_BASE={}",
        "MAIL_PASS={}",
        "client_secret: {}",
        'config["api_key"] = "{}"',
        "Server=db;User Id=shop;Password={};",
        'curl -H "Authorization: Bearer {}"',
        "postgres://shop:{}@db.acme.io/shop",
    ],
)
def test_a_random_value_under_a_secrets_name_is_found_but_not_certain(line):
    assert [(secret.value, secret.certain) for secret in find_secrets(line.format(RANDOM))] == [(RANDOM, False)]
    assert redact(line.format(RANDOM)) == line.format(HIDDEN)


@pytest.mark.parametrize(
    "line",
    [
        f"NEXT_PUBLIC_MAPS_API_KEY={RANDOM}",
        f"STRIPE_KEY=pk_live_{RANDOM}",
        f"SUPABASE_KEY={jwt(role='anon')}",
        f"SUPABASE_SERVICE_KEY={jwt(role='service_role', iss='supabase-demo')}",
        f'apiKey: "AIza{RANDOM}"',
        f'"nextPageToken": "{RANDOM}"',
        "STRIPE_SECRET_KEY=sk_live_" + "x" * 24,
        '<Table :rowKey="selectedInvoiceIdentifier" :api-key="settings.s3ApiKey2" />',
        'class="sk-folding-cube-spinner-wrapper-large-dark"',
        "https://x-access-token:TOKEN@github.com/acme/shop",
        "postgres://shop:${DB_PASSWORD}@db.acme.io/shop",
        "Send the Bearer authentication header.",
        f'if pem.startswith("{HEADER}"):',
    ],
)
def test_public_keys_names_and_placeholders_are_no_secrets(line):
    assert list(find_secrets(line)) == []


@pytest.mark.parametrize("start, separator", [("", "\n"), ('"private_key": "', "\\n"), ("SIGNING_KEY=", "\n  ")])
def test_a_private_key_is_found_and_hidden_to_its_last_line(start, separator):
    text = start + separator.join([HEADER, *KEY_LINES, FOOTER])
    assert [secret.what for secret in find_secrets(text)] == ["a private key"]
    assert not any(line in redact(text) for line in KEY_LINES)


@pytest.mark.parametrize(
    "claims, is_note",
    [
        ({"iat": 1900000000, "exp": 1900000900}, True),
        ({"iat": 1900000000, "exp": 1900604800}, False),
        ({"iat": 1900000000}, False),
        ({"iss": "https://id.acme.io", "iat": 1900000000, "exp": 1900000900}, False),
    ],
)
def test_only_a_local_token_that_expires_within_the_hour_is_a_note(repo, claims, is_note):
    repo.write({"docs/run.md": f"The answer was {jwt(**claims)}\n"})
    report = validate_patch(Project(repo.root), Selection())
    [finding] = report.notes if is_note else report.red_flags
    assert finding.rule == "common.secret"
    assert RANDOM not in repr(report)


def test_a_value_is_hidden_only_where_it_is_a_secret():
    text = "Put the password in postgres://shop:password@db/shop."
    assert redact(text) == f"Put the password in postgres://shop:{HIDDEN}@db/shop."


@pytest.mark.parametrize(
    "line, value",
    [
        ("connect(host, '{}')", RANDOM),
        ("jwt.sign({{ sub }}, '{}')", "shhhh"),
        ('get(url, auth=("ann", "{}"))', "tulip"),
    ],
)
def test_a_key_that_is_only_an_argument_is_hidden(line, value):
    assert redact(line.format(value)) == line.format(HIDDEN)


def test_the_excerpt_of_a_fallback_hides_the_value_and_shows_its_variable(repo):
    repo.write({"src/auth.ts": "export const options = { secret: process.env.JWT_SECRET || 'open-sesame' };\n"})
    [flag] = validate_patch(Project(repo.root), Selection()).red_flags
    assert flag.excerpt == f"export const options = {{ secret: process.env.JWT_SECRET || {HIDDEN} }};"


def test_hidden_strings_keep_the_names_of_variables():
    assert hide_strings('getenv("JWT_SECRET", "open sesame")') == f'getenv("JWT_SECRET", "{HIDDEN}")'


def test_only_a_certain_secret_blocks_and_no_value_is_shown(repo):
    repo.commit({".leadtech/config.yaml": "phase: 3\n"})
    repo.write(
        {
            "docs/setup.md": f"Run with ghp_{RANDOM}\nOr with API_KEY=a1b2c3d4e5f6g7h8i9j0\n",
            "src/db.ts": f'const password = "Tulip2031!";\nconst apiKey = "{RANDOM}";\n',
            "src/auth.py": 'KEY = os.getenv("JWT_SECRET", "open-sesame")\n',
            "tests/db.test.ts": f'const apiKey = "{RANDOM}";\n',
        }
    )
    report = repo.json("check")

    def places(findings):
        return [(found["rule"], found["path"], found["line"]) for found in findings if "secret" in found["rule"]]

    assert places(report["blocking_issues"]) == [("common.live-secret", "docs/setup.md", 1)]
    assert places(report["red_flags"]) == [
        ("common.secret-fallback", "src/auth.py", 1),
        ("common.secret", "src/db.ts", 1),
        ("common.secret", "src/db.ts", 2),
    ]
    assert not any(value in json.dumps(report) for value in (RANDOM, "Tulip2031", "open-sesame"))


@pytest.mark.parametrize(
    "path, line, value",
    [
        ("src/a.ts", 'const apiKey =\n  "{}";', RANDOM),
        ("src/a.ts", 'const GEMINI_API_KEY = "{}";', "AIza" + RANDOM),
        ("src/a.ts", 'const bearer = "{}";', jwt(sub="7", role="admin")),
        ("src/a.ts", 'const password = "{}"; eval(formula);', "Zk9(q;L2,v[8mX?a"),
        ("src/a.ts", 'jwt.verify(token, "{}");', "open-sesame-words"),
        ("a.go", 'var password string = "{}"', "Tulip2031!"),
        ("a.php", "<?php define('DB_PASSWORD', '{}');", "Tulip2031!"),
        ("A.java", 'var db = DriverManager.getConnection(url, "root", "{}");', "Tulip2031!"),
        ("appsettings.json", '{{"Db": "Server=db.acme.io;Password={};"}}', "Tulip2031!"),
        ("config.yml", "db:\n  password: {}", "Tulip2031!"),
        ("pod.yml", "- name: DB_PASSWORD\n  value: {}", RANDOM),
        ("settings.xml", "<password>{}</password>", RANDOM),
        ("deploy.sh", "curl -u admin:{} https://acme.io", RANDOM),
        ("NOTES.md", "The password is {} for now.", "Xk29!fjq0PzL"),
        ("roles.sql", "CREATE USER shop WITH PASSWORD '{}';", RANDOM),
    ],
    ids=range(15),
)
def test_each_shape_of_secret_is_one_finding_that_does_not_show_it(repo, path, line, value):
    repo.write({path: line.format(value) + "\n"})
    report = validate_patch(Project(repo.root), Selection())
    assert [finding.rule for finding in report.red_flags].count("common.secret") == 1
    assert value not in repr(report)
