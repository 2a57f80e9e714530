import codecs

import pytest

from leadtech_bmad_mcp.story.reader import read_story
from tests.story.samples import GUIDANCE, LEAD_TECH, RECORD, SPEC, V4, V6


def written(text):
    return [line for line in read_story(text).text.split("\n") if line.strip()]


def test_v6():
    story = read_story(V6)
    assert (story.title, story.status, story.status_line) == ("Story 2.3: Refund an order", "review", 3)
    assert [(c.id, c.line) for c in story.criteria] == [("1", 11), ("2", 12), ("3", 14)]
    assert story.criteria[1].text == "A second refund answers 409. - The first refund is kept."
    assert [task.line for task in story.tasks if task.is_open] == [20]
    assert [task.depth for task in story.tasks] == [0, 1, 1, 0, 1, 0]
    assert story.tasks[0].criteria == ["1", "2"]
    assert story.named_paths == ["src/refunds/service.ts", "src/refunds/service.test.ts"]
    assert [file.path for file in story.files] == ["src/refunds/service.ts", "src/app/(shop)/orders/[id]/page.tsx"]
    assert "shared contracts" in story.text
    assert "shared contracts" not in story.plan
    assert story.plan.count("\n") == story.text.count("\n") == V6.count("\n")


def test_v4_ignores_what_the_review_quotes():
    story = read_story(V4)
    assert story.status == "review"
    assert [criterion.text for criterion in story.criteria][1:] == ["Given no match Then I see a hint"]
    assert story.tasks[0].criteria == ["1", "2"]
    assert [file.path for file in story.files] == ["api/search.py"]


def test_spec():
    story = read_story(SPEC)
    assert (story.title, story.status, story.is_spec) == ("Export : orders", "review", True)
    assert story.baseline_commit == "0123abc0123abc0123abc0123abc0123abc01234"
    assert story.frozen.endswith("Owners retype their orders.")
    assert (len(story.criteria), len(story.tasks), story.file_list_line) == (1, 1, None)
    assert story.named_paths == ["src/export.ts"]
    assert read_story(SPEC.replace(story.baseline_commit, "NO_VCS")).baseline_commit is None


def test_lead_tech():
    story = read_story(LEAD_TECH)
    assert (story.status, story.domain) == ("in-progress", "backend")
    assert [criterion.id for criterion in story.criteria] == ["1", "2"]
    assert [(task.text, task.is_open) for task in story.tasks] == [
        ("Créer `src/panier.ts`", False),
        ("Écrire les tests", False),
    ]
    assert [file.path for file in story.files] == ["src/panier.ts"]
    assert [(record.tool, record.decision) for record in story.records] == [("validate_plan", "go")]
    assert "partagés" not in story.text


@pytest.mark.parametrize("text", ["", "Add a login page.", "# Retrospective\n\nStatus: done\n", "---", "|\n#\n- ["])
def test_text_that_is_no_story(text):
    story = read_story(text)
    assert (story.is_story, story.plan) == (False, text)


@pytest.mark.parametrize(
    ("field", "status"),
    [
        ("Status: ready-for-dev", "ready"),
        ("**Status:** 🚧 In Progress", "in-progress"),
        ("- **Statut**\xa0: Terminé", "done"),
        ("> Status: `review`", "review"),
        ("## Status: DONE", "done"),
        ("## 1. Statut\n\nPrêt pour revue", "review"),
        ("## Status\n<!-- Draft or Done -->\nApproved", "ready"),
        ("| Status | Draft |", "draft"),
        ("**Epic:** 2 | **Status:** review", "review"),
        ("Status: Ready for Done", "review"),
        ("Status: ~~review~~ done", "done"),
        ("Status: done (after review)", "done"),
        ("Status: not started", "draft"),
        ("Status: not done", None),
        ("Status: partial-done", "in-progress"),
        ("Status: Partially implemented", "in-progress"),
        ("Status: done (partial refunds are in 2.4)", "done"),
        ("Status: superseded (was: done)", None),
        ("## Status\n\n## Done when", None),
        ("## Acceptance Criteria\n\n- Status: done", None),
    ],
)
def test_status(field, status):
    assert read_story(f"# Story\n\n{field}\n").status == status


@pytest.mark.parametrize(
    ("body", "ids"),
    [
        ("### AC1: One\n1. a\n2. b\n### AC-2: Two", ["1", "2"]),
        ("**AC 3.1** one\n**AC 3.2** two", ["3.1", "3.2"]),
        ("1. One\n2. Two\n\n**AC3 — added later**", ["1", "2", "3"]),
        ("- [ ] One\n  - detail\n- [x] Two", ["1", "2"]),
        ("- One\n  1. a\n  2. b\n  3. c\n- Two", ["1", "2"]),
        ("**Étant donné** a\n**Alors** b\n\n**Étant donné** c", ["1", "2"]),
        ("```gherkin\nScenario: a\n  Given b\nScenario: c\n  Given d\n```", ["1", "2"]),
        ("| # | Criterion |\n|---|---|\n| 4 | One |\n| 5 | Two |", ["4", "5"]),
        ("1. One\n\n## Dev Notes\n### Acceptance Criteria (epic)\n1. a\n2. b", ["1"]),
    ],
)
def test_criteria(body, ids):
    assert [criterion.id for criterion in read_story(f"## ✅ Acceptance Criteria (BDD)\n{body}").criteria] == ids


