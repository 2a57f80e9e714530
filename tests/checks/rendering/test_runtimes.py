import pytest

from tests.checks.references.changes import hits_of

ON_SERVER = "frontend.client-code-on-server"
IN_CLIENT = "frontend.server-code-in-client"
ON_EDGE = "frontend.node-code-on-edge"
SUSPENSE = "frontend.unsuspended-search-params"

CLIENT = "'use client';\n"
MANIFEST = {"package.json": '{"dependencies": {"next": "16.0.0"}}'}
PAGE = "import { Menu } from '../ui/menu';\nexport default function Home() { return <Menu />; }"
STATEFUL = "import { useState } from 'react';\nexport function Menu() { const [open] = useState(false); return open; }"
SITE = MANIFEST | {"app/page.tsx": PAGE}
DATABASE = "import { PrismaClient } from '@prisma/client';\nexport const db = new PrismaClient();"
MENU_OF_DATABASE = CLIENT + "import { db } from '../lib/db';\nexport const Menu = () => db.list();"


def places(rule, base, files):
    return [f"{hit.path}:{hit.line}" for hit in hits_of(rule, base, files)]


@pytest.mark.parametrize(
    "code",
    [
        STATEFUL,
        "import * as React from 'react';\nexport function Menu() { return React.useRef(null); }",
        "import { usePathname } from 'next/navigation';\nexport function Menu() { return usePathname(); }",
        "import { useQuery } from '@tanstack/react-query';\nexport function Menu() { return useQuery({}); }",
        "function close() {}\nexport function Menu() { return <a onClick={close} />; }",
        "const title = 'Menu';\nexport function Menu() { return <p>{window.innerWidth}</p>; }",
        "import dynamic from 'next/dynamic';\nexport const Menu = dynamic(() => import('map'), { ssr: false });",
    ],
)
def test_browser_code_needs_the_directive(code):
    assert places(ON_SERVER, SITE, {"ui/menu.tsx": code}) == ["ui/menu.tsx:2"]
    assert places(ON_SERVER, SITE, {"ui/menu.tsx": CLIENT + code}) == []
    assert places(ON_SERVER, SITE | {"app/page.tsx": CLIENT + PAGE}, {"ui/menu.tsx": code}) == []


@pytest.mark.parametrize(
    "code",
    [
        "import { useId } from 'react';\nexport function Menu() { return useId(); }",
        "import { useTranslations } from 'next-intl';\nexport function Menu() { return useTranslations(); }",
        "export function Menu({ onClose }) { return <a onClick={onClose} />; }",
        "export function Menu({ onClose }) { return onClose && <a onClick={() => onClose(1)} />; }",
        "export function Menu() { return <Form onSave={async () => { 'use server'; }} />; }",
        "export function Menu({ document }) { return <p>{document.title}</p>; }",
    ],
)
def test_what_also_works_on_the_server_is_quiet(code):
    assert places(ON_SERVER, SITE, {"ui/menu.tsx": code}) == []


def test_removing_the_directive_or_importing_from_a_page_counts():
    assert places(ON_SERVER, SITE | {"ui/menu.tsx": CLIENT + STATEFUL}, {"ui/menu.tsx": STATEFUL}) == ["ui/menu.tsx:2"]
    assert places(ON_SERVER, MANIFEST | {"ui/menu.tsx": STATEFUL}, {"app/page.tsx": PAGE}) == ["ui/menu.tsx:2"]


def test_a_barrel_is_followed_only_for_the_names_that_are_taken():
    barrel = {
        "ui/index.ts": "export * from './menu';\nexport * from './logo';",
        "ui/logo.tsx": "export const Logo = 1;",
    }
    page = PAGE.replace("/menu", "")
    assert places(ON_SERVER, MANIFEST | barrel | {"app/page.tsx": page}, {"ui/menu.tsx": STATEFUL}) == ["ui/menu.tsx:2"]
    other = page.replace("Menu", "Logo")
    assert places(ON_SERVER, MANIFEST | barrel | {"app/page.tsx": other}, {"ui/menu.tsx": STATEFUL}) == []


def test_a_project_without_next_is_left_alone():
    vite = {"package.json": '{"devDependencies": {"vite": "6"}}', "app/page.tsx": PAGE}
    assert places(ON_SERVER, vite, {"ui/menu.tsx": STATEFUL}) == []


