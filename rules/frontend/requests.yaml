domain: frontend

red_flags:
  - id: frontend.unchecked-fetch
    title: The status of a fetch is never checked
    why: "`fetch` resolves on a 4xx or 5xx, so a refusal is taken for data or for success."
    fix: Test `response.ok` and handle the failure, best in one shared API client.
    keywords: [fetch, API call, API client, HTTP error, response, appel API, requête, réponse]
    match:
      # The body is read. That alone is a note, since the code or its caller mostly tells a refusal by the body.
      - <<: &fetching
          languages: [typescript, tsx, javascript]
          kinds: [source]
          exclude_roles: [script, mock, scaffold]
          utils:
            fetch: {kind: call_expression, has: {field: function, regex: '^(window\.)?fetch$'}}
            next-fetch: {kind: lexical_declaration, regex: '^\w+ \w+ = await fetch\('}
            write: {regex: &write 'method:\s*.(?:POST|PUT|PATCH|DELETE)'}
            # A call such as `toast.success()` or `res.status(200)` tests nothing.
            checked: {regex: '\.(ok|status|success|error)([^\w(]|$)|if \([^)]*\b(ok|status|success|errors?|\w*[cC]ode)\b'}
            dropped-write:
              kind: expression_statement
              has: {kind: await_expression, has: {matches: fetch}}
              matches: write
              not: {regex: '(?i)log-?out|sign-?out|analytics|track|telemetry|metrics|/logs?\b|keepalive'}
            quiet-catch: {kind: catch_clause, regex: '^[^{]*\{\s*((//.*|/\*.*\*/|(console|logger)\.\w+\(.*\);?)\s*)*\}$'}
            unchecked-answer:
              any: [{kind: lexical_declaration}, {kind: expression_statement}]
              all:
                - has:
                    all:
                      - has: {kind: await_expression, has: {matches: fetch}}
                      - has: {kind: identifier, pattern: $RESPONSE}
                - not: {precedes: {stopBy: {matches: next-fetch}, matches: checked}}
                # What a `try` fetches is often checked below it.
                - not: {inside: {inside: {kind: try_statement, precedes: {stopBy: {matches: next-fetch}, matches: checked}}}}
                - any:
                    - precedes:
                        stopBy: {matches: next-fetch}
                        has: {stopBy: end, kind: member_expression, regex: '\.(json|text|blob|arrayBuffer)$', has: {field: object, pattern: $RESPONSE}}
                    # Or the answer to a write is kept, and never mentioned.
                    - kind: lexical_declaration
                      matches: write
                      not: {precedes: {stopBy: end, has: {stopBy: end, pattern: $RESPONSE}}}
                - not:
                    precedes:
                      stopBy: {matches: next-fetch}
                      has: {stopBy: end, kind: arguments, has: {pattern: $RESPONSE}}
        trigger: [&fetch '(?:^|[^\w.]|window\.)fetch\(', '\.(?:json|text|blob|arrayBuffer)\(\)|\bmethod:']
        # With a condition on the file, deleting the check further down brings the finding too.
        when_file: 'fetch\('
        ast:
          any:
            - matches: unchecked-answer
            - kind: call_expression
              has: {field: function, regex: '\.then$', has: {field: object, matches: fetch}}
              regex: '\.then\(\s*\(?\w+\)?\s*=>\s*\w+\.json\(\)\s*\)$'
              not: {inside: {stopBy: {kind: statement_block}, regex: '^fetch\(', matches: checked}}
            - pattern: (await fetch($$$)).json()
        level: note
      # The answer to a write is dropped. Where even a network failure is only logged, the call is meant as best effort.
      - <<: *fetching
        trigger: [*fetch, *write]
        ast: {matches: dropped-write, not: {inside: {stopBy: end, precedes: {matches: quiet-catch}}}}
        level: note
      # It matters where the screen then shows the write as done, or where a `catch` waits for a refusal that never throws.
      - <<: *fetching
        trigger: [*fetch, *write]
        ast:
          any:
            - any: [{matches: dropped-write}, {all: [{matches: write}, {matches: unchecked-answer}]}]
              precedes:
                stopBy: end
                regex: '^([\w.]*(?i:toast|success|alert)[\w.]*\(|on[A-Z]\w+ed\b|set[A-Z]\w*\((\(?\w+\)? =>|\w+\.(filter|map)\())'
            - matches: dropped-write
              inside:
                stopBy: {any: [{kind: arrow_function}, {kind: function_declaration}, {kind: method_definition}]}
                precedes: {kind: catch_clause, not: {matches: quiet-catch}}
    examples:
      bad:
        - 'await fetch(url, { method: "DELETE" }); toast("Removed");'
        - 'await fetch(url, { method: "DELETE" }); setRooms((rooms) => without(rooms, id));'
        - 'try { await fetch(url, { method: "PUT", body }); } catch { setProblem("Not saved"); }'
        - 'const reply = await fetch(url, { method: "POST" }); const booking = await reply.json(); toast(booking.room);'
      note:
        - 'const reply = await fetch(url, { method: "POST" }); setBooking(await reply.json());'
        - 'fetch(url, { method: "POST" }).then((reply) => reply.json()).then((body) => console.info(body));'
        - 'await fetch(url, { method: "PATCH", body }); router.refresh();'
        - 'fetch("/api/rooms").then((reply) => reply.json()).then(setRooms);'
        - 'async function load() { const reply = await fetch("/api/rooms"); setRooms(await reply.json()); }'
        - "fetch('/api/plan')\n  .then((res) => res.json())\n  .then((plan) => {\n    if (plan.ready) setPlan(plan);\n  });"
        - "const reply = await fetch(url, { method: 'POST' });\nconst body = await reply.json();\nconst id = body?.id;\nif (!id) fail();"
        - 'const reply = await fetch(url, { method: "POST" }); const body = await reply.json(); if (body.paid) thank();'
        - 'async function rates() { const reply = await fetch(url); return reply.json(); }'
        - 'const rooms = await (await fetch("/api/rooms")).json();'
        - {path: src/shop.ts, code: "export async function f() {\n  const res = await fetch('/a');\n  return await res.text();\n}\n"}
      good:
        - 'async function load() { const reply = await fetch(url); if (!reply.ok) fail(); return reply.json(); }'
        - 'async function load() { const reply = await fetch(url); await expectOk(reply); return reply.json(); }'
        - 'async function load() { const r = await fetch(url); const body = await r.json(); if (body.error) fail(); }'
        - 'const reply = await fetch(url, { method: "POST" }); const body = await reply.json(); show(body.error ?? body.text);'
        - 'async function send() { const reply = await fetch(url); return reply; }'
        - 'async function pay() { let body; try { const r = await fetch(url, { method: "POST" }); body = await r.json(); } catch { fail(); } if (body.code !== 1) fail(); }'
        - 'await fetch("/api/logout", { method: "POST" });'
        - 'try { await fetch(draftUrl, { method: "DELETE" }); } catch { /* it expires anyway */ }'
        - 'try { await fetch(partner, { method: "POST" }); } catch (error) { console.error(error); }'

  - id: frontend.localhost-url
    title: Browser code calls localhost
    why: Once deployed, the request goes to the visitor's own machine.
    fix: Use a relative path, or read the base URL from configuration.
    keywords: [base URL, API URL, localhost, proxy, URL de base]
    match:
      languages: [tsx, javascript, vue, svelte]
      kinds: [source]
      files: ['*.{tsx,jsx,vue,svelte}']
      trigger: '://(?:localhost|127\.0\.0\.1)'
      regex: '(?:\b(?:fetch|axios\.\w+|WebSocket|EventSource|io)\(|\bconst \w+ =)\s*["''`](?:http|ws)s?://(?:localhost|127\.0\.0\.1)\b'
      within: code-and-strings
      unless: '(?i)default|fallback|\bdev|_dev|local_'
      exclude_roles: [script, mock, scaffold]
    examples:
      bad:
        - 'const socket = new WebSocket("ws://localhost:8000/events");'
        - 'const API = "http://127.0.0.1:4000";'
      good:
        - 'const API = import.meta.env.VITE_API_URL ?? "http://localhost:4000";'
        - '<input placeholder="http://localhost:4000" />'

  - id: frontend.redirect-in-try
    title: A `catch` swallows the redirect
    why: Next.js redirects by throwing, so the `catch` runs and the user stays where they were.
    fix: Call it after the `try`, or start the `catch` with `unstable_rethrow(error)`.
    keywords: [redirect, notFound, server action, redirection, action serveur]
    stack: [nextjs]
    match:
      languages: [typescript, tsx, javascript]
      kinds: [source]
      trigger: ['next/navigation', '\btry\s*\{', '[^\w.](?:redirect|permanentRedirect|notFound)\(']
      ast:
        kind: call_expression
        has: {field: function, regex: '^(redirect|permanentRedirect|notFound)$'}
        inside:
          kind: statement_block
          stopBy: {any: [{kind: arrow_function}, {kind: function_declaration}, {kind: function_expression}]}
          precedes:
            kind: catch_clause
            not: {regex: 'throw (e|err|error)\b|rethrow|isRedirect|NEXT_|digest|\bnotFound\('}
    examples:
      bad:
        - |
          import { redirect } from "next/navigation";
          try { await save(form); redirect("/orders"); } catch { report("Not saved"); }
      good:
        - |
          import { redirect } from "next/navigation";
          try { await save(form); } catch { redirect("/retry"); }
          redirect("/orders");
        - |
          import { redirect, unstable_rethrow } from "next/navigation";
          try { await save(form); redirect("/orders"); } catch (error) { unstable_rethrow(error); }

  - id: frontend.server-variable-in-client
    title: A client component reads a server variable
    why: Only `NEXT_PUBLIC_` variables reach the browser, so this one is undefined there.
    fix: Use it on the server. Add the prefix only if everyone may see the value.
    keywords: [client component, environment variable, composant client, variable d'environnement]
    stack: [nextjs]
    match:
      languages: [typescript, tsx, javascript]
      kinds: [source]
      trigger: ['^["'']use client', 'process\.env\.(?:[A-MO-Z]|N[^EO])']
      regex: '\bprocess\.env\.[A-Z]\w*'
      within: code
      unless: 'env\.(?:\w+_PUBLIC_|NODE_ENV|NEXT_RUNTIME|EXPO_OS)'
    examples:
      bad: ["'use client';\nconst endpoint = process.env.BILLING_URL;"]
      good:
        - "'use client';\nconst endpoint = process.env.NEXT_PUBLIC_BILLING_URL;\nconst mode = process.env.NODE_ENV;"
        - 'const endpoint = process.env.BILLING_URL;'
