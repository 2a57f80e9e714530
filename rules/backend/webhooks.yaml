domain: backend

patterns:
  - id: backend.idempotent-webhooks
    title: Handle each webhook event once
    why: Providers deliver an event again when they miss the reply, and not always in order.
    fix: Store the event id under a unique constraint, in the transaction that applies it. Reply at once and queue slow work.
    keywords: [webhook, stripe, idempotent, idempotence, duplicate event, redelivery, événement en double, rejeu]

  - id: backend.confirmed-payments
    title: Grant what was bought only when the provider confirms it
    why: Anyone can open the success URL, and a retried call charges twice.
    fix: Fulfil from the verified webhook, and send an idempotency key with each charge or refund. Handle failed and cancelled payments too.
    keywords: [payment, checkout, subscription, billing, refund, stripe, paypal, paiement, abonnement, facturation, remboursement]
