import pytest

from leadtech_bmad_mcp.gates.patch import validate_patch
from leadtech_bmad_mcp.gates.selection import Selection
from leadtech_bmad_mcp.project.project import Project
from tests.checks.references.changes import hits_of

RULE = "backend.session-expiry"

# Each is the path, then the code with «what gives it its expiry» marked.
SESSIONS = [
    ("src/a.ts", "await prisma.session.create({ data: { userId«, expiresAt» } });"),
    (
        "src/a.ts",
        "await this.prisma.userSession.upsert({ where: { id }, update: {}, create: { token«, expires: d» } });",
    ),
    ("src/a.ts", "await tx.refreshToken.create({\n  data: {\n    hash,\n«    validUntil: later,\n»  },\n});"),
    ("src/a.ts", "const row = { userId, token«, expires_at: end» };\nawait db.insert(schema.sessions).values(row);"),
    ("src/a.ts", "const base = { token«, ttl: 60» };\nawait prisma.session.create({ data: { ...base, userId } });"),
    (
        "src/a.ts",
        "const s = this.sessionRepo.create({ user, token });\n«s.expiresAt = end;\n»await this.sessionRepo.save(s);",
    ),
    ("src/a.ts", "await dataSource.getRepository(Session).save({ userId, token«, expiry» });"),
    ("src/a.ts", "await manager.save(Session, { userId, token«, expiresAt» });"),
    ("src/a.ts", "const s = new Session();\ns.userId = id;\ns.token = t;\n«s.expiresAt = end;\n»await repo.save(s);"),
    ("src/a.ts", "const s = new Session({ userId, token });\n«(s as any)._expiresAt = end;\n»await repo.save(s);"),
    ("src/a.js", "await SessionModel.create({ user: id, token«, expireAt» });"),
    ("src/a.js", "mongoose.model('Session', new mongoose.Schema({ token: String«, expiresAt: Date» }));"),
    ("src/a.js", "await prisma['session'].create({ data: { token«, expiresAt» } });"),
    ("src/a.js", "await new Session({ userId, token«, expiresAt» }).save();"),
    ("src/a.js", "await knex('user_sessions').insert({ user_id, token«, expires_at» });"),
    ("src/a.js", "await supabase.from('auth_sessions').insert({ user_id«, expires_at» });"),
    (
        "src/a.ts",
        "function row(u) {\n  return { token: t(u)«, expiresAt: end()» };\n}\nprisma.session.create({ data: row(u) });",
    ),
    (
        "src/a.ts",
        "await pool.query('INSERT INTO sessions (user_id, token«, expires_at») VALUES ($1, $2«, $3»)', values);",
    ),
    ("src/a.ts", 'await sql`\n  INSERT INTO "Session" ("userId", "token"«, "expiresAt"»)\n  VALUES (${a}, ${b})`;'),
    ("src/a.ts", "await redis.set(`session:${id}`, JSON.stringify(user)«, 'EX', 3600»);"),
    ("src/a.ts", "const key = `sess:${id}`;\nawait redisClient.hSet(key, user);\n«await redisClient.expire(key, 60);»"),
    ("src/a.ts", "jwt.sign({ sub: user.id }, secret«, { expiresIn: '1h' }»);"),
    ("src/a.ts", "await new SignJWT({ userId })\n  .setIssuedAt()\n«  .setExpirationTime('8h')\n»  .sign(key);"),
    ("app/a.py", "row = UserSession(user_id=user.id, token=token«, expires_at=end»)\ndb.add(row)"),
    ("app/a.py", "db.add(models.Session(\n    user_id=user.id,\n    token=token,\n«    expiration=end,\n»))"),
    ("app/a.py", "db.execute(insert(AuthSession).values(user_id=1«, expires_at=end»))"),
    ("app/a.py", "Session.objects.create(user=user, token=key«, expire_date=end»)"),
    (
        "app/a.py",
        'cur.execute("""\n  INSERT INTO sessions (user_id, token«, expires_at»)\n  VALUES (%s, %s)\n""", row)',
    ),
    ("app/a.py", 'r.set(f"session:{sid}", user_id«, ex=3600»)'),
    ("app/a.py", 'claims = {"sub": user.id}\n«claims["exp"] = end\n»token = jwt.encode(claims, self.secret_key)'),
    (
        "app/a.py",
        'class UserSession(Base):\n    __tablename__ = "s"\n    token = Column(String)\n«    expires_at = Column(Date)\n»',
    ),
    ("app/a.py", "class Session(models.Model):\n    token = models.CharField()\n«    expires = models.DateField()\n»"),
    ("src/A.cs", "var t = new RefreshToken\n{\n  UserId = id,\n«  ExpiresAt = end,\n»};\ndb.RefreshTokens.Add(t);"),
    ("src/a.go", "s := &Session{UserID: id, Token: t«, ExpiresAt: end»}\ndb.Create(s)"),
    ("db/schema.prisma", "model Session {\n  id String @id\n  sessionToken String\n«  expires DateTime\n»}"),
    (
        "db/schema.ts",
        "export const sessions = pgTable('sessions', { token: text('token')«, end: date('expires_at')» });",
    ),
    ("src/a.ts", "@Entity()\nexport class Session {\n  @Column() token: string;\n«  @Column() expiresAt: Date;\n»}"),
    ("src/a.js", "const sessionSchema = new Schema({ token: String«, createdAt: { type: Date, expires: 60 }» });"),
    ("db/1.sql", 'CREATE TABLE IF NOT EXISTS "public"."sessions" (\n  "token" text«,\n  "expires_at" date»\n);'),
    ("src/a.ts", "prisma.session.create({ data: { token«, expiredAt: end» }, select: { expiresAt: true } });"),
    ("src/a.ts", "prisma.session.upsert({ where: { expiresAt }, create: { token«, idleTimeout: 30» } });"),
    ("src/a.ts", "prisma.session.create({ data: { token, neverExpires: false«, sessionTtlSeconds: 60» } });"),
    ("src/a.ts", "const repo = source.getRepository(Session);\nrepo.save({ token«, expiresAt» });"),
    ("src/a.ts", "builder.insert().into(Session).values({ token«, expiresAt» }).execute();"),
    ("src/a.ts", "const s = new this.sessionModel({ userId, token«, expiresAt» });\ns.save();"),
    ("src/a.ts", "cacheManager.set(`sessions/${id}`, userId«, 3600»);"),
    ("src/auth.ts", "redis.set(sessionId, user);\n«redis.expire(sessionId, 60);\n»redis.expire(counter, 60);"),
    ("src/a.ts", "db.query('INSERT INTO sessions SET token = ?«, expires_at = ?»', row);"),
    ("app/a.py", "UserSession(user=user, token=key«, expires_at=end»).save()"),
    ("app/a.py", "row = dict(token=t«, expires_at=end»)\ndb.add(UserSession(**row))"),
    ("app/a.py", "db.execute(sessions.insert().values(token=t«, expires_at=end»))"),
    (
        "src/a.js",
        "const schema = mongoose.Schema({ token: String });\n«schema.index({ a: 1 }, { expireAfterSeconds: 60 });\n»"
        "mongoose.model('Session', schema);",
    ),
    (
        "db/1.sql",
        "CREATE TABLE sessions (\n  id BIGSERIAL,\n«  expires_at DATE,\n»  user_id BIGINT REFERENCES users\n);",
    ),
    ("src/a.ts", "prisma.user.update({ data: { sessions: { create: { token«, expiresAt» } } } });"),
    ("src/a.ts", "const data = { token };\n«Object.assign(data, { expiresAt });\n»prisma.session.create({ data });"),
    ("app/a.py", 'r.set(f"session:{sid}", user_id«, timedelta(days=1)»)'),
    ("app/a.py", 'class AuthSession(Base):\n    """Expires soon."""\n    id = Column()\n«    ttl = Column()\n»'),
    ("db/1.sql", "CREATE TABLE sessions (token text);\n«ALTER TABLE sessions ADD COLUMN expires_at date;»"),
    (
        "db/1.cs",
        'builder.CreateTable(\n  name: "refresh_tokens",\n  columns: t => new { Hash = t.Column()«, ExpiresAt = t.Column()» });',
    ),
    ("db/2.py", 'migrations.CreateModel(name="UserSession", fields=[("token", Text())«, ("expires_at", Date())»])'),
    (
        "db/2.ts",
        "pgTable('sessions', { token: text()«, expiresAt: date()» }, (t) => [index('by_end').on(t.expiresAt)]);",
    ),
    ("app/a.py", "db.add_all([UserSession(token=t«, expires_at=end»)])"),
    ("src/a.ts", "await prisma.session /* new */\n  .create<Args>({ data: { token«, expiresAt» } });"),
    ("app/a.rb", "Session.create user: user, token: token«, expires_at: later»"),
    ("app/a.php", "<?php\nSession::create(['token' => $token«, 'expires_at' => $end»]);"),
    ("src/A.java", "class A { String f() { return Jwts.builder().subject(user)«.expiration(end)».compact(); } }"),
    ("src/A.kt", "@Entity\nclass Session(val token: String«, val expiresAt: Instant»)"),
    ("db/1.py", 'op.create_table("sessions", sa.Column("token", sa.Text)«, sa.Column("expires_at", sa.Date)»)'),
    ("app/auth.py", 'body: dict = {"sub": user.id«, "exp": end»}\ntoken = jwt.encode(payload=body, key=SECRET)'),
    ("app/auth.py", 'body = {"sub": user.id«, "exp": end»}\ntoken = jwt.encode(key=SECRET, claims=body)'),
    ("app/auth.py", 'body = {"sub": user.id}\nbody |= {"role": role«, "exp": end»}\ntoken = jwt.encode(body, SECRET)'),
    (
        "app/auth.py",
        'slot = f"session:{sid}"\nr.hset(slot, mapping=user)\n«r.expire(time=60, name=slot)\n»r.expire(name=hits, time=9)',
    ),
    ("app/auth.py", 'r.hset(f"session:{sid}", mapping=user)\n«r.expire(name=f"session:{sid}", time=60)»'),
]


