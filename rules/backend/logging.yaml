domain: backend

patterns:
  - id: backend.traceable-logs
    title: Log so that one request can be followed
    why: In an incident, lines without a request id cannot be joined, and lines with whole bodies leak personal data.
    fix: Write structured logs with a request id and record ids, and redact tokens and personal data in the logger.
    keywords: [logging, observability, monitoring, correlation id, tracing, sentry, journalisation, observabilité, supervision]

  - id: backend.audit-trail
    title: Record sensitive actions with the change itself
    why: An audit entry that is written afterwards is missing exactly when something went wrong.
    fix: Append who, what, when, before and after in the same transaction, to a table that the application cannot update.
    keywords: [audit log, audit trail, compliance, impersonation, change history, journal d'audit, traçabilité, conformité]

  - id: backend.checked-configuration
    title: Check the configuration at start-up
    why: A missing variable otherwise shows in production, on the first request that needs it.
    fix: Parse the environment once against a schema, refuse to start when it fails, and list new variables in .env.example.
    keywords: [environment variable, configuration, env file, startup, health check, variable d'environnement, démarrage]
