"""What brings a precedent back in a project that has one, and in a project that has many."""

import pytest

from tests.gates.test_reminders import CONTEXT, EARLIER, PLAIN, STORY, reminders, story

LESSONS = ".leadtech/knowledge/team.md"
FILLER = [f"Paint{letter} the shed{letter}" for letter in "abcdefghijklmno"]


def lessons(*texts):
    return {LESSONS: "".join(f"## {text}\n\n" for text in texts)}


def standards(*lines):
    return {CONTEXT: "# Context\n\n" + "".join(f"- {line}\n" for line in lines)}


def many_standards(line):
    return standards(line, *(f"Always {text}" for text in FILLER))


def many_findings(line):
    return {EARLIER: story(line, *(f"- [x] [AI-Review][LOW] {text}" for text in FILLER), status="done")}


def reminded_paths(repo, known, files):
    repo.commit(known)
    repo.write({STORY: story(), "src/greet.ts": PLAIN, **files})
    return [reminder.path for reminder in reminders(repo)]


@pytest.mark.parametrize(
    ("lesson", "code"),
    [
        ("Refund larger than the fare\n\nAdd up the earlier ones first.", "till.refunds.create({ ride });\n"),
        ("Prune dead push tokens\n\nDelete one that is refused.", "for (const pushToken of all) ping(pushToken);\n"),
        ("Redis keys need a TTL\n\nMemory grows without one.", "redisClient.set(name, value);\n"),
        ("Waiting for a row\n\nA `lock_timeout` that expires gives a 500.", "db.run(\"SET lock_timeout = '3s'\");\n"),
        ("Keep it simple\n\nAvoid lodash: use the native methods.", 'import _ from "lodash";\n'),
        ("Import paths\n\nImport from `src`, never from `backend.src`.", "backend.src.start();\n"),
    ],
)
def test_a_lone_lesson_comes_back_by_words_that_only_the_code_has(repo, lesson, code):
    assert reminded_paths(repo, lessons(lesson), {"src/a.ts": code}) == ["src/a.ts"]


def test_one_word_is_no_cue_among_many_lessons_or_in_a_long_file(repo):
    lesson = "Redis keys need a TTL\n\nMemory grows without one."
    call = "redisClient.ping();\n"
    assert reminded_paths(repo, lessons(lesson), {"src/a.ts": call + "step();\n" * 60}) == []
    others = [f"{text}\n\nDo it well." for text in FILLER]
    assert reminded_paths(repo, lessons(lesson, *others), {"src/a.ts": call}) == []


@pytest.mark.parametrize(
    ("line", "path", "breaking", "sound"),
    [
        ("Use the logger, not console.log", "src/a.ts", "console.log(1);\n", "logger.info(1);\n"),
        ("Never read `process.env.DOCK_*`", "src/a.ts", "go(process.env.DOCK_URL);\n", "go(process.env.PORT);\n"),
        ("Never keep tokens in localStorage", "src/a.ts", "localStorage.setItem(a, b);\n", "jar.set(a, b);\n"),
        ("Never write `@ts-ignore`", "src/a.ts", "// @ts-ignore\ngo();\n", "// Ignore the bell.\ngo();\n"),
        ("Use `now(UTC)`, never `datetime.utcnow()`", "a.py", "at = datetime.utcnow()\n", "at = datetime.now(UTC)\n"),
        ("Ne jamais appeler `Math.random()`", "src/a.ts", "go(Math.random());\n", "go(Math.max(1, 2));\n"),
        ("Never use a TypeScript `enum`", "src/a.ts", "enum Bell { Loud }\n", "go(z.enum(all), { enum: all });\n"),
        ("Never call `ring()` inside `onDock()`", "src/a.ts", "onDock(() => ring());\n", "ring();\n"),
        ("Never import `ring` from `@/kit/bell`", "src/a.ts", 'import { ring } from "@/kit/bell";\n', "ring();\n"),
        ("Never call `parseFloat` on money", "src/a.ts", "parseFloat(fare);\n", "cents(fare);\n"),
        ("Never read settings from `process.env`", "src/a.ts", "go(process.env.PORT);\n", "go(settings.port);\n"),
        ("Never use `waitForTimeout` in tests", "e2e/a.spec.ts", "page.waitForTimeout(1);\n", "page.click();\n"),
        ("No `any` in function signatures", "src/a.ts", "function go(a: any) {}\n", "let a: any;\n"),
        ("Every server action must call `needRider()`", "src/actions/a.ts", '"use server";\n', "needRider();\n"),
    ],
)
def test_among_many_a_standard_comes_back_only_where_it_is_broken(repo, line, path, breaking, sound):
    assert reminded_paths(repo, many_standards(line), {path: sound}) == []
    repo.write({path: breaking})
    assert [reminder.path for reminder in reminders(repo)] == [path]


