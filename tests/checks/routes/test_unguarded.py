import time

import pytest

from leadtech_bmad_mcp.checks.routes.authentication import has_authentication
from leadtech_bmad_mcp.project.project import open_project
from leadtech_bmad_mcp.rulebook.subjects import Plan
from leadtech_bmad_mcp.story.reader import read_story
from tests.checks.reach_cases import MANY_FILES
from tests.checks.references.changes import hits_of
from tests.harness import Repo

GUARDED = "export async function POST() { await requireUser(); }"
BARE = "export async function POST() { await save(); }"
NEXT = {f"app/api/{name}/route.ts": GUARDED for name in ("orders", "carts", "tags")}
NEW = "app/api/quotes/route.ts"
STORY = "_bmad-output/implementation-artifacts/1-2-quotes.md"
APP = 'import express from "express";\nimport notes from "./notes";\nconst app = express();\n'
ROUTER = 'import { Router } from "express";\nconst router = Router();\nexport default router;\n'
NOTES = ROUTER + 'router.get("/", requireAuth, (req, res) => 1);\nrouter.post("/", requireAuth, (req, res) => 1);\n'
CONTROLLER = 'import { Controller } from "@nestjs/common";\n@Controller("notes")\nexport class Notes {\n%s\n}'


def details(base, files):
    return [hit.detail for hit in hits_of("backend.unguarded-route", base, files)]


def test_the_message_counts_the_siblings():
    assert details(NEXT, {NEW: BARE}) == [
        "3 of the 4 routes in `app/api/` call `requireUser`; `POST /api/quotes` does not"
    ]


@pytest.mark.parametrize(
    "files",
    [
        {"app/api/auth/login/route.ts": BARE},
        {"app/api/webhooks/stripe/route.ts": BARE},
        {
            NEW: "export const POST = (request) => request.headers.get('key') ? save() : new Response('', { status: 401 });"
        },
        {NEW: "export const POST = (request) => stripe.webhooks.constructEvent(request);"},
        {NEW: 'export { POST } from "some-package";'},
        {NEW: 'import { save } from "../../../save";\n' + BARE, "save.ts": "export const save = () => requireUser();"},
        {NEW: BARE, "middleware.ts": 'export { auth as middleware } from "./auth";'},
        {NEW: BARE, STORY: "1. `POST /api/quotes` is public.\n"},
        {NEW: BARE, STORY: "1. Un visiteur demande un devis sans authentification.\n"},
    ],
)
def test_a_route_that_is_guarded_otherwise_or_open_on_purpose_is_quiet(files):
    assert details(NEXT, files) == []


@pytest.mark.parametrize(
    "more",
    [
        {STORY: "1. Unauthenticated calls to `/api/quotes` get a 401.\n"},
        {STORY: "1. `/api/prices` is public.\n"},
        {NEW: "// TODO: requireUser, or answer 401\n" + BARE},
        {"middleware.ts": 'export default withAuth();\nexport const config = { matcher: "/((?!api|_next).*)" };'},
        {"middleware.ts": 'export default auth((r) => r.nextUrl.pathname.startsWith("/account") && check(r));'},
    ],
)
def test_what_does_not_cover_the_route_does_not_excuse_it(more):
    assert len(details(NEXT, {NEW: BARE} | more)) == 1


def test_a_read_is_compared_with_reads():
    base = dict.fromkeys(NEXT, GUARDED + "\nexport function GET() {}")
    assert details(base, {NEW: "export function GET() {}"}) == []


def test_a_project_with_mostly_open_routes_is_quiet():
    assert details(NEXT | {f"app/api/{name}/route.ts": BARE for name in "abc"}, {NEW: BARE}) == []


def test_a_server_action_is_compared_with_those_of_its_file():
    code = '"use server";\nexport async function pay() { await auth(); }\nexport async function refund() {}'
    assert details({}, {"actions.ts": code}) == [
        "1 of the 2 server actions in `actions.ts` calls `auth`; `refund` does not"
    ]


def test_a_new_express_route_is_covered_by_its_mount():
    grown = {"notes.ts": NOTES + 'router.delete("/:id", (req, res) => drop(req.user.id));'}
    assert (
        "`DELETE /notes/{id}` does not"
        in details({"app.ts": APP + 'app.use("/notes", notes);', "notes.ts": NOTES}, grown)[0]
    )
    assert details({"app.ts": APP + 'app.use("/notes", requireAuth, notes);', "notes.ts": NOTES}, grown) == []


def test_a_guard_taken_from_a_mount_is_one_hit():
    base = {"app.ts": APP + 'app.use("/notes", requireAuth, notes);', "notes.ts": NOTES.replace("requireAuth, ", "")}
    found = details(base, {"app.ts": APP + 'app.use("/notes", notes);'})
    assert found == ["the change takes `requireAuth` away from `GET /notes` and `POST /notes`"]


