domain: n8n

patterns:
  - id: n8n.safe-to-rerun
    title: Make a workflow safe to run twice
    why: Senders repeat webhooks, schedules overlap, and a retried execution repeats its side effects.
    fix: Key each write on the event's id, with an upsert or a Remove Duplicates node ahead of it.
    keywords: [n8n, webhook, schedule trigger, retry, duplicate, idempotent, automation, doublon, idempotence, planification, automatisation]
    stack: [n8n]

  - id: n8n.zero-and-many-items
    title: Try each branch with no item and with many
    why: A node runs once for each item, and a branch that gets none stops without an error.
    fix: Set Always Output Data where empty is an answer, and Execute Once for a single action. Keep `pairedItem` in Code nodes.
    keywords: [n8n, items, Code node, IF node, merge, loop, expression, branch, nœud, boucle, branche, éléments]
    stack: [n8n]

  - id: n8n.pace-outside-calls
    title: Bound and pace calls to other services
    why: A thousand items make a thousand requests, and one 429 or hung call ends the run halfway.
    fix: Set a timeout and batching, follow pagination, and turn on Retry On Fail only for calls that are safe to repeat.
    keywords: [n8n, HTTP Request node, rate limit, batch, timeout, pagination, external API, limite de débit, lot, délai, API externe]
    stack: [n8n]

  - id: n8n.answer-webhooks-early
    title: Validate a webhook, answer it, then do the slow work
    why: A caller that times out sends the event again.
    fix: Check the signature and the payload first. Make every branch reach Respond to Webhook before the long steps.
    keywords: [n8n, webhook, Respond to Webhook, payload, signature, callback, réponse, déclencheur]
    stack: [n8n]

  - id: n8n.portable-exports
    title: Keep workflows in git, free of one instance's values
    why: An edit made only in the editor is lost at the next import, and a fixed URL sends test runs to production.
    fix: Export after each change. Take hosts from variables and secrets from credentials, and move shared steps to a sub-workflow.
    keywords: [n8n, export, import, sub-workflow, credentials, environment, deploy, sous-workflow, environnement, identifiants, déploiement]
    stack: [n8n]
