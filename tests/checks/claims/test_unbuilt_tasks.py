"""Ticked tasks against the code."""

import pytest

from tests.gate import gate
from tests.gates.stories import STORY, begin, story

APP = "import express from 'express';\nconst app = express();\napp.get('/api/v1/orders/:id', (req, res) => res.json({}));\n"
BASE = {"src/app.ts": APP, "src/legacy.ts": "export function oldTotal() {}\n"}
REFUNDS = {"src/app.ts": APP + "app.post('/api/v1/refunds', (req, res) => res.status(409).end());\n"}


def messages(repo, task, files=None, record=""):
    repo.commit(BASE)
    begin(repo)
    repo.write({STORY: story("review", tasks=[task]) + record, "src/tax.ts": "export const netTotal = 1;\n"})
    repo.write(files or {})
    report = gate(repo, STORY)
    return [
        [finding.message.partition(": ")[2] for finding in findings if finding.rule == "workflow.unbuilt-task"]
        for findings in (report.red_flags, report.notes)
    ]


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ("Add `POST /refunds`", "no route serves POST /refunds"),
        ("Task 2: Create the endpoint DELETE /api/orders/:id", "no route serves DELETE /api/orders/:id"),
        ("Créer la route `GET /invoices`", "no route serves GET /invoices"),
        ("Implement `applyCoupon()`", "no code has `applyCoupon`"),
        ("Add `applyCoupon` to the cart", "no code has `applyCoupon`"),
        ("1.2 Create the `CouponForm` component", "no code has `CouponForm`"),
        ("Create a custom hook `useCoupon`", "no code has `useCoupon`"),
        ("Create async function `applyCoupon()`", "no code has `applyCoupon`"),
        ("Return 409 for a paid order", "no code answers with the status 409"),
        ("Return `409 Conflict` if the order is already paid", "no code answers with the status 409"),
        ("Raise HTTPException(404) for an unknown order", "no code answers with the status 404"),
        ("A paid order → 409", "no code answers with the status 409"),
        ("Add `GET /orders/:id` and `POST /refunds`", "no route serves POST /refunds"),
        ("Implement `netTotal()` and `applyCoupon()`", "no code has `applyCoupon`"),
        ("Create the server action `applyCoupon`", "no code has `applyCoupon`"),
        ("Return 404 if not found", "no code answers with the status 404"),
        ("Respond 404 for an unknown order", "no code answers with the status 404"),
        ("Reject an empty cart with 422", "no code answers with the status 422"),
        ("Add the `/api/refunds` endpoint", "no route serves /api/refunds"),
        ("Add an endpoint to pay back: `POST /refunds`", "no route serves POST /refunds"),
        ("In `src/tax.ts`, add `applyCoupon()`", "no code has `applyCoupon`"),
        ("Remove the `GET /api/v1/orders/{id}` route", "GET /api/v1/orders/{id} is still served by src/app.ts:3"),
        ("Remove the old `src/legacy.ts` module", "src/legacy.ts still exists"),
        ("Delete `src/legacy.ts`", "src/legacy.ts still exists"),
        ("`src/legacy.ts` -- DELETE, nothing imports it", "src/legacy.ts still exists"),
        ("`src/tax.ts` -- Add `applyCoupon()` -- buyers ask for it", "no code has `applyCoupon`"),
        ("Add `couponSchema = z.string().optional()`", "no code has `couponSchema`"),
        ("Add applyCoupon to the cart", "no code has `applyCoupon`"),
        ("Implement ApplyCoupon(cart, code)", "no code has `ApplyCoupon`"),
        ("Create CouponBanner component", "no code has `CouponBanner`"),
        ("Implement CouponService with a cache", "no code has `CouponService`"),
        ("Added `<CouponBanner />` above the list", "no code has `CouponBanner`"),
        ("Add the nullable column `expires_at TIMESTAMPTZ`", "no code has `expires_at`"),
        ("AC2 — Composant `CouponBanner`", "no code has `CouponBanner`"),
        ("Criar o método `aplicarCupom()`", "no code has `aplicarCupom`"),
        ("Remove `oldTotal` from `src/legacy.ts`", "`oldTotal` is still in src/legacy.ts:1"),
        ("Remove the unused `oldTotal()` helper", "`oldTotal` is still in src/legacy.ts:1"),
    ],
)
def test_a_promise_that_the_code_does_not_keep(repo, task, message):
    assert messages(repo, task) == [[message], []]


