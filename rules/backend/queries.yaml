domain: backend

patterns:
  - id: backend.atomic-writes
    title: Put writes that belong together in one transaction
    why: A failure between two writes leaves an order without its lines, and nothing repairs it.
    fix: Open one transaction, use its handle for every statement, and keep network calls outside it. Test a failure halfway.
    keywords: [transaction, atomic, rollback, consistency, order creation, transfer, atomique, cohérence, virement]

  - id: backend.race-free-updates
    title: Let the database settle races
    why: Two requests both pass a check made in code, then both write, which sells the last seat twice.
    fix: Use a unique constraint, a conditional update or a row lock, and answer the conflict with 409. Test two calls at once.
    keywords: [race condition, concurrent, duplicate, unique, stock, inventory, booking, reservation, balance, optimistic lock, concurrence, doublon, verrou, solde]

  - id: backend.state-transitions
    title: Allow only listed changes of status
    why: A status that any code may set lets a late or repeated request reopen what was closed.
    fix: Keep the allowed transitions in one table, and update with the expected status in the WHERE clause.
    keywords: [status transition, state machine, lifecycle, approve, reject, cancel, machine à états, changement de statut, cycle de vie, annulation]

  - id: backend.index-queries
    title: Index what a new query filters and sorts on
    why: PostgreSQL does not index foreign keys by itself, and a scan only shows once the table has grown.
    fix: Ship the index with the query, aggregate in SQL, and read the plan on realistic volumes.
    keywords: [index, search, filter, sort, slow query, aggregate, statistics, foreign key, recherche, filtre, tri, requête lente, agrégation]

  - id: backend.exact-money
    title: Keep money exact, and price on the server
    why: Floats lose cents, and a client can send any amount.
    fix: Store minor units or a decimal with the currency, round in one place, and compute totals from your own prices.
    keywords: [money, price, amount, invoice, currency, tax, discount, royalty, prix, montant, facture, devise, tva, remise]

  - id: backend.utc-times
    title: Store instants in UTC, and name the zone of a calendar rule
    why: '"Today" and "9:00" differ between the server and the user, and move when the clocks change.'
    fix: Use zone-aware columns and ISO 8601, convert with the user's IANA zone, and test midnight and a clock change.
    keywords: [timezone, utc, calendar, due date, recurring, opening hours, daily, fuseau horaire, calendrier, échéance, récurrent, horaires]

  - id: backend.deliberate-deletion
    title: Decide what a deletion takes with it
    why: A cascade erases history that was needed, and a soft delete comes back through every query that forgets it.
    fix: State cascade or restrict for each relation. Filter soft-deleted rows in one place, unique indexes included; erasure also covers files.
    keywords: [soft delete, delete account, cascade, archive, retention, gdpr, erasure, suppression, archivage, rgpd, anonymisation]

  - id: backend.cache-invalidation
    title: Give each cache entry an owner, an expiry and an invalidation
    why: A key without the user serves one person's data to another, and an entry without expiry stays wrong for ever.
    fix: Put the user or tenant in the key, set a TTL, invalidate after the commit, and keep working when the cache is down.
    keywords: [cache, redis, ttl, invalidation, stale, mise en cache, périmé]

  - id: backend.sqlalchemy-sessions
    title: Use one SQLAlchemy session for each request or task
    why: A session is not safe to share between tasks, and a lazy load fails under asyncio or runs once for each row.
    fix: Commit once, where the session was opened, and load relations with selectinload or joinedload.
    keywords: [repository, orm, relationship, async session, database model, commit, relation, modèle de données]
    stack: [sqlalchemy]

  - id: backend.django-querysets
    title: Start each Django view from a queryset scoped to the user
    why: '`Model.objects.all()` serves every row to whoever guesses an id, with one more query for each relation shown.'
    fix: Filter in get_queryset, set the permission classes, and add select_related or prefetch_related. Pin the count with assertNumQueries.
    keywords: [view, viewset, queryset, serializer, orm, rest framework, sérialiseur, modèle de données]
    stack: [django]
