import pytest

from tests.checks.reach_cases import MANY_FILES
from tests.checks.references.changes import flagged, hits_of

RULE = "common.undeclared-dependency"
WORKSPACES = {
    "package.json": '{"devDependencies": {"zod": "4", "@types/geojson": "7"}}',
    "apps/web/package.json": '{"name": "web", "dependencies": {"next": "16"}}',
    "apps/api/package.json": '{"name": "api", "dependencies": {"stripe": "18"}}',
    "apps/api/index.ts": "export const api = 1;",
}


@pytest.mark.parametrize(
    ("path", "code", "expected"),
    [
        ("apps/web/a.ts", "import a from '@shop/charts/bar';", ["@shop/charts"]),
        ("apps/web/a.ts", "import Stripe from 'stripe';", ["stripe"]),
        ("scripts/a.ts", "import Stripe from 'stripe';", []),
        ("apps/web/a.ts", "import 'zod'; import 'server-only'; import 'fs/promises'; import { api } from 'api';", []),
        ("apps/web/a.ts", "import type { Point } from 'geojson';", []),
        ("apps/web/a.js", "try { require('sharp') } catch {}", []),
    ],
)
def test_npm_workspaces(path, code, expected):
    assert flagged(RULE, WORKSPACES, {path: code}) == expected


def test_pnpm_links_only_the_workspaces_that_are_declared():
    base = WORKSPACES | {"pnpm-workspace.yaml": "packages: [apps/*]"}
    assert flagged(RULE, base, {"apps/web/a.ts": "import { api } from 'api';"}) == ["api"]


@pytest.mark.parametrize(
    ("declared", "code", "expected"),
    [
        ("fastapi", "import httpx", ["httpx"]),
        ("fastapi", "import yaml", ["yaml"]),
        ("types-requests", "import requests", ["requests"]),
        ("fastapi", "import rarely_seen", ["rarely_seen"]),
        ("some-unknown-package", "import rarely_seen", []),
        ("fastapi", "import os, starlette, pydantic", []),
        ("fastapi[standard]", "import httpx, uvicorn", []),
        ("PyYAML\ndjango-cors-headers\nscikit_learn", "import yaml, corsheaders, sklearn, numpy", []),
        ("fastapi", "try:\n    import ujson\nexcept ImportError:\n    pass", []),
    ],
)
def test_python(declared, code, expected):
    assert flagged(RULE, {"requirements.txt": declared}, {"shop/a.py": code}) == expected


@pytest.mark.parametrize("base", [{}, {"pyproject.toml": "[tool.ruff]"}, {"setup.py": "setup(install_requires=needs)"}])
def test_nothing_is_said_where_no_manifest_lists_the_packages(base):
    assert flagged(RULE, base, {"shop/a.py": "import httpx"}) == []


def test_dart():
    base = {"pubspec.yaml": "name: shop\ndependencies:\n  flutter: {sdk: flutter}\n", "lib/cart.dart": ""}
    code = "import 'package:flutter/material.dart';\nimport 'package:shop/cart.dart';\nimport 'package:dio/dio.dart';"
    assert flagged(RULE, base, {"lib/main.dart": code}) == ["dio"]


def test_a_removed_package_is_shown_at_each_file_that_imports_it():
    base = {
        "package.json": '{"dependencies": {"date-fns": "4"}}',
        "a.ts": "import 'date-fns';",
        "b.ts": "import 'date-fns';",
    }
    assert [hit.path for hit in hits_of(RULE, base, {"package.json": "{}"})] == ["a.ts", "b.ts"]


@pytest.mark.parametrize(("lock", "is_note"), [('{"packages": {"node_modules/dotenv": {}}}', True), ("{}", False)])
def test_one_more_import_of_an_undeclared_package_is_a_note_only_if_it_is_installed(lock, is_note):
    base = {"package.json": "{}", "package-lock.json": lock, "a.ts": "import 'dotenv';"}
    assert [hit.note for hit in hits_of(RULE, base, {"b.ts": "import 'dotenv';"})] == [is_note]


@pytest.mark.parametrize(
    "code",
    [
        "<p>Date & time</p>",
        "await load<typeof import('./a')>()",
        '<a href="/?a=1&b=2" />',
        "(b: import('./b').B[]) => b",
    ],
)
def test_valid_code_that_the_grammar_stumbles_on_is_still_read(code):
    assert flagged(RULE, {"package.json": "{}"}, {"a.tsx": f"import 'dayjs';\nconst a = {code};"}) == ["dayjs"]


@pytest.mark.parametrize(
    ("path", "code", "is_note"),
    [
        ("a.test.ts", "import { open } from 'ws';", False),
        ("a.ts", "import type { Socket } from 'ws';", True),
        ("a.ts", "import { open } from 'ws';", False),
    ],
)
def test_an_installed_package_that_gives_only_types_is_a_note(path, code, is_note):
    base = {"package.json": "{}", "package-lock.json": '{"packages": {"node_modules/ws": {}}}'}
    assert [hit.note for hit in hits_of(RULE, base, {path: code})] == [is_note]


