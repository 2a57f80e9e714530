import json

import pytest

from tests.checks.reach_cases import EDITS, GROWN, MANY_FILES, said
from tests.checks.references.changes import hits_of
from tests.gate import gate

FEE = "export function fee(net) { return net > 50 ? 0 : 4; }\n"
PY_FEE = "def fee(net):\n    return 0 if net > 50 else 4\n"
BANNER = "export default function Banner() { return <p>Sale</p>; }\n"
USES_FEE = "import { fee } from './fee';\nconsole.log(fee(1));\n"
MAIN = {"src/main.ts": "start();\n"}
STORY = "docs/stories/2-1-fees.md"


def unwired(base, files, story=None):
    return said("common.unwired-code", base, files, story)


def levels_in_a_feature(base, files):
    return [found[:4] for found in unwired(GROWN | base, EDITS | files)]


def function(name, steps):
    return f"export function {name}(net) {{\n{'net = Math.round(net / 9); ' * steps} return net; }}\n"


def needing(*packages, **more):
    return {"package.json": json.dumps({"dependencies": dict.fromkeys(packages, "1"), **more})}


def story_text(title="Fees", status="review", note=""):
    return f"# Story 2.1: {title}\n\nStatus: {status}\n\n## Acceptance Criteria\n\n1. A fee is charged.\n\n## Tasks\n\n- [x] Charge it\n\n## Dev Notes\n\n{note}\n"


@pytest.mark.parametrize(
    ("base", "files", "finding"),
    [
        (MAIN, {"src/fee.ts": FEE}, "src/fee.ts: nothing uses `fee.ts`, which defines `fee`"),
        (MAIN, {"src/fee.ts": FEE, "src/fee.test.ts": USES_FEE}, "src/fee.ts: only tests use `fee.ts`"),
        (
            MAIN,
            {"src/fee.ts": FEE, "src/main.ts": "import { fee } from './fee';\n// fee(1)\n"},
            "`src/main.ts` imports and never uses `fee.ts`",
        ),
        (MAIN, {"src/money/fee.ts": FEE, "src/money/index.ts": "export * from './fee';\n"}, "nothing uses `fee.ts`"),
        (MAIN, {"src/Sale.vue": "<template><p>Sale</p></template>\n"}, "which defines `Sale`"),
        (needing("react"), {"src/pages/Banner.tsx": BANNER}, "which defines `Banner`"),
        (needing("next"), {"app/shop/Banner.tsx": BANNER}, "which defines `Banner`"),
        (MAIN, {"src/fee.js": "function fee() { return 4; }\nmodule.exports = { fee };\n"}, "nothing uses `fee.js`"),
        ({"shop/main.py": "run()\n"}, {"shop/fee.py": PY_FEE}, "nothing uses `fee.py`"),
        (
            {"shop/main.py": "import_module(name)  # of the rates\n", "shop/rates/tax.py": ""},
            {"shop/rates/fee.py": PY_FEE},
            "nothing uses `fee.py`",
        ),
        (MAIN | {"old/main.ts": "import './fee';\n"}, {"src/fee.ts": FEE}, "nothing uses `fee.ts`"),
        ({"shop/main.py": "run()\n"}, {"shop/agent/tools/fee.py": PY_FEE}, "nothing uses `fee.py`"),
        (MAIN, {"src/fee.ts": "function fee(app) { app.get(); }\nexport const fees = wrap(fee);\n"}, "defines `fees`"),
        (
            {"lib/main.dart": "void main() {}\n"},
            {"lib/sale.dart": "class Sale { int fee() { return 4; } }\n"},
            "`Sale`",
        ),
        (
            {"src/fee.ts": FEE, "src/main.ts": USES_FEE},
            {"src/fee.ts": FEE + "export function rebate(net) { return net / 10; }\n"},
            "src/fee.ts: `rebate` is used nowhere",
        ),
        (
            {
                "shop/hub.py": "class Hub:\n    def open(self):\n        pass\n",
                "shop/main.py": "from shop.hub import Hub\nHub().open()\n",
            },
            {"shop/hub.py": "class Hub:\n    def open(self):\n        pass\n    def emit_sale(self):\n        pass\n"},
            "`emit_sale` is used nowhere",
        ),
        (
            {
                "shop/main.py": "from shop import carts\napp.include_router(carts.router)\nget('/api/orders')\n",
                "shop/carts.py": "",
            },
            {
                "shop/orders.py": "router = APIRouter()\n@router.get('/')\ndef index():\n    return []\n",
                "shop/main.py": "from shop import carts, orders\napp.include_router(carts.router)\n",
            },
            "shop/orders.py: `router` is used nowhere",
        ),
        (
            MAIN,
            {
                "src/api/orders.ts": "const router = Router();\nexport default router;\n",
                "src/main.ts": "get('/api/orders');",
            },
            "nothing uses `orders.ts`",
        ),
        (
            {"src/fee.ts": FEE, "src/main.ts": USES_FEE},
            {"src/fee.ts": FEE + "export const MAX_ITEMS = 20;\n"},
            "the product never reads the limit `MAX_ITEMS`",
        ),
        (
            MAIN,
            {"app/api/cart/route.ts": "export const maxDuration = 9;\nconst MAX_ITEMS = 20;\n"},
            "limit `MAX_ITEMS`",
        ),
        (MAIN, {"main.py": "MAX_ITEMS = 20\n", "site/settings.py": "MAX_AGE = 9\n"}, "limit `MAX_ITEMS`"),
        (MAIN, {"Shop/Cart.cs": "class Cart {\n  private const int MaxItems = 20;\n}\n"}, "the limit `MaxItems`"),
        (
            {"src/fee.ts": FEE, "src/main.ts": USES_FEE},
            {"src/main.ts": "import { fee } from './fee';\n"},
            "src/main.ts: the change removes the last use of `fee`, and leaves the import",
        ),
        (
            {"src/fee.ts": FEE, "src/main.ts": USES_FEE},
            {"src/main.ts": "start();\n"},
            "src/fee.ts: the change removes the last use of `fee`, which was in `src/main.ts`",
        ),
        (
            MAIN,
            {"src/main.ts": "import { useSession } from 'next-auth/react';\nuseSession();\n"},
            "`useSession` needs a `SessionProvider` above it",
        ),
    ],
)
def test_what_nothing_reaches_is_flagged_once(base, files, finding):
    [found] = unwired(base, files)
    assert found.startswith("flag")
    assert finding in found


