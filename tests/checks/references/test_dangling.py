import pytest

from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.names.javascript import read_free_names
from tests.checks.references.changes import flagged, hits_of

RULE = "common.dangling-reference"
EXPRESS = {"src/other.ts": "import { Request } from 'express';\nimport { eq } from 'drizzle-orm';"}


@pytest.mark.parametrize(
    ("base", "path", "code", "expected"),
    [
        ({}, "a.py", "def f():\n    return datetime.now()", ["datetime"]),
        ({}, "a.py", "from shop import *\nprint(total)", []),
        ({}, "a.py", "def f(order: 'Order'): ...", []),
        ({}, "a.py", "class Cart:\n    order: Order\nclass Order: ...", []),
        ({}, "tests/fixtures/broken.py", "print(total)", []),
        (EXPRESS, "src/a.ts", "type eq = 1;\nexport default eq;", []),
        ({}, "a.py", "print(total)  # noqa: F821", []),
        ({}, "a.py", "print('\\d', __file__, _('a'))", []),
        (EXPRESS, "src/a.ts", "export const where = eq(1, 2);", ["eq"]),
        (EXPRESS, "src/a.ts", "export const request = new Request('/');", []),
        ({}, "src/a.tsx", "export const A = () => <div><Badge /></div>;", ["Badge"]),
        ({}, "src/a.ts", "export const a = useCallback(() => 1);", ["useCallback"]),
        ({}, "src/a.ts", "export function f() { try { const body = 1; } catch { console.log({ body }); } }", ["body"]),
        ({}, "src/a.ts", "export function f({ onSave }, ...[undo]) { onSave(undo); setTimeout(f); gtag('a'); }", []),
        ({}, "src/a.js", "export class A {}\nfor (const runIt of [A]) runIt();", []),
        ({}, "src/a.ts", "export const a = typeof trackIt === 'function' && trackIt();", []),
        ({}, "public/a.js", "drawChart();", []),
        ({"src/env.d.ts": "declare function trackIt(): void;"}, "src/a.ts", "export const a = trackIt();", []),
        ({"index.html": "<script>window.trackIt = f</script>"}, "src/a.js", "export const a = trackIt();", []),
        ({"nuxt.config.ts": ""}, "pages/a.vue", "<script setup>const a = useRoute()</script>", []),
        ({}, "src/a.vue", "<script setup>const a = defineProps(['a'])</script>", []),
        ({"a.test.ts": "import { expect } from 'vitest';"}, "b.test.ts", "import 'a';\nexpect(1);", []),
    ],
)
def test_an_undefined_name(base, path, code, expected):
    assert flagged(RULE, base, {path: code}) == expected


def test_a_removed_import_is_one_hit_for_all_its_names():
    use = "export const a = [LOW, HIGH];\n"
    [hit] = hits_of(RULE, {"src/a.ts": "import { LOW, HIGH } from 'limits';\n" + use}, {"src/a.ts": use})
    assert "`LOW`" in hit.detail
    assert "`HIGH`" in hit.detail


def test_a_removed_export_is_shown_at_each_user_and_blocks_once():
    users = {f"src/{name}.ts": "import { total } from './cart';" for name in "ab"}
    hits = hits_of(RULE, users | {"src/cart.ts": "export const total = 1;"}, {"src/cart.ts": "export const sum = 1;"})
    assert [(hit.path, hit.certain) for hit in hits] == [("src/a.ts", True), ("src/b.ts", False)]


def test_a_generated_file_is_trusted_only_in_the_change_that_generates_it():
    client = {"src/generated/client.ts": "export const useOrder = 1;"}
    page = {"src/page.ts": "import { useOrder, useOrders } from './generated/client';"}
    assert flagged(RULE, {}, client | page) == ["./generated/client useOrders"]
    assert flagged(RULE, client, page) == []