@pytest.mark.parametrize(
    ("citation", "ids"),
    [
        ("(AC: #1, #3)", "13"),
        ("(AC: 1–3, 5)", "1235"),
        ("(AC1, AC2 et AC4)", "124"),
        ("(AC-2 to AC-4)", "234"),
        ("(AC: tous)", "12345"),
        ("(all ACs)", "12345"),
        ("on a Mac 2 times", ""),
    ],
)
def test_cited_criteria(citation, ids):
    story = read_story(f"## Acceptance Criteria\n1. a\n2. b\n3. c\n4. d\n5. e\n## Tasks\n### T1 {citation}\n- [ ] Do")
    assert story.tasks[0].criteria == list(ids)


@pytest.mark.parametrize(
    ("task", "is_open"),
    [
        ("- [ ] Add the optional note field", True),
        ("* [ ]Write the page", True),
        ("1. [ ] Write the page", True),
        ("- [X] Write the page", False),
        ("- [ ] ~~Write the page~~", False),
        ("- [~] Write the page", False),
        ("- [ ] Write the page (optional)", False),
        ("- [ ] Écrire la page — reporté à la story 5", False),
        ("- [ ] [Review][Patch] Rename it", False),
        ("### Deferred\n- [ ] Write the page", False),
    ],
)
def test_open_tasks(task, is_open):
    assert [task.is_open for task in read_story(f"## Tâches\n{task}").tasks] == [is_open]


@pytest.mark.parametrize(
    ("entry", "paths"),
    [
        ("- src/a.ts (new), which imports src/b.ts", ["src/a.ts"]),
        ("src/a.ts\nREADME.md", ["src/a.ts", "README.md"]),
        ("```\nA src/a.ts\nM .env.example\n```", ["src/a.ts", ".env.example"]),
        ("**New:**\n1. **`src/a.ts`**: the page", ["src/a.ts"]),
        ("- Modified: `src/a.ts`, `src/b.ts`", ["src/a.ts", "src/b.ts"]),
        ("- [a.ts](../../src/a.ts#L4)", ["src/a.ts"]),
        ("- `src/{a, b}.ts`", ["src/a.ts", "src/b.ts"]),
        ("- app/\\[id\\]/\\_\\_init\\_\\_.py", ["app/[id]/__init__.py"]),
        ("- `src\\win\\a.cs:12`", ["src/win/a.cs"]),
        ("- `src/a.ts`\n  - `other.ts` is called here", ["src/a.ts"]),
        ("- `src/**/*.ts`\n- `assets/`", ["src/**/*.ts", "assets/"]),
        ("- `src/a.tsx` + `.test.tsx`\n- .npmrc", ["src/a.tsx", ".npmrc"]),
        ("- None\n- N/A\n- Node.js was upgraded\n_To be filled_", []),
    ],
)
def test_file_list(entry, paths):
    assert [file.path for file in read_story(f"### File List\n{entry}").files] == paths


@pytest.mark.parametrize("below", ["  - Deferred: needs the new API", "  - [x] Draft it\n  - [ ] Send it (deferred)"])
def test_a_task_is_deferred_by_what_stands_under_it(below):
    assert not any(task.is_open for task in read_story(f"## Tasks\n- [ ] The email\n{below}").tasks)


@pytest.mark.parametrize(
    ("task", "target"),
    [
        ("2.1 Create `src/a.ts` like `src/b.ts`", "src/a.ts"),
        ("`src/a.ts` -- add the field -- the page needs it", "src/a.ts"),
        ("T1 — Ajouter `total` dans `src/a.ts`", "src/a.ts"),
        ("Create a service like the one in `src/b.ts`", None),
        ("Run `src/a.test.ts`", None),
        ("Add a case in `a.test.ts` / `b.test.ts`", None),
    ],
)
def test_the_file_that_a_task_changes(task, target):
    assert read_story(f"## Tasks\n- [x] {task}").tasks[0].target == target


def test_files_that_the_list_says_are_gone():
    story = read_story("### File List\n- a/deleted.ts\n- a/b.ts (supprimé)\n\n**Deleted:**\n- a/c.ts")
    assert [file.absent for file in story.files] == [False, True, True]


