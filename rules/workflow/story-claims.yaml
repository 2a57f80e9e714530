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
    words:
      # A step that waits for a human or for a deployment. It is not open at review, and is a note once the story is done.
      # In this list and the next two, `^` is where the words start, after a label such as "Task 2:".
      manual_steps:
        # The word must be about a check or a set-up. "Manually entered prices" are a feature.
        - '\b(manual|visual|manuel|visuel)\w*\W+(\S+ ){0,3}?(test|check|verif|vérif|valid|confirm|review|inspect|qa\b|run|trigger|appl|deploy|config|set\W?up|step|task|action|walk|regression|pass\b|smoke|audit|compar|browser|e2e)'
        - '\b(test|check|verif|vérif|valid|confirm|review|revue|recette|inspect|qa\b|run|appl|deploy|config|contrôl|comparer|étape|action).*\b((manual|visual)(ly|mente)?|(manuel|visuel)(le)?(s|ment)?)\b'
        - '(^|[(\[])\W*(manual|visual|manuel|visuel)\w*\W*?[:)\],—]|\b(manually|manuellement|manualmente|by hand|à la main)\W*($|(in|on|via|dans|sur)\b)|ручн|手动'
        - '\b(in|on|dans|sur) (a |the |le |un )?(real )?(browser|navigateur|device|appareil|staging|production)\b'
        - '\b(user|human) action\b|\bsign-?off\b|\bsmoke[ -]test|\blocalhost:\d'
        - '^(deploy|déployer|commit|push|merge|navigate|naviguer)\b|\b(post|after|après)[ -](deploy|déploiement|merge)'
        - '\b(run|apply|appliquer|exécuter|lancer) (the |la )?migrations?\b|\bdb push\b|\b(supabase|stripe|vercel) dashboard'
      # A step that runs or looks at finished work. Where only such steps are open, the finding is a note.
      checking: ['^(verify|confirm|check|run|vérifier|confirmer|tester|lancer|validation|verification|qa)\b', '^(re)?start\b.*`(npm|npx|pnpm|yarn|bun|docker|make) ']
      # A task that starts so builds something, whatever else it says.
      building: ['^(add|create|implement|build|write|render|show|display|handle|support|ajouter|créer|implémenter|écrire|afficher)\b']
      # The last few open boxes of a long story are a note, unless they stand for these.
      tests: &tests
        - '\b(add|write|create|implement|update|ajouter|écrire|créer)\b[^.:]{0,40}\b(tests|regression test)\b'
        - '\b(unit|integration|e2e|component) tests?\b|\btests? (unitaires?|d.intégration|e2e)\b'
        - '\.(test|spec)\.[jt]sx?\b|\btest_\w+\.py\b'
      # How the completion notes put off a task that they name by its number.
      set_aside: ['\b(deferred|postponed|descoped|out of scope|moved to story|reportée?s?|différée?s?)\b']
    examples:
      bad:
        - story: &story docs/stories/1.2.cart.md
          files:
            docs/stories/1.2.cart.md: |
              ## Tasks
              - [x] Add the cart
              - [ ] Test the cart
        - story: *story
          files:
            docs/stories/1.2.cart.md: |
              Status: review
              ## Tasks
              - [x] Add the cart
              - [ ] Manually entered prices keep two decimals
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
        - story: *story
          files:
            docs/stories/1.2.cart.md: |
              Status: review
              ## Tasks
              - [x] Add the cart
              - [ ] Manual check on a phone

  - id: workflow.phantom-file
    phase: 3
    title: The File List names a file that does not exist
    why: Reviewers read the File List as proof of work, and agents list files, often tests, that they never wrote.
    fix: Write the file, or correct its entry in the File List.
    keywords: [file list, fichiers modifiés]
    match:
      changed: {story: true, check: listed_files.phantom}
    words:
      # On an entry or on the label of its group, they say that the file was only used, or only may change.
      no_change: &no-change
        - '\b(unchanged|untouched|unmodified|not (modified|changed|touched)|no (\w+ )?(changes?|modifications?|edits?)|already|pre-?existing)\b|\bexisting( files?)?\W*$|\(existing'
        - '\b(re-?used|used|referenced?s?|read[ -]only|verified|reviewed|validated|dependencies|related)\b'
        - '\b(inchangé|non modifié|réutilisé|vérifié|existant|déjà)e?s?\b|\baucune? (modif|chang)'
        - '^\W*\[ \]|^\W*modify\W*\||\b(to modify|à modifier)\W*:|\b(possibly|if (needed|necessary)|si)\b'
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
            docs/stories/1.2.cart.md: "### File List\n- src/cart.ts\n- web/src/basket.ts\n- web/src/*.ts\n- web/src/api.ts (generated, ignored by git)\n- web/src/types.ts (gitignore)\n"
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
    words:
      # A list that omits only these gets a note.
      without_logic: ['\.(d\.ts|s?css|html)$', '/(index\.ts|__init__\.py)$']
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

  - id: workflow.listed-file-unchanged
    title: The File List names a file that the story did not change
    why: Reviewers read the File List as proof of work, so the change that it describes passes for done.
    fix: Make the change, or take the entry out of the File List.
    keywords: [file list, fichiers modifiés]
    match:
      changed: {story: true, check: listed_files.unchanged}
    words:
      no_change: *no-change
      # Where the story's start is a guess, only an entry that says so is more than a note.
      edits: ['\b(modifi|updated?\b|add(ed|s)?\b|extend|enhanced|register|ajout|mise? à jour)']
      new_file: ['(?m)(^|[(\[|*:#—-])\s*(new|created?|nouveaux?|créée?s?|créer)( (files?|fichiers?))?\s*([)\]|*:,]|$)|\b(files|fichiers) (created|créés)\W*$']
    examples:
      bad:
        - story: *story
          base: &total {src/total.ts: "export const total = 0;\n"}
          files:
            docs/stories/1.2.cart.md: "### File List\n- src/cart.ts\n- src/total.ts (adds the tax)\n"
            src/cart.ts: *cart
      good:
        - story: *story
          base: *total
          files:
            docs/stories/1.2.cart.md: "### File List\n- src/cart.ts\n\n**Reused:**\n- src/total.ts\n"
            src/cart.ts: *cart
        - story: *story
          base: *total
          files:
            docs/stories/1.2.cart.md: "### File List\n- src/cart.ts\n- src/total.ts (untouched)\n"
            src/cart.ts: *cart

  - id: workflow.ticked-task-unchanged
    title: A ticked task's file did not change
    why: The task says to create or change this file, so it was ticked without being done, or done somewhere else.
    fix: Do the task, or say in the completion notes why its file did not need the change.
    keywords: [ticked task, tâche cochée]
    match:
      - changed: {story: true, check: listed_files.unchanged_target}
      - changed: {story: true, check: ticked_names.unchanged}
    words:
      # Plain words that a framework or a convention puts in a file's name. They do not tell one file from another.
      fixed_names: [index, init, page, route, test, spec, use]
      # All that a task says between its label and the name of the component, class or function that it changes.
      editing:
        - '^(update|modify|extend|refactor|fix|modifier|étendre|corriger|mettre à jour)( (the|le|la|component|composant))*\W*$'
        - '^(add|implement|render|show|display|ajouter|afficher) [^:;—]{1,80} (to|in|into|on|dans|à|au|sur)( (the|le|la|component|composant))*\W*$'
        - '^(remove|retirer|supprimer) [^:;—]{1,80} (from|de|du)( (the|le|la|component|composant))*\W*$'
      # Such a task may be met with the thing as it is.
      no_edit: ['\b(tests?|mocks?|if|unless|or|already|instead|unchanged|no changes?|not needed|si|ou|déjà)\b']
    examples:
      bad:
        - story: *story
          base: {src/total.ts: "export const total = 0;\n"}
          files:
            docs/stories/1.2.cart.md: "## Tasks\n- [x] Add the tax in `src/total.ts`\n"
            src/cart.ts: *cart
        - story: *story
          base: {src/total.ts: "export const netTotal = () => 0;\n"}
          files:
            docs/stories/1.2.cart.md: "## Tasks\n- [x] Update `netTotal()` to add the tax\n"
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
    applies_when: [test-harness]
    match:
      changed: {story: true, check: listed_files.untested}
    words:
      # The title of a story that sets up, deploys, documents or verifies.
      needs_no_test:
        - '^\W*(story\b[^:—]{0,12}[:—-]\W*)?(set[ -]?up|initiali[sz]|configur|install|deploy|déplo|upgrade|document|verif|audit|spike|mise en place)'
        - '\b(scaffold\w*|monorepo|infrastructure|ci/?cd|docker\w*|(project|environment) (set[ -]?up|initiali[sz]ation)|(verification|documentation)[ -]only)\b'
      # A task that writes tests,
      test_tasks: *tests
      # unless it only runs them, or says that there are none.
      test_runs:
        - '\b(run|ran|pass(es|ing)?|existing|verify|confirm|manual\w*|no|not|none|if)\b'
        - '\b(lancer|exécuter|passent|existants|vérifier|manuels?|aucun|pas|si)\b'
      # The story says why it has no test.
      reasons:
        - '\b(no|without|pas de|aucun|sans) (\w+ ){0,2}tests?\b|\btests? (\w+ ){0,2}(not (required|needed)|deferred)'
        - '\bmanual(ly)? (test|verif|qa|check)|\b(tests?|vérification|validation|qa) (manuel|visuel)'
      # Nothing in these files can be tested by itself.
      declarative_files: ['\.(s?css|sass|less|html|d\.ts|sql|prisma|graphql|tf)$']
      # A story that is mostly these gets a note, unless it ticks tests.
      views: ['\.(tsx|jsx|vue|svelte)$']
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
    words:
      # Such a word at the end of a criterion says that it is met, and is no edit.
      met: [done, met, pass, passed, complete, completed, verified, implemented, ok, fait, valide]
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
    applies_when: [adopted-gate]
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
