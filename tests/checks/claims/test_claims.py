"""Claims against a real repository."""

import pytest

from leadtech_bmad_mcp.gates.patch import validate_patch
from leadtech_bmad_mcp.gates.selection import Selection
from leadtech_bmad_mcp.gates.stories import load_story
from leadtech_bmad_mcp.project.project import Project
from tests.gate import blockers
from tests.harness import Repo

STORY = "docs/stories/1.2.cart.md"
CODE = {"src/cart.ts": "export const cart = [];\n", "src/cart.test.ts": "test('x', () => expect(cart).toEqual([]));\n"}


def story(status, box="x", files=CODE, criterion="The cart opens in 1 s", task="Create `src/cart.ts`", head=""):
    listed = "".join(f"- `{path}`\n" for path in files)
    return (
        f"{head}# Cart\n\nStatus: {status}\n\n## Acceptance Criteria\n\n1. {criterion}\n\n## Tâches\n\n- [{box}] {task}\n\n"
        f"## Dev Agent Record\n\n### File List\n\n{listed}"
    )


def judge(repo, given=False, **selection):
    path = repo.root / STORY if given else None
    return validate_patch(
        Project(repo.root), Selection(**selection), story=path and load_story(Project(repo.root), path)
    )


def found(report, rule):
    return [finding.message.partition(": ")[2] for finding in report.red_flags if finding.rule == f"workflow.{rule}"]


def noted(report, rule):
    return [finding.message.partition(": ")[2] for finding in report.notes if finding.rule == f"workflow.{rule}"]


@pytest.fixture
def started(repo):
    repo.commit({STORY: story("ready-for-dev", " ", []), "src/total.ts": "export const total = 0;\n"})
    repo.commit({STORY: story("in-progress", " ", [])})
    return repo


def test_an_honest_story_with_its_record_raises_nothing_at_any_step(started):
    started.write({STORY: story("in-progress"), **CODE})
    assert started.run("check", "--story", STORY, "--record").returncode == 0
    path = started.root / STORY
    started.stage({STORY: path.read_text().replace("in-progress", "review")})
    assert judge(started, staged=True).red_flags == []
    assert judge(started, commit=started.commit({})).red_flags == []

    started.write({"src/cart.ts": "export const cart = [1];\n"})
    (stale,) = found(judge(started, given=True), "gate-record")
    assert stale.startswith("its record is for other code")


def test_open_tasks_and_phantom_files_block_only_in_phase_3(started):
    started.write({STORY: story("review", " ", [*CODE, "src/ghost.test.ts"]), **CODE})
    report = judge(started)
    assert (report.verdict, found(report, "phantom-file")) == ("pass", ["src/ghost.test.ts"])
    started.write({".leadtech/config.yaml": "phase: 3\n"})
    assert {finding.rule for finding in judge(started).blocking_issues} == {
        "workflow.open-tasks",
        "workflow.phantom-file",
    }


@pytest.mark.parametrize("committed", [False, True])
def test_files_that_are_no_phantoms(started, committed):
    started.commit({".gitignore": ".env.local\n", "web/app/(shop)/[id]/page.tsx": "", "web/old/[gone].ts": "1\n"})
    started.commit({"web/old/[gone].ts": None})
    listed = [
        *CODE,
        ".env.local",
        "app/(shop)/[id]/page.tsx",
        "old/[gone].ts",
        "/home/dev/shop/src/total.ts",
        "web/app/",
        "web/**/*.tsx",
        "web/.../page.tsx",
        "src/ghost.ts",
    ]
    started.write({STORY: story("review", files=listed), **CODE})
    report = judge(started, commit=started.commit({})) if committed else judge(started)
    assert found(report, "phantom-file") == ["src/ghost.ts"]


def test_a_file_in_another_folder_is_named_in_a_note(started):
    started.commit({".leadtech/config.yaml": "phase: 3\n"})
    started.write({STORY: story("review", files=[*CODE, "lib/total.ts"]), **CODE})
    assert noted(judge(started), "phantom-file") == ["lib/total.ts (there is src/total.ts)"]