@pytest.mark.parametrize(
    "ours",
    [
        GUIDANCE,
        RECORD,
        f"```markdown\n{RECORD}```",
        f"### Leadtech MCP Gates\n\n{RECORD}\n{RECORD}",
        "## Leadtech checklist (builder)\n\n- [ ] The shared contracts are used\n- [x] Tests pass",
        "- Leadtech gate: pass",
    ],
)
@pytest.mark.parametrize("after", ["", "Then add the route.", "- [ ] Add the route", "### Tasks\n- Add the route"])
def test_what_we_wrote_is_blanked_and_what_follows_is_kept(ours, after):
    assert written(f"# Plan\n\nAdd refunds.\n\n{ours}\n\n{after}") == written(f"# Plan\nAdd refunds.\n{after}")


def test_a_story_about_leadtech_keeps_its_head():
    assert read_story("# Leadtech rollout\n\nStatus: done\n").status == "done"


def test_record_fields():
    (record,) = read_story(f"{V6}\n{RECORD}").records
    assert (record.tool, record.verdict, record.digest) == ("validate_patch", "block", "9f2c41d07ab3")


def test_the_command_reads_a_story_however_it_was_saved(repo):
    saved = {
        "plain.md": LEAD_TECH.encode(),
        "windows.md": LEAD_TECH.replace("\n", "\r\n").encode("cp1252"),
        "wide.md": codecs.BOM_UTF16_LE + LEAD_TECH.encode("utf-16-le"),
    }
    repo.write(saved)
    plain, *others = (story | {"path": None} for story in repo.json("story", *saved))
    assert others == [plain, plain]
    assert plain["acceptance_criteria"] == ["Ajout Le produit est dans le panier.", "Retrait Le panier est vide."]
    assert plain["tasks"][1] == {"text": "Écrire les tests", "done": False}
    assert plain["files"] == ["src/panier.ts"]


def test_the_command_shows_text_and_names_a_missing_file(repo):
    assert "Tasks: 6, 1 open" in repo.run("story", "-", stdin=V6).stdout
    missing = repo.run("story", "nope.md")
    assert missing.returncode == 2
    assert "nope.md" in missing.stderr


@pytest.mark.parametrize(
    ("task", "is_open"),
    [
        ("Handle skipped rows", True),
        ("Add deferred loading", True),
        ("Mark the order as cancelled", True),
        ("Add coupons - skipped", False),
        ("Coupons are deferred to story 1.3", False),
        ("Code review", False),
    ],
)
def test_an_ordinary_word_does_not_set_a_task_aside(task, is_open):
    assert read_story(f"## Tasks\n- [ ] {task}\n").tasks[0].is_open is is_open


def test_scenarios_with_a_plain_bullet_for_each_step():
    story = read_story("## Acceptance Criteria\n- Given a\n- When b\n- Then c\n\n- Given d\n- Then e\n")
    assert [criterion.line for criterion in story.criteria] == [2, 6]


@pytest.mark.parametrize(
    ("value", "status"), [("built", "review"), ("'built'", "review"), ("not built", None), ("being built", None)]
)
def test_a_built_story_awaits_review(value, status):
    assert read_story(f"---\nstatus: {value}\nroute: dispatch\n---\n").status == status


@pytest.mark.parametrize(
    ("entry", "paths"),
    [
        ("src/{a,b{c,d}}.ts", "src/a.ts src/bc.ts src/bd.ts"),
        ("`src/{cart/{view,model}.ts, app.ts}` (new)", "src/cart/view.ts src/cart/model.ts src/app.ts"),
        ("{web,api}/a.{ts,css}", "web/a.ts web/a.css api/a.ts api/a.css"),
        ("src/{a,{b,{c,d}}}.ts", "src/a.ts src/b.ts src/c.ts src/d.ts"),
        ("db/{stamp}_cart.sql", "db/{stamp}_cart.sql"),
        ("src/" + "{a,b}" * 20 + ".ts", "src/" + "{a,b}" * 20 + ".ts"),
    ],
)
def test_braces_in_a_file_list(entry, paths):
    story = read_story(f"## File List\n- {entry}\n")
    assert sorted(file.path for file in story.files) == sorted(paths.split())
    assert set(story.listed_paths) == set(paths.split())


@pytest.mark.parametrize(
    "later",
    [
        "## Next steps\n### Screens\n**File List:**",
        "## Prochaines étapes\n### Liste des fichiers",
        "## 下一步 (界面)\n**文件清单**:",
        "### Remaining work\n**Screens:**",
        "**Next steps:**",
        "TODO:",
    ],
)
def test_the_files_of_work_to_come_are_not_claimed(later):
    story = read_story(
        f"# Next steps of a tour\n## File List\n**Todo app:**\n- `src/tour.ts`\n\n{later}\n- `src/map.ts`\n"
    )
    assert [file.path for file in story.files if not file.absent] == ["src/tour.ts"]
