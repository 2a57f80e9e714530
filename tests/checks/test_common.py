"""What a rule's own examples cannot show: lines, counts, and changes that span files."""

import pytest

from leadtech_bmad_mcp.gates.patch import validate_patch
from leadtech_bmad_mcp.gates.selection import Selection
from leadtech_bmad_mcp.project.project import Project

CART = """\
describe("cart", () => {
  it("adds an item", () => {
    expect(add(item).count).toBe(1);
  });

  it("rounds the total", () => {
    expect(total(cart)).toBe(42);
    expect(tax(cart)).toBe(7);
  });
});
"""
ROUNDS = CART[CART.index('  it("rounds') : CART.rindex("});")]


def findings(repo, **selection):
    report = validate_patch(Project(repo.root), Selection(**selection))
    found = report.blocking_issues + report.red_flags
    return [(finding.rule.removeprefix("common."), finding.line) for finding in found if "common." in finding.rule]


@pytest.mark.parametrize(
    "old, new, expected",
    [
        ('it("rounds', 'it.skip("rounds', ("skipped-test", 6)),
        ('it("rounds', 'it.only("rounds', ("focused-test", 6)),
        (ROUNDS, "", ("deleted-test", 6)),
        (ROUNDS, "".join(f"// {line}\n" for line in ROUNDS.splitlines()), ("commented-out-test", 6)),
        ("    expect(tax(cart)).toBe(7);\n", "", ("removed-assertion", 6)),
        (ROUNDS, '  it("rounds the total", () => {\n    total(cart);\n  });\n', ("assertionless-test", 6)),
        ("expect(tax", "// expect(tax", ("commented-out-test", 8)),
        ("toBe(7)", "toBeDefined()", ("weakened-assertion", 8)),
        ("expect(tax(cart)).toBe(7)", "expect(true).toBe(true)", ("tautological-assertion", 8)),
        (ROUNDS, ROUNDS + '  it("pays", () => {\n    pay(cart);\n  });\n', ("assertionless-test", 10)),
    ],
)
def test_each_way_to_silence_a_test_is_one_finding_at_its_line(repo, old, new, expected):
    repo.commit({"src/cart.test.ts": CART})
    repo.write({"src/cart.test.ts": CART.replace(old, new)})
    assert findings(repo) == [expected]


@pytest.mark.parametrize("encoding, newline", [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_eval_is_found_at_its_line_however_the_file_is_saved(repo, encoding, newline):
    repo.write({"src/total.js": newline.join(["// é", "", "eval(userInput);", ""]).encode(encoding)})
    assert findings(repo) == [("dynamic-code", 3)]


def test_moved_and_reindented_faults_are_not_new(repo):
    code = "const total = eval(formula) as any;\n"
    filler = "".join(f"export const rate{number} = {number};\n" for number in range(9))
    repo.commit({"src/a.ts": filler + code, "src/b.ts": code, "src/cart.test.ts": CART})
    repo.write(
        {
            "src/a.ts": filler,
            "src/b.ts": f"if (ready) {{\n  {code}}}\n",
            "src/c.ts": code,
            "src/cart.test.ts": CART.replace(ROUNDS, ""),
            "src/total.test.ts": ROUNDS,
        }
    )
    assert findings(repo) == []


@pytest.mark.parametrize(("edited", "count"), [(["style"], 0), (["style", "title", "onClick"], 1), (["tag"], 1)])
def test_an_element_that_keeps_most_of_its_lines_as_it_is_wrapped_is_not_new(repo, edited, count):
    def seat(indent, changed):
        names = ("key", "style", "title", "onClick")
        tag = "<span" if "tag" in changed else "<div"
        lines = [tag, *(f"  {name}={{{name}{int(name in changed)}}}" for name in names), "/>"]
        return "".join(f"{indent}{line}\n" for line in lines)

    repo.commit({"src/Seat.tsx": f"export const Seat = () => (\n{seat('  ', [])});\n"})
    repo.write({"src/Seat.tsx": f"export const Seat = () => (\n  <Zoom>\n{seat('    ', edited)}  </Zoom>\n);\n"})
    report = validate_patch(Project(repo.root), Selection())
    assert [flag.rule for flag in report.red_flags].count("ux.click-without-keyboard") == count


@pytest.mark.parametrize(
    "edited, expected",
    [
        ("<button\n  tabIndex={1}\n  onClick={close}\n>", []),
        ('<button tabIndex={1}\n  onClick={close} className="wide">', []),
        ("<button tabIndex={2} onClick={open}>", ["ux.positive-tabindex", "ux.unnamed-button"]),
    ],
    ids=["rewrapped", "restyled", "another"],
)
def test_a_control_that_is_rewrapped_or_restyled_is_not_new(repo, edited, expected):
    bar = "export const Bar = () => (\nTAG\n<XIcon /></button>\n);\n"
    repo.commit({"src/Bar.tsx": bar.replace("TAG", "<button tabIndex={1} onClick={close}>")})
    repo.write({"src/Bar.tsx": bar.replace("TAG", edited)})
    report = validate_patch(Project(repo.root), Selection())
    assert sorted(flag.rule for flag in report.red_flags) == expected


def test_a_reformatted_assertion_is_not_removed(repo):
    test = "def test_total():\n    assert (\n        count == 1\n    )\n    assert {}\n"
    repo.commit({"tests/test_cart.py": test.format('total == 42, (\n        "wrong"\n    )')})
    repo.write({"tests/test_cart.py": test.format('(\n        total == 42\n    ), "wrong"')})
    assert findings(repo) == []


@pytest.mark.parametrize("module, expected", [("coupon", []), ("cart", [("deleted-test", None)])])
def test_a_test_file_may_follow_a_module_that_is_already_gone(repo, module, expected):
    test = f"from shop.{module} import total\n\ndef test_total():\n    assert total() == 42\n"
    repo.commit({"shop/cart.py": "def total(): ...\n", "tests/test_total.py": test})
    repo.write({"tests/test_total.py": None})
    assert findings(repo) == expected


def test_a_diff_that_shows_part_of_a_test_does_not_make_it_assertionless(repo):
    repo.commit({"src/cart.test.ts": CART})
    repo.write({"src/cart.test.ts": CART.replace("an item", "one item").replace("  });\n\n", "  }); \n\n")})
    diff = repo.git("diff", "-U0")
    repo.write({"src/cart.test.ts": None})
    assert findings(repo, diff=diff) == []


@pytest.mark.parametrize("phase, blocking", [(2, []), (3, ["common.conflict-marker", "common.focused-test"])])
def test_the_pack_blocks_only_in_phase_three(repo, phase, blocking):
    repo.commit({".leadtech/config.yaml": f"phase: {phase}\n"})
    repo.write(
        {
            "src/a.py": "<" * 7 + " HEAD\nrate = 20\n" + "=" * 7 + "\nrate = 21\n" + ">" * 7 + " main\n",
            "src/cart.test.ts": CART.replace("describe(", "describe.only("),
        }
    )
    assert [finding["rule"] for finding in repo.json("check")["blocking_issues"]] == blocking


def test_tests_may_move_to_another_workflow(repo):
    lint, test = "steps:\n  - run: npm run lint\n", "  - run: npm test\n"
    repo.commit({".github/workflows/ci.yml": lint + test})
    repo.write({".github/workflows/ci.yml": lint})
    assert findings(repo) == [("disabled-ci-step", 3)]
    repo.write({".github/workflows/test.yml": "steps:\n" + test})
    assert findings(repo) == []
