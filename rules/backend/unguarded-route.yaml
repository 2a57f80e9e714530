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
        - '/(token|refresh|session|verify|confirm)$|\{[\w-]*(token|code|secret)\}|\baccept-invit|\binvit\w*/(\{\w*\}/)?(accept|validate)'
        - '\b(connexion|deconnexion|inscription|mot-de-passe-oublie|registro|cadastro|anmelden)\b'
        - '\b(health\w*|livez?|liveness|readyz?|readiness|ping|heartbeat)($|/|-check)'
        - '^(/api)?(/v\d+)?/?$|^(/api)?(/v\d+)?/(status|version|metrics|info|docs)$'
        - '\bweb-?hooks/[a-z]|\b(web-?hook|public|openapi|swagger|well-known|sitemap|robots|og|rss|unsubscribe|waitlist|newsletter|contact|csp-report)\b'
        - '/(track|telemetry|vitals)$|^/api/\{\*\}$|^(set|change|switch)-(locale|language|theme)'
        # Libraries that check the caller themselves, or for each operation.
        - '/(trpc|graphql|inngest|uploadthing)\b'
      # In the route's code, these show that it checks a signature or a key in place of a user, or is off in production.
      other_proofs:
        - '(?i)construct_?event|svix|timingSafeEqual|compare_digest|[-_]signature["'']|verify\w*(signature|webhook|captcha)|CRON_SECRET'
        - 'if \([^)]*NODE_ENV.*\s*(return|throw)'
      # A route that keeps its sign-in guard and loses one of these, or lacks the one that its siblings have, is reported too.
      roles: ['(?i)admin|role|rbac|permission|owner|staff|superuser|authori[sz]e\b']
      # In a path or an action's name: it concerns the caller's own data, and needs no role.
      callers_own: ['/(me|my|mine|self|profile|account|preferences|notifications)\b', '[a-z](My|Own|Current)[A-Z]']
      # A route whose code has one of `callers_ids` may be for any member, unless its path has one of `admin_segments`.
      callers_ids: ['(?i)user\??\.id\b|user_?id']
      admin_segments: [admin]
      # A route checks the role itself if its own code reads one, or any code that it reaches compares one.
      role_reads: ['(?i)\.(roles?|permissions|is_?(admin|staff|superuser))\b', '(?i)owner']
      role_comparisons: ['\.role\)?\s*([!=]=|(not )?in\b)', 'includes\([\w.?]*\.role\b']
      # A route that takes one of `tenant_ids` is held to its siblings' guard with a name of `tenants`.
      tenants: ['(?i)tenant|member']
      tenant_ids: ['(?i)(workspace|organi[sz]ation|org|company|team)_?id']
      # A route that writes is held to its siblings' rate limiter, if it is open to anyone or they are in its file.
      limiters: ['(?i)rate_?limit|limiter|throttl']
      unlimited_paths: ['(?i)(log|sign)-?out|web-?hook|cron']
      # A route whose handler calls nothing but these touches no data, and is a note.
      inert_calls:
        - '^(res|response|reply|c|NextResponse|Response|JSON|Array|Object|Math|Date|datetime|console|log|logger)\.'
        - '^(req|request)\.(json|text|formData|headers\.get)$|[pP]arams\.get$'
        - '^(Response|NextResponse|JSONResponse|JsonResponse|HTTPException|\w*Error|Date|URL|Number|String|parseInt|len|str)$'
        - '(^|\.)(forEach|map|reduce|slice|split|join|trim|toFixed|toString|toLowerCase|toISOString|isoformat)$'
      # A server action that only reads is a note unless its code holds one of these.
      private_data:
        - '(?i)user|account|member|customer|patient|employee|tenant|owner|utilisateur|e-?mail|phone|address|salary'
        - '(?i)orders|order_?id|invoice|payment|billing|messages|document|report|audit|token|secret|password|api_?key'
        # All the columns of a row may hold anything.
        - 'select\((["'']\*["''])?\)|\.find(Many|First|Unique|One)?\('
      # A route is a note if its file acts as the caller, so that the database's policies decide what it may do.
      row_security: ['= await create(Server|Supabase)*Client\(\)']
      # No policy holds back a route whose code has one of these.
      own_powers:
        - '(?i)admin|service_?(role|client|key)|\b(prisma|db|pool|stripe|resend|openai|anthropic)\.'
        - '\b(fetch|send[A-Z]\w*|generate(Text|Object)|streamText)\('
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
