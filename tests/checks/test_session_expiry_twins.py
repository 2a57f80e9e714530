"""Code that only looks like an endless session, and its guilty twins."""

import pytest

from tests.checks.test_session_expiry import outcome

INNOCENT = [
    ("db/2.sql", "CREATE TABLE revoked_refresh_tokens (jti text PRIMARY KEY, user_id uuid, revoked_at timestamptz);"),
    ("src/auth/logout.ts", "await redis.set(`revoked:refresh:${jti}`, '1');"),
    ("src/auth/logout.ts", "await redis.set(`blacklist:session:${token}`, '1');"),
    (
        "src/lib/tokens.ts",
        "export function createUnsubscribeToken(userId) { return jwt.sign({ sub: userId }, secret); }",
    ),
    (
        "src/auth/signup.ts",
        "export async function signUp(user) { const unsubscribeToken = jwt.sign({ email: user.email }, secret); }",
    ),
    ("src/lib/tokens.ts", "export const make = (user) => jwt.sign({ sub: user.id, purpose: 'unsubscribe' }, secret);"),
    (
        "app/emails/unsubscribe.py",
        'def make_token(user):\n    return jwt.encode({"sub": str(user.id)}, SECRET, algorithm="HS256")',
    ),
    ("src/courriel.ts", "export function creerJetonDesabonnement(email) { return jwt.sign({ email }, cle); }"),
    (
        "src/server.js",
        "app.post('/newsletter', async (req, res) => { const token = jwt.sign({ email: req.body.email }, secret); });",
    ),
    (
        "src/feeds.ts",
        "export function calendarFeedUrl(user) { const token = jwt.sign({ userId: user.id }, secret); return `/ics/${token}`; }",
    ),
    ("src/tickets.ts", "export const qr = (t) => jwt.sign({ ticketId: t.id, userId: t.userId }, secret);"),
    ("src/push/apns.ts", "const token = jwt.sign({ iss: teamId, iat: now }, key, { algorithm: 'ES256' });"),
    ("src/login.ts", "const token = jwt.sign({ sub: user.id }, config.jwt.secret, config.jwt.accessToken);"),
    ("src/login.ts", "const token = jwt.sign({ sub: user.id }, secret, AuthConfig.options);"),
    ("src/auth/jwt.ts", "export const signToken = (payload, options) => jwt.sign(payload, secret, options);"),
    (
        "src/Auth.cs",
        "class A { string Login() { var t = new JwtSecurityToken(issuer, audience, claims, null, DateTime.UtcNow.AddHours(1), creds); } }",
    ),
    ("db/1.sql", "CREATE TABLE sessions (jeton text, token text, utilisateur_id uuid, expire_le timestamptz);"),
    ("src/auth.ts", "await prisma.session.create({ data: { utilisateurId, token, echeance } });"),
    ("src/auth.ts", "await prisma.session.create({ data: { userId, token, finValidite } });"),
    ("src/auth.ts", "await prisma.session.create({ data: { userId, token, dureeDeVie: 3600 } });"),
    ("src/auth.ts", "await prisma.session.create({ data: { userId, token, deadline } });"),
    (
        "src/auth.ts",
        "await prisma.session.create({ data: { userId, token, goodThrough: new Date(Date.now() + WEEK) } });",
    ),
    ("app/auth.py", "db.add(UserSession(user_id=user.id, token=token, cutoff=now() + timedelta(days=7)))"),
    ("db/1.sql", "CREATE TABLE sessions (token text, user_id uuid, active_until timestamptz);"),
    ("db/1.sql", "CREATE TABLE sessions (token text, user_id uuid, refresh_exp bigint);"),
    (
        "src/auth/sessions.ts",
        "export const open = (userId, token) => prisma.session.create({ data: { userId, token } });\n"
        "export async function read(token) {\n"
        "  const session = await prisma.session.findUnique({ where: { token } });\n"
        "  if (Date.now() - session.createdAt.getTime() > SESSION_TTL_MS) return null;\n"
        "}",
    ),
    (
        "app/models.py",
        "class SessionBase(SQLModel):\n"
        "    expires_at: datetime\n"
        "class UserSession(SessionBase, table=True):\n"
        "    token: str",
    ),
    ("app/auth.py", 'from django.core.cache import cache\ncache.set(f"session:{token}", user.id)'),
    ("src/auth.ts", "const cache = new LRUCache({ max: 500, ttl: 60000 });\ncache.set(`session:${token}`, user);"),
    ("src/auth.ts", "await redis.set(`session:${token}`, userId, { ...sessionOptions });"),
    ("src/auth.ts", "await redis.hset(`session:${token}`, 'lastSeen', Date.now());"),
    (
        "src/integrations/google.ts",
        "await prisma.googleRefreshToken.upsert({ where: { userId }, create: { userId, token }, update: { token } });",
    ),
    ("db/1.sql", "CREATE TABLE strava_auth_tokens (user_id uuid, refresh_token text);"),
    ("db/1.sql", "CREATE TABLE oauth_refresh_tokens (user_id uuid, provider text, encrypted_token text);"),
    (
        "db/1.sql",
        "CREATE TABLE personal_access_tokens (user_id uuid, name text, token_hash text, revoked_at timestamptz);",
    ),
    (
        "db/1.sql",
        "CREATE TABLE sessions (id uuid, user_id uuid, model text, input_tokens int, output_tokens int, token_limit int);",
    ),
    ("db/1.sql", "CREATE TABLE sessions (id uuid, name text, share_token text, created_by uuid);"),
    ("src/auth.ts", "const session = await clerkClient.sessions.create({ userId: user.id });"),
    ("src/auth.ts", "res.cookie('refreshToken', token, refreshCookieOptions);"),
    (
        "src/auth.ts",
        "const token = jwt.sign({ sub: user.id }, secret, { expiresIn: '1h' });\n"
        "res.cookie('token', token, { httpOnly: true });",
    ),
    ("src/blog.ts", "res.cookie('author_filter', name);"),
    (
        "migrations/1.js",
        "exports.up = (knex) => knex.schema.createTable('sessions', (t) => { t.string('token'); t.timestamp('expired').notNullable(); });",
    ),
    (
        "src/auth/login.ts",
        "export function login(user) { const unsubscribeToken = jwt.sign({ sub: user.id }, secret); }",
    ),
    ("src/auth.ts", "await redis.set(`session:count:${userId}`, count);"),
    ("src/sync.ts", "await redis.set(`last_refresh:${feedId}`, Date.now());"),
    ("src/sync.ts", "await cache.set(`dashboard:refresh:${id}`, 'pending');"),
    ("src/auth/storage.ts", "await secureStore.set(SESSION_KEY, JSON.stringify({ user, token }));"),
    ("src/auth/storage.ts", "store.set('refresh_token', token);"),
    ("src/integrations/spotify.ts", "await redis.set(`spotify:refresh_token:${userId}`, refreshToken);"),
]
DOUBTFUL = [
    (
        "db/1.sql",
        "CREATE TABLE login_sessions (id uuid, user_id uuid, ip text, logged_in_at timestamptz, logged_out_at timestamptz);",
    ),
    (
        "app/auth/store.py",
        "def login(response):\n"
        "    state.current = AuthSession(user=response.user, token=response.token)\n"
        "    listeners.add(refresh)",
    ),
]
GUILTY = [
    (
        "server.js",
        "const jwt = require('jsonwebtoken');\n"
        "app.post('/api/login', async (req, res) => { const token = jwt.sign({ id: user.id, email: user.email }, process.env.JWT_SECRET); res.json({ token }); });",
    ),
    (
        "routes/users.js",
        "router.post('/register', async (req, res) => { res.json({ token: jwt.sign({ userId: user._id }, SECRET) }); });",
    ),
    ("src/utils/generateToken.js", "const generateToken = (id) => jwt.sign({ id }, process.env.JWT_SECRET);"),
    (
        "models/user.js",
        "userSchema.methods.generateAuthToken = function () { return jwt.sign({ _id: this._id }, key); };",
    ),
    (
        "app/core/security.py",
        "import jwt\n"
        "def create_access_token(user_id):\n"
        '    return jwt.encode({"sub": str(user_id)}, settings.SECRET_KEY, algorithm="HS256")',
    ),
    (
        "src/auth.ts",
        "export function issue(user) { return jwt.sign({ sub: user.id, role: user.role }, privateKey, { algorithm: 'RS256' }); }",
    ),
    (
        "src/auth/auth.service.ts",
        "class AuthService { buildTokens(user) { const payload = { sub: user.id, tenantId: user.tenantId }; const accessToken = jwt.sign(payload, this.secret); } }",
    ),
    (
        "src/auth.ts",
        "import { sign } from 'hono/jwt';\n"
        "app.post('/login', async (c) => c.json({ token: await sign({ sub: user.id }, c.env.JWT_SECRET) }));",
    ),
    (
        "lib/session.ts",
        "export async function createSession(userId) { return new SignJWT({ userId }).setProtectedHeader({ alg: 'HS256' }).setIssuedAt().sign(key); }",
    ),
    (
        "src/connexion.ts",
        "export function seConnecter(utilisateur) { const jeton = jwt.sign({ id: utilisateur.id }, cle); }",
    ),
    (
        "db/1.sql",
        "CREATE TABLE sessions (id uuid PRIMARY KEY, user_id uuid NOT NULL REFERENCES users(id), token_hash text NOT NULL, created_at timestamptz DEFAULT now());",
    ),
    ("db/1.sql", "CREATE TABLE sessions (id uuid PRIMARY KEY, utilisateur_id uuid, jeton text, cree_le timestamptz);"),
    (
        "db/1.sql",
        "CREATE TABLE user_refresh_tokens (id uuid, user_id uuid, token text, revoked boolean, created_at timestamptz);",
    ),
    (
        "prisma/schema.prisma",
        "model Session {\n"
        "  id String @id @default(cuid())\n"
        "  token String @unique\n"
        "  userId String\n"
        "  createdAt DateTime @default(now())\n"
        "}",
    ),
    (
        "db/schema.ts",
        "export const authSessions = pgTable('auth_sessions', { id: text('id').primaryKey(), userId: uuid('user_id') });",
    ),
    (
        "app/models.py",
        'class RefreshToken(Base):\n    __tablename__ = "refresh_tokens"\n    token_hash = mapped_column(String)',
    ),
    ("src/login.ts", "await this.redis.set(`refresh:${token}`, user.id);"),
    ("app/auth.py", 'await redis_client.set(f"session:{sid}", json.dumps({"user_id": user.id}))'),
    (
        "src/login.ts",
        "await db.insert(sessions).values({ userId, token: prefix + random(), userAgent, provider: 'google' });",
    ),
    (
        "src/auth.ts",
        "await prisma.session.create({ data: { userId, token } });\n"
        "const list = () => prisma.session.findMany({ orderBy: { createdAt: 'desc' } });",
    ),
    (
        "src/auth/login.ts",
        "export function login(user) { const claims = { sub: user.id, roles: [] }; claims.roles.push(user.role); return jwt.sign(claims, secret); }",
    ),
    ("apps/ticket-api/src/auth.ts", "export function login(user) { return jwt.sign({ sub: user.id }, secret); }"),
    (
        "src/auth.ts",
        "export const open = (userId, token) => prisma.session.create({ data: { userId, token } });\n"
        "export const show = (session) => ({ createdAt: session.createdAt as Pick<Date> });",
    ),
    ("app/auth.py", "db.add(UserSession(user_id=user.id, token=token, created_at=datetime.now()))"),
    ("src/login.ts", "await redis.hset(`session:${token}`, { userId });"),
    (
        "routes/auth.js",
        "router.post('/', (req, res) => { jwt.sign({ user: { id: user.id } }, secret, (err, token) => res.json({ token })); });",
    ),
]
# Each is the outcome, the files that the project has, and the path and code of the new file.
WITH_OTHER_FILES = [
    (
        "pass",
        {
            "src/lib/jwt.ts": "import jsonwebtoken from 'jsonwebtoken';\n"
            "export const jwt = { sign(claims) { return jsonwebtoken.sign(claims, secret, { expiresIn: '1h' }); } };"
        },
        "src/login.ts",
        "import { jwt } from './lib/jwt';\nexport const login = (user) => jwt.sign({ sub: user.id });",
    ),
    (
        "pass",
        {
            "src/security/jwt.service.ts": "import * as jwt from 'jsonwebtoken';\n"
            "export class JwtService { sign(claims) { return jwt.sign(claims, this.secret, { expiresIn: this.ttl }); } }"
        },
        "src/login.ts",
        "import { JwtService } from './security/jwt.service';\n"
        "class Login { run(user) { return this.jwtService.sign({ sub: user.id }); } }",
    ),
    (
        "pass",
        {
            "utils/token.js": "const lib = require('jsonwebtoken');\n"
            "exports.sign = (claims, kind) => lib.sign(claims, keys[kind], { expiresIn: lifetimes[kind] });"
        },
        "routes/login.js",
        "const jwt = require('../utils/token');\nconst token = jwt.sign({ sub: user.id }, 'access');",
    ),
    (
        "pass",
        {
            "app/core/jwt.py": 'import jwt as pyjwt\ndef encode(claims):\n    return pyjwt.encode({**claims, "exp": soon()}, KEY)'
        },
        "app/login.py",
        'from app.core import jwt\ndef login(user):\n    return jwt.encode({"sub": user.id})',
    ),
    (
        "pass",
        {"src/config.ts": "export const signOptions = { expiresIn: '1h' };"},
        "src/login.ts",
        "import { signOptions } from './config';\nconst token = jwt.sign({ sub: user.id }, secret, signOptions);",
    ),
    (
        "note",
        {"src/plugins/jwt.ts": "app.register(fastifyJwt, jwtOptions);"},
        "src/login.ts",
        "const token = app.jwt.sign({ sub: user.id });",
    ),
    (
        "note",
        {"src/auth.module.ts": "JwtModule.registerAsync({ useClass: SharedJwtConfig });"},
        "src/login.ts",
        "const token = this.jwtService.sign({ sub: user.id });",
    ),
    (
        "pass",
        {"db/1.sql": "CREATE TABLE sessions (token text, user_id uuid, last_seen_at timestamptz);"},
        "src/auth.ts",
        "db.query(\"SELECT * FROM sessions WHERE token = $1 AND last_seen_at > now() - interval '30 minutes'\");",
    ),
    (
        "pass",
        {"src/timed.entity.ts": "export abstract class Timed { @Column() expiresAt: Date; }"},
        "src/session.entity.ts",
        "@Entity()\nexport class Session extends Timed { @Column() token: string; }",
    ),
    (
        "pass",
        {"db/columns.ts": "export const lifecycle = { expiresAt: timestamp() };"},
        "db/schema.ts",
        "import { lifecycle } from './columns';\n"
        "export const sessions = pgTable('sessions', { token: text(), userId: uuid(), ...lifecycle });",
    ),
    (
        "pass",
        {
            "db/1.sql": "CREATE TABLE sessions (token text, user_id uuid);",
            "db/2.sql": "ALTER TABLE sessions ADD COLUMN expires_at timestamptz DEFAULT now() + interval '7 days';",
        },
        "src/auth.ts",
        "await supabase.from('sessions').insert({ user_id, token });",
    ),
    (
        "pass",
        {
            "src/session.repository.ts": "export class SessionRepository { create(data) { return prisma.session.create({ data: { ...data, expiresAt: inDays(7) } }); } }"
        },
        "src/login.ts",
        "await this.sessionRepository.create({ userId, token });",
    ),
    (
        "pass",
        {
            "src/session-store.ts": "export const sessionStore = { create: (data) => redis.set(`session:${data.token}`, data.userId, 'EX', 3600) };"
        },
        "src/login.ts",
        "import { sessionStore } from './session-store';\nawait sessionStore.create({ userId, token });",
    ),
    (
        "pass",
        {
            "src/cache.service.ts": "export class CacheService { set(key, value, ttl = 3600) { return this.redis.set(key, value, 'EX', ttl); } }"
        },
        "src/login.ts",
        "await this.cache.set(`session:${token}`, userId);",
    ),
    (
        "note",
        {"src/auth.ts": "const refreshToken = jwt.sign({ sub: user.id }, secret, { expiresIn: '7d' });"},
        "db/1.sql",
        "CREATE TABLE refresh_tokens (user_id uuid, token text);",
    ),
    (
        "block",
        {"src/auth.module.ts": "JwtModule.register({ secret: process.env.JWT_SECRET });"},
        "src/auth.service.ts",
        "import { JwtService } from '@nestjs/jwt';\n"
        "class AuthService { async login(user) { return { access_token: await this.jwtService.signAsync({ sub: user.id }) }; } }",
    ),
    (
        "block",
        {
            "src/lib/jwt.ts": "import jwt from 'jsonwebtoken';\n"
            "export function sign(claims) { return jwt.sign(claims, secret, { expiresIn: '1h' }); }"
        },
        "src/login.ts",
        "import jwt from 'jsonwebtoken';\nexport const login = (user) => jwt.sign({ sub: user.id }, secret);",
    ),
    (
        "block",
        {"src/base.entity.ts": "export abstract class BaseEntity { @PrimaryColumn() id: string; }"},
        "src/session.entity.ts",
        "@Entity()\nexport class Session extends BaseEntity { @Column() token: string; }",
    ),
    (
        "block",
        {"prisma/schema.prisma": "model Session {\n  token String\n  expiresAt DateTime?\n}"},
        "src/login.ts",
        "await prisma.session.create({ data: { userId: user.id, token: randomUUID(), createdAt: new Date() } });",
    ),
    (
        "block",
        {"src/cache.ts": "export const prices = new LRUCache({ max: 5, ttl: 1000 });"},
        "src/login.ts",
        "await redis.set(`session:${token}`, user.id);",
    ),
    (
        "pass",
        {
            "src/session.entity.ts": "@Entity()\n"
            "export class Session { @Column() token: string; @Column() expiresAt: Date;\n"
            "  @BeforeInsert() stamp() { this.expiresAt = addDays(new Date(), 7); } }"
        },
        "src/login.ts",
        "await this.sessionRepo.save({ userId, token });",
    ),
    (
        "pass",
        {
            "models/session.js": "const sessionSchema = new Schema({ token: String, createdAt: { type: Date, expires: SESSION_SECONDS } });"
        },
        "src/login.js",
        "await Session.create({ userId, token });",
    ),
]


