import pytest

from tests.checks.references.changes import flagged, hits_of

RULE = "common.undeclared-env"
SAMPLE = {".env.example": "export KNOWN=\n# COMMENTED=1\n"}
SETTINGS = "class Settings(BaseSettings):\n    model_config = SettingsConfigDict(env_prefix='MAIL_')\n"


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("src/a.ts", "connect(process.env.MAIL_URL);"),
        ("src/a.ts", "const url = `${import.meta.env.MAIL_URL}/send`;"),
        ("src/a.ts", "const { MAIL_URL, RETRIES = 1 } = process.env;"),
        ("src/a.ts", "const url = process.env['MAIL_URL'];\nif (!url) throw new Error('unset');"),
        ("src/a.ts", "function f() { if (!process.env.MAIL_URL) { console.error('unset'); return false; } }"),
        ("src/a.ts", "this.configService.getOrThrow<string>('MAIL_URL');"),
        ("src/a.ts", "z.object({ MAIL_URL: z.url(), RETRIES: z.number().default(1) }).parse(process.env);"),
        (
            "src/a.ts",
            "const validationSchema = Joi.object({ MAIL_URL: Joi.string().required(), RETRIES: Joi.number() });",
        ),
        ("src/a.ts", "cleanEnv(process.env, { MAIL_URL: url(), RETRIES: num({ default: 1 }) });"),
        (
            "src/a.ts",
            "class EnvironmentVariables {\n @IsUrl()\n MAIL_URL: string;\n @IsOptional()\n RETRIES: number;\n}",
        ),
        ("shop/a.py", "url = os.environ['MAIL_URL']"),
        ("shop/a.py", "url = os.getenv('MAIL_URL')\nif url is None:\n    raise RuntimeError"),
        ("src/a.ts", "export const mailer = new Mailer({ url: process.env.MAIL_URL });"),
        ("src/a.ts", "class Mailer { url: string; constructor() { this.url = process.env.MAIL_URL; } }"),
        ("shop/a.py", "mailer = Mailer(url=os.getenv('MAIL_URL'))"),
        ("shop/a.py", "url = env('MAIL_URL')"),
        ("shop/a.py", SETTINGS + "    url: str = Field(..., min_length=1)\n    retries: int = Field(1)"),
        ("compose.yaml", "a: ${MAIL_URL}\nb: ${RETRIES:-1}\nc: $${INNER}\n# ${OLD}"),
        ("schema.prisma", 'url = env("MAIL_URL")'),
    ],
)
def test_a_required_variable_must_be_in_the_sample(path, code):
    assert flagged(RULE, SAMPLE, {path: code}) == ["MAIL_URL"]
    assert flagged(RULE, {".env.example": "MAIL_URL=\n"}, {path: code}) == []


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("src/a.ts", "use(process.env.KNOWN, process.env.COMMENTED, process.env.NODE_ENV, process.env.VERCEL_URL);"),
        ("src/a.ts", "use(Number(process.env.RETRIES) || 3, process.env.REGION ?? 'eu', process.env.LOUD === '1');"),
        ("src/a.ts", "const dsn = process.env.TRACE_DSN;\nif (dsn) trace(dsn);"),
        ("src/a.ts", "function f() { if (!process.env.TRACE_DSN) return; trace(process.env.TRACE_DSN); }"),
        ("src/a.ts", "function f() { if (!process.env.TRACE_DSN) { console.warn('off'); return; } }"),
        ("src/a.ts", "use(Boolean(process.env.TRACE_URL), parseList(process.env.ORIGINS));"),
        ("src/a.ts", "if (process.env.OLD_URL !== undefined) throw new Error('no longer read');"),
        ("src/a.ts", "process.env.MARK = '1';"),
        ("src/a.ts", "const options: Options = { proxy: process.env.PROXY_URL as string | undefined ?? undefined };"),
        ("src/a.ts", "const folder = [process.env.CACHE_DIR, '/var/cache'].find(Boolean);"),
        ("src/a.ts", "const all = { ZONE: process.env.ZONE };\nuse(first(all.ZONE, guess()) || 'UTC');"),
        ("src/a.ts", "interface Options { proxy?: string }\nconst options: Options = { proxy: process.env.PROXY };"),
        ("src/a.ts", "class Maps { key = process.env.MAPS_KEY; find() { if (!this.key) return []; } }"),
        ("src/a.ts", "class Options { proxy?: string; constructor() { this.proxy = process.env.PROXY; } }"),
        ("shop/a.py", "class Options:\n    proxy: str | None\nOptions(proxy=os.getenv('PROXY'))"),
        ("shop/a.py", "key = os.getenv('MAPS_API_KEY', '')"),
        ("src/a.ts", "const key = process.env.MAPS_API_KEY ?? '';\nif (key) connect(key);"),
        ("src/a.test.ts", "connect(process.env.MAIL_URL!);"),
        ("supabase/functions/a/index.ts", "connect(Deno.env.get('SUPABASE_URL')!);"),
        ("shop/a.py", "a = os.getenv('RETRIES', '3')\nb = os.environ.get('REGION') or 'eu'"),
        ("shop/a.py", "if 'PROXY' in os.environ:\n    use(os.environ['PROXY'])"),
    ],
)
def test_what_is_declared_optional_or_set_by_the_platform_is_no_fault(path, code):
    assert flagged(RULE, SAMPLE, {path: code}) == []


