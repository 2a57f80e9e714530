# An invented team's base, half in French. Under each file: a title, then what the lesson says.
backend/risques/auth.md:
  Refresh token sans rotation: Un refresh token volé reste valable des semaines. Émettre un nouveau jeton à chaque rafraîchissement et révoquer toute la famille si l'ancien revient.
  Énumération de comptes au login: Des messages différents pour un e-mail inconnu et un mauvais mot de passe révèlent qui est inscrit. Répondre de la même façon dans les deux cas.
  Lien de réinitialisation réutilisable: Le lien envoyé pour un mot de passe oublié doit servir une seule fois et expirer en trente minutes. Ne stocker que son empreinte.
  Déconnexion côté client seulement: Effacer le cookie ne suffit pas. Invalider la session en base pour qu'un jeton copié ne serve plus.
  OAuth callback without state: Without a state parameter an attacker can attach their own Google or GitHub account. Generate it per attempt and compare it on return.
  One-time codes open to brute force: A six-digit SMS or TOTP code falls in minutes. Allow five attempts, then issue a new code.
  Role cached in the JWT: A demoted administrator keeps their rights until the token ends. Read the role from the database for sensitive actions.
  Changement d'e-mail sans confirmation: Confirmer la nouvelle adresse par un lien et prévenir l'ancienne avant de l'appliquer au compte.
  API keys stored in clear: Show a key once at creation, keep a hash and a short prefix, and record its last use.
  Impersonation leaves no trace: When support staff act as a customer, record both identities and show a banner.
backend/patterns/api.md:
  Cursor pagination for long lists: Offsets skip or repeat rows while data changes and slow down on deep pages. Page by a stable sort key and cap the page size.
  Format d'erreur unique: Toutes les routes renvoient un code stable, un message et un identifiant de requête. Le client ne lit jamais le texte.
  Versionner avant de casser: Ajouter un champ est sûr. En retirer ou en renommer un demande une nouvelle version de l'API et une période de dépréciation.
  PATCH distingue null et absent: Un champ absent reste inchangé, un champ à null est vidé. Le schéma de mise à jour partielle doit garder la différence.
  ETags against lost updates: Two editors overwrite each other. Send a version with the resource and answer 412 when it is out of date.
  Long work answers 202: A request that takes more than a few seconds returns a job id and a status URL that the client polls.
  Rate limit by account and by address: Count in a shared store, answer 429 with Retry-After, and keep a stricter budget for anonymous routes.
  Liste blanche des champs de tri: Le paramètre de tri vient du client. Le comparer à une liste de colonnes permises avant de construire la requête.
  Generate the OpenAPI document: Derive the specification from the validators so that it cannot drift, and generate the client from it.
  Bulk endpoints report each item: One bad row must not hide the other ninety-nine. Return a result for each item.
backend/risques/database.md:
  Colonne NOT NULL ajoutée d'un coup: Sur une table remplie la migration échoue ou verrouille. Ajouter la colonne nullable, remplir par lots, puis poser la contrainte.
  Index built while writes wait: CREATE INDEX blocks writes on a busy table. Build it CONCURRENTLY, outside a transaction.
  Requêtes N+1: Charger une relation dans une boucle lance une requête par ligne. Utiliser une jointure ou un chargement groupé.
  Soft delete breaks unique constraints: A deleted row still holds its e-mail or slug. Use a partial unique index where deleted_at is null.
  Stock décrémenté après lecture: Deux commandes simultanées lisent la même quantité et vendent le dernier article deux fois. Décrémenter dans un UPDATE conditionnel.
  Network call inside a transaction: The connection and its locks are held while the remote side is slow. Commit first, then call.
  Suppression en cascade involontaire: ON DELETE CASCADE sur le client efface aussi ses factures. Choisir RESTRICT pour ce qui a une valeur légale.
  Pool exhausted by serverless functions: Each instance opens its own connections. Put a pooler in front and keep one client for the process.
  Renommer une colonne en une étape: L'ancienne version du code tourne encore pendant le déploiement. Ajouter, écrire dans les deux, basculer, puis retirer.
  Deadlocks from lock order: Two transfers that lock the same accounts in opposite order wait for each other. Lock rows by ascending id.
  JSON column as a junk drawer: Fields that are filtered or joined need real columns and constraints.
  Sauvegarde jamais restaurée: Un dump qui n'a pas été restauré ne prouve rien. Tester la restauration chaque mois sur une base vierge.