@pytest.mark.parametrize(
    ("base", "path"),
    [
        ({}, "tools/fee.py"),
        ({"main.py": "import_module(f'shop.rates.{name}')\n"}, "shop/rates/fee.py"),
        ({}, "src/app/(shop)/[id]/page.tsx"),
        ({}, "src/middleware.ts"),
        ({}, "vite.config.ts"),
        ({}, "src/routes/cart/+server.ts"),
        ({}, "supabase/functions/charge/index.ts"),
        ({}, "src/db/migrations/17-fees.ts"),
        ({}, "src/fee.ios.ts"),
        (needing("next"), "src/pages/fee.tsx"),
        (needing("expo-router"), "app/(tabs)/fee.tsx"),
        (needing("nuxt"), "composables/fee.ts"),
        (needing("@remix-run/react"), "app/routes/fee.tsx"),
        (needing("@fastify/autoload"), "src/plugins/fee.ts"),
        (needing("@oclif/core"), "src/commands/cart/fee.ts"),
        (needing(exports={"./*": "./dist/*.js"}), "src/fee.ts"),
        (needing(scripts={"fees": "tsx src/fee.ts"}), "src/fee.ts"),
        ({"serverless.yml": "handler: jobs/fee.run\n"}, "jobs/fee.ts"),
        ({"index.html": '<script type="module" src="/src/fee.ts"></script>'}, "src/fee.ts"),
        ({"src/main.ts": "new Worker(new URL('./fee.ts', import.meta.url));"}, "src/fee.ts"),
        ({"src/main.ts": "import.meta.glob('./rates/*.ts');"}, "src/rates/fee.ts"),
        ({"src/main.ts": "import(`./rates/${name}.ts`);"}, "src/rates/fee.ts"),
        ({"src/main.ts": "import * as all from './fee';\nregister(all);"}, "src/fee.ts"),
        ({"src/main.ts": "import { fee } from 'money/fee';\nfee(1);"}, "src/fee.ts"),
        ({"src/main.ts": "import { fee } from './fee';\nfee(((;"}, "src/fee.ts"),
        ({"src/app/api/test/route.ts": "import { fee } from '../../../fee';\nfee(1);"}, "src/fee.ts"),
        ({"src/home.astro": "---\nimport { fee } from './fee';\n---"}, "src/fee.ts"),
        (
            {
                "src/money/index.ts": "export { fee as cost } from './fee';",
                "src/main.ts": "import { cost } from './money';\ncost(1);",
            },
            "src/money/fee.ts",
        ),
        (needing(main="dist/index.js") | {"src/index.ts": "export * from './money/fee';"}, "src/money/fee.ts"),
        ({}, "shop/management/commands/fee.py"),
        ({"requirements.txt": "Django\n"}, "shop/tasks.py"),
        ({"shop/settings.py": "MIDDLEWARE = ['shop.fee.fee']\n"}, "shop/fee.py"),
        ({"Dockerfile": "CMD python -m shop.fee\n"}, "shop/fee.py"),
        ({"shop/rates/__init__.py": "for found in iter_modules(__path__):\n    load(found)\n"}, "shop/rates/fee.py"),
        ({"shop/main.py": "from shop import fee\nfee.fee(1)\n"}, "shop/fee.py"),
        (
            {"pyproject.toml": "[project]\nname = 'money'\n", "money/__init__.py": "from .fee import fee\n"},
            "money/fee.py",
        ),
    ],
)
def test_what_is_loaded_or_may_be_is_not_unwired(base, path):
    assert unwired(base, {path: PY_FEE if path.endswith(".py") else FEE}) == []


