domain: product

red_flags:
  - id: product.no-criteria
    title: The story has no acceptance criteria
    why: Without them the builder decides when it is done, and the reviewer has nothing to check against.
    fix: Add an Acceptance Criteria section, with one observable result for each.
    keywords: [acceptance criteria, critères d'acceptation]
    match:
      replaces: product.no_criteria
      plan:
        lacks: criteria
        unless:
          - '\bgiven\b.*\bthen\b|étant donné.*\balors\b'
          - '(acceptance criteria|success criteria|critères d.acceptation)\W*: *\w'
          # A BMAD 6.12 spec may put its cases in a matrix, and a one-shot spec has only its intent.
          - '\A---\n(.+\n)*route:|^<frozen-after'
    examples:
      bad: ['As a buyer, I want to save my cart.', "## Acceptance Criteria\n\n## Tasks\n- [ ] Save the cart"]
      good:
        - "## Critères d'acceptation\n1. Le panier est gardé 30 jours."
        - 'Given a full cart, when I sign in again, then it is still there.'
        - "---\nstatus: draft\nroute: oneshot\n---\n## Intent\nKeep the cart."

  - id: product.untestable-criterion
    title: This criterion cannot be tested
    why: Any result can be called fast or intuitive, so the criterion passes whatever is built.
    fix: Replace the adjective with what someone can see or measure.
    keywords: [testable, measurable, mesurable, vague]
    match:
      replaces: product.untestable_criteria
      plan:
        each:
          of: criterion
          holds:
            - '\b(user[- ]friendly|intuitive(ly)?|easy to use|seamless(ly)?|delightful|beautiful|as expected)\b'
            - '\b(?P<words>(is|are|be|feels?|looks?|loads?|works?|runs?) (very )?(fast|quick(ly)?|good|great|nice|well|easy|simple|modern))(\W*$|,| (and|enough|on|for|to)\b)'
            - '\b(is|are|be) (robust|reliable|scalable|secure|performant)\b|\b(works?|functions?) (correctly|properly)\b'
            - '\b(good|better|improved|great|acceptable) (performance|ux|user experience)\b'
            - '\b(convivial|intuiti[fv]|ergonomique|agréable|facile à utiliser|comme (prévu|attendu))'
            - '\b(est|sont|être|soit) (très )?(rapide|simple|fluide|robuste|fiable|performante?|sécurisée?|moderne)s?\b'
            - '\bfonctionne(nt|r)? (bien|correctement)\b'
          # A figure, a quotation, brackets or more than twenty words say what the adjective means.
          unless: ['[\d`"«(]', '(\S+\s+){20}\S']
          detail: 'AC {id} says "{words}"'
    examples:
      bad:
        - "## Acceptance Criteria\n1. The search is fast."
        - "## Critères d'acceptation\n- Le formulaire est ergonomique."
      good:
        - "## Acceptance Criteria\n1. The search is fast: under 300 ms for 95% of queries."
        - "## Acceptance Criteria\n1. Fast delivery is offered at checkout."

  - id: product.no-user-value
    title: The story does not say why anyone wants it
    why: The builder settles dozens of details alone, and only the purpose tells which way is right.
    fix: Say who it is for and what they gain, as in "so that ...".
    keywords: [user value, benefit, valeur, bénéfice]
    match:
      - replaces: product.no_user_value
        plan:
          parts: &outside-the-work [top, status, intent, notes, questions, deferred, excluded]
          when: [&wish '\b(i want|je veux)\b']
          unless:
            - &purpose '\b(so that|so (i|we|they|he|she|it)|in order to|because|afin|pour que|de (sorte|façon|manière)|parce que|para)\b|\bpour (ne |pouvoir|\w+(er|ir|re)\b)|чтобы|以便|这样'
            - &reason '^\W*(problem|problème|why|pourquoi|goal|objecti(f|ve)|(business |user )?value|valeur|benefi(t|ce)|contexte?|background|intent|motivation)s?\b|^\W*контекст'
      # With no wish to point at, the finding is on the whole story.
      - replaces: product.no_user_value
        plan:
          parts: *outside-the-work
          unless: [*wish, *purpose, *reason]
    examples:
      bad: ['As a buyer, I want a second button.', 'Ajouter un onglet Statistiques.']
      good:
        - 'As a buyer, I want to save my cart, so that I can pay later.'
        - 'En tant que client, je veux garder mon panier pour payer plus tard.'
        - '**Problem:** buyers lose their cart when they sign in.'

  - id: product.unbounded-scope
    title: The scope has no end
    why: An agent reads an open list as leave to build more, and nobody can tell when the story is done.
    fix: List each case that belongs to this story, and put the rest under Out of Scope.
    keywords: [scope, périmètre, out of scope]
    match:
      replaces: product.unbounded_scope
      plan:
        each:
          parts: [top, intent, criteria]
          holds:
            - ',[^,]{0,60}\betc\.*\s*$'
            - '\band so on\b|\band (much )?more\W*$|\b(and|or|plus) (anything|everything|whatever) else\b'
            - '\bnot limited to\b|\b(all|every|any) possible\b'
            - '\bet ainsi de suite\b|\bet (bien )?plus encore\b|\btout le reste\b|\btous les cas possibles\b'
          # In brackets, or among names from the code, an open list only gives examples of something known.
          ignore: '\([^()]*\)'
          unless: ['`']
          detail: '"{words}"'
    examples:
      bad:
        - "## Acceptance Criteria\n1. Orders export to CSV, PDF, etc."
        - 'Gérer les retours, les échanges et tout le reste.'
      good:
        - "## Acceptance Criteria\n1. Orders export to CSV and PDF."
        - "## Acceptance Criteria\n1. The ten listed carriers (DHL, UPS, etc.) are offered."
