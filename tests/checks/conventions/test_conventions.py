import pytest

from tests.checks.references.changes import flagged, hits_of

STANDARDS = "common.forbidden-by-standards"
SCOPES = "backend.unscoped-query"
UNUSED = "common.unused-name"
LINT_HOOK = {".pre-commit-config.yaml": "repos: [{hooks: [{id: ruff}]}]"}

READS_A_VARIABLE = "export const port = process.env.PORT;"
DRIZZLE = "".join(
    f"export const by{name} = (t) => db.select().from(carts).where(and(eq(carts.tenantId, t), eq(carts.{name}, 1)));\n"
    for name in ("Size", "Age", "Total")
)
SQLALCHEMY = "".join(
    f"def by_{name}(db):\n    return db.query(Cart).filter(Cart.deleted_at.is_(None), Cart.{name} > 1).all()\n"
    for name in ("size", "age", "total")
)


def test_the_message_quotes_the_standard_with_its_file():
    base = {"AGENTS.md": "# Rules\n\n- **Never** read `process.env` directly.\n"}
    [hit] = hits_of(STANDARDS, base, {"src/cart.ts": READS_A_VARIABLE})
    assert hit.detail == '`AGENTS.md:3` says "Never read `process.env` directly."'
    assert not hit.note


@pytest.mark.parametrize(
    "files",
    [
        {"src/env.ts": READS_A_VARIABLE},
        {"src/cart.test.ts": READS_A_VARIABLE},
        {"src/cart.ts": "// Not from process.env.\nexport const port = 1;"},
        {"src/cart.ts": "export const isLive = process.env.NODE_ENV === 'production';"},
    ],
)
def test_the_wrapper_tests_and_comments_break_no_standard(files):
    assert hits_of(STANDARDS, {"CLAUDE.md": "Never read `process.env` directly."}, files) == []


def test_a_ban_that_one_change_breaks_in_many_files_is_a_note():
    files = {f"src/part{number}.ts": f"export const port = process.env.PORT_{number};" for number in range(4)}
    hits = hits_of(STANDARDS, {"CLAUDE.md": "Never read `process.env` directly."}, files)
    assert [hit.note for hit in hits] == [True] * 4


def test_what_other_folders_do_does_not_soften_a_folders_own_ban():
    base = {f"api/part{number}.ts": READS_A_VARIABLE for number in range(4)}
    base["web/CLAUDE.md"] = "Never read `process.env` directly."
    assert flagged(STANDARDS, base, {"web/cart.ts": READS_A_VARIABLE}) == ["process.env"]


def test_a_ban_that_the_project_does_not_keep_is_a_note():
    base = {f"src/part{number}.ts": READS_A_VARIABLE for number in range(4)}
    base["CLAUDE.md"] = "❌ `process.env` → use the settings"
    assert [hit.note for hit in hits_of(STANDARDS, base, {"src/cart.ts": READS_A_VARIABLE})] == [True]


@pytest.mark.parametrize(
    ("body", "count"),
    [
        ("return db.select().from(carts).where(eq(carts.id, id));", 1),
        ("return db.delete(carts).where(eq(carts.id, id));", 1),
        ("return db.select().from(carts).where(and(...conditions));", 0),
        ("const order = await find(id); return db.select().from(carts).where(eq(carts.id, order.cartId));", 0),
        ("await verifyOwner(id, tenantId); return db.select().from(carts).where(eq(carts.id, id));", 0),
        ("return db.select().from(rates).where(eq(rates.id, id));", 0),
    ],
)
def test_a_function_that_knows_its_tenant_filters_by_it(body, count):
    code = f"export async function open(tenantId, id) {{\n{body}\n}}"
    assert len(flagged(SCOPES, {"src/carts.ts": DRIZZLE}, {"src/open.ts": code})) == count


@pytest.mark.parametrize(
    ("ending", "count"),
    [("return cart", 1), ("return None if cart.deleted_at else cart", 0)],
)
def test_a_read_skips_deleted_rows_as_the_others_do(ending, count):
    code = f"def find(db, key_):\n    cart = db.query(Cart).filter(Cart.id == key_).first()\n    {ending}\n"
    hits = hits_of(SCOPES, {"shop/carts.py": SQLALCHEMY}, {"shop/find.py": code})
    assert [hit.detail for hit in hits] == ["3 of the 3 other queries on `Cart` filter by `deleted_at`"] * count