def test_a_project_with_no_sample_and_no_schema_is_left_alone():
    assert flagged(RULE, {}, {"src/a.ts": "connect(process.env.MAIL_URL!);"}) == []


def test_another_packages_sample_does_not_count():
    base = SAMPLE | {"api/package.json": "{}", "api/.env.example": "MAIL_URL=", "web/package.json": "{}"}
    code = "connect(process.env.MAIL_URL!);"
    assert flagged(RULE, base, {"api/src/a.ts": code}) == []
    assert flagged(RULE, base, {"web/src/a.ts": code}) == ["MAIL_URL"]


def test_a_schema_stands_in_for_the_sample_and_a_removal_from_it_counts():
    schema = "export const env = createEnv({ server: { KNOWN: z.string(), %s } });"
    base = {"src/env.ts": schema % "MAIL_URL: z.url()", "src/a.ts": "import { env } from './env';\nuse(env.MAIL_URL);"}
    assert flagged(RULE, base, {"src/b.ts": "use(process.env.KNOWN, process.env.QUEUE_URL);"}) == ["QUEUE_URL"]
    assert flagged(RULE, base, {"src/env.ts": schema % ""}) == ["MAIL_URL"]


def test_one_more_read_of_a_variable_that_was_never_declared_is_not_new():
    code = "connect(process.env.MAIL_URL!);"
    assert flagged(RULE, SAMPLE | {"src/a.ts": code}, {"src/b.ts": code}) == []


def test_an_emptied_sample_is_one_flag():
    base = {
        ".env.example": "MAIL_URL=\nQUEUE_URL=\n",
        "src/a.ts": "use(process.env.MAIL_URL);",
        "src/b.ts": "use(process.env.QUEUE_URL);",
    }
    [hit] = hits_of(RULE, base, {".env.example": ""})
    assert "`MAIL_URL`" in hit.detail
    assert "`QUEUE_URL` in `src/b.ts`" in hit.detail


def test_a_setting_that_is_removed_while_code_reads_it():
    config = SETTINGS + "    host: str = 'a'\n%s\nsettings = Settings()"
    base = {
        "shop/config.py": config % "    url: str = 'a'",
        "shop/a.py": "from .config import settings\nuse(settings.url, settings.model_dump())",
    }
    assert flagged(RULE, base, {"shop/config.py": config % ""}) == ["url"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("const url = process.env.MAIL_URL ?? 'localhost';", ["MAIL_URL"]),
        ("const url = process.env.MAIL_URL ?? process.env.MAIL_BASE_URL ?? 'localhost';", []),
        ("const port = process.env.MAIL_PORT ?? 25;", []),
    ],
)
def test_a_default_does_not_excuse_a_name_that_the_sample_spells_otherwise(code, expected):
    assert flagged(RULE, {".env.example": "MAIL_BASE_URL=\n"}, {"src/a.ts": code}) == expected


