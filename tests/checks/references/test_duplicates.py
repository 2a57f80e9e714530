import pytest

from tests.checks.references.changes import hits_of

RULE = "common.duplicate-definition"


@pytest.mark.parametrize(
    ("path", "code", "detail"),
    [
        ("a.ts", "class Cart {}\nexport class Cart {}", "the name `Cart` is already at line 1"),
        ("a.js", "function pay() {}\nfunction pay() {}", "the name `pay` is already at line 1"),
        ("a.ts", "import { pay } from 'a';\nimport { charge as pay } from 'b';", "the name `pay` is already at line 1"),
        ("a.ts", "function f() {\n const { id } = a;\n let id;\n}", "the name `id` is already at line 2"),
        ("a.ts", "class Cart {\n add() {}\n add() {}\n}", "the member `add` is already at line 2"),
        ("a.ts", "interface Cart {\n id: string;\n id: number;\n}", "the member `id` is already at line 2"),
        (
            "a.ts",
            "export interface Cart { id: string }\nexport interface Cart { id: string }",
            "the name `Cart` is already at line 1",
        ),
        ("a.js", "const a = { id, 'id': 2 };", "the key `id` is on this line twice"),
        ("a.jsx", "<p id='a'\n id='b'>x</p>", "the attribute `id` is already at line 1"),
        ("tsconfig.json", '{\n// strict\n"a": 1,\n"a": 2,\n}', "the key `a` is already at line 3"),
        ("a.py", "class Cart:\n    id: int\n    id: str", "the member `id` is already at line 2"),
        ("a.py", "class Cart: ...\nuse(Cart)\n@dataclass\nclass Cart: ...", "the name `Cart` is already at line 1"),
        ("a.py", "RATES = {'fr': 20,\n \"fr\": 5}", "the key `fr` is already at line 1"),
        ("lib/a.dart", "class Boat {}\nclass Boat { int oars = 2; }", "the name `Boat` is already at line 1"),
        ("lib/a.dart", "enum Tide { low }\nmixin Tide {}", "the name `Tide` is already at line 1"),
        ("lib/a.dart", "void row() {}\nvoid row(int n) {}", "the name `row` is already at line 1"),
    ],
)
def test_a_repeat_is_one_hit_that_names_the_first(path, code, detail):
    assert [hit.detail for hit in hits_of(RULE, {}, {path: code})] == [detail]


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.ts", "function pay(a: string): void;\nfunction pay(a: number): void;\nfunction pay(a: any) {}"),
        ("a.ts", "interface Cart { id: string }\ninterface Cart { total: number }"),
        ("a.ts", "class Cart { get id() { return 1 } set id(a) {} static id() {} }"),
        ("a.ts", "import { pay as charge } from 'a';\nconst pay = 1;\n{ const pay = 2; }"),
        ("a.vue", "<script>const a = 1</script>\n<script setup>const a = 2</script>"),
        ("lib/a.dart", "int get n => 1;\nset n(int v) {}\nextension on int {}\nextension on String {}"),
        ("package.json", '{"//": "one", "//": "two"}'),
        ("a.py", "@overload\ndef f(a: int): ...\n@overload\ndef f(a: str): ...\ndef f(a): ..."),
        ("a.py", "class A:\n    @property\n    def a(self): ...\n    @a.setter\n    def a(self, b): ..."),
        ("a.py", "if WINDOWS:\n    def f(): ...\nelse:\n    def f(): ..."),
    ],
)
def test_what_the_language_allows_is_no_repeat(path, code):
    assert hits_of(RULE, {}, {path: code}) == []


def test_an_old_repeat_is_not_new():
    old = "def f(): ...\ndef f(): ...\n"
    assert hits_of(RULE, {"a.py": old}, {"a.py": "import os\n" + old}) == []


def test_a_pasted_block_is_one_hit():
    block = "def a(): ...\ndef b(): ...\ndef c(): ...\n"
    [hit] = hits_of(RULE, {"a.py": block}, {"a.py": block * 2})
    assert hit.line == 4
    assert "`c`" in hit.detail


@pytest.mark.parametrize(("exported", "count"), [("interface Order {}", 0), ("const Order = 1", 1)])
def test_a_value_may_share_its_name_with_an_imported_type(exported, count):
    code = "import { Order } from './order';\nexport function Order() {}"
    assert len(hits_of(RULE, {"order.ts": f"export {exported};"}, {"a.ts": code})) == count


@pytest.mark.parametrize(
    ("cart", "more", "count"),
    [
        ("export type State = 2;", "", 1),
        ("export type { State } from './user';", "", 0),
        ("export type State = 2;", "export type { State } from './user';", 0),
    ],
)
def test_two_stars_of_a_barrel_may_not_give_two_things_one_name(cart, more, count):
    base = {"user.ts": "export type State = 1;", "cart.ts": cart}
    hits = hits_of(RULE, base, {"index.ts": f"export * from './user';\nexport * from './cart';\n{more}"})
    assert [hit.detail for hit in hits] == ["`./user` and `./cart` both export `State`"] * count


def test_a_new_import_of_a_declared_name_is_shown_at_the_import():
    code = "\n\nexport class Fault {}\n"
    [hit] = hits_of(RULE, {"a.ts": code}, {"a.ts": "import { Fault } from 'faults';\n" + code})
    assert (hit.line, hit.detail) == (1, "the name `Fault` is also at line 4")


@pytest.mark.parametrize(("path", "value", "is_note"), [("a.js", 1, True), ("a.js", 2, False), ("a.ts", 1, False)])
def test_a_key_that_repeats_its_value_is_a_note_where_it_compiles(path, value, is_note):
    code = f"export const fees = {{\n post: 1,\n post: {value},\n}};"
    assert [hit.note for hit in hits_of(RULE, {}, {path: code})] == [is_note]


def test_a_new_key_above_an_old_one_is_at_fault():
    text = '{\n%s"open": "Open",\n"help": "Help"\n}'
    [hit] = hits_of(RULE, {"en.json": text % ""}, {"en.json": text % '"help": "Support",\n'})
    assert (hit.line, hit.detail) == (2, "the key `help` is also at line 4")