def test_a_scope_that_spells_out_a_file_of_the_project_is_an_undefined_alias():
    base = {
        "web/package.json": '{"name": "web"}',
        "web/tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./*"]}}}',
        "common/src/prices.ts": "export const vat = 1;",
    }
    [hit] = hits_of(RULE, base, {"web/a.ts": "import { vat } from '@common/prices';"})
    assert hit.detail == "`@common/prices` uses an alias that tsconfig does not define"
    assert flagged(RULE, base, {"web/a.ts": "import { vat } from '@common/taxes';"}) == []


def test_a_test_may_come_before_its_code_until_the_work_is_claimed():
    test = {"src/cart.test.ts": "import { total } from './cart';"}
    assert [hit.note for hit in hits_of(RULE, {}, test)] == [True]
    assert [hit.note for hit in hits_of(RULE, {}, test, claimed=True)] == [False]
    assert [hit.note for hit in hits_of(RULE, {}, test | {"src/basket.ts": "export const total = 1;"})] == [False]


def test_types_and_settings_may_come_with_a_test_that_is_written_first():
    files = {
        "src/cart.test.ts": "import { total } from './cart';",
        "src/types.ts": "export interface Line { price: number }",
        "vitest.config.ts": "export default { test: {} };",
    }
    assert [hit.note for hit in hits_of(RULE, {}, files)] == [True]


def test_a_script_may_have_its_types_declared_beside_it():
    script = {"src/cart.js": "export const total = 1;"}
    user = {"src/shop.ts": "import type { Line } from './cart';"}
    assert len(hits_of(RULE, script, user)) == 1
    assert hits_of(RULE, script | {"src/cart.d.ts": "export interface Line {}"}, user) == []


def test_an_expected_type_error_is_no_fault():
    assert hits_of(RULE, {}, {"src/a.ts": "// @ts-expect-error built later\nimport a from './built';"}) == []


TEXTS = {"locales/en/shop.json": '{"cart": {"title": "Cart", "item_one": "Item", "item_other": "Items"}}'}


@pytest.mark.parametrize(
    ("path", "code", "expected"),
    [
        ("a.ts", "const t = useTranslations('cart'); t('title'); t.rich('empty');", ["cart.empty"]),
        ("a.ts", "const t = await getTranslations({ locale, namespace: 'shop.cart' }); t('title');", []),
        ("a.ts", "const t = useTranslations(section); t('empty');", []),
        (
            "a.ts",
            "{ const t = useTranslations('cart'); t('title'); }\n{ const t = useTranslations(); t('title'); }",
            ["title"],
        ),
        ("a.ts", "const { t } = useTranslation('shop'); t('cart.item', { count }); t('shop:cart.pay');", ["cart.pay"]),
        (
            "a.ts",
            "const { t: say } = useTranslation('shop', { keyPrefix: 'cart' }); say('title'); say('pay');",
            ["cart.pay"],
        ),
        ("a.ts", "const { t } = useTranslation(); t('pay', 'Pay'); t('Pay now'); t(`cart.${kind}`);", []),
        ("a.ts", "import { t } from 'i18next'; t('cart.pay');", ["cart.pay"]),
        ("a.tsx", "import { Trans } from 'react-i18next'; <Trans i18nKey='cart.pay' />;", ["cart.pay"]),
        ("a.vue", "<template>{{ $t('cart.title') }} {{ $t('cart.pay') }}<!-- $t('old') --></template>", ["cart.pay"]),
        ("a.html", """<b [title]="'cart.title' | translate">{{ 'cart.pay' | translate: { n } }}</b>""", ["cart.pay"]),
        (
            "a.html",
            "<!-- {{ 'cart.old' | translate }} -->{{ area + 'cart.pay' | translate }}{{ 'Pay' | translate }}",
            [],
        ),
        ("a.ts", "@Component({ template: `{{ 'cart.pay' | translate }}` }) export class A {}", ["cart.pay"]),
        ("a.vue", "<template>{{ $t('own') }}</template><i18n>{}</i18n>", []),
    ],
)
def test_a_translation_key(path, code, expected):
    assert flagged(RULE, TEXTS, {path: code}) == expected