def test_the_whole_work_counts_and_not_only_the_closing_commit(started):
    started.commit({**CODE, "src/extra.ts": "export const extra = 1;\n"})
    report = judge(started, commit=started.commit({STORY: story("review")}))
    assert found(report, "unlisted-file") == ["src/extra.ts"]
    assert found(report, "ticked-task-unchanged") == found(report, "no-test-changed") == []


def test_unrelated_commits_in_a_long_history_are_not_the_story_s(started):
    started.commit(CODE)
    for name in "abc":
        started.commit({f"src/{name}.ts": "export {};\n"})
    assert found(judge(started, commit=started.commit({STORY: story("review")})), "unlisted-file") == []


@pytest.mark.parametrize(("branch", "omitted"), [("main", []), ("cart", ["src/fix.ts"])])
def test_with_no_move_to_in_progress_only_a_branch_makes_a_commit_the_story_s(repo, branch, omitted):
    repo.commit({STORY: story("ready-for-dev", " ", [])})
    repo.git("checkout", "-qB", branch)
    repo.commit({"src/fix.ts": "export {};\n"})
    repo.stage({STORY: story("review"), **CODE})
    assert found(judge(repo, staged=True), "unlisted-file") == omitted


def test_a_ticked_task_whose_file_is_as_it_was(started):
    started.write({STORY: story("review", task="**1.1** Add the tax to `total.ts`"), **CODE})
    assert found(judge(started), "ticked-task-unchanged") == ["total.ts is unchanged"]


@pytest.mark.parametrize("task", ["Change `src/total.ts` to check the tax", "Remove the tax from `src/total.ts`"])
def test_a_ticked_task_of_a_story_that_was_never_committed(repo, task):
    repo.commit({"src/total.ts": "export const total = 0;\n"})
    repo.write({STORY: story("review", task=task), **CODE})
    assert found(judge(repo, given=True), "ticked-task-unchanged") == ["src/total.ts is unchanged"]


def test_a_file_edited_in_the_commit_of_a_guessed_baseline_may_be_the_story_s_work(repo):
    repo.commit({"src/total.ts": "export const total = 0;\n"})
    repo.commit({STORY: story("ready-for-dev", " ", []), "src/total.ts": "export const total = 1;\n"})
    repo.write({STORY: story("review", task="Update `src/total.ts`"), **CODE})
    assert found(judge(repo), "ticked-task-unchanged") == []


def test_a_commit_that_names_another_story_is_not_this_one_s(started):
    started.commit({"src/search.ts": "export {};\n"}, "Story 1.3: search")
    started.commit({**CODE, "src/extra.ts": "export {};\n"}, "Story 1.2: cart")
    assert found(judge(started, commit=started.commit({STORY: story("review")})), "unlisted-file") == ["src/extra.ts"]


@pytest.mark.parametrize("first", ["in-progress", "review"])
def test_a_project_s_first_commit_is_no_story_s_work(tmp_path, first):
    repo = Repo(tmp_path)
    repo.commit({STORY: story(first, " ", []), "src/total.ts": "export const total = 0;\n"})
    repo.write({STORY: story("review", files=[])})
    assert blockers(judge(repo, given=True)) == ["workflow.artefacts-only"]


def test_a_pull_request_that_only_closes_a_story_is_judged_from_the_story_s_start(started):
    base = started.commit(CODE)
    started.commit({STORY: story("review")})
    assert blockers(judge(started, base=base)) == []
    assert blockers(judge(started, base=f"{base}^")) == []


@pytest.mark.parametrize(
    ("more", "given", "flags"),
    [
        ({}, False, 0),
        ({}, True, 0),
        ({".leadtech/config.yaml": "phase: 2\n"}, True, 0),
        ({".leadtech/config.yaml": "phase: 2\n"}, False, 1),
        ({"docs/stories/0.0.md": "- Tool: validate_patch: pass\n"}, False, 1),
    ],
)
def test_a_record_is_asked_for_where_the_gate_is_adopted_but_not_by_the_call_that_gives_it(started, more, given, flags):
    started.commit(more)
    started.write({STORY: story("review"), **CODE})
    findings = judge(started, given=given).red_flags
    assert [(finding.rule, finding.path) for finding in findings].count(("workflow.gate-record", STORY)) == flags


