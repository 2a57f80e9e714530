import json

import pytest

from leadtech_bmad_mcp.gates.patch import validate_patch
from leadtech_bmad_mcp.gates.selection import Selection
from leadtech_bmad_mcp.gates.stories import load_story
from leadtech_bmad_mcp.knowledge import precedents
from leadtech_bmad_mcp.project.project import open_project
from tests.harness import serve

STORY = "docs/stories/2.4.docks.md"
EARLIER = "docs/stories/1.2.weather.md"
CONTEXT = "_bmad-output/project-context.md"
CALL = "export async function freeDocks(url: string) {\n  const reply = await fetch(url);\n  return reply.ok;\n}\n"
PLAIN = "export function greet(rider: string) {\n  return `Hello ${rider}`;\n}\n"
NO_TIMEOUT = "- [x] [AI-Review][HIGH] The forecast call has no timeout [src/weather.ts:4]"


def story(*findings, status="review"):
    text = (
        f"# Story\n\nStatus: {status}\n\n## Acceptance Criteria\n\n1. It works.\n\n## Tasks\n\n- [x] Build it (AC: 1)\n"
    )
    return text + "\n### Review Follow-ups (AI)\n\n" + "\n".join(findings) + "\n"


def reminders(repo, **selection):
    project = open_project(repo.root)
    claimed = load_story(project, repo.root / STORY)
    return validate_patch(project, Selection(**selection), story=claimed, reminding=True).reminders


def places(repo, **selection):
    return [(reminder.source, reminder.path) for reminder in reminders(repo, **selection)]


def test_an_earlier_finding_comes_back_for_code_that_can_have_its_fault(repo):
    repo.commit({EARLIER: story(NO_TIMEOUT, status="done")})
    repo.write({STORY: story(), "src/docks.ts": CALL, "src/greet.ts": PLAIN})
    (reminder,) = reminders(repo)
    assert (reminder.path, reminder.source) == ("src/docks.ts", f"{EARLIER}:15")
    assert reminder.title.startswith("Give every outbound call")
    assert reminder.advice.startswith("A review found: The forecast call has no timeout")


@pytest.mark.parametrize("code", [PLAIN, "// await fetch(url)\n" + PLAIN, CALL.replace("(url)", "(url, { signal })")])
def test_other_code_gets_no_reminder(repo, code):
    repo.commit({EARLIER: story(NO_TIMEOUT), "CLAUDE.md": "- Never import `stripe` outside billing\n"})
    repo.write({STORY: story(), "src/docks.ts": code})
    assert reminders(repo) == []


@pytest.mark.parametrize(
    ("known", "path", "code"),
    [
        ("- Never use moment; use the shared day helpers", "src/day.ts", 'import moment from "moment";\nmoment();\n'),
        ("- Days are counted with the calendar kit, never with moment", "src/a.ts", 'import m from "moment";\nm();\n'),
        ("- Always give Stripe an idempotency key", "src/a.ts", 'import Stripe from "stripe";\nnew Stripe(key);\n'),
        ("- No `any` in new code", "src/day.ts", "export const day = (value: any) => value;\n"),
        ("- Never call fetch directly from components", "src/components/Docks.tsx", CALL),
        ("- Amounts of money are integer cents, never floats", "src/fare.py", "price = float(row[2])\n"),
        ("- Every dock query must go through `stationScope()`", "src/docks/query.ts", "export const dockQuery = 1;\n"),
        ("- Toujours passer par `audit.record` après un remboursement", "src/a.ts", "audit.record(refund);\n"),
    ],
)
def test_a_standard_comes_back_by_imports_calls_names_and_paths(repo, known, path, code):
    repo.commit({CONTEXT: f"# Context\n\n{known}\n- Icons must come from the brand kit\n"})
    repo.write({STORY: story(), path: code})
    assert places(repo) == [(f"{CONTEXT}:3", path)]


def test_a_finding_comes_back_for_its_own_file(repo):
    repo.commit({EARLIER: story("- [x] [Review][Patch] Приветствие обрезается [src/greet.ts:2]"), "src/greet.ts": "\n"})
    repo.write({STORY: story(), "src/greet.ts": PLAIN})
    assert places(repo) == [(f"{EARLIER}:15", "src/greet.ts")]