def with_expiry(code):
    return code.replace("«", "").replace("»", "") + "\n"


def without_expiry(code):
    return "".join(part.partition("«")[0] for part in code.split("»")) + "\n"


def outcome(repo, selection=None):
    report = validate_patch(Project(repo.root), selection or Selection())
    levels = {"block": report.blocking_issues, "flag": report.red_flags, "note": report.notes}
    return next((level for level, found in levels.items() if any(f.rule == RULE for f in found)), "pass")


@pytest.mark.parametrize(("path", "code"), SESSIONS)
def test_blocks_a_new_session_without_expiry_and_the_deletion_of_an_expiry(repo, path, code):
    repo.write({path: without_expiry(code)})
    assert outcome(repo) == "block"
    repo.write({path: with_expiry(code)})
    assert outcome(repo) == "pass"
    repo.commit({})
    repo.write({path: without_expiry(code)})
    assert outcome(repo) == "block"


@pytest.mark.parametrize(
    ("expected", "path", "code"),
    [
        ("block", "src/a.ts", "// expiresAt comes later\nprisma.session.create({ data: { token /* expiresAt */ } });"),
        ("block", "src/a.ts", "const expiresAt = end();\nlog(expiresAt);\nprisma.session.create({ data: { token } });"),
        ("block", "src/a.ts", "prisma.session.create({ data: { token, expiresAt: undefined } });"),
        ("block", "src/a.ts", "const expiresAt = null;\nprisma.session.create({ data: { token, expiresAt } });"),
        ("block", "src/a.ts", "prisma.session.create({ data: { token, note: 'it never expires', expired: false } });"),
        (
            "block",
            "src/a.ts",
            "const token = jwt.sign(u, k, { expiresIn: 9 });\ndb.insert(sessions).values({ token });",
        ),
        ("block", "app/a.py", "db.add(UserSession(user_id=1, token=t, expires_at=None))"),
        ("block", "src/a.ts", "db.query('INSERT INTO sessions (token, expires_at) VALUES ($1, NULL)', [t]);"),
        ("block", "src/auth/login.ts", "prisma.session.create({ data: { ownerId, label } });"),
        ("block", "app/a.py", "expires_at = None\ndb.add(UserSession(token=t, expires_at=expires_at))"),
        ("block", "src/a.ts", "db.query('INSERT INTO sessions (token, expires_at) VALUES (?, ?)', [t, null]);"),
        ("pass", "src/a.ts", "let ttl = null;\nif (short) ttl = 60;\nprisma.session.create({ data: { token, ttl } });"),
        ("pass", "src/auth.ts", "const refreshToken = await RefreshToken.findOne({ id });\nawait refreshToken.save();"),
        ("pass", "src/auth.ts", "const s = await sessionRepo.findOneBy({ id });\nawait sessionRepo.save(s);"),
        ("pass", "src/auth.ts", "export const touch = (session) => sessionRepo.save(session);"),
        ("pass", "app/auth.py", "request.session.create()\nhttp = OAuth2Session(token=token)\ndb.add(user)"),
        ("note", "src/auth.ts", "await sessionRepository.create(userId, token);"),
        ("note", "src/a.ts", "prisma.session.create({ data: { ownerId, label } });"),
        ("note", "src/auth.ts", "export const open = (input) => prisma.session.create({ data: input });"),
        ("note", "src/auth.ts", "res.cookie('session', token, { httpOnly: true });"),
        (
            "pass",
            "src/Auth.cs",
            'Response.Cookies.Append("refreshToken", t, Options());\nprivate CookieOptions Options() => new() { MaxAge = week };',
        ),
        ("pass", "src/auth.ts", "res.cookie('session', '', { httpOnly: true });"),
        ("pass", "src/a.ts", "prisma.session.create({ data: { title, coachId, scheduledAt } });"),
        ("pass", "src/a.ts", "prisma.chatSession.create({ data: { userId } });"),
        ("pass", "src/quiz/start.ts", "prisma.session.create({ data: { userId } });"),
        ("pass", "src/auth.ts", "await stripe.billingPortal.sessions.create({ customer: user.id });"),
        ("pass", "src/auth.ts", "req.session.save(done);\nawait this.sessionService.create(user);"),
        ("pass", "src/auth.ts", "await redis.set(`user:${id}`, name);"),
        ("pass", "src/auth.ts", "const hint = 'call prisma.session.create({ data: { token } })';"),
        ("pass", "app/auth.py", "s = Session(engine)\nh = Session()\nb = Session(aws_session_token=t)\ns.add(user)"),
        ("pass", "app/auth.py", "class UserSession(BaseModel):\n    token: str"),
        ("pass", "db/1.sql", "CREATE TABLE sessions (id int, user_id int, title text, scheduled_at date);"),
        ("pass", "src/auth.ts", "queryClient.set(`session:${id}`, user);"),
        ("block", "src/auth.ts", "await redis.setnx(`session:${id}`, userId);"),
        ("pass", "src/auth.go", "func f() {\n  t := GenerateRefreshToken(user)\n  db.Create(t)\n}"),
        ("note", "src/auth.ts", "cookieStore.set('app.session_token', token, { httpOnly: true });"),
        ("pass", "app/auth.py", "session_schema = openapi.Schema(properties={'token': text})"),
        ("pass", "tests/auth.ts", "prisma.session.create({ data: { token } });"),
    ],
)
def test_near_misses(repo, expected, path, code):
    repo.write({path: code + "\n"})
    assert outcome(repo) == expected