@pytest.mark.parametrize(("path", "code"), INNOCENT)
def test_another_purpose_or_another_form_of_expiry_passes(repo, path, code):
    repo.write({path: code + "\n"})
    assert outcome(repo) == "pass"


@pytest.mark.parametrize(("path", "code"), DOUBTFUL)
def test_what_may_sign_nobody_in_is_only_a_note(repo, path, code):
    repo.write({path: code + "\n"})
    assert outcome(repo) == "note"


@pytest.mark.parametrize(("path", "code"), GUILTY)
def test_an_endless_sign_in_blocks(repo, path, code):
    repo.write({path: code + "\n"})
    assert outcome(repo) == "block"


@pytest.mark.parametrize(("expected", "files", "path", "code"), WITH_OTHER_FILES)
def test_wrappers_set_ups_and_bases_are_read(repo, expected, files, path, code):
    repo.commit(files)
    repo.write({path: code + "\n"})
    assert outcome(repo) == expected


KNOX_LOGIN = "def login(user):\n    return AuthToken.objects.create(user=user)"
OPEN_SESSION = "await prisma.session.create({ data: { userId, token } });"
TOKEN_COLUMNS = "(token text, user_id text, revoked boolean, created_at timestamptz);"


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("app/views.py", f"from knox.models import AuthToken\n{KNOX_LOGIN}"),
        ("app/views.py", f"from knox.models import (\n    AuthToken,\n)\n{KNOX_LOGIN}"),
        ("app/views.py", f"AuthToken = get_token_model()\n{KNOX_LOGIN}"),
        ("app/views.py", "import knox.models\nknox.models.AuthToken.objects.create(user=user)"),
        ("src/auth.ts", "function login(user) { return jwt.sign({ user_id: user.id }, env.INTERCOM_SECRET); }"),
        ("src/auth.ts", "const key = config.get('helpdesk.secret');\nconst token = jwt.sign({ sub: user.id }, key);"),
        ("src/auth.ts", "function intercomJwt(user) { return jwt.sign({ user_id: user.id }, secret); }"),
        ("src/lib/intercom.ts", "const token = jwt.sign({ user_id: user.id, email: user.email }, secret);"),
        ("app/views.py", 'token = jwt.encode({"params": {"id": user.id}}, settings.METABASE_SECRET_KEY)'),
        ("supabase/schema.sql", f"CREATE SCHEMA auth;\nCREATE TABLE auth.refresh_tokens {TOKEN_COLUMNS}"),
        ("supabase/schema.sql", f'CREATE TABLE IF NOT EXISTS "auth"."refresh_tokens" {TOKEN_COLUMNS}'),
        ("supabase/data.sql", "INSERT INTO auth.refresh_tokens (token, user_id) VALUES ('a', 'b');"),
    ],
)
def test_what_may_belong_to_a_library_or_a_service_is_a_note(repo, path, code):
    repo.write({path: code + "\n"})
    assert outcome(repo) == "note"


