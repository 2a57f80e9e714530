import pytest

from leadtech_bmad_mcp.change.syntax import UnparsableError
from leadtech_bmad_mcp.codebase.definitions import read_definitions
from leadtech_bmad_mcp.codebase.file_text import FileText
from tests.checks.reach_cases import MANY_FILES, said
from tests.checks.references.changes import hits_of

SHADE = 'export function shade(hex: string) {\n  const value = parseInt(hex.slice(1), 16);\n  return value > LIGHT ? "#000" : "#fff";\n}\n'
RETYPED = "const ink = (colour) => {\n  // Dark on light.\n  const n = parseInt(colour.slice(1), 16)\n  return n > LIGHT ? '#000' : '#fff'\n}\n"
ORDER = "export interface Order { id: string; total: number; paid: boolean; shop: string; due: Date; note: string }\n"
PY_SLUG = 'def slug(title: str) -> str:\n    """One."""\n    words = title.lower().split()\n    return "-".join(word for word in words if word)\n'
DART_SUM = (
    "int total(List<int> prices) { var sum = 0; for (final price in prices) { sum += price * 2; } return sum; }\n"
)


def copied(base, files):
    return said("common.copied-code", base, files)


@pytest.mark.parametrize(
    ("suffix", "original", "copy", "detail"),
    [
        ("ts", SHADE, SHADE, "`shade`: the same function is in `lib/old.ts:1`"),
        ("ts", SHADE, RETYPED, "`ink`: the same function is in `lib/old.ts:1`, as `shade`"),
        ("ts", ORDER, ORDER, "`Order`: the same type is in `lib/old.ts:1`"),
        (
            "py",
            PY_SLUG,
            PY_SLUG.replace("title", "text").replace("One", "Two"),
            "`slug`: the same function is in `lib/old.py:1`",
        ),
        ("dart", DART_SUM, DART_SUM.replace("sum", "all"), "`total`: the same function is in `lib/old.dart:1`"),
    ],
)
def test_a_copy_names_its_original(suffix, original, copy, detail):
    assert copied({f"lib/old.{suffix}": original}, {f"lib/new.{suffix}": copy}) == [f"flag lib/new.{suffix}: {detail}"]


@pytest.mark.parametrize(
    ("base", "files"),
    [
        ({"a.ts": SHADE}, {"b.ts": SHADE.replace("#fff", "#eee")}),
        ({"a.ts": "const LIGHT = 1;\n" + SHADE}, {"b.ts": "const LIGHT = 2;\n" + SHADE}),
        ({"a.ts": SHADE}, {"a.ts": "export {};\n", "b.ts": SHADE}),
        ({"a.ts": SHADE, "b.ts": SHADE}, {"b.ts": None, "c.ts": SHADE}),
        ({"a.ts": SHADE, "b.ts": SHADE}, {"b.ts": RETYPED}),
        ({"a.ts": SHADE}, {"a.test.ts": SHADE, "migrations/1.ts": SHADE}),
        ({"a.ts": ORDER}, {"b.ts": ORDER.replace("Order", "Refund")}),
    ],
)
def test_other_code_a_move_and_what_stands_alone_are_no_copies(base, files):
    assert copied(base, files) == []


def test_code_that_the_change_repeats_is_flagged_once():
    assert copied({}, dict.fromkeys(["a.ts", "b.ts", "c.ts"], SHADE)) == [
        "flag b.ts: `shade`: the same function is in `a.ts:1`"
    ]


@pytest.mark.parametrize(("manifest", "level"), [("{}", "note"), ('{"dependencies": {"colours": "*"}}', "flag")])
def test_a_copy_from_a_package_that_cannot_be_imported_is_a_note(manifest, level):
    base = {"colours/package.json": '{"name": "colours"}', "colours/a.ts": SHADE, "web/package.json": manifest}
    assert [found[:4] for found in copied(base, {"web/b.ts": SHADE})] == [level]


def test_a_small_private_type_is_a_note_however_often_it_is_repeated():
    private = ORDER.removeprefix("export ")
    [finding] = copied({f"lib/old{number}.ts": private for number in range(4)}, {"lib/new.ts": private})
    assert finding.startswith("note")


