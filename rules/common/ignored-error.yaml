domain: common

blocking_rules:
  - id: common.ignored-error
    title: The outcome of a call is ignored
    why: Such a call does not throw. The code goes on as if it had worked, and the user is told that it did.
    fix: Await the result, test its error or status, and throw or report the failure.
    phase: 3
    keywords: [supabase, error handling, exit code, subprocess, resend, silent failure, gestion des erreurs, code de retour, échec silencieux]
    match:
      - languages: [typescript, tsx, javascript]
        kinds: [source]
        exclude_roles: [script, mock, scaffold]
        trigger: '\.from\([^()]*\)\s*\.(?:select|insert|update|upsert|delete|upload|remove)|\.rpc[(<]|\.auth\s*\.|\.functions\s*\.invoke|\.(?:emails|batch)\s*\.send\(|\.safeParse|spawnSync\(|process\.executeCommand\(|stripe\.confirm'
        # Knex has the same chains, and throws.
        unless_file: '\b[kK]nex\b'
        check: results.unread
        note_when:
          - {regex: '(?i)//.*(?:best.effort|non.?(?:critical|blocking|fatal)|fire.and.forget)', lines: 1}
          # A file that starts itself is a script, whose author watches it run.
          - {regex: '^(?:await |void )?(?:main|run)\(\)', whole_file: true}
          # It only records a job's progress, or when something was last seen.
          - regex: '\.update\(\s*\{(?:\s*(?:status\s*: ["''](?:processing|running|skipped|expired|failed)["'']|(?:last_\w+|updated_at|expired_at)\s*: [^,{}]+),?)+\s*\}\s*\)'
        # The project takes the data alone wherever it queries, and one more query is not the place to mend that.
        note_habit: '\{ data(?:: \w+)? \} = await \w'
      - languages: [python]
        kinds: [source]
        exclude_roles: [script, mock, scaffold]
        trigger: 'subprocess\.(?:run|call)\(|os\.system\(|(?:requests|httpx)\.(?:post|put|patch|delete|AsyncClient|Client)\('
        check: results.unread
        note_when: {regex: '(?i)best.effort|non.?(?:critical|blocking|fatal)|fire.and.forget|os\.system\(.(?:clear|cls)', lines: 8}
      - changed: {check: results.own_functions}
    words:
      # `writes`, `reads` and `raising` are looked for in a call's chain, such as `db.from('orders').update().eq('id')`.
      writes:
        - '\.from\([^()]*\)\.(insert|update|upsert|delete)\('
        - '\.storage\.from\([^()]*\)\.(upload|move|copy)\('
        - '\.rpc\(''(create|add|insert|update|upsert|set|save|delete|remove|cancel|transfer|increment|decrement|apply|mark)_'
        - '(?i:supabase\w*|client|admin)(\(\))?\.auth\.(signUp|signInWith(Password|Otp)|verifyOtp|updateUser|resetPasswordForEmail|exchangeCodeForSession)\('
        - '\.auth\.admin\.(createUser|updateUserById|deleteUser|inviteUserByEmail)\('
        - '(?i:resend\w*)(\(\))?\.(emails|batch)\.send\('
        - '^stripe\.confirm(Card)?(Payment|Setup)\('
        - '(^|\.)spawnSync\(|\.process\.executeCommand\(|^subprocess\.(run|call)\(|^os\.system\('
        - '^(requests|httpx)\.(post|put|patch|delete)\(|^(client|http)\.(post|put|patch)\([^()]*\b(json|data)='
      reads:
        - '\.from\([^()]*\)\.select\('
        - '\.storage\.from\([^()]*\)\.(remove|download|list|createSignedUrls?)\('
        - '(?i:supabase\w*)(\(\))?\.(rpc|functions\.invoke)\('
        - '\.safeParse(Async)?\([^()]*\)$'
      # The call throws after all, or says that the failure is expected.
      raising: ['\.(throwOnError|then|catch|raise_for_status|check_returncode)\(', '\bcheck=', '^subprocess.*\*\*']
      failure_fields: [error, success, ok, status, statusText, status_code, raise_for_status, is_success, is_error, returncode, check_returncode, exitCode, stderr]
      # A read is a red flag where the statement after it starts like this. RESULT is the name of its data.
      answers:
        - '(return [\w.()]+\.json\(\s*(\{\s*(\w+: )?)?|return )\(*RESULT(\.data)?([^?. ]| [^?]| \?\? \[|\.map\(|$)'
      # A write is a note where the statement after it starts like this: it tests the data, or shows what is really stored.
      noticed: ['if \(!?RESULT\b', '(await |void )?(re)?(load|fetch|fresh)\w*\(']
      # Tables and functions whose failure need not stop the work.
      best_effort:
        - '\.(remove|invoke|updateUser|resetPasswordForEmail)\('
        - '\.rpc\(''(in|de)crement_(\w+_)?(count|counter|clicks?|downloads?)'''
        - '(^|[_''])(logs?|audit|events?|analytics|metrics|history|activity|activities|notifications?|views?|cache|track|notify|emit|broadcast|cleanup|refresh|try|stop|prune|log[oO]ut|signOut|push_tokens|push_subscriptions)([_''A-Z]|$)'
        - '[a-z](Logs?|Audit|Event|Metrics?|History|Activity|Notifications?|Push|Cache|Seen|Read)([A-Z]|$)'
      # After a call that may have failed, these tell of a success all the same.
      success_reports: ['(?i)success|\bok["'']?: true|succès|saved']
      # How the names of checks and writes start. The caller of one must wait for it.
      awaited_names:
        - '(assert|ensure|require|verify|validate|authori[sz]e)([A-Z]|$)'
        - '(save|create|insert|update|upsert|delete|remove|cancel|charge|refund|transfer|revoke)([A-Z]|$)'
    examples:
      bad:
        - 'async function close(id) { await supabase.from("orders").delete().eq("id", id); await reload(); toast.success("Closed"); }'
        - 'async function pay(id) { await supabase.from("orders").update({ paid: true }).eq("id", id); }'
        - 'async function add(row) { const { data } = await db.from("orders").insert(row).select().single(); show(data); }'
        - {path: src/orders.ts, code: 'async function all() { const { data } = await supabase.from("orders").select("*"); return data ?? []; }'}
        - path: src/orders.ts
          code: 'async function mine(id) { let query = supabase.from("orders").select(); if (id) query = query.eq("id", id); const { data } = await query; return data ?? []; }'
        - 'async function clear(id) { const query = supabase.from("orders").delete(); await query.eq("id", id); }'
        - 'async function greet(to) { await resend.emails.send({ to }); }'
        - {path: app/backup.py, code: "def back_up():\n    subprocess.run(['pg_dump', 'shop'])\n"}
        - base:
            src/orders.ts: 'export async function saveOrder(order) { if (!order.id) return { error: "no id" }; return {}; }'
          files:
            src/checkout.ts: "import { saveOrder } from './orders';\nexport async function pay(order) { await saveOrder(order); toast.success('Paid'); }\n"
        - base:
            src/stock.ts: 'export function inStock(item) { return item.count > 0; }'
            src/cart.ts: "import { inStock } from './stock';\nexport function add(item) { if (inStock(item)) keep(item); }\n"
          files:
            src/stock.ts: 'export async function inStock(item) { return (await count(item)) > 0; }'
      note:
        - {path: src/staff.ts, code: 'async function clerk(id) { const { data } = await supabase.from("staff").select().eq("id", id).single(); return data; }'}
        - 'async function welcome() { await supabase.auth.updateUser({ data: { toured: true } }); }'
        - {path: src/Order.tsx, code: 'async function sizes() { const { data } = await supabase.from("sizes").select("*"); return data ?? []; }'}
        - "async function main() {\n  await supabase.from('orders').delete().eq('id', 1);\n}\nmain();\n"
        - 'async function owner() { const { data } = await supabase.from("staff").select("id").maybeSingle(); return data ?? null; }'
        - 'async function add(row) { const { data } = await db.from("orders").insert(row).select().single(); if (data) show(data); }'
        - 'async function close(id) { await supabase.from("orders").update({ open: false }).eq("id", id); await reload(); }'
        - 'async function renew(id) { if (isRefused) { await supabase.from("links").update({ live: false }).eq("id", id); } throw new Error("refused"); }'
        - 'async function show() { const { data } = await supabase.from("orders").select("*"); setOrders(data ?? []); }'
        - 'async function greet(id) { try { await supabase.from("guests").update({ met: true }).eq("id", id); } catch { /* Next time. */ } }'
        - 'async function seen(id) { await supabase.rpc("increment_play_count", { id }); }'
        - {path: app/chat.py, code: "def announce(url):\n    \"\"\"Best effort.\"\"\"\n    requests.post(url, timeout=5)\n"}
        - 'async function tags() { const { data } = await supabase.from("tags").select("*"); if (!data) return []; return sorted(data); }'
        - "async function greet(id) {\n  // Best effort: the next visit tries again.\n  await supabase.from('guests').update({ greeted: true }).eq('id', id);\n}\n"
        - 'async function show() { const { data } = await supabase.from("orders").select("*"); if (data) draw(data); }'
        - 'async function visit(id) { await supabase.from("guests").update({ last_seen_at: now() }).eq("id", id); }'
        - 'async function trace(row) { await supabase.from("audit_logs").insert(row); }'
      good:
        - 'async function all() { const query = supabase.from("orders").select(); const { data, error } = await query; if (error) throw error; return data; }'
        - 'async function add(row) { const { error } = await supabase.from("orders").insert(row); if (error) throw error; }'
        - 'async function add(row) { await supabase.from("orders").insert(row).throwOnError(); }'
        - 'async function add(row) { return await supabase.from("orders").insert(row); }'
        - {path: app/backup.py, code: "def back_up():\n    subprocess.run(['pg_dump', 'shop'], check=True)\n"}