@pytest.mark.parametrize(
    ("path", "model", "code"),
    [
        ("db/s.prisma", "model Session {\n  a Int @default(0)\n  expiresAt DateTime« @default(auto())»\n}", None),
        ("db/1.sql", "CREATE TABLE sessions (a date DEFAULT now(), expires_at date« DEFAULT now() + 7», b int);", None),
        (
            "db/1.sql",
            "CREATE TABLE sessions (expires_at date« DEFAULT now() + 7»);",
            "q('INSERT INTO sessions (token) VALUES ($1)')",
        ),
        (
            "db/schema.ts",
            "pgTable('sessions', {\n  a: date().defaultNow(),\n  expiresAt: date()\n«    .$defaultFn(end)»,\n});",
            None,
        ),
        (
            "src/s.entity.ts",
            "@Entity()\nclass Session {\n  @Column({ default: 1 })\n  a: number;\n  @Column(«{ default: end }»)\n  expiresAt: Date;\n}",
            None,
        ),
        (
            "app/models.py",
            "class Session(Base):\n    a = Column(default=1)\n    expires_at = Column(\n        Date«, default=end»\n    )",
            None,
        ),
        (
            "src/a.module.ts",
            "JwtModule.register({ signOptions: { issuer«, expiresIn: '1h'» } });",
            "this.jwtService.sign({ sub });",
        ),
        ("src/a.module.ts", "JwtModule.register({ signOptions: { «expiresIn: 60» } });", "this.jwt.sign({ sub });"),
        ("src/server.ts", "app.register(jwt, { secret«, sign: { expiresIn: '15m' }» });", "app.jwt.sign({ sub });"),
        ("src/index.ts", "new Elysia().use(jwt({ secret«, exp: '7d'» }));", "await jwt.sign({ sub });"),
    ],
)
def test_an_expiry_in_another_file_counts(repo, path, model, code):
    for version, expected in ((with_expiry, "pass"), (without_expiry, "block")):
        repo.commit({path: version(model)})
        repo.write({"src/auth.ts": code or "await db.session.create({ data: { token } });\n"})
        assert outcome(repo) == expected
        repo.write({"src/auth.ts": None})