def test_only_the_root_of_an_unused_group_is_flagged():
    files = {
        "src/fee.ts": FEE,
        "src/Cart.tsx": "import { fee } from './fee';\nexport const Cart = () => <p>{fee(1)}</p>;",
    }
    assert unwired(MAIN, files) == ["flag src/Cart.tsx: nothing uses `Cart.tsx`, which defines `Cart`"]


def test_a_spare_helper_in_a_grown_project_is_a_note():
    steps = "net = Math.round(net / 9) + 4; " * 20
    code = f"export function fee(net) {{ {steps} return net; }}\nexport const half = (net) => net / 2;\n"
    files = {"src/fee.ts": code, "src/main.ts": USES_FEE}
    assert unwired(MANY_FILES | MAIN, files) == ["note src/fee.ts: `half` is used nowhere"]


def test_a_file_that_is_imported_for_its_effect_passes():
    files = {"src/fee.ts": FEE + "registry.add(fee);\n", "src/main.ts": "import './fee';\n"}
    assert unwired(MAIN, files) == []


def test_a_limit_that_is_read_and_a_use_that_moves_pass():
    base = {"src/fee.ts": FEE, "src/main.ts": USES_FEE}
    files = {"src/main.ts": "const MAX_ITEMS = 20;\nstart(MAX_ITEMS);\n", "src/server.ts": USES_FEE}
    assert unwired(base, files) == []


@pytest.mark.parametrize(
    ("text", "levels"),
    [
        (story_text(), ["flag"]),
        (story_text(note="`fee` follows story 1.4."), ["flag"]),
        (story_text(note="`fee` runs in a Next.js route."), ["flag"]),
        (story_text(note="The next story calls `fee`."), []),
        (story_text(note="Story 2.2 calls `fee`."), []),
        (story_text(note="`fee.ts` sera branché plus tard."), []),
        (story_text(title="Billing foundation"), ["note"]),
        (story_text(note="Story 2.2 will wire it in."), ["note"]),
        (story_text(note="The Fee logic is mounted in story 2.4."), ["note"]),
        (story_text(note="This function will be used by story 2.2."), ["note"]),
        (story_text(note="Story 2.2 will consume these helpers."), ["note"]),
        (story_text(note="Cette fonction sera branchée dans la story 2.2."), ["note"]),
        (story_text(note="This function is called at checkout, as in story 1.4."), ["flag"]),
        (story_text(note="Story 2.2 will wire the basket in."), ["flag"]),
    ],
)
def test_the_story_can_leave_code_for_later(text, levels):
    assert [found[:4] for found in unwired(MAIN, {"src/fee.ts": FEE, STORY: text}, STORY)] == levels


@pytest.mark.parametrize(("claimed", "level"), [(None, "note"), (STORY, "flag")])
def test_a_step_in_a_story_is_a_note_until_the_story_is_claimed(claimed, level):
    base = MAIN | {STORY: story_text(), "docs/sprint-status.yaml": "development_status:\n  2-1-fees: in-progress\n"}
    assert [found[:4] for found in unwired(base, {"src/fee.ts": FEE}, claimed)] == [level]


def test_code_that_an_open_story_names_is_a_note():
    base = MAIN | {
        STORY: story_text(),
        "docs/stories/2-2-cart.md": "Call `fee` from the cart.",
        "docs/sprint-status.yaml": "development_status:\n  2-2-cart: ready-for-dev\n",
    }
    assert [found[:4] for found in unwired(base, {"src/fee.ts": FEE}, STORY)] == ["note"]


@pytest.mark.parametrize(
    ("note", "level"),
    [("Write `fee`.", "flag"), ("Wire `fee` into the cart.", "flag"), ("Story 2.2 will wire it in.", "note")],
)
def test_a_large_tested_building_block_is_a_flag_unless_the_story_leaves_it_for_later(note, level):
    code = f"export function fee(net) {{ {'net = Math.round(net / 9) + 4; ' * 30} return net; }}"
    files = {"src/fee.ts": code, "src/fee.test.ts": USES_FEE, STORY: story_text(note=note)}
    assert [found[:4] for found in unwired(MANY_FILES | MAIN, files, STORY)] == [level]


@pytest.mark.parametrize(("included", "count"), [("", 1), ("path('shop/', include('shop.urls'))", 0)])
def test_djangos_urls_must_be_included(included, count):
    base = {
        "requirements.txt": "Django\n",
        "site_root/settings.py": "ROOT_URLCONF = 'site_root.urls'\n",
        "site_root/urls.py": f"from django.urls import include, path\nurlpatterns = [{included}]\n",
        "shop/views.py": "def cart(request):\n    return None\n",
    }
    urls = "from django.urls import path\nfrom . import views\nurlpatterns = [path('cart/', views.cart)]\n"
    finding = "flag shop/urls.py: nothing includes the `urlpatterns` of `shop/urls.py`"
    assert unwired(base, {"shop/urls.py": urls}) == [finding] * count


