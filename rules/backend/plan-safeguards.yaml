domain: backend

red_flags:
  - id: backend.plan-migration-rollback
    title: The plan has a migration and no way back
    why: A deploy can be reverted in a minute. A schema change stays, and the old code then runs against it.
    fix: Say how the migration is rolled back, or why the old code still runs after it.
    keywords: [migration, rollback, retour arrière]
    match:
      - plan:
          when:
            - &migration '\b(add|create|write|generate|run|apply|créer|ajouter|écrire|générer|new|nouvelle)\b( [\w-]+){0,3} \W{0,2}migration\b|\bmigration\b[^.\n]{0,40}\b(add|drop|renam|alter|ajout|supprim|renomm)\w* \S|\bmigrations? (add|dev|generate)\b|\bmakemigrations\b|\balembic revision\b'
            - '\b(drop|renam|remov|supprim|renomm)\w*\b[^.\n]{0,40}\b(column|colonne)|\b(drop|rename) (the |\w+ )?table\b|\balter column|\bbackfill'
          unless:
            - &way-back 'roll(ed|ing|s)?[ -]?back|\bdowngrade|\bdown(\(|\.sql| migration| script| method)|\bup\W+(and |et )?down\b|\bréversible|\brevert|retour arrière|\bbackup\b|backwards?[ -]compatib|rétro-?compatib|\badditi(ve|f)|non[ -](destructi|breaking)|expand\W+(and )?contract'
            - &no-migration '\b(no|without|aucune|sans|pas de|pas créer (de|la)|not (add|create|need|require|write) an?y?)( (new|nouvelle|db|database|schema|sql|prisma))* migrations?\b|migration guide'
      # The old code runs on beside a new table or a nullable column, so those need no way back.
      - plan:
          when: [*migration]
          unless:
            - *way-back
            - *no-migration
            - '\b(create|new|créer|nouvelles?)\b[^.\n]{0,40}\b(tables?|entity|models?|schema)\b|pgtable|sqlitetable|\bmodel \w+ \{|create\w*_table|create (or replace )?(view|function)'
            - '\b(entity|dbset|__tablename__|seed|nullable|if not exists)\b'
    examples:
      bad:
        - 'Write a Prisma migration that drops the legacy_total column.'
        - 'Ajouter une migration pour le statut des commandes.'
      good:
        - 'Write a migration that drops the column. Rollback: restore it from the archive table.'
        - 'Add a migration for a nullable column; it is additive.'
        - 'Do not create a migration: the table is there.'
        - 'Create the refunds table, and generate its migration.'
        - 'Write a migration guide for API clients.'

  - id: backend.plan-webhook-signature
    title: The plan receives a webhook and does not verify its sender
    why: A webhook's address is public, so anyone can post an event that says an order was paid.
    fix: Plan a check of the provider's signature on the raw body, and a test that a bad one is refused.
    keywords: [webhook, signature]
    match:
      plan:
        when:
          - '\b(add|create|implement|build|expose|handle|receive|process|créer|ajouter|implémenter|exposer|recevoir|traiter|gérer)\b[^.\n]{0,40}\bwebhooks?\b|\bpost \W?/\S*webhook'
        unless:
          - '\bsign(ature|ed|ing|é)|\bhmac\b|construct_?event|\bsvix\b|secret|\bverif\w+ (the |le )?(webhook|sender|token|origin)|подпис|签名'
          - '\b(outgoing|outbound|slack|discord) webhook|webhooks? sortant|\b(send|envoyer|deliver)\w* [^.\n]{0,20}webhook'
    examples:
      bad: ['Add a Stripe webhook endpoint that marks the order as paid.', 'Traiter le webhook de paiement.']
      good:
        - 'Add a Stripe webhook endpoint, and verify its signature.'
        - 'Add a Slack webhook to announce each order.'

  - id: backend.plan-endpoint-authorization
    title: The plan adds an endpoint and does not say who may call it
    why: An endpoint is open to everyone, or to every signed-in user, unless someone decides otherwise.
    fix: Name the role or the ownership check that guards it, or say that it is public.
    keywords: [endpoint, authorization, autorisation]
    match:
      plan:
        when:
          - '\b(add|create|implement|build|expose|créer|ajouter|implémenter|exposer|nouvel(le)?)\b[^.\n]{0,50}(\bendpoints?\b|\bapi routes?\b|\broutes? (d.)?api\b|\b(get|post|put|patch|delete) \W?/\w)'
        unless:
          - 'auth(n|z|ent|ori|\b|[_A-Z]*(guard|middleware|user|context))|autoris|guard|permission|\brbac\b|\brls\b|\brôles?\b|\bjwt\b|\bapi[ _-]?key|\b40[13]\b|access control|contrôle d.accès|current_?user'
          - '\bpubli(c|que|cly)\b|\bowner(ship)?\b|propriétaire|\b(admins?|signed[ -]in|logged[ -]in|connecté)\b|signature|webhook|\bhealth|权限|认证|авториз'
          - '\b(no|aucun|pas de)( (new|nouvel|nouveau|api|rest|backend))* (endpoints?|routes?)\b'
    examples:
      bad: ['Add DELETE /api/orders/:id.', 'Créer un endpoint qui exporte les factures.']
      good:
        - 'Add DELETE /api/orders/:id behind the JwtAuthGuard.'
        - 'Add a public endpoint that lists the plans.'
        - 'Call GET /api/orders from the page.'
