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

red_flags:
  - id: backend.async-callback
    title: An async callback is given to a method that does not wait for it
    why: forEach returns before the work is done and loses its errors; to filter, some and find, every promise is true.
    fix: Use `for ... of` with await, or `await Promise.all(items.map(...))`.
    keywords: [foreach, async loop, promise, parallel, boucle asynchrone, promesse]
    stack: [javascript]
    match:
      languages: &scripts [typescript, tsx, javascript]
      kinds: [source]
      trigger: &callback '\.(?:forEach|filter|some|every|find)\(\s*async\b'
      regex: *callback
      within: code
    examples:
      bad:
        - orders.forEach(async (order) => { await ship(order); });
        - const paid = orders.filter(async (order) => isPaid(order));
      good:
        - await Promise.all(orders.map(async (order) => ship(order)));
        - // orders.forEach(async (order) => ship(order));

  - id: backend.unawaited-query
    title: A database call is never awaited
    why: Prisma, Drizzle, Supabase and async SQLAlchemy send nothing until the call is awaited, so the write is silently lost.
    fix: Await it, or return it to a caller that does.
    keywords: [await, fire and forget, async write, écriture asynchrone]
    stack: [prisma, drizzle, supabase, sqlalchemy]
    match:
      - languages: *scripts
        kinds: [source]
        trigger: '(?:^\s*|[{;] )(?:void )?(?:this\.)?(?:prisma\.\w+\.(?:create|update|upsert|delete)|(?:db|tx)\.(?:insert|update|delete)\(|supabase\s*\.from\()'
        ast:
          kind: expression_statement
          regex: '^(void )?(this\.)?(prisma\.\w+\.(create|update|upsert|delete)|(db|tx)\.(insert|update|delete)\(\w+\)\s*\.(values|set|where)\(|supabase\s*\.from\([^()]*\)\s*\.(insert|update|upsert|delete)\()'
        unless: '\.(?:then|catch|finally|run|execute|all|get)\('
      - languages: [python]
        kinds: [source]
        trigger: ['AsyncSession', '^\s*(?:self\.)?_?(?:session|db)\.(?:commit|flush|rollback|execute|delete|refresh)\(']
        ast:
          kind: expression_statement
          regex: '^(self\.)?_?(session|db)\.(commit|flush|rollback|execute|delete|refresh)\('
          inside: {stopBy: {kind: function_definition}, kind: function_definition, regex: '^async '}
        unless_file: '[:\[] ?Session\b'
    examples:
      bad:
        - 'prisma.audit.create({ data: entry });'
        - void db.update(keys).set({ usedAt }).where(eq(keys.id, id));
        - {path: app/orders.py, code: "async def save(session: AsyncSession):\n    session.commit()\n"}
        - {path: src/shop.ts, code: "async function f() { prisma.user.update({ where: { id }, data: { a: 1 } }); }\n"}
      good:
        - 'prisma.audit.create({ data: entry }).catch(report);'
        - "await prisma.$transaction([\n  prisma.audit.create({ data: entry }),\n]);"
        - db.insert(notes).values(note).run();
        - {path: app/orders.py, code: "async def save(session: AsyncSession):\n    session.add(order)\n    await session.commit()\n"}

  - id: backend.blocked-event-loop
    title: A blocking call runs in an async function
    why: While it waits, the event loop serves no other request.
    fix: Await the async form (asyncio.sleep, httpx.AsyncClient, create_subprocess_exec), or move it to asyncio.to_thread.
    keywords: [asyncio, async endpoint, event loop, blocking call, appel bloquant, asynchrone]
    stack: [python]
    match:
      languages: [python]
      kinds: [source]
      trigger: ['async def', 'time\.sleep\(|(?:requests|httpx)\.[gpdhr]\w+\(|urlopen\(|subprocess\.\w+\(|os\.(?:system|popen|wait)']
      ast:
        kind: call
        has:
          field: function
          regex: '^(time\.sleep|(requests|httpx)\.(get|post|put|patch|delete|head|request)|(urllib\.request\.)?urlopen|subprocess\.(run|call|check_call|check_output|getoutput)|os\.(system|popen|wait|waitpid))$'
        inside:
          stopBy: {any: [{kind: function_definition}, {kind: lambda}]}
          kind: function_definition
          regex: '^async '
      exclude_roles: [script, mock, scaffold]
    examples:
      bad:
        - "async def rates():\n    return requests.get(URL, timeout=5).json()\n"
        - "async def poll():\n    time.sleep(1)\n"
      good:
        - "async def poll():\n    await asyncio.sleep(1)\n\ndef wait():\n    time.sleep(1)\n"
        - "async def rates():\n    return await asyncio.to_thread(lambda: requests.get(URL, timeout=5))\n"

  - id: backend.dangling-task
    title: A task is started and nothing keeps it
    why: The event loop holds tasks weakly, so it can vanish halfway, and nobody sees its exception.
    fix: Keep the task in a set until it is done, or use a TaskGroup or the framework's background tasks.
    keywords: [asyncio, background task, create task, fire and forget, tâche de fond, arrière-plan]
    stack: [python]
    match:
      languages: [python]
      kinds: [source]
      trigger: ['\.(?:create_task|ensure_future)\(', '^\s*(?:asyncio|\w*loop)\.(?:create_task|ensure_future)\(']
      ast:
        kind: call
        has: {field: function, regex: '^(asyncio|\w*loop)\.(create_task|ensure_future)$'}
        inside: {kind: expression_statement}
      exclude_roles: [script, mock, scaffold]
      # A signal's handler cannot await, and the program ends with the task.
      note_when: {regex: '\((?:[\w.]+\.)?_?(?:stop|shutdown|a?close)\('}
    examples:
      bad: ["asyncio.create_task(send_receipt(order))\n"]
      note:
        - "asyncio.create_task(worker.stop())\n"
      good:
        - "tasks = [\n    asyncio.create_task(send_receipt(order)),\n]\n"
        - "group.create_task(send_receipt(order))\n"

  - id: backend.no-timeout
    title: An HTTP call has no timeout
    why: This client waits for minutes or for ever by default, so a stalled provider holds the worker.
    fix: Pass `timeout=` in Python (for Gemini, in `http_options`) or an `AbortSignal.timeout` to `fetch`, and handle the failure.
    keywords: [requests, http call, external api, timeout, appel http, api externe]
    match:
      - languages: [python]
        kinds: [source]
        trigger: '\brequests\.[gpdhr]\w+\('
        ast:
          kind: call
          has: {field: function, regex: '^requests\.(get|post|put|patch|delete|head|request)$'}
          not: {has: {field: arguments, has: {regex: '^\*\*|^timeout\s*=', not: {regex: '=\s*None$'}}}}
        when_file: '^\s*import .*\brequests\b'
        exclude_roles: [script, mock, scaffold]
      - languages: [python]
        kinds: [source]
        trigger: '\burlopen\(|\bgenai\.Client\('
        ast:
          kind: call
          has: {field: function, regex: '^((urllib\.)?request\.)?urlopen$|^genai\.Client$'}
          not: {has: {field: arguments, has: {any: [{regex: '^\*\*|^http_options\s*='}, {nthChild: 3, not: {kind: keyword_argument}}]}}}
        # These also take a timeout for the whole process, or for one request.
        unless_file: '(?i)timeout'
        exclude_roles: [script, mock, scaffold]
      # Node gives up after five minutes, and most hosts end the request sooner.
      - languages: [typescript, javascript]
        kinds: [source]
        level: note
        trigger: ['await fetch\(', '(?i)https://|authorization|api-?key']
        # The file runs on a server, and calls somebody else's.
        when_file: '["'']use server["'']|@nestjs/|next/server|server-only|from ["''](?:express|fastify|hono|node:)|process\.env\.\w*(?:SECRET|API_KEY|TOKEN)'
        ast:
          kind: call_expression
          has: {field: function, regex: '^fetch$'}
          regex: '^fetch\(\s*["''`]https://|(?i:authorization|api-?key)'
          not: {regex: '\bsignal\b|\.\.\.|^fetch\(\s*["''`]/|, \w+\)$'}
        unless_file: 'Promise\.race|(?i:with_?timeout|backend)|["'']use client|localhost|\b(?:NEXT_PUBLIC_)?API_(?:BASE_)?URL\b'
        exclude_roles: [script, mock, scaffold]
    examples:
      bad:
        - "import requests\nreply = requests.post(url, json=order)\n"
        - "reply = urllib.request.urlopen(url)\n"
        - "gemini = genai.Client(api_key=key)\n"
      note:
        - "'use server';\nconst reply = await fetch('https://rates.example.com/today');"
      good:
        - "'use server';\nconst reply = await fetch('https://rates.example.com/today', { signal: AbortSignal.timeout(5000) });"
        - "'use server';\nconst reply = await fetch('https://rates.example.com/today', options);"
        - "reply = urlopen(url, None, 10)\n"
        - "gemini = genai.Client(api_key=key, http_options=options)\n"
        - "import requests\nreply = requests.post(url, json=order, timeout=10)\n"
        - "import requests\nreply = requests.get(url, **options)\n"
        - "requests = {}\npending = requests.get(key)\n"
