"""The English and French words of `vocabulary.yaml`."""

import functools
from dataclasses import dataclass
from pathlib import Path

from leadtech_bmad_mcp.project.cache import cached
from leadtech_bmad_mcp.project.errors import raise_all


@dataclass(frozen=True)
class Vocabulary:
    stop: str
    common: str
    ambiguous: str
    unsplit: str
    file_names: list[str]
    synonyms: list[str]
    warnings: list[str]
    orders: list[str]
    advice_labels: list[str]
    reason_labels: list[str]
    other_labels: list[str]
    origin_labels: list[str]
    keyword_labels: list[str]
    contents_headings: list[str]


@functools.cache
def vocabulary() -> Vocabulary:
    path = Path(__file__).with_name("vocabulary.yaml")
    data = path.read_bytes()

    def parse() -> Vocabulary:
        from leadtech_bmad_mcp.project.yamlfile import parse_yaml

        file = parse_yaml(data, path)
        raise_all(file.problems)
        return Vocabulary(**file.data)

    return cached("vocabulary", [data], parse)
