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
        trigger:
          - '(?i)sess|token|refresh|jwt|cookie'
          - >-
            (?i)(?:session|token)\w*\W*(?:objects\W+)?(?:a?create|insert|upsert|save|values|new|get_or|update_or|mongoose)|(?:model|class|table|exists|into|new|define|repository)\W+(?:\w+\W+)?\w*(?:session|token)|(?:Session|Token)\w*\s*\(\s*(?:\w+=|\*\*)|[&=] ?[\w.]*Session\{|\w\(\w*Session,|sess(?:ion)?s?[:/_-][$%{'"]|set\(session|session_?(?:key|prefix)|refresh\w*:[$%{'"]|jwt(?:service|s)?\.(?:sign|encode|builder|create)|jsonwebtoken|SignJWT|\.(?:set_?)?cookie\(|cookie(?:s|store)\W+(?:set|append)\(
      - compare: sessions.deleted_expiry
        kinds: [source]
        trigger: '(?i)expir|\bttl\b|valid_?until'
    examples:
      bad:
        - {path: src/auth.ts, code: "await prisma.session.create({ data: { userId, token } });\n"}
        - {path: src/auth.ts, code: "await db.insert(sessions).values({ userId, token, expiresAt: null });\n"}
        - {path: app/auth.py, code: "db.add(UserSession(user_id=user.id, token=token))  # expires later\n"}
        - {path: src/auth.ts, code: "await redis.set(`session:${token}`, userId);\n"}
        - {path: src/auth.ts, code: "const token = jwt.sign({ sub: user.id }, secret);\n"}
        - {path: db/001.sql, code: "CREATE TABLE refresh_tokens (id uuid PRIMARY KEY, user_id uuid, hash text);\n"}
      good:
        - {path: src/auth.ts, code: "const data = { userId, expires_at: inDays(7) };\nawait prisma.session.create({ data });\n"}
        - {path: src/auth.ts, code: "await redis.set(`session:${token}`, userId, { EX: 3600 });\n"}
        - {path: src/pay.ts, code: "await stripe.checkout.sessions.create({ customer, mode });\n"}
        - {path: src/plan.ts, code: "await prisma.trainingSession.create({ data: { userId } });\n"}
        - {path: app/db.py, code: "with Session(bind=engine) as session:\n    session.add(order)\n"}
        - {path: src/auth.test.ts, code: "await prisma.session.create({ data: { userId, token } });\n"}
        - base:
            prisma/schema.prisma: "model Session {\n  token String\n  expiresAt DateTime @default(dbgenerated(\"now() + '7 days'\"))\n}\n"
          files: {src/auth.ts: "await prisma.session.create({ data: { userId, token } });\n"}