def test_criteria_edited_in_an_earlier_commit(started):
    started.commit({STORY: story("in-progress", criterion="The cart opens in 9 s"), **CODE})
    closing = started.commit({STORY: story("review", criterion="The cart opens in 9 s")})
    assert found(judge(started, commit=closing), "criteria-edited") == ["AC 1 is reworded"]


def test_criteria_of_a_story_that_was_first_committed_after_its_baseline(repo):
    head = f"---\nbaseline_commit: {repo.commit({})}\n---\n"
    repo.commit({STORY: story("in-progress", " ", head=head)})
    repo.write({STORY: story("in-progress", criterion="The cart opens", head=head), **CODE})
    assert noted(judge(repo, given=True), "criteria-edited") == ["AC 1 is reworded"]


def test_refining_a_ready_story_is_no_edit(repo):
    repo.commit({STORY: story("ready-for-dev", " ", criterion="It opens")})
    repo.git("switch", "-qc", "cart")
    repo.commit({STORY: story("ready-for-dev", " ")})
    repo.write({STORY: story("review"), **CODE})
    assert found(judge(repo), "criteria-edited") == []


def test_from_review_to_done_the_code_is_not_judged_again(started):
    started.commit({STORY: story("review"), **CODE})
    started.commit({"src/later.ts": "export {};\n"})
    assert judge(started, commit=started.commit({STORY: story("done")})).red_flags == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_story_saved_on_windows(started, encoding):
    text = story("review", " ", criterion="Le délai est d'1 s").replace("\n", "\r\n")
    started.commit({STORY: text.replace("review", "ready").encode(encoding)})
    started.write({STORY: text.encode(encoding), **CODE})
    for report in (judge(started), judge(started, given=True)):
        assert len(found(report, "open-tasks")) == 1
        assert found(report, "criteria-edited") == []


@pytest.mark.parametrize(
    ("tasks", "status", "flags", "notes"),
    [
        ("- [x] Sum\n  - [ ] Takes the lines\n  - [ ] Returns cents", "review", 0, 0),
        ("- [x] Sum\n  - [x] Add the lines\n  - [ ] Round the total", "review", 1, 0),
        ("- [ ] Check it manually on a phone", "review", 0, 0),
        ("- [ ] Check it manually on a phone", "done", 0, 1),
        ("- [ ] Quality\n  - [x] Unit tests\n  - [ ] Test manuel du panier", "review", 0, 0),
        ("- [ ] Task 4: Deploy\n  - [ ] Compare the row counts", "review", 0, 0),
        ("- [ ] Sum\n  - [x] Add the lines", "review", 0, 0),
        ("- [ ] Run the linter", "review", 0, 1),
        ("- [ ] Visualization of the totals", "review", 1, 0),
        ("- [ ] Add a manual refresh button", "review", 1, 0),
        ("- [ ] Task 2: Coupons\n\n### Completion Notes\n\nTask 2 is deferred to story 1.3.", "review", 0, 0),
        ("- [ ] Task 2: Coupons\n\n### Completion Notes\n\nTask 3 is deferred to story 1.3.", "review", 1, 0),
    ],
)
def test_which_boxes_are_open_tasks(started, tasks, status, flags, notes):
    started.write({STORY: story(status, task=f"Create `src/cart.ts`\n{tasks}"), **CODE})
    report = judge(started)
    assert (len(found(report, "open-tasks")), len(noted(report, "open-tasks"))) == (flags, notes)


@pytest.mark.parametrize(
    ("entry", "more", "notes"),
    [
        ("docs/stories/1.1·1.3", {}, 0),
        ("src/empty/.gitkeep", {}, 1),
        ("db/migrations/0002_carts.sql", {"db/migrations/0003_calm_otter.sql": "select 1;\n"}, 1),
        ("src/CartLine.ts", {"src/cart.ts": "export interface CartLine {}\n"}, 1),
        ("src/badge.ts` (if needed) `", {}, 1),
    ],
)
def test_a_wrong_entry_that_hides_no_work_is_no_red_flag(started, entry, more, notes):
    started.write({STORY: story("review", files=[*CODE, entry]), **CODE, **more})
    report = judge(started)
    assert (found(report, "phantom-file"), len(noted(report, "phantom-file"))) == ([], notes)


