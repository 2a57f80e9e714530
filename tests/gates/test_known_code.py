"""A copy or a revert decides nothing new, unless it holds what blocks, a secret, or what the team's own rule finds."""

import pytest

from leadtech_bmad_mcp.gates.patch import validate_patch
from leadtech_bmad_mcp.gates.selection import Selection
from leadtech_bmad_mcp.project.project import Project

RULE = "common.dynamic-code"
STEPS = [f"  const step{number} = sheet.cell({number});\n" for number in range(16)]
FAULTY = "export function total(sheet) {\n" + "".join([*STEPS[:8], "  eval(sheet.formula);\n", *STEPS[8:]]) + "}\n"
MENDED = FAULTY.replace("eval(", "evaluate(")
OTHER = "export const currency = 'EUR';\n"
OWN_RULE = """\
domain: common
red_flags:
  - {id: ID, title: No eval, why: It runs text., fix: Parse it., match: {regex: 'eval\\('},
     examples: {bad: ['eval(a)'], good: ['parse(a)']}}
"""


def levels(repo, rule=RULE, **selection):
    report = validate_patch(Project(repo.root), Selection(**selection))
    by_level = {"block": report.blocking_issues, "flag": report.red_flags, "note": report.notes}
    return [level for level, findings in by_level.items() for finding in findings if finding.rule == rule]


@pytest.mark.parametrize(
    "original, copy, expected",
    [
        ("src/total.js", FAULTY, []),
        ("src/total.js", FAULTY.replace("  ", "\t"), []),
        ("src/total.js", OTHER + FAULTY, ["note"]),
        ("src/total.js", "export function sum(sheet) {\n  eval(sheet.formula);\n}\n", ["flag"]),
        ("src/total.test.js", FAULTY, ["flag"]),
    ],
    ids=["file", "reformatted", "passage", "one line", "from a test"],
)
def test_a_copy_is_as_new_as_what_the_repository_lacked(repo, original, copy, expected):
    repo.commit({original: FAULTY})
    repo.write({"worker/total.js": copy})
    assert levels(repo) == expected


def test_two_new_files_do_not_excuse_each_other(repo):
    repo.commit({"src/currency.js": OTHER})
    repo.write({"src/total.js": FAULTY, "worker/total.js": FAULTY})
    assert levels(repo) == ["flag", "flag"]


@pytest.mark.parametrize(
    "between, restored, expected",
    [(MENDED, FAULTY, []), (None, FAULTY, []), (OTHER + MENDED, OTHER + FAULTY, ["note"])],
    ids=["edited", "deleted", "edited again since"],
)
def test_a_revert_is_no_red_flag_before_or_after_its_commit(repo, between, restored, expected):
    repo.commit({"src/total.js": FAULTY})
    repo.commit({"src/total.js": between})
    repo.commit({"src/currency.js": OTHER})
    repo.stage({"src/total.js": restored})
    assert levels(repo) == expected
    assert levels(repo, commit=repo.commit({})) == expected


def test_a_later_commit_does_not_excuse_the_first(repo):
    repo.commit({"src/total.js": MENDED})
    first = repo.commit({"src/total.js": FAULTY})
    repo.commit({"src/currency.js": OTHER})
    repo.commit({"worker/total.js": FAULTY})
    assert levels(repo, commit=first) == ["flag"]


@pytest.mark.parametrize(
    "rule, policy, expected",
    [
        (RULE, {".leadtech/config.yaml": f"rules: {{{RULE}: block}}\n"}, "block"),
        (RULE, {".leadtech/rules/own.yaml": OWN_RULE.replace("ID", RULE)}, "flag"),
        ("team.no-eval", {".leadtech/rules/own.yaml": OWN_RULE.replace("ID", "team.no-eval")}, "flag"),
    ],
    ids=["raised", "replaced", "own"],
)
def test_what_the_team_asks_for_is_reported_in_a_copy(repo, rule, policy, expected):
    repo.commit({"src/total.js": FAULTY, **policy})
    repo.write({"worker/total.js": FAULTY})
    assert levels(repo, rule) == [expected]


@pytest.mark.parametrize(
    "rule, code, expected",
    [
        ("common.live-secret", "export const key = 'sk\x5flive_q7Rv2LmZ8xKp4TnW9cYb3HdF';\n", "block"),
        ("common.secret-fallback", "export const key = process.env.JWT_SECRET ?? 'open-sesame';\n", "flag"),
    ],
)
def test_a_copied_secret_is_reported(repo, rule, code, expected):
    repo.commit({"src/keys.js": code})
    repo.write({"worker/keys.js": code})
    assert levels(repo, rule) == [expected]


def test_a_flagged_call_that_only_loses_an_argument_is_a_note(repo):
    code = "import requests\n\n\ndef rates(base):\n    answer = requests.get(%s)\n    return answer.json()['rates']\n"
    repo.commit({"app/rates.py": code % "base, allow_redirects=True"})
    repo.write({"app/rates.py": code % "base"})
    assert levels(repo, "backend.no-timeout") == ["note"]


def test_another_fault_in_the_place_of_an_old_one_is_new(repo):
    repo.commit({"src/total.js": FAULTY})
    repo.write({"src/total.js": FAULTY.replace("sheet.formula", "sheet.title")})
    assert levels(repo) == ["flag"]


@pytest.mark.parametrize("has_rates, expected", [(False, ["note"]), (True, ["flag"])], ids=["carried", "caused"])
def test_a_fault_between_files_is_new_only_if_the_move_causes_it(repo, has_rates, expected):
    moved = "import { rate } from './rates';\nexport const gross = (net) => net * rate;\n"
    rest = "".join(f"export const fee{number} = {number};\n" for number in range(12))
    repo.commit(
        {"src/prices.js": moved + rest, "src/rates.js" if has_rates else "src/other.js": "export const rate = 1;\n"}
    )
    repo.write({"src/prices.js": rest, "src/tax/gross.js": moved})
    assert levels(repo, "common.dangling-reference") == expected