@pytest.mark.parametrize(
    "age_test",
    [
        "if (Date.now() - row.createdAt.getTime() > THIRTY_DAYS) refuse(token);",
        "const age = differenceInDays(now, session.createdAt);",
        "if (session.isExpired()) refuse();",
    ],
)
def test_a_session_that_may_be_aged_on_an_unseen_model_is_a_note(repo, age_test):
    repo.commit({"src/guard.ts": age_test + "\n"})
    repo.write({"src/login.ts": OPEN_SESSION + "\n"})
    assert outcome(repo) == "note"


@pytest.mark.parametrize(
    ("files", "path", "code"),
    [
        (
            {"app/models.py": "class AuthToken(models.Model):\n    key = models.TextField()\n"},
            "app/views.py",
            f"from .models import AuthToken\n{KNOX_LOGIN}",
        ),
        ({}, "app/views.py", f"from .models import AuthToken\n{KNOX_LOGIN}"),
        ({}, "shop/views.py", f"from shop.models import AuthToken\n{KNOX_LOGIN}"),
        ({}, "src/a.ts", "function login(user) { return jwt.sign({ sub: user.id }, env.SHOP_SECRET); }"),
        ({}, "app/deps.py", "import jwt\ntoken = jwt.encode({'sub': user.id}, settings.jwt_secret)"),
        ({}, "app/auth.py", "db.table('auth_sessions').insert({'user_id': user.id, 'token': token}).execute()"),
        ({}, "src/login.ts", f"import {{ prisma }} from './db';\n{OPEN_SESSION}"),
        ({}, "src/login.ts", "const key = env.JWT_SECRET || 'shop_secret';\nconst token = jwt.sign({ sub }, key);"),
        (
            {"db/1.sql": f"CREATE TABLE auth.refresh_tokens {TOKEN_COLUMNS}\n"},
            "src/login.ts",
            "db.query('INSERT INTO auth.refresh_tokens (token, user_id) VALUES ($1, $2)', row);",
        ),
    ],
)
def test_the_projects_own_twin_of_those_blocks(repo, files, path, code):
    repo.commit(files)
    repo.write({path: code + "\n"})
    assert outcome(repo) == "block"