@pytest.mark.parametrize("value", ["''", "Field(default='')", "SecretStr('')"])
def test_an_empty_string_is_no_default_for_a_key_in_the_settings(value):
    code = f"{SETTINGS}    api_key: str = {value}\n    footer: str = {value}"
    assert flagged(RULE, SAMPLE, {"shop/a.py": code}) == ["MAIL_API_KEY"]


@pytest.mark.parametrize(("value", "expected"), [("stamp()", []), ("process.env.BUILT_AT", ["BUILT_AT"])])
def test_a_variable_that_the_build_sets_needs_no_declaration(value, expected):
    files = {
        "next.config.ts": f"export default {{ env: {{ BUILT_AT: {value} }} }};",
        "src/a.ts": "show(process.env.BUILT_AT);",
    }
    assert sorted(set(flagged(RULE, SAMPLE, files))) == expected


def test_an_edge_function_is_held_to_a_sample_that_covers_such_functions():
    files = {"supabase/functions/mail/index.ts": "connect(Deno.env.get('MAIL_URL')!);"}
    covered = {"supabase/functions/pay/index.ts": "connect(Deno.env.get('KNOWN')!);"}
    application = {"src/a.ts": "connect(import.meta.env.KNOWN);"}
    assert [hit.note for hit in hits_of(RULE, SAMPLE | application, files)] == [True]
    assert flagged(RULE, SAMPLE | application | covered, files) == ["MAIL_URL"]
    assert flagged(RULE, SAMPLE, files) == ["MAIL_URL"]


@pytest.mark.parametrize(
    ("code", "count"),
    [
        ("switch (store) { case 's3': open(process.env.BUCKET!); }", 0),
        ("if (provider === 's3') { open(process.env.BUCKET!); }", 0),
        ("if (mode === 'production') { open(process.env.BUCKET!); }", 1),
    ],
)
def test_a_variable_of_one_provider_among_several_is_not_required(code, count):
    assert len(hits_of("common.undeclared-env", {".env.example": "PORT=\n"}, {"src/a.ts": code})) == count


@pytest.mark.parametrize(
    ("path", "code", "expected"),
    [
        ("a.py", "if url := os.environ.get('MAIL_URL'):\n    send(url)", []),
        ("a.py", "if not (url := os.getenv('MAIL_URL')):\n    raise SystemExit(1)", ["MAIL_URL"]),
        ("a.ts", "const mail = { url: process.env.MAIL_URL };\nif (!mail.url) warn();", []),
        ("a.ts", "const mail = { url: process.env.MAIL_URL };\nif (!mail.url) throw new Error();", ["MAIL_URL"]),
    ],
)
def test_a_value_that_is_named_or_stored_before_its_test(path, code, expected):
    assert flagged(RULE, SAMPLE, {path: code}) == expected


@pytest.mark.parametrize(
    ("document", "is_note"), [("README.md", True), ("docs/setup.md", True), ("docs/ideas.md", False)]
)
def test_a_variable_that_the_change_explains_in_a_guide_is_a_note(document, is_note):
    files = {"src/a.ts": "connect(process.env.MAIL_URL!);", document: "Set `MAIL_URL` first."}
    assert [hit.note for hit in hits_of(RULE, SAMPLE, files)] == [is_note]


@pytest.mark.parametrize(("path", "first_line"), [("shop/settings/prod.py", ""), ("shop/publish.py", "#!/bin/python")])
def test_a_variable_of_production_alone_or_of_a_program_run_by_hand_is_a_note(path, first_line):
    files = {path: f"{first_line}\nurl = os.environ['MAIL_URL']"}
    assert [hit.note for hit in hits_of(RULE, SAMPLE, files)] == [True]


@pytest.mark.parametrize(("field", "expected"), [("int", ["MAIL_RETRY_COUNT"]), ("int = 1", [])])
def test_a_required_setting_must_have_its_prefix_in_the_sample(field, expected):
    files = {"shop/a.py": f"{SETTINGS}    retry_count: {field}"}
    assert flagged(RULE, {".env.example": "RETRY_COUNT="}, files) == expected


