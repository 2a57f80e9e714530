import pytest

from tests.checks.reach_cases import MANY_FILES
from tests.checks.references.changes import hits_of

SERVER = {
    "api/package.json": "{}",
    "api/app.ts": 'import express from "express";\nconst app = express();\n'
    + "".join(f'app.get("/api/{path}", (req, res) => 1);\n' for path in ("boats", "boats/:id/log", "boats/tags/:tag")),
    "web/package.json": "{}",
}
REWRITES = 'export default { rewrites: () => [{ source: "/api/:path*", destination: `${API}/api/:path*` }] };'


def missing(base, files):
    return [hit.detail for hit in hits_of("backend.missing-route", SERVER | base, files)]


def test_one_wrong_prefix_is_one_finding():
    files = {"web/a.ts": 'fetch("/api/v2/boats");', "web/b.ts": "fetch(`/api/v2/boats/${id}/log`);"}
    assert missing({}, files) == [
        "no route answers `GET /api/v2/boats`; the server has `GET /api/boats` (also `web/b.ts:1`)"
    ]


def test_a_resource_that_the_server_lacks_is_one_finding_in_a_file():
    calls = 'fetch("/api/crews");\nfetch(`/api/crews/${id}`);\nfetch("/api/boats/sold");'
    assert missing({}, {"web/a.ts": calls}) == [
        "no route answers `GET /api/crews` (also `web/a.ts:2`)",
        "no route answers `GET /api/boats/sold`",
    ]


@pytest.mark.parametrize(
    "client",
    [
        'const make = (base) => withRetries(axios.create({ baseURL: base }));\nconst api = make("/api/boats");\napi.get(`/${id}/%s`);',
        'const createApiClient = (baseURL) => axios.create({ baseURL });\nconst api = createApiClient("/api");\napi.get(`/boats/${id}/%s`);',
        'const send = (path) => fetch(`/api${path.startsWith("/") ? path : `/${path}`}`);\nsend(`/boats/${boatSlug}/%s`);',
        'fetch(`/api/boats/${id}/%s${query ? `?${query}` : ""}`);',
    ],
)
def test_a_request_is_followed_through_factories_and_conditions(client):
    assert missing({}, {"web/a.ts": client % "log"}) == []
    assert missing({}, {"web/a.ts": client % "logs"}) == ["no route answers `GET /api/boats/{…}/logs`"]


def test_a_path_that_is_computed_after_its_prefix_is_not_judged():
    assert missing({}, {"web/a.ts": "fetch(`/api/v2${endpoint}`);"}) == []


def test_a_client_with_an_unread_base_is_known_by_its_other_requests():
    known = "fetch(`${host()}/api/boats`);\nfetch(`${host()}/api/boats/${id}/log`);\n"
    assert missing({"web/a.ts": known}, {"web/a.ts": known + "fetch(`${host()}/api/crews`);"}) == [
        "no route answers `GET /api/crews`"
    ]
    assert missing({"web/a.ts": known}, {"web/a.ts": known + "fetch(`${weather()}/api/tides`);"}) == []


@pytest.mark.parametrize(("path", "count"), [("boats", 0), ("boats/sold", 1), ("tides", 0)])
@pytest.mark.parametrize(
    "other", [{"web/next.config.ts": REWRITES, "web/app/page.tsx": "export default 1;"}, {"tides/go.mod": "module t"}]
)
def test_beside_a_rewrite_or_an_unread_server_only_the_resources_that_were_read_are_judged(other, path, count):
    assert len(missing(other, {"web/a.ts": f'fetch("/api/{path}");'})) == count


def test_an_unread_server_that_names_the_path_may_have_it():
    other = {"sales/go.mod": "module s", "sales/main.go": 'mux.HandleFunc("/api/boats/sold", list)'}
    assert missing(other, {"web/a.ts": 'fetch("/api/boats/sold");'}) == []


@pytest.mark.parametrize(
    ("condition", "count"),
    [
        ('!user && !pathname.startsWith("/auth") && pathname !== "/login"', 1),
        ('!user && !pathname.startsWith("/api/cron")', 0),
        ('!user && pathname.startsWith("/account")', 0),
    ],
)
def test_a_middleware_that_writes_its_exceptions_in_a_condition_shuts_a_cron_route_out(condition, count):
    middleware = f'export async function middleware() {{\nconst user = await auth();\nif ({condition}) return redirect("/login");\n}}'
    files = {"app/api/cron/sweep/route.ts": "export function GET() { sweep(); }"}
    hits = hits_of("common.unwired-code", {"middleware.ts": middleware}, files)
    assert sum("turns `/api/cron/sweep` away" in hit.detail for hit in hits) == count


def test_a_route_with_a_computed_part_answers_only_for_its_own_resource():
    lists = 'import { app } from "./app";\napp.get(`/api/lists/${kind}/:id`, (req, res) => 1);'
    base = {"api/app.ts": SERVER["api/app.ts"] + "export { app };", "api/lists.ts": lists}
    call = "fetch(`${import.meta.env.VITE_API_URL}/api/%s/${id}`);"
    assert missing(base, {"web/a.ts": call % "lists/colours"}) == []
    assert missing(base, {"web/a.ts": call % "crews"}) == ["no route answers `GET /api/crews/{…}`"]


