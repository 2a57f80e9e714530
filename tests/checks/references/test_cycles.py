import pytest

from tests.checks.reach_cases import MANY_FILES
from tests.checks.references.changes import hits_of

RULE = "common.import-cycle"
CHAIN = {
    "src/a.ts": "import { b } from './b';\nexport class A { b = b }",
    "src/b.ts": "export { c as b } from './c';",
    "src/c.ts": "export const c = 1;",
}
PACKAGES = {
    "packages/core/package.json": '{"name": "core", "dependencies": {"client": "*"}}',
    "packages/core/index.ts": "export const rule = 1;",
    "packages/client/package.json": '{"name": "client"}',
}


def cycles(base, files):
    return [hit.detail.replace("`", "") for hit in hits_of(RULE, base, files)]


def test_the_message_shows_the_cycle():
    closing = {"src/c.ts": "import { A } from './a';\nexport const c = new A();"}
    assert cycles(CHAIN, closing) == ["src/c.ts → src/a.ts → src/b.ts → src/c.ts"]
    assert cycles(CHAIN | closing, {"src/c.ts": closing["src/c.ts"] + "\nexport const d = 1;"}) == []


def test_a_cycle_of_new_files_is_one_hit():
    assert len(cycles({}, CHAIN | {"src/c.ts": "import './a';\nexport const c = 1;"})) == 1


@pytest.mark.parametrize(
    "code",
    [
        "import type { A } from './a';\nexport const c = 1;",
        "import { A } from './a';\nexport const c = (a: A) => 1;",
        "import { A } from './a';\nexport const c = forwardRef(() => A);",
        "import { A } from './a';\nimport 'drizzle-orm';\nexport const c = relations(t, ({ one }) => one(A));",
        "import { A } from './a';\nimport 'drizzle-orm';\nexport const c = integer().references(() => A.id);",
        "export const c = () => import('./a');",
    ],
)
def test_an_import_that_does_not_run_at_load_closes_no_cycle(code):
    assert cycles(CHAIN, {"src/c.ts": code}) == []


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("from .cart import Cart", ["shop/tax.py → shop/cart.py → shop/tax.py"]),
        ("if TYPE_CHECKING:\n    from .cart import Cart", []),
        ("def rate():\n    from .cart import Cart", []),
        ("from . import money", []),
        ("def rate(): ...\nfrom .cart import Cart", []),
    ],
)
def test_python(code, expected):
    base = {"shop/__init__.py": "from .cart import Cart", "shop/cart.py": "from .tax import rate\nclass Cart: ..."}
    assert cycles(base | {"shop/tax.py": "", "shop/money.py": ""}, {"shop/tax.py": code}) == expected


@pytest.mark.parametrize(
    "files",
    [
        {"packages/client/a.ts": "import { rule } from 'core';\nexport const a = rule;"},
        {"packages/client/package.json": '{"name": "client", "dependencies": {"core": "*"}}'},
    ],
)
def test_a_cycle_of_packages(files):
    assert cycles(PACKAGES, files) == ["the packages client → core → client"]


@pytest.mark.parametrize(("folder", "count"), [("src/components/ui/badge", 0), ("src/components/badge", 1)])
def test_the_cycle_that_a_ui_kit_writes_is_left_alone(folder, count):
    files = {
        f"{folder}/index.ts": "export { default as Badge } from './Badge.vue';\nexport const variants = 1;",
        f"{folder}/Badge.vue": "<script setup>import { variants } from '.'</script>",
    }
    assert len(cycles({}, files)) == count


def calling(name, other):
    return {f"src/{name}.ts": f"import {{ {other} }} from './{other}';\nexport function {name}() {{ {other}(); }}"}


LONG_CHAIN = calling("a", "b") | calling("b", "c") | calling("c", "d") | {"src/d.ts": "export const d = 1;"}
AT_LOAD = {"src/b.ts": "import { c } from './c';\nexport const b = c();"}


@pytest.mark.parametrize("others", [{}, MANY_FILES])
@pytest.mark.parametrize(
    ("base", "files"),
    [
        (LONG_CHAIN, calling("d", "a")),
        (LONG_CHAIN, calling("d", "b")),
        (LONG_CHAIN, calling("d", "c")),
        (LONG_CHAIN, {"src/d.ts": "import { a } from './a';\nexport const d = a();"}),
        (LONG_CHAIN | AT_LOAD, calling("d", "a")),
    ],
)
def test_a_cycle_with_no_barrel_is_a_flag(others, base, files):
    assert [hit.note for hit in hits_of(RULE, others | base, files)] == [False]