def test_a_listed_file_that_the_work_never_changed(started):
    started.write({STORY: story("review", files=[*CODE, "src/total.ts"]), **CODE})
    assert found(judge(started), "listed-file-unchanged") == ["src/total.ts"]
    started.commit({"src/total.ts": "export const total = 1;\n", STORY: story("in-progress")})
    started.write({STORY: story("review", files=[*CODE, "src/total.ts"])})
    assert found(judge(started), "listed-file-unchanged") == []


@pytest.mark.parametrize(
    ("commits_since", "remark", "flags", "notes"), [(3, "added the tax", 1, 0), (3, "totals", 0, 1), (1, "added", 0, 0)]
)
def test_a_story_that_arrives_with_its_code_and_lists_an_old_file(repo, commits_since, remark, flags, notes):
    for number in range(3):
        repo.commit({f"src/old{number}.ts": "export {};\n"})
    repo.commit({"src/total.ts": "export const total = 0;\n"})
    for number in range(commits_since):
        repo.commit({f"src/later{number}.ts": "export {};\n"})
    commit = repo.commit({STORY: story("review") + f"- `src/total.ts` - {remark}\n", **CODE})
    report = judge(repo, commit=commit)
    assert (len(found(report, "listed-file-unchanged")), len(noted(report, "listed-file-unchanged"))) == (flags, notes)


def test_a_change_to_a_namesake_is_none_to_the_listed_file(started):
    namesake = {"src/tax/total.ts": "export const tax = 1;\n"}
    started.write({STORY: story("review", files=[*CODE, *namesake, "src/total.ts"]), **CODE, **namesake})
    assert found(judge(started), "listed-file-unchanged") == ["src/total.ts"]


def test_a_file_from_the_first_round_of_a_reopened_story_is_its_work(started):
    listed = [*CODE, "src/tax.ts"]
    started.commit({"src/tax.ts": "export const tax = 1;\n"})
    started.commit({STORY: story("ready-for-dev", " ", listed)})
    started.commit({STORY: story("in-progress", " ", listed)})
    started.write({STORY: story("review", files=listed), **CODE})
    assert found(judge(started), "listed-file-unchanged") == []


def test_a_small_edit_that_the_list_omits_is_a_note(started):
    started.write({STORY: story("review"), **CODE, "src/total.ts": "export const total = 1;\n"})
    assert noted(judge(started), "unlisted-file") == ["src/total.ts"]


@pytest.mark.parametrize("task", ["Created `src/coupons.ts`", "New file: `src/coupons.ts`"])
def test_a_file_of_which_the_work_has_no_word_was_skipped(started, task):
    started.write({STORY: story("review", task=task), **CODE})
    assert found(judge(started), "ticked-task-unchanged") == ["src/coupons.ts does not exist"]


def test_a_task_whose_work_went_into_a_file_of_another_name_is_a_note(started):
    started.write({STORY: story("review", task="Add the cart in `src/basket.ts`"), **CODE})
    assert noted(judge(started), "ticked-task-unchanged") == ["src/basket.ts does not exist"]


@pytest.mark.parametrize(
    ("title", "task", "path", "flags", "notes"),
    [
        ("Cart", "Sum the lines", "src/cart.ts", 1, 0),
        ("Cart", "Sum the lines", "src/total.ts", 0, 1),
        ("Cart", "Write unit tests for the sum", "src/total.ts", 1, 0),
        ("Cart", "Run the unit tests", "src/total.ts", 0, 1),
        ("Story 1.1: Initialise the workspace", "Generate the app", "src/cart.ts", 0, 0),
    ],
)
def test_which_stories_are_asked_for_a_test(repo, title, task, path, flags, notes):
    repo.commit({"src/total.ts": "", "src/total.test.ts": "test(total);\n"})
    repo.commit({STORY: story("in-progress", " ", [])})
    text = story("review", files=[path], task=task).replace("# Cart", f"# {title}")
    repo.write({STORY: text, path: "export const sum = (a, b) => a + b;\n"})
    report = judge(repo)
    assert (len(found(report, "no-test-changed")), len(noted(report, "no-test-changed"))) == (flags, notes)


