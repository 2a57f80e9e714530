"""What a rule file holds. docs/writing-rules.md explains each key."""

from typing import Any, Literal

from msgspec import field

from leadtech_bmad_mcp.change.kinds import Kind
from leadtech_bmad_mcp.change.masks import Within
from leadtech_bmad_mcp.change.model import Status
from leadtech_bmad_mcp.project.records import Strict
from leadtech_bmad_mcp.rulebook.named_check import CheckKind

Section = Literal["patterns", "red_flags", "blocking_rules"]
Part = Literal["top", "status", "intent", "criteria", "tasks", "notes", "questions", "deferred", "excluded"]
"""A part of a plan."""


class Near(Strict, frozen=True):
    regex: str
    lines: int = 3
    within: Within = "code-and-strings"


class Context(Strict, frozen=True):
    """Text on the lines of a match, or around them, that decides whether it is a note."""

    regex: str
    lines: int = 0
    whole_file: bool = False
    within: Within = "anywhere"


class Each(Strict, frozen=True):
    """Gives a hit for each line of some parts, or for each acceptance criterion, that holds certain words."""

    holds: list[str]
    of: Literal["line", "criterion"] = "line"
    parts: list[Part] = []
    unless: list[str] = []
    ignore: str | None = None
    detail: str = "{words}"


class PlanMatch(Strict, frozen=True):
    """Conditions on a plan. Its text is folded first: lower case, no accents."""

    when: list[str] = []
    unless: list[str] = []
    parts: list[Part] = []
    """Where `when` and `unless` look. By default it is the whole plan."""
    lacks: Literal["criteria", "tasks"] | None = None
    each: Each | None = None
    check: str | None = None


class ChangedMatch(Strict, frozen=True):
    """Conditions on the set of changed files."""

    any: list[str] = []
    none: list[str] = []
    only: list[str] = []
    status: list[Status] = []
    story: bool = False
    check: str | None = None


class ImportsMatch(Strict, frozen=True):
    """A boundary: the files of `from` may import none of `to`."""

    to: list[str]
    """Globs, and the names of packages."""
    from_: list[str] = field(default_factory=list, name="from")
    """Globs. By default it is every file."""
    allow_types: bool = False

    @property
    def to_globs(self) -> list[str]:
        """A bare word is only a package, so that `redis` does not name the project's own `src/redis/`."""
        return [entry for entry in self.to if any(sign in entry for sign in "/*.")]


class Match(Strict, frozen=True):
    """One way to find a fault: exactly one of `ast`, `regex`, `check`, `compare`, `imports`, `plan` and `changed`."""

    ast: dict[str, Any] | None = None
    regex: str | None = None
    check: str | None = None
    compare: str | None = None
    imports: ImportsMatch | None = None
    plan: PlanMatch | None = None
    changed: ChangedMatch | None = None

    languages: list[str] = []
    kinds: list[Kind] = []
    files: list[str] = []
    exclude: list[str] = []
    trigger: list[str] = []
    side: Literal["added", "removed"] = "added"
    within: Within = "anywhere"
    constraints: dict[str, Any] = {}
    utils: dict[str, Any] = {}
    unless: str | None = None
    unless_near: Near | None = None
    when_file: str | None = None
    unless_file: str | None = None
    when_package: str | None = None
    unless_package: str | None = None
    unless_reached: str | None = None
    certain: bool = True
    secret: bool = False
    subject: str | None = None
    """The regex of the name that the message gives, within what `regex` matched."""
    level: Literal["note"] | None = None
    note_when: list[Context] = []
    flag_when: list[Context] = []
    """Where a hit stands in a context of both lists, it keeps the match's own level."""
    note_roles: list[Literal["script", "mock", "scaffold", "test"]] = []
    note_asked: str | None = None
    note_uncalled: bool = False
    note_habit: str | None = None
    strict: bool = False
    """It belongs to the rule's strict form, and runs only where the configuration asks for that."""
    exclude_roles: list[Literal["script", "mock", "scaffold", "archived"]] = []
    replaces: str | None = None
    """The retired check that this match stands for, in users' rules that still name it."""

    @property
    def named_check(self) -> tuple[str, CheckKind] | None:
        """The name of the check that this match runs, with the kind of check that it must be."""
        if self.check:
            return self.check, "file"
        if self.compare:
            return self.compare, "compare"
        if self.changed and self.changed.check:
            return self.changed.check, "patch"
        if self.plan and self.plan.check:
            return self.plan.check, "plan"
        return None


class Example(Strict, frozen=True):
    """A snippet or a plan (`code` alone), one changed file (`path`, `code`, `was`), or a whole change."""

    code: str | None = None
    path: str | None = None
    was: str | None = None
    base: dict[str, str] = {}
    files: dict[str, str | None] = {}
    story: str | None = None


class Examples(Strict, frozen=True):
    bad: list[Example] = []
    good: list[Example] = []
    note: list[Example] = []
    """These give notes and nothing more."""
    strict: list[Example] = []
    """Only the strict form finds these."""

    @property
    def all(self) -> list[Example]:
        return [*self.bad, *self.good, *self.note, *self.strict]


class RuleEntry(Strict, frozen=True):
    """The keys of one rule."""

    id: str
    title: str
    why: str
    fix: str
    keywords: list[str] = []
    stack: list[str] = []
    """The advice is only for a project that uses one of these: `prisma`, `django`, `react`."""
    lesson: str | None = None
    """The knowledge entry that the rule came from."""
    phase: int = 2
    level: Literal["note"] | None = None
    applies_when: list[str] = []
    """The conditions that the project must meet. Where one fails, the rule's findings are notes."""
    match: list[Match] = []
    words: dict[str, list[str]] = {}
    """The word lists of its named checks and its conditions."""
    examples: Examples = field(default_factory=Examples)


class Rule(RuleEntry, frozen=True, kw_only=True):
    """A rule with what its file says of it."""

    domain: str
    section: Section
    source: str
    """The rule file, as users see it."""
    line: int

    @property
    def check_names(self) -> list[str]:
        """The checks that its matches name, and its conditions."""
        return [match.named_check[0] for match in self.match if match.named_check] + self.applies_when

    @property
    def judges_plan(self) -> bool:
        return any(match.plan for match in self.match)

    @property
    def has_strict_form(self) -> bool:
        return any(match.strict for match in self.match)
