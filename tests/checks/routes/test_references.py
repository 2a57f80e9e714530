import pytest

from tests.checks.reach_cases import MANY_FILES
from tests.checks.references.changes import hits_of

PAGE = "export default function Page() {}"
NEXT = {
    "app/page.tsx": PAGE,
    "app/(shop)/orders/[id]/page.tsx": PAGE,
    "app/api/orders/route.ts": "export function GET() {}",
    "app/api/orders/[id]/route.ts": "export function PATCH() {}",
}
SERVER = 'import express from "express";\nconst app = express();\napp.get("/api/orders/:id", (req, res) => 1);\n'


def details(rule, base, files):
    return [hit.detail for hit in hits_of(rule, base, files)]


def missing(base, files):
    return details("backend.missing-route", base, files)


@pytest.mark.parametrize(
    ("call", "detail"),
    [
        ('fetch("/api/invoices")', "no route answers `GET /api/invoices`"),
        ('fetch("/api/v2/orders")', "no route answers `GET /api/v2/orders`; the server has `GET /api/orders`"),
        (
            "navigator.sendBeacon(`/api/orders/${id}`)",
            "`POST /api/orders/{…}` is sent, but `app/api/orders/[id]/route.ts` takes only PATCH there",
        ),
    ],
)
def test_a_wrong_path_or_method_is_named(call, detail):
    assert missing(NEXT, {"lib/a.ts": call}) == [detail]


@pytest.mark.parametrize(
    "more",
    [
        {"next.config.js": 'module.exports = { rewrites: () => [{ source: "/api/:path*", destination: other }] };'},
        {"app/api/[...all]/route.ts": "export const { GET } = handlers;"},
        {"backend/pom.xml": "<project/>"},
        {"app/api/invoices/route.ts": "export function GET( {"},
    ],
)
def test_an_open_set_of_routes_is_quiet(more):
    assert missing(NEXT | more, {"lib/a.ts": 'fetch("/api/invoices")'}) == []


def test_a_deleted_route_points_at_its_caller():
    hits = hits_of(
        "backend.missing-route", NEXT | {"lib/a.ts": '\nfetch("/api/orders")'}, {"app/api/orders/route.ts": None}
    )
    assert [(hit.path, hit.line) for hit in hits] == [("lib/a.ts", 2)]


def test_the_only_route_of_a_server_is_missed_too():
    base = {"api/app.ts": SERVER, "web/a.ts": "fetch(`/api/orders/${id}`)"}
    assert "is still called" in missing(base, {"api/app.ts": SERVER.partition("app.get")[0]})[0]


def test_a_call_that_was_broken_before_is_not_new():
    assert (
        missing(NEXT | {"lib/a.ts": 'fetch("/api/x");'}, {"lib/a.ts": 'fetch("/api/orders");\nfetch("/api/x");'}) == []
    )


@pytest.mark.parametrize(("path", "count"), [("orders/${id}", 0), ("api/orders/1", 0), ("invoices", 1), ("orders", 1)])
def test_a_base_url_from_the_environment_may_hold_the_prefix(path, count):
    assert (
        len(missing({"api/app.ts": SERVER}, {"web/a.ts": "fetch(`${import.meta.env.VITE_API_URL}/" + path + "`)"}))
        == count
    )


def test_a_proxy_may_strip_a_prefix():
    base = {"api/app.ts": SERVER.replace("/api", "")}
    call = {"web/a.ts": 'fetch("/api/orders/1")'}
    assert len(missing(base, call)) == 1
    assert (
        missing(base | {"web/vite.config.ts": "export default { proxy: { '/api': { target, rewrite } } };"}, call) == []
    )


@pytest.mark.parametrize("start", ["", "${import.meta.env.VITE_API_URL}"])
def test_a_proxy_may_strip_a_prefix_with_a_version(start):
    base = {"api/app.ts": SERVER.replace("/api", "")}
    proxy = {"web/vite.config.ts": "export default { proxy: { '/api/v1': { target, rewrite } } };"}
    call = {"web/a.ts": f"fetch(`{start}/api/v1/orders/1`);"}
    assert len(missing(base, call)) == 1
    assert missing(base | proxy, call) == []