@pytest.mark.parametrize(("entry", "is_note"), [("c", False), ("a", True)])
def test_a_name_that_is_needed_at_load_is_undefined_only_where_the_cycle_is_entered(entry, is_note):
    barrel = {"src/c.ts": "export { d as c } from './d';"}
    base = LONG_CHAIN | AT_LOAD | barrel | calling("page", entry)
    assert [hit.note for hit in hits_of(RULE, base, calling("d", "a"))] == [is_note]


@pytest.mark.parametrize("others", [{}, MANY_FILES])
@pytest.mark.parametrize(("use", "is_note"), [("(net) => net * rate", True), ("rate * 2", False)])
def test_a_cycle_through_a_barrel_is_a_note_unless_it_is_needed_at_load(others, use, is_note):
    base = {
        "src/tax/index.ts": "export { due } from './due';\nexport { rate } from './rate';",
        "src/tax/rate.ts": "export const rate = 2;",
        "src/tax/due.ts": "export const due = 1;",
    }
    files = {"src/tax/due.ts": f"import {{ rate }} from './index';\nexport const due = {use};"}
    assert [hit.note for hit in hits_of(RULE, others | base, files)] == [is_note]


def test_the_hit_is_at_the_import_that_leads_back_to_old_code():
    base = {"shop/__init__.py": "", "shop/main.py": "limiter = 1\n"}
    files = {
        "shop/main.py": "from .orders import router\nlimiter = 1\n",
        "shop/orders.py": "from .main import limiter\nrouter = limiter\n",
    }
    assert cycles(base, files) == ["shop/orders.py → shop/main.py → shop/orders.py"]


@pytest.mark.parametrize(("layout", "is_note"), [("Base = 1\n{}\nlast = 1", True), ("{}\nBase = 1", False)])
def test_a_python_package_may_define_a_name_before_it_imports_its_user(layout, is_note):
    files = {
        "shop/__init__.py": layout.format("from .cart import Cart"),
        "shop/cart.py": "from . import Base\nCart = 1",
    }
    assert [hit.note for hit in hits_of(RULE, MANY_FILES, files)] == [is_note]


@pytest.mark.parametrize(("suffix", "count"), [("?worker", 0), ("", 1)])
def test_a_worker_is_not_loaded_by_its_import(suffix, count):
    base = {"job.ts": "import { size } from './pool';\nexport default () => size + 1;", "pool.ts": ""}
    files = {"pool.ts": f"import Job from './job{suffix}';\nexport const size = new Job();"}
    assert len(hits_of("common.import-cycle", base, files)) == count


@pytest.mark.parametrize(("layout", "is_note"), [("Base = 1\n{}\nlast = 1", True), ("{}\nBase = 1", False)])
def test_python_enters_a_cycle_at_a_package_and_not_at_one_of_its_modules(layout, is_note):
    files = {
        "shop/db.py": layout.format("import shop.tables"),
        "shop/tables/__init__.py": "from shop.tables.cart import Cart",
        "shop/tables/cart.py": "from shop.db import Base\nCart = Base",
    }
    assert [hit.note for hit in hits_of(RULE, MANY_FILES | {"shop/__init__.py": ""}, files)] == [is_note]


def test_each_import_that_leads_back_must_find_its_name():
    base = {
        "shop/__init__.py": "Base = 1\nrate = 2",
        "shop/cart.py": "from . import Base\nfrom . import rate\nCart = 1",
    }
    files = {"shop/__init__.py": "Base = 1\nfrom .cart import Cart\nrate = 2"}
    assert [hit.note for hit in hits_of(RULE, MANY_FILES | base, files)] == [False]


def test_a_module_that_joins_an_old_cycle_is_a_note():
    joining = {
        "src/c.ts": "import { d } from './d';\nimport { e } from './e';\nexport const c = () => d(e);",
        "src/e.ts": "import { a } from './a';\nexport const e = a();",
    }
    assert [hit.note for hit in hits_of(RULE, MANY_FILES | LONG_CHAIN, joining)] == [False]
    assert [hit.note for hit in hits_of(RULE, MANY_FILES | LONG_CHAIN | calling("d", "a"), joining)] == [True]
