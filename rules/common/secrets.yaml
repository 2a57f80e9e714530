domain: common

blocking_rules:
  - id: common.live-secret
    phase: 2
    title: A live key is written in a file
    why: A key that reaches the history cannot be taken back, and anyone who reads it can act in the project's name.
    fix: Take it out and read it from the environment or a secret store. If it was ever committed or shared, revoke it.
    keywords: [secret, api key, private key, token, clé API, clé privée]
    match:
      check: credentials.live
      kinds: [source, config, docs, artefact, tooling, foreign]
      # Tests and samples, where `common.secret` still reports it. `example/` is also a Java package, so only at the root.
      exclude:
        - '{test,tests,__tests__,testdata,fixtures,__fixtures__,__mocks__,__snapshots__,examples,samples}/'
        - '/{example,sample}/'
        - '*.{example,sample,template}'
        - '*env{-,_}{example,sample,template}'
        - '*.{example,sample}.*'
        - '{example,sample}.*'
      # Keys of a test mode, keys whose mode does not show, keys that expire within hours, and providers' own samples.
      unless: '\A(?:[sr]k_test_|whsec_|ASIA)|4eC39HqLyjWD|16C7e42F292c|AAHdqTcvCH1v'
    words:
      placeholders: &placeholders
        - '(?i)example|sample|dummy|fake|placeholder|change|your|redacted|mock|replace|xxxx'
        # The words `test`, `fake` and `dummy` in base64.
        - '^(?:dGVzd|ZmFrZ|ZHVtbX)'
        - '\*\*\*'
        - '\.\.\.'
        # The UUIDs that manuals print, and that mock data copies.
        - '(?i)^(?:550e8400-e29b|123e4567-e89b|f47ac10b-58cc|6ba7b81\d-9dad|3fa85f64-5717|f81d4fae-7dec|a1b2c3d4-e5f6)-'
        # The key that Supabase's CLI gives every local project.
        - '^sb_secret_N7UND0'
        # An instruction in capitals, in any language.
        - '^[A-Z]+(?:_[A-Z]+\d?){2,}$'
      # What someone types when any value will do.
      counted_off: &counted_off ['(?i)123456|abcdef|a1b2c3|abc123|1a2b3c', '(?:\d[a-z]){12}']
      # In a URL: a word for a password, a variable, or a constant's name.
      password_stand_ins: &password_stand_ins ['(?i)^[a-z_-]{0,20}(?:pass|secret|token|pwd)[a-z_-]*(?:123)?$', '^[$<{\[%#]', '^[A-Z_]+$']
      public_names: &public_names
        - '(?i)public|publishable|anon|site_?key|firebase|posthog|vite_|react_app|algolia_search|x-algolia|vapid_key|index_?now'
        - '(?i)(?:cache|storage|idempotency|page|next|continuation|client|gpg|dataset)[_-]?(?:key|token)'
        # The link to a meeting, which is made to be passed on.
        - '/j/\d+\?pwd'
        # The name says that the value is only a digest of the secret.
        - '(?i)(?:^|[^n])hashed[_-]?(?:secret|token|password|\w*key)'
      # Public keys, JWTs (which are judged by their claims), Google's browser keys, addresses, variables and hashes.
      public_starts: &public_starts [pk_, 'pk\.', phc_, sb_publishable, eyJ, AIza, '0x', '\$']
      # Google's keys all look alike. Those of Maps and Firebase are public, and those under these names are not.
      model_key_names: &model_key_names ['(?i)gemini|generative|google_ai|secret']
      # In a JWT: Supabase's public key, its local demo keys, and the samples of manuals.
      harmless_claims: &harmless_claims [anon, supabase-demo, John Doe, '1234567890', example, test]
      local_hosts: &local_hosts ['^127\.', '^0\.0', '^\.', '\.(?:local|test|internal|invalid)$', example]
    examples:
      # The escape in each key keeps other scanners from taking this file for a leak.
      bad:
        - "const stripe = new Stripe('sk\x5Flive_q7Rv2LmZ8xKp4TnW9cYb3HdF');"
        - {path: docs/deploy.md, code: "Log in with ghp\x5Fq7Rv2LmZ8xKp4TnW9cYb3HdF6sJe5GuA1wNi.\n"}
      good:
        - const stripe = new Stripe(process.env.STRIPE_SECRET_KEY);
        - "const stripe = new Stripe('sk\x5Ftest_q7Rv2LmZ8xKp4TnW9cYb3HdF');"
        - {path: docs/deploy.md, code: "Set STRIPE_SECRET_KEY=sk_live_your_key_here.\n"}

  - id: common.secret
    phase: 3
    title: A secret is written in a file
    why: Whoever can read the repository, now or later, can use it, and deleting it leaves it in the history.
    fix: Revoke it, read the new value from the environment or a secret store, and keep a placeholder in examples.
    keywords: [secret, credential, api key, password, identifiants de connexion, clé API, mot de passe]
    match:
      - check: credentials.in_text
        kinds: [source]
      - check: credentials.in_text
        kinds: [test]
        # To test that secrets are hidden takes samples that look real.
        note_when: {regex: '(?i)(?:describe\(|def test|class Test).*(?:saniti[sz]|redact|scrub)(?s:.*)redacted', whole_file: true}
      - check: credentials.in_text
        kinds: [config, docs, artefact, tooling]
        # A value that calls itself a developer's secret, such as `dev-cookie-secret-1f4c`.
        unless: '\A(?i:dev|local|test|ci|e2e)[-_](?:[a-z\d]+[-_])*(?:secret|key|password|token)[-_]'
      # In other people's code, generated files and `paths.ignore`, only a live key blocks.
      - check: credentials.in_text
        kinds: [foreign]
        certain: false
      - check: credentials.chosen_by_hand
        kinds: [source]
        exclude: ['*{seed,Seed,mock,Mock,demo,example,fixture}*', '**/settings/{dev,development,local}.py']
        trigger: '(?i)(?:password|passwd|secret|(?:secret|api|or)_?key)["'']?\]?(?::? ?str\w*)? ?(?::?[:=]|=>|,) ?["''][^\s"'']{8}|(?:jwt\.\w+|getConnection)\(.*, ["'']'
        # The last two are `common.secret-fallback`.
        unless_near: {regex: '(?i)example|placeholder|["''] \} = process\.env|Getenv\(.*\s*if \w+ == "" \{', lines: 3}
        # The password of an account that exists only for tests.
        note_when: {regex: '@(?:test|example)\.\w+["'']'}
      - check: credentials.in_settings
        kinds: [source, config]
        # The values of these files are examples, or are meant for a developer's machine or for CI.
        exclude: ['*{seed,Seed,mock,Mock,demo,example,sample,template,fixture,test,Test,dev,Dev,local,compose}*', '.env*', .github/, '{locales,messages,i18n}/']
        trigger: '(?i)(?:password|passwd|pwd|secret|(?:secret|api)_?key)"? ?[:=] ?["'']?[\w!@#%^&*+=-]{8}'
        when_file: '(?i:Password|Pwd)=|(?i:password|passwd|secret|key)"? ?[:=] ?["'']?\S*\d'
        # The values in an OpenAPI specification are examples too.
        unless_file: '^(?:openapi|swagger): *["'']?[23]\.\d|\A\{(?s:.*)"(?:openapi|swagger)": *"[23]\.\d'
    words:
      placeholders: *placeholders
      counted_off: *counted_off
      password_stand_ins: *password_stand_ins
      public_names: *public_names
      public_starts: *public_starts
      model_key_names: *model_key_names
      harmless_claims: *harmless_claims
      local_hosts: *local_hosts
      # Any value under one of these names signs something.
      signing_names: ['(?i)(?:jwt|session|cookie|signing|auth)_?secret', '(?i)^secret_?(?:or)?key$', '(?i)^jwt\.']
      typed_secrets: ['(?i)keyboard cat', '(?i)^(?:my|super|top|very|dev)[_-]?(?:super[_-]?)?secret']
      # Whole values that are a constant, a variable, a translation key, a test's value or a regex.
      names_of_things: ['[A-Z][A-Z\d]*(?:_[A-Z\d]+)+', '[a-z]+(?:[A-Z][a-z]+)+', '[a-z]+(?:\.\w+)+', '(?i).*test.*', '\^.*']
    examples:
      bad:
        - "const HMAC_SHA256_SECRET = 'q7Rv2L\x6dZ8xKp4TnW9cYb3HdF';"
        - {path: src/shop.ts, code: "const JWT_SECRET = 'MY_SUPER_SECRET_KEY';\n"}
        - {path: docs/review.txt, code: "--- /dev/null\n+++ b/src/pay.ts\n@@ -0,0 +1 @@\n+  token: \"9f2c71\x61b04de8356c1fa97b2e60d43c85a7e19b\",\n"}
        - 'const apiKey = "q7Rv2LmZ8xKp4TnW9cYb3HdF";'
        - 'const client = connect({ user: "shop", password: "MadeUp2031!" });'
        - {path: settings.py, code: "JWT_SECRET = 'made-up-signing-words'\n"}
        - {path: .env.example, code: "DATABASE_URL=postgres://app:v9Kq2xLm7Rt4@db.acme.io/app\n"}
        - {path: src/shop.ts, code: "const JWT_SECRET = 'supersecret';\n"}
        - {path: src/shop.ts, code: "const secret = 'my-super-secret-key';\n"}
        - {path: scripts/dump.ts, code: "connect({ host: 'db.acme.io', password: 'MadeUp2031!' });\n"}
        - {path: src/setup.ts, code: "const email = 'owner@shop.test';\nconst password = 'MadeUp2031!';\n"}
        - {path: openapi-proxy/config.yml, code: "password: MadeUp2031x\n"}
        - {path: config/swagger.properties, code: "db.password=MadeUp2031x\n"}
        - {path: config/application-swagger.yml, code: "swagger:\n  password: MadeUp2031x\n"}
      note:
        - {path: scripts/add-user.ts, code: "const email = 'cook@shop.test';\nconst password = 'MadeUp2031!';\n"}
        - {path: tests/test_vault.py, code: "PEM = \"-----BEGIN RSA PRIVATE\x20KEY-----\\nMIIEq7Rv2LmZ8xKp4TnW9cYb3HdF6sJe5GuA1wNiq7Rv2LmZ8xKp4TnW9cYb3HdF6sJe\\n-----END RSA PRIVATE KEY-----\"\n"}
        - {path: src/log.test.ts, code: "describe('redact', () => expect(redact('sk\x5Flive_q7Rv2LmZ8xKp4TnW9cYb3HdF')).toBe('[REDACTED]'));\n"}
      good:
        - {path: docs/deploy.md, code: "S3_SECRET_KEY=ICI_LA_CLE_S3_DE_LA_V2\n"}
        - {path: design/keys.html, code: "<code>sk\x5Flive_a1b2c3d4e5f6g7h8i9j0k1l2</code>\n"}
        - 'const parcel = { shareToken: "f47ac10b-58cc-4372-a567-0e02b2c3d479" };'
        - {path: docs/review.txt, code: "--- /dev/null\n+++ b/src/pay.test.ts\n@@ -0,0 +1 @@\n+  token: \"9f2c71\x61b04de8356c1fa97b2e60d43c85a7e19b\",\n"}
        - 'const apiKey = process.env.API_KEY;'
        - {path: docs/team.md, code: "Join at https://zoom.us/j/5550100?pwd=q7Rv2LmZ8xKp4TnW9cYb3HdF\n"}
        - {path: docs/api.md, code: "client_secret: 9z8y7x6w5v4u3t2s1r9q8p7o6n\n"}
        - {path: scan.json, code: "{\"hashed_token\": \"9f2c71\x61b04de8356c1fa97b2e60d43c85a7e19b\"}\n"}
        - {path: .github/workflows/ci.yml, code: "env:\n  APP_SECRET: ci-e2e-secret-of-no-use-to-us-64\n"}
        - 'const PUBLIC_API_KEY = "q7Rv2LmZ8xKp4TnW9cYb3HdF";'
        - 'const routes = { resetPassword: "/reset-password", password: "Password" };'
        - 'const JWT_SECRET = "JWT_SECRET";'
        - 'const names = { jwtSecret: "SHOP_JWT_SECRET", apiKey: "DEV_SECRET_KEY" };'
        - {path: .env.example, code: "DATABASE_URL=postgres://app:app@localhost/app\nJWT_SECRET=change-me\n"}
        - {path: src/Form.vue, code: '<template><Form :apiKey="currentUserApiKey2" :password="form1Password" /></template>'}
        - {path: api/openapi.yaml, code: "openapi: 3.1.0\nexample:\n  password: MadeUp2031x\n"}
        - {path: api/swagger.json, code: "{\n  \"swagger\": \"2.0\",\n  \"password\": \"MadeUp2031x\"\n}\n"}
        - {path: compose.yaml, code: "POSTGRES_PASSWORD: MadeUp2031\n"}
        - {path: src/Row.vue, code: '<template><Row :rowKey="selectedInvoiceIdentifier" /></template>'}
        - {path: src/shop.ts, code: "const errors = { invalidPassword: 'auth.errors.password1' };\n"}
        - {path: src/shop.ts, code: "const p = { password: '^(?=.*[A-Z]).{8,}$', secret: 'top-right-corner' };\n"}
        - {path: src/Shop.tsx, code: "const A = () => <Link href=\"/reset\" data-password=\"field-input-1\">a</Link>;\n"}
        - {path: .env, code: "COOKIE_SECRET=local-cookie-secret-m3k8v1x6c9z2b5\n"}
        - 'const apiKey = "dGVzdC1rZXktZm9yLXRoZS1zaG9wLTIwMzE";'