@pytest.mark.parametrize(("others", "level"), [(2, "note"), (3, "flag")])
def test_a_small_private_function_is_a_flag_once_it_has_many_copies(others, level):
    label = "function label(cents) { return new Intl.NumberFormat('de', { style: 'decimal' }).format(cents / 100); }"
    [finding] = copied({f"lib/old{number}.ts": label for number in range(others)}, {"lib/new.ts": label})
    assert finding.startswith(level)


def test_two_methods_with_the_same_body_are_a_note():
    body = "{ return build({ id: row.id, name: row.name.trim(), size: row.size * 2, tags: row.tags.slice(0, 3) }); }"
    first = f"  static fromStored(row: Stored) {body}\n"
    second = f"  static fromSent(row: Sent) {body}\n"
    base = {"lib/crate.ts": f"export class Crate {{\n{first}}}\n"}
    twins = {"lib/crate.ts": f"export class Crate {{\n{first}{second}}}\n"}
    elsewhere = {"lib/box.ts": f"export class Box {{\n{second}}}\n"}
    assert [hit.note for hit in hits_of("common.copied-code", base, twins)] == [True]
    assert [hit.note for hit in hits_of("common.copied-code", base, elsewhere)] == [True]


def long_function(name="label", last="text"):
    steps = "".join(f"  text = text.replace('{letter}', marks.{letter}{letter});\n" for letter in "abcdefgh")
    return f"function {name}(text) {{\n{steps}  return {last};\n}}\n"


@pytest.mark.parametrize(("name", "count"), [("label", 1), ("caption", 0)])
def test_a_near_copy_is_found_under_the_same_name(name, count):
    found = copied({"a.ts": long_function()}, {"b.ts": long_function(name, "text.trim()")})
    assert found == ["flag b.ts: `label`: nearly the same function is in `a.ts:1`"] * count


def test_code_that_moves_and_changes_is_no_near_copy():
    base = {"a.ts": long_function(), "b.ts": long_function()}
    assert copied(base, {"b.ts": "", "c.ts": long_function(last="text.trim()")}) == []


def test_a_helper_inside_a_function_is_a_copy_too():
    outer = f"export function report() {{\n{long_function()}return label('a');\n}}\n"
    assert copied({"a.ts": long_function()}, {"b.ts": outer}) == [
        "note b.ts: `label`: the same function is in `a.ts:1`"
    ]


def test_a_table_is_a_copy_under_the_same_name():
    table = "export const RATES = { a: 1, b: 2, c: 3, d: 4, e: 5, f: 6, g: 7 };"
    assert copied({"a.ts": table}, {"b.ts": table}) == ["flag b.ts: `RATES`: the same table is in `a.ts:1`"]
    assert copied({"a.ts": table}, {"b.ts": table.replace("RATES", "RANKS")}) == []


def test_small_private_copies_from_one_file_add_up():
    helpers = [SHADE.replace("export function shade", f"function in{base}").replace("16", base) for base in "24689"]
    base = MANY_FILES | {"a.ts": "".join(helpers)}
    assert [found[:4] for found in copied(base, {"b.ts": helpers[0]})] == ["note"]
    assert [found[:4] for found in copied(base, {"b.ts": "".join(helpers)})] == ["flag"]


@pytest.mark.parametrize(
    ("export", "extra", "level"), [("", "", "note"), ("", "x: 1", "note"), ("export ", "x: 1", "flag")]
)
def test_private_types_are_a_note(export, extra, level):
    fields = "".join(f"field{number}: string; " for number in range(16))
    base = MANY_FILES | {"src/list.ts": f"{export}interface Row {{ {fields} }}\nexport const list = 1;"}
    [finding] = copied(base, {"src/detail.ts": f"interface Row {{ {fields}{extra} }}\nexport const detail = 1;"})
    assert finding.startswith(level)


@pytest.mark.parametrize(
    ("export", "name", "levels"), [("export ", "euros", ["flag"]), ("", "euros", ["note"]), ("export ", "percent", [])]
)
def test_a_one_line_function_is_a_copy_only_under_its_name(export, name, levels):
    code = "function {}(cents) {{ return (cents / 100).toFixed(2); }}\nexport const unit = 1;"
    found = copied({"src/money.ts": export + code.format("euros")}, {"src/cart.ts": code.format(name)})
    assert [finding.split()[0] for finding in found] == levels