def test_a_guard_that_moves_to_the_router_is_not_lost():
    base = {"app.ts": APP + 'app.use("/notes", notes);', "notes.ts": NOTES}
    moved = NOTES.replace("requireAuth, ", "").replace("export default", "router.use(requireAuth);\nexport default")
    assert details(base, {"notes.ts": moved}) == []


def test_the_loss_of_a_role_counts_though_sign_in_stays():
    base = {"notes.ts": NOTES.replace('post("/", requireAuth', 'post("/all", requireAuth, requireAdmin')}
    found = details(base, {"notes.ts": NOTES.replace('post("/"', 'post("/all"')})
    assert found == ["the change takes `requireAdmin` away from `POST /all`"]


def test_a_narrowed_matcher_takes_the_guard_away():
    middleware = 'export default withAuth();\nexport const config = { matcher: "%s" };'
    base = {NEW: BARE, "middleware.ts": middleware % "/api/:path*"}
    assert len(details(base, {"middleware.ts": middleware % "/account"})) == 1


def test_a_middleware_that_goes_may_never_have_guarded_the_route():
    middleware = "export async function middleware(request) { if (isPage(request)) await requireUser(); }"
    assert details({NEW: BARE, "middleware.ts": middleware}, {"middleware.ts": None}) == []


def test_a_retired_route_has_lost_its_work_and_no_guard():
    route = "async function renew(key) { if (!key) return fail(401); }\nexport const POST = (key) => renew(key);"
    assert details({NEW: route}, {NEW: "export const POST = () => fail(410);"}) == []


@pytest.mark.parametrize(
    ("body", "count"),
    [("if (!yoga.room) throw new Error('A room is required');", 0), ("return open(cookies().get('id'));", 1)],
)
def test_a_function_is_a_guard_by_what_it_does_whatever_its_name(body, count):
    route = "import { validateSession } from '../../../check';\nexport const POST = () => validateSession();"
    base = dict.fromkeys(NEXT, route) | {"check.ts": f"export function validateSession(yoga) {{ {body} }}"}
    assert len(details(base, {NEW: BARE})) == count


def test_a_method_that_protects_a_record_is_no_guard():
    assert details(dict.fromkeys(NEXT, GUARDED.replace("requireUser", "backups.protect")), {NEW: BARE}) == []


@pytest.mark.parametrize(
    ("start", "body", "count"),
    [
        ("", "await requireUser();", 1),
        ("", "if (pathname.startsWith('/api')) return next(); await requireUser();", 0),
        ("", "if (!pathname.startsWith('/api')) return next(); await requireUser();", 1),
        ("", "if (pathname === '/help') return next(); await requireUser();", 1),
        ("", "if (pathname.startsWith('/api')) await requireUser();", 1),
        ("", "if (!pathname.startsWith('/api')) await requireUser();", 0),
        ("", "if (pathname === '/desk') await requireUser();", 0),
        ("const PUBLIC = ['/help'];", "if (!PUBLIC.includes(pathname)) await requireUser();", 1),
        ("const PUBLIC = ['/api/quotes'];", "if (!PUBLIC.includes(pathname)) await requireUser();", 0),
        ("const PROTECTED = ['/api/quotes'];", "if (PROTECTED.includes(pathname)) await requireUser();", 1),
        ("import { openPaths } from './open';", "if (!openPaths.includes(pathname)) await requireUser();", 0),
    ],
)
def test_a_route_loses_only_a_middleware_that_surely_guarded_its_path(start, body, count):
    middleware = f"{start}\nexport async function middleware({{ nextUrl: {{ pathname }} }}) {{ {body} }}"
    assert len(details({NEW: BARE, "middleware.ts": middleware}, {"middleware.ts": None})) == count


@pytest.mark.parametrize(("decorator", "count"), [("", 1), ("@Roles('admin')", 1), ("@Public()", 0)])
def test_nestjs(decorator, count):
    guarded = "@UseGuards(JwtGuard) @Post() add() {}"
    grown = f"{guarded}\n{decorator} @Delete(':id') drop() {{}}"
    assert len(details({"notes.ts": CONTROLLER % guarded}, {"notes.ts": CONTROLLER % grown})) == count


def test_fastapi():
    base = 'from fastapi import APIRouter\nrouter = APIRouter(prefix="/notes")\n'
    base += '@router.post("/")\ndef add(user=Depends(get_current_user)): ...\n'
    found = details({"notes.py": base}, {"notes.py": base + '@router.delete("/{id}")\ndef drop(id: int): ...\n'})
    assert found == ["1 of the 2 routes in `notes.py` calls `get_current_user`; `DELETE /notes/{id}` does not"]


