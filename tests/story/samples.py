"""One story in each format."""

V6 = """\
# Story 2.3: Refund an order

Status: review

## Story

As a shop owner, I want to refund an order, so that a customer gets their money back.

## Acceptance Criteria

1. A paid order can be refunded once.
2. A second refund answers 409.
   - The first refund is kept.
3. The customer gets an email.

## Tasks / Subtasks

- [x] Task 1: Refund service (AC: #1, #2)
  - [x] Create `src/refunds/service.ts`
  - [ ] Test it in src/refunds/service.test.ts
- [ ] Task 2: Email (AC: 3) (deferred to story 2.4)
  - [ ] Write the template

### Review Follow-ups (AI)

- [ ] [AI-Review][Low] Rename the helper

## Dev Notes

```sh
## Tasks
- [ ] not a task
```

## Dev Agent Record

### Completion Notes List

- Uses the shared contracts.

### File List

- `src/refunds/service.ts` (new)
- `src/app/(shop)/orders/[id]/page.tsx` - calls `src/lib/api.ts`
"""

V4 = """\
# Story 1.2: Search

## Status

✅ **Ready for Review**

## Acceptance Criteria

**Given** a catalogue
**When** I search for a word
**Then** I see the products that have it

**Given** no match
**Then** I see a hint

## Tasks / Subtasks

- [x] Index the catalogue (AC: all)

## Dev Agent Record

### File List

| Action | File |
|---|---|
| Added | api/search.py |

## QA Results

### Acceptance Criteria Coverage

1. Covered

### Files Modified During Review

- api/other.py
"""

SPEC = """\
---
title: 'Export : orders'
status: 'in-review' # draft | done
route: 'dispatch'
baseline_commit: '0123abc0123abc0123abc0123abc0123abc01234'
context: []
---

<frozen-after-approval reason="human-owned intent">
## Intent

**Problem:** Owners retype their orders.
</frozen-after-approval>

## Tasks & Acceptance

**Execution:**
- [x] `src/export.ts` -- write the CSV -- one row an order

**Acceptance Criteria:**
- Given two orders, when I export, then the file has two rows

## Implementation Notes

Touched src/other.ts too.
"""

LEAD_TECH = """\
# Story 4 : Panier

## Metadata

- Status: En cours
- Domain: backend

## Critères d'acceptation

### AC1 — Ajout
Le produit est dans le panier.

### AC2 — Retrait
Le panier est vide.

## Plan d'implementation

1. Créer `src/panier.ts`
2. Écrire les tests

## Patterns a appliquer

- Passer par les contrats partagés

## Gates de validation

### Leadtech MCP Gates

- Tool: validate_plan
- Timestamp: 2027-01-01
- must_do:
  - citer les contrats partagés
- red_flags: aucun
- blocking_issues: aucun
- Decision: go

## Dev Agent Record

### Fichiers modifies

- src/panier.ts
"""

RECORD = """\
- Tool: validate_patch (strict, phase 2): block
  - Timestamp: 2027-01-02T10:00:00Z
  - Digest: 9f2c41d07ab3
  - must_do: Name the shared contracts; add an expiry
  - red_flags: `common.todo` x2, `workflow.open-tasks`
  - blocking_issues: none
  - Decision: pending
"""

GUIDANCE = """\
## Patterns a appliquer

- Use the shared contracts. (`backend.contracts`)

## Risques à éviter

- None.

## Gates de validation

- A backend plan names the shared
  contracts. (`backend.shared-contracts`)
"""

STORIES = {"v4": V4, "v6": V6, "spec": SPEC, "lead-tech": LEAD_TECH}