def test_a_plain_proxy_hides_nothing():
    base = {"api/app.ts": SERVER, "web/vite.config.ts": "export default { proxy: { '/api': { target } } };"}
    assert len(missing(base, {"web/a.ts": 'fetch("/api/invoices"); fetch("/maps/tiles");'})) == 1


@pytest.mark.parametrize(
    ("code", "count"),
    [
        ('<a href="/order/1" />', 1),
        ("router.push(`/shop/orders/${id}`)", 1),
        ('NextResponse.redirect(new URL("/login", request.url))', 1),
        ("`${process.env.NEXT_PUBLIC_SITE_URL}/order/${id}`", 1),
        ("<a href={`/orders/${id}?tab=1#top`} />", 0),
        ('<a href="/terms.pdf" />', 0),
        ('<a href="https://example.com/a" />', 0),
        ('new URL("/login", provider)', 0),
    ],
)
def test_a_link_needs_a_page(code, count):
    assert (
        len(
            hits_of(
                "common.dangling-reference",
                NEXT,
                {"app/a.tsx": f"export const a = (id, router, NextResponse, request, provider) => {code};"},
            )
        )
        == count
    )


def test_a_link_may_leave_out_the_locale():
    base = {"app/[locale]/page.tsx": PAGE, "app/[locale]/cart/page.tsx": PAGE}
    links = 'export const a = [{ href: "/cart" }, { href: "/fr/cart" }, { href: "/basket" }];'
    assert details("common.dangling-reference", base, {"a.ts": links}) == ["no page answers the link to `/basket`"]


def test_a_deleted_expo_screen_points_at_its_link():
    base = {
        "app/_layout.tsx": PAGE,
        "app/index.tsx": 'export default () => <a href="/(tabs)/cart" />;',
        "app/(tabs)/cart.tsx": PAGE,
    }
    assert details("common.dangling-reference", base, {"app/(tabs)/cart.tsx": None}) == [
        "no page answers the link to `/cart`"
    ]


@pytest.mark.parametrize(
    ("base", "files", "count"),
    [
        (NEXT, {"app/(admin)/orders/[id]/page.tsx": PAGE}, 1),
        (NEXT, {"app/@modal/(.)orders/[id]/page.tsx": PAGE}, 0),
        ({"app/_layout.tsx": PAGE, "app/cart.tsx": PAGE}, {"app/cart/index.tsx": PAGE}, 1),
        ({"app/_layout.tsx": PAGE, "app/cart.tsx": PAGE}, {"app/cart.web.tsx": PAGE, "app/(a)/cart.tsx": PAGE}, 0),
        ({"a.ts": SERVER}, {"a.ts": SERVER + 'app.get("/api/orders/:key", (req, res) => 2);'}, 1),
        ({"a.ts": SERVER}, {"a.ts": SERVER + 'app.put("/api/orders/:id", (req, res) => 2);'}, 0),
        ({"a.ts": SERVER}, {"b.ts": SERVER}, 0),
        (
            {},
            {"a.py": 'from fastapi import FastAPI\napp = FastAPI()\n@app.get("/a")\n@app.get("/a/")\ndef a(): ...'},
            0,
        ),
        ({}, {"a.ts": SERVER.replace("=> 1", "=> next()") + 'app.get("/api/orders/:id", (req, res) => 2);'}, 0),
    ],
)
def test_a_route_declared_twice(base, files, count):
    assert len(hits_of("common.duplicate-definition", base, files)) == count


@pytest.mark.parametrize(("body", "count"), [("checkHmac(request)", 0), ("1 // TODO: signature\n", 1)])
@pytest.mark.parametrize(
    "route",
    [
        {
            "src/app.ts": 'import express from "express";\nimport { paid } from "../pay";\nconst app = express();\napp.post("/webhook", paid);'
        },
        {
            "app/webhook/route.ts": 'import { paid } from "../../pay";\nexport async function POST(request) { await paid(request); }'
        },
    ],
)
def test_a_webhook_is_verified_by_the_handler_that_it_imports(route, body, count):
    handler = {"pay.ts": f"export function paid(request) {{ return {body}; }}"}
    assert len(hits_of("backend.unverified-webhook", handler, route)) == count