def test_a_query_on_the_table_does_not_define_it(repo):
    repo.write({"app/auth.py": "db.table('auth_sessions').delete().eq('user_id', user.id).execute()\n"})
    assert outcome(repo) == "pass"


def test_a_row_that_only_an_expiring_token_leads_to_is_a_note(repo):
    repo.commit({"src/auth.module.ts": "JwtModule.register({ signOptions: { expiresIn: '1h' } });\n"})
    repo.write({"src/auth/login.ts": "await prisma.authSession.create({ data: { userId } });\n"})
    assert outcome(repo) == "note"


@pytest.mark.parametrize(
    "code",
    [
        "function signToken(payload) { return jwt.sign(payload, process.env.JWT_SECRET); }",
        "function login(user) { return jwt.sign({ sub: user.id }, config.get('JWT_SECRET')); }",
    ],
)
def test_a_token_that_is_signed_with_no_lifetime_is_a_flag_whatever_is_passed_in(repo, code):
    repo.write({"src/auth.ts": code + "\n"})
    assert outcome(repo) == "flag"


CLAIMS = "const claims = { sub: user.id };\n%s\nconst token = jwt.sign(claims, secret);"
ROW = "def login(user, token):\n    row = UserSession(user=user, token=token)\n    %s"
KEY = "async function login(user, sid) {\n  await redis.set(`session:${sid}`, user.id);\n  %s\n}"


