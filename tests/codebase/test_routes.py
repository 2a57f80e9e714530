import pytest

from leadtech_bmad_mcp.codebase.routes.clients import Clients
from leadtech_bmad_mcp.codebase.routes.urls import may_match, url_of
from leadtech_bmad_mcp.codebase.routes.view import Routes
from tests.codebase.projects import codebase_of


def served(files):
    """The names of each route's guards."""
    routes = codebase_of(files).view(Routes)
    return {route.title: [guard.name for guard in routes.guards(route) or ()] for route in routes.all}


@pytest.mark.parametrize("written", ["/a/:id", "a/{id}/", "/a/[id]", "a/<int:id>", "/a/{id:int}", "/a/:id(\\d+)"])
def test_every_notation_of_a_parameter_gives_one_url(written):
    assert url_of(written) == "/a/{id}"


@pytest.mark.parametrize(
    ("first", "second", "fits"),
    [("/a/{id}", "/a/1", True), ("/a/{id}", "/a", False), ("/a/{*}", "/a", True), ("/{*}/b", "/a/{*}/c", False)],
)
def test_urls_match_when_some_path_fits_both(first, second, fits):
    assert may_match(first, second) is fits


def test_express_middleware_covers_what_follows_it_under_its_prefix():
    files = {
        "app.ts": """
            import express from "express";
            import { orders } from "./routes";
            import { gate } from "./gate";
            const PREFIX = "/api";
            const app = express();
            app.get("/api/early", (req, res) => res.end());
            app.use(PREFIX, gate);
            app.use(`${PREFIX}/orders`, orders);
            app.get("/about", (req, res) => res.end());
            app.get("*", (req, res) => res.sendFile(page));""",
        "gate.ts": "export const gate = (req, res, next) => (req.user ? next() : res.sendStatus(401));",
        "routes/index.ts": 'export { default as orders } from "./orders";',
        "routes/orders.ts": """
            import { Router } from "express";
            const router = Router();
            router.route("/:id").get(show).delete(requireAdmin, remove);
            export default router;""",
    }
    assert served(files) == {
        "GET /api/early": [],
        "GET /about": [],
        "GET /api/orders/{id}": ["gate"],
        "DELETE /api/orders/{id}": ["gate", "requireAdmin"],
    }


def test_express_in_commonjs_with_factories_and_controllers():
    files = {
        "server.js": """
            const app = require("express")();
            app.use("/carts", require("./carts"));
            const { makeRouter } = require("./notes");
            app.use("/notes", requireAuth, makeRouter(db));
            require("./more")(app);""",
        "carts.js": """
            const router = require("express").Router();
            const carts = require("./controller");
            router.get("/", carts.list);
            module.exports = router;""",
        "controller.js": "exports.list = async (req, res) => { await requireUser(req); };",
        "notes.js": """
            const express = require("express");
            function makeRouter(db) { const router = express.Router(); router.post("/", add); return router; }
            module.exports = { makeRouter };""",
        "more.js": 'module.exports = (app) => { app.get("/more", (req, res) => res.end()); };',
    }
    assert served(files) == {"GET /carts": ["requireUser"], "POST /notes": ["requireAuth"], "GET /more": []}


def test_fastify_hooks_cover_their_own_plugin():
    files = {
        "app.ts": """
            import Fastify from "fastify";
            import orders from "./orders";
            export function build() {
              const app = Fastify();
              app.register(orders, { prefix: "/orders" });
              app.register(async (instance) => {
                instance.get("/", { preHandler: [app.authenticate] }, async () => []);
                instance.route({ method: ["PUT"], url: "/:id", handler: async () => 1 });
              }, { prefix: "/tags" });
              return app;
            }""",
        "orders.ts": """
            export default async function (fastify) {
              fastify.get("/", async () => []);
              fastify.addHook("onRequest", async (request) => request.jwtVerify());
            }""",
    }
    assert served(files) == {
        "GET /orders": ["request.jwtVerify"],
        "GET /tags": ["app.authenticate"],
        "PUT /tags/{id}": [],
    }