@pytest.mark.parametrize(("body", "count"), [("orderSchema.parse(body)", 0), ("JSON.parse(body)", 1)])
def test_a_body_is_validated_by_the_service_that_gets_it(body, count):
    controller = """
        import { Controller } from "@nestjs/common";
        import { Orders } from "./orders";
        @Controller("orders") export class OrdersController {
          constructor(private readonly orders: Orders) {}
          @Post() add(@Body() body: any) { return this.orders.add(body); }
        }"""
    service = {"orders.ts": f"export class Orders {{ add(body) {{ return {body}; }} }}"}
    assert len(hits_of("backend.unvalidated-body", service, {"controller.ts": controller})) == count


@pytest.mark.parametrize(
    ("url", "is_note"), [("/reports", True), ("/shop/orders/${id}", False), ("/order/${id}", False)]
)
def test_a_link_ahead_to_a_later_story_is_a_note(url, is_note):
    sprint = {"_bmad-output/implementation-artifacts/sprint-status.yaml": "development_status:\n  2-1-next: backlog\n"}
    hits = hits_of(
        "common.dangling-reference", NEXT | sprint, {"a.ts": f"export const a = (id) => ({{ href: `{url}` }});"}
    )
    assert [hit.note for hit in hits] == [is_note]


@pytest.mark.parametrize(("listed", "count"), [('"/pricing"', 1), ('"/api/webhooks/"', 0), ("...others", 0)])
def test_a_webhook_must_be_on_the_middlewares_list(listed, count):
    middleware = f"""
        const PUBLIC_PATHS = ["/login", {listed}];
        export function middleware(request) {{
          if (!isListed(PUBLIC_PATHS, request) && !request.cookies.has("id")) return redirect("/login");
        }}"""
    route = {"app/api/webhooks/shop/route.ts": "export function POST() {}"}
    assert len(hits_of("common.unwired-code", NEXT | {"middleware.ts": middleware}, route)) == count


def test_a_wrong_constant_is_one_hit_at_the_constant():
    user = 'import { ORDER } from "./paths";\nexport const link = { href: ORDER };'
    base = NEXT | {"paths.ts": 'export const ORDER = "/orders/1";', "a.ts": user, "b.ts": user}
    hits = hits_of("common.dangling-reference", base, {"paths.ts": 'export const ORDER = "/shop/cart";'})
    assert [(hit.path, hit.text) for hit in hits] == [("paths.ts", "/shop/cart")]


def test_an_unmounted_router_is_named_only_for_its_own_paths():
    router = (
        'import { Router } from "express";\nexport const r = Router();\nr.get("/:id", show);\nr.get("/tags", list);'
    )
    found = missing({"api/app.ts": SERVER, "api/r.ts": router}, {"a.ts": 'fetch("/api/tags");\nfetch("/api/notes");'})
    assert found == [
        "no route answers `GET /api/tags`; `api/r.ts` has `GET /tags`, but no app mounts it",
        "no route answers `GET /api/notes`",
    ]


def test_a_folder_called_app_is_no_site_in_another_frameworks_package():
    base = {"package.json": '{"dependencies": {"@angular/core": "19"}}', "src/app/cart/page.ts": PAGE}
    assert (
        details("common.dangling-reference", base, {"src/app/menu.ts": 'export const a = { href: "/orders" };'}) == []
    )


def test_a_last_resort_that_answers_404_serves_nothing():
    base = NEXT | {"app/api/[...not-found]/route.ts": "export function GET() {}"}
    assert len(missing(base, {"lib/a.ts": 'fetch("/api/invoices")'})) == 1


FASTAPI = "from fastapi import APIRouter, FastAPI\napp = FastAPI()\n"


@pytest.mark.parametrize(
    ("parameters", "is_ignored"),
    [
        ("limit: int = 10", True),
        ("sort: str = ''", False),
        ("order: str = Query(alias='sort')", False),
        ("order=Depends(ordering)", False),
        ("filters: Filters = Depends()", False),
    ],
)
@pytest.mark.parametrize("call", ['fetch("/api/orders?sort=new")', 'axios.get("/api/orders", { params: { sort } })'])
def test_a_query_parameter_must_be_one_that_the_handler_takes(call, parameters, is_ignored):
    server = f'{FASTAPI}def ordering(sort: str): ...\n@app.get("/api/orders")\ndef orders({parameters}): ...\n'
    detail = "`GET /api/orders` in `main.py` takes no query parameter `sort`, and ignores it"
    assert missing({"main.py": server}, {"web/a.ts": call}) == [detail] * is_ignored