def test_a_one_line_copy_of_an_export_is_a_flag_in_a_grown_project_too():
    code = "export function euros(cents) { return (cents / 100).toFixed(2); }"
    [finding] = copied(MANY_FILES | {"src/money.ts": code}, {"src/cart.ts": code})
    assert finding.startswith("flag")


@pytest.mark.parametrize(("last", "count"), [("marks.aa + text", 1), ("marks.other", 0)])
def test_classes_that_share_a_skeleton_and_differ_in_their_names_are_no_copies(last, count):
    def labels(result):
        return f"class Labels {{ {long_function(last=result).removeprefix('function ')} }}"

    original = labels("marks.own") if count == 0 else labels("text")
    assert len(copied({"a.ts": original}, {"b.ts": labels(last)})) == count


def test_variants_of_one_name_in_one_file_are_no_copies():
    first = f"export function plain() {{\n{long_function()}}}\n"
    second = f"export function trimmed() {{\n{long_function(last='text.trim()')}}}\n"
    assert copied({"a.ts": first}, {"a.ts": first + second}) == []


def test_the_handlers_of_two_routes_with_the_same_body_are_a_note():
    route = "@router.get('/')\n" + PY_SLUG
    [finding] = copied({"shop/tags.py": route}, {"shop/notes.py": route.replace("slug", "note_slug")})
    assert finding.startswith("note")


def test_what_the_compiler_left_beside_its_source_is_no_original():
    assert copied({"a.js": SHADE.replace(": string", "")}, {"a.ts": SHADE}) == []


def test_the_message_counts_the_other_copies():
    [finding] = copied(dict.fromkeys(["a.ts", "b.ts", "c.ts"], SHADE), {"d.ts": SHADE})
    assert finding.endswith("is in `a.ts:1`, and in 2 other files")


@pytest.mark.parametrize(
    ("step", "earlier", "level"),
    [
        ("text = text.concat(marks.{0}, '{0}');", 3, "flag"),
        ("if (marks.{0}) text += '{0}';", 2, "note"),
        ("if (marks.{0}) text += '{0}';", 3, "flag"),
    ],
)
def test_a_short_private_function_is_a_flag_the_fourth_time(step, earlier, level):
    code = f"function label(text) {{ {' '.join(map(step.format, 'abcde'))} return text; }}\nexport const unit = 1;"
    base = MANY_FILES | {f"src/list{number}.ts": code for number in range(earlier)}
    [finding] = copied(base, {"src/detail.ts": code})
    assert finding.startswith(level)


def test_two_records_with_the_same_fields_are_no_copies():
    point = "class Pin { Pin(this.lat, this.lng); final double lat; final double lng; List get props => [lat, lng]; }"
    assert copied({"lib/pin.dart": point}, {"lib/stop.dart": point.replace("Pin", "Stop")}) == []
    assert len(copied({"lib/pin.dart": point}, {"lib/stop.dart": point})) == 1


def test_a_short_rule_that_one_file_spells_out_twice_is_a_note():
    fee = "const fee = (size) => { if (size < 10) return 5; if (size < 50) return 9; return size * 2; };"
    first, second = (f"export function {name}(size) {{\n{fee}\nreturn {name}s(fee(size));\n}}\n" for name in "ab")
    [finding] = copied(MANY_FILES | {"src/fees.ts": first}, {"src/fees.ts": first + second})
    assert finding.startswith("note")


def test_a_switch_with_a_default_is_a_copy_like_any_other():
    code = "export function tone(level) { switch (level) { case 1: return 'red'; default: return level + 'px'; } }"
    assert copied({"a.ts": code}, {"b.ts": code}) == ["flag b.ts: `tone`: the same function is in `a.ts:1`"]


@pytest.mark.parametrize(("export", "level"), [("export ", "flag"), ("", "note")])
def test_small_tables_are_a_flag_only_where_they_could_be_imported(export, level):
    tables = "".join(f"{export}const {name} = {{ top: 1, left: 2, {name}: 3, gap: 4 }};\n" for name in "abcde")
    [finding] = copied(MANY_FILES | {"src/list.ts": tables + "export const unit = 1;"}, {"src/detail.ts": tables})
    assert finding.startswith(level)


