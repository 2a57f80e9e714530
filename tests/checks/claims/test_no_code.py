import pytest

from tests.gate import blockers, gate, places
from tests.gates.stories import STORY, begin, story

RULE = "workflow.artefacts-only"
WITHOUT_CODE = [
    {"notes": "No code changes."},
    {"notes": "No code changes will be required."},
    {"notes": "**No production code is expected**"},
    {"notes": "This is a verification-only story."},
    {"notes": "This story requires no code changes."},
    {"notes": "Aucune modification de code."},
    {"tasks": ["Update `_bmad-output/planning-artifacts/prd.md`"]},
    {"tasks": ["Task 1: Verify that the backup restores", "Document the outcome"]},
]
WITH_CODE = [
    {},
    {"notes": "No code changes to the payment API."},
    {"notes": "Leave the gateway as it is (no code change needed)."},
    {"notes": "No code changes.", "tasks": ["Create `src/total.ts`"]},
    {"tasks": ["Sum the lines", "Verify the sum"]},
]


def outcomes(repo):
    reports = [gate(repo, STORY), gate(repo, staged=True)]
    repo.commit({})
    reports.append(gate(repo, commit="HEAD"))
    assert all(places(report, RULE) for report in reports)
    return {RULE in blockers(report) for report in reports}


@pytest.mark.parametrize("parts", WITHOUT_CODE + WITH_CODE)
def test_only_a_story_approved_without_code_is_spared_the_block(repo, parts):
    begin(repo, **parts)
    repo.stage({STORY: story("review", **parts)})
    assert outcomes(repo) == {parts in WITH_CODE}


@pytest.mark.parametrize("parts", WITHOUT_CODE)
def test_saying_so_afterwards_does_not_count(repo, parts):
    repo.commit({STORY: story("ready-for-dev")})
    repo.commit({STORY: story("in-progress", **parts)})
    repo.stage({STORY: story("review", **parts)})
    assert outcomes(repo) == {True}


def test_a_story_that_was_never_committed_has_no_approval(repo):
    repo.write({STORY: story("review", notes="No code changes.")})
    assert blockers(gate(repo, STORY)) == [RULE]