def test_a_stored_token_that_may_expire_by_itself_does_not_block(repo):
    signed = "const token = jwt.sign({ sub }, key, { expiresIn: '7d' });\n"
    repo.commit({"src/keys.ts": "export const key = load();\n"})
    repo.write({"src/auth.ts": signed + "await db.refreshToken.create({ data: { userId, token } });\n"})
    assert outcome(repo) == "note"


def test_an_old_session_without_expiry_is_not_the_fault_of_an_edit_inside_it(repo):
    repo.commit({"src/auth.ts": "prisma.session.create({\n  data: {\n    token,\n  },\n});\n"})
    repo.write({"src/auth.ts": "prisma.session.create({\n  data: {\n    token,\n    ip,\n  },\n});\n"})
    assert outcome(repo) == "pass"


def test_a_hunk_that_deletes_the_expiry_blocks_without_the_file(repo):
    diff = "--- a/src/a.ts\n+++ b/src/a.ts\n@@ -7,4 +7,3 @@\n prisma.session.create({\n   data: {\n-    expiresAt,\n     token,\n"
    assert outcome(repo, Selection(diff)) == "block"


@pytest.mark.parametrize(
    ("expected", "path", "instead"),
    [
        ("block", "src/session.service.ts", ""),
        ("block", "src/session.service.ts", "+    // expiresAt,\n"),
        ("block", "src/session.service.ts", "+    expiresAt: null,\n"),
        ("flag", "src/auth.ts", ""),
        ("pass", "src/coupons.ts", ""),
        ("pass", "src/session.service.ts", "+    validUntil,\n"),
    ],
)
def test_a_hunk_that_starts_inside_the_call(repo, expected, path, instead):
    hunk = f"   data: {{\n     userId,\n     token,\n-    expiresAt,\n{instead}   }},\n }});\n"
    diff = f"--- a/{path}\n+++ b/{path}\n@@ -8,6 +8,{5 + bool(instead)} @@\n{hunk}"
    assert outcome(repo, Selection(diff)) == expected


