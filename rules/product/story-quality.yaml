domain: product

red_flags:
  - id: product.no-criteria
    title: The story has no acceptance criteria
    why: Without them the builder decides when it is done, and the reviewer has nothing to check against.
    fix: Add an Acceptance Criteria section, with one observable result for each.
    keywords: [acceptance criteria, critères d'acceptation]
    match:
      plan:
        unless: ['\bgiven\b.*\bthen\b', 'étant donné.*\balors\b', '(acceptance|success) criteria\W*: *\w', 'critères d.acceptation\W*: *\w']
        check: product.no_criteria
    examples:
      bad: ['As a buyer, I want to save my cart.', "## Acceptance Criteria\n\n## Tasks\n- [ ] Save the cart"]
      good:
        - "## Critères d'acceptation\n1. Le panier est gardé 30 jours."
        - 'Given a full cart, when I sign in again, then it is still there.'

  - id: product.untestable-criterion
    title: This criterion cannot be tested
    why: Any result can be called fast or intuitive, so the criterion passes whatever is built.
    fix: Replace the adjective with what someone can see or measure.
    keywords: [testable, measurable, mesurable, vague]
    match:
      plan: {check: product.untestable_criteria}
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
      plan: {check: product.no_user_value}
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
      plan: {check: product.unbounded_scope}
    examples:
      bad:
        - "## Acceptance Criteria\n1. Orders export to CSV, PDF, etc."
        - 'Gérer les retours, les échanges et tout le reste.'
      good:
        - "## Acceptance Criteria\n1. Orders export to CSV and PDF."
        - "## Acceptance Criteria\n1. The ten listed carriers (DHL, UPS, etc.) are offered."