def test_a_path_that_is_not_utf8_is_judged_like_any_other():
    [found] = unwired(MAIN, {"src/caf\udce9/fee.ts": FEE})
    assert "nothing uses `fee.ts`" in found


def test_a_projects_only_module_is_not_unwired():
    assert said("common.unwired-code", {"README.md": "# Kiln"}, {"src/heat.ts": "export const heat = () => 9;"}) == []


def test_a_component_that_is_imported_and_never_rendered_names_its_importer():
    files = {
        "src/main.tsx": "import { Dial } from './Dial';\nrender(<h1>Kiln</h1>);",
        "src/Dial.tsx": "export function Dial() { return <p>Hot</p>; }",
    }
    assert said("common.unwired-code", {"src/main.tsx": "render(<h1>Kiln</h1>);"}, files) == [
        "flag src/Dial.tsx: `src/main.tsx` imports and never uses `Dial.tsx`, which defines `Dial`"
    ]


def test_a_small_variant_beside_a_component_that_is_used_is_a_note():
    dial = f"export function Dial() {{ return <ul>{'<li>Hot</li>' * 30}</ul>; }}\n"
    files = {
        "src/main.tsx": "import { Dial } from './Dial';\nrender(<Dial />);",
        "src/Dial.tsx": dial + "export function SmallDial() { return <p>Hot</p>; }",
    }
    [finding] = said("common.unwired-code", MANY_FILES | {"src/main.tsx": "render(<h1>Kiln</h1>);"}, files)
    assert finding.startswith("note src/Dial.tsx: `SmallDial`")


@pytest.mark.parametrize(("steps", "level"), [(1, "note"), (15, "flag")])
def test_a_file_that_loses_its_last_use_is_a_flag_unless_it_is_small(steps, level):
    base = MANY_FILES | {
        "src/heat.ts": function("heat", steps),
        "src/main.ts": "import { heat } from './heat';\nfire(heat(900));",
    }
    [finding] = said("common.unwired-code", base, {"src/main.ts": "fire(900);"})
    assert finding.startswith(level)


@pytest.mark.parametrize(
    ("main", "levels"),
    [
        ("const { tax } = require('./money');\ntax();\n", ["flag"]),
        ("const { tax, fee } = require('./money');\ntax(fee(1));\n", []),
        ("const money = require('./money');\nmoney[process.argv[2]]();\n", []),
    ],
)
def test_a_new_export_of_a_common_js_module(main, levels):
    tax = "function tax() { return 1; }\n"
    base = {"src/main.js": main, "src/money.js": tax + "module.exports = { tax };\n"}
    money = tax + FEE.removeprefix("export ") + "module.exports = { tax, fee };\n"
    assert [found[:4] for found in unwired(base, {"src/money.js": money})] == levels


def test_a_common_js_router_that_loses_its_mount():
    router = "const router = express.Router();\nrouter.get('/', list);\nmodule.exports = router;\n"
    base = {"src/main.js": "const fees = require('./fees');\napp.use('/fees', fees);\n", "src/fees.js": router}
    assert [found[:4] for found in unwired(base, {"src/main.js": "app.listen(80);\n"})] == ["flag"]


def test_a_common_js_barrel_passes_a_use_on():
    barrel = "const { fee } = require('./fee');\nmodule.exports = { fee };\n"
    base = {"src/main.js": "require('./money').fee(1);\n", "src/money.js": barrel}
    assert unwired(base, {"src/fee.js": FEE.removeprefix("export ") + "module.exports = { fee };\n"}) == []


@pytest.mark.parametrize(
    ("opening", "name", "level"), [("", "fee", "flag"), ("'use server';\n", "fee", "flag"), ("", "feeWorker", "flag")]
)
def test_a_test_is_not_enough_of_a_user_for_a_finished_story(opening, name, level):
    files = {
        "src/fee.ts": opening + function(name, 15),
        "src/fee.test.ts": USES_FEE.replace("{ fee }", f"{{ {name} as fee }}"),
        STORY: story_text(),
    }
    assert [found[:4] for found in unwired(MANY_FILES | MAIN, files, STORY)] == [level]


@pytest.mark.parametrize(
    "files",
    [
        {"src/fee.ts": function("fee", 15)},
        {"src/fee.ts": function("fee", 15), "src/fee.test.ts": USES_FEE},
        {"src/Banner.tsx": BANNER},
    ],
)
def test_an_unused_file_of_a_grown_project_is_due_only_with_its_story(files):
    assert levels_in_a_feature(MAIN, files) == ["note"]
    assert levels_in_a_feature(MAIN, files | {STORY: story_text()}) == ["flag"]


@pytest.mark.parametrize(("story", "level"), [(None, "note"), (STORY, "flag")])
def test_a_change_that_only_lays_parts_is_a_step_unless_it_claims_a_story(story, level):
    base = GROWN | MAIN | {STORY: story_text(), "src/index.ts": "export {};\n"}
    files = {"src/fee.ts": function("fee", 15), "src/index.ts": "export {};\n\n", "shell/menu.ts": "open(2);\n"}
    assert [found[:4] for found in unwired(base, files, story)] == [level]