@pytest.mark.parametrize(
    "app",
    [
        {"app/boats/[id]/page.tsx": "export default 1;", "app/@modal/(.)boats/[id]/page.tsx": "export default 1;"},
        {
            "package.json": '{"dependencies": {"react-router": "7"}}',
            "routes.tsx": 'const all = [<Route path="/boats/:id" />, <Route path="profile" />];',
        },
    ],
)
def test_an_intercepting_page_or_a_nested_table_does_not_answer_every_link(app):
    def dead(link):
        hits = hits_of("common.dangling-reference", app, {"menu.tsx": f"router.push(`{link}`);"})
        return [hit.text for hit in hits]

    assert dead("/boats/${id}") == []
    assert dead("/crews") == ["/crews"]
    assert dead("/crews/${id}") == ["/crews/{}"]


def test_a_removed_route_is_not_blamed_for_a_request_that_it_fitted_by_chance():
    router = 'import { Router } from "express";\nconst router = Router();\nrouter.get("/docks/:id/berths", list);'
    base = {"api/docks.ts": router, "web/a.ts": "api.get(`/docks/${id}/berths`);\napi.get(`/docks/${id}/fees/${fee}`);"}
    base["web/package.json"] = "{}"
    files = {"api/docks.ts": router.replace("berths", "places")}
    assert [hit.line for hit in hits_of("backend.missing-route", base, files)] == [1]


@pytest.mark.parametrize(
    "proxy",
    [
        {"web/vite.config.ts": "export default { server: { proxy: { '%s': 'http://tides:9000' } } };"},
        {"web/vite.config.ts": "export default { server: { proxy: { '^%s/.*': { target } } } };"},
        {"web/src/setupProxy.js": "module.exports = (app) => app.use('%s', forward({ target }));"},
        {"nginx.conf": "location %s/ { proxy_pass http://tides:9000; }"},
    ],
)
@pytest.mark.parametrize(("entry", "count"), [("/api/tides", 1), ("/api/boats", 2), ("/api", 2)])
def test_a_proxy_may_send_one_resource_to_another_service(proxy, entry, count):
    base = {path: text % entry for path, text in proxy.items()}
    assert len(missing(base, {"web/a.ts": 'fetch("/api/tides/today");\nfetch("/api/boats/sold");'})) == count


PLUGIN = 'import { FastifyInstance } from "fastify";\nexport function crews(app: FastifyInstance) { app.get("/crews", list); }'
FASTIFY_APP = 'import Fastify from "fastify";\nimport { crews } from "./crews";\nconst app = Fastify();\n'


@pytest.mark.parametrize(
    ("mount", "url", "is_missing"),
    [
        ("", "/api/crews", True),
        ("modules.push({ plugin: crews });", "/api/crews", False),
        ("modules.push({ plugin: crews });", "/api/crew", True),
        ('app.register(async (scope) => { scope.register(crews); }, { prefix: "/api" });', "/api/crews", False),
        ('app.register(async (scope) => { scope.register(crews); }, { prefix: "/api/v2" });', "/api/crews", True),
    ],
)
def test_a_router_that_is_used_in_an_unknown_way_may_be_mounted_anywhere(mount, url, is_missing):
    base = {"api/crews.ts": PLUGIN, "api/app.ts": FASTIFY_APP + mount}
    assert bool(missing(base, {"web/a.ts": f'fetch("{url}");'})) == is_missing


USER = {"web/main.ts": 'import { load } from "./calls";\nload();'}


@pytest.mark.parametrize("padding", [{}, MANY_FILES])
@pytest.mark.parametrize(
    ("paths", "users", "claimed", "notes"),
    [
        (["crews"], USER, False, [False]),
        (["crews"], {}, False, [False]),
        (["crews"], {}, True, [False]),
        (["v2/boats"], {}, False, [False]),
        (["crews", "docks", "sails"], USER, False, [True]),
        (["crews", "docks", "sails"], USER, True, [False]),
    ],
)
def test_a_client_that_is_written_before_its_server_is_a_note(paths, users, claimed, notes, padding):
    calls = "".join(f'fetch("/api/{path}");\n' for path in paths)
    files = {"web/calls.ts": f"export function load() {{\n{calls}}}"} | users
    hits = hits_of("backend.missing-route", padding | SERVER, files, claimed)
    assert [hit.note for hit in hits] == notes


def test_a_field_that_starts_empty_is_filled_in_later():
    code = 'class Log { id = ""; load() { return fetch(`/api/boats/${this.id}/%s`); } }'
    assert missing({}, {"web/a.ts": code % "log"}) == []
    assert missing({}, {"web/a.ts": code % "logs"}) == ["no route answers `GET /api/boats/{…}/logs`"]
