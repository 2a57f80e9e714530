domain: backend

red_flags:
  - id: backend.unguarded-route
    title: A route lacks the guard that its siblings have
    why: Anyone who knows the path can call it. A server action is such a route too, even if only a protected page uses it.
    fix: Add the guard. If the route is meant to be public, say so in the story, or in a comment above it.
    keywords: [endpoint, server action, guard, protected route, authorization, route protégée, garde, autorisation]
    match:
      changed: {check: routes.unguarded}
    words:
      # Looked for in the path, or in a server action's name, in lower case and with a dash between words.
      open_paths:
        - '\b(log|sign)-?(in|out|up|on)\b|\b(register|registration|signup|authenticate|o?auth2?|sso|saml|callback|csrf|otp|magic-link)\b'
        - '\b(forgot|reset|recover\w*)-password|\bpassword[-/](forgot|reset|recover)|\b(verify|confirm|resend)[-/](email|verification)'
        - '/(token|refresh|session|verify|confirm)$|\{[\w-]*(token|code|secret)\}|\baccept-invit|\binvit\w*/(\{[\w-]*\}/)?(accept|validate)'
        - '\b(connexion|deconnexion|inscription|mot-de-passe-oublie|registro|cadastro|anmelden)\b'
        - '\b(health\w*|livez?|liveness|readyz?|readiness|ping|heartbeat)($|/|-check)'
        - '^(/api)?(/v\d+)?/?$|^(/api)?(/v\d+)?/(status|version|metrics|info|docs)$'
        - '\bweb-?hooks/[a-z]|\b(web-?hook|public|openapi|swagger|well-known|sitemap|robots|og|rss|unsubscribe|waitlist|newsletter|contact[aeo]?|csp-report)\b'
        - '/(track|telemetry|vitals)$|^/api/\{\*\}$|^(set|change|switch)-(locale|language|theme)'
        # Libraries that check the caller themselves, or for each operation.
        - '/(trpc|graphql|inngest|uploadthing)\b'
      # In the route's code, these show that it checks a signature or a key in place of a user, or is off in production.
      other_proofs:
        - '(?i)construct_?event|svix|timingSafeEqual|compare_digest|[-_]signature["'']|verify\w*(signature|webhook|captcha)|CRON_SECRET'
        - 'if \([^)]*NODE_ENV.*\s*(return|throw)'
      # A route whose own code has this tests its caller's role, even if the map cannot follow how it got the caller.
      role_tests: ['if \(!\w+ \|\| .*\b(user|profile|session|member)\??\.role\b']
      # A route that keeps its sign-in guard and loses one of these, or lacks the one that its siblings have, is reported too.
      roles: ['(?i)admin|role|rbac|permission|owner|staff|superuser|authori[sz]e\b']
      # In a path or an action's name: it concerns the caller's own data, and needs no role.
      callers_own: ['/(me|my|mine|self|profile|account|preferences|notifications)\b', '[a-z](My|Own|Current)[A-Z]']
      # A route whose code has one of `callers_ids` may be for any member, unless its path has one of `roles`.
      callers_ids: ['(?i)user\??\.id\b|user_?id']
      # A route checks the role itself if its own code reads one, or any code that it reaches compares one.
      role_reads: ['(?i)\.(roles?|permissions|is_?(admin|staff|superuser))\b', '(?i)owner', '[!=]= ["'']admin["'']']
      role_comparisons: ['\.role\)?\s*([!=]=|(not )?in\b)', 'includes\([\w.?]*\.role\b']
      # A route that takes one of `tenant_ids` is held to its siblings' guard with a name of `tenants`.
      tenants: ['(?i)tenant|member']
      tenant_ids: ['(?i)(workspace|organi[sz]ation|org|company|team)_?id']
      # A route that writes is held to its siblings' rate limiter, if it is open to anyone.
      limiters: ['(?i)rate_?limit|limiter|throttl']
      unlimited_paths: ['(?i)(log|sign)-?out|web-?hook|cron']
      # Beside other open routes, an open route is a red flag if it reaches one of `paid_calls`, names private data in
      # its path or, for a read, in its code, or writes through one of `store_calls`.
      # A POST with no parameter in its path must also show one of `alterations`.
      private_data:
        - '(?i)user|account|member|customer|patient|employee|student|tenant|team|workspace|organi[sz]ation|owner|utilisateur'
        - '(?i)e-?mail|phone|address|salary|orders|(order|project|business)_?id|invoice|payment|/billing|transaction|booking|messages|document'
        - '(?i)report|audit|export[/(]|token|password|api_?key|/(admin\w*|secrets?|debug|internal|test)\b'
      store_calls:
        - '(?i)\b(db|prisma|pool|knex|supabase|sql|redis|session|fs|\w*(service|repo|repository|queries|use_?case))[.`(]|\.objects\.'
        - '\.(create|insert|update|upsert|delete|remove|save|destroy|commit|execute|rpc|clear|reset|add)(Many|One|_\w+)?\('
        # It waits for work that it hands on. Reading the request, as in `await request.json()`, takes no argument.
        - '\bawait [\w.]+\([^)]'
      alterations: ['(?i)\b(update|upsert|delete|remove|destroy|clear|reset)\w*\(|\bupdate \w+ set\b|\bdelete from\b']
      paid_calls:
        - '\b(stripe|resend|openai|anthropic|llm)\.|\b(send[A-Z]\w*|generate(Text|Object)|streamText)\(|_API_KEY\b'
      # A route is a note if its file acts as the caller, so that the database's policies decide what it may do.
      row_security: ['= await create\w*Client\(\)']
      # No policy holds back a route whose code has one of these.
      own_powers: ['(?i)admin|service_?(role|client|key)|\b(prisma|pool)\.|\bdb\.(select|insert|update|delete|query)\b']
      public:
        - '\b(public|publicly|publics|publiques?|publiquement|public[oa]s?|offentlich\w*)\b([^/.]|\.?$|\. )'
        - '\b(unauthenticated|anonymous\w*|anonymes?|non authentifie\w*)\b'
        - '\b(no|without) (any )?(auth\w*|log-?in|logging in|sign-?in|signing in|being (logged|signed) in|an account|(a )?session)'
        - '\b(not|n.t) (require|need)s? (auth\w*|a log-?in|log-?in|a session|to (log|sign) in)'
        - '\b(sans|aucune|pas d.) ?(authentification|auth|connexion|compte|etre connecte|se connecter)'
        - '\b(sin|sem|ohne) (autentica\w+|login|anmeldung|authentifizierung)'
      denials:
        - '\b40[13]\b|\b(reject|refus|rejet|redirect|redirig|denied|deny|block|bloqu|interdit|forbid|unauthori[sz]ed|prevent|empech)'
        - '\b(not|never|non|pas|jamais)( be| etre)? (publi|accessible|open|available)|\b(cannot|can.t|must not|ne (peut|peuvent|doit) pas)\b'
        - '\b(todo|fixme|for now|temporar)'
      # With one of these, a sentence that names no route still speaks of the story's routes.
      callers: ['\b(endpoints?|routes?|api|actions?|visitors?|visiteurs?|guests?|anyone|quiconque)\b']
    examples:
      bad:
        - base: &orders
            app/api/orders/route.ts: |
              export async function GET() { return list(await requireUser()); }
              export async function POST(request) { return add(await requireUser(), request); }
          files:
            app/api/invoices/route.ts: 'export async function POST(request) { return send(request); }'
        - base: *orders
          files:
            app/api/orders/route.ts: |
              export async function GET() { return list(await requireUser()); }
              export async function POST(request) { return add(request); }
      good:
        - base: *orders
          files:
            app/api/invoices/route.ts: 'export async function POST(request) { return send(await requireUser(), request); }'
            app/api/health/route.ts: 'export function GET() { return new Response("ok"); }'
        - base: *orders
          files:
            app/api/prices/route.ts: "// Public: the landing page shows these.\nexport function GET() { return prices(); }\n"
