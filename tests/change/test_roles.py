import pytest

from leadtech_bmad_mcp.change.from_git import read_git
from leadtech_bmad_mcp.change.from_text import read_diff
from leadtech_bmad_mcp.change.kinds import Classifier, is_bookkeeping, looks_generated
from leadtech_bmad_mcp.change.snapshots import Revision, WorkTree
from leadtech_bmad_mcp.project.project import Project

CODE = "function price(order) {\n  return order.total;\n}\n"


@pytest.mark.parametrize(
    ("role", "kind", "paths"),
    [
        ("product", "source", "src/cart.ts src/manuscripts/list.ts public/scripts/menu.js db/migrations/2_seed.sql src/check-out.ts src/components/ui/PriceTag.tsx src/mockup.ts src/democracy.ts app/.server/cart.ts ../shared/cart.ts src/mockups/editor.ts packages/design/button.tsx src/archive/list.ts archive/cart.py src/routes/_archive/list.ts app/docs/page.tsx docs/schema.sql archive/zip.go src/mail.template.ts specs/openapi.ts"),
        ("sketch", "source", "docs/plans/cart.tsx specs/002-cart/contracts/api.ts scripts/_attic/import.ts old/cart.py _archive/cart.py src/_old/Cart.vue src/useCart.example.ts"),
        ("sketch", "test", "attic/cart.test.ts"),
        ("archived", "source", "db/migrations/0_ROLLBACK_ORDERS.sql"),
        ("script", "source", "scripts/release.mjs prisma/seed.ts fix-imports.js db/apply-changes.js start.sh .sketches/Cart.tsx"),
        ("mock", "source", "src/mocks/handlers.ts mock-server/index.js src/mockOrders.ts src/CartDemo.tsx mockups/cart/page.tsx v0-shop-design/app/page.tsx ui-designs/cart.html"),
        ("scaffold", "source", "src/components/ui/dropdown-menu.tsx shop/manage.py"),
        ("generated", "foreign", "dist/main.js dist-electron/main.js api/coverage/src/cart.ts.html src/api.generated.ts yarn.lock"),
        ("vendored", "foreign", "vendor/chart.js third_party/zip.c"),
        ("test", "test", "src/cart.test.ts tests/helpers.py"),
    ],
)  # fmt: skip
def test_a_path_gives_a_role_within_its_kind(role, kind, paths):
    classifier = Classifier()
    found = {path: (classifier.role(path), classifier.kind(path)) for path in paths.split()}
    assert found == dict.fromkeys(paths.split(), (role, kind))


def test_stray_files_are_no_work():
    stray = "run.log run.log.1 halted.patch x.diff web/.DS_Store Thumbs.db src/a.ts.orig src/a.ts~ src/.a.ts.swp src/._a.ts nohup.out test-output.txt .claude/settings.local.json CLAUDE.local.md .idea/workspace.xml src/__pycache__/a.pyc .codex Session.vim core logs/app.json tmp/shot.png"
    work = "patches/left-pad+1.0.0.patch .claude/settings.json src/log.ts src/config.local.ts docs/runbook.md yarn.lock logo.png docs/logs/format.md logs/rotate.ts"
    paths = [*stray.split(), *work.split()]
    assert [path for path in paths if is_bookkeeping(path, Classifier().kind(path))] == stray.split()


def changes(repo, classifier=None):
    """The same change, read from the work tree, the index, a commit and a diff."""
    classifier = classifier or Classifier()
    head = Revision(Project(repo.root), "HEAD")
    yield read_git(head, WorkTree(Project(repo.root)), classifier)
    yield read_git(head, Revision(Project(repo.root), ""), classifier)
    yield read_git(head, Revision(Project(repo.root), repo.git("write-tree").strip()), classifier)
    yield read_diff(repo.git("diff", "--cached", "-M"), WorkTree(Project(repo.root)), classifier)


