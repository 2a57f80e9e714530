"""The shared contracts: which projects have them, and which plans must build on them."""

import pytest

from leadtech_bmad_mcp.gates.plan import validate_plan
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.story.reader import read_story
from tests.checks.references.changes import hits_of
from tests.gate import gate, places
from tests.gates.stories import STORY, TOTAL, story

NEW_ENDPOINT = "Create the endpoint POST /refunds"
ORDER = "export interface OrderLine {\n  id: string;\n}\n"
RETYPED = ORDER.replace("string", "number")
SERVER = {"apps/gateway/src/main.ts": "import express from 'express';\nexport const app = express();\n"}
PACKAGE = {"packages/wire/package.json": '{"name": "@shop/wire"}', "packages/wire/index.ts": ORDER}
IMPORT = "import type { OrderLine } from '@shop/wire';\n"
ON_THE_SERVER = {"apps/gateway/src/orders.ts": f"import {{ Router }} from 'express';\n{IMPORT}"}
MONOREPO = SERVER | PACKAGE | ON_THE_SERVER | {"apps/store/src/Order.tsx": IMPORT}
RELATIVE_IMPORT = "import type { OrderLine } from '../shared/order';\n"


def outcome(repo, *tasks):
    text = "Domain: backend\n\n## Tasks\n\n" + "".join(f"- [ ] {task}\n" for task in tasks)
    report = validate_plan(Project(repo.root), read_story(text))
    for level, findings in {"block": report.blocking_issues, "flag": report.red_flags, "note": report.notes}.items():
        if any(finding.rule == "backend.shared-contracts" for finding in findings):
            return level
    return "pass"


@pytest.mark.parametrize(
    "files",
    [
        MONOREPO,
        SERVER | {"shared/order.ts": ORDER, "server/orders.ts": RELATIVE_IMPORT, "client/order.ts": RELATIVE_IMPORT},
        SERVER | {"docs/api.yaml": "openapi: 3.1.0\npaths: {}\n"},
        SERVER | {"swagger.json": '{"swagger": "2.0", "paths": {}}'},
        SERVER | {"apps/gateway/shop.graphql": "type Query {\n  orders: [ID]\n}\n"},
        SERVER | {".leadtech/config.yaml": "shared_contracts: [idl/]\n"},
        {"packages/shared/package.json": '{"name": "@shop/shared"}'},
        {"README.md": "# Shop\n"},
    ],
    ids=["package", "folder", "openapi", "swagger", "graphql", "configured", "empty package", "no code"],
)
def test_a_new_endpoint_must_build_on_the_contracts(repo, files):
    repo.commit(files)
    assert outcome(repo, NEW_ENDPOINT) == "block"


@pytest.mark.parametrize(
    "files",
    [
        SERVER,
        {"api/main.py": "from fastapi import FastAPI\n\napp = FastAPI()\n"},
        SERVER | PACKAGE | ON_THE_SERVER,
        MONOREPO | {"packages/wire/index.ts": "export const pad = (text: string) => text.padStart(2);\n"},
        SERVER | {"tests/fixtures/vendor.yaml": "openapi: 3.1.0\npaths: {}\n"},
        SERVER | {"openapi.json": '{"openapi": "3.0.0", "paths": {"/a": {"get": {"operationId": "AController_get"}}}}'},
        {f"lib/screen_{number}.dart": "void main() {}\n" for number in range(20)},
    ],
    ids=[
        "express",
        "fastapi",
        "no client imports it",
        "helpers only",
        "a fixture",
        "generated",
        "an app with a hosted server",
    ],
)
def test_where_the_code_shows_no_contracts_it_is_a_note(repo, files):
    repo.commit(files)
    assert outcome(repo, NEW_ENDPOINT) == "note"


def handlers(count, first_line=""):
    handler = "export async function POST() { return save(); }\n"
    files = {f"apps/store/app/api/kind{number}/route.ts": first_line + handler for number in range(count)}
    return files | {"apps/store/package.json": '{"dependencies": {"next": "15"}}'}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (handlers(6), "note"),
        (handlers(2), "block"),
        (handlers(6) | handlers(3, IMPORT), "block"),
        (handlers(6, "import { Body } from '../../../dto';\n") | {"apps/store/dto.ts": IMPORT}, "block"),
        (handlers(6) | {".leadtech/config.yaml": "shared_contracts: [packages/wire]\n"}, "block"),
    ],
    ids=["own payloads", "too few to tell by", "half of them", "through a file of payloads", "configured"],
)
def test_a_package_counts_where_the_handlers_take_their_payloads_from_it(repo, files, expected):
    repo.commit(MONOREPO | files)
    assert outcome(repo, NEW_ENDPOINT) == expected