def test_a_broken_hunk_hides_no_session_in_the_next(repo):
    first = "@@ -2,1 +2,2 @@\n const page = render({\n+  body: `<p>\n"
    second = "@@ -40,1 +41,2 @@\n   log(user);\n+  await prisma.session.create({ data: { token } });\n"
    assert outcome(repo, Selection(f"--- a/src/a.ts\n+++ b/src/a.ts\n{first}{second}")) == "block"


def test_a_new_call_that_runs_past_its_hunk_is_only_flagged(repo):
    hunk = "@@ -7,3 +7,3 @@\n-prisma.visit.create({\n+prisma.session.create({\n   data: {\n     token,\n"
    assert outcome(repo, Selection(f"--- a/src/a.ts\n+++ b/src/a.ts\n{hunk}")) == "flag"


def test_a_deleted_default_is_flagged(repo):
    model = "model Session {\n  token String\n  expiresAt DateTime« @default(auto())»\n}"
    repo.commit({"db/s.prisma": with_expiry(model)})
    repo.write({"db/s.prisma": without_expiry(model)})
    assert outcome(repo) == "flag"


@pytest.mark.parametrize(
    ("call", "members", "expected"),
    [
        ("LoginSession.create", "static create(given) { return { ...given, expiresAt: Date.now() + DAY }; }", "pass"),
        ("new LoginSession", "constructor(given) { this.expiresAt = given.expiresAt ?? Date.now() + DAY; }", "pass"),
        ("new LoginSession", "constructor(given) { this.expiresAt = given.expiresAt; }", "note"),
        ("new LoginSession", "constructor(given) { this.expiresAt = new Date(given.start + DAY); }", "pass"),
        ("new LoginSession", "constructor(given) { super(given); }", "note"),
        ("new LoginSession", "constructor(given) { this.token = given.token; }", "block"),
    ],
)
def test_the_class_that_makes_the_session_is_read(repo, call, members, expected):
    repo.commit({"src/login-session.ts": f"export class LoginSession extends Base {{\n  {members}\n}}\n"})
    repo.write({"src/login.ts": f"const made = {call}({{ userId, token }});\nawait store.save(made);\n"})
    assert outcome(repo) == expected