def test_hono_chains_and_base_paths():
    files = {
        "src/index.ts": """
            import { Hono } from "hono";
            import { books } from "./routes/books";
            const app = new Hono().basePath("/api");
            app.use("/books/*", jwt({ secret }));
            app.route("/books", books);
            app.get("/time", (c) => c.text(c.get("now")));""",
        "src/routes/books.ts": """
            import { Hono } from "hono";
            export const books = new Hono().get("/", (c) => c.json([])).post("/:id", (c) => c.json({}));""",
    }
    assert served(files) == {"GET /api/time": [], "GET /api/books": ["jwt"], "POST /api/books/{id}": ["jwt"]}


def test_nestjs_prefixes_and_guards_of_every_scope():
    files = {
        "src/main.ts": 'const app = await NestFactory.create(M); app.setGlobalPrefix("api");',
        "src/app.module.ts": """
            const providers = [{ provide: APP_GUARD, useClass: ThrottlerGuard }];
            class M { configure(consumer) { consumer.apply(AuthMiddleware).forRoutes("orders/old"); } }""",
        "src/orders.controller.ts": """
            import { Controller } from "@nestjs/common";
            @Controller("orders")
            export class OrdersController {
              @ApiBearerAuth() @Get() list(@CurrentUser() user) {}
              @Get("old") old() {}
              @UseGuards(AuthGuard("jwt")) @Delete(":id") remove() {}
            }
            @UseGuards(StaffGuard) @Controller({ path: "stock" })
            export class StockController { @Post() add() {} }""",
    }
    assert served(files) == {
        "GET /api/orders": [],
        "GET /api/orders/old": ["AuthMiddleware"],
        "DELETE /api/orders/{id}": ["AuthGuard"],
        "POST /api/stock": ["StaffGuard"],
    }


def test_fastapi_prefixes_from_settings_and_dependencies_behind_aliases():
    files = {
        "shop/__init__.py": "",
        "shop/config.py": 'class Settings:\n    API: str = "/v1"\nsettings = Settings()\n',
        "shop/deps.py": "def caller():\n    raise HTTPException(401)\nBuyer = Annotated[User, Depends(caller)]\n",
        "shop/main.py": (
            "from fastapi import FastAPI\nfrom shop import orders\nfrom shop.config import settings\napp = FastAPI()\n"
            "app.include_router(orders.router, prefix=settings.API)\n"
            "app.include_router(orders.stock, dependencies=[Depends(require_admin)])\n"
        ),
        "shop/orders.py": (
            'from .deps import Buyer\nrouter = APIRouter(prefix="/orders")\nstock = APIRouter()\n'
            '@router.get("", responses={401: {}})\ndef index(db=Depends(get_session)):\n    """Never a 401."""\n'
            '@router.post("/{id}")\ndef pay(buyer: Buyer): ...\n@stock.put("/stock")\ndef count(): ...\n'
        ),
    }
    assert served(files) == {"GET /v1/orders": [], "POST /v1/orders/{id}": ["Buyer"], "PUT /stock": ["require_admin"]}


def test_django_views_and_view_sets():
    files = {
        "site/settings.py": (
            'ROOT_URLCONF = "site.urls"\n'
            'REST_FRAMEWORK = {"DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"]}\n'
        ),
        "site/urls.py": 'urlpatterns = [path("shop/", include("shop.urls"))]\n',
        "shop/__init__.py": "",
        "shop/urls.py": (
            'from . import views\nrouter = DefaultRouter()\nrouter.register("tags", views.Tags)\n'
            'urlpatterns = [path("cart/<int:id>/", views.cart), path("about/", views.about)]\n'
            'urlpatterns += [path("pay/", views.Pay.as_view())] + router.urls\n'
        ),
        "shop/views.py": (
            "@login_required\n@require_POST\ndef cart(request): ...\ndef about(request): ...\n"
            "class Pay(APIView):\n    def put(self, request): ...\n"
            "class Tags(ReadOnlyModelViewSet):\n    permission_classes = [AllowAny]\n"
        ),
    }
    assert served(files) == {
        "POST /shop/cart/{id}": ["login_required"],
        "/shop/about": [],
        "PUT /shop/pay": ["IsAuthenticated"],
        "GET /shop/tags": [],
        "GET /shop/tags/{pk}": [],
    }


