domain: workflow

red_flags:
  - id: workflow.open-review-finding
    title: The story is done, and its review is still open
    why: Nobody reads a finished story again, so a serious finding that is left in it ships.
    fix: Fix the finding and tick it, or write on it why it is dismissed or to which story it is deferred.
    keywords: [review finding, changes requested, revue de code, constat de revue]
    match:
      changed: {story: true, check: open_review.open_findings}
    words:
      # A review that wants no second look is never rewritten, so its request for changes is only a note.
      no_second_review: ['\bre-?review( required| needed)?\W+(no|not (required|needed))\b|\bno re-?review\b|\bsans nouvelle revue\b']
      # The outcome's own line says that the changes were made.
      changes_made: ['([(,—>→-]|\b(all|now|and|puis|et)) ?(fixed|resolved|addressed|applied|(corrig|résolu|appliqu)[ée]*s?)\b']
    examples:
      bad:
        - story: &story docs/stories/1.2.cart.md
          files:
            docs/stories/1.2.cart.md: |
              Status: done
              ### Review Follow-ups (AI)
              - [ ] [AI-Review][High] Any buyer can read another's cart [src/cart.ts:12]
        - story: *story
          files:
            docs/stories/1.2.cart.md: |
              Status: done
              ## Senior Developer Review (AI)
              **Outcome:** Changes Requested
      good:
        - story: *story
          files:
            docs/stories/1.2.cart.md: |
              Status: done
              ## Senior Developer Review (AI)
              **Outcome:** Changes Requested (all addressed)
        - story: *story
          files:
            docs/stories/1.2.cart.md: |
              Status: done
              ## Senior Developer Review (AI)
              **Outcome:** Changes Requested
              ### Action Items
              - [x] [High] Any buyer can read another's cart [src/cart.ts:12]
              - [ ] [Low] Rename the helper
        - story: *story
          files:
            docs/stories/1.2.cart.md: |
              Status: review
              ### Review Follow-ups (AI)
              - [ ] [AI-Review][High] Any buyer can read another's cart [src/cart.ts:12]