@pytest.mark.parametrize(
    ("expected", "path", "code"),
    [
        ("note", "src/auth.ts", CLAIMS % "addLimits(claims);"),
        ("note", "src/auth.ts", CLAIMS % "Object.assign(claims, limits);"),
        ("block", "src/auth.ts", CLAIMS % "Object.assign(claims, { role });"),
        ("block", "src/auth.ts", CLAIMS % "console.log(claims);\nthis.logger.debug(JSON.stringify(claims));"),
        ("block", "src/auth.ts", CLAIMS % "audit(user);"),
        ("block", "src/auth.ts", CLAIMS % "const short = jwt.sign(claims, secret, { expiresIn: 60 });"),
        ("note", "app/auth.py", ROW % "row.prolong()\n    row.save()"),
        ("note", "app/auth.py", ROW % "db.add(row)\n    prolong(target=row)\n    db.commit()"),
        ("block", "app/auth.py", ROW % "print(row)\n    db.add(row)\n    db.commit()\n    db.refresh(row)"),
        ("note", "src/auth.ts", KEY % "await prolong(sid);"),
        ("block", "src/auth.ts", KEY % "logger.info('in', sid);\n  res.cookie('sid', sid);"),
        ("block", "src/auth.ts", "const row = await prisma.session.create({ data: { token } });\nannounce(row);"),
        ("pass", "app/auth.rb", "body = { sub: user.id }\nbody.merge!(exp: soon)\nJWT.encode(body, KEY)"),
        ("block", "app/auth.rb", "body = { sub: user.id }\nbody.merge!(role: role)\nJWT.encode(body, KEY)"),
        ("flag", "app/auth.rb", "JWT.encode({ **limits, sub: user.id }, KEY)"),
        ("pass", "app/auth.py", "id_token = {'sub': user.id, 'exp': soon}\njwt.encode(id_token, KEY)"),
        ("block", "app/auth.py", "id_token = {'sub': user.id}\njwt.encode(id_token, KEY)"),
        ("pass", "src/auth.ts", "const Base = { expiresAt };\ndb.insert(sessions).values({ ...Base, token });"),
        ("block", "src/auth.ts", "const Base = { userId };\ndb.insert(sessions).values({ ...Base, token });"),
        ("note", "src/auth.ts", "db.insert(sessions).values({ ...Base, token });"),
    ],
)
def test_only_what_was_read_whole_blocks(repo, expected, path, code):
    repo.write({path: code + "\n"})
    assert outcome(repo) == expected


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("redis.set(`session:${sid}`, userId, 'EX', 60);", "redis.set(`session:${sid}`, userId);\nprolong(sid);"),
        ("db.insert(sessions).values({ token, expiresAt });", "db.insert(sessions).values({ token, ...limits() });"),
    ],
)
def test_an_expiry_that_may_have_moved_out_of_sight_is_a_flag(repo, before, after):
    repo.commit({"src/auth.ts": before + "\n"})
    repo.write({"src/auth.ts": after + "\n"})
    assert outcome(repo) == "flag"


@pytest.mark.parametrize(
    ("expected", "code"), [("note", "await sessionRepo.create({ userId, token });"), ("block", OPEN_SESSION)]
)
def test_a_write_through_the_projects_repository_is_a_note(repo, expected, code):
    repo.commit({"src/repositories.ts": "export class SessionsRepository extends Timed {}\n"})
    repo.write({"src/login.ts": code + "\n"})
    assert outcome(repo) == expected