@pytest.mark.parametrize(("documented", "expected"), [(1, "note"), (6, "block")])
def test_a_document_counts_where_it_has_kept_up_with_the_routes(repo, documented, expected):
    paths = "".join(f"  /kind{number}:\n    post: {{}}\n" for number in range(documented))
    repo.commit(handlers(8) | {"openapi.yaml": f"openapi: 3.1.0\npaths:\n{paths}"})
    assert outcome(repo, NEW_ENDPOINT) == expected


@pytest.mark.parametrize(
    ("tasks", "expected"),
    [
        (["Add `currency` to the order response"], "block"),
        (["Ajouter un endpoint de remboursement"], "block"),
        ([f"{NEW_ENDPOINT}, with tests"], "block"),
        (["Write unit tests for the ranking"], "pass"),
        (["Add tests for the endpoint POST /refunds"], "pass"),
        (["Add an index on orders.created_at"], "pass"),
        (["Create a chart that displays the totals of `GET /refunds`"], "pass"),
        (["Build the refunds screen from the existing endpoint"], "pass"),
        (["Implement the list using `GET /refunds`"], "pass"),
        (["Créer une page qui affiche le résultat de `GET /refunds`"], "pass"),
        (["Extend the existing `GET /refunds` endpoint with a reason"], "block"),
        (["Show it, and add a placeholder until `GET /refunds` answers"], "pass"),
        (["Update the docs of the refunds endpoint"], "pass"),
        (["Never expose another endpoint"], "pass"),
        (["Aucun nouvel endpoint"], "pass"),
        (["When a buyer cancels, add `POST /refunds`"], "block"),
        (["Add an endpoint that shows the refunds"], "block"),
        (["Create the refunds screen and `POST /refunds`"], "block"),
        (["Add rate limiting to the sign-in endpoint"], "pass"),
        (["Add the webhook endpoint POST /stripe"], "pass"),
        ([f"{NEW_ENDPOINT} (deferred to story 4.2)"], "pass"),
        ([NEW_ENDPOINT, "Put its types in `packages/wire`"], "pass"),
        ([NEW_ENDPOINT, "Answer with an `OrderLine`"], "pass"),
        ([NEW_ENDPOINT, "Answer with a `RefundLine`"], "block"),
    ],
)
def test_only_a_plan_that_changes_the_api_without_them_is_blocked(repo, tasks, expected):
    repo.commit(MONOREPO)
    assert outcome(repo, *tasks) == expected


@pytest.mark.parametrize(
    ("notes", "task", "files", "is_flagged"),
    [
        ("No contract is affected.", "Sum the lines", {"packages/wire/index.ts": RETYPED}, True),
        ("Aucun contrat n'est touché.", "Sum the lines", {"packages/wire/index.ts": RETYPED}, True),
        ("No shared contract is altered.", "Sum the lines", {"packages/wire/index.ts": RETYPED}, True),
        ("Contracts: none", "Sum the lines", {"openapi.yaml": "openapi: 3.1.0\npaths: {/sums: {}}\n"}, True),
        ("", "Sum the lines", {"packages/wire/index.ts": RETYPED}, False),
        ("No existing contract changes.", "Sum the lines", {"packages/wire/index.ts": RETYPED}, False),
        ("No contract is affected.", "Update `packages/wire/index.ts`", {"packages/wire/index.ts": RETYPED}, False),
        (
            "No contract is affected.",
            "Sum the lines",
            {"packages/wire/index.ts": f"{ORDER}export const a = 1;\n"},
            False,
        ),
        ("No contract is affected.", "Sum the lines", {"apps/gateway/src/line.ts": RETYPED}, False),
    ],
)
def test_a_plan_is_held_to_its_word(repo, notes, task, files, is_flagged):
    repo.commit(MONOREPO | {"openapi.yaml": "openapi: 3.1.0\npaths: {}\n"})
    repo.commit({STORY: story("ready-for-dev", tasks=[task], notes=notes)})
    repo.write(files | {STORY: story("review", ["src/sum.ts"], [task], notes), "src/sum.ts": TOTAL})
    paths = [path for path, _ in places(gate(repo), "workflow.contract-changed")]
    assert paths == (list(files) if is_flagged else [])


@pytest.mark.parametrize(
    ("code", "notes"),
    [
        ("interface Parcel {\n  id: string;\n  weight: number;\n  city: string;\n}\n", [False]),
        ("interface Parcel {\n  id: string;\n  weight: number;\n}\n", [True]),
        ("class Parcel {\n  @IsUUID()\n  id: string;\n  weight: number;\n  city: string;\n}\n", [True]),
        ("class Parcel implements Shared.Parcel {\n  id: string;\n  weight: number;\n  city: string;\n}\n", []),
    ],
)
def test_only_a_close_copy_of_a_shared_type_is_a_red_flag(code, notes):
    parcel = "export interface Parcel {\n  id: string;\n  weight: number;\n  city: string;\n  zip: string;\n}\n"
    hits = hits_of("backend.duplicated-contract", {"packages/shared/src/parcel.ts": parcel}, {"apps/api/a.ts": code})
    assert [hit.note for hit in hits] == notes