red_flags:
  - id: common.secret-fallback
    title: A secret falls back to a fixed or empty value
    why: Where the variable is missing, the program runs on a secret that every reader of the repository knows.
    fix: Give it no default, and refuse to start when it is missing.
    keywords: [secret, environment variable, JWT, configuration, variable d'environnement]
    match:
      - languages: [typescript, tsx, javascript, python, go, java, kotlin, csharp, php]
        kinds: [source]
        exclude: ['*{seed,Seed,mock,playwright,vitest,jest,cypress}*']
        within: code-and-strings
        secret: true
        subject: &variable '\w*(?i:secret|pass|key|token|salt|pepper)\w*'
        trigger: '(?:SECRET|PASSWORD|_PASS|_KEY|_TOKEN|SALT|PEPPER|Secret|:Key)["''\])!]*(?: as \w+\)?)?\s*(?:,|\|\||\?[?:]|or\b)\s*(?:default=)?["''`]'
        regex: |-
          (?:(?:\benv\.|(?i:env|environ|config\w*)\[["'])\w*(?:SECRET|PASSWORD|_PASS|(?:SECRET|API|PRIVATE|SIGNING|HMAC|ENCRYPTION|ROLE|JWT|MASTER|ACCESS|STRIPE|OPENAI)_KEY|_TOKEN|SALT|PEPPER|:Secret|:Key)["'\]]*(?: as \w+\)?)?\s*(?:\|\||\?\?)|(?:(?i:getenv\w*)|\benv|\bconfig|(?i:environ|env|config\w*)\.(?:get|str)(?:<\w+>)?|getOrDefault|GetEnvironmentVariable)\(\s*["']\w*(?:SECRET|PASSWORD|_PASS|(?:SECRET|API|PRIVATE|SIGNING|HMAC|ENCRYPTION|ROLE|JWT|MASTER|ACCESS|STRIPE|OPENAI)_KEY|_TOKEN|SALT|PEPPER)["'](?:,|\)\s*(?:\|\||\?[?:]|or)))\s*(?:default=)?(?P<secret>["'`][^"'`\s$][^"'`\n$]{2,}["'`])
        unless: '(?i)PUBLIC|PUBLISHABLE|VITE_|(?:API|ROLE)_KEY.*(?:placeholder|dummy|mock|test|missing|not.set)'
        note_roles: [script, mock, scaffold]
        note_when: &opens_nothing
          # The default of a developer's own database or store.
          - {regex: '(?i)(?:\b|_)(?:db|database|pg|postgres|mysql|mongo|redis|rabbitmq|minio|test|e2e)_?\w*(?:pass|key)'}
          # A stand-in for a provider's credential, which that provider refuses.
          - {regex: '(?i)(?:client_secret|(?:stripe\w*|access)_key|(?:twilio_auth|access|bot)_token)\b.*(?:placeholder|dummy|mock|test|missing|your)'}
          - {regex: '(?:CLIENT_SECRET|(?:OPENAI|ANTHROPIC|GEMINI|RESEND|SENDGRID)_API_KEY)\W+(?:or )?["''](?:[a-z_-]+["'']|(?i:change|replace))'}
          # The token that Supabase's CLI gives every local project: `{"iss":"supabase-demo` in base64.
          - {regex: '\.eyJpc3MiOiJzdXBhYmFzZS1kZW1v'}
          # Settings for a developer's machine, which extend the shared ones.
          - {regex: '^from [\w.]+ import \*(?s:.*)^DEBUG = True', whole_file: true}
          # One that only development gets, or that production refuses.
          - {regex: '\bif \(?\S+ !==? ["'']development["''].*\s*return\b|\bif \(?\S+ ===? ["'']development["'']', lines: 5}
          - {regex: '(?i)["'']production["''].*\s*(?:throw|raise)\b', lines: 6}
          - {regex: '(?i)(?:== ["'']production|!== ["'']test)["''](?:.*\n){0,4}.*secret(?:.*\n){0,4}.*\b(?:throw|raise)\b', whole_file: true}
      # Settings classes and schemas, whose fields are read from the environment.
      - languages: [python]
        kinds: [source]
        within: code-and-strings
        secret: true
        subject: *variable
        trigger: ['BaseSettings', '(?i)secret|password']
        regex: '^[ \t]+(?i:\w*(?:secret(?:_key)?|password|signing_key|encryption_key)): *(?:str|SecretStr) = (?:Field\(\s*(?:default=)?)?(?:SecretStr\()?["''][^"''\s]{3,}["'']'
        note_roles: [script, mock, scaffold]
        note_when: *opens_nothing
      - languages: [typescript, javascript]
        kinds: [source]
        within: code-and-strings
        secret: true
        subject: *variable
        trigger: '(?:SECRET|PASSWORD|_KEY): .*\.default\('
        regex: '\b\w*(?:SECRET(?:_KEY)?|PASSWORD|(?:SIGNING|ENCRYPTION)_KEY): .*\.default\(["''][^"''\s]{3,}["'']'
        note_roles: [script, mock, scaffold]
        note_when: *opens_nothing
      - languages: [dart]
        kinds: [source]
        within: code-and-strings
        secret: true
        subject: *variable
        trigger: '(?:SECRET|PASSWORD|_KEY)["''](?:\]|,\s*(?:defaultValue|fallback):)'
        regex: '["'']\w*(?:SECRET(?:_KEY)?|PASSWORD|(?:SIGNING|ENCRYPTION|ROLE)_KEY)["''](?:\]\s*\?\?|,\s*(?:defaultValue|fallback):)\s*["''][^"''\s]{3,}["'']'
        note_roles: [script, mock, scaffold]
        note_when: *opens_nothing
      - files: ['application.{properties,yml,yaml}', 'application-prod*']
        kinds: [config]
        secret: true
        subject: *variable
        regex: '\$\{\w*(?:SECRET|SIGNING_KEY|ENCRYPTION_KEY):[^}\s$]{3,}\}'
      # A default in a destructuring, in Spring's @Value, or after Go's test for an empty variable.
      - languages: [typescript, javascript, java, kotlin, go]
        kinds: [source]
        within: code-and-strings
        secret: true
        subject: *variable
        trigger: '\} = process\.env|@Value\(|Getenv\("\w*(?:SECRET|PASSWORD|API_KEY)'
        regex: |-
          \b\w*(?:SECRET|PASSWORD|API_KEY) = ["'][^"'\n]{3,}["'][^{};]*\} = process\.env|@Value\("\\?\$\{[\w.-]*(?i:secret|password|api[._-]?key):[^}\s$#]{3,}\}|Getenv\("\w*(?:SECRET(?:_KEY)?|PASSWORD|API_KEY)"\)\s*if \w+ == "" \{\s*\w+ = "[^"\n]{3,}"
        note_roles: [script, mock, scaffold]
        note_when: *opens_nothing
      # The default is a constant, or is given to a variable that was read before.
      - languages: [typescript, javascript, python]
        kinds: [source]
        within: code-and-strings
        secret: true
        subject: *variable
        trigger: '(?:SECRET|SIGNING_KEY|ENCRYPTION_KEY)\w*(?:["''\])]*(?:,| \|\|| \?\?| or) _?(?:DEFAULT|DEV|FALLBACK)_| (?:\|\||\?\?) ["''])'
        regex: '(?:SECRET(?:_KEY)?|SIGNING_KEY|ENCRYPTION_KEY)(?:["''],|["''\])]* (?:\|\||\?\?|or)) _?(?:DEFAULT|DEV|FALLBACK)_\w*(?:SECRET|KEY)\b|[( ][A-Z_]*SECRET (?:\|\||\?\?) (?P<secret>["''][^"''\s]{3,}["''])'
        note_roles: [script, mock, scaffold]
        note_when: *opens_nothing
      # An empty key still signs and verifies. An empty API key is only refused by its provider.
      - languages: [typescript, tsx, javascript, python]
        kinds: [source]
        exclude: ['*{seed,Seed,mock,playwright,vitest,jest,cypress}*']
        exclude_roles: [script]
        within: code-and-strings
        subject: *variable
        trigger: '(?:SECRET|\.secret|_KEY|PEPPER|ADMIN_\w+)["''\])]*\s*(?:[,=]|\|\||\?\?|or\b)\s*(?:default=)?["'']{2}|(?i:secret|_key): str = ["'']{2}'
        regex: |-
          (?:\benv\.|(?i:env\w*|config\w*|\.get(?:<\w+>)?)[(\[]\s*["'])(?:(?:\w*(?:JWT|SESSION|NEXTAUTH|COOKIE|CSRF|WEBHOOK|CRON|TOKEN|SIGNING|HMAC|INTERNAL|DJANGO|REFRESH)\w*_|(?:BETTER_)?AUTH_|APP_|ACCESS_)?SECRET(?:_KEY)?|(?:jwt|session|auth)\.secret|\w*(?:(?:JWT|SIGNING|ENCRYPTION|MASTER)_KEY|PEPPER|ADMIN_(?:PASSWORD|TOKEN|API_KEY)))["'\])]*\s*(?:,|\|\||\?\?|or\b)\s*(?:default=)?(?:""|'')|^ +(?i:(?:jwt|session|auth)_secret(?:_key)?|(?:secret|signing|encryption)_key): str = (?:""|'')$|\b(?:JWT|SESSION|AUTH|WEBHOOK)_SECRET = (?:""|'')[^{};]*\} = process\.env
        # In a header that is sent, the receiver refuses it.
        unless: '(?i)[{,\s]["'']?(?:authorization|x-[\w-]+)["'']?: '
        # The empty value is tested for. Django's settings are tested where they are read, its own key by Django.
        unless_file: '^INSTALLED_APPS\b|(?i)(?:!|\bnot |\bif \(?)[\w.]*(?:secret|(?:signing|encryption|master|jwt|admin_?api)_?key|pepper|admin_?(?:password|token))\w*\s*(?:[):|&]|or\b|and\b)|(?:secret|(?:signing|encryption|master)_?key)\w*(?:\.length| ===? ["'']{2})|\blen\(\w*(?:secret|(?:signing|encryption|master)_key)'
        note_when:
          # The file has a list of the secrets that must be set, or a function that checks them.
          - {regex: '(?i)\b(?:required|mandatory)_?(?:env|var|secret|setting|key)\w*[^=\n]*=\s*[\[({][^\]}]*(?:secret|key)|\b(?:def|function) _?(?:validate|assert|check|require)_?(?:env|config|settings)\w*\(', whole_file: true, within: code-and-strings}
        # Far from it, a plain `key` is another one, such as the caller's. A name such as `raw` counts only just below it.
        unless_near: {regex: '(?i)(?:!|\bnot |\bif \(?|\blen\()[\w.]*key\w*\s*(?:[):|&]|or\b|and\b)|key\w*(?:\.length| ===? ["'']{2})|\bassert\W+[\w.]*(?:secret|key)|\b(?:\w{1,3}|value)(?:: \w+)? = .*(?:secret|key).*["'']{2}.*\s*(?:if|assert)\W+(?:not )?(?:\w{1,3}|value)\b', lines: 5}
    examples:
      bad:
        - if (given === (process.env.ADMIN_PASSWORD ?? "")) admit();
        - {was: "const key = encode(\n  process.env.JWT_SECRET || 'tulip-bulb'\n);\n", code: "const key = encode(process.env.JWT_SECRET || 'tulip');\n"}
        - {path: src/shop.ts, code: "const s = process.env.JWT_SECRET ?? '';\nif (!token) throw new Error('absent');\n"}
        - const secret = process.env.JWT_SECRET || "dev-secret";
        - "const REQUIRED_ENV = ['DATABASE_URL'];\nconst secret = process.env.JWT_SECRET ?? '';"
        - const secret = process.env.JWT_SECRET ?? "";
        - const login = process.env.OIDC_CLIENT_SECRET || "Tulip2031";
        - const expected = process.env.ADMIN_AUTH_TOKEN || "test-token";
        - const secret = process.env.JWT_SECRET ?? DEFAULT_SECRET;
        - const ticket = sign(claims, JWT_SECRET || "open-sesame");
        - const mac = createHmac("sha256", process.env.PAYMENT_WEBHOOK_SECRET ?? "");
        - {path: settings.py, code: "SECRET_KEY = os.getenv('SECRET_KEY', '')\n"}
        - const secret = config.get<string>("SESSION_SECRET", "change-me");
        - 'const schema = z.object({ JWT_SECRET: z.string().default("change-me") });'
        - {path: settings.py, code: "SECRET_KEY = os.environ.get('SECRET_KEY', 'change-me')\n"}
        - {path: settings.py, code: "class Settings(BaseSettings):\n    jwt_secret: str = 'change-me'\n"}
        - {path: lib/keys.dart, code: "const secret = String.fromEnvironment('JWT_SECRET', defaultValue: 'change-me');\n"}
        - {path: lib/keys.dart, code: "final secret = dotenv.env['JWT_SECRET'] ?? 'change-me';\n"}
        - {path: application.properties, code: "jwt.secret=${JWT_SECRET:change-me}\n"}
        - {path: src/shop.ts, code: "const { JWT_SECRET = 'dev-secret' } = process.env;\n"}
        - {path: src/shop.ts, code: "const s = this.configService.get('JWT_SECRET') || 'super secret';\n"}
        - {path: src/shop.ts, code: "const s = process.env.STRIPE_KEY || 'sk_dev';\n"}
        - {path: src/Shop.java, code: "class A { @Value(\"${jwt.secret:changeme}\") String s; }\n"}
        - {path: shop.go, code: "func F() {\n\tsecret := os.Getenv(\"JWT_SECRET\")\n\tif secret == \"\" {\n\t\tsecret = \"dev-secret\"\n\t}\n}\n"}
        - {path: shop.go, code: "var s = getEnv(\"JWT_SECRET\", \"dev-secret\")\n"}
        - 'const { JWT_SECRET = "" } = process.env;'
        - "const secret = config.get('jwt.secret') ?? '';\n\n\n\n\n\nif (!mailApiKey) skipMail();"
        - export const key = process.env.ENCRYPTION_KEY ?? "";
        - "export const config = {\n  SESSION_SECRET: process.env.SESSION_SECRET ?? '',\n};"
      note:
        - const password = process.env.DB_PASSWORD ?? "postgres";
        - {path: config.py, code: "MANDATORY_VARS = ['SECRET_KEY']\nSECRET_KEY = os.getenv('SECRET_KEY', '')\n"}
        - {path: settings/local.py, code: "from .base import *\nDEBUG = True\nSECRET_KEY = os.getenv('SECRET_KEY', 'laptop')\n"}
        - 'const login = { clientSecret: process.env.OIDC_CLIENT_SECRET || "unset" };'
        - 'const github = { clientSecret: process.env.GITHUB_CLIENT_SECRET || "dummy" };'
        - 'if (stage === "development") secret = process.env.JWT_SECRET ?? "laptop";'
      good:
        - {was: "const key = encode(\n  process.env.JWT_SECRET || 'tulip'\n);\n", code: "const key = encode(process.env.JWT_SECRET || 'tulip');\n"}
        - {path: src/shop.ts, code: "const raw = process.env.JWT_SECRET ?? '';\nif (raw === '') throw new Error('unset');\n"}
        - {path: keys.py, code: "value = os.getenv('JWT_SECRET', '')\nif not value:\n    raise KeyError\n"}
        - {path: keys.py, code: "SECRET_KEY = os.getenv('SECRET_KEY', '')\nassert SECRET_KEY\n"}
        - 'const secret = process.env.JWT_SECRET ?? ""; if (!secret) throw new Error("JWT_SECRET is not set");'
        - 'await fetch(url, { headers: { Authorization: `Bearer ${process.env.CRON_SECRET ?? ""}` } });'
        - const mailKey = process.env.MAIL_API_KEY ?? "";
        - {path: settings.py, code: "INSTALLED_APPS = ['shop']\nSHIPPING_JWT_SECRET = os.getenv('SHIPPING_JWT_SECRET', '')\n"}
        - const lifetime = process.env.ACCESS_TOKEN_TTL || "15m";
        - const key = process.env.NEXT_PUBLIC_MAPS_API_KEY || "demo";
        - {path: tests/settings.py, code: "SECRET_KEY = os.environ.get('SECRET_KEY', 'change-me')\n"}
        - 'const key = process.env.ENCRYPTION_KEY ?? ""; if (!key) throw new Error("No key");'

  - id: common.committed-env-file
    title: A private environment file is committed
    why: Whatever anyone puts in it next goes into the history.
    fix: Remove it from git, add it to .gitignore, and commit a `.env.example` with placeholders.
    keywords: [dotenv, environment variable, variable d'environnement]
    match:
      files: [.env, .env.local, '.env.*.local', .env.production, .env.prod, .env.staging]
      kinds: [config]
      secret: true
      within: code-and-strings
      regex: '(?:SECRET|PASSWORD|_TOKEN|(?:SECRET|API|PRIVATE|ROLE)_KEY) ?= ?["'']?[^\s"''$<#].*'
      unless: '(?i)PUBLIC|VITE_|REACT_APP|your|change|placeholder|xxx|encrypted:|op://|= ?["'']?(?:dev|local|test)[-_]'
    examples:
      bad:
        - {path: .env, code: "PORT=3000\nDB_PASSWORD=made-up\n"}
      good:
        - {path: .env, code: "PORT=3000\nDB_PASSWORD=\n"}
        - {path: .env.example, code: "DB_PASSWORD=made-up\n"}
