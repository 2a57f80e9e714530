"""What a rule file holds. docs/writing-rules.md explains each key."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar, Literal

from leadtech_bmad_mcp.change.kinds import Kind
from leadtech_bmad_mcp.change.masks import Within
from leadtech_bmad_mcp.change.model import Status
from leadtech_bmad_mcp.project.config import Strict
from leadtech_bmad_mcp.rulebook.named_check import CheckKind

Section = Literal["patterns", "red_flags", "blocking_rules"]
Part = Literal["top", "status", "intent", "criteria", "tasks", "notes", "questions", "deferred", "excluded"]
"""A part of a plan."""


@dataclass(frozen=True)
class Near(Strict):
    regex: str
    lines: int = 3
    within: Within = "code-and-strings"


@dataclass(frozen=True)
class Context(Strict):
    """Text on the lines of a match, or around them, that decides whether it is a note."""

    regex: str
    lines: int = 0
    whole_file: bool = False
    within: Within = "anywhere"


@dataclass(frozen=True)
class Each(Strict):
    """Gives a hit for each line of some parts, or for each acceptance criterion, that holds certain words."""

    holds: list[str]
    of: Literal["line", "criterion"] = "line"
    parts: list[Part] = field(default_factory=list)
    unless: list[str] = field(default_factory=list)
    ignore: str | None = None
    detail: str = "{words}"


@dataclass(frozen=True)
class PlanMatch(Strict):
    """Conditions on a plan. Its text is folded first: lower case, no accents."""

    when: list[str] = field(default_factory=list)
    unless: list[str] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    """Where `when` and `unless` look. By default it is the whole plan."""
    lacks: Literal["criteria", "tasks"] | None = None
    each: Each | None = None
    check: str | None = None


@dataclass(frozen=True)
class ChangedMatch(Strict):
    """Conditions on the set of changed files."""

    any: list[str] = field(default_factory=list)
    none: list[str] = field(default_factory=list)
    only: list[str] = field(default_factory=list)
    status: list[Status] = field(default_factory=list)
    story: bool = False
    check: str | None = None


def _key_of(field_name: str) -> str:
    """Python keeps the word `from` for itself, so its field is `from_`."""
    return field_name.removesuffix("_")


@dataclass(frozen=True)
class ImportsMatch:
    """A boundary: the files of `from` may import none of `to`."""

    __pydantic_config__: ClassVar[dict[str, Any]] = {"extra": "forbid", "alias_generator": _key_of}

    to: list[str]
    """Globs, and the names of packages."""
    from_: list[str] = field(default_factory=list)
    """Globs. By default it is every file."""
    allow_types: bool = False

    @property
    def to_globs(self) -> list[str]:
        """A bare word is only a package, so that `redis` does not name the project's own `src/redis/`."""
        return [entry for entry in self.to if any(sign in entry for sign in "/*.")]


@dataclass(frozen=True)
class Match(Strict):
    """One way to find a fault: exactly one of `ast`, `regex`, `check`, `compare`, `imports`, `plan` and `changed`."""

    ast: dict[str, Any] | None = None
    regex: str | None = None
    check: str | None = None
    compare: str | None = None
    imports: ImportsMatch | None = None
    plan: PlanMatch | None = None
    changed: ChangedMatch | None = None

    languages: list[str] = field(default_factory=list)
    kinds: list[Kind] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    exclude: list[str] = field(default_factory=list)
    trigger: list[str] = field(default_factory=list)
    side: Literal["added", "removed"] = "added"
    within: Within = "anywhere"
    constraints: dict[str, Any] = field(default_factory=dict)
    utils: dict[str, Any] = field(default_factory=dict)
    unless: str | None = None
    unless_near: Near | None = None
    when_file: str | None = None
    unless_file: str | None = None
    when_package: str | None = None
    unless_package: str | None = None
    unless_reached: str | None = None
    certain: bool = True
    secret: bool = False
    level: Literal["note"] | None = None
    note_when: list[Context] = field(default_factory=list)
    flag_when: list[Context] = field(default_factory=list)
    """Where a hit stands in a context of both lists, it keeps the match's own level."""
    note_roles: list[Literal["script", "mock", "scaffold", "test"]] = field(default_factory=list)
    note_asked: str | None = None
    note_uncalled: bool = False
    note_habit: str | None = None
    strict: bool = False
    """It belongs to the rule's strict form, and runs only where the configuration asks for that."""
    exclude_roles: list[Literal["script", "mock", "scaffold", "archived"]] = field(default_factory=list)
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


@dataclass(frozen=True)
class Example(Strict):
    """A snippet or a plan (`code` alone), one changed file (`path`, `code`, `was`), or a whole change."""

    code: str | None = None
    path: str | None = None
    was: str | None = None
    base: dict[str, str] = field(default_factory=dict)
    files: dict[str, str | None] = field(default_factory=dict)
    story: str | None = None


@dataclass(frozen=True)
class Examples(Strict):
    bad: list[Example] = field(default_factory=list)
    good: list[Example] = field(default_factory=list)
    note: list[Example] = field(default_factory=list)
    """These give notes and nothing more."""
    strict: list[Example] = field(default_factory=list)
    """Only the strict form finds these."""

    @property
    def all(self) -> list[Example]:
        return [*self.bad, *self.good, *self.note, *self.strict]


@dataclass(frozen=True)
class RuleEntry(Strict):
    """The keys of one rule."""

    id: str
    title: str
    why: str
    fix: str
    keywords: list[str] = field(default_factory=list)
    stack: list[str] = field(default_factory=list)
    """The advice is only for a project that uses one of these: `prisma`, `django`, `react`."""
    lesson: str | None = None
    """The knowledge entry that the rule came from."""
    phase: int = 2
    level: Literal["note"] | None = None
    applies_when: list[str] = field(default_factory=list)
    """The conditions that the project must meet. Where one fails, the rule's findings are notes."""
    match: list[Match] = field(default_factory=list)
    words: dict[str, list[str]] = field(default_factory=dict)
    """The word lists of its named checks."""
    examples: Examples = field(default_factory=Examples)


@dataclass(frozen=True)
class Rule(RuleEntry):
    """A rule with what its file says of it."""

    _: KW_ONLY
    domain: str
    section: Section
    source: str
    """The rule file, as users see it."""
    line: int

    @property
    def judges_plan(self) -> bool:
        return any(match.plan for match in self.match)

    @property
    def has_strict_form(self) -> bool:
        return any(match.strict for match in self.match)