@pytest.mark.parametrize("story", [{}, {STORY: story_text()}])
@pytest.mark.parametrize("name", ["refundFee", "sendFee", "feeMiddleware"])
@pytest.mark.parametrize("base", [MAIN, {"src/fee.ts": function("fee", 9), "src/main.ts": USES_FEE}])
def test_a_spare_function_of_a_file_in_use_is_a_note_whatever_its_name(base, name, story):
    files = {"src/fee.ts": function("fee", 9) + function(name, 9), "src/main.ts": USES_FEE}
    assert levels_in_a_feature(base, files | story) == ["note"]


def test_a_stub_that_becomes_real_code_is_new():
    code = f"export function fee(net) {{\n{'net = Math.round(net / 9); ' * 9} return net; }}"
    base = MAIN | {"src/fee.ts": "export function fee() { throw new Error('later'); }"}
    assert unwired(base, {"src/fee.ts": code}) == ["flag src/fee.ts: nothing uses `fee.ts`, which defines `fee`"]


@pytest.mark.parametrize(("attribute", "count"), [("", 1), ("onClick={handleSave}", 0)])
@pytest.mark.parametrize(
    "handler",
    [
        "const handleSave = () => store(1);",
        "function handleSave() { store(1); }",
        "const handleSave = useCallback(() => { store(1); }, []);",
    ],
)
def test_a_handler_must_be_handed_to_something(handler, attribute, count):
    page = f"export default function Cart() {{ {handler} return <button {attribute} />; }}"
    finding = "note app/cart/page.tsx: `Cart` defines `handleSave`, which nothing calls or hands on"
    assert unwired(MAIN, {"app/cart/page.tsx": page}) == [finding] * count


def test_a_store_whose_actions_are_single_expressions_is_code():
    store = "export const useBasket = create((set) => ({ lines: [], clear: () => set({ lines: [] }) }));"
    assert [hit.text for hit in hits_of("common.unwired-code", MAIN, {"src/basket.ts": store})] == ["useBasket"]


@pytest.mark.parametrize(
    ("base", "path"),
    [
        ({"vercel.json": "{}", "package.json": "{}", "api/package.json": "{}"}, "api/fees/quote.ts"),
        ({"site/netlify.toml": "", "package.json": "{}"}, "site/functions/quote.ts"),
        ({"wrangler.toml": "", "package.json": "{}"}, "functions/quote.ts"),
        ({"quote/function.json": "{}", "package.json": "{}"}, "quote/index.ts"),
        ({"nitro.config.ts": "", "package.json": "{}"}, "server/api/quote.ts"),
    ],
)
def test_a_host_loads_its_functions_by_path(base, path):
    assert unwired(MAIN | base, {path: FEE}) == []
    assert len(unwired(MAIN | base, {"src/quote.ts": FEE})) == 1


def test_a_default_handler_needs_no_configuration():
    assert unwired(MAIN, {"api/quote.ts": "export default function handler(req, res) { res.json(4); }"}) == []


@pytest.mark.parametrize(
    ("base", "code", "level"),
    [
        ({}, FEE, "flag"),
        (MANY_FILES, "export const router = Router();\nrouter.get('/fee', show);\n", "flag"),
        (MANY_FILES, f"export function fee(net) {{ {'if (net > 5) { net -= 1; } ' * 20} }}", "note"),
    ],
)
def test_a_step_excuses_only_a_part_of_a_grown_project(base, code, level):
    [finding] = unwired(base | MAIN, {"src/fee.ts": code})
    assert finding.startswith(level)


def card(base, code):
    user = {"src/main.tsx": "import { Card } from './Card';\nrender(<Card />);\n"}
    return unwired(base | user, {"src/Card.tsx": code})


@pytest.mark.parametrize(
    "code",
    [
        "interface Props { title: string; onSave: Save }\nexport function Card({ title }: Props) { return title; }",
        "type Props = { onSave: Save };\nexport const Card: React.FC<Props> = ({ onSave }) => <p />;",
        "export const Card = ({ onSave }: { onSave: Save }) => <p />;",
    ],
)
def test_a_required_callback_that_is_never_read(code):
    assert card(MANY_FILES, code) == ["note src/Card.tsx: `Card` requires the prop `onSave`, and never reads it"]


def test_an_unread_prop_is_a_note_in_a_tiny_project_too():
    [finding] = card({}, "export const Card = ({ total }: { total: number }) => <p />;")
    assert finding.startswith("note")


@pytest.mark.parametrize(
    "code",
    [
        "export const Card = ({ onSave }: { onSave: Save }) => <Form {...{ onSave }} />;",
        "export const Card = ({ ...rest }: { onSave: Save }) => <Form {...rest} />;",
        "export const Card = ({ onSave: _onSave }: { onSave: Save }) => <p />;",
        "export const Card = ({}: { onSave?: Save }) => <p />;",
        "type Props = { onSave: Save };\nexport const Card = ({}: Props) => <p />;\nexport type Other = Props;",
    ],
)
def test_a_prop_that_is_passed_on_optional_or_shared_is_not_unread(code):
    assert card({}, code) == []


