domain: backend

patterns:
  - id: backend.object-authorization
    title: Check that the caller may touch this very record
    why: Being logged in does not make an id in the URL one's own, and a hidden button protects nothing.
    fix: Take the user from the session, put the owner or role in the query, and test with another user's id.
    keywords: [authorization, permission, role, rbac, ownership, access control, admin, forbidden, autorisation, droits d'accès, propriétaire, rôle]

  - id: backend.tenant-isolation
    title: Scope every query to the tenant
    why: One forgotten filter shows a customer the data of another.
    fix: Take the tenant from the session, never from the request, and apply it in one layer, caches and jobs included. Test with two tenants.
    keywords: [tenant, multi-tenant, tenant id, organization, workspace, isolation, locataire, cloisonnement, organisation]

  - id: backend.password-storage
    title: Hash passwords slowly, and do not reveal who has an account
    why: A leaked table of fast hashes is cracked in hours, and a telling error message lists your users.
    fix: Use argon2id or bcrypt. Give the same answer for an unknown account and a wrong password.
    keywords: [password, login, sign up, registration, credentials, bcrypt, argon2, mot de passe, inscription, connexion, identifiants]

  - id: backend.single-use-tokens
    title: Make reset, invitation and verification tokens single-use
    why: These tokens sit in mailboxes and logs, and each one opens an account.
    fix: Store only a hash of a random token with a short expiry, and consume it in the statement that checks it.
    keywords: [password reset, invitation, magic link, email verification, otp, one-time code, réinitialisation, lien magique, usage unique, code de vérification]

  - id: backend.revocable-sessions
    title: End sessions on the server
    why: A stolen token outlives a logout that only clears the browser.
    fix: Keep access tokens short and rotate refresh tokens on use. Revoke them at logout, password change and deactivation.
    keywords: [refresh token, logout, revoke, jwt, token rotation, deactivate account, déconnexion, révocation, jeton de rafraîchissement]

  - id: backend.oauth-state
    title: Bind an OAuth callback to the browser that started it
    why: An unbound callback lets an attacker attach their account to a victim's session, or redirect the code.
    fix: Check `state`, use PKCE, allow only listed return URLs, and encrypt the provider's tokens at rest.
    keywords: [oauth, oidc, sso, social login, google sign-in, callback url, pkce, connexion sociale, authentification unique]

  - id: backend.row-level-security
    title: Give every exposed table row-level security
    why: The anonymous key is public, so policies are all that stands between a browser and the table.
    fix: Enable RLS in the migration that creates the table, write a policy for each operation, and test as another user. Keep the service key on the server.
    keywords: [rls, row level security, policy, new table, service role, security definer, rpc, politique d'accès, nouvelle table]
    stack: [supabase]

red_flags:
  - id: backend.unverified-jwt
    title: A JWT is trusted without being verified
    why: Anyone can write a token's claims. Only the signature and the expiry make them true.
    fix: Call verify with the key and a fixed list of algorithms, and leave the expiry check on.
    keywords: [jwt, bearer token, decode token, claims, auth middleware, jeton, vérification du jeton]
    match:
      - languages: [typescript, javascript]
        kinds: [source]
        trigger: '(?:jwt|jwtService|jsonwebtoken)\.decode\b|decodeJwt\('
        regex: '\b(?:jwt|jwtService|jsonwebtoken)\.decode[(<]|\breq\w*\.user = (?:jose\.)?decodeJwt\('
        within: code
        # Reading the key id or the expiry beside a real check is sound.
        unless_near: {regex: '[vV]erify(?:Async)?[(<]|\.exp\b|\bkid\b', lines: 12}
        # A middleware has verified it before.
        unless_reached: '(?:jwt|jwtService|jsonwebtoken)\.verify|jwtVerify|verifyIdToken|JwtAuthGuard|passport\.authenticate'
        note_roles: [script, mock, scaffold]
      - languages: [typescript, javascript, python]
        kinds: [source]
        trigger: 'ignoreExpiration|verify_(?:signature|exp)|get_unverified_claims|algorithms?\s*[:=].*["'']none|jwt\.decode\(.*verify='
        regex: '\bignoreExpiration: true|verify_(?:signature|exp)["'']\s*:\s*False|\.get_unverified_claims\(|\balgorithms\s*[:=]\s*\[[^\]]*["'']none["'']|\bjwt\w*\.(?:sign|encode)\(.*algorithm\s*[:=]\s*["'']none|\bjwt\.decode\(.*\bverify=False'
        within: code-and-strings
        note_roles: [script, mock, scaffold]
        # The claims only choose the key, tell when to refresh, or label the log.
        note_when:
          - {regex: '["''](?:kid|iss|exp)["'']', lines: 4}
          - {regex: '(?i)\bfor log(?:s|ging)?\b', lines: 8, within: comments}
    examples:
      bad:
        - req.user = jwt.decode(token);
        - 'super({ secretOrKey: key, ignoreExpiration: true });'
        - 'jwt.verify(token, key, { algorithms: ["HS256", "none"] });'
        - {path: app/auth.py, code: "claims = jwt.decode(token, options={\"verify_signature\": False})\n"}
        - {path: src/shop.ts, code: "import { decodeJwt } from 'jose';\nreq.user = decodeJwt(token);\n"}
        - {path: src/shop.ts, code: "jwt.sign(p, '', { algorithm: 'none', expiresIn: '1h' });\n"}
        - {path: app/shop.py, code: "c = jwt.decode(token, verify=False)\n"}
        - files: {src/guard.ts: 'export function verifyToken(token) { return jwt.decode(token); }'}
        - 'class CartController { owner(token) { return jwt.decode(token).sub; } }'
      good:
        - "const { header } = jwt.decode(token, { complete: true });\nreq.user = jwt.verify(token, keys[header.kid]);"
        - {path: app/auth.py, code: "claims = jwt.decode(token, key, algorithms=[\"HS256\"])\n"}
        - files:
            src/guard.ts: 'export function signedIn(req, res, next) { jwt.verify(req.token, key); next(); }'
            src/app.ts: "import express from 'express';\nimport { signedIn } from './guard';\nconst app = express();\napp.use(signedIn);\napp.get('/me', (req, res) => res.json(jwt.decode(req.token)));\n"

  - id: backend.exposed-cookie
    title: An authentication cookie is open to scripts or to plain HTTP
    why: Without HttpOnly one injected script steals the session, and without Secure so does the network.
    fix: Set httpOnly and sameSite, and secure everywhere but on localhost.
    keywords: [cookie, httponly, samesite, session cookie, refresh token, cookie de session]
    match:
      - languages: [typescript, tsx, javascript]
        kinds: [source]
        trigger: '[cC]ookie\w*(?:\(\)\)?)?(?:\.set)?\(\s*\S*(?i:token|session|auth|jwt|sid)'
        ast:
          kind: call_expression
          all:
            - has: {field: function, regex: '^(res|response|reply)\b[\s\S]*\.(cookie|setCookie)$|(cookies(\(\)\)?)?|cookieStore)\.set$'}
            - has:
                field: arguments
                regex: &auth_cookie '^\(\s*(key=)?[^\s,]*(?i:token|session|auth|jwt|\bsid)'
                any:
                  - regex: '\b(httpOnly|secure): false'
                  - {has: {nthChild: 2}, not: {has: {nthChild: 3}}}
                  - has: {nthChild: 3, kind: object, not: {regex: 'httpOnly|\.\.\.'}}
        unless: &harmless '(?i)[cx]srf|,\s*(?:value=)?(?:""|'''')'
        note_roles: [script, mock, scaffold]
      - languages: [typescript, javascript]
        kinds: [source]
        trigger: '(?:httpOnly|secure): false'
        regex: '(?:\bcookie: \{|\.set\(\{\s*name: \S*(?i:token|session|auth|jwt))[^{}]*\b(?:httpOnly|secure): false'
        within: code-and-strings
        unless_near: {regex: '(?i)[cx]srf'}
        note_roles: [script, mock, scaffold]
      - languages: [python]
        kinds: [source]
        trigger: 'set_cookie\('
        ast:
          kind: call
          all:
            - has: {field: function, regex: '\.set_cookie$'}
            - has: {field: arguments, regex: *auth_cookie}
          any:
            - regex: '\b(httponly|secure)=False'
            - not: {regex: 'httponly=|\*\*'}
            - not: {regex: 'secure=|\*\*'}
        unless: *harmless
        note_roles: [script, mock, scaffold]
      - languages: [python]
        kinds: [source]
        exclude: ['{*_,}{dev,development,local,test,testing}.py']
        trigger: SESSION_COOKIE_
        regex: '^SESSION_COOKIE_(?:HTTPONLY|SECURE) = False'
        note_roles: [script, mock, scaffold]
      # It is kept from scripts and not from the network, and its name or its value tells who the caller is or what they may do.
      - languages: [typescript, tsx, javascript]
        kinds: [source]
        trigger: ['httpOnly: true', '(?i)cookie']
        ast:
          kind: call_expression
          all:
            - has: {field: function, regex: '(\.cookie|\bsetCookie|[cC]ookie(s|Store)(\(\)\)?)?\.set)$'}
            - has: {field: arguments, has: {kind: object, regex: 'httpOnly: true', not: {regex: '\bsecure\b|\.\.\.|maxAge: 0\b'}}}
            - has: {field: arguments, has: {not: {kind: object}, regex: '(?i)token|session|auth|jwt|\bsid\b|user|admin|role|subscription|login|profile|\b(sign|encrypt|seal)'}}
        unless: *harmless
        note_roles: [script, mock, scaffold]
        # What ties a sign-in to its browser lasts minutes, and lets nobody in.
        note_when: {regex: '(?i)[_-](?:state|nonce|verifier)(?:_cookie)?["'']?,|, state,'}
    examples:
      note:
        - 'response.cookies.set("oauth_nonce", drawn, { httpOnly: true, maxAge: 300 });'
      bad:
        - res.cookie("access_token", token);
        - 'response.cookies.set(PLAN_COOKIE, `${user.id}:${plan}`, { httpOnly: true, sameSite: "lax" });'
        - 'cookies().set("session", id, { maxAge: 3600, sameSite: "lax" });'
        - 'res.cookie("sid", id, { httpOnly: true, secure: false });'
        - {path: app/auth.py, code: "response.set_cookie(key=\"session\", value=token, max_age=3600)\n"}
        - {path: src/shop.ts, code: "app.use(session({ secret: s, cookie: { secure: false, maxAge: 1000 } }));\n"}
        - {path: src/shop.ts, code: "cookies().set({ name: 'session', value: t, httpOnly: false, maxAge: 100 });\n"}
        - {path: app/settings.py, code: "SESSION_COOKIE_SECURE = False\n"}
      good:
        - 'res.cookie("access_token", token, { httpOnly: true, secure: isProduction, maxAge });'
        - res.cookie("access_token", token, COOKIE_OPTIONS);
        - 'res.cookie("csrf_token", token, { sameSite: "strict" });'
        - 'res.cookie("session", "", { maxAge: 0 });'
        - res.cookie("locale", locale);
        - 'response.cookies.set(TOUR_COOKIE, step, { httpOnly: true, sameSite: "lax" });'

  - id: backend.plaintext-password
    title: A password is stored or compared as plain text
    why: The database then holds passwords in clear, where one leak exposes every account.
    fix: Store only an argon2id or bcrypt hash, and check it with the library's verify function.
    keywords: [password, login, credentials, mot de passe, connexion]
    match:
      - languages: [typescript, javascript, python]
        kinds: [source]
        trigger: '(?:user|account|admin)\??\.password\b'
        regex: '\b(?:user|account|admin)\??\.password [!=]==? [\w.]*[pP]assword\b|[pP]assword [!=]==? (?:user|account|admin)\??\.password\b'
        within: code
        unless: '(?i)confirm|repeat|hash'
        note_roles: [script, mock, scaffold]
      # The request's password goes into the field of the hash, or a clear copy is saved beside the hash.
      - languages: [typescript, javascript, python]
        kinds: [source]
        trigger: '(?i)password_?(?:hash|plain|clear)|(?:hashed|plain|clear)\w*password'
        regex: '(?i)\b(?:password_?hash|hashed_?password)(?::| ?=) ?(?:\w+\.)?(?:\w*dto|body|input|form|payload|request|\w+_in)\.(?:new_?)?password(?:[,;)]| \})|\b(?:data: |\.(?:values|set|insert)\()\{[^{}]*hash[^{}]*\b(?:password_?(?:plain|clear)|(?:plain|clear)(?:text)?_?password)\w*: [\w.]*password'
        within: code
        unless_file: '(?i)\.password = (?:await )?[\w.]*hash'
        note_roles: [script, mock, scaffold]
      # A handler gives the request's password to Prisma, which has no hook in the model that could hash it.
      - languages: [typescript, javascript]
        kinds: [source]
        trigger: ['\.user\.create\(', '\bpassword\b[^{}]*\} = (?:req\.body|await req\w*\.json\(\))|\bbody\.password\b']
        regex: '\.user\.create\(\{\s*data: \{[^{}]*[\s,]password(?:: (?:req\.)?body\.password)?\s*[,}]'
        within: code
        unless_file: '(?i)hash|crypt|argon'
        note_roles: [script, mock, scaffold]
    examples:
      bad:
        - 'if (user.password !== dto.password) throw new UnauthorizedException();'
        - 'await members.insert({ email, passwordHash: body.password });'
        - {path: app/members.py, code: "member = Member(hashed_password=payload.password)\n"}
        - 'await db.member.update({ where, data: { passwordHash, clearPassword: newPassword } });'
        - 'const { email, password } = req.body; await prisma.user.create({ data: { email, password } });'
      good:
        - const valid = await argon2.verify(user.password, dto.password);
        - if (user.password !== user.confirmPassword) return mismatch();
        - 'const member = { passwordHash: row.password };'
        - 'const passwordHash = body.password ? await hash(body.password) : null;'
        - 'dto.password = await bcrypt.hash(dto.password, 12); await members.insert({ passwordHash: dto.password });'
        - 'const password = await hash(req.body.password); await prisma.user.create({ data: { email, password } });'

  - id: backend.open-cors
    title: CORS is open to every origin
    why: Any site can then call the API from a visitor's browser, and with credentials read the answers as that visitor.
    fix: List the allowed origins in the configuration of each environment.
    keywords: [cors, allowed origins, cross-origin, origines autorisées]
    match:
      - languages: [typescript, javascript]
        kinds: [source]
        trigger: '(?i)cors'
        regex: '(?:\b(?:cors|enableCors)\(|[cC]ors(?:Options)?(?::|,| =) )\s*\{[^{}]*\borigin: (?:true|\[?["'']\*["'']|\([^()]*\) => \w+\(null, true\))|\.use\(cors\(\)\)|\.enableCors\(\)|\bcors: true'
        within: code-and-strings
        unless_near: &development {regex: 'NODE_ENV|(?i:\bis_?dev|if .*debug)', lines: 2}
        exclude_roles: [script, mock, scaffold]
        # Without credentials, another site reads only what is public.
        level: note
        flag_when: &with_credentials {regex: '(?i)credentials["'']? ?[:=] ?true', lines: 5, within: code-and-strings}
      - languages: [python]
        kinds: [source]
        exclude: ['{dev,development,local}.py']
        trigger: 'allow_origin|CORS'
        regex: '(?:\ballow_origins|^origins)\s*=\s*\[\s*["'']\*["'']|\ballow_origin_regex\s*=\s*r?["'']\.\*["'']|^CORS_(?:ALLOW_ALL_ORIGINS|ORIGIN_ALLOW_ALL) = True|^\s*CORS\(app(?:, supports_credentials=True)?\)'
        within: code-and-strings
        # A docstring quotes it.
        unless: '`'
        unless_near: *development
        exclude_roles: [script, mock, scaffold]
        level: note
        flag_when: *with_credentials
      # The origins come from the environment, and are everyone where the variable is missing.
      - languages: [typescript, javascript, python]
        kinds: [source]
        exclude: ['{dev,development,local}.py']
        trigger: ['(?i)origins?\b.*["'']\*["'']', '(?i)cors']
        regex: '(?:CORS|ALLOWED)\w*_ORIGINS?(?:["''],|["''\])]* (?:\|\||\?\?|or))\s*(?:default=)?\[?["'']\*["'']|^ +(?i:(?:cors|allowed)\w*_origins): [\w\[\]]+ = \[?["'']\*["'']'
        within: code-and-strings
        unless_near: *development
        exclude_roles: [script, mock, scaffold]
        level: note
        # Starlette and Django answer `*` with the caller's own origin, so the browser lets the credentials through.
        flag_when: {regex: '(?i)allow_credentials ?= ?true', whole_file: true, within: code}
      # A bare `*` on one route is how a public endpoint is served, so the header counts only beside credentials.
      - languages: [typescript, javascript, python]
        kinds: [source]
        trigger: 'Allow-Credentials'
        regex: 'Allow-Origin["'']\]?\s*[:,=]\s*(?:["'']\*["'']|req(?:uest)?\.headers)'
        within: code-and-strings
        unless_near: {regex: '\.(?:includes|has|test)\(|\borigin in ', lines: 4}
        exclude_roles: [script, mock, scaffold]
      # A middleware sets it on every route.
      - languages: [typescript, javascript]
        kinds: [source]
        trigger: 'Allow-Origin["''], ["'']\*'
        regex: '\.use\((?:function ?)?\(\w+[^()]*\)(?: =>)? \{\s*res\.(?:setHeader|header|set)\(["'']Access-Control-Allow-Origin["''], ["'']\*'
        within: code-and-strings
        unless_file: Allow-Credentials
        exclude_roles: [script, mock, scaffold]
        level: note
    examples:
      bad:
        - 'app.enableCors({ origin: true, credentials: true });'
        - "res.setHeader('Access-Control-Allow-Origin', req.headers.origin);\nres.setHeader('Access-Control-Allow-Credentials', 'true');"
        - {path: app/main.py, code: "app.add_middleware(CORSMiddleware, allow_origins=[\"*\"], allow_credentials=True)\n"}
        - path: app/main.py
          code: "sites = os.getenv('CORS_ORIGINS', '*').split(',')\napp.add_middleware(CORSMiddleware, allow_origins=sites, allow_credentials=True)\n"
        - was: "app.enableCors({\n  origin: true,\n});\n"
          code: "app.enableCors({\n  origin: true,\n  credentials: true,\n});\n"
      note:
        - app.use(cors());
        - 'app.use(cors({ origin: process.env.CORS_ORIGIN ?? "*" }));'
        - 'app.use(cors({ origin: "*" }));'
        - {path: src/shop.ts, code: "app.use((req, res, next) => { res.setHeader('Access-Control-Allow-Origin', '*'); next(); });\n"}
        - {path: app/shop.py, code: "origins = [\"*\"]\napp.add_middleware(CORSMiddleware, allow_origins=origins)\n"}
      good:
        - 'app.enableCors({ origin: config.allowedOrigins, credentials: true });'
        - 'return Response.json(spec, { headers: { "Access-Control-Allow-Origin": "*" } });'
        - {path: app/cors.py, code: "'''Never give `allow_origins=['*']` with `allow_credentials=True`.'''\n"}

  - id: backend.open-redirect
    title: The request chooses where it is redirected
    why: A link to your own login page can then land the user on a copy of it elsewhere.
    fix: Accept only a path that starts with a single slash, or a host from a fixed list.
    keywords: [redirect, return url, callback url, next parameter, redirection, url de retour]
    match:
      - languages: [typescript, tsx, javascript, python]
        kinds: [source]
        trigger: 'edirect\w*\(\s*(?:req|searchParams|url=req)'
        regex: '(?:\bredirect|RedirectResponse|HttpResponseRedirect)\(\s*(?:url=)?(?:req\.(?:query|body)\b|searchParams\??\.\w|request\.(?:GET|POST|args|query_params|query)\b)'
        within: code
        unless: 'searchParams\??\.get\('  # frontend.open-redirect has these
        unless_near: {regex: '(?i)starts_?with\(|allowed|is_?safe', lines: 5}
        exclude_roles: [script, mock, scaffold]
      - languages: [typescript, javascript]
        kinds: [source]
        trigger: ['\.redirect\(', &target_names '(?:["''.]|[{,(] ?|^ +)(?:next|redirect|return|callback|continue)_?(?i:to|ur[il]|path)?(?:["''),:;]| [?|}a])']
        check: outside_values.unchecked
        # The first match has a value that is passed on at once, and `frontend.open-redirect` has the plain `redirect`.
        unless: '\Aredirect\(|\A[\w.]+\(\s*(?:req\.(?:query|body)|request\.query|searchParams\??\.[^g])'
        exclude_roles: [script, mock, scaffold]
        # Only a developer's machine takes this branch.
        note_when: {regex: 'if \(is(?:Local|Dev)\w*\) \{\s*(?://.*\s*)?return \S*redirect\(', lines: 2}
      - languages: [python]
        kinds: [source]
        trigger: ['[rR]edirect\w*\(', *target_names]
        check: outside_values.unchecked
        unless: '\A[\w.]+\(\s*(?:url=)?request\.(?:GET|POST|args|query)'
        exclude_roles: [script, mock, scaffold]
    words:
      outside_values:
        - '(?:[\w.?()]*(?:[pP]arams|[fF]ormData)|req(?:uest)?\.(?:query|body|GET|POST|args|form))\??(?:\.|\.get\(.|\[.)(?:next|redirect|return|callback|continue)_?(?i:to|ur[il]|path)?(?:.\]|.(?:, [^()]*)?\))?'
        - 'c\.req\.query\(.(?:next|redirect|return|callback)_?(?i:to|ur[il]|path)?.\)'
      outside_parameters: ['(?:@Query\(.*\) |@\w+\.(?:get|post)\((?s:.*)\n)(?:next|redirect|return|callback)_?(?i:to|ur[il]|path)?\??:']
      address_sinks: ['(?:^|\.)redirect$', '^(?:RedirectResponse|HttpResponseRedirect)$']
      path_sinks: []
      tests: ['(?i:valid|safe|allow|check|assert|ensure|verify|starts_?with|includes|match|urlparse)', '\b(?:test|has|is)']
    examples:
      bad:
        - res.redirect(req.query.next);
        - {path: shop/views.py, code: "def done(request):\n    return redirect(request.GET.get(\"next\", \"/\"))\n"}
        - 'const next = searchParams.get("next") ?? "/"; return NextResponse.redirect(`${origin}${next}`);'
        - 'const to = url.searchParams.get("returnTo") || "/"; return NextResponse.redirect(new URL(to, request.url));'
        - 'app.get("/done", (req, res) => { const { returnUrl } = req.query as Query; res.redirect(303, returnUrl); });'
        - 'app.get("/done", (c) => c.redirect(c.req.query("next") ?? "/"));'
        - {path: src/auth.ts, code: "class Auth { done(@Query('next') next: string, @Res() res) { res.redirect(next); } }\n"}
        - {path: shop/auth.py, code: "@router.get('/done')\ndef done(next: str = '/'):\n    return RedirectResponse(url=next)\n"}
        - {path: shop/views.py, code: "def done(request):\n    to = request.POST.get('next', '/')\n    return redirect(to)\n"}
      note:
        - 'const next = searchParams.get("next"); if (isLocalEnv) { return NextResponse.redirect(`${origin}${next}`); }'
      good:
        - 'let next = searchParams.get("next"); if (next[0] !== "/") next = "/"; NextResponse.redirect(`${origin}${next}`);'
        - 'const next = searchParams.get("next"); return NextResponse.redirect(`${origin}/login?next=${next}`);'
        - 'const next = searchParams.get("next"); return NextResponse.redirect(`${loginPage}?next=${next}`);'
        - 'const to = new URL(searchParams.get("next"), origin); return NextResponse.redirect(origin + to.pathname);'
        - 'const to = req.query.next; if (!isOwnPage(to)) refuse(); res.redirect(to);'
        - {path: shop/views.py, code: "def done(request):\n    to = request.GET['next']\n    if to in PAGES:\n        return redirect(to)\n"}
        - res.redirect(localPath(req.query.next));
        - 'res.redirect(`/orders/${req.params.id}`);'