def test_a_rule_that_fired_brings_back_the_findings_of_its_kind(repo):
    repo.commit({EARLIER: story("- [x] [Review][Patch] Shell injection in the export [tools/export.py:4]")})
    repo.write({STORY: story(), "src/ping.py": 'import os\n\n\ndef ping(host):\n    os.popen(f"ping {host}")\n'})
    assert places(repo) == [(f"{EARLIER}:15", "src/ping.py")]


def test_always_loaded_files_ignored_files_and_a_folders_own_instructions_are_standards(repo):
    rule = "- Never call `{}` here\n"
    repo.commit(
        {
            ".gitignore": "_bmad-output/\n",
            ".bmad-core/core-config.yaml": "devLoadAlwaysFiles:\n  - docs/style.md\n",
            "docs/style.md": rule.format("ringBell"),
            CONTEXT: rule.format("pumpTyre"),
            "web/AGENTS.md": rule.format("oilChain"),
            "api/AGENTS.md": rule.format("foldFrame"),
        }
    )
    repo.write({STORY: story(), "web/a.ts": "ringBell();\npumpTyre();\noilChain();\nfoldFrame();\n"})
    assert {source for source, _ in places(repo)} == {"docs/style.md:1", f"{CONTEXT}:1", "web/AGENTS.md:1"}


def test_a_storys_own_reviews_and_dismissed_findings_are_never_advice(repo):
    gate = "top_issues:\n  - finding: The dock call has no timeout\n"
    retrospective = "## Challenges\n\n- Story 2.4 had no timeout on its call\n"
    repo.commit(
        {
            "docs/qa/gates/2.4-docks.yml": gate,
            "docs/stories/2-4-docks.review.md": story(NO_TIMEOUT),
            "docs/stories/epic-2-retro.md": retrospective,
            EARLIER: story(f"{NO_TIMEOUT} — dismissed"),
        }
    )
    repo.write({STORY: story(NO_TIMEOUT), "src/docks.ts": CALL})
    assert reminders(repo) == []
    repo.write({"docs/qa/gates/2.3-maps.yml": gate})
    assert places(repo) == [("docs/qa/gates/2.3-maps.yml:2", "src/docks.ts")]


def test_a_story_that_comes_as_text_is_not_reminded_of_its_own_review(repo):
    repo.commit({STORY: story(NO_TIMEOUT)})
    repo.write({"src/docks.ts": CALL})
    assert repo.json("check", "--story", "-", stdin=story(NO_TIMEOUT))["reminders"] == []
    assert len(repo.json("check", "--story", "-", stdin=story())["reminders"]) == 1


@pytest.mark.parametrize("name", ["CLAUDE.md", ".leadtech/knowledge/calls.md"])
def test_the_project_is_read_as_the_judged_revision_has_it(repo, name):
    def rule(word):
        return {name: f"## Calls\n\nNever call `fetch` {word}.\n"}

    repo.commit(rule("then"))
    commit = repo.commit({STORY: story(), "src/docks.ts": CALL})
    repo.stage(rule("staged") | {"src/bikes.ts": CALL})
    repo.write(rule("now"))
    assert [each.advice for each in reminders(repo, commit=commit)] == [
        "Never call `fetch` then. (line 2 of the changed file)"
    ]
    assert [each.advice for each in reminders(repo, staged=True)] == [
        "Never call `fetch` staged. (line 2 of the changed file)"
    ]
    assert [each.advice for each in reminders(repo)] == ["Never call `fetch` now. (line 2 of the changed file)"]


def test_a_lesson_with_globs_is_for_those_files_only_and_one_that_always_applies_for_any(repo):
    lessons = "## Greet riders\n\nFiles: db/**\n\nUse `greet`.\n\n## Be brief\n\nApplies to: always\n\nKeep it short.\n"
    repo.commit({".leadtech/knowledge/team.md": lessons})
    repo.write({STORY: story(), "src/greet.ts": PLAIN})
    assert [(each.title, each.path) for each in reminders(repo)] == [("Be brief", "src/greet.ts")]
    repo.write({"db/seed.yaml": "docks: 4\n"})
    assert ("Greet riders", "db/seed.yaml") in [(each.title, each.path) for each in reminders(repo)]