backend/risques/payments.md:
  Montants en nombres flottants: 0,1 + 0,2 ne fait pas 0,3. Stocker les prix en centimes entiers avec leur devise.
  Price taken from the browser: The checkout must compute the total from the catalogue, never from what the cart sends.
  Commande validée sur la page de retour: L'acheteur peut fermer l'onglet avant la redirection. Seul le webhook du prestataire confirme un paiement.
  Refund larger than the charge: Partial refunds add up. Check the sum against the captured amount under a lock.
  Prorata oublié au changement de formule: Passer à une offre supérieure en cours de mois demande de créditer le temps non utilisé de l'abonnement.
  Trous dans la numérotation des factures: Une séquence saute des valeurs au rollback. Attribuer le numéro dans la transaction qui émet la facture.
  TVA arrondie ligne par ligne: Le total diffère d'un centime de celui du comptable. Fixer une règle d'arrondi et l'appliquer à un seul endroit.
  Coupons redeemed in parallel: A single-use promotion code is spent twice by two tabs. Enforce the limit with a unique constraint.
  Failed renewal cuts access at once: Cards expire. Keep a grace period, retry on a schedule and tell the subscriber.
  Double clic sur Payer: Sans clé d'idempotence la carte est débitée deux fois. En dériver une de la commande.
backend/patterns/jobs.md:
  Outbox for events: Write the message in the same transaction as the change and let a relay publish it to the broker.
  Backoff exponentiel avec gigue: Réessayer tout de suite aggrave la panne. Espacer les tentatives, ajouter de l'aléa et fixer un maximum.
  Dead letter queue: A message that always fails blocks the rest. Park it after a few attempts and alert someone.
  Une seule instance pour le cron: Avec plusieurs réplicas la tâche planifiée part plusieurs fois. Prendre un verrou consultatif avant de commencer.
  Jobs carry ids: A payload copied into the queue is out of date when the worker runs. Pass the id and load the record.
  Arrêt propre des workers: Sur SIGTERM, ne plus prendre de travail, finir celui en cours, puis fermer les connexions.
  Circuit breaker around partners: When a supplier is down, stop calling it for a while and serve a degraded answer.
  Timeout sur chaque appel sortant: Un client HTTP attend sans fin par défaut. Fixer un délai de connexion et de lecture.
  Resumable backfills: Process in chunks and save a checkpoint, so that a crash does not start over.
  Verify webhook signatures on the raw body: Parsing changes the bytes. Compute the HMAC before any JSON middleware and compare in constant time.
  Événements reçus dans le désordre: Un webhook ancien peut arriver après un récent. Comparer la date de l'événement avant d'écraser un statut.
backend/risques/files.md:
  Type de fichier cru sur parole: L'extension et le Content-Type viennent du client. Lire les premiers octets et limiter la taille de l'envoi.
  Public bucket for private documents: Serve contracts and identity papers through signed URLs that last minutes.
  Formules dans un export CSV: Une cellule qui commence par un signe égal s'exécute dans Excel. La préfixer d'une apostrophe.
  Whole export built in memory: A million rows kill the process. Stream from a cursor to the response.
  Zip entries escape the folder: An archive can name ../ paths. Resolve each one and refuse what leaves the destination.
  Métadonnées EXIF conservées: Les photos contiennent la position GPS de leur auteur. Les retirer au redimensionnement.
  Import CSV à moitié appliqué: Valider toutes les lignes d'abord, rendre un rapport d'erreurs, puis écrire en une transaction.
  Orphan objects after a delete: Removing the row leaves the blob in storage. Sweep unreferenced objects nightly.
  PDF rendered in the request: A headless browser takes seconds and hundreds of megabytes. Render documents in a worker.
  Fetching a URL that a user gave: Link previews can reach internal hosts. Resolve the name and refuse private addresses (SSRF).
backend/risques/tenancy.md:
  Filtre de tenant oublié: Une seule requête sans tenant_id montre les données d'une autre organisation. L'imposer dans la couche d'accès.
  Cache key without the tenant: One company sees another's dashboard. Put the tenant and the user in every key.
  Identifiant devinable sans contrôle de propriété: Changer le numéro dans l'URL ouvre la ressource d'un autre. Vérifier le propriétaire à chaque lecture.
  Last owner leaves the workspace: Refuse to remove or demote the only owner of an organisation.
  Invitation acceptée par une autre adresse: Lier l'invitation à l'e-mail invité et la faire expirer.
  Noisy neighbour: One customer's import starves the rest. Give each a quota in the queue.
