domain: backend

blocking_rules:
  - id: backend.session-expiry
    title: An authentication session has no visible expiry
    why: A session that never ends keeps a stolen token or a forgotten device signed in for good.
    fix: Set an expiry where the session is created (expiresAt, a TTL, expiresIn) or as a schema default, and check it on use.
    keywords: [session, login, refresh token, JWT, sign in, connexion, authentification, jeton, expiration]
    match:
      - check: sessions.without_expiry
        kinds: [source]
        note_roles: [script, mock]
        trigger:
          - '(?i)sess|token|refresh|jwt|cookie'
          - >-
            (?i)(?:session|token)\w*\W*(?:objects\W+)?(?:a?create|insert|upsert|save|values|new|get_or|update_or|mongoose)|(?:model|class|table|exists|into|new|define|repository)\W+(?:\w+\W+)?\w*(?:session|token)|(?:Session|Token)\w*\s*\(\s*(?:\w+=|\*\*)|[&=] ?[\w.]*Session\{|\w\(\w*Session,|sess(?:ion)?s?[:/_-][$%{'"]|set\(session|session_?(?:key|prefix)|refresh\w*:[$%{'"]|jwt(?:service|s)?\.(?:sign|encode|builder|create|new)|jwtSign|jsonwebtoken|hono/jwt|SignJWT|\.(?:set_?)?cookie\(|cookie(?:s|store)\W+(?:set|append)\(
      - compare: sessions.deleted_expiry
        kinds: [source]
        trigger: '(?i)expir|\bttl\b|valid_?until'
    words:
      # How each form of site begins, up to the bracket that opens its fields. NAME and CLASS stand for these two lists.
      session_names: ['(?i)\w*(?:session|(?:refresh|auth|access)_?token)\w*']
      session_classes: ['(?:[A-Z]\w*)?(?:Session|(?:Refresh|Auth|Access)Token)(?:Model|Entity|Record|Row|Table|ORM|DB)?']
      row_sites:
        # Prisma, Mongoose, Django, Knex, Rails and a repository.
        - '\bNAME["'']?[)\]]?\s*(?:\.objects|\(\))?\s*(?:\??\.|::)(?:a?create|createMany|upsert|insert(?:One|Many|_one|\(\)\s*\.values)?|save|(?:get|update)_or_create)(?:(?:<[^(\n]+>)?\s*\(|!? \w+:)'
        # Prisma's write through a relation.
        - '\bNAME:\s*\{\s*create:\s*\{'
        # Drizzle, Kysely, SQLAlchemy Core and TypeORM.
        - '\b(?:insert(?:Into)?|into)\(\s*["'']?(?:\w+\.)?NAME["'']?\s*\)\s*\.values\s*\('
        - '\b(?:manager|em)\.(?:create|insert|save)\(\s*CLASS\s*,'
      object_sites: ['(?:\bnew +|[=(\[] *&?|\breturn +&?|^[ \t]*)(?:models?\.)?CLASS\s*[({]', '\bnew this\.NAME\(']
      insert_sites: ['(?i:\binsert\s+(?:or\s+\w+\s+)?into)\s+(?:["`\[]?\w+["`\]]?\.)?\\?["`\[]?NAME\\?["`\]]?']
      key_sites: ['\b(\w*(?i:redis|cache|kv|client|pipe|multi)\w*|r|rdb)[?!]?\.(?i:h?m?set|setnx)\s*\(']
      model_sites:
        - '\bmodel\s+NAME\s*\{'
        - '(?i:\bcreate\s+table(?:\s+if\s+not\s+exists)?)\s+(?:["`\[]?\w+["`\]]?\.)?\\?["`\[]?NAME\\?["`\]]?\s*\('
        - '\b(?:(?:pg|mysql|sqlite|create|create_)[Tt]able|Table|define)\(\s*["'']NAME["'']\s*,'
        - '\.Create(?:Table|Model)\(\s*name ?[:=] ?["'']NAME["''],'
        - '\bNAME\s*(?::[^=\n]+)?=\s*(?:new (?:mongoose\.)?|mongoose\.)Schema(?:<[^(\n]+>)?\('
        - '\bmodel(?:<\w+>)?\(\s*["'']NAME["''],\s*new (?:mongoose\.)?Schema\('
        - '\bclass CLASS\b[^{(:\n]*(?:[:(]|\s*\{)'
      token_sites:
        - '\b(?:jwt|JWT|jsonwebtoken)\.(?:sign|encode)\('
        - '\b(?:new (?:jose\.)?SignJWT|new JwtSecurityToken|Jwts\.builder|JWT\.create|jwt\.NewWithClaims)\('
        # This one counts only in a file that has one of the `sign_imports`.
        - '[ =(]sign\('
      sign_imports: ['\bsign\b[^;()]*(from |require\()["''](jsonwebtoken|hono/jwt)']
      signer_sites: ['\b_?jwtService\.(?:sign|signAsync|encode)\(', '\b(?:reply|res)\.jwtSign\(']
      cookie_sites: ['(?:\.cookie|[cC]ookie(?:s|Store)(?:\(\)\)?)?\.set|\.set_?[cC]ookie|\.Cookies\.Append)\(\s*(?:key=)?["'']([\w.-]+)["'']']
      # A variable that stands for a class of sessions, under any name.
      aliases:
        - '\b(?P<alias>\w+) = [\w.]*getRepository\((?P<entity>\w+)\)'
        - '\b(?P<alias>\w+): Repository<(?P<entity>\w+)>'
        - '\bmodel(?:<\w+>)?\(\s*["''](?P<entity>\w+)["''],\s*(?P<alias>\w+)\s*[,)]'
      # What shows, in a class or in its decorators, that an ORM stores it.
      stored_classes: ['models\.Model', 'db\.Model', 'table ?= ?True', __tablename__, '\bDocument\)', 'Column\(']
      stored_decorators: ['[@\[](Entity|Schema|Table)\b']
      model_paths: ['(?i:\.prisma$|\.sql$|schema|model|entit|session|token|table|\bdb\b)']

      # A site's fields: the keys that hold a whole record, those that set nothing, and the methods that add to one.
      record_keys: [data, create, values, defaults]
      read_only_keys: [select, include, where, omit]
      setters: [update, '(?:set|with|expir)\w*', index, pre, put]
      # Whole names of arguments that hold no fields.
      not_records: ['(?i).*(secret|key|id|token|alg\w*|hash)', 'clef?', '(?i)new|dict|true|false|null|none|process\..*', '([A-Z]\w*)?Session\w*']

      # A lifetime. These are looked for in a name, once it is written in snake case.
      expiries:
        - 'expir|lifetime|lifespan|session_duration|timeout|deadline|max_?age|not_?after|ends_?at|(^|_)until$|valid_?(until|to\b|till|for\b)'
        - 'date_?(de_?)?(fin|limite)($|_)|echeance|validite|jusqu|duree_de_vie|caduc|vencim|scadenz|ablauf'
        - '(^|_|keep)ttl|(^|_)exp_?(at|time|date)?$|^[ep]x(at)?$'
        # What works out a later time, whatever the field is called.
        - '^(timedelta|(add|plus)_(minutes|hours|days|weeks|months))$'
      not_expiries: ['^(never|no|non|is|disable)_', expire_on_commit, '^(set|clear)_timeout$']
      # In the search of the project, these count too: a default that has no such name, and a test of a row's age.
      lifetimes: ['django\.core\.cache', 'signOptions(,|: \w)']
      age_tests:
        - '(?i)(\s[-<>]=?\s|(diff|since|between)\w*\()[^;\n]{0,40}[.''"](created|issued|last_?(seen|used|activ))'
        - '(?i)(created|issued|last_?(seen|used|activ))[\w.()\]''"]*(\s[-+<>]=?\s|__[gl]te?\b|: \{ [gl]te?:)'
        - '(?i)(session|token)\.(is|has)_?(expired|stale)'
      # Where NestJS, Fastify and Elysia take the options of every token, and where a project wraps the library.
      signer_set_ups: ['JwtModule\.register', signOptions, '\.register\([^,\n]*(?i:jwt)', '\bjwt\(\{', 'class JwtService', 'const jwt = \{']

      # What a session is for. These are looked for in the site, from the start of its line.
      other_sites:
        - '(?i)(stripe|checkout|billing|openai|realtime|identity|clerk|workos|stytch|twilio|\breq|\brequest)[\w.]*\.sessions?\.(create|save)'
        - '(?i)(query|apollo|swr|urql|trpc)\w*\.set\(|OAuth\dSession|Session\((bind|engine|aws)'
        # One field of a hash, and a cookie that is cleared or that guards a form.
        - '(?i)\.hset\([^,]*, [''"]|cookie\w*(\.set)?\(\s*(key=)?[''"](\w*[cx]srf|[\w.-]+[''"],\s*(value=)?([''"]{2}))'
      # A platform's own tables, a service's SDK, and a model that extends a library's.
      unclear_sites:
        - '(?i)^(create table( if not exists)?|insert into) "?auth"?\.'
        - '\b(client|sdk|api|cloud)\.sessions\.create'
        - '^class \w+\(Abstract\w*Session'
      savers: ['(?i)\.(add|save|persist|merge|insert|create)\w*\(']
      sign_in_cookies: ['(?i).*(session|token|jwt).*', '(?i).*auth([^o].*)?', '(?i).*sid']
      # A table's row-level policy reads the caller's token, which tells nothing of what the table holds.
      not_fields: ['(?i)\bauth\.jwt\(\)( AS jwt)?']
      # The rest are single words, in lower case and in the singular.
      sign_in: [auth, authentication, authenticate, login, signin, signup, oauth, sso, connexion, connecter, password, credential]
      people: [user, admin, account, customer, member, client, device, web, app, staff, active, jwt]
      holders: [user, userid, uid, owner, account, admin, customer, member, staff, email, username, utilisateur]
      credentials: [token, jeton, jwt, cookie, sid, jti, csrf, secret, bearer]
      # Beside these, a token is a unit of text or part of a link.
      not_credentials: [count, usage, total, prompt, output, share, invite]
      token_subjects: [sub, subject, user, uid, id, role, email]
      sign_in_tokens: [access, refresh, session, bearer]
      # In the name of a token, of its function or of its file, these do not say what it is for.
      plain: [
        token, jeton, create, creer, generate, generer, make, build, issue, mint, get, new, sign, signed, signer, encode,
        encoded, encrypt, for, pair, handler, api, '\w', index, main, server, route, router, controller, service,
        provider, util, helper, lib, security, core, view, dep, dependency, dependencie]
      # A token for one of these signs nobody in here, and is often meant to last.
      errands: [
        'unsub\w*', 'desabonn\w*', 'desinscri\w*', newsletter, 'invit\w*', share, calendar, feed, ticket, licen.e,
        webhook, tracking, embed, apn, push, intercom, metabase, zendesk, helpdesk, canny]
      # A table of tokens with one of these holds another service's, which that service ends.
      held_for_others: [provider, encrypted]
      business: [
        training, quiz, chat, game, workout, checkout, billing, payment, stripe, coach, coaching, trainer, course,
        lesson, exam, study, practice, therapy, therapist, appointment, booking, meeting, conference, speaker, room,
        trading, upload, conversation, message, prompt, title, topic, score, duration, scheduled, exercise, formation,
        seance, teacher, tutor, price, amount, cart, interview, poker, match, analytic, tracking, transcript, venue,
        capacity, movie, instructor, pomodoro, focus, yoga, meditation, formateur,
        logged, logout, output, count, 'blacklist\w*', 'blocklist\w*', 'denylist\w*']
      # These add nothing to a name: `sessionRepo` holds sessions.
      wrappers: [
        repo, repository, model, entity, table, schema, store, collection, record, row, orm, db, dao, new, tbl]
      # A session with a user and no other words than these is about nothing but that user's visit.
      neutral: [
        id, user, userid, data, session, created, updated, at, date, now, ip, address, agent, device,
        active, is, revoked, expire, expiry, email, role, account, sub, payload,
        header, new, random, uuid, crypto, 'null', none, undefined, nil, this, self, req, request, const, await,
        'true', 'false', utc, connect, dict, class, export, func, string, int, integer, bigint, number, text, varchar,
        char, boolean, serial, bigserial, timestamp, timestamptz, time, datetime, with, zone, current, primary,
        foreign, key, not, reference, default, unique, 'on', delete, cascade, relation, field, cuid, gen,
        autoincrement, auto, increment, add, index, map, mapped, column, generated, nullable, required, ref, type,
        object, schema, base, model, db, tablename]
    examples:
      bad:
        - {path: src/auth.ts, code: "await prisma.session.create({ data: { userId, token } });\n"}
        - {path: src/auth.ts, code: "await db.insert(sessions).values({ userId, token, expiresAt: null });\n"}
        - {path: app/auth.py, code: "db.add(UserSession(user_id=user.id, token=token))  # expires later\n"}
        - {path: src/auth.ts, code: "await redis.set(`session:${token}`, userId);\n"}
        - {path: src/auth.ts, code: "const token = jwt.sign({ sub: user.id }, secret);\n"}
        - {path: db/001.sql, code: "CREATE TABLE refresh_tokens (id uuid PRIMARY KEY, user_id uuid, hash text);\n"}
        - {path: db/001.sql, code: "CREATE TABLE app.sessions (id uuid, user_id uuid, token text);\n"}
        - {path: src/auth.ts, code: "function login(user) {\n  return jwt.sign({ userId: user.id }, process.env.SHOP_JWT_SECRET);\n}\n"}
        - {path: src/auth.ts, code: "await this.sessions.create({ userId: user.id, token });\n"}
        - {path: app/deps.py, code: "def create_jwt(user):\n    return jwt.encode({'user_id': user.id}, SECRET_KEY)\n"}
      note:
        - {path: src/browser.ts, code: "await cloud.sessions.create({ projectId, token });\n"}
        - {path: src/mocks/auth.ts, code: "const token = jwt.sign({ sub: user.id }, secret);\n"}
        - {path: db/001.sql, code: "CREATE TABLE user_sessions (id uuid, user_id uuid, last_seen timestamptz);\n"}
        - {path: src/auth.ts, code: "res.cookie('session', token, { httpOnly: true });\n"}
        - {path: app/models.py, code: "class UserSession(AbstractBaseSession):\n    user_id = Column(Integer)\n    token = Column(Text)\n"}
      good:
        - base:
            db/001.sql: "CREATE TABLE refresh_tokens (token text, user_id uuid, created_at timestamptz);\n"
            app/config.py: "REFRESH_TOKEN_EXPIRE_DAYS = 7\n"
          files: {app/auth.py: "db.add(RefreshToken(user_id=user.id, token=token))\n"}
        - base: {app/auth.py: "strategy = DatabaseStrategy(auth_token_db, lifetime_seconds=3600)\n"}
          files: {db/001.sql: "CREATE TABLE auth_tokens (token text, user_id uuid, created_at timestamptz);\n"}
        - {path: app/agent.py, code: "redis.set(f'session:{thread}', json.dumps(state))\n"}
        - base: {src/auth/check.ts: "if (Date.now() - refreshToken.createdAt > REFRESH_TTL) refuse();\n"}
          files: {src/auth/login.ts: "await prisma.refreshToken.create({ data: { userId, token } });\n"}
        - {path: src/push/apns.ts, code: "const providerJwt = jwt.sign({ iss: teamId }, key);\n"}
        - {path: src/auth.ts, code: "const data = { userId, expires_at: inDays(7) };\nawait prisma.session.create({ data });\n"}
        - {path: src/auth.ts, code: "await redis.set(`session:${token}`, userId, { EX: 3600 });\n"}
        - {path: src/pay.ts, code: "await stripe.checkout.sessions.create({ customer, mode });\n"}
        - path: src/schema.ts
          code: |
            export const editSessions = pgTable('edit_sessions', { draftId: uuid() }, () => [
              pgPolicy('own team', { using: sql`team = auth.jwt() ->> 'team'` }),
            ]);
        - {path: db/001.sql, code: "CREATE TABLE sessions (id uuid, site_id uuid, browser text, device text);\n"}
        - {path: src/visits.ts, code: "await prisma.session.create({ data: { siteId, browser, country } });\n"}
        - {path: src/plan.ts, code: "await prisma.trainingSession.create({ data: { userId } });\n"}
        - {path: app/db.py, code: "with Session(bind=engine) as session:\n    session.add(order)\n"}
        - {path: db/002.sql, code: "CREATE TABLE revoked_refresh_tokens (jti text, user_id uuid);\n"}
        - {path: src/mail.ts, code: "const unsubscribeToken = jwt.sign({ sub: user.id }, secret);\n"}
        - {path: src/auth.test.ts, code: "await prisma.session.create({ data: { userId, token } });\n"}
        - base:
            prisma/schema.prisma: "model Session {\n  token String\n  expiresAt DateTime @default(dbgenerated(\"now() + '7 days'\"))\n}\n"
          files: {src/auth.ts: "await prisma.session.create({ data: { userId, token } });\n"}
        - {path: db/001.sql, code: "CREATE TABLE sessions (token text, user_id uuid, date_fin timestamptz);\n"}
