domain: backend

red_flags:
  - id: backend.plan-migration-rollback
    title: The plan has a migration and no way back
    why: A deploy can be reverted in a minute. A schema change stays, and the old code then runs against it.
    fix: Say how the migration is rolled back, or why the old code still runs after it.
    keywords: [migration, rollback, retour arrière]
    match:
      # A step that destroys or rewrites data.
      - plan:
          when:
            - &migration '\b(add|create|write|generate|run|apply|créer|ajouter|écrire|générer|new|nouvelle|an?|une)\b( [\w-]+){0,3} \W{0,2}migration\b|^[^a-z\n]*migration\b|\bmigrat(e|ing) (the |all )?(\w+ )?(tables?|schema|database|data|columns?)\b|\bmigrations? (add|drop|dev|generate)|\bmakemigrations\b|\balembic revision\b'
            - '\b(drop|renam|remov|supprim|suppression|renomm)\w*( [\w`]+){0,3} (column|colonne)|\balter column \S+ type|\b(drop|rename)s? the \S+ table\b'
          unless:
            - &way-back 'roll(ed|ing|s)?[ -]?back|\bdowngrade|\bdown(\(|\.sql| migration| script)|\bup\W+(and |et )?down\b|\bréversible|\brevert|retour arrière|\bbackup\b|expand\W+(and )?contract'
            - &harmless 'backwards?[ -]compatib|rétro-?compatib|\badditi(ve|f)|non[ -](destructi|breaking)|\bforward[ -]only'
            - &no-migration '\b(no|without|aucune|sans|pas de|not (add|create|need|require) an?y?)( (new|nouvelle|database|schema))* migrations?\b|migration guide'
      # A plan of 40 lines that names no such step only adds. A shorter one does not show it.
      - plan:
          when: [*migration]
          unless:
            - *way-back
            - *harmless
            - *no-migration
            - &detailed '(\S.*\n\s*){40}'
            - 'if not exists|\bnullable|\b(or|ou) null\b|\boption(al|nel)|^# .*\bset[ -]?up\b'
      - plan:
          when: [*migration, '\b(no|without( an?y?)?|sans|pas de|aucun) (rollback|down migration|retour arrière)']
          unless: [*harmless, *no-migration, *detailed]
    examples:
      bad:
        - 'Write a Prisma migration that drops the legacy_total column.'
        - 'Ajouter une migration pour le statut des commandes.'
        - 'Create a Prisma migration for the orders table.'
        - 'Migrate the orders table. No rollback is planned.'
      good:
        - 'Write a migration that drops the column. Rollback: restore it from the archive table.'
        - 'Add a migration for a nullable column; it is additive.'
        - 'Do not create a migration: the table is there.'
        - 'Add a reversible migration.'
        - 'Write a migration guide for API clients.'

  - id: backend.plan-webhook-signature
    title: The plan receives a webhook and does not verify its sender
    why: A webhook's address is public, so anyone can post an event that says an order was paid.
    fix: Plan a check of the provider's signature on the raw body, and a test that a bad one is refused.
    keywords: [webhook, signature]
    match:
      # A detailed plan also names webhooks that it does not build.
      - plan:
          when:
            - '\b(add|create|implement|build|expose|handle|receive|process|créer|ajouter|implémenter|exposer|recevoir|traiter|gérer)\b[^.\n]{0,40}\bwebhook\b|\bpost \W?/\S*webhook'
            - *detailed
          unless:
            - &verified '\bsign(ature|ing|ed (payload|request|event|webhook|with)|é\b)|\bhmac\b|construct_?event|secret|\bverif\w+ (the |le )?(webhook|sender|token)'
            - &outgoing '\b(outgoing|outbound|slack|discord) webhook|webhooks? sortant|\b(send|envoyer|deliver)\w* [^.\n]{0,20}webhook'
      - plan:
          when: [&webhook '\bwebhooks?\b']
          unless: [*verified, *outgoing, *detailed, '\b(no|aucun|pas de|existing) webhook']
      - plan:
          when:
            - *webhook
            - '\b(no|without|skip\w*) signature (check|verif|valid)|\b(not|without|n.t) (verif|check)\w+ (the |its )?signature|\b(sans|pas de) vérifi\w+ (de |la )+signature'
          unless: [*outgoing, *detailed, '\b(never|reject|refus|rejet|jamais|40[013]\b)']
    examples:
      bad:
        - 'Add a Stripe webhook endpoint that marks the order as paid.'
        - 'Traiter le webhook de paiement.'
        - 'Listen for Stripe webhooks. Skip signature verification for now.'
      good:
        - 'Add a Stripe webhook endpoint, and verify its signature.'
        - 'Add a webhook. Reject an event without a valid signature.'
        - 'Add a Slack webhook to announce each order.'

  - id: backend.plan-endpoint-authorization
    title: The plan adds an endpoint and does not say who may call it
    why: An endpoint is open to everyone, or to every signed-in user, unless someone decides otherwise.
    fix: Name the role or the ownership check that guards it, or say that it is public.
    keywords: [endpoint, authorization, autorisation]
    match:
      # A detailed story leaves to the project's architecture what holds for every route. Its patch shows the guard.
      - level: note
        plan:
          when:
            - '\b(add|create|implement|build|expose|créer|ajouter|implémenter|exposer|nouvel(le)?)\b[^.\n]{0,50}(\bendpoints?\b|\bapi routes?\b|\broutes? (d.)?api\b|\b(get|post|put|patch|delete) \W?/\w)'
            - *detailed
          unless:
            - &guarded 'auth(n|z|ent|ori|\b|[_A-Z]*(guard|middleware|user|context))|autoris|guard|permission|\brbac\b|\brls\b|\brôles?\b|\bjwt\b|\bapi[ _-]?key|\b40[13]\b|access control|contrôle d.accès|current_?user'
            - &public '\bpubli(c|que|cly)\b|\bhealth'
            - &restricted '\bown(s|er|ership)\b|propriétaire|\b(admins|administrat(or|eur)s?|signed[ -]in|logged[ -]in|connecté)\b|admin[ -](only|user|can|access)|\b(only( an)?|to|for( an)?|by( an)?|un) admin\b|signature|webhook'
            - &no-endpoint '\b(no|aucun|pas de)( (new|nouvel|nouveau|api))* (endpoints?|routes?)\b|\bexisting (endpoint|route)|\b(endpoint|route)s? existant'
      - plan:
          check: plans.new_endpoint
          when:
            - &endpoint '\b(add|create|implement|build|expose|new|créer|ajouter|implémenter|exposer|nouvel(le)?)\b[^.\n]{0,50}(\b(endpoint|route)s?\b|\b(get|post|put|patch|delete) \W?/\w)|^[^a-z\n]*(post|put|patch|delete) \W?/\w'
          unless: [*guarded, *public, *restricted, *no-endpoint, *detailed]
      - plan:
          when: [*endpoint, '\b(no|without|skip|sans|pas d.) ?(auth|authori[sz]ation|authenti[cf]\w+|autorisation|access control)\b']
          unless: [*public, *no-endpoint, '\b(40[13]|reject|refus|rejet)', *detailed]
    words:
      endpoints: [*endpoint]
    examples:
      bad:
        - 'Add DELETE /api/orders/:id.'
        - 'Créer un endpoint qui exporte les factures.'
        - 'New endpoint for the admin export, with no authorization yet.'
      good:
        - 'Add DELETE /api/orders/:id behind the JwtAuthGuard.'
        - 'Add a public endpoint that lists the plans.'
        - 'Add an endpoint. A call without authentication gets a 401.'
        - 'Call GET /api/orders from the page.'
