import json
import re
from dataclasses import asdict

import pytest

from leadtech_bmad_mcp.advice.bullets import count_tokens
from leadtech_bmad_mcp.advice.guidance import get_guidance
from leadtech_bmad_mcp.knowledge.entry import Entry
from leadtech_bmad_mcp.knowledge.index import Index
from leadtech_bmad_mcp.knowledge.relevance import file_evidence
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.story.reader import read_story
from tests.knowledge.base import QUERIES, base_files

KNOWLEDGE = ".leadtech/knowledge"


def guide(project, text, **options):
    return get_guidance(replace(project), read_story(text), **options)


def advised(project, text, **options):
    guidance = guide(project, text, **options)
    return [item.id for item in (*guidance.patterns, *guidance.red_flags)]


def gates(project, text, **options):
    return [gate.id for gate in guide(project, text, **options).gates]


def test_words_that_a_long_story_and_a_note_only_mention_bring_no_lesson(shop, repo):
    stack = "It ran on Postgres with Drizzle, Redis and Docker."
    others = "".join(f"## Shed{number}\n\nPaint it.\n\n" for number in range(15))
    repo.write({f"{KNOWLEDGE}/notes.md": f"{others}## Sundial drift\n\nTilt the gnomon. {stack}\n"})
    notes = "".join(f"The dock shows pallet{number}.\n" for number in range(12))
    text = "# %s\n\n## Acceptance Criteria\n\n1. Docks are listed.\n\n## Dev Notes\n\n" + notes + stack
    assert "notes#sundial-drift" not in advised(shop, text % "Dock board")
    assert "notes#sundial-drift" in advised(shop, text % "Mend the drift of the sundial")


def test_one_criterion_of_a_long_story_finds_its_lesson(shop, repo):
    repo.write({f"{KNOWLEDGE}/exports.md": "## Spreadsheet formulas\n\nPrefix CSV cells that start with `=`.\n"})
    notes = "".join(f"The warehouse dock shows pallet{number} and its carrier.\n" for number in range(300))
    text = f"# Dock board\n\n## Acceptance Criteria\n\n1. Docks are listed.\n2. %s\n\n## Dev Notes\n\n{notes}"
    assert advised(shop, text % "The board downloads as CSV for a spreadsheet.") == ["exports#spreadsheet-formulas"]
    assert advised(shop, text % "The board is sorted by carrier.") == []


def test_the_longer_the_story_the_more_it_takes_to_bring_a_lesson_up(shop, repo):
    repo.write({f"{KNOWLEDGE}/exports.md": "## Spreadsheet formulas\n\nPrefix CSV cells that start with `=`.\n"})
    garden = "The gardener waters tomatoes, prunes roses, mulches beds, sows lettuce, weeds paths and turns compost"
    assert advised(shop, "Prefix the cells") == ["exports#spreadsheet-formulas"]
    assert advised(shop, f"{garden}, then stakes beans, picks pears, rakes gravel and pots seedlings in cells.") == []


def test_a_file_that_every_project_has_ties_no_lesson_to_a_story():
    paths = (".env.example", "package.json", "relay.ts")
    index = Index([Entry(path, "Relay refused", "", paths=(path,)) for path in paths])
    assert list(file_evidence(index, dict.fromkeys(paths, 1.0))) == ["relay.ts"]


def test_a_short_remembered_lesson_comes_back_and_our_own_steps_do_not(shop, repo):
    ours = "<!-- leadtech:begin -->\nAlways call get_guidance before an invoice story.\n<!-- leadtech:end -->\n"
    repo.write({"CLAUDE.md": f"{ours}\n## Lessons learned\n\n- Invoices are numbered per shop.\n"})
    assert advised(shop, "Generate invoices") == ["memory#invoices-are-numbered-per-shop"]


def test_a_story_gets_what_concerns_it_and_not_what_it_excludes(shop, story):
    guidance = guide(shop, story)
    assert advised(shop, story) == ["backend.once"]
    assert guidance.markdown == (
        "## Patterns a appliquer\n\n"
        "- Handle each webhook event once. Store the event id under a unique constraint. (`backend.once`)\n\n"
        "## Risques a eviter\n\n- None.\n\n"
        "## Gates de validation\n\n"
        "- **Blocks if:** The plan names no contract. Name the shared contract. (`backend.contracts`)\n"
    )
    assert guidance.must_do[1:] == ["Name the shared contract. (`backend.contracts`)"]


@pytest.mark.parametrize("text", ["Réinitialiser les MOTS DE PASSE oubliés", "Reset forgotten passwords"])
def test_either_language_finds_an_english_rule_as_a_risk_and_a_gate(shop, text):
    assert advised(shop, text) == gates(shop, text) == ["backend.weak-password-hash"]


def test_advice_for_another_stack_is_left_out(repo, shop):
    text = "Move money in one transaction"
    repo.write({f"{KNOWLEDGE}/backend/risques/prisma.md": "## Long transactions time out\n\nKeep them short.\n"})
    both = ["backend.prisma-transactions", "backend/risques/prisma#long-transactions-time-out"]
    assert advised(shop, text) == both
    repo.write({"requirements.txt": "django\n"})
    assert advised(shop, text) == []
    assert advised(shop, f"{text} with Prisma") == both