def test_a_key_is_missing_only_when_no_locale_has_it():
    base = {"messages/en.json": '{"pay": "Pay"}', "messages/fr.json": '{"pay": "Payer"}', "a.ts": "i18n.t('pay');"}
    assert flagged(RULE, base, {"messages/fr.json": "{}"}) == []
    assert flagged(RULE, base, {"messages/fr.json": "{}", "messages/en.json": "{}"}) == ["pay"]


@pytest.mark.parametrize(
    "base", [{}, {"locales/en.json": "{broken"}, {"locales/en.ts": "export default { pay: 'Pay' }"}]
)
def test_texts_that_are_not_known_may_hold_the_key(base):
    assert flagged(RULE, base, {"a.ts": "i18n.t('pay');"}) == []


def test_the_usual_alias_is_followed_where_there_is_no_tsconfig():
    base = {"src/cart.ts": "export const total = 1;"}
    assert flagged(RULE, base, {"src/a.ts": "import { total, tax } from '@/cart';"}) == ["@/cart tax"]


def test_an_alias_that_tsconfig_lacks_is_one_hit_for_a_file():
    base = {"tsconfig.json": "{}", "src/cart.ts": "", "src/tax.ts": ""}
    assert flagged(RULE, base, {"src/a.ts": "import '@/cart';\nimport '@/tax';"}) == ["@/"]


@pytest.mark.parametrize(
    ("exports", "expected"),
    [
        ("module.exports = { sum, tax: 1 };", ["./cart total"]),
        ("exports.sum = 1;", ["./cart total"]),
        ("module.exports = { total() {} };", []),
        ("module.exports = { sum };\nmodule.exports.total = 1;", []),
        ("module.exports = { ...require('./more') };", []),
        ("exports.sum = 1;\nObject.assign(exports, more);", []),
        ("module.exports = new Cart();", []),
    ],
)
@pytest.mark.parametrize(
    "user", ["const { total } = require('./cart');", "const cart = require('./cart');\ncart.total();"]
)
def test_a_removed_common_js_export(user, exports, expected):
    base = {"src/a.js": user, "src/cart.js": "exports.total = 1;", "src/more.js": ""}
    assert flagged(RULE, base, {"src/cart.js": exports}) == expected


@pytest.mark.parametrize(
    ("use", "expected"),
    [
        ("urls = [views.checkout]", ["checkout"]),
        ("urls = [views.pay, views.__name__]", []),
        ("def first(views):\n    return views.checkout", []),
        ("views.checkout = 1\nprint(views.checkout)", []),
    ],
)
def test_a_removed_member_of_a_module_that_is_imported_whole(use, expected):
    base = {
        "shop/__init__.py": "",
        "shop/views.py": "def checkout(): ...",
        "shop/urls.py": f"from . import views\n{use}",
    }
    hits = flagged(RULE, base, {"shop/views.py": "def pay(): ..."})
    assert [hit.split()[-1] for hit in hits] == expected


def test_a_workspace_package_is_read_in_its_source_and_not_in_its_committed_build():
    base = {
        "packages/units/package.json": '{"name": "@farm/units", "main": "dist/index.js"}',
        "packages/units/dist/index.js": "export const acre = 1;",
        "packages/units/src/index.ts": "export const acre = 1;\nexport const rood = 2;",
    }
    code = "import { rood, perch } from '@farm/units';"
    assert flagged(RULE, base, {"apps/web/a.ts": code}) == ["@farm/units perch"]


def test_a_word_after_an_ampersand_in_markup_is_no_name():
    base = {"roles.ts": "export const Roles = 1;"}
    assert hits_of("common.dangling-reference", base, {"a.tsx": "export const A = () => <h2>Crew & Roles</h2>;"}) == []


ORDER = {"src/order.ts": "export interface Order { id: string }"}