def test_only_a_file_that_changed_is_parsed_again(repo, monkeypatch):
    repo.commit({f"docs/stories/1.{number}.old.md": story(NO_TIMEOUT) for number in range(30)})
    repo.write({STORY: story(), "src/docks.ts": CALL})
    (first,) = reminders(repo)
    parsed = []
    real = precedents._precedents_in
    monkeypatch.setattr(precedents, "_precedents_in", lambda file, text: parsed.append(file.name) or real(file, text))
    repo.write({STORY: story(status="done")})
    assert reminders(repo) == [first]
    assert parsed == [STORY]
    assert first.advice.startswith("Reviews found this in 30 stories")


def test_every_format_shows_them_and_a_plain_check_has_none(repo):
    repo.commit({"CLAUDE.md": "- Never call `fetch` in <b>docks</b>\n"})
    repo.write({STORY: story(), "src/docks.ts": CALL})
    for form in ("text", "json", "sarif", "github", "markdown"):
        output = repo.run("check", "--story", STORY, "--format", form).stdout
        assert "Never call" in output, form
        assert "CLAUDE.md:1" in output, form
    assert "<b>" not in output
    assert repo.json("check")["reminders"] == []


@pytest.mark.anyio
async def test_a_tool_gives_five_at_most_within_its_limit_and_no_secret(repo):
    key = "sk_live_" + "a1B2c3D4e5F6g7H8i9J0k1L2"
    rules = [f"- Never call `step{word}` with {key} " + f"é{word} " * 300 for word in "ABCDEFGH"]
    repo.commit({"CLAUDE.md": "\n".join(rules)})
    flagged = {f"src/f{number}.ts": "eval(input);\n" for number in range(50)}
    repo.write({STORY: story(), "src/a.ts": "".join(f"step{word}();\n" for word in "ABCDEFGH"), **flagged})
    async with serve(repo.root) as client:
        result = (await client.call_tool("validate_patch", {"story_path": STORY})).structured_content
    assert 1 <= len(result["reminders"]) <= 5
    assert len(json.dumps(result)) < 12_000
    assert key not in json.dumps(result)
    assert len(reminders(repo)) == 5


def test_a_call_with_only_some_rules_gives_reminders_for_a_story(repo, tmp_path):
    rule = "{id: own.x, title: X, why: W., fix: F., match: {regex: xyzzy}, examples: {bad: [xyzzy], good: [a]}}"
    (tmp_path / "only").mkdir()
    (tmp_path / "only/rules.yaml").write_text(f"domain: common\nred_flags: [{rule}]\n")
    repo.commit({EARLIER: story(NO_TIMEOUT, status="done")})
    repo.write({STORY: story(), "src/docks.ts": CALL})
    assert len(repo.json("check", "--story", STORY, "--rules", tmp_path / "only")["reminders"]) == 1
    project = open_project(repo.root, tmp_path / "only")
    assert validate_patch(project, Selection(claimed=True), reminding=True).reminders == []


RACE = "- [x] [AI-Review][HIGH] TOCTOU between the lookup and the insert [src/riders.ts:4]"
RACING = "const old = await db.dock.findFirst({ where });\nif (!old) await db.dock.create({ data });\n"
SPOOFED = "- [x] [AI-Review][HIGH] The MIME type of a photo is trusted [src/photos.ts:4]"
UPLOAD = "export const isImage = (file: File) => file.type === PNG;\n"
BAD_JSON = "- [x] [AI-Review][HIGH] Malformed JSON crashes the import [src/import.ts:4]"
PARSE = "const docks = JSON.parse(text);\n"


@pytest.mark.parametrize(
    ("finding", "code", "other_path", "other_code"),
    [
        (RACE, RACING, "prisma/seed.ts", RACING),
        (SPOOFED, UPLOAD, "src/picker.ts", f'"use client";\n{UPLOAD}'),
        (BAD_JSON, PARSE, "src/docks.test.ts", PARSE),
        (BAD_JSON, PARSE, "src/careful.ts", f"try {{\n  {PARSE}}} catch (error) {{\n  report(error);\n}}\n"),
    ],
)
def test_a_fault_comes_back_only_where_it_can_do_harm(repo, finding, code, other_path, other_code):
    repo.commit({EARLIER: story(finding, status="done")})
    repo.write({STORY: story(), other_path: other_code})
    assert places(repo) == []
    repo.write({"src/docks.ts": code})
    assert places(repo) == [(f"{EARLIER}:15", "src/docks.ts")]


