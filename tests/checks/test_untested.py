import pytest

from tests.checks.reach_cases import EDITS, GROWN, MANY_FILES, said


def module(name):
    return f"export function {name}(net) {{ if (net > 50) {{ return 0; }} return 4; }}\n"


def suite(name, source=None):
    return f"import {{ {name} }} from './{source or name}';\ntest('it', () => expect({name}(1)).toBe(4));\n"


TESTED = {
    "src/tax.ts": module("tax"),
    "src/tax.test.ts": suite("tax"),
    "src/tip.ts": module("tip"),
    "src/tip.test.ts": suite("tip"),
}
FEE = {"src/fee.ts": module("fee")}
TAX_USES_FEE = {"src/tax.ts": "import { fee } from './fee';\nexport const tax = (net) => fee(net);\n"}


def untested(base, files):
    return said("common.untested-module", base, files)


@pytest.mark.parametrize(
    "files",
    [
        {},
        TAX_USES_FEE | {"src/tax.test.ts": "vi.mock('./fee');\n" + suite("tax")},
        {"src/tax.test.ts": "import { fee } from './fee';\nboot({ provide: fee, useValue: {} });\n" + suite("tax")},
        {"src/main.ts": "import { fee } from './fee';\nfee(1);", "src/boot.test.ts": "import './main';"},
    ],
)
def test_a_module_that_no_test_runs_is_flagged(files):
    detail = "no test reaches `fee` in `fee.ts`, while 2 of the 2 other modules in `src/` have tests"
    assert untested(TESTED, FEE | files) == [f"flag src/fee.ts: {detail}"]


@pytest.mark.parametrize(
    "files",
    [
        FEE | {"src/prices.test.ts": suite("fee")},
        FEE | TAX_USES_FEE,
        FEE
        | {
            "src/main.ts": "import { fee } from './fee';\nfee(1);",
            "e2e/http.test.ts": "import 'supertest';\nget('/fee');",
        },
        {"src/fee.ts": "export const fee = () => 4;\nexport type Fee = number;\n"},
        {"src/other/fee.ts": module("fee")},
    ],
)
def test_a_module_that_is_reached_has_no_logic_or_has_untested_siblings_passes(files):
    assert untested(TESTED, files) == []


def test_files_of_one_kind_are_siblings_across_folders():
    base = {f"src/{name}/{name}.service.ts": module(name) for name in ("tax", "tip")}
    base |= {f"src/{name}/{name}.service.spec.ts": suite(name, f"{name}.service") for name in ("tax", "tip")}
    [found] = untested(base, {"src/fee/fee.service.ts": module("fee")})
    assert "2 of the 2 other `.service.ts` files have tests" in found


def test_python_siblings_count_under_any_test_name():
    code = "def rate(net):\n    if net:\n        return 1\n"
    base = {"shop/tax.py": code, "shop/tip.py": code, "tests/test_prices.py": "from shop import tax, tip\n"}
    [found] = untested(base, {"shop/fee.py": code})
    assert found.startswith("flag shop/fee.py")


def test_a_folder_that_is_mostly_untested_asks_for_nothing():
    assert untested(TESTED | {"src/a.ts": module("a"), "src/b.ts": module("b")}, FEE) == []


@pytest.mark.parametrize(("other_files", "count"), [(0, 1), (40, 0)])
def test_one_tested_sibling_is_a_habit_only_in_a_tiny_project(other_files, count):
    base = {"src/tax.ts": module("tax"), "src/tax.test.ts": suite("tax")}
    base |= {f"lib/part{number}.ts": "" for number in range(other_files)}
    assert len(untested(base, FEE)) == count


