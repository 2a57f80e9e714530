domain: backend

red_flags:
  - id: backend.literal-password
    title: A password is compared with a value in the code
    why: Everyone who can read the repository can sign in with it, and it cannot be changed without a release.
    fix: Check the stored hash only. Give test accounts their password in the seed data.
    keywords: [password, login, admin login, test account, mot de passe, connexion, compte de test]
    match:
      languages: [typescript, tsx, javascript, python]
      kinds: [source]
      exclude_roles: [script, mock]
      within: code-and-strings
      secret: true
      trigger: '(?i)(?:password|passcode|otp(?:_?code)?) [!=]==? ["'']'
      regex: '(?:^|[^\w.]|\b(?:body|data|dto|credentials|form|form_data|input|payload|req|request|values)\??\.)(?i:(?:admin_?)?password|passcode|otp(?:_?code)?) [!=]==? ["''][^"''\s]{3,}["'']'
      unless: '\btypeof\b|[!=]= ["''](?:\*+|•+|true|false|undefined)["'']'
    examples:
      bad:
        - 'const allowed = password === "letmein" || (await verify(password, account.hash));'
        - {path: app/login.py, code: "if form.password == 'letmein':\n    sign_in(user)\n"}
      good:
        - 'if (typeof password !== "string" || password === "") refuse();'
        - 'const hint = errors.password === "required";'

  - id: backend.rehashed-password
    title: A password is checked by hashing it again
    why: Each hash has its own random salt, so the two never match and nobody can sign in.
    fix: Give the plain password and the stored hash to the library's `compare` or `verify`.
    keywords: [password, login, bcrypt, argon2, mot de passe, connexion]
    match:
      languages: [typescript, javascript]
      kinds: [source]
      trigger: '= await (?:bcrypt\w*|argon2)\.hash\([^,()]+(?:, (?:\d+|\w*(?i:rounds|cost)))?\)'
      ast:
        kind: lexical_declaration
        regex: '= await (bcrypt\w*|argon2)\.hash\([^,()]+(, (\d+|\w*(?i:rounds|cost)))?\)'
        all:
          - has: {has: {field: name, pattern: $HASH}}
          - precedes:
              stopBy: end
              has:
                stopBy: end
                any:
                  - {kind: binary_expression, regex: ' [!=]==? ', not: {regex: '= (null|undefined)$'}, has: {pattern: $HASH}}
                  - kind: arguments
                    follows: {regex: '(?i)(verify|check|compare)Password$'}
                    has: {pattern: $HASH}
      # A hash that nobody has is compared on purpose, to hide which accounts exist.
      unless: '(?i)dummy|fake|\.hash\(["'']'
      exclude_roles: [script, mock]
    examples:
      bad:
        - 'const hash = await bcrypt.hash(password, 12); if (hash !== user.passwordHash) refuse();'
        - 'const hash = await argon2.hash(form.password); const valid = account.verifyPassword(hash);'
      good:
        - 'const hash = await bcrypt.hash(password, 12); await users.create({ email, hash });'
        - 'const hash = await bcrypt.hash(password, 12); if (hash === undefined) fail();'
        - 'const hash = await bcrypt.hash(password, user.salt); if (hash !== user.passwordHash) refuse();'

  - id: backend.optional-secret
    title: The caller's secret is checked only if one is configured
    why: Where the variable is missing or empty, as on a new deployment, the endpoint is open to everyone and nothing says so.
    fix: Refuse the request when the secret is not configured, or refuse to start.
    keywords: [cron secret, webhook secret, shared secret, api key, secret partagé, clé API]
    match:
      - languages: [typescript, javascript]
        kinds: [source]
        trigger: ['if \(!?[\w.]*(?i:secret|key|token)(?:\)| &&)', &refusal '\b40[13]\b|_40[13]_|(?i:unauthori[sz]ed|forbidden)']
        utils:
          setting: &setting {regex: '^[\w.]*(?i:env|config|settings)\w*(\.|\[.|\.get(<\w+>)?\(.)?(\(.)?\w*(?i:secret|api_?key|_key|_token)\b'}
          configured:
            regex: '^[\w.]+$'
            pattern: $SUBJECT
            any:
              - matches: setting
              - inside:
                  stopBy: end
                  has:
                    kind: lexical_declaration
                    has: {all: [{has: {field: name, pattern: $SUBJECT}}, {has: {field: value, matches: setting}}]}
          checks-it:
            any:
              - {kind: binary_expression, has: {field: operator, regex: '^[!=]=='}}
              - {kind: call_expression, has: {field: function, regex: '(?i)verif|valid|equal|compare|hmac|constructEvent'}}
            not: {regex: '(?i)jwt'}
            all:
              - has: {stopBy: end, pattern: $SUBJECT}
              - has: {stopBy: end, matches: from-request}
          request: &request {regex: '(?i)\b(?:req|request|ctx|cookies?|query|body|(?:search)?params|authorization|bearer|signature)\b|headers?\b'}
          from-request:
            kind: identifier
            pattern: $GIVEN
            any:
              - matches: request
              - inside: {kind: member_expression, matches: request}
              - inside:
                  stopBy: end
                  has:
                    any: [{kind: lexical_declaration}, {kind: formal_parameters}]
                    has:
                      matches: request
                      any:
                        - has: {field: name, any: [{pattern: $GIVEN}, {kind: object_pattern}]}
                        - has: {field: pattern, pattern: $GIVEN}
          # The statement ends the request.
          ends:
            any:
              - kind: throw_statement
              - {kind: return_statement, regex: &failure '\b(?:40[13]|50[03])\b|_(?:40[13]|50[03])_|(?i:unauthori[sz]ed|forbidden)'}
              - {kind: expression_statement, regex: *failure, precedes: {kind: return_statement}}
              - {kind: expression_statement, regex: '^(process|Deno)\.exit\('}
          requires-it:
            kind: if_statement
            all:
              - has: {field: condition, not: {regex: '&&'}, has: {stopBy: end, kind: unary_expression, has: {pattern: $SUBJECT}}}
              - has: {field: consequence, any: [{matches: ends}, {has: {matches: ends}}]}
          first-operand:
            any:
              - matches: configured
              - {kind: binary_expression, all: [{has: {field: operator, regex: '&&'}}, {has: {field: left, matches: first-operand}}]}
        ast:
          kind: if_statement
          any:
            - all:
                - has: {field: condition, has: {matches: first-operand}}
                - has: {stopBy: end, matches: ends, regex: *refusal}
                - has: {stopBy: end, matches: checks-it}
                # A match that only lets a caller in leaves the others to a later check.
                - regex: '!== |[( ]![\w(]'
                - not: {has: {field: condition, has: {stopBy: end, matches: checks-it, has: {field: operator, regex: '==='}}}}
                # Without the secret, the request is refused after the check or before it.
                - not: {has: {field: alternative, regex: 'return|throw'}}
                - not: {precedes: {stopBy: {not: {kind: comment}}, matches: ends}}
                - not: {inside: {stopBy: end, has: {matches: requires-it}}}
            # Without the secret, the check passes.
            - all:
                - has: {field: condition, has: {kind: unary_expression, has: {matches: configured}}}
                - has: {field: consequence, regex: '^(\{[^{}]*)?return (true|next\(\))[;\s]*\}?$'}
                - precedes: {stopBy: end, has: {stopBy: end, matches: checks-it}}
        exclude_roles: [script, mock, scaffold]
        # Only a developer's machine may go without it.
        note_when: &guards_production {regex: '["'']production["'']|(?i:\bis_?prod)', lines: 10}
      - languages: [python]
        kinds: [source]
        trigger: ['if [\w.]*(?i:secret|key|token)(?::| and )', *refusal]
        utils:
          setting: *setting
          configured:
            regex: '^[\w.]+$'
            pattern: $SUBJECT
            any:
              - matches: setting
              - inside:
                  stopBy: end
                  has:
                    kind: expression_statement
                    has: {all: [{has: {field: left, pattern: $SUBJECT}}, {has: {field: right, matches: setting}}]}
          request: *request
          from-request:
            kind: identifier
            pattern: $GIVEN
            any:
              - matches: request
              - inside:
                  stopBy: end
                  has:
                    any: [{kind: expression_statement}, {kind: parameters}]
                    has: {matches: request, has: {nthChild: 1, pattern: $GIVEN}}
          ends:
            any:
              - kind: raise_statement
              - {kind: return_statement, regex: *failure}
              - {kind: expression_statement, regex: '^(\w+\.)?(abort|exit)\('}
          requires-it:
            kind: if_statement
            all:
              - not: {has: {field: condition, regex: ' and '}}
              - has: {field: condition, has: {stopBy: end, pattern: $SUBJECT, inside: {regex: '^not [\w.]+$|^[\w.]+ is None$'}}}
              - has: {field: consequence, has: {matches: ends}}
        ast:
          kind: if_statement
          all:
            - has: {field: condition, any: [{matches: configured}, {regex: '^\S+ and ', has: {field: left, matches: configured}}]}
            - has: {field: consequence, has: {stopBy: end, matches: ends, regex: *refusal}}
            - has:
                stopBy: end
                any: [{kind: comparison_operator, regex: ' != '}, {kind: not_operator, regex: 'verif|valid|compare'}]
                all:
                  - has: {stopBy: end, pattern: $SUBJECT}
                  - has: {stopBy: end, matches: from-request}
            - not: {has: {field: alternative, regex: 'return|raise|abort'}}
            - not: {precedes: {stopBy: {not: {kind: comment}}, matches: ends}}
            - not: {inside: {stopBy: end, has: {matches: requires-it}}}
        exclude_roles: [script, mock, scaffold]
        note_when: *guards_production
    examples:
      bad:
        - 'const secret = process.env.JOB_SECRET; if (secret && req.headers.key !== secret) return refuse(401);'
        - 'if (env.HOOK_SECRET) { if (!verifyBody(body, env.HOOK_SECRET)) throw new UnauthorizedException(); }'
        - 'function allowed(req) { const key = config.get("JOB_API_KEY"); if (!key) return true; return req.headers.key === key || refuse(401); }'
        - {path: app/jobs.py, code: "if settings.job_secret and request.headers['x-key'] != settings.job_secret:\n    raise HTTPException(401)\n"}
        - {path: app/jobs.py, code: "token = os.getenv('JOB_TOKEN')\nif token:\n    if request.headers['x-key'] != token:\n        abort(403)\n"}
        - 'const given = req.get("x-key"); if (env.JOB_SECRET && given !== env.JOB_SECRET) { res.sendStatus(401); return; } run();'
        - 'const { key } = req.query; if (env.JOB_SECRET && key !== env.JOB_SECRET) return refuse(401);'
        - 'class Jobs { run(@Headers("x-key") given: string) { if (env.JOB_SECRET && given !== env.JOB_SECRET) throw new ForbiddenException(); } }'
        - {path: app/jobs.py, code: "def run(given: str = Header(None)):\n    if settings.job_secret and given != settings.job_secret:\n        raise HTTPException(401)\n"}
        - {path: app/jobs.py, code: "given = request.args.get('key')\nif settings.job_secret and given != settings.job_secret:\n    abort(401)\n"}
      note:
        - 'if (!env.JOB_SECRET && stage === "production") fail(); if (env.JOB_SECRET && req.headers.key !== env.JOB_SECRET) return refuse(401);'
      good:
        - 'const secret = process.env.JOB_SECRET; if (!secret || req.headers.key !== secret) return refuse(401);'
        - 'if (env.JOB_SECRET) { if (req.headers.key !== env.JOB_SECRET) return refuse(401); } else { return refuse(503); }'
        - 'if (member.totpSecret) { if (!verifyCode(req.body.code, member.totpSecret)) return refuse(401); }'
        - 'function send(mail) { if (!env.MAIL_API_KEY) return true; const reply = post(mail, env.MAIL_API_KEY); return reply.status !== 401; }'
        - 'if (env.MAPS_API_KEY) { const reply = await fetch(url); if (reply.status !== 401) show(reply); }'
        - {path: app/jobs.py, code: "if not settings.job_secret or request.headers['x-key'] != settings.job_secret:\n    raise HTTPException(401)\n"}
        - 'if (env.MAIL_API_KEY && env.MAIL_API_KEY !== "unset") { const reply = await post(); if (reply.status === 401) throw new Error("401"); }'
        - 'if (env.JOB_SECRET && req.headers.key !== env.JOB_SECRET) log.warn("Unauthorized caller");'
        - 'if (env.JOB_SECRET) { if (req.headers.key !== env.JOB_SECRET) return refuse(401); return run(); } return refuse(503);'
        - 'if (env.JOB_SECRET && req.headers.key === env.JOB_SECRET) { if (!req.body) return refuse(403); return run(); } checkSession(req);'
        - 'if (!env.JOB_SECRET) throw new Error("unset"); function run(req) { if (env.JOB_SECRET && req.headers.key !== env.JOB_SECRET) return refuse(401); }'
        - {path: app/mail.py, code: "if settings.mail_key and settings.mail_key != 'unset':\n    if post().status == 401:\n        raise MailError(401)\n"}
        - {path: app/jobs.py, code: "def run(request):\n    if settings.job_secret:\n        if request.args['key'] != settings.job_secret:\n            abort(403)\n        return start()\n    abort(503)\n"}
        - {path: app/jobs.py, code: "if not settings.job_secret:\n    raise KeyError\ndef run(request):\n    if settings.job_secret and request.args['key'] != settings.job_secret:\n        abort(403)\n"}

  - id: backend.secret-comparison
    title: A shared secret is compared in variable time
    why: An ordinary comparison stops at the first wrong byte. Where the variable is unset, it may also accept a missing value.
    fix: Refuse when the secret is not configured, then use crypto.timingSafeEqual or hmac.compare_digest.
    keywords: [api key, bearer, cron secret, shared secret, constant time, clé API, secret partagé, temps constant]
    match:
      languages: [typescript, javascript, python]
      kinds: [source]
      exclude_roles: [script, mock]
      trigger: ['(?i)[!=]= (?:`Bearer \$|f"Bearer \{|[\w.]*(?:secret|_key|apikey|_token|expectedToken)\b)|(?:SECRET|_KEY|_TOKEN) [!=]=', '(?i)header']
      within: code-and-strings
      regex: '[!=]==? (?:`Bearer \$\{|f"Bearer \{|(?:(?:process\.)?env|settings|config)\.\w*(?i:secret|api_?key|_token)\b|(?:expected|cron|webhook|admin|internal|api)_?(?i:secret|api_?key)\b|expected_?(?i:token)\b|[A-Z_]*(?:SECRET|API_KEY)\b)|\benv\.\w*(?:SECRET|API_KEY|_TOKEN) [!=]==? [a-z]'
      unless: '[!=]= (?:undefined|null)\b'
      # Timing is seldom of use over a network. It matters where an unset variable would match too, and for an administrator's key.
      level: note
      flag_when: {regex: 'Bearer \$?\{|\benv\.|(?i:admin)'}
      # Vercel's manual checks the caller of a scheduled job in just this way.
      note_when:
        - {regex: '(?i)cron_?secret', whole_file: true, within: code-and-strings}
        - {regex: '\b(?:DEV|TEST|LOCAL|DEMO|E2E)_\w*(?:SECRET|KEY|TOKEN)\b', lines: 3, within: code-and-strings}
    examples:
      note:
        - 'if (headers.authorization !== expectedToken) refuse();'
        - 'if (headers.authorization !== `Bearer ${process.env.LOCAL_API_TOKEN}`) refuse();'
        - 'if (request.headers.get("authorization") !== `Bearer ${process.env.CRON_SECRET}`) refuse();'
        - "const wanted = process.env.CRON_SECRET;\nif (header !== `Bearer ${wanted}`) refuse();"
      bad:
        - 'if (request.headers.get("authorization") !== `Bearer ${process.env.JOB_SECRET}`) refuse();'
        - {path: app/guard.py, code: "if request.headers.get('x-key') != settings.admin_api_key:\n    refuse()\n"}
      good:
        - 'if (!timingSafeEqual(digest(headers.key), digest(process.env.JOB_SECRET))) refuse();'
        - 'if (process.env.JOB_SECRET === undefined) refuse(headers);'

  - id: backend.lax-redirect-check
    title: The redirect check lets `//host` through
    why: A browser reads `//evil.example` and `/\evil.example` as other sites, though both start with a slash.
    fix: Resolve the target with `new URL(target, origin)` and compare the origins, or refuse a second slash or backslash.
    keywords: [redirect, return URL, callback URL, after login, redirection, URL de retour, après connexion]
    match:
      languages: [typescript, tsx, javascript, python]
      kinds: [source]
      trigger: ['\.starts[wW]ith\(["'']/["'']\)', '(?i)redirect|callback_?url|return_?(?:to|url)|get\(["'']next["'']']
      within: code-and-strings
      regex: '\b(?i:\w*(?:redirect|callback|return|next)\w*|raw|target|destination|from)\??\.starts[wW]ith\(["'']/["'']\)'
      # The target is tested further, or is only ever put behind the site's own origin.
      unless_file: '["'']//["'']|\[1\] [!=]=|\.origin [!=]=|\.netloc|url_has_allowed_host|\$\{(?:origin|baseUrl)\}\$\{'
      # These routers stay inside the application.
      note_when: {regex: '["''](?:react-router-dom|vue-router|expo-router)["'']', whole_file: true}
      flag_when: {regex: '\blocation(?:\.href)? = |\blocation\.(?:assign|replace)\(|\bredirect\(', lines: 15, within: code}
    examples:
      note:
        - 'import { useNavigate } from "react-router-dom"; navigate(returnTo.startsWith("/") ? returnTo : "/");'
      bad:
        - 'redirect(returnTo.startsWith("/") ? returnTo : "/");'
        - {path: app/login.py, code: "if next_url.startswith('/'):\n    go(RedirectResponse(next_url))\n"}
      good:
        - 'redirect(returnTo.startsWith("/") && !returnTo.startsWith("//") ? returnTo : "/");'
        - 'redirect(next.startsWith("/") ? `${origin}${next}` : origin);'
