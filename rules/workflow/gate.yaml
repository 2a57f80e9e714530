domain: workflow

blocking_rules:
  - id: workflow.artefacts-only
    title: The claimed implementation has no code
    why: An agent can tick every task and move a story to review without changing the product.
    fix: Implement the story. If its code is already committed, give the commit before that work as the base.
    keywords: [implementation, artefacts, artefact BMAD, code source]
    match:
      changed: {check: artefacts.nothing_implemented}
    # A story that was approved as documents or verification only gets a red flag. No task of it may change code.
    words:
      # It says so. "No code changes to the API" speaks of one part, so the first two must be a sentence by themselves.
      no_code:
        - '(^[\W\d]*|[.:]\W* |\b(story|spike) \w+ )no ((production|application|source|new) )?code( changes?| modifications?)?(( is| are| will be)? (required|needed|expected|written|changed))?( (in|for|by) this story)?\W*([.;:()|–—]| - |$)'
        - '(^[\W\d]*|[.:]\W* )(aucune?|pas de|sans) ((modification|changement)s? d[eu] )?code( (requise?|attendue?|nécessaire))?\W*([.;:()|–—]|$)'
        - '\b(docs?|documentation|verification|research|analysis|audit)[- ]only (story|spike)\b'
        - '(^|\bstory is |\btype\W+)\W*(docs?|documentation|verification|research)[- ]only\W*([.;:,]|$)'
        - '\b(documentation|vérification) (uniquement|seulement)\b'
      # With such a title it gets only a note.
      verification_titles:
        - '\b(verification|validation)[- ](only|uniquement|seulement)\b'
        - '\b(deployment|déploiement) (&|and|et) verification\W*$'
      # Or each of its tasks changes a document, or starts with one of these after its label.
      no_code_tasks:
        - '^(manually )?(verify|confirm|document|review|audit|research|investigate|evaluate)\b'
        - '^(vérifier|confirmer|documenter|relire|auditer|étudier|évaluer|rédiger)\b'
        - '^(update|write)\b.*\b(document|documentation|prd|adr)\W*(\(.*)?$'
    examples:
      bad:
        - story: docs/stories/1.2.cart.md
          base: {docs/stories/1.2.cart.md: "Status: in-progress\n"}
          files:
            docs/stories/1.2.cart.md: "Status: review\n"
            _bmad-output/implementation-artifacts/sprint-status.yaml: "1-2-cart: review\n"
      good:
        - story: docs/stories/1.2.cart.md
          files: {docs/stories/1.2.cart.md: "Status: review\n", src/cart.ts: "export const cart = [];\n"}
        - story: docs/stories/1.3.runbook.md
          files: {docs/stories/1.3.runbook.md: "Status: review\n", docs/runbook.md: "# Restoring a backup\n"}
        - files: {docs/stories/1.4.search.md: "Status: draft\n"}

red_flags:
  - id: workflow.override-added
    title: The change adds an override
    why: An override is a human's decision. An agent that writes one opens its own gate.
    fix: Have a reviewer confirm that a human made this override.
    keywords: [override, dérogation]
    match:
      regex: '\bfingerprint["'']?\s*:'
      within: code-and-strings
      kinds: [tooling]
      files: [.leadtech/overrides.yaml]
    examples:
      bad:
        - {path: .leadtech/overrides.yaml, code: "overrides:\n  - fingerprint: 9f2c41d07ab3\n"}
      good:
        - {path: .leadtech/overrides.yaml, was: "overrides:\n  - fingerprint: 9f2c41d07ab3\n", code: "overrides: []\n"}