def test_a_django_view_that_was_written_earlier_is_judged_when_it_gets_a_url():
    views = (
        "".join(f"@login_required\ndef {name}(request): ...\n" for name in ("add", "edit")) + "def drop(request): ...\n"
    )
    urls = 'from . import views\nurlpatterns = [\npath("add/", views.add),\npath("edit/", views.edit),\n%s]\n'
    base = {"notes/__init__.py": "", "notes/views.py": views, "notes/urls.py": urls % ""}
    found = details(base, {"notes/urls.py": urls % 'path("drop/", views.drop),\n'})
    assert found == ["2 of the 3 routes in `notes/views.py` call `login_required`; `/drop` does not"]


@pytest.mark.parametrize(
    ("files", "holds"),
    [
        ({"README.md": "Nothing yet."}, True),
        ({"src/todo.ts": "export const todo = 1;"}, False),
        ({"src/todo.ts": "await requireUser();"}, True),
        ({"src/todo.ts": "export {};", "package.json": '{"dependencies": {"@clerk/nextjs": "6"}}'}, True),
    ],
)
def test_the_condition_authentication(tmp_path, files, holds):
    Repo(tmp_path)
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text)
    assert has_authentication(Plan(open_project(tmp_path), read_story("# Story"))) is holds


def test_routers_are_compared_though_no_app_is_in_sight():
    assert len(details({"notes.ts": NOTES}, {"tags.ts": NOTES.replace("requireAuth, ", "")})) == 1
    assert details({"notes.ts": NOTES}, {"health.ts": NOTES.replace("requireAuth, ", "")}) == []


def test_a_router_is_judged_when_it_is_first_mounted():
    app = 'import tags from "./tags";\n' + APP + 'app.use("/notes", notes);\n'
    base = {"app.ts": app, "notes.ts": NOTES, "tags.ts": NOTES.replace("requireAuth, ", "")}
    assert "`POST /tags` do not" in details(base, {"app.ts": app + 'app.use("/tags", tags);'})[0]


def test_several_open_reads_beside_one_guarded_read_are_a_design():
    reads = "".join(f'router.get("/{name}", (req, res) => 1);\n' for name in ("new", "top"))
    assert details({"notes.ts": NOTES}, {"notes.ts": NOTES + reads}) == []


def test_routes_that_come_together_are_siblings_where_the_older_ones_are_open():
    older = {f"app/api/{name}/route.ts": BARE for name in ("polls", "votes", "likes")}
    assert details(older, NEXT | {NEW: BARE}) == [
        "3 of the 4 routes in this change call `requireUser`; `POST /api/quotes` does not"
    ]
    assert notes(MANY_FILES | older, NEXT | {NEW: BARE}) == [False]
    assert details(older, NEXT | {NEW: BARE.replace("POST", "GET")}) == []


OPEN_READS = {f"app/api/{name}/route.ts": "export function GET() {}" for name in ("prices", "regions")}


@pytest.mark.parametrize(
    ("method", "body", "is_note"),
    [
        ("GET", "return db.colour.findMany();", True),
        ("GET", "return db.invoice.findMany();", False),
        ("GET", "return fetch(GEOCODER + process.env.GEOCODER_API_KEY);", False),
        ("GET", "return fetch(OWN_BACKEND);", True),
        ("GET", "return Response.json({ hasSecret: true });", True),
        ("POST", "return Response.json({}, { status: 501 });", True),
        ("POST", "return db.colour.create({ data });", False),
    ],
)
def test_beside_other_open_routes_it_takes_private_data_a_write_or_a_paid_call(method, body, is_note):
    guarded = {f"app/api/shop/{name}/route.ts": GUARDED.replace("POST", method) for name in "abc"}
    added = {"app/api/shop/d/route.ts": f"export async function {method}() {{ {body} }}"}
    assert [hit.note for hit in hits_of("backend.unguarded-route", MANY_FILES | guarded | OPEN_READS, added)] == [
        is_note
    ]
    assert [hit.note for hit in hits_of("backend.unguarded-route", guarded, added)] == [False]


def test_the_only_open_route_may_not_read_a_store():
    added = {NEW: "export async function GET() { return db.colour.findMany(); }"}
    assert [hit.note for hit in hits_of("backend.unguarded-route", MANY_FILES | NEXT, added)] == [False]


def test_a_guard_that_moves_out_of_sight_is_not_lost():
    notes = 'const { isUser } = require("./gates");\n' + ROUTER + 'router.post("/", isUser, (req, res) => 1);\n'
    gate = "const isUser = (req, res, next) => (req.user ? next() : res.sendStatus(401));\nmodule.exports = { isUser };"
    base = {"app.ts": APP + 'app.use("/notes", notes);', "notes.ts": notes, "gates.js": gate}
    assert details(base, {"gates.js": 'const { isUser } = require("gates");\nmodule.exports = { isUser };'}) == []


