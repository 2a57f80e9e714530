"""The English and French words of `vocabulary.yaml`."""

import functools
import re
from pathlib import Path

from msgspec import Struct

from leadtech_bmad_mcp.project.word_file import read_word_file


class Vocabulary(Struct, frozen=True):
    stop: str
    common: str
    ambiguous: str
    unsplit: str
    everyday_names: str
    bannable_names: str
    places: str
    layers: str
    file_names: list[str]
    synonyms: list[str]
    warnings: list[str]
    orders: list[str]
    advice_labels: list[str]
    problem_labels: list[str]
    reason_labels: list[str]
    other_labels: list[str]
    origin_labels: list[str]
    keyword_labels: list[str]
    scope_labels: list[str]
    contents_headings: list[str]
    firm_labels: dict[str, list[str]]
    loose_labels: dict[str, list[str]]
    months: list[str]
    placeholder_dates: list[str]
    group_headings: list[str]
    introduction_headings: list[str]
    verbs: str
    vague: str
    topics: dict[str, str]
    phrases: dict[str, list[str]]


@functools.cache
def vocabulary() -> Vocabulary:
    return Vocabulary(**read_word_file(Path(__file__).with_name("vocabulary.yaml")))


@functools.cache
def everyday_names() -> frozenset[str]:
    return frozenset(vocabulary().everyday_names.split())


@functools.cache
def phrases(name: str) -> re.Pattern[str]:
    """A regex that finds the phrases of a list as whole words in folded text, the longest first."""
    listed = sorted(vocabulary().phrases[name], key=len, reverse=True)
    choices = "|".join(re.escape(phrase).replace(r"\*", r"\w*") for phrase in listed)
    return re.compile(rf"(?<![\w-])(?:{choices})(?!\w)")