@pytest.mark.parametrize(
    ("task", "files"),
    [
        ("Add `POST /refunds`", REFUNDS),
        ("Add GET /orders/{orderId}", {}),
        ("Call POST /v1/charges of the provider", {}),
        ("Add a button that sends POST /refunds", {}),
        ("Return 409 for a paid order", REFUNDS),
        ("Return 409 for a paid order", {"src/errors.py": "code = status.HTTP_409_CONFLICT\n"}),
        ("Return 404 rows at most", {}),
        ("The gateway already answers 429", {}),
        ("Return 422 for an empty cart", {"src/main.py": "from fastapi import FastAPI\n"}),
        ("Add `applyCoupon()` if missing", {}),
        ("Add the `/api/v1/refunds` endpoint", REFUNDS),
        ("Add the `/pricing` page", {}),
        ("Add WebSocket support", {}),
        ("Add a call to `applyCoupon()`", {}),
        ("`src/legacy.ts` -- Remove the logging", {}),
        ("Add `GET /pricing`", {"next.config.js": "", "app/pricing/page.tsx": "export default function Page() {}\n"}),
        ("Add `netTotal()`, unlike `applyCoupon()`", {}),
        ("Remove `GET /api/v1/orders/latest`", {}),
        ("Remove `GET /api/v1/orders/:id` from the client", {}),
        ("Remove `GET /api/v1/orders/{id}`", {"src/app.ts": APP.replace("app.get", "app.put")}),
        ("Implement `net_total()`", {}),
        ("Create the `CouponForm` component", {"src/coupon-form.vue": "<template><form /></template>\n"}),
        ("Add `applyCoupon()` if needed", {}),
        ("Delete `src/legacy.ts`", {"src/legacy.ts": None}),
        ("Remove the logging from `src/legacy.ts`", {}),
        ("Remove `src/legacy.ts` from the barrel", {}),
        ("Remove `oldTotal` from the checkout page", {}),
    ],
)
def test_a_promise_that_is_kept_or_is_none(repo, task, files):
    assert messages(repo, task, files) == [[], []]


@pytest.mark.parametrize(("task", "files"), [("Add `netOrderTotal()`", {}), ("Add POST /paybacks", REFUNDS)])
def test_what_may_be_built_under_another_name_is_a_note(repo, task, files):
    flags, notes = messages(repo, task, files)
    assert (flags, len(notes)) == ([], 1)


def test_the_completion_notes_may_say_what_took_its_place(repo):
    record = "\n### Completion Notes\n\n`applyCoupon` was folded into the total.\n"
    assert messages(repo, "Implement `applyCoupon()`", record=record) == [[], []]


@pytest.mark.parametrize(
    ("task", "note"),
    [
        ("Implement `applyCoupon()`", "Added `applyCoupon` with its checks; the tax is not rounded."),
        ("Delete `src/legacy.ts`", "Deleted `src/legacy.ts`."),
    ],
)
def test_a_note_that_repeats_the_claim_is_no_excuse(repo, task, note):
    flags, _ = messages(repo, task, record=f"\n### Completion Notes\n\n{note}\n")
    assert len(flags) == 1


@pytest.mark.parametrize(
    "mention",
    [
        "// TODO: applyCoupon",
        "/** See applyCoupon. */",
        "// export function applyCoupon() {}",
        "throw new Error('TODO: applyCoupon');",
    ],
)
def test_a_name_in_a_comment_or_a_to_do_is_not_built(repo, mention):
    files = {"src/cart.ts": f"{mention}\nexport const cart = [];\n"}
    assert messages(repo, "Implement `applyCoupon()`", files) == [["no code has `applyCoupon`"], []]


def test_what_another_task_promises_is_no_stand_in(repo):
    flags, _ = messages(repo, "Add `netTotal()` and `grossNetTotal()`")
    assert flags == ["no code has `grossNetTotal`"]


def test_what_a_long_file_may_do_inline_is_a_note(repo):
    files = {"src/cart.ts": "// The coupon applies here.\n// We apply it once.\n" + "step();\n" * 40}
    assert messages(repo, "Implement `applyCoupon()`", files) == [[], ["no code has `applyCoupon`"]]