@pytest.mark.parametrize(("status", "count"), [(401, 1), (403, 0)])
def test_siblings_that_only_forbid_some_records_do_not_sign_the_caller_in(status, count):
    refusing = f"export const POST = (request) => (fits(request) ? save() : new Response('', {{ status: {status} }}));"
    assert len(details(dict.fromkeys(NEXT, refusing), {NEW: BARE})) == count


@pytest.mark.parametrize(
    ("check", "count"), [("", 1), ("await requireRole('editor');", 0), ("if (!user.isAdmin) return refuse();", 0)]
)
def test_a_route_that_only_signs_in_is_held_to_the_role_check_of_its_siblings(check, count):
    base = dict.fromkeys(NEXT, GUARDED.replace("requireUser()", "requireRole('editor')"))
    found = details(base, {NEW: f"export async function POST() {{ const user = await requireUser(); {check} }}"})
    assert found == count * ["3 of the 3 others like it in `app/api/` have `requireRole`; `POST /api/quotes` does not"]


@pytest.mark.parametrize(("parameter", "count"), [("workspaceId", 1), ("userId", 0)])
def test_a_route_that_takes_a_workspace_is_held_to_the_tenant_guard_of_its_siblings(parameter, count):
    guarded = "".join(f"@UseGuards(JwtGuard, TenantGuard) @Get('{name}') {name}() {{}}\n" for name in "abc")
    grown = f"{guarded}@UseGuards(JwtGuard) @Get('d') d({parameter}) {{}}"
    assert len(details({"notes.ts": CONTROLLER % guarded}, {"notes.ts": CONTROLLER % grown})) == count


PAGE_MIDDLEWARE = "export default auth((request) => request.auth || Response.redirect('/login'));"
SIGNED_IN = "export async function POST() { await auth(); await save(); }"
CHECKING = {f"app/api/shelf{number}/route.ts": SIGNED_IN for number in range(6)}


def test_a_middleware_that_no_handler_relies_on_is_not_a_routes_guard():
    base = CHECKING | {"middleware.ts": PAGE_MIDDLEWARE}
    assert details(base, {NEW: BARE}) == ["6 of the 7 routes in `app/api/` call `auth`; `POST /api/quotes` does not"]
    assert details(base, {"app/api/shelf0/route.ts": BARE}) == ["the change takes `auth` away from `POST /api/shelf0`"]


@pytest.mark.parametrize(
    "more",
    [
        {"middleware.ts": "export default auth((request) => request.auth || new Response('', { status: 401 }));"},
        {f"app/api/tray{number}/route.ts": BARE for number in range(3)},
    ],
)
def test_a_middleware_that_guards_handlers_is_enough(more):
    base = CHECKING | {"middleware.ts": PAGE_MIDDLEWARE} | more
    assert details(base, {NEW: BARE}) == []
    assert details(base, {"app/api/shelf0/route.ts": BARE}) == []


def test_a_global_guard_against_csrf_signs_nobody_in():
    guarded = "@UseGuards(SessionGuard) @Post('a') a() {}\n@UseGuards(SessionGuard) @Post('b') b() {}\n"
    base = {"src/main.ts": "app.useGlobalGuards(new CsrfGuard());", "src/notes.ts": CONTROLLER % guarded}
    [detail] = details(base, {"src/notes.ts": CONTROLLER % (guarded + "@Post('c') c() { this.store.clear(); }")})
    assert "`POST /notes/c` does not" in detail


def test_a_tenants_filter_is_no_guard():
    base = NEXT | {"scope.ts": "export const withTenant = (column, id) => eq(column, id);"}
    route = "import { withTenant } from '../../../scope';\nexport const POST = () => save(withTenant(a, b));"
    assert len(details(base, {NEW: route})) == 1


@pytest.mark.parametrize(("inner_check", "count"), [("await requireUser();", 1), ("await requirePermission();", 0)])
def test_a_lost_permission_counts_unless_a_callee_checks_one(inner_check, count):
    route = "import { open } from '../../../store';\nexport async function POST() { %s await open(); }"
    base = {"store.ts": f"export async function open() {{ {inner_check} }}", NEW: route % "await requirePermission();"}
    assert len(details(base, {NEW: route % ""})) == count


def test_a_router_in_two_apps_is_compared_with_itself_in_each():
    guarded = APP + 'app.use(requireAuth);\napp.use("/notes", notes);\n'
    base = {
        "app.ts": guarded + 'app.get("/me", requireUser, (req, res) => 1);\n',
        "preview.ts": APP + 'app.use("/notes", notes);\n',
        "notes.ts": NOTES.replace("requireAuth, ", ""),
    }
    assert details(base, {"app.ts": guarded}) == []