def test_removing_the_last_use_of_an_import_counts():
    base = {
        "tsconfig.base.json": '{"compilerOptions": {"noUnusedLocals": true}}',
        "web/tsconfig.json": '{"extends": "../tsconfig.base.json"}',
        "web/cart.ts": "import clsx from 'clsx';\nexport const tone = clsx('a');",
    }
    [hit] = hits_of(UNUSED, base, {"web/cart.ts": "import clsx from 'clsx';\nexport const tone = 'a';"})
    assert hit.detail == "`clsx` is imported and never used, which `tsconfig.base.json` makes an error"


@pytest.mark.parametrize(("level", "expected"), [("error", ["round"]), ("warn", [])])
def test_an_unused_import_is_red_where_eslint_refuses_it(level, expected):
    base = {"eslint.config.js": f"export default [{{ rules: {{ 'no-unused-vars': ['{level}'] }} }}];"}
    assert flagged(UNUSED, base, {"src/cart.js": "import { round } from 'maths';"}) == expected


@pytest.mark.parametrize(("settings", "expected"), [("[tool.ruff]", ["json"]), ('[tool.ruff]\nignore = ["F401"]', [])])
def test_an_unused_python_import_is_red_where_the_linter_refuses_it(settings, expected):
    assert (
        flagged(UNUSED, {"pyproject.toml": settings, **LINT_HOOK}, {"shop/cart.py": "import json\n\nTOTAL = 1\n"})
        == expected
    )


def test_a_flat_configuration_overrides_an_eslintrc():
    base = {
        ".eslintrc.js": "module.exports = { rules: { 'no-unused-vars': 'error' } };",
        "eslint.config.js": "export default [{ rules: { 'no-unused-vars': 'warn' } }];",
    }
    assert flagged(UNUSED, base, {"src/cart.js": "import { round } from 'maths';"}) == []


def test_an_unused_name_is_a_note_where_nobody_runs_the_linter():
    base = {"ruff.toml": "[lint]", "shop/tax.py": "import os\n", "shop/pay.py": "import re\n", **LINT_HOOK}
    assert [hit.note for hit in hits_of(UNUSED, base, {"shop/cart.py": "import json\n"})] == [True]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ('select = ["I", "FURB"]', []),
        ('select = [\n  "E",\n  "F",\n]', ["json"]),
        ('extend-select = ["I"]', ["json"]),
    ],
)
def test_a_selection_of_other_rules_leaves_unused_imports_alone(settings, expected):
    base = {"pyproject.toml": f"[tool.ruff.lint]\n{settings}\n", **LINT_HOOK}
    assert flagged(UNUSED, base, {"shop/cart.py": "import json\n\nTOTAL = 1\n"}) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("export const tick = /`/;\nconst spare = 1;", ["spare"]),
        ("export const total = 1;\n/*\nconst spare = 1;\n*/", []),
        ("export const sample = `\nconst spare = 1;\n`;", []),
    ],
)
def test_only_a_constant_in_code_can_be_unread(code, expected):
    base = {"tsconfig.json": '{"compilerOptions": {"noUnusedLocals": true}}'}
    assert flagged(UNUSED, base, {"cart.ts": code}) == expected


@pytest.mark.parametrize(
    ("path", "function"),
    [
        ("src/NAME.ts", "export const NAME = (tenantId) => pool.query<Row>(`SQL`, values);"),
        ("src/NAME.ts", "export const NAME = (tenantId) => prisma.$queryRaw`SQL`;"),
        ("shop/NAME.py", "def NAME(db, tenant_id):\n    return db.execute(text('SQL'))\n"),
    ],
)
def test_written_sql_is_held_to_the_tenant_filter(path, function):
    def module(name, sql):
        return {path.replace("NAME", name): function.replace("NAME", name).replace("SQL", sql)}

    base = {}
    for name in ("size", "age", "total"):
        base |= module(name, f"SELECT {name} FROM public.carts WHERE tenant_id = $1")
    assert flagged(SCOPES, base, module("paid", "SELECT sum(total) FROM carts WHERE paid")) == ["paid carts"]
    assert flagged(SCOPES, base, module("pay", "UPDATE carts SET paid = true WHERE id = $1")) == ["pay carts"]
    assert not flagged(SCOPES, base, module("paid", "SELECT * FROM carts c WHERE c.tenant_id = $1 AND paid"))