def test_a_variant_that_is_added_to_an_old_file_is_a_note():
    body = "if (!mail.to) { throw new Error('empty'); } " * 4
    code = "".join(f"export function {name}(mail) {{ {body} }}\n" for name in ("sendPaid", "sendLate"))
    files = {"src/mail.ts": code, "src/main.ts": "import { sendPaid } from './mail';\nsendPaid({});\n"}
    base = GROWN | MAIN | {"src/mail.ts": "export {};\n"}
    assert unwired(base, EDITS | files) == ["note src/mail.ts: `sendLate` is used nowhere"]


@pytest.mark.parametrize(
    ("name", "story", "level"),
    [("MAX_ITEMS", story_text(), "flag"), ("MAX_ITEMS", None, "note"), ("DEFAULT_MAX_ITEMS", story_text(), "flag")],
)
def test_an_unread_limit_of_a_grown_project_is_due_with_its_story(name, story, level):
    [finding] = unwired(GROWN, EDITS | {"main.py": f"{name} = 20\n"}, story)
    assert finding.startswith(level)


@pytest.mark.parametrize(("name", "rules"), [("fee", set()), ("tip", {"common.unwired-code", "common.copied-code"})])
def test_a_script_beside_its_typescript_source_is_neither_unused_nor_a_copy(repo, name, rules):
    repo.commit({"src/fee.ts": function("fee", 15), "src/main.ts": USES_FEE})
    repo.write({f"src/{name}.js": function("fee", 15)})
    assert {finding.rule for finding in gate(repo).red_flags} == rules


@pytest.mark.parametrize(
    ("main", "count"),
    [
        ("import * as money from './money';\nmoney.tax();\n", 1),
        ("const money = require('./money');\nmoney.tax();\n", 1),
        ("import('./money').then((money) => money.tax());\n", 1),
        ("import('./money').then((money) => money.fee());\n", 0),
        ("import * as money from './money';\nmoney.fee();\n", 0),
        ("import * as money from './money';\nmoney?.[kind]();\n", 0),
        ("import * as money from './money';\nserve({ ...money });\n", 0),
    ],
)
def test_a_whole_module_is_used_only_for_its_named_members_unless_it_is_handed_on(main, count):
    tax = "export function tax() { return 1; }\n"
    base = {"src/main.ts": main, "src/money/index.ts": "export * from './all';\n", "src/money/all.ts": tax}
    assert len(unwired(base, {"src/money/all.ts": tax + FEE})) == count


@pytest.mark.parametrize(
    ("is_private", "main", "count"),
    [(True, "start();\n", 1), (True, "import { fee } from 'money';\nfee(1);\n", 0), (False, "start();\n", 0)],
)
def test_all_users_of_a_private_package_are_in_the_repository(is_private, main, count):
    base = {
        "money/package.json": json.dumps({"name": "money", "private": is_private, "main": "src/index.ts"}),
        "money/src/index.ts": "export * from './fee';\n",
        "shop/package.json": needing("money")["package.json"],
        "shop/main.ts": main,
    }
    assert len(unwired(base, {"money/src/fee.ts": FEE})) == count


def test_a_name_that_is_imported_through_built_files_is_in_use():
    base = {
        "tsconfig.json": '{"compilerOptions": {"paths": {"money": ["./dist/money"]}}}',
        "src/main.ts": "import { fee } from 'money';\nfee(1);\n",
    }
    assert unwired(base, {"libs/money/fee.ts": FEE}) == []


def test_an_unused_handler_that_only_moves_is_not_new():
    page = "export default function Cart() { const handleSave = () => store(1); return <p />; }\n"
    files = {"app/cart/page.tsx": "export { default } from '../basket/page';\n", "app/basket/page.tsx": page}
    assert unwired({"app/cart/page.tsx": page}, files) == []


def test_a_new_file_that_lends_only_a_type_is_in_use():
    files = {
        "src/fee.ts": "export type Fee = number;\n" + function("fee", 15),
        "src/main.ts": "import type { Fee } from './fee';\nlet due: Fee;\n",
    }
    assert levels_in_a_feature(MAIN, files) == ["note"]


@pytest.mark.parametrize(("comment", "level"), [("Charges a fee.", "flag"), ("A later\n * story calls it.", "note")])
def test_a_comment_can_leave_code_for_later(comment, level):
    files = {"src/fee.ts": f"/**\n * {comment}\n */\n" + function("fee", 15), STORY: story_text()}
    assert levels_in_a_feature(MAIN, files) == [level]


@pytest.mark.parametrize(
    ("main", "count"),
    [
        ("from shop.fee import fee\nfee(1)\nlog('shop.fee')\n", 1),
        ("from shop.fee import fee\nfee(1)\nqueue('shop.fee.refund')\n", 0),
        ("load_hooks('shop.fee')\n", 0),
    ],
)
def test_a_string_that_names_an_imported_file_excuses_only_the_names_that_are_spelt(main, count):
    base = {"shop/main.py": main, "shop/fee.py": PY_FEE}
    assert len(unwired(base, {"shop/fee.py": PY_FEE + PY_FEE.replace("fee", "refund")})) == count