def test_the_message_names_the_way_to_the_server_module():
    [hit] = hits_of(IN_CLIENT, SITE | {"lib/db.ts": DATABASE}, {"ui/menu.tsx": MENU_OF_DATABASE})
    assert hit.detail == "`../lib/db` leads to `PrismaClient`, which `lib/db.ts` imports"


def test_a_helper_that_gains_a_server_import_breaks_its_client():
    base = SITE | {"lib/db.ts": "export const db = {};", "ui/menu.tsx": MENU_OF_DATABASE}
    assert places(IN_CLIENT, base, {"lib/db.ts": "import 'server-only';\nexport const db = {};"}) == ["ui/menu.tsx:2"]


@pytest.mark.parametrize(
    "code",
    [
        "import type { Row } from '../lib/db';\nexport const Menu = (row: Row) => row;",
        "import { Row } from '../lib/db';\nexport const Menu = (row: Row) => row;",
        "import { Role } from '@prisma/client';\nexport const Menu = () => Role.ADMIN;",
    ],
)
def test_types_and_enums_may_reach_the_browser(code):
    base = SITE | {"lib/db.ts": DATABASE + "\nexport type Row = {};"}
    assert places(IN_CLIENT, base, {"ui/menu.tsx": CLIENT + code}) == []


@pytest.mark.parametrize(
    ("path", "ending", "count"),
    [
        ("middleware.ts", "", 1),
        ("proxy.ts", "", 0),
        ("app/route.ts", "", 0),
        ("app/route.ts", "\nexport const runtime = 'edge';", 1),
    ],
)
def test_only_the_edge_runtime_lacks_node(path, ending, count):
    code = "import { readFileSync } from 'node:fs';\nexport const GET = () => readFileSync('a');" + ending
    assert len(places(ON_EDGE, SITE, {path: code})) == count


def test_a_component_that_reads_the_query_needs_a_boundary_above_it():
    menu = {"ui/menu.tsx": CLIENT + "export function Menu() {\n  const query = useSearchParams();\n}"}
    assert places(SUSPENSE, SITE, menu) == ["app/page.tsx:1"]
    for page in (PAGE.replace("<Menu />", "<Suspense><Menu /></Suspense>"), PAGE.replace("function", "async function")):
        assert places(SUSPENSE, SITE | {"app/page.tsx": page}, menu) == []


def test_a_page_needs_no_boundary_for_a_component_that_it_does_not_show():
    search = "export function Search() {\n  const query = useSearchParams();\n}"
    menu = {"ui/menu.tsx": f"{CLIENT}export const Menu = () => null;\n{search}"}
    assert places(SUSPENSE, SITE, menu) == []


def test_a_page_that_reads_cookies_is_not_prerendered():
    menu = {"ui/menu.tsx": CLIENT + "export function Menu() {\n  const query = useSearchParams();\n}"}
    assert places(SUSPENSE, SITE | {"app/page.tsx": f"import {{ cookies }} from 'next/headers';\n{PAGE}"}, menu) == []


@pytest.mark.parametrize(
    "component",
    [
        "export function Menu() {\n    const query = useSearchParams();\n}",
        "export const Menu = () => {\n\tconst { size } = useSearchParams();\n};",
        "export const Menu = memo(() => <p>{useSearchParams().get('q')}</p>);",
        "// TODO: wrap it in Suspense\nexport function Menu() {\n  const query = useSearchParams();\n}",
        "export function useQuery() { return useSearchParams(); }\nexport const Menu = () => useQuery().size;",
    ],
)
def test_layout_and_comments_do_not_hide_a_read_of_the_query(component):
    assert places(SUSPENSE, SITE, {"ui/menu.tsx": CLIENT + component}) == ["app/page.tsx:1"]


def test_a_default_import_does_not_show_a_named_export():
    page = {"app/page.tsx": PAGE.replace("{ Menu }", "Menu")}
    search = "export function Search() {\n  const query = useSearchParams();\n}"
    menu = {"ui/menu.tsx": f"{CLIENT}{search}\nexport default function Menu() {{ return null; }}"}
    assert places(SUSPENSE, SITE | page, menu) == []


def test_next_14_lets_a_server_component_switch_off_server_rendering():
    menu = "import dynamic from 'next/dynamic';\nexport const Menu = dynamic(() => import('map'), { ssr: false });"
    older = {"package.json": '{"dependencies": {"next": "^14.2.0"}}'}
    assert places(ON_SERVER, SITE | older, {"ui/menu.tsx": menu}) == []
