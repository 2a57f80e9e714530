"""A standard, a lesson or a review's finding, with the cues by which changed code brings it back."""

import itertools
import re
from collections import Counter
from functools import cached_property

from msgspec import Struct

from leadtech_bmad_mcp.knowledge.entry import Entry
from leadtech_bmad_mcp.knowledge.faults import fault_kinds, harvest_marks, kind_of
from leadtech_bmad_mcp.knowledge.fields import ADVICE_WIDTH, searched_text, slug
from leadtech_bmad_mcp.knowledge.quotes import without_code
from leadtech_bmad_mcp.knowledge.statement import Statement, blamed_quotes, read_statement
from leadtech_bmad_mcp.knowledge.terms import common_terms, terms
from leadtech_bmad_mcp.knowledge.vocabulary import phrases
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import fold, shorten
from leadtech_bmad_mcp.story.paths import named_paths
from leadtech_bmad_mcp.story.reviews.model import ReviewFinding

_OPENING = 200
_POINT_OF_A_LONG_STANDARD = 120
_SHARE_OF_A_SECTION = 6
_ASIDE = re.compile(r" \([^()]*+\)")
_TEST_PATH = re.compile(r"(?i)(?:^|[/._-])(?:tests?|specs?|e2e)(?:[/._-]|$)|(?-i:Tests?\.)")
_ABOUT_TESTS = re.compile(r"(?i)\b(?:test(?:s|es?|ing)?|mock\w*|e2e|fixtures?)\b|тест|测试")
_SCRIPT_EXTENSIONS = ("tsx", "js", "jsx", "mjs", "cjs", "mts", "vue", "svelte")


class Precedent(Struct, frozen=True, dict=True):
    entry: Entry
    terms: frozenset[str]
    """The specific words of its main statement."""
    name_terms: frozenset[str]
    """Those of its terms that are only parts of the names of code."""
    statement: Statement
    all_terms: frozenset[str] = frozenset()
    """Those of its details too, and the common ones. A finding has none."""
    kind: str | None = None
    """The id of its kind of fault."""
    title_names_kind: bool = False
    """False where only its details show its kind, which is less sure."""
    is_about_tests: bool = False
    families: frozenset[str] = frozenset()
    """The languages that it is for, where it is not for all."""
    finding: ReviewFinding | None = None

    @cached_property
    def file_names(self) -> frozenset[str]:
        return frozenset(path.rpartition("/")[2] for path in self.entry.paths)


def precedent_of_entry(entry: Entry) -> Precedent:
    """Return a standard or a lesson as a precedent."""
    statement = entry.advice
    headline = entry.advice
    if entry.origin == "knowledge":
        statement = f"{entry.title}. {entry.advice}"
        headline = " . ".join((entry.title, *entry.keywords))
    harvested_kind = next((mark for mark in harvest_marks(entry.text) if mark in fault_kinds()), None)
    point = entry.title if entry.origin == "knowledge" else _ASIDE.sub("", statement[:_OPENING])
    named_kind = harvested_kind or kind_of(point)
    # A long standard goes on to reasons and examples. A lesson quotes the faulty code before its advice.
    quoting = statement if len(statement) <= _OPENING else statement[:_POINT_OF_A_LONG_STANDARD]
    if entry.origin == "knowledge":
        quoting = f"{statement}. {_without_fences(entry.text)[: 2 * ADVICE_WIDTH]}"
    return Precedent(
        entry=entry,
        terms=_specific_terms(headline),
        name_terms=_name_terms(headline),
        statement=read_statement(quoting),
        all_terms=frozenset(terms(f"{headline} . {searched_text(entry.text)[: 2 * ADVICE_WIDTH]}")),
        kind=named_kind or kind_of(statement[:_OPENING]) or kind_of(statement),
        title_names_kind=named_kind is not None,
        is_about_tests=_ABOUT_TESTS.search(" ".join((entry.title, *entry.tags))) is not None,
    )


def precedents_of_standards(entries: list[Entry]) -> list[Precedent]:
    """Return one file's standards, each for the language that its section is about, if that is clear."""
    precedents = []
    for heading, group in itertools.groupby(entries, key=lambda entry: entry.tags):
        section = list(group)
        named = Counter(family for entry in section for family in _families_in(entry.advice))
        usual = {family for family, count in named.items() if count > max(1, len(section) / _SHARE_OF_A_SECTION)}
        for entry in section:
            families = _families_in(entry.advice) or _families_in(" ".join(heading)) or usual
            precedents.append(replace(precedent_of_entry(entry), families=frozenset(families)))
    return precedents


def _families_in(text: str) -> set[str]:
    return {family for family in ("py", "ts") if phrases(family).search(fold(text))}


def precedent_of_finding(finding: ReviewFinding, source: str) -> Precedent:
    entry = Entry(
        id=f"review#{slug(finding.title)}",
        title=finding.title,
        text="",
        advice=shorten(finding.text, ADVICE_WIDTH),
        origin="review",
        is_risk=True,
        source=source,
        line=finding.line,
        last_line=finding.line,
        paths=tuple(path for path in finding.files if not path.endswith(".md")),
    )
    named_kind = kind_of(_without_paths(finding.title))
    about_tests = _TEST_PATH.search(entry.paths[0]) if entry.paths else _ABOUT_TESTS.search(finding.title)
    return Precedent(
        entry=entry,
        terms=_specific_terms(finding.title),
        name_terms=_name_terms(finding.title),
        statement=Statement(subjects=blamed_quotes(finding.text[:_OPENING])),
        kind=named_kind or _kind_in_details(finding),
        title_names_kind=named_kind is not None,
        is_about_tests=about_tests is not None,
        families=frozenset(map(language_family, entry.paths)),
        finding=finding,
    )


def language_family(path: str) -> str:
    """Return a file's extension, or `ts` for any of those that hold JavaScript or TypeScript."""
    extension = path.rpartition(".")[2]
    return "ts" if extension in _SCRIPT_EXTENSIONS else extension


def _kind_in_details(finding: ReviewFinding) -> str | None:
    """Return the kind that a finding's details show. Any finding's details mention tests, the linter or the story."""
    kind = kind_of(_without_paths(finding.text)[:_OPENING])
    return kind if kind and (fault_kinds()[kind].code or fault_kinds()[kind].room) else None


def _name_terms(text: str) -> frozenset[str]:
    return _specific_terms(text) - _specific_terms(without_code(text))


def _specific_terms(text: str) -> frozenset[str]:
    return frozenset(terms(_without_paths(text))) - common_terms()


def _without_paths(text: str) -> str:
    for path in named_paths(text):
        if not path.startswith(".env"):
            text = text.replace(path, " ")
    return text


def _without_fences(text: str) -> str:
    """Return a lesson's prose, each line as a sentence of its own."""
    prose = re.sub(r"(?s)```.*?(?:```|$)", "", text)
    return re.sub(r"\n\s*+(?:\n|[-*] )", ". ", prose).replace("\n", " ")