def test_sql_with_a_computed_filter_may_have_its_tenant():
    base = {"src/carts.ts": DRIZZLE}
    code = "export const paid = (tenantId) => pool.query(`SELECT * FROM carts WHERE id = ${id} MORE`);"
    assert flagged(SCOPES, base, {"src/paid.ts": code.replace("MORE", "")})
    assert not flagged(SCOPES, base, {"src/paid.ts": code.replace("MORE", "AND ${scope}")})


@pytest.mark.parametrize(
    ("before", "after", "count"),
    [
        ("{ id, tenantId }", "{ id }", 1),
        ("{ id, tenantId }", "{ id, shop: { tenantId } }", 0),
        ("{ id, userId }", "{ id }", 0),
        ("{ id, paid: true }", "{ id }", 0),
    ],
)
def test_a_removed_tenant_needs_no_other_query_as_evidence(before, after, count):
    code = "export const find = (tenantId, id) => prisma.cart.findFirst({ where: %s });"
    assert len(flagged(SCOPES, {"src/carts.ts": code % before}, {"src/carts.ts": code % after})) == count


def test_a_tenant_may_move_from_a_write_to_a_check_before_it():
    code = "export async function close(tenantId, id) {\n%s\nawait prisma.cart.delete({ where: { id%s } });\n}"
    checked = code % ("await requireCart(tenantId, id);", "")
    assert not flagged(SCOPES, {"src/carts.ts": code % ("", ", tenantId")}, {"src/carts.ts": checked})


@pytest.mark.parametrize(("value", "count"), [("params.id", 1), ("made.rows[0].id", 0), ("cart.id", 0)])
def test_sql_may_follow_a_row_through_its_values(value, count):
    code = f"""export async function pay(tenantId, params) {{
      const made = await open(), cart = await find();
      const key = {value};
      await pool.query("UPDATE carts SET paid = true WHERE id = $1", [key]);
    }}"""
    assert len(flagged(SCOPES, {"src/carts.ts": DRIZZLE}, {"src/pay.ts": code})) == count


def test_a_new_query_has_not_lost_the_filter_of_a_deleted_one():
    handler = "app.get('/%s', (tenantId) => prisma.cart.findMany({ where: { %s } }));\n"
    others = "app.use(a);\napp.use(b);\napp.use(c);\n"
    before = {"src/app.ts": handler % ("mine", "tenantId, open") + others}
    assert not flagged(SCOPES, before, {"src/app.ts": others + handler % ("all", "open")})


@pytest.mark.parametrize(
    ("scope", "expected"),
    [
        ('"include": ["src"]', ["clsx"]),
        ('"include": ["**/*.ts"], "exclude": ["node_modules"]', ["clsx"]),
        ('"include": ["./src/**/*"]', ["clsx"]),
        ('"include": ["web"]', []),
        ('"exclude": ["src/*.ts"]', []),
    ],
)
def test_the_compiler_refuses_unused_names_only_in_the_files_that_it_reads(scope, expected):
    base = {"tsconfig.json": f'{{"compilerOptions": {{"noUnusedLocals": true}}, {scope}}}'}
    assert flagged(UNUSED, base, {"src/cart.ts": "import clsx from 'clsx';"}) == expected


@pytest.mark.parametrize(("check", "count"), [("", 1), ("if (note.userId !== userId) throw forbidden;", 0)])
def test_a_check_of_the_owner_stands_for_a_removed_filter(check, count):
    code = "export const list = (userId) => prisma.note.findMany({ where: { userId } });\n"
    code += "export async function drop(userId, note, id) {\n%s\nawait prisma.note.delete({ where: { id%s } });\n}"
    before = code % (check, ", userId")
    assert len(flagged(SCOPES, {"src/notes.ts": before}, {"src/notes.ts": code % (check, "")})) == count
