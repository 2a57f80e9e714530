domain: workflow

blocking_rules:
  - id: workflow.open-tasks
    phase: 3
    title: The story still has open tasks
    why: A story in review says that its work is finished. An open box is work that was skipped, or a record nobody kept.
    fix: Finish and tick each task, or write on it that it is deferred and to which story.
    keywords: [open tasks, unfinished, tâches ouvertes, inachevé]
    match:
      changed: {story: true, check: claims.open_tasks}
    examples:
      bad:
        - story: &story docs/stories/1.2.cart.md
          files:
            docs/stories/1.2.cart.md: |
              ## Tasks
              - [x] Add the cart
              - [ ] Test the cart
      good:
        - story: *story
          files:
            docs/stories/1.2.cart.md: |
              ## Tasks
              - [x] Add the cart
              - [ ] Add coupons (deferred to story 1.3)
              ### Review Follow-ups (AI)
              - [ ] Rename the helper
              ## Definition of Done
              - [ ] Deployed

  - id: workflow.phantom-file
    phase: 3
    title: The File List names a file that does not exist
    why: Reviewers read the File List as proof of work, and agents list files, often tests, that they never wrote.
    fix: Write the file, or correct its entry in the File List.
    keywords: [file list, fichiers modifiés]
    match:
      changed: {story: true, check: listed_files.phantom}
    examples:
      bad:
        - story: *story
          files:
            docs/stories/1.2.cart.md: "### File List\n- src/cart.ts\n- src/cart.test.ts\n"
            src/cart.ts: &cart "export const cart = [];\n"
      good:
        - story: *story
          base: {web/src/basket.ts: *cart}
          files:
            docs/stories/1.2.cart.md: "### File List\n- src/cart.ts\n- web/src/basket.ts\n- web/src/*.ts\n"
            web/src/cart.ts: *cart
            web/src/basket.ts: ~

red_flags:
  - id: workflow.unlisted-file
    title: The File List omits changed source files
    why: A review that follows the File List never sees them, and they are often changes that nobody asked for.
    fix: Add them to the File List, or take them out of this story.
    keywords: [file list, fichiers modifiés]
    match:
      changed: {story: true, check: unlisted_files.unlisted}
    examples:
      bad:
        - story: *story
          files:
            docs/stories/1.2.cart.md: "### File List\n- src/cart.ts\n"
            src/cart.ts: *cart
            src/auth.ts: "export const open = true;\n"
      good:
        - story: *story
          files:
            docs/stories/1.2.cart.md: "### File List\n- src/{cart,total}.ts\n"
            src/cart.ts: *cart
            src/total.ts: "export const total = 0;\n"
            pnpm-lock.yaml: "lockfileVersion: 9\n"

  - id: workflow.ticked-task-unchanged
    title: A ticked task's file did not change
    why: The task says to create or change this file, so it was ticked without being done, or done somewhere else.
    fix: Do the task, or say in the completion notes why its file did not need the change.
    keywords: [ticked task, tâche cochée]
    match:
      changed: {story: true, check: listed_files.unchanged_target}
    examples:
      bad:
        - story: *story
          base: {src/total.ts: "export const total = 0;\n"}
          files:
            docs/stories/1.2.cart.md: "## Tasks\n- [x] Add the tax in `src/total.ts`\n"
            src/cart.ts: *cart
      good:
        - story: *story
          base: {src/total.ts: "export const total = 0;\n"}
          files:
            docs/stories/1.2.cart.md: |
              ## Tasks
              - [x] Create `src/cart.ts`, modelled on `src/total.ts`
              - [x] Check that `src/total.ts` still compiles
              - [x] Update `src/total.ts` if needed
            src/cart.ts: *cart

  - id: workflow.no-test-changed
    title: The story changes source and no test
    why: Nothing shows that its criteria are met, and nothing will tell when they stop being met.
    fix: Add a test that fails without this change.
    keywords: [untested, sans test]
    match:
      changed: {story: true, check: listed_files.untested}
    examples:
      bad:
        - story: *story
          files: {docs/stories/1.2.cart.md: "Status: review\n", src/cart.ts: *cart}
      good:
        - story: *story
          files: {docs/stories/1.2.cart.md: "Status: review\n", src/cart.ts: *cart, src/cart.test.ts: "test(cart);\n"}
        - story: *story
          files: {docs/stories/1.2.cart.md: "Status: review\n", src/cart.css: "a { color: red }\n"}

  - id: workflow.criteria-edited
    title: The approved requirements were edited during implementation
    why: An agent that cannot meet a criterion can reword it, and the review then checks the code against the new words.
    fix: Restore the approved text, or have the story's owner confirm the new one.
    keywords: [frozen, criteria edited, critères modifiés]
    match:
      changed: {story: true, check: claims.criteria_edited}
    examples:
      bad:
        - story: *story
          base: &approved
            docs/stories/1.2.cart.md: "Status: ready\n## Acceptance Criteria\n- [ ] The cart opens in 1 s\n"
          files:
            docs/stories/1.2.cart.md: "Status: review\n## Acceptance Criteria\n- [x] The cart opens in 5 s\n"
        - story: *story
          base:
            docs/stories/1.2.cart.md: "Status: ready\n<frozen-after-approval>\nNever lose a cart\n</frozen-after-approval>"
          files:
            docs/stories/1.2.cart.md: "Status: done\n<frozen-after-approval>\nRarely lose a cart\n</frozen-after-approval>"
      good:
        - story: *story
          base: *approved
          files:
            docs/stories/1.2.cart.md: "Status: review\n## Acceptance Criteria\n- [x] The cart opens in **1 s** ✅\n"

  - id: workflow.status-mismatch
    title: The story and the sprint file disagree
    why: BMAD picks the next story to build or review from sprint-status.yaml, so this one is skipped or done twice.
    fix: Give the story the same status in its file and in sprint-status.yaml.
    keywords: [sprint status, statut du sprint]
    match:
      changed: {story: true, check: claims.status_mismatch}
    examples:
      bad:
        - story: *story
          base: {docs/stories/sprint-status.yaml: "development_status:\n  1-2-cart: ready-for-dev\n"}
          files: {docs/stories/1.2.cart.md: "Status: review\n"}
      good:
        - story: *story
          base: &sprint {docs/stories/sprint-status.yaml: "development_status:\n  1-2-cart: review\n"}
          files: {docs/stories/1.2.cart.md: "Status: Ready for Review\n"}
        - story: *story
          base: *sprint
          files: {docs/stories/1.2.cart.md: "---\nstatus: done\nroute: oneshot\n---\n"}

  - id: workflow.gate-record
    title: The story reaches review with no gate record for this code
    why: The record is the reviewer's only sign that the gate ran, and that it ran on the code under review.
    fix: Paste this result's gate_record under `Leadtech MCP Gates`, or run `leadtech check --story FILE --record`.
    keywords: [gate record, traceability, traçabilité]
    match:
      changed: {story: true, check: claims.no_gate_record}
    examples:
      bad:
        - story: *story
          files: {docs/stories/1.2.cart.md: "Status: review\n", src/cart.ts: *cart}
        - story: *story
          files:
            docs/stories/1.2.cart.md: "Status: review\n\n- Tool: validate_patch: pass\n  - Digest: 000000000000\n"
            src/cart.ts: *cart
      good:
        - story: *story
          files: {docs/stories/1.2.cart.md: "Status: in-progress\n", src/cart.ts: *cart}
        - story: *story
          files:
            docs/stories/1.2.cart.md: "Status: review\n\n- Tool: validate_patch\n- Decision: go\n"
            src/cart.ts: *cart
