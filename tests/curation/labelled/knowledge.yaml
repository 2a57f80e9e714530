# The knowledge base that the labelled lessons are triaged against: each key is a file under knowledge/.
backend/risques/auth.md: |
  # Backend — Risques : Auth

  ## Refresh token stocké en clair

  Un refresh token enregistré tel quel en base donne accès à tous les comptes si la table fuit.
  Stocker uniquement le hash SHA-256 du refresh token et comparer les hash.

  ## Password reset reveals which emails exist

  A reset endpoint that answers 404 for an unknown email lets anyone list the accounts.
  Return the same response whether or not the email is registered.

  ## Guard global déclaré dans le mauvais ordre

  Le guard de rôles lit `request.user`, qui est vide tant que le guard d'authentification n'a pas tourné.
  Déclarer AuthGuard avant RolesGuard dans les providers NestJS.
backend/risques/database.md: |
  # Backend — Risks: Database

  ## Creating an index locks a large table

  A plain CREATE INDEX blocks writes for as long as it runs. Use CREATE INDEX CONCURRENTLY on large Postgres tables.

  ## Soft delete et contrainte unique

  Une ligne supprimée logiquement garde sa valeur unique et empêche de recréer le même email.
  Utiliser un index unique partiel avec `WHERE deleted_at IS NULL`.

  ## HTTP calls inside a transaction

  A slow remote call holds the connection and its row locks. Never call an external API inside a database transaction.
backend/patterns/stripe.md: |
  # Backend — Patterns : Stripe

  ## Verify the webhook signature on the raw body

  The JSON parser changes the bytes, so the signature no longer matches.
  Pass the raw request body to `constructEvent` to verify a Stripe webhook signature.

  ## Montants en centimes

  Stocker les montants en centimes dans un entier, jamais en flottant, pour éviter les erreurs d'arrondi.
backend/patterns/api.md: |
  # Backend — Patterns: API

  ## Cursor pagination for feeds

  Use cursor pagination instead of offset pagination for feeds: rows inserted between two pages shift the offset.

  ## Timeout on outgoing requests

  Give each outgoing HTTP request a timeout of 10 seconds, so that a stalled provider cannot use up the workers.

  ## Retry with exponential backoff

  Retry failed queue jobs with exponential backoff and jitter, so that workers do not all hit the provider at once.
backend/patterns/cache.md: |
  # Backend — Patterns : Cache

  ## Préfixer les clés Redis par le tenant

  Chaque clé de cache Redis commence par l'identifiant du tenant, sinon un client reçoit les données d'un autre.
frontend/risques/state.md: |
  # Frontend — Risques : État

  ## Store non vidé à la déconnexion

  Le store Zustand garde les données de l'utilisateur précédent. Réinitialiser tous les stores à la déconnexion.

  ## Array index as a list key

  React reuses the wrong row's state after a sort. Do not use the array index as the key of a list item; use a stable id.

  ## Stale search results overwrite newer ones

  A slow response can arrive after a newer one. Cancel the previous fetch with an AbortController when the query changes.
frontend/patterns/forms.md: |
  # Frontend — Patterns: Forms

  ## Disable the submit button while sending

  Disable the submit button while the request is pending, so that a double click cannot send the form twice.

  ## Focus sur le premier champ en erreur

  Après un échec de validation, déplacer le focus sur le premier champ en erreur du formulaire.
ux/patterns/feedback.md: |
  # UX — Patterns: Feedback

  ## Empty states offer an action

  An empty list explains why it is empty and offers one button to create the first item.

  ## Annuler plutôt que confirmer

  Pour une suppression réversible, proposer un toast avec un bouton Annuler plutôt qu'une modale de confirmation.
n8n/risques/nodes.md: |
  # n8n — Risques : Nodes

  ## staticData non persisté en exécution manuelle

  `staticData` n'est pas sauvegardé lors d'une exécution manuelle. Tester la persistance avec le workflow activé.

  ## IF node compares strings and numbers

  Webhook values arrive as strings, so the IF node's number comparison fails. Convert the value to a number before the IF node.
workflow/risques/stories.md: |
  # Workflow — Risques : Stories

  ## File List incomplète

  Le reviewer ne relit que les fichiers listés. Comparer la File List avec `git status` avant de passer la story en review.

  ## Mocks hide a broken query

  A repository test that mocks the database passes with invalid SQL. Run repository tests against a real database in a container.
product/patterns/scope.md: |
  # Product — Patterns: Scope

  ## Decide the success metric first

  Write the success metric and its target in the PRD before the first story is drafted.
