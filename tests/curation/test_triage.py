import json
from dataclasses import asdict
from pathlib import Path

import pytest
import yaml

from leadtech_bmad_mcp.curation.triage.listing import pending_markdown, triage
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project
from tests.curation.entries import SECRET, append_entry, snapshot

NEW = "Stream CSV exports in batches, with a database cursor."


def decisions(project, **options):
    return [entry.decision for entry in triage(project, **options).entries]


def is_as_labelled(entry, decision, bucket):
    """A rewording or an addition in other words is the curator's to judge, beside the entry that it is close to."""
    if decision in ("duplicate", "merge") and entry.decision == "review":
        return entry.similar[0].relation == "resembles"
    return decision == entry.decision and bucket in entry.target_file


@pytest.mark.parametrize("name", ["tuning.yaml", "fresh.yaml"])
def test_it_agrees_with_the_labelled_lessons(project, inbox, name):
    rows = yaml.safe_load((Path(__file__).parent / "labelled" / name).read_bytes())
    for _, why, proposal in rows:
        append_entry(inbox, proposal, why)
    results = [
        (*label.partition(" ")[::2], entry) for (label, _, _), entry in zip(rows, triage(project).entries, strict=True)
    ]
    agreed = [entry for decision, bucket, entry in results if is_as_labelled(entry, decision, bucket)]
    assert len(agreed) >= 0.85 * len(rows)
    assert [entry.proposal for decision, _, entry in results if entry.decision == "duplicate" != decision] == []


def test_it_names_the_closest_entry_of_each_place_and_only_reads(project, inbox, tmp_path):
    append_entry(inbox, "Serve a readiness probe that checks the database connection.")
    append_entry(inbox, "Never call an external API in the database transaction of a readiness probe.")
    before = snapshot(tmp_path)
    first, second = triage(project).entries
    assert (first.decision, first.similar[0].id) == ("duplicate", "backend.health-probe")
    assert {similar.origin for similar in second.similar} == {"knowledge", "rule", "inbox"}
    assert snapshot(tmp_path) == before


def test_of_two_copies_in_the_inbox_only_the_later_is_a_duplicate(project, inbox):
    append_entry(inbox, NEW)
    append_entry(inbox, NEW.lower().replace(" in ", "\nin ").rstrip("."), project="blog")
    assert decisions(project) == ["integrate", "duplicate"]


def test_two_that_disagree_in_the_inbox_both_need_review(project, inbox):
    append_entry(inbox, NEW)
    append_entry(inbox, "Do not stream CSV exports in batches with a database cursor.")
    assert decisions(project) == ["review", "review"]


THEME = "Store the theme preference in localStorage, with a version, for at most 30 days."


@pytest.mark.parametrize(
    ("old", "new", "decision"),
    [
        ("Store", "STORE", "duplicate"),
        ("Store", "Keep", "review"),
        ("localStorage", "localstorage", "review"),
        ("localStorage", "a cookie", "review"),
        ("localStorage", "sessionStorage", "review"),
        ("Store", "Encrypt", "review"),
        ("Store", "Show", "review"),
        ("the theme", "some theme", "review"),
        ("localStorage,", "localStorage rather than a cookie,", "review"),
        ("30 days", "thirty days, because tastes change", "review"),
        ("version", "status", "review"),
        ("at most", "at least", "review"),
        ("days.", "days. Also clear it after a 401 from the gateway.", "merge"),
    ],
)
def test_one_changed_word_can_make_other_advice(project, base, inbox, old, new, decision):
    (base / "knowledge/theme.md").write_text(f"## Theme preference\n\n{THEME}\n")
    append_entry(inbox, THEME.replace(old, new))
    assert decisions(project) == [decision]


@pytest.mark.parametrize(
    ("known", "proposal", "decision"),
    [
        ("Drain the Kafka consumer, then close the pool.", "Close the pool, then drain the Kafka consumer.", "review"),
        ("Purge Kafka topics after three days.", "Purge Kafka topics after seven days.", "review"),
        ("Purge Kafka topics after three days.", "Purge Kafka topics after 3 days.", "review"),
        ("Filter Kafka rows with `paid IS NOT TRUE`.", "Filter Kafka rows with `paid IS NOT FALSE`.", "review"),
        ("Keep Kafka batches with `size > 0`.", "Keep Kafka batches with `size >= 0`.", "review"),
        ("Copy Kafka logs with cp -r.", "Copy Kafka logs with cp -R.", "review"),
        ("Never do these:\n\n- Skip offsets.\n- Replay Kafka batches.", "Replay Kafka batches.", "review"),
        ("Commit Kafka offsets in the transaction.", "Commit Kafka offsets outside the transaction.", "review"),
        (
            "Sequential ids in public URLs reveal other invoices. Expose UUIDs in public URLs.",
            "Expose sequential ids in public URLs.",
            "review",
        ),
        ("Ask the user before a Kafka replay starts.", "Start a Kafka replay without asking the user.", "review"),
        ("Save the Kafka offset and skip replayed batches.", "It is useless to save the Kafka offset.", "review"),
        (
            "Post each Kafka consumer crash to the Slack channel.",
            "Post each Kafka consumer crash to the Slack channel, and include the topic name and the partition number.",
            "review",
        ),
    ],
)
def test_the_same_words_are_not_enough_for_a_duplicate(project, base, inbox, known, proposal, decision):
    (base / "knowledge/kafka.md").write_text(f"## Kafka consumers\n\n{known}\n")
    append_entry(inbox, proposal)
    assert decisions(project) == [decision]


