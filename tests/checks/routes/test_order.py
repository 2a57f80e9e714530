import pytest

from tests.checks.references.changes import flagged, hits_of

EXPRESS = "import express from 'express';\nconst app = express();\n"
NEST = "import { Controller, Get } from '@nestjs/common';\n@Controller('orders')\nexport class Orders {\n"
PAGE = "export default function Page() {}"


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        ("app.get('/orders/:id', (req, res) => res.end());", ["GET /orders/recent"]),
        ("app.post('/orders/:id', (req, res) => res.end());", []),
        ("app.get('/orders/:id(\\\\d+)', (req, res) => res.end());", []),
        ("app.get('/orders/:id', (req, res, next) => next());", []),
        ("app.get('/orders/:id/lines', (req, res) => res.end());", []),
    ],
)
def test_a_parameter_swallows_a_later_fixed_path(first, expected):
    code = f"{EXPRESS}{first}\napp.get('/orders/recent', (req, res) => res.end());"
    assert flagged("backend.shadowed-route", {}, {"src/app.ts": code}) == expected


@pytest.mark.parametrize(("platform", "count"), [("express", 1), ("fastify", 0)])
def test_the_order_in_a_controller_matters_only_on_express(platform, count):
    manifest = {"package.json": f'{{"dependencies": {{"@nestjs/platform-{platform}": "11"}}}}'}
    code = NEST + "  @Get(':id') one() {}\n  @Get('recent') recent() {}\n}"
    assert len(flagged("backend.shadowed-route", manifest, {"src/orders.controller.ts": code})) == count


@pytest.mark.parametrize(
    ("folder", "count"),
    [("orders/[key]", 1), ("(admin)/orders/[key]", 1), ("orders/[id]", 0), ("carts/[key]", 0)],
)
def test_one_dynamic_segment_has_one_name(folder, count):
    files = {f"app/{folder}/edit/page.tsx": PAGE, f"app/{folder}/print/page.tsx": PAGE}
    assert len(hits_of("common.duplicate-definition", {"app/orders/[id]/page.tsx": PAGE}, files)) == count