def test_next_handlers_actions_and_middleware():
    files = {
        "src/middleware.ts": 'export default withAuth();\nexport const config = { matcher: ["/api/admin/:path*"] };',
        "src/app/(shop)/api/orders/[id]/route.ts": "export const GET = withUser(async () => 1);",
        "src/app/api/admin/route.ts": "export async function POST() {}",
        "src/app/_draft/route.ts": "export async function POST() {}",
        "src/pages/api/old/index.ts": "export default function handler(req, res) {}",
        "src/actions.ts": '"use server";\nexport type A = 1;\nexport async function pay() { await auth(); }',
    }
    assert served(files) == {
        "GET /api/orders/{id}": ["withUser"],
        "POST /api/admin": ["withAuth"],
        "/api/old": [],
        "pay": ["auth"],
    }


@pytest.mark.parametrize(
    ("mounting", "unmounted"),
    [("", ["router"]), ('app.use("/a", a);', []), ("for (const router of all) app.use(router);", [])],
)
def test_a_router_is_unmounted_only_where_every_mount_is_known(mounting, unmounted):
    files = {
        "app.ts": f'import express from "express"; import a from "./a"; const app = express(); {mounting}',
        "a.ts": 'import { Router } from "express"; const router = Router(); router.get("/", f); export default router;',
    }
    assert [router.name for router in codebase_of(files).view(Routes).unmounted("a.ts")] == unmounted


CLIENT = """
import axios from "axios";
const BASE = import.meta.env.VITE_API_URL ?? "http://localhost:8000/v1";
export const http = axios.create({ baseURL: BASE });
export async function send(path, { body, ...rest } = {}) { return fetch(BASE + path, { body, ...rest }); }
class Api {
  request(path, options) { const url = `/api${path}`; return fetch(url, { headers, ...options }); }
  put(path, body) { return this.request(path, { method: "PUT", body }); }
}
export const api = new Api();
"""


@pytest.mark.parametrize(
    ("call", "sent"),
    [
        ("fetch(`/api/a/${id}?x=${x}`)", ["GET /api/a/{}"]),
        ('fetch("/api/a" + query, init)', ["ANY /api/a/{*}"]),
        ('navigator.sendBeacon("/api/a", body)', ["POST /api/a"]),
        ('http.delete("a/" + id)', ["DELETE /v1/a/{}"]),
        ('send("/a", { method: "POST" })', ["POST /v1/a"]),
        ('api.put("/a", body)', ["PUT /api/a"]),
        ('api.request("/a")', ["GET /api/a"]),
        ("fetch(`${process.env.API_URL}/a`)", ["GET /{*}/a"]),
        ("fetch(`${process.env.MAPS_API_URL}/a`)", []),
        ("fetch(`${base}/a`)", ["GET /{*}/a"]),
        ('cache.get("/a")', []),
    ],
)
def test_requests_are_followed_through_wrappers_and_base_urls(call, sent):
    codebase = codebase_of({"client.ts": CLIENT, "a.ts": f'import {{ http, send, api }} from "./client";\n{call};'})
    requests = codebase.view(Clients).requests_in("a.ts")
    assert [f"{request.method} {request.address.url}" for request in requests] == sent


def test_rings_and_very_long_sums_end():
    constants = "".join(f"const p{n} = {' + '.join([f'p{n + 1}'] * 30)};\n" for n in range(9))
    files = {
        "app.js": f'const app = require("express")();\n{constants}app.use(p0, require("./a").x);\n'
        + "app.get(" + " + ".join(['"/a"'] * 200) + ', require("./b").y);',
        "a.js": 'module.exports = require("./b");',
        "b.js": 'module.exports = require("./a");',
    }  # fmt: skip
    assert list(served(files)) == ["GET " + "/a" * 200]


def test_a_router_that_cannot_be_read_leaves_its_prefix_open():
    files = {
        "src/index.ts": 'import { Hono } from "hono"; import blog from "./blog"; new Hono().route("/", blog);',
        "src/blog.ts": "export default generate(tables);",
    }
    assert codebase_of(files).view(Routes).is_open("/posts")
