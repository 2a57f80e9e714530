domain: product

patterns:
  - id: product.thin-slice
    title: Cut the story into a slice that a user can try
    why: A story for one layer shows nothing until the last one lands, and by then every early choice is fixed.
    fix: Deliver one narrow case from screen to storage, and make each further case its own story.
    keywords: [epic, split, slice, MVP, first version, découpage, découper, première version]

  - id: product.state-non-goals
    title: Write down what the story leaves out
    why: An agent builds the neighbouring features too, unless it is told where to stop.
    fix: List the nearest things that are not to be built under Out of Scope, each with the story that owns it.
    keywords: [scope, non-goal, redesign, overhaul, périmètre, refonte]

  - id: product.unhappy-paths
    title: Give each way to fail its own criterion
    why: Criteria that only describe success leave the messages and the recovery to chance.
    fix: For refused input, a missing record and a provider that is down, say what the user sees and can do next.
    keywords: [error, failure, refused, edge case, checkout, erreur, échec, refus, cas limite]

  - id: product.success-measure
    title: Decide how you will know that it worked
    why: A measure that is chosen after launch has no baseline, and its events were never recorded.
    fix: Name one measure, its value today, its target and the event that feeds it.
    keywords: [KPI, metric, conversion, adoption, retention, analytics, indicateur, métrique, rétention]

  - id: product.who-may-do-what
    title: Say what each role can see and do
    why: A story that only speaks of "the user" ships the same rights to everyone.
    fix: Add a table of roles against actions, and a criterion for one role that is refused.
    keywords: [role, permission, admin, invite, team, rôle, droits, invitation, équipe]

  - id: product.existing-users
    title: Say what happens to those who already use it
    why: A new rule meets accounts and records that were made under the old one.
    fix: State the value that existing records get, what happens to work in progress, and how users are told.
    keywords: [existing users, legacy, mandatory field, deprecate, utilisateurs existants, champ obligatoire, reprise]

  - id: product.plan-changes
    title: Specify every move between plans
    why: Upgrades get designed. Downgrades, failed payments and ended trials are met first by customers.
    fix: For each move, state when it takes effect, what is charged, and what becomes of data over the new limit.
    keywords: [subscription, pricing, trial, upgrade, downgrade, quota, abonnement, tarif, essai, forfait]

  - id: product.notification-rules
    title: Give each notification a trigger, a limit and a way out
    why: A message that is sent for every event teaches users to ignore all of them.
    fix: State who gets it, on which event and channel, how often at most, and how it is switched off.
    keywords: [notification, reminder, alert, digest, newsletter, rappel, alerte, relance]

  - id: product.personal-data-lifetime
    title: Give personal data a purpose and an end date
    why: Data that is collected in case it is useful must still be protected, exported and erased.
    fix: For each personal field, state why it is needed, who sees it, how long it is kept and what deletion does.
    keywords: [personal data, GDPR, consent, privacy, delete account, données personnelles, RGPD, consentement]

  - id: product.worked-example
    title: Pin each business rule with a worked example
    why: Rounding, time zones and inclusive bounds are read differently by everyone who reads a formula.
    fix: Give real inputs with the expected result, one of them exactly on the boundary.
    keywords: [calculation, discount, tax, commission, score, threshold, deadline, calcul, remise, TVA, seuil, échéance]

  - id: product.staged-rollout
    title: Release a risky change to a few users first
    why: A change that reaches everyone at once can only be undone for everyone.
    fix: Name who gets it first, the signal that stops the rollout, and the day on which the flag is removed.
    keywords: [rollout, launch, beta, feature flag, experiment, pilot, lancement, déploiement progressif, pilote]