def test_a_new_prefix_that_neither_the_client_nor_the_other_routes_use_is_shown_too():
    app = FASTAPI + '@app.get("/api/v1/orders")\ndef orders(): ...\n'
    router = (
        'from fastapi import APIRouter\nrouter = APIRouter(prefix="/api/carts")\n@router.get("")\ndef carts(): ...\n'
    )
    files = {
        "main.py": f"from carts import router\n{app}app.include_router(router)\n",
        "carts.py": router,
        "web/a.ts": 'fetch("/api/v1/carts")',
    }
    hits = hits_of("backend.missing-route", {"main.py": app}, files)
    assert sorted((hit.path, hit.line) for hit in hits) == [("carts.py", 2), ("web/a.ts", 1)]


def test_a_middleware_of_hono_serves_no_route():
    server = "import { Hono } from 'hono';\nimport { jwt } from 'hono/jwt';\nconst app = new Hono();\n"
    server += "app.use('/api/*', jwt({}));\napp.get('/api/orders', (c) => c.json([]));\n"
    found = missing({"src/server.ts": server}, {"web/a.ts": "fetch('/api/invoices')"})
    assert found == ["no route answers `GET /api/invoices`"]


@pytest.mark.parametrize(
    ("call", "count"),
    [
        ("api.get(`/orders/${id}`)", 0),
        ("api.put(`/orders/${id}`)", 1),
        ("this.http.get(`/orders/${id}/lines`)", 1),
        ("fetch(`${settings.address}/orders/${id}/lines`)", 1),
        ("api.get('/forecast/today')", 0),
        ("cache.get('/orders/all/lines')", 0),
    ],
)
def test_a_client_with_an_unread_base_counts_where_it_names_the_servers_resources(call, count):
    base = {"api/package.json": "{}", "web/package.json": "{}", "api/app.ts": SERVER}
    assert len(missing(base, {"web/a.ts": call})) == count
    assert missing(base, {"api/partner.ts": call}) == []


@pytest.mark.parametrize(
    ("more", "count"),
    [
        ({}, 1),
        ({"web/middleware.ts": "// It redirects to the destination.\nexport default signIn;"}, 1),
        ({"web/middleware.ts": "export default (request) => NextResponse.rewrite(target(request));"}, 0),
        ({"web/next.config.js": "const rewrites = [{ source: '/api/:path*', destination }];"}, 0),
        ({"nginx.conf": "location /api {}"}, 0),
    ],
)
def test_a_relative_request_of_a_next_app_does_not_reach_another_server(more, count):
    base = {"api/app.ts": SERVER, "web/next.config.js": "", "web/app/page.tsx": PAGE} | more
    assert len(missing(base, {"web/a.ts": "fetch('/api/orders/1')"})) == count


@pytest.mark.parametrize(("fields", "count"), [("title: 'Sent', ", 1), ("method: 'GET', ", 0)])
def test_the_url_of_a_notification_is_a_link(fields, count):
    found = details("common.dangling-reference", NEXT, {"lib/push.ts": f"send({{ {fields}url: '/orders' }});"})
    assert found == count * ["no page answers the link to `/orders`; there is one at `/orders/{id}`"]


def test_an_unread_router_of_one_server_leaves_the_paths_of_another_closed():
    agents = "from fastapi import FastAPI\napp = FastAPI()\napp.include_router(plugin.router)\n"
    base = NEXT | {"agents/main.py": agents}
    assert missing(base, {"lib/a.ts": 'fetch("/api/orders/1/pay")'}) == ["no route answers `GET /api/orders/1/pay`"]
    assert missing(base, {"lib/a.ts": 'fetch("/api/chat")'}) == []