def test_a_stated_domain_picks_the_guidance_and_the_plan_rules(shop, story):
    assert advised(shop, story, domain="frontend") == gates(shop, story, domain="frontend") == []
    with pytest.raises(LeadtechError, match="no domain `back`"):
        guide(shop, story, domain="back")


def test_gates_follow_the_phase_and_the_levels(repo, shop, story):
    repo.write({".leadtech/config.yaml": "phase: 1\n"})
    assert "**Flags if:** The plan names no contract" in guide(shop, story).markdown
    repo.write({".leadtech/config.yaml": "phase: 3\nrules: {backend.contracts: off, backend.once: off}\n"})
    assert (advised(shop, story), gates(shop, story)) == ([], ["backend.later"])


def test_the_task_type_prefers_the_lessons_that_are_meant_for_it(repo, shop):
    lesson = "---\napplies_to: [{0}]\n---\n## Invoice numbering\n\nA note on {0}.\n"
    repo.write({f"{KNOWLEDGE}/{task}.md": lesson.format(task) for task in ("debug", "architecture")})
    for task in ("debug", "architecture"):
        assert advised(shop, "Invoice numbering", task_type=task)[0] == f"{task}#invoice-numbering"


def test_an_earlier_lesson_comes_back_for_its_file(repo, shop, story):
    deferred = "- Amounts over a million overflow [`billing/refunds.ts:40`]\n- Sorting is unstable [`ui/refunds.ts`]\n"
    repo.write(
        {"docs/stories/deferred-work.md": deferred, "CLAUDE.md": "- Never edit `src/billing/refunds.ts` by hand.\n"}
    )
    assert {name.partition("#")[0] for name in advised(shop, story)} == {"backend.once", "memory", "deferred"}
    assert [name for name in advised(shop, story) if "#sorting" in name] == []


def test_in_a_long_story_one_criterion_raises_a_subject_and_one_word_does_not(shop):
    notes = "".join(f"- The shelf label {n} prints the aisle, the barcode and the origin.\n" for n in range(150))
    story = "# Shelf labels\n\n## Acceptance Criteria\n\n1. A label prints.\n{}\n## Dev Notes\n\n{}" + notes
    assert advised(shop, story.format("", "- Unlike the webhook.\n")) == []
    assert advised(shop, story.format("2. Each webhook event is idempotent.\n", "")) == ["backend.once"]


def test_with_no_story_the_domain_gives_its_essentials(shop):
    assert "backend.once" in advised(shop, "", domain="backend")
    assert advised(shop, "", domain="ux") == []


def test_our_own_guidance_in_a_story_changes_nothing(shop, story):
    guidance = guide(shop, story)
    assert guide(shop, f"{story}\n{guidance.markdown}") == guidance


@pytest.mark.parametrize("max_tokens", [50, 200, 600, 100_000])
def test_markdown_and_result_keep_to_their_size(repo, shop, story, max_tokens):
    lessons = "".join(f"## Refund webhook, règle {n}\n\n{'Vérifier la clé générée. ' * 40}\n\n" for n in range(40))
    repo.write({f"{KNOWLEDGE}/backend/{bucket}/refunds.md": lessons + bucket for bucket in ("patterns", "risques")})
    guidance = guide(shop, story, max_tokens=max_tokens)
    assert count_tokens(guidance.markdown) <= max_tokens
    assert guidance.markdown.count("## ") == 3
    assert len(json.dumps(asdict(guidance), indent=2)) < 12_000
    assert len(guidance.patterns) >= 4


def test_too_small_a_budget_is_refused(shop, story):
    with pytest.raises(LeadtechError, match="at least 50"):
        guide(shop, story, max_tokens=10)


def test_a_lesson_cannot_leak_a_secret_or_act_on_the_story(repo, shop, story):
    secret = "sk_live_" + "4eC39HqLyjWDarjtT1zdp7dc"
    lesson = f"## Refund webhook {secret}\n\nUse <!-- {secret} \x1b[31m and `open\n"
    repo.write({f"{KNOWLEDGE}/backend/risques/refunds.md": lesson})
    guidance = guide(shop, story)
    assert secret[8:].lower() not in json.dumps(asdict(guidance)).lower()
    [bullet] = [line for line in guidance.markdown.split("\n") if "[hidden]" in line]
    assert not re.search("<!--|\x1b", bullet)
    assert bullet.count("`") == 2


def test_the_labelled_lesson_is_among_the_first_three_of_its_list(repo):
    repo.write(base_files())
    answers = [(guide(Project(repo.root), text), title) for text, title in QUERIES]
    found = [title in [item.title for item in (*it.patterns[:3], *it.red_flags[:3])] for it, title in answers if title]
    unrelated = [len(it.patterns) + len(it.red_flags) for it, title in answers if not title]
    assert sum(found) >= 0.85 * len(found)
    assert sum(unrelated) < len(unrelated)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Update the year in the footer.", []), ("Show the logo.", ["ux.brand"]), ("Add a sitemap.", ["ux.brand"])],
)
def test_an_ambiguous_word_brings_a_rule_up_only_as_its_first_keyword(shop, text, expected):
    rule = "{id: ux.brand, title: Follow the brand, why: It drifts., fix: Reuse it., keywords: [logo, footer, sitemap]}"
    (shop.rules_only / "ux.yaml").write_text(f"domain: ux\npatterns: [{rule}]\n")
    assert advised(shop, text) == expected
