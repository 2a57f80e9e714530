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

  - id: backend.secret-comparison
    title: A shared secret is compared in variable time
    why: An ordinary comparison stops at the first wrong byte. Where the variable is unset, it may also accept a missing value.
    fix: Refuse when the secret is not configured, then use crypto.timingSafeEqual or hmac.compare_digest.
    keywords: [api key, bearer, cron secret, shared secret, constant time, clé API, secret partagé, temps constant]
    match:
      languages: [typescript, javascript, python]
      kinds: [source]
      exclude_roles: [script, mock]
      trigger: ['(?i)[!=]= (?:`Bearer \$|f"Bearer \{|[\w.]*(?:secret|_key|apikey|_token)\b)|(?:SECRET|_KEY|_TOKEN) [!=]=', '(?i)header']
      within: code-and-strings
      regex: '[!=]==? (?:`Bearer \$\{|f"Bearer \{|(?:(?:process\.)?env|settings|config)\.\w*(?i:secret|api_?key|_token)\b|(?:expected|cron|webhook|admin|internal|api)_?(?i:secret|api_?key)\b|[A-Z_]*(?:SECRET|API_KEY)\b)|\benv\.\w*(?:SECRET|API_KEY|_TOKEN) [!=]==? [a-z]'
      unless: '[!=]= (?:undefined|null)\b'
      # Vercel's manual checks the caller of a scheduled job in just this way.
      note_when:
        - {regex: '(?i)cron_?secret', whole_file: true, within: code-and-strings}
        - {regex: '\b(?:DEV|TEST|LOCAL|DEMO|E2E)_\w*(?:SECRET|KEY|TOKEN)\b', lines: 3, within: code-and-strings}
    examples:
      note:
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