@pytest.mark.parametrize(
    ("path", "text", "beside", "role"),
    [
        ("src/lab-test.ts", f"export {CODE}", {}, "product"),
        ("src/test-results.ts", CODE, {"src/app.ts": 'import {\n  price,\n} from "./test-results.js";\n'}, "product"),
        ("src/lib/test-drive.ts", CODE, {"src/app.ts": 'import { price } from "@/lib/test-drive";\n'}, "product"),
        ("clinic/blood_test.py", "RATE = 1\n", {"clinic/api.py": "from . import blood_test\n"}, "product"),
        ("clinic/test_kit.py", "RATE = 1\n", {"main.py": "from clinic.test_kit import RATE\n"}, "product"),
        ("src/features/tests/grade.ts", CODE, {"src/app.ts": 'import { a } from "./features/tests";\n'}, "product"),
        ("src/app/api/tests/route.ts", f"export {CODE}", {}, "product"),
        ("src/main/java/LabTest.java", "class LabTest {}\n", {}, "product"),
        ("src/orders-mock.ts", CODE, {"src/app.ts": 'import "./orders-mock";\n'}, "mock"),
        ("src/test-utils.ts", f"export {CODE}", {"src/a.test.ts": 'import "./test-utils";\n'}, "test"),
        ("src/test-kit.ts", CODE, {"other/app.ts": 'import "./test-kit";\n'}, "test"),
        ("src/cart-test.js", 'export const a = 1;\nit("adds", () => {});\n', {}, "test"),
        ("clinic/blood_test.py", "def test_rate():\n    assert 1\n", {}, "test"),
        ("app/tests/factories.py", "RATE = 1\n", {"app/tests/test_a.py": "from .factories import RATE\n"}, "test"),
        ("src/lab-test.ts", "export class Lab {\n  test(sample) {}\n}\n", {}, "product"),
        ("src/cart-test.js", "export {};\n", {"src/cart-test.js": 'it("adds", () => {});\n'}, "test"),
        ("src/api/test/login.ts", CODE, {"src/a.ts": 'import "@playwright/test";\n'}, "test"),
        ("src/test-env.ts", CODE, {"vitest.config.ts": 'import "./src/test-env";\n'}, "test"),
        ("src/seed-phrase.ts", CODE, {"src/wallet.ts": 'import "./seed-phrase";\n'}, "product"),
        ("docs/cart.js", CODE, {}, "sketch"),
        ("docs/src/cart.js", CODE, {"docs/package.json": "{}"}, "product"),
        ("old/views.py", "RATE = 1\n", {"old/__init__.py": ""}, "product"),
        ("old/views.py", "RATE = 1\n", {"old/Dockerfile": "FROM python\n"}, "product"),
        ("old/views.py", "RATE = 1\n", {"old/requirements.txt": "flask\n"}, "product"),
        ("old/views.py", "RATE = 1\n", {"old/setup.py": ""}, "product"),
        ("old/cart.ts", CODE, {"src/app.ts": 'import "../old/index";\n', "old/index.ts": 'import "./cart";\n'}, "product"),
        ("old/cart.ts", CODE, {"old/index.ts": 'import "../old/cart";\n'}, "sketch"),
        ("src/order.example.ts", CODE, {"src/api.ts": 'import "./order.example";\n'}, "product"),
        ("db/policy-check.ts", CODE, {"package.json": '{"scripts": {"a": "tsx db/policy-check.ts"}}'}, "script"),
        ("db/policy-check.ts", CODE, {"package.json": "{}"}, "product"),
        ("src/seed-users.ts", CODE, {}, "script"),
        ("server/vendor/login.js", CODE, {"server/package.json": "{}"}, "product"),
        ("backend/coverage/quote.js", CODE, {}, "product"),
        ("vendor/login.js", f'import "../db";\n{CODE}', {}, "product"),
        ("server/vendor/chart.js", f"/*! chart v2 | MIT */\n{CODE}", {}, "vendored"),
        ("server/vendor/acme/a.php", "<?php\n", {"server/composer.json": "{}"}, "vendored"),
        ("server/vendor/chart/lib/a.js", CODE, {"server/vendor/chart/package.json": "{}"}, "vendored"),
        ("web/public/vendor/chart.js", CODE, {}, "vendored"),
        ("backend/coverage/sorter.js", CODE, {"backend/coverage/lcov.info": "TN:"}, "generated"),
        ("web/build/main.js", CODE, {"web/package.json": "{}"}, "generated"),
        ("src/components/ui/card.tsx", 'const Card = () => <div data-slot="card" />;\n', {}, "scaffold"),
        ("src/components/ui/card.tsx", CODE, {}, "product"),
        ("src/cart.js", CODE, {"src/cart.ts": "export {};\n"}, "generated"),
        ("src/cart 2.js", CODE, {"src/cart.js": "export {};\n"}, "copy"),
        ("src/cart - Copy (2).js", CODE, {"src/cart.js": "export {};\n"}, "copy"),
        ("src/Frame 2.js", CODE, {"src/Frame 1.js": "export {};\n"}, "product"),
        ("db/migrations/1_cart 2.js", CODE, {"db/migrations/1_cart.js": "export {};\n"}, "product"),
        ("src/cart.js", CODE, {"src/cart.d.ts": "export {};\n"}, "product"),
    ],
)  # fmt: skip
def test_evidence_outranks_a_name(repo, path, text, beside, role):
    repo.commit(beside)
    repo.stage({path: text})
    assert [change.by_path[path].role for change in changes(repo)] == [role] * 4