REACT_TABLE = """export const App = () => <Routes>
  <Route path="/" element={<Shell />}>
    <Route path="hives" element={<Hives />}><Route path=":id" element={<Hive />} /></Route>
  </Route>
  <Route path="/shop/*" element={<Shop />} />
  <Route path="*" element={<NotFound />} />
</Routes>;"""
REACT_APP = {"package.json": '{"dependencies": {"react-router-dom": "7"}}', "src/App.tsx": REACT_TABLE}
VUE_APP = {
    "package.json": '{"dependencies": {"vue-router": "4"}}',
    "src/router.ts": """export const routes = [
        { path: '/hives', alias: ['/colonies'], component: Hives, children: [{ path: ':id', component: Hive }] },
        { path: '/:rest(.*)*', component: NotFound },
    ];""",
}


def dead(base, files):
    return [hit.text for hit in hits_of("common.dangling-reference", base, files) if "no page" in hit.detail]


@pytest.mark.parametrize(
    ("base", "path", "code"),
    [
        (REACT_APP, "src/A.tsx", 'export const A = () => <Link to="URL" />;'),
        (REACT_APP, "src/A.tsx", "export const go = (navigate) => navigate('URL?tab=1');"),
        (VUE_APP, "src/A.vue", '<template><router-link to="URL" /><!-- <a to="/old" /> --></template>'),
        (VUE_APP, "src/A.vue", "<template><b @click=\"$router.push('URL')\" /></template>"),
        (VUE_APP, "src/A.vue", "<script setup>router.push('URL')</script>"),
    ],
)
def test_a_link_is_held_to_the_routers_table(base, path, code):
    assert dead(base, {path: code.replace("URL", "/hives/7")}) == []
    assert dead(base, {path: code.replace("URL", "/Hives/7")}) == []
    assert dead(base, {path: code.replace("URL", "/honey")}) == ["/honey"]


@pytest.mark.parametrize(
    ("more", "link"),
    [
        ({}, '<Link to="/shop/jars" />'),
        ({}, '<a href="/honey" />'),
        ({"src/more.tsx": "export const more = [{ path: 'honey', element: <Honey /> }];"}, '<Link to="/farm/honey" />'),
        ({"src/more.tsx": "export const more = all.map((one) => <Route path={one.at} />);"}, '<Link to="/honey" />'),
        ({"package.json": '{"dependencies": {"react-router": "7", "@react-router/dev": "7"}}'}, '<Link to="/honey" />'),
    ],
)
def test_a_link_that_the_table_may_not_show_is_quiet(more, link):
    assert dead(REACT_APP | more, {"src/A.tsx": f"export const A = () => {link};"}) == []


def test_a_route_that_leaves_the_table_while_a_link_remains():
    base = REACT_APP | {"src/A.tsx": 'export const A = () => <Link to="/hives" />;'}
    assert dead(base, {"src/App.tsx": REACT_TABLE.replace('"hives"', '"boxes"')}) == ["/hives"]


def test_a_document_that_leaves_a_react_app_is_not_read_as_its_route_table():
    base = REACT_APP | {"src/pages/README.md": "# Pages\n\nOne file for each page.\n"}
    assert dead(base, {"src/pages/README.md": None}) == []


def test_an_edge_function_is_held_to_the_projects_folders():
    function = {"supabase/functions/weigh-hive/index.ts": "Deno.serve(handle);"}
    caller = {"src/a.ts": "client.functions.invoke('weigh-hive');"}
    assert missing(function, caller) == []
    assert missing({}, caller) == []
    [detail] = missing(function, {"src/a.ts": "client.functions.invoke('weigh-hives');"})
    assert "`weigh-hives`" in detail


def test_a_component_with_a_given_base_url_is_judged_where_one_manifest_serves_all_apps():
    base = {"package.json": "{}", "apps/api/main.ts": SERVER}
    component = "export const Order = ({ apiUrl }) => fetch(`${apiUrl}/api/orders/7/pay`);"
    assert len(missing(base, {"apps/web/Order.tsx": component})) == 1


@pytest.mark.parametrize(
    ("call", "count"),
    [
        ("httpClient.request('/api/orders/7/refund', { method: 'POST' })", 1),
        ("httpClient.request('/api/orders/7', { method: 'DELETE' })", 1),
        ("apiFetch('/api/orders/7/refund')", 1),
        ("httpClient.request('/api/orders/7', options)", 0),
    ],
)
def test_an_own_client_that_cannot_be_read_may_take_the_method_as_an_option(call, count):
    base = {"api/package.json": "{}", "web/package.json": "{}", "api/app.ts": SERVER}
    assert len(missing(base, {"web/a.ts": call})) == count


