import pytest

from leadtech_bmad_mcp.advice.bullets import count_tokens
from leadtech_bmad_mcp.advice.checklist import make_checklist
from leadtech_bmad_mcp.gates.stories import load_story
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import open_project
from leadtech_bmad_mcp.story.reader import read_story

PATH = "docs/stories/2.4.refunds.md"
STORY = """\
# Story 2.4: Refunds

Status: in-progress

## Acceptance Criteria

1. A refund restocks each item of the order in its warehouse.
2. The customer gets a receipt by email for each refund.

## Tasks / Subtasks

- [x] Restock the items (AC: 1)
"""
SERVER = """\
import express from "express";
import { requireUser } from "./auth";
const app = express();
app.get("/orders", requireUser, (req, res) => res.json([]));
"""
BEFORE = {
    "package.json": '{"dependencies": {"express": "4"}}',
    "src/auth.ts": "export function requireUser(req, res, next) { return req.user ? next() : res.sendStatus(401); }\n",
    "src/server.ts": SERVER,
    "migrations/001_orders.sql": "CREATE TABLE orders (id int, note text);\n",
    "CLAUDE.md": "## Rules\n\n- Never call `Date.now()`; use the injected clock.\n"
    "- Every warehouse restock must go through `withLedger()`\n",
}
RESTOCK = """\
export function restockOrder(order, warehouse) {
  for (const item of order.items) warehouse.restock(item, Date.now());
  return eval(order.note);
}
"""
WORK = {
    "src/restock.ts": RESTOCK,
    "src/restock.test.ts": 'it("restocks each item in its warehouse", () => expect(restockOrder(order)).toBe(1));\n',
    "src/server.ts": SERVER
    + 'app.post("/refunds", requireUser, (req, res) => res.json({}));\n'
    + 'app.delete("/refunds/:id", (req, res) => res.json({}));\n',
    "migrations/002_refunds.sql": "ALTER TABLE orders ADD COLUMN refunded_at timestamptz;\n",
}


def checklist_of(repo, role="reviewer", **options):
    project = open_project(repo.root)
    return make_checklist(project, role, load_story(project, repo.root / PATH), **options)


def item_with(checklist, text):
    [item] = [item for item in checklist.items if text in item]
    return item


@pytest.fixture
def worked(repo):
    repo.commit(BEFORE)
    repo.write(WORK | {PATH: STORY})
    return repo


def test_it_says_where_to_look_in_the_change(worked):
    checklist = checklist_of(worked)
    carried, forgotten = checklist.items[:2]
    assert carried.startswith("AC 1: A refund restocks each item of the order in its warehouse. → `src/restock.ts:")
    assert carried.endswith("; test `src/restock.test.ts:1`")
    assert forgotten.endswith("**no changed file or test seems to carry it**")
    assert "guarded by `requireUser`" in item_with(checklist, "New route `POST /refunds`")
    assert "**no guard**" in item_with(checklist, "New route `DELETE /refunds/{id}`")
    assert "New route `GET /orders`" not in checklist.markdown
    assert "adds `orders.refunded_at`" in item_with(checklist, "Migration `migrations/002_refunds.sql`")
    assert item_with(checklist, "injected clock").startswith("Open flag at `src/restock.ts:2`")
    assert item_with(checklist, "withLedger").startswith("Reminder for `src/restock.ts`")
    assert item_with(checklist, "`common.dynamic-code`").startswith("Open flag at `src/restock.ts:3`")


def test_what_the_gate_has_checked_is_left_out(worked):
    markdown = checklist_of(worked).markdown
    for checked in ("gate record has no", "File List and the diff", "is skipped", "This fault is not in the diff"):
        assert checked not in markdown


def test_committed_work_is_found_and_the_pasted_result_is_no_part_of_the_story(worked):
    worked.commit({})
    checklist = checklist_of(worked)
    assert "`src/restock.ts:" in checklist.items[0]
    assert read_story(f"{STORY}\n{checklist.markdown}").text.strip() == STORY.strip()


def test_a_story_that_has_not_begun_is_not_given_the_work_of_others(repo):
    repo.commit(BEFORE | {PATH: STORY.replace("in-progress", "ready-for-dev")})
    base = repo.git("rev-parse", "HEAD").strip()
    repo.commit(WORK)
    assert "No code was found" in checklist_of(repo).markdown
    assert "`src/restock.ts:" in checklist_of(repo, base=base).items[0]
    with pytest.raises(LeadtechError, match="nowhere"):
        checklist_of(repo, base="nowhere")


def test_a_change_that_cannot_be_read_is_reported(worked):
    worked.write({PATH: f"---\nbaseline_commit: {'ab12' * 10}\n---\n{STORY}"})
    checklist = checklist_of(worked)
    assert "baseline_commit" in checklist.unread[0].reason
    assert checklist.items[0].startswith("AC 1 ")


def test_twenty_long_criteria_are_quoted_whole_or_named(worked):
    texts = [f"Case {number}: {'a refund restocks each item in its warehouse, ' * 6}ends." for number in range(1, 21)]
    criteria = "".join(f"{number}. {text}\n" for number, text in enumerate(texts, 1))
    worked.write({PATH: f"# Story 2.4: Refunds\n\nStatus: in-progress\n\n## Acceptance Criteria\n\n{criteria}"})
    checklist = checklist_of(worked)
    assert count_tokens(checklist.markdown) <= 900
    for number, text in enumerate(texts, 1):
        assert checklist.items[number - 1].startswith((f"AC {number} → ", f"AC {number}: {text} → "))
    assert "**no guard**" in checklist.markdown
    assert checklist.items[-1].startswith("Cut to fit 900 tokens. AC ")


def test_text_alone_needs_no_repository(tmp_path):
    checklist = make_checklist(open_project(tmp_path), "reviewer", read_story(STORY))
    assert checklist.items[1].endswith("The customer gets a receipt by email for each refund.")
    assert checklist.unread == []


def test_a_note_to_do_it_later_carries_no_criterion(worked):
    worked.write({"src/restock.ts": f"{RESTOCK}// TODO: the customer gets a receipt by email\n"})
    assert checklist_of(worked).items[1].endswith("seems to carry it**")


def test_a_criterion_that_names_a_route_leads_to_its_handler(worked):
    worked.write({PATH: STORY.replace("The customer gets a receipt by email", "`DELETE /refunds/:refundId` annuls")})
    assert "→ `src/server.ts:6`" in checklist_of(worked).items[1]