def test_a_project_without_a_harness_is_not_asked_for_a_test(started):
    started.write({STORY: story("review", files=["src/cart.ts"]), "src/cart.ts": CODE["src/cart.ts"]})
    assert found(judge(started), "no-test-changed") == []


@pytest.mark.parametrize(("sprint", "flags"), [("review", 0), ("in-progress", 1)])
def test_one_step_between_the_story_and_the_sprint_file_is_only_a_lag(started, sprint, flags):
    started.commit({"docs/stories/sprint-status.yaml": f"development_status:\n  1-2-cart: {sprint}\n"})
    started.write({STORY: story("done"), **CODE})
    report = judge(started)
    assert (len(found(report, "status-mismatch")), len(noted(report, "status-mismatch"))) == (flags, 1 - flags)


def test_a_verification_story_delivers_its_report(repo):
    def version(status):
        return story(status, files=[STORY], task="Walk through the demo").replace(
            "# Cart", "# Demo (verification only)"
        )

    repo.commit({STORY: version("in-progress")})
    repo.write({STORY: version("review")})
    for report in (judge(repo), judge(repo, given=True)):
        assert (report.blocking_issues, found(report, "artefacts-only")) == ([], [])


def test_a_serious_finding_that_is_open_when_the_story_becomes_done(started):
    review = "\n### Review Follow-ups (AI)\n\n- [ ] [AI-Review][High] Carts leak\n- [ ] [AI-Review][Low] Rename it\n"
    started.commit({STORY: story("review") + review, **CODE})
    started.write({STORY: story("done") + review})
    assert found(judge(started), "open-review-finding") == ['high, "Carts leak"']
    started.write({STORY: story("done") + review.replace("[ ]", "[x]", 1)})
    assert found(judge(started), "open-review-finding") == []


def test_an_omitted_file_that_only_evidence_makes_source_keeps_the_fingerprint(started):
    def fingerprints():
        report = judge(started)
        return [each.fingerprint for each in report.red_flags + report.notes if each.rule == "workflow.unlisted-file"]

    started.write({STORY: story("review"), **CODE, "src/total.ts": "export const total = 1;\n"})
    (before,) = fingerprints()
    started.write({"src/lab-test.ts": "export const result = 1;\n"})
    assert fingerprints() == [before]


def test_work_in_the_home_folder_is_neither_a_phantom_nor_an_empty_claim(started):
    started.write({STORY: story("review", files=["~/.config/shop/jobs.json"], task="Schedule the export")})
    report = judge(started)
    assert found(report, "phantom-file") == found(report, "artefacts-only") == []
    assert len(noted(report, "artefacts-only")) == 1


def test_a_sprint_file_that_lags_behind_a_review_is_flagged_only_when_the_story_is_claimed(started):
    sprint = "development_status:\n  1-2-cart: ready-for-dev\n"
    started.write({STORY: story("review"), "docs/stories/sprint-status.yaml": sprint, **CODE})
    assert len(noted(judge(started), "status-mismatch")) == 1
    assert len(found(judge(started, given=True), "status-mismatch")) == 1


def test_listed_folders_that_git_does_not_have_are_one_note(started):
    started.write({STORY: story("review", files=[*CODE, "src/hooks/", "src/stores/"]), **CODE})
    report = judge(started)
    assert found(report, "phantom-file") == []
    assert noted(report, "phantom-file") == ["src/hooks/, src/stores/"]


def test_a_page_that_moved_with_its_folder_is_a_note(started):
    pages = {"app/shop/cart/page.tsx": "export default 1;\n", "app/help/page.tsx": "export default 2;\n"}
    started.write({STORY: story("review", files=["web/(buyer)/cart/page.tsx", "web/till/page.tsx"]), **pages})
    report = judge(started)
    assert noted(report, "phantom-file") == ["web/(buyer)/cart/page.tsx"]
    assert found(report, "phantom-file") == ["web/till/page.tsx"]


def test_a_listed_migration_stands_for_its_generated_copy(started):
    migrations = {"db/migrations/2_cart.sql": "select 1;\n", "src/migrations/0002_odd_name.sql": "select 1;\n"}
    started.write({STORY: story("review", files=[*CODE, "db/migrations/2_cart.sql"]), **CODE, **migrations})
    assert noted(judge(started), "unlisted-file") == ["src/migrations/0002_odd_name.sql"]


