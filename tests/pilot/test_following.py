import pytest

RULE = "common.dynamic-code"
EVAL = "export function run(rule) {\n  return eval(rule);\n}\n"
PARSE = EVAL.replace("eval", "JSON.parse")
FILLER = "".join(f"export const limit{number} = {number};\n" for number in range(20))
STORY = "# Story 1.1\n\nStatus: {}\n\n## Acceptance Criteria\n\n1. It works.\n\n## Tasks\n\n- [x] Build the cart\n{}"
TOTAL = """export function total(lines, coupon) {
  let sum = 0;
  for (const line of lines) {
    if (line.quantity < 1) {
      throw new Error("A line needs a quantity");
    }
    sum += line.price * line.quantity * (1 + line.taxRate);
  }
  if (coupon && coupon.minimum <= sum) {
    sum = Math.max(sum - coupon.amount, 0);
  }
  return Math.round(sum * 100) / 100;
}
"""
OPEN_TASKS = "- [ ] Add the totals\n- [ ] Add the discounts\n"


def outcomes(repo, commit, rule=RULE, *arguments):
    """The state and the commit of each of the rule's findings in one commit."""
    replay = repo.json("replay", "--rule", rule, *arguments)
    (found,) = [each for each in replay["commits"] if each["commit"] == commit]
    ends = [found["outcomes"][finding["fingerprint"]] for finding in found["blocking_issues"] + found["red_flags"]]
    return [(outcome["state"], outcome["commit"]) for outcome in ends]