backend/risques/time.md:
  Dates stockées en heure locale: Stocker en UTC et convertir dans le fuseau de l'utilisateur à l'affichage.
  Recurring events drift at daylight saving: Adding 24 hours moves a 9:00 meeting. Keep the wall time and the zone, and compute each occurrence.
  Date de fin exclue par erreur: Un filtre par période qui s'arrête à minuit perd le dernier jour. Utiliser un intervalle semi-ouvert.
  Birthdays are not instants: A date of birth stored as a timestamp shifts by a day. Use a date type.
  Créneaux qui se chevauchent: Vérifier puis insérer laisse passer deux réservations du même créneau. Poser une contrainte d'exclusion.
  Month arithmetic on the 31st: January 31 plus a month is not March 3. Clamp to the last day.
backend/patterns/messaging.md:
  SPF, DKIM et DMARC avant le lancement: Sans eux les e-mails transactionnels finissent en spam.
  Unsubscribe link in every campaign: Marketing mail needs a one-click opt-out that works without logging in.
  Rebonds et plaintes: Cesser d'écrire aux adresses qui rebondissent, sinon la réputation du domaine chute.
  Prune dead push tokens: When APNs or FCM says that a device is gone, delete its token.
  Regrouper les notifications: Dix alertes en une minute font désactiver le canal. Envoyer un résumé.
  Phone numbers in E.164: Normalise at input so that SMS go out and duplicates are found.
  WebSocket reconnects catch up: Messages sent during a gap are lost. Resume from the last sequence number.
  Autoriser chaque abonnement à un canal: Une socket authentifiée ne doit rejoindre que les salons auxquels elle a droit.
  Heartbeats on server-sent events: Proxies close an idle stream. Send a comment every twenty seconds and turn buffering off.
backend/patterns/search.md:
  Recherche insensible aux accents: Normaliser le texte indexé et la saisie avec unaccent, sinon Eric ne trouve pas Éric.
  Trigram index for contains: LIKE with a leading wildcard scans the table. Add pg_trgm or full-text search.
  Invalider le cache à l'écriture: Supprimer la clé Redis après le commit et garder une durée de vie comme filet.
  Cache stampede: When a hot key ends, every request recomputes it. Let one refill while the others get the old value.
  Agrégats précalculés: Un tableau de bord ne doit pas parcourir toutes les ventes à chaque visite. Utiliser une vue matérialisée.
  Distance queries need a spatial index: Finding shops near a point with a formula reads every row. Use PostGIS.
backend/risques/privacy.md:
  Données personnelles dans les logs: Masquer e-mails, téléphones et en-têtes d'autorisation dans le logger.
  Account erasure misses copies: The right to be forgotten covers search indexes, analytics and files too.
  Durée de conservation non définie: Chaque donnée a une durée et une purge automatique.
  Audit trail that can be edited: Keep who changed what in an append-only table.
  Copie de production en recette: Anonymiser avant de charger un environnement de test.
  Tracking before consent: Load analytics scripts only after the visitor accepts the cookie banner.
backend/risques/llm.md:
  Prompt injection through documents: Retrieved text can give orders to the model. Treat it as data and limit the tools.
  Sortie du modèle non validée: Le JSON produit par un LLM peut être incomplet. Le valider par un schéma et réessayer.
  Unbounded token spend: Cap the length of the history and set a budget for each customer.
  Embeddings de modèles différents: Changer de modèle impose de réindexer tous les vecteurs.
backend/risques/prisma.md:
  undefined dans un where: Prisma ignore un filtre undefined, et deleteMany vide alors la table.
  Decimal sérialisé en chaîne: Convertir explicitement avant de renvoyer la réponse.
  db push on a shared database: It bypasses migration history. Use migrate deploy.
  include returns the password hash: Select the fields that the response needs.
backend/risques/django.md:
  Signals hide side effects: bulk_create and update skip post_save. Call a service function.
  Celery task before commit: The worker cannot see the row yet. Use transaction.on_commit.
  Serializer avec tous les champs: fields = __all__ expose chaque nouvelle colonne. Les lister.
backend/risques/nestjs.md:
  Ordre des guards globaux: Le guard d'authentification doit passer avant celui qui lit request.user.
  ValidationPipe without whitelist: Unknown properties reach the service. Turn on whitelist and forbidNonWhitelisted.
  Request scope spreads: One request-scoped provider makes its whole chain be rebuilt for each call.