EDGE = "Deno.serve(async (req) => {\n  %s\n  const { id } = await req.json();\n  await admin.from('notes').delete().eq('id', id);\n});"
ADMIN = "const admin = createClient(url, Deno.env.get('SUPABASE_SERVICE_ROLE_KEY'));\n"
SIGNED_IN = "const user = await admin.auth.getUser(token);"
EDGE_BASE = {
    "supabase/functions/add-note/index.ts": ADMIN + EDGE % SIGNED_IN,
    "supabase/functions/_shared/admin.ts": "export " + ADMIN,
    "supabase/functions/_shared/gate.ts": "export const gate = (req) => known(req) || fail(401);",
}
EDGE_PATH = "supabase/functions/drop-note/index.ts"


@pytest.mark.parametrize("start", [ADMIN, "import { admin } from '../_shared/admin.ts';\n"])
def test_an_edge_function_with_the_service_role_must_check_its_caller(start):
    assert details(EDGE_BASE, {EDGE_PATH: start + EDGE % ""}) == [
        "1 of the 2 functions in `supabase/functions/` checks the caller; "
        "`drop-note` does not, and it has the service role"
    ]


def test_an_edge_function_that_loses_its_check_is_reported():
    base = EDGE_BASE | {EDGE_PATH: ADMIN + EDGE % SIGNED_IN}
    assert len(details(base, {EDGE_PATH: ADMIN + EDGE % ""})) == 1


@pytest.mark.parametrize(
    "code",
    [
        ADMIN + EDGE % SIGNED_IN,
        ADMIN + EDGE % "// Public: anyone may drop a note.",
        "import { gate } from '../_shared/gate.ts';\n" + ADMIN + EDGE % "gate(req);",
        ADMIN.replace("SERVICE_ROLE", "ANON") + EDGE % "",
        ADMIN + "Deno.serve(() => purge());",
    ],
)
def test_an_edge_function_that_checks_or_needs_no_check_is_quiet(code):
    assert details(EDGE_BASE, {EDGE_PATH: code}) == []


def controller(name, methods):
    return f'import {{ Controller }} from "@nestjs/common";\n@Controller("{name}")\nexport class C {{\n{methods}\n}}'


ROLES_APP = {
    "src/app.module.ts": "const providers = [{ provide: APP_GUARD, useClass: JwtGuard }, { provide: APP_GUARD, useClass: RolesGuard }];",
    "src/rooms.ts": controller("rooms", "\n".join(f'@Post("{n}") @Roles("host") {n}() {{}}' for n in "abc")),
}


@pytest.mark.parametrize(
    ("method", "count"),
    [
        ("@Post() add() { return this.adminService.add(); }", 1),
        ('@Post() @Roles("host") add() {}', 0),
        ('@Post("me") add() {}', 0),
        ('@Post() add(user) { if (user.role !== "host") throw new Error(); }', 0),
        ("@Get() list() {}", 0),
    ],
)
def test_a_global_roles_guard_checks_no_role_without_its_decorator(method, count):
    assert len(details(ROLES_APP, {"src/keys.ts": controller("keys", method)})) == count


def test_an_open_route_is_held_to_the_rate_limiters_of_its_siblings():
    limited = "export async function POST() { await %sLimiter.limit(); }"
    base = {f"app/api/auth/{name}/route.ts": limited % name for name in ("login", "signup", "otp")}
    assert details(base, {"app/api/auth/reset-password/route.ts": BARE}) == [
        "3 of the 3 others like it in `app/api/auth/` have a rate limiter; `POST /api/auth/reset-password` does not"
    ]
    assert details(base, {"app/api/auth/reset-password/route.ts": limited % "reset"}) == []
    assert details(base, {"app/api/auth/logout/route.ts": BARE}) == []
    base = {f"app/api/forms/{name}/route.ts": limited % name for name in ("quote", "review", "survey")}
    assert len(details(base, {"app/api/forms/rename/route.ts": BARE})) == 1
    assert details(base, {"app/api/forms/rename/route.ts": GUARDED}) == []


def test_a_client_that_another_service_may_refuse_is_no_guard():
    user = 'import { quote } from "../../../carrier";\nexport async function POST() { await quote(); }'
    base = {f"app/api/{name}/route.ts": user for name in ("orders", "carts", "tags")}
    base["carrier.ts"] = (
        "export async function quote() { await send(); }\n"
        'async function send() { if ((await fetch(url)).status === 401) throw new Error("Unauthorized"); }'
    )
    assert details(base, {NEW: BARE}) == []