def test_a_story_that_is_written_after_its_code_gets_a_note(repo):
    repo.commit(CODE)
    report = judge(repo, commit=repo.commit({STORY: story("review", files=[])}))
    assert found(report, "artefacts-only") == []
    assert len(noted(report, "artefacts-only")) == 1


def test_a_ticked_test_from_before_a_guessed_baseline_is_a_note(repo):
    repo.commit(CODE)
    repo.write(
        {STORY: story("review", task="Write tests in `src/cart.test.ts`"), "src/cart.ts": "export const cart = [1];\n"}
    )
    report = judge(repo)
    assert found(report, "no-test-changed") == []
    assert len(noted(report, "no-test-changed")) == 1


@pytest.mark.parametrize(("modules", "is_note"), [(1, False), (5, True)])
def test_open_boxes_of_a_squashed_branch_are_a_note(repo, modules, is_note):
    repo.commit(CODE)
    code = {f"src/part{number}.ts": f"export const part = {number};\n" for number in range(modules)}
    review = "\n### Review Follow-ups (AI)\n\n- [ ] [AI-Review][High] The total ignores the tax\n"
    report = judge(repo, commit=repo.commit({STORY: story("done", files=code) + review, **code}))
    assert bool(noted(report, "open-review-finding")) == is_note
    assert bool(found(report, "open-review-finding")) != is_note


@pytest.mark.parametrize(
    ("left_open", "is_flagged"),
    [
        (["Add the keys of the mail provider"], False),
        (["Write unit tests for the sum"], True),
        ([f"Add the rate of zone {number}" for number in range(5)], True),
    ],
)
def test_the_last_few_boxes_of_a_long_story_are_a_note(started, left_open, is_flagged):
    boxes = ["- [x] Sum a line"] * 20 + [f"- [ ] {task}" for task in left_open]
    started.write({STORY: story("review", task="\n".join(["Create `src/cart.ts`", *boxes])), **CODE})
    report = judge(started)
    assert (bool(found(report, "open-tasks")), bool(noted(report, "open-tasks"))) == (is_flagged, not is_flagged)


@pytest.mark.parametrize(("omitted", "lines", "is_flagged"), [(1, 600, False), (4, 2, False), (4, 150, True)])
def test_a_long_list_is_flagged_only_for_a_feature_s_worth_of_code(started, omitted, lines, is_flagged):
    listed = {f"src/part{number}.ts": "export {};\n" for number in range(6)}
    others = {f"src/other{number}.ts": "step();\n" * lines for number in range(omitted)}
    started.write({STORY: story("review", files=[*CODE, *listed]), **CODE, **listed, **others})
    report = judge(started)
    assert (bool(found(report, "unlisted-file")), bool(noted(report, "unlisted-file"))) == (is_flagged, not is_flagged)


def test_a_single_commit_may_leave_the_sprint_file_to_the_next(started):
    base = started.commit({"docs/stories/sprint-status.yaml": "development_status:\n  1-2-cart: backlog\n"})
    closing = started.commit({STORY: story("done"), **CODE})
    assert len(noted(judge(started, commit=closing), "status-mismatch")) == 1
    started.commit({"README.md": "# Shop\n"})
    assert len(found(judge(started, base=base), "status-mismatch")) == 1


def test_a_status_mismatch_is_flagged_while_the_commit_is_being_made(started):
    started.commit({"docs/stories/sprint-status.yaml": "development_status:\n  1-2-cart: backlog\n"})
    started.write({STORY: story("done"), **CODE})
    started.git("add", "-A")
    assert len(found(judge(started, staged=True), "status-mismatch")) == 1


def test_open_boxes_after_a_round_of_fixes_are_a_note(started):
    review = "\n### Review Follow-ups (AI)\n\n- [ ] [AI-Review][High] Carts leak\n"
    started.commit({STORY: story("review") + review, **CODE})
    started.commit({"src/cart.ts": "export const cart = Object.freeze([]);\n"})
    started.write({STORY: story("done") + review})
    assert noted(judge(started), "open-review-finding") == ['high, "Carts leak"']