def test_a_line_that_is_split_from_a_large_file_is_not_new_for_what_that_file_said_elsewhere(repo):
    moved = "from urllib.request import urlopen\n\npage = urlopen(ADDRESS)\n"
    rest = "".join(f"timeout_{number} = {number}\n" for number in range(12)) + "timeout = 1\n"
    repo.commit({"app/main.py": moved + rest})
    repo.write({"app/main.py": rest, "app/pages.py": moved})
    assert levels(repo, "backend.no-timeout") == ["note"]


@pytest.mark.parametrize("stays, expected", [(False, ["note"]), (True, ["flag"])], ids=["moved", "repeated"])
def test_writes_that_move_to_a_function_of_another_name_are_a_note(repo, stays, expected):
    writes = (
        "  await prisma.tag.deleteMany({ where: { postId } });\n  await prisma.tag.createMany({ data: tags });\n}\n"
    )
    rest = "".join(f"export const limit{number} = {number};\n" for number in range(12))
    old = "export async function savePost(postId, tags) {\n" + writes
    repo.commit({"src/posts.ts": old + rest})
    repo.write(
        {
            "src/posts.ts": old if stays else rest,
            "src/tags.ts": "export async function retag(postId, tags) {\n" + writes,
        }
    )
    assert levels(repo, "backend.non-atomic-writes") == expected


def test_files_that_get_the_same_wrong_edit_do_not_excuse_each_other(repo):
    code = "import { rate } from '%s';\nexport const gross = (net) => net * rate;\n"
    repo.commit({"src/sale.js": code % "./rates", "src/refund.js": code % "./rates"})
    repo.write({"src/sale.js": code % "../rates", "src/refund.js": code % "../rates"})
    assert levels(repo, "common.dangling-reference") == ["flag", "flag"]


def test_an_edit_that_is_a_fault_both_ways_does_not_excuse_itself(repo):
    table = "create table tools (\n  id int,\n  name text%s\n);\n"
    repo.commit(
        {"db/migrations/001_tools.sql": table % "", "db/migrations/002_loans.sql": "create table loans (id int);\n"}
    )
    for number in range(6):
        repo.commit({"src/currency.js": OTHER * (number + 1)})
    repo.write({"db/migrations/001_tools.sql": table % " unique"})
    assert levels(repo, "backend.edited-migration") == ["flag"]


@pytest.mark.parametrize("path, expected", [("docs/plans/total.js", ["note"]), ("src/total.js", ["flag"])])
def test_a_fault_in_a_sketch_is_a_note(repo, path, expected):
    repo.commit({"src/currency.js": OTHER})
    repo.write({path: "import { rate } from './rates';\nexport const total = rate;\n"})
    assert levels(repo, "common.dangling-reference") == expected


@pytest.mark.parametrize("path", ["docs/plans/pay.js", "attic/pay.js"])
def test_a_live_key_in_a_sketch_is_reported(repo, path):
    repo.commit({"src/currency.js": OTHER})
    repo.write({path: "const key = '" + "sk_live_" + "4Qm8Zt2Lw9Xc7Vb3Nk6Hj1Rd" + "';\n"})
    assert levels(repo, "common.live-secret") in (["flag"], ["block"])


@pytest.mark.parametrize("stays", [True, False])
def test_a_sketch_excuses_nothing_that_the_product_takes_from_it(repo, stays):
    repo.commit({"docs/total.js": FAULTY})
    repo.stage({"src/total.js": FAULTY, "docs/total.js": FAULTY if stays else None})
    assert levels(repo) == ["flag"]


@pytest.mark.parametrize(
    "rule, path, old, new",
    [
        ("backend.float-money", "schema.prisma", "model A {\n  price Float // each\n}\n", "model A {\n  price Float // net\n}\n"),
        ("backend.unvalidated-body", "src/a.ts", "class A {\n  add(\n    @Body() body: any,\n  ) {}\n}\n", "class A {\n  add(@Body() body: any) {}\n}\n"),
    ],
    ids=["comment", "joined lines"],
)  # fmt: skip
def test_an_old_fault_on_a_reworded_line_is_not_new(repo, rule, path, old, new):
    repo.commit({"src/currency.js": OTHER})
    repo.write({path: old})
    assert levels(repo, rule) == ["flag"]
    repo.commit({path: old})
    repo.write({path: new})
    assert levels(repo, rule) == []


def test_markup_that_is_split_off_with_another_handler_is_a_note(repo):
    tile = """export const Tiles = ({ rooms }) => (
  <section className="tiles">
    {rooms.map((room) => (
      <div key={room.id} className="tile rounded shadow" title={room.name} onClick={() => HANDLER(room)}>
        <Picture source={room.picture} size="small" />
      </div>
    ))}
  </section>
);
"""
    repo.commit({"src/Page.tsx": OTHER + tile.replace("HANDLER", "openRoom")})
    repo.write({"src/Page.tsx": OTHER, "src/Tiles.tsx": tile.replace("HANDLER", "onPick")})
    assert levels(repo, "ux.click-without-keyboard") == ["note"]


def test_an_element_that_only_gets_another_handler_is_a_note(repo):
    bar = "const Bar = () => (\n<nav>\n<button onClick={%s}><XIcon /></button>\n<p>Dishes of the day</p>\n</nav>\n);\n"
    repo.commit({"src/Bar.tsx": bar % "hide"})
    repo.write({"src/Bar.tsx": bar % "close"})
    assert levels(repo, "ux.unnamed-button") == ["note"]
