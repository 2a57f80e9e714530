domain: backend

patterns:
  - id: backend.traceable-logs
    title: Log so that one request can be followed
    why: In an incident, lines without a request id cannot be joined, and lines with whole bodies leak personal data.
    fix: Write structured logs with a request id and record ids, and redact tokens and personal data in the logger.
    keywords: [logging, observability, monitoring, correlation id, tracing, sentry, journalisation, observabilité, supervision]

  - id: backend.audit-trail
    title: Record sensitive actions with the change itself
    why: An audit entry that is written afterwards is missing exactly when something went wrong.
    fix: Append who, what, when, before and after in the same transaction, to a table that the application cannot update.
    keywords: [audit log, audit trail, compliance, impersonation, change history, journal d'audit, traçabilité, conformité]

  - id: backend.checked-configuration
    title: Check the configuration at start-up
    why: A missing variable otherwise shows in production, on the first request that needs it.
    fix: Parse the environment once against a schema, refuse to start when it fails, and list new variables in .env.example.
    keywords: [environment variable, configuration, env file, startup, health check, variable d'environnement, démarrage]

red_flags:
  - id: backend.secret-in-log
    title: A credential is written to the log
    why: Logs are kept for months and read by more people and services than the secret ever was.
    fix: Log the record's id, or only whether the value is there.
    keywords: [logging, debug log, token, password, redact, journalisation, jeton, mot de passe, masquer]
    match:
      - languages: [typescript, tsx, javascript]
        kinds: [source]
        exclude: &prints_on_purpose ['{scripts,seeds,bin,cli,examples,commands}/', '/prisma/', '*seed*']
        trigger: ['(?:console|log|ogger)\.\w+\(', &ending '(?i:password|secret|token|key|code|otp|jwt|authorization|headers|cookies?|env)["''\]]*\s*[,)}+]']
        when_file: '(?:console|log|ogger)\.\w+\((?:(?:[^()]|\([^()]*\))*(?:[(,{:+]|\.|\[["'']))?\s*[\w.]*(?i:password|secret|token|key|(?:verification|login|signin|otp|reset)code|otp|jwt|authorization|headers|cookies?|env)["''\]]*\s*[,)}+]'
        utils:
          credential:
            any: [{kind: identifier}, {kind: member_expression}, {kind: subscript_expression}, {kind: shorthand_property_identifier}]
            pattern: $SUBJECT
            regex: &credential '(?i)(password|secret|(api|secret|private|signing|encryption|master|access|service_?role|hmac|licen[cs]e|plain(text)?|raw|stripe|openai|anthropic|resend)_?key|env\.\w+_(key|token)|(config|settings)\.\w+key|(verification|login|signin|otp|reset)_?code|(^|\.|access|refresh|auth|session|reset|bearer|api|jwt|verification)_?token|(^|\.)(otp|jwt|id_?token)|headers(\.|\[.)(authorization|cookie))(["'']\])?$|^(req|request)\.(headers|cookies)$|^(process\.env|os\.environ)$'
            not: {regex: &no_value '(^|\.)(has|is|with|use|needs|requires?|masked|redacted|show|missing|valid)[A-Z_]|^(t|labels|messages|errors)\[|PUBLIC|PUBLISHABLE|VITE_|(?i:(public|publishable|anon|site|cache|storage|redis|queue|routing|partition|sort|primary|object|s3|project|config|setting|query)_?key$)|(Types?|Events?|Codes?|Errors?|Actions?|Status|Kind|Messages?|Routes?|(?:TYPE|EVENT|CODE|ERROR|ACTION|MESSAGE|ROUTE)S)\.[A-Z_]+$|(^|\.)(INVALID|MISSING|EXPIRED|WRONG)_'}
          # A plain `token` is what it was read from, and a field such as `item_token` only names a record.
          record-token:
            regex: '^token$'
            inside:
              stopBy: end
              has: {kind: lexical_declaration, regex: '^const token = .*\.get\(.(object|item|record|page)_token'}
          shown:
            any:
              - {matches: credential, not: {matches: record-token}}
              - {kind: pair, has: {field: value, matches: shown}}
              - any: [{kind: object}, {kind: template_string}, {kind: template_substitution}, {kind: binary_expression, has: {field: operator, regex: '^\+$'}}]
                has: {matches: shown}
              - {kind: call_expression, regex: '^JSON\.stringify', has: {field: arguments, has: {matches: shown}}}
        ast:
          kind: call_expression
          all:
            - has: {field: function, regex: '(^console|\b_?log|[lL]ogger)\.(log|info|debug|warn|error|trace|verbose|fatal)$'}
            - has: {field: arguments, has: {matches: shown}}
        exclude_roles: [script, mock, scaffold]
        note_when: &no_leak
          # On a developer's machine, the log stands in for the mail or the text message.
          - regex: '(?i)\bif\b.*(?:= ["'']dev(?:elopment)?["'']|!==? ["'']production|\b(?:is_?dev\w*|__DEV__|settings\.debug)\b)|(?:local|for) dev(?:elopment)?\b|\bdev(?:elopment)? (?:mode|only)'
            lines: 7
          # The plain `token` of a lock only tells one holder from another.
          - {regex: '(?is)\b(?:lock|lease|mutex)\b.*\btoken\s*[,)}]|\btoken\s*[,)}].*\b(?:lock|lease|mutex)\b'}
          # The file is a program that someone runs there, to read what it prints.
          - {regex: '^main\(\)\.catch\(console\.error\)', whole_file: true}
      - languages: [python]
        kinds: [source]
        exclude: *prints_on_purpose
        trigger: ['(?:log|ogger|logging)\.\w+\(|print\(', '(?i:password|secret|token|_key|_code|otp|jwt|authorization|headers|cookies|environ)["''\]]*\s*[,)}]']
        when_file: '(?:(?:log|ogger|logging)\.\w+|print)\((?:(?:[^()]|\([^()]*\))*(?:[(,{=:%+]|\.|\[["'']))?\s*\w*(?i:password|secret|token|_key|(?:verification|login|otp|reset)_code|otp|jwt|authorization|headers|cookies|environ)["''\]]*\s*[,)}]'
        utils:
          shown:
            any:
              - {any: [{kind: identifier}, {kind: attribute}, {kind: subscript}], pattern: $SUBJECT, regex: *credential, not: {regex: *no_value}}
              - {kind: call, has: {field: function, regex: '\.format$'}, all: [{has: {field: arguments, has: {matches: shown}}}]}
              - {any: [{kind: keyword_argument}, {kind: pair}], has: {field: value, matches: shown}}
              - any: [{kind: string}, {kind: interpolation}, {kind: concatenated_string}, {kind: dictionary}, {kind: binary_operator}, {kind: tuple}]
                has: {matches: shown}
        ast:
          kind: call
          all:
            - has: {field: function, regex: '^print$|(\b_?log|logger|logging)\.(info|debug|warning|error|exception|critical)$'}
            - has: {field: arguments, has: {matches: shown}}
        exclude_roles: [script, mock, scaffold]
        note_when: *no_leak
      # Whatever its name, a variable holds a credential if that is what it was set to.
      - languages: [typescript, tsx, javascript]
        kinds: [source]
        exclude: *prints_on_purpose
        trigger: ['(?:console|log|ogger)\.\w+\(', &secret_origin '(?:env\.|settings\.|(?:[eE]nv\w*|\.get\w*(?:<\w+>)?)[(\[]["''])[A-Z_]*(?:SECRET|PASSWORD|_KEY|_TOKEN)\b|\b(?:generate|decrypt)_?\w*(?i:api_?key|secret|password|token|otp)\(|\bjwt\.(?:sign|encode)\(|secrets\.token_|_\$\{(?:crypto\.)?randomBytes|(?i:headers(?:\.get\(|\[).(?:x-api-key|authorization))']
        utils:
          secret-value:
            regex: &secret_value '^(await )?[\w.]*((env\.|settings\.|([eE]nv\w*|\.get\w*(<\w+>)?)[(\[]["''])[A-Z_]*(SECRET|PASSWORD|_KEY|_TOKEN)\b["''\])!]*( as string| (\?\?|\|\|) \S+)?$|(?i:headers(\.get\(|\[).(x-api-key|authorization)["''\])]*)$|(generate|decrypt)_?\w*(?i:api_?key|secret|password|token|otp)\([^()]*\)$|jwt\.(sign|encode)\(|secrets\.token_urlsafe\(|`[a-z_]+_\$\{(crypto\.)?randomBytes\((2[4-9]|[3-9]\d)\))'
            not: {regex: &public_value 'PUBLIC|PUBLISHABLE|ANON|VITE_|CACHE'}
          shown:
            any:
              - any: [{kind: identifier}, {kind: shorthand_property_identifier}]
                pattern: $SUBJECT
                not: {regex: *credential}
                inside:
                  stopBy: end
                  has:
                    kind: lexical_declaration
                    has: {all: [{has: {field: value, matches: secret-value}}, {has: {field: name, pattern: $SUBJECT}}]}
              - {kind: pair, has: {field: value, matches: shown}}
              - any: [{kind: object}, {kind: template_string}, {kind: template_substitution}, {kind: binary_expression, has: {field: operator, regex: '^\+$'}}]
                has: {matches: shown}
        ast:
          kind: call_expression
          all:
            - has: {field: function, regex: '(^console|\b_?log|[lL]ogger)\.(log|info|debug|warn|error|trace|verbose|fatal)$'}
            - has: {field: arguments, has: {matches: shown}}
        exclude_roles: [script, mock, scaffold]
        note_when: *no_leak
      - languages: [python]
        kinds: [source]
        exclude: *prints_on_purpose
        trigger: ['(?:log|ogger|logging)\.\w+\(|print\(', *secret_origin]
        utils:
          shown:
            any:
              - kind: identifier
                pattern: $SUBJECT
                not: {regex: *credential}
                inside:
                  stopBy: end
                  has:
                    kind: expression_statement
                    has: {all: [{has: {field: right, regex: *secret_value, not: {regex: *public_value}}}, {has: {field: left, pattern: $SUBJECT}}]}
              - {any: [{kind: keyword_argument}, {kind: pair}], has: {field: value, matches: shown}}
              - {any: [{kind: string}, {kind: interpolation}, {kind: dictionary}], has: {matches: shown}}
        ast:
          kind: call
          all:
            - has: {field: function, regex: '^print$|(\b_?log|logger|logging)\.(info|debug|warning|error|exception|critical)$'}
            - has: {field: arguments, has: {matches: shown}}
        exclude_roles: [script, mock, scaffold]
        note_when: *no_leak
      - languages: [dart]
        kinds: [source]
        exclude: *prints_on_purpose
        within: code-and-strings
        trigger: '\b(?:print|debugPrint|log)\(.*(?i:password|secret|token|key)'
        regex: '\b(?:print|debugPrint|log)\(.*\$(?:\{[\w.?!]*\.|\{)?_?(?:password|secret|(?:access|refresh|auth|session|id)Token|apiKey)[}"'',]'
        note_when: {regex: '\bkDebugMode\b', lines: 2, within: code}
        exclude_roles: [script, mock, scaffold]
    examples:
      bad:
        - 'logger.info("lock the account", { accessToken });'
        - {path: lib/shop.dart, code: "void run() async {\n  debugPrint('signed in with ${session.accessToken}');\n}\n"}
        - 'logger.info("login", { email, password });'
        - 'console.log(`issued ${session.accessToken}`);'
        - 'console.log("starting with", config.signingKey);'
        - 'const maps = process.env.MAPS_KEY!; console.log(`calling with ${maps}`);'
        - 'function issue() { const key = generateApiKey(); logger.info("issued", { key }); }'
        - {path: app/shop.py, code: "key = os.getenv(\"MAPS_KEY\")\nlogger.info(f\"calling with {key}\")\n"}
        - console.log(serviceRoleKey);
        - this.logger.debug(JSON.stringify(req.headers));
        - {path: app/auth.py, code: "logger.info(\"reset for %s: %s\", user.id, reset_token)\n"}
        - {path: app/auth.py, code: "logger.debug(f\"calling with {settings.api_key}\")\n"}
        - {path: src/shop.ts, code: "console.log(req.headers['authorization']);\n"}
        - {path: app/shop.py, code: "logger.info(\"token {}\".format(token))\n"}
        - {path: app/shop.py, code: "logger.info(\"key %s\", os.environ[\"API_KEY\"])\n"}
        - {path: app/shop.py, code: "logger.debug(f\"Authorization: {request.headers['Authorization']}\")\n"}
        - 'console.log("maps", config.geocoderKey);'
        - {path: app/shop.py, code: "key = settings.MAPS_KEY\nlogger.info(f\"calling with {key}\")\n"}
      note:
        - 'logger.info("took the lease", { shelf, token });'
        - 'if (process.env.NODE_ENV !== "production") console.log(`code: ${otp}`);'
        - "async function main() { console.log(apiKey); }\nmain().catch(console.error);"
      good:
        - {path: lib/shop.dart, code: "void run() async {\n  debugPrint('has a token: ${accessToken != null}');\n}\n"}
        - console.error("Could not refresh the token", error);
        - 'logger.warn("refused", { event: AuditEvent.RESET_PASSWORD, reason: INVALID_API_KEY });'
        - 'const maps = process.env.MAPS_KEY; console.log("maps", Boolean(maps), cacheKey);'
        - 'logger.info("login", { hasPassword, token: token ? "present" : "missing", tokenId });'
        - 'logger.info("page", { nextPageToken, maxTokens, key });'
        - 'const token = form.get("item_token"); console.log("saving", { token });'
        - {path: app/auth.py, code: "logger.info(\"password changed\", user_id=user.id, token=bool(token))\n"}
        - {path: src/shop.ts, code: "console.log(t['auth.password'], labels['token']);\n"}
        - 'console.log("reading", config.cacheKey, settings.publicKey);'
