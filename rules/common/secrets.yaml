domain: common

blocking_rules:
  - id: common.secret
    phase: 3
    title: A secret is written in a file
    why: Whoever can read the repository, now or later, can use it, and deleting it leaves it in the history.
    fix: Revoke it, read the new value from the environment or a secret store, and keep a placeholder in examples.
    keywords: [secret, credential, api key, password, identifiant, clé API, mot de passe]
    match:
      check: credentials.in_text
      kinds: [source, test, config, docs, artefact, tooling, foreign]
    examples:
      bad:
        - 'const apiKey = "q7Rv2LmZ8xKp4TnW9cYb3HdF";'
        - {path: .env.example, code: "DATABASE_URL=postgres://app:v9Kq2xLm7Rt4@db.acme.io/app\n"}
      good:
        - 'const apiKey = process.env.API_KEY;'
        - 'const publishableKey = "pk_live_51Hq7Rv2LmZ8xKp4TnW9cYb3";'
        - {path: .env.example, code: "DATABASE_URL=postgres://app:app@localhost/app\nJWT_SECRET=change-me\n"}
        - {path: src/Row.vue, code: '<template><Row :rowKey="selectedInvoiceIdentifier" /></template>'}