@pytest.mark.parametrize(
    ("line", "code", "allowed", "banned"),
    [
        ("Never import `stripe` outside billing", 'import S from "stripe";\n', "src/billing/a.ts", "src/rides/a.ts"),
        ("Never read `process.env.X` in a service", "go(process.env.PORT);\n", "src/main.ts", "src/dock.service.ts"),
        ("Use `@shop/clock`; never `Date.now()`", "go(Date.now());\n", "packages/clock/a.ts", "packages/web/a.ts"),
        ("Go through the config, never process.env", "go(process.env.PORT);\n", "src/config/a.ts", "src/a.ts"),
        ('Never put `"use client"` on a `page.tsx`', '"use client";\n', "app/Map.tsx", "app/docks/page.tsx"),
        ("No `export default` (exception: `page.tsx`)", "export default 1;\n", "app/page.tsx", "app/Map.tsx"),
        ("No `export default`. Exceptions: `*.page.ts`", "export default 1;\n", "src/map.page.ts", "src/map.ts"),
        ("In `src/api/`, never call `ringBell()`", "ringBell();\n", "src/web/a.ts", "src/api/a.ts"),
        ("Never call `ringBell()` in src/api/", "ringBell();\n", "src/web/a.ts", "src/api/a.ts"),
        ("Never call `ringBell()` in billing", "ringBell();\n", "src/rides/a.ts", "src/billing/a.ts"),
        ("Controllers must not call `ringBell()`", "ringBell();\n", "src/a.service.ts", "src/a.controller.ts"),
        ("No `console.log` in production code", "console.log(1);\n", "scripts/seed.ts", "src/a.ts"),
    ],
)
def test_a_ban_holds_only_where_it_says(repo, line, code, allowed, banned):
    assert reminded_paths(repo, many_standards(line), {allowed: code}) == []
    repo.write({banned: code})
    assert [reminder.path for reminder in reminders(repo)] == [banned]


@pytest.mark.parametrize(
    ("finding", "expected"),
    [
        ("- [ ] [AI-Review][LOW] `window.location.reload()` loses the scroll [src/map.ts:4]", ["src/a.ts"]),
        ("- [x] [AI-Review][LOW] Restored `window.location.reload()` on the map [src/map.ts:4]", []),
        ("- [ ] [AI-Review][LOW] The kiosk stays blank without `window.location.reload()` [src/map.ts:4]", []),
    ],
)
def test_among_many_a_finding_comes_back_for_the_code_that_it_blames(repo, finding, expected):
    assert reminded_paths(repo, many_findings(finding), {"src/a.ts": "window.location.reload();\n"}) == expected


@pytest.mark.parametrize(
    ("line", "path", "code"),
    [
        ("Never share state between `it()` blocks in tests", "src/a.test.ts", 'it("rings", () => ring());\n'),
        ("No try-catch inside `job.run()`", "src/a.ts", "job.run(ring);\n"),
        ("Never call `ringBell()` in a loop", "src/a.ts", "ringBell();\n"),
        ("Every server action that books a dock must call `needRider()`", "src/actions/a.ts", '"use server";\n'),
    ],
)
def test_a_standard_whose_condition_only_a_reader_can_tell_stays_away(repo, line, path, code):
    assert reminded_paths(repo, many_standards(line), {path: code}) == []


@pytest.mark.parametrize(
    ("known", "existing", "expected"),
    [
        (standards("Never call `ringBell()`"), "ringBell();\n", []),
        (standards("Never call `ringBell()`"), "// No ringBell() here.\n", ["src/a.ts"]),
        (standards("Never call `ringBell()` outside `src/old/`"), "ringBell();\n", ["src/a.ts"]),
        (lessons("Quiet nights\n\nNever call `ringBell()`."), "ringBell();\n", ["src/a.ts"]),
    ],
)
def test_what_many_files_already_do_breaks_no_standard(repo, known, existing, expected):
    old = {f"src/old/{letter}.ts": existing for letter in "abcdefgh"}
    assert reminded_paths(repo, known | old, {"src/a.ts": "ringBell();\n"}) == expected


def test_a_reminder_names_the_added_line(repo):
    repo.commit({**standards("Never call `ringBell()`"), "src/a.ts": "ringBell();\nstep();\nstep();\n"})
    repo.write({STORY: story(), "src/a.ts": "ringBell();\nstep();\nstep();\nrest();\nringBell(2);\n"})
    assert [reminder.advice for reminder in reminders(repo)] == ["Never call `ringBell()` (line 5 of the changed file)"]