@pytest.mark.parametrize("keyword", ["import", "import type"])
def test_a_type_whose_import_is_removed(keyword):
    code = "export interface Props { orders: Order[] }"
    base = ORDER | {"src/a.tsx": f"{keyword} {{ Order }} from './order';\n{code}"}
    [hit] = hits_of(RULE, base, {"src/a.tsx": code})
    assert hit.detail == "`Order` is still used as a type, and the change removes its import or declaration"


@pytest.mark.parametrize(
    ("base", "code", "expected"),
    [
        ({}, "export const orders: Map<string, Order> = new Map();", ["Order"]),
        ({}, "export class Sale implements Order {}", ["Order"]),
        ({}, "export type First<Order> = Order[];", []),
        ({}, "export type Inner<T> = T extends Array<infer Order> ? Order : never;", []),
        ({}, "export type Flags = { [Order in 'a']: Order };", []),
        ({}, "export let order: Stripe.Order;", []),
        ({}, "export let store: KVNamespace;", []),
        ({"src/globals.d.ts": "interface Order { id: string }"}, "export let order: Order;", []),
    ],
)
def test_a_type_of_the_project_that_is_never_imported(base, code, expected):
    assert [hit.text for hit in hits_of(RULE, ORDER | base, {"src/a.ts": code})] == expected


def test_a_key_in_a_table_may_get_a_prefix_from_its_user():
    base = {"locales/en.json": '{"cart": {"title": "Cart"}, "shop": {"cart": {"help": "Help"}}}'}
    code = "export const menu = [{ labelKey: 'cart.title' }, { labelKey: 'cart.help' }];"
    assert hits_of(RULE, base, {"src/menu.ts": code}) == []


def test_an_import_from_a_folder_that_git_ignores_by_accident_names_the_cause():
    files = {"web/page.ts": "import { cart } from './lib/cart';"}
    [hit] = hits_of(RULE, {".gitignore": "lib/\nlib64/\n"}, files)
    assert hit.detail.endswith("which is not in the repository, and a .gitignore names `lib/`")


@pytest.mark.parametrize(
    ("code", "count"),
    [
        ("def load(a: Order) -> Order:\n    b: Order = a\n    return b", 0),
        ("def load():\n    from shop import Order\n    return Order()", 0),
        ("def load():\n    return Order()", 1),
    ],
)
def test_a_name_that_is_imported_for_types_does_not_exist_at_run_time(code, count):
    head = "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from shop import Order\n"
    details = [hit.detail for hit in hits_of(RULE, {}, {"a.py": head + code})]
    assert details == ["`Order` is used at run time, and is imported only under `TYPE_CHECKING`"] * count


def test_a_python_package_needs_no_init_file_to_lack_a_module():
    base = {"shop/cart.py": "total = 1", "shop/tax.py": "", "main.py": "from shop.cart import total"}
    assert flagged(RULE, base, {"shop/cart.py": None}) == ["shop.cart"]
    assert flagged(RULE, base | {"extras/shop/cart.py": "total = 1"}, {"shop/cart.py": None}) == []


def test_a_path_inside_a_workspace_package_must_exist():
    base = {"ui/package.json": '{"name": "@shop/ui", "exports": {"./*": "./src/*.ts"}}', "ui/src/card.ts": ""}
    assert flagged(RULE, base, {"web/a.ts": "import '@shop/ui/card';\nimport '@shop/ui/tab';"}) == ["@shop/ui/tab"]


def test_a_parameters_decorator_must_be_imported():
    code = "export class Orders { list(@CurrentUser() user: string) {} }"
    assert flagged(RULE, {"user.ts": "export const CurrentUser = 1;"}, {"a.ts": code}) == ["CurrentUser"]


