domain: backend

patterns:
  - id: backend.outbound-timeouts
    title: Give every outbound call a timeout and a failure path
    why: Most clients wait for minutes or for ever, so one slow provider ties up every worker.
    fix: Set a timeout, retry only idempotent calls with capped backoff, validate the reply, and say what the user gets when it fails.
    keywords: [external api, third-party, provider, http client, timeout, retry, circuit breaker, llm, api externe, service tiers, fournisseur, délai d'attente]

  - id: backend.repeatable-jobs
    title: Write jobs that can run twice
    why: Queues deliver again after a crash, and a schedule fires on every instance.
    fix: Make the job idempotent, claim its work with a lock or a unique key, cap the retries and keep failed jobs visible.
    keywords: [background job, queue, worker, cron, scheduled task, bullmq, celery, batch, tâche planifiée, file d'attente, traitement par lots]

  - id: backend.effects-after-commit
    title: Send mail and events after the commit
    why: A message sent inside a transaction announces what may be rolled back, and a slow provider fails the request.
    fix: Write the message to an outbox or queue with the change, and let a worker deliver it with retries.
    keywords: [send email, notification, sms, push notification, publish event, outbox, reminder, envoi d'email, courriel, rappel, relance]

  - id: backend.realtime-channels
    title: Authorise each subscription, and expect reconnections
    why: A socket bypasses the HTTP guards, and whatever is sent while it is down is lost.
    fix: Authenticate the handshake, check each room that is joined, release it on close, and let the client catch up from its last event id.
    keywords: [websocket, socket.io, sse, server-sent events, realtime, broadcast, live updates, temps réel, diffusion, reconnexion]

  - id: backend.streamed-imports
    title: Stream imports and exports, and report each bad row
    why: A large file loaded whole exhausts memory, and an import that stops halfway cannot be run again.
    fix: Work in batches, upsert on a natural key, and return errors with their row. In CSV exports, escape cells that start with = + - or @.
    keywords: [csv, bulk import, export, excel, spreadsheet, ingestion, import en masse, tableur]