def test_a_tested_service_that_no_module_provides_is_flagged():
    files = {
        "src/fee.ts": f"@Injectable()\nexport class Fees {{ charge(net) {{ {'net = round(net / 9); ' * 9} }} }}\n",
        "src/fee.test.ts": "import { Fees } from './fee';\nnew Fees().charge(1);\n",
        STORY: story_text(),
    }
    assert [found[:4] for found in unwired(MANY_FILES | MAIN, files, STORY)] == ["flag"]


@pytest.mark.parametrize(("folder", "level"), [("cart", "flag"), ("icons", "note")])
def test_a_part_of_a_kit_may_lose_its_last_use(folder, level):
    base = {f"src/{folder}/fee.ts": function("fee", 15), "src/main.ts": USES_FEE.replace("./", f"./{folder}/")}
    assert levels_in_a_feature(base, MAIN) == [level]


def test_a_stub_that_a_value_wraps_is_new_once_it_is_real():
    wrapper = "export const job = schedule(fee);\n"
    base = MAIN | {"src/fee.ts": "function fee() { throw new Error('later'); }\n" + wrapper}
    files = {"src/fee.ts": function("fee", 15).removeprefix("export ") + wrapper}
    assert unwired(base, files) == ["flag src/fee.ts: nothing uses `fee.ts`, which defines `job`"]


def test_a_template_may_hand_a_whole_module_on():
    page = "<script setup>import * as all from './fee';</script>\n<template><Table :rules=\"all\" /></template>\n"
    base = {"src/Cart.vue": page, "src/fee.ts": "export const rate = 4;\n"}
    assert unwired(base, {"src/fee.ts": "export const rate = 4;\n" + FEE}) == []


def test_a_tested_function_that_a_story_adds_to_an_old_file_is_a_note():
    base = MANY_FILES | {"src/fee.ts": function("fee", 9), "src/main.ts": USES_FEE}
    files = {
        "src/fee.ts": function("fee", 9) + function("refundFee", 9),
        "src/fee.test.ts": "import { refundFee } from './fee';\nrefundFee(1);\n",
        STORY: story_text(),
    }
    assert [found[:4] for found in unwired(base, files, STORY)] == ["note"]


def test_the_story_can_leave_a_function_of_an_old_file_for_later():
    base = {"src/main.ts": USES_FEE, "src/fee.ts": FEE}
    files = {"src/fee.ts": FEE + function("levy", 3), STORY: story_text(note="Story 2.2 will call this function.")}
    assert [found[:4] for found in unwired(base, files, STORY)] == ["note"]


@pytest.mark.parametrize(("folder", "count"), [("src/lib", 1), ("lib", 0), ("src", 0)])
def test_only_an_index_at_the_top_of_a_package_is_its_entry(folder, count):
    files = {f"{folder}/fee.ts": FEE, f"{folder}/index.ts": "export * from './fee';\n"}
    assert len(unwired(MAIN | needing("react"), files)) == count


@pytest.mark.parametrize("last", ["tip", "sendFee"])
def test_an_unused_set_of_plain_functions_is_a_note(last):
    code = "".join(function(name, 9) for name in ("fee", "tax", last))
    assert levels_in_a_feature(MAIN, {"src/money.ts": code}) == ["note"]


@pytest.mark.parametrize(
    ("edits", "count"),
    [
        ({}, 1),
        ({"shop/worker.py": "app = Celery(include=['shop.jobs.mail', 'shop.jobs.stock'])\n"}, 0),
        ({"shop/worker.py": "app = Celery(include=['shop.jobs.mail'])\napp.autodiscover_tasks()\n"}, 0),
        ({"shop/jobs/mail.py": "from shop.jobs import stock\n"}, 0),
        ({"shop/jobs/mail.py": "def send():\n    from shop.jobs import stock\n"}, 1),
        ({"shop/jobs/__init__.py": "from . import stock\n"}, 0),
    ],
)
def test_celerys_worker_must_load_a_new_module_of_tasks(edits, count):
    base = {
        "shop/worker.py": "app = Celery(include=['shop.jobs.mail'])\n",
        "shop/jobs/__init__.py": "",
        "shop/jobs/mail.py": "@shared_task\ndef send():\n    pass\n",
    }
    files = {
        "shop/jobs/stock.py": "@shared_task\ndef recount():\n    pass\n",
        "shop/main.py": "from shop.jobs.stock import recount\nrecount.delay()\n",
    }
    assert sum("Celery worker" in found for found in unwired(base, files | edits)) == count


@pytest.mark.parametrize(("main", "count"), [("start();\n", 1), ("import { cart } from './cart.mock';\ncart();\n", 0)])
def test_a_mock_that_the_product_runs_on_is_a_user(main, count):
    mock = "import { fee } from './fee';\nexport const cart = () => fee(1);\n"
    assert len(unwired({"src/main.ts": main, "src/cart.mock.ts": mock}, {"src/fee.ts": FEE})) == count


