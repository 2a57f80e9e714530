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
            (?i)(?:session|token)\w*\W*(?:objects\W+)?(?:a?create|insert|upsert|save|values|new|get_or|update_or|mongoose)|(?:model|class|table|exists|into|new|define|repository)\W+(?:\w+\W+)?\w*(?:session|token)|(?:Session|Token)\w*\s*\(\s*(?:\w+=|\*\*)|[&=] ?[\w.]*Session\{|\w\(\w*Session,|sess(?:ion)?s?[:/_-][$%{'"]|set\(session|session_?(?:key|prefix)|refresh\w*:[$%{'"]|jwt(?:service|s)?\.(?:sign|encode|builder|create)|jsonwebtoken|hono/jwt|SignJWT|\.(?:set_?)?cookie\(|cookie(?:s|store)\W+(?:set|append)\(
      - compare: sessions.deleted_expiry
        kinds: [source]
        trigger: '(?i)expir|\bttl\b|valid_?until'
    words:
      # Whole names: of what holds sessions, and of the methods that store one or add to it.
      session_names: ['(?i)\w*(session|(refresh|auth|access)_?token)\w*']
      session_classes: ['([A-Z]\w*)?(Session|(Refresh|Auth|Access)Token)(Model|Entity|Record|Row|Table|ORM|DB)?']
      store_methods: ['a?create', createMany, upsert, 'insert(One|Many|_one)?', save, '(get|update)_or_create']
      savers: ['(?i)(add|save|persist|merge|insert|create)\w*']
      setters: [update, merge, '(set|with|expir)\w*', index, pre, put]
      mergers: [update, merge, assign, putAll]
      # These calls give no expiry to what they are handed: methods that save it, and callees that log, sign or send it.
      writes: ['(?i)(add|add_all|a?save|save_?changes|persist|insert|create|commit|flush)(async)?']
      readers:
        - '(?i)(.*\.)?_?(console|log|logger|logging|fmt|json|res|reply|response)(\..*)?'
        - '(?i)log_\w+|(?-i:log[A-Z])\w*|print\w*|.*jwt\w*\.(sign|signAsync|encode)|debug|puts|pp|str|repr|len|ok|jsonify|.*(cookie|response).*|.*\.(get|copy|keys|items)'
      key_stores: ['(?i).*(redis|cache|kv|client|pipe|multi).*', r]
      key_setters: ['(?i)h?m?set|setnx']
      key_expirers: ['(?i)p?expire(at)?']
      # The arguments that hold a whole record, and those that name fields and set none.
      record_keys: [data, create, values, defaults]
      read_only_keys: [select, include, where, omit]
      # Looked for in a class, and in its decorators.
      stored_classes: ['models\.Model', 'db\.Model', 'table ?= ?True', __tablename__, '\bDocument\)', 'Column\(']
      stored_decorators: ['[@\[](Entity|Schema|Table)\b']
      # What a call's name ends with.
      table_makers: ['\b(pg|mysql|sqlite|create|create_)[Tt]able', '\bTable', '\bdefine', '\.Create(Table|Model)']
      token_signers:
        - '\b(jwt|JWT|jsonwebtoken|_?jwtService)\.(sign|signAsync|encode)'
        - '\b(new (jose\.)?SignJWT|new JwtSecurityToken|Jwts\.builder|JWT\.create)'
      cookie_setters: ['\.cookie', '[cC]ookie(s|Store)(\(\)\)?)?\.set', '\.set_?[cC]ookie', '\.Cookies\.Append']
      # Whole names of modules. A `jwt` that comes from any other is the project's own, and is judged where it signs.
      signing_libraries: [jsonwebtoken, 'jose(\..*)?', 'authlib\..*', joserfc, jwt-simple, hono/jwt, '@(nestjs|fastify|elysiajs)/jwt']
      # Looked for in the project's code: a store that gives every key a lifetime, and a test of a session's age.
      expiring_caches: ['django\.core\.cache', 'TTLCache\(', '(new \w*Cache|CacheModule\.register\w*)(<[^(]*>)?\([^;]*(ttl|TTL)']
      expiring_setters: ['\sset(<\w+>)?\([^)]*(?i:ttl|expir|timeout)\w*(: ?\w+)? ?= ?([1-9]|[A-Z_]{3}|this\.)']
      age_tests: ['(?i)(created|issued|last_?(seen|used|activ))\w*[^,\n]{0,80}(\s[<>]=?\s|__[gl]te?\b|: \{ [gl]te?:).{0,80}']
      # A table that holds a time can be aged against such a setting, with no expiry of its own.
      lifetime_settings: ['(?i)(session|refresh|cookie)\w*(lifetime|ttl|max_?age|expir\w*|timeout)\w*\s*[:=]', '\blifetime_seconds\b']
      # A row's own time in a sum or a comparison, or a row that is asked whether it is too old.
      age_uses:
        - '(?i)(\s[-<>]=?\s|(diff|since|between)\w*\()[^;\n]{0,40}[.''"](created|issued|last_?(seen|used|activ))'
        - '(?i)(created|issued|last_?(seen|used|activ))[\w.()\]''"]*(\s[-+<>]=?\s|__[gl]te?\b|: \{ [gl]te?:)'
        - '(?i)(session|token)\.(is|has)_?(expired|stale)'
      # A table in any other schema may be a platform's. Code that writes to it is still judged.
      default_schemas: ['(?i)public|dbo|main|app']
      start_times: [created, issued, last, updated]
      # Looked for in a name, once it is written in snake case.
      expiries:
        - 'expir|lifetime|lifespan|session_duration|timeout|deadline|max_?age|not_?after|ends_?at|(^|_)until$|valid_?(until|to\b|till|for\b)'
        - 'date_?(de_?)?(fin|limite)($|_)|echeance|validite|jusqu|duree_de_vie|caduc|vencim|scadenz|ablauf'
        - '(^|_|keep)ttl|(^|_)exp_?(at|time|date)?$|^[ep]x(at)?$'
        # What works out a later time, whatever the field is called.
        - '^(timedelta|(add|plus)_(minutes|hours|days|weeks|months))$'
      not_expiries: ['^(never|no|non|is|disable)_']
      # Whole names: of arguments that hold no fields, of cookies, and of what signs nobody in.
      not_records: ['(?i).*(secret|key|id|token|algorithm|hash)', 'clef?', '(?i)new|dict|true|false|null|none|process\..*']
      sign_in_cookies: ['(?i).*(session|token|jwt).*', '(?i).*auth([^o].*)?', '(?i).*sid']
      other_cookies: ['(?i).*[cx]srf.*']
      query_caches: ['(?i).*(query|apollo|swr|urql|trpc).*']
      http_clients: ['OAuth\dSession.*']
      # Single words, in lower case, that tell what a session is for.
      sign_in: [
        auth, authentication, authenticate, login, signin, signup, oauth, sso, jwt, connexion, connecter, password, credential]
      people: [user, admin, account, customer, member, client, device, web, app, staff, active]
      holders: [user, userid, uid, owner, account, admin, customer, member, staff, email, username, utilisateur]
      credentials: [token, jeton, jwt, cookie, sid, jti, csrf, secret, bearer]
      token_subjects: [sub, subject, user, uid, id, role, email]
      sign_in_tokens: [access, refresh, session, bearer]
      # In the name of what signs a token, these do not say what it is for.
      token_makers: [
        token, jwt, jeton, create, creer, generate, generer, make, build, issue, mint, get, new, sign, signed, signer,
        encode, encoded, encrypt, for, pair, post, handler, api, register, '\w', '\d+']
      signing_keys: [secret, key, cle, clef]
      # Nor do these, in the name of its file or of its key. Any other word may name an outside service.
      plumbing: [
        index, main, server, route, router, controller, service, provider, util, helper, lib, security, core, view,
        process, env, environ, os, import, meta, config, conf, cfg, configuration, setting, option, constant, current,
        self, ctx, private, signing, application, next, nextauth, byte, hmac, sha, rsa, pem, symmetric, value, or,
        throw, my, dep, dependency, dependencie]
      # A token for one of these signs nobody in, and is often meant to last.
      errands: [
        'unsub\w*', 'desabonn\w*', 'desinscri\w*', newsletter, 'invit\w*', share, calendar, feed, ticket, licen.e,
        webhook, tracking, embed, apn, push]
      # A list of sessions that are over must outlast them.
      ended: [revoked, 'blacklist\w*', 'blocklist\w*', 'denylist\w*', blocked, invalidated, used, expired, archived]
      # A table of tokens with one of these holds another service's, which that service ends.
      held_for_others: [provider, encrypted]
      business: [
        training, quiz, chat, game, workout, checkout, billing, payment, stripe, coach, coaching, trainer, course,
        lesson, exam, study, practice, therapy, therapist, appointment, booking, meeting, conference, speaker, room,
        trading, upload, conversation, message, prompt, title, topic, score, duration, scheduled, exercise, formation,
        seance, teacher, tutor, price, amount, cart, interview, poker, match, analytics, tracking, transcript, venue,
        capacity, movie, instructor, pomodoro, focus, yoga, meditation, formateur,
        logged, logout, output]
      connection_fields: [aws, bind, engine, credentials]
      # Beside these, a token is a unit of text or part of a link.
      not_credentials: [count, usage, total, prompt, output, share, invite]
      # Their sessions are not the project's.
      vendors: [stripe, checkout, billing, openai, realtime, identity, clerk, workos, stytch, twilio, req, request]
      # What stands before `.sessions.create` where the sessions are the project's own.
      databases: [prisma, db, database, tx, trx, orm, 'models?', store, 'repo\w*', user, account]
      # These add nothing to a name: `sessionRepo` holds sessions.
      wrappers: [
        repo, repository, model, entity, table, schema, store, collection, record, row, orm, db, dao, new, tbl]
      # A session with a user and no other words than these is about nothing but that user's visit.
      neutral: [
        id, user, users, userid, data, session, sessions, created, updated, at, date, now, ip, address, agent, device,
        active, is, revoked, expires, expire, expiry, email, role, account, sub, payload,
        headers, new, random, uuid, crypto, 'null', none, undefined, nil, this, self, req, request, const, await,
        'true', 'false', utc, connect, dict, class, export, func, string, int, integer, bigint, number, text, varchar,
        char, boolean, serial, bigserial, timestamp, timestamptz, time, datetime, with, zone, current, primary,
        foreign, key, not, references, default, unique, 'on', delete, cascade, relation, fields, field, cuid, gen,
        autoincrement, auto, increment, add, index, map, mapped, column, generated, nullable, required, ref, type,
        types, object, schema, base, model, models, db, tablename]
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
        - base:
            db/001.sql: "CREATE TABLE refresh_tokens (token text, user_id uuid, created_at timestamptz);\n"
            app/config.py: "REFRESH_TOKEN_EXPIRE_DAYS = 7\n"
          files: {app/auth.py: "db.add(RefreshToken(user_id=user.id, token=token))\n"}
        - {path: src/auth.ts, code: "res.cookie('session', token, { httpOnly: true });\n"}
        - base: {app/auth.py: "strategy = DatabaseStrategy(rows, lifetime_seconds=3600)\n"}
          files: {db/001.sql: "CREATE TABLE auth_tokens (token text, user_id uuid, created_at timestamptz);\n"}
        - {path: app/models.py, code: "class UserSession(AbstractBaseSession):\n    user_id = Column(Integer)\n    token = Column(Text)\n"}
      good:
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
