import re

import pytest

from leadtech_bmad_mcp.checks.table import CHECKS
from leadtech_bmad_mcp.knowledge.faults import fault_kinds, kind_of
from leadtech_bmad_mcp.knowledge.lessons import read_lessons
from leadtech_bmad_mcp.knowledge.standards import read_standards
from leadtech_bmad_mcp.project.project import open_project
from leadtech_bmad_mcp.rulebook.loading import load_rulebook

INSTRUCTIONS = """# Bicycle hire

## Features

- Send push notifications when a dock is free
- Create a rental from a QR code

## Notes

- Always push with -u on a new branch
- Run `pnpm test` before you finish
- Never import `stripe` outside `src/billing/`
- Les montants doivent être en centimes entiers
- The office is on the second floor

## Conventions

- Dates: `formatDay()` from the shared package
- Errors:
  - Wrap each handler in `withErrors`
  - 禁止在组件里直接调用 `fetch`

## Git

- Never commit to main
"""


def test_a_standard_behind_a_cross_is_a_risk():
    standards = read_standards("- ❌ Fares stored as floats\n- ✅ Fares stored in cents\n", "CLAUDE.md")
    assert [entry.is_risk for entry in standards] == [True, False]


def test_only_the_rules_about_code_are_standards():
    assert [entry.advice for entry in read_standards(INSTRUCTIONS, "CLAUDE.md")] == [
        "Never import `stripe` outside `src/billing/`",
        "Les montants doivent être en centimes entiers",
        "Dates: `formatDay()` from the shared package",
        "Wrap each handler in `withErrors`",
        "禁止在组件里直接调用 `fetch`",
    ]


@pytest.mark.parametrize(
    ("head", "line", "globs", "is_always"),
    [
        ("", "Files: `db/**`, *.{sql,prisma}", ("db/**", "*.{sql,prisma}"), False),
        ('---\nglobs: ["db/**", "*.{sql,prisma}"]\n---\n', "", ("db/**", "*.{sql,prisma}"), False),
        ("", "**Applies to:** always", (), True),
        ("---\nalways: true\n---\n", "", (), True),
        ("---\napplies_to: [review, debug]\n---\n", "", (), False),
    ],
)
def test_a_lesson_can_carry_globs_or_always_apply(head, line, globs, is_always):
    (lesson,) = read_lessons(f"{head}## Name constraints\n\n{line}\n\nGive each one a name.\n", "knowledge/db.md")
    assert (lesson.globs, lesson.is_always, lesson.advice) == (globs, is_always, "Give each one a name.")


@pytest.mark.parametrize(
    ("finding", "kind"),
    [
        ("The call to the dock has no timeout", "timeout"),
        ("Appel au fournisseur sans timeout", "timeout"),
        ("Ошибка поглощается в catch", "swallowed-error"),
        ("查询缺少租户过滤", "tenant-scope"),
        ("Coluna `station_id` sem índice", "missing-index"),
        ("The bell rings twice on Sundays", None),
    ],
)
def test_a_finding_has_its_kind_in_any_language(finding, kind):
    assert kind_of(finding) == kind


def test_each_kind_has_regexes_that_compile_and_rules_that_exist(repo):
    rules = load_rulebook(open_project(repo.root), CHECKS).rules
    for kind in fault_kinds().values():
        for pattern in (*kind.says, kind.code, kind.room, kind.comments, kind.unless):
            re.compile(pattern)
        assert set(kind.rules) <= rules.keys(), kind.id