@pytest.mark.parametrize(("first", "count"), [("apiPath", 0), ("allow", 1)])
def test_a_function_may_build_the_prefix_of_a_router(first, count):
    app = 'import express from "express";\nconst app = express();\nconst apiPath = (name) => `/api/${name}`;\n'
    for name in ("boats", "crews"):
        app += f"const {name} = express.Router();\n"
        app += f'{name}.get("/", (req, res) => 1);\napp.use({first}("{name}"), {name});\n'
    assert len(hits_of("common.duplicate-definition", {}, {"a.ts": app})) == count


def link_notes(base, files, claimed=False):
    return [hit.note for hit in hits_of("common.dangling-reference", NEXT | base, files, claimed)]


@pytest.mark.parametrize(
    ("entry", "base", "count"),
    [
        ('href: "/orders/import"', {}, 1),
        ('href: "/orders/import"', {"app/(shop)/orders/import/page.tsx": PAGE}, 0),
        ('href: "/orders/import"', {"lib/mode.ts": 'export const imports = (id) => id === "import";'}, 0),
        ('href: "/tags/import"', {"app/tags/[name]/page.tsx": PAGE}, 0),
        ('href: "/orders/a7"', {}, 0),
        ('href: "/forecast", disabled: true', {}, 0),
    ],
)
def test_a_menus_entry_needs_a_page_of_its_own(entry, base, count):
    assert len(link_notes(base, {"menu.ts": f"export const menu = [{{ {entry} }}];"})) == count


@pytest.mark.parametrize(
    ("path", "claimed", "is_note"),
    [("parts/Menu.tsx", False, True), ("parts/Menu.tsx", True, False), ("app/help/page.tsx", False, True)],
)
def test_a_link_ahead_is_a_note_until_its_story_is_finished(path, claimed, is_note):
    text = "# Story 1.2: Menu\n\nStatus: in-progress\n\n## Acceptance Criteria\n\n1. It opens.\n\n## Tasks\n\n- [ ] Draw it\n"
    story = {"_bmad-output/implementation-artifacts/1-2-menu.md": text}
    files = story | {path: 'export default () => <a href="/forecast" />;'}
    assert link_notes(MANY_FILES, files, claimed) == [is_note]


@pytest.mark.parametrize(("url", "is_note"), [("/forecast", True), ("/auth/return", False)])
def test_a_step_in_building_screens_may_link_ahead_but_not_miss_its_page(url, is_note):
    base = {"app/(auth)/return/route.ts": "export function GET() {}"}
    files = {"app/help/page.tsx": f'export default () => <a href="{url}" />;', "app/tips/page.tsx": PAGE}
    assert link_notes(MANY_FILES | base, files) == [is_note]


@pytest.mark.parametrize(("padding", "is_note"), [({}, False), (MANY_FILES, True)])
@pytest.mark.parametrize("others", [{}, {"app/tips/page.tsx": PAGE}])
def test_a_link_ahead_is_due_at_once_only_in_a_tiny_project(padding, others, is_note):
    files = others | {"app/help/page.tsx": 'export default () => <a href="/forecast" />;'}
    assert link_notes(padding, files) == [is_note]


@pytest.mark.parametrize(("source", "count"), [("request.nextUrl.clone()", 1), ("new URL(broker)", 0)])
def test_a_path_that_is_set_on_another_services_url_is_no_link(source, count):
    code = f'export function to(request, broker) {{ const url = {source}; url.pathname = "/feed"; }}'
    assert len(link_notes({}, {"lib/to.ts": code})) == count


@pytest.mark.parametrize(("path", "count"), [("/api/setup", 0), ("/api/setup/done", 1)])
def test_a_second_server_may_compare_paths_by_hand(path, count):
    wizard = f'Bun.serve({{ fetch: (request) => new URL(request.url).pathname === "{path}" && run() }});'
    base = {"api/app.ts": SERVER, "wizard/server.ts": wizard}
    assert len(missing(base, {"wizard/form.ts": 'fetch("/api/setup");'})) == count