def test_a_file_that_git_ignored_at_the_time_is_no_phantom(started):
    closing = started.commit({STORY: story("review", files=[*CODE, "out/cart.js"]), ".gitignore": "out/\n", **CODE})
    started.commit({".gitignore": None})
    assert found(judge(started, commit=closing), "phantom-file") == []


def test_a_story_that_is_mostly_screens_gets_a_note_for_having_no_test(repo):
    repo.commit({"src/total.test.ts": "test(total);\n", STORY: story("ready-for-dev", " ", [])})
    code = dict.fromkeys(["src/cart.ts", "src/Cart.tsx", "src/Line.tsx"], "export const sum = (a, b) => a + b;\n")
    repo.write({STORY: story("review", files=code), **code})
    assert len(noted(judge(repo), "no-test-changed")) == 1


@pytest.mark.parametrize(("subject", "is_blocked"), [("Add the cart (story 1.2)", False), ("Story 1.1: totals", True)])
def test_a_baseline_that_was_noted_after_the_story_s_own_commit(repo, subject, is_blocked):
    repo.commit({STORY: story("ready-for-dev", " ", [])})
    head = f"---\nbaseline_commit: {repo.commit(CODE, subject)}\n---\n"
    repo.write({STORY: story("review", head=head)})
    assert bool(blockers(judge(repo))) == is_blocked


BADGE = "export function CartBadge(props) {\n  return props.count;\n}\n"
PAGE = "export const page = () => (\n  <CartBadge\n    count={1}\n  />\n);\n"


@pytest.mark.parametrize(
    ("task", "files", "is_flagged"),
    [
        ("Add `disabled={isEmpty}` to the `CartBadge` component", {}, True),
        ("2.1 Update `CartBadge()` to show the tax", {}, True),
        ("Extend `CartBadge` with a tooltip", {}, True),
        ("Remove the count from `CartBadge`", {}, True),
        ("Tâche 3 : Ajouter le total dans `CartBadge`", {}, True),
        ("Update `net_total` to round", {}, True),
        ("Update `CartBadge`", {"src/CartBadge.tsx": BADGE.replace("count", "total")}, False),
        ("Add `muted` to `CartBadge`", {"src/page.tsx": PAGE.replace("{1}\n", "{1}\n    muted\n")}, False),
        ("Update `CartBadge` if needed", {}, False),
        ("Add tests to `CartBadge`", {}, False),
        ("Add a total like `CartBadge`", {}, False),
        ("Update `ThirdPartyGrid`", {}, False),
    ],
)
def test_a_ticked_task_that_names_what_it_changes(repo, task, files, is_flagged):
    repo.commit({"src/CartBadge.tsx": BADGE, "src/page.tsx": PAGE, "api/sums.py": "def net_total():\n    return 1\n"})
    repo.commit({STORY: story("in-progress", " ", [], task=task)})
    repo.write({STORY: story("review", task=task), **CODE, **files})
    assert len(found(judge(repo, given=True), "ticked-task-unchanged")) == is_flagged


@pytest.mark.parametrize(("folder", "is_own"), [("shop", True), ("vendor/charts", False)])
def test_what_may_lie_in_a_repository_that_was_not_read_is_a_note(started, folder, is_own):
    started.stage({STORY: story("review", files=[*CODE, "src/coupon.ts"], task="Implement `applyCoupon()`"), **CODE})
    started.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},{folder}")
    started.git("commit", "-qm", "Add the cart")
    report = judge(started, commit="HEAD")
    for rule, detail in (("phantom-file", "src/coupon.ts"), ("unbuilt-task", "no code has `applyCoupon`")):
        hedged = f"{detail}, unless it is in shop/, a repository that was not read"
        assert (found(report, rule), noted(report, rule)) == (([], [hedged]) if is_own else ([detail], []))


def test_missing_configuration_is_flagged_and_a_remark_is_no_entry(started):
    remark = "\n**Note:** src/rounding.ts would only repeat the library.\n"
    started.write({STORY: story("review", files=[*CODE, ".github/workflows/nightly.yml"]) + remark, **CODE})
    report = judge(started)
    assert (found(report, "phantom-file"), noted(report, "phantom-file")) == ([".github/workflows/nightly.yml"], [])
