import shlex

import pytest
import yaml

from leadtech_bmad_mcp.checks.conventions.bans import Ban, BanReader
from leadtech_bmad_mcp.codebase.sides import map_work_tree
from leadtech_bmad_mcp.curation.results import Offer
from leadtech_bmad_mcp.curation.triage.listing import triage
from leadtech_bmad_mcp.knowledge.vocabulary import everyday_names
from leadtech_bmad_mcp.project.project import open_project
from leadtech_bmad_mcp.wiring.raising import raise_rule
from tests.curation.entries import append_entry, snapshot
from tests.harness import Repo, serve

CODE = {
    "package.json": '{"dependencies": {"axios": "1", "moment": "2"}}',
    "src/components/Cart.tsx": "export const Cart = () => null;\n",
    "src/stores/cart.ts": "export const cart = [];\n",
    "src/orders.controller.ts": "export class Orders {}\n",
    "src/lib/http.ts": "export const http = {};\n",
}
EMPTY_CATCH = "Never swallow an error: a catch that holds only a comment must log the error or throw it again."
NO_AXIOS = "Never import `axios` in `src/stores/`."
CONFIG = ".leadtech/config.yaml"


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("bans"))
    repo.write(CODE)
    return BanReader(map_work_tree(open_project(repo.root)), everyday_names())


@pytest.fixture
def shop(repo):
    repo.commit(CODE | {CONFIG: "# Ours.\nphase: 2\n"})
    return repo


def propose(repo, proposal, **fields):
    append_entry(repo.root / ".leadtech/95_a_capitaliser.md", proposal, **fields)


def review(repo, monkeypatch, *answers):
    from leadtech_bmad_mcp.cli import review as command
    from leadtech_bmad_mcp.cli.review_view import terminal

    typed = iter(answers)
    monkeypatch.setattr("builtins.input", lambda: next(typed))
    command.review(terminal(), open_project(repo.root), None, None)
    assert list(typed) == []


@pytest.mark.parametrize(
    ("text", "ban"),
    [
        (NO_AXIOS, Ban(["axios"], files=["src/stores/"])),
        ("Never import axios directly in the stores", Ban(["axios"], files=["stores/"])),
        ("Components must not import from `src/stores/`.", Ban(["src/stores/"], files=["components/"])),
        ("In `src/stores/`, don't import `@/lib/http`.", Ban(["src/lib/http.ts"], files=["src/stores/"])),
        ("Do not import `axios`; use `src/lib/http.ts` instead.", Ban(["axios"], exclude=["src/lib/http.ts"])),
        ("Ne jamais importer `axios` en dehors de `src/lib/`.", Ban(["axios"], exclude=["src/lib/"])),
        ("`moment` is forbidden.", Ban(["moment"])),
        ("Never use `moment`, use `dayjs`.", Ban(["moment"])),
        ("Never call `fetch` in React components.", Ban(pattern="fetch($$$ARGS)", files=["components/"])),
        ("Never use console.log in production code.", Ban(pattern="console.log")),
        ("Never read `process.env` in a controller.", Ban(pattern="process.env", files=["*.controller.*"])),
        ("Avoid `Date.now()` outside `src/lib/`.", Ban(pattern="Date.now($$$ARGS)", exclude=["src/lib/"])),
        ("Never call `save()` in a loop.", None),
        ("Never call `save()` without a transaction.", None),
        ("Never use `any`.", None),
        ("Never commit `secrets.json`.", None),
        ("Pass an `href`, not a `slug`.", None),
        ("Always import `axios` in `src/lib/`.", None),
    ],
)
def test_a_plain_ban_is_read_with_its_files(reader, text, ban):
    assert reader.ban_in(text) == ban


@pytest.mark.anyio
async def test_the_offered_rule_is_replayed_and_its_command_makes_the_gate_flag(shop):
    shop.commit({"src/stores/user.ts": 'import axios from "axios";\n'})
    propose(shop, NO_AXIOS)
    before = snapshot(shop.root)
    page = shop.json("triage")
    async with serve(shop.root) as client:
        assert (await client.call_tool("triage_capitalization", {})).structured_content == page
    [offer] = page["entries"][0]["offers"]
    assert "1 of the last 3 commits" in offer["replay"]
    assert "src/stores/user.ts:1" in offer["replay"]
    assert offer["how"] in shop.run("triage", "--list").stdout
    assert snapshot(shop.root) == before

    assert shop.run(*shlex.split(offer["how"])[1:]).returncode == 0
    shop.write(dict.fromkeys(["src/stores/tax.ts", "src/lib/tax.ts"], 'import axios from "axios";\n'))
    flags = [flag["path"] for flag in shop.json("check")["red_flags"] if flag["rule"] == offer["rule"]]
    assert flags == ["src/stores/tax.ts"]
    assert triage(open_project(shop.root)).entries[0].offers == []


