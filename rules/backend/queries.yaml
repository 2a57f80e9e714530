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

red_flags:
  - id: backend.unsafe-raw-query
    title: Raw SQL bypasses parameter binding
    why: Text joined into a query can change the query.
    fix: Use the $queryRaw or sql tagged template, which binds its values. Take column names from a fixed list.
    keywords: [raw sql, raw query, queryRawUnsafe, sql injection, sql brut, requête brute, injection sql]
    stack: [prisma, drizzle]
    match:
      languages: &scripts [typescript, tsx, javascript]
      kinds: [source]
      exclude: &one_off ['{scripts,seeds,seeders,fixtures,migrations,alembic}/', '*{seed,migrate}*']
      trigger: 'RawUnsafe|(?:sql|Prisma)\.raw\('
      utils:
        constant: {regex: '^[A-Z][A-Z0-9_]+(\.\w+)?$'}
        built:
          any:
            - kind: template_string
              has: {kind: template_substitution, not: {has: {matches: constant}}}
            - kind: binary_expression
              has: {stopBy: end, kind: identifier, not: {matches: constant}}
        passed-on:
          any: [{kind: identifier}, {kind: member_expression}]
          not: {matches: constant}
      ast:
        kind: call_expression
        has: {field: function, regex: '\.\$(query|execute)RawUnsafe$|^(sql|Prisma)\.raw$'}
        any:
          - has: {field: arguments, has: {nthChild: 1, matches: built}}
          # Text from elsewhere, with no parameters beside it.
          - has: {field: arguments, has: {nthChild: 1, matches: passed-on}, not: {has: {nthChild: 2}}}
            any:
              - has: {field: function, regex: 'Unsafe$'}
              - inside: {kind: template_substitution}
      exclude_roles: [script, mock, scaffold]
      # `SET` takes no parameters, so a check of the value's form is the way to write it.
      unless_near: {regex: '(?s)if \(!\w+(?:\.test)?\([\w.]+\)\)\s*\{?\s*(?:throw|return) .*(?:Unsafe\(\s*|sql)`SET ', lines: 8}
      # Text from elsewhere, or a name that cannot be bound, is mostly the code's own.
      level: note
      flag_when:
        # The value stands where a parameter could.
        - &bindable_value
          regex: '(?i)\b(?:where|and|or|set) [\w."]+ ?(?:=|<>|!=|[<>]=?|i?like) ?\(?["'']?%?(?:\$\{|%[sd]|["''`] *\+)|(?:[(,]|=|like) ?''%?(?:\$\{\w|%s|" *\+)'
        - {regex: '\b(?:req|request|body|params|searchParams|input|dto)\??[.\[]', lines: 3, within: code-and-strings}
        - {regex: '(?i)\bin ?\(\$\{\w*ids\.join\('}
    examples:
      bad:
        - 'db.$queryRawUnsafe(`SELECT * FROM t WHERE id = ${id}`)'
        - await prisma.$executeRawUnsafe("DELETE FROM t WHERE id = " + id);
        - 'db.execute(sql`SELECT * FROM t ORDER BY ${sql.raw(params.sort)}`)'
        - 'db.$queryRawUnsafe(`SELECT * FROM orders WHERE id IN (${ids.join(",")})`)'
      note:
        - 'await db.execute(sql`SELECT ${sql.raw(column)} FROM orders`);'
        - const rows = await this.prisma.$queryRawUnsafe<Row[]>(query);
        - 'db.$queryRawUnsafe(`SELECT count(*) FROM "${table}" WHERE shop = $1`, shop)'
      good:
        - "if (!isUuid(shop)) throw new Error('Unknown shop');\nawait db.$executeRawUnsafe(`SET LOCAL app.shop = '${shop}'`);"
        - 'db.$queryRaw`SELECT * FROM t WHERE id = ${id}`'
        - db.$queryRawUnsafe("SELECT * FROM t WHERE id = $1", id)
        - db.$queryRawUnsafe(query, ...values)
        - 'sql.raw(`excluded.${NAME_COLUMN}`)'

  - id: backend.built-sql
    title: SQL is built from a value
    why: Whoever controls the value can rewrite the query, and read or destroy any table.
    fix: Pass values as parameters. Take column names and sort directions from a fixed list.
    keywords: [sql injection, sql query, search filter, dynamic sort, order by, injection sql, requête sql, tri dynamique]
    match:
      - languages: *scripts
        kinds: [source]
        exclude: *one_off
        trigger: &sql '(?:["''`]|^)[ \t(]*(?:SELECT|INSERT|UPDATE|DELETE|DROP|TRUNCATE|SET|WHERE|AND|OR|ORDER|LIMIT)\s|(?i:["''`]\s*(?:select\s.*\sfrom|insert into|delete from|update \S+ set)\s|select \*)|(?:[wW]here|Raw|text|literal)\(\s*f?["''`]\S+ '
        when_file: '\$\{|["''`]\s*\+'
        check: built_sql.from_values
        exclude_roles: [script, mock, scaffold]
        # Names of tables and columns, and the size of a page, mostly come from the code itself.
        level: note
        flag_when:
          - *bindable_value
          - &page_size_from_request
            {regex: '(?s)\breq(?:uest)?\.(?:query|body|args|GET)\b.*\b(?i:limit|offset) \$?\{', lines: 5, within: code-and-strings}
          # It comes straight from the request.
          - &from_request
            regex: '(?:\{|\+ ?)(?:req|request|ctx|body|params|query)\??[.\[]'
      - languages: [python]
        kinds: [source]
        exclude: *one_off
        trigger: *sql
        when_file: '\b[fF]r?["'']|["'']\s*(?:[+%]|\.format\()'
        check: built_sql.from_values
        exclude_roles: [script, mock, scaffold]
        level: note
        flag_when:
          # Python joins a value in with bare braces, which in a script are a driver's placeholder.
          - regex: '(?i)\b(?:where|and|or|set) [\w."]+ ?(?:=|<>|!=|[<>]=?|i?like) ?\(?["'']?%?(?:\{|%[sd]|["''`] *\+)|(?:[(,]|=|like) ?''%?(?:\{\w|%s|" *\+)'
          - *page_size_from_request
          - *from_request
    words:
      # Calls that take a condition, calls that run a statement, and calls whose text is a message or has a rule of its own.
      condition_calls: ['\.(where|(and|or)Where|\w+Raw|literal)$', '^(sa\.)?text$']
      query_calls: ['\.(query|execute|raw)$', '^(sa\.)?text$']
      other_calls: ['(console|log|logger|logging)\.\w+$', '^print$', 'RawUnsafe$', '(sql|Prisma)\.raw$']
      # A constant, the keys of a record, or what by its name is a table or a piece of SQL that other code made.
      own_names:
        - '(^|\.)_?[A-Z][A-Z0-9_]+$|\.keys$'
        - '^(this|self|cls)\.\w*(?i:table|schema)\w*$|\.(db_table|__tablename__)$'
        - '(?i:clauses?|placeholders?|_sql|fragment|(^|[._])(sql|where|conditions?))$|Sql$|SQL$'
      # These are never the code's own, whatever `own_names` says.
      outside_names: ['^(req|request|ctx|body|params|query)\??\.', 'Object\.keys$']
      safe_calls: ['(?i)(^|\.)(number|parseint|parsefloat|int|float|len|floor|\w*(escape|quote)\w*)$']
      # The names of lists in which a value is looked up before it is used.
      allow_lists: ['\b[A-Z][A-Z_]+\b', '\w*(?i:allow|valid|permit|whitelist|sortable|columns|fields)\w*']
    examples:
      bad:
        - 'await pool.query(`SELECT * FROM orders WHERE customer = ''${name}''`);'
        - 'const query = "select * from orders where id = " + req.params.id;'
        - 'query += ` ORDER BY ${req.query.sort}`;'
        - 'const { size } = req.query; await db.query(`SELECT * FROM orders LIMIT ${size}`);'
        - {path: app/orders.py, code: "cursor.execute(\"UPDATE orders SET note = '%s'\" % note)\n"}
        - {path: app/orders.py, code: "Order.objects.raw(\"SELECT * FROM orders WHERE id = {}\".format(pk))\n"}
      note:
        - 'await pool.query(`SELECT * FROM orders ORDER BY day ${direction}`);'
        - {path: app/orders.py, code: "rows = db.execute(text(f\"SELECT {column} FROM orders\"))\n"}
        - {path: src/shop.ts, code: "await db.query(`select ${col} from users`);\n"}
        - {path: src/shop.ts, code: "await db.query(`DROP TABLE ${table}`);\n"}
        - 'query += ` LIMIT ${pageSize}`;'
        - 'await db.query(`SELECT ${column} FROM orders WHERE shop = {shop:UUID}`, values);'
        - {path: app/shop.py, code: "cur.execute(f\"select {col} from users\")\n"}
      good:
        - 'await sql`SELECT * FROM orders WHERE id = ${id}`;'
        - {path: src/shop.ts, code: "const n = sql<number>`(SELECT count(*) FROM lines WHERE cart = ${carts.id})`.as('n');\n"}
        - 'const hint = `Select a plan from the ${count} below`, title = `Update ${name}`;'
        - 'pool.query(`SELECT * FROM ${ORDERS} LIMIT $${values.length}`, values);'
        - |
          const direction = newestFirst ? "DESC" : "ASC";
          pool.query(`SELECT * FROM orders ORDER BY day ${direction}`);
        - {path: app/orders.py, code: "db.execute(text(f\"SELECT * FROM orders WHERE id = :id\"), {\"id\": pk})\n"}
        - {path: app/orders.py, code: "cursor.execute(\"SELECT * FROM orders WHERE id = %s\", (pk,))\n"}
        - {path: src/shop.ts, code: "const r = await client.query(`Select the best answer from ${list}`);\n"}

  - id: backend.unbounded-write
    title: A delete or update has no filter
    why: It changes every row of the table, for every user and tenant.
    fix: Add the condition that names the rows. Keep deliberate wipes in seed or maintenance scripts.
    keywords: [bulk delete, delete all, purge, clean up, bulk update, suppression en masse, tout supprimer, nettoyage]
    match:
      - languages: *scripts
        kinds: [source]
        exclude: *one_off
        trigger: 'deleteMany\(\s*[{)]|updateMany\('
        when_file: 'deleteMany\(\s*(?:\{\s*(?:where:\s*\{\s*\},?\s*)?\}\s*)?\)|updateMany\(\s*\{\s*(?:data|\})'
        ast:
          kind: call_expression
          has: {field: function, regex: '\.(delete|update)Many$', not: {regex: '(?i)service|repo'}}
          any:
            - has: {field: arguments, regex: '^\(\s*(\{\s*(where:\s*\{\s*\},?\s*)?\}\s*)?[,)]'}
            - has: {field: arguments, regex: '^\(\s*\{\s*data\b', not: {regex: '\bwhere\b'}}
        # A function that says it empties the table is no accident.
        unless_near: &on_purpose {regex: '\b(?:def|function|async) \w*(?:All|_all|[rR]eset|[fF]lush|[wW]ipe|[sS]eed)|\b(?:clear\(|(?:clear|empty)\w+\((?:self)?\)).*[{:]$', lines: 8}
        # Nobody forgets the filter on several tables in a row.
        note_when: &wipe
          regex: '(?s)(?:(?:deleteMany\((?:\{\})?\)|\bdelete\((?:[A-Z]\w*|\w+(?:s|Table))?\)[);\n]|DELETE FROM "?\w+"?;?["''`]).*){3}'
          lines: 8
          within: code-and-strings
        exclude_roles: [script, mock, scaffold]
      - languages: *scripts
        kinds: [source]
        exclude: *one_off
        trigger: '\b(?:db|tx|trx)\s*\.(?:delete|update)\('
        # On a key-value store, the argument is the key.
        unless: '\.delete\((?:\w+\.)?\w*(?:\b(?:id|key|name|path)|_id|Id|Key|Ref|Name|Path)\)'
        within: code
        regex: '\b(?:await|return)\s+(?:\w+\.)?(?:db|tx|trx)\s*\.(?:delete\([\w.]+\)|update\([\w.]+\)\s*\.set\((?:[^()]|\([^()]*\))*\))(?:\s*\.(?:returning|execute|run)\(\))?\s*(?:;|\n\s*[\w}]|\z)'
        unless_near: *on_purpose
        note_when: *wipe
        exclude_roles: [script, mock, scaffold]
      - languages: [python]
        kinds: [source]
        exclude: *one_off
        trigger: '\)\.delete\(|(?:objects|all\(\))\.update\(|\((?:delete|update)\([A-Z]'
        within: code
        regex: '\.objects\.(?:all\(\)\.delete|(?:all\(\)\.)?update)\(|\.query\(\w+\)\.delete\(|\.exec(?:ute)?\(\s*(?:delete\(\w+\)|update\(\w+\)\s*\.values\([^()]*\))\s*\)'
        unless_near: *on_purpose
        note_when: *wipe
        exclude_roles: [script, mock, scaffold]
      - languages: [typescript, tsx, javascript, python]
        kinds: [source]
        exclude: *one_off
        trigger: 'DELETE FROM \S+["''`]|where: \{\s*\}|\)\.del(?:ete)?\(\);'
        within: code-and-strings
        regex: '\(\s*(?:sql)?["''`]DELETE FROM "?\w+"?;?["''`]\s*[,)]|\.destroy\(\{\s*where: \{\s*\}|\bawait knex\(["'']\w+["'']\)\.del(?:ete)?\(\);'
        unless_near: *on_purpose
        note_when: *wipe
        exclude_roles: [script, mock, scaffold]
    examples:
      bad:
        - await prisma.session.deleteMany();
        - 'await prisma.order.updateMany({ data: { status: "closed" } });'
        - "import { orders } from './db/schema';\nawait db.delete(orders);"
        - await pool.query("DELETE FROM orders");
        - {path: shop/views.py, code: "Order.objects.all().delete()\n"}
        - {path: app/orders.py, code: "await session.execute(delete(Order))\n"}
        - {path: src/shop.ts, code: "await db.delete(users);\n"}
        - "async function clearCart(userId) {\n  await prisma.cartLine.deleteMany();\n}"
        - {path: src/shop.ts, code: "await db.update(users).set({ active: false });\n"}
        - {path: src/shop.ts, code: "await User.destroy({ where: {} });\n"}
        - {path: src/shop.ts, code: "await knex('users').del();\n"}
        - {path: app/shop.py, code: "User.objects.update(active=False)\n"}
        - {path: app/shop.py, code: "db.delete(cart)\ndb.delete(user)\ndb.query(Order).delete()\n"}
      note:
        - "await prisma.line.deleteMany();\nawait prisma.order.deleteMany();\nawait prisma.cart.deleteMany();"
      good:
        - 'await prisma.session.deleteMany({ where: { userId } });'
        - 'await prisma.order.updateMany({ data: { status: "closed" }, where: { id } });'
        - "import { orders } from './db/schema';\nawait db.delete(orders)\n  .where(eq(orders.id, id));"
        - 'await this.quoteService.updateMany({ data: quotes });'
        - await ctx.db.delete(receipt._id);
        - {path: prisma/seed.ts, code: 'await prisma.order.deleteMany();'}
        - {path: app/orders.py, code: "await session.execute(delete(Order).where(Order.id == pk))\n"}
        - "async function clearOutbox() {\n  await prisma.outbox.deleteMany();\n}"
        - "class Store {\n  clear() {\n    return prisma.visit.deleteMany({});\n  }\n}"

  - id: backend.query-in-loop
    title: A query runs once for each item
    why: A page of 100 rows makes 101 round trips, and the time grows with the data.
    fix: Fetch all the rows in one query (IN, a join or an include), then look them up in a map.
    keywords: [n+1, list with details, related records, dashboard, query in loop, requête en boucle, tableau de bord]
    match:
      - &script_loop
        languages: *scripts
        kinds: [source]
        exclude: *one_off
        trigger:
          - 'for \(|\.map\('
          - '\.find(?:Unique|First|Many|One|ById|ByPk|All\(\{|\(\{)|\.count\(\{|\.select\(|\.query\(\s*.\s*SELECT'
        # The read comes inside a loop, before the function that holds the loop is closed.
        when_file: '(?:(?:for \(|\.map\(\s*async).*(?:\n(?:[ \t]{3}|\t\t|[ \t]*[^}\s]).*|\n)*|\.map\(.*=>\s*[\w.]+)\.(?:find[A-Z]|find\(\{|count\(|select\(|query\()'
        utils:
          read:
            any:
              - has: {field: function, regex: '^[\w.]*((?i:prisma|db|tx|repo|repository|model)(\.\w+)*|\b[A-Z][a-z]+)\s*\.(find(Unique|First|Many|One|ById|ByPk)\w*|count)$'}
              - has: {field: function, regex: '^(this\.)?(db|tx)\s*\.select\([\s\S]*\.where$|^supabase\s*\.from\([^()]*\)\s*\.select$'}
              - regex: '^[\w.]*((?i:repo|repository|model)|\b[A-Z][a-z]+)\.find(All)?\(\{'
              - regex: '^[\w.]+\.query\(\s*["''`]\s*SELECT\s'
          each-item:
            any:
              - inside: {kind: for_in_statement, field: body}
              - inside: {kind: for_statement, field: body, regex: '^for \([^;]*;[^;]*\.length; \w+\+\+\)'}
              - {kind: arrow_function, inside: {kind: arguments, follows: {regex: '\.map$'}}}
          # A loop that also writes each item, takes them in batches or keeps the answer gains little from one read.
          reading-loop:
            matches: each-item
            not: {regex: '\.(create|insert|update|upsert|save|delete|find\w+And)\w*\(|\b(INSERT|UPDATE)\b|(?i:batch|chunk|memoi[sz]|cached)'}
          loop-boundary: {any: [{kind: while_statement}, {kind: arrow_function}, {kind: function_declaration}, {kind: method_definition}]}
          query: {any: [{kind: call_expression, matches: read}, {has: {field: function, matches: query}}, {has: {field: object, matches: query}}]}
          other-work: {kind: await_expression, not: {has: {matches: query}}}
        # A red flag is a loop that does nothing but gather rows. A job, a search or a test of each item is a note.
        ast:
          kind: call_expression
          matches: read
          inside:
            stopBy: {any: [{matches: loop-boundary}, {kind: if_statement}, {kind: try_statement}]}
            matches: reading-loop
            all:
              - not: {has: {stopBy: end, any: [{matches: other-work}, {kind: break_statement}, {kind: throw_statement}]}}
              - any: [{kind: arrow_function}, {not: {has: {stopBy: {kind: arrow_function}, kind: return_statement}}}]
        exclude_roles: [script, mock, scaffold]
        note_when:
          # The code itself bounds the loop, so its time does not grow with the data.
          - &bounded_loop {regex: '\b(?:of|in) (?:[\w.]*\b[A-Z][A-Z_]+\b|\w*[sS]tatuses\b|[\[(]["'']|range\(\d+\)|[\w.]+\.slice\()|\b[A-Z][A-Z_]+\.map\(', lines: 6, within: code-and-strings}
          # The latest row of each item takes a window function, and is mostly shown for a few.
          - &latest_row {regex: '(?s)findFirst\(.*orderBy|\.order_by\(.*\.(?:first\(|limit\(1\))', lines: 2, within: code}
          # Supabase's client cannot group, so it counts each group by itself.
          - {regex: '\bhead: true'}
      - <<: *script_loop
        level: note
        ast: {kind: call_expression, matches: read, inside: {stopBy: {matches: loop-boundary}, matches: reading-loop}}
      - languages: [python]
        kinds: [source]
        exclude: *one_off
        trigger: ['\bfor \w+ in ', '\.objects\.a?(?:get|filter)\(|\.query\([A-Z]|\bselect\(|(?:session|db)\.get\([A-Z]|\.find_one\(|"\s*(?:SELECT|MATCH)\s']
        when_file: '\bfor \w+ in .*\n?.*(?:\n(?: {5}|\t\t).*|\n)*(?:\.objects\.|\.query\(|select\(|\.find_one\(|SELECT|MATCH|\.get\([A-Z])|\.objects\..*\s+for \w+ in '
        ast:
          all:
            - kind: call
              any:
                - has: {field: function, regex: '\.objects\.a?(get|filter)$|\b_?(session|db)\.get$|\.find_one$|^(select|[\w.]+\.query)\(([A-Z][^()]*|func\.\w+\([^()]*\))\)\s*\.(where|filter|filter_by|get)$'}
                - has: {field: function, regex: '\.(table|from_)\([^()]*\)\s*\.select\([^()]*\)\s*\.eq$'}
                - regex: '^[\w.]+\.(execute|fetch\w*|run)\(\s*(text\(\s*)?"+\s*(SELECT|MATCH)\s'
            - inside:
                stopBy: {any: [{kind: for_statement}, {kind: function_definition}, {kind: list_comprehension}]}
                any:
                  - kind: for_statement
                    has: {field: left, pattern: $ITEM}
                    not: {regex: '\.(create|insert|update|upsert|save|delete|commit)\w*\(|(session|db)\.add\(|\b(INSERT|UPDATE|DELETE)\b'}
                  - {kind: list_comprehension, has: {kind: for_in_clause, has: {field: left, pattern: $ITEM}}}
            - has: {field: arguments, has: {stopBy: end, kind: identifier, pattern: $ITEM}}
        # These take many items at once, or are no database's.
        unless: '\.in_\(|__in=|\$in\b|\bANY\(|\bUNWIND\b|\bIN [$(]|(?:session|db)\.get\([^A-Z]'
        exclude_roles: [script, mock, scaffold]
        # Commands and scheduled tasks keep no request waiting.
        note_when:
          - *bounded_loop
          - *latest_row
          - {regex: '\(BaseCommand\)|@(?:shared_task|\w+\.task)\b', whole_file: true, within: code}
          - {regex: '^\s*(?:raise|break|continue)\b', lines: 4, within: code}
    examples:
      bad:
        - |
          for (const order of orders) {
            order.customer = await prisma.customer.findUnique({ where: { id: order.customerId } });
          }
        - |
          await Promise.all(orders.map(async (order) => db.select().from(lines).where(eq(lines.orderId, order.id))));
        - {path: shop/views.py, code: "for order in orders:\n    customer = Customer.objects.get(pk=order.customer_id)\n"}
        - {path: src/shop.ts, code: "async function f() {\n  for (const u of users) {\n    u.posts = await Post.find({ user: u.id });\n  }\n}\n"}
        - {path: src/shop.ts, code: "async function f() {\n  for (const u of users) {\n    u.posts = await this.postRepository.find({ where: { u: u.id } });\n  }\n}\n"}
        - {path: app/shop.py, code: "def f():\n    for u in users:\n        cur.execute(\"SELECT * FROM p WHERE u = %s\", (u.id,))\n"}
        - {path: app/shop.py, code: "async def f():\n    for u in users:\n        u.posts = await conn.fetch(\"\"\"\n            SELECT * FROM p WHERE u = $1\"\"\", u.id)\n"}
        - {path: app/shop.py, code: "for u in users:\n    posts = client.table('posts').select('*').eq('author', u['id']).execute()\n"}
        - {path: app/shop.py, code: "for u in users:\n    count = db.scalar(select(func.count(Post.id)).where(Post.author == u.id))\n"}
      note:
        - 'for (const line of lines) { const dish = await prisma.dish.findUnique({ where: { id: line.dishId } }); if (!dish) throw gone; }'
        - {path: shop/views.py, code: "for till in tills:\n    last = Sale.objects.filter(till=till).order_by('-day').first()\n"}
        - 'for (const status of STATUSES) counts.push(await prisma.order.count({ where: { status } }));'
        - 'for (const user of users) { await remind(user, await prisma.task.findMany({ where: { userId: user.id } })); }'
        - 'for (const id of ids) { if (!(await prisma.tag.findUnique({ where: { id } }))) throw new Error(id); }'
        - 'for (const line of lines) { if (line.isGift) line.card = await prisma.card.findFirst({ where: { lineId: line.id } }); }'
        - {path: shop/views.py, code: "for code in codes:\n    if not Tag.objects.filter(code=code).exists():\n        raise Invalid(code)\n"}
        - 'for (const status of statuses) counts.push(await prisma.order.count({ where: { status } }));'
      good:
        - |
          for (const order of await prisma.order.findMany({ where: { userId } })) total += order.total;
        - |
          for (const batch of batches) rows.push(await prisma.order.findMany({ where: { id: { in: batch } } }));
        - 'await Promise.all(moves.map(({ id, place }) => Slide.findOneAndUpdate({ _id: id }, { place })));'
        - {path: shop/views.py, code: "for order in Order.objects.filter(user=user):\n    total += order.total\n"}

  - id: backend.next-number-race
    title: The next number is worked out from the last one
    why: Two requests read the same last number, so they get the same next one, or the second fails on the unique key.
    fix: Use a sequence, or a counter row that one UPDATE raises and returns. Otherwise lock, or retry on the conflict.
    keywords: [invoice number, order number, sequence, next version, numéro de facture, numérotation]
    level: note
    match:
      languages: [typescript, javascript, python]
      kinds: [source]
      exclude: *one_off
      exclude_roles: [script, mock, scaffold]
      trigger: ['(?i)(?:last|latest|max|highest|count).*\+ 1\b', '(?i)orderBy|order_by|\.order\(|_max|max\(|count\(']
      within: code-and-strings
      regex: '(?i)\b(?:\w*(?:number|numero|version|sequence|seq|num|order|position)(?: = [^;=]*|(?:: |=)[^;=,\n]*)|next\w* = [^;=]*)\b_?(?:last|latest|max|highest|count)\w*[^;=\n]*\+ 1\b'
      when_file: '\.(?:create|insert|save|add)\(|INSERT INTO'
      unless: '(?i)Math\.max|\bline|page|row_?num'
      unless_near: {regex: '(?i)transaction|\btx\.|\btrx\.|atomic|for.update|advisory|\block\b|retr[yi]|P2002|23505|IntegrityError|setState|\.length \+', lines: 30}
    examples:
      bad:
        - |
          const last = await prisma.invoice.findFirst({ orderBy: { number: "desc" } });
          const nextNumber = (last?.number ?? 0) + 1;
          await prisma.invoice.create({ data: { number: nextNumber } });
        - {path: shop/invoices.py, code: "count = Invoice.objects.count()\nnumber = count + 1\nInvoice.objects.create(number=number)\n"}
        - |
          const last = await prisma.invoice.findFirst({ orderBy: { number: "desc" } });
          await prisma.invoice.create({ data: { number: (last?.number ?? 0) + 1 } });
        - |
          const found = await prisma.invoice.aggregate({ _max: { number: true } });
          const next = (found._max.number ?? 0) + 1;
          await prisma.invoice.create({ data: { number: next } });
        - |
          const found = await prisma.slide.aggregate({ _max: { position: true } });
          await prisma.slide.create({ data: { position: (found._max.position ?? 0) + 1 } });
      good:
        - |
          await tx.$executeRaw`SELECT pg_advisory_xact_lock(1)`;
          const last = await tx.invoice.findFirst({ orderBy: { number: "desc" } });
          const nextNumber = (last?.number ?? 0) + 1;
          await tx.invoice.create({ data: { number: nextNumber } });

  - id: backend.escaped-transaction
    title: A write inside a transaction does not use it
    why: It runs on another connection, so a rollback leaves it in place, and it can wait for ever on the transaction's locks.
    fix: Call it on the handle that the callback receives.
    keywords: [transaction, rollback, atomic, atomique]
    stack: [prisma, drizzle]
    match:
      languages: *scripts
      kinds: [source]
      trigger: 'ransaction\(\s*async \(?(?:tx|trx)\b'
      ast:
        kind: call_expression
        has: {field: function, regex: '^(this\.)?(prisma\.\w+\.(create|update|upsert|delete)\w*|db\s*\.(insert|update|delete))$'}
        inside:
          stopBy: end
          kind: arrow_function
          regex: '^async \(?(tx|trx)\b'
          inside: {kind: arguments, follows: {regex: '\b(prisma|db)\.\$?transaction$'}}
    examples:
      bad:
        - |
          await prisma.$transaction(async (tx) => {
            await tx.order.create({ data });
            await prisma.stock.update({ where, data: taken });
          });
      good:
        - |
          await db.transaction(async (tx) => { await tx.insert(orders).values(order); });
          await db.insert(audit).values(entry);