@pytest.mark.parametrize(
    ("branches", "siblings", "level"),
    [(1, "abcd", "note"), (20, "abc", "note"), (6, "abcd", "note"), (20, "abcd", "flag")],
)
def test_a_thin_module_or_a_weak_habit_gives_a_note_in_a_grown_project(branches, siblings, level):
    base = GROWN | {"src/bare.ts": module("bare")}
    for name in siblings:
        base[f"src/{name}.ts"] = f"export function {name}(net) {{ return net / 5; }}"
        base[f"src/{name}.test.ts"] = f"import {{ {name} }} from './{name}';\ntest('sum', () => {name}(5));"
    code = "export function fee(net) { " + "if (net > 5) { net -= 1; } " * branches + "return net; }"
    [finding] = said("common.untested-module", base, EDITS | {"src/fee.ts": code})
    assert finding.startswith(level)


def grown(tested, without_test=0):
    base = dict(GROWN)
    for number in range(tested + without_test):
        base[f"src/rate{number}.ts"] = module(f"rate{number}")
    return base | {f"src/rate{number}.test.ts": suite(f"rate{number}") for number in range(tested)}


def branching(count):
    return "export function fee(net) { " + "if (net > 5) { net -= 1; } " * count + "return net; }"


@pytest.mark.parametrize(("branches", "count"), [(8, 0), (20, 1)])
def test_only_an_intricate_module_needs_a_test_where_half_of_its_siblings_have_one(branches, count):
    assert len(untested(grown(3, 3), {"src/fee.ts": branching(branches)})) == count


@pytest.mark.parametrize(("tested", "count"), [(6, 0), (10, 1)])
def test_a_firm_habit_is_not_met_by_the_test_of_a_user(tested, count):
    user = "import { fee } from './fee';\nexport const rate0 = (net) => fee(net);\n"
    found = untested(grown(tested), EDITS | {"src/fee.ts": branching(8), "src/rate0.ts": user})
    assert [finding.partition(" in ")[0] for finding in found] == ["flag src/fee.ts: no test imports `fee`"] * count


@pytest.mark.parametrize(("attribute", "level"), [("title", "note"), ("onSubmit", "flag")])
def test_a_component_that_only_shows_things_is_a_note(attribute, level):
    base = {path.replace(".ts", ".tsx"): text for path, text in grown(4).items()} | GROWN
    code = f"export function Fee(props) {{ return <form {attribute}={{props.x}}>{'{props.a && <b />}' * 5}</form>; }}"
    assert [found[:4] for found in untested(base, EDITS | {"src/Fee.tsx": code})] == [level]


def test_the_first_module_of_a_folder_is_compared_with_folders_of_that_name():
    base = {path.replace("src/", "src/cart/helpers/"): text for path, text in TESTED.items()}
    [found] = untested(base, {"src/order/helpers/fee.ts": module("fee")})
    assert found.endswith("2 of the 2 other modules in `helpers/` folders have tests")


@pytest.mark.parametrize("statement", ["import type { Rate }", "import { RateError }"])
def test_a_sibling_that_lends_a_test_only_a_type_or_an_error_is_untested(statement):
    base = {"src/tax.ts": module("tax"), "src/tip.ts": module("tip")}
    base["src/cart.test.ts"] = f"{statement} from './tax';\n" + suite("tip")
    assert untested(base, FEE) == []


@pytest.mark.parametrize(("folder", "count"), [("queries", 1), ("routes", 0)])
def test_a_test_counts_for_the_namesake_that_its_folder_points_to(folder, count):
    code = "def rate(net):\n    if net:\n        return 1\n"
    base = {f"shop/{layer}/{name}.py": code for layer in ("queries", "routes") for name in ("tax", "tip")}
    base |= {f"tests/test_queries/test_{name}.py": f"from shop.queries.{name} import rate\n" for name in ("tax", "tip")}
    assert len(untested(base, {f"shop/{folder}/fee.py": code})) == count


def test_one_tested_sibling_is_no_habit_even_for_an_intricate_module():
    base = {path.replace("src/", "src/rates/"): text for path, text in grown(1).items() if "rate0" in path}
    assert untested(MANY_FILES | base, {"src/rates/fee.ts": branching(20)}) == []


