"""Triage with a replay of each rule that it offers."""

import tempfile
from pathlib import Path

from leadtech_bmad_mcp.curation.results import Offer, TriagePage
from leadtech_bmad_mcp.curation.triage.listing import triage
from leadtech_bmad_mcp.pilot.replay import Replay, RuleRecord, replay
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import printable, shorten

_COMMITS_FOR_A_LIST = 50
_PLACE_WIDTH = 80
_ROOM_FOR_REPLAYS = 1200


def triage_with_replays(
    project: Project,
    project_filter: str | None = None,
    max_entries: int | None = None,
    offset: int = 0,
    max_characters: int | None = None,
) -> TriagePage:
    page = triage(project, project_filter, max_entries, offset, max_characters and max_characters - _ROOM_FOR_REPLAYS)
    offers = page.offers + [offer for entry in page.entries for offer in entry.offers]
    drafts = list(dict.fromkeys(offer.rule_file for offer in offers if offer.rule_file))
    if not (drafts and project.repository):
        return page
    history = replay_drafts(project, drafts, _COMMITS_FOR_A_LIST)
    records = {record.rule: record for record in history.rules}

    def replayed(offer: Offer) -> Offer:
        if not offer.rule_file:
            return offer
        return replace(offer, replay=_in_a_sentence(records[offer.rule], len(history.commits)))

    entries = [replace(entry, offers=list(map(replayed, entry.offers))) for entry in page.entries]
    return replace(page, entries=entries, offers=list(map(replayed, page.offers)))


def replay_drafts(project: Project, rule_files: list[str], limit: int | None = None) -> Replay:
    """Replay rules that are not in the project. Their ids must differ."""
    with tempfile.TemporaryDirectory() as folder:
        for number, text in enumerate(rule_files):
            Path(folder, f"{number}.yaml").write_text(text, encoding="utf-8")
        return replay(replace(project, rules_only=Path(folder)), limit=limit)


def _in_a_sentence(record: RuleRecord, commits: int) -> str:
    if not record.hits:
        return f"It would have flagged none of the last {commits} commits."
    sample = record.samples[0]
    place = printable(shorten(f"{sample.path}:{sample.line}", _PLACE_WIDTH))
    return (
        f"It would have flagged {record.commits} of the last {commits} commits, such as {sample.commit[:8]} at {place}."
    )