def test_the_configuration_outranks_evidence(repo):
    repo.commit({})
    repo.stage({"server/vendor/login.js": CODE, "src/lab-test.ts": f"export {CODE}"})
    for change in changes(repo, Classifier(path_regexes={"ignore": "vendor/", "tests": "lab-test"})):
        assert [file.kind for file in change.files] == ["foreign", "test"]


def test_the_configuration_can_make_a_sketch_product_code(repo):
    repo.commit({})
    repo.stage({"docs/cart.js": CODE})
    for change in changes(repo, Classifier(path_regexes={"source": "^docs/"})):
        assert change.by_path["docs/cart.js"].role == "product"


def test_a_usual_change_starts_no_search(repo, monkeypatch):
    monkeypatch.setattr("leadtech_bmad_mcp.change.evidence.lines_with", lambda *_: pytest.fail("It searched."))
    repo.commit({})
    repo.stage({"src/a.ts": CODE, "src/a.test.ts": CODE, "tests/util.ts": CODE, "scripts/a.js": CODE, "a_test.py": "def test_a(): ..."})  # fmt: skip
    for change in changes(repo):
        assert [file.role for file in change.files] == ["test", "script", "test", "product", "test"]


@pytest.mark.parametrize(
    ("old", "new", "is_new"),
    [
        ("third_party/price.ts", "src/price.ts", True),
        ("tests/price.ts", "src/price.ts", True),
        ("notes/price.txt", "src/price.ts", True),
        ("node_modules/price/index.js", "src/price.js", True),
        ("docs/price.ts", "src/price.ts", True),
        ("docs/price.ts", "attic/price.ts", False),
        ("lib/price.js", "src/price.ts", False),
        ("src/price.ts", "tests/price.ts", False),
    ],
)
def test_a_file_that_moves_into_the_source_is_new(repo, old, new, is_new):
    repo.commit({old: CODE})
    repo.stage({old: None, new: CODE})
    assert [change.by_path[new].added_text for change in changes(repo)] == [CODE if is_new else ""] * 4


def test_a_move_into_the_source_that_a_diff_only_names_is_unread(repo):
    diff = "diff --git a/vendor/a.js b/src/a.js\nsimilarity index 100%\nrename from vendor/a.js\nrename to src/a.js\n"
    assert [gap.path for gap in read_diff(diff, WorkTree(Project(repo.root)), Classifier()).gaps] == ["src/a.js"]


def test_a_built_script_may_say_in_its_own_words_that_it_is_generated():
    banner = "// Generated by the widget build. Do not edit.\n"
    assert looks_generated("public/widget.js", banner)
    assert not looks_generated("public/widget.js", "// Shows the generated invoice.\n")