WORKFLOW = ".github/workflows/test.yml"
TOOLED = {
    "api/package.json": '{"scripts": {"lint": "node tools/lint.js"}}',
    "api/tools/lint.js": "",
    ".gitignore": "tmp/",
}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"api/tools/lint.js": None}, ["tools/lint.js"]),
        (
            {"package.json": '{"scripts": {"a": "node dist/a.js", "b": "tsx --watch b.ts", "c": "sh tmp/c.sh"}}'},
            ["b.ts"],
        ),
        ({WORKFLOW: "- run: npm run lint\n  working-directory: ./api"}, []),
        ({WORKFLOW: "- run: npm run lint\n  working-directory: server"}, ["server"]),
        ({WORKFLOW: "- run: npm run types --if-present\n- run: npm run e2e"}, ["e2e"]),
        ({WORKFLOW: "- run: |\n    cd node_modules/addon\n    npm run compile\n- run: npm run e2e"}, ["e2e"]),
        ({WORKFLOW: "- run: curl -o setup.sh $URL\n- run: bash setup.sh"}, []),
        (
            {"Dockerfile": "COPY . .\nCOPY --from=a b.js .\nCOPY package.json yarn.lock ./\nCMD node c.js"},
            ["yarn.lock"],
        ),
    ],
)
def test_what_a_command_needs_must_exist(files, expected):
    hits = hits_of(RULE, TOOLED, files)
    assert [hit.text for hit in hits] == expected
    assert all(hit.note == ("package.json" in files) for hit in hits)


@pytest.mark.parametrize(("ignored", "expected"), [("*.js", ["./cart.js"]), ("cart.js", [])])
def test_ignoring_all_compiled_files_does_not_hide_a_missing_source(ignored, expected):
    assert flagged(RULE, {".gitignore": ignored}, {"a.ts": "import './cart.js';"}) == expected


def test_a_global_statement_adds_only_its_own_names_to_a_module():
    base = {"pool.py": "def start():\n    global pool\n    pool = 1"}
    assert flagged(RULE, base, {"a.py": "from pool import pool, stop"}) == ["pool stop"]


def test_an_old_test_must_import_the_names_that_it_starts_to_use():
    base = {"tests/test_cart.py": "def test_total(): ..."}
    assert flagged(RULE, base, {"tests/test_cart.py": "def test_total(): expect(1)"}) == ["expect"]


def test_an_import_under_another_name_does_not_give_the_first():
    code = "import { Badge as Tag } from 'kit';\nexport const A = () => <Badge />;"
    assert flagged(RULE, {}, {"a.tsx": code}) == ["Badge"]
    assert flagged(RULE, {"b.ts": "export const Badge = 1;"}, {"a.tsx": code.replace("<Badge", "<Tag")}) == []


@pytest.mark.parametrize(
    "files",
    [
        {"shop/core/jwt.py": "", "shop/core/login.py": "import jwt\njwt.encode()"},
        {
            "shop/core/__init__.py": "from .mailer import mailer",
            "shop/core/mailer.py": "mailer = object()",
            "shop/a.py": "from shop.core import mailer\nmailer.send()",
        },
    ],
)
def test_a_python_module_is_not_taken_for_another_thing_of_its_name(files):
    base = {"shop/__init__.py": "", "shop/core/__init__.py": ""}
    assert flagged(RULE, base, files) == []


@pytest.mark.parametrize(
    ("code", "count"),
    [
        ("import Job from './job?worker';", 0),
        ("import text from './job.ts?raw';", 0),
        ("export { default as address } from './job?worker&url';", 0),
        ("import Job from './lost?worker';", 1),
        ("import Job from './job';", 1),
        ("import { a } from './{{kebabCase name}}';", 0),
        ("import { a } from './<%= name %>.module';", 0),
        ("import { a } from './__name__.service';", 0),
        ("import { a } from './__mocks__/lost';", 1),
    ],
)
def test_an_import_that_a_tool_rewrites(code, count):
    assert len(flagged(RULE, {"src/job.ts": "export const run = 1;"}, {"src/a.ts": code})) == count