def test_a_class_of_services_is_not_the_siblings_guard():
    service = "class MailService:\n    def send(self):\n        self.auth_client.open()\n"
    base = 'from fastapi import APIRouter\nfrom mail import MailService\nrouter = APIRouter(prefix="/notes")\n'
    base += '@router.post("/")\ndef add():\n    MailService()\n'
    grown = base + '@router.delete("/{id}")\ndef drop(id: int): ...\n'
    assert details({"mail.py": service, "notes.py": base}, {"notes.py": grown}) == []


def test_a_check_against_csrf_is_no_guard():
    app = APP + 'function csrf(req, res) { res.status(403); }\napp.use(csrf);\napp.use("/notes", notes);'
    added = NOTES + 'router.post("/share", (req, res) => share());\n'
    assert len(details({"app.ts": app, "notes.ts": NOTES}, {"notes.ts": added})) == 1


def test_a_route_whose_handler_cannot_be_read_can_lose_its_guard():
    route = ROUTER + 'router.post("/", %shandlers.add);\n'
    base = {"app.ts": APP + 'app.use("/notes", notes);', "notes.ts": route % "requireAuth, "}
    assert details(base, {"notes.ts": route % ""}) == ["the change takes `requireAuth` away from `POST /notes`"]


def test_a_guard_that_a_factory_of_routers_is_given_counts():
    factory = 'import { Router } from "express";\nexport default function make(requireAuth) {\nconst router = Router();\n%sreturn router;\n}'
    guarded = 'router.post("/", requireAuth, (req, res) => save());\n'
    base = {"notes.ts": factory % guarded}
    assert details(base, {"notes.ts": factory % guarded.replace("requireAuth, ", "")}) == [
        "the change takes `requireAuth` away from `POST /`"
    ]


def test_a_controller_that_a_function_makes_for_itself_is_read():
    plugin = (
        'import { FastifyInstance } from "fastify";\nclass NoteController { add() { save(); } }\n'
        "export function routes(app: FastifyInstance) {\nconst notes = new NoteController();\n"
        'app.post("/notes", { preHandler: [app.authenticate] }, notes.add.bind(notes));\n%s}'
    )
    added = 'app.post("/drafts", notes.add.bind(notes));\n'
    assert len(details({"notes.ts": plugin % ""}, {"notes.ts": plugin % added})) == 1


@pytest.mark.parametrize(
    ("read", "is_note"),
    [
        ("db.salary.findMany()", False),
        ("(supabase = await createClient()).from('salary')", True),
    ],
)
def test_a_read_that_the_databases_policies_govern_is_a_note(read, is_note):
    base = {path: text.replace("POST", "GET") for path, text in NEXT.items()}
    base["supabase/migrations/1_salary.sql"] = "alter table salary enable row level security;"
    hits = hits_of("backend.unguarded-route", base, {NEW: f"export async function GET() {{ return {read}; }}"})
    assert [hit.note for hit in hits] == [is_note]


@pytest.mark.parametrize(
    ("decorator", "count"),
    [
        ("export const Crew = () => applyDecorators(UseGuards(JwtGuard));", 0),
        ("export const Crew = () => UseGuards(JwtGuard);", 0),
        (
            "export function Crew() { const all = []; all.push(UseGuards(JwtGuard)); return applyDecorators(...all); }",
            0,
        ),
        ("export const Crew = () => applyDecorators(HttpCode(200));", 1),
    ],
)
def test_a_decorator_that_applies_a_guard_is_one(decorator, count):
    controller = 'import { Crew } from "./crew";\n' + CONTROLLER
    routes = "".join(f'@UseGuards(JwtGuard) @Post("{name}") {name}() {{ save(); }}\n' for name in "abc")
    base = {"crew.ts": decorator, "notes.ts": controller % routes}
    assert len(details(base, {"notes.ts": controller % (routes + '@Crew() @Post("d") d() { save(); }')})) == count
    assert len(details(base, {"notes.ts": controller % routes.replace("UseGuards(JwtGuard)", "Crew()", 1)})) == count


@pytest.mark.parametrize(
    ("policies", "write", "is_note"),
    [
        ("alter table notes enable row level security;", "const client = await createClient();", True),
        ("", "const client = await createClient();", False),
        ("alter table notes enable row level security;", "const client = createAdminClient();", False),
        ("alter table notes enable row level security;", "const client = await createClient(); sendMail();", False),
    ],
)
def test_a_write_is_left_to_the_policies_only_if_it_has_no_power_of_its_own(policies, write, is_note):
    base = MANY_FILES | NEXT | {"supabase/migrations/1_notes.sql": policies}
    route = f"export async function POST() {{ {write} await client.from('notes').delete(); }}"
    assert [hit.note for hit in hits_of("backend.unguarded-route", base, {NEW: route})] == [is_note]