@pytest.mark.parametrize(
    ("proposal", "place"),
    [
        ("We use pnpm, not npm.", "CLAUDE.md"),
        ("The local Postgres listens on port 5433.", "CLAUDE.md"),
        ("Feature flags live in config/flags.ts.", "CLAUDE.md"),
        ("Run the migrations in a separate job before our services start.", "/patterns/"),
        ("A mutable default argument silently shares its value between Python calls.", "/risques/"),
        ("Offload the PDF rendering to a dedicated worker.", "/patterns/"),
        ("A composite index speeds up the monthly report.", "/patterns/"),
    ],
)
def test_a_lesson_goes_to_the_memory_the_risks_or_the_patterns(project, inbox, proposal, place):
    append_entry(inbox, proposal)
    assert place in triage(project).entries[0].target_file


@pytest.mark.parametrize(
    ("proposal", "is_rejected"),
    [
        ("Leave no TODO comment without a story number", False),
        ("Never leave commented-out code", False),
        ("Never write bad code", True),
        ("Do not make mistakes", True),
    ],
)
def test_a_short_ban_is_vague_only_if_it_names_nothing(project, inbox, proposal, is_rejected):
    append_entry(inbox, proposal)
    assert (decisions(project) == ["reject"]) is is_rejected


def test_a_rule_that_only_the_reason_brings_up_is_not_on_the_subject(project, inbox):
    why = "The admin password was compared with a literal value in the code, and a password of spaces passed."
    append_entry(inbox, "Trim text before validating it.", why)
    [entry] = triage(project).entries
    assert "backend.literal-password" not in [similar.id for similar in entry.similar]


def test_what_the_project_remembers_already_is_a_duplicate(project, inbox):
    lesson = "In this repo, run `make db-up` before the Vitest suite."
    (project.root / "CLAUDE.md").write_text(f"## Lessons learned\n\n- {lesson}\n")
    append_entry(inbox, lesson)
    append_entry(inbox, lesson, project="blog")
    assert decisions(project) == ["duplicate", "project_memory"]


def test_a_usable_target_is_kept_and_another_replaced(project, inbox):
    append_entry(inbox, NEW, target="`Lead_tech/knowledge/backend/patterns/exports.md`")
    append_entry(inbox, "Reserve the width and height of each image in React.", target="../../outside.md")
    targets = [entry.target_file for entry in triage(project).entries]
    assert targets == ["knowledge/backend/patterns/exports.md", "knowledge/frontend/patterns/rendering.md"]


@pytest.mark.parametrize(
    ("proposal", "topic", "rule"),
    [
        ("Never run a Docker container as root.", "workflow/risques/delivery", "workflow.docker-root"),
        ("Keep the keyboard focus in a dialog.", "ux/patterns/accessibility", "ux.dialog-focus"),
        ("Keep money amounts in integer cents, not floats.", "backend/patterns/payments", "backend.float-money"),
    ],
)
def test_a_lesson_is_filed_under_its_topic_and_shown_the_rule_on_its_subject(repo, proposal, topic, rule):
    (repo.root / ".leadtech").mkdir(exist_ok=True)
    append_entry(repo.root / ".leadtech/95_a_capitaliser.md", proposal)
    (entry,) = triage(Project(repo.root)).entries
    assert entry.target_file == f"knowledge/{topic}.md"
    assert f"`{rule}`" in " ".join(entry.reasons)


@pytest.mark.parametrize(("place", "is_named"), [("", False), (" in n8n", True)])
@pytest.mark.parametrize("manifest", [{}, {"package.json": '{"dependencies": {"express": "5"}}'}])
def test_a_rule_for_a_technology_that_is_absent_is_not_named(repo, manifest, place, is_named):
    repo.write({**manifest, ".leadtech/95_a_capitaliser.md": ""})
    append_entry(
        repo.root / ".leadtech/95_a_capitaliser.md", f"Give each production workflow{place} an error workflow."
    )
    (entry,) = triage(Project(repo.root)).entries
    assert ("n8n." in str(asdict(entry))) is is_named


def test_unplaced_text_and_secrets_need_review_and_no_secret_is_shown(project, inbox):
    inbox.write_text("something odd with the cron\n\n")
    append_entry(inbox, f"Call GitHub with {SECRET} from the Jenkins job.")
    page = triage(project)
    assert [entry.decision for entry in page.entries] == ["review", "review"]
    assert page.entries[0].proposal == "something odd with the cron"
    assert SECRET.lower() not in (json.dumps(asdict(page)) + pending_markdown(project)).lower()


def test_pages_cover_a_large_inbox_once_within_the_size(project, inbox):
    for number in range(60):
        append_entry(inbox, f"Lesson n{number}x. " + "Long words. " * 200, project="blog" if number % 2 else "shop")
    seen, offset = [], 0
    while offset is not None:
        page = triage(project, "BLOG", offset=offset, max_characters=12_000)
        assert len(json.dumps(asdict(page), indent=2, ensure_ascii=False)) < 12_000
        seen += [entry.proposal.split()[1] for entry in page.entries]
        offset = page.next_offset
    assert seen == [f"n{number}x." for number in range(1, 60, 2)]
    assert len(decisions(project, max_entries=2)) == 2


def test_an_inbox_past_the_limit_is_refused(project, inbox):
    inbox.write_bytes(b"x" * 5_000_000)
    with pytest.raises(LeadtechError, match="over the limit"):
        triage(project)