PRIVATE_FEE = function("fee", 15).removeprefix("export ")
RATES = f"const fee = [{', '.join(map(str, range(90)))}];\n"


@pytest.mark.parametrize(
    ("code", "before", "after", "count"),
    [
        (PRIVATE_FEE, "start(fee);", "start();", 1),
        (RATES, "start(fee);", "start();", 1),
        (PRIVATE_FEE, "start(fee);", "stop(fee);", 0),
        (PRIVATE_FEE, "// fee", "start();", 0),
        (function("fee", 15), "start(fee);", "start();", 0),
        (FEE.removeprefix("export "), "start(fee);", "start();", 0),
        (RATES.replace("[", "listen([").replace("]", "])"), "start(fee);", "start();", 0),
    ],
)
def test_a_large_private_function_or_table_that_its_file_stops_using(code, before, after, count):
    found = unwired(MANY_FILES | {"src/main.ts": code + before}, {"src/main.ts": code + after})
    assert found == ["flag src/main.ts: the change removes the last use of `fee`, and leaves the definition"] * count


@pytest.mark.parametrize("others", [{}, MANY_FILES])
@pytest.mark.parametrize(
    "files",
    [
        {"src/Banner.tsx": BANNER},
        {"src/fee.ts": FEE, "src/fee.test.ts": USES_FEE},
        {"src/main.ts": "const MAX_ITEMS = 20;\nstart();\n"},
    ],
)
def test_a_finished_story_leaves_no_file_or_limit_unused_at_any_size(others, files):
    assert [found[:4] for found in unwired(others | MAIN, files | {STORY: story_text()}, STORY)] == ["flag"]


@pytest.mark.parametrize(("story", "level"), [({}, "note"), ({STORY: story_text()}, "flag")])
def test_a_stub_that_is_filled_in_needs_a_user_once_its_story_is_finished(story, level):
    base = MAIN | {"src/fee.ts": "export function fee() { throw new Error('later'); }"}
    assert levels_in_a_feature(base, {"src/fee.ts": function("fee", 15)} | story) == [level]


@pytest.mark.parametrize(
    ("name", "keeps_import", "story", "level"),
    [
        ("roundHeat", True, {}, "note"),
        ("verifyHeat", False, {}, "note"),
        ("verifyHeat", True, {}, "note"),
        ("verifyHeat", False, {STORY: story_text()}, "note"),
        ("roundHeat", True, {STORY: story_text()}, "flag"),
    ],
)
def test_a_small_function_of_a_file_in_use_is_lost_if_a_finished_story_keeps_its_import(
    name, keeps_import, story, level
):
    imported = f"import {{ {name} }} from './fee';\n"
    base = {"src/fee.ts": FEE + function(name, 1), "src/main.ts": f"{USES_FEE}{imported}{name}(9);\n"}
    main = USES_FEE + imported if keeps_import else USES_FEE
    assert levels_in_a_feature(base, {"src/main.ts": main} | story) == [level]


@pytest.mark.parametrize("name", ["handleRefill", "refill"])
def test_an_unused_inner_function_is_a_note(name):
    page = f"export default function Cart() {{ {function(name, 9).removeprefix('export ')} return <p />; }}"
    assert levels_in_a_feature(MAIN, {"app/cart/page.tsx": page}) == ["note"]


@pytest.mark.parametrize(("main", "count"), [("import shop.tables\n", 0), ("run()\n", 1)])
def test_a_package_that_is_imported_for_its_effect_uses_what_it_lists(main, count):
    files = {
        "shop/tables/__init__.py": "from shop.tables.fee import Fee\n",
        "shop/tables/fee.py": PY_FEE + "class Fee(Base):\n    due = column(default=fee)\n",
    }
    assert len(unwired({"shop/main.py": main}, files)) == count


def test_a_preview_server_loads_its_folder():
    assert unwired(MAIN | needing("react-email"), {"src/mail/previews/Banner.tsx": BANNER}) == []


@pytest.mark.parametrize("path", ["src/decorators/fee.ts", "src/hooks/use-toast.ts"])
def test_stock_parts_may_wait_for_a_user(path):
    assert levels_in_a_feature(MAIN, {path: function("fee", 15), STORY: story_text()}) == ["note"]


@pytest.mark.parametrize(
    ("name", "level"),
    [("SaleBadge", "flag"), ("requireOwner", "flag"), ("checkRateLimit", "flag"), ("rateLimitHeaders", "note")],
)
def test_a_finished_story_must_use_a_component_a_guard_or_a_limiter_that_it_adds_to_an_old_file(name, level):
    base = MANY_FILES | {"src/fee.tsx": function("fee", 9), "src/main.ts": USES_FEE}
    files = {"src/fee.tsx": function("fee", 9) + function(name, 2)}
    finding = f"src/fee.tsx: `{name}` is used nowhere"
    assert unwired(base, files | {STORY: story_text()}, STORY) == [f"{level} {finding}"]
    assert unwired(base, files) == [f"note {finding}"]