def test_a_step_that_only_lays_a_module_is_a_note():
    assert [found[:4] for found in untested(grown(4, 1), {"src/fee.ts": branching(20)})] == ["note"]


def test_a_component_with_a_folder_of_its_own_is_compared_with_the_folders_next_to_it():
    base = {f"src/{name}/{name}.tsx": module(name) for name in ("Tax", "Tip")}
    base |= {f"src/{name}/{name}.test.tsx": suite(name) for name in ("Tax", "Tip")}
    [found] = untested(base, {"src/Fee/Fee.tsx": module("Fee")})
    assert found.endswith("2 of the 2 other components in `src/*/` have tests")


@pytest.mark.parametrize(("mock", "count"), [("", 0), ("vi.mock('./fee.service');\n", 1)])
def test_the_test_of_its_routes_is_enough_for_a_service_unless_it_mocks_it(mock, count):
    base = {f"src/rate{n}.service.ts": module("rate") for n in range(10)}
    base |= {f"src/rate{n}.service.test.ts": suite("rate", f"rate{n}.service") for n in range(10)}
    files = {
        "src/fee.service.ts": branching(8),
        "src/fee.routes.ts": "import { fee } from './fee.service';\nexport const routes = (app) => app.get(fee);\n",
        "src/fee.routes.test.ts": mock + suite("routes", "fee.routes"),
    }
    assert len(untested(GROWN | base, EDITS | files)) == count


def test_a_thin_class_is_a_note_where_a_sibling_lacks_a_test_too():
    code = f"export class Fees {{ {branching(6).removeprefix('export function ')} }}"
    assert [found[:4] for found in untested(grown(4, 1), EDITS | {"src/fee.ts": code})] == ["note"]


@pytest.mark.parametrize(("base", "level"), [(TESTED, "flag"), (grown(3), "note"), (grown(4), "flag")])
def test_the_only_module_without_a_test_is_a_flag_where_the_habit_is_clear(base, level):
    assert [found[:4] for found in untested(base, FEE)] == [level]


def test_a_test_that_only_has_a_siblings_name_does_not_count():
    assert untested(TESTED | dict.fromkeys(["src/tax.test.ts", "src/tip.test.ts"], "test('it', run);"), FEE) == []


def test_siblings_without_logic_are_not_counted_and_the_message_says_so():
    [found] = untested(TESTED | {"src/rates.ts": "export const rate = 4;\n"}, FEE)
    assert found.endswith("2 of the 2 other modules in `src/` with logic have tests")


def test_a_test_of_another_package_is_not_a_siblings():
    base = {"web/package.json": "{}", "web/tax.ts": module("tax"), "api/package.json": "{}", "api/tax.test.ts": ""}
    assert untested(base, {"web/fee.ts": module("fee")}) == []


def test_the_test_of_a_module_is_not_that_of_the_page_with_its_name():
    base = {"app/tax/page.tsx": module("Tax"), "lib/tax.ts": module("tax"), "lib/tax.test.ts": suite("tax")}
    assert untested(base, {"parts/tax/Fee.tsx": module("Fee")}) == []


def test_set_up_code_needs_no_test():
    assert untested(TESTED, {"src/logging.ts": module("startLog")}) == []


@pytest.mark.parametrize(
    ("tested", "without_test", "status", "level"),
    [(3, 0, "review", "flag"), (3, 0, "in-progress", "note"), (3, 1, "review", "note"), (2, 0, "review", "note")],
)
def test_three_siblings_are_a_habit_if_all_are_tested_and_the_story_is_finished(tested, without_test, status, level):
    story = f"# Story 2.1: Fees\n\nStatus: {status}\n\n## Acceptance Criteria\n\n1. A fee is charged.\n"
    files = {"src/fee.ts": branching(6), "docs/stories/2-1-fees.md": story}
    assert [found[:4] for found in untested(grown(tested, without_test), files)] == [level]