def test_where_the_packages_are_in_use_only_a_new_one_may_give_a_new_import_name():
    declared = "fastapi\nhttpx\nredis\nsome-tool\n"
    base = {"requirements.txt": declared, "shop/main.py": "import fastapi, httpx, redis"}
    code = {"shop/a.py": "import rarely_seen"}
    assert flagged(RULE, base, code) == ["rarely_seen"]
    assert flagged(RULE, base, code | {"requirements.txt": declared + "some-library\n"}) == []
    assert flagged(RULE, base | {"shop/b.py": "import rarely_seen"}, code) == []


@pytest.mark.parametrize(("name", "expected"), [("receipts", []), ("httpx", ["httpx"])])
def test_a_test_may_import_a_module_that_is_not_written_yet(name, expected):
    assert flagged(RULE, {"requirements.txt": "flask"}, {"tests/test_a.py": f"import {name}"}) == expected


@pytest.mark.parametrize("code", ["import type { A } from 'ws';", "const a = 1 as unknown as import('ws').A;"])
def test_a_package_that_gives_a_test_only_types_is_a_note(code):
    assert [hit.note for hit in hits_of(RULE, {"package.json": "{}"}, {"a.test.ts": code})] == [True]


def test_under_pnpm_no_types_come_from_what_another_package_installs():
    base = {"package.json": "{}", "pnpm-lock.yaml": "packages:\n  ws@8.0.0: {}\n"}
    assert [hit.note for hit in hits_of(RULE, base, {"a.ts": "import type { A } from 'ws';"})] == [False]


def test_a_test_must_declare_a_package_that_another_one_installs():
    base = MANY_FILES | {"package.json": "{}", "package-lock.json": '{"packages": {"node_modules/ws": {}}}'}
    assert [hit.note for hit in hits_of(RULE, base, {"a.test.ts": "import { open } from 'ws';"})] == [False]


@pytest.mark.parametrize(("path", "expected"), [("tests/test_cart.py", []), ("shop/cart.py", ["pytest"])])
def test_a_test_may_import_its_runner(path, expected):
    assert flagged(RULE, {"requirements.txt": "flask\n"}, {path: "import pytest\n"}) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('@import "tailwindcss";\n@import "fade-css";', ["fade-css"]),
        ("@plugin '@tailwindcss/forms';", ["@tailwindcss/forms"]),
        ('@import "@fontsource/lato/400.css";', ["@fontsource/lato"]),
        ('/* @import "fade-css"; */', []),
        ('@import "theme";\n@import "parts/card.css";\n@import "print.css";\n@import "./a";', []),
        ('@import "https://example.com/a.css";\n@import "@/parts/card.css";', []),
    ],
)
def test_a_package_that_a_stylesheet_loads(code, expected):
    base = {"package.json": '{"dependencies": {"tailwindcss": "4"}}', "src/theme.css": "", "src/parts/card.css": ""}
    assert flagged(RULE, base, {"src/index.css": code}) == expected


def test_alembics_folder_is_not_the_package():
    assert flagged(RULE, {"requirements.txt": "flask"}, {"alembic/env.py": "from alembic import context"}) == [
        "alembic"
    ]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("alias: { '@': src }, exclude: ['charts']", ["charts"]),
        ("alias: { charts: src }", []),
        ("alias: [{ find: 'charts' }]", []),
    ],
)
def test_a_bundler_excuses_a_package_only_by_an_alias_of_its_name(settings, expected):
    base = {"package.json": "{}", "vite.config.ts": f"export default {{ {settings} }};"}
    assert flagged(RULE, base, {"a.ts": "import 'charts';"}) == expected


@pytest.mark.parametrize(("name", "expected"), [("compass", []), ("sextant", ["sextant"])])
def test_a_vendored_python_module_needs_no_declaration(name, expected):
    base = {"pyproject.toml": '[project]\nname = "port"\n', "third_party/compass.py": "north = 0\n"}
    assert flagged(RULE, base, {"port/run.py": f"import {name}\n"}) == expected


@pytest.mark.parametrize(
    ("installed", "is_note"),
    [
        ({"uv.lock": '[[package]]\nname = "python-dateutil"\n'}, True),
        ({"Pipfile.lock": '{\n  "default": {\n    "python-dateutil": {}}}'}, True),
        ({"uv.lock": '[[package]]\nname = "flask"\n'}, False),
        ({"requirements.txt": "flask[all]\n"}, True),
        ({"requirements.txt": "flask[async]\n"}, False),
        ({"requirements.txt": "sqlalchemy[asyncio]\n"}, False),
    ],
)
def test_a_python_package_that_a_lock_file_or_an_extra_may_install_is_a_note(installed, is_note):
    base = {"requirements.txt": "flask\n"} | installed
    assert [hit.note for hit in hits_of(RULE, base, {"shop/a.py": "import dateutil"})] == [is_note]


def test_a_stale_lock_file_does_not_excuse_a_removed_python_package():
    base = {"requirements.txt": "flask\nredis\n", "uv.lock": 'name = "redis"\n', "shop/a.py": "import redis"}
    assert flagged(RULE, base, {"requirements.txt": "flask\n"}) == ["redis"]


def test_the_package_of_a_python_script_is_a_note():
    base = {"requirements.txt": "flask\n"}
    assert [hit.note for hit in hits_of(RULE, base, {"scripts/chart.py": "import matplotlib"})] == [True]
