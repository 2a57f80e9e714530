domain: workflow

red_flags:
  - id: workflow.uncovered-criterion
    title: No task covers this criterion
    why: The builder works through the tasks, so a criterion that none of them cites is not built.
    fix: Add a task for the criterion, or cite it from the task that meets it.
    keywords: [criteria coverage, couverture des critères]
    match:
      - plan:
          unless: [&detailed '(\S.*\n\s*){22}']
          check: plans.uncovered_criteria
      # In a detailed story, a task or a note mostly meets the criterion in other words, and only the citation lacks.
      - level: note
        plan: {when: [*detailed], check: plans.uncovered_criteria}
    words:
      needs_no_task:
        # It asks that something stays as it is.
        - '^\W*(and |et )?(no (new|change)|nothing|aucune? (nouve|change|modif))'
        - 'regression|unchanged|inchangé|\b(not|pas) (be )?(modifi|chang|touch)\w*\W*$|\b(already|déjà)\b'
        # It is not part of this story.
        - 'out[- ]of[- ]scope|hors scope|non-goals?|deferred|~~'
        # Every change must meet it.
        - '\b(lint|typecheck)\b|existing tests|tests existants'
      # A criterion that starts as a precondition and states no outcome is one step of a scenario.
      preconditions: ['^\W*(given|when|étant donné|quand|lorsque)\b']
      outcomes: ['\b(then|alors)\b|, \w']
      # In a long criterion, these mostly describe what stays as it is.
      stays_as_is: ['\b(no|not|nothing|never|existing|remains?|pas|jamais|aucune?|existante?s?|reste(nt)?)\b']
    examples:
      bad:
        - |
          ## Acceptance Criteria
          1. An order can be refunded.
          2. The customer gets an email.
          ## Tasks
          - [ ] Add the refund service (AC: 1)
      good:
        - |
          ## Acceptance Criteria
          1. An order can be refunded.
          2. The customer gets an email.
          3. No regression in checkout.
          ## Tasks
          - [ ] Add the refund service (AC: #1-#2)
        - |
          ## Acceptance Criteria
          1. An order can be refunded.
          ## Tasks
          - [ ] Add the service

  - id: workflow.no-test-planned
    title: The plan has no test
    why: Tests that are not in the plan are not written, and then nothing shows that the criteria are met.
    fix: Add a task that tests each criterion, and name the test file.
    keywords: [test plan, plan de test]
    applies_when: [test-harness]
    match:
      - plan:
          when:
            - &builds '\b(add|create|implement|build|write|update|fix|change|refactor|expose|new |ajout|créer|implément|modifi|corrig)'
            - &logic '\b(endpoints?|services?|controllers?|contrôleurs?|handlers?|webhooks?|api routes?|payments?|paiements?|auth\w*|calcul\w*|parser?)\b|\b(get|post|put|patch|delete) \W?/\w'
          unless:
            - &tests '(\b|_)(test(s|ed|ing|er|es|e|ar)?|tdd|e2e|vitest|jest|pytest|playwright|cypress|qa)(\b|_)'
            - &other-tests '\.spec\.|тест|测试|테스트|^\W*(verification|vérification|validation)\W*$'
            # A story whose title says that it sets up tools or writes documentation.
            - &sets-up '\A(?s:.{0,200}?)^# [^:\n]{0,30}[:—-] ?(set[ -]?up|initiali[sz]|configur|scaffold|document)'
            - *detailed
          check: plans.untested
      # The author of a detailed story chose to plan none. `workflow.no-test-changed` judges that choice by the code.
      - level: note
        plan:
          when: [*builds, *detailed]
          unless: [*tests, *other-tests, *sets-up]
          check: plans.untested
      # A short plan with no sign of logic is mostly a change to a screen.
      - level: note
        plan:
          when: [*builds]
          unless: [*tests, *other-tests, *sets-up, *detailed, *logic]
          check: plans.untested
      # It speaks of tests once, to say that there are none.
      - plan:
          when: ['\b(no|without|skip( the)?|not (write|add)( any)?|pas de|sans|aucun) tests?\b']
          unless: ['(?s)test.*test']
    examples:
      bad: ['Add a refund route and its service.', 'Add the route. No tests for now.']
      note: ['Créer la page du panier.']
      good:
        - 'Add a refund route, with unit tests.'
        - 'Créer `cart.ts` et `cart.spec.ts`.'
        - 'Interview five customers.'
        - "# Story 0.1: Set up the monorepo\nCreate the workspace."

  - id: workflow.placeholder
    title: The plan still holds a placeholder
    why: An agent does not stop at a blank. It fills it with a guess, and the guess becomes the requirement.
    fix: Decide it and write the decision in the plan, or take it out of this story.
    keywords: [placeholder, TBD, à définir]
    match:
      - replaces: plans.placeholders
        plan:
          each:
            parts: [top, intent, criteria, tasks]
            # Code, quotations, links, the same letters inside a name or a path, and a long aside in brackets.
            ignore: '`[^`]*`|"[^"]*"|\[[^\]]*\]\(|[/-]tbd\b|\btbd-|\([^()]{40,}\)'
            holds:
              - &undecided '\b(tbd|tbc)\b|\?\?\?\s*([^\s,]|$)|\bto be (determined|decided|defined)\b'
              - &undecided-in-french '(\b(reste|est|sont) à|[(:] ?à) (définir|déterminer|trancher|préciser|compléter)\b'
              # A plain bullet that says only "Todo" may name a status.
              - &to-do '^\W*(todo|fixme)\W*:|^(\W*\[ \]|[\s#\d.]*)\s*\**(todo|fixme)\W*$|[.;(] ?(todo|fixme):'
              - &blank '\[needs clarification|lorem ipsum|[\[<](todo|placeholder|fixme|insert [^\]>]{1,40})[\]>]'
              # BMAD's own templates.
              - &variable '\{\{(role|action|benefit|story_title|story_num|epic_num|acceptance_criteria)\}\}'
              - &prompt '\[add acceptance criteria|\(ac: #\)|\b(one_to_two_sentences|invariant_rules|expected_result|role_or_relevance)\b'
            unless: &leaves-the-work-clear
              - '^\W*(epic|sprint|story|points|estimate|assignee|owner|date|priority)\b'
              # It says how the builder will find out.
              - '\b(tbd|determined|defined|déterminer|définir) (at|during|by|from|en|selon|lors|pendant)\b'
              # It is left to other work, or the task is done.
              - '\b(future|later|follow-?up) (story|stories|epic)\b|^\W*\[x\]'
      - replaces: plans.placeholders
        plan:
          each:
            parts: [notes]
            ignore: &quoted '`[^`]*`|"[^"]*"|\[[^\]]*\]\(|[/-]tbd\b|\btbd-'
            holds: [*blank, *variable, *prompt]
            unless: *leaves-the-work-clear
      # Notes for the developer also speak of later work, and of choices that are the builder's to make.
      - replaces: plans.placeholders
        level: note
        plan:
          each:
            parts: [notes]
            ignore: *quoted
            holds: [*undecided, *undecided-in-french, *to-do]
            unless: *leaves-the-work-clear
    examples:
      bad:
        - 'Carts expire after TBD days.'
        - 'As a {{role}}, I want to pay.'
        - 'Sign in by [NEEDS CLARIFICATION: which provider?]'
        - 'Durée du panier : à définir'
        - 'Add the list. TODO: decide on pagination.'
        - 'Archive or erase old carts (TBD).'
        - "## Tasks\n- [ ] TODO"
      note:
        - "## Dev Notes\nThe mail may get a footer (TBD)."
      good:
        - 'Warn when a title shouts: !!!, ???, or capitals only.'
        - 'Remove the TODO comments from the cart.'
        - 'The mail starts with Hello {{name}}.'
        - 'Show "TBD" where a match has no date.'
        - '**Sprint:** TBD'
        - "The board has these lanes:\n- Todo\n- Done"
        - 'Tell the buyer. TODO: push messages, in a future story.'
        - 'Show the imprint (the trade name is TBD, so take the one in the settings).'

  - id: workflow.open-question
    title: The plan has an unanswered question
    why: The builder will answer it alone, in code, where a wrong answer costs the most.
    fix: Get the answer from the story's owner and write it under the question.
    keywords: [open question, question ouverte]
    match:
      plan: {check: plans.open_questions}
    words:
      # They mark a question outside the section of questions.
      labels: ['^\W*((open|unresolved) question|question ouverte)s?\W*:']
      # They ask something without a question mark.
      undecided: ['\boptions?:', '\b(whether|confirm|decide|confirmer|choisir)\b']
      # Such a line answers the question above it.
      replies: ['^\W*(a|r|answer|réponse|decision|recomm[ae]ndation)\W*:']
      answers:
        - '\b(decision|decided|resolved|answer(ed)?|default|réponse|résolue?|tranchée?)\b'
        - '→|->|✅|~~|\[x\]'
        - '^\W*(none|no open|n/a|aucune?|néant)\b'
    examples:
      bad: ["## Open Questions\n- Can a guest be refunded?", "Question ouverte : quel fournisseur ?"]
      good:
        - "## Open Questions\n- Can a guest be refunded?\n  - Decision: no."
        - "## Open Questions\n**Q:** Can a guest be refunded?\n**A:** No."
        - "## Questions ouvertes\n- Aucune."