@pytest.mark.parametrize(("guard", "expected"), [("", []), ("if (!basePath) throw new Error();", ["BASE_PATH"])])
def test_a_build_configuration_requires_only_what_it_stops_without(guard, expected):
    code = f"const basePath = process.env.BASE_PATH;\n{guard}\nexport default {{ basePath }};"
    assert flagged(RULE, SAMPLE, {"next.config.mjs": code}) == expected


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("src/a.ts", "sign(process.env.TOKEN_SECRET || 'local');"),
        ("shop/a.py", "sign(os.getenv('TOKEN_SECRET', 'local'))"),
        ("shop/a.py", "class Settings(BaseSettings):\n    token_secret: str = 'local'"),
        ("application.properties", "token.secret=${TOKEN_SECRET:local}"),
    ],
)
def test_a_stand_in_is_no_default_for_a_secret(path, code):
    assert flagged(RULE, SAMPLE, {path: code}) == ["TOKEN_SECRET"]


@pytest.mark.parametrize(
    ("read", "is_note"),
    [("MAIL_FOOTER", True), ("MAIL_FOOTER!", False), ("MAIL_TOKEN", False), ("DATABASE_URL", False)],
)
def test_an_option_that_is_only_passed_on_is_a_note(read, is_note):
    hits = hits_of(RULE, SAMPLE, {"src/a.ts": f"connect({{ value: process.env.{read} }});"})
    assert [hit.note for hit in hits] == [is_note]


def test_a_variable_that_several_files_read_is_one_flag():
    code = "connect(process.env.MAIL_URL!);"
    assert flagged(RULE, SAMPLE, {"src/a.ts": code, "src/b.ts": code}) == ["MAIL_URL"]


def test_a_library_runs_with_the_sample_of_the_package_that_uses_it():
    base = {"api/package.json": '{"dependencies": {"mail": "*"}}', "mail/package.json": '{"name": "mail"}'}
    base |= SAMPLE | {"api/.env.example": "MAIL_URL="}
    assert flagged(RULE, base, {"mail/a.ts": "connect(process.env.MAIL_URL!);"}) == []


def test_a_setting_that_is_read_through_the_usual_function_must_exist():
    base = {"shop/config.py": SETTINGS + "    host: str = 'a'\ndef get_settings(): ..."}
    code = "from .config import get_settings\nsettings = get_settings()\nuse(settings.host, settings.model_name)"
    assert flagged(RULE, base, {"shop/a.py": code}) == ["model_name"]


@pytest.mark.parametrize(
    ("path", "base", "is_note"),
    [
        ("compose.yaml", SAMPLE, False),
        ("compose.prod.yaml", SAMPLE, False),
        ("compose.yaml", {"api/.env.example": "KNOWN="}, False),
        ("compose.yaml", SAMPLE | {".github/workflows/ship.yml": "MAIL_URL: a"}, True),
        ("compose.yaml", SAMPLE | {"docs/deploy.md": "Set `MAIL_URL` first."}, True),
    ],
)
def test_a_compose_variable_is_a_note_if_a_workflow_or_a_guide_has_it(path, base, is_note):
    assert [hit.note for hit in hits_of(RULE, base, {path: "a: ${MAIL_URL}"})] == [is_note]


@pytest.mark.parametrize(("parent", "expected"), [("BaseSettings", ["url"]), ("ShopBaseSettings", [])])
def test_settings_may_inherit_a_field(parent, expected):
    base = {"shop/config.py": f"class Settings({parent}):\n    host: str = 'a'\nsettings = Settings()"}
    assert flagged(RULE, base, {"shop/a.py": "from .config import settings\nuse(settings.url)"}) == expected


@pytest.mark.parametrize(("folder", "is_note"), [("src", False), ("worker", True)])
def test_a_gap_in_the_sample_of_another_folder_is_a_note(folder, is_note):
    base = {f"{folder}/.env.example": "KNOWN="}
    assert [hit.note for hit in hits_of(RULE, base, {"src/a.ts": "connect(process.env.MAIL_URL!);"})] == [is_note]


@pytest.mark.parametrize(("cast", "expected"), [("string", ["DEMO_TOKEN"]), ("string | undefined", [])])
def test_a_value_that_is_handed_on_as_possibly_undefined_is_optional(cast, expected):
    code = f"export function token() {{ return process.env.DEMO_TOKEN as {cast}; }}"
    assert flagged(RULE, SAMPLE, {"src/a.ts": code}) == expected