@pytest.mark.parametrize(
    ("known", "code"),
    [
        ("- Never run `knex seed run` on a shared database", 'import knex from "knex";\nknex("docks").first();\n'),
        ("- Never use `any` without a waiver", "export const waiver = sign(rider.waiver);\n"),
        ("- Always keep the order `guest`, `rider`, `staff` on screens", "export const name = rider.name;\n"),
    ],
)
def test_a_shared_word_brings_no_standard_back(repo, known, code):
    repo.commit({CONTEXT: f"# Context\n\n{known}\n"})
    repo.write({STORY: story(), "src/a.ts": code})
    assert places(repo) == []


def test_a_mended_finding_comes_back_for_a_repeat_and_not_for_its_mended_code(repo):
    finding = "- [x] [AI-Review][HIGH] `roundFare` drops the night supplement [src/fares.ts:1]"
    mended = "export const day = roundFare(1, supplement);\n"
    repo.commit({EARLIER: story(finding, status="done"), "src/fares.ts": mended})
    repo.write({STORY: story(), "src/fares.ts": mended.replace("1", "2")})
    assert places(repo) == []
    repo.write({"src/passes.ts": "export const night = roundFare(3);\n"})
    assert places(repo) == [(f"{EARLIER}:15", "src/passes.ts")]


@pytest.mark.parametrize(
    ("finding", "code"),
    [
        (SPOOFED, "export interface Photo {\n  mimeType: string;\n}\n"),
        ("- [x] [AI-Review][LOW] Array index used as key", "const rows = slots.map((_, i) => <Blank key={i} />);\n"),
    ],
)
def test_code_that_only_looks_like_a_fault_gets_no_reminder(repo, finding, code):
    repo.commit({EARLIER: story(finding, status="done")})
    repo.write({STORY: story(), "src/docks.tsx": code})
    assert places(repo) == []


@pytest.mark.parametrize(
    ("known", "path", "code"),
    [
        ("- Keep to the spacing scale, no `max-[37rem]` classes", "src/a.ts", "export const top = Math.max(1, 2);\n"),
        ("- Load docks with TanStack, never with `fetch()`", "src/a.py", "rows = pool.fetch(sql)\n"),
        (
            "- Kiosk tests must cover rental journeys alone, since hardware is flaky",
            "e2e/map.spec.ts",
            'test("pans", async ({ page }) => {\n  await page.waitForTimeout(900);\n});\n',
        ),
    ],
)
def test_a_standard_on_another_subject_stays_away(repo, known, path, code):
    repo.commit({CONTEXT: f"# Context\n\n{known}\n"})
    repo.write({STORY: story(), path: code})
    assert places(repo) == []


def test_a_standard_is_not_for_the_module_that_implements_it(repo):
    now = "export const now = () => Date.now();\n"
    repo.commit({CONTEXT: "# Context\n\n- Always read the time through `@/time/clock`; never call `Date.now()`\n"})
    repo.write({STORY: story(), "src/time/clock.ts": now})
    assert places(repo) == []
    repo.write({"src/rides.ts": now})
    assert places(repo) == [(f"{CONTEXT}:3", "src/rides.ts")]


def test_a_finding_on_other_code_does_not_come_back_for_the_projects_common_words(repo):
    finding = "- [ ] [AI-Review][HIGH] The kiosk receipt prints `dockId` for the station [src/receipt.ts:4]"
    repo.commit({EARLIER: story(finding, status="done")})
    repo.write({STORY: story(), "src/kiosk.ts": "export const receipt = { station, dockId };\n"})
    assert places(repo) == []


def test_a_standard_comes_back_where_its_helper_is_missing(repo):
    repo.commit({CONTEXT: "# Context\n\n- Every query must be scoped to the tenant with `forTenant()`\n"})
    repo.write({STORY: story(), "src/a.ts": "export const all = () => db.dock.findMany();\n"})
    assert places(repo) == [(f"{CONTEXT}:3", "src/a.ts")]