@pytest.mark.parametrize("padding", [{}, MANY_FILES])
@pytest.mark.parametrize(
    ("path", "for_members", "is_note"),
    [
        ("quotes", {"app/api/likes/route.ts": GUARDED}, True),
        ("admin/quotes", {"app/api/likes/route.ts": GUARDED}, False),
        ("quotes", {}, True),
    ],
)
def test_the_role_check_of_other_resources_is_only_a_hint_unless_the_path_names_a_role(
    path, for_members, is_note, padding
):
    base = padding | for_members | dict.fromkeys(NEXT, GUARDED.replace("requireUser", "requireRole"))
    hits = hits_of("backend.unguarded-route", base, {f"app/api/{path}/route.ts": GUARDED})
    assert [hit.note for hit in hits] == [is_note]


def test_siblings_that_are_left_to_the_policies_do_not_excuse_the_service_role():
    as_caller = "export async function POST() { const client = await createClient(); await client.rpc('tidy'); }"
    base = MANY_FILES | NEXT | {f"app/api/{name}/route.ts": as_caller for name in ("pins", "flags")}
    base["supabase/migrations/1_notes.sql"] = "alter table notes enable row level security;"
    hits = hits_of("backend.unguarded-route", base, {NEW: as_caller.replace("createClient", "createAdminClient")})
    assert [hit.note for hit in hits] == [False]


@pytest.mark.parametrize(
    ("condition", "method", "count"),
    [("request.method !== 'GET'", "GET", 0), ("request.method !== 'GET'", "POST", 1), ("isLive", "GET", 1)],
)
def test_a_read_loses_nothing_with_a_middleware_that_guarded_writes(condition, method, count):
    middleware = "export async function middleware(request) { %s }"
    base = {NEW: BARE.replace("POST", method), "middleware.ts": middleware % f"if ({condition}) await requireUser();"}
    assert len(details(base, {"middleware.ts": middleware % "return next();"})) == count


def notes(base, files):
    return [hit.note for hit in hits_of("backend.unguarded-route", base, files)]


LISTS = {f"src/{name}.ts": controller(name, "@UseGuards(JwtGuard) @Get() list() {}") for name in ("huts", "trails")}


@pytest.mark.parametrize("padding", [{}, MANY_FILES])
def test_the_first_open_route_is_a_red_flag_whatever_it_does(padding):
    assert notes(padding | LISTS, {"src/peaks.ts": controller("peaks", "@Get() list() { return []; }")}) == [False]


def test_an_open_read_that_is_written_with_guarded_routes_is_a_red_flag_if_it_is_the_first():
    methods = "@UseGuards(JwtGuard) @Get() list() {}\n@Get(':name') show() { return this.peakService.find(); }"
    assert notes(LISTS, {"src/peaks.ts": controller("peaks", methods)}) == [False]


@pytest.mark.parametrize(
    ("older", "is_note"), [({}, False), ({"app/api/polls/route.ts": BARE}, False), (OPEN_READS, True)]
)
def test_an_open_read_beside_a_guarded_write_is_a_red_flag_where_all_other_reads_are_guarded(older, is_note):
    base = {f"app/api/shop/{name}/route.ts": GUARDED.replace("POST", "GET") for name in "abc"}
    added = {"app/api/shop/d/route.ts": f"{GUARDED}\nexport function GET() {{ return db.colour.findMany(); }}"}
    assert notes(base | older, added) == [is_note]


def test_a_read_that_loses_its_last_guard_is_a_red_flag_beside_open_reads_too():
    base = MANY_FILES | OPEN_READS | {NEW: GUARDED.replace("POST", "GET")}
    assert notes(base, {NEW: BARE.replace("POST", "GET")}) == [False]


@pytest.mark.parametrize(
    ("start", "method", "count"),
    [
        ("// Public: the shop window shows these.\n", "GET", 1),
        ("// Public: the shop window shows these.\n", "DELETE", 1),
        ("// Public: the shop window shows these.\n\n", "GET", 0),
        ("// Public: the shop window shows these.\n\n", "DELETE", 1),
    ],
)
def test_a_comment_excuses_its_own_route_and_a_header_only_reads(start, method, count):
    added = f'{start}router.get("/", (req, res) => 1);\nrouter.{method.lower()}("/:id", (req, res) => 1);\n'
    base = {"notes.ts": NOTES + 'router.get("/:id", requireAuth, (req, res) => 1);\n'}
    found = details(base, {"tags.ts": ROUTER + added})
    assert [detail.partition("; ")[2] for detail in found] == count * [f"`{method} /{{id}}` does not"]


