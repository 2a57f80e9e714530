import json

import pytest

from leadtech_bmad_mcp.codebase.imports import Imports, Origin
from leadtech_bmad_mcp.codebase.modules.model import Binding
from leadtech_bmad_mcp.codebase.resolution.target import UNKNOWN, Target
from tests.codebase.projects import codebase_of


def tsconfig(**options):
    return json.dumps({"extends": options.pop("extends", []), "compilerOptions": options})


def file(path):
    return Target("file", path)


ALIAS = {"web/tsconfig.json": tsconfig(paths={"@/*": ["./src/*"]}), "web/src/cart.ts": ""}
UI = {
    "ui/package.json": '{"name": "@shop/ui", "main": "dist/index.js", "exports": {"./*": "./dist/*.js"}}',
    "ui/src/index.ts": "",
    "ui/src/card.tsx": "",
}


@pytest.mark.parametrize(
    ("specifier", "files", "expected"),
    [
        ("./cart", {"web/src/cart.tsx": ""}, file("web/src/cart.tsx")),
        ("./cart.js", {"web/src/cart.ts": ""}, file("web/src/cart.ts")),
        ("./cart", {"web/src/cart/index.js": ""}, file("web/src/cart/index.js")),
        ("./cart", {"web/src/cart.ios.tsx": ""}, file("web/src/cart.ios.tsx")),
        (".", {"web/src.ts": "", "web/src/index.ts": ""}, file("web/src/index.ts")),
        ("./logo.svg?url", {"web/src/logo.svg": ""}, file("web/src/logo.svg")),
        ("./Cart", {"web/src/cart.ts": ""}, Target("missing", "web/src/Cart")),
        ("./client", {"web/.gitignore": "/src/client/\n"}, UNKNOWN),
        ("./lib/cart", {".gitignore": "lib/\n"}, UNKNOWN),
        ("./lib/cart", {".gitignore": "lib/\nlib64/\n"}, Target("missing", "web/src/lib/cart")),
        ("./generated/client", {}, UNKNOWN),
        ("./$types", {}, UNKNOWN),
        ("../../../beyond", {}, UNKNOWN),
        ("@/cart", ALIAS, file("web/src/cart.ts")),
        ("@/basket", ALIAS, Target("missing", "web/src/basket")),
        ("@/cart", {"web/src/cart.ts": ""}, Target("missing", "@/cart")),
        (
            "@/cart",
            {"web/src/cart.ts": "", "web/package.json": "{}", "web/vite.config.js": "({alias: {'@': src}})"},
            file("web/src/cart.ts"),
        ),
        ("@/cart", {"web/tsconfig.json": tsconfig(extends="./.nuxt/tsconfig.json")}, UNKNOWN),
        ("@/cart", {"web/tsconfig.json": "{ broken"}, UNKNOWN),
        (
            "~/cart",
            {
                "web/tsconfig.json": '{"extends": "../base", // shared\n}',
                "base.json": tsconfig(paths={"~/*": ["libs/*"]}),
                "libs/cart.ts": "",
            },
            file("libs/cart.ts"),
        ),
        (
            "@/cart",
            {
                "web/tsconfig.json": '{"references": [{"path": "./tsconfig.app.json"}]}',
                "web/tsconfig.app.json": ALIAS["web/tsconfig.json"],
                "web/src/cart.ts": "",
            },
            file("web/src/cart.ts"),
        ),
        ("src/cart", {"web/tsconfig.json": tsconfig(baseUrl="."), "web/src/cart.ts": ""}, file("web/src/cart.ts")),
        (
            "#db",
            {"web/package.json": '{"imports": {"#db": "./src/store.ts"}}', "web/src/store.ts": ""},
            file("web/src/store.ts"),
        ),
        ("@shop/ui", UI, file("ui/src/index.ts")),
        ("@shop/ui/card", UI, file("ui/src/card.tsx")),
        ("@shop/ui/table", UI, UNKNOWN),
        ("@hookform/resolvers/zod", ALIAS, Target("package", "@hookform/resolvers")),
        ("fs/promises", {}, Target("builtin", "fs")),
        ("virtual:pwa", {}, UNKNOWN),
    ],
)
def test_a_script_import_leads_where_the_tools_take_it(specifier, files, expected):
    assert codebase_of(files).view(Imports).resolve("web/src/page.ts", specifier) == expected


SHOP = {
    "api/src/shop/__init__.py": "",
    "api/src/shop/cart.py": "",
    "api/src/shop/redis.py": "",
    "api/pyproject.toml": '[project]\ndependencies = ["redis>=5", "alembic"]',
    "api/alembic/env.py": "",
}