@pytest.mark.parametrize(("table", "count"), [("carts", 1), ("orders", 0)])
def test_short_functions_of_one_name_on_other_tables_are_no_copies(table, count):
    code = (
        "export async function restore(id) {{ const row = await db.{0}.find({{ where: {{ id }} }}); "
        "if (!row) throw new Missing(id); if (row.isLocked) return row; await audit(id, row.owner); "
        "return save({{ ...row, deletedAt: null }}, {1}); }}"
    )
    assert len(copied({"a.ts": code.format("carts", 1)}, {"b.ts": code.format(table, 2)})) == count


def test_a_file_in_a_language_without_a_parser_has_unknown_definitions():
    with pytest.raises(UnparsableError):
        read_definitions(FileText("Some notes.", None))


def stock_lookup(*more_steps):
    steps = [
        "const row = await db.stock.find({ where: { code, shop: currentShop() } });",
        "if (!row) throw new Missing(code);",
        "if (row.held > row.count) return 0;",
        *more_steps,
        "return Math.max(row.count - row.held, 0);",
    ]
    return f"async function available(code) {{ {' '.join(steps)} }}\nexport const unit = 1;"


LONGER_LOOKUP = stock_lookup("if (row.expiry < Date.now()) await retire(row.batch);")


@pytest.mark.parametrize(("old", "new"), [(stock_lookup(), LONGER_LOOKUP), (LONGER_LOOKUP, stock_lookup())])
def test_a_query_that_is_copied_with_steps_added_or_dropped_is_a_flag(old, new):
    assert copied(MANY_FILES | {"src/a.ts": old}, {"src/b.ts": new}) == [
        "flag src/b.ts: `available`: nearly the same function is in `src/a.ts:1`"
    ]


def test_two_private_variants_that_each_have_steps_of_their_own_are_a_note():
    old, new = (long_function(last="text" + f" {sign} marks.aa" * 9) for sign in "+-")
    [finding] = copied(MANY_FILES | {"src/a.ts": old}, {"src/b.ts": new})
    assert finding.startswith("note")


@pytest.mark.parametrize(("last", "level"), [("", "note"), (" || 'free'", "flag")])
def test_a_short_export_under_another_name_is_worth_importing_if_it_branches(last, level):
    code = f"export function label(cents) {{ return formats.get('de').format(Math.round(cents) / 100){last}; }}"
    renamed = code.replace("export function label", "function caption")
    [finding] = copied(MANY_FILES | {"src/a.ts": code}, {"src/b.ts": renamed})
    assert finding.startswith(level)


def test_each_route_may_have_the_same_error_screen():
    screen = "export default " + long_function("Failure")
    assert copied({"app/cart/error.tsx": screen}, {"app/shop/error.tsx": screen}) == []


@pytest.mark.parametrize("others", [{}, MANY_FILES])
@pytest.mark.parametrize(("steps", "level"), [(3, "note"), (8, "flag")])
def test_a_private_copy_is_judged_by_its_own_size_and_not_the_projects(others, steps, level):
    code = f"function trim(text) {{ {'text = text.slice(1); ' * steps} return text; }}\nexport const unit = 1;"
    [finding] = copied(others | {"src/a.ts": code}, {"src/b.ts": code})
    assert finding.startswith(level)


def test_short_exports_with_names_of_their_own_are_a_family():
    base = {f"src/{name}.ts": SHADE.replace("shade", name) for name in ("ink", "tint", "tone")}
    [finding] = copied(base, {"src/shade.ts": SHADE})
    assert finding.startswith("note")


@pytest.mark.parametrize("path", ["docs/samples/shade.ts", "web/public/worker.js"])
def test_what_is_not_built_with_the_product_may_repeat_it(path):
    code = SHADE.replace(": string", "")
    assert copied({"src/shade.ts": code}, {path: code}) == []


def test_each_user_may_declare_the_protocol_that_it_needs():
    code = "class Stock(Protocol):\n    def count(self, code: str, shop: str, day: date | None = None) -> int: ...\n"
    assert copied({"shop/cart.py": code}, {"shop/till.py": code}) == []


def test_handlers_of_one_name_that_differ_a_little_are_no_copies():
    assert copied({"a.ts": long_function("onSave")}, {"b.ts": long_function("onSave", "text.trim()")}) == []


def test_an_exported_type_of_a_few_fields_is_a_note():
    page = "export interface Slice { first: number; last: number; total: number }"
    assert [found[:4] for found in copied({"a.ts": page}, {"b.ts": page})] == ["note"]