frontend/risques/state.md:
  Réponses de recherche dans le désordre: Une réponse lente écrase la plus récente pendant la frappe. Annuler la requête précédente et temporiser la saisie.
  Optimistic update without rollback: Keep the earlier value and put it back when the server refuses.
  Cache conservé après déconnexion: L'utilisateur suivant voit les données du précédent. Vider le store et le cache des requêtes.
  Server data copied into local state: The copy goes stale. Read from the query cache and derive.
  Index comme clé de liste: Réordonner mélange l'état des lignes. Utiliser un identifiant stable.
  Timers that outlive the screen: Clear intervals and listeners when the component goes away.
  Filtres absents de l'URL: Recharger ou partager la page perd la sélection. Garder filtres et tri dans les paramètres.
  Several tabs refresh the token at once: Only one may renew it. Coordinate with a lock or a BroadcastChannel.
  Boucle de redirection au chargement: Attendre que la session soit connue avant de renvoyer vers la page de connexion.
frontend/patterns/forms.md:
  Désactiver le bouton pendant l'envoi: Un second clic crée un doublon. Bloquer la soumission jusqu'à la réponse.
  Server errors beside their field: Map validation codes to inputs and keep what was typed.
  Brouillon d'un formulaire en plusieurs étapes: Sauvegarder chaque étape de l'assistant pour survivre à un rechargement.
  Warn before leaving unsaved changes: Ask when the editor is dirty and the user navigates away.
  Virgule décimale: Un champ numérique doit accepter 12,5 comme 12.5.
  Let password managers work: Set autocomplete attributes and never block pasting.
  Progression d'un envoi de fichier: Montrer l'avancement, permettre d'annuler et de reprendre.
  One schema on both sides: Share the validation schema between the form and the endpoint.
frontend/patterns/performance.md:
  Virtualise long tables: Thousands of rows freeze the page. Render only what is in the viewport.
  Dimensions des images: Réserver largeur et hauteur pour éviter que la mise en page saute.
  Load heavy libraries on demand: Charts, maps and editors go in their own chunk.
  Requêtes en cascade: Lancer en parallèle les chargements qui ne dépendent pas l'un de l'autre.
  Cluster map markers: Beyond a few hundred pins, group them and fetch by visible bounds.
  Polices web bloquantes: Précharger la police et utiliser font-display swap.
  Pause polling in hidden tabs: Stop the refresh loop when the document is not visible.
  Animer transform et opacity: Les autres propriétés relancent le calcul de la mise en page.
frontend/risques/browser.md:
  Markdown rendu sans nettoyage: Un commentaire peut contenir du script. Assainir le HTML après conversion.
  Open redirect after sign-in: Accept only relative paths in the return parameter.
  Jeton dans le localStorage: N'importe quel script de la page peut le lire. Préférer un cookie httpOnly.
  Service worker serves an old release: Version the caches and offer to reload.
  postMessage sans contrôle d'origine: Une iframe étrangère peut envoyer des ordres. Vérifier event.origin.
  Sentences built by concatenation: Word order and plurals differ between languages. Translate whole messages with placeholders.
  Right-to-left layouts: Use logical CSS properties so that Arabic and Hebrew mirror.
  Flash du thème clair: Appliquer le mode sombre avant le premier rendu par un script en ligne.
frontend/risques/mobile.md:
  Modifications hors ligne en conflit: Mettre les écritures en file et décider qui gagne à la synchronisation.
  Keyboard covers the input: Scroll the focused field into view on small screens.
  Permission demandée au lancement: Demander la caméra ou la position au moment où elle sert, et prévoir le refus.
  Old app versions stay for months: Keep the API compatible and have a forced upgrade screen.
  Lien profond avant authentification: Mémoriser la destination et y revenir après la connexion.
  Content under the notch: Respect safe area insets.
frontend/risques/nextjs.md:
  Server actions are public endpoints: Check the session inside each action.
  Erreur d'hydratation sur les dates: Le serveur et le navigateur formatent différemment. Formater d'un seul côté.
  Personal pages cached statically: Mark routes that read the user as dynamic.