def test_a_fix_has_its_commit_and_its_days(repo, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2031-03-01T10:00:00Z")
    found = repo.commit({"src/a.ts": EVAL, "src/b.ts": EVAL.replace("rule", "other")})
    for number in range(5):
        repo.commit({"src/a.ts": "// A remark.\n" * number + EVAL + FILLER})
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2031-03-04T22:00:00Z")
    fix = repo.commit({"src/a.ts": PARSE + FILLER})
    for number in range(3):
        repo.commit({"src/a.ts": PARSE + FILLER + "// A remark.\n" * number})
    assert outcomes(repo, found) == [("fixed", fix), ("open", None)]
    (record,) = repo.json("replay", "--rule", RULE)["rules"]
    assert record["outcomes"] == {
        "fixed": 1,
        "open": 1,
        "overridden": 0,
        "deleted": 0,
        "unknown": 0,
        "median_days": 3.5,
    }
    assert f"fixed 4 days later by {fix[:8]}" in repo.run("replay").stdout
    assert outcomes(repo, found, RULE, f"{fix}~1") == [("open", None), ("open", None)]


@pytest.mark.parametrize(
    ("later", "state"),
    [
        ({"src/a.ts": FILLER + EVAL}, "open"),
        ({"src/a.ts": EVAL.replace("rule", "formula") + FILLER}, "open"),
        ({"src/a.ts": None, "src/renamed.ts": EVAL + FILLER}, "open"),
        ({"src/a.ts": FILLER, "src/extracted.ts": EVAL}, "open"),
        ({"src/a.ts": None, "src/extracted.ts": EVAL}, "open"),
        ({"src/a.ts": None}, "deleted"),
        ({"src/a.ts": None, "vendor/lib/a.ts": EVAL + FILLER}, "unknown"),
        ({"src/a.ts": None, "src/renamed.ts": PARSE + FILLER}, "fixed"),
        ({"src/a.ts": PARSE + FILLER + "eval(another);\n"}, "fixed"),
    ],
)
def test_only_a_fault_that_is_gone_from_living_code_is_fixed(repo, later, state):
    found = repo.commit({"src/a.ts": EVAL + FILLER})
    repo.commit(later)
    assert [outcome[0] for outcome in outcomes(repo, found)] == [state]


def test_code_is_followed_into_another_file_and_a_fix_outlasts_its_file(repo):
    found = repo.commit({"src/a.ts": EVAL + FILLER})
    repo.commit({"src/a.ts": FILLER, "src/b.ts": EVAL})
    fix = repo.commit({"src/b.ts": PARSE})
    repo.commit({"src/b.ts": None})
    assert outcomes(repo, found) == [("fixed", fix)]


def test_a_new_fault_in_the_same_place_does_not_undo_a_fix(repo):
    found = repo.commit({"src/a.ts": EVAL})
    fix = repo.commit({"src/a.ts": PARSE})
    repo.commit({"src/a.ts": EVAL.replace("rule", "formula")})
    assert outcomes(repo, found) == [("fixed", fix)]


def test_of_two_equal_lines_the_one_that_changed_is_fixed(repo):
    found = repo.commit({"src/a.ts": f"eval(rule);\n{FILLER}eval(rule);\n"})
    fix = repo.commit({"src/a.ts": f"JSON.parse(rule);\n{FILLER}eval(rule);\n"})
    assert outcomes(repo, found) == [("fixed", fix), ("open", None)]


def test_a_branch_that_never_had_the_code_does_not_fix_it(repo):
    repo.commit({"src/a.ts": FILLER})
    repo.git("checkout", "-q", "-b", "feature")
    found = repo.commit({"src/a.ts": FILLER + EVAL})
    repo.git("checkout", "-q", "-")
    repo.commit({"src/a.ts": "// A remark.\n" + FILLER})
    repo.git("merge", "-q", "--no-edit", "feature")
    assert outcomes(repo, found) == [("open", None)]
    fix = repo.commit({"src/a.ts": FILLER + PARSE})
    assert outcomes(repo, found) == [("fixed", fix)]


def test_a_finding_between_files_is_fixed_in_the_other_file(repo):
    rule = "common.dangling-reference"
    repo.commit({"package.json": "{}", "src/prices.ts": "export const net = 1;\n"})
    found = repo.commit({"src/cart.ts": "import { gross } from './prices';\nconsole.log(gross);\n"})
    repo.commit({"src/other.ts": FILLER})
    assert outcomes(repo, found, rule) == [("open", None)]
    fix = repo.commit({"src/prices.ts": "export const net = 1;\nexport const gross = 2;\n"})
    repo.commit({"src/other.ts": FILLER + "// A remark.\n"})
    assert outcomes(repo, found, rule) == [("fixed", fix)]


def test_a_removal_that_broke_another_file_is_followed(repo):
    cart = "import { gross } from './prices';\nconsole.log(gross);\n"
    repo.commit({"package.json": "{}", "src/prices.ts": "export const gross = 1;\n", "src/cart.ts": cart})
    found = repo.commit({"src/prices.ts": "export const net = 1;\n"})
    repo.commit({"src/other.ts": FILLER})
    assert outcomes(repo, found, "common.dangling-reference") == [("open", None)]
    fix = repo.commit({"src/cart.ts": cart.replace("gross", "net")})
    assert outcomes(repo, found, "common.dangling-reference") == [("fixed", fix)]


def test_a_story_is_fixed_by_its_last_tick_and_not_by_its_status(repo):
    rule, path = "workflow.open-tasks", "docs/stories/1.1.md"
    repo.commit({path: STORY.format("in-progress", OPEN_TASKS)})
    found = repo.commit({path: STORY.format("review", OPEN_TASKS), "src/cart.ts": FILLER})
    repo.commit({path: STORY.format("done", OPEN_TASKS.replace("[ ]", "[x]", 1))})
    assert outcomes(repo, found, rule) == [("open", None)]
    fix = repo.commit({path: STORY.format("done", OPEN_TASKS.replace("[ ]", "[x]"))})
    assert outcomes(repo, found, rule) == [("fixed", fix)]


def test_deleted_tests_are_fixed_only_by_their_return(repo):
    def suite(*names):
        return "".join(f"it('{name}', () => {{\n  expect(total('{name}')).toBe(1);\n}});\n" for name in names)

    rule, path = "common.deleted-test", "src/cart.test.ts"
    repo.commit({path: suite("adds", "rounds")})
    found = repo.commit({path: suite("adds")})
    repo.commit({path: suite("adds", "taxes")})
    assert outcomes(repo, found, rule) == [("unknown", None)]
    repo.commit({path: suite("adds", "rounds", "taxes")})
    assert [outcome[0] for outcome in outcomes(repo, found, rule)] == ["fixed"]


@pytest.mark.parametrize(
    ("later", "state"),
    [
        (TOTAL.replace("sum += ", "sum -= 2 + "), "open"),
        (TOTAL.replace("sum += ", "sum -= " + " + ".join(map(str, range(30))) + " + "), "unknown"),
        ("export * from './cart';\n", "fixed"),
    ],
)
def test_a_copy_that_drifts_from_its_original_is_not_fixed(repo, later, state):
    repo.commit({"package.json": "{}", "src/cart.ts": TOTAL})
    found = repo.commit({"src/invoice.ts": TOTAL})
    repo.commit({"src/invoice.ts": later})
    assert [outcome[0] for outcome in outcomes(repo, found, "common.copied-code")] == [state]