@pytest.mark.parametrize(("last_guard", "is_note"), [("requireAdmin", False), ("requireAuth", True)])
def test_a_write_needs_the_role_check_that_all_other_writes_of_its_file_have(last_guard, is_note):
    route = 'router.delete("/%s/:id", %s, (req, res) => drop());\n'
    routes = ROUTER + "".join(route % (name, "requireAdmin") for name in "abc") + route % ("d", last_guard)
    assert notes(MANY_FILES | {"huts.ts": routes}, {"huts.ts": routes + route % ("e", "requireAuth")}) == [is_note]


@pytest.mark.parametrize(
    ("body", "count"),
    [
        ("if (pathname.startsWith('/help')) return NextResponse.next(); await requireUser();", 0),
        ("if (pathname.startsWith('/help')) { return; } await requireUser(); go(new URL('/start', base));", 0),
        ("if (pathname.startsWith('/api/quotes')) return NextResponse.next(); await requireUser();", 0),
        ("if (pathname.startsWith('/api')) return NextResponse.next(); await requireUser();", 1),
        ("if (isAsset || pathname.startsWith('/api/')) return NextResponse.next(); await requireUser();", 1),
        ("if (pathname.startsWith('/api') && hasKey) return NextResponse.next(); await requireUser();", 0),
        ("await requireUser(); if (pathname.startsWith('/api')) return NextResponse.next();", 0),
        ("if (pathname.startsWith('/help')) return; if (pathname.startsWith('/desk')) await requireUser();", 1),
    ],
)
def test_a_middleware_that_lets_some_paths_pass_guards_the_rest(body, count):
    middleware = f"export async function middleware({{ nextUrl: {{ pathname }} }}) {{ {body} }}"
    assert len(details(NEXT | {"middleware.ts": middleware}, {NEW: BARE})) == count


def test_a_long_comment_in_a_middleware_is_read_in_linear_time():
    comment = "/*\n" + "import x\n" * 12_000 + "path" * 20_000 + "*/\n"
    base = {NEW: BARE, "middleware.ts": comment + "export async function middleware() { await requireUser(); }"}
    start = time.process_time()
    assert len(details(base, {"middleware.ts": None})) == 1
    assert time.process_time() - start < 10


def test_a_comment_above_an_open_controller_speaks_for_all_its_routes():
    code = "// Public: the map shows these.\n" + controller("peaks", "@Get() list() {}\n@Get(':id') show() {}")
    assert notes(LISTS, {"src/peaks.ts": code}) == []


@pytest.mark.parametrize(
    ("path", "body", "is_note"),
    [
        ("d", "db.wish.create({ email })", True),
        ("d", "db.wish.deleteMany()", False),
        ("d/[id]", "db.wish.create({ email })", False),
        ("admin", "db.wish.create({ email })", False),
    ],
)
def test_beside_other_open_writes_one_that_only_adds_a_record_is_a_note(path, body, is_note):
    base = {f"app/api/shop/{name}/route.ts": GUARDED for name in "abc"} | {"app/api/polls/route.ts": BARE}
    added = {f"app/api/shop/{path}/route.ts": f"export async function POST() {{ await {body}; }}"}
    assert notes(base, added) == [is_note]


def test_an_action_that_tests_its_callers_role_is_guarded():
    start = '"use server";\nexport async function pay() { await auth(); }\n'
    tests_role = "export async function refund() { const user = await who(); if (!user || user.role < 2) return; }"
    assert details({"actions.ts": start}, {"actions.ts": start + tests_role}) == []


def test_the_callers_own_record_needs_no_role():
    router = ROUTER + 'router.get("/me", (req, res) => 1);\nrouter.post("/", (req, res) => 1);\n'
    base = {"app.ts": APP + 'app.use("/notes", requireAuth, requireAdmin, notes);', "notes.ts": router}
    found = details(base, {"app.ts": APP + 'app.use("/notes", requireAuth, notes);'})
    assert found == ["the change takes `requireAdmin` away from `POST /notes`"]


@pytest.mark.parametrize(("step", "count"), [("requireUser()", 0), ("trace()", 1)])
def test_a_guard_may_move_to_the_client_that_builds_an_action(step, count):
    base = {
        "client.ts": f"export const client = start.use(async () => {{ await {step}; }});",
        "actions.ts": '"use server";\nexport async function pay() { await requireUser(); await save(); }',
    }
    built = '"use server";\nimport { client } from "./client";\nexport const pay = client.schema(form).action(() => save());'
    assert len(details(base, {"actions.ts": built})) == count


@pytest.mark.parametrize(("source", "count"), [("process.env.OWNER", 1), ("cookies().get('id')", 0)])
def test_a_current_user_from_the_environment_is_no_guard(source, count):
    base = NEXT | {"who.ts": f"export function getCurrentUser() {{ return {source}; }}"}
    route = "import { getCurrentUser } from '../../../who';\nexport const POST = () => save(getCurrentUser());"
    assert len(details(base, {NEW: route})) == count