ux/patterns/accessibility.md:
  Focus piégé dans la modale: Garder la tabulation dans la boîte de dialogue, fermer avec Échap et rendre le focus au déclencheur.
  Icon buttons need a name: Give each an aria-label that says what it does.
  Contraste suffisant: Viser 4,5 pour 1 sur le texte courant, y compris les textes grisés.
  Never colour alone: A red or green badge also needs a word or a shape.
  Annoncer les toasts: Un lecteur d'écran ne voit un message éphémère que dans une région aria-live.
  Drag and drop has a keyboard path: Offer move up and move down for reordering cards.
  Cibles tactiles de 44 pixels: Les petits liens voisins provoquent des erreurs au doigt.
  Respect reduced motion: Turn off parallax and long transitions for those who ask.
  Sous-titres des vidéos: Fournir une piste de sous-titres et ne pas lancer le son tout seul.
  Charts have a table: Give the same figures as text.
ux/patterns/feedback.md:
  État vide qui guide: Une liste sans élément explique pourquoi et propose la première action.
  Undo beats confirmation: For reversible removals, act at once and offer to undo for a few seconds.
  Squelette plutôt que spinner: Montrer la forme du contenu pendant le chargement.
  Errors say what to do next: Name the problem in plain words and give a way to try again.
  Taper le nom pour détruire: Pour une suppression irréversible, faire saisir le nom de l'objet.
  Onboarding can be skipped: Let people leave the tour and find it again later.
  Garder la position de défilement: Revenir d'une fiche ramène au même endroit de la liste.
n8n/risques/workflows.md:
  Workflow sans gestion d'erreur: Un échec passe inaperçu. Relier un Error Trigger qui prévient l'équipe.
  Pinned data left in: Test samples mask the real input. Unpin before export.
  Le nœud Code ne lit que le premier item: Parcourir tous les éléments reçus.
  Test URL given to the partner: It only listens while the editor is open. Register the production one.
  Quota d'API dépassé par une boucle: Traiter par lots avec un nœud Wait.
product/patterns/scope.md:
  Un critère s'observe: Remplacer rapide ou intuitif par un seuil mesurable.
  Slice by outcome: Each story delivers something that a customer can try.
  Écrire le hors périmètre: Ce qui n'est pas fait se dit dans la story.
  Pick the metric before the experiment: An A/B test needs one success measure and a sample size.
  Fin de période d'essai: Décider ce que deviennent les données quand l'essai gratuit se termine.
  Feature flags have an end date: Roll out by percentage, then remove the switch.
workflow/risques/tests.md:
  Attentes fixes dans les tests: Un sleep rend la suite lente et instable. Attendre une condition.
  Tests share a database: Order then matters. Give each test its own data.
  Horloge réelle dans les tests: Le test casse à minuit ou en fin de mois. Figer le temps.
  Mocking the unit under test: The test then proves only the mock.
  Snapshots acceptés sans lecture: Un instantané géant ne protège de rien. Vérifier des valeurs précises.
  Selectors tied to styling: Find elements by role and name in browser tests.
  Bug corrigé sans test: Écrire d'abord le test qui reproduit la régression.
workflow/risques/delivery.md:
  Secrets dans les couches de l'image: Un ARG reste dans l'historique. Utiliser un montage de secret au build.
  Container runs as root: Add an unprivileged user to the image.
  Actions non épinglées: Une étiquette peut changer. Référencer les actions GitHub par leur empreinte.
  Missing variables found at first use: Validate the environment at boot and refuse to start.
  Sonde de santé qui dépend de la base: Une panne de base fait redémarrer tous les pods. Séparer liveness et readiness.
  Lock file out of step: Install with a frozen lock file in the pipeline.
  Déploiement sans retour arrière: Garder la version précédente prête et répéter la manœuvre.
  Certificates expire on a Sunday: Renew TLS automatically and alert two weeks ahead.
  Identifiant de corrélation: Propager un identifiant de requête dans les logs de chaque service.
  Alerts on symptoms: Page on error rate and latency that customers feel, not on CPU.
  Major upgrades in one leap: Move one dependency at a time and read its changelog.
  Terraform state on a laptop: Keep it remote, locked and encrypted.
workflow/patterns/review.md:
  Petites pull requests: Au-delà de quatre cents lignes la relecture ne trouve plus rien. Séparer le refactoring du comportement.
  Record architecture decisions: Write the context, the choice and what was turned down.
  Données de démonstration rejouables: Le script de seed peut tourner deux fois sans rien dupliquer.
  Postmortems end in actions: Each incident gives an owner and a date for one change.
  Profiler avant d'optimiser: Mesurer sur un volume réaliste et garder la mesure.