@pytest.mark.parametrize(
    ("path", "specifier", "expected"),
    [
        ("api/tests/test_cart.py", "shop.cart", file("api/src/shop/cart.py")),
        ("api/src/shop/views/home.py", "..cart", file("api/src/shop/cart.py")),
        ("api/src/shop/pay.py", ".", file("api/src/shop/__init__.py")),
        ("api/src/shop/pay.py", "shop.basket", Target("missing", "api/src/shop/basket")),
        ("api/src/shop/pay.py", "._version", UNKNOWN),
        ("api/src/shop/pay.py", "redis", Target("package", "redis")),
        ("api/src/shop/pay.py", "alembic.op", Target("package", "alembic")),
        ("api/src/shop/pay.py", "os.path", Target("builtin", "os")),
        ("tools/report.py", "cart", UNKNOWN),
    ],
)
def test_a_python_import_is_looked_for_under_every_likely_root(path, specifier, expected):
    assert codebase_of(SHOP).view(Imports).resolve(path, specifier) == expected


def test_dart_imports_its_own_package_by_name_or_by_path():
    main = "import 'package:shop/cart.dart';\nimport '../../cart.dart';\nimport 'gone.dart';\nimport 'package:http/http.dart';\npart 'page.g.dart';\n"
    imports = codebase_of({"pubspec.yaml": "name: shop", "lib/cart.dart": "", "lib/ui/page.dart": main}).view(Imports)
    targets = [link.target for link in imports.links("lib/ui/page.dart")]
    assert targets == [
        file("lib/cart.dart"),
        file("lib/cart.dart"),
        Target("missing", "lib/ui/gone.dart"),
        Target("package", "http"),
        UNKNOWN,
    ]


def test_every_form_of_import_is_read_with_its_timing():
    code = """"use client";
import a, { type B, c as d } from "a";
import { type E } from "e";
export * as f from "f";
const { g } = require("g");
const load = () => import("h");
try { require("i"); } catch {}
vi.mock("j");
import(`./locales/${name}.json`);
"""
    module = codebase_of({"a.ts": code}).view(Imports).module("a.ts")
    assert [(each.specifier, each.timing) for each in module.imports] == [
        ("a", "load"),
        ("e", "types"),
        ("f", "load"),
        ("g", "load"),
        ("h", "lazy"),
        ("i", "load"),
        ("j", "mock"),
    ]
    assert module.imports[0].bindings == (Binding("default", "a", 2), Binding("B", "B", 2), Binding("c", "d", 2))
    assert [each.specifier for each in module.imports if each.is_optional] == ["i"]
    assert (module.computed_imports, module.directives) == (["./locales/"], ["use client"])


def test_a_component_is_read_by_its_script():
    page = '<template><p>import x from "no"</p></template>\n<script setup lang="ts">\nimport Card from "./Card.vue";\n</script>\n'
    (link,) = codebase_of({"Page.vue": page, "Card.vue": ""}).view(Imports).links("Page.vue")
    assert (link.statement.line, link.target) == (3, file("Card.vue"))


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {
                "index.ts": 'export * from "./a";',
                "a.ts": 'export { sum as total } from "./b";',
                "b.ts": "export function sum() {}",
            },
            Origin("file", "b.ts", "sum"),
        ),
        ({"index.ts": "export const { total = 0 } = settings;"}, Origin("file", "index.ts", "total")),
        ({"index.ts": 'export { total } from "money";'}, Origin("package", "money", "total")),
        ({"index.ts": 'export * from "./a";', "a.ts": 'export * from ".";\nconst total = 0;'}, Origin("missing")),
        ({"index.ts": 'export * from "money";'}, Origin("unknown")),
        ({"index.ts": "module.exports = build();"}, Origin("unknown")),
        ({"index.ts": "export const sum = ;"}, Origin("unknown")),
    ],
)
def test_a_name_is_followed_through_barrels_and_is_missing_only_from_a_closed_set(files, expected):
    assert codebase_of(files).view(Imports).exported("index.ts", "total") == expected


def test_a_python_package_offers_its_names_and_its_modules():
    files = {
        "shop/__init__.py": "from .cart import *\n",
        "shop/cart.py": "try:\n    total = 0\nexcept E:\n    pass\n",
        "shop/pay.py": "",
        "main.py": "from shop import total, pay, tax\n",
    }
    imports = codebase_of(files).view(Imports)
    origins = [imports.origin_of("main.py", name) for name in ("total", "pay", "tax")]
    assert origins == [Origin("file", "shop/cart.py", "total"), Origin("file", "shop/pay.py", "*"), Origin("missing")]


def test_importers_are_found_although_they_never_spell_the_files_name():
    files = UI | {
        "tsconfig.json": tsconfig(paths={"kit": ["ui/src"]}),
        "web/by-package.ts": 'import "@shop/ui";',
        "web/by-alias.ts": 'import "kit";',
        "ui/src/forms/from-below.ts": 'import "..";',
        "web/by-comment.ts": "// index",
    }
    importers = codebase_of(files).view(Imports).importers("ui/src/index.ts")
    assert sorted(link.path for link in importers) == [
        "ui/src/forms/from-below.ts",
        "web/by-alias.ts",
        "web/by-package.ts",
    ]