@pytest.mark.parametrize(("sibling", "count"), [("import redis\n", 0), ("from redis.asyncio import a\n", 0), ("", 1)])
def test_a_module_that_imports_its_own_name_does_not_hide_the_package(sibling, count):
    base = {"port/__init__.py": "", "port/redis.py": sibling + "URL = 1\n"}
    assert len(flagged(RULE, base, {"port/jobs.py": "from redis import Redis\n"})) == count


@pytest.mark.parametrize("other_import", ["from .tides import low", "from port.tides import low", "import port.tides"])
def test_a_missing_member_of_a_module_that_another_import_names(other_import):
    base = {"port/__init__.py": "", "port/tides.py": "low = 1\n"}
    code = f"{other_import}\nfrom port import tides\ntides.high()\n"
    assert flagged(RULE, base, {"port/jobs.py": code}) == ["port high"]


@pytest.mark.parametrize("earlier", [{}, {"api/package.json": "{}"}, {"api/app.ts": ""}])
def test_a_new_script_may_name_code_to_come(earlier):
    hits = hits_of(RULE, earlier, {"api/package.json": '{"scripts": {"start": "tsx server.ts"}}'})
    assert [(hit.text, hit.note) for hit in hits] == [("server.ts", True)]


@pytest.mark.parametrize(
    ("scripts", "removed"),
    [
        ('"lint": "node tools/lnit.js"', {}),
        ('"lint": "node tools/lint.js", "test": "vitest"', {"api/tools/lint.js": None}),
        ('"check": "node tools/lint.js"', {"api/tools/lint.js": None}),
        ('"check": "npm run lint"', {}),
        ('"start": "tsx server.ts", "lint": "node tools/lnit.js"', {}),
    ],
)
def test_a_script_that_the_change_breaks_is_no_note(scripts, removed):
    hits = hits_of(RULE, TOOLED, {"api/package.json": f'{{"scripts": {{{scripts}}}}}'} | removed)
    assert [hit.note for hit in hits] == [False]


def test_a_name_that_the_parser_makes_up_is_not_missing():
    code = "import './c';\nexport const sent = post(1, rows as unknown as import('./c').Row[],);"
    assert "" not in [free.name for free in read_free_names(FileText(code, "typescript"))]


@pytest.mark.parametrize(
    ("taken", "call", "count"),
    [
        ("{ lazy } from 'react'", "lazy(() => import('./Map'))", 1),
        ("React from 'react'", "React.lazy(() => import('./Map'))", 1),
        ("later from 'next/dynamic'", "later(() => import('./Map'), { ssr: false })", 1),
        ("{ lazy } from 'react'", "lazy(() => import('./Map').then((all) => ({ default: all.Map })))", 0),
        ("{ lazy } from 'loaders'", "lazy(() => import('./Map'))", 0),
    ],
)
def test_a_component_that_is_loaded_lazily_must_be_the_default_export(taken, call, count):
    page = {"page.tsx": f"import {taken};\nexport const Shown = {call};"}
    named = {"Map.tsx": "export function Map() {}"}
    default = {"Map.tsx": "export default function Map() {}"}
    assert len(flagged(RULE, named, page)) == count
    assert len(flagged(RULE, default | page, named)) == count
    assert flagged(RULE, default, page) == []


@pytest.mark.parametrize(("earlier", "expected"), [("render, screen", ["screen"]), ("render", [])])
def test_a_global_of_the_same_name_does_not_replace_a_dropped_import(earlier, expected):
    code = "import { %s } from '@testing-library/react';\nrender(screen.all);\n"
    assert flagged(RULE, {"a.test.tsx": code % earlier}, {"a.test.tsx": code % "act, render"}) == expected


def test_a_key_that_a_template_still_uses_may_not_be_removed():
    base = {"i18n/en.json": '{"cart": {"pay": "Pay"}}', "cart.html": "{{ 'cart.pay' | translate }}"}
    assert flagged(RULE, base, {"i18n/en.json": "{}"}) == ["cart.pay"]