def test_an_expiry_that_a_base_class_sets_counts(repo):
    repo.commit(
        {
            "auth/timed.ts": "export class Timed {\n  constructor() { this.expiresAt = Date.now() + DAY; }\n}\n",
            "auth/session.ts": "export class LoginSession extends Timed {}\n",
        }
    )
    repo.write({"auth/login.ts": "await store.save(new LoginSession({ userId, token }));\n"})
    assert outcome(repo) == "pass"


@pytest.mark.parametrize(("lifetime", "expected"), [("0", "block"), ("8*time.Hour", "pass")])
def test_the_last_argument_of_a_go_client_is_the_lifetime(repo, lifetime, expected):
    call = f'redisClient.Set(ctx, "session:"+token, userID, {lifetime})'
    repo.write({"auth/login.go": f"package auth\n\nfunc Login(token, userID string) {{\n\t{call}\n}}\n"})
    assert outcome(repo) == expected


WEEK_BY_DEFAULT = "ALTER COLUMN expires_at SET DEFAULT now() + interval '1 week'"


@pytest.mark.parametrize(
    ("expected", "alterations"),
    [
        ("pass", [f"sessions {WEEK_BY_DEFAULT}"]),
        ("pass", [f'ONLY "public"."sessions"\n  ALTER token SET NOT NULL,\n  {WEEK_BY_DEFAULT}']),
        ("pass", ["sessions ALTER expires_at DROP DEFAULT", f"sessions {WEEK_BY_DEFAULT}"]),
        ("block", [f"sessions {WEEK_BY_DEFAULT}", "sessions ALTER expires_at DROP DEFAULT"]),
        ("pass", [f"sessions {WEEK_BY_DEFAULT};\n-- migrate:down\nALTER TABLE sessions ALTER expires_at DROP DEFAULT"]),
        ("block", [f"coupons {WEEK_BY_DEFAULT}"]),
        ("block", ["sessions ALTER COLUMN expires_at SET DEFAULT NULL"]),
        ("block", ["sessions ALTER expires_at TYPE timestamptz, ALTER seen_at SET DEFAULT now()"]),
    ],
)
def test_a_default_that_a_later_migration_sets_counts(repo, expected, alterations):
    files = {f"db/{number}.sql": f"ALTER TABLE {text};\n" for number, text in enumerate(alterations, 9)}
    repo.commit({"db/1.sql": "CREATE TABLE sessions (token text, user_id uuid, expires_at date);\n", **files})
    repo.write({"src/auth.ts": "await db.insert(sessions).values({ userId, token });\n"})
    assert outcome(repo) == expected


PRISMA_MODEL = "model Session {\n  token String\n  userId Int\n}\n"
SQL_MIGRATION = {"prisma/migrations/2_login/migration.sql": 'CREATE TABLE "Session" ("token" TEXT, "userId" INT);\n'}


@pytest.mark.parametrize(
    ("base", "files", "count"),
    [
        ({"prisma/schema.prisma": PRISMA_MODEL}, SQL_MIGRATION, 0),
        (
            {"db/schema.ts": "export const sessions = pgTable('sessions', { token: text(), userId: uuid() });\n"},
            {"drizzle/0001_login.sql": "CREATE TABLE sessions (token text, user_id uuid);\n"},
            0,
        ),
        (
            {
                "app/models.py": "class UserSession(Base):\n    __tablename__ = 'user_sessions'\n    token = Column(Text)\n"
            },
            {"alembic/versions/a1_login.py": "op.create_table('user_sessions', sa.Column('token', sa.Text))\n"},
            0,
        ),
        ({}, SQL_MIGRATION, 1),
        ({}, SQL_MIGRATION | {"prisma/schema.prisma": PRISMA_MODEL}, 2),
        ({"prisma/schema.prisma": PRISMA_MODEL.replace("}", "  expiresAt DateTime\n}")}, SQL_MIGRATION, 1),
    ],
)
def test_a_migration_for_an_earlier_model_decides_nothing_new(base, files, count):
    assert len(hits_of("backend.session-expiry", base, files)) == count


def test_a_deleted_lifetime_of_a_cookie_blocks(repo):
    cookie = "res.cookie('session', token, { httpOnly: true«, maxAge: week» });"
    repo.commit({"src/auth.ts": with_expiry(cookie)})
    repo.write({"src/auth.ts": without_expiry(cookie)})
    assert outcome(repo) == "block"