def test_a_standard_offers_a_rule_in_the_language_of_the_project(repo):
    standard = "## Rules\n\n- Never call `print()` outside `scripts/`.\n"
    repo.commit({"docs/project-context.md": standard, "app/main.py": "print(1)\n", "scripts/seed.py": "x = 1\n"})
    [offer] = triage(open_project(repo.root)).offers
    [rule] = yaml.safe_load(offer.rule_file)["red_flags"]
    assert rule["match"] == {"languages": ["python"], "exclude": ["scripts/"], "ast": {"pattern": "print($$$ARGS)"}}
    assert repo.json(*shlex.split(offer.how)[1:])["replay"]["rules"][0]["hits"] == 1


def test_the_curator_takes_one_offer_and_declines_another(shop, monkeypatch):
    propose(shop, EMPTY_CATCH)
    offers = triage(open_project(shop.root)).entries[0].offers
    assert [(offer.kind, offer.rule) for offer in offers] == [
        ("strict", "common.swallowed-error"),
        ("flag", "common.swallowed-error"),
    ]
    review(shop, monkeypatch, "a", "", "y", "")
    assert (shop.root / CONFIG).read_text() == "# Ours.\nphase: 2\nstrict:\n  - common.swallowed-error\n"
    propose(shop, f"{EMPTY_CATCH} Always.")
    assert [offer.kind for offer in triage(open_project(shop.root)).entries[0].offers] == ["flag"]


def test_a_ready_rule_is_written_in_the_review_after_its_replay(shop, monkeypatch, capsys):
    propose(shop, NO_AXIOS)
    review(shop, monkeypatch, "a", "", "y")
    assert "2 commits: 0 blocked" in capsys.readouterr().out
    [file] = (shop.root / ".leadtech/rules").rglob("*.yaml")
    [rule] = yaml.safe_load(file.read_text())["red_flags"]
    assert rule["match"] == {"imports": {"from": ["src/stores/"], "to": ["axios"]}}


@pytest.mark.parametrize("before", [None, "phase: 3", "strict: common.stub\r\n", "notes: {}\nstrict: [common.stub]\n"])
def test_raising_a_rule_keeps_the_rest_of_the_configuration(repo, before):
    if before:
        repo.write({CONFIG: before})
    earlier = open_project(repo.root).config.settings
    for kind in ("strict", "flag"):
        raise_rule(open_project(repo.root), Offer("", kind, "common.any-cast", "", ""))
    settings = open_project(repo.root).config.settings
    assert settings.strict == [*earlier.strict, "common.any-cast"]
    assert (settings.notes, settings.phase) == ({"common.any-cast": "flag"}, earlier.phase)


def test_a_lesson_is_stale_once_its_file_or_its_name_has_left(shop):
    shop.commit({"src/lib/tax.ts": "export function roundTax() {}\n"})
    lesson = "Round each amount with `roundTax` from `src/lib/tax.ts`, and compare keys with `timingSafeEqual`."
    propose(shop, lesson)
    propose(shop, lesson, project="another")
    shop.commit({".leadtech/knowledge/backend/patterns/tax.md": f"## Rounding\n\nProposal: {lesson}\n"})
    page = triage(open_project(shop.root))
    assert (page.entries[0].stale, page.stale) == ([], [])

    shop.commit({"src/lib/tax.ts": None})
    page = triage(open_project(shop.root))
    gone = ["src/lib/tax.ts", "roundTax"]
    assert [entry.stale for entry in page.entries] == [gone, []]
    assert [(stale.id, stale.gone) for stale in page.stale] == [("backend/patterns/tax#rounding", gone)]
    assert "Stale: the project no longer has `src/lib/tax.ts`, `roundTax`." in shop.run("triage", "--list").stdout


def test_a_pattern_still_needs_its_snippets(shop):
    done = shop.run("rules", "new", "--lesson", "Never call alert in the shop.", "--pattern", "alert($$$ARGS)")
    assert done.returncode == 2
    assert "--bad and --good" in done.stderr


@pytest.mark.parametrize(
    ("lesson", "rule"),
    [
        ("Never sleep in a test.", "common.fixed-wait"),
        ("No TODOs left in merged code.", "common.stub"),
        ("A catch block with only a comment is not error handling.", "common.swallowed-error"),
        ("Un catch vide ou avec seulement un commentaire est refusé.", "common.swallowed-error"),
    ],
)
def test_a_lesson_finds_the_rule_whose_strict_form_covers_it(shop, lesson, rule):
    propose(shop, lesson)
    [entry] = triage(open_project(shop.root)).entries
    assert entry.decision == "integrate"
    assert (entry.offers[0].kind, entry.offers[0].rule) == ("strict", rule)


def test_the_rules_for_standards_are_shown_on_request(shop, monkeypatch):
    shop.commit({"docs/project-context.md": f"## Rules\n\n- {NO_AXIOS}\n"})
    review(shop, monkeypatch, "")
    assert not (shop.root / ".leadtech/rules").exists()
    review(shop, monkeypatch, "y", "y")
    assert triage(open_project(shop.root)).offers == []
